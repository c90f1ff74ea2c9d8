"""A cell is a kind of situation that is narrow enough for the baseline to play all of it much alike.

The table in `spots` is keyed by these numbers, so a change here needs a new table and a new version of the facts.
"""

from collections.abc import Mapping

import numpy as np

from theread.engine.arrays import Array
from theread.poker.stacks import DEPTH_EDGES
from theread.poker.steps import PREFLOP_FACING

_OPEN = PREFLOP_FACING.index("open")
_RATIO_EDGES, _USUAL_RATIO = (1.5, 4), 10  # of the stack to the pot


def depth_groups(depths: Array) -> Array:
    """Give each stack's place in DEPTHS, or -1 if it is unknown."""
    return np.where(np.isnan(depths), -1, np.searchsorted(DEPTH_EDGES, depths)).astype(np.int8)


def cells(step: Mapping[str, Array], tournament: Array) -> Array:
    """Number the cell of each of some steps, which are given by column with the `players` dealt in."""
    facing, two, callers = step["facing"], step["live"] == 2, step["callers"]
    first = (step["own_line"] == 0) & (facing <= _OPEN)  # Later ones are too many to tell every pair of seats apart.
    price = np.where(first & two, np.float32(30), np.float32(12)) * step["to_call"]
    price = np.floor(np.divide(price, step["pot"] + step["to_call"], out=np.zeros_like(price), where=facing >= _OPEN))
    preflop = _packed(
        np.where(first, _seats_behind(step["position"], step["players"]), 7 + step["in_position"]),
        np.where(first, _seats_behind(step["versus"], step["players"]), -1),
        np.minimum(callers, 1 + first), step["own_line"], 1 * two + (step["players"] == 2),
        np.where(tournament, 3, step["forced"]), depth_groups(step["depth"]), np.nan_to_num(price),
    )  # fmt: skip
    later = _packed(
        step["can"], step["size"], step["in_position"], step["raiser"], np.minimum(step["pot_type"], 3),
        np.searchsorted(_RATIO_EDGES, np.nan_to_num(step["spr"], nan=_USUAL_RATIO)),
    )  # fmt: skip
    return np.asarray(
        _packed(step["street"], facing, step["can_raise"]) + 32**3 * np.where(step["street"], later, preflop)
    )


def parts_of(cell: Array) -> dict[str, Array]:
    """Read back, as places in their lists, the parts that a scan needs. `in_pot` is 0 with two left, and else 1."""
    street, facing, _, can, size, _, own_line, two = ((cell >> 5 * place & 31) - 1 for place in range(8))
    later = street > 0
    return {
        "street": street, "facing": facing, "can": np.where(later, can, -1), "size": np.where(later, size, -1),
        "own_line": np.where(later, -1, own_line), "in_pot": 1 * ~(later | (two > 0)),
    }  # fmt: skip


def _seats_behind(position: Array, players: Array) -> Array:
    """UTG is another seat at a fuller table, so a seat goes by how many act after it before the flop."""
    return np.where(position < 0, -1, np.minimum(np.where(position < 4, players - 1 - position, 9 - position), 6))


def _packed(*parts: Array) -> Array:
    """Each part is from -1 to 30."""
    return np.asarray(sum((part.astype(np.int64) + 1) << 5 * place for place, part in enumerate(parts)))
