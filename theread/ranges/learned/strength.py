"""How strong two ranks are on any board, suits aside: one table for all 8,463 sets of three to five board ranks."""

from functools import cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from theread.equity.combos import CLASS_OF, COMBOS, Ints
from theread.equity.evaluator import RANK_KEYS, Table, plain_rank, rank_table
from theread.equity.jit import inlined, kernel
from theread.equity.preflop import multiway_equities
from theread.poker.games import HOLDEM
from theread.ranges.learned.boards import Floats

# The share of a random hand and of a good starting hand that is beaten now; the same on the river, on average; the
# mean square of the first; and the chances to end very strong and very weak.
NOW, NOW_GOOD, RIVER, RIVER_GOOD, SQUARE, STRONG, WEAK = range(7)
_PAIRS: Ints = np.array([(high, low) for high in range(13) for low in range(high + 1)])
_CHOOSE: Ints = np.array([[comb(n, k) for k in range(6)] for n in range(18)])
_STARTS: Ints = np.array([0, 0, 0, 0, 455, 455 + 1820, 455 + 1820 + 6188])


@inlined
def board_row(board: Ints) -> int:
    """The place of a board's ranks in the table, by the combinatorial number system."""
    counts = size = row = 0
    for card in board:
        if card >= 0:
            counts += 1 << 4 * (card >> 2)
    for rank in range(13):
        for _ in range(counts >> 4 * rank & 15):
            size += 1
            row += _CHOOSE[rank + size - 1, size]
    return int(_STARTS[size] + row)


@cache
def strength_table() -> Floats:
    """[board row, pair of ranks, measure]."""
    ranks = COMBOS // 4
    pair_of = ranks[:, 0] * (ranks[:, 0] + 1) // 2 + ranks[:, 1]
    three_way = multiway_equities()[CLASS_OF, 0]
    good = np.bincount(pair_of, np.clip((three_way - 0.35) / 0.12, 0.02, 1)) / np.bincount(pair_of)
    boards = [
        [4 * rank for rank in board] + [-1] * (5 - size)
        for size in (5, 4, 3)
        for board in combinations_with_replacement(range(13), size)
        if size < 5 or board[0] != board[4]
    ]
    return _fill(rank_table(HOLDEM), np.array(boards, dtype=np.int64), good.astype(np.float32))


@inlined
def _beaten_now(table: Table, key: int, left: Ints, good: Floats, out: Floats) -> None:
    ranks = np.empty(91, dtype=np.int32)
    for pair in range(91):
        ranks[pair] = plain_rank(table, key + RANK_KEYS[_PAIRS[pair, 0]] + RANK_KEYS[_PAIRS[pair, 1]])
    beaten, beaten_good = np.zeros(91, dtype=np.float32), np.zeros(91, dtype=np.float32)
    total = total_good = 0.0
    for other in range(91):
        high, low = _PAIRS[other]
        ways = np.float32(left[high] * left[low] if high != low else left[high] * (left[high] - 1) // 2)
        ways_good, theirs = ways * good[other], ranks[other]
        total, total_good = total + 2 * float(ways), total_good + 2 * float(ways_good)
        for pair in range(91):
            halves = np.float32(ranks[pair] > theirs) + np.float32(ranks[pair] >= theirs)
            beaten[pair] += halves * ways
            beaten_good[pair] += halves * ways_good
    for pair in range(91):
        out[pair, NOW], out[pair, NOW_GOOD] = beaten[pair] / total, beaten_good[pair] / total_good


@kernel
def _fill(table: Table, boards: Ints, good: Floats) -> Floats:
    """Longer boards come first, since a shorter one averages over them."""
    out = np.zeros((_STARTS[6], 91, 7), dtype=np.float32)
    for board in boards:
        left, key, size, row = np.full(13, 4), 0, 0, out[board_row(board)]
        for card in board:
            if card >= 0:
                left[card >> 2] -= 1
                key, size = key + RANK_KEYS[card >> 2], size + 1
        _beaten_now(table, key, left, good, row)
        if size == 5:
            for pair in range(91):
                now = row[pair, NOW]
                row[pair, RIVER], row[pair, RIVER_GOOD], row[pair, SQUARE] = now, row[pair, NOW_GOOD], now * now
                row[pair, STRONG], row[pair, WEAK] = min(max(10 * now - 8.5, 0), 1), min(max(2.5 - 5 * now, 0), 1)
            continue
        longer = board.copy()
        for rank in range(13):
            longer[size] = 4 * rank
            later = out[board_row(longer)]
            for pair in range(91):
                cards = max(left[rank] - (_PAIRS[pair, 0] == rank) - (_PAIRS[pair, 1] == rank), 0)
                for measure in range(RIVER, 7):
                    row[pair, measure] += later[pair, measure] * np.float32(cards / (50 - size))
    return out
