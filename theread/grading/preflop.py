"""The values of a decision before the flop."""

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from theread.engine.arrays import Records, Weights
from theread.engine.betting import FOLDS, NOBODY, SEATS
from theread.engine.combos import CLASS_OF, combo_index
from theread.equity.preflop import EXAMPLES
from theread.grading.opponents import cautious, is_known, learned_play, mixed, range_trust, strong_ranges
from theread.grading.options import Evidence, Values, values_of
from theread.grading.situation import Situation, situation_at
from theread.poker.hand import Action
from theread.ranges.bayes import Ranges
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import Player
from theread.solver.payoff import Payoff
from theread.solver.preflop.baseline import DEPTHS, Baseline, baseline_at, nearest, seating_of
from theread.solver.preflop.ends import ends_of
from theread.solver.preflop.solving import CLASS_SIZES, Solution, solve, trimmed
from theread.solver.preflop.tree import Menu, Seating, build_tree
from theread.solver.tree import Rake

# Most decisions are folds with much of the table still in. One that is right by so many margins is not solved again.
_PLAIN = 2
_DEEP = 25  # Stacks of more big blinds than this are rounded.
# Equity against several players who are all in may be off by this share of the pot: for cash, and in a tournament.
_CROWDED_ERROR = (0.04, 0.015)
_RARE = 0.002  # A class is not held to an action that it takes less often than this, which keeps ranges quick to sum.
_MOST_NODES, _WORK, _ROUNDS = 150, 12_000, (150, 300)  # The rounds times the nodes are about _WORK, within these.


def preflop_values(situation: Situation, model: LearnedModel, used: float | None) -> Values:
    spot, found = situation.spot, _baseline(situation, used)
    held, (amounts, strategy, values) = CLASS_OF[combo_index(*situation.hole)], found.solution
    equity = situation.with_ranges(tuple(found.ranges[:, CLASS_OF] + _RARE / 10)).equity(trials=1000)[0]
    all_in = sum(not situation.table.stacks[seat] for seat in spot.live)
    errors = _CROWDED_ERROR[bool(situation.standing)] * (spot.pot + amounts) * (amounts > 0) * (all_in > 1)

    def with_read(against: Weights, evidence: Evidence) -> Values:
        rows = np.column_stack([amounts, values[:, held], against, strategy[:, held], errors]).tolist()
        return values_of(situation.spot, "preflop", rows, found.taken, equity, evidence)

    proper = with_read(values[:, held], Evidence())
    if not is_known(situation, model):
        return proper
    if used == FOLDS and len(situation.spot.live) > 2 and values[1:, held].max() < -_PLAIN * proper.margin:
        return replace(proper, evidence=None)
    as_it_is = situation.given or situation.prizes
    added, evidence = _against(situation, model, used) if as_it_is else _kept(_case(situation), model, used)
    against = values[:, held] + added.values[np.abs(amounts[:, None] - added.amounts).argmin(axis=1), held]
    return with_read(against if situation.given else cautious(situation, amounts, values[:, held], against), evidence)


def preflop_play(situation: Situation, used: float | None) -> tuple[Weights, Weights, Weights, Weights]:
    """Give the actions' amounts, the actor's range, and the baseline's shares and values as [action, combo]."""
    found = _baseline(situation, used)
    (amounts, strategy, values), weights = found.solution, found.ranges[situation.spot.seat]
    return amounts, weights[CLASS_OF], strategy[:, CLASS_OF], values[:, CLASS_OF]


def baseline_ranges(situation: Situation) -> Ranges:
    """Give each seat's range as the baseline has played it so far."""
    return tuple(own / own.sum() for own in _baseline(situation, None).ranges[:, CLASS_OF] + _RARE / 10)


def _baseline(situation: Situation, used: float | None) -> Baseline:
    step, read = len(situation.table.actions), partial(_as_read, situation)
    return baseline_at(situation.hand, step, situation.rake, used, read, situation.prizes)


def _as_read(situation: Situation) -> Weights:
    """Give each seat's range by class, as the shipped weights read strong players."""
    return np.array([np.bincount(CLASS_OF, weights) for weights in strong_ranges(situation)])


@dataclass(frozen=True, slots=True)
class _Case:
    """This is all that the read's effect depends on. The actor's cards are no part of it."""

    stacks: tuple[int | None, ...]
    actions: tuple[Action, ...]
    players: tuple[Player, ...]
    days: tuple[str, ...]
    rake: Rake
    situation: Situation = field(compare=False)


def _case(situation: Situation) -> _Case:
    """Round deep stacks as the baseline does, so that the same opponents in the same spot are solved once."""
    table, blind, spot = situation.table, situation.big_blind, situation.spot
    depth, stacks = (
        nearest(spot.effective_stack + spot.bet, DEPTHS) * blind,
        [seat.stack for seat in situation.hand.seats],
    )
    entered = [
        seat for seat in range(len(stacks)) if (table.has_acted(seat) or len(spot.live) < 3) and not table.folded[seat]
    ]
    rounded = [
        min(nearest((stacks[seat] or depth) / blind, DEPTHS) * blind, depth) if seat in entered else depth
        for seat in range(len(stacks))
    ]
    if min(rounded) > max(_DEEP * blind, 3 * table.top) and all(table.stacks):
        stacks = [round(stack) for stack in rounded]
    players = tuple(replace(each, name="", account="") if each.anonymous else each for each in situation.players)
    return _Case(
        tuple(stacks), tuple(table.actions), players, tuple(each.day for each in players), situation.rake, situation
    )


@lru_cache(maxsize=2048)
def _kept(case: _Case, model: LearnedModel, used: float | None) -> tuple[Solution, Evidence]:
    real = case.situation.hand
    seats = tuple(seat._replace(stack=stack) for seat, stack in zip(real.seats, case.stacks, strict=True))
    hand = replace(real, seats=seats, actions=case.actions)
    return _against(situation_at(hand, None, model, case.rake, case.players), model, used)


@lru_cache(maxsize=2048)
def _without_read(
    seating: Seating, ranges: bytes, rake: Rake, menu: Menu, payoff: Payoff | None, seats: tuple[int, ...]
) -> Solution:
    nodes, weights = _small_tree(seating, rake, menu), np.frombuffer(ranges).reshape(len(seating.stacks), -1)
    return solve(seating, nodes, weights, {}, _rounds(nodes), ends_of(nodes, payoff, seats))


def _small_tree(seating: Seating, rake: Rake, menu: Menu) -> Records:
    limits = [(1 if any(seating.acted) else 2, *rest) for rest in ((SEATS, False), (SEATS, True), (2, True))]
    return build_tree(seating, rake, menu, _MOST_NODES, limits)


def _rounds(nodes: Records) -> int:
    return int(np.clip(_WORK / len(nodes), *_ROUNDS))


def _against(situation: Situation, model: LearnedModel, used: float | None) -> tuple[Solution, Evidence]:
    """Give a solution whose values are what the read adds.

    It is solved with and without the read, on a tree of the actor and those already in or, with none, one more.
    """
    seating, seats = seating_of(situation.table, situation.big_blind, situation.spot.seat)
    found = _baseline(situation, used)
    menu = Menu(FOLDS if found.taken is None else float(found.solution.amounts[found.taken]))
    nodes = _small_tree(seating, situation.rake, menu)
    choosing = np.flatnonzero(nodes["actor"] != NOBODY)
    locks, evidence = learned_play(situation, model, nodes["parent"], nodes["amount"], choosing, EXAMPLES)
    locks = {node: shares * (shares > _RARE) for node, shares in locks.items()}
    proper, trust = found.ranges[seats], range_trust(situation, model)
    read = proper.copy()
    for place, seat in enumerate(seats):
        if seat != situation.spot.seat:
            by_class = np.asarray(np.bincount(CLASS_OF, situation.ranges[seat]), dtype=np.float64)
            read[place] = trimmed(mixed(proper[place] * CLASS_SIZES, by_class, trust[seat]) / CLASS_SIZES)
    payoff = situation.payoff
    free = _without_read(seating, proper.tobytes(), situation.rake, menu, payoff, tuple(seats) if payoff else ())
    held = solve(seating, nodes, read, locks, _rounds(nodes), ends_of(nodes, payoff, seats))
    return held._replace(values=held.values - free.values), evidence
