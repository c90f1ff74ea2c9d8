"""How a pool or a player departs from the network: a few additions to its logits in each situation."""

import numpy as np

from theread.equity.jit import inlined
from theread.ranges.learned.actions import CALL, CLASSES, FOLD
from theread.ranges.learned.boards import Floats
from theread.ranges.learned.spots import SITUATIONS

# After one shift for each class come the slopes of folding and of raising on strength, and a factor on all the logits.
FOLD_SLOPE, RAISE_SLOPE, SHARPNESS = CLASSES, CLASSES + 1, CLASSES + 2
TILT_SHAPE = (len(SITUATIONS), CLASSES + 3)
TILT_STEP = 1 / 40  # a tilt is stored in one byte


@inlined
def slope(tilt: Floats, action: int) -> np.float32:
    return np.float32(0 if action == CALL else tilt[FOLD_SLOPE] if action == FOLD else tilt[RAISE_SLOPE])


@inlined
def apply_tilt(coefficients: Floats, tilt: Floats) -> None:
    """In place, on [class, basis]."""
    for action in range(CLASSES):
        for term in range(coefficients.shape[1]):
            coefficients[action, term] *= np.float32(1) + tilt[SHARPNESS]
        coefficients[action, 0] += tilt[action]
        coefficients[action, 1] += slope(tilt, action)
