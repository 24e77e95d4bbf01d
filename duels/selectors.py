"""Reading duels and players. Whatever is to be shown has passed through `visibility`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, cast

from django.db.models import Q, QuerySet

from duels import models, shapes, visibility
from duels.players import accounts, addresses, contacts, mentions, push, tokens
from duels.players.models import Player, Scope, Token
from duels.projections import DUELS
from duels.rules import ratings
from duels.rules.duel import Duel
from duels.rules.span import Span
from ledger import sql, store
from ledger.locks import reading

SWEEP_FRESH_SECONDS = 30
DUELS_PER_READ = 200


def state(duel_id: str) -> Duel:
    return store.read(DUELS, duel_id).state


def visible(duel_id: str, viewer: int | None) -> Duel:
    duel = state(duel_id)
    if not visibility.may_know_of(duel, viewer):
        raise store.NoSuchStream(DUELS.name, duel_id)
    return duel


def names_in(duels: Iterable[Duel]) -> dict[int, str]:
    return accounts.usernames(player for duel in duels for player in visibility.people_in(duel))


def shown(duel: Duel) -> shapes.Duel:
    return visibility.show_duel(duel, names_in([duel]))


def duels(ids: Sequence[str]) -> list[shapes.Duel]:
    """In the order given, with two queries however many there are."""
    states = store.read_states(DUELS, ids)
    names = names_in(states.values())
    return [visibility.show_duel(states[duel_id], names) for duel_id in ids if duel_id in states]


def search(*, status: str | None = None, player: Player | None = None) -> QuerySet[models.Duel]:
    duels = models.Duel.objects
    found = duels.filter(status=status) if status else duels.exclude(status=models.UNLISTED)
    return found.filter(seats__player=player) if player else found


def game(*, duel_id: str, username: str, viewer: int | None) -> shapes.Game:
    duel, player = visible(duel_id, viewer), accounts.find(username)
    return visibility.show_game(duel, player.pk, player.username, viewer=viewer)


def replay(duel_id: str) -> shapes.Replay:
    duel = state(duel_id)
    return shapes.Replay(visibility.show_steps(duel, names_in([duel])))


def review(duel_id: str) -> shapes.Review:
    duel = state(duel_id)
    return visibility.show_review(duel, names_in([duel]))


def ledger(duel_id: str) -> shapes.Ledger:
    duel = state(duel_id)
    events = visibility.show_events(duel)
    return shapes.Ledger(names_by_id(duel.players, events), events)


def names_by_id(players: Iterable[int], events: Iterable[shapes.Event]) -> dict[str, str]:
    """Of these players, and of anyone else whom the events name: guests, operators, and those in reasons."""
    others = [player for event in events for player in named_in(event.data)]
    return {str(player): name for player, name in accounts.usernames([*players, *others]).items()}


def named_in(data: Mapping[str, Any]) -> list[int]:
    """An event's player, whoever decided it, and those in its reason."""
    parts = (data, data.get("note", {}))
    named = [part[field] for part in parts for field in ("player", "by") if part.get(field) is not None]
    return named + [player for part in parts for player in mentions.players_in(part.get("reason", ""))]


def profile(player: Player) -> shapes.Profile:
    tally = getattr(player, "tally", None) or models.Tally()
    return shapes.Profile(
        id=str(player.pk),
        username=player.username,
        bot=player.is_any_bot,
        rating=ratings.points(tally.mu_change),
        provisional=tally.rated_duels < models.PROVISIONAL_DUELS,
        rated_duels=tally.rated_duels,
        wins=tally.wins,
        draws=tally.draws,
        losses=tally.losses,
        deviation=round(ratings.deviation(tally.sigma_change) / ratings.UNIT),
        opponents=tally.opponents,
    )


def account(player: Player) -> shapes.Account:
    return shapes.Account(
        id=str(player.pk),
        username=player.username,
        status="erased" if player.is_erased else "active" if player.is_active else "banned",
        role=player.role,
        external_id=player.identity.external_id if hasattr(player, "identity") else None,
        joined_at=player.joined_at,
        bot=player.is_any_bot,
    )


def tokens_of(player: Player, part: slice = slice(None), current: str = "") -> list[shapes.Token]:
    """Those that work, newest first."""
    rows = tokens.working().filter(player=player).order_by("-created_at", "digest")[part]
    return [token(row, current) for row in rows]


def token(row: Token, current: str = "") -> shapes.Token:
    id, is_current = row.digest[: tokens.ID_LENGTH], row.digest == tokens.digest(current)
    return shapes.Token(id, row.name, cast(Scope, row.scope), row.created_at, row.expires_at, is_current)


def own_play(player: Player) -> Iterator[tuple[shapes.Duel, shapes.Game | None]]:
    """Each of their duels, oldest first, with their own game in it."""
    ids = list(player.seats.order_by("duel__opened_at", "duel_id").values_list("duel_id", flat=True))
    for start in range(0, len(ids), DUELS_PER_READ):
        states = store.read_states(DUELS, ids[start : start + DUELS_PER_READ])
        names = names_in(states.values())
        for duel in map(states.__getitem__, ids[start : start + DUELS_PER_READ]):
            has_played = duel.game_of(me := player.pk)
            game = visibility.show_game(duel, me, player.username, viewer=me) if has_played else None
            yield visibility.show_duel(duel, names), game


def outage(row: models.Outage) -> shapes.Outage:
    return shapes.Outage(row.pk, row.since, row.until, mentions.named(row.reason), row.time_given_back)


def rating(player: int) -> int:
    return ratings.points(
        models.Tally.objects.filter(player=player).values_list("mu_change", flat=True).first() or 0
    )


def leaderboard(*, established: bool = False, bots: bool = False) -> QuerySet[models.Tally]:
    """Of the people or of the marked bots. With `established`, only those who have met several opponents."""
    ranked = Q(opponents__gte=models.ESTABLISHED_OPPONENTS) if established else Q(rated_duels__gt=0)
    return models.Tally.objects.filter(ranked, is_marked_bot=bots, player__is_active=True).select_related(
        "player"
    )


def losses_to(player: int) -> list[tuple[str, int]]:
    """Each duel and opponent who lost rating to this player in it, and has not had it back."""
    theirs = models.Seat.objects.filter(player_id=player).values("duel_id")
    lost = models.Seat.objects.filter(duel_id__in=theirs, opponent_id=player, mu_change__lt=0)
    return list(lost.order_by("duel_id").values_list("duel_id", "player_id"))


def tournaments_played_by(player: int) -> list[str]:
    """Those in which they have played in a duel that is finished, rated or not."""
    seats = models.Seat.objects.filter(player_id=player, outcome__isnull=False, started_at__isnull=False)
    return sorted(filter(None, seats.values_list("duel__tournament", flat=True).distinct()))


def rating_history(player: Player, last: int | None = None) -> list[shapes.RatingPoint]:
    """Oldest first, and with `last` only that many. A voided duel is left out, and its change with it."""
    seats = player.seats.filter(mu_change__isnull=False).order_by("-over_at", "-duel_id")
    with reading():
        rated = list(seats.values_list("duel_id", "over_at", "mu_change")[:last])
        now = models.Tally.objects.filter(player=player).values_list("mu_change", flat=True).first()
    history, total = [], (now or 0) - sum(change or 0 for _, _, change in rated)
    for duel_id, at, change in reversed(rated):
        assert at
        before, total = ratings.points(total), total + (change or 0)
        history.append(shapes.RatingPoint(duel_id, at, ratings.points(total) - before, ratings.points(total)))
    return history


def cut_short_by(outage: Span) -> list[Duel]:
    """Finished duels with a timeout, closed window or no-show from a clock that overlapped it."""
    # Its games count as well as its opening, which lies after them if the site's clock was set back between.
    had_begun = (
        Q(duel__opened_at__lt=outage.until)
        | Q(duel__seats__started_at__lt=outage.until)
        | Q(duel__seats__ended_at__lt=outage.until)
    )
    seats = models.Seat.objects.filter(had_begun, ran_out_at__gt=outage.since)
    states = store.read_states(DUELS, set(seats.values_list("duel_id", flat=True)))
    return [duel for _, duel in sorted(states.items()) if any(map(outage.overlaps, duel.clocks_run_out))]


def is_anyone_busy(players: Sequence[int], window: Span) -> bool:
    """Whether one of them was playing a tournament game at some time in this window."""
    return _busy_seats(players, window).exists()


def is_busy_in_match(duel: Duel, window: Span) -> bool:
    """The same for those who have yet to start this duel, in another between its two players."""
    return any(
        _busy_seats([player], window).filter(duel__tournament=duel.tournament, duel__seats__player=other)
        for player, other in (duel.players, duel.players[::-1])
        if player in duel.yet_to_start
    )


def _busy_seats(players: Sequence[int], window: Span) -> QuerySet[models.Seat]:
    return models.Seat.objects.filter(
        Q(over_at=None) | Q(over_at__gt=window.since),
        Q(ended_at=None) | Q(ended_at__gt=window.since),
        player_id__in=players,
        started_at__lt=window.until,
        duel__tournament__isnull=False,
    )


def unfinished_seats(player: int) -> QuerySet[models.Seat]:
    return models.Seat.objects.filter(player_id=player, over_at=None)


def invitations(player: int) -> list[str]:
    invited = models.Duel.objects.filter(invited_id=player).order_by("opened_at")
    return list(invited.values_list("id", flat=True))


def bots_turns() -> QuerySet[models.Seat]:
    """The seats in which one of the server's bots is playing, or could start now."""
    return models.Seat.objects.filter(
        player__in=Player.objects.filter(is_bot=True), over_at=None, to_play=True
    )


def pulses() -> dict[str, datetime]:
    """By role. There are none until a web process has run."""
    return {role: sql.read_time(at) for role, at in sql.execute("SELECT role, at FROM duels_pulse")}


def last_sweep() -> datetime | None:
    return models.Heartbeat.objects.values_list("at", flat=True).first()


def notifications(player: Player) -> shapes.Notifications:
    contact = contacts.of(player)
    return shapes.Notifications(
        by_push=contact.by_push,
        by_email=contact.by_email,
        language=contact.language,
        timezone=contact.timezone,
        email=addresses.status(contact),
        push_key=push.public_key(),
        subscriptions=push.ids_of(player),
    )
