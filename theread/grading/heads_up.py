"""The values of a decision after the flop, with two players left.

The baseline is solved from the start of the street, or from the fold that left two, with the ranges that the shipped
weights give strong players there. The second view is solved again from the decision itself.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.betting import Betting, load
from theread.engine.combos import COMBOS, combo_index, unblocked
from theread.equity.exact import each_versus_range
from theread.grading.opponents import (
    SHIPPED,
    cautious,
    is_known,
    learned_play,
    mixed,
    range_trust,
    strong_ranges,
    usual_play,
)
from theread.grading.options import Evidence, Values, values_of
from theread.grading.situation import NoValueError, Situation
from theread.poker.table import Table
from theread.poker.unfinished import table_of
from theread.ranges.bayes import Ranges
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import STRONG_PLAYER
from theread.solver.effort import TRACE, Effort, thinned
from theread.solver.payoff import Payoff
from theread.solver.postflop import Game, Lock, NodeView, Path, Solver
from theread.solver.tree import FOLD, Rake, Tree, build_tree, pay_in_prizes

# Players do things that a solution never does, and its range there would be mere residue. So the hands likeliest to
# take an action are made to take it this often: one that was really taken earlier, and each of those being valued.
_TAKEN, _VALUED = 0.08, 0.03
_ALIKE, _LEAST_ALIKE = 0.1, 0.2  # Hands within so much equity of the actor's make up at least this share of its range.
_EVERY_COMBO = np.arange(len(COMBOS))


def heads_up_values(situation: Situation, model: LearnedModel, effort: Effort, used: float | None) -> Values:
    spot, held = situation.spot, combo_index(*situation.hole)
    seats, ending = sorted((spot.seat, *spot.live)), [] if used is None or used < 0 else [used]
    tree, proper = _baseline(situation, effort, seats, ending)
    amounts = _amounts(tree, proper.node)
    values, evidence = proper.action_values[:, held], Evidence()
    against = values
    if is_known(situation, model):
        offered, found, evidence = _against(situation, model, effort, seats, ending, proper)
        against = found[np.abs(amounts[:, None] - offered).argmin(axis=1)]
        against = against if situation.given else cautious(situation, amounts, values, against)
    if not np.isfinite([values, against]).all():
        raise NoValueError("every hand that the opponent can have needs one of your cards")
    ranges = [proper.ranges[seats.index(seat)] if seat in seats else own for seat, own in enumerate(situation.ranges)]
    taken = None if used is None or (used < 0 and not spot.to_call) else int(np.abs(amounts - used).argmin())
    rows = np.column_stack([amounts, values, against, proper.strategy[:, held]]).tolist()
    equity = situation.with_ranges(tuple(ranges)).equity()[0]
    return values_of(spot, "solved" if effort.runouts == "all" else "grouped", rows, taken, equity, evidence)


def heads_up_play(
    situation: Situation, effort: Effort, whatever_is_held: bool = False
) -> tuple[Weights, Weights, Weights, Weights]:
    """Give the actions' amounts, the actor's range, and the baseline's shares and values as [action, combo]."""
    spot = situation.spot
    seats = sorted((spot.seat, *spot.live))
    tree, proper = _baseline(
        situation, effort, seats, [], every_combo=not whatever_is_held, allowing=not whatever_is_held
    )
    weights = proper.ranges[seats.index(spot.seat)]
    return _amounts(tree, proper.node), weights / weights.max(), proper.strategy, proper.action_values


def _baseline(
    situation: Situation, effort: Effort, seats: list[int], ending: list[float], every_combo: bool = False,
    allowing: bool = True,
) -> tuple[Tree, NodeView]:  # fmt: skip
    """With ``every_combo``, the actor's range at the node is given as if it had not been thinned."""
    line, spot, strong = situation.line, situation.spot, [STRONG_PLAYER] * len(situation.players)
    first = len(line)
    while first and line[first - 1].spot.street == spot.street and line[first - 1].action != "fold":
        first -= 1
    since = line[first:]
    table, actor = (
        (table_of(situation.hand, since[0].step), since[0].spot.seat) if since else (situation.table, spot.seat)
    )
    tree = _tree(situation, effort, table, actor, [made.amount for made in since] + ending)
    nodes = tree.on_line()[: len(since) + 1]
    if len(nodes) <= len(since) or tree.nodes["kind"][nodes[-1]] != seats.index(spot.seat):
        raise NoValueError("this street was not bet by the usual rules")
    path = tuple(node - int(tree.nodes["first"][before]) for before, node in pairwise(nodes))
    locks = [_slips(situation, tree, path, nodes[-1])]
    for step, likelihood in enumerate(SHIPPED.likelihoods(line, strong)[first:] if since else ()):
        fixed = np.zeros((len(tree.children(nodes[step])), len(COMBOS)))
        fixed[path[step]] = _TAKEN * likelihood / likelihood.max()
        locks.append(Lock(path[:step], fixed, np.ones(fixed.shape, dtype=bool)))
    ranges = strong_ranges(situation, first)
    allowing &= spot.street > 1
    solved = [_allowing(situation, ranges) if seat == spot.seat and allowing else ranges[seat] for seat in seats]
    solver = _solved(situation, effort, tree, solved, locks, every_combo)
    found, own = solver.at(path), seats.index(spot.seat)
    if every_combo:
        found.ranges[own] *= ranges[spot.seat] / np.maximum(solver.game.weights[own], 1e-30)
    return tree, found


def _allowing(situation: Situation, ranges: Ranges) -> Weights:
    """Give the actor's range as an opponent sees it who knows that a hand like this one can get here.

    A range that is read to have no weak hand in it would make any bluff a gift, and one with no strong hand any trap.
    """
    spot = situation.spot
    own, equities = ranges[spot.seat], each_versus_range(ranges[spot.live[0]], spot.board)
    alike = own * (np.abs(equities - equities[combo_index(*situation.hole)]) < _ALIKE)
    lacking = max(_LEAST_ALIKE - alike.sum(), 0) / (1 - _LEAST_ALIKE)
    return np.asarray(own + lacking * alike / max(alike.sum(), 1e-300))


def _against(
    situation: Situation, model: LearnedModel, effort: Effort, seats: list[int], ending: list[float], proper: NodeView
) -> tuple[Weights, Weights, Evidence]:
    """Give the actions and their values. Where a stack is unknown, the actions may differ from the baseline's."""
    spot, other = situation.spot, situation.spot.live[0]
    tree = _tree(situation, effort, situation.table, spot.seat, ending)
    nodes = tree.nodes
    choosing = np.flatnonzero((nodes["kind"] < FOLD) & (nodes["street"] == 0))
    held, evidence = learned_play(situation, model, nodes["parent"], nodes["amount"], choosing, _EVERY_COMBO)
    paths: dict[int, Path] = {0: ()}
    for node, parent in zip(choosing[1:].tolist(), nodes["parent"][choosing[1:]].tolist(), strict=True):
        paths[node] = (*paths[parent], node - int(nodes["first"][parent]))
    locks = [Lock(paths[node], fixed, np.ones(fixed.shape, dtype=bool)) for node, fixed in held.items()]
    ranges, place = list(proper.ranges), seats.index(other)
    ranges[place] = mixed(ranges[place], situation.ranges[other], range_trust(situation, model)[other])
    solver = _solved(situation, effort, tree, ranges, [_slips(situation, tree, (), 0), *locks])
    return _amounts(tree, 0), solver.at().action_values[:, combo_index(*situation.hole)], evidence


def _tree(situation: Situation, effort: Effort, table: Table, actor: int, line: Sequence[float]) -> Tree:
    """Its amounts are in big blinds. It is built in chips, in which no rounding makes a full raise look short."""
    states, blind, (share, cap) = np.zeros(1, Betting.dtype), situation.big_blind, situation.rake
    load(states[0], table, blind, actor)
    chips = [round(amount * blind) for amount in line]
    tree = build_tree(states, effort.sizes, Rake(share, cap * blind), chips, grouped=effort.runouts != "all")
    tree.nodes["amount"][tree.nodes["amount"] > 0] /= blind
    for name in ("pot", "to_call", "bet", "base", "prize"):
        tree.nodes[name] /= blind
    if prizes := situation.prizes:
        # The actor's values are to count from the decision, and the solver adds back the chips put in on the way.
        payoff, now, own = (
            Payoff.of(table, blind, prizes),
            Payoff.of(situation.table, blind, prizes),
            situation.spot.seat,
        )
        since = now.matched[own] - payoff.matched[own]
        pay_in_prizes(tree, payoff, [now.given_up(seat, tree.seats) + since * (seat == own) for seat in tree.seats])
    return tree


def _amounts(tree: Tree, node: int) -> Weights:
    return np.asarray(tree.nodes["amount"][tree.children(node)])


def _slips(situation: Situation, tree: Tree, path: Path, node: int) -> Lock:
    amounts = _amounts(tree, node)
    usual = usual_play(situation, amounts.tolist())
    fixed = _VALUED * usual / np.maximum(usual.max(axis=1, keepdims=True), 1e-30) * (amounts >= 0)[:, None]
    return Lock(path, fixed, np.ones(fixed.shape, dtype=bool))


def _solved(
    situation: Situation, effort: Effort, tree: Tree, ranges: Sequence[Weights], locks: list[Lock],
    every_combo: bool = False,
) -> Solver:  # fmt: skip
    spot = situation.spot
    kept = [thinned(weights, spot.board, effort.combos) for weights in ranges]
    own = kept[tree.seats.index(spot.seat)]
    held = np.flatnonzero(unblocked(spot.board)) if every_combo else combo_index(*situation.hole)
    own[held] = np.maximum(own[held], TRACE)
    solver = Solver(Game(tree, spot.board, kept, locks, effort.runouts))
    solver.learn(effort.rounds)
    return solver
