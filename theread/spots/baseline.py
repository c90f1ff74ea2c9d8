"""How often the baseline folds, calls and raises, over its whole range, at the decisions that people met.

A solve takes up to half a second, so a shipped table holds the mean of many for each common cell of situations.
A spot that is narrower than the cells needs a sample of its own decisions solved.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from theread.engine.arrays import Weights
from theread.hands.tables import NOT_BOMB_POT, Tables, among, every
from theread.poker import cards, view
from theread.poker.hand import Hand
from theread.poker.steps import PREFLOP_FACING
from theread.solver.tree import Rake, TooLargeError
from theread.spots.situations import SpotFilter

TABLE_PATH = Path(__file__).with_name("baseline.npz")
SHARES = ("fold", "call", "raise")  # A check counts as a call, and a bet as a raise.
UNRAKED = 1 << 60  # Before the flop, a cash cell has a twin without rake, whose number is so much higher.
_IN_CELLS = {"street", "pot_type", "facing", "size", "can", "side", "role", "in_pot"}
_IN_PREFLOP_CELLS, _IN_FIRST_CELLS = {"callers", "dealt", "depth", "line", "own_line"}, {"position", "versus"}


def cell(tables: Tables) -> str:
    """Give the SQL for a step's key in the table. A stake is unraked if its files show that none is ever taken."""
    never = f"SELECT kind FROM {tables.hands} WHERE streets > 1 AND event = 0 GROUP BY kind HAVING max(rake_bb) = 0"
    unraked = among("kind", tables.derived("unraked", lambda: tables.column(never)))
    return f"if(street = 0 AND {unraked}, cell + {UNRAKED}, cell)"


def solvable(tables: Tables) -> str:
    return every(tables.no_limit_holdem, f"street = 0 OR (live = 2 AND {NOT_BOMB_POT})")


def is_tabled(spot: SpotFilter, by: tuple[str, ...]) -> bool:
    """Say whether the cells tell apart all that the spot and its groups do."""
    known, parts = set(_IN_CELLS), spot.parts
    if parts.get("street") == "preflop" or parts.get("facing") in PREFLOP_FACING:
        known |= _IN_PREFLOP_CELLS | (_IN_FIRST_CELLS if parts.get("facing") in PREFLOP_FACING[:3] else set())
    return {*spot.parts, *by} <= known


@cache
def table() -> pd.DataFrame:
    """Give by cell its number of `solves`, each of SHARES, and the variance of each one's mean.

    Within a cell that is `later` than the preflop, folds follow the size of the bet. So there, `fold` and `call` are
    held as their distance from what a bluff needs.
    """
    with np.load(TABLE_PATH, allow_pickle=False) as stored:
        return pd.DataFrame({name: stored[name] for name in stored.files}).set_index("cell")


def expected(cells: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Sum rows of `keys`, `cell`, `n`, `needs` (a sum) and other counts over the cells that the table has.

    Each of SHARES gains the baseline's share as ``baseline_fold``, and its standard error as ``fold_error``.
    """
    known = table()
    rows = known.index.get_indexer(pd.Index(cells["cell"]))
    cells, rows = cells[rows >= 0], rows[rows >= 0]
    grouped = cells.drop(columns="cell").groupby(keys)
    sums, groups, counts = grouped.sum(), grouped.ngroup().to_numpy(np.int64), cells["n"].to_numpy(float)
    # A cell's error is the same for all its decisions in a group.
    pairs, pair_of = np.unique(groups * len(known) + rows, return_inverse=True)
    group, row = np.divmod(pairs, len(known))
    weights = np.bincount(pair_of, counts) / sums["n"].to_numpy(float)[group]

    def total(values: Weights) -> Weights:
        return np.asarray(np.bincount(group, values, len(sums)), dtype=np.float64)

    needs = np.bincount(groups, cells["needs"].to_numpy(float) * known["later"].to_numpy()[rows], len(sums))
    found = {"solves": total(known["solves"].to_numpy()[row])}
    for share, moved in zip(SHARES, (1, -1, 0), strict=True):
        mean = total(weights * known[share].to_numpy()[row]) + moved * needs / sums["n"].to_numpy(float)
        found[f"baseline_{share}"] = mean.clip(0, 1)
        found[f"{share}_error"] = total(weights**2 * known[f"{share}_variance"].to_numpy()[row]) ** 0.5
    return pd.concat([sums, pd.DataFrame(found, sums.index)], axis=1)


def solved_shares(hand: Hand, index: int, rake: Rake) -> Weights | None:
    """Give the baseline's SHARES at one decision, or None where it has none. No one's cards play any part."""
    from theread.grading.opponents import SHIPPED
    from theread.grading.situation import NoValueError, situation_at
    from theread.grading.strategy import range_strategy

    decisions = view.decisions(hand)
    spot = decisions[index].spot
    unseen = cards.spell([card for card in range(52) if card not in spot.board][:2])
    seats = tuple(seat._replace(cards=unseen if at == spot.seat else "????") for at, seat in enumerate(hand.seats))
    with suppress(NoValueError, TooLargeError):
        situation = situation_at(replace(hand, seats=seats), index, SHIPPED, rake, decisions=decisions)
        if found := range_strategy(situation, whatever_is_held=True):
            kinds = [{"fold": 0, "check": 1, "call": 1}.get(option.kind, 2) for option in found.options]
            shares = np.asarray(np.bincount(kinds, found.shares, len(SHARES)), dtype=np.float64)
            return shares if np.isfinite(shares).all() else None
    return None
