"""Reading tournaments. They hold only the results of duels that are over, so all of it is public."""

from collections.abc import Sequence

import msgspec
from django.conf import settings
from django.db.models import QuerySet

from duels import selectors as duel_selectors
from duels import shapes as duel_shapes
from duels.players import accounts
from duels.players.models import Player
from duels.rules.refusals import Invalid
from duels.visibility import name_of, show_record
from ledger import store
from tournaments import models, shapes
from tournaments.projections import TOURNAMENTS
from tournaments.rules import standings as standings_rules
from tournaments.rules.definition import Definition
from tournaments.rules.duration import longest_seconds
from tournaments.rules.events import Line
from tournaments.rules.match import Match
from tournaments.rules.tournament import Stage, Tournament

UNFINISHED = ("open", "running", "paused")
EVERYTHING = slice(None)


def state(tournament_id: str) -> Tournament:
    return store.read(TOURNAMENTS, tournament_id).state


def search(*, status: str | None = None) -> QuerySet[models.Tournament]:
    found = models.Tournament.objects.select_related("champion")
    return found.filter(status=status) if status else found


def row(tournament_id: str) -> models.Tournament:
    found = search().filter(id=tournament_id).first() if store.is_id(tournament_id) else None
    if not found:
        raise store.NoSuchStream(TOURNAMENTS.name, tournament_id)
    return found


def tournament(tournament_id: str) -> shapes.Tournament:
    return shown(row(tournament_id))


def shown(t: models.Tournament) -> shapes.Tournament:
    definition = msgspec.json.decode(t.definition, type=Definition)
    players = definition.capacity if t.status in ("open", "cancelled") else t.players
    return shapes.Tournament(
        id=t.id,
        status=t.status,  # type: ignore[arg-type]
        players=t.players,
        champion=t.champion.username if t.champion else None,
        schedule=t.schedule,
        created_at=t.created_at,
        longest_seconds=longest_seconds(definition, settings.RULES, players),
        **definition.as_fields() | {"max_players": definition.capacity},
    )


def entries(t: Tournament, part: slice = EVERYTHING) -> list[shapes.Entry]:
    if t.stages:
        seeded: list[tuple[int, int | None]] = [
            (player, seed) for seed, player in enumerate(t.field, start=1)
        ]
    else:
        seeded = sorted(
            ((p, t.entries[p].seed) for p in t.field), key=lambda pair: (not pair[1], pair[1] or 0)
        )
    names = accounts.usernames(player for player, _ in seeded[part])
    return [
        shapes.Entry(names[p], seed, t.entries[p].status, t.entries[p].checked_in) for p, seed in seeded[part]
    ]


def match_id(t: Tournament, match: Match) -> str:
    return f"{t.id}-{match.key}"


def matches(t: Tournament, chosen: Sequence[Match] | None = None) -> list[shapes.Match]:
    chosen = list(t.matches.values()) if chosen is None else chosen
    names = accounts.usernames(player for match in chosen for player in match.players)
    return [
        shapes.Match(
            id=match_id(t, match),
            stage=match.stage,
            round=match.round,
            group=match.group,
            bracket=match.bracket,
            players=[name_of(player, names) for player in match.players],
            status=match.status,
            opens_at=None if match.duels else match.opens_at,
            duels=match.duels,
            scores=[result.scores for result in match.results],
            winner=name_of(match.winner, names),
            decided_by=match.decided_by,
        )
        for match in chosen
    ]


def standings(t: Tournament, stage: int | None = None, part: slice = EVERYTHING) -> list[shapes.Standing]:
    """Overall, or of one stage. A stage that has not opened has none."""
    if stage is None:
        lines = standings_rules.overall(t)[part]
    elif not 1 <= stage <= len(t.definition.stages):
        raise Invalid({"stage": f"Must be from 1 to {len(t.definition.stages)}."})
    else:
        lines = [(s, line) for s in t.stages[stage - 1 : stage] for line in standings_rules.table(t, s)][part]
    names = accounts.usernames(line.player for _, line in lines)
    return [
        shapes.Standing(
            rank=line.rank,
            player=names[line.player],
            status=t.entries[line.player].status,
            stage=its_stage.number,
            group=line.group,
            wins=line.wins,
            draws=line.draws,
            losses=line.losses,
            match_points=_plain(line.halves / 2),
            tiebreaks=_tiebreaks(its_stage, line),
        )
        for its_stage, line in lines
    ]


def _tiebreaks(stage: Stage, line: Line) -> dict[str, int | float | None]:
    average = None if line.average_score is None else _plain(line.average_score)
    return {"average_score": average, "seed": line.seed}


def _plain(number: float) -> int | float:
    return int(number) if number.is_integer() else round(number, 2)


def events(tournament_id: str, part: slice) -> list[duel_shapes.Event]:
    records = store.read_records(row(tournament_id).id, after=part.start, limit=part.stop - part.start)
    return [show_record(record) for record in records]


def unfinished_of(player: int) -> list[str]:
    entered = models.Entry.objects.filter(player_id=player, tournament__status__in=UNFINISHED)
    return list(entered.order_by("tournament__created_at").values_list("tournament_id", flat=True))


def me(player: Player) -> shapes.Me:
    seats = duel_selectors.unfinished_seats(player.pk).order_by("duel__opened_at")
    turns = dict(seats.values_list("duel_id", "to_play"))
    return shapes.Me(
        **msgspec.structs.asdict(duel_selectors.profile(player)),
        is_staff=player.is_staff,
        to_play=[duel for duel, to_play in turns.items() if to_play],
        waiting=[duel for duel, to_play in turns.items() if not to_play],
        invitations=duel_selectors.invitations(player.pk),
        tournaments=unfinished_of(player.pk),
    )
