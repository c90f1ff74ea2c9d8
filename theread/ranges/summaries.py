"""A range made ready to show: its grid, its shares and its text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_NAMES, CLASS_OF, COMBO_NAMES, combo_index
from theread.equity.notation import format_range
from theread.poker import cards
from theread.ranges.categories import CATEGORY_LABELS, category_weights
from theread.ranges.hand_classes import HAND_CLASSES, class_shares, hand_classes


class Combo(NamedTuple):
    name: str
    cell: str
    share: float
    kind: str  # It is one of HAND_CLASSES, or empty before the flop.


class Cell(NamedTuple):
    name: str
    share: float  # This is its share of the whole range.
    heat: float  # This is the weight of each of its possible combos, where the likeliest cell's is 1.


def grid(weights: Weights) -> list[Cell]:
    """Give the 169 classes in rows, suited above the diagonal. Heat is by combo, or offsuit hands would always glow."""
    shares = np.bincount(CLASS_OF, weights / weights.sum())
    each = shares / np.maximum(np.bincount(CLASS_OF, weights > 0), 1)
    return list(map(Cell, CLASS_NAMES, shares.tolist(), (each / each.max()).tolist()))


def category_shares(weights: Weights) -> dict[str, float]:
    return dict(zip(CATEGORY_LABELS, category_weights(weights / weights.sum()).tolist(), strict=True))


def likeliest_combos(weights: Weights, share: float = 0.9) -> int:
    """Count the fewest combos that hold this much of the range."""
    return int(np.searchsorted(np.cumsum(np.sort(weights)[::-1]), share * weights.sum() - 1e-12)) + 1


def class_name(holding: str) -> str | None:
    """Give ``AKs`` for ``AhKh``, or None unless both cards are known."""
    known = cards.known(holding)
    return CLASS_NAMES[CLASS_OF[combo_index(*known)]] if len(known) == 2 == len(holding) // 2 else None


def combo_weights(weights: Weights, board: Sequence[int]) -> list[Combo]:
    """Give every combo that the range holds, the likeliest first."""
    kinds, shares = hand_classes(tuple(board)) if 3 <= len(board) <= 5 else None, weights / weights.sum()
    return [
        Combo(COMBO_NAMES[i], CLASS_NAMES[CLASS_OF[i]], shares[i], "" if kinds is None else HAND_CLASSES[kinds[i]])
        for i in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist()
    ]


def range_shares(weights: Weights, board: Sequence[int]) -> dict[str, float]:
    """Give the categories before the flop, and after it the classes of hand in what the board leaves of a range."""
    if not 3 <= len(board) <= 5:
        return category_shares(weights)
    return dict(zip(HAND_CLASSES, class_shares(weights, tuple(board)).tolist(), strict=True))


def range_text(weights: Weights, by_class: bool = False) -> str:
    """Spell a range with its likeliest combo at 1, in steps of 0.01, or of 0.05 for whole classes."""
    if by_class:
        weights = (np.bincount(CLASS_OF, weights) / np.bincount(CLASS_OF))[CLASS_OF]
    steps = 20 if by_class else 100
    return format_range(np.rint(steps * weights / weights.max()) / steps)
