"""The marginal likelihood of some seats' actions as a function of the tilts, with its gradient, without torch."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from theread.engine.arrays import Bools, Bytes, Floats, Ints, Weights
from theread.engine.combos import CLASS_OF
from theread.engine.jit import kernel, subroutine
from theread.ranges.learned.corpus import Seats, class_counts, possible
from theread.ranges.learned.fit import FOLD_SLOPE, RAISE_SLOPE, SHARPNESS, TILT_SHAPE, slope
from theread.ranges.learned.forward import Parts, board_basis, later_basis, same_board
from theread.ranges.learned.holdings import kinds_on
from theread.ranges.learned.network import STRENGTH_TERM, add_logits, softmax, spot_coefficients
from theread.ranges.learned.spots import CALL, CLASSES, FOLD, PREFLOP_SITUATIONS, SITUATIONS, SMALLEST, VARIANTS

_TILTS = TILT_SHAPE[1]
# After the classes comes one more row. It holds the strength among logits, and the action taken among probabilities.
_STRENGTH = _TAKEN = CLASSES
# Each habit has three standard deviations among players, in logits: one shared by the situations before the flop, one
# by those after it, and one for a situation alone. What is shared lets a common situation speak for a rare one.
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
_CLOSE = 0.05  # The search ends when another step is expected to gain fewer nats than this.


class Untilted(NamedTuple):
    """These are the network's logits for every row, which are worked out once and then tilted many times."""

    starts: Ints  # [seat + 1]: each seat's rows start here.
    offsets: Ints  # [row + 1]: the row's [classes and then strength, kind of holding] starts here in `values`.
    values: Floats
    kinds: NDArray[np.uint16]  # [row, combo]: it is set only for seats that are summed over all combos.
    priors: NDArray[np.uint8]  # [seat, holding]: the holding stands for so many combos.
    widths: Ints  # A seat has 1 holding with known cards, 169 if it never acted after the flop, and otherwise 1,326.
    legal: Bools
    actions: Ints
    situations: Ints
    slip: float


def untilted(parts: Parts, seats: Seats, who: Floats) -> Untilted:
    """``who`` is by row."""
    rows, firsts = seats.rows, seats.rows[seats.rows["first"]]
    combos, boards, legal = firsts["combo"].astype(np.int64), rows["board"].astype(np.int64), rows["legal"].copy()
    goes_on = np.bincount(seats.seat_of[boards[:, 0] >= 0], minlength=len(firsts)) > 0
    widths = np.where(combos >= 0, 1, np.where(goes_on, 1326, 169))
    priors = np.ones((len(firsts), 1326), dtype=np.uint8)
    priors[widths == 1326] = possible(firsts[widths == 1326])
    priors[widths == 169, :169] = class_counts(possible(firsts[widths == 169]))
    starts = np.append(np.flatnonzero(rows["first"]), len(rows))
    found = logits_of(parts, starts, rows["inputs"].copy(), boards, legal, combos, widths, who)
    actions, situations = rows["action"].astype(np.int64), rows["kind"].astype(np.int64) // VARIANTS
    return Untilted(starts, *found, priors, widths, legal, actions, situations, parts.slip)


@kernel
def logits_of(
    parts: Parts, starts: Ints, inputs: Bytes, boards: Ints, legal: Bools, combos: Ints, widths: Ints, who: Floats
) -> tuple[Ints, Floats, NDArray[np.uint16]]:
    offsets, kinds = np.zeros(len(inputs) + 1, dtype=np.int64), np.empty((len(inputs), 1326), dtype=np.uint16)
    for seat in range(len(widths)):
        for row in range(starts[seat], starts[seat + 1]):
            count = min(widths[seat], 169)
            if widths[seat] == 1326 and boards[row, 0] >= 0:
                count = (len(kinds_on(boards[row])[1]) + 15) // 16 * 16
            offsets[row + 1] = offsets[row] + (CLASSES + 1) * count
    values = np.zeros(offsets[-1], dtype=np.float32)
    for seat in range(len(widths)):
        held, kind_of, basis, tower = combos[seat : seat + 1], CLASS_OF, parts.preflop_basis, parts.preflop_spot
        if widths[seat] == 1:
            basis = basis[:, CLASS_OF[held[0]] : CLASS_OF[held[0]] + 1].copy()
        for row in range(starts[seat], starts[seat + 1]):
            if boards[row, 0] >= 0 and (row == starts[seat] or not same_board(boards[row], boards[row - 1])):
                tower = parts.later_spot
                if widths[seat] == 1:
                    basis = later_basis(parts, boards[row], held)
                else:
                    kind_of, basis = board_basis(parts, boards[row])
            out = values[offsets[row] : offsets[row + 1]].reshape(CLASSES + 1, -1)
            add_logits(spot_coefficients(tower, inputs[row], who[row]), basis, legal[row], out)
            for kind in range(basis.shape[1]):
                out[_STRENGTH, kind] = basis[STRENGTH_TERM, kind]
            if widths[seat] == 1326:
                for combo in range(1326):
                    kinds[row, combo] = kind_of[combo]
    return offsets, values, kinds


@subroutine
def _tilted(plain: Floats, tilt: Floats, legal: Bools, out: Floats) -> None:
    for action in range(len(legal)):
        if legal[action]:
            sharpness, shift, lean = np.float32(1) + tilt[SHARPNESS], tilt[action], slope(tilt, action)
            for kind in range(plain.shape[1]):
                out[action, kind] = sharpness * plain[action, kind] + shift + lean * plain[_STRENGTH, kind]
    softmax(out, legal)


@subroutine
def _score(plain: Floats, probabilities: Floats, posterior: Floats, legal: Bools, taken: int, out: Weights) -> None:
    """Average the gradient of a row's log probability by its tilts over the seat's posterior (Fisher's identity)."""
    out[:] = 0
    for action in range(len(legal)):
        if legal[action]:
            hit, shift, lean, sharpness = np.float32(action == taken), np.float32(0), np.float32(0), np.float32(0)
            for kind in range(len(posterior)):
                surprise = posterior[kind] * (hit - probabilities[action, kind])
                shift += surprise
                lean += surprise * plain[_STRENGTH, kind]
                sharpness += surprise * plain[action, kind]
            out[action] = shift
            out[SHARPNESS] += sharpness
            if action != CALL:
                out[FOLD_SLOPE if action == FOLD else RAISE_SLOPE] += lean


@kernel
def log_likelihoods(data: Untilted, tilts: Floats, tilts_of: Ints, scored: bool) -> tuple[Weights, Weights]:
    """Give each seat's under ``tilts[tilts_of[seat]]`` and, if ``scored``, the gradient by each row's tilts."""
    found, scores = np.empty(len(data.widths)), np.zeros((len(data.actions), _TILTS))
    for seat in range(len(found)):
        first, last, width = data.starts[seat], data.starts[seat + 1], data.widths[seat]
        places = data.offsets[first : last + 1] - data.offsets[first]
        values, work = data.values[data.offsets[first] :], np.empty(places[-1], dtype=np.float32)
        weights = data.priors[seat, :width].astype(np.float64)
        dealt = weights.sum()
        for step, row in enumerate(range(first, last)):
            plain = values[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            probabilities = work[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            _tilted(plain, tilts[tilts_of[seat], data.situations[row]], data.legal[row], probabilities)
            taken, floor = probabilities[data.actions[row]], np.float32(data.slip / data.legal[row].sum())
            for kind in range(len(taken)):
                probabilities[_TAKEN, kind] = taken[kind] * np.float32(1 - data.slip) + floor
            for held in range(width):
                weights[held] *= probabilities[_TAKEN, data.kinds[row, held] if width == 1326 else np.uint16(held)]
        total = max(weights.sum(), 1e-300)
        found[seat] = np.log(total / dealt)
        weights *= (1 - data.slip) / total
        for step, row in enumerate(range(first, last if scored else first)):
            plain = values[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            probabilities = work[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            posterior = np.zeros(plain.shape[1], dtype=np.float32)
            for held in range(width):
                posterior[data.kinds[row, held] if width == 1326 else np.uint16(held)] += np.float32(weights[held])
            for kind in range(len(posterior)):  # A slip does not depend on the tilts.
                posterior[kind] *= probabilities[data.actions[row], kind] / probabilities[_TAKEN, kind]
            _score(plain, probabilities, posterior, data.legal[row], data.actions[row], scores[row])
    return found, scores


def tilt_covariance(familiar: bool) -> Weights:
    """Give the prior's, over the tilts laid out flat."""
    early = np.arange(len(SITUATIONS)) < PREFLOP_SITUATIONS
    factors = []
    for habit, places in _HABITS:
        before, after, alone = (1e-3,) * 3 if familiar and habit == "sharpness" else SPREADS[habit]
        for spread in (before * early, after * ~early, *alone * np.eye(len(early))):
            factors.append(np.outer(spread, np.isin(np.arange(TILT_SHAPE[1]), places)).ravel())
    return np.asarray(np.transpose(factors) @ np.array(factors), dtype=np.float64)


@cache
def _precision(familiar: bool) -> Weights:
    return np.asarray(np.linalg.inv(tilt_covariance(familiar)), dtype=np.float64)


def most_probable_tilts(data: Untilted, bases: Floats, base_of: Ints, familiar: bool) -> Weights:
    """Find what to add to each seat's ``bases[base_of[seat]]``.

    A network fits the hands that it was trained on too well, so ``familiar`` ones may not make it any sharper.
    It is L-BFGS, started from the information that the rows' own gradients imply, so that it takes only a few passes.
    """
    from scipy.linalg import cho_factor, cho_solve  # SciPy is slow to load, and only a fit needs it here.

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
    solve = partial(cho_solve, cho_factor(information, check_finite=False), check_finite=False)
    step, history = solve(gradient), list[tuple[Weights, Weights]]()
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
        step = _direction(gradient, history, solve)
    return tilts.reshape(TILT_SHAPE)


def _direction(
    gradient: Weights, history: list[tuple[Weights, Weights]], solve: Callable[[Weights], Weights]
) -> Weights:
    """This is the two-loop recursion."""
    shares = []
    for step, change in reversed(history):
        shares.append(step @ gradient / (step @ change))
        gradient = gradient - shares[-1] * change
    direction = solve(gradient)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        direction = direction + step * (share - change @ direction / (step @ change))
    return direction
