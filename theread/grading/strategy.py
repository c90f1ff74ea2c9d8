"""How the baseline plays the actor's whole range at a decision. It is worked out for display, and no grade uses it."""

from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_NAMES, CLASS_OF, combo_index, unblocked
from theread.grading.heads_up import heads_up_play
from theread.grading.options import Evidence, values_of
from theread.grading.preflop import preflop_play
from theread.grading.situation import Situation
from theread.grading.words import label, verb
from theread.solver import walk
from theread.solver.effort import QUICK


class RangeStrategy(NamedTuple):
    options: list[walk.Option]
    shares: Weights  # [action], over the whole range
    cells: list[walk.Group]  # all 169, in the grid's order
    held: int  # This is the cell of the actor's cards.


def range_strategy(
    situation: Situation, used: float | None = None, whatever_is_held: bool = False
) -> RangeStrategy | None:
    """``used`` is as for `action_values`. There is none among three or more players after the flop.

    The opponent usually allows for a hand like the actor's. With ``whatever_is_held``, those cards play no part.
    """
    spot = situation.spot
    if spot.street and len(spot.live) > 1:
        return None
    amounts, weights, strategy, values = (
        heads_up_play(situation, QUICK[spot.street - 1], whatever_is_held)
        if spot.street
        else preflop_play(situation, used)
    )
    blank = values_of(spot, "multiway", [(amount, 0, 0, 0) for amount in amounts], None, 0.0, Evidence())
    options = [
        walk.Option(
            verb(spot, each.kind).lower(),
            label(spot, each),
            f"{(each.amount - spot.to_call) / (spot.pot + spot.to_call):.0%}" * (each.kind == "raise"),
        )
        for each in blank.options
    ]
    weights, values = weights * np.isfinite(values).all(axis=0), np.nan_to_num(values)
    # As in the table of values, an action that plainly loses is the solver's residue.
    behind = values.max(axis=0) - values
    strategy = (np.nan_to_num(strategy) + 1e-3 * (behind == 0)) * (behind <= blank.margin)
    strategy /= strategy.sum(axis=0)
    combos = np.bincount(CLASS_OF, weights)

    def means(rows: Weights) -> Weights:
        return np.array([np.bincount(CLASS_OF, weights * row) / np.maximum(combos, 1e-300) for row in rows]).T

    possible, shares, worth = np.bincount(CLASS_OF, unblocked(spot.board)), means(strategy), means(values)
    overall = means((strategy * values).sum(axis=0, keepdims=True))[:, 0]
    cells = [
        walk.Group(name, combos[i], int(possible[i]), combos[i] / combos.sum(), shares[i], worth[i], overall[i], np.nan)
        for i, name in enumerate(CLASS_NAMES)
    ]
    return RangeStrategy(
        options, strategy @ weights / weights.sum(), cells, int(CLASS_OF[combo_index(*situation.hole)])
    )
