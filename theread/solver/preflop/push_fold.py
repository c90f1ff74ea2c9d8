"""The equilibrium of a table at which each player may only fold or go all in."""

from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_OF
from theread.equity.notation import format_range
from theread.poker.games import Limit
from theread.poker.positions import seat_positions
from theread.poker.table import Table
from theread.solver.icm import MOST_PLAYERS
from theread.solver.payoff import CHIPS, Payoff, Prizes
from theread.solver.preflop.baseline import seating_of
from theread.solver.preflop.ends import ends_of
from theread.solver.preflop.solving import CLASS_SIZES, solve_whole
from theread.solver.preflop.tree import push_or_fold_tree

MOST_SEATS, LEAST_STACK, DEEPEST = 9, 0.01, 10_000
_SHORT = 15  # With more big blinds than this, a player has better things to do than push or fold.
_BLIND = 1 << 20  # With this many chips to a big blind, sums of big blinds are exact.
_ALL_MAY_CALL, _MOST_IN = 6, 4  # At a table of more than the first, only the second number can be all in together.
_WORK, _ROUNDS = 200_000, (500, 4000)  # The rounds times the nodes and contests are about _WORK, within these.


class Spot(NamedTuple):
    """This is one player's decision, after those of ``facing`` have gone all in and the others before have folded."""

    position: str
    facing: tuple[str, ...]
    shares: Weights  # [class]: it goes all in this often.
    gains: Weights  # [class]: going all in wins so many big blinds more than folding.
    reached: float  # This share of all deals gets here.

    @property
    def share(self) -> float:
        return float(self.shares @ CLASS_SIZES / 1326)

    @property
    def range(self) -> str:
        return format_range(self.shares[CLASS_OF]) if self.shares.any() else ""

    @property
    def plain_range(self) -> str:
        """Name the hands that go all in more often than not."""
        return self._replace(shares=self.shares.round()).range.replace(",", ", ").replace("random", "any two cards")

    @property
    def verb(self) -> str:
        return "calls" if self.facing else "shoves"

    def __str__(self) -> str:
        whom = f" {' and '.join(self.facing)} with" * bool(self.facing)
        return f"{self.position} {self.verb}{whom} {self.share:.1%}"


class Equilibrium(NamedTuple):
    spots: list[Spot]  # They are in the order of acting, and then by how many are all in.
    exploitability: float  # No seat gains more big blinds a hand than this by leaving it, by the solver's equities.
    blind_worth: dict[str, float]  # This is the money that a big blind is worth to each position.


def acting_order(seats: int) -> tuple[str, ...]:
    names = seat_positions(max(seats, 3))
    return (*names[2:seats], *names[:2])


def push_or_fold(
    stacks: tuple[float, ...], ante: float = 0, table_ante: float = 0, prizes: Prizes = CHIPS
) -> Equilibrium:
    """Stacks and bounties are in the order of acting, before any post. The big blind pays the ``table_ante``."""
    count = len(stacks)
    _require_sense(stacks, ante, table_ante, prizes)
    names, table = acting_order(count), Table(Limit.NO, [round(stack * _BLIND) for stack in stacks], _BLIND)
    for seat in range(count):
        table.post("ante", seat, round(ante * _BLIND))
    table.post("small-blind", count - 2, _BLIND // 2)
    table.post("big-blind", count - 1, _BLIND)
    table.post("table-ante", count - 1, round(table_ante * _BLIND))
    table.start(0)
    payoff = Payoff.of(table, _BLIND, prizes)
    worth = dict(zip(names, payoff.blind_worth.tolist(), strict=True))
    if table.actor is None:
        return Equilibrium([], 0.0, worth)
    seating, seats = seating_of(table, _BLIND, table.actor)
    nodes = push_or_fold_tree(seating, count if count <= _ALL_MAY_CALL else _MOST_IN)
    ends = ends_of(nodes, payoff, seats)
    found = solve_whole(seating, nodes, int(np.clip(_WORK / (len(nodes) + len(ends.contests)), *_ROUNDS)), ends)

    shares, weights = found.shares.round(2), found.reached * CLASS_SIZES / 1326
    regrets = ((np.maximum(found.gains, 0) - shares * found.gains) * weights).sum(axis=1)
    facing: list[tuple[int, ...]] = [()]
    for parent, amount in nodes[["parent", "amount"]][1:].tolist():
        facing.append(facing[parent] + (int(nodes["actor"][parent]),) * (amount >= 0))
    choices = np.flatnonzero(nodes["children"] > 1).tolist()
    spots = [
        Spot(
            names[nodes["actor"][node]], tuple(names[seat] for seat in facing[node]), shares[node], found.gains[node],
            float(weights[node].sum()),
        )
        for node in sorted(choices, key=lambda node: (nodes["actor"][node], len(facing[node]), facing[node]))
    ]  # fmt: skip
    return Equilibrium(spots, float(np.bincount(nodes["actor"][choices], regrets[choices]).max()), worth)


def cautions(stacks: tuple[float, ...], found: Equilibrium) -> list[str]:
    if not found.spots:
        return ["The blinds and antes leave no one with a decision."]
    said = [f"These are solved to within {max(found.exploitability, 0.001):.3f} big blinds a hand."]
    if len(stacks) > 2:
        said[0] += " Equity among three or more is an estimate, good to about a point, and folded cards are ignored."
    if len(stacks) > _ALL_MAY_CALL:
        said.append(f"Once {_MOST_IN} players are all in, the others are taken to fold.")
    if sorted(stacks)[-2] > _SHORT:
        said.append(f"With over {_SHORT} big blinds, small raises do better than these ranges, which allow none.")
    return said


def _require_sense(stacks: tuple[float, ...], ante: float, table_ante: float, prizes: Prizes) -> None:
    if not 2 <= len(stacks) <= MOST_SEATS:
        raise ValueError(f"push or fold takes 2 to {MOST_SEATS} stacks, and {len(stacks):,} were given")
    if not all(LEAST_STACK <= stack <= DEEPEST for stack in stacks):
        raise ValueError(f"each stack must be from {LEAST_STACK} to {DEEPEST:,} big blinds")
    if not all(0 <= each <= DEEPEST for each in (ante, table_ante)):
        raise ValueError(f"an ante must be from 0 to {DEEPEST:,} big blinds")
    if len(prizes.bounties) not in (0, len(stacks)):
        raise ValueError(f"give one bounty for each of the {len(stacks)} stacks")
    if len(stacks) + prizes.field.players > MOST_PLAYERS:
        raise ValueError(f"the whole field may have up to {MOST_PLAYERS:,} players")
    if not prizes.matter(len(stacks)):
        raise ValueError("every player left gets the same prize, so there is nothing to play for")
