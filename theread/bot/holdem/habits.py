"""What the bot learns of an opponent during a match: how they depart from a strong player, as the range model's tilts.

It uses the marginal likelihood that `fit` does, so a hand teaches it something whether or not it is shown. A Kalman
filter takes one step of Newton's method for each decision, and its prior lets a common situation speak for a rare one.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from theread.bot.play import Play
from theread.engine.arrays import Floats, Ints, Records, Weights
from theread.engine.combos import COMBO_MASKS, cards_of, combo_index
from theread.engine.jit import inlined, kernel
from theread.ranges.learned import marginal
from theread.ranges.learned.fit import SHARPNESS, TILT_SHAPE
from theread.ranges.learned.forward import Parts
from theread.ranges.learned.spots import (
    CLASSES,
    FOLD,
    PREFLOP_SITUATIONS,
    SMALLEST,
    DecisionRow,
    encode_rows,
)
from theread.solver.preflop.solving import CLASS_SIZES

SITUATIONS, TILTS = TILT_SHAPE
# Two habits follow the tilts: how much more they fold, and raise, as the price rises. A fit has no need of them, but
# a scripted player may ignore the size of a bet altogether.
FOLD_BY_PRICE, RAISE_BY_PRICE, HABITS = range(TILTS, TILTS + 3)
_USUAL_PRICE, _PRICE_SCALE = 0.28, 8.0
_PRICE_SPREADS = (0.2, 0.2, 0.1)  # These are as in `marginal.SPREADS`.
_LEAST_CURVATURE = 0.15  # This bounds the step after a move that the model thought next to impossible.
_FLATTEST = -0.95


class Habits:
    def __init__(self, spread: float) -> None:
        """An opponent may differ from a strong player ``spread`` times as much as real players do from their pool."""
        self.mean, self._covariance = np.zeros((SITUATIONS, HABITS)), spread**2 * _prior()

    def learn(self, rows: Records, situations: Ints, actions: Ints, scores: Weights) -> None:
        _filter(self.mean, self._covariance, rows, situations, actions, scores)


def learn_from(play: Play, parts: Parts, who: Floats, known: Mapping[int, Habits], hole: int, shown: list[int]) -> None:
    """Update the habits of each seat in ``known`` from a finished hand, as the holder of ``hole`` saw it."""
    line = play.rows[: play.state.steps]
    order = np.argsort(line["seat"], kind="stable")
    order = order[np.isin(line["seat"][order], list(known))]
    if not len(order):
        return
    rows, spots = line[order], encode_rows(line, np.zeros_like(order), order)
    seats, starts = np.unique(rows["seat"].astype(np.int64), return_index=True)
    starts, legal, situations = np.append(starts, len(rows)), spots.amounts >= 0, spots.situations
    combos = np.array([combo_index(*cards_of(shown[seat])) if shown[seat] else -1 for seat in seats.tolist()])
    widths = np.where(combos >= 0, 1, np.where(rows["street"][starts[1:] - 1] > 0, 1326, 169))
    priors = np.ones((len(seats), 1326), dtype=np.uint8)
    priors[widths == 1326], priors[widths == 169, :169] = COMBO_MASKS & (hole | play.shown) == 0, CLASS_SIZES
    logits = marginal.logits_of(
        parts, starts, spots.inputs, spots.boards, legal, combos, widths, np.tile(who, (len(rows), 1))
    )
    # Each row is given as a situation of its own, since the price makes its tilts its own.
    data = marginal.Untilted(starts, *logits, priors, widths, legal, spots.actions, np.arange(len(rows)), parts.slip)
    habits = np.array(
        [known[int(seat)].mean[situation] for seat, situation in zip(rows["seat"], situations, strict=True)]
    )
    _, scores = marginal.log_likelihoods(data, _tilts(habits, rows)[None], np.zeros_like(seats), True)
    for seat, first, end in zip(seats.tolist(), starts.tolist(), starts[1:].tolist(), strict=False):
        known[seat].learn(rows[first:end], situations[first:end], spots.actions[first:end], scores[first:end])


@inlined
def _price(row: DecisionRow) -> float:
    return float(_PRICE_SCALE * (row.required_equity - _USUAL_PRICE) * (row.raises > 0))


@inlined
def fill_tilt(habits: Weights, row: DecisionRow, tilt: Floats) -> None:
    """Turn one situation's habits into the tilt for this spot."""
    for place in range(TILTS):
        tilt[place] = habits[place] + (SMALLEST <= place < CLASSES) * habits[RAISE_BY_PRICE] * _price(row)
    tilt[FOLD] += habits[FOLD_BY_PRICE] * _price(row)
    tilt[SHARPNESS] = max(tilt[SHARPNESS], _FLATTEST)


@kernel
def _tilts(habits: Weights, rows: Records) -> Floats:
    tilts = np.empty((len(rows), TILTS), dtype=np.float32)
    for place in range(len(rows)):
        fill_tilt(habits[place], rows[place], tilts[place])
    return tilts


@kernel
def _filter(
    mean: Weights, covariance: Weights, rows: Records, situations: Ints, actions: Ints, scores: Weights
) -> None:
    """``scores`` has each row's gradient by its tilts. The curvature along it is that of a logistic likelihood."""
    gradient, moved, size = np.zeros(HABITS), np.empty(len(covariance)), len(covariance)
    for place in range(len(rows)):
        score, first, price = scores[place], HABITS * situations[place], _price(rows[place])
        for habit in range(TILTS):
            gradient[habit] = score[habit]
        gradient[FOLD_BY_PRICE], gradient[RAISE_BY_PRICE] = price * score[FOLD], price * score[SMALLEST:CLASSES].sum()
        surprise = max(score[actions[place]], 1e-6)  # This is the probability that was given to the other actions.
        curvature, along = max((1 - surprise) / surprise, _LEAST_CURVATURE), 0.0
        moved[:] = 0
        for habit in range(HABITS):
            for i in range(size):
                moved[i] += gradient[habit] * covariance[first + habit, i]
        for habit in range(HABITS):
            along += gradient[habit] * moved[first + habit]
        gain = 1 / (1 + curvature * along)
        for i in range(size):
            mean[i // HABITS, i % HABITS] += gain * moved[i]
            shrink = gain * curvature * moved[i]
            for j in range(size):
                covariance[i, j] -= shrink * moved[j]


@cache
def _prior() -> Weights:
    early, (before, after, alone) = np.arange(SITUATIONS) < PREFLOP_SITUATIONS, _PRICE_SPREADS
    covariance = np.zeros((SITUATIONS, HABITS, SITUATIONS, HABITS))
    covariance[:, :TILTS, :, :TILTS] = marginal.tilt_covariance(False).reshape(*TILT_SHAPE, *TILT_SHAPE)
    for habit in (FOLD_BY_PRICE, RAISE_BY_PRICE):
        shared = before**2 * np.outer(early, early) + after**2 * np.outer(~early, ~early)
        covariance[:, habit, :, habit] = shared + alone**2 * np.eye(SITUATIONS)
    return covariance.reshape(SITUATIONS * HABITS, -1)
