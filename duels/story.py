"""A duel told hand by hand, as anyone may see it: for the admin and the command line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from duels import selectors, shapes, visibility
from ledger.verify import Report, verify_streams

ENDS = {
    "completed": "played every hand",
    "broke": "went broke",
    "timeout": "ran out of time",
    "left": "left",
    "voided": "was stopped when the duel was voided",
}


UNRATED = {
    "friendly": "it is a friendly",
    "tournament": "its tournament is unrated",
    "bot": "a bot played",
    "no_show": "a player did not start",
    "repeat": "its players had met too often in 24 hours",
    "outage": "a clock ran out during an outage",
}


class Chapter(Struct):
    """One player's game."""

    title: str
    hands: list[list[str]]
    ending: str


class Story(Struct):
    """`events` and `check` are empty until the duel is over."""

    duel: shapes.Duel
    games: list[shapes.Game]
    summary: str
    chapters: list[Chapter]
    players: dict[str, str]
    events: list[shapes.Event]
    check: str | None


def tell(duel_id: str) -> Story:
    state = selectors.visible(duel_id, viewer=None)
    names = selectors.names_in([state])
    duel, games = visibility.show_duel(state, names), visibility.show_games(state, names, viewer=None)
    ledger = selectors.ledger(duel_id) if state.is_over else shapes.Ledger({}, [])
    chapters = [_chapter(game, ledger) for game in games]
    if duel.first and not state.is_over:
        chapters.insert(0, Chapter(f"{duel.first}'s game", [], "Hidden until the duel is over."))
    check = _check(duel_id) if state.is_over else None
    return Story(duel, games, _summary(duel), chapters, ledger.players, ledger.events, check)


def as_text(story: Story) -> Iterator[str]:
    duel = story.duel
    yield f"Duel {duel.id}: {' v '.join(duel.players)}. {story.summary}"
    yield from _rating_notes(duel)
    for name in duel.new_credentials:
        yield f"A password link or a token for {name} was made or used during this duel."
    for chapter in story.chapters:
        yield from ("", chapter.title)
        for number, lines in enumerate(chapter.hands, start=1):
            yield from (f"  Hand {number}", *(f"    {line}" for line in lines))
        yield f"  {chapter.ending}"
    yield from (
        "",
        f"Commitment   {duel.commitment}",
        f"Server seed  {duel.server_seed or 'not yet revealed'}",
    )
    yield from filter(None, [f"Client seed  {duel.client_seed!r}", story.check])


def _rating_notes(duel: shapes.Duel) -> Iterator[str]:
    if duel.unrated_because:
        yield f"Unrated, because {UNRATED[duel.unrated_because]}."
    yield from (f"{name} gains no rating, because the opponent settled no hand." for name in duel.unearned)
    yield from (f"{name} got back the rating lost here." for name in duel.refunded)


def _summary(duel: shapes.Duel) -> str:
    if not duel.result:
        seats = ", ".join(f"{name} is {status}" for name, status in duel.games.items())
        return _cancellation(duel.cancellation) if duel.cancellation else f"Not over yet: {seats}."
    scores = ", ".join(
        f"{name} {'no-show' if s is None else f'{s:,}'}" for name, s in duel.result.scores.items()
    )
    if duel.result.winner:
        return f"{duel.result.winner} won: {scores}."
    return f"{'Nobody won' if 'no_show' in duel.games.values() else 'A draw'}: {scores}."


def _cancellation(cancellation: shapes.Cancellation) -> str:
    causes = {
        "opener": "Cancelled by its opener.",
        "expired": "Cancelled, since nobody took the second seat.",
    }
    return causes.get(cancellation.cause) or f"Voided: {cancellation.reason}"


def _check(duel_id: str) -> str:
    report = Report()
    verify_streams([duel_id], report)
    if report.faults:
        return f"The check FAILS at {report.faults[0]}"
    return f"Checked: all {report.events} events chain, and every card and score follows from the seed."


def _chapter(game: shapes.Game, ledger: shapes.Ledger) -> Chapter:
    choices = _choices(game.player, ledger)
    hands = [list(_hand(hand, choices[number])) for number, hand in enumerate(game.hands, start=1)]
    ending = f"Playing, with {game.points:,} points."
    if game.end:
        penalty = f" less a penalty of {game.penalty:,}" if game.penalty else ""
        score = (
            "" if game.score is None else f": {game.points:,} points{penalty}, for a score of {game.score:,}"
        )
        how = "closed the window and did not come back" if game.closed_window else ENDS[game.end]
        ending = f"{game.player} {how}{score}."
    return Chapter(f"{game.player}'s game", hands, ending)


def _choices(player: str, ledger: shapes.Ledger) -> dict[int, list[str]]:
    by_hand: dict[int, list[str]] = defaultdict(list)
    hand = 0
    for event in ledger.events:
        if event.type == "action_taken" and ledger.players.get(str(event.data["player"])) == player:
            hand += event.data["action"] == "deal"
            if event.data["action"] not in ("deal", "leave"):
                by_hand[hand].append(event.data["action"])
    return by_hand


def _hand(hand: shapes.Hand, choices: Sequence[str]) -> Iterator[str]:
    for play in hand.plays:
        result = "" if play.returned is None else f": {play.outcome}, {play.returned - play.stake:+,}"
        yield f"Box {play.box}, for {play.stake:,}: {' '.join(play.cards)} ({play.total}){result}"
    if any(hand.insurance):
        cost, paid = sum(hand.insurance), hand.insurance_returned
        yield f"Insured for {cost:,}" + ("" if paid is None else f": {sum(paid) - cost:+,}")
    if choices:
        yield f"Chose: {', '.join(choices)}"
    yield f"Dealer: {' '.join(hand.dealer.cards)} ({hand.dealer.total})"
    yield "Not settled" if hand.points is None else f"Points: {hand.points:,}"
