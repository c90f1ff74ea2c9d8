"""A probe reads one truth from a set of features, by a linear map or a two-layer network.

Each is fitted on one part of the hands, and tuned or stopped on a second. A score is worked out under many
weightings of the scored rows at once, given as [draw, row] with each draw summing to 1. The linear probes of equity
are kept as weights, the readout, which puts a number on what the transformer holds in any one hand.
"""

from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from theread.beliefs.examples import (
    ACTIONS,
    FITTED,
    RANKS,
    SCORED,
    SHOWS,
    STAGES,
    TUNED,
    TURN,
    split,
)
from theread.beliefs.model import SHIPPED, read_arrays, softmax
from theread.engine.arrays import Array, Floats, Ints, Weights
from theread.engine.combos import CLASS_NAMES
from theread.equity.preflop import EXAMPLES
from theread.intervals import Estimate, clustered_mean
from theread.poker import cards
from theread.ranges.categories import CATEGORY_OF

PERCENTILES = (30, 35, 40)
# A class's logit is a sum over its ranks, its kind and its category: 169 free ones would need far more hands.
_TRAITS: Floats = np.hstack(
    [
        [[name[0] == rank for rank in cards.RANKS] for name in CLASS_NAMES],
        [[name[1] == rank for rank in cards.RANKS] for name in CLASS_NAMES],
        [[name[2:] == kind for kind in ("", "s", "o")] for name in CLASS_NAMES],
        np.eye(8)[CATEGORY_OF[EXAMPLES]],
    ]
).T.astype(np.float32)
_HIDDEN, _BATCH = 64, 256
_LINEAR_RATE, _MLP_RATE = 4.0, 1.0  # These are the rates at their peak.
_CHECKS = 16  # A fit looks at the tuning loss so many times.
_PENALTIES = (1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0)  # Ridge tries these multiples of the mean variance.
# The keys are "stage/layer", "stage/weights", whose last is the intercept, and "stage/miss", which is an Estimate of
# the mean size of the error on hands that it was not fitted on.
Readout: TypeAlias = dict[str, Array]
Scores: TypeAlias = dict[str, Weights]  # Each metric has a value for every draw.
READOUT_FILE = "readout.npz"


class Numbers:
    """These targets are scored by r and R², each a mean over the columns."""

    def __init__(self, targets: Floats) -> None:
        targets = targets.reshape(len(targets), -1)
        self.centre, self.scale = targets.mean(0), targets.std(0) + 1e-6
        self.targets, self.outputs = (targets - self.centre) / self.scale, targets.shape[1]

    def loss(self, outputs: Floats, rows: Ints) -> float:
        return float(np.square(outputs - self.targets[rows]).mean())

    def gradient(self, outputs: Floats, rows: Ints) -> Floats:
        return np.asarray(outputs - self.targets[rows])

    def constant(self, rows: Ints) -> Floats:
        return np.asarray(self.targets[rows].mean(0))

    def score(self, outputs: Floats, rows: Ints, draws: Weights) -> Scores:
        targets, guesses = self.targets[rows].astype(np.float64), outputs.astype(np.float64)
        guessed = guesses - guesses.mean(0)
        moments = targets, guessed, targets**2, guessed**2, targets * guessed, (guesses - targets) ** 2
        target, guess, target_square, guess_square, product, miss = np.split(draws @ np.hstack(moments), 6, axis=1)
        variance = target_square - target**2 + 1e-12
        r = (product - target * guess) / np.sqrt(variance * (guess_square - guess**2 + 1e-12))
        return {"r": r.mean(1), "r2": 1 - (miss / variance).mean(1)}


class Classes:
    """These targets are scored by accuracy."""

    def __init__(self, labels: Ints, count: int) -> None:
        self.labels, self.outputs = labels.astype(np.int64), count

    def probabilities(self, outputs: Floats, rows: Ints) -> Floats:
        return softmax(outputs)

    def loss(self, outputs: Floats, rows: Ints) -> float:
        return float(-np.log(self.probabilities(outputs, rows)[np.arange(len(rows)), self.labels[rows]] + 1e-12).mean())

    def gradient(self, outputs: Floats, rows: Ints) -> Floats:
        error = self.probabilities(outputs, rows)
        error[np.arange(len(rows)), self.labels[rows]] -= 1
        return error

    def constant(self, rows: Ints) -> Floats:
        return np.asarray(np.log(np.bincount(self.labels[rows], minlength=self.outputs) + 0.5), np.float32)

    def score(self, outputs: Floats, rows: Ints, draws: Weights) -> Scores:
        return {"accuracy": draws @ (outputs.argmax(1) == self.labels[rows])}

    def confusion(self, outputs: Floats, rows: Ints) -> Ints:
        """Count the answers, as [truth, guess]."""
        cells = self.labels[rows] * self.outputs + outputs.argmax(1)
        return np.bincount(cells, minlength=self.outputs**2).reshape(self.outputs, -1)


class Holdings(Classes):
    """The opponent's cards are scored in bits. Outputs of 0 guess uniformly, and a class's combos weigh alike."""

    def __init__(self, labels: Ints, possible: NDArray[np.int8]) -> None:
        super().__init__(labels, len(_TRAITS))
        self._deal = (possible / possible.sum(1, keepdims=True)).astype(np.float32)

    def probabilities(self, outputs: Floats, rows: Ints) -> Floats:
        weights: Floats = np.exp(np.clip(outputs @ _TRAITS, -30, 30)) * self._deal[rows]
        weights /= weights.sum(1, keepdims=True)
        return weights

    def gradient(self, outputs: Floats, rows: Ints) -> Floats:
        return super().gradient(outputs, rows) @ _TRAITS.T

    def constant(self, rows: Ints) -> Floats:
        """Find the one range that best fits all these rows."""
        outputs = np.zeros(self.outputs, np.float32)
        held, deal = np.bincount(self.labels[rows], minlength=len(CLASS_NAMES)) / len(rows), self._deal[rows].mean(0)
        for _ in range(100):
            guess = np.exp(outputs @ _TRAITS) * deal
            outputs += _TRAITS @ (held - guess / guess.sum())
        return outputs

    def score(self, outputs: Floats, rows: Ints, draws: Weights) -> Scores:
        held = np.arange(len(rows)), self.labels[rows]
        return {"bits": draws @ np.log2(self.probabilities(outputs, rows)[held] / self._deal[rows][held] + 1e-12)}


class Task(NamedTuple):
    name: str
    question: int  # TURN or SHOWS
    goal: Numbers | Classes
    usable: NDArray[np.bool_]  # [row]
    scorable: NDArray[np.bool_]


class Inputs(NamedTuple):
    """Inputs are features turned to the principal axes of the fitted rows, and nearly whitened."""

    values: Floats  # [row, axis]
    centre: Floats
    turn: Floats  # [feature, axis]
    variances: Floats  # along each axis before whitening, over their mean


def tasks(truth: Array, rng: np.random.Generator) -> list[Task]:
    """List the tasks for decisions that are all before the flop, or all after it."""
    every, known = np.ones(len(truth), bool), truth["held"] >= 0
    # The learned range model is only compared on hands that it was not trained on; with too few, it is left out.
    fresh = known & ~truth["seen"]
    compared = fresh if fresh.sum() > known.sum() / 5 else known
    found = [
        Task("equity", TURN, Numbers(truth["equity"]), every, every),
        Task("action", TURN, Classes(truth["action"], len(ACTIONS)), every, every),
        Task("range_equity", TURN, Numbers(truth["range_equity"]), every, every),
        Task("posterior", SHOWS, Numbers(truth["posterior"]), every, every),
        Task("cards", SHOWS, Holdings(truth["held"], truth["possible"]), known, compared),
    ]
    for percentile in PERCENTILES if truth["street"].any() else ():
        kept = balanced(truth["rank"], percentile, rng)
        found.append(Task(f"rank_{percentile}", TURN, Classes(truth["rank"], len(RANKS)), kept, kept))
    return found


def balanced(labels: Ints, percentile: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Mark the rows that stay when each class is cut down to this percentile of the classes' counts."""
    present, counts = np.unique(labels, return_counts=True)
    cap, kept = int(np.percentile(counts, percentile)), np.zeros(len(labels), bool)
    for label in present:
        kept[rng.permutation(np.flatnonzero(labels == label))[:cap]] = True
    return kept


def whiten(features: Floats, fitted: Ints) -> Inputs:
    centre = features[fitted].mean(0)
    centred = features - centre
    variances, axes = np.linalg.eigh((centred[fitted].T @ centred[fitted]).astype(np.float64) / len(fitted))
    mean = max(variances.mean(), 1e-12)
    kept = variances > 1e-4 * mean
    kept[-1] = True
    # Faint axes are not brought all the way up, or a probe would fit their noise first.
    turn = (axes[:, kept] / np.sqrt(variances[kept] + 0.1 * mean)).astype(np.float32)
    return Inputs(centred @ turn, centre, turn, np.maximum(variances[kept] / mean, 1e-4).astype(np.float32))


def ridge(inputs: Inputs, targets: Floats, fitted: Ints, tuned: Ints) -> tuple[Floats, Floats]:
    """Return the weights on ``inputs.values`` and the intercept. The inputs must be whitened on ``fitted``."""
    intercept, variances = targets[fitted].mean(0), inputs.variances[:, None]
    covariance = inputs.values[fitted].T @ (targets[fitted] - intercept) / len(fitted)
    tried = [covariance * (variances + 0.1) / (variances + penalty) for penalty in _PENALTIES]
    values, wanted = inputs.values[tuned], targets[tuned] - intercept
    return min(tried, key=lambda weights: float(np.square(values @ weights - wanted).sum())), intercept


def descend(
    x: Floats, goal: Numbers | Classes, fitted: Ints, tuned: Ints, hidden: bool, rng: np.random.Generator
) -> Floats:
    """Return the outputs on every row, from the moment of descent that did best on the tuning rows.

    It starts from the best constant answer, and the rate rises and then falls, so early moments are strongly shrunk.
    """
    width = _HIDDEN if hidden else x.shape[1]
    inner_width = width if hidden else 0  # A linear probe's hidden layer is empty.
    shapes = [(width, goal.outputs), (1, goal.outputs), (x.shape[1], inner_width), (1, inner_width)]
    ends = np.cumsum([rows * columns for rows, columns in shapes])

    def layers(vector: Floats) -> list[Floats]:
        return [part.reshape(shape) for part, shape in zip(np.split(vector, ends[:-1]), shapes, strict=True)]

    flat, slope, momentum = np.zeros((3, ends[-1]), np.float32)
    weights, bias, hidden_weights, hidden_bias = layers(flat)
    weights_slope, bias_slope, hidden_weights_slope, hidden_bias_slope = layers(slope)
    bias[:] = goal.constant(fitted)
    hidden_weights[:] = rng.normal(0, 0.5 / x.shape[1] ** 0.5, hidden_weights.shape)

    def hidden_layer(rows: Floats) -> Floats:
        return np.maximum(rows @ hidden_weights + hidden_bias, 0) if hidden else rows

    def outputs(rows: Floats) -> Floats:
        return hidden_layer(rows) @ weights + bias

    between = int(np.clip(len(fitted) // _BATCH, 10, 24))
    steps, held = between * _CHECKS, x[tuned]
    least, best = goal.loss(outputs(held), tuned), flat.copy()
    for step, rows in enumerate(fitted[rng.integers(len(fitted), size=(steps, _BATCH))], 1):
        batch = x[rows]
        inner = hidden_layer(batch)
        error = goal.gradient(inner @ weights + bias, rows)
        weights_slope[:], bias_slope[:] = inner.T @ error, error.sum(0)
        if hidden:
            error = (error @ weights.T) * (inner > 0)
            hidden_weights_slope[:], hidden_bias_slope[:] = batch.T @ error, error.sum(0)
        momentum += 0.1 * (slope / _BATCH - momentum)
        done = step / (steps + 1)
        rate = (_MLP_RATE if hidden else _LINEAR_RATE) * min(300 ** (2 * done - 1), 2 - 2 * done)
        flat -= rate * momentum / max(np.linalg.norm(momentum), 1)
        if step % between == 0 and (loss := goal.loss(outputs(held), tuned)) < least:
            least, best = loss, flat.copy()
    flat[:] = best
    return outputs(x)


def fit_readout(states: Floats, truth: Array) -> Readout:
    """``states`` is [layer, decision, width], at the seat's turn. Each stage reads the layer that tunes best."""
    parts, found = split(truth["hand"], 0), {}
    for late, stage in enumerate(STAGES):
        rows = np.flatnonzero((truth["street"] > 0) == late)
        fitted, tuned, scored = (np.flatnonzero(parts[rows] == part) for part in (FITTED, TUNED, SCORED))
        if not min(len(fitted), len(tuned), len(scored)):
            raise ValueError(f"there are too few {stage} decisions to fit probes that can be kept")
        goal, tried = Numbers(truth["equity"][rows]), []
        for layer in range(len(states)):
            inputs = whiten(states[layer, rows], fitted)
            turned, intercept = ridge(inputs, goal.targets, fitted, tuned)
            weights = inputs.turn @ turned * goal.scale
            weights = np.append(weights, goal.centre + intercept * goal.scale - inputs.centre @ weights)
            tried.append((goal.loss(inputs.values[tuned] @ turned + intercept, tuned), layer, weights))
        _, layer, weights = min(tried)
        found[f"{stage}/layer"], found[f"{stage}/weights"] = np.array(layer), weights
        misses = np.abs(read_equity(found, states[:, rows[scored]], stage) - truth["equity"][rows[scored]])
        found[f"{stage}/miss"] = np.array(clustered_mean(misses, truth["hand"][rows[scored]]))
    return found


def load_readout(folder: Path = SHIPPED) -> Readout:
    return read_arrays(folder / READOUT_FILE)


def read_equity(readout: Readout, states: Floats, stage: str) -> Floats:
    """Read each decision's equity against a random hand from [layer, decision, width]."""
    weights = readout[f"{stage}/weights"]
    return np.asarray(np.clip(states[readout[f"{stage}/layer"]] @ weights[:-1] + weights[-1], 0, 1))


def usual_miss(readout: Readout, stage: str) -> Estimate:
    mean, low, high, n = readout[f"{stage}/miss"].tolist()
    return Estimate(mean, low, high, int(n))
