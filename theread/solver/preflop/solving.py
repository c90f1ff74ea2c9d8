"""Solving one decision before the flop, given every player's range."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from theread.engine.arrays import Array, Floats, Records, Weights, aligned_zeros
from theread.engine.combos import CLASS_NAMES, CLASS_OF, COMBOS
from theread.equity.preflop import EXAMPLES, class_equities, class_ties, multiway_equities
from theread.solver.preflop.ends import NO_ENDS, Ends
from theread.solver.preflop.realisation import CLASSES, class_tables, crowding_terms, gains, kinds
from theread.solver.preflop.tree import Seating

if TYPE_CHECKING:
    from theread.solver.preflop.passes import Work

ROUNDS = 160
_SLIP = 0.04  # Any hand slips into an action this often if it is the one that loses least by it.
_TRACE = 1e-4  # In `solve_whole` any hand folds this often, and aces go on, so that each node has some range.
_DROPPED = 0.005
CLASS_SIZES = np.bincount(CLASS_OF)


class Solution(NamedTuple):
    """The first decision's actions are a fold if there is one, any check or call, and then the raises by size."""

    amounts: Weights  # [action]: it adds so many big blinds, or is FOLDS.
    strategy: Weights  # [action, class]
    values: Weights  # [action, class], in big blinds from now


class WholeSolution(NamedTuple):
    """Each is by [node, class], and is about the node's last action."""

    shares: Weights
    gains: Weights  # It wins so many big blinds more than the first action.
    reached: Weights  # The other players bring the class here this often.


def solve(
    seating: Seating, nodes: Records, ranges: Weights, locks: Mapping[int, Array] = {}, rounds: int = ROUNDS,
    ends: Ends = NO_ENDS,
) -> Solution:  # fmt: skip
    """``ranges`` is by [seat, class]. A node's lock has the share of each class that must take each action."""
    work = _learned(seating, nodes, ranges, locks, rounds, ends, whole=False)
    amounts, strategy, values = nodes["amount"][nodes["parent"] == 0], _table(work.strategy), _table(work.values)
    return Solution(amounts, strategy if len(amounts) > 1 else strategy + 1, values - values[0] * (amounts[0] < 0))


def solve_whole(seating: Seating, nodes: Records, rounds: int, ends: Ends) -> WholeSolution:
    """Solve every decision of a tree in which each player has any cards and acts once, with two actions at most."""
    trace = np.zeros((2, CLASSES))
    trace[0] = trace[1, CLASS_NAMES.index("AA")] = _TRACE
    locks = dict.fromkeys(np.flatnonzero(nodes["children"] == 2).tolist(), trace)
    work = _learned(seating, nodes, np.ones((len(seating.stacks), CLASSES)), locks, rounds, ends, whole=True)
    shares, gains, reached = _table(work.notes).reshape(len(nodes), -1, CLASSES).swapaxes(0, 1)
    return WholeSolution(shares, gains / np.maximum(reached, 1e-35), reached)


def _learned(
    seating: Seating, nodes: Records, ranges: Weights, locks: Mapping[int, Array], rounds: int, ends: Ends, whole: bool
) -> "Work":
    from theread.solver.preflop.passes import NOTES, ROW, SCRATCH, USED, Tables, Work, learn

    locks = {0: np.zeros((nodes["children"][0], CLASSES)), **locks}
    tables = list(locks.values())
    starts = np.full(len(nodes), -1)
    starts[list(locks)] = ROW * np.cumsum([0, *map(len, tables[:-1])])
    work = Work(
        nodes, _rows(ranges / ranges.max(axis=1, keepdims=True)), starts, _rows(np.concatenate(tables)),
        aligned_zeros(USED * int(nodes["regrets"][-1])), aligned_zeros(SCRATCH), aligned_zeros(ROW * len(tables[0])),
        aligned_zeros(ROW * len(tables[0])), *ends, aligned_zeros(whole * len(nodes) * NOTES * ROW),
    )  # fmt: skip
    pot, slip = seating.dead + sum(seating.bets), _TRACE if whole else _SLIP
    learn(work, Tables(*_tables(len(ends.ends) > 0)), len(seating.stacks), pot, rounds, slip)
    return work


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


def _table(rows: Floats) -> Weights:
    from theread.solver.preflop.passes import ROW

    return rows.reshape(-1, ROW)[:, :CLASSES].astype(np.float64)


@cache
def _tables(with_prizes: bool) -> tuple[Floats, ...]:
    held = (COMBOS[EXAMPLES] // 4 == np.arange(14)[:, None, None]).sum(axis=2)  # [rank, class]: its cards of the rank
    whole = np.arange(14)[:, None] == 13
    # The odds against a hand are taken to add over its opponents, and then put right for opponents who hold any cards.
    crowding = (1 / multiway_equities().T - 1) / (np.arange(2, 10)[:, None] * (1 / class_equities() - 1))
    cubics, range_weights, by_range = gains()
    by_rank, removal, equities = CLASS_SIZES * (held / 4 + whole), (whole - held) / 1225, class_tables()[1].T / 1225
    finer = (class_ties().T / 1225, crowding_terms()) if with_prizes else np.zeros((2, 0, CLASSES))
    tables = CLASS_SIZES / 1326, by_rank, removal, equities, crowding, CLASS_SIZES * kinds(), cubics
    return *map(_rows, tables), range_weights.astype(np.float32), _rows(by_range), *map(_rows, finer)
