"""A trial is one probe on one task and layer under one seed. The trials of several seeds make a figure.

Its interval comes from a Bayesian bootstrap over hands. A hand has the same weights under every seed, so seeds that
score the same hands again do not narrow it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mode
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from theread.beliefs.examples import FITTED, QUESTIONS, SCORED, STAGES, TUNED, split
from theread.beliefs.probes import Holdings, Inputs, Numbers, Scores, Task, descend, ridge, tasks, whiten
from theread.engine.arrays import Array, Floats, Ints, Weights
from theread.intervals import of_draws

FEWEST_ROWS = 20  # A task with fewer rows in any part gives no figure.
_DRAWS = 400
Findings: TypeAlias = dict[str, Any]


class Trial(NamedTuple):
    task: str
    stage: str
    probe: str  # "linear", "mlp", or empty for what needs no probe
    layer: int
    scores: Scores  # The first draw weighs all decisions alike.
    scored: Ints  # rows of the truth
    tuning: float = 0.0  # the loss by which a layer is chosen
    confusion: Ints | None = None


class _Job(NamedTuple):
    task: Task
    fitted: Ints
    tuned: Ints
    scored: Ints
    rows: Ints  # The others count within a stage, and these are the scored rows of the whole truth.
    draws: Weights  # [draw, scored row]


def probe(features: Floats, truth: Array, seed: int, shuffled: bool = False) -> Iterator[Trial]:
    """Try both kinds of probe on every task and layer. ``features`` is [layer, decision, question, feature].

    ``shuffled`` pairs each label that is fitted or tuned on with another decision's features.
    """
    rng = np.random.default_rng(seed)
    for stage, rows, parts, jobs in _stages(truth, seed):
        order = np.arange(len(rows))
        for part in (FITTED, TUNED) if shuffled else ():
            order[parts == part] = rng.permutation(order[parts == part])
        for layer, values in enumerate(features):
            inputs = [whiten(values[rows[order], question], np.flatnonzero(parts == FITTED)) for question in QUESTIONS]
            for job in jobs:
                for kind in ("linear", "mlp"):
                    yield _scored(job, stage, kind, layer, _outputs(job, inputs[job.task.question], kind, rng))


def baselines(truth: Array, seed: int) -> Iterator[tuple[str, Trial]]:
    """Score the best constant answer to each task, and the range models on the decisions that the probes face."""
    for stage, rows, _, jobs in _stages(truth, seed):
        for job in jobs:
            yield "majority", _scored(job, stage, "", 0, np.tile(job.task.goal.constant(job.fitted), (len(rows), 1)))
            models = ("classic",) if truth["seen"][job.rows].any() else ("classic", "learned")
            for model in models if isinstance(job.task.goal, Holdings) else ():
                yield model, Trial(job.task.name, stage, "", 0, {"bits": job.draws @ truth[model][job.rows]}, job.rows)


def summarise(seeds: Sequence[list[Trial]], postflop_share: float) -> Iterator[Findings]:
    """Yield a record for each layer, and one marked best from the layer that each seed chose on its tuning rows."""
    cells: dict[tuple[str, str, str], list[list[Trial]]] = defaultdict(list)  # [seed][layer]
    for trials in seeds:
        layers: dict[tuple[str, str, str], list[Trial]] = defaultdict(list)
        for trial in [*trials, *_both_stages(trials, postflop_share)]:
            layers[trial.task, trial.stage, trial.probe].append(trial)
        for key, found in layers.items():
            cells[key].append(found)
    for by_seed in cells.values():
        if len(by_seed) < len(seeds):  # Some seed had too few rows.
            continue
        yield from _records([min(found, key=lambda trial: trial.tuning) for found in by_seed], True)
        for at_layer in zip(*by_seed, strict=True) if len(by_seed[0]) > 1 else ():
            yield from _records(at_layer, False)


def rounded(mean: float, low: float, high: float) -> Findings:
    """Give a figure and its interval as they go to JSON."""
    ends = {"mean": mean, "low": low, "high": high}
    return {name: None if np.isnan(value) else round(float(value), 4) for name, value in ends.items()}


def _stages(truth: Array, seed: int) -> Iterator[tuple[str, Ints, NDArray[np.int8], list[_Job]]]:
    weights = np.random.default_rng(0).standard_exponential((1 + _DRAWS, truth["hand"].max() + 1), np.float32)
    weights[0] = 1
    for late, stage in enumerate(STAGES):
        rows = np.flatnonzero((truth["street"] > 0) == late)
        if not len(rows):
            continue
        parts, jobs = split(truth["hand"], seed)[rows], []
        for task in tasks(truth[rows], np.random.default_rng(seed)):
            masks = task.usable & (parts == FITTED), task.usable & (parts == TUNED), task.scorable & (parts == SCORED)
            if min(mask.sum() for mask in masks) >= FEWEST_ROWS:
                fitted, tuned, scored = map(np.flatnonzero, masks)
                draws = weights[:, truth["hand"][rows[scored]]].astype(np.float64)
                jobs.append(_Job(task, fitted, tuned, scored, rows[scored], draws / draws.sum(1, keepdims=True)))
        if jobs:
            yield stage, rows, parts, jobs


def _outputs(job: _Job, inputs: Inputs, kind: str, rng: np.random.Generator) -> Floats:
    goal = job.task.goal
    if kind == "linear" and isinstance(goal, Numbers):
        weights, intercept = ridge(inputs, goal.targets, job.fitted, job.tuned)
        return inputs.values @ weights + intercept
    return descend(inputs.values, goal, job.fitted, job.tuned, kind == "mlp", rng)


def _scored(job: _Job, stage: str, kind: str, layer: int, outputs: Floats) -> Trial:
    goal, answers = job.task.goal, outputs[job.scored]
    confusion = None if isinstance(goal, Numbers | Holdings) else goal.confusion(answers, job.scored)
    scores, tuning = goal.score(answers, job.scored, job.draws), goal.loss(outputs[job.tuned], job.tuned)
    return Trial(job.task.name, stage, kind, layer, scores, job.rows, tuning, confusion)


def _both_stages(trials: Iterable[Trial], share: float) -> Iterator[Trial]:
    """Score the action over all decisions, with each stage counted as often as it occurs."""
    actions = {(trial.stage, trial.probe, trial.layer): trial for trial in trials if trial.task == "action"}
    for (stage, probe, layer), late in actions.items():
        if stage == "postflop" and (early := actions.get(("preflop", probe, layer))):
            accuracy = share * late.scores["accuracy"] + (1 - share) * early.scores["accuracy"]
            tuning = share * late.tuning + (1 - share) * early.tuning
            yield Trial(
                "action", "all", probe, layer, {"accuracy": accuracy}, np.append(early.scored, late.scored), tuning
            )


def _records(trials: Sequence[Trial], best: bool) -> Iterator[Findings]:
    first, n = trials[0], len(np.unique(np.concatenate([trial.scored for trial in trials])))
    for metric in first.scores:
        record = {"task": first.task, "stage": first.stage, "probe": first.probe, "metric": metric, "best": best}
        record |= {"layer": mode(trial.layer for trial in trials), "n": n}
        draws = np.mean([trial.scores[metric] for trial in trials], axis=0)
        record |= rounded(draws[0], *map(float, of_draws(draws[1:])))
        if best and first.probe and first.confusion is not None:
            record["confusion"] = np.sum([t.confusion for t in trials if t.confusion is not None], axis=0).tolist()
        yield record
