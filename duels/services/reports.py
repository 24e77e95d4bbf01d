"""Players' reports of duels. Only operators read them."""

from django.db.models import Q

from duels import selectors, visibility
from duels.logbook import references
from duels.players import limits, mentions
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services.operations import operation
from duels.suspicions.models import Report
from ledger import clock
from ledger.locks import lock_name, writing

MAX_TEXT_LENGTH = 500
REPORTS = limits.Limit("report", "reports from your account", 10, 86_400)


def report(*, duel_id: str, player: Player, text: str = "") -> tuple[Report, bool]:
    """The player's one report of this duel, and whether it is new."""
    text = " ".join(text.split())
    if len(text) > MAX_TEXT_LENGTH or not text.isprintable():
        raise Invalid({"text": f"Must be plain text of at most {MAX_TEXT_LENGTH} characters."})
    duel = selectors.visible(duel_id, player.pk)
    visibility.require_over(duel)
    if earlier := Report.objects.filter(reporter=player, duel=duel.id).first():
        return earlier, False
    limits.spend(REPORTS, player.pk)
    with writing():
        return Report.objects.get_or_create({"at": clock.now(), "text": text}, reporter=player, duel=duel.id)


def dismiss(*, report_id: int, by: Player | None, reason: str = "") -> None:
    with operation("Dismiss a report", by, reason) as op:
        op.write(lambda: lock_name(f"report {report_id}"))
        waiting = Report.objects.filter(id=report_id, is_dismissed=False)
        if not (row := waiting.first()):
            raise Refusal("not_found", f"There is no open report {report_id}. Check the id in the list.")
        op.concerns([row.reporter_id, *selectors.state(row.duel).players])
        who, duel = mentions.of(row.reporter_id), references.to("duel", row.duel)
        op.say(f"{who}'s report of {duel} is dismissed, and its text is removed.")
        op.write(lambda: waiting.update(is_dismissed=True, text=""))


def forget(player: Player) -> None:
    """For an erasure: what they wrote, and their name in what others wrote."""
    Report.objects.filter(reporter=player).update(text="")
    for row in Report.objects.filter(is_dismissed=False).exclude(text=""):
        if (text := mentions.by_id(row.text, Q(id=player.pk))) != row.text:
            Report.objects.filter(id=row.pk).update(text=text)
