"""Solving one decision before the flop, given every player's range."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Array, Floats, Records, Weights, aligned_zeros
from theread.engine.combos import CLASS_OF, COMBOS
from theread.equity.preflop import EXAMPLES, class_equities, multiway_equities
from theread.solver.preflop.realisation import CLASSES, class_tables, gains, kinds
from theread.solver.preflop.tree import Seating

ROUNDS = 160
_DROPPED = 0.005
CLASS_SIZES = np.bincount(CLASS_OF)


class Solution(NamedTuple):
    """The first decision's actions are a fold if there is one, any check or call, and then the raises by size."""

    amounts: Weights  # [action]: it adds so many big blinds, or is FOLDS.
    strategy: Weights  # [action, class]
    values: Weights  # [action, class], in big blinds from now


def solve(
    seating: Seating, nodes: Records, ranges: Weights, locks: Mapping[int, Array] = {}, rounds: int = ROUNDS
) -> Solution:
    """``ranges`` is by [seat, class]. A node's lock has the share of each class that must take each action."""
    from theread.solver.preflop.passes import ROW, SCRATCH, USED, Tables, Work, learn

    actions = int(nodes["children"][0])
    tables = [np.zeros((actions, CLASSES)), *locks.values()]
    starts = np.full(len(nodes), -1)
    starts[[0, *locks]] = ROW * np.cumsum([0, *map(len, tables[:-1])])
    work = Work(
        nodes, _rows(ranges / ranges.max(axis=1, keepdims=True)), starts, _rows(np.concatenate(tables)),
        aligned_zeros(USED * int(nodes["regrets"][-1])), aligned_zeros(SCRATCH), _rows(tables[0]), _rows(tables[0]),
    )  # fmt: skip
    learn(work, Tables(*_tables()), len(seating.stacks), seating.dead + sum(seating.bets), rounds)
    strategy, values = (
        table.reshape(-1, ROW)[:, :CLASSES].astype(np.float64) for table in (work.strategy, work.values)
    )
    return Solution(nodes["amount"][nodes["parent"] == 0], strategy if actions > 1 else strategy + 1, values)


def trimmed(weights: Weights) -> Weights:
    """Drop the lightest classes, which hold next to none of a range and most of the time that it takes to solve."""
    order = np.argsort(weights, kind="stable")
    held = (weights * CLASS_SIZES)[order].cumsum()
    return np.asarray(
        np.where(weights < weights[order[held.searchsorted(_DROPPED * held[-1])]], 0, weights / weights.max())
    )


def _rows(table: Array) -> Floats:
    """Lay a table whose last axis is the classes out flat, in the kernels' rows."""
    from theread.solver.preflop.passes import ROW

    flat = aligned_zeros(table.size // CLASSES * ROW)
    flat.reshape(-1, ROW)[:, :CLASSES] = table.reshape(-1, CLASSES)
    return flat


@cache
def _tables() -> tuple[Floats, ...]:
    held = (COMBOS[EXAMPLES] // 4 == np.arange(14)[:, None, None]).sum(axis=2)  # [rank, class]: its cards of the rank
    whole = np.arange(14)[:, None] == 13
    # The odds against a hand are taken to add over its opponents, and then put right for opponents who hold any cards.
    crowding = (1 / multiway_equities().T - 1) / (np.arange(2, 10)[:, None] * (1 / class_equities() - 1))
    cubics, range_weights, by_range = gains()
    by_rank, removal, equities = CLASS_SIZES * (held / 4 + whole), (whole - held) / 1225, class_tables()[1].T / 1225
    tables = CLASS_SIZES / 1326, by_rank, removal, equities, crowding, CLASS_SIZES * kinds(), cubics
    return *map(_rows, tables), range_weights.astype(np.float32), _rows(by_range)
