"""The whole experiment: each checkpoint and each control, on each source of hands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict

from theread.beliefs import features, trials
from theread.beliefs.checkpoint import Checkpoint, Floats
from theread.beliefs.embedding import untrained
from theread.beliefs.examples import Examples
from theread.beliefs.figures import Record, summarise
from theread.beliefs.steering import steer
from theread.beliefs.trials import Trial

Progress = Callable[[str, int, int], None]
_HEADLINES = {"equity_r": ("equity", "postflop", "r"), "action_accuracy": ("action", "all", "accuracy")}


def study(models: Sequence[Checkpoint], sources: Mapping[str, Examples], seeds: int, progress: Progress) -> Record:
    """The headline is the last model's linear probe, on the first source."""
    figures: list[Record] = []
    steering: list[Record] = []
    done, total = 0, len(sources) * seeds * (len(models) + 3)

    def tick() -> None:
        nonlocal done
        done += 1
        progress("Probing", done, total)

    for source, examples in sources.items():
        for reads, hands, found in _runs(models, examples, seeds, tick):
            about = {"source": source, "reads": reads, "hands": hands}
            figures += [about | record for record in summarise(found, examples.postflop_share)]
        states = features.of_network(models[-1], examples)[:, :, 0]
        steering += [{"source": source} | record for record in steer(models[-1], states, examples, seeds)]
    model, first = models[-1], [row for row in figures if row["source"] == next(iter(sources))]
    layers = [{"layer": layer} | _headline(first, model.hands, layer) for layer in range(model.size.layers + 1)]
    return _headline(first, model.hands, None) | {
        "layers": layers,
        "model": {"hands": model.hands, "digest": model.digest, **asdict(model.size)},
        "seeds": seeds,
        "decisions": {source: len(examples.truth) for source, examples in sources.items()},
        "figures": figures,
        "steering": steering,
    }


def _runs(
    models: Sequence[Checkpoint], examples: Examples, seeds: int, tick: Callable[[], None]
) -> Iterator[tuple[str, int, list[list[Trial]]]]:
    """What was read, the hands that it was trained on, and each seed's trials."""

    def run(values: Floats, seed: int, shuffled: bool = False) -> list[Trial]:
        found = list(trials.probe(values, examples.truth, seed, shuffled))
        tick()
        return found

    for model in models:
        values = features.of_network(model, examples)
        yield "trained", model.hands, [run(values, seed) for seed in range(seeds)]
    yield "shuffled", model.hands, [run(values, seed, True) for seed in range(seeds)]
    yield "untrained", 0, [run(features.of_network(untrained(model.size, s), examples), s) for s in range(seeds)]
    values = features.of_tokens(examples)
    yield "tokens", 0, [run(values, seed) for seed in range(seeds)]
    plain = [list(trials.baselines(examples.truth, seed)) for seed in range(seeds)]
    for name in ("majority", "classic", "learned"):
        yield name, 0, [[trial for reads, trial in found if reads == name] for found in plain]


def _headline(figures: Sequence[Record], hands: int, layer: int | None) -> Record:
    means = {
        (row["reads"], row["hands"], row["task"], row["stage"], row["metric"]): row["mean"]
        for row in figures
        if row["probe"] == "linear" and (row["best"] if layer is None else not row["best"] and row["layer"] == layer)
    }
    untrained = {name: means.get(("untrained", 0, *cell)) for name, cell in _HEADLINES.items()}
    return {name: means.get(("trained", hands, *cell)) for name, cell in _HEADLINES.items()} | {"untrained": untrained}
