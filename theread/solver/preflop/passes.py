"""The preflop solver's rounds. Each is one walk of the tree that updates every player.

A range gives each class the chance that one of its combos is played this way. Cards are removed between each pair of
players, and not among three. Values are counterfactual, and in big blinds.
"""

from typing import NamedTuple

import numpy as np

from theread.engine.arrays import LANES, Floats, Ints, Records
from theread.engine.betting import NOBODY, SEATS
from theread.engine.jit import borrowing, inlined, kernel
from theread.engine.lanes import if_positive, larger, load, spread, store, total
from theread.solver.passes import discounts
from theread.solver.preflop.realisation import CLASSES, POWERS
from theread.solver.preflop.tree import DEEPEST, MOST_ACTIONS, Node

USED, ROW = 176, 192  # A row's classes fill so many places, in whole lanes. It has room for whole fours of lanes.
# A depth has these rows in the scratch space. The first five describe a range to each class: the range itself, how
# much of it a class meets and beats, and what its make-up adds to a class in it and to one that faces it.
_MET, _WON, _WITHIN, _FACING, _DESCRIBED = range(ROW, 6 * ROW, ROW)
_GONE = _DESCRIBED  # This is the product of _MET over those who have folded.
_VALUES = _GONE + ROW  # There is one for each seat.
_STRATEGY, _ACTIONS = _VALUES + SEATS * ROW, _VALUES + (SEATS + MOST_ACTIONS) * ROW
_DEPTH = _ACTIONS + MOST_ACTIONS * ROW
_FIRST = DEEPEST * _DEPTH  # Each seat's first range is described from here.
_SHARES = _FIRST + SEATS * _DESCRIBED  # Each seat has a row for its share of one pot.
_SUMS = _SHARES + SEATS * ROW
SCRATCH = _SUMS + LANES
_TINY = 1e-12
# Any hand slips into an action this often if it is the one that loses least by it, and others less as they lose more.
_SLIP, _SLIP_POT, _SLIP_AMOUNT = 0.04, 0.05, 0.01


class Tables(NamedTuple):
    combos: Floats  # [class]: its share of all deals
    by_rank: Floats  # [rank, class]: so many of its combos hold one given card of the rank. A last row has them all.
    removal: Floats  # [the same rows, class]: the weights by which those sums give the combos that a class meets
    equities: Floats  # [their class, ours]: our equity summed over their combos
    crowding: Floats  # [opponents - 2, class]: this corrects the odds against several players
    by_kind: Floats  # [kind, class]: so many of its combos are of each of the `kinds`.
    cubics: Floats  # These three are the `gains`.
    range_weights: Floats
    by_range: Floats


class Work(NamedTuple):
    nodes: Records
    ranges: Floats  # [seat, class]
    lock_starts: Ints  # [node], or -1
    locks: Floats  # For each action of a locked node, the share of each class that must take it. The root's are first.
    regrets: Floats
    scratch: Floats
    strategy: Floats  # [action, class]: the root's, averaged over the rounds
    values: Floats  # These are the same, for the values of its actions.


@kernel
def learn(work: Work, tables: Tables, seats: int, pot: float, rounds: int) -> None:
    nodes, scratch, nonzero = work.nodes, work.scratch, np.empty(CLASSES, dtype=np.int64)
    empty = np.zeros(DEEPEST, dtype=np.int64)  # At each depth, so many players have no hand left that plays this way.
    for seat in range(seats):
        for hand in range(0, USED, LANES):
            store(scratch, _FIRST + _DESCRIBED * seat + hand, load(work.ranges, ROW * seat + hand))
        _describe(tables, scratch, _FIRST + _DESCRIBED * seat, True, nonzero)
    scratch[_GONE : _GONE + USED] = 1
    for round_ in range(1, rounds + 1):
        kept, averaged = discounts(round_)
        at = 0
        while at < len(nodes):
            node: Node = nodes[at]
            if at:
                gone = _enter(nodes[node.parent], node, tables, scratch, nonzero)
                empty[node.depth] = empty[node.depth - 1] + gone
            if node.actor == NOBODY and empty[node.depth] < 2:
                _settle(node, tables, scratch, seats)
            else:
                for seat in range(seats):
                    for hand in range(0, USED * (node.live >> seat & 1), LANES):
                        store(scratch, node.depth * _DEPTH + _VALUES + seat * ROW + hand, spread(0))
                if empty[node.depth] < 2:  # Otherwise every value below is 0.
                    _choose(node, work.regrets, work.locks, work.lock_starts[at], scratch)
                    at += 1
                    continue
            done, at = at, node.end
            while done and nodes[done].end == at:
                parent = nodes[done].parent
                _leave(nodes[parent], nodes[done], scratch, seats)
                if nodes[parent].end == at:
                    _update(nodes[parent], work.regrets, work.locks, work.lock_starts[parent], scratch, kept)
                done = parent
        _record(work, seats, pot, averaged)


@inlined
def _range_of(node: Node, seat: int) -> int:
    return int(node.held[seat] * _DEPTH if node.held[seat] else _FIRST + _DESCRIBED * seat)


@inlined
def _sum_rows(table: Floats, scratch: Floats, start: int) -> None:
    """Put the sum of each row times the range in _SUMS."""
    for row in range(len(table) // ROW):
        summed = spread(0)
        for hand in range(0, USED, LANES):
            summed += load(table, row * ROW + hand) * load(scratch, start + hand)
        scratch[_SUMS + row] = total(summed)


@borrowing
def _describe(tables: Tables, scratch: Floats, start: int, shown: bool, nonzero: Ints) -> bool:
    """Fill the range's _MET and, if it is shown down, its other rows. Say whether the range is empty."""
    count, removal, equities = 0, tables.removal, tables.equities
    _sum_rows(tables.by_rank, scratch, start)
    for hand in range(0, USED, LANES):
        met = load(scratch, start + hand) * spread(1 / 1225)
        for row in range(14):
            met += spread(scratch[_SUMS + row]) * load(removal, row * ROW + hand)
        store(scratch, start + _MET + hand, larger(met, spread(0)))
    if not shown:
        return bool(scratch[_SUMS + 13] <= _TINY)
    for own in range(CLASSES):
        nonzero[np.uint64(count)] = own
        count += scratch[np.uint64(start + own)] > _TINY
    for hand in range(0, ROW, 4 * LANES):
        a = b = c = d = spread(0)
        for own in nonzero[:count]:
            weight, row = spread(scratch[np.uint64(start + own)]), own * ROW + hand
            a, b = a + weight * load(equities, row), b + weight * load(equities, row + LANES)
            c, d = c + weight * load(equities, row + 2 * LANES), d + weight * load(equities, row + 3 * LANES)
        store(scratch, start + _WON + hand, a)
        store(scratch, start + _WON + hand + LANES, b)
        store(scratch, start + _WON + hand + 2 * LANES, c)
        store(scratch, start + _WON + hand + 3 * LANES, d)
    _sum_rows(tables.by_kind, scratch, start)
    by_range, kinds, whole = tables.by_range, len(tables.by_kind) // ROW, scratch[_SUMS]
    for kind in range(kinds):
        scratch[_SUMS + kind] = np.sqrt(scratch[_SUMS + kind] / whole if count else 0.1 + 0.9 * (kind == 0))
    for hand in range(0, USED, LANES):
        within = facing = spread(0)
        for kind in range(kinds):
            within += spread(scratch[_SUMS + kind]) * load(by_range, kind * ROW + hand)
            facing += spread(scratch[_SUMS + kind]) * load(by_range, (kinds + kind) * ROW + hand)
        store(scratch, start + _WITHIN + hand, within)
        store(scratch, start + _FACING + hand, facing)
    return count == 0


@borrowing
def _choose(node: Node, regrets: Floats, locks: Floats, lock: int, scratch: Floats) -> None:
    """Match the regrets. A lock is applied when the strategy is used."""
    zero, start, strategy = spread(0), node.regrets * USED, node.depth * _DEPTH + _STRATEGY
    for hand in range(0, USED * (node.children > 1), LANES):
        summed, free = zero, spread(1)
        for action in range(node.children):
            summed += larger(load(regrets, start + hand * node.children + action * LANES), zero)
            if lock >= 0:
                free -= load(locks, lock + action * ROW + hand)
        scale = larger(free, zero) / if_positive(summed, summed, spread(node.children))
        for action in range(node.children):
            regret = larger(load(regrets, start + hand * node.children + action * LANES), zero)
            played = scale * if_positive(summed, regret, spread(1))
            if lock >= 0:
                played += load(locks, lock + action * ROW + hand)
            store(scratch, strategy + action * ROW + hand, played)


@borrowing
def _enter(parent: Node, node: Node, tables: Tables, scratch: Floats, nonzero: Ints) -> bool:
    """Narrow the actor's range by this action, and say whether that empties it."""
    here, above, before, emptied = node.depth * _DEPTH, parent.depth * _DEPTH, _range_of(parent, parent.actor), False
    if parent.children > 1:
        left = spread(0)
        for hand in range(0, USED, LANES):
            reach, left = load(scratch, before + hand), larger(left, load(scratch, before + _MET + hand))
            store(scratch, here + hand, reach * load(scratch, above + _STRATEGY + node.action * ROW + hand))
        emptied = _describe(tables, scratch, here, node.shown, nonzero) and total(left) > _TINY
    own = _range_of(node, parent.actor)
    for hand in range(0, USED, LANES):
        gone = load(scratch, above + _GONE + hand)
        store(scratch, here + _GONE + hand, gone * load(scratch, own + _MET + hand) if node.amount < 0 else gone)
    return emptied


@borrowing
def _others(node: Node, scratch: Floats, seats: int, seat: int, factor: float, out: int) -> None:
    """Give the chance that all but one seat play to this node, times a factor."""
    for hand in range(0, USED, LANES):
        store(scratch, out + hand, spread(factor) * load(scratch, node.depth * _DEPTH + _GONE + hand))
    for other in range(seats):
        met = _range_of(node, other) + _MET
        for hand in range(0, USED * (other != seat and node.live >> other & 1), LANES):
            store(scratch, out + hand, load(scratch, out + hand) * load(scratch, met + hand))


@borrowing
def _leave(parent: Node, node: Node, scratch: Floats, seats: int) -> None:
    here, above = node.depth * _DEPTH, parent.depth * _DEPTH
    for seat in range(seats):
        own = above + (_ACTIONS + node.action * ROW if seat == parent.actor else _VALUES + seat * ROW)
        if node.live >> seat & 1:
            for hand in range(0, USED, LANES):
                value = load(scratch, here + _VALUES + seat * ROW + hand)
                store(scratch, own + hand, value if seat == parent.actor else value + load(scratch, own + hand))
        elif seat == parent.actor:
            _others(parent, scratch, seats, seat, -parent.spent[seat], own)


@borrowing
def _update(node: Node, regrets: Floats, locks: Floats, lock: int, scratch: Floats, kept: float) -> None:
    here, start, zero = node.depth * _DEPTH, node.regrets * USED, spread(0)
    for hand in range(0, USED, LANES):
        value = load(scratch, here + _ACTIONS + hand)
        if node.children > 1:
            value = free = summed = even = zero
            for action in range(node.children):
                worth = load(scratch, here + _ACTIONS + action * ROW + hand)
                regret = larger(load(regrets, start + hand * node.children + action * LANES), zero)
                value += worth * load(scratch, here + _STRATEGY + action * ROW + hand)
                free, summed, even = free + regret * worth, summed + regret, even + worth
            free = (
                value
                if lock < 0
                else if_positive(summed, free, even) / if_positive(summed, summed, spread(node.children))
            )
            for action in range(node.children):
                at = start + hand * node.children + action * LANES
                gained = load(scratch, here + _ACTIONS + action * ROW + hand) - free
                store(regrets, at, larger(load(regrets, at), zero) * spread(kept) + gained)
        store(scratch, here + _VALUES + node.actor * ROW + hand, value)


@borrowing
def _share(node: Node, tables: Tables, scratch: Floats, seats: int, seat: int, claimants: int, opponents: int) -> None:
    """Give a seat's share of a pot. Among several, the odds against it add, and what it realises is averaged."""
    one, half, cubics, own = spread(1), spread(0.5), tables.cubics, _range_of(node, seat)
    for hand in range(0, USED, LANES):
        odds = realised = share = spread(0)
        for other in range(seats):
            if other != seat and claimants >> other & 1:
                theirs = _range_of(node, other) + hand
                equity = (load(scratch, theirs + _WON) + spread(_TINY / 2)) / (
                    load(scratch, theirs + _MET) + spread(_TINY)
                )
                share = equity = larger(equity, spread(0.02))
                level = min(node.levels[seat], node.levels[other])
                if level:
                    row, gain = (2 * level + (seat > other)) * POWERS * ROW + hand, spread(0)
                    for power in range(POWERS - 1, -1, -1):
                        gain = gain * (equity - half) + load(cubics, row + power * ROW)
                    made_up = load(scratch, own + _WITHIN + hand) + load(scratch, theirs + _FACING)
                    gain += spread(tables.range_weights[level]) * made_up
                    share = larger(equity + gain, spread(0))
                if opponents > 1:
                    odds, realised = odds + one / equity - one, realised + share / equity
        if opponents > 1:
            odds *= load(tables.crowding, (opponents - 2) * ROW + hand)
            share = realised / (spread(opponents) * (one + larger(odds, spread(0))))
        store(scratch, _SHARES + seat * ROW + hand, share if opponents else one)


@borrowing
def _settle(node: Node, tables: Tables, scratch: Floats, seats: int) -> None:
    values = node.depth * _DEPTH + _VALUES
    for seat in range(seats):
        for hand in range(0, USED * (node.live >> seat & 1), LANES):
            store(scratch, values + seat * ROW + hand, spread(-node.spent[seat]))
    for pot in range(len(node.pots)):
        claimants, players, whole = node.claimants[pot], 0, 0.0
        if not claimants:
            break
        for seat in range(seats):
            players += claimants >> seat & 1
        for seat in range(seats):
            if claimants >> seat & 1:
                _share(node, tables, scratch, seats, seat, claimants, players - 1)
                weights = won = spread(_TINY / LANES)
                for hand in range(0, USED * (players > 2), LANES):
                    weight = load(scratch, _range_of(node, seat) + hand) * load(tables.combos, hand)
                    weights, won = (
                        weights + weight,
                        won + weight * load(scratch, _SHARES + seat * ROW + hand) * spread(players),
                    )
                whole += total(won) / total(weights) / players
        # Among three or more the shares are rough, so they are scaled to add up to the pot.
        for seat in range(seats):
            for hand in range(0, USED * (claimants >> seat & 1), LANES):
                share = load(scratch, _SHARES + seat * ROW + hand)
                at = values + seat * ROW + hand
                store(scratch, at, load(scratch, at) + spread(node.pots[pot] / whole) * share)
    for seat in range(seats):
        if node.live >> seat & 1:
            _others(node, scratch, seats, seat, 1.0, _SHARES)
            for hand in range(0, USED, LANES):
                at = values + seat * ROW + hand
                store(scratch, at, load(scratch, at) * load(scratch, _SHARES + hand))


@borrowing
def _record(work: Work, seats: int, pot: float, kept: float) -> None:
    """Average the root's strategy and values, and force its slips for the next round.

    Slips keep every action in play, so that the replies to one that the solution drops stay sensible.
    """
    root: Node = work.nodes[0]
    scratch, values = work.scratch, work.values
    _others(root, scratch, seats, root.actor, 1.0, _SHARES)
    for hand in range(CLASSES):
        best = -np.inf
        for action in range(root.children):
            at = action * ROW + hand
            work.strategy[at] = kept * work.strategy[at] + (1 - kept) * scratch[_STRATEGY + at]
            values[at] = kept * values[at] + (1 - kept) * scratch[_ACTIONS + at] / max(scratch[_SHARES + hand], 1e-30)
            best = max(best, values[at])
        scratch[_SHARES + hand] = best
    child, own = 1, _range_of(root, root.actor)
    for action in range(root.children):
        least, amount = np.inf, work.nodes[child].amount
        for hand in range(CLASSES):
            if scratch[own + hand] > 0.05:
                least = min(least, scratch[_SHARES + hand] - values[action * ROW + hand])
        for hand in range(CLASSES if amount >= 0 else 0):
            loss = max(scratch[_SHARES + hand] - values[action * ROW + hand] - least, 0)
            ease = max(1 - loss / (4 * (_SLIP_POT * pot + _SLIP_AMOUNT * amount)), 0)
            work.locks[action * ROW + hand] = _SLIP * ease * ease * ease * ease
        child = work.nodes[child].end
