"""The final range of one player in each hand of a file that is not stored."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from theread.equity.combos import CLASS_NAMES, CLASS_OF, COMBO_NAMES, Weights
from theread.importers import sources
from theread.importers.entries import Entry, Refusal
from theread.importers.formats import translate
from theread.poker.hand import Hand
from theread.ranges.categories import CATEGORY_LABELS, category_weights
from theread.ranges.model import RangeModel
from theread.ranges.reading import NoRangeError, final_posterior


class FinalRead(NamedTuple):
    number: str
    player: str
    weights: Weights

    def by_combo(self) -> dict[str, float]:
        """Without those that the board blocks."""
        return {name: weight for name, weight in zip(COMBO_NAMES, self.weights.tolist(), strict=True) if weight}

    def by_category(self) -> dict[str, float]:
        return dict(zip(CATEGORY_LABELS, category_weights(self.weights).tolist(), strict=True))

    def likeliest(self, count: int) -> dict[str, float]:
        shares = np.bincount(CLASS_OF, self.weights)
        return {CLASS_NAMES[index]: float(shares[index]) for index in np.argsort(-shares, kind="stable")[:count]}


def read_file(path: Path, model: RangeModel, player: str | None = None) -> Iterator[FinalRead | Refusal]:
    for entry in sources.entries([path]):
        hand = translate(entry) if isinstance(entry, Entry) else entry
        if isinstance(hand, Refusal):
            yield hand
        elif isinstance(hand, Hand):
            try:
                yield _read(hand, model, player)
            except NoRangeError as error:
                yield Refusal(entry.file, entry.line, str(error))


def _read(hand: Hand, model: RangeModel, player: str | None) -> FinalRead:
    names = [seat.name for seat in hand.seats]
    if player is not None and player not in names:
        raise NoRangeError(f"{player} is not in this hand")
    seat, weights = final_posterior(hand, model, None if player is None else names.index(player))
    return FinalRead(hand.number, names[seat], weights)
