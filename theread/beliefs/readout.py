"""Linear probes kept as weights, to put numbers on what the transformer holds in any one hand."""

from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from theread.beliefs import features
from theread.beliefs.checkpoint import SHIPPED, Checkpoint, Floats, read_arrays
from theread.beliefs.examples import Examples
from theread.beliefs.probes import ridge, whiten
from theread.beliefs.tasks import Numbers
from theread.beliefs.trials import STAGES

Readout: TypeAlias = dict[str, NDArray[Any]]  # "stage/task/layer", and "stage/task/weights" with the intercept last
QUESTIONS = {"equity": 0, "range_equity": 0, "posterior": 1}
FILE = "readout.npz"


def fit(model: Checkpoint, examples: Examples) -> Readout:
    """Each probe reads the layer that does best on the tuning rows."""
    states, parts, found = features.of_network(model, examples), features.split(examples.truth["hand"], 0), {}
    for late, stage in enumerate(STAGES):
        rows = (examples.truth["street"] > 0) == late
        fitted, tuned = (np.flatnonzero(parts[rows] == part) for part in (features.FITTED, features.TUNED))
        if not len(fitted) or not len(tuned):
            raise ValueError(f"there are too few {stage} decisions to fit probes that can be kept")
        for task, question in QUESTIONS.items():
            goal, tried = Numbers(examples.truth[task][rows]), []
            for layer in range(len(states)):
                inputs = whiten(states[layer, rows, question], fitted)
                turned, intercept = ridge(inputs, goal.targets, fitted, tuned)
                weights = inputs.turn @ turned * goal.scale
                weights = np.vstack([weights, goal.centre + intercept * goal.scale - inputs.centre @ weights])
                tried.append((goal.value(inputs.values[tuned] @ turned + intercept, tuned), layer, weights))
            _, layer, weights = min(tried)
            found[f"{stage}/{task}/layer"], found[f"{stage}/{task}/weights"] = np.array(layer), weights
    return found


def load(folder: Path = SHIPPED) -> Readout:
    return read_arrays(folder / FILE)


def read(readout: Readout, states: Floats, stage: str, task: str) -> Floats:
    """``states`` is one decision's [layer, question, width]. The answers are brought into the range of chances."""
    weights, state = readout[f"{stage}/{task}/weights"], states[readout[f"{stage}/{task}/layer"], QUESTIONS[task]]
    chances: Floats = np.clip(state @ weights[:-1] + weights[-1], 1e-6, 1)
    return chances / chances.sum() if len(chances) > 1 else chances
