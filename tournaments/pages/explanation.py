"""A tournament's own rules in words, made from its definition."""

from collections.abc import Iterator

from django.conf import settings
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from duels.pages.durations import in_words
from tournaments import layout
from tournaments.rules import tiebreaks
from tournaments.rules.definition import Definition, StagePlan
from tournaments.rules.match import MAX_EXTRA_DUELS
from tournaments.rules.tournament import Tournament

TIEBREAKS = {
    "head_to_head": gettext_noop("head to head (the points from their matches with each other)"),
    "wins": gettext_noop("matches won"),
    "buchholz": gettext_noop("Buchholz (the points of all their opponents)"),
    "buchholz_cut": gettext_noop("Buchholz cut (the points of all their opponents but the weakest)"),
    "sonneborn_berger": gettext_noop(
        "Sonneborn-Berger (the points of those they beat, and half of those they drew with)"
    ),
    "average_score": gettext_noop("average score in a game"),
    "seed": gettext_noop("seed"),
}


def explain(t: Tournament) -> dict[str, list[str]]:
    """Sentences under headings."""
    plans = [plan.as_fields() for plan in t.definition.stages]
    sections = {
        layout.stage_title(plans, number): [*_stage(plan, players, rounds), *_match(plan), *_ranking(plan)]
        for number, (plan, players, rounds) in enumerate(_sizes(t), start=1)
    }
    return sections | {
        _("Taking part"): list(_taking_part(t)),
        _("Each duel"): list(_each_duel(t.definition)),
    }


def _sizes(t: Tournament) -> Iterator[tuple[StagePlan, int, int]]:
    """Each stage's players and rounds: its own if it has opened, or else those of the present field."""
    players = t.players
    for index, plan in enumerate(t.definition.stages):
        if index < len(t.stages):
            players, rounds = t.stages[index].size, t.stages[index].rounds
        else:
            rounds = plan.format_rules.rounds(plan, players) if players >= 2 else 0
        yield plan, players, rounds
        players = plan.advancing_from(players)


def _stage(plan: StagePlan, players: int, rounds: int) -> Iterator[str]:
    format = plan.format_rules
    yield from (_(sentence) % plan.as_fields() for sentence in format.explain(plan))
    if plan.duration_seconds:
        yield _("It lasts %(time)s.") % {"time": in_words(plan.duration_seconds)}
        if plan.max_duels:
            yield _("The most duels for one player: %(count)s.") % {"count": _number(plan.max_duels)}
    elif plan.rounds:
        yield ngettext("It has %(count)s round.", "It has %(count)s rounds.", plan.rounds) % {
            "count": plan.rounds
        }
    elif rounds and "losers" not in format.brackets:  # two brackets each count their own
        yield ngettext(
            "With %(players)s players it has %(count)s round.",
            "With %(players)s players it has %(count)s rounds.",
            rounds,
        ) % {"players": players, "count": rounds}
    elif players < 2:
        yield _("The number of rounds depends on how many play.")
    if plan.round_seconds:
        yield _(
            "Each round has fixed dates, and lasts %(time)s. All the duels of a match are open together, and "
            "you play them whenever you like. You need never be online with your opponent."
        ) % {"time": in_words(plan.round_seconds)}
    if plan.break_seconds:
        yield _("There is a break of %(time)s between rounds.") % {"time": in_words(plan.break_seconds)}
    if plan.advance and plan.groups > 1:
        yield ngettext(
            "The best player of each group goes on to the next stage.",
            "The best %(count)s of each group go on to the next stage.",
            plan.advance,
        ) % {"count": plan.advance}
    elif plan.advance:
        yield ngettext(
            "The best player goes on to the next stage.",
            "The best %(count)s go on to the next stage.",
            plan.advance,
        ) % {"count": plan.advance}
    if plan.advance and not plan.is_knockout:
        yield _("Nobody who has played no game goes on ahead of someone who has.")


def _match(plan: StagePlan) -> Iterator[str]:
    if plan.duels == 1:
        yield _("A match is one duel, and the higher score wins.")
    elif plan.scoring == "wins":
        yield _(
            "A match is up to %(count)s duels. Whoever wins more of them wins it, and it ends once the lead "
            "cannot be caught. Level on wins, the higher total score wins, and is shown in brackets."
        ) % {"count": plan.duels}
    else:
        yield _("A match is %(count)s duels, and the higher total score wins.") % {"count": plan.duels}
    if plan.final_duels:
        yield _("The duels in the final: %(count)s.") % {"count": plan.final_duels}
    if plan.is_knockout and plan.round_seconds:
        yield _("A match that is still level when its round closes goes to the better seed.")
    if plan.is_knockout:
        yield _(
            "A level match has up to %(count)s extra duels, until one is won. "
            "After that, the better seed goes through."
        ) % {"count": MAX_EXTRA_DUELS}


def _ranking(plan: StagePlan) -> Iterator[str]:
    if plan.is_knockout:
        yield _("Players are ranked by the round they reach. Those who go out together share a place.")
        if plan.advance:
            yield _(
                "Places left in the next stage go to those who went out last, by average score, then seed."
            )
        return
    yield _("A won match gives 1 point, and a level one is a draw that gives ½.")
    if plan.tiebreaks:
        order = "; ".join(_(TIEBREAKS[name]) for name in tiebreaks.of(plan))
        yield _("Players level on points are ranked by these, in order: %(order)s.") % {"order": order}
    else:
        yield _(plan.format_rules.tiebreaks_explained)
    if not plan.is_arena:
        yield _("Two no-shows in a row put you out of the tournament.")


def _conditions(definition: Definition) -> Iterator[str]:
    if definition.bots == "deny":
        yield _("Only people can enter. Bots cannot.")
    if definition.bots == "only":
        yield _("Only bots can enter: accounts that are marked as programs, and play through the API.")
    if definition.entry_code:
        yield _("To enter, you need the entry code from the organisers.")
    if definition.min_rating is not None:
        yield _("You need a rating of at least %(rating)s.") % {"rating": definition.min_rating}
    if definition.max_rating is not None:
        yield _("You need a rating of at most %(rating)s.") % {"rating": definition.max_rating}
    if definition.waiting_list:
        yield _("Once it is full there is a waiting list, which moves up in order until the start.")


def _next_season(t: Tournament) -> Iterator[str]:
    if t.promote is not None:
        yield _(
            "If you play, and do not withdraw, you are entered for the next run too. Newcomers start last."
        )
    if t.promote:
        yield _(
            "The places marked in the table go up or down a division for the next run. A place that someone "
            "leaves is filled from below."
        )


def _taking_part(t: Tournament) -> Iterator[str]:
    definition = t.definition
    yield from _conditions(definition)
    if definition.entry == "staff":
        yield _("Only the organisers enter players.")
    if definition.max_players:
        yield _("There is room for %(count)s players.") % {"count": _number(definition.max_players)}
    if definition.check_in_minutes:
        yield _(
            "Check-in opens %(time)s before the start. Whoever has not checked in by the start is dropped."
        ) % {"time": in_words(60 * definition.check_in_minutes)}
    if late_entries := definition.stages[0].format_rules.late_entries_explained:
        yield _(late_entries)
    yield {
        "random": _("Seeds are drawn at random, unless the organisers set them."),
        "rating": _("Seeds go by rating, unless the organisers set them."),
        "entry": _("Seeds go by order of entry, unless the organisers set them."),
    }[definition.seeding]
    yield from _next_season(t)
    if not all(plan.is_arena for plan in definition.stages):
        yield _(
            "A struck-through name is a player who is withdrawn, disqualified or put out for no-shows. "
            "Their results stand, and they forfeit the rest of their matches."
        )


def _each_duel(definition: Definition) -> Iterator[str]:
    rules = definition.duel_rules(settings.RULES)
    yield ngettext(
        "You have %(points)s points and %(time)s to play %(count)s hand.",
        "You have %(points)s points and %(time)s to play %(count)s hands.",
        rules.hands,
    ) % {"points": _number(rules.starting_points), "time": in_words(rules.game_seconds), "count": rules.hands}
    yield _("A box takes up to %(limit)s, and each hand that you do not finish costs %(penalty)s.") % {
        "limit": _number(rules.max_bet),
        "penalty": _number(rules.penalty),
    }
    window = in_words(rules.start_seconds)
    if any(plan.round_seconds for plan in definition.stages):
        yield _(
            "In a round with fixed dates, start each duel before the round closes. You always have %(time)s "
            "from the end of your opponent's game. A duel that you miss is marked ✕, is lost, and scores as "
            "if you had left at once. If you miss them all, you forfeit the match."
        ) % {"time": window}
    if not all(plan.round_seconds for plan in definition.stages):
        yield _(
            "When it is your turn, you have %(time)s to start. Missing that is a no-show, marked ✕, and "
            "loses the whole match. If neither player starts, both lose."
        ) % {"time": window}
    if not definition.rated:
        yield _("No duel of this tournament changes a rating.")


def _number(value: int) -> str:
    return number_format(value, force_grouping=True)
