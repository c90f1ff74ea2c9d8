"""The most probable tilts under a Gaussian prior centred on none, so that few hands move them little."""

from functools import cache

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from theread.equity.combos import Ints, Weights
from theread.ranges.learned.actions import CALL, CLASSES, FOLD, SMALLEST
from theread.ranges.learned.boards import Floats
from theread.ranges.learned.marginal import Untilted, log_likelihoods
from theread.ranges.learned.spots import PREFLOP_SITUATIONS, SITUATIONS
from theread.ranges.learned.tilts import FOLD_SLOPE, RAISE_SLOPE, SHARPNESS, TILT_SHAPE

# Each habit's standard deviation among players, in logits: shared by the situations before the flop, shared by those
# after it, and in one situation alone. What is shared lets a common situation speak for a rare one.
SPREADS = {
    "fold": (0.6, 0.25, 0.25),
    "call": (0.4, 0.1, 0.25),
    "raise": (0.3, 0.25, 0.2),
    "size": (0.6, 0.4, 0.5),
    "slope": (0.2, 0.12, 0.1),
    "sharpness": (0.12, 0.1, 0.05),
}
_HABITS = [
    ("fold", [FOLD]), ("call", [CALL]), ("raise", [*range(SMALLEST, CLASSES)]),
    *(("size", [size]) for size in range(SMALLEST, CLASSES)),
    ("slope", [FOLD_SLOPE]), ("slope", [RAISE_SLOPE]), ("sharpness", [SHARPNESS]),
]  # fmt: skip
_MOST_STEPS = 15
_CLOSE = 0.05  # nats that another step is expected to gain


@cache
def _precision(familiar: bool) -> Weights:
    early = np.arange(len(SITUATIONS)) < PREFLOP_SITUATIONS
    factors = []
    for habit, places in _HABITS:
        before, after, alone = (1e-3,) * 3 if familiar and habit == "sharpness" else SPREADS[habit]
        for spread in (before * early, after * ~early, *alone * np.eye(len(early))):
            factors.append(np.outer(spread, np.isin(np.arange(TILT_SHAPE[1]), places)).ravel())
    return np.asarray(np.linalg.inv(np.transpose(factors) @ np.array(factors)), dtype=np.float64)


def most_probable_tilts(data: Untilted, bases: Floats, base_of: Ints, familiar: bool) -> Weights:
    """What to add to each seat's ``bases[base_of[seat]]``.

    A network fits the hands that it was trained on too well, so ``familiar`` ones may not make it any sharper.
    L-BFGS, started from the information that the rows' own gradients imply, so that it takes only a few passes.
    """
    precision, (count, width) = _precision(familiar), TILT_SHAPE
    within = np.eye(count)[data.situations].T

    def posterior(tilts: Weights) -> tuple[float, Weights, Weights]:
        found, scores = log_likelihoods(data, bases + tilts.reshape(TILT_SHAPE).astype(np.float32), base_of, True)
        pull = precision @ tilts
        return float(found.sum() - tilts @ pull / 2), (within @ scores).ravel() - pull, scores

    tilts = np.zeros(count * width)
    value, gradient, scores = posterior(tilts)
    information = precision.copy()
    for situation in np.unique(data.situations):
        own, block = scores[data.situations == situation], slice(situation * width, (situation + 1) * width)
        information[block, block] += own.T @ own
    factor, history = cho_factor(information, check_finite=False), list[tuple[Weights, Weights]]()
    step = cho_solve(factor, gradient, check_finite=False)
    for _ in range(_MOST_STEPS):
        if step @ gradient / 2 < _CLOSE * (1 + len(base_of) / 1000):
            break
        reached, slope, _ = posterior(tilts + step)
        if not reached > value:
            step = step / 4
            continue
        if step @ (gradient - slope) > 0:
            history.append((step, gradient - slope))
        tilts, value, gradient = tilts + step, reached, slope
        step = _direction(gradient, history, factor)
    return tilts.reshape(TILT_SHAPE)


def _direction(gradient: Weights, history: list[tuple[Weights, Weights]], factor: tuple[Weights, bool]) -> Weights:
    """The two-loop recursion."""
    shares = []
    for step, change in reversed(history):
        shares.append(step @ gradient / (step @ change))
        gradient = gradient - shares[-1] * change
    direction: Weights = cho_solve(factor, gradient, check_finite=False)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        direction = direction + step * (share - change @ direction / (step @ change))
    return direction
