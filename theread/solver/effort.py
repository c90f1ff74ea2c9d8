"""How a spot from a real hand is made small enough to solve while a player waits."""

from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.ranks import current_ranks
from theread.ranges.boards import holding_classes
from theread.solver.postflop import Runouts
from theread.solver.tree import Sizes

TRACE = 1e-6  # A combo of this weight, beside the heaviest, gets its values and changes no one else's.


class Effort(NamedTuple):
    sizes: tuple[Sizes, ...]  # by street, from the one being solved
    runouts: Runouts
    combos: int  # Each range is thinned to so many.
    rounds: int


def _sizes(*bets: float, most_raises: int = 4, all_in_up_to: float = 2.5) -> Sizes:
    return Sizes(bets, (0.6,), most_raises, all_in_up_to, committed=0.7)


_LATER = _sizes(0.75, most_raises=2, all_in_up_to=0.0)
_FLOP, _TURN, _RIVER = _sizes(0.33, 0.75), _sizes(0.4, 0.9), _sizes(0.33, 0.75, 1.5, all_in_up_to=4.0)
# Each is by street: the flop, the turn and the river.
QUICK = (
    Effort((_FLOP, _LATER, _LATER._replace(most_raises=1)), "grouped", 240, 70),
    Effort((_TURN, _LATER), "grouped", 320, 80),
    Effort((_RIVER,), "all", 500, 100),
)
FULL = (
    Effort((_FLOP, _LATER), "fine", 600, 120),
    Effort((_TURN, _sizes(0.5, 1.0, most_raises=2, all_in_up_to=2.0)), "all", 500, 120),
    Effort((_RIVER,), "all", 1326, 400),
)


def thinned(weights: Weights, board: tuple[int, ...], most: int) -> Weights:
    """Keep about so many combos, with a largest weight of 1, so that every kind of hand keeps its share of the range.

    The heaviest stay as they are. The others are put in order of strength, and one stands for each equal part of them.
    """
    ranks = current_ranks(board)
    weights = np.where(ranks < 0, 0, weights)
    if np.count_nonzero(weights) <= most:
        return np.asarray(weights / weights.max())
    heaviest = np.sort(weights)[::-1]
    parts = heaviest[::-1].cumsum()[::-1][:most] / np.arange(most, 0, -1)  # [combos that stay as they are]
    part = parts[np.argmax(heaviest[:most] <= parts)]
    order = np.lexsort((ranks, holding_classes(board)))
    light = order[weights[order] <= part]
    weights[light] = part * np.diff(np.floor(0.5 + weights[light].cumsum() / part), prepend=0)
    return np.asarray(weights / weights.max())
