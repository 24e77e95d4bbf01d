"""Choosing a duel's cards, by peeking at its secret and trying client seeds."""

import sqlite3
from contextlib import closing

import psycopg

from duels.rules.shoe import SeededDeal

TENS = "TJQK"
NO_ACE = "23456789" + TENS


def _secret(site, duel):
    url = site.env.get("DATABASE_URL")
    with closing(psycopg.connect(url) if url else sqlite3.connect(site.folder / "data/duels.sqlite3")) as db:
        [[secret]] = db.execute(f"SELECT secret FROM duels_seed WHERE duel = '{duel}'")
    return bytes.fromhex(secret)


def client_seed(site, duel, wanted):
    """`wanted` has the ranks allowed for the first cards of each (hand, lane). Lane 0 is the dealer's."""
    secret = _secret(site, duel)
    cards = [(*place, index, ranks) for place, each in wanted.items() for index, ranks in enumerate(each)]
    for attempt in map(str, range(1_000_000)):
        deal = SeededDeal(secret, attempt)
        if all(deal.card(hand, lane, index)[0] in ranks for hand, lane, index, ranks in cards):
            return attempt
    raise AssertionError("No client seed gives that deal.")


def plain_hands(hands, lanes=(1,)):
    """With no ace, so no insurance is offered and no Blackjack cuts a hand short."""
    return {(hand, lane): [NO_ACE] * (2 if lane else 1) for hand in hands for lane in (0, *lanes)}


def eventful_client_seed(site, duel):
    """Hand 1 has a pair of eights under an ace, and the rest are plain."""
    first = plain_hands([1], lanes=[3]) | {(1, 0): ["A"], (1, 1): ["8", "8"]}
    return client_seed(site, duel, first | plain_hands(range(2, 6)))
