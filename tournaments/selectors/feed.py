"""The feed's items as anyone may see them: each with its duel, match or tournament as it now stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import asdict

from duels import selectors as duel_selectors
from ledger.locks import reading
from ledger.models import FeedItem
from tournaments import shapes
from tournaments.news import PublicType
from tournaments.selectors import results, tournaments

Subjects = Iterator[tuple[tuple[str, str], object]]  # each by its stream and part


def shown(items: Sequence[FeedItem]) -> list[shapes.FeedItem]:
    def about(noun: str) -> list[FeedItem]:
        return [item for item in items if item.type.startswith(noun)]

    with reading():
        data = dict((*_duels(about("duel")), *_matches(about("match")), *_tournaments(about("tournament"))))
    return [
        shapes.FeedItem(
            str(item.position), cast(PublicType, item.type), item.at, data[item.stream, item.part]
        )
        for item in items
    ]


def _duels(items: Sequence[FeedItem]) -> Subjects:
    for duel in duel_selectors.duels([item.stream for item in items]) if items else ():
        yield (duel.id, ""), duel


def _matches(items: Sequence[FeedItem]) -> Subjects:
    wanted = defaultdict(set)
    for item in items:
        wanted[item.stream].add(item.part)
    for id, keys in wanted.items():
        with tournaments.opened(id) as t:
            found = {match.id: match for match in results.matches(t, t.matches_named(keys))}
        for key in keys:
            match_id = f"{id}-{key}"
            if match := found.get(match_id):
                yield (id, key), shapes.FeedMatch(**asdict(match), tournament=id)
            else:
                yield (id, key), shapes.RemovedMatch(match_id, id)


def _tournaments(items: Sequence[FeedItem]) -> Subjects:
    for row in tournaments.search().filter(id__in={item.stream for item in items}):
        yield (row.id, ""), tournaments.shown(row)
