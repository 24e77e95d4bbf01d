// Why a duel that looks as if it should have moved a rating did not.

import { fill } from "../site/dom.js";
import { line } from "./parts.js";

export function whyUnrated({ unrated_because: cause }) {
  const causes = {
    repeat: gettext("Unrated: these two players have already had 3 rated duels within 24 hours."),
    no_show: gettext("Unrated: a player did not start."),
    outage: gettext("Unrated: a clock ran out during an outage."),
  };
  return line(causes[cause]);
}

export function ratingNotes(duel) {
  const each = (names, text) => names.map((name) => line(fill(text, { name })));
  return [
    whyUnrated(duel),
    ...each(duel.unearned, gettext("%(name)s gains no rating, because the opponent settled no hand.")),
    ...each(duel.refunded, gettext("%(name)s got back the rating lost here, because the opponent was banned.")),
  ];
}
