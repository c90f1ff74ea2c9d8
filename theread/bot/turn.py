"""A seat's turn in a match, and a match's table as a stored hand."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theread.bot.deals import BIG_BLIND, CHIP, STACK
from theread.bot.records import Record
from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.hand import Hand, Seat
from theread.poker.pots import settle
from theread.poker.table import Table


class Turn(NamedTuple):
    table: Table
    scene: Record
    hole: int  # this and the board are masks
    board: int
    sight: Record  # kept for the seat and street, and not yet ready the first time
    seed: int


Player = Callable[[Turn], float]  # the money that it adds, or FOLDS


def cards_of(mask: int) -> tuple[int, ...]:
    """Highest first."""
    found = []
    while mask:
        found.append(mask.bit_length() - 1)
        mask ^= 1 << found[-1]
    return tuple(found)


def hand_of(game: str, table: Table, names: Sequence[str], holes: Sequence[int]) -> Hand:
    holdings = [cards.spell(cards_of(hole)) or "??" * GAMES[game].hole_cards for hole in holes]
    won = settle(table, GAMES[game], holdings, (), CHIP)
    seats = tuple(Seat(names[i], STACK, holdings[i], table.matched[i], won[i], i + 1) for i in range(len(holes)))
    return Hand(
        game, table.limit, BIG_BLIND // 2, BIG_BLIND, BIG_BLIND, seats, tuple(table.actions),
        showdown=table.live > 1 and table.finished, rake=0, site="Simulated", simulated=True,
    )  # fmt: skip
