"""The betting tree of two players, from any point after the flop to the end of the hand. It holds no cards."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from theread.engine.arrays import Record, Records, Weights
from theread.engine.betting import FOLDS, NOBODY, Betting, act, betting_over, depth, legal_raise, next_street, to_call
from theread.engine.jit import inlined, kernel, subroutine
from theread.solver.payoff import FOLDED, Payoff

# A node is a decision of player 0, who acts first on each street, or of player 1, or else one of these.
FOLD, SHOWDOWN, DEAL, SUM = 2, 3, 4, 5
MOST_NODES, MOST_SIZES = 500_000, 8
_ALIKE = 1.3  # A size that was really used takes the place of one that is within this factor of it.
_PLAYS, _CHECKS_DOWN, _TAKEN_OFF = range(3)


class TooLargeError(ValueError):
    """The tree does not fit. The message is fit to show."""


class Rake(NamedTuple):
    share: float = 0.0  # of the pot
    cap: float = np.inf  # It is in the units of the pot.


NO_RAKE = Rake()


class Sizes(NamedTuple):
    """The sizes on one street. A bet is a share of the pot, and a raise a share of the pot after calling."""

    bets: tuple[float, ...]
    raises: tuple[float, ...]
    most_raises: int = MOST_NODES  # The sizes are used for so many bets and raises.
    all_in_up_to: float = 0.0  # Going all in is added wherever it is at most so many pots.
    committed: float = 1.0  # A size that takes this share of the stack is made all in.


class _Menu(Record):
    sizes: Annotated[Weights, "f8", (2, MOST_SIZES)]  # The bets, and the raises. A zero ends each.
    most_raises: int
    all_in_up_to: float
    committed: float


class Node(Record):
    """At an end, a player's result since the root is their `base`, plus their share of their `prize`."""

    kind: int
    street: int  # It counts from the root's.
    parent: int  # A street's first nodes follow the deals of the street before, in the same order.
    first: int  # This is the first child, and the others follow it.
    children: int
    amount: float  # The action that leads here adds this to the pot, or is FOLDS.
    all_in: bool  # That action leaves nothing more to bet.
    pot: float
    to_call: float
    bet: float  # The actor has put this in on this street.
    base: Annotated[Weights, "f8", 2]
    prize: Annotated[Weights, "f8", 2]
    split: Annotated[Weights, "f8", 2]  # A split pot is worth so much more than half of the prize, as a share of it.
    step: int  # So many actions of the given line lead here. It is -1 off that line.
    role: int


class Tree(NamedTuple):
    nodes: Records  # They are in order of street, and parents come first.
    streets: int
    seats: tuple[int, int]  # These are the two players' seats at the table.

    def children(self, node: int) -> range:
        return range(first := int(self.nodes["first"][node]), first + int(self.nodes["children"][node]))

    def on_line(self) -> list[int]:
        """List the nodes along the line that the tree was built with, from the root."""
        return np.flatnonzero(self.nodes["step"] >= 0).tolist()


def opening(street: int, pot: float, stack: float) -> Records:
    """Give the betting at the start of a street, as an array of one, for two players who may bet any amount."""
    states = np.zeros(1, Betting.dtype)
    betting: Betting = states[0]
    betting.seats, betting.live, betting.street, betting.aggressor = 2, 2, street - 1, NOBODY
    betting.big_blind, betting.min_bet, betting.pot, betting.stacks[:2] = 1, 1e-9 * pot, pot, stack
    next_street(betting)
    return states


def build_tree(
    start: Records, sizes: Sequence[Sizes], rake: Rake = NO_RAKE, line: Sequence[float] = (), grouped: bool = False
) -> Tree:
    """``sizes`` are by street from the root's, and the last serves for the rest. The amounts of ``line`` are added.

    A ``grouped`` tree is for later streets that are solved only roughly. Each end of its first street is then a sum:
    the exact value of checking down, plus the rough value of playing on, less the rough value of checking down.
    """
    betting: Betting = start[0]
    first, second = np.flatnonzero(betting.folded[: betting.seats] == 0).tolist()
    streets = 4 - betting.street
    menus = np.zeros(streets, _Menu.dtype)
    for street in range(streets):
        menu: _Menu = menus[street]
        own = sizes[min(street, len(sizes) - 1)]
        if max(len(own.bets), len(own.raises)) > MOST_SIZES:
            raise ValueError(f"a street has at most {MOST_SIZES} sizes of bet and {MOST_SIZES} of raise")
        menu.sizes[0, : len(own.bets)], menu.sizes[1, : len(own.raises)] = own.bets, own.raises
        menu.most_raises, menu.all_in_up_to, menu.committed = own.most_raises, own.all_in_up_to, own.committed
    amounts = np.array(line, dtype=np.float64)
    for room in (256, 2048, MOST_NODES // 16, MOST_NODES):
        nodes, states = np.zeros(room, Node.dtype), np.empty(room, Betting.dtype)
        states[0] = start[0]
        if count := _grow(nodes, states, menus, amounts, first, second, rake.share, rake.cap, grouped and streets > 1):
            return Tree(nodes[:count].copy(), streets, (first, second))
    raise TooLargeError(f"the tree has over {MOST_NODES:,} lines of betting; use fewer sizes, or larger ones")


def pay_in_prizes(tree: Tree, payoff: Payoff, starts: Sequence[float]) -> None:
    """Give an unraked tree in big blinds the payoff's values, each counted from that player's start."""
    nodes, seats = tree.nodes, list(tree.seats)
    ends = np.flatnonzero((nodes["kind"] == FOLD) | (nodes["kind"] == SHOWDOWN))
    signs, shown = np.where(nodes["role"][ends] == _TAKEN_OFF, -1, 1)[:, None], nodes["kind"][ends, None] == SHOWDOWN
    folder = ~shown & (nodes["kind"][nodes["parent"][ends], None] == np.arange(2))
    spent, ranks = np.zeros((3, len(ends), len(payoff.behind))), np.full((3, len(ends), len(payoff.behind)), FOLDED)
    spent[..., seats] = -signs * nodes["base"][ends] * (shown | folder)
    ranks[..., seats] = np.where(folder, FOLDED, np.array([[[1, 0]], [[0, 1]], [[0, 0]]]))
    values = payoff.values(np.concatenate(spent), np.concatenate(ranks))[:, seats] - starts
    first_wins, second_wins, tied = values.reshape(3, -1, 2)
    won, lost = np.where([True, False], first_wins, second_wins), np.where([True, False], second_wins, first_wins)
    nodes["base"][ends], nodes["prize"][ends] = signs * lost, signs * (won - lost)
    nodes["split"][ends] = (tied - (won + lost) / 2) / np.maximum(won - lost, 1e-6)


@inlined
def sized(betting: Betting, share: float, committed: float) -> float:
    """Give what the legal bet or raise nearest to this share of the pot adds to it."""
    owed = to_call(betting)
    amount, most = legal_raise(betting, betting.top + share * (betting.pot + owed)), owed + depth(betting)
    return most if amount >= committed * most * (1 - 1e-9) else amount


@subroutine
def add_size(amounts: Weights, count: int, amount: float) -> int:
    """Put an amount in its place among the first ``count``, unless it is there, and give their new number."""
    for place in range(count):
        if abs(amounts[place] - amount) <= 1e-9 * amount:
            return count
    place = count
    while place and amounts[place - 1] > amount:
        amounts[place], place = amounts[place - 1], place - 1
    amounts[place] = amount
    return count + 1


@subroutine
def use_size(amounts: Weights, count: int, amount: float, owed: float, most: float) -> int:
    """Add a size that was really used, in place of one like it. Going all in is like no other size."""
    for place in range(count):
        ratio = (amounts[place] - owed) / (amount - owed)
        if amount < most and amounts[place] < most and 1 / _ALIKE < ratio < _ALIKE:
            for later in range(place + 1, count):
                amounts[later - 1] = amounts[later]
            return add_size(amounts, count - 1, amount)
    return add_size(amounts, count, amount)


@subroutine
def _options(betting: Betting, menu: _Menu, used: float, amounts: Weights) -> int:
    owed, count = to_call(betting), 0
    if owed > 0:
        amounts[0], count = FOLDS, 1
    amounts[count], count = owed, count + 1
    most = owed + depth(betting)
    if betting.most > 0:
        for share in menu.sizes[int(owed > 0)]:
            if share > 0 and betting.raises < menu.most_raises:
                count = add_size(amounts, count, sized(betting, share, menu.committed))
        if most - owed <= menu.all_in_up_to * (betting.pot + owed):
            count = add_size(amounts, count, most)
    return use_size(amounts, count, min(used, most), owed, most) if min(used, most) > owed else count


@kernel
def _grow(
    nodes: Records, states: Records, menus: Records, line: Weights, first: int, second: int, share: float, cap: float,
    grouped: bool,
) -> int:  # fmt: skip
    """Fill the nodes breadth first, street by street. Give their number, or 0 if there is no room."""
    amounts, count, at, begun = np.empty(MOST_SIZES + 4), 1, 0, 0
    root: Betting = states[0]
    nodes[0].parent = -1
    while at < count:
        node: Node = nodes[at]
        betting: Betting = states[at]
        node.pot, node.first, options = betting.pot, count, 0
        if betting.actor != NOBODY:
            node.kind, node.to_call, node.bet = betting.actor == second, to_call(betting), betting.bets[betting.actor]
            used = line[node.step] if 0 <= node.step < len(line) else 0.0
            options = _options(betting, menus[node.street], used, amounts)
        elif betting.live == 1:
            node.kind = FOLD
        elif node.street == len(menus) - 1:
            node.kind = SHOWDOWN
        elif not grouped or node.street or (node.parent >= 0 and nodes[node.parent].kind == SUM):
            node.kind = SHOWDOWN if node.role == _CHECKS_DOWN else DEAL
        else:
            node.kind, options = (SHOWDOWN, 0) if betting_over(betting) else (SUM, 3)
        if node.kind == FOLD or node.kind == SHOWDOWN:
            sign, prize = -1 if node.role == _TAKEN_OFF else 1, betting.pot - min(share * betting.pot, cap)
            for player, seat in enumerate((first, second)):
                node.prize[player] = sign * prize * (node.kind == SHOWDOWN)
                won = prize * (node.kind == FOLD and not betting.folded[seat])
                node.base[player] = sign * (won + root.matched[seat] - betting.matched[seat])
        if count + options > len(nodes):
            return 0
        node.children = options
        for option in range(options):
            child: Node = nodes[count]
            states[count], child.parent, child.street, child.step = betting, at, node.street, -1
            if node.kind == SUM:
                child.role = option
            else:
                child.amount, most = amounts[option], node.to_call + depth(betting)
                child.all_in = child.amount >= most > 0
                if 0 <= node.step < len(line) and abs(child.amount - min(line[node.step], most)) <= 1e-9 * betting.pot:
                    child.step = node.step + 1
                act(states[count], child.amount)
            count += 1
        at += 1
        if at == count:
            for deal in range(begun, at):
                if nodes[deal].kind == DEAL:
                    if count == len(nodes):
                        return 0
                    after: Node = nodes[count]
                    after.parent, after.street, after.role = deal, nodes[deal].street + 1, nodes[deal].role
                    states[count], after.step, nodes[deal].first = states[deal], -1, count
                    if after.role == _PLAYS and not betting_over(states[count]):
                        next_street(states[count])
                    count += 1
            begun = at
    return count
