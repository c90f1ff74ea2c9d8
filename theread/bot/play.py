"""A hand in progress, as everyone at the table sees it, and what sits in a chair to play it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from theread.bot.state import HandState, note, opening_state
from theread.bot.strength import Strength
from theread.engine.arrays import Ints, Records
from theread.engine.betting import FOLDS, NOBODY, load
from theread.engine.combos import card_mask
from theread.engine.jit import kernel
from theread.poker import cards
from theread.poker.hand import DECISIONS, Action, Hand
from theread.poker.positions import positions
from theread.poker.table import Table
from theread.poker.view import Spot, spot_at
from theread.ranges.boards import padded
from theread.ranges.learned.spots import DecisionRow, fill_action, fill_spot


class Play:
    """It starts from a hand's stacks and forced bets, and holds no one's cards. Amounts are in the hand's units."""

    def __init__(self, hand: Hand) -> None:
        self.table, self.names = Table.before(hand), positions(hand)
        seats = tuple(seat._replace(cards="?" * len(seat.cards), paid=0, won=None) for seat in hand.seats)
        self.hand = replace(hand, seats=seats, actions=tuple(self.table.actions))
        self.states = np.zeros(2, HandState.dtype)  # A kernel may try moves out in the second.
        self.states[0] = opening_state(self.table, self.names, hand.big_blind, max(hand.big_blind // 100, 1))
        self.state: HandState = self.states[0]
        self.rows = np.zeros(16, DecisionRow.dtype)  # Each decision has one, as the range model reads it.
        self.board: tuple[int, ...] = ()
        self.shown, self._cards = 0, padded(())  # The first is the board's mask.

    def copy(self) -> "Play":
        twin = Play.__new__(Play)
        vars(twin).update(vars(self), table=self.table.copy(), states=self.states.copy(), rows=self.rows.copy())
        twin.state = twin.states[0]
        return twin

    @property
    def spot(self) -> Spot:
        seat = int(self.state.actor)
        return spot_at(self.table, seat, self.names[seat], self.hand.big_blind)

    def line(self) -> Records:
        """Give the rows of the decisions so far, and then of the one that is due."""
        _write_spot(self.state, self.rows, self._cards)
        return self.rows[: self.state.steps + 1]

    def so_far(self) -> Hand:
        return replace(self.hand, actions=tuple(self.table.actions))

    def raise_to(self, total: float) -> int:
        """Give what the legal raise adds that is nearest to a total in big blinds, or else the call."""
        table, seat, chip = self.table, self.state.actor, int(self.state.chip)
        if (limits := table.raise_range(seat)) is None:
            return table.to_call(seat)
        return min(max(round(total * self.hand.big_blind / chip) * chip, limits[0]), limits[1]) - table.bets[seat]

    def turn_to(self, seat: int | None) -> None:
        """A recorded hand may have a seat act out of turn."""
        load(self.state, self.table, self.hand.big_blind, NOBODY if seat is None else seat)

    def take(self, amount: float) -> None:
        """The actor adds so much, or FOLDS. The table refuses what the rules forbid."""
        table, seat = self.table, self.state.actor
        self._note(amount)
        if amount < 0:
            table.fold(seat)
        elif amount == table.to_call(seat):
            table.check_or_call(seat)
        else:
            table.raise_to(seat, table.bets[seat] + int(amount))
        self.turn_to(table.actor)

    def apply(self, action: Action) -> None:
        """Follow a recorded action, or deal."""
        if action.kind in DECISIONS:
            self.turn_to(action.seat)
            owed = self.table.to_call(action.seat)
            self._note(FOLDS if action.kind == "fold" else owed if action.kind == "call" else action.amount)
        self.table.apply(action)
        if action.kind == "board":
            self.board = cards.known(self.table.boards[0])
            self.shown, self._cards = card_mask(self.board), padded(self.board)
        self.turn_to(self.table.actor)

    def _note(self, amount: float) -> None:
        if self.state.steps + 2 > len(self.rows):
            self.rows = np.concatenate([self.rows, self.rows])
        _write_move(self.state, self.rows, self._cards, float(amount))


class Turn(NamedTuple):
    play: Play
    hole: int  # This is a mask.
    strength: Strength  # It is kept for the seat and street, and is not ready the first time.
    seed: int


class Chair:
    """Whatever plays a seat. Only `choose` is required."""

    def sit(self, seat: int, hole: int) -> None:
        """A hand begins."""

    def choose(self, turn: Turn) -> float:
        """Give the money to add, or FOLDS."""
        raise NotImplementedError

    def watch(self, play: Play, amount: float) -> None:
        """The actor, who may be this chair, is about to add so much."""

    def look_back(self, play: Play, shown: list[int], net: float) -> None:
        """The hand is over. ``shown`` has a mask for each seat that showed down, and ``net`` is in big blinds."""


@kernel
def _write_spot(state: HandState, rows: Records, board: Ints) -> None:
    fill_spot(rows[state.steps], state, state.places[state.actor], board)


@kernel
def _write_move(state: HandState, rows: Records, board: Ints, amount: float) -> None:
    _write_spot(state, rows, board)
    fill_action(rows[state.steps], state, amount)
    note(state, amount)
