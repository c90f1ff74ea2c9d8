"""What a hand reveals of each seat's cards, shown or mucked, and how well a range foretold them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Bools, Weights
from theread.engine.combos import COMBO_MASKS, COMBOS, card_mask, combo_index, unblocked
from theread.engine.jit import kernel
from theread.engine.ranks import RankTable, current_ranks, rank_combos, rank_table
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.hand import Hand
from theread.poker.view import Decision
from theread.ranges.bayes import posteriors
from theread.ranges.model import RangeModel


class LastRead(NamedTuple):
    decision: Decision
    weights: Weights  # This is the actor's range after it.
    combo: int  # This is what the actor held.


def labels(hand: Hand) -> dict[int, int]:
    """Give the combo of each seat whose cards are known for a reason other than its own wish to show them."""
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
    """Give, for each seat that lost a showdown unseen, the rank of the best known hand that contested all its chips."""
    contenders, boards = at_showdown(hand), hand.boards
    if len(boards) != 1 or len(board := cards.known(boards[0])) < 5 or not contenders:
        return {}
    ranks = current_ranks(board)
    found = {}
    for seat in contenders:
        won, paid = hand.seats[seat].won, hand.seats[seat].paid
        if seat not in known and not won:  # Where the file gives no result, a winner would have had to show.
            # A short all-in's hand says nothing of the side pot, but whoever won nothing lost the main pot too.
            rivals = [other for other in contenders if other in known and hand.seats[other].won != 0]
            covering = [other for other in rivals if hand.seats[other].paid >= paid] or rivals
            if covering:
                found[seat] = max(int(ranks[known[other]]) for other in covering)
    return found


@kernel
def possible_combos(table: RankTable, gone: int, board: int, loses_to: int, may_tie: bool) -> Bools:
    """Mark the combos that hold no card of ``gone`` and, unless ``loses_to`` is 0, lose to that rank on the board.

    A tie would have won a share, so fits leave it out. But a player can muck a share of the pot, so bounds that must
    hold the truth ask for ``may_tie``. If no combo loses, then that is what happened, and the rank rules nothing out.
    """
    free: Bools = COMBO_MASKS & gone == 0
    if loses_to:
        losing: Bools = free & (rank_combos(table, board) < loses_to + may_tie)
        if losing.any():
            return losing
    return free


def possible_holdings(hand: Hand, seat: int, known: dict[int, int], *, may_tie: bool) -> Bools:
    """Give `possible_combos` for a seat whose cards were not seen."""
    board = card_mask(cards.known("".join(hand.boards)))
    gone = board | card_mask(COMBOS[list(known.values())].ravel())
    return possible_combos(rank_table(HOLDEM), gone, board, mucked_losers(hand, known).get(seat, 0), may_tie)


def revealed(hand: Hand, seat: int, known: dict[int, int]) -> Weights:
    """Give a 1 for each combo that a seat can have held, given the `labels` and how the hand ended."""
    if seat in known:
        return np.asarray(np.arange(len(COMBOS)) == known[seat], dtype=np.float64)
    return possible_holdings(hand, seat, known, may_tie=False).astype(np.float64)


def bits(weights: Weights, combo: int, board: Sequence[int] = ()) -> float:
    """Give log2 of the true combo's probability over that of a uniform guess among the combos that the board leaves."""
    free = unblocked(board)
    return float(np.log2(weights[combo] / weights[free].sum() * free.sum()))


def coverage(weights: Weights, combo: int, level: float = 0.9) -> float:
    """Give the probability that the true combo is in the likeliest ``level`` of the range, breaking ties at random."""
    own = weights[combo]
    tied = np.abs(weights - own) <= 1e-9 * own
    above, level_weight = weights[(weights > own) & ~tied].sum(), level * weights.sum()
    return float(np.clip((level_weight - above) / weights[tied].sum(), 0, 1)) if own > 0 else 0.0


def brier(weights: Weights, combo: int) -> float:
    """Give the squared distance from certainty in the truth, so that 0 is perfect."""
    return float(np.square(weights).sum() - 2 * weights[combo] + 1)


def last_reads(hand: Hand, model: RangeModel, seats: Iterable[int]) -> Iterator[LastRead]:
    """Give the last range of each of these seats that has known cards and made a decision after the flop."""
    decisions = view.decisions(hand)
    last = {decision.spot.seat: index for index, decision in enumerate(decisions) if decision.spot.street}
    holes = {seat: hole for seat in seats if seat in last and len(hole := cards.known(hand.seats[seat].cards)) == 2}
    ranges = posteriors(hand, model) if holes else []
    for seat, hole in holes.items():
        yield LastRead(decisions[last[seat]], ranges[last[seat]][seat], combo_index(*hole))
