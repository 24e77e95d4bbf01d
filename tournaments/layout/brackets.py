"""A knockout stage: whole trees if they fit, or else one round of one bracket."""

from itertools import pairwise

from tournaments import selectors
from tournaments.layout import links, titles
from tournaments.layout.parts import Part, Round, StageLayout
from tournaments.layout.rounds import Rounds
from tournaments.layout.view import View
from tournaments.rules.tournament import Stage


def laid_out(view: View, stage: Stage, title: str, *, side_by_side: bool) -> StageLayout:
    named = titles.bracket_titles(stage.plan.as_fields())
    named = {bracket: name for bracket, name in named.items() if stage.widths.get(bracket)}
    anchor = f"stage-{stage.number}"
    if view.player or view.fits(stage) or side_by_side or not named:
        parts = [_bracket(view, stage, *each) for each in named.items()]
        return StageLayout(title, anchor, [part for part in parts if part.rounds])
    shown = view.query.get("bracket", "")
    shown = shown if shown in named else _present_bracket(view, stage, list(named))
    others = [
        links.Link(
            name or titles.format_name(stage.plan.format),
            links.href(view.query, anchor, stage=stage.number, bracket=bracket, round=None),
            bracket == shown,
        )
        for bracket, name in named.items()
        if len(named) > 1
    ]
    return StageLayout(title, anchor, [_bracket(view, stage, shown, "")], others)


def _present_bracket(view: View, stage: Stage, brackets: list[str]) -> str:
    own = view.t.matches_played_by(view.reader, stage.number) if view.reader else []
    match = own[-1] if own else view.t.first_unfinished()
    if match and match.stage == stage.number and match.section in brackets:
        return match.section
    return "final" if "final" in brackets else brackets[0]


def _bracket(view: View, stage: Stage, bracket: str, title: str) -> Part:
    widths, room = stage.widths[bracket], view.room
    rounds = Rounds(view, stage, bracket, len(widths))
    if view.player:
        return Part(title, rounds.holding(rounds.own))
    if view.fits(stage):
        return Part(title, _as_tree(rounds.starting_at(1)), is_tree=True)
    short = (number for number, width in enumerate(widths, start=1) if width <= room.tallest_past_round)
    number = rounds.asked() or min(_present_round(rounds), next(short, len(widths)))
    is_tree = sum(widths[number - 1 :]) <= room.page.matches
    shown = _as_tree(rounds.starting_at(number)) if is_tree else [rounds.page_of(number, widths[number - 1])]
    return Part(title, shown, is_tree, is_paged=True, links=rounds.links_from(number), anchor=rounds.anchor)


def _present_round(rounds: Rounds) -> int:
    if rounds.own:
        return rounds.own[-1].round
    return (
        selectors.first_unfinished_round(rounds.view.t, rounds.stage.number, rounds.section) or rounds.count
    )


def _as_tree(rounds: list[Round]) -> list[Round]:
    for round, following in pairwise(rounds):
        round.merges = len(round.cards) == 2 * len(following.cards)
    return rounds
