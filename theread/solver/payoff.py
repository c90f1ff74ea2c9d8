"""What the end of a tournament's hand is worth to each player: their prizes by ICM, and the bounties.

A bounty goes to whoever takes the last of a player's chips. The bounties that are still to be won after the hand are
shared in proportion to the chips, which is what keeps a stack worth something beside them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Ints, Weights
from theread.poker.table import Table
from theread.solver.icm import NO_FIELD, Field, equities

FOLDED = -1  # This is the rank of a seat that has no claim on the pot. A higher rank beats a lower one.
_DUST = 1e-7  # Less than this, in big blinds, is only rounding.


class Prizes(NamedTuple):
    """This is what a table plays for. Sums of money are in any one unit, and the field's stack is in big blinds."""

    places: tuple[float, ...]
    bounties: tuple[float, ...] = ()  # Knocking out each seat pays this at once.
    field: Field = NO_FIELD

    def matter(self, seats: int) -> bool:
        """Say whether a table of so many has anything left to play for."""
        left = seats + self.field.players
        return any(self.bounties) or len({*self.places[:left], *[0.0] * (len(self.places) < left)}) > 1

    @property
    def bounty_pool(self) -> float:
        """The field's bounties are taken to be as large as the table's."""
        return sum(self.bounties) * (1 + self.field.players / max(len(self.bounties), 1))


CHIPS = Prizes((1.0,))  # With one prize, a stack is worth its share of the chips.


@dataclass(frozen=True)
class Payoff:
    """The prizes, with a table's chips at one moment of a hand. Amounts are in big blinds, and by seat."""

    prizes: Prizes
    behind: tuple[float, ...]
    matched: tuple[float, ...]  # Side pots are cut by these.
    dead: tuple[float, ...]

    @classmethod
    def of(cls, table: Table, big_blind: int, prizes: Prizes) -> "Payoff":
        behind, matched, dead = (
            tuple(chips / big_blind for chips in part) for part in (table.stacks, table.matched, table.dead)
        )
        return cls(prizes, behind, matched, dead)

    @cached_property
    def began(self) -> Weights:
        return np.asarray(np.round(np.sum([self.behind, self.matched, self.dead], axis=0), 9))

    @cached_property
    def blind_worth(self) -> Weights:
        """Give each stack's worth when the hand began, above the prize that it was sure of, over its big blinds."""
        places, left = self.prizes.places, len(self.began) + self.prizes.field.players
        sure = min(places[:left]) if len(places) >= left else 0.0
        worth = self._worth(self.began[None], np.zeros((1, len(self.began))))[0] - sure
        return np.asarray(np.maximum(worth, 1e-12) / np.maximum(self.began, _DUST))

    def values(self, spent: Weights, ranks: Ints) -> Weights:
        """Give each seat's worth in its own big blinds once it has ``spent`` more. All are by [outcome, seat]."""
        put_in, stacks = spent + self.matched, np.maximum(self.behind - spent, 0)
        rows, live = np.arange(len(ranks)), ranks > FOLDED
        out, knocked_out = live & (stacks < _DUST), np.zeros(stacks.shape)
        bounties = np.array(self.prizes.bounties or [0.0] * len(self.behind))
        highest = np.where(live, put_in, 0).max(axis=1, keepdims=True)
        levels = np.sort(np.where(live, put_in, highest), axis=1)[:, : live.sum(axis=1).max()]
        taken, winners = np.zeros(len(ranks)), []
        for level in levels.T[:, :, None]:
            # The last pot also takes what folded players put in above every live one.
            reach = sum(self.dead) + np.where(level < highest, np.minimum(put_in, level), put_in).sum(axis=1)
            claims = np.where(put_in >= level - _DUST, ranks, FOLDED)
            best = claims == claims.max(axis=1, keepdims=True)
            winners.append(best / best.sum(axis=1, keepdims=True))
            stacks, taken = stacks + winners[-1] * (reach - taken)[:, None], reach
        out &= stacks < _DUST
        shares = np.array(winners)  # [pot, outcome, seat]
        for seat in np.flatnonzero(out.any(axis=0) & (bounties > 0)).tolist():
            last_pot = (levels >= put_in[:, seat, None] - _DUST).argmax(axis=1)
            knocked_out += bounties[seat] * out[:, seat, None] * shares[last_pot, rows]
        return np.asarray(self._worth(np.where(stacks < _DUST, 0, stacks), knocked_out) / self.blind_worth)

    def after(self, spent: Sequence[float] | Weights, winners: Sequence[int]) -> Weights:
        """Give [winner, seat]: the values if each of these in turn beats the others, who tie, and the rest fold."""
        ranks = np.full((len(winners), len(self.behind)), FOLDED)
        ranks[:, list(winners)] = np.eye(len(winners), dtype=int)
        return self.values(np.tile(spent, (len(winners), 1)), ranks)

    def given_up(self, seat: int, live: Sequence[int]) -> float:
        """Give the seat's value if it folds now, and the others who are ``live`` share the pot."""
        ranks = np.full((1, len(self.behind)), FOLDED)
        ranks[0, [other for other in live if other != seat]] = 0
        return float(self.values(np.zeros(ranks.shape), ranks)[0, seat])

    def _worth(self, stacks: Weights, bounties_won: Weights) -> Weights:
        places, _, field = self.prizes
        distinct, which = np.unique(stacks.round(9), axis=0, return_inverse=True)
        to_come = self.prizes.bounty_pool - bounties_won.sum(axis=1, keepdims=True)
        chips = self.began.sum() + field.players * field.stack
        return np.asarray(
            equities(distinct, self.began, places, field)[which] + bounties_won + to_come * stacks / chips
        )
