"""A situation is all that the actor knows: the public state, its own cards, and the model's read of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

from theread.engine.combos import card_mask
from theread.equity.exact import versus_each_combo
from theread.equity.sampled import hand_versus_ranges
from theread.grading.prizes import prizes_at
from theread.poker import cards, view
from theread.poker.hand import BOARD_CARDS, Action, Hand, Kind
from theread.poker.positions import positions
from theread.poker.table import Table
from theread.poker.unfinished import table_of
from theread.poker.view import Decision, Spot
from theread.ranges.bayes import Ranges, latest_ranges, mean_result
from theread.ranges.model import Player, RangeModel, learnable, players_of
from theread.solver.payoff import Payoff, Prizes
from theread.solver.tree import NO_RAKE, Rake
from theread.tournaments.standing import Standing


class NoValueError(ValueError):
    """The decision cannot be valued. The message is fit to show."""


@dataclass(frozen=True, eq=False)
class Situation:
    hand: Hand  # Only its actions before the decision are looked at.
    table: Table  # It is never changed; `after_action` plays on a copy.
    names: tuple[str, ...]  # These are the seats' positions.
    line: tuple[Decision, ...]  # These are the decisions so far.
    spot: Spot
    hole: tuple[int, int]
    players: tuple[Player, ...]
    ranges: Ranges
    rake: Rake = NO_RAKE  # Its cap is in big blinds.
    given: bool = False  # The user chose the ranges, so they are taken at their word.
    standing: Standing | None = None  # A cash game has none.

    @cached_property
    def prizes(self) -> Prizes | None:
        return prizes_at(self.hand, self.standing)

    @cached_property
    def payoff(self) -> Payoff | None:
        return Payoff.of(self.table, self.big_blind, prizes) if (prizes := self.prizes) else None

    @property
    def needed_in_prizes(self) -> float | None:
        """Give the equity that a call needs against those who have made the bet or are all in.

        It is 0 where a bounty pays for a call with any cards.
        """
        spot, bets, stacks = self.spot, self.table.bets, self.table.stacks
        if not (spot.to_call and (payoff := self.payoff)):
            return None
        called = [seat for seat in spot.live if bets[seat] == max(bets) or not stacks[seat]] or spot.live
        return min(max(payoff.needed(spot.seat, spot.to_call, called), 0.0), 1.0)

    @property
    def big_blind(self) -> int:
        return self.hand.big_blind

    @property
    def gone(self) -> int:
        """Give the mask of the cards that the actor can see."""
        return card_mask((*self.hole, *self.spot.board))

    @property
    def seed(self) -> int:
        known = ascii((self.hole, self.spot.board, self.table.stacks, [decision.amount for decision in self.line]))
        return int.from_bytes(blake2b(known.encode(), digest_size=8).digest()) >> 1

    def with_ranges(self, ranges: Ranges) -> "Situation":
        return replace(self, ranges=ranges)

    def equity(self, trials: int = 10_000) -> tuple[float, float]:
        """Give the equity against the ranges of ``spot.opponents``, with its standard error."""
        theirs = [self.ranges[seat] for seat in self.spot.opponents]
        if len(theirs) == 1:
            return mean_result(versus_each_combo(self.hole, self.spot.board), theirs[0], self.gone), 0.0
        return hand_versus_ranges(self.hole, theirs, self.spot.board, self.seed, trials)


def situation_at(
    hand: Hand,
    index: int | None,
    model: RangeModel,
    rake: Rake = NO_RAKE,
    players: tuple[Player, ...] | None = None,
    ranges: Ranges | None = None,
    decisions: Sequence[Decision] = (),
    standing: Standing | None = None,
) -> Situation:
    """Stop just before decision ``index`` or, with None, at the decision that an unfinished hand is waiting for.

    Nothing later in the hand is looked at. A caller that has `Read.ranges` or the decisions may pass them.
    """
    decisions = decisions or view.decisions(hand)
    step = len(hand.actions) if index is None else decisions[index].step
    if not learnable(hand):
        raise NoValueError("actions are valued in no-limit hold'em only, and not in bomb pots")
    table, names, line = table_of(hand, step), positions(hand), tuple(decisions[:index])
    if index is not None:
        spot = decisions[index].spot
    elif table.actor is not None:
        spot = view.spot_at(table, table.actor, names[table.actor], hand.big_blind)
    else:
        raise NoValueError("no one is to act")
    hole = sorted(cards.known(hand.seats[spot.seat].cards), reverse=True)
    if len(hole) != 2:
        raise NoValueError("the cards of the player to act are not known")
    if len(table.boards) > 1 or len(spot.board) != BOARD_CARDS[spot.street] or not spot.live:
        raise NoValueError("this decision has no single known board, or no opponent")
    players = players or players_of(hand)
    ranges = ranges or latest_ranges(hand, model, line, players)
    standing = standing or (Standing() if hand.tournament else None)
    rake = NO_RAKE if standing else rake
    return Situation(hand, table, names, line, spot, (hole[0], hole[1]), players, ranges, rake, standing=standing)


def after_action(table: Table, spot: Spot, amount: float, big_blind: int) -> tuple[Table, Decision]:
    """Give a copy of the table after the action that adds so many big blinds, or after a fold if that is below 0."""
    table, owed = table.copy(), table.to_call(spot.seat)
    chips = min(max(round(float(amount) * big_blind), owed), table.stacks[spot.seat]) if amount >= 0 else 0
    passive: Kind = "fold" if amount < 0 else "call" if owed else "check"
    kind: Kind = passive if chips <= owed else "raise" if table.top else "bet"
    decision = Decision(spot, kind, chips / big_blind, chips == table.stacks[spot.seat], len(table.actions))
    table.apply(Action(kind, spot.seat, chips))
    return table, decision
