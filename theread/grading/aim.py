"""An aim is the kind of spot that a drill asks for, or that a habit is found in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from theread.engine.arrays import Bools
from theread.engine.combos import CLASS_NAMES, CLASS_OF, combo_index
from theread.poker.hand import STREETS
from theread.poker.positions import POSITIONS, seat_positions
from theread.poker.view import Spot
from theread.ranges.hand_classes import HAND_CLASSES, hand_classes

if TYPE_CHECKING:
    import pandas as pd


class Group(NamedTuple):
    words: str
    members: tuple[str, ...]


def _from_to(first: str, last: str) -> tuple[str, ...]:
    return HAND_CLASSES[HAND_CLASSES.index(first) : HAND_CLASSES.index(last) + 1]


SEATS = seat_positions(6)  # Spots are dealt at this table.
SIDES = {"in": "in position", "out": "out of position"}
SEAT_GROUPS = {
    "not-bb": Group("outside the big blind", POSITIONS[:-1]),
    "early": Group("from early seats", POSITIONS[:-4]),
    "late": Group("from the cutoff and button", ("CO", "BTN")),
    "blinds": Group("from the blinds", ("SB", "BB")),
}
# A line is what the actor faces on this street.
PREFLOP_LINES = {
    "first-in": "first in", "limpers": "after limpers", "open": "facing an open", "3-bet": "facing a 3-bet",
    "4-bet": "facing a 4-bet or more",
}  # fmt: skip
LINES = PREFLOP_LINES | {
    "initiative": "as the last aggressor", "unbet": "without the initiative", "bet": "facing a bet",
    "raise": "facing a raise",
}  # fmt: skip
PREFLOP_HOLDINGS = {
    "pocket": Group("with pocket pairs", tuple(name for name in CLASS_NAMES if len(name) == 2)),
    "suited": Group("with suited hands", tuple(name for name in CLASS_NAMES if name.endswith("s"))),
    "offsuit": Group("with offsuit hands", tuple(name for name in CLASS_NAMES if name.endswith("o"))),
    "big": Group("with big hands", ("AA", "KK", "QQ", "JJ", "TT", "AKs", "AKo", "AQs", "AQo")),
}
LATER_HOLDINGS = {
    "value": Group("with top pair or better", _from_to("Full house or better", "Top pair, weak kicker")),
    "strong": Group("with two pair or better", _from_to("Full house or better", "Two pair")),
    "pair": Group("with a pair", _from_to("Overpair", "Weak pair")),
    "top-pair": Group("with top pair or an overpair", _from_to("Overpair", "Top pair, weak kicker")),
    "weak-pair": Group("with a middle or weak pair", _from_to("Middle pair", "Weak pair")),
    "no-pair": Group("with no pair", _from_to("Combo draw", "Air")),
    "draw": Group("with a draw", _from_to("Combo draw", "Gutshot")),
    "air": Group("with no pair and no draw", _from_to("Plays the board", "Air")),
}
HOLDINGS = PREFLOP_HOLDINGS | LATER_HOLDINGS


@dataclass(frozen=True, slots=True)
class Aim:
    """None lets everything through."""

    street: int | None = None  # 0 for preflop
    facing_bet: bool | None = None
    price: tuple[float, float] | None = None  # There is a bet to face, and the required equity is between these.
    position: str | None = None  # It is a position's name, or a key of SIDES or SEAT_GROUPS.
    line: str | None = None  # a key of LINES
    holding: str | None = None  # a key of HOLDINGS

    @property
    def positions(self) -> tuple[str, ...]:
        if self.position in SEAT_GROUPS:
            return SEAT_GROUPS[self.position].members
        return (self.position,) if self.position in POSITIONS else POSITIONS

    def admits(self, spot: Spot, hole: tuple[int, int] | None = None) -> bool:
        """With no cards given, any holding passes."""
        return (
            self.street in (None, spot.street)
            and self.facing_bet in (None, spot.to_call > 0)
            and (not self.price or (spot.to_call > 0 and self.price[0] <= spot.required_equity <= self.price[1]))
            and spot.position in self.positions
            and self.position != ("out" if in_position(spot) else "in")
            and self.line in (None, line_of(spot))
            and (not (self.holding and hole) or holding_of(hole, spot.board) in HOLDINGS[self.holding].members)
        )

    def rows(self, decisions: "pd.DataFrame") -> Bools:
        """Mark the graded decisions that it admits."""
        passes = decisions["position"].isin(self.positions).to_numpy(copy=True)
        for name in ("street", "facing_bet", "line"):
            if (wanted := getattr(self, name)) is not None:
                passes &= (decisions[name] == wanted).to_numpy()
        if self.price:
            passes &= (
                decisions["facing_bet"].astype(bool) & decisions["required_equity"].between(*self.price)
            ).to_numpy()
        if self.position in SIDES:
            passes &= decisions["in_position"].to_numpy(bool) == (self.position == "in")
        if self.holding:
            passes &= decisions["holding"].isin(HOLDINGS[self.holding].members).to_numpy()
        return np.asarray(passes)

    @property
    def where(self) -> str:
        """Put the position into words, which are empty for any."""
        if self.position in SEAT_GROUPS:
            return SEAT_GROUPS[self.position].words
        return SIDES.get(self.position, f"from the {self.position}") if self.position else ""

    def __str__(self) -> str:
        parts = [
            "" if self.street is None else STREETS[self.street],
            LINES[self.line]
            if self.line
            else {None: "", True: "facing a bet", False: "with no bet to face"}[self.facing_bet],
            f"needing {self.price[0]:.0%} to {self.price[1]:.0%}" if self.price else "",
            self.where,
            HOLDINGS[self.holding].words if self.holding else "",
        ]
        return ", ".join(filter(None, parts)) or "any spot"


def in_position(spot: Spot) -> bool:
    """Say whether the actor comes after the opponents from the flop on."""
    return spot.seat > max(spot.opponents)


def line_of(spot: Spot) -> str:
    if not spot.street:
        return ("limpers" if spot.callers else "first-in", "open", "3-bet", "4-bet")[min(spot.raises, 3)]
    return ("initiative" if spot.aggressor == spot.seat else "unbet", "bet", "raise")[min(spot.raises, 2)]


def holding_of(hole: tuple[int, int], board: tuple[int, ...]) -> str:
    """Give the class of hand: before the flop such as "AKs", and after it such as "Gutshot"."""
    combo = combo_index(*hole)
    return HAND_CLASSES[int(hand_classes(board)[combo])] if board else CLASS_NAMES[int(CLASS_OF[combo])]
