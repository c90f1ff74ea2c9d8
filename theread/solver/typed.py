"""A spot as a player types it, and the game that it stands for. A ValueError is fit to show."""

import re
from dataclasses import dataclass, replace

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.betting import FOLDS
from theread.engine.combos import CLASS_OF, unblocked
from theread.equity.notation import RangeError, format_range, parse_range
from theread.poker import cards
from theread.solver.postflop import Game
from theread.solver.tree import Rake, Sizes, build_tree, opening

PLAYERS = ("OOP", "IP")
DEEPEST = 1000  # pots. Beyond this, 32-bit values would lose the first pot beside the last.
_ALL_IN = 1e9  # So many pots reach any stack.
_NUMBER = r"[0-9]{1,12}(?:\.[0-9]{0,12})?|\.[0-9]{1,12}"


@dataclass(frozen=True)
class TypedSpot:
    board: str
    oop: str
    ip: str
    pot: float
    stack: float  # This is the effective stack behind.
    bets: tuple[str, ...]  # These two are for the flop, the turn and the river, each in percent, as in "33, 75".
    raises: tuple[str, ...]
    line: str = ""  # The first street's tree also holds this line, as in "check, bet 4.5, raise 14".
    rake: float = 0.0  # percent
    cap: float | None = None
    quick: bool = False  # The later streets are grouped.

    def game(self) -> Game:
        board = cards.parse(self.board)
        if not 3 <= len(board) <= 5:
            raise ValueError("the board is three to five cards, such as Kh7d2c")
        for name, amount in (("pot", self.pot), ("stack", self.stack)):
            if not 0.01 <= amount <= 1e12:
                raise ValueError(f"the {name} must be from 0.01 to a million million")
        if self.stack > DEEPEST * self.pot:
            raise ValueError(f"the stack may be at most {DEEPEST:,} times the pot")
        if not 0 <= self.rake < 100:
            raise ValueError("the rake is a percentage, from 0 to under 100")
        if not (self.cap is None or self.cap >= 0):
            raise ValueError("the rake's cap must be 0 or more")
        ranges = [_range(name, text, board) for name, text in zip(PLAYERS, (self.oop, self.ip), strict=True)]
        sizes = [Sizes(_shares(self.bets[street]), _shares(self.raises[street])) for street in range(len(board) - 3, 3)]
        rake, line = Rake(self.rake / 100, np.inf if self.cap is None else float(self.cap)), self._amounts()
        grouped = self.quick and len(board) < 5
        tree = build_tree(opening(len(board) - 2, self.pot, self.stack), sizes, rake, line, grouped)
        if len(tree.on_line()) <= len(line):
            raise ValueError("the line to include goes on after the betting on its street has ended")
        return Game(tree, board, ranges, runouts="fine" if grouped else "all")

    def same_betting(self, other: "TypedSpot") -> bool:
        """Say whether a path means the same in both."""
        return replace(other, oop=self.oop, ip=self.ip, rake=self.rake, cap=self.cap, quick=self.quick) == self

    def _amounts(self) -> list[float]:
        """Give what each action of the line adds to the pot."""
        amounts, own, other = [], 0.0, 0.0
        for said in filter(None, map(str.strip, self.line.lower().split(","))):
            sized = re.fullmatch(rf"{'raise(?: to)?' if other else 'bet'} +({_NUMBER})", said)
            if sized and (total := min(float(sized[1]), self.stack)) >= min(2 * other - own - 0.02, self.stack):
                fits = total > other
            else:
                total, fits = other, said in (("call", "fold") if other else ("check",))
            if not fits:
                raise ValueError(f"{said[:40]!r} cannot come there in a line, such as: check, bet 4.5, raise 14, call")
            amounts.append(FOLDS if said == "fold" else total - own)
            own, other = other, total
        return amounts


def brief_text(weights: Weights, board: tuple[int, ...]) -> str:
    """Spell weights from 0 to 1. A blocked combo takes the largest in its class, or it would split the class."""
    free, largest = unblocked(board), np.zeros(CLASS_OF.max() + 1)
    np.maximum.at(largest, CLASS_OF, weights * free)
    even = np.bincount(CLASS_OF, free & (weights != largest[CLASS_OF])) == 0
    return format_range(np.where(free, weights, (largest * even)[CLASS_OF]))


def spell_amount(amount: float) -> str:
    return f"{round(amount, 2) + 0:,.2f}".rstrip("0").rstrip(".")


def _range(player: str, text: str, board: tuple[int, ...]) -> Weights:
    try:
        weights = parse_range(text)
    except RangeError as error:
        raise RangeError(f"{player}'s range: {error}") from None
    if not (weights * unblocked(board)).any():
        raise RangeError(f"every hand in {player}'s range needs a card of the board")
    return weights


def _shares(text: str) -> tuple[float, ...]:
    shares = []
    for word in re.sub("all[- ]?in", "all-in", text.lower()).replace(",", " ").split():
        number = re.fullmatch(f"({_NUMBER})%?", word)
        if word != "all-in" and not (number and float(number[1]) >= 1):
            raise ValueError(f"{word[:40]!r} is not a size; give percentages of the pot from 1 up, as in 33,75,all-in")
        shares.append(float(number[1]) / 100 if number else _ALL_IN)
    return tuple(dict.fromkeys(shares))
