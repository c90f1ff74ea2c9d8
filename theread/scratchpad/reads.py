"""The model reads a draft for each seat's range, and the hero's equity."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_OF, card_mask, unblocked
from theread.equity.exact import versus_each_combo
from theread.equity.notation import parse_range
from theread.equity.sampled import hand_versus_random
from theread.grading.situation import Situation
from theread.hands.replayer import Price, TableView, table_views
from theread.intervals import margin
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.hand import DECISIONS, POSTS, Hand
from theread.poker.positions import positions
from theread.poker.unfinished import table_of
from theread.poker.view import Spot
from theread.poker.words import Line, lines
from theread.ranges.bayes import GivenRange, mean_result, updates
from theread.ranges.categories import category_weights
from theread.ranges.classic import ClassicModel
from theread.ranges.model import Player, RangeModel, players_of
from theread.ranges.summaries import range_text
from theread.scratchpad.editing import Draft, seen_cards, textbook


class SeatRange(NamedTuple):
    before: Weights  # This is the range before the seat's latest action or edit.
    now: Weights
    did: str
    edited: bool


def table_and_lines(hand: Hand, hero: int) -> tuple[TableView, list[Line]]:
    """Give the table as it stands and the actions that led there, in big blinds."""
    spelled = lines(hand, in_blinds=True)
    *_, (_, _, table) = table_views(hand, spelled, [hero], in_blinds=True)
    return table, [Line(None, "start", "Preflop"), *(line for line in spelled if line.kind not in POSTS)]


def next_spot(hand: Hand) -> tuple[Spot, tuple[float, float] | None] | None:
    """Give the spot of the seat to act, with the least and most that it may raise to in big blinds."""
    table = table_of(hand)
    if (seat := table.actor) is None:
        return None
    spot, limits = view.spot_at(table, seat, positions(hand)[seat], hand.big_blind), table.raise_range(seat)
    return spot, limits and (limits[0] / hand.big_blind, min(limits[1] / hand.big_blind, spot.bet + spot.stack))


def awaits_cards(hand: Hand) -> int:
    """Give the street that is to be dealt next, or 0 if someone is to act or the hand is over."""
    table = table_of(hand)
    return 0 if table.pending or table.finished else table.street + 1


def seat_ranges(draft: Draft, model: RangeModel, players: tuple[Player, ...]) -> list[SeatRange]:
    """Give each seat's range, without the combos that the board or, for an opponent, the hero's cards rule out."""
    hand, given = draft.hand, [GivenRange(edit.seat, edit.step, parse_range(edit.text)) for edit in draft.edits]
    spelled, board = lines(hand, in_blinds=True), cards.known("".join(hand.boards))
    history, found = list(updates(hand, model, None, players, given)), []
    for seat, player in enumerate(players):
        free = unblocked(board + cards.known(hand.seats[draft.hero].cards) * (seat != draft.hero))
        before = now = model.prior(player) * free
        did, edited = "has not acted", False
        for update in history:
            if update.seat == seat:
                before, now = now, update.after[seat] * free
                did, edited = (
                    "was given this range" if update.given else spelled[update.step].text,
                    edited or update.given,
                )
                if not now.sum() > 0:
                    raise ValueError(
                        "every hand in the range that you gave needs a card that is now dealt; undo a step"
                    )
        found.append(SeatRange(before / before.sum(), now / now.sum(), did, edited))
    return found


def editable(draft: Draft, weights: Weights) -> str:
    """Spell a range briefly. Combos that are ruled out take their class's weight, or they would split every class."""
    means = np.bincount(CLASS_OF, weights) / np.maximum(np.bincount(CLASS_OF, weights > 0), 1)
    return range_text(np.where(unblocked(seen_cards(draft)), weights, means[CLASS_OF]))


def in_focus(draft: Draft) -> int:
    """Pick the live opponent who last bet or raised, or else who last acted, or else who acts next."""
    table = table_of(draft.hand)
    moves = [action for action in reversed(draft.hand.actions) if action.kind in DECISIONS]
    order = [action.seat for action in moves if action.kind in ("bet", "raise")] + [action.seat for action in moves]
    others = [seat for seat in (*order, *table.pending, *range(len(table.stacks))) if seat != draft.hero]
    return min(others, key=lambda seat: table.folded[seat])


def hero_situation(draft: Draft, ranges: list[SeatRange], players: tuple[Player, ...]) -> Situation | None:
    """Take it that the hero is to act. Give None if the hero has folded, has won, or has no cards."""
    hand, table, names = draft.hand, table_of(draft.hand), positions(draft.hand)
    hole = sorted(cards.known(hand.seats[draft.hero].cards), reverse=True)
    if table.folded[draft.hero] or table.live == 1 or len(hole) != 2:
        return None
    spot = view.spot_at(table, draft.hero, names[draft.hero], hand.big_blind)
    given = any(ranges[seat].edited for seat in spot.live)
    line, now = tuple(view.decisions(hand)), tuple(each.now for each in ranges)
    return Situation(hand, table, names, line, spot, (hole[0], hole[1]), players, now, given=given)


def price_of(situation: Situation) -> Price:
    """There is a price only when the hero is to act."""
    spot, (equity, stderr), count = situation.spot, situation.equity(), len(situation.spot.opponents)
    if count == 1:
        random = replace(situation, ranges=(np.ones(len(CLASS_OF)),) * spot.players).equity()[0]
    else:
        random, _ = hand_versus_random(HOLDEM, situation.hole, count, spot.board, situation.seed)
    against = "the range" if count == 1 else f"{count} ranges"
    return Price(equity, margin(stderr), spot.required_equity * (situation.table.actor == spot.seat), against, random)


def textbook_note() -> str:
    """The published example applies both actions to one range, which no seat at a real table can hold."""
    draft, model = textbook(), ClassicModel()
    players = players_of(draft.hand)
    weights = model.prior(players[0]) * model.likelihoods(view.decisions(draft.hand), players)[:2].prod(axis=0)
    premium, strong, *_ = category_weights(weights / weights.sum())
    first, second = hole = cards.known(draft.hand.seats[draft.hero].cards)
    top, equity = premium + strong, mean_result(versus_each_combo((first, second), ()), weights, card_mask(hole))
    return (
        "The textbook applies both actions to one range, and reports about 61% on Premium and Strong and 34% equity. "
        f"Done that way, our table gives {top:.0%} and {equity:.0%}. Here each raiser has a range of their own."
    )
