"""What each end of a preflop tree pays when there are prizes.

A player's result follows from which of their opponents they beat. It is written as a base, plus a gain for each set of
opponents that they beat all of. In chips those sets are the pots, so the solver needs only the shares that it has.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from theread.engine.arrays import Bools, Ints, Record, Records, Weights
from theread.engine.betting import NOBODY, SEATS
from theread.solver.payoff import FOLDED, Payoff

_STACKING_OFF = 1.5  # A pot that sees a flop gets the stacks in as often as 1 / (1 + stack over pot) to this power.
_NOTHING = 1e-6  # big blinds


class End(Record):
    base: Annotated[Weights, "f4", SEATS]
    first: int  # Its contests run from here up to the last.
    last: int
    watching: Annotated[Weights, "f4", (SEATS, SEATS)]  # [winner, seat]: what a seat that has folded gets
    all_in: bool  # Someone is.
    splits: bool  # And only two players are left.
    split: Annotated[Weights, "f4", SEATS]  # A split pot is then worth so much more than half a win and half a loss.


class Contest(Record):
    seats: int  # Each has a bit.
    players: int
    gains: Annotated[Weights, "f4", SEATS]  # Each of them gains so much by beating all the others.


class Ends(NamedTuple):
    ends: Records  # [node]
    contests: Records


NO_ENDS = Ends(np.zeros(0, End.dtype), np.zeros(0, Contest.dtype))


def ends_of(nodes: Records, payoff: Payoff | None, seats: Sequence[int]) -> Ends:
    """``seats`` are the payoff's seats of the tree's players. The first to act counts from giving up the pot."""
    if payoff is None:
        return NO_ENDS
    count, places = len(seats), np.flatnonzero(nodes["actor"] == NOBODY)
    live = nodes["live"][places, None] >> np.arange(count) & 1 > 0
    spent = np.zeros((len(places), len(payoff.behind)))
    spent[:, list(seats)] = nodes["spent"][places, :count]
    all_in = (live & ((payoff.behind - spent)[:, list(seats)] < _NOTHING)).any(axis=1)
    start = payoff.given_up(seats[nodes["actor"][0]], seats) * (np.arange(count) == nodes["actor"][0])
    ends, contests, used = np.zeros(len(nodes), End.dtype), [], 0
    for players, shown in sorted(set(zip(live.sum(axis=1).tolist(), all_in.tolist(), strict=True))):
        alike = (live.sum(axis=1) == players) & (all_in == shown)
        members, at = np.nonzero(live[alike])[1].reshape(-1, players), places[alike]
        at_table, rows = np.array(seats)[members], np.arange(len(members))[:, None]
        won, own = (_shown_down if shown or players == 1 else _played_on)(payoff, spent[alike], at_table)
        won, folded = won[..., list(seats)], ~live[alike]
        sets, gains = _by_sets(own)
        base = won.mean(axis=1) * folded
        ends["watching"][at[:, None], members, :count] = (won - base[:, None]) * folded[:, None]
        base[rows, members] = gains[..., 0]
        ends["base"][at, :count], ends["all_in"][at] = base - start, shown
        if shown and players == 2:
            tied = _valued(payoff, spent[alike], at_table, np.zeros((1, 2), dtype=int))[:, 0]
            ends["splits"][at], ends["split"][at, :count] = True, tied[:, list(seats)] - won.mean(axis=1)
        made = np.zeros((len(members), len(sets) - 1), Contest.dtype)
        made["seats"], made["players"] = (1 << members) @ sets[1:].T, sets[1:].sum(axis=1)
        for place in range(players):
            made["gains"][rows[:, 0], :, members[:, place]] = gains[:, place, 1:]
        needed = (np.abs(made["gains"]) > _NOTHING).any(axis=2) | (made["players"] == players)
        ends["last"][at] = used + needed.sum(axis=1).cumsum()
        ends["first"][at], used = ends["last"][at] - needed.sum(axis=1), used + needed.sum()
        contests.append(made[needed])
    return Ends(ends, np.concatenate(contests, dtype=Contest.dtype))


def _valued(payoff: Payoff, spent: Weights, members: Ints, orders: Ints) -> Weights:
    """Give [end, order, seat]. An order has a rank for each member, and ``spent`` may differ from order to order."""
    shape = len(members), len(orders), spent.shape[-1]
    ranks, spent = np.full(shape, FOLDED), np.broadcast_to(spent.reshape(len(members), -1, shape[2]), shape)
    np.put_along_axis(ranks, members[:, None], orders, axis=2)
    return payoff.values(spent.reshape(-1, shape[2]), ranks.reshape(-1, shape[2])).reshape(shape)


def _shown_down(payoff: Payoff, spent: Weights, members: Ints) -> tuple[Weights, Weights]:
    """Give everyone's values as [end, winner, seat], and each member's own as [end, member, mask of those beaten]."""
    orders, picks = _orders(members.shape[1])
    values = _valued(payoff, spent, members, orders)
    own = np.take_along_axis(values, members[:, None], axis=2)[:, picks, np.arange(len(picks))[:, None, None]]
    return values[:, picks[:, -1]].mean(axis=2), own.mean(axis=3)


@cache
def _orders(players: int) -> tuple[Ints, Ints]:
    """Give the distinct orders, and two for each [member, mask of those beaten], with the others ranked either way."""
    members, beaten = np.arange(players), np.arange(1 << players)[:, None] >> np.arange(players) & 1
    tiers = np.where(np.eye(players, dtype=bool)[:, None], 1, 2 - 2 * beaten)  # [member, mask, other]
    keys = players * tiers[:, :, None] + np.array([members, members[::-1]])
    orders, picks = np.unique(keys.argsort().argsort().reshape(-1, players), axis=0, return_inverse=True)
    return orders, picks.reshape(players, -1, 2)


def _played_on(payoff: Payoff, spent: Weights, members: Ints) -> tuple[Weights, Weights]:
    """Do the same where all have chips left. The winner sometimes risks them against one other, at fair odds.

    That adds no chips to what a hand realises, but with prizes the risk has a cost, and a bounty may be won.
    """
    players, rows = members.shape[1], np.arange(len(members))[:, None]
    winners, rivals = np.array(list(product(range(players), repeat=2))).T
    behind = np.take_along_axis(payoff.behind - spent, members, axis=1)
    stakes = np.minimum(behind[:, winners], behind[:, rivals]) * (winners != rivals)
    more = np.repeat(spent[:, None], len(winners), axis=1)
    for side in (winners, rivals):
        more[rows, np.arange(len(side)), members[:, side]] += stakes
    values = _valued(payoff, more, members, np.eye(players, dtype=int)[winners])
    values = values.reshape(len(members), players, players, -1)  # [end, winner, rival, seat]
    pot = sum(payoff.matched) + sum(payoff.dead) + spent.sum(axis=1)
    depth = (stakes / pot[:, None]).reshape(-1, players, players, 1)
    plain, holds = np.einsum("ewws->ews", values), (1 + depth) / (1 + 2 * depth)
    risked = holds * values + (1 - holds) * values.swapaxes(1, 2) - plain[:, :, None]
    won = plain + ((1 + depth) ** -_STACKING_OFF * risked).sum(axis=2) / (players - 1)
    by_winner = np.take_along_axis(won, members[:, None], axis=2)  # [end, winner, member]
    wins = np.einsum("eww->ew", by_winner)[..., None]
    loses = (by_winner.sum(axis=1)[..., None] - wins) / (players - 1)
    return won, np.where(np.arange(1 << players) | 1 << np.arange(players)[:, None] == (1 << players) - 1, wins, loses)


def _by_sets(own: Weights) -> tuple[Bools, Weights]:
    """Turn values by who is beaten into gains by set, as [end, member, set]. The first set stands for the base."""
    players, gains = own.shape[1], own.copy()
    sets = np.arange(1 << players)[:, None] >> np.arange(players) & 1 > 0
    for other in range(players):
        rest = np.arange(players)[:, None] != other
        gains[:, :, sets[:, other]] -= gains[:, :, ~sets[:, other]] * rest
    contested = sets.sum(axis=1) != 1
    return sets[contested], (gains * (sets.T | ~sets.any(axis=1)))[:, :, contested]
