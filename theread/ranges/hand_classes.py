"""The classes that players sort hands into after the flop, such as top pair with a good kicker, or a gutshot."""

from functools import lru_cache

import numpy as np

from theread.engine.arrays import Ints, Weights
from theread.engine.combos import COMBOS, combo_index, unblocked
from theread.engine.ranks import current_ranks
from theread.ranges.boards import BITS, CONNECTED, DRAW, HIGHEST, OUTS, VALUE, holding_classes

HAND_CLASSES = (
    "Full house or better", "Flush", "Straight", "Set", "Trips", "Two pair", "Overpair", "Top pair, top kicker",
    "Top pair, good kicker", "Top pair, weak kicker", "Middle pair", "Weak pair", "Combo draw", "Flush draw",
    "Open-ended draw", "Gutshot", "Plays the board", "Ace high", "Air",
)  # fmt: skip
BLOCKED = -1
_ACE, _GOOD_KICKERS = 12, 3  # So many kickers below the best are good.


@lru_cache(maxsize=256)
def hand_classes(board: tuple[int, ...]) -> Ints:
    """Give each combo's place in HAND_CLASSES, or BLOCKED, on a board of three to five cards.

    A hand has the first class that fits, so a pair with a draw is a pair. Only what the hole cards add counts: on KK7
    a seven is a middle pair, and on KK77 a pair of threes is air. A middle pair has one rank of the board above it.
    A double gutshot is open-ended, and a combo draw is to both a flush and a straight.
    """
    kinds, shared = holding_classes(board), np.array(board)
    made, drawing = kinds == VALUE, kinds == DRAW
    high, low = COMBOS.T // 4
    counts, ranks = np.bincount(shared // 4, minlength=13), int(np.bitwise_or.reduce(1 << shared // 4))
    held = ranks | 1 << high | 1 << low
    second, most = np.sort(counts + (COMBOS[..., None] // 4 == np.arange(13)).sum(axis=1), axis=1)[:, -2:].T
    # [suit, combo]: the ranks of that suit among the board and the hole cards
    own = np.array([((suit == COMBOS % 4) << COMBOS // 4).sum(axis=1) for suit in range(4)])
    suited = own | np.array([(1 << shared[shared % 4 == suit] // 4).sum() for suit in range(4)])[:, None]
    flush_draw = drawing & ((BITS[suited] == 4) & (own > 0)).any(axis=0)
    outs = BITS[OUTS[held] & ~OUTS[ranks]]

    pocket, board_pair = high == low, max(np.flatnonzero(counts > 1), default=-1)
    pair, kicker = np.where(counts[high] > 0, (high, low), (low, high))
    above, better_kickers = BITS[ranks >> pair + 1], BITS[(~ranks & 0x1FFF) >> kicker + 1]
    whole = len(board) == 5 and (CONNECTED[ranks] == 5 or len(set(shared % 4)) == 1 or {2, 3} <= set(counts))
    fits = (
        made & ((most == 4) | ((most == 3) & (second > 1)) | (CONNECTED[suited] == 5).any(axis=0)),
        made & (BITS[suited] >= 5).any(axis=0),
        made & (CONNECTED[held] == 5),
        made & (most == 3) & pocket,
        made & (most == 3),
        made & ~pocket & (counts[high] > 0) & (counts[low] > 0) & (low > board_pair),
        made & pocket & (high > HIGHEST[ranks]),
        made & (above == 0) & (better_kickers == 0) & (counts[kicker] == 0),
        made & (above == 0) & (better_kickers <= _GOOD_KICKERS),
        made & (above == 0),
        made & (above == 1),
        made,
        flush_draw & (outs > 0),
        flush_draw,
        drawing & (outs > 1),
        drawing,
        np.full(len(COMBOS), whole),
        high == _ACE,
    )
    classes = np.where(unblocked(board), np.select(fits, range(len(fits)), len(fits)), BLOCKED)
    classes.flags.writeable = False
    return classes


def class_shares(weights: Weights, board: tuple[int, ...]) -> Weights:
    """Give each of HAND_CLASSES' share of the part of a range that the board leaves."""
    sums = np.bincount(hand_classes(board) + 1, weights, len(HAND_CLASSES) + 1)[1:]
    return np.asarray(sums / sums.sum(), dtype=np.float64)


def against_hand(weights: Weights, board: tuple[int, ...], hole: tuple[int, int]) -> tuple[str, float, float] | None:
    """Give a hand's class, and the shares of a range that beat it and tie with it as the board stands.

    The combos that hold one of its cards are left out. If that is all of them, there is no answer.
    """
    own, left, ranks = combo_index(*hole), weights * unblocked((*board, *hole)), current_ranks(board)
    if not left.any() or ranks[own] < 0:
        return None
    beats, ties = (float(left[marked].sum() / left.sum()) for marked in (ranks > ranks[own], ranks == ranks[own]))
    return HAND_CLASSES[hand_classes(board)[own]], beats, ties
