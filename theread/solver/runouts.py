"""Every board that can follow the first, with the hands that it leaves. Of those alike but for suits, one is kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Array, Ints
from theread.engine.combos import COMBO_MASKS, COMBOS, card_mask
from theread.engine.ranks import current_ranks

Swap = tuple[int, int]  # These two suits change places.
NO_SWAP = (0, 0)


class Links(NamedTuple):
    """Each link adds a weight times one hand's figure on one board to a hand's figure on another."""

    sources: Array
    targets: Array
    weights: Array


_NO_LINKS = Links(*np.zeros((3, 0), dtype=np.int64))


@dataclass(slots=True, eq=False)
class Board:
    """A list of boards has each one just before all that follow it. Each pair is by player."""

    street: int  # It counts from the first board's.
    counts: tuple[int, ...]  # These are the numbers of hands, or of classes of them.
    combos: tuple[Ints, ...] = ()  # On a river they are the weakest first. A group of boards has classes instead.
    ranks: tuple[Ints, ...] = ()
    down: tuple[Links, ...] = (_NO_LINKS, _NO_LINKS)  # They bring ranges from the board before.
    up: tuple[Links, ...] = (_NO_LINKS, _NO_LINKS)  # They take values back to it.
    next: dict[int, tuple[int, Swap]] = field(default_factory=dict)  # A card leads to this board, after this swap.


def swapped_card(card: int, swap: Swap) -> int:
    return card ^ swap[0] ^ swap[1] if card % 4 in swap else card


@cache
def swapped_combos(swap: Swap) -> Ints:
    """Give the combo that each one becomes."""
    cards = np.array([swapped_card(card, swap) for card in range(52)])[COMBOS]
    high, low = cards.max(axis=1), cards.min(axis=1)
    return np.asarray(high * (high - 1) // 2 + low)


def symmetries(cards: Sequence[int], dealt: Sequence[int], tables: Sequence[Array]) -> list[Swap]:
    """List the swaps that leave the first board, each card dealt later and the tables by [..., combo] as they are."""
    return [
        swap
        for swap in combinations(range(4), 2)
        if {swapped_card(card, swap) for card in cards} == set(cards)
        and all(card % 4 not in swap for card in dealt)
        and all(np.array_equal(table, table[..., swapped_combos(swap)]) for table in tables)
    ]


def count_boards(cards: Sequence[int], swaps: Sequence[Swap]) -> list[int]:
    """Count the boards that are kept on each street, from the first."""
    counts = [1] + [0] * (5 - len(cards))
    for card in _next_cards(cards, swaps) if len(cards) < 5 else ():
        for street, count in enumerate(count_boards((*cards, card), _still(swaps, card)), 1):
            counts[street] += count
    return counts


def first_board(cards: Sequence[int], combos: Sequence[Ints]) -> Board:
    return _board(0, cards, combos)[0]


def every_board(cards: Sequence[int], combos: Sequence[Ints], swaps: Sequence[Swap]) -> list[Board]:
    boards = [first_board(cards, combos)]
    _deal(boards, tuple(cards), swaps)
    return boards


def _still(swaps: Sequence[Swap], card: int) -> list[Swap]:
    return [swap for swap in swaps if card % 4 not in swap]


def _next_cards(cards: Sequence[int], swaps: Sequence[Swap]) -> dict[int, list[Swap]]:
    """Give each card that is kept, with the swaps that turn it into itself and into those that it stands for."""
    return {
        card: [NO_SWAP, *(swap for swap in swaps if swap[0] == card % 4)]
        for card in range(52)
        if card not in cards and all(swap[1] != card % 4 for swap in swaps)
    }


def _board(street: int, cards: Sequence[int], before: Sequence[Ints]) -> tuple[Board, list[Ints]]:
    """It also gives the place that each of its hands has in ``before``."""
    ranks = current_ranks(cards) if len(cards) == 5 else np.where(COMBO_MASKS & card_mask(cards), -1, 0)
    orders = [np.argsort(ranks[own], kind="stable")[np.count_nonzero(ranks[own] < 0) :] for own in before]
    combos = tuple(own[order] for own, order in zip(before, orders, strict=True))
    return Board(street, tuple(map(len, combos)), combos, tuple(ranks[own] for own in combos)), orders


def _deal(boards: list[Board], cards: tuple[int, ...], swaps: Sequence[Swap]) -> None:
    if len(cards) == 5:
        return
    parent, chance = boards[-1], np.float32(1 / (48 - len(cards)))  # Two hands hold four of the cards.
    places = np.zeros((2, len(COMBOS)), dtype=np.int16)
    for own, combos in zip(places, parent.combos, strict=True):
        own[combos] = np.arange(len(combos))
    for card, alike in _next_cards(cards, swaps).items():
        board, orders = _board(parent.street + 1, (*cards, card), parent.combos)
        down, up = [], []
        for own, order, combos in zip(places, orders, board.combos, strict=True):
            here = np.arange(len(order), dtype=np.int16)
            targets = np.concatenate([own[swapped_combos(swap)[combos]] for swap in alike])
            down.append(Links(order.astype(np.int16), here, np.ones(len(here), dtype=np.float32)))
            up.append(Links(np.tile(here, len(alike)), targets, np.full(len(targets), chance)))
        board.down, board.up = tuple(down), tuple(up)
        parent.next |= {swapped_card(card, swap): (len(boards), swap) for swap in alike}
        boards.append(board)
        _deal(boards, (*cards, card), _still(swaps, card))
