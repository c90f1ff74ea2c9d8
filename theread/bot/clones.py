"""Clones of real players. A clone acts with the probabilities that the range model gives for its cards."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from theread.bot.play import Chair, Turn
from theread.bot.settings import SHIPPED
from theread.engine.arrays import Floats
from theread.engine.betting import FOLDS
from theread.engine.combos import cards_of, combo_index
from theread.engine.draws import uniform
from theread.ranges.learned import forward
from theread.ranges.learned.fit import AS_RIVAL, Fit
from theread.ranges.learned.network import Network, shipped_network
from theread.ranges.learned.spots import CALL, FOLD, encode_rows
from theread.ranges.model import STRONG_PLAYER

CLONES_PATH = SHIPPED / "clones.npz"
_FIRST = np.zeros(1, dtype=np.int64)
parts_of = lru_cache(maxsize=2)(forward.parts_of)


@dataclass(frozen=True, eq=False)
class Clone(Chair):
    network: Network
    who: Floats  # This is its setting and style, and then those of a rival whom it does not know.
    tilts: Floats

    def choose(self, turn: Turn) -> float:
        play, line = turn.play, turn.play.line()
        spot = encode_rows(line, _FIRST, _FIRST + len(line) - 1)
        combo, tilts = np.array([[combo_index(*cards_of(turn.hole))]]), self.tilts[spot.situations]
        shares = forward.policies(
            parts_of(self.network), spot.inputs, spot.boards, spot.amounts >= 0, self.who[None], tilts, combo
        )
        reach = shares[0, 0].cumsum(dtype=np.float64)
        picked = int(reach.searchsorted(uniform(turn.seed, 0) * reach[-1], "right"))
        if picked > CALL:
            return play.raise_to(line[-1]["bet"] + spot.amounts[0, picked])
        return FOLDS if picked == FOLD else play.table.to_call(play.state.actor)


class Regular(NamedTuple):
    """This is a shipped clone, of a real pool or of one of its players."""

    clone: Clone
    about: str
    seats: int  # They mostly played at tables of so many.
    held_out: bool  # Neither the bot nor the range model has learned from this player.


def clone_of(fit: Fit, habits: tuple[Floats, Floats]) -> Clone:
    stranger = fit.habits_of(STRONG_PLAYER)[0][AS_RIVAL]
    return Clone(fit.network, np.concatenate([habits[0], stranger]), habits[1])


def regulars() -> dict[str, Regular]:
    return _regulars(shipped_network())


@cache
def _regulars(network: Network) -> dict[str, Regular]:
    fit = Fit(network)
    with np.load(CLONES_PATH) as stored:
        habits = zip(stored["who"].astype(np.float32), stored["tilts"].astype(np.float32), strict=True)
        facts = (stored[name].tolist() for name in ("name", "about", "seats", "held_out"))
        return {name: Regular(clone_of(fit, own), *rest) for own, name, *rest in zip(habits, *facts, strict=True)}
