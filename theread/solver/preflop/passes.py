"""The preflop solver's rounds. Each is one walk of the tree that updates every player.

A range gives each class the chance that one of its combos is played this way. Cards are removed between each pair of
players, and not among three. Values are counterfactual, and in big blinds. With prizes, what happens after a player
folds still matters to them, so everyone has a value at every node.
"""

from typing import NamedTuple

import numpy as np

from theread.engine.arrays import LANES, Floats, Ints, Records
from theread.engine.betting import NOBODY, SEATS
from theread.engine.jit import borrowing, inlined, kernel
from theread.engine.lanes import if_positive, larger, load, spread, store, total
from theread.solver.passes import discounts
from theread.solver.preflop.ends import Contest, End
from theread.solver.preflop.realisation import CLASSES, POWERS
from theread.solver.preflop.tree import DEEPEST, MOST_ACTIONS, Node

USED, ROW = 176, 192  # A row's classes fill so many places, in whole lanes. It has room for whole fours of lanes.
# A depth has these rows in the scratch space. The first six describe a range to each class: the range itself, how
# much of it a class meets, beats and ties, and what its make-up adds to a class in it and to one that faces it.
_MET, _WON, _TIED, _WITHIN, _FACING, _DESCRIBED = range(ROW, 7 * ROW, ROW)
_MADE_UP = _WITHIN + USED  # The range's make-up is in the places that this row has spare.
_GONE = _DESCRIBED  # This is the product of _MET over those who have folded.
_VALUES = _GONE + ROW  # There is one for each seat.
_STRATEGY, _ACTIONS = _VALUES + SEATS * ROW, _VALUES + (SEATS + MOST_ACTIONS) * ROW
_DEPTH = _ACTIONS + MOST_ACTIONS * ROW
_FIRST = DEEPEST * _DEPTH  # Each seat's first range is described from here.
_SHARES = _FIRST + SEATS * _DESCRIBED  # Each seat has a row for its share of one pot.
_SUMS = _SHARES + SEATS * ROW
_MIXED = _SUMS + LANES  # This is the mean make-up of a seat's opponents.
SCRATCH = _MIXED + LANES
_TINY = 1e-12
# A hand slips into an action less often as it loses more by it, on the scale of these shares of the pot and the action.
_SLIP_POT, _SLIP_AMOUNT = 0.05, 0.01
NOTES = 3  # A node's notes are rows: the share of its last action, that action's gain over the first, and the reach.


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
    ties: Floats  # They are laid out as the equities are. These two are empty unless there are prizes.
    crowding_terms: Floats  # They take the place of `crowding`.


class Work(NamedTuple):
    nodes: Records
    ranges: Floats  # [seat, class]
    lock_starts: Ints  # [node], or -1
    locks: Floats  # For each action of a locked node, the share of each class that must take it. The root's are first.
    regrets: Floats
    scratch: Floats
    strategy: Floats  # [action, class]: the root's, averaged over the rounds
    values: Floats  # These are the same, for the values of its actions.
    ends: Records  # These two are empty if only chips are at stake.
    contests: Records
    notes: Floats  # [node, note, class], averaged over the rounds, or empty if only the root is wanted


@kernel
def learn(work: Work, tables: Tables, seats: int, pot: float, rounds: int, slip: float) -> None:
    """At the root, the hand that loses least by an action is made to take it for the share ``slip``."""
    nodes, scratch, nonzero = work.nodes, work.scratch, np.empty(CLASSES, dtype=np.int64)
    everyone = -1 if len(work.ends) else 0  # It masks the seats that have a value even after folding.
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
            if node.actor == NOBODY and empty[node.depth] < 2 and everyone:
                _settle_prizes(node, work.ends[at], work.contests, tables, scratch, seats)
            elif node.actor == NOBODY and empty[node.depth] < 2:
                _settle(node, tables, scratch, seats)
            else:
                for seat in range(seats):
                    for hand in range(0, USED * ((node.live | everyone) >> seat & 1), LANES):
                        store(scratch, node.depth * _DEPTH + _VALUES + seat * ROW + hand, spread(0))
                if empty[node.depth] < 2:  # Otherwise every value below is 0.
                    _choose(node, work.regrets, work.locks, work.lock_starts[at], scratch)
                    at += 1
                    continue
            done, at = at, node.end
            while done and nodes[done].end == at:
                parent = nodes[done].parent
                _leave(nodes[parent], nodes[done], scratch, seats, everyone)
                if nodes[parent].end == at:
                    scale = 1.0
                    if len(work.notes):
                        scale = _note(nodes[parent], work.notes, parent * NOTES * ROW, scratch, seats, averaged)
                    _update(nodes[parent], work.regrets, work.locks, work.lock_starts[parent], scratch, kept, scale)
                done = parent
        _record(work, seats, pot, averaged, slip)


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
def _weigh_rows(table: Floats, scratch: Floats, start: int, classes: Ints, out: int) -> None:
    """Add up the rows of these classes, each times its weight in the range."""
    for hand in range(0, ROW, 4 * LANES):
        a = b = c = d = spread(0)
        for own in classes:
            weight, row = spread(scratch[np.uint64(start + own)]), own * ROW + hand
            a, b = a + weight * load(table, row), b + weight * load(table, row + LANES)
            c, d = c + weight * load(table, row + 2 * LANES), d + weight * load(table, row + 3 * LANES)
        store(scratch, out + hand, a)
        store(scratch, out + hand + LANES, b)
        store(scratch, out + hand + 2 * LANES, c)
        store(scratch, out + hand + 3 * LANES, d)


@borrowing
def _describe(tables: Tables, scratch: Floats, start: int, shown: bool, nonzero: Ints) -> bool:
    """Fill the range's _MET and, if it is shown down, its other rows. Say whether the range is empty."""
    count, removal = 0, tables.removal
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
    _weigh_rows(tables.equities, scratch, start, nonzero[:count], start + _WON)
    if len(tables.ties):
        _weigh_rows(tables.ties, scratch, start, nonzero[:count], start + _TIED)
    _sum_rows(tables.by_kind, scratch, start)
    by_range, kinds, whole = tables.by_range, len(tables.by_kind) // ROW, scratch[_SUMS]
    for kind in range(kinds):
        scratch[_SUMS + kind] = np.sqrt(scratch[_SUMS + kind] / whole if count else 0.1 + 0.9 * (kind == 0))
        scratch[start + _MADE_UP + kind] = scratch[_SUMS + kind]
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
def _leave(parent: Node, node: Node, scratch: Floats, seats: int, everyone: int) -> None:
    here, above = node.depth * _DEPTH, parent.depth * _DEPTH
    for seat in range(seats):
        own = above + (_ACTIONS + node.action * ROW if seat == parent.actor else _VALUES + seat * ROW)
        if (node.live | everyone) >> seat & 1:
            for hand in range(0, USED, LANES):
                value = load(scratch, here + _VALUES + seat * ROW + hand)
                store(scratch, own + hand, value if seat == parent.actor else value + load(scratch, own + hand))
        elif seat == parent.actor:
            _others(parent, scratch, seats, seat, -parent.spent[seat], own)


@borrowing
def _update(node: Node, regrets: Floats, locks: Floats, lock: int, scratch: Floats, kept: float, scale: float) -> None:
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
                store(regrets, at, larger(load(regrets, at), zero) * spread(kept) + spread(scale) * gained)
        store(scratch, here + _VALUES + node.actor * ROW + hand, value)


@borrowing
def _share(node: Node, tables: Tables, scratch: Floats, seats: int, seat: int, claimants: int, opponents: int) -> None:
    """Give a seat's share of a pot. Among several, the odds against it add, and what it realises is averaged."""
    one, half, cubics, own = spread(1), spread(0.5), tables.cubics, _range_of(node, seat)
    terms, kinds = tables.crowding_terms, len(tables.by_kind) // ROW
    fitted = min((opponents - 2) * (kinds + 2) * ROW, len(terms) - (kinds + 2) * ROW)
    store(scratch, _MIXED, spread(0))
    for other in range(seats * (opponents > 1 and len(terms) > 0)):
        weight = spread((other != seat and claimants >> other & 1) / opponents)
        store(scratch, _MIXED, load(scratch, _MIXED) + weight * load(scratch, _range_of(node, other) + _MADE_UP))
    for hand in range(0, USED, LANES):
        odds = squared = longest = realised = share = spread(0)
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
                    alone = one / equity - one
                    squared, longest = squared + alone * alone, larger(longest, alone)
        if opponents > 1 and len(terms):
            row, factor = fitted + hand, spread(0)
            for kind in range(kinds):
                factor += spread(scratch[_MIXED + kind]) * load(terms, row + kind * ROW)
            apart = load(terms, row + kinds * ROW) + load(terms, row + (kinds + 1) * ROW) * squared / odds
            odds = larger(odds * factor + apart, longest)
        elif opponents > 1:
            odds *= load(tables.crowding, (opponents - 2) * ROW + hand)
        if opponents > 1:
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
def _mean(node: Node, tables: Tables, scratch: Floats, seat: int) -> float:
    """Give the mean of the seat's row of shares over its range."""
    weights = summed = spread(_TINY / LANES)
    for hand in range(0, USED, LANES):
        weight = load(scratch, _range_of(node, seat) + hand) * load(tables.combos, hand)
        weights, summed = weights + weight, summed + weight * load(scratch, _SHARES + seat * ROW + hand)
    return total(summed) / total(weights)


@borrowing
def _add(scratch: Floats, out: int, base: float, factor: float, shares: int) -> None:
    for hand in range(0, USED, LANES):
        added = spread(base) + spread(factor) * load(scratch, shares + hand)
        store(scratch, out + hand, load(scratch, out + hand) + added)


@borrowing
def _settle_prizes(node: Node, end: End, contests: Records, tables: Tables, scratch: Floats, seats: int) -> None:
    """A player who has folded gains by who wins, which is taken from the whole ranges, whatever their own cards.

    What three or more hands realise of a flop is rough, so those shares are scaled to add up to 1.
    """
    values = node.depth * _DEPTH + _VALUES
    for seat in range(seats):
        for hand in range(0, USED, LANES):
            store(scratch, values + seat * ROW + hand, spread(end.base[seat]))
    for index in range(end.first, end.last):
        contest: Contest = contests[index]
        whole = 0.0
        for seat in range(seats):
            scratch[_SUMS + seat] = 0
            if contest.seats >> seat & 1:
                _share(node, tables, scratch, seats, seat, contest.seats, contest.players - 1)
                scratch[_SUMS + seat] = _mean(node, tables, scratch, seat)
                whole += scratch[_SUMS + seat]
        for seat in range(seats):
            watched = 0.0
            for winner in range(seats * (contest.seats == node.live)):
                watched += scratch[_SUMS + winner] / whole * end.watching[winner, seat]
            if contest.gains[seat] or watched:
                gain = contest.gains[seat] / (whole if contest.players > 2 and not end.all_in else 1.0)
                _add(scratch, values + seat * ROW, watched, gain, _SHARES + seat * ROW)
    split = 0.0
    for seat in range(seats * end.splits):
        for other in range(seats):
            if seat != other and (node.live >> seat) & (node.live >> other) & 1:
                for hand in range(0, USED, LANES):
                    theirs = _range_of(node, other) + hand
                    tied = load(scratch, theirs + _TIED) / (load(scratch, theirs + _MET) + spread(_TINY))
                    store(scratch, _SHARES + seat * ROW + hand, tied)
                split += _mean(node, tables, scratch, seat) / 2
    for seat in range(seats):
        own, live = values + seat * ROW, node.live >> seat & 1
        if end.splits:
            _add(scratch, own, end.split[seat] * split * (1 - live), end.split[seat] * live, _SHARES + seat * ROW)
        for other in range(seats):
            met = _range_of(node, other) + _MET
            for hand in range(0, USED * (other != seat), LANES):
                store(scratch, own + hand, load(scratch, own + hand) * load(scratch, met + hand))


@borrowing
def _note(node: Node, notes: Floats, start: int, scratch: Floats, seats: int, kept: float) -> float:
    """Give the factor for the node's regrets by which it goes on learning when the others all but stop reaching it."""
    here, last, reached = node.depth * _DEPTH, (node.children - 1) * ROW, spread(1e-30)
    _others(node, scratch, seats, node.actor, 1.0, _SHARES)
    for hand in range(0, USED * (node.children > 1), LANES):
        gain = load(scratch, here + _ACTIONS + last + hand) - load(scratch, here + _ACTIONS + hand)
        at = start + hand
        for noted in (load(scratch, here + _STRATEGY + last + hand), gain, load(scratch, _SHARES + hand)):
            store(notes, at, spread(kept) * load(notes, at) + spread(1 - kept) * noted)
            at += ROW
        reached += load(notes, at - ROW)
    return 1 / total(reached)


@borrowing
def _record(work: Work, seats: int, pot: float, kept: float, slip: float) -> None:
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
            work.locks[action * ROW + hand] = slip * ease * ease * ease * ease
        child = work.nodes[child].end
