"""A solved spot for programs: its values, and each decision as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from theread.engine.combos import COMBO_NAMES
from theread.poker import cards
from theread.ranges.hand_classes import HAND_CLASSES, hand_classes
from theread.solver.postflop import Path, Solver
from theread.solver.running import share_of_pot
from theread.solver.typed import PLAYERS, TypedSpot
from theread.solver.walk import hands_at, points, view_at


@dataclass(frozen=True, slots=True)
class Solution:
    ev: tuple[float, float]  # OOP's and IP's
    exploitability: float  # percent of the pot
    iterations: int
    _solver: Solver = field(repr=False)

    def strategy(self, *line: str) -> pd.DataFrame:
        """Give a row for each combo and action of whoever acts after a line, as in "Check", "Bet 5", "Call", "7h"."""
        game, path = self._solver.game, self._path(line)
        if (point := points(game, path)[-1]).kind != "decision":
            raise ValueError("a card comes next" if point.kind == "deal" else "the betting is over after that line")
        hands = hands_at(game.tree, view_at(self._solver, path), point.player)
        held, classes = np.flatnonzero(hands.weights > 0), hand_classes(hands.cards)
        rows = [
            (
                PLAYERS[point.player], COMBO_NAMES[combo], HAND_CLASSES[classes[combo]], hands.weights[combo],
                hands.equities[combo], option.name, hands.strategy[action, combo], hands.action_values[action, combo],
            )
            for combo in held[classes[held] >= 0].tolist()
            for action, option in enumerate(point.options)
        ]  # fmt: skip
        return pd.DataFrame(rows, columns=["player", "combo", "holding", "weight", "equity", "action", "share", "ev"])

    def _path(self, line: Sequence[str]) -> Path:
        path: Path = ()
        for said in line:
            point = points(self._solver.game, path)[-1]
            names = [option.name.lower() for option in point.options]
            found = [at for at, name in enumerate(names) if f"{name} ".startswith(f"{said.strip().lower()} ")]
            if point.kind == "deal":
                found = [card for card in cards.parse(said) if card not in point.cards]
            if len(found) != 1:
                listed = "a new card" if point.kind == "deal" else " or ".join(names) or "nothing"
                raise ValueError(f"{said[:40]!r} cannot come there; {listed} can")
            path = (*path, found[0])
        return path


def solve(
    board: str,
    oop: str,
    ip: str,
    pot: float,
    stack: float,
    bets: str = "50,100",
    raises: str = "100",
    target: float = 0.5,
    rake: float = 0,
    rake_cap: float | None = None,
    threads: int = 1,
) -> Solution:
    """Take what ``theread solve`` does. A ValueError says what is wrong, or that the tree would not fit in memory."""
    wanted = share_of_pot(target)
    game = TypedSpot(board, oop, ip, pot, stack, (bets,) * 3, (raises,) * 3, rake=rake, cap=rake_cap).game()
    game.require_room(None)
    solver = Solver(game, threads)
    report = solver.solve(wanted)
    first, second = solver.values()
    return Solution((first, second), 100 * max(report.exploitability, 0), report.rounds, solver)
