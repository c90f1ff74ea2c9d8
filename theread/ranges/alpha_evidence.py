"""What one hand tells of the holding that a seat came in with, and of each one that it bet."""

from typing import NamedTuple

import numpy as np

from theread.equity.combos import Ints, Weights, unblocked
from theread.equity.evaluator import rank_table
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.hand import Hand
from theread.poker.view import Decision
from theread.ranges.alpha import Entry
from theread.ranges.alpha_bets import Bet
from theread.ranges.categories import CATEGORY_OF
from theread.ranges.classic import LARGE_BET, SMALL_BET
from theread.ranges.learned.evidence import final_ranks, labels, mucked_losers
from theread.ranges.learned.made_hands import holding_classes
from theread.ranges.model import RangeModel, players_of
from theread.ranges.scope import is_bomb_pot

_SPOTS = {"open": "open", "limp": "limp", "call": "call", "call 3-bet": "call", "call 4-bet": "call"}
OVERBET = 1.1  # of the pot


class Testimony(NamedTuple):
    entry: Entry | None = None
    bets: tuple[Bet, ...] = ()


def testimony(hand: Hand, seat: int, model: RangeModel) -> Testimony:
    """Of a hold'em hand, by a model whose prior is the deal. Cards shown by choice count as unseen."""
    decisions = view.decisions(hand)
    own = [index for index, decision in enumerate(decisions) if decision.spot.seat == seat]
    if not own or is_bomb_pot(hand) or any("?" in board for board in hand.boards):
        return Testimony()
    ranges = np.cumprod(model.likelihoods(decisions[: own[-1] + 1], players_of(hand))[own], axis=0)
    labelled = labels(hand)
    final, known = ranges[-1] * _possible(hand, seat, labelled), seat in labelled
    if not final.any():
        return Testimony()
    entry, bets = None, []
    for index, weights in zip(own, ranges, strict=True):
        spot, action = decisions[index].spot, decisions[index].action
        if not spot.street and entry is None and action in ("call", "bet", "raise"):
            entry = Entry(_SPOTS.get(decisions[index].line, "3-bet"), *_split(weights, final, CATEGORY_OF, 8), known)
        elif action in ("bet", "raise") and spot.street and len(spot.board) == spot.street + 2:
            read, evidence = _split(weights * unblocked(spot.board), final, holding_classes(spot.board), 3)
            bets.append(Bet(spot.street, *_size_and_price(decisions[index]), read, evidence, known))
    return Testimony(entry, tuple(bets))


def _possible(hand: Hand, seat: int, labelled: dict[int, int]) -> Weights:
    if seat in labelled:
        return np.asarray(np.arange(1326) == labelled[seat], dtype=np.float64)
    board = cards.known("".join(hand.boards))
    gone = [card for other in labelled for card in cards.known(hand.seats[other].cards)]
    free = unblocked([*board, *gone])
    if loses_to := mucked_losers(hand, labelled).get(seat):
        losing = free & (final_ranks(rank_table(HOLDEM), np.array(board)) < loses_to)
        free = losing if losing.any() else free
    return free.astype(np.float64)


def _split(then: Weights, final: Weights, group_of: Ints, groups: int) -> tuple[Weights, Weights]:
    """Each group's share of a range, and the part of that share which is left at the end of the hand."""
    before, after = np.bincount(group_of, then, groups), np.bincount(group_of, final, groups)
    evidence = np.divide(after, before, out=np.zeros(groups), where=before > 0)
    return before / before.sum(), evidence / evidence.max()


def _size_and_price(decision: Decision) -> tuple[str, float]:
    """Counting no more of the bet than anyone can call."""
    spot = decision.spot
    amount = min(decision.amount, spot.effective_stack)
    size, more = decision._replace(amount=amount).size, amount - spot.to_call
    name = "small" if size < SMALL_BET else "medium" if size <= LARGE_BET else "pot" if size <= OVERBET else "overbet"
    return "raise" if spot.raises else name, more / ((spot.pot + amount + more) or 1.0)
