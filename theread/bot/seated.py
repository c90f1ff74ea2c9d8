"""The bot in a chair. It always has a legal answer, and keeps count of what went wrong and how long it took."""

from collections import Counter
from functools import lru_cache, partial
from time import thread_time

import numpy as np

from theread.bot.deals import STACK, deal, hand_of, open_table
from theread.bot.layers import decide
from theread.bot.play import Chair, Play, Turn
from theread.bot.records import Strategy, Working
from theread.bot.settings import LAYERS
from theread.bot.state import HandState
from theread.bot.strength import Strength, StrengthTables, assess
from theread.bot.versions import Bot
from theread.engine.arrays import Ints, Records
from theread.engine.betting import FOLDS
from theread.engine.draws import uniform
from theread.engine.jit import kernel
from theread.poker.table import Table


class SeatedBot(Chair):
    def __init__(self, bot: Bot) -> None:
        self.bot, self._strategy = bot, bot.strategy()
        self.fallbacks: Counter[str] = Counter()  # By layer, the one below had to answer so often.
        self.errors = self.decisions = 0
        self.seconds = self.slowest = 0.0  # These are processor time.
        self._missing = [layer for layer in bot.damaged if layer in bot.layers]
        self._strengths = lru_cache(maxsize=2)(partial(_strengths, bot.tables))
        # Loading the kernels is no part of any decision.
        opening = Play(hand_of(bot.game, open_table(bot.game, [STACK] * 2), ["", ""], [0, 0]))
        self.decide(opening, int(deal(bot.game, 2, 1, 0).holes[0, 0]), 0.0)
        self.fallbacks.clear()

    def consider(self, play: Play, holes: Ints, roll: float = 0.0) -> Records:
        """Give the `Working` that the actor would have with each of these holdings, which are masks."""
        workings = np.zeros(len(holes), Working.dtype)
        strengths = self._strengths(holes.tobytes(), play.shown, play.table.street)
        _decide_each(self._strategy, play.state, strengths, workings, roll)
        return workings

    def decide(self, play: Play, hole: int, roll: float) -> float:
        """Leave the reasons in `working`."""
        self.working: Working = self.consider(play, np.array([hole]), roll)[0]
        failed = self.working.failed.tolist()
        if self._missing or any(failed):
            self.fallbacks.update([*self._missing, *(name for name, bad in zip(LAYERS, failed, strict=True) if bad)])
        return float(self.working.amounts[self.working.choice])

    def choose(self, turn: Turn) -> float:
        started, table, seat = thread_time(), turn.play.table, turn.play.state.actor
        try:
            amount = self.decide(turn.play, turn.hole, uniform(turn.seed, 0))
        except (ArithmeticError, MemoryError):
            amount = float("nan")
        if not _is_legal(table, seat, amount):
            self.errors += 1
            amount = FOLDS if table.to_call(seat) else 0
        spent = thread_time() - started
        self.decisions, self.seconds, self.slowest = self.decisions + 1, self.seconds + spent, max(self.slowest, spent)
        return amount


def _strengths(tables: StrengthTables, holes: bytes, board: int, street: int) -> Records:
    masks = np.frombuffer(holes, np.int64).copy()
    _assess_each(tables, masks, board, street, found := np.zeros(len(masks), Strength.dtype))
    return found


@kernel
def _assess_each(tables: StrengthTables, holes: Ints, board: int, street: int, strengths: Records) -> None:
    for place in range(len(holes)):
        assess(tables, holes[place], board, street, strengths[place])


@kernel
def _decide_each(strategy: Strategy, state: HandState, strengths: Records, workings: Records, roll: float) -> None:
    for place in range(len(workings)):
        decide(strategy, state, strengths[place], workings[place], roll)


def _is_legal(table: Table, seat: int, amount: float) -> bool:
    owed = table.to_call(seat)
    if amount == owed or (amount == FOLDS and owed):
        return True
    limits = table.raise_range(seat)
    return limits is not None and limits[0] <= amount + table.bets[seat] <= limits[1]
