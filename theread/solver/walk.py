"""A solved tree as a player reads it: the actions by name, and each player's hands at a node."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Array, Bools, Ints, Weights
from theread.engine.combos import CLASS_NAMES, CLASS_OF, COMBO_NAMES
from theread.equity.exact import each_versus_range
from theread.ranges.hand_classes import HAND_CLASSES, hand_classes
from theread.solver.postflop import Game, NodeView, Path, Solver, meeting
from theread.solver.tree import DEAL, FOLD, SHOWDOWN, Tree
from theread.solver.typed import brief_text, spell_amount

TRACE = 5e-4  # A combo with less weight than this is as good as out of a range.
RARE = 0.002  # The solver spends little on a line that is played less often than this.


class Option(NamedTuple):
    kind: str  # "fold", "check", "call", "bet" or "raise"
    name: str  # such as "Raise to 14"
    size: str  # such as "75%", of the pot


class Point(NamedTuple):
    """A node as the betting shows it."""

    kind: str  # "decision", "deal", "fold", "showdown", "all in" or, where the later streets are grouped, "rough"
    player: int  # This player acts, or has folded.
    cards: tuple[int, ...]
    pot: float
    options: list[Option]


class Group(NamedTuple):
    """Some of a range. The figures are means, and NaN where none of it gets here."""

    name: str
    combos: float
    possible: int  # So many of its combos can be dealt.
    share: float  # of the range
    strategy: Weights  # [action]
    action_values: Weights  # [action]
    value: float
    equity: float


def options(tree: Tree, node: int) -> list[Option]:
    here, found = tree.nodes[node], []
    owed = here["to_call"]
    for after in tree.nodes[tree.children(node)] if here["kind"] < FOLD else ():
        if after["amount"] < 0:
            found.append(Option("fold", "Fold", ""))
        elif after["amount"] <= owed:
            found.append(Option("call", f"Call {spell_amount(owed)}", "") if owed else Option("check", "Check", ""))
        else:
            verb = "All in" if after["all_in"] else "Raise to" if owed else "Bet"
            name = f"{verb} {spell_amount(here['bet'] + after['amount'])}"
            size = (after["amount"] - owed) / (here["pot"] + owed)
            found.append(Option("raise" if owed else "bet", name, f"{size:.0%}"))
    return found


def points(game: Game, path: Path) -> list[Point]:
    """Give each node along a path, from the root to the one that it leads to."""
    nodes, found = game.tree.nodes, []
    for depth, node in enumerate(game.follow(path)[0]):
        kind, cards = int(nodes["kind"][node]), game.follow(path[:depth])[1]
        name = "decision" if kind < FOLD else {FOLD: "fold", SHOWDOWN: "showdown", DEAL: "deal"}.get(kind, "rough")
        if name in ("showdown", "deal") and len(cards) < 5 and nodes["all_in"][node]:
            name = "all in"
        player = kind if kind < FOLD else int(nodes["kind"][nodes["parent"][node]])
        found.append(Point(name, player, cards, float(nodes["pot"][node]), options(game.tree, node)))
    return found


def walkable(game: Game, path: Path) -> Path:
    """Cut a path short where it leaves the tree, or the part of it that has real cards."""
    for depth in range(len(path)):
        try:
            if points(game, path[: depth + 1])[-2].kind in ("decision", "deal"):
                continue
        except ValueError:
            pass
        return path[:depth]
    return path


def line_path(tree: Tree) -> Path:
    """Give the path of the line that the tree was built with."""
    return tuple(node - int(tree.nodes["first"][tree.nodes["parent"][node]]) for node in tree.on_line()[1:])


def frequency(game: Game, view: NodeView) -> float:
    """Give how often the play comes this way when these cards do."""
    dealt = game.weights * (hand_classes(view.cards) >= 0)
    return float(view.ranges[0] @ meeting(view.ranges[1]) / max(dealt[0] @ meeting(dealt[1]), 1e-300))


@dataclass(frozen=True, eq=False)
class Hands:
    """One player's range at a node. Tables are by combo, and the strategy is empty unless the player is to act."""

    cards: tuple[int, ...]
    weights: Weights
    chances: Weights  # They sum to 1, and allow for the cards that the opponent's range holds.
    strategy: Weights
    action_values: Weights
    values: Weights
    equities: Weights

    def whole(self) -> Group:
        return self._groups(np.zeros(len(CLASS_OF), dtype=np.int64), ("All hands",))[0]

    def by_cell(self) -> list[Group]:
        """Give all 169, in the grid's order."""
        return self._groups(CLASS_OF, CLASS_NAMES)

    def by_class(self) -> list[Group]:
        return [group for group in self._groups(hand_classes(self.cards), HAND_CLASSES) if group.share >= TRACE]

    def by_combo(self, among: Bools) -> list[Group]:
        """List the combos that get here, the most valuable first."""
        here = np.flatnonzero(among & (self.weights > 0) & (self.weights >= TRACE * self.weights.max()))
        return [self.combo(combo) for combo in here[np.argsort(-self.values[here], kind="stable")].tolist()]

    def combo(self, combo: int) -> Group:
        return Group(
            COMBO_NAMES[combo], self.weights[combo], 1, self.chances[combo], self.strategy[:, combo],
            self.action_values[:, combo], self.values[combo], self.equities[combo],
        )  # fmt: skip

    def text(self, action: int | None = None) -> str:
        """Spell the range, or the part of it that takes an action, to three places. It is empty if there is none."""
        weights = (self.weights if action is None else self.weights * np.fmax(self.strategy[action], 0)).round(3)
        return brief_text(weights, self.cards) if weights.any() else ""

    def _groups(self, labels: Ints, names: tuple[str, ...]) -> list[Group]:
        free = hand_classes(self.cards) >= 0

        def sums(figures: Array) -> Weights:
            return np.asarray(np.bincount(labels[free], figures[free], len(names)), dtype=np.float64)

        def means(rows: Array) -> Weights:
            known = [sums(self.chances * ~np.isnan(row)) for row in rows]
            summed = [sums(self.chances * np.nan_to_num(row)) for row in rows]
            return np.reshape(np.divide(summed, np.where(known, known, np.nan)), (len(rows), len(names))).T

        values, equities = means(np.array([self.values, self.equities])).T
        counts = sums(self.weights).tolist(), sums(free).astype(int).tolist(), sums(self.chances).tolist()
        return list(map(Group, names, *counts, means(self.strategy), means(self.action_values), values, equities))


def view_at(solver: Solver, path: Path) -> NodeView:
    """Hands are valued as they are played, so that they add up. An action is valued with the best play after it."""
    return solver.at(path)._replace(values=solver.at(path, as_played=True).values)


def hands_at(tree: Tree, view: NodeView, player: int) -> Hands:
    weights, other = view.ranges[player], view.ranges[1 - player]
    chances = weights * meeting(other)
    rows = len(view.strategy) if tree.nodes["kind"][view.node] == player else 0
    equities = each_versus_range(other / other.max(), view.cards) if other.any() else np.full(len(other), np.nan)
    return Hands(
        view.cards, weights, chances / max(chances.sum(), 1e-300), view.strategy[:rows], view.action_values[:rows],
        view.values[player], equities,
    )  # fmt: skip
