"""The study probes each checkpoint and each control on each source of hands, and scores each one's own guesses.

It also holds the causal test, which moves the activations along the equity direction and watches the probability of
a fold.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from theread.beliefs import trials
from theread.beliefs.corpus import held_out, simulated_hands
from theread.beliefs.examples import (
    FITTED,
    SCORED,
    SHOWS,
    TURN,
    Examples,
    Labeller,
    collect,
    network_features,
    split,
    token_features,
)
from theread.beliefs.guesses import bits_of, compare, guesses
from theread.beliefs.maps import MAPS_FILE, draw_maps
from theread.beliefs.model import Checkpoint, Prompt, activations, next_token, untrained, write_arrays
from theread.beliefs.probes import READOUT_FILE, fit_readout
from theread.beliefs.tokens import TOKEN, viewers
from theread.beliefs.trials import FEWEST_ROWS, Findings, Trial, rounded, summarise
from theread.engine.arrays import Floats, Ints, Weights
from theread.intervals import clustered_mean
from theread.poker.hand import Hand
from theread.progress import Progress

RESULTS_FILE = "results.json"
_SIMULATED = "simulated"
_HANDS_A_DECISION = 4  # A hero makes a postflop decision in about one hand of three.
_FEWEST_DECISIONS = 300
_HEADLINES = {"equity_r": ("equity", "postflop", "r"), "action_accuracy": ("action", "all", "accuracy")}
_SHIFTS = np.array([-0.3, -0.15, 0.15, 0.3], np.float32)  # The causal test moves the equity by these amounts.
_DIRECTIONS = ("equity", "random")
_STEERED_DECISIONS = 250


def gather_examples(
    models: Sequence[Checkpoint], recorded: tuple[str, Iterable[Hand]] | None, decisions: int, progress: Progress
) -> dict[str, Examples]:
    """Label fresh simulated hands and, under their own name, the recorded ones."""
    labeller, sources = Labeller(), {}
    if recorded:
        name = f"{recorded[0]} (recorded)" if recorded[0] == _SIMULATED else recorded[0]
        sources[name] = unseen_examples(models, name, recorded[1], decisions, labeller, progress)
    dealt = simulated_hands(_HANDS_A_DECISION * decisions, "probe")
    return {_SIMULATED: _labelled(_SIMULATED, dealt, decisions, labeller, progress)} | sources


def unseen_examples(
    models: Sequence[Checkpoint],
    name: str,
    hands: Iterable[Hand],
    decisions: int,
    labeller: Labeller,
    progress: Progress,
) -> Examples:
    """Label a sample of the hands that no model can have been trained on."""
    records, public = any(model.saw_records for model in models), any(model.saw_public for model in models)
    usable = (
        hand
        for hand in hands
        if viewers(hand) and (not records or held_out(hand)) and not (public and labeller.learned.has_seen(hand))
    )
    sample = list(islice(usable, _HANDS_A_DECISION * decisions))
    Random(0).shuffle(sample)
    examples = _labelled(name, sample, decisions, labeller, progress)
    if len(examples.truth) < _FEWEST_DECISIONS:
        raise ValueError(
            f"probing needs {_FEWEST_DECISIONS} no-limit hold'em decisions by the hero, or in hands with every card "
            f"known, and {name} gives {len(examples.truth)}"
            + " in hands that the network cannot have learned from"
            * (records or public)
        )
    return examples


def run_study(
    models: Sequence[Checkpoint],
    sources: Mapping[str, Examples],
    seeds: int,
    progress: Progress,
    scripted: Checkpoint | None = None,
) -> Findings:
    """The headline is the last model's linear probe, on the first source.

    ``scripted`` is one more network to compare with, which learned from the simulator's players.
    """
    figures: list[Findings] = []
    steering: list[Findings] = []
    guessed: list[Findings] = []
    model = models[-1]
    networks = [("scripted", scripted)] if scripted else []
    networks += [("trained", each) for each in models]
    done, total = 0, len(sources) * seeds * (len(networks) + 3)

    def run(values: Floats, seed: int, shuffled: bool = False) -> list[Trial]:
        nonlocal done
        found, done = list(trials.probe(values, truth, seed, shuffled)), done + 1
        progress("Probing", done, total)
        return found

    for source, examples in sources.items():
        truth, every = examples.truth, range(seeds)
        runs: dict[tuple[str, int], list[list[Trial]]] = {}  # Each reader, with its hands, has every seed's trials.
        bits: dict[tuple[str, int], Weights] = {}
        for reads, network in networks:
            states = network_features(network, examples)
            runs[reads, network.hands] = [run(states, seed) for seed in every]
            bits[reads, network.hands] = bits_of(guesses(network, states[-1, :, SHOWS], truth), truth)
        runs["shuffled", model.hands] = [run(states, seed, True) for seed in every]
        runs["untrained", 0] = [run(network_features(untrained(model.size, seed), examples), seed) for seed in every]
        counts = token_features(examples)
        runs["tokens", 0] = [run(counts, seed) for seed in every]
        plain = [list(trials.baselines(truth, seed)) for seed in every]
        for name in ("majority", "classic", "learned"):
            runs[name, 0] = [[trial for reads, trial in found if reads == name] for found in plain]
        for (reads, hands), found in runs.items():
            about = {"source": source, "reads": reads, "hands": hands}
            figures += [about | record for record in summarise(found, examples.postflop_share)]
        steering += [{"source": source} | record for record in _steer(model, states[:, :, TURN], examples, seeds)]
        guessed += [{"source": source} | record for record in compare(bits, ("trained", model.hands), truth)]
    first = [row for row in figures if row["source"] == next(iter(sources))]
    layers = [{"layer": layer} | _headline(first, model.hands, layer) for layer in range(model.size.layers + 1)]
    return _headline(first, model.hands, None) | {
        "layers": layers,
        "model": {"hands": model.hands, "digest": model.digest, **asdict(model.size)},
        "seeds": seeds,
        "decisions": {source: len(examples.truth) for source, examples in sources.items()},
        "figures": figures,
        "steering": steering,
        "guesses": guessed,
    }


def save_study(
    folder: Path, results: Findings, models: Sequence[Checkpoint], sources: dict[str, Examples], progress: Progress
) -> None:
    """Write the results, and the readout and the maps of the last source. The maps are of the readout's layer."""
    name, examples = list(sources.items())[-1]
    text = json.dumps(results | {"kept_source": name}, separators=(",", ":"), allow_nan=False)
    (folder / RESULTS_FILE).write_text(text.replace("},{", "},\n{") + "\n", encoding="utf-8")
    readout = fit_readout(network_features(models[-1], examples)[:, :, TURN], examples.truth)
    write_arrays(folder / READOUT_FILE, readout)
    write_arrays(folder / MAPS_FILE, draw_maps(models, examples, max(int(readout["postflop/layer"]), 1), progress))


def _labelled(name: str, hands: Iterable[Hand], decisions: int, labeller: Labeller, progress: Progress) -> Examples:
    return collect(hands, decisions, labeller, lambda done: progress(f"Labelling {name}", done, 2 * decisions))


def _headline(figures: Sequence[Findings], hands: int, layer: int | None) -> Findings:
    means = {
        (row["reads"], row["hands"], row["task"], row["stage"], row["metric"]): row["mean"]
        for row in figures
        if row["probe"] == "linear" and (row["best"] if layer is None else not row["best"] and row["layer"] == layer)
    }
    control = {name: means.get(("untrained", 0, *cell)) for name, cell in _HEADLINES.items()}
    return {name: means.get(("trained", hands, *cell)) for name, cell in _HEADLINES.items()} | {"untrained": control}


def _steer(model: Checkpoint, states: Floats, examples: Examples, seeds: int) -> Iterator[Findings]:
    """Run the causal test on postflop decisions that face a bet. ``states`` is [layer, decision, width].

    The direction is the slope of the activations on equity, so a shift of 0.15 is the mean difference between hands
    0.15 apart. The control moves each decision as far, in a random direction of its own.
    """
    truth, steered = examples.truth, list[Ints]()
    changes: dict[tuple[int, str, float], list[Floats]] = defaultdict(list)
    for seed in range(seeds):
        rng, parts, late = np.random.default_rng(seed), split(truth["hand"], seed), truth["street"] > 0
        fitted = np.flatnonzero(late & (parts == FITTED))
        scored = rng.permutation(np.flatnonzero(late & (parts == SCORED) & truth["facing"]))[:_STEERED_DECISIONS]
        if len(scored) < FEWEST_ROWS:
            return
        equity = truth["equity"][fitted] - truth["equity"][fitted].mean()
        steered.append(scored)
        prompts = [  # Each asks its question once for every direction and shift.
            Prompt(tokens, [questions[TURN]] * len(_DIRECTIONS) * len(_SHIFTS))
            for tokens, questions in examples.only(scored).prompts
        ]
        before = _fold_probability(model, states[-1, scored])[:, None, None]
        for layer in range(1, len(states)):
            slope = equity @ states[layer, fitted] / (equity @ equity)
            random = rng.normal(size=(len(scored), len(slope)))
            random *= np.linalg.norm(slope) / np.linalg.norm(random, axis=1, keepdims=True)
            directions = np.stack(np.broadcast_arrays(slope, random), axis=1)  # [decision, direction, width]
            push = (directions[:, :, None] * _SHIFTS[:, None]).reshape(-1, len(slope)).astype(np.float32)
            after = _fold_probability(model, activations(model, prompts, (layer, push))[-1])
            moved = after.reshape(len(scored), len(_DIRECTIONS), -1) - before
            for which, direction in enumerate(_DIRECTIONS):
                for column, shift in enumerate(_SHIFTS.tolist()):
                    changes[layer, direction, round(shift, 2)].append(moved[:, which, column])
    rows = np.concatenate(steered)
    for (layer, direction, shift), found in changes.items():
        change = np.concatenate(found)
        record = {"layer": layer, "direction": direction, "shift": shift, "n": len(np.unique(rows))}
        record["absolute"] = round(float(np.abs(change).mean()), 4)
        yield record | rounded(*clustered_mean(change, truth["hand"][rows])[:3])


def _fold_probability(model: Checkpoint, last_layer: Floats) -> Floats:
    return next_token(model, last_layer)[:, TOKEN["me:fold"]]
