"""Write the preflop tables again: ``python -m theread.equity.make_preflop``."""

from itertools import chain, combinations

import numpy as np

from theread.engine.arrays import Ints
from theread.engine.combos import CLASS_OF, COMBO_MASKS, COMBOS
from theread.engine.jit import kernel
from theread.engine.ranks import RankTable, rank_combos, rank_table
from theread.equity.exact import enumerate_versus_each
from theread.equity.preflop import EXAMPLES, HALF_POTS, MULTIWAY_TRIALS, TABLE_PATH
from theread.equity.sampled import hand_versus_random
from theread.poker.games import HOLDEM


def main() -> None:
    holes = [(high, low) for high, low in COMBOS[EXAMPLES].tolist()]
    half_pots = np.rint(np.array([enumerate_versus_each(hole, ()) for hole in holes]) * HALF_POTS)
    multiway = [
        [hand_versus_random(HOLDEM, hole, others, (), 10 * row + others, MULTIWAY_TRIALS)[0] for others in range(2, 10)]
        for row, hole in enumerate(holes)
    ]
    ties = _ties(rank_table(HOLDEM), *_distinct_boards()) // np.bincount(CLASS_OF)[:, None]
    np.savez_compressed(
        TABLE_PATH, half_pots=half_pots.astype(np.int32), multiway=np.array(multiway), ties=ties.astype(np.int32)
    )
    print(f"Wrote {TABLE_PATH}")


def _distinct_boards() -> tuple[Ints, Ints]:
    """Give the mask of each board that is not another with its suits renamed, and how many it stands for."""
    boards = np.fromiter(chain.from_iterable(combinations(range(52), 5)), dtype=np.int64).reshape(-1, 5)
    by_suit = np.sort([((boards % 4 == suit) << boards // 4).sum(axis=1) for suit in range(4)], axis=0)
    _, first, counts = np.unique(8192 ** np.arange(4) @ by_suit, return_index=True, return_counts=True)
    return (1 << boards[first]).sum(axis=1), counts


@kernel
def _ties(table: RankTable, boards: Ints, counts: Ints) -> Ints:
    """Count the deals of a board and two combos that tie on it, by [class, class]."""
    ties = np.zeros((169, 169), dtype=np.int64)
    for board in range(len(boards)):
        ranks = rank_combos(table, boards[board])
        order = np.argsort(ranks)
        for place, own in enumerate(order):
            for other in order[place + 1 :]:
                if ranks[own] < 0 or ranks[other] != ranks[own]:
                    break
                ties[CLASS_OF[own], CLASS_OF[other]] += counts[board] * (COMBO_MASKS[own] & COMBO_MASKS[other] == 0)
    return ties + ties.T


if __name__ == "__main__":
    main()
