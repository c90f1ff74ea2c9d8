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
from theread.hands.tables import Tables, every, group_by_edges
from theread.poker import cards, view
from theread.poker.games import HOLDEM, Limit
from theread.poker.hand import Hand
from theread.poker.steps import POT_TYPES, PREFLOP_FACING
from theread.solver.tree import Rake, TooLargeError
from theread.spots.situations import PARTS, SpotFilter

TABLE_PATH = Path(__file__).with_name("baseline.npz")
SHARES = ("fold", "call", "raise")  # A check counts as a call, and a bet as a raise.
_IN_CELLS = {"street", "pot_type", "facing", "size", "can", "side", "role", "in_pot"}
_IN_PREFLOP_CELLS, _IN_FIRST_CELLS = {"callers", "dealt", "depth", "line", "own_line"}, {"position", "versus"}


def _from_the_end(position: str) -> str:
    """Count the seats that come after this one before the flop, since UTG is another seat at a fuller table."""
    return f"if({position} < 0, -1, least(if({position} < 4, players - 1 - {position}, 9 - {position}), 6))"


def _packed(*parts: str) -> str:
    """Each part is from -1 to 30."""
    return " + ".join(f"({part} + 1)::BIGINT * {32**place}" for place, part in enumerate(parts))


def cell(tables: Tables) -> str:
    """Give the SQL for a step's cell, which is NULL where there is no baseline. Changing it needs a new table."""
    chips = tables.whose_kind(lambda kind: kind.tournament)
    first = "own_line = 0 AND facing <= 2"  # Later decisions are too many to tell every pair of seats apart.
    preflop = _packed(
        "street", "facing", "can_raise::INT", f"if({first}, {_from_the_end('position')}, 7 + in_position::INT)",
        f"if({first}, {_from_the_end('versus')}, -1)", f"least(callers, if({first}, 2, 1))", "own_line",
        "(live = 2)::INT + (players = 2)::INT", f"if({chips}, 3, forced)", PARTS["depth"].sql,
        f"if(facing > 1, floor(if({first} AND live = 2, 30, 12) * to_call / (pot + to_call)), 0)",
    )  # fmt: skip
    later = _packed(
        "street", "facing", "can_raise::INT", "can", "size", "in_position::INT", "raiser::INT", "least(pot_type, 3)",
        group_by_edges("coalesce(spr, 10)", (1.5, 4)),
    )  # fmt: skip
    return f"if({solvable(tables)}, if(street = 0, {preflop}, {later}), NULL)"


def no_limit(tables: Tables) -> str:
    return tables.whose_kind(lambda kind: (kind.game, kind.betting) == (HOLDEM.key, Limit.NO.value))


def solvable(tables: Tables) -> str:
    return every(no_limit(tables), f"street = 0 OR (live = 2 AND pot_type <> {POT_TYPES.index('bomb pot')})")


# Within a cell, folds after the flop follow the size of the bet. So the table holds how far they are from this.
ANCHOR = "if(street > 0, coalesce(needs, 0), 0)"


def is_tabled(spot: SpotFilter, by: tuple[str, ...]) -> bool:
    """Say whether the cells tell apart all that the spot and its groups do."""
    known, parts = set(_IN_CELLS), spot.parts
    if parts.get("street") == "preflop" or parts.get("facing") in PREFLOP_FACING:
        known |= _IN_PREFLOP_CELLS | (_IN_FIRST_CELLS if parts.get("facing") in PREFLOP_FACING[:3] else set())
    return {*spot.parts, *by} <= known


@cache
def table() -> pd.DataFrame:
    """Give by cell its number of `solves`, each of SHARES, and the variance of each one's mean."""
    with np.load(TABLE_PATH, allow_pickle=False) as stored:
        return pd.DataFrame({name: stored[name] for name in stored.files}).set_index("cell")


def expected(cells: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Sum rows of `keys`, `cell`, `n`, `anchor` (a sum) and other counts over the cells that the table has.

    Each of SHARES gains the baseline's share as ``baseline_fold``, and its standard error as ``fold_error``.
    """
    known = cells.dropna(subset="cell").astype({"cell": "int64"}).groupby([*keys, "cell"], as_index=False).sum()
    known = known.join(table().add_prefix("table_"), on="cell", how="inner")
    for share, moved in zip(SHARES, (1, -1, 0), strict=True):
        known[f"baseline_{share}"] = known["n"] * known[f"table_{share}"] + moved * known["anchor"]
        known[f"{share}_error"] = known["n"] ** 2 * known[f"table_{share}_variance"]
    sums = known.drop(columns="cell").groupby(keys).sum()
    for share in SHARES:
        sums[f"baseline_{share}"] = (sums[f"baseline_{share}"] / sums["n"]).clip(0, 1)
        sums[f"{share}_error"] = sums[f"{share}_error"] ** 0.5 / sums["n"]
    return sums.rename(columns={"table_solves": "solves"})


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
