"""What a range model is: a prior over holdings, and the chance of each action given each holding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from theread.equity.combos import Weights
from theread.poker.hand import Hand
from theread.poker.identity import player_id, stake_name
from theread.poker.view import Decision


@dataclass(frozen=True, slots=True)
class Player:
    site: str
    name: str
    stake: str = ""  # as "NL 0.25/0.50 USD"
    anonymous: bool = False  # read as one of the pool; a hero never is
    account: str = ""  # the site's lasting id, where names can change
    simulated: bool = False

    @property
    def id(self) -> int:
        """A named player's id in any database."""
        return player_id(self.site, self.account or self.name, False, self.simulated)

    @property
    def pool(self) -> str:
        return f"{self.site}|{self.stake}{'|simulated' * self.simulated}"


class RangeModel(Protocol):
    @property
    def name(self) -> str:
        """Stored with the rows that the model made, so it changes whenever the model's data does."""

    def prior(self, player: Player) -> Weights:
        """[1326], summing to 1."""

    def likelihoods(self, decisions: Sequence[Decision], players: Sequence[Player]) -> Weights:
        """[decision, 1326], all above 0. Players are by seat. Row i depends on ``decisions[: i + 1]`` alone."""


def players_of(hand: Hand) -> tuple[Player, ...]:
    stake = stake_name(hand)
    return tuple(
        Player(hand.site, seat.name, stake, seat.anonymous and not seat.hero, seat.account, hand.simulated)
        for seat in hand.seats
    )
