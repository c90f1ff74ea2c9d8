"""The kinds of board that players tell apart."""

from functools import cache
from typing import NamedTuple

from theread.poker.cards import RANKS

TEXTURES = ("dry", "drawy", "wet", "paired")
SUITEDNESS = ("rainbow", "two-tone", "monotone")  # The commonest suit has one card, two, or three and more.
HIGH_CARDS = ("ace", "broadway", "low")
_BIT = {rank: 2 << place for place, rank in enumerate(RANKS)} | {"A": 1 << 13 | 1}  # An ace is also low.


class Texture(NamedTuple):
    """Each is a place in its list of names, or -1 before the flop or where a card is unknown."""

    texture: int = -1
    suits: int = -1
    high_card: int = -1


def texture_of(board: str) -> Texture:
    """An unpaired board is wet if a straight or a flush is possible, and drawy if a strong draw to one is."""
    if len(board) < 6 or "?" in board:
        return Texture()
    ranks, suits = set(board[::2]), board[1::2]
    suited, mask = max(map(suits.count, "cdhs")), sum(map(_BIT.__getitem__, ranks))
    straight, open_ended = _connections(mask)
    drawy = len(suits) < 5 and (suited == 2 or open_ended)
    texture = 3 if len(ranks) < len(suits) else 2 if straight or suited > 2 else int(drawy)
    return Texture(texture, min(suited, 3) - 1, 0 if "A" in ranks else 1 if mask >= _BIT["T"] else 2)


@cache
def _connections(ranks: int) -> tuple[bool, bool]:
    """Say whether two hole cards can make a straight, and whether they can make four in a row with both ends open."""
    return (
        any((ranks >> low & 0b11111).bit_count() >= 3 for low in range(10)),
        any((ranks >> low & 0b1111).bit_count() >= 2 for low in range(1, 10)),
    )
