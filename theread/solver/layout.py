"""A tree and its boards, laid out as the flat arrays that `passes` reads.

Every node has a row of figures, one for each hand, in the scratch space. On the way down it holds the opponent's
range, and on the way up the player's values. Ends and deals are turned sixteen at a time into blocks of [hand, lane].
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from theread.engine.arrays import LANES, Array, Floats, Ints, Record, Records, aligned_zeros, whole_lanes
from theread.engine.combos import COMBOS
from theread.solver.groups import Shares
from theread.solver.runouts import Board
from theread.solver.tree import DEAL, FOLD, SHOWDOWN, SUM, Tree

_Pair = Annotated[Ints, "i8", 2]
_Span = Annotated[Ints, "i8", 2]  # It is a start and an end.
_Spans = Annotated[Ints, "i8", (2, 2)]  # There is one for each player.
NO_LOCK = -1


class Choice(Record):
    """This is a decision or a sum. Its children's rows are one after another."""

    kind: int
    children: int
    row: int
    source: _Pair  # While this player is updated, the opponent's range is in this row.
    child_row: int
    regrets: int  # They count from the board's first, and are by [sixteen hands, action, hand].


class Street(Record):
    width: int  # of a row
    widths: _Pair  # of each player's regrets
    choices: _Span
    # These three are spans of `Layout.rows`, each padded to whole lanes. The showdowns come first among the ends.
    roots: _Span
    ends: _Span
    deals: _Span
    showdowns: int
    ranges: int  # The deals' blocks of ranges start here in the scratch space.
    values: int  # So do those of their values.


class Place(Record):
    """This says where a board's figures are."""

    street: int
    counts: _Pair
    hands: _Pair  # They start here in `Layout.hands`. A board of classes has -1.
    down: _Spans
    up: _Spans
    regrets: int
    locks: int  # This is its row of `Layout.lock_starts`.


class Holding(Record):
    """Places count in floats from the start of a block."""

    first: Annotated[int, "i4"]  # These two are its cards.
    second: Annotated[int, "i4"]
    twin: Annotated[int, "i4"]  # The opponent has the same combo here, or else this is a place of zeros.
    rank: Annotated[int, "i4"]


class Link(Record):
    source: Annotated[int, "i2"]
    target: Annotated[int, "i2"]
    weight: Annotated[float, "f4"]


class Layout(NamedTuple):
    choices: Records
    streets: Records
    places: Records
    hands: Records
    links: Records
    rows: Ints  # [2 + 1, place]: the row of a node's range while each player is updated, and then its own row
    payoffs: Floats  # [3, player, place], flat: the base and the prize, as shares of the first pot, and the split
    first_ranges: Floats  # [player, hand], flat
    shares: tuple[Floats, Floats]  # They are flat, and empty unless the later streets are grouped.
    ties: tuple[Floats, Floats]  # These are the same, and are also empty unless a split is worth more than half.
    lock_starts: Ints  # [row, choice]
    locks: Floats  # For each action of a locked node: a row of fixed shares, and a row of 1 where it is allowed.
    regrets: Floats
    sums: Floats  # The average strategy is in proportion to these.
    block: int  # A block for reading starts here in the scratch space, then one for writing, 52 sums and a spare.
    block_size: int


class Plan(NamedTuple):
    """A layout, and what is needed to find things in it."""

    layout: Layout
    scratch_size: int
    rows: Ints  # [node]
    regrets: Ints  # [node]


def regrets_size(tree: Tree, widths: Array) -> Ints:
    """Count the regrets that each node has on one board. ``widths`` is by [street, player]."""
    nodes = tree.nodes
    return np.where(nodes["kind"] < FOLD, nodes["children"] * widths[nodes["street"], np.minimum(nodes["kind"], 1)], 0)


def lay_out(
    tree: Tree,
    boards: Sequence[Board],
    ranges: Sequence[Array],
    shares: Shares,
    locks: Mapping[tuple[int, int], Array],
) -> Plan:
    """``ranges`` are over the first board's hands. ``locks`` are by board and node, as [action, 2, hand]."""
    nodes, streets = tree.nodes, np.zeros(tree.streets, Street.dtype)
    kinds, parents, on = nodes["kind"], nodes["parent"], nodes["street"]
    for board in boards:
        streets["widths"][board.street] = np.maximum(streets["widths"][board.street], board.counts)
    streets["widths"] = -(-streets["widths"] // LANES) * LANES
    streets["width"] = streets["widths"].max(axis=1)
    widest = int(streets["width"].max())
    # Lanes that hold no node read the first row, which stays zero, and write to the second.
    rows = 2 * widest + np.cumsum(streets["width"][on]) - streets["width"][on]
    sources = np.array(
        [np.where((parents >= 0) & (kinds[parents] == player), rows[parents], rows) for player in (0, 1)]
    )
    sizes = regrets_size(tree, streets["widths"])
    board_sizes = np.bincount(on, sizes, tree.streets).astype(np.int64)
    order, regrets = np.lexsort((kinds, on)), np.empty_like(sizes)  # Each player's are together.
    regrets[order] = np.cumsum(sizes[order]) - sizes[order] - (np.cumsum(board_sizes) - board_sizes)[on]

    choosing = np.flatnonzero((kinds < FOLD) | (kinds == SUM))
    choices, firsts = np.zeros(len(choosing), Choice.dtype), nodes["first"][choosing]
    choices["kind"], choices["children"], choices["row"] = kinds[choosing], nodes["children"][choosing], rows[choosing]
    choices["source"], choices["child_row"], choices["regrets"] = sources.T[choosing], rows[firsts], regrets[choosing]

    listed: list[int] = []
    used = int(rows[-1]) + widest
    for number in range(len(streets)):
        street: Street = streets[number]
        here = on == number
        showdowns = np.flatnonzero(here & (kinds == SHOWDOWN)).tolist()
        for name, own in (
            ("roots", np.flatnonzero(here & ((parents < 0) | (kinds[parents] == DEAL))).tolist()),
            ("ends", showdowns + np.flatnonzero(here & (kinds == FOLD)).tolist()),
            ("deals", np.flatnonzero(here & (kinds == DEAL)).tolist()),
        ):
            street[name] = len(listed), len(listed) + whole_lanes(len(own))
            listed += own + [-1] * (-len(own) % LANES)
        street.choices, street.showdowns = np.searchsorted(on[choosing], (number, number + 1)), len(showdowns)
        blocks = (street.deals[1] - street.deals[0]) * street.width
        street.ranges, street.values, used = used, used + blocks, used + 2 * blocks
    named, block_size = np.array(listed), (widest + 1) * LANES
    lane_rows = np.where(named < 0, [[0], [0], [widest]], np.vstack([sources, rows])[:, named])
    payoffs = np.hstack([nodes["base"], nodes["prize"], nodes["split"] * nodes["pot"][0]]).T[:, named]
    payoffs = payoffs * (named >= 0) / nodes["pot"][0]

    first_ranges = np.zeros((2, streets["width"][0]), dtype=np.float32)
    for row, weights in zip(first_ranges, ranges, strict=True):
        row[: len(weights)] = weights
    places, hands, links = _places(boards, board_sizes, widest)
    lock_starts, lock_table = _locks(locks, places, streets["width"], choosing)
    total = int(board_sizes[places["street"]].sum())
    flat = [np.ascontiguousarray(own, dtype=np.float32).ravel() for own in (*shares, shares.ties.T)]
    layout = Layout(
        choices, streets, places, hands, links, np.ascontiguousarray(lane_rows), payoffs.astype(np.float32).ravel(),
        first_ranges.ravel(), (flat[0], flat[1]), (flat[2], flat[3]), lock_starts, lock_table, aligned_zeros(total),
        aligned_zeros(total), used, block_size,
    )  # fmt: skip
    return Plan(layout, used + 3 * block_size + 52 * LANES, rows, regrets)


def _places(boards: Sequence[Board], board_sizes: Ints, widest: int) -> tuple[Records, Records, Records]:
    places = np.zeros(len(boards), Place.dtype)
    places["street"], places["counts"] = [board.street for board in boards], [board.counts for board in boards]
    places["regrets"] = np.cumsum(board_sizes[places["street"]]) - board_sizes[places["street"]]

    every = [own for board in boards for own in (*board.down, *board.up)]
    lengths = np.array([len(own.weights) for own in every])
    spans = np.stack([np.cumsum(lengths) - lengths, np.cumsum(lengths)], axis=1).reshape(-1, 2, 2, 2)
    places["down"], places["up"], links = spans[:, 0], spans[:, 1], np.empty(lengths.sum(), Link.dtype)
    for name, parts in zip(("source", "target", "weight"), zip(*every, strict=True), strict=True):
        links[name] = np.concatenate(parts)

    real = np.array([bool(board.combos) for board in boards])[:, None]
    counts = places["counts"] * real
    places["hands"] = np.where(real, np.cumsum(counts).reshape(-1, 2) - counts, -1)
    hands = np.empty(counts.sum(), Holding.dtype)
    for board, starts in zip(boards, places["hands"].tolist(), strict=True):
        for player, combos in enumerate(board.combos):
            own, twins = hands[starts[player] : starts[player] + len(combos)], np.full(len(COMBOS), widest)
            twins[board.combos[1 - player]] = np.arange(board.counts[1 - player])
            (own["first"], own["second"]), own["twin"] = LANES * COMBOS[combos].T, LANES * twins[combos]
            own["rank"] = board.ranks[player]
    return places, hands, links


def _locks(
    locks: Mapping[tuple[int, int], Array], places: Records, widths: Ints, choosing: Ints
) -> tuple[Ints, Floats]:
    locked = sorted({board for board, _ in locks})
    places["locks"][locked] = np.arange(1, len(locked) + 1)
    starts, tables, used = np.full((len(locked) + 1, len(choosing)), NO_LOCK), [np.zeros(0, dtype=np.float32)], 0
    for (board, node), lock in locks.items():
        table = np.zeros((len(lock), 2, widths[places["street"][board]]), dtype=np.float32)
        table[:, 1] = 1
        table[..., : lock.shape[2]] = lock
        starts[places["locks"][board], np.searchsorted(choosing, node)], used = used, used + table.size
        tables.append(table.ravel())
    return starts, np.concatenate(tables)
