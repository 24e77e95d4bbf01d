"""Arena: for a fixed time, anyone plays whenever they like. `rules/arena.py` runs one."""

from collections.abc import Iterator

from tournaments.rules import events as e
from tournaments.rules.definition import StagePlan
from tournaments.rules.formats.format import FormatRules, gettext_noop


def _problems(plan: StagePlan, is_first: bool) -> Iterator[tuple[str, str]]:
    if not plan.duration_seconds:
        yield "duration_seconds", "Required for an arena: how long it lasts, such as 3600 for an hour."
    if not is_first:
        yield "format", "Only the first stage can be an arena, since players enter it at any time."


def _explain(plan: StagePlan) -> Iterator[str]:
    yield gettext_noop("Press Play, and you have a duel at once, whether or not anyone else is online.")
    yield gettext_noop(
        "You answer a game that someone has finished, on the same cards, or else play a first game for "
        "someone to answer. Nobody can choose or refuse an opponent."
    )
    yield gettext_noop(
        "You can have three first games that wait for an answer. One that nobody answers counts for nothing."
    )
    yield gettext_noop("At the end no new first game opens. Games under way are finished, and count.")


FORMAT = FormatRules(
    options=("duration_seconds", "max_duels", "tiebreaks"),
    lacks=("duels", "scoring", "break_seconds"),
    problems=_problems,
    is_arena=True,
    rounds=lambda plan, players: 1,
    lay_out=lambda stage, plan, seeds: [e.StageOpened(stage, tuple(seeds), (), 1)],
    playable=lambda t: (),
    is_complete=lambda t: t.stage.arena == "cleared",
    takes_entries=lambda t: t.stage.arena == "open",
    possible_tiebreaks=(
        "wins",
        "average_score",
        "seed",
    ),  # with the others, one result would change many lines
    name=gettext_noop("Arena"),
    explain=_explain,
    tiebreaks_explained=gettext_noop(
        "Players level on points are ranked by their average score in a game, then seed."
    ),
    late_entries_explained=gettext_noop(
        "You can enter and leave at any time until the end. If you come back, you keep your record."
    ),
)
