"""Locks as a player states them, such as "never folds top pair". A ValueError is fit to show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from theread.engine.arrays import Bools, Weights
from theread.engine.combos import COMBOS
from theread.equity.notation import parse_range
from theread.poker import cards
from theread.ranges.hand_classes import HAND_CLASSES, hand_classes
from theread.solver.postflop import Game, Lock, Path
from theread.solver.walk import Option, points

How: TypeAlias = Literal["never", "always", "share", "as now", "as read"]
# Each of these stands for several of HAND_CLASSES, from the first that it names to the second.
_SPANS = {
    "Two pair or better": (HAND_CLASSES[0], "Two pair"),
    "Top pair or better": (HAND_CLASSES[0], "Top pair, weak kicker"),
    "Top pair": ("Top pair, top kicker", "Top pair, weak kicker"),
    "Any draw": ("Combo draw", "Gutshot"),
    "Less than a pair": ("Combo draw", "Air"),
}
CLASSES = {name: range(HAND_CLASSES.index(a), HAND_CLASSES.index(b) + 1) for name, (a, b) in _SPANS.items()} | {
    name: range(place, place + 1) for place, name in enumerate(HAND_CLASSES)
}


@dataclass(frozen=True, eq=False)
class Rule:
    """It holds for the hands of its classes and of its typed range. With neither, it holds for all."""

    path: Path
    how: How
    actions: tuple[int, ...] = ()
    classes: tuple[str, ...] = ()
    typed: str = ""
    share: float = 0.0  # Several actions divide it equally.
    strategy: Weights | None = None  # It is by [action, combo] for "as now", and by combo for "as read".

    def hands(self, board: tuple[int, ...]) -> Bools:
        if not self.classes and not self.typed.strip():
            return np.ones(len(COMBOS), dtype=bool)
        chosen = np.isin(hand_classes(board), [place for name in self.classes for place in CLASSES[name]])
        return chosen | (parse_range(self.typed) > 0) if self.typed.strip() else chosen


def choices(options: Sequence[Option]) -> dict[tuple[int, ...], str]:
    """Name what a rule can be about: each action, and all the sizes together."""
    sized = tuple(place for place, option in enumerate(options) if option.size)
    each: dict[tuple[int, ...], str] = {(place,): option.name for place, option in enumerate(options)}
    return each | ({sized: f"{options[-1].kind.title()}, any size"} if len(sized) > 1 else {})


def locked(game: Game, rules: Sequence[Rule]) -> Game:
    """Where two rules cannot both hold for a hand, the later one does."""
    locks: dict[Path, Lock] = {}
    for rule in rules:
        point = points(game, rule.path)[-1]
        shape, hands = (len(point.options), len(COMBOS)), rule.hands(point.cards)
        if not (hands * game.weights[point.player] * (hand_classes(point.cards) >= 0)).any():
            raise ValueError("a lock names only hands that are not in the player's range")
        lock = locks.setdefault(rule.path, Lock(rule.path, np.zeros(shape), np.ones(shape, dtype=bool)))
        fixed, allowed = lock.fixed[:, hands], lock.allowed[:, hands]
        named = np.isin(np.arange(shape[0]), rule.actions)
        if rule.how == "as now" and rule.strategy is not None:
            fixed[:], allowed[:] = np.nan_to_num(rule.strategy[:, hands]), True
        elif rule.how == "always":
            fixed[:], allowed[:] = 0, named[:, None]
        elif named.all():
            raise ValueError("that would leave these hands nothing else to do")
        else:
            share = rule.share * (rule.how == "share") if rule.strategy is None else rule.strategy[hands]
            fixed[named], allowed[named] = share / named.sum(), False
            fixed[~named] *= np.minimum((1 - share) / np.maximum(fixed[~named].sum(axis=0), 1e-300), 1)
            allowed[~named] |= ~allowed.any(axis=0)
        lock.fixed[:, hands], lock.allowed[:, hands] = fixed, allowed
    return replace(game, locks=tuple(locks.values()))


def spell_rule(game: Game, rule: Rule, names: Sequence[str]) -> str:
    """Give such as "After check, bet 4, BB never folds with top pair"."""
    *before, point = points(game, rule.path)
    steps = [
        cards.NAMES[step] if each.kind == "deal" else each.options[step].name.lower()
        for each, step in zip(before, rule.path, strict=True)
    ]
    hands = " or ".join([name.lower() for name in rule.classes] + [rule.typed.strip()[:60]] * bool(rule.typed.strip()))
    verb, _, rest = choices(point.options).get(rule.actions, "").lower().replace(",", "").partition(" ")
    act = "goes all in" if verb == "all" else verb + "s" + f" {rest}" * bool(rest and verb != "call")
    does = {
        "as now": "keeps to one strategy",
        "as read": f"{act} as often as the read says",
        "share": f"{act} {rule.share:.0%} of the time",
    }.get(rule.how, f"{rule.how} {act}")
    where = f"After {', '.join(steps)}" if steps else "At the start"
    every = "any hand" if rule.strategy is None else "each hand"
    return f"{where}, {names[point.player]} {does} with {hands or every}"
