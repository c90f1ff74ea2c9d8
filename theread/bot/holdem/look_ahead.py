"""The first layer: what each action wins from the opponents' learned ranges, and from their learned replies to it.

`survey` reads the table and needs no cards, so one serves any number of holdings. `weigh` then values each holding. It
looks as far as the opponents' next moves and the answer to a raise, and the streets after that are a rule of thumb.
"""

from typing import NamedTuple

import numpy as np

from theread.bot.holdem.habits import TILTS, fill_tilt
from theread.bot.layers import size_up
from theread.bot.records import ACTIONS, AGGRESSION, CALL, FOLD, ILLEGAL, Strategy, Working
from theread.bot.state import (
    FACING_BET,
    FACING_OPEN,
    FACING_RAISE,
    FACING_RERAISE,
    UNBET,
    UNOPENED,
    HandState,
    clip,
    rates,
)
from theread.engine.arrays import Floats, Ints, Records, Weights
from theread.engine.betting import FOLDS, NOBODY, act, acts_last, depth, pot_up_to, to_call
from theread.engine.combos import CLASS_OF, COMBO_MASKS
from theread.engine.dense import add_product
from theread.engine.jit import inlined, kernel, subroutine
from theread.ranges.learned.forward import Parts, class_probabilities
from theread.ranges.learned.network import STRENGTH_TERM
from theread.ranges.learned.spots import (
    CLASSES,
    SMALLEST,
    VARIANTS,
    DecisionRow,
    Encoded,
    encode_rows,
    fill_action,
    fill_spot,
)

TRAITS = 12
FOLDING, PASSING, RAISING, RAISING_BIG, REPLIES = range(5)  # To pass is to check, to call, or to have no turn.
_COLUMNS = 32  # Each action has its replies, and the row is padded to suit vector instructions.
_BIG = SMALLEST + 4  # From this class on, a bet is at least about the pot.
_RAREST = 1e-3  # Mixing may take any action so often, relative to the usual one, if it scores as well.
_STRONG, _WEAK = 1.2, -0.6  # These are on the range model's scale of strength.
# The later streets bring in up to this share of the pot each. A hand with more than the pivot's equity wins from that
# by the square of what it has over, and a middling hand loses some of its equity out of position.
_GROWTH, _PIVOT, _IMPLIED, _OUT_OF_POSITION = 0.35, 0.55, 7.0, 0.45
_DEEP = 3.0  # With so many pots behind, a look ahead before the flop is half as sure as it is of an all-in.


class InputPlaces(NamedTuple):
    """Where each of the networks' inputs starts. Every input is scaled to lie between about -2 and 2."""

    traits: int = 0
    rules: int = 12  # This and the next have one for each action but the fold.
    raised: int = 18
    folds: int = 24  # This and the next have one for each size.
    called: int = 29
    equity: int = 34
    crushed: int = 35
    crushing: int = 36
    percentile: int = 37
    ranges: int = 38  # [ours or the rival's, mean strength or strong share or weak share]
    usual: int = 44  # [fold, call or raise]
    street: int = 47
    price: int = 51
    pot: int = 52
    depth: int = 53
    acts_last: int = 54
    raises: int = 55
    owes: int = 56
    has_initiative: int = 57
    opponents: int = 58
    fuller_table: int = 59
    baseline: int = 60  # [call or raise]: this is what the baseline's value has over the look ahead's.
    rival_folds: int = 62
    rival_raises: int = 66
    nerve: int = 71


AT = InputPlaces()
_FOLDS_SEEN = np.array([FACING_OPEN, FACING_RERAISE, FACING_BET, FACING_RAISE])
_RAISES_SEEN = np.array([UNOPENED, FACING_OPEN, UNBET, FACING_BET])


class Streets(NamedTuple):
    """Each street sorts the combos into kinds, which the range model tells apart by a basis."""

    kinds: tuple[Ints, ...]
    bases: tuple[Floats, ...]


class Outlook(NamedTuple):
    amounts: Weights
    kinds: Ints  # [combo], on this street
    strengths: Floats  # [kind]
    ranges: Floats  # [seat, combo]
    by_kind: Floats  # [seat, kind]: these are the same ranges.
    replies: Floats  # [seat, kind, REPLIES * action + reply]
    more: Weights  # [seat, action, reply]: the actor must add so much to call that raise.
    usual: Floats  # [kind, action]: a strong player would do so in the actor's place.


class Holdings(NamedTuple):
    combos: Ints
    equities: Floats  # [holding, opposing combo]
    traits: Floats  # [holding, TRAITS]


class Baseline(NamedTuple):
    """Both are by [action, class of starting hand], and empty where the preflop solver was not asked."""

    shares: Weights
    values: Weights  # They are in the table's units.


@subroutine
def _policy(
    parts: Parts, who: Floats, habits: Weights, streets: Streets, row: DecisionRow, spot: Encoded, at: int
) -> Floats:
    """Give [class, kind]. The habits are by situation."""
    tilt, legal, street = np.empty(TILTS, dtype=np.float32), np.empty(CLASSES, dtype=np.bool_), int(row.street)
    fill_tilt(habits[spot.kinds[at] // VARIANTS], row, tilt)
    for each in range(CLASSES):
        legal[each] = spot.amounts[at, each] >= 0
    tower = parts.later_spot if street else parts.preflop_spot
    return class_probabilities(tower, spot.inputs[at], who, tilt, streets.bases[street], legal, parts.slip)


@inlined
def _slot_of(amounts: Weights, amount: float) -> int:
    """Give the raise that is nearest to an amount, or the call if there is none."""
    slot, least = CALL, np.inf
    for action in range(CALL + 1, ACTIONS):
        if amounts[action] > 0 and abs(np.log(amounts[action] / amount)) < least:
            slot, least = action, abs(np.log(amounts[action] / amount))
    return slot


@kernel
def survey(
    parts: Parts, who: Floats, habits: Weights, streets: Streets, states: Records, line: Records, amounts: Weights
) -> Outlook:
    """``habits`` is by seat, and the last of ``line`` is the decision that is due."""
    state: HandState = states[0]
    tried: HandState = states[1]
    now, hero, kinds, basis = len(line) - 1, state.actor, streets.kinds[state.street], streets.bases[state.street]
    rows, count = np.empty(len(line) + state.seats, line.dtype), basis.shape[1]
    for step in range(len(line)):
        rows[step] = line[step]
    past = encode_rows(rows, np.zeros(len(line), dtype=np.int64), np.arange(len(line)))
    board, shown = past.boards[now], 0
    for card in board:
        shown |= 1 << card if card >= 0 else 0

    ranges, by_kind = np.empty((state.seats, 1326), np.float32), np.zeros((state.seats, count), np.float32)
    for seat in range(state.seats):
        weights = (COMBO_MASKS & shown == 0).astype(np.float64)
        for step in range(0 if state.folded[seat] else now):
            if rows[step].seat == seat:
                taken = _policy(parts, who, habits[seat], streets, rows[step], past, step)[past.actions[step]]
                then = streets.kinds[int(rows[step].street)]
                for combo in range(1326):
                    weights[combo] *= taken[np.uint32(then[combo])]
                weights /= weights.sum()
        scale = 1 / weights.sum()
        for combo in range(1326):
            ranges[seat, combo] = max(weights[combo] * scale, 1e-12) * (COMBO_MASKS[combo] & shown == 0)
            by_kind[seat, np.uint32(kinds[combo])] += ranges[seat, combo]

    usual, own = (
        np.zeros((count, ACTIONS), np.float32),
        _policy(parts, who, habits[hero], streets, rows[now], past, now),
    )
    for each in range(CLASSES):
        if past.amounts[now, each] >= 0:
            slot = each if each < SMALLEST else _slot_of(amounts, past.amounts[now, each] * state.big_blind)
            for kind in range(count):
                usual[kind, slot] += own[each, kind]

    replies, more = np.zeros((state.seats, count, _COLUMNS), np.float32), np.zeros((state.seats, ACTIONS, REPLIES))
    first, last = np.zeros(1, dtype=np.int64), np.zeros(1, dtype=np.int64)
    for action in range(CALL, len(amounts)):
        replies[:, :, REPLIES * action + PASSING] = 1
        states[1], last[0], amount = states[0], now, amounts[action]
        # Each opponent is read as if those before them had checked or folded.
        while amount != ILLEGAL:
            fill_action(rows[last[0]], tried, amount)
            act(tried, amount)
            if tried.actor == NOBODY or tried.actor == hero:
                break
            seat, last[0] = tried.actor, last[0] + 1
            fill_spot(rows[last[0]], tried, tried.places[seat], board)
            spot, mass = encode_rows(rows, first, last), np.zeros(REPLIES)
            shares = _policy(parts, who, habits[seat], streets, rows[last[0]], spot, 0)
            replies[seat, :, REPLIES * action + PASSING] = 0
            for each in range(CLASSES):
                reply, met = min(each, RAISING) + (each >= _BIG), 0.0
                for kind in range(count if spot.amounts[0, each] >= 0 else 0):
                    replies[seat, kind, REPLIES * action + reply] += shares[each, kind]
                    met += shares[each, kind] * by_kind[seat, kind]
                mass[reply] += met
                more[seat, action, reply] += met * (
                    spot.amounts[0, each] * tried.big_blind + tried.bets[seat] - tried.bets[hero]
                )
            for reply in range(RAISING, REPLIES):
                more[seat, action, reply] /= max(mass[reply], 1e-30)
            amount = FOLDS if to_call(tried) > 0 else 0.0
    return Outlook(amounts, kinds, basis[STRENGTH_TERM], ranges, by_kind, replies, more, usual)


@inlined
def _later(state: HandState, share: float, pot: float, behind: float) -> float:
    """Give what the later streets add to a hand's share of a pot."""
    gain = _IMPLIED * max(share - _PIVOT, 0.0) ** 2 - _OUT_OF_POSITION * share * (1 - share) * (not acts_last(state))
    return float(min(behind, _GROWTH * (3 - state.street) * pot) * gain)


@inlined
def _reach(state: HandState, seat: int, mine: float) -> float:
    """Give what a seat would have in the hand if it matched the actor's total, or -1 for the actor and the folded."""
    return (
        -1.0
        if seat == state.actor or state.folded[seat]
        else float(min(state.matched[seat] + state.stacks[seat], mine))
    )


@subroutine
def _unraised(
    state: HandState, met: Floats, won: Floats, at: int, cost: float, behind: float
) -> tuple[float, float, float, float]:
    """Give what the actor takes if no one raises, counting each side pot against only the seats that reach it.

    It also gives how often it beats everyone, and for the last pot how often all fold and its share when they do not.
    """
    mine, floor, taken, pot, beats_all = state.matched[state.actor] + cost, -1.0, 0.0, 0.0, -1.0
    all_fold = share = called = 0.0
    while True:
        level = np.inf
        for seat in range(state.seats):
            if _reach(state, seat, mine) > floor:
                level = min(level, _reach(state, seat, mine))
        if level == np.inf:  # What no one can match comes back.
            later = (1 - all_fold) * _later(state, share, pot + called, behind)
            return taken + later + mine - floor, beats_all, all_fold, share
        money = pot_up_to(state, level) + max(level - state.matched[state.actor], 0.0) - pot
        all_fold, wins, added = 1.0, 1.0, 0.0
        for seat in range(state.seats):
            if _reach(state, seat, mine) > floor:
                calm = met[seat, at + FOLDING] + met[seat, at + PASSING] + 1e-20
                all_fold *= met[seat, at + FOLDING] / calm
                wins *= (met[seat, at + FOLDING] + won[seat, at + PASSING]) / calm
                added += met[seat, at + PASSING] / calm * max(level - max(state.matched[seat], floor), 0.0)
        contested = max(1 - all_fold, 1e-9)
        share = clip((wins - all_fold) / contested, 0.0, 1.0)
        taken += all_fold * money + share * (contested * money + added)
        floor, pot, called, beats_all = (
            level,
            pot + money,
            called + added / contested,
            wins if beats_all < 0 else beats_all,
        )


@subroutine
def _value(state: HandState, outlook: Outlook, met: Floats, won: Floats, action: int, working: Working) -> float:
    """Give the money that an action should bring back, less itself. The opponents answer independently.

    ``met`` is how often each seat makes each reply, and ``won`` is that times our equity.
    """
    cost, at = outlook.amounts[action], REPLIES * action
    extra, mine = cost - to_call(state), state.bets[state.actor] + cost
    pot, behind = working.pot + extra, max(depth(state) - extra, 0.0)
    unraised, wins, all_fold, share = _unraised(state, met, won, at, cost, behind)
    quiet, raising, raised = 1.0, 1e-30, 0.0
    for seat in range(state.seats):
        if seat != state.actor and not state.folded[seat]:
            calm = met[seat, at + FOLDING] + met[seat, at + PASSING] + 1e-20
            quiet, raising = quiet * calm, raising + max(1 - calm, 0.0)
            # A raise drives out some of the others, so they count for half.
            others = min(wins * calm / (met[seat, at + FOLDING] + won[seat, at + PASSING] + 1e-20), 1.0)
            for reply in range(RAISING, REPLIES):
                equity = (
                    won[seat, at + reply]
                    / (met[seat, at + reply] + 1e-30)
                    * (np.sqrt(others) if state.live > 2 else 1.0)
                )
                more = clip(outlook.more[seat, action, reply], 0.0, behind)
                grown = pot + clip(mine - state.bets[seat], 0.0, state.stacks[seat]) + 2 * more
                calling = equity * grown + _later(state, equity, grown, behind - more) - more
                raised += met[seat, at + reply] * max(calling, 0.0)
    value = quiet * unraised + max(1 - quiet, 0.0) * raised / raising
    x = working.inputs
    x[AT.raised + action - CALL] = 3 * (1 - quiet)
    if action > CALL:
        x[AT.folds + action - CALL - 1], x[AT.called + action - CALL - 1] = 3 * quiet * all_fold - 1, 4 * share - 2
    return float(value - cost)


@subroutine
def _describe_table(state: HandState, outlook: Outlook, nerve: float, working: Working) -> None:
    """Fill the inputs that are the same for any cards. What it has seen of the rival counts as far as its nerve."""
    x, rival, owed = working.inputs, working.rival, to_call(state)
    x[:] = 0
    for side, seat in enumerate((state.actor, rival)):
        for kind in range(len(outlook.strengths)):
            share, strength = outlook.by_kind[seat, kind], outlook.strengths[kind]
            x[AT.ranges + 3 * side] += share * strength
            x[AT.ranges + 3 * side + 1] += 3 * share * (strength > _STRONG)
            x[AT.ranges + 3 * side + 2] += 3 * share * (strength < _WEAK)
    x[AT.street + state.street], x[AT.price] = 1, 5 * owed / working.pot
    x[AT.pot] = np.log(min(working.pot / state.big_blind, 600.0)) / 1.5 - 1.5
    x[AT.depth] = np.log(0.2 + min(depth(state) / working.pot, 120.0)) / 1.5 - 0.5
    x[AT.acts_last], x[AT.has_initiative] = acts_last(state), state.aggressor == state.actor
    x[AT.raises], x[AT.owes] = min(state.raises, 4) / 1.5, owed > 0
    x[AT.opponents], x[AT.fuller_table] = np.log(state.live - 1), state.seats > 2
    for place in range(len(_FOLDS_SEEN)):
        x[AT.rival_folds + place] = nerve * (4 * rates(state, rival, _FOLDS_SEEN[place])[0] - 1.5)
        x[AT.rival_raises + place] = nerve * (4 * rates(state, rival, _RAISES_SEEN[place])[1] - 1)
    x[AGGRESSION], x[AT.nerve] = nerve * working.aggression, nerve


@subroutine
def _meet(
    state: HandState, outlook: Outlook, combo: int, equities: Floats, met: Floats, won: Floats, working: Working
) -> None:
    """Fill ``met`` and ``won`` for one holding, and the inputs on its equity."""
    mask, count, x = COMBO_MASKS[combo], len(outlook.strengths), working.inputs
    for seat in range(state.seats):
        if seat != state.actor and not state.folded[seat]:
            held, beaten = np.zeros(count, dtype=np.float32), np.zeros(count, dtype=np.float32)
            total = equity = crushed = crushing = np.float32(0)
            for other in range(1326):
                weight = outlook.ranges[seat, other] * np.float32(COMBO_MASKS[other] & mask == 0)
                kind, ours = np.uint32(outlook.kinds[other]), equities[other]
                held[kind] += weight
                beaten[kind] += weight * ours
                total, equity = total + weight, equity + weight * ours
                crushed, crushing = (
                    crushed + weight * np.float32(ours < 0.25),
                    crushing + weight * np.float32(ours > 0.75),
                )
            met[seat], won[seat] = 0, 0
            add_product(met[seat], held / total, outlook.replies[seat])
            add_product(won[seat], beaten / total, outlook.replies[seat])
            if seat == working.rival:
                x[AT.equity], x[AT.crushed] = 4 * equity / total - 2, 4 * crushed / total - 1.5
                x[AT.crushing] = 4 * crushing / total - 1.5


@kernel
def weigh(
    strategy: Strategy, state: HandState, outlook: Outlook, holdings: Holdings, baseline: Baseline, nerve: float,
    workings: Records,
) -> None:  # fmt: skip
    """Fill each holding's actions, their scores by the rules, how usual they are, and the networks' inputs."""
    size_up(strategy, state, workings[0])
    _describe_table(state, outlook, nerve, workings[0])
    met, won = np.zeros((state.seats, _COLUMNS), np.float32), np.zeros((state.seats, _COLUMNS), np.float32)
    for place in range(len(workings) - 1, -1, -1):  # The first is filled last, since the others start from it.
        workings[place] = workings[0]
        working: Working = workings[place]
        combo, x = holdings.combos[place], working.inputs
        kind, solved = outlook.kinds[combo], len(baseline.shares) > 0
        _meet(state, outlook, combo, holdings.equities[place], met, won, working)
        for trait in range(TRAITS):
            x[AT.traits + trait] = holdings.traits[place, trait]
        for other in range(len(outlook.strengths)):
            x[AT.percentile] += (
                2 * outlook.by_kind[state.actor, other] * np.sign(outlook.strengths[kind] - outlook.strengths[other])
            )
        for action in range(len(outlook.amounts)):
            amount, value = outlook.amounts[action], 0.0
            usual = baseline.shares[action, CLASS_OF[combo]] if solved else outlook.usual[kind, action]
            if action != FOLD and amount != ILLEGAL:
                value = _value(state, outlook, met, won, action, working)
                if solved:
                    behind = max(depth(state) + to_call(state) - amount, 0.0) / (
                        working.pot + 2 * (amount - to_call(state))
                    )
                    gap = baseline.values[action, CLASS_OF[combo]] - value
                    value += gap * (1 - nerve * (1 + behind / _DEEP / 2) / (1 + behind / _DEEP))
                    x[AT.baseline + (action > CALL)] = clip(gap / working.pot, -2.0, 2.0)
                x[AT.rules + action - CALL] = clip(value / working.pot, -2.0, 3.0)
            working.amounts[action], working.rules[action] = amount, value / working.pot
            working.usual[action] = usual + _RAREST
            x[AT.usual + min(action, CALL + 1)] += 2 * usual
