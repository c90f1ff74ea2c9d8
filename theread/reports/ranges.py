"""Ranges made ready to draw, and a player's average range for each action over a sample of their hands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from sqlalchemy import Engine

from theread.equity.combos import CLASS_NAMES, CLASS_OF, COMBO_NAMES, Weights, combo_index, unblocked
from theread.equity.notation import format_range
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.hand import STREETS, Hand
from theread.ranges.categories import CATEGORY_LABELS, category_weights
from theread.ranges.learned.made_hands import holding_classes, holding_shares
from theread.ranges.model import RangeModel, players_of
from theread.reports.filters import Filters
from theread.reports.hands import sample_hands

SAMPLE = 1000  # hands
HOLDING_LABELS = ("Value", "Draws", "Air")


class Combo(NamedTuple):
    name: str
    cell: str
    share: float
    kind: str  # one of HOLDING_LABELS; empty before the flop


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


def combo_weights(weights: Weights, board: Sequence[int]) -> list[Combo]:
    """Every combo that the range holds, the likeliest first."""
    kinds, shares = holding_classes(tuple(board)) if 3 <= len(board) <= 5 else None, weights / weights.sum()
    return [
        Combo(COMBO_NAMES[i], CLASS_NAMES[CLASS_OF[i]], shares[i], "" if kinds is None else HOLDING_LABELS[kinds[i]])
        for i in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist()
    ]


def made_shares(weights: Weights, board: Sequence[int]) -> dict[str, float]:
    """Value, draws and air, of the part of a range that the board leaves; empty before the flop."""
    if not 3 <= len(board) <= 5:
        return {}
    shares = holding_shares(weights * unblocked(board), board)
    return dict(zip(HOLDING_LABELS, (shares / shares.sum()).tolist(), strict=True))


def range_text(weights: Weights, by_class: bool = False) -> str:
    """In standard notation, with the likeliest combo at 1: in steps of 0.01, or of 0.05 for whole classes."""
    if by_class:
        weights = (np.bincount(CLASS_OF, weights) / np.bincount(CLASS_OF))[CLASS_OF]
    steps = 20 if by_class else 100
    return format_range(np.rint(steps * weights / weights.max()) / steps)


def player_ranges(db: Engine, filters: Filters, model: RangeModel) -> tuple[int, list[LineRange]]:
    """The size of a seeded sample of the filtered player's hold'em hands, and each line taken in it."""
    if filters.game not in (None, HOLDEM.key):
        return 0, []
    sample = sample_hands(db, replace(filters, game=HOLDEM.key), SAMPLE)
    return len(sample), line_ranges(sample, model)


def line_ranges(sample: Sequence[tuple[Hand, int]], model: RangeModel) -> list[LineRange]:
    """A hand counts once for a line, at the first time that the seat takes it on that street."""
    found: dict[tuple[int, int], LineRange] = {}
    for hand, seat in sample:
        decisions, players = view.decisions(hand), players_of(hand)
        own = [index for index, decision in enumerate(decisions) if decision.spot.seat == seat]
        if not own:
            continue
        ranges = model.prior(players[seat]) * model.likelihoods(decisions[: own[-1] + 1], players)[own].cumprod(axis=0)
        taken: dict[tuple[int, int], Weights] = {}
        for index, weights in zip(own, ranges, strict=True):
            spot, line = decisions[index].spot, view.LINES.index(decisions[index].line)
            taken.setdefault((spot.street, line), weights * unblocked(spot.board) if spot.board else weights)
        for (street, line), weights in taken.items():
            if (street, line) not in found:
                found[street, line] = LineRange(STREETS[street], view.LINES[line])
            entry = found[street, line]
            entry.hands += 1
            entry.weights += (weights / weights.sum() - entry.weights) / entry.hands
            if name := class_name(hand.seats[seat].cards):
                entry.shown[name] += 1
    return [found[key] for key in sorted(found)]
