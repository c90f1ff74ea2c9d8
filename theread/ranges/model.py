"""What a range model is: a prior over holdings, and the probability of each action given each holding."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from theread.engine.arrays import Weights
from theread.poker.games import HOLDEM, Limit, game_name
from theread.poker.hand import DECISIONS, Hand
from theread.poker.identity import player_id, stake_name
from theread.poker.view import Decision

DEEP = 400  # The network sees any deeper stack as so many big blinds.
_player_id = lru_cache(maxsize=1 << 16)(player_id)


@dataclass(frozen=True, slots=True)
class Player:
    site: str
    name: str
    stake: str = ""  # It is spelled as "NL 0.25/0.50 USD".
    anonymous: bool = False  # The player is read as one of the pool, which a hero never is.
    account: str = ""  # This is the site's lasting id, where names can change.
    simulated: bool = False
    hero: bool = False  # The file was written from this seat. People who keep their hands play tighter than their pool.
    day: str = field(
        default="", compare=False
    )  # They are read as they played on this day, or with none as they do now.

    @property
    def id(self) -> int:
        """Give a named player's id, which is the same in any database."""
        return _player_id(self.site, self.account or self.name, False, self.simulated)

    @property
    def pool(self) -> str:
        return f"{self.site}|{self.stake}{'|simulated' * self.simulated}"


# The shipped weights learned this pool from Pluribus and the professionals that it faced.
STRONG_PLAYER = Player("", "", "NL 50/100 chips", anonymous=True)


class RangeModel(Protocol):
    @property
    def name(self) -> str:
        """The name is stored with the rows that the model made, so it changes whenever the model's data does."""

    def prior(self, player: Player) -> Weights:
        """Give 1,326 weights that sum to 1."""

    def likelihoods(self, decisions: Sequence[Decision], players: Sequence[Player]) -> Weights:
        """Give [decision, combo], all above 0. Players are by seat. Row i depends on ``decisions[: i + 1]`` alone."""


def players_of(hand: Hand) -> tuple[Player, ...]:
    site, stake, simulated, day = hand.site, stake_name(hand), hand.simulated, hand.played_at[:10]
    return tuple(
        Player(site, seat.name, stake, seat.anonymous and not seat.hero, seat.account, simulated, seat.hero, day)
        for seat in hand.seats
    )


def is_bomb_pot(hand: Hand) -> bool:
    """Say whether everyone saw the flop without blinds or a choice. Some logs spell that as a round of checks."""
    kinds = [action.kind for action in hand.actions]
    if "board" not in kinds or "big-blind" in kinds:
        return False
    flop = kinds.index("board")
    return DECISIONS.intersection(kinds[:flop]) <= {"check"} and not DECISIONS.isdisjoint(kinds[flop:])


def learnable(hand: Hand) -> bool:
    return hand.game == HOLDEM.key and hand.limit is Limit.NO and not is_bomb_pot(hand)


def out_of_depth(hand: Hand) -> str | None:
    """Say in a sentence why the learned model's ranges deserve less trust in this hand, if they do."""
    if hand.game != HOLDEM.key:
        return f"There are no ranges in {game_name(hand.game)}: any equity shown is against random holdings."
    if hand.limit is not Limit.NO:
        return f"This is {hand.limit.value} hold'em and the model learned from no-limit, so its ranges are rough here."
    if is_bomb_pot(hand):
        return "This is a bomb pot, where everyone sees the flop. The model learned from none, so its ranges are rough."
    if any(action.kind == "board" and action.seat for action in hand.actions[: _last_decision(hand)]):
        return "This hand is played on two boards and the model reads only the first, so its ranges are rough."
    if hand.tournament:
        return "This is a tournament. Ranges are read with the stacks but not the prizes, so they err near the bubble."
    if sum((seat.stack or 0) > DEEP * hand.big_blind for seat in hand.seats if seat.paid > hand.big_blind) > 1:
        return f"The stacks are over {DEEP} big blinds deep, and the model reads them as {DEEP}."
    return None


def _last_decision(hand: Hand) -> int:
    return max((step for step, action in enumerate(hand.actions) if action.kind in DECISIONS), default=0)
