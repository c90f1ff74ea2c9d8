"""Ranges made ready to draw, and a player's average range for each action over a sample of their hands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from sqlalchemy import Engine

from theread.equity.combos import CLASS_NAMES, CLASS_OF, Weights, combo_index
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.hand import STREETS, Hand
from theread.ranges.categories import CATEGORY_LABELS, category_weights
from theread.ranges.model import RangeModel
from theread.ranges.reading import posteriors
from theread.replay.models import current_model
from theread.reports.filters import Filters
from theread.reports.hands import sample_hands

SAMPLE = 1000  # hands


class Cell(NamedTuple):
    name: str
    share: float  # of the whole range
    heat: float  # the weight of each of its possible combos, where the likeliest cell's is 1


@dataclass(slots=True)
class LineRange:
    """What a player holds after taking one line on one street."""

    street: str
    line: str
    hands: int = 0
    weights: Weights = field(default_factory=lambda: np.zeros(1326))  # the mean of the hands' posteriors
    shown: Counter[str] = field(default_factory=Counter)  # the holdings that the histories reveal, by class


def grid(weights: Weights) -> list[Cell]:
    """The 169 classes in rows, suited above the diagonal. Heat is by combo, or offsuit hands would always glow."""
    shares = np.bincount(CLASS_OF, weights / weights.sum())
    each = shares / np.maximum(np.bincount(CLASS_OF, weights > 0), 1)
    return list(map(Cell, CLASS_NAMES, shares.tolist(), (each / each.max()).tolist()))


def category_shares(weights: Weights) -> dict[str, float]:
    return dict(zip(CATEGORY_LABELS, category_weights(weights / weights.sum()).tolist(), strict=True))


def likeliest_combos(weights: Weights, share: float = 0.9) -> int:
    """The fewest combos that hold this much of the range."""
    return int(np.searchsorted(np.cumsum(np.sort(weights)[::-1]), share * weights.sum() - 1e-12)) + 1


def class_name(holding: str) -> str | None:
    """``AKs`` for ``AhKh``; None unless both cards are known."""
    known = cards.known(holding)
    return CLASS_NAMES[CLASS_OF[combo_index(*known)]] if len(known) == 2 == len(holding) // 2 else None


def player_ranges(db: Engine, filters: Filters) -> tuple[int, list[LineRange]]:
    """The size of a seeded sample of the filtered player's hold'em hands, and each line taken in it."""
    if filters.game not in (None, HOLDEM.key):
        return 0, []
    sample = sample_hands(db, replace(filters, game=HOLDEM.key), SAMPLE)
    return len(sample), line_ranges(sample, current_model(db))


def line_ranges(sample: Sequence[tuple[Hand, int]], model: RangeModel) -> list[LineRange]:
    """A hand counts once for a line, at the first time that the seat takes it on that street."""
    found: dict[tuple[int, int], LineRange] = {}
    for hand, seat in sample:
        taken: dict[tuple[int, int], Weights] = {}
        for decision, ranges in zip(view.decisions(hand), posteriors(hand, model), strict=True):
            if decision.spot.seat == seat:
                taken.setdefault((decision.spot.street, view.LINES.index(decision.line)), ranges[seat])
        for (street, line), weights in taken.items():
            entry = found.setdefault((street, line), LineRange(STREETS[street], view.LINES[line]))
            entry.hands += 1
            entry.weights += (weights - entry.weights) / entry.hands
            if name := class_name(hand.seats[seat].cards):
                entry.shown[name] += 1
    return [found[key] for key in sorted(found)]
