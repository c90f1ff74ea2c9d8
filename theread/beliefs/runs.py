"""A training run's folder: its settings, its text, and which hands it may learn from."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from theread.beliefs import corpus, simulated
from theread.beliefs.checkpoint import Size, read_arrays, write_arrays
from theread.beliefs.corpus import Corpus
from theread.beliefs.tokens import viewers
from theread.poker.hand import Hand
from theread.ranges.learned.corpus import hand_mark

FEWEST_HANDS = 100


@dataclass(frozen=True, slots=True)
class Settings:
    size: Size
    hands: tuple[int, ...]  # rising; a checkpoint is written at each
    simulator: bool = True
    database: bool = False
    passes: int = 1
    batch: int = 192  # views
    seed: int = 0


def held_out(hand: Hand) -> bool:
    """The fifth of recorded hands that no run learns from, the same in every database."""
    return hand_mark(hand) % 5 == 0


def prepare(
    folder: Path, settings: Settings, stored: Iterable[Hand], progress: Callable[[str, int, int], None]
) -> Corpus:
    """The run's text. It is kept, so that a resumed run reads the same whatever has been imported since."""
    about, text, spelled = folder / "run.json", folder / "corpus.npz", json.dumps(asdict(settings))
    if about.exists():
        if about.read_text(encoding="utf-8") != spelled:
            raise ValueError(f"{folder} holds a run with other settings; repeat those in {about.name}, or change --out")
        return Corpus(**read_arrays(text))
    if any(folder.glob("model-*.npz")) or (folder / "latest.npz").exists():
        raise ValueError(f"{folder} already holds checkpoints; change --out")
    folder.mkdir(parents=True, exist_ok=True)

    def counted() -> Iterator[Hand]:
        for done, hand in enumerate(islice(_mixed(settings, stored), settings.hands[-1]), 1):
            yield hand
            progress("Writing hands", done, settings.hands[-1])

    written = corpus.write(counted(), settings.seed)
    if written.hands < FEWEST_HANDS:
        raise ValueError(
            f"training needs {FEWEST_HANDS} no-limit hold'em hands with the hero's cards or everyone's, "
            f"and the database gives {written.hands}"
        )
    write_arrays(text, written._asdict())
    about.write_text(spelled, encoding="utf-8")
    return written


def _mixed(settings: Settings, stored: Iterable[Hand]) -> Iterator[Hand]:
    """From each source in turn, for as long as the database lasts."""
    dealt = simulated.hands(settings.hands[-1] * settings.simulator, f"train {settings.seed}")
    for hand in stored if settings.database else ():
        if viewers(hand) and not held_out(hand):
            yield hand
            yield from islice(dealt, 1)
    yield from dealt
