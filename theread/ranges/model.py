"""What a range model is: a prior over holdings, and the chance of each action given each holding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from theread.equity.combos import Weights
from theread.poker import money
from theread.poker.hand import Hand
from theread.poker.view import Decision


@dataclass(frozen=True, slots=True)
class Player:
    site: str
    name: str
    stake: str = ""  # as "0.25/0.50 USD"
    anonymous: bool = False


class RangeModel(Protocol):
    @property
    def name(self) -> str:
        """Stored with the rows that the model made, so it changes whenever the model's data does."""

    def prior(self, player: Player) -> Weights:
        """[1326], summing to 1."""

    def likelihoods(self, decisions: Sequence[Decision], players: Sequence[Player]) -> Weights:
        """[decision, 1326], all above 0. Players are by seat. Row i depends on ``decisions[: i + 1]`` alone."""


def players_of(hand: Hand) -> tuple[Player, ...]:
    stake = f"{money.spell(hand.small_blind)}/{money.spell(hand.big_blind)} {hand.currency}".rstrip()
    return tuple(Player(hand.site, seat.name, stake, seat.anonymous) for seat in hand.seats)
