"""A decision: the four layers, one on top of another. A layer whose numbers are not finite leaves the one below."""

import numpy as np

from theread.bot.play import Play
from theread.bot.records import (
    ACTIONS,
    AGGRESSION,
    ALL_IN,
    CALL,
    CORRECTION,
    FEATURES,
    FOLD,
    ILLEGAL,
    INPUTS,
    MEMBERS,
    MIXING,
    NARROW,
    OUTPUTS,
    Q_NET,
    RULES,
    SMALL,
    WIDE,
    Strategy,
    Working,
)
from theread.bot.settings import CROWD, LAYERS, MANIAC, NIT, REGULAR, STATION
from theread.bot.state import HandState, clip, profile, raise_by
from theread.engine.arrays import Floats, Ints, Records, Weights
from theread.engine.betting import FOLDS, depth, pot_after_call, to_call
from theread.engine.dense import dense
from theread.engine.jit import inlined, kernel, subroutine

_ABSURD = 1e4  # A score of so many pots means that its layer has failed.


class Thinking:
    """This is one game's rules layer, with whatever it remembers during a match."""

    def weigh(self, play: Play, holes: Ints, workings: Records) -> None:
        """Fill the rules layer's part of each holding's `Working`. The holdings are masks."""
        raise NotImplementedError

    def look_back(self, play: Play, seat: int, hole: int, shown: list[int], net: float) -> None:
        """This is as `Chair.look_back`."""


@kernel
def list_actions(strategy: Strategy, state: HandState) -> Weights:
    """No two actions add the same, and a size that would leave next to nothing behind gives way to all in."""
    amounts, owed, behind = np.empty(ACTIONS), to_call(state), depth(state)
    amounts[FOLD], amounts[CALL] = FOLDS if owed > 0 else ILLEGAL, owed
    everything = clip(state.top + behind, state.least, state.most) - state.bets[state.actor]
    shoves = state.most > 0 and everything - owed >= behind and behind <= strategy.shove_pots * pot_after_call(state)
    amounts[ALL_IN], last = everything if shoves else ILLEGAL, owed
    for action in range(CALL + 1, ALL_IN):
        amount = raise_by(state, strategy.sizes[action - CALL - 1])
        legal = state.most > 0 and amount > last and not (shoves and amount > 0.8 * everything)
        amounts[action], last = (amount, amount) if legal else (ILLEGAL, last)
    return amounts


# A record's arrays are passed as slices, or `dense` would be compiled again for each of their shapes.
@kernel
def run_q_net(strategy: Strategy, working: Working) -> None:
    dense(working.inputs[:FEATURES], strategy.first[:], strategy.first[FEATURES], True, working.wide[:])
    dense(working.wide[:], strategy.second[:], strategy.second[WIDE], True, working.narrow[:])
    dense(working.narrow[:], strategy.third[:], strategy.third[NARROW], False, working.q[:])


@kernel
def run_correction(strategy: Strategy, working: Working) -> None:
    dense(working.inputs[:], strategy.ridge[:], strategy.ridge[INPUTS], False, working.ridge[:])
    dense(working.inputs[:], strategy.hidden[:], strategy.hidden[INPUTS], True, working.hidden[:])
    dense(working.hidden[:], strategy.heads[:], strategy.heads[MEMBERS * SMALL], False, working.correction[:])
    for action in range(OUTPUTS):
        working.correction[action] += working.ridge[action]


@inlined
def _passes(working: Working, layer: int, values: Floats | Weights) -> bool:
    sound = True
    for action in range(ACTIONS):
        sound &= abs(values[action]) < _ABSURD
    working.ran[layer], working.failed[layer] = sound, not sound
    return sound


@inlined
def _kind_of(strategy: Strategy, working: Working) -> int:
    if working.seen < strategy.moves_to_class:
        return REGULAR
    if working.aggression > strategy.maniac_raises:
        return MANIAC
    if working.folding > strategy.nit_folds:
        return NIT
    passive = working.folding < strategy.station_folds and working.aggression < strategy.station_raises
    return STATION if passive else REGULAR


@inlined
def size_up(strategy: Strategy, state: HandState, working: Working) -> None:
    """The rival is the last other seat to have raised or, failing that, the one with most in the pot."""
    best = -1.0
    for seat in range(state.seats):
        claim = state.matched[seat] + state.pot * (seat == state.aggressor)
        if seat != state.actor and not state.folded[seat] and claim > best:
            working.rival, best = seat, claim
    working.seen, working.aggression, working.folding = profile(state, working.rival)
    working.kind = CROWD if state.live > 2 else _kind_of(strategy, working)
    working.pot = pot_after_call(state)


@inlined
def _choose(working: Working, temperature: float, roll: float) -> None:
    """Each action's probability is in proportion to how usual it is, times e to its score over the temperature."""
    best, total = -1, 0.0
    for action in range(ACTIONS):
        if working.amounts[action] != ILLEGAL and (best < 0 or working.scores[action] > working.scores[best]):
            best = action
    for action in range(ACTIONS):
        working.probabilities[action] = action == best
        if temperature > 0 and working.amounts[action] != ILLEGAL:
            lead = working.scores[action] - working.scores[best]
            working.probabilities[action] = working.usual[action] * np.exp(lead / temperature)
        total += working.probabilities[action]
    working.choice = best
    for action in range(ACTIONS):
        working.probabilities[action] /= total
        if 0 <= roll < working.probabilities[action]:
            working.choice = action
        roll -= working.probabilities[action]


@subroutine
def decide(strategy: Strategy, working: Working, roll: float) -> float:
    """Give the actor's action once the rules have been weighed, and leave in ``working`` how it came about."""
    for layer in range(len(LAYERS)):
        working.ran[layer] = working.failed[layer] = False
    ruled = strategy.on[RULES] > 0 and _passes(working, RULES, working.rules)
    for action in range(ACTIONS):  # With no layer at all, it checks or folds.
        working.scores[action] = working.rules[action] if ruled else -1.0 * (action != FOLD) - (action > CALL)
    working.trust = 0.0
    if strategy.on[Q_NET]:
        run_q_net(strategy, working)
        for action in range(ACTIONS):
            working.q[action] = (working.q[action] + strategy.residual * working.rules[action]) * (action != FOLD)
        if _passes(working, Q_NET, working.q):
            wilder = (working.inputs[AGGRESSION] - strategy.wildest[0]) / strategy.fade
            working.trust = clip(1 - wilder, 0.0, 1.0) if ruled else 1.0
            weight = working.trust * working.q_weight if ruled else 1.0
            for action in range(ACTIONS):
                working.scores[action] += weight * (working.q[action] - working.scores[action])
    for action in range(ACTIONS):
        working.inputs[FEATURES + action] = clip(working.scores[action], -2.0, 3.0) * (
            working.amounts[action] != ILLEGAL
        )
    if strategy.on[CORRECTION] and working.ran[Q_NET]:  # It only knows the errors of the two layers below it.
        run_correction(strategy, working)
        if _passes(working, CORRECTION, working.correction):
            for action in range(ACTIONS):
                working.scores[action] += working.trust * working.correction_weight * working.correction[action]
    working.ran[MIXING] = strategy.on[MIXING] > 0 and (ruled or working.ran[Q_NET] > 0)
    _choose(working, working.temperature * working.ran[MIXING], roll)
    return float(working.amounts[working.choice])


@kernel
def decide_each(strategy: Strategy, workings: Records, roll: float) -> None:
    for place in range(len(workings)):
        decide(strategy, workings[place], roll)
