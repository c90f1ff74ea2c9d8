"""An example is one decision to probe at: what the transformer is shown, and the truths that it is not.

Two questions are asked at each. One is the seat's own turn, and the other is what its opponent shows.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theread.beliefs.model import MEMBERSHIP, Checkpoint, Prompt, activations
from theread.beliefs.tokens import TOKEN, is_face_up, opponent_at, viewers, views
from theread.engine.arrays import Array, Floats, Ints
from theread.engine.combos import CLASS_OF, combo_index, unblocked
from theread.equity.exact import versus_each_combo
from theread.hands.importing import hands_in
from theread.importers.entries import Refusal
from theread.poker import cards, ranking
from theread.poker.games import HOLDEM
from theread.poker.hand import Hand
from theread.poker.identity import hand_id
from theread.poker.positions import positions
from theread.poker.view import Decision, decisions
from theread.ranges import showdowns
from theread.ranges.bayes import Ranges, posteriors
from theread.ranges.categories import category_weights
from theread.ranges.classic import ClassicModel
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import RangeModel, players_of

STAGES = ("preflop", "postflop")
QUESTIONS = TURN, SHOWS = range(2)
FITTED, TUNED, SCORED = range(3)  # The hands are split into these parts.
ACTIONS = ("fold", "check", "call", "bet", "raise")
RANKS = ("high card", "pair", "two pair", "trips", "straight", "flush", "full house", "quads", "straight flush")
TRUTH = np.dtype(
    [
        ("hand", "i4"), ("site", "U20"), ("index", "i2"), ("street", "i1"), ("facing", "?"), ("opponent", "i1"),
        ("action", "i1"), ("rank", "i1"),
        ("equity", "f4"),  # against one random hand
        ("posterior", "f4", 8), ("range_equity", "f4"),  # the learned model's read of the opponent
        ("held", "i2"),  # the opponent's class; -1 unless the record has every seat's cards
        ("possible", "i1", 169),  # the combos of each class that the seat's cards and the board leave
        ("classic", "f4"), ("learned", "f4"),  # bits on the opponent's cards
        ("suitless", "f4"),  # the learned model's bits, with all the combos of a class given the same weight
        ("seen", "?"),  # whether the learned range model was trained on this hand
    ]
)  # fmt: skip


class Examples(NamedTuple):
    """The prompts hold each decision's two questions, in the order of the rows of the truth."""

    prompts: list[Prompt]
    truth: Array  # of TRUTH
    postflop_share: float  # among all decisions met, kept or not

    def only(self, rows: Ints) -> "Examples":
        """Keep these decisions, in this order, with a prompt for each."""
        each = [
            Prompt(tokens[: questions[at][1]], questions[at : at + len(QUESTIONS)])
            for tokens, questions in self.prompts
            for at in range(0, len(questions), len(QUESTIONS))
        ]
        return Examples([each[row] for row in rows], self.truth[rows], self.postflop_share)


class Labeller:
    """The labeller works out the truths, with both range models loaded once."""

    def __init__(self) -> None:
        self.learned, self._classic = LearnedModel(), ClassicModel()

    def label(
        self, hand: Hand, number: int, seats: list[int], streets: Sequence[int]
    ) -> Iterator[tuple[Prompt, list[tuple[Any, ...]]]]:
        """Yield the prompt and the rows of TRUTH of each seat that decides on one of these streets."""
        made, names = decisions(hand), positions(hand)
        holes = [cards.known(seat.cards) for seat in hand.seats]
        face_up = is_face_up(hand)
        reads = [ranges_before_each(hand, model) for model in (self._classic, self.learned)]
        seen = self.learned.has_seen(hand)
        for seat, tokens, turns in views(hand, seats):
            questions, rows = [], []
            for index, decision in enumerate(made):
                spot = decision.spot
                if decision.step not in turns or spot.street not in streets or not spot.opponents:
                    continue
                opponent, place = opponent_at(spot), turns[decision.step]
                questions += [(tokens[place], place), (TOKEN[f"{names[opponent]}:shows"], place)]
                ranges = [read[index][opponent] for read in reads]
                truths = _truths(decision, holes[seat], holes[opponent] if face_up else (), *ranges)
                rows.append((number, hand.site, index, spot.street, spot.to_call > 0, opponent, *truths, seen))
            if rows:
                yield Prompt(tokens[:place], questions), rows


def distinct_hands(path: Path) -> Iterator[Hand | Refusal]:
    """Read each hand once, since a second copy could be scored by a probe that was fitted on the first."""
    met = set()
    for item in hands_in(path):
        if isinstance(item, Refusal):
            yield item
        elif (identity := hand_id(item.hand)) not in met:
            met.add(identity)
            yield item.hand


def collect(hands: Iterable[Hand], limit: int, labeller: Labeller, progress: Callable[[int], None]) -> Examples:
    """Take from the first hands, until there are ``limit`` decisions before the flop and as many after it."""
    prompts: list[Prompt] = []
    rows: list[tuple[Any, ...]] = []
    kept, met = [0, 0], [0, 0]  # [stage]
    for number, hand in enumerate(hands):
        if min(kept) >= limit:
            break
        if not (seats := viewers(hand)):
            continue
        streets = [street for street in range(4) if kept[street > 0] < limit]
        theirs = [decision.spot.street for decision in decisions(hand) if decision.spot.seat in seats]
        for street in theirs:
            met[street > 0] += 1
            kept[street > 0] += street in streets
        if set(theirs) & set(streets):
            for prompt, found in labeller.label(hand, number, seats, streets):
                prompts.append(prompt)
                rows += found
        progress(sum(min(count, limit) for count in kept))
    preflop, postflop = met
    return Examples(prompts, np.array(rows, dtype=TRUTH), postflop / max(preflop + postflop, 1))


def collect_seat(hand: Hand, seat: int, labeller: Labeller) -> Examples:
    """Take all of one seat's decisions in one hand."""
    found = list(labeller.label(hand, 0, [seat], range(4)))
    truth = np.array([row for _, rows in found for row in rows], dtype=TRUTH)
    return Examples([prompt for prompt, _ in found], truth, np.count_nonzero(truth["street"]) / max(len(truth), 1))


def network_features(model: Checkpoint, examples: Examples) -> Floats:
    """Return the activations, as [layer, decision, question, width]."""
    return activations(model, examples.prompts).reshape(model.size.layers + 1, -1, len(QUESTIONS), model.size.width)


def token_features(examples: Examples) -> Floats:
    """Return the control that needs no network, as [1, decision, question, feature].

    The features are each token's count so far, and the parts of the last token and of the question.
    """
    asked = [(tokens[:place], token) for tokens, questions in examples.prompts for token, place in questions]
    counts = np.zeros((len(asked), len(MEMBERSHIP)), np.float32)
    for row, (before, _) in enumerate(asked):
        np.add.at(counts[row], before, 1)
    last, question = (MEMBERSHIP[tokens] for tokens in np.array([(before[-1], token) for before, token in asked]).T)
    found = np.hstack([counts, last, question])
    return found[:, found.any(0)].reshape(1, len(asked) // len(QUESTIONS), len(QUESTIONS), -1)


def split(hands: Ints, seed: int) -> NDArray[np.int8]:
    """Give each decision its part. All of one hand, from every seat, is in the same part.

    Seeds 0 to 3 score a different quarter each, and so do the next four.
    """
    draws = (np.random.default_rng(seed // 4).random(hands.max() + 1) + seed / 4) % 1
    return np.asarray(np.digitize(draws, (0.63, 0.75))[hands], np.int8)


def ranges_before_each(hand: Hand, model: RangeModel) -> list[Ranges]:
    return [tuple(map(model.prior, players_of(hand))), *posteriors(hand, model)]


def _truths(
    decision: Decision, hole: tuple[int, ...], theirs: tuple[int, ...], classic: Array, learned: Array
) -> tuple[Any, ...]:
    board = decision.spot.board
    gone = (*hole, *board)
    free, results = unblocked(gone), versus_each_combo((hole[0], hole[1]), board)
    posterior = learned * free / (learned @ free)
    rank = (ranking.high(HOLDEM, hole, board) >> 20) - 1 if board else int(hole[0] >> 2 == hole[1] >> 2)
    held, bits, possible = -1, [np.nan] * 3, np.bincount(CLASS_OF, free)
    if theirs:
        combo = combo_index(*theirs)
        suitless = (np.bincount(CLASS_OF, posterior) / np.maximum(possible, 1))[CLASS_OF]
        held = int(CLASS_OF[combo])
        bits = [showdowns.bits(weights, combo, gone) for weights in (classic, learned, suitless)]
    return (
        ACTIONS.index(decision.action), rank, results[free].mean(), category_weights(posterior), results @ posterior,
        held, possible, *bits,
    )  # fmt: skip
