"""The corpus is the text that the transformer learns from: views of hands, end to end, with a weight on each token.

The hands are simulated, stored or both. A run keeps its corpus and its settings in its folder.
"""

import json
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from theread.beliefs.model import Size, read_arrays, write_arrays
from theread.beliefs.tokens import (
    CONTEXT,
    NAMES,
    PREDICTED,
    TOKEN,
    View,
    class_name,
    is_face_up,
    is_readable,
    opponent_at,
    shown_seats,
    viewers,
    views,
)
from theread.engine.arrays import Floats, Ints
from theread.engine.combos import CLASS_NAMES
from theread.poker import cards
from theread.poker.hand import Hand
from theread.poker.money import CENT
from theread.poker.positions import positions
from theread.poker.view import Spot, decisions
from theread.progress import Progress
from theread.ranges.learned.corpus import hand_mark
from theread.simulator.dealer import Move, Policy, Stakes, play, sit
from theread.simulator.styles import STYLES, styled_policy

_FEWEST_HANDS = 100
_STAKES = Stakes(50 * CENT, 100 * CENT)
_POOL = ("solid",) * 9 + ("nit", "station", "station", "maniac")
_DEPTHS = (100,) * 12 + (15, 30, 60, 200)  # big blinds
# Most views are a fold before the flop. Only this share of them is kept, and the preflop tokens of all other views
# count by as much, so the model still learns the true probabilities.
_KEPT_FOLDS = 0.2
_LOSS_WEIGHTS = [
    0.0 if token >= PREDICTED else 1.0 if name[:3] == "me:" or name in CLASS_NAMES else 0.25
    for token, name in enumerate(NAMES)
]
_ASKED = (0.1, 0.5, 0.5, 0.5)  # [street]: this share of the decisions in a face-up hand also makes a question.
_FLOP = range(TOKEN["flop:2w"], TOKEN["turn:2w"])


@dataclass(frozen=True, slots=True)
class RunSettings:
    size: Size
    hands: tuple[int, ...]  # These rise, and a checkpoint is written at each.
    simulator: bool = True
    database: bool = False
    passes: int = 1
    batch: int = 192  # views
    seed: int = 0


class TokenCorpus(NamedTuple):
    tokens: NDArray[np.int16]
    weights: Floats  # of the loss on predicting each token
    starts: Ints  # [view + 1], into the tokens
    firsts: Ints  # [hand + 1], into the views

    @property
    def hands(self) -> int:
        return len(self.firsts) - 1


class _Text(NamedTuple):
    tokens: list[int]
    weights: list[float]


class Batch(NamedTuple):
    """Each array is [row, CONTEXT]. A row holds several views, each starting again from place 0."""

    tokens: Ints
    places: Ints
    weights: Floats


def prepare_run(folder: Path, settings: RunSettings, stored: Iterable[Hand], progress: Progress) -> TokenCorpus:
    """Return the run's corpus. It is kept, so that a resumed run reads the same whatever has been imported since."""
    about, text, spelled = folder / "run.json", folder / "corpus.npz", json.dumps(asdict(settings))
    if about.exists():
        if about.read_text(encoding="utf-8") != spelled:
            raise ValueError(f"{folder} holds a run with other settings; repeat those in {about.name}, or change --out")
        return TokenCorpus(**read_arrays(text))
    if any(folder.glob("model-*.npz")) or (folder / "latest.npz").exists():
        raise ValueError(f"{folder} already holds checkpoints; change --out")
    folder.mkdir(parents=True, exist_ok=True)

    def counted() -> Iterator[Hand]:
        for done, hand in enumerate(islice(_mixed(settings, stored), settings.hands[-1]), 1):
            yield hand
            progress("Writing hands", done, settings.hands[-1])

    written = encode(counted(), settings.seed)
    if written.hands < _FEWEST_HANDS:
        raise ValueError(
            f"training needs {_FEWEST_HANDS} no-limit hold'em hands with the hero's cards or everyone's, "
            f"and the database gives {written.hands}"
        )
    write_arrays(text, written._asdict())
    about.write_text(spelled, encoding="utf-8")
    return written


def held_out(hand: Hand) -> bool:
    """Say whether a recorded hand is in the fifth that no run learns from, which is the same in every database."""
    return hand_mark(hand) % 5 == 0


def simulated_hands(count: int, stream: str) -> Iterator[Hand]:
    """Deal the first hands of the named stream, six-handed and with every card known.

    The solid seats are the heroes, so the model predicts one way of playing and reads opponents of four.
    """
    rng = Random(stream)
    policies = {name: _varied(styled_policy(style, rng), rng) for name, style in STYLES.items()}
    for _ in range(count):
        styles = rng.choices(_POOL, k=6)
        styles[rng.randrange(6)] = "solid"
        players = [
            sit(f"{style} {seat}", rng.choice(_DEPTHS) * _STAKES.big_blind, hero=style == "solid")
            for seat, style in enumerate(styles)
        ]
        yield play(rng, _STAKES, players, [policies[style] for style in styles])


def encode(hands: Iterable[Hand], seed: int = 0, repeats: int = 1) -> TokenCorpus:
    """Spell every hand that has a seat to see it from.

    Real seats that could have folded are scarce beside those that showed down, so ``repeats`` counts them more often.
    """
    rng = Random(seed)
    tokens, weights, starts, firsts = array("h"), array("f"), array("q", [0]), array("q", [0])
    for hand in hands:
        seats, shown = viewers(hand), [] if hand.simulated else shown_seats(hand)
        if not seats and not shown:
            continue
        found = views(hand, seats + shown)
        whole = found[: len(seats)]
        texts = [_weighted(view.tokens, 2) for view in whole * repeats if _is_kept(view.tokens, rng)]
        texts += [_marked(view, positions(hand)[view.seat]) for view in found[len(seats) :]]
        if is_face_up(hand) and not hand.simulated:
            texts += _questions(hand, whole, rng)
        for text in texts:
            tokens.extend(text.tokens)
            weights.extend(text.weights)
            starts.append(len(tokens))
        firsts.append(len(starts) - 1)
    return TokenCorpus(np.array(tokens), np.array(weights), np.array(starts), np.array(firsts))


def pack(corpus: TokenCorpus, chosen: Ints) -> Batch:
    """Put the chosen views into few rows, the longest first and each into the first row with room."""
    starts, lengths = corpus.starts[chosen], corpus.starts[chosen + 1] - corpus.starts[chosen]
    shape = len(chosen), CONTEXT
    batch = Batch(np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.zeros(shape, np.float32))
    used: list[int] = []
    for length, start in sorted(zip(lengths.tolist(), starts.tolist(), strict=True), reverse=True):
        row = next((row for row, taken in enumerate(used) if taken + length <= CONTEXT), len(used))
        if row == len(used):
            used.append(0)
        here = row, slice(used[row], used[row] + length)
        batch.tokens[here] = corpus.tokens[start : start + length]
        batch.weights[here] = corpus.weights[start : start + length]
        batch.places[here] = np.arange(length)
        used[row] += length
    return Batch(batch.tokens[: len(used)], batch.places[: len(used)], batch.weights[: len(used)])


def _flop(tokens: list[int]) -> int:
    return next((place for place, token in enumerate(tokens) if token in _FLOP), len(tokens))


def _folds_early(tokens: list[int]) -> bool:
    return tokens[-1] == TOKEN["me:fold"] and _flop(tokens) == len(tokens)


def _is_kept(tokens: list[int], rng: Random) -> bool:
    return not _folds_early(tokens) or rng.random() < _KEPT_FOLDS


def _weighted(tokens: list[int], given: int) -> _Text:
    """The first tokens, such as the table and the seat's own cards, are given and carry no loss."""
    flop, early = _flop(tokens), 1.0 if _folds_early(tokens) else _KEPT_FOLDS
    weights = [_LOSS_WEIGHTS[token] * (early if place < flop else 1.0) for place, token in enumerate(tokens)]
    return _Text(tokens, [0.0] * given + weights[given:])


def _marked(view: View, position: str) -> _Text:
    """Say at the start that this seat will show down, so that its never folding is not learned of any other view."""
    return _weighted([*view.tokens[:2], TOKEN[f"{position}:shows"], *view.tokens[2:]][:CONTEXT], 3)


def _questions(hand: Hand, whole: list[View], rng: Random) -> Iterator[_Text]:
    """Cut views short at some decisions, and follow each with the opponent's cards, which alone carry a loss.

    Showdowns hold only the hands that got there, and these hold the bluffs and misses too. Each decision has its own
    draw, since choosing one of a hand's would depend on how long it went on.
    """
    names, by_seat = positions(hand), {view.seat: view for view in whole}
    for spot, *_, step, _ in decisions(hand):
        place = by_seat[spot.seat].turns.get(step, CONTEXT) if spot.seat in by_seat else CONTEXT
        if place + 2 <= CONTEXT and spot.opponents and rng.random() < _ASKED[spot.street]:
            opponent = opponent_at(spot)
            words = f"{names[opponent]}:shows", class_name(cards.known(hand.seats[opponent].cards))
            yield _Text(
                [*by_seat[spot.seat].tokens[:place], *map(TOKEN.__getitem__, words)], [0.0] * (place + 1) + [1.0]
            )


def _mixed(settings: RunSettings, stored: Iterable[Hand]) -> Iterator[Hand]:
    """Take a hand from each source in turn, for as long as the database lasts."""
    dealt = simulated_hands(settings.hands[-1] * settings.simulator, f"train {settings.seed}")
    for hand in stored if settings.database else ():
        if is_readable(hand) and not held_out(hand):
            yield hand
            yield from islice(dealt, 1)
    yield from dealt


def _varied(policy: Policy, rng: Random) -> Policy:
    """The styles have a few fixed sizes, and people use all those between."""

    def choose(hole: tuple[int, ...], spot: Spot, raise_range: tuple[float, float] | None) -> Move:
        move = policy(hole, spot, raise_range)
        if move.kind != "raise" or not raise_range or move.to >= raise_range[1]:
            return move
        return Move("raise", move.to * rng.uniform(0.78, 1.15))

    return choose
