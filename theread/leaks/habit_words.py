"""A habit in a player's words."""

from typing import NamedTuple

from theread.grading.aim import HOLDINGS, Aim
from theread.poker.hand import STREETS
from theread.poker.unfinished import Choice

# A bet's size goes by the equity that a call needs. The bands meet at bets of 43% and 89% of the pot.
PRICES = {(0.0, 0.23): "small ", (0.23, 0.32): "medium ", (0.32, 1.0): "large "}
# These are by line before the flop, and then by what was done and what was better.
_BEFORE_THE_FLOP = {
    "first-in": (
        "fold hands that are worth playing first in", "limp hands that are not worth playing",
        "limp hands that are worth a raise", "open too loosely", "open hands that do better as a limp", "open",
    ),
    "limpers": (
        "fold too often behind limpers", "limp behind too loosely", "raise limpers too seldom",
        "raise limpers too loosely", "raise limpers with hands that do better without a raise", "raise limpers",
    ),
    "open": (
        "fold to opens too often", "call opens too loosely", "call opens with hands that are worth a 3-bet",
        "3-bet too loosely", "3-bet hands that do better as a call", "3-bet",
    ),
    "3-bet": (
        "fold to 3-bets too often", "call 3-bets too loosely", "call 3-bets with hands that are worth a 4-bet",
        "4-bet too loosely", "4-bet hands that do better as a call", "4-bet",
    ),
    "4-bet": (
        "fold to 4-bets and 5-bets too often", "call 4-bets and 5-bets too loosely",
        "call 4-bets with hands that are worth another raise", "raise 4-bets too loosely",
        "raise 4-bets with hands that do better as a call", "raise 4-bets",
    ),
}  # fmt: skip
_ORDER = (("fold", None), ("call", "fold"), ("call", "raise"), ("raise", "fold"), ("raise", "call"), ("raise", "raise"))


class Slip(NamedTuple):
    played: Choice
    best: Choice | None  # It is None where anything would have been better than the fold.
    larger: bool | None = None  # For a bet of the wrong size, this says which way it was wrong.

    def __str__(self) -> str:
        size = "" if self.larger is None else f", too {'large' if self.larger else 'small'}"
        return f"{self.played} for {self.best or 'going on'}{size}"


def played_word(aim: Aim, slip: Slip) -> str:
    """Give the action as a hand history names it."""
    return {"call": "check", "raise": "bet"}.get(slip.played, slip.played) if aim.facing_bet is False else slip.played


def title_of(aim: Aim, slip: Slip, exploit: bool = False) -> str:
    place, street = _ORDER.index(slip[:2]), STREETS[aim.street or 0]
    if not aim.street:
        does = _BEFORE_THE_FLOP[aim.line or "first-in"][place]
    elif aim.facing_bet:
        faced = f"{PRICES[aim.price] if aim.price else ''}{street} {'raises' if aim.line == 'raise' else 'bets'}"
        does = (
            f"fold too often to {faced}", f"call {faced} too loosely", f"raise {faced} too seldom",
            f"raise {faced} too loosely", f"raise {faced} where a call does better", f"raise {faced}",
        )[place]  # fmt: skip
    else:
        ways = {"initiative": " as the last aggressor", "unbet": " without the initiative"}.get(aim.line or "", "")
        check, bet = f"check the {street} too often{ways}", f"bet the {street} too often{ways}"
        does = (f"fold the {street} for free", "", check, "", bet, f"bet the {street}{ways}")[place]
    size = "" if slip.larger is None else f"too {'large' if slip.larger else 'small'}"
    parts = [does, size, aim.where, HOLDINGS[aim.holding].words if aim.holding else ""]
    return f"{'Against these opponents, you' if exploit else 'You'} {' '.join(filter(None, parts))}"
