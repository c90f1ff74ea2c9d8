"""Fit the preflop solver's value of a flop again: ``python -m theread.solver.preflop.make_realisation``.

It solves flops after common lines of betting, with the ranges that the shipped weights give strong players, tilted at
random, and regresses what each class of hand wins beyond its equity.
"""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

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
from theread.solver.preflop.realisation import (
    COEFFICIENTS_PATH,
    POWERS,
    class_tables,
    kinds,
    knot_weights,
    make_up,
    range_weight,
    terms,
)
from theread.solver.tree import build_tree, opening

FLOPS, _COMBOS = 9000, 170
_DEPTHS = (12, 20, 30, 40, 60, 100, 100, 100, 100, 150, 250)
_PENALTY, _OUTSIDE = 3.0, 0.25
_OTHERS = 90  # So many combos from outside each range are valued too, and count for _OUTSIDE of its heaviest.


class Solved(NamedTuple):
    depth: float  # This is the stack over the pot.
    ranges: Weights  # [player, class], before the flop
    counts: Weights  # [player, class]: the weight of the combos that were valued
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
        tilts = [[rng.gauss(0, spread) for _ in kinds()] for spread in rng.choices((0.3, 1, 2), k=2)]
        tilted = [
            np.minimum(read[seat] / read[seat].max() * np.exp(tilt @ kinds())[CLASS_OF], 1)
            for seat, tilt in zip(seats, tilts, strict=True)
        ]
        ranges = [thinned(weights, flop, _COMBOS) for weights in tilted]
        others = [rng.sample(np.flatnonzero(unblocked(flop)).tolist(), _OTHERS) for _ in seats]
        for weights, combos in zip(ranges, others, strict=True):
            weights[combos] += TRACE
        depth = table.stacks[seats[0]] / table.pot
        solver = Solver(Game(build_tree(opening(1, 1, depth), effort.sizes, grouped=True), flop, ranges, (), "grouped"))
        solver.learn(effort.rounds)
        values, counts, gains = solver.at().values, [], []
        for player, combos in enumerate(others):
            weights = ranges[player] + _OUTSIDE * np.bincount(combos, minlength=len(CLASS_OF))
            beyond = np.nan_to_num(values[player] - each_versus_range(ranges[1 - player], flop))
            counts.append(np.bincount(CLASS_OF, weights))
            gains.append(np.bincount(CLASS_OF, weights * beyond))
        by_class = [np.bincount(CLASS_OF, weights) / weights.sum() for weights in tilted]
        yield Solved(depth, np.array(by_class), np.array(counts), np.array(gains))


def inputs(solved: Solved, player: int) -> Weights:
    """Give [class, coefficient]. Those by hand come first, and then those by range."""
    met, won = (table @ (solved.ranges[1 - player] / np.bincount(CLASS_OF)) for table in class_tables())
    by_term = np.einsum("tpc,pc->ct", terms(), (won / met - 0.5) ** np.arange(POWERS)[:, None])
    depth = np.log1p([solved.depth])
    by_hand = np.kron(np.eye(2)[[player]], np.kron(knot_weights(depth), by_term))
    both = np.concatenate([make_up(solved.ranges[player]), make_up(solved.ranges[1 - player])])
    return np.hstack([by_hand, range_weight(depth) * np.kron(both[None], kinds().T)])


def fitted(flops: Iterable[Solved]) -> dict[str, Any]:
    """Fit by least squares. One more row for each flop says that the two ranges gain nothing between them."""
    count = 2 * knot_weights(np.zeros(1)).size * len(terms())
    squares = _PENALTY * np.eye(count + 2 * len(kinds()) ** 2)
    products = np.zeros(len(squares))
    for solved in flops:
        x = np.vstack([inputs(solved, player) for player in (0, 1)])
        rows, weights = np.vstack([x, solved.ranges.ravel() @ x]), np.append(solved.counts, _COMBOS)
        squares += rows.T * weights @ rows
        products += solved.gains.ravel() @ x
    by_hand, by_range = np.split(np.linalg.solve(squares, products).round(4), [count])
    return {"by_hand": by_hand.reshape(2, -1, len(terms())), "by_range": by_range.reshape(2, len(kinds()), -1)}


if __name__ == "__main__":
    np.savez_compressed(COEFFICIENTS_PATH, **fitted(solved_flops(FLOPS, 0)))
    print(f"Wrote {COEFFICIENTS_PATH}")
