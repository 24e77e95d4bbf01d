// What a page says for each refusal. The API's own details are in English, and are written for programmers.

import { fill, me } from "./dom.js";

const byCode = () => ({
  offline: gettext("The server cannot be reached. It is down, or you are offline."),
  invalid_request: gettext("That was not accepted. Check what you typed."),
  invalid_bet: gettext("Bet on at least one wreath, and on none more than the table's limit."),
  insufficient_points: gettext("You do not have enough points for these bets."),
  private_table: gettext("Every table is public. Invite a player to hold the seat."),
  unauthenticated: gettext("Sign in first."),
  forbidden: gettext("You are not allowed to do that."),
  hidden: gettext("This is hidden until the duel is over."),
  not_found: gettext("That could not be found."),
  method_not_allowed: gettext("The server did not understand this page. Reload it."),
  illegal_action: gettext("You cannot do that now."),
  game_over: gettext("Your game is over."),
  not_started: gettext("That game has not started."),
  not_your_turn: gettext("Your opponent is playing. Wait for your turn."),
  stale_step: gettext("Your game has moved on. Look at it and choose again."),
  seat_taken: gettext("That seat is taken, or held for someone else."),
  wrong_status: gettext("That is not possible at this point."),
  name_taken: gettext("That name is taken. Choose another."),
  tournament_full: gettext("The tournament is full."),
  too_many_duels: gettext("You have too many unfinished duels. Finish one first."),
  play_has_begun: gettext("It is too late for that: play has begun."),
  too_many_tournaments: gettext("You host enough tournaments already. Finish or cancel one."),
  key_reused: gettext("That request was mixed up with an earlier one."),
  in_progress: gettext("That is being done already. Wait a moment."),
  external_id_taken: gettext("That person has an account already."),
  cursor_expired: gettext("That news is too old, and is no longer kept."),
  request_timeout: gettext("That took too long to send. Try again."),
  too_large: gettext("That is too long to send."),
  headers_too_large: gettext("Your browser sent too much. Clear this site's cookies."),
  rate_limited: gettext("Too many requests. Wait a moment."),
  server_error: gettext("Something went wrong on the server. Try again."),
  unavailable: gettext("The server is busy. Try again in a moment."),
});

// By the last word of the route and the code, where together they say more.
const byRoute = () => ({
  "join wrong_status": gettext("This table has closed."),
  "decline wrong_status": gettext("This invitation is no longer open."),
  "cancel wrong_status": gettext("A table can be cancelled only before anyone joins or starts."),
  "start wrong_status": gettext("This duel is over."),
  "rematch invalid_request": gettext("Your opponent can no longer play."),
  "enter wrong_status": gettext("Entries for this tournament are closed."),
  "enter forbidden": gettext("You cannot enter this tournament yourself. Ask an organiser."),
  "check-in wrong_status": gettext("Check-in is not open."),
  "check-in forbidden": gettext("Enter the tournament before you check in."),
  "play too_many_duels": gettext("You cannot have another duel just now."),
  "play wrong_status": gettext("The arena has no duel for you now."),
  "play forbidden": gettext("Enter the arena before you play."),
  "withdraw wrong_status": gettext("This tournament is over."),
});

function aboutGuest(name) {
  if (name.toLowerCase() === me.toLowerCase()) return gettext("You cannot invite yourself.");
  return fill(gettext("There is no player called “%(name)s” to invite. Check the spelling."), { name });
}

export function wording({ code, errors, path = "", body }) {
  if (errors?.opponent && body?.opponent) return aboutGuest(body.opponent);
  if (code === "forbidden" && body?.entry_code) return gettext("That entry code is wrong. Check it, or ask an organiser.");
  return byRoute()[`${path.split("/").at(-1)} ${code}`] ?? byCode()[code] ?? byCode().method_not_allowed;
}
