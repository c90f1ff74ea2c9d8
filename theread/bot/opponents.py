"""Who can sit in a match: a version of the bot, a scripted player, a clone, or a user's class."""

import importlib
import math
import runpy
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import numpy as np

from theread.bot.deals import BIG_BLIND, CHIP
from theread.bot.play import Chair, Play, Turn
from theread.bot.records import Strategy
from theread.bot.seated import SeatedBot
from theread.bot.strength import StrengthTables, assess
from theread.bot.styles import POOL, UNSEEN, play_style, styled
from theread.bot.versions import Bot
from theread.engine.betting import FOLDS
from theread.engine.combos import cards_of, combo_index
from theread.engine.draws import uniform
from theread.poker.view import decisions
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import Player
from theread.simulator.dealer import CALL, FOLD, Move, Policy
from theread.simulator.styles import STYLES, styled_policy

SIMULATED = {f"simulator-{name}": style for name, style in STYLES.items()}  # These play hold'em only.


@dataclass(frozen=True)
class Opponent:
    name: str
    seat: Callable[[int], Chair]  # It is given a seed.
    faults: Counter[str] = field(default_factory=Counter)  # Each of these was played as a check or a fold.
    remembers: bool = False  # It keeps no cards from hand to hand, so one chair may serve all the seatings of a deal.


def opponent_names(game: str) -> list[str]:
    return ["rules", "bot", *POOL, *UNSEEN, *(SIMULATED if game == "holdem" else ())]


def strategy_of(bot: Bot, name: str) -> Strategy:
    return styled((POOL | UNSEEN)[name]) if name in POOL | UNSEEN else bot.only(["rules"]).strategy()


def bot_opponent(name: str, bot: Bot) -> Opponent:
    return Opponent(name, lambda seed: SeatedBot(bot), remembers=True)


def named_opponent(bot: Bot, name: str) -> Opponent:
    """The name is one of `opponent_names`, or a class given as ``FILE.py:CLASS`` or ``MODULE:CLASS``."""
    faults, key = Counter[str](), name.lower()
    if key not in opponent_names(bot.game):
        if ":" not in name:
            known = ", ".join(opponent_names(bot.game))
            raise ValueError(f"there is no opponent {name!r}; choose clone:PLAYER, FILE.py:CLASS, or one of: {known}")
        make = _users_class(name)
        return Opponent(name.rpartition(":")[2], lambda seed: _Scripted(make(), faults), faults)
    if key in SIMULATED:
        return Opponent(key, lambda seed: _Scripted(styled_policy(SIMULATED[key], Random(seed)), faults), faults)
    if key in ("bot", "rules"):
        return bot_opponent(key, bot if key == "bot" else bot.only(["rules"]))
    return Opponent(key, lambda seed: Styled(bot.tables, strategy_of(bot, key)))


def clone(game: str, model: LearnedModel, player: Player) -> Opponent:
    """It acts with the probabilities that the range model gives this player for the cards that it holds."""
    if game != "holdem":
        raise ValueError("clones play hold'em only, as the range model does")

    class Clone(Chair):
        def choose(self, turn: Turn) -> float:
            spot, line = turn.play.spot, decisions(turn.play.so_far())
            combo = np.array([[combo_index(*cards_of(turn.hole))]])
            probabilities, legal, amounts = model.policies([line], [spot], [player], combo)
            (classes,) = np.nonzero(legal[0])
            reach = np.cumsum(probabilities[0, 0, classes], dtype=np.float64)
            picked = classes[np.searchsorted(reach, uniform(turn.seed, 0) * reach[-1])]
            move = (FOLD, CALL)[picked] if picked < 2 else Move("raise", spot.bet + amounts[0, picked])
            return _amount(turn.play, move)

    return Opponent(f"clone of {player.name}", lambda seed: Clone())


@dataclass
class Styled(Chair):
    tables: StrengthTables
    strategy: Strategy

    def choose(self, turn: Turn) -> float:
        if not turn.strength.ready:
            assess(self.tables, turn.hole, turn.play.shown, turn.play.table.street, turn.strength)
        return play_style(self.strategy, turn.play.state, turn.strength, turn.seed)


@dataclass
class _Scripted(Chair):
    policy: Policy
    faults: Counter[str]

    def choose(self, turn: Turn) -> float:
        spot = turn.play.spot
        limits = turn.play.table.raise_range(spot.seat)
        try:
            said = self.policy(cards_of(turn.hole), spot, limits and (limits[0] / BIG_BLIND, limits[1] / BIG_BLIND))
            move = Move(said) if isinstance(said, str) else Move(*said)
            if move.kind not in ("fold", "check", "call", "bet", "raise") or not math.isfinite(move.to):
                raise ValueError(f"{said!r} is not a move")
            return _amount(turn.play, move)
        except Exception as error:  # noqa: BLE001 (a user's code can raise anything, and the match goes on)
            self.faults[f"{type(error).__name__}: {error}"[:200] if len(self.faults) < 20 else "other errors"] += 1
            return _amount(turn.play, FOLD)


def _amount(play: Play, move: Move) -> float:
    """As the simulator's dealer does, bring a raise into the legal range."""
    table, seat = play.table, play.state.actor
    if move.kind in ("bet", "raise") and (limits := table.raise_range(seat)):
        return min(max(round(move.to * BIG_BLIND / CHIP) * CHIP, limits[0]), limits[1]) - table.bets[seat]
    return FOLDS if move.kind in ("fold", "check") and table.to_call(seat) else table.to_call(seat)


def _users_class(name: str) -> Callable[[], Policy]:
    source, _, wanted = name.rpartition(":")
    try:
        is_file = source.lower().endswith(".py")
        found = runpy.run_path(str(Path(source).expanduser())) if is_file else vars(importlib.import_module(source))
        make: Callable[[], Policy] | None = found.get(wanted)
        usable = make is not None and callable(make())
    except Exception as error:  # noqa: BLE001 (as above)
        raise ValueError(f"cannot load {name}: {type(error).__name__}: {error}") from None
    if make is None or not usable:
        raise ValueError(f"{source} has no class {wanted!r} with a method __call__(self, hole, spot, raise_range)")
    return make
