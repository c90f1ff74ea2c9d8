"""Fit the preflop solver's value of a flop again: ``python -m theread.solver.make_realisation``.

It solves flops after common lines of betting, with the ranges that the shipped weights give strong players, and
regresses what each class of hand wins beyond its equity.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_OF, unblocked
from theread.equity.exact import each_versus_range
from theread.poker.hand import Hand
from theread.poker.unfinished import after_move, new_hand, table_of
from theread.ranges.bayes import latest_ranges
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import STRONG_PLAYER
from theread.solver.effort import QUICK, TRACE, thinned
from theread.solver.postflop import Game, Solver
from theread.solver.tree import build_tree, opening

FLOPS = 4000
_DEPTHS = (10, 15, 20, 30, 40, 60, 100, 100, 100, 150, 250)
_OTHERS = 130  # So many combos from outside each range are valued too.


class Solved(NamedTuple):
    depth: float  # This is the stack over the pot.
    ranges: Weights  # [player, class], before the flop
    counts: Weights  # [player, class]: so many combos were valued.
    gains: Weights  # [player, class]: they won this share of the pot beyond their equity, in all.


def _line(rng: Random) -> Hand | None:
    seats = rng.choice((2, 6, 6, 6, 6, 6))
    hand = new_hand([""] * seats, [rng.choice(_DEPTHS)] * seats, 0)
    playing = rng.sample(range(seats), 2) if rng.random() < 0.6 else [1, rng.choice((0, *range(2, seats)))]
    raises, limps = rng.choice((0, 1, 1, 1, 1, 2, 2, 2, 3)), rng.random() < 0.12
    while (seat := (table := table_of(hand)).actor) is not None:
        top = table.top / hand.big_blind
        if seat not in playing:
            hand = after_move(hand, "fold")
        elif table.raises < raises and table.may_raise(seat) and not (limps and table.to_call(seat) and top == 1):
            hand = after_move(hand, "raise", top * rng.uniform(*((2, 3.2), (2.8, 4.2), (2.1, 2.6))[table.raises]))
        else:
            hand = after_move(hand, "call")
    return None if table.betting_over else hand


def solved_flops(count: int, seed: int) -> Iterator[Solved]:
    rng, model, effort = Random(seed), LearnedModel(), QUICK[0]
    for _ in range(count):
        while not (hand := _line(rng)):
            pass
        table, flop = table_of(hand), tuple(rng.sample(range(52), 3))
        seats = [seat for seat, folded in enumerate(table.folded) if not folded]
        read = latest_ranges(hand, model, None, [STRONG_PLAYER] * len(hand.seats))
        ranges = [thinned(read[seat], flop, effort.combos) for seat in seats]
        others = [rng.sample(np.flatnonzero(unblocked(flop)).tolist(), _OTHERS) for _ in seats]
        for weights, combos in zip(ranges, others, strict=True):
            weights[combos] += TRACE
        depth = table.stacks[seats[0]] / table.pot
        solver = Solver(Game(build_tree(opening(1, 1, depth), effort.sizes, grouped=True), flop, ranges, (), "grouped"))
        solver.learn(effort.rounds)
        values, counts, gains = solver.at().values, [], []
        for player, combos in enumerate(others):  # Only these are drawn without regard to the flop.
            beyond = values[player] - each_versus_range(ranges[1 - player], flop)
            counts.append(np.bincount(CLASS_OF[combos], minlength=169))
            gains.append(np.bincount(CLASS_OF[combos], beyond[combos], 169))
        by_class = [np.bincount(CLASS_OF, read[seat]) for seat in seats]
        yield Solved(depth, np.array(by_class), np.array(counts), np.array(gains))
