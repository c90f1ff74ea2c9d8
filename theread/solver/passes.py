"""One pass of the postflop solver: the opponent's range goes down the tree, and one player's values come back up.

A value is counterfactual: it is summed over the opponent's range as it reaches the node, and is a share of the first
pot. All the lines of betting on one board share the order of its hands, so sixteen showdowns are settled at once.
"""

import numpy as np

from theread.engine.arrays import LANES, Floats, Ints, Records
from theread.engine.jit import borrowing, inlined, kernel
from theread.engine.lanes import if_positive, lanes_to_rows, larger, load, prefetch, rows_to_lanes, spread, store
from theread.solver.layout import Choice, Holding, Layout, Link, Place, Street
from theread.solver.tree import SUM

# A pass of round 1 or more learns. These two instead value the average strategy, or the best reply to it.
AVERAGE, BEST_REPLY = 0, -1
_AHEAD = 1024  # Regrets are read in one stream, and are asked for so many places before they are needed.


@inlined
def discounts(round_: int) -> tuple[float, float]:
    """Give what is kept of positive regrets, and of the average. Negative regrets are forgotten after one round.

    This is the discounting of Brown and Sandholm (2019), with α = 1.5, β = −∞ and γ = 4.
    """
    past = max(round_ - 1.0, 0.0)
    grown, kept = past * np.sqrt(past), past / (past + 1)
    return grown / (grown + 1), kept * kept * kept * kept


@kernel
def learn(layout: Layout, scratch: Floats, steps: Ints, first: int, last: int) -> None:
    for round_ in range(first, last + 1):
        for player in range(2):
            sweep(layout, scratch, steps, player, round_)


@kernel
def sweep(layout: Layout, scratch: Floats, steps: Ints, player: int, round_: int) -> None:
    """A step is a board to go down into or, with its bits flipped, one to come up from."""
    for step in steps:
        place: Place = layout.places[max(step, ~step)]
        street: Street = layout.streets[place.street]
        if step >= 0:
            _receive(layout, scratch, place, street, player)
            _descend(layout, scratch, place, street, player, round_)
            _settle(layout, scratch, place, street, player)
        else:
            for lane in range(street.deals[0], street.deals[1], LANES):
                block = street.values + (lane - street.deals[0]) * street.width
                _unpack(scratch, layout.rows[2], lane, place.counts[player], block)
            _ascend(layout, scratch, place, street, player, round_)
            if place.street:
                before: Street = layout.streets[place.street - 1]
                for lane in range(street.roots[0], street.roots[1], LANES):
                    _pack(scratch, layout.rows[2], lane, place.counts[player], layout.block)
                    target = before.values + (lane - street.roots[0]) * before.width
                    _follow(layout.links, place.up[player, 0], place.up[player, 1], scratch, layout.block, target)


@borrowing
def _pack(scratch: Floats, rows: Ints, lane: int, count: int, block: int) -> None:
    for hand in range(0, count, LANES):
        rows_to_lanes(scratch, rows, lane, hand, block + hand * LANES)


@borrowing
def _unpack(scratch: Floats, rows: Ints, lane: int, count: int, block: int) -> None:
    for hand in range(0, count, LANES):
        lanes_to_rows(scratch, rows, lane, hand, block + hand * LANES)


@inlined
def _clear(scratch: Floats, start: int, end: int) -> None:
    for place in range(start, end, LANES):
        store(scratch, place, spread(0))


@borrowing
def _follow(links: Records, first: int, end: int, scratch: Floats, source: int, target: int) -> None:
    for index in range(first, end):
        link: Link = links[np.uint64(index)]
        place = target + link.target * LANES
        store(scratch, place, load(scratch, place) + spread(link.weight) * load(scratch, source + link.source * LANES))


@borrowing
def _receive(layout: Layout, scratch: Floats, place: Place, street: Street, player: int) -> None:
    """Put the opponent's range into the street's first rows."""
    other, rows = 1 - player, layout.rows[2]
    if not place.street:
        for hand in range(0, street.width, LANES):
            store(scratch, rows[0] + hand, load(layout.first_ranges, other * street.width + hand))
        return
    before: Street = layout.streets[place.street - 1]
    for lane in range(street.roots[0], street.roots[1], LANES):
        _clear(scratch, layout.block, layout.block + street.widths[other] * LANES)
        source = before.ranges + (lane - street.roots[0]) * before.width
        _follow(layout.links, place.down[other, 0], place.down[other, 1], scratch, source, layout.block)
        _unpack(scratch, rows, lane, place.counts[other], layout.block)


@borrowing
def _descend(layout: Layout, scratch: Floats, place: Place, street: Street, player: int, round_: int) -> None:
    """Split the opponent's range at each of their decisions, and add their play to the average."""
    choices, regrets, sums, locks = layout.choices, layout.regrets, layout.sums, layout.locks
    lock_starts = layout.lock_starts[place.locks]
    other, zero, one, kept = 1 - player, spread(0), spread(1), spread(discounts(round_)[1])
    width, count = street.width, place.counts[other]
    weights = regrets if round_ > 0 else sums
    for index in range(street.choices[0], street.choices[1]):
        choice: Choice = choices[index]
        children, source, row, lock = choice.children, choice.source[player], choice.child_row, lock_starts[index]
        if choice.kind == SUM:
            for hand in range(0, count, LANES):
                for child in range(children):
                    store(scratch, row + child * width + hand, load(scratch, source + hand))
        elif choice.kind == other:
            start = place.regrets + choice.regrets
            for hand in range(0, count, LANES):
                summed, allowed, free = zero, spread(children if lock < 0 else 0), one
                for child in range(children):
                    weight = larger(load(weights, start + hand * children + child * LANES), zero)
                    if lock >= 0:
                        may = load(locks, lock + (2 * child + 1) * width + hand)
                        weight, allowed = weight * may, allowed + may
                        free -= load(locks, lock + 2 * child * width + hand)
                    summed += weight
                reach, inverse = load(scratch, source + hand), one / if_positive(summed, summed, allowed)
                for child in range(children):
                    at = start + hand * children + child * LANES
                    played = reach * inverse * if_positive(summed, larger(load(weights, at), zero), one)
                    if lock >= 0:
                        played *= load(locks, lock + (2 * child + 1) * width + hand)
                    if round_ > 0:
                        prefetch(regrets, at + _AHEAD)
                        prefetch(sums, at + _AHEAD)
                        store(sums, at, load(sums, at) * kept + played)
                    if lock >= 0:
                        played = larger(free, zero) * played + reach * load(locks, lock + 2 * child * width + hand)
                    store(scratch, row + child * width + hand, played)


@borrowing
def _ascend(layout: Layout, scratch: Floats, place: Place, street: Street, player: int, round_: int) -> None:
    """Take the values back to the street's first rows, and update the player's regrets."""
    choices, regrets, sums, locks = layout.choices, layout.regrets, layout.sums, layout.locks
    lock_starts = layout.lock_starts[place.locks]
    zero, one, lowest, kept = spread(0), spread(1), spread(-1e30), spread(discounts(round_)[0])
    width, count = street.width, place.counts[player]
    weights = regrets if round_ > 0 else sums
    for index in range(street.choices[1] - 1, street.choices[0] - 1, -1):
        choice: Choice = choices[index]
        children, own, row, lock = choice.children, choice.row, choice.child_row, lock_starts[index]
        if choice.kind != player:
            for hand in range(0, count, LANES):
                value = load(scratch, row + hand)
                for child in range(1, children):
                    value += load(scratch, row + child * width + hand)
                store(scratch, own + hand, value)
            continue
        start = place.regrets + choice.regrets
        for hand in range((count - 1) // LANES * LANES, -1, -LANES):
            summed = weighted = allowed = even = fixed = zero
            free, best = one, lowest
            for child in range(children):
                value, may = load(scratch, row + child * width + hand), one
                if lock >= 0:
                    share = load(locks, lock + 2 * child * width + hand)
                    may = load(locks, lock + (2 * child + 1) * width + hand)
                    free, fixed = free - share, fixed + share * value
                weight = may * larger(load(weights, start + hand * children + child * LANES), zero)
                summed, weighted = summed + weight, weighted + weight * value
                allowed, even, best = allowed + may, even + may * value, larger(if_positive(may, value, lowest), best)
            if round_ != BEST_REPLY:
                best = if_positive(summed, weighted, even) / if_positive(summed, summed, allowed)
            store(scratch, own + hand, fixed + free * best)
            for child in range(children if round_ > 0 else 0):
                at = start + hand * children + child * LANES
                prefetch(regrets, at - _AHEAD)
                regret = larger(load(regrets, at), zero) * kept
                store(regrets, at, regret + (load(scratch, row + child * width + hand) - best))


@borrowing
def _settle(layout: Layout, scratch: Floats, place: Place, street: Street, player: int) -> None:
    """Turn the ranges at the street's ends into values, and those at its deals into blocks for the next boards."""
    mine, theirs, sources = place.counts[player], place.counts[1 - player], layout.rows[player]
    block, out, places = layout.block, layout.block + layout.block_size, layout.rows.shape[1]
    own = layout.hands[place.hands[player] : place.hands[player] + mine]
    other = layout.hands[place.hands[1 - player] : place.hands[1 - player] + theirs]
    for lane in range(street.deals[0], street.deals[1], LANES):
        offset = (lane - street.deals[0]) * street.width
        _pack(scratch, sources, lane, theirs, street.ranges + offset)
        _clear(scratch, street.values + offset, street.values + offset + street.widths[player] * LANES)
    for lane in range(street.ends[0], street.ends[1], LANES):
        _pack(scratch, sources, lane, theirs, block)
        base_at, prize_at, split_at = player * places + lane, (2 + player) * places + lane, (4 + player) * places + lane
        base, prize = load(layout.payoffs, base_at), load(layout.payoffs, prize_at)
        if place.hands[player] < 0:
            below = spread(0)
            for hand in range(0, mine * LANES, LANES):
                reach = load(scratch, block + hand)
                store(scratch, out + hand, prize * (below + spread(0.5) * reach))
                below += reach
            for hand in range(0, mine * LANES, LANES):
                store(scratch, out + hand, load(scratch, out + hand) + base * below)
        else:
            cards, shown, done = out + layout.block_size, lane - street.ends[0] < street.showdowns, 0
            _clear(scratch, cards, cards + 52 * LANES)
            if not shown:
                _clear(scratch, out, out + mine * LANES)
            elif len(layout.shares[player]):
                _by_equity(layout.shares[player], mine, theirs, scratch, block, out)
                if len(layout.ties[player]):
                    tied, split = cards + 52 * LANES, load(layout.payoffs, split_at)
                    _by_equity(layout.ties[player], mine, theirs, scratch, block, tied)
                    for hand in range(0, mine * LANES, LANES):
                        store(scratch, out + hand, load(scratch, out + hand) + split * load(scratch, tied + hand))
            else:
                done = _by_rank(own, other, scratch, block, out, cards, layout.payoffs, split_at)
            _pay(own, other, done, scratch, block, out, cards, layout.payoffs, base_at, prize_at)
        _unpack(scratch, layout.rows[2], lane, mine, out)


@inlined
def _count_cards(holding: Holding, scratch: Floats, source: int, cards: int) -> None:
    reach = load(scratch, source)
    store(scratch, cards + holding.first, load(scratch, cards + holding.first) + reach)
    store(scratch, cards + holding.second, load(scratch, cards + holding.second) + reach)


@borrowing
def _by_rank(
    own: Records, other: Records, scratch: Floats, block: int, out: int, cards: int, payoffs: Floats, split_at: int
) -> int:
    """Give each hand the weight that it beats, and a part of what it ties, by running sums for all and each card.

    It returns how many of the opponent's hands are in the cards' sums.
    """
    below, mine, theirs, split = spread(0), 0, 0, load(payoffs, split_at)
    while mine < len(own):
        rank, first = own[mine].rank, mine
        while theirs < len(other) and other[theirs].rank < rank:
            _count_cards(other[theirs], scratch, block + theirs * LANES, cards)
            below, theirs = below + load(scratch, block + theirs * LANES), theirs + 1
        while mine < len(own) and own[mine].rank == rank:
            clashing = load(scratch, cards + own[mine].first) + load(scratch, cards + own[mine].second)
            store(scratch, out + mine * LANES, below - clashing)
            mine += 1
        tied = theirs
        while theirs < len(other) and other[theirs].rank == rank:
            _count_cards(other[theirs], scratch, block + theirs * LANES, cards)
            below, theirs = below + load(scratch, block + theirs * LANES), theirs + 1
        while first < mine and theirs > tied:
            clashing = load(scratch, cards + own[first].first) + load(scratch, cards + own[first].second)
            at, level = out + first * LANES, below - clashing + load(scratch, block + own[first].twin)
            store(scratch, at, spread(0.5) * (load(scratch, at) + level) + split * (level - load(scratch, at)))
            first += 1
    return theirs


@borrowing
def _by_equity(shares: Floats, mine: int, theirs: int, scratch: Floats, block: int, out: int) -> None:
    """Four hands go together, so that no sum waits for another. The last four may overlap those before."""
    for start in range(0, mine, 4):
        last = mine - 1
        rows = (
            start * theirs,
            min(start + 1, last) * theirs,
            min(start + 2, last) * theirs,
            min(start + 3, last) * theirs,
        )
        a = b = c = d = spread(0)
        for hand in range(theirs):
            reach = load(scratch, block + hand * LANES)
            a += spread(shares[np.uint64(rows[0] + hand)]) * reach
            b += spread(shares[np.uint64(rows[1] + hand)]) * reach
            c += spread(shares[np.uint64(rows[2] + hand)]) * reach
            d += spread(shares[np.uint64(rows[3] + hand)]) * reach
        store(scratch, out + start * LANES, a)
        store(scratch, out + (start + 1) * LANES, b)
        store(scratch, out + (start + 2) * LANES, c)
        store(scratch, out + (start + 3) * LANES, d)


@borrowing
def _pay(
    own: Records, other: Records, done: int, scratch: Floats, block: int, out: int, cards: int, payoffs: Floats,
    base_at: int, prize_at: int,
) -> None:  # fmt: skip
    """Multiply what each hand wins by the prize, and add the base for all of the range that it meets."""
    base, prize, whole = load(payoffs, base_at), load(payoffs, prize_at), spread(0)
    for hand in range(done, len(other)):
        _count_cards(other[np.uint64(hand)], scratch, block + hand * LANES, cards)
    for card in range(cards, cards + 52 * LANES, LANES):
        whole += load(scratch, card)
    whole *= spread(0.5)
    for hand in range(len(own)):
        holding: Holding = own[np.uint64(hand)]
        clashing = load(scratch, cards + holding.first) + load(scratch, cards + holding.second)
        met = whole - clashing + load(scratch, block + holding.twin)
        store(scratch, out + hand * LANES, base * met + prize * load(scratch, out + hand * LANES))
