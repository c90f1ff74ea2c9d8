"""Which public hands and players train the shipped weights, which choose the settings, and which are only scored.

A hand's part follows from the hand alone, so a hand that lies in two files cannot be on both sides.
"""

from typing import Literal, TypeAlias, get_args

import numpy as np

from theread.engine.arrays import Bools
from theread.poker.hand import Hand
from theread.poker.identity import digest
from theread.ranges.learned.corpus import ANONYMOUS, HELD_OUT, Corpus, hand_mark

Part: TypeAlias = Literal["training", "validation", "test"]
PARTS: tuple[Part, ...] = get_args(Part)
TEST_LOT = 0  # There are ten lots.
_BY_LOT: dict[int, Part] = {TEST_LOT: "test", 1: "validation"}
CROWD = 1000  # Players are set apart only at a site with so many names, where none of them is missed.


def part_of(hand: Hand) -> Part:
    """A table's day goes whole to one part. The tenth of the hands that every fit holds out is never trained on.

    A nameless crowd may share one table's name all day, so it is cut by the hour. Undated hands go ten at a time.
    """
    if 16 * hand_mark(hand) >= HELD_OUT:
        return "test"
    table = hand.table or ascii(sorted(seat.account or seat.name for seat in hand.seats if not seat.anonymous))
    nameless = 2 * sum(seat.anonymous for seat in hand.seats) >= len(hand.seats)
    when = hand.played_at[: 13 if nameless else 10] or hand.number[:-1]
    return _BY_LOT.get(int(digest(f"{hand.site}|{table}|{when}"), 16) % 10, "training")


def players_in(corpus: Corpus, part: Part) -> Bools:
    """Mark the seats of the players who are set apart for validation or for the test, at whatever table."""
    sites, players = corpus.sites(), corpus.entries["player"]
    crowded = np.bincount(sites[np.unique(players, return_index=True)[1]], minlength=sites.max() + 1) >= CROWD
    lots = [lot for lot, own in _BY_LOT.items() if own == part]
    return np.asarray(crowded[sites] & (players != ANONYMOUS) & ~corpus.entries["hero"] & np.isin(players % 10, lots))
