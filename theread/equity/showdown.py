"""Expected shares of the pots when the hands are known and cards are still to come."""

from collections.abc import Sequence

import numpy as np

from theread.equity.checks import check_cards
from theread.equity.combos import Weights, combo_index
from theread.equity.preflop import preflop_row
from theread.equity.sampled import deal
from theread.poker.games import HOLDEM, Game

TRIALS = 50_000  # a standard error of at most 0.23% of the pot


def pot_shares(
    game: Game,
    holes: Sequence[tuple[int, ...]],
    board: Sequence[int],
    pots: Sequence[Sequence[int]],
    seed: int,
    dead: Sequence[int] = (),
) -> Weights:
    """[pot, player]: the share that each can expect, ``pots`` listing the indices into ``holes`` that contest each.

    Exact from the flop on, and for two hold'em hands before it with no dead cards; otherwise sampled.
    """
    if game == HOLDEM and [len(hole) for hole in holes] == [2, 2] and not board and not dead:
        check_cards(game, [*holes[0], *holes[1]])
        first = preflop_row((holes[0][0], holes[0][1]))[combo_index(*holes[1])]
        shares: dict[frozenset[int], tuple[float, float]] = {
            frozenset({0}): (1, 0),
            frozenset({1}): (0, 1),
            frozenset({0, 1}): (first, 1 - first),
        }
        return np.array([shares[frozenset(pot)] for pot in pots], dtype=np.float64).reshape(len(pots), 2)
    return deal(game, [tuple(hole) for hole in holes], board, seed, TRIALS, dead, pots, exact_up_to=TRIALS).mean
