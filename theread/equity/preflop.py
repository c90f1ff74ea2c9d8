"""Hold'em equity before the flop, read from the tables that ``make_preflop`` writes."""

from functools import cache
from math import comb
from pathlib import Path

import numpy as np

from theread.engine.arrays import Ints, Weights
from theread.engine.combos import CLASS_OF, COMBOS, combo_index, unblocked

TABLE_PATH = Path(__file__).with_name("preflop.npz")
HALF_POTS = 2 * comb(48, 5)  # The table counts two for each board won and one for each tied.
MULTIWAY_TRIALS = 250_000  # One sample serves every hand of a class, so its error does not average away.
# The table has a row for one combo of each class; the others differ from it only by the names of the suits.
EXAMPLES: Ints = np.unique(CLASS_OF, return_index=True)[1]


def preflop_row(hole: tuple[int, int]) -> Weights:
    """Give the hand's equity against each combo, 0 where blocked."""
    return _row(combo_index(*hole)) / HALF_POTS


def face_each_preflop(ours: Weights) -> tuple[Weights, Weights]:
    """Give, for each opposing combo, the weight of ours that can meet it, and that weight times our equity."""
    met, won = np.zeros(1326), np.zeros(1326)
    for combo in np.flatnonzero(ours).tolist():
        met += ours[combo] * unblocked(COMBOS[combo].tolist())
        won += ours[combo] * _row(combo)
    return met, won / HALF_POTS


@cache
def class_equities() -> Weights:
    """Give the equity of each of the 169 classes against a random hand."""
    equities: Weights = _table().sum(axis=1, dtype=np.int64) / (HALF_POTS * comb(50, 2))
    return equities


@cache
def multiway_equities() -> Weights:
    """Give the sampled equity against two to nine random hands, as [class, opponents - 2]."""
    with np.load(TABLE_PATH) as stored:
        return np.asarray(stored["multiway"], dtype=np.float64)


def class_ties() -> Weights:
    """Give, as [our class, theirs], the chance of a split pot, summed over their combos."""
    with np.load(TABLE_PATH) as stored:
        return np.asarray(stored["ties"] / comb(48, 5))


@cache
def _table() -> Ints:
    with np.load(TABLE_PATH) as stored:
        return np.asarray(stored["half_pots"], dtype=np.int64)


@cache
def _row(combo: int) -> Ints:
    own, example = (COMBOS[combo] % 4).tolist(), (COMBOS[EXAMPLES[CLASS_OF[combo]]] % 4).tolist()
    renamed = np.empty(4, dtype=np.int64)
    renamed[list(dict.fromkeys([*own, 0, 1, 2, 3]))] = list(dict.fromkeys([*example, 0, 1, 2, 3]))
    cards = COMBOS // 4 * 4 + renamed[COMBOS % 4]
    high, low = cards.max(axis=1), cards.min(axis=1)
    row: Ints = _table()[CLASS_OF[combo], high * (high - 1) // 2 + low]
    return row
