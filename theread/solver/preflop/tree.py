"""The betting before the flop, from one decision on, in big blinds.

That decision has every kind of action. After it, a few rules keep the tree small, and they cut only lines that strong
players hardly take: no one but the small blind limps first in, one player calls a raise cold and the big blind may
join them, no one calls a re-raise cold unless it is all in, and a 4-bet among three or more is all in. A tree that is
still too large lets fewer players come in, re-raise or call.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from theread.engine.arrays import Bytes, Record, Records, Weights
from theread.engine.betting import FOLDS, NOBODY, SEATS, Betting, act, depth, give_turn, legal_raise, next_pot, to_call
from theread.engine.jit import inlined, kernel, subroutine
from theread.solver.preflop.realisation import KNOTS, LEVELS
from theread.solver.tree import Rake, TooLargeError, add_size

MOST_ACTIONS, DEEPEST = 6, 96
USUAL_NODES, _MOST_NODES, _MOST_POTS = 1400, 50_000, 4
# Each is how many new players may come in, how many may call one raise, and whether the tree is lean.
LIMITS = ((3, SEATS, False), (3, 2, False), (2, SEATS, False), (2, SEATS, True), (1, SEATS, True), (1, 2, True))
# In place of the callers: no one may do anything but fold or go all in, or only the big blind calls a raise cold.
_PUSH_OR_FOLD, _NO_FLATS = -1, -2
# Where just two may come in, a cold call shuts out the rest. With antes, half of all hands would then open.
TOURNAMENT_LIMITS = (
    *LIMITS[:2], *((room, _NO_FLATS, lean) for room, lean in ((3, False), (2, False), (2, True), (1, True))), LIMITS[-1]
)  # fmt: skip
_LAST_KNOT = float(KNOTS[-1])
_COMMITTED = 0.4  # A raise that takes this share of the stack is made all in.
_ALL_IN_UP_TO = (7.0, 5.0)  # Going all in is an option up to so many pots: as the first raise, and as a later one.


class Seating(NamedTuple):
    """The players who have not folded, in the order in which they act after the flop."""

    stacks: tuple[float, ...]  # They include the bets.
    bets: tuple[float, ...]
    acted: tuple[bool, ...]
    pending: tuple[bool, ...]
    actor: int
    dead: float  # This is the rest of the pot.
    top: float  # This is the bet to match.
    raises: int
    callers: int
    full_raise: float

    @property
    def owed(self) -> float:
        return min(self.top, self.stacks[self.actor]) - self.bets[self.actor]

    @property
    def most(self) -> float:
        """Give the most that the actor can be made to add."""
        deepest = max(stack for seat, stack in enumerate(self.stacks) if seat != self.actor)
        return max(min(deepest, self.stacks[self.actor]) - self.bets[self.actor], self.owed)

    def betting(self) -> Records:
        states, seats = np.zeros(1, Betting.dtype), len(self.stacks)
        betting: Betting = states[0]
        betting.seats, betting.live, betting.actor, betting.aggressor = seats, seats, self.actor, NOBODY
        betting.raises, betting.callers, betting.full_raise = self.raises, self.callers, self.full_raise
        betting.big_blind, betting.min_bet, betting.pot = 1, 1, self.dead + sum(self.bets)
        betting.top, betting.stacks[:seats] = self.top, np.subtract(self.stacks, self.bets)
        betting.bets[:seats] = betting.matched[:seats] = self.bets
        betting.acted[:seats], betting.pending[:seats] = self.acted, self.pending
        return states


class Menu(NamedTuple):
    """This says how the tree differs from the usual one."""

    used: float = FOLDS  # The first decision also has the action that adds so much.
    only_size: bool = False  # If that is a raise, the first decision has no other.


class Node(Record):
    """Nodes are in depth-first order. A decision's range is kept at its child's depth until that child is done."""

    actor: int  # It is NOBODY at an end.
    parent: int
    action: int  # This is its place among its parent's children.
    children: int
    depth: int
    end: int  # The nodes below it stop here.
    regrets: int  # This is the first of its rows.
    amount: float  # The action that leads here adds this to the pot, or is FOLDS.
    live: int  # Each seat that has not folded has a bit.
    shown: bool  # The range that this action leaves reaches a showdown, so equities against it are needed.
    held: Annotated[Bytes, "i1", SEATS]  # Each seat's range is kept at this depth, or at 0 if it is still the first.
    spent: Annotated[Weights, "f8", SEATS]  # It counts from the first decision.
    pots: Annotated[Weights, "f8", _MOST_POTS]  # They are after rake.
    claimants: Annotated[Weights, "i8", _MOST_POTS]
    levels: Annotated[Bytes, "i1", SEATS]  # These are the stacks over the pot, as `realisation` counts them.


def build_tree(
    seating: Seating, rake: Rake, menu: Menu, room: int = USUAL_NODES, limits: Sequence[tuple[int, int, bool]] = LIMITS
) -> Records:
    """Take the first of the limits whose tree has room, or else the last."""
    states = seating.betting().repeat(DEEPEST)
    for limit, size in (*((limit, room) for limit in limits), (limits[-1], _MOST_NODES)):
        nodes = np.zeros(size, Node.dtype)
        if count := _grow(nodes, states, menu.used, menu.only_size, limit, rake.share, rake.cap):
            return nodes[:count]
    raise TooLargeError("too many players are still in to solve this decision")


def usual_actions(seating: Seating) -> list[float]:
    """List what the first decision's actions add to the pot, when none is asked for."""
    return list(map(float, _first_actions(seating.betting()[0])))


def push_or_fold_tree(seating: Seating, most_in: int) -> Records:
    """Each player folds or goes all in, and once ``most_in`` have gone in, the others fold."""
    nodes = np.zeros(2 ** (len(seating.stacks) + 1), Node.dtype)
    count = _grow(nodes, seating.betting().repeat(DEEPEST), FOLDS, False, (most_in, _PUSH_OR_FOLD, False), 0.0, 0.0)
    return nodes[:count]


@kernel
def _first_actions(betting: Betting) -> Weights:
    amounts = np.empty(MOST_ACTIONS)
    give_turn(betting, betting.actor)
    return amounts[: _options(betting, True, 1, SEATS, False, amounts)]


@inlined
def _usual_raise(betting: Betting) -> float:
    """Give the total: about 2.3 blinds to open, and more over callers, as a 3-bet, and out of position."""
    outside = False
    for seat in range(betting.actor + 1, betting.seats):
        outside |= not betting.folded[seat] and (betting.acted[seat] > 0 or betting.live == 2)
    deep = min(max((betting.top + depth(betting)) / betting.top - 10, 0) / 30, 1)
    if not betting.raises:
        factor = 2 + deep * (0.3 + 0.7 * outside) + betting.callers * (0.5 + 0.5 * deep) + 0.7 * (betting.callers > 0)
    elif betting.raises == 1:
        factor = 2.6 + 0.6 * deep + outside * (0.5 + 0.6 * deep) + 0.8 * betting.callers
    else:
        factor = 2.2 + 0.3 * outside + 0.5 * betting.callers
    return float(np.rint(10 * factor * betting.top) / 10)


@subroutine
def _options(betting: Betting, first: bool, room: int, callers: int, lean: bool, amounts: Weights) -> int:
    """``room`` is how many more players may come in.

    In a lean tree, only the player who was re-raised answers a re-raise, and no limper re-raises behind a caller.
    In a tournament that player is often all in, and then the others answer until one of them calls.
    """
    owed, seat, count = to_call(betting), betting.actor, 0
    most, welcome, facing_all_in = owed + depth(betting), betting.acted[seat] > 0 or owed <= 0, False
    entered, outbid = 0, False
    for other in range(betting.seats):
        entered += betting.acted[other] > 0 and not betting.folded[other]
        answers = callers != _NO_FLATS or betting.stacks[other] > 0 or betting.callers > 0
        outbid |= betting.bets[seat] < betting.bets[other] < betting.top and not betting.folded[other] and answers
        facing_all_in |= betting.stacks[other] <= 0 and betting.bets[other] >= betting.top
    if owed > 0:
        amounts[0], count = FOLDS, 1
    if callers == _PUSH_OR_FOLD:
        return add_size(amounts, count, most) if room > 0 else count
    lean &= not first and owed > 0
    if lean and betting.raises > 1 and outbid:
        return count
    if not betting.raises:
        cheap = betting.bets[seat] > 0 and (betting.live == 2 or betting.callers > 0)
        calls = cheap or (first and (betting.callers > 0 or betting.bets[seat] > 0))
    else:
        cold = not betting.callers and (betting.raises == 1 or facing_all_in or owed >= most)
        calls = first or cold or (betting.raises == 1 and betting.bets[seat] >= 1)
    if callers == _NO_FLATS:
        calls &= first or not betting.raises or betting.bets[seat] >= 1 or facing_all_in or owed >= most
        callers = SEATS
    crowded = not first and betting.raises > 0 and betting.callers >= callers
    if (welcome or (room > 0 and (calls or (first and betting.most <= 0)))) and not crowded:
        amounts[count], count = owed, count + 1
    trailing = lean and betting.raises == 1 and betting.callers > 0 and betting.acted[seat] > 0
    if betting.most > 0 and not (trailing and not crowded) and (welcome or first or (room > 0 and betting.raises < 3)):
        usual = legal_raise(betting, _usual_raise(betting))
        committed = usual + betting.bets[seat] >= _COMMITTED * (most + betting.bets[seat]) or betting.raises > 3
        committed |= not first and betting.raises > 1 and entered + (betting.acted[seat] == 0) > 2
        if not committed:
            count = add_size(amounts, count, usual)
        if committed or most - owed <= _ALL_IN_UP_TO[int(betting.raises > 0)] * (betting.pot + owed):
            count = add_size(amounts, count, most)
    return count


@subroutine
def _end(node: Node, betting: Betting, share: float, cap: float) -> None:
    """A pot with no flop is not raked. One with betting to come pays for the pot that it is expected to grow to."""
    shortest, floor = np.inf, -1.0
    for seat in range(betting.seats):
        level = np.log1p(betting.stacks[seat] / betting.pot) / _LAST_KNOT
        node.levels[seat] = np.rint(min(level, 1) * (LEVELS - 1))
        shortest = shortest if betting.folded[seat] else min(shortest, betting.stacks[seat])
    rake = min(share * betting.pot, cap) * (betting.live > 1)
    if 0 < rake < cap:
        later = rake * 0.5 * np.log1p(shortest / betting.pot)
        rake += later / (1 + later / (cap - rake))
    for pot in range(_MOST_POTS):
        floor, amount, node.claimants[pot] = next_pot(betting, floor)
        node.pots[pot] = amount * (1 - rake / betting.pot) if node.claimants[pot] else 0.0
    node.pots[_MOST_POTS - 1] += (betting.pot - rake - node.pots.sum()) * (node.claimants[_MOST_POTS - 1] > 0)


@kernel
def _grow(
    nodes: Records, states: Records, used: float, only: bool, limit: tuple[int, int, bool], share: float, cap: float
) -> int:
    """``states`` has the betting at each depth. Give the number of nodes, or 0 if there is no room."""
    amounts, rooms = np.empty((len(states), MOST_ACTIONS)), np.full(len(states), limit[0])
    root: Betting = states[0]
    give_turn(root, root.actor)
    nodes[0].parent, at, count, rows = -1, 0, 1, 0
    while True:
        node: Node = nodes[at]
        betting: Betting = states[node.depth]
        own = amounts[node.depth]
        node.actor, node.regrets = betting.actor, rows
        for seat in range(betting.seats):
            node.live |= int(not betting.folded[seat]) << seat
            node.spent[seat] = betting.matched[seat] - root.matched[seat]
        if betting.actor == NOBODY:
            _end(node, betting, share, cap)
            above = at
            while above > 0 and betting.live > 1:
                seat = nodes[nodes[above].parent].actor
                nodes[above].shown |= node.held[seat] == nodes[above].depth and node.live >> seat & 1 > 0
                above = nodes[above].parent
        else:
            node.children = _options(betting, at == 0, rooms[node.depth], limit[1], limit[2], own)
            owed = to_call(betting)
            if at == 0 and used >= 0:
                amount = min(max(used, owed), owed + depth(betting))
                while only and amount > owed and own[node.children - 1] > owed:
                    node.children -= 1
                node.children = add_size(own, node.children, amount)
            rows += node.children * (node.children > 1)
        action = 0
        while action == nodes[at].children:
            nodes[at].end, action, at = count, nodes[at].action + 1, nodes[at].parent
            if at < 0:
                return count
        if count == len(nodes) or nodes[at].depth + 1 == len(states):
            return 0
        parent: Node = nodes[at]
        child: Node = nodes[count]
        child.parent, child.action, child.depth, child.amount = (
            at,
            action,
            parent.depth + 1,
            amounts[parent.depth, action],
        )
        for seat in range(SEATS):
            child.held[seat] = child.depth if seat == parent.actor and parent.children > 1 else parent.held[seat]
        states[child.depth] = states[parent.depth]
        rooms[child.depth] = rooms[parent.depth] - (child.amount > 0 and not states[child.depth].acted[parent.actor])
        act(states[child.depth], child.amount)
        at, count = count, count + 1
