"""Who can sit in a match: a version of the bot, a scripted player, a clone, or a user's class."""

import importlib
import math
import runpy
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random

from theread.bot.clones import regulars
from theread.bot.deals import BIG_BLIND
from theread.bot.outsiders import OUTSIDERS
from theread.bot.play import Chair, Play, Turn
from theread.bot.records import Strategy
from theread.bot.seated import SeatedBot
from theread.bot.strength import StrengthTables, assess
from theread.bot.styles import ABOUT, POOL, UNSEEN, play_style, styled
from theread.bot.versions import Bot, load_bot
from theread.engine.betting import FOLDS
from theread.engine.combos import cards_of
from theread.simulator.dealer import FOLD, Move, Policy
from theread.simulator.styles import STYLES, styled_policy

_SIMULATED = {
    "nit": "plays few hands and seldom bluffs",
    "solid": "plays a standard tight and aggressive game",
    "station": "limps and calls far too much",
    "maniac": "raises and bluffs far too much",
}
# These were written apart from the bot and its training styles, and play hold'em only.
SEPARATE = OUTSIDERS | {
    f"simulator-{name}": (partial(styled_policy, STYLES[name]), f"A player of the samples, who {habit}.")
    for name, habit in _SIMULATED.items()
}
_VERSIONS = {"rules": "The bot with only its first layer.", "bot": "The bot with all its layers."}


@dataclass(frozen=True)
class Opponent:
    name: str
    seat: Callable[[int], Chair]  # It is given a seed.
    faults: Counter[str] = field(default_factory=Counter)  # Each of these was played as a check or a fold.
    remembers: bool = False  # It keeps no cards from hand to hand, so one chair may serve all the seatings of a deal.
    warnings: Sequence[str] = ()


def described(game: str) -> dict[str, str]:
    """Give each built-in player's name, and a sentence on how it plays."""
    if game != "holdem":
        return _VERSIONS | ABOUT
    clones = {name: each.about for name, each in regulars().items()}
    return _VERSIONS | {name: about for name, (_, about) in SEPARATE.items()} | ABOUT | clones


def bot_opponent(name: str, bot: Bot) -> Opponent:
    return Opponent(name, lambda seed: SeatedBot(bot), remembers=True)


def named_opponent(bot: Bot, name: str) -> Opponent:
    """The name is a `described` one, a folder from `bot learn`, or a class as ``FILE.py:CLASS`` or ``MODULE:CLASS``."""
    faults, key = Counter[str](), name.lower()
    if key not in described(bot.game):
        if Path(name, "params.json").is_file():
            other = load_bot(bot.game, Path(name))
            return replace(bot_opponent(Path(name).name, other), warnings=other.warnings)
        if ":" not in name:
            known = ", ".join(each for each in described(bot.game) if not each.startswith("regular-"))
            others = "clone:PLAYER, FILE.py:CLASS, a bot's folder"
            raise ValueError(f"there is no opponent {name!r}; choose {others}, or one of: {known}")
        make = _users_class(name)
        return Opponent(name.rpartition(":")[2], lambda seed: _Scripted(make(), faults), faults)
    if key in _VERSIONS:
        return bot_opponent(key, bot if key == "bot" else bot.only(["rules"]))
    if key in SEPARATE:
        return Opponent(key, lambda seed: _Scripted(SEPARATE[key][0](Random(seed)), faults), faults)
    if key in ABOUT:
        return Opponent(key, lambda seed: Styled(bot.tables, styled((POOL | UNSEEN)[key])))
    return Opponent(key, lambda seed: regulars()[key].clone)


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
    if move.kind in ("bet", "raise"):
        return play.raise_to(move.to)
    owed = play.table.to_call(play.state.actor)
    return FOLDS if move.kind in ("fold", "check") and owed else owed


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
