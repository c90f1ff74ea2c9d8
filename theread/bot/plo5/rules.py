"""The first layer: each action's EV from equity, pot odds, and how often the opponent folds and raises.

It reads the opponent's range over the bands of strength, and gives the networks their inputs.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from theread.bot.layers import Thinking, list_actions, size_up
from theread.bot.play import Play
from theread.bot.records import ACTIONS, AGGRESSION, ALL_IN, CALL, FEATURES, Strategy, Working
from theread.bot.settings import (
    BLUFFS,
    CALL_BIAS,
    CARRY,
    CARRY_PREFLOP,
    CORRECTION_WEIGHT,
    DRAWS,
    ELASTICITY,
    FEAR,
    FOLD_SCALE,
    IMPLIED,
    IN_POSITION,
    INDUCE,
    OUT_OF_POSITION,
    OVERBET,
    PIVOT,
    Q_WEIGHT,
    RAISE_BIAS,
    RERAISE,
    RISK,
    SELECTION,
    SIZE_TELL,
    STICKINESS,
    TEMPERATURE,
    TRAPS,
)
from theread.bot.state import CALLED, RAISED, SITUATIONS, STEPS, HandState, clip, rates, situation_of
from theread.bot.strength import BANDS, EDGES, EQUITY, NUTS, TRAITS, WIDTHS, Strength, StrengthTables, assess
from theread.bot.versions import Bot
from theread.engine.arrays import Ints, Records, Weights
from theread.engine.betting import acts_last, depth, to_call
from theread.engine.jit import inlined, kernel, subroutine

_USUAL_PRICE = 0.29  # An opponent's rate of folding is taken to hold at this price, that of a bet of 70% of the pot.


class InputPlaces(NamedTuple):
    """Where each of the networks' inputs starts. Every input is scaled to lie between about -2 and 2."""

    traits: int = 0
    rules: int = 16  # There is a score for each action but the fold.
    equity: int = 22
    against_top_two_fifths: int = 23
    against_top_tenth: int = 24
    rival_shift: int = 25
    street: int = 26
    price: int = 30
    pot: int = 31
    depth: int = 32
    may_shove: int = 33
    acts_last: int = 34
    raises: int = 35
    owes: int = 36
    has_initiative: int = 37
    behind: int = 40
    rival_acts_later: int = 41
    raises_by_street: int = 42  # [street, theirs or ours]
    last_sizes: int = 50  # [theirs or ours]
    we_led_last_street: int = 52
    they_led_last_street: int = 53
    their_calls: int = 54
    rival_rates: int = 55  # [situation, folds or raises]
    rival_seen: int = 69  # AGGRESSION follows.
    rival_folding: int = 71


AT = InputPlaces()


class _Read(NamedTuple):
    shares: Weights  # [band]: this is the opponent's range.
    equities: Weights  # [band]
    shift: float  # The range's mean percentile lies so far above that of any cards.


class Plo5Thinking(Thinking):
    def __init__(self, bot: Bot) -> None:
        self._strategy, self._tables = bot.strategy(), bot.tables
        self._strengths = lru_cache(maxsize=2)(self._assessed)

    def weigh(self, play: Play, holes: Ints, workings: Records) -> None:
        strengths = self._strengths(holes.tobytes(), play.shown, play.table.street)
        _weigh_each(self._strategy, play.state, strengths, workings)

    def _assessed(self, holes: bytes, board: int, street: int) -> Records:
        masks = np.frombuffer(holes, np.int64).copy()
        _assess_each(self._tables, masks, board, street, found := np.zeros(len(masks), Strength.dtype))
        return found


@inlined
def _carry_over(dials: Weights, shares: Weights, first: int, last: int) -> None:
    """New cards shuffle the order of hands, which draws a range back towards any cards."""
    for street in range(first, last):
        kept = dials[CARRY if street else CARRY_PREFLOP]
        for band in range(BANDS):
            shares[band] = kept * shares[band] + (1 - kept) * WIDTHS[band]


@inlined
def _narrow(dials: Weights, state: HandState, shares: Weights, step: int) -> None:
    """This is Bayes' rule for a player who raises the top of the range and folds the bottom at their observed rates."""
    folds, raises = rates(state, state.step_seats[step], state.step_situations[step])
    bluffs, raised = dials[BLUFFS], state.step_responses[step] == RAISED
    if raised and raises < 0.9:
        raises /= max(1 + dials[SIZE_TELL] * (min(state.step_sizes[step], 3.0) - 0.7), 0.3)
    above = total = 0.0
    for band in range(BANDS - 1, -1, -1):
        share = shares[band] + 1e-9
        strong = clip((raises * (1 - bluffs) - above) / share, 0.0, 1.0)
        if raised:
            likelihood = strong + (1 - strong) * bluffs * raises / max(1 - raises * (1 - bluffs), 0.01)
        else:
            stays = clip((1 - folds - above) / share, 0.1, 1.0)
            likelihood = stays * (1 - strong * (1 - dials[TRAPS])) + 0.01
        above, total = above + share, total + share * likelihood
        shares[band] = share * likelihood
    for band in range(BANDS):
        shares[band] /= total


@subroutine
def _read(dials: Weights, state: HandState, strength: Strength, seat: int) -> _Read:
    shares, equities, street = WIDTHS.copy(), np.empty(BANDS), 0
    for step in range(min(state.steps, STEPS)):
        if state.step_seats[step] == seat:
            _carry_over(dials, shares, street, state.step_streets[step])
            street = state.step_streets[step]
            _narrow(dials, state, shares, step)
    _carry_over(dials, shares, street, state.street)

    total, middle, equity = 0.0, 0.0, float(strength.traits[EQUITY])
    for band in range(BANDS):
        equities[band] = equity = strength.won[band] / strength.met[band] if strength.met[band] > 0 else equity
        shares[band] *= strength.met[band] / WIDTHS[band]
        total += shares[band]
    for band in range(BANDS):
        shares[band] /= total
        middle += shares[band] * (EDGES[band] + WIDTHS[band] / 2)
    return _Read(shares, equities, middle - 0.5)


@inlined
def _against_top(read: _Read, share: float) -> float:
    """Give our equity against the strongest so much of the range."""
    left, won = share, 0.0
    for band in range(BANDS - 1, -1, -1):
        taken = min(left, read.shares[band])
        left, won = left - taken, won + taken * read.equities[band]
    return won / share


@inlined
def _value(dials: Weights, state: HandState, strength: Strength, read: _Read, working: Working, cost: float) -> float:
    """Give the money that adding so much should bring back, less itself."""
    seat, extra = working.rival, cost - to_call(state)
    behind, owed = (
        max(depth(state) - extra, 0.0),
        min(state.bets[state.actor] + cost - state.bets[seat], state.stacks[seat]),
    )
    folds, reraises = rates(state, seat, situation_of(state.street, state.raises + (extra > 0), owed > 0))
    share, pot, threat, bets_behind = _against_top(read, 1.0), working.pot + extra, 0.0, 0.0
    if owed > 0:
        pot += owed
        folds *= dials[FOLD_SCALE] * (1 - dials[STICKINESS] * read.shift)
        folds = clip(folds * (1 + (1 - folds) * dials[ELASTICITY] * (owed / pot / _USUAL_PRICE - 1)), 0.0, 0.97)
        share += dials[SELECTION] * (_against_top(read, 1 - folds) - share)
        if behind > 0:  # A re-raise costs most to the hands that have some equity, but too little to go on.
            against_raise = _against_top(read, reraises)
            threat = reraises * min(against_raise, max(1 - 2 * against_raise, 0.0))
    else:
        folds, bets_behind = 0.0, reraises * state.pending[seat]
    room = min(behind / pot, 3.0) / 3
    realised = share + room * dials[INDUCE] * bets_behind * max(share - 0.6, 0.0)
    if state.street < 3:
        later = share * dials[IN_POSITION if acts_last(state) else OUT_OF_POSITION]
        later += dials[IMPLIED] * max(share - dials[PIVOT], 0.0) + dials[DRAWS] * strength.traits[NUTS]
        realised += room * later * min(2 * working.pot / pot, 1.0)
    value = folds * (working.pot + extra) + (1 - folds) * realised * pot - cost - dials[FEAR] * threat * pot
    if extra > 0:
        value -= dials[RISK] * extra + dials[OVERBET] * max(extra - working.pot, 0.0)
        value += working.pot * (dials[RAISE_BIAS + state.street] + dials[RERAISE] * min(state.raises, 2))
    elif cost > 0:
        value += working.pot * dials[CALL_BIAS + state.street] * (behind > 0 or state.street == 3)
    return float(value)


@subroutine
def _describe(state: HandState, strength: Strength, read: _Read, working: Working) -> None:
    """Fill the networks' inputs once the rules have been weighed. It is the same in training and in play."""
    x, rival, owed = working.inputs, working.rival, to_call(state)
    x[:FEATURES] = 0
    for trait in range(TRAITS):
        x[AT.traits + trait] = 3 * strength.traits[trait] - 1.5
    for action in range(CALL, ACTIONS):
        x[AT.rules + action - CALL] = clip(working.rules[action], -2.0, 3.0)
    x[AT.equity] = 4 * _against_top(read, 1.0) - 2
    x[AT.against_top_two_fifths] = 4 * _against_top(read, 0.4) - 2
    x[AT.against_top_tenth] = 4 * _against_top(read, 0.1) - 2
    x[AT.rival_shift] = 5 * read.shift
    x[AT.street + state.street] = 1
    x[AT.price] = 5 * owed / working.pot
    x[AT.pot] = np.log(min(working.pot / state.big_blind, 600.0)) / 1.5 - 1.5
    x[AT.depth] = np.log(0.2 + min(depth(state) / working.pot, 120.0)) / 1.5 - 0.5
    x[AT.may_shove], x[AT.acts_last] = working.amounts[ALL_IN] > 0, acts_last(state)
    x[AT.raises], x[AT.owes] = min(state.raises, 4) / 1.5, owed > 0
    x[AT.has_initiative], x[AT.rival_acts_later] = state.aggressor == state.actor, rival > state.actor
    x[AT.behind] = state.pending[rival] / 3
    for step in range(min(state.steps, STEPS)):
        own, street = state.step_seats[step] == state.actor, state.step_streets[step]
        if state.step_responses[step] == RAISED:
            place = AT.raises_by_street + 2 * street + own
            x[place] = min(x[place] + 0.8, 2.4)
            x[AT.last_sizes + own] = min(state.step_sizes[step], 2.5)
            if street == state.street - 1:
                x[AT.we_led_last_street], x[AT.they_led_last_street] = own, not own
        elif state.step_responses[step] == CALLED and not own and street == state.street:
            x[AT.their_calls] = min(x[AT.their_calls] + 0.7, 2.1)
    for situation in range(SITUATIONS):
        folds, raises = rates(state, rival, situation)
        x[AT.rival_rates + 2 * situation], x[AT.rival_rates + 2 * situation + 1] = 4 * folds - 1, 4 * raises - 1
    x[AT.rival_seen] = 2 * working.seen / (working.seen + 100) - 1
    x[AGGRESSION], x[AT.rival_folding] = working.aggression, min(working.folding, 3.0) - 1


@subroutine
def weigh(strategy: Strategy, state: HandState, strength: Strength, working: Working) -> None:
    """Fill the rules layer's part of ``working``."""
    size_up(strategy, state, working)
    dials, amounts = strategy.dials[working.kind], list_actions(strategy, state)
    read = _read(dials, state, strength, working.rival)
    for action in range(ACTIONS):
        working.amounts[action], working.usual[action], cost = amounts[action], 1.0, amounts[action]
        working.rules[action] = _value(dials, state, strength, read, working, cost) / working.pot if cost >= 0 else 0.0
    working.q_weight, working.correction_weight = dials[Q_WEIGHT], dials[CORRECTION_WEIGHT]
    working.temperature = dials[TEMPERATURE]
    _describe(state, strength, read, working)


@kernel
def _assess_each(tables: StrengthTables, holes: Ints, board: int, street: int, strengths: Records) -> None:
    for place in range(len(holes)):
        assess(tables, holes[place], board, street, strengths[place])


@kernel
def _weigh_each(strategy: Strategy, state: HandState, strengths: Records, workings: Records) -> None:
    for place in range(len(workings)):
        weigh(strategy, state, strengths[place], workings[place])
