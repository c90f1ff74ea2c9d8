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
    progressive: bool = False  # As much again then goes onto the winner's own head, and is still to be won.

    def matter(self, seats: int) -> bool:
        """Say whether a table of so many has anything left to play for."""
        left = seats + self.field.players
        return any(self.bounties) or len({*self.places[:left], *[0.0] * (len(self.places) < left)}) > 1

    @property
    def bounty_pool(self) -> float:
        """The field's bounties are taken to be as large as the table's."""
        return sum(self.bounties) * (1 + self.progressive) * (1 + self.field.players / max(len(self.bounties), 1))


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
        if not self.prizes.matter(len(self.behind)):
            return np.zeros(ranks.shape)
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

    def after(self, seat: int, spent: float, players: Sequence[int]) -> Weights:
        """Give the seat's value once it has ``spent`` more, as each of these players in turn beats the others."""
        ranks, more = np.full((len(players), len(self.behind)), FOLDED), np.zeros((len(players), len(self.behind)))
        ranks[:, list(players)], more[:, seat] = np.eye(len(players), dtype=int), spent
        return self.values(more, ranks)[:, seat]

    def given_up(self, seat: int, live: Sequence[int], spent: float = 0.0) -> float:
        """Give the seat's value if it folds, and each of the others who are ``live`` is as likely to win."""
        return float(self.after(seat, spent, [other for other in live if other != seat]).mean())

    def needed(self, seat: int, call: float, opponents: Sequence[int]) -> float:
        """Give the chance of winning at which a call that ends the betting is as good as a fold."""
        won, *lost = self.after(seat, call, [seat, *opponents])
        return float((self.given_up(seat, opponents) - np.mean(lost)) / max(won - np.mean(lost), _DUST))

    def _worth(self, stacks: Weights, bounties_won: Weights) -> Weights:
        places, field = self.prizes.places, self.prizes.field
        distinct, which = np.unique(stacks.round(9), axis=0, return_inverse=True)
        to_come = self.prizes.bounty_pool - bounties_won.sum(axis=1, keepdims=True)
        chips = self.began.sum() + field.players * field.stack
        return np.asarray(
            equities(distinct, self.began, places, field)[which] + bounties_won + to_come * stacks / chips
        )
