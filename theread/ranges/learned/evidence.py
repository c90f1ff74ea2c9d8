"""What a hand tells about each seat, for training and adaptation: its decisions, and what is known of its cards."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from theread.equity.combos import CLASS_OF, COMBO_MASKS, Ints, card_mask, combo_index
from theread.equity.evaluator import CARD_KEYS, COMBO_KEYS, Table, hand_rank, rank_table
from theread.equity.jit import kernel
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.hand import Hand
from theread.ranges.learned.actions import CLASSES
from theread.ranges.learned.boards import Floats
from theread.ranges.learned.spots import SPOT_INPUTS, encode

Rows: TypeAlias = NDArray[Any]  # of ROW: one seat's decisions in order, then the next seat's
ROW = np.dtype([
    ("inputs", "i1", SPOT_INPUTS), ("legal", "?", CLASSES), ("action", "i1"), ("situation", "i1"), ("board", "i1", 5),
    ("first", "?"),  # the seat's first decision; the fields below are read from that row
    ("combo", "<i2"),  # -1 if the cards are no label
    ("loses_to", "<i2"),  # the rank of a shown hand that beat the seat; 0 if there is none
    ("last_board", "i1", 5),
    ("gone", "<i8"),  # the mask of the cards that the seat cannot hold
])  # fmt: skip


def labels(hand: Hand) -> dict[int, int]:
    """The combo of each seat whose cards are known for a reason other than its own wish to show them."""
    holes = {index: cards.known(seat.cards) for index, seat in enumerate(hand.seats) if "?" not in seat.cards}
    showed = {action.seat for action in hand.actions if action.kind == "show"}
    by_choice = showed - set(at_showdown(hand)) if len(holes) < max(len(hand.seats), 3) else set()
    return {
        seat: combo_index(*hole)
        for seat, hole in holes.items()
        if len(hole) == 2 and (hand.seats[seat].hero or seat not in by_choice)
    }


def at_showdown(hand: Hand) -> list[int]:
    folded = {action.seat for action in hand.actions if action.kind == "fold"}
    return [seat for seat in range(len(hand.seats)) if seat not in folded] if hand.showdown else []


def mucked_losers(hand: Hand, known: dict[int, int]) -> dict[int, int]:
    """For each seat that lost a showdown unseen, the rank of the best known hand that contested all its chips."""
    contenders, boards = at_showdown(hand), hand.boards
    if len(boards) != 1 or len(board := cards.known(boards[0])) < 5 or not contenders:
        return {}
    ranks = final_ranks(rank_table(HOLDEM), np.array(board))
    found = {}
    for seat in contenders:
        won, paid = hand.seats[seat].won, hand.seats[seat].paid
        if seat not in known and not won:  # where the file gives no result, a winner would have had to show
            # A short all-in's hand says nothing of the side pot, but whoever won nothing lost the main pot too.
            rivals = [other for other in contenders if other in known and hand.seats[other].won != 0]
            covering = [other for other in rivals if hand.seats[other].paid >= paid] or rivals
            if covering:
                found[seat] = max(int(ranks[known[other]]) for other in covering)
    return found


def seat_rows(hand: Hand) -> Iterator[tuple[int, Rows]]:
    """Each seat that acted in a hold'em hand, with its rows."""
    decisions = view.decisions(hand)
    if not decisions or any("?" in board for board in hand.boards):
        return
    encoded, known = encode(decisions), labels(hand)
    losers, board = mucked_losers(hand, known), cards.known("".join(hand.boards))
    rows = np.zeros(len(decisions), dtype=ROW)
    rows["inputs"], rows["legal"], rows["board"] = encoded.inputs, encoded.amounts >= 0, encoded.boards
    rows["action"], rows["situation"] = encoded.actions, encoded.situations
    rows["gone"] = card_mask(board) | sum(int(COMBO_MASKS[combo]) for combo in known.values())
    if losers:
        rows["last_board"] = board
    seats = [decision.spot.seat for decision in decisions]
    rows["combo"] = [known.get(seat, -1) for seat in seats]
    rows["loses_to"] = [losers.get(seat, 0) for seat in seats]
    rows["first"] = [seats.index(seat) == place for place, seat in enumerate(seats)]
    raw = rows.view(f"V{ROW.itemsize}")  # whole rows are copied many times faster than field by field
    for seat in sorted(set(seats)):
        yield seat, raw.take([place for place, actor in enumerate(seats) if actor == seat])


@kernel
def final_ranks(table: Table, board: Ints) -> Ints:
    """Each combo's rank on the board; 0 where blocked."""
    key = mask = 0
    for card in board:
        key, mask = key + CARD_KEYS[card], mask | 1 << card
    ranks = np.zeros(1326, dtype=np.int64)
    for combo in range(1326):
        if not mask & COMBO_MASKS[combo]:
            ranks[combo] = hand_rank(table, key + COMBO_KEYS[combo], mask | COMBO_MASKS[combo])
    return ranks


@kernel
def _possible(table: Table, gone: Ints, loses_to: Ints, boards: Ints) -> NDArray[np.bool_]:
    free = np.empty((len(gone), 1326), dtype=np.bool_)
    for seat in range(len(gone)):
        for combo in range(1326):
            free[seat, combo] = COMBO_MASKS[combo] & gone[seat] == 0
        if loses_to[seat]:
            losing = free[seat] & (final_ranks(table, boards[seat]) < loses_to[seat])
            if losing.any():  # a player can muck a share of the pot
                free[seat] = losing
    return free


def possible(firsts: Rows) -> NDArray[np.bool_]:
    """[seat, combo]: what each seat with unknown cards can have held, given its first row."""
    gone, loses_to, boards = (firsts[field].astype(np.int64) for field in ("gone", "loses_to", "last_board"))
    return _possible(rank_table(HOLDEM), gone, loses_to, boards)


@kernel
def class_counts(free: NDArray[np.bool_]) -> Floats:
    """[seat, class of holding]: how many of its combos are possible."""
    counts = np.zeros((len(free), 169), dtype=np.float32)
    for seat in range(len(free)):
        for combo in range(1326):
            counts[seat, CLASS_OF[combo]] += np.float32(free[seat, combo])
    return counts
