"""The transformer's beliefs in one hand are set beside the Bayesian ones and the truth, decision by decision."""

from functools import cache
from importlib.resources import as_file, files
from itertools import islice
from typing import NamedTuple

import numpy as np
from sqlalchemy import Engine

from theread.beliefs.examples import (
    SHOWS,
    STAGES,
    TURN,
    Labeller,
    collect_seat,
    distinct_hands,
    network_features,
    ranges_before_each,
)
from theread.beliefs.guesses import guesses
from theread.beliefs.model import Checkpoint, load_checkpoints
from theread.beliefs.probes import Readout, load_readout, read_equity, usual_miss
from theread.beliefs.tokens import NAMES, opponent_at, viewers
from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_OF, combo_index, unblocked
from theread.equity.exact import versus_each_combo
from theread.hands.filters import Filters
from theread.hands.listing import hand_rows, load_hand
from theread.hands.replayer import TableView, table_views
from theread.intervals import Estimate
from theread.poker import cards, words
from theread.poker.games import HOLDEM
from theread.poker.hand import STREETS, Hand
from theread.poker.positions import positions
from theread.poker.view import Decision, decisions
from theread.ranges.categories import CATEGORY_LABELS, CATEGORY_OF
from theread.ranges.hand_classes import HAND_CLASSES, hand_classes
from theread.ranges.summaries import class_name

_SEARCHED, _SUGGESTED = 150, 30  # hands
_EXAMPLES = "simulated-2025-01.phhs"


class Read(NamedTuple):
    """A range for the opponent, without the combos that the seat's cards and the board rule out."""

    weights: Weights
    equity: float  # The seat has so much against it.
    on_truth: float | None  # This much of it is the class of hand that the opponent held, if that is known.


class Belief(NamedTuple):
    """A belief is taken just before one decision."""

    decision: int  # This is its index among all the decisions of the hand.
    label: str
    board: tuple[int, ...]
    table: TableView
    story: list[str]  # These sentences tell the hand so far.
    played: str
    opponent: int
    text: str  # the tokens that the transformer had read
    network: Read
    bayes: Read
    blind: Read
    held: str | None  # The opponent held this class, such as AKs.
    held_kind: str | None  # `range_shares` counts that holding under this name.
    real_equity: float | None  # against the opponent's cards
    probed_equity: float  # A probe reads this as the equity against a random hand.
    miss: Estimate  # It is usually off by so much.


def suggested_hands(db: Engine) -> dict[str, str]:
    """Describe, under their ids, the most interesting of the biggest pots that the transformer can read."""
    searches = Filters(game=HOLDEM.key, seated=True, showdown=True), Filters(game=HOLDEM.key)
    ids = dict.fromkeys(
        row["id"] for filters in searches for row in hand_rows(db, filters, 0, _SEARCHED, "biggest pot")
    )
    hands = {identity: hand for identity in ids if (hand := load_hand(db, identity)) and readable_seats(hand)}
    best = sorted(hands, key=lambda identity: _interest(hands[identity]), reverse=True)[:_SUGGESTED]
    return {identity: describe(hands[identity]) for identity in best}


@cache
def example_hand() -> Hand:
    """Give a simulated hand from the samples, for a database that has none to read."""
    with as_file(files("theread.sample_histories") / _EXAMPLES) as path:
        hands = [hand for hand in islice(distinct_hands(path), _SEARCHED) if isinstance(hand, Hand)]
    return max(filter(readable_seats, hands), key=_interest)


def describe(hand: Hand) -> str:
    seat = next(iter(readable_seats(hand)))
    opponent = opponent_at(_own(hand, seat)[-1].spot)
    own, theirs = (class_name(hand.seats[each].cards) or "unknown cards" for each in (seat, opponent))
    board = f" on {' '.join(cards.split(hand.boards[0]))}" if hand.boards else " before the flop"
    return f"{own} against {theirs}{board}, pot {hand.pot / hand.big_blind:,.0f} bb" + " (simulated)" * hand.simulated


def readable_seats(hand: Hand) -> dict[int, str]:
    """Name the seats that the transformer can take, the busiest first."""
    names, acted = positions(hand), {seat: len(_own(hand, seat)) for seat in viewers(hand)}
    busiest = sorted(filter(acted.get, acted), key=lambda seat: (-acted[seat], not hand.seats[seat].hero, seat))
    return {seat: f"{hand.seats[seat].name or 'Anonymous'} ({names[seat]})" for seat in busiest}


def was_learned_from(hand: Hand) -> bool:
    return _shipped()[2].learned.has_seen(hand)


def beliefs_in(hand: Hand, seat: int) -> list[Belief]:
    """Read a seat's decisions with the shipped transformer, readout and learned range model."""
    transformer, readout, labeller = _shipped()
    examples = collect_seat(hand, seat, labeller)
    if not examples.prompts:
        return []
    states, truths = network_features(transformer, examples), examples.truth
    guessed, ranges = guesses(transformer, states[-1, :, SHOWS], truths), ranges_before_each(hand, labeller.learned)
    made, said, (high, low) = decisions(hand), words.lines(hand, True), cards.known(hand.seats[seat].cards)
    found = []
    for row, (tokens, _) in enumerate(examples.only(np.arange(len(truths))).prompts):
        index, opponent = int(truths["index"][row]), int(truths["opponent"][row])
        spot, step, stage = made[index].spot, made[index].step, STAGES[bool(truths["street"][row])]
        free, results = unblocked((high, low, *spot.board)), versus_each_combo((high, low), spot.board)
        combo = combo_index(*theirs) if len(theirs := cards.known(hand.seats[opponent].cards)) == 2 else None
        by_combo = (guessed[row] / np.maximum(truths["possible"][row], 1))[CLASS_OF]
        network, bayes, blind = (
            _read(each * free, results, combo) for each in (by_combo, ranges[index][opponent], np.ones(len(free)))
        )
        table = next(view for at, _, view in table_views(hand, said, (seat, opponent), True) if at == step - 1)
        found.append(
            Belief(
                decision=index,
                label=f"{STREETS[spot.street].capitalize()}, "
                + (f"{spot.to_call:,.1f} bb to call" if spot.to_call else "nothing to call"),
                board=spot.board,
                table=table,
                story=_story(hand, made[:index], said, (seat, opponent)),
                played=said[step].text,
                opponent=opponent,
                text=" ".join(NAMES[token] for token in tokens),
                network=network,
                bayes=bayes,
                blind=blind,
                held=class_name(hand.seats[opponent].cards),
                held_kind=None if combo is None else _kind(combo, spot.board),
                real_equity=None if combo is None else float(results[combo]),
                probed_equity=float(read_equity(readout, states[:, [row], TURN], stage)[0]),
                miss=usual_miss(readout, stage),
            )
        )
    return found


def _read(weights: Weights, results: Weights, combo: int | None) -> Read:
    shares = weights / weights.sum()
    return Read(
        shares, float(results @ shares), None if combo is None else float(shares[CLASS_OF[combo] == CLASS_OF].sum())
    )


def _kind(combo: int, board: tuple[int, ...]) -> str:
    return HAND_CLASSES[int(hand_classes(board)[combo])] if board else CATEGORY_LABELS[int(CATEGORY_OF[combo])]


def _story(hand: Hand, made: list[Decision], said: list[words.Line], watched: tuple[int, int]) -> list[str]:
    """Tell each street in a sentence. The folds of players who put nothing in by choice are left out."""
    names, streets, entered = positions(hand), dict[int, list[str]](), set(watched)
    for spot, action, *_, step, _ in made:
        if action != "fold" or spot.seat in entered:
            entered.add(spot.seat)
            streets.setdefault(spot.street, []).append(f"{names[spot.seat]} {said[step].text}")
    return [f"{STREETS[street].capitalize()}: {', '.join(moves)}." for street, moves in streets.items()]


def _own(hand: Hand, seat: int) -> list[Decision]:
    return [decision for decision in decisions(hand) if decision.spot.seat == seat and decision.spot.opponents]


def _interest(hand: Hand) -> tuple[bool, bool, int, bool]:
    """Prefer a known opponent, a hand that is new to the models, many streets with betting, and a bet at the end.

    How well anyone reads the hand has no say.
    """
    last = _own(hand, next(iter(readable_seats(hand))))[-1].spot
    known = class_name(hand.seats[opponent_at(last)].cards) is not None
    betting = {made.spot.street for made in decisions(hand) if made.action in ("bet", "raise")}
    return (
        known,
        not was_learned_from(hand),
        last.street + sum(street <= last.street for street in betting),
        last.to_call > 0,
    )


@cache
def _shipped() -> tuple[Checkpoint, Readout, Labeller]:
    return load_checkpoints()[-1], load_readout(), Labeller()
