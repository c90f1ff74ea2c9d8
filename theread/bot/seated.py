"""The bot in a chair. It always has a legal answer, and keeps count of what went wrong and how long it took."""

from collections import Counter
from time import thread_time

import numpy as np

from theread.bot.deals import STACK, deal
from theread.bot.holdem.thinking import HoldemThinking
from theread.bot.layers import decide_each
from theread.bot.play import Chair, Play, Turn
from theread.bot.plo5.rules import Plo5Thinking
from theread.bot.records import Working
from theread.bot.settings import LAYERS
from theread.bot.sitting import Sitting
from theread.bot.versions import Bot
from theread.engine.arrays import Ints, Records, blank
from theread.engine.betting import FOLDS
from theread.engine.draws import uniform
from theread.poker.table import Table

_loaded: set[str] = set()  # The kernels of these games have been run.


class SeatedBot(Chair):
    def __init__(self, bot: Bot) -> None:
        self.bot, self.working, self._strategy = bot, blank(Working), bot.strategy()
        self.thinking = (HoldemThinking if bot.game == "holdem" else Plo5Thinking)(bot)
        self.fallbacks: Counter[str] = Counter()  # By layer, the one below had to answer so often.
        self.errors = self.decisions = 0
        self.seconds = self.slowest = 0.0  # These are processor time.
        self._missing = [layer for layer in bot.damaged if layer in bot.layers]
        self._workings = np.zeros(0, Working.dtype)
        if bot.game not in _loaded:  # Loading them is no part of any decision.
            _loaded.add(bot.game)
            sitting, deals = Sitting(bot.game, [[SeatedBot(bot), _Caller()]] * 2, STACK), deal(bot.game, 2, 3, 0)
            for index in range(3):
                sitting.play_hand(deals, index, 0)

    def consider(self, play: Play, holes: Ints, roll: float = 0.0) -> Records:
        """Give the `Working` that the actor would have with each of these masks. It lasts until the next call."""
        if len(holes) > len(self._workings):
            self._workings = np.zeros(len(holes), Working.dtype)
        workings = self._workings[: len(holes)]
        self.thinking.weigh(play, holes, workings)
        decide_each(self._strategy, workings, roll)
        return workings

    def decide(self, play: Play, hole: int, roll: float) -> float:
        """Leave the reasons in `working`."""
        self.working = self.consider(play, np.array([hole]), roll).copy()[0]
        failed = self.working.failed.tolist()
        if self._missing or any(failed):
            self.fallbacks.update([*self._missing, *(name for name, bad in zip(LAYERS, failed, strict=True) if bad)])
        return float(self.working.amounts[self.working.choice])

    def sit(self, seat: int, hole: int) -> None:
        self._seat, self._hole = seat, hole

    def look_back(self, play: Play, shown: list[int], net: float) -> None:
        started = thread_time()
        self.thinking.look_back(play, self._seat, self._hole, shown, net)
        self.seconds += thread_time() - started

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


class _Caller(Chair):
    def choose(self, turn: Turn) -> float:
        return turn.play.table.to_call(turn.play.state.actor)


def _is_legal(table: Table, seat: int, amount: float) -> bool:
    owed = table.to_call(seat)
    if amount == owed or (amount == FOLDS and owed):
        return True
    limits = table.raise_range(seat)
    return limits is not None and limits[0] <= amount + table.bets[seat] <= limits[1]
