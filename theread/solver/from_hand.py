"""The solver's spot for a street of a real hand, with both ranges as they were read when that street began."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_OF, combo_index, unblocked
from theread.equity.notation import parse_range
from theread.poker import cards, view
from theread.poker.games import HOLDEM, Limit
from theread.poker.hand import DECISIONS, Hand
from theread.poker.positions import positions
from theread.poker.unfinished import table_of
from theread.ranges.bayes import GivenRange, updates
from theread.ranges.model import Player, RangeModel, players_of
from theread.solver.typed import TypedSpot, brief_text

_DROPPED = 0.01  # The lightest combos, which hold so much of a range together, are left out.
_LEAST_HELD = 0.01  # The class of hand that was really held has at least this weight, so that it can be looked at.
# These are the sizes of bet on the flop, the turn and the river, by the street that is solved.
_BETS = (("33, 75", "75", "75"), ("33, 75", "33, 75", "75"), ("33, 75", "33, 75", "33, 75, 150"))
_RAISES = ("75",) * 3


class HandSpot(NamedTuple):
    spot: TypedSpot  # It is in big blinds.
    positions: tuple[str, ...]
    played: int  # So many actions of the spot's line came before the decision.
    held: tuple[int, int] | None  # This player held this combo.
    chances: Weights  # [action of the line, combo]: the model's chance of it
    tournament: bool = False


def street_start(hand: Hand, step: int) -> int | None:
    """Count the actions before the betting of the street that is under way after so many, if it can be solved."""
    deals = [place for place, action in enumerate(hand.actions[:step]) if action.kind == "board"]
    if hand.game != HOLDEM.key or hand.limit is not Limit.NO or not deals:
        return None
    table = table_of(hand, deals[-1] + 1)
    plain = len(table.boards) == 1 and "?" not in table.boards[0]
    return deals[-1] + 1 if plain and table.live == len(table.pending) == 2 else None


def spot_in(
    hand: Hand,
    step: int,
    model: RangeModel,
    viewer: int | None = None,
    players: Sequence[Player] | None = None,
    edits: Sequence[tuple[int, int, str]] = (),
) -> HandSpot:
    """Give the spot after so many of the hand's actions. An edit is a seat, a step and the range given to it there."""
    if (start := street_start(hand, step)) is None:
        raise ValueError("the solver takes no-limit hold'em after the flop, on a street that two players began")
    table, players = table_of(hand, start), players or players_of(hand)
    seats, board = table.pending, cards.known(table.boards[0])
    betting = takewhile(lambda action: action.kind != "board", hand.actions[start:])
    street = [action for action in betting if action.kind in DECISIONS]

    ranges, acted = {seat: model.prior(players[seat]) for seat in seats}, set()
    given = [GivenRange(seat, at, parse_range(text)) for seat, at, text in edits]
    for update in updates(hand, model, None, players, given):
        if update.step >= start and not update.given:
            acted |= {update.seat} if update.seat is not None else set(seats)
        ranges |= {seat: update.after[seat] for seat in seats if seat not in acted}
    hole = cards.known(hand.seats[viewer].cards) if viewer is not None and viewer in seats else ()
    held = (seats.index(viewer), combo_index(*hole)) if viewer is not None and len(hole) == 2 else None
    oop, ip = (_text(ranges[seat], board, held[1] if held and seat == viewer else None) for seat in seats)

    stacks = view.known_stacks(table, hand.big_blind)
    pot, stack = (round(amount / hand.big_blind, 2) for amount in (table.pot, min(stacks[seat] for seat in seats)))
    totals, said = dict.fromkeys(seats, 0), []
    for action in street:
        totals[action.seat] += action.amount
        to = min(round(totals[action.seat] / hand.big_blind, 2), stack)
        covered = max(totals[seat] for seat in seats if seat != action.seat) / hand.big_blind >= stack - 0.005
        if action.kind == "fold" and not any(totals.values()):  # The tree has no fold with nothing to call.
            break
        kind = "call" if covered and action.kind == "raise" else action.kind
        said.append(f"{kind} {to:.12g}" if kind in ("bet", "raise") else kind)
        if covered:
            break
    bets = _BETS[len(board) - 3]
    spot = TypedSpot(cards.spell(board), oop, ip, pot, stack, bets, _RAISES, ", ".join(said), quick=len(board) == 3)
    played = sum(action.kind in DECISIONS for action in hand.actions[start:step])
    decisions = view.decisions(hand)
    chances = model.likelihoods(decisions, players)[sum(each.step < start for each in decisions) :][: len(said)]
    names = tuple(positions(hand)[seat] for seat in seats)
    return HandSpot(
        spot, names, min(played, len(said)), held, np.minimum(chances, 1, dtype=np.float64), bool(hand.tournament)
    )


def _text(read: Weights, board: tuple[int, ...], held: int | None) -> str:
    """Spell a read range to two digits, with its likeliest combo at 1."""
    weights = read * unblocked(board)
    if not weights.any():
        raise ValueError("every hand in a range that you gave needs a card of the board")
    weights = np.array([float(f"{weight:.2g}") for weight in weights / weights.max()])
    lightest = np.sort(weights)
    weights[weights < lightest[np.searchsorted(lightest.cumsum(), _DROPPED * weights.sum())]] = 0
    if held is not None and not weights[held]:
        alike = CLASS_OF[held] == CLASS_OF
        weights[alike] = np.maximum(weights[alike], _LEAST_HELD)
    return brief_text(weights, board)
