"""The marginal likelihood of some seats' actions as a function of the tilts, with its gradient, without torch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from theread.equity.combos import CLASS_OF, Ints, Weights
from theread.equity.jit import kernel
from theread.ranges.learned.actions import CALL, CLASSES, FOLD
from theread.ranges.learned.arithmetic import Legal, logits, softmax, spot_coefficients
from theread.ranges.learned.boards import Floats
from theread.ranges.learned.corpus import Seats
from theread.ranges.learned.evidence import class_counts, possible
from theread.ranges.learned.forward import SLIP, Parts, board_basis, later_basis, same_board
from theread.ranges.learned.holdings import kinds_on
from theread.ranges.learned.spots import Bytes
from theread.ranges.learned.tilts import FOLD_SLOPE, RAISE_SLOPE, SHARPNESS, TILT_SHAPE, slope

_TILTS = TILT_SHAPE[1]


class Untilted(NamedTuple):
    """The network's logits for every row, which are worked out once and then tilted many times."""

    starts: Ints  # [seat + 1]: each seat's first row
    offsets: Ints  # [row + 1]: where its [classes and then strength, kind of holding] lies in `values`
    values: Floats
    kinds: NDArray[np.uint16]  # [row, combo]; set only for seats that are summed over all combos
    priors: NDArray[np.uint8]  # [seat, holding]: how many combos each of the seat's holdings stands for
    widths: Ints  # [seat]: its holdings; 1 with known cards, 169 if it never acted after the flop, else 1,326
    legal: Legal
    actions: Ints
    situations: Ints


def untilted(parts: Parts, seats: Seats, styles: Ints) -> Untilted:
    """``styles`` is by seat."""
    rows, firsts = seats.rows, seats.rows[seats.rows["first"]]
    combos, boards, legal = firsts["combo"].astype(np.int64), rows["board"].astype(np.int64), rows["legal"].copy()
    goes_on = np.bincount(seats.seat_of[boards[:, 0] >= 0], minlength=len(seats)) > 0
    widths = np.where(combos >= 0, 1, np.where(goes_on, 1326, 169))
    priors = np.ones((len(seats), 1326), dtype=np.uint8)
    priors[widths == 1326] = possible(firsts[widths == 1326])
    priors[widths == 169, :169] = class_counts(possible(firsts[widths == 169]))
    starts = np.append(np.flatnonzero(rows["first"]), len(rows))
    found = _prepare(parts, starts, rows["inputs"].copy(), boards, legal, combos, widths, styles)
    actions, situations = rows["action"].astype(np.int64), rows["situation"].astype(np.int64)
    return Untilted(starts, *found, priors, widths, legal, actions, situations)


@kernel
def _prepare(
    parts: Parts, starts: Ints, inputs: Bytes, boards: Ints, legal: Legal, combos: Ints, widths: Ints, styles: Ints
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
            logits(spot_coefficients(tower, inputs[row], parts.styles[styles[seat]]), basis, legal[row], out)
            for kind in range(basis.shape[1]):
                out[CLASSES, kind] = basis[1, kind]
            if widths[seat] == 1326:
                for combo in range(1326):
                    kinds[row, combo] = kind_of[combo]
    return offsets, values, kinds


@kernel
def _tilted(plain: Floats, tilt: Floats, legal: Legal, out: Floats) -> None:
    for action in range(CLASSES):
        if legal[action]:
            sharpness, shift, lean = np.float32(1) + tilt[SHARPNESS], tilt[action], slope(tilt, action)
            for kind in range(plain.shape[1]):
                out[action, kind] = sharpness * plain[action, kind] + shift + lean * plain[CLASSES, kind]
    softmax(out, legal)


@kernel
def _score(plain: Floats, chances: Floats, posterior: Floats, legal: Legal, taken: int, out: Weights) -> None:
    """The gradient of one row's log chance by its tilts, averaged over the seat's posterior (Fisher's identity)."""
    out[:] = 0
    for action in range(CLASSES):
        if legal[action]:
            hit, shift, lean, sharpness = np.float32(action == taken), np.float32(0), np.float32(0), np.float32(0)
            for kind in range(len(posterior)):
                surprise = posterior[kind] * (hit - chances[action, kind])
                shift += surprise
                lean += surprise * plain[CLASSES, kind]
                sharpness += surprise * plain[action, kind]
            out[action] = shift
            out[SHARPNESS] += sharpness
            if action != CALL:
                out[FOLD_SLOPE if action == FOLD else RAISE_SLOPE] += lean


@kernel
def log_likelihoods(data: Untilted, tilts: Floats, tilts_of: Ints, scored: bool) -> tuple[Weights, Weights]:
    """By seat, under ``tilts[tilts_of[seat]]``; and, if ``scored``, the gradient by each row's tilts."""
    found, scores = np.empty(len(data.widths)), np.zeros((len(data.actions), _TILTS))
    for seat in range(len(found)):
        first, last, width = data.starts[seat], data.starts[seat + 1], data.widths[seat]
        places = data.offsets[first : last + 1] - data.offsets[first]
        values, work = data.values[data.offsets[first] :], np.empty(places[-1], dtype=np.float32)
        weights = data.priors[seat, :width].astype(np.float64)
        dealt = weights.sum()
        for step, row in enumerate(range(first, last)):
            plain = values[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            chances = work[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            _tilted(plain, tilts[tilts_of[seat], data.situations[row]], data.legal[row], chances)
            taken, floor = chances[data.actions[row]], np.float32(SLIP / data.legal[row].sum())
            for kind in range(len(taken)):
                chances[CLASSES, kind] = taken[kind] * np.float32(1 - SLIP) + floor
            for held in range(width):
                weights[held] *= chances[CLASSES, data.kinds[row, held] if width == 1326 else np.uint16(held)]
        total = max(weights.sum(), 1e-300)
        found[seat] = np.log(total / dealt)
        weights *= (1 - SLIP) / total
        for step, row in enumerate(range(first, last if scored else first)):
            plain = values[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            chances = work[places[step] : places[step + 1]].reshape(CLASSES + 1, -1)
            posterior = np.zeros(plain.shape[1], dtype=np.float32)
            for held in range(width):
                posterior[data.kinds[row, held] if width == 1326 else np.uint16(held)] += np.float32(weights[held])
            for kind in range(len(posterior)):  # a slip does not depend on the tilts
                posterior[kind] *= chances[data.actions[row], kind] / chances[CLASSES, kind]
            _score(plain, chances, posterior, data.legal[row], data.actions[row], scores[row])
    return found, scores
