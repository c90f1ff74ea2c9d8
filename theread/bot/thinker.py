"""The bot in a seat: it always has a legal answer, and keeps count of what went wrong and how long it took."""

from collections import Counter
from time import thread_time

from theread.bot.brain import Bot
from theread.bot.deals import STACK, deal, scenes_for
from theread.bot.layers import decide
from theread.bot.mind import MIND
from theread.bot.records import Record, blank
from theread.bot.scene import FOLDS, follow
from theread.bot.settings import LAYERS
from theread.bot.sight import SIGHT, look
from theread.poker.table import Table


class Thinker:
    def __init__(self, bot: Bot) -> None:
        self.bot, self.mind = bot, blank(MIND)
        self.fallbacks: Counter[str] = Counter()  # by layer: the decisions at which the one below had to answer
        self.errors = self.decisions = 0
        self.seconds = self.slowest = 0.0  # of processor time
        self._brain, self._eyes, self._sight, self._seen = bot.brain(), bot.eyes, blank(SIGHT), (0, 0)
        self._missing = [layer for layer in bot.damaged if layer in bot.layers]
        # Loading the kernels is no part of any decision.
        self.think(scenes_for(bot.game, [STACK] * 2)[0], int(deal(bot.game, 2, 1, 0).holes[0, 0]), 0, 0.0)
        self.fallbacks.clear()

    def think(self, scene: Record, hole: int, board: int, roll: float) -> float:
        """From the public scene and the seat's own cards, as masks. The working is left in ``mind``."""
        if self._seen != (hole, board):
            look(self._eyes, hole, board, int(scene["street"]), self._sight)
            self._seen = hole, board
        amount = decide(self._brain, scene, self._sight, self.mind, roll)
        failed = self.mind["failed"].tolist()
        if self._missing or any(failed):
            self.fallbacks.update([*self._missing, *(name for name, bad in zip(LAYERS, failed, strict=True) if bad)])
        return amount

    def choose(self, table: Table, scene: Record, hole: int, board: int, roll: float) -> int:
        """What the actor adds to the pot, or below 0 to fold."""
        started, seat = thread_time(), table.pending[0]
        try:
            follow(scene, table, seat)
            amount = self.think(scene, hole, board, roll)
        except (ArithmeticError, MemoryError):
            amount = float("nan")
        if not is_legal(table, seat, amount):
            self.errors += 1
            amount = FOLDS if table.to_call(seat) else 0
        spent = thread_time() - started
        self.decisions, self.seconds, self.slowest = self.decisions + 1, self.seconds + spent, max(self.slowest, spent)
        return int(amount)


def is_legal(table: Table, seat: int, amount: float) -> bool:
    owed = table.to_call(seat)
    if amount == owed or (amount == FOLDS and owed):
        return True
    limits = table.raise_range(seat)
    return limits is not None and limits[0] <= amount + table.bets[seat] <= limits[1]
