"""Remake the shipped networks and their study: ``python -m theread.beliefs.make_shipped DATA WORK``.

This needs the `learn` extra. DATA holds the public hands. WORK takes the runs, and a stopped one carries on there.
"""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from theread.beliefs.corpus import RunSettings, TokenCorpus, encode
from theread.beliefs.examples import Labeller
from theread.beliefs.model import (
    SHIPPED,
    SIZES,
    Checkpoint,
    load_checkpoint,
    load_checkpoints,
    read_arrays,
    save_checkpoint,
    write_arrays,
)
from theread.beliefs.study import run_study, save_study, unseen_examples
from theread.beliefs.tokens import is_readable
from theread.hands.make_weights import CREDIT, SOURCES, learnable_hands
from theread.poker.hand import Hand
from theread.progress import silent
from theread.ranges.learned.corpus import hand_mark
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.splits import part_of
from theread.store.workers import few_collections

_SMALLER = (18_000, 72_000)  # Networks learn from so many hands, and one more from all.
_PASSES, _REPEATS = 3, 2
_FACE_UP = ("corpus/ignition.zip", "hands/phh/pluribus")
_DECISIONS, _SEEDS = 10_000, 4


def training_hands(hands: Iterable[Hand]) -> list[Hand]:
    """Keep the readable hands that the range model learned from, once each and shuffled.

    The range model keeps a mark of each, which then tells of any hand whether either can have seen it.
    """
    ranges = LearnedModel()
    kept = {hand_mark(hand): hand for hand in hands if is_readable(hand) and ranges.has_seen(hand)}
    return [kept[mark] for mark in sorted(kept)]


def train_networks(data: Path, work: Path) -> list[Checkpoint]:
    """Each size has a run of its own, so that each passes over its hands as often and cools for as large a share."""
    from theread.beliefs.training import train

    if not (text := work / "corpus.npz").exists():
        work.mkdir(parents=True, exist_ok=True)
        with few_collections():
            hands = training_hands(hand for source in SOURCES for hand in learnable_hands(data / source))
            write_arrays(text, encode(hands, repeats=_REPEATS)._asdict())
    corpus, models = TokenCorpus(**read_arrays(text)), []
    for size in (*_SMALLER, corpus.hands):
        (folder := work / str(size)).mkdir(exist_ok=True)
        train(corpus, RunSettings(SIZES["small"], (size,), simulator=False, passes=_PASSES), folder, silent)
        models += [replace(model, saw_records=False, saw_public=True) for model in load_checkpoints(folder)]
    return models


def study(data: Path, models: list[Checkpoint], scripted: Checkpoint | None, out: Path) -> None:
    """Score the networks on the range model's test hands, from the sources that have every card."""
    found = (hand for source in _FACE_UP for hand in learnable_hands(data / source))
    hands = {hand_mark(hand): hand for hand in found if part_of(hand) == "test"}.values()
    examples = unseen_examples(models, "real", hands, _DECISIONS, Labeller(), silent)
    examples.truth["site"][examples.truth["site"] == ""] = "Pluribus"  # Its files name no site.
    results = run_study(models, {"real": examples}, _SEEDS, silent, scripted)
    save_study(out, results | {"credit": CREDIT}, models, {"real": examples}, silent)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the transformer on the public hands, and probe it.")
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--scripted", type=Path, help="a checkpoint that learned from the simulator, to compare with")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    if missing := [source for source in SOURCES if not (arguments.data / source).exists()]:
        raise SystemExit(f"{arguments.data / missing[0]} is missing")
    scripted = load_checkpoint(arguments.scripted) if arguments.scripted else None
    models = train_networks(arguments.data, arguments.work)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for model in models:
        save_checkpoint(model, arguments.out / f"model-{model.hands}.npz")
    study(arguments.data, models, scripted, arguments.out)
    print(f"Trained on {models[-1].hands:,} hands; wrote {arguments.out}")


if __name__ == "__main__":
    main()
