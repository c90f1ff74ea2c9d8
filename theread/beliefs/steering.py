"""The causal test: does moving the activations along the equity direction change the chance of a fold?"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from theread.beliefs.checkpoint import Checkpoint, Floats
from theread.beliefs.examples import Examples
from theread.beliefs.features import FITTED, SCORED, split
from theread.beliefs.figures import Record, interval
from theread.beliefs.forward import Prompt, activations, next_token
from theread.beliefs.tokens import TOKEN
from theread.beliefs.trials import FEWEST

SHIFTS = np.array([-0.3, -0.15, 0.15, 0.3], np.float32)  # in equity
_DECISIONS = 250


def steer(model: Checkpoint, states: Floats, examples: Examples, seeds: int) -> Iterator[Record]:
    """On postflop decisions that face a bet. ``states`` is [layer, decision, width], at the seat's turn.

    The direction is the slope of the activations on equity, so a shift of 0.15 is the mean difference between hands
    0.15 apart. The control moves each decision as far, in a random direction of its own.
    """
    truth = examples.truth
    turns = [(tokens[: turn[1]], turn) for tokens, questions in examples.prompts for turn in questions[::2]]
    changes: dict[tuple[int, str, float], list[Floats]] = defaultdict(list)
    for seed in range(seeds):
        rng, parts, late = np.random.default_rng(seed), split(truth["hand"], seed), truth["street"] > 0
        fitted = np.flatnonzero(late & (parts == FITTED))
        scored = rng.permutation(np.flatnonzero(late & (parts == SCORED) & truth["facing"]))[:_DECISIONS]
        if len(scored) < FEWEST:
            return
        equity = truth["equity"][fitted] - truth["equity"][fitted].mean()
        prompts = [Prompt(turns[row][0], [turns[row][1]] * 2 * len(SHIFTS)) for row in scored]
        before = _folds(model, states[-1, scored])[:, None, None]
        for layer in range(1, len(states)):
            slope = equity @ states[layer, fitted] / (equity @ equity)
            random = rng.normal(size=(len(scored), len(slope)))
            random *= np.linalg.norm(slope) / np.linalg.norm(random, axis=1, keepdims=True)
            directions = np.stack(np.broadcast_arrays(slope, random), axis=1)  # [decision, direction, width]
            push = (directions[:, :, None] * SHIFTS[:, None]).reshape(-1, len(slope)).astype(np.float32)
            moved = _folds(model, activations(model, prompts, (layer, push))[-1]).reshape(len(scored), 2, -1) - before
            for which, direction in enumerate(("equity", "random")):
                for column, shift in enumerate(SHIFTS.tolist()):
                    changes[layer, direction, round(shift, 2)].append(moved[:, which, column])
    for (layer, direction, shift), found in changes.items():
        size = round(float(np.abs(np.concatenate(found)).mean()), 4)
        record = {"layer": layer, "direction": direction, "shift": shift, "n": min(map(len, found)), "absolute": size}
        yield record | interval([float(change.mean()) for change in found])


def _folds(model: Checkpoint, last_layer: Floats) -> Floats:
    return next_token(model, last_layer)[:, TOKEN["me:fold"]]
