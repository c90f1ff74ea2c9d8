"""What a board offers: its straights and its suits. A board is five numbers, -1 for a card that is still to come."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from theread.equity.combos import Ints
from theread.equity.jit import inlined

Floats: TypeAlias = NDArray[np.float32]

# Tables by a set of ranks, as 13 bits.
_SETS = np.arange(1 << 13)
_STRAIGHTS = np.array([0b1000000001111] + [0b11111 << low for low in range(9)])
BITS: Ints = np.bitwise_count(_SETS).astype(np.int64)
HIGHEST: Ints = np.frexp(_SETS)[1].astype(np.int64) - 1
_HELD = BITS[_SETS[:, None] & _STRAIGHTS]
CONNECTED: Ints = _HELD.max(axis=1)  # the most cards of any one straight
THREES: Ints = (_HELD >= 3).sum(axis=1)  # straights that lack two cards at most
OUTS: Ints = np.bitwise_or.reduce(np.where(_HELD == 4, _STRAIGHTS & ~_SETS[:, None], 0), axis=1)


def padded(board: Sequence[int]) -> Ints:
    return np.array([*board, -1, -1, -1, -1, -1][:5], dtype=np.int64)


@inlined
def survey(board: Ints) -> tuple[int, int, int, int, int]:
    """The number of cards, the ranks seen once or more and twice or more, the suits' counts as nibbles, the largest."""
    size = ranks = paired = suits = most = 0
    for card in board:
        if card >= 0:
            size += 1
            paired |= ranks & 1 << (card >> 2)
            ranks |= 1 << (card >> 2)
            suits += 1 << 4 * (card & 3)
            most = max(most, suits >> 4 * (card & 3) & 15)
    return size, ranks, paired, suits, most
