// Calling a player to whatever waits for them: a turn, a check-in or an invitation.

import { chime, markTitle, notify } from "./alerts.js";
import { serverNow } from "./api.js";
import { $$, fill, localTime } from "./dom.js";
import { watchMe } from "./live.js";
import { expectSound, whenAudible } from "./sound.js";

const SOON_MS = 3_600_000;
const LOOK_AGAIN_MS = 60_000;
const isHere = ({ url }) => location.pathname === url;
const isAtAnEvent = /^\/(duels|tournaments)\/\w/.test(location.pathname);
let notified = [];
let latest;

// The most pressing first. A game under way needs only a way back to it, and so does a table with no opponent.
function callsFor(me) {
  const all = (ids, folder, title, text, isSilent = false) =>
    ids.map((id) => ({ key: `${id} ${text}`, url: `/${folder}/${id}`, title, text, isSilent }));
  const toStart = me.to_play.filter((duel) => !me.playing.includes(duel) && !me.alone.includes(duel));
  const canWait = (duel) => Date.parse(me.start_by[duel]) - serverNow() > SOON_MS;
  const calls = [
    ...all(me.playing, "duels", gettext("Your turn"), gettext("Your clock is running. Go back to the table"), true),
    ...all(toStart.filter((duel) => !canWait(duel)), "duels", gettext("Your turn"), gettext("It is your turn. Go to the table")),
    ...all(me.check_ins, "tournaments", gettext("Check in"), gettext("Check-in is open. Check in to keep your place")),
    ...all(me.invitations, "duels", gettext("Invitation"), gettext("You are invited to a duel")),
    ...toStart.filter(canWait).map((duel) => ({
      key: duel,
      url: `/duels/${duel}`,
      title: gettext("Your turn"),
      text: fill(gettext("You have a duel to start by %(time)s"), { time: localTime(me.start_by[duel]) }),
      canWait: true,
    })),
  ];
  return calls.length ? calls : all(me.alone, "duels", "", gettext("Your table is open. You can play your game now"), true);
}

// Of each kind only the most pressing, and none whose page this is. So no kind of call hides another.
// A duel that can wait stays off tables and tournaments, where it would pass for the next game there.
function showBanners(calls, me) {
  const isPlayingHere = me.playing.some((duel) => location.pathname === `/duels/${duel}`);
  const firsts = calls.filter((call) => call === calls.find(({ title }) => title === call.title));
  const shown = isPlayingHere ? [] : firsts.filter((call) => !isHere(call) && !(call.canWait && isAtAnEvent));
  $$("#strips .turn").forEach((banner, index) => {
    banner.hidden = !shown[index];
    if (shown[index]) Object.assign(banner, { href: shown[index].url, textContent: shown[index].text });
  });
}

// A call is owed until it has been heard in this tab, however many pages that takes.
function sound(calls) {
  const keys = calls.map(({ key }) => key);
  const heard = JSON.parse(sessionStorage.getItem("heard") ?? "[]").filter((key) => keys.includes(key));
  sessionStorage.setItem("heard", JSON.stringify(heard));
  const fresh = calls.find(({ key }) => !heard.includes(key) && !notified.includes(key));
  if (fresh) notify(fresh.text, fresh.url);
  notified = keys;
  whenAudible(() => {
    if (heard.length < keys.length) chime();
    sessionStorage.setItem("heard", JSON.stringify(keys));
  });
}

function announce(me) {
  latest = me;
  const calls = callsFor(me);
  const audible = calls.filter(({ isSilent }) => !isSilent);
  showBanners(calls, me);
  markTitle(calls[0]?.title);
  expectSound(!me.playing.length && [audible, me.alone, me.waiting, me.tournaments].some((list) => list.length));
  sound(audible);
}

watchMe(announce);
setInterval(() => latest && announce(latest), LOOK_AGAIN_MS);
