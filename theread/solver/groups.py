"""Later streets in the rough: the cards to come fall into a few groups, and on each group the hands into classes.

A class on the river is a band of strength among both ranges. On the turn it is a band of mean strength, and how far
the river can move it. Every run-out is counted, so nothing is sampled. The first street keeps its real combos and
their exact equities, and takes from the rough streets only what playing on gains over checking down.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Array, Bytes, Floats, Ints, Weights
from theread.engine.combos import COMBO_MASKS, card_mask
from theread.engine.jit import kernel
from theread.engine.ranks import CARD_KEYS, RankTable, Shorts, combo_rank, key_of, rank_table
from theread.poker.games import HOLDEM
from theread.ranges.boards import CONNECTED
from theread.solver.runouts import Board, Links, first_board

RIVER_CLASSES, TURN_CLASSES = 32, 48
_SPREADS = (0.09, 0.19)  # These standard deviations of strength part made hands and air from weak and strong draws.
_STEPS, _RANKS = 1024, 7463
# Strength is the share of both ranges that a hand beats, in steps. Bands are narrower at the top, where the money is.
_BANDS: Bytes = (RIVER_CLASSES * (1 - (1 - (np.arange(_STEPS) + 0.5) / _STEPS) ** 0.6)).astype(np.int8)
_SCARY, _PAIRING, _HIGH, _LOW = range(4)
_KINDS = 4
_NONE = np.zeros(0, dtype=np.float32)


class Shares(NamedTuple):
    """Each is by [own hand, the other's], and is 0 where they clash."""

    first: Floats = _NONE  # These two are each player's share of the pot.
    second: Floats = _NONE
    ties: Floats = _NONE  # This is the first's chance of a split pot, if it was asked for.


class Grouped(NamedTuple):
    boards: list[Board]
    shares: Shares


def grouped_boards(
    cards: tuple[int, ...], combos: Sequence[Ints], ranges: Sequence[Weights], fine: bool, with_ties: bool = False
) -> Grouped:
    """``ranges`` have a weight for each of ``combos``. With ``fine``, every next card is a group of its own."""
    both, inverse = np.unique(np.concatenate(combos), return_inverse=True)
    places = np.split(inverse, [len(combos[0])])
    weights = np.bincount(inverse, np.concatenate([own / own.sum() for own in ranges]))
    runouts, left = _runouts(cards)
    ranks, strengths = _rank(
        rank_table(HOLDEM), card_mask(cards), runouts, both, np.rint(1e6 * weights).astype(int) + 1
    )
    clash = COMBO_MASKS[combos[0], None] & COMBO_MASKS[combos[1]] != 0
    to_come = len(left) - 4 if len(cards) == 4 else (len(left) - 4) * (len(left) - 5) // 2
    ours, theirs = (np.maximum(ranks, 0)[own] for own in places)
    lead = _leads(ours, theirs) * np.float32(0.5 / to_come)
    shares = Shares(np.where(clash, 0, 0.5 + lead), np.ascontiguousarray(np.where(clash, 0, 0.5 - lead).T))
    if with_ties:  # Half a rank more turns each tie into a win, and changes nothing else.
        ties = _leads(2 * ours + (ours > 0), 2 * theirs) / np.float32(to_come) - 2 * lead
        shares = shares._replace(ties=np.where(clash, 0, ties))

    groups = np.arange(len(left)) if fine else np.unique(_kinds(cards), return_inverse=True)[1]
    if len(cards) == 4:
        classes, count = np.where(strengths < 0, -1, _BANDS[strengths]).astype(np.int8), RIVER_CLASSES
    else:
        classes, count = _turn_classes(strengths, len(left)), TURN_CLASSES
        river_kinds = _river_kinds(cards)
        moves = [
            _river_moves(strengths[own], classes[own], weight + 1e-4 * weight.max(), groups, river_kinds)
            for own, weight in zip(places, ranges, strict=True)
        ]
    # Classes have no blockers, so a hand's value on them is scaled by the share of the other range that it meets.
    meets = (~clash * ranges[1]).sum(axis=1) / ranges[1].sum(), (~clash.T * ranges[0]).sum(axis=1) / ranges[0].sum()
    landings = [_landings(classes[own], groups, count) for own in places]
    boards = [first_board(cards, combos)]
    for group, size in enumerate(np.bincount(groups).tolist()):
        down = [own[group] / size for own in landings]
        up = [
            own[group] * met[:, None] * len(left) / (len(left) - 2) ** 2
            for own, met in zip(landings, meets, strict=True)
        ]
        boards.append(_group(1, down, up))
        if len(cards) == 3:
            chances = np.bincount(river_kinds[groups == group].ravel() + 1, minlength=_KINDS + 1)[1:]
            for kind in np.flatnonzero(chances).tolist():
                up = [own[group, kind] for own in moves]
                boards.append(_group(2, [own * chances.sum() / chances[kind] for own in up], up))
    return Grouped(boards, shares)


def rough_sizes(cards: tuple[int, ...], hands: Ints, fine: bool) -> tuple[list[int], list[int], int]:
    """Give the most boards and classes on each later street, and about the bytes that grouping them takes."""
    runouts, left = _runouts(cards)
    groups = len(left) if fine else _KINDS
    boards, classes = (
        ([groups], [RIVER_CLASSES]) if len(cards) == 4 else ([groups, groups * _KINDS], [TURN_CLASSES, RIVER_CLASSES])
    )
    pairs, landings, moves = (
        hands.prod(),
        groups * hands.sum() * classes[0],
        sum(boards[1:]) * TURN_CLASSES * RIVER_CLASSES,
    )
    return boards, classes, int(22 * pairs + 6 * hands.sum() * len(runouts) + 10 * landings + 30 * moves)


def _group(street: int, down: list[Array], up: list[Array]) -> Board:
    """The tables are by [hand before, class]."""

    def links(table: Array) -> Links:
        sources, targets = np.nonzero(table)
        return Links(sources, targets, table[sources, targets])

    count = down[0].shape[1]
    return Board(street, (count, count), down=tuple(map(links, down)), up=tuple(links(table.T) for table in up))


@lru_cache(maxsize=4)
def _runouts(cards: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Give the masks of the run-outs, and the cards left. Two cards i > j of those are run-out i (i - 1) / 2 + j."""
    left = np.setdiff1d(np.arange(52), cards)
    high, low = np.tril_indices(len(left), -1)
    return (1 << left if len(cards) == 4 else 1 << left[high] | 1 << left[low]), left


def _kinds(cards: tuple[int, ...]) -> Ints:
    """Say of each card left whether it brings a flush or a one-card straight, pairs the board, or is high or low."""
    left, board = np.setdiff1d(np.arange(52), cards), np.array(cards)
    return _kind_of(left, np.bincount(board % 4, minlength=4)[left % 4], int(np.bitwise_or.reduce(1 << board // 4)))


@lru_cache(maxsize=4)
def _river_kinds(flop: tuple[int, ...]) -> Ints:
    """Give [turn, river] over the cards left, with -1 where the two are the same card."""
    left, board = _runouts(flop)[1], np.array(flop)
    suited = np.bincount(board % 4, minlength=4)[left % 4] + (left[:, None] % 4 == left % 4)
    kinds = _kind_of(left, suited, np.bitwise_or.reduce(1 << board // 4) | 1 << left[:, None] // 4)
    np.fill_diagonal(kinds, -1)
    return kinds


def _kind_of(cards: Ints, suited: Ints, ranks: Ints | int) -> Ints:
    rank = cards // 4
    scary = (suited >= 2) | (CONNECTED[ranks | 1 << rank] > np.maximum(CONNECTED[ranks], 3))
    high = np.bitwise_count(ranks >> rank) < 2
    return np.where(scary, _SCARY, np.where(ranks >> rank & 1, _PAIRING, np.where(high, _HIGH, _LOW)))


@kernel
def _rank(table: RankTable, board: int, runouts: Ints, combos: Ints, weights: Ints) -> tuple[Shorts, Shorts]:
    """Give the ranks and the strengths as [hand, run-out], each -1 where the two clash."""
    ranks = np.empty((len(combos), len(runouts)), dtype=np.int16)
    strengths, held, below = np.empty_like(ranks), np.empty(len(combos), np.int64), np.zeros(_RANKS + 2, np.int32)
    for runout in range(len(runouts)):
        mask = board | runouts[runout]
        key, lowest, highest = key_of(mask, CARD_KEYS), _RANKS, 0
        for hand in range(len(combos)):
            held[hand] = rank = -1 if COMBO_MASKS[combos[hand]] & mask else combo_rank(table, key, mask, combos[hand])
            if rank >= 0:
                below[rank + 1] += weights[hand]
                lowest, highest = min(lowest, rank), max(highest, rank)
        summed = 0
        for rank in range(lowest, highest + 2):
            summed += below[np.uint32(rank)]
            below[np.uint32(rank)] = summed
        scale = _STEPS / (2 * summed + 1)
        for hand in range(len(combos)):
            ranks[hand, runout] = rank = held[hand]
            strengths[hand, runout] = -1 if rank < 0 else int((below[rank] + below[rank + 1]) * scale)
        below[lowest : highest + 2] = 0
    return ranks, strengths


@kernel
def _leads(ours: Shorts, theirs: Shorts) -> Floats:
    """Count the run-outs that each hand wins against each other, less those that it loses. A rank of 0 is a clash."""
    leads = np.empty((len(ours), len(theirs)), dtype=np.float32)
    for i in range(len(ours)):
        for j in range(len(theirs)):
            a, b, lead = ours[i], theirs[j], np.int16(0)
            for runout in range(len(a)):
                x, y = a[runout], b[runout]
                lead = np.int16(lead + np.int16((x > y) & (y > 0)) - np.int16((y > x) & (x > 0)))
            leads[i, j] = lead
    return leads


@kernel
def _turn_classes(strengths: Shorts, left: int) -> Bytes:
    """Give [hand, turn card], with -1 where the two clash."""
    classes, sums = np.empty((len(strengths), left), dtype=np.int8), np.empty((3, left), dtype=np.int64)
    for hand in range(len(strengths)):
        sums[:], runout = 0, 0
        for high in range(left):
            for low in range(high):
                strength, runout = np.int64(strengths[hand, runout]), runout + 1
                if strength >= 0:
                    for card in (high, low):
                        sums[0, card] += 1
                        sums[1, card] += strength
                        sums[2, card] += strength * strength
        for turn in range(left):
            mean = sums[1, turn] / max(sums[0, turn], 1)
            spread = np.sqrt(max(sums[2, turn] / max(sums[0, turn], 1) - mean * mean, 0)) / _STEPS
            drawing = int(spread > _SPREADS[0]) + int(spread > _SPREADS[1])
            classes[hand, turn] = 3 * (_BANDS[int(mean)] // 2) + drawing if sums[0, turn] else -1
    return classes


@kernel
def _landings(classes: Bytes, groups: Ints, count: int) -> Floats:
    """Count the next cards by [group, hand, class]."""
    found = np.zeros((groups.max() + 1, len(classes), count), dtype=np.float32)
    for hand in range(len(classes)):
        for card in range(len(groups)):
            if classes[hand, card] >= 0:
                found[groups[card], hand, classes[hand, card]] += 1
    return found


@kernel
def _river_moves(strengths: Shorts, classes: Bytes, weights: Weights, groups: Ints, kinds: Ints) -> Weights:
    """Give the chance of a kind of river and a class on it, as [turn group, kind, turn class, river class]."""
    moves = np.zeros((groups.max() + 1, _KINDS, TURN_CLASSES, RIVER_CLASSES))
    totals = np.zeros((len(moves), TURN_CLASSES))
    for hand in range(len(classes)):
        for turn in range(len(groups)):
            before, group, count = classes[hand, turn], groups[turn], 0
            for river in range(len(groups) if before >= 0 else 0):
                high, low = max(turn, river), min(turn, river)
                strength = strengths[hand, high * (high - 1) // 2 + low] if high > low else -1
                if strength >= 0:
                    moves[group, kinds[turn, river], before, _BANDS[strength]] += weights[hand]
                    count += 1
            totals[group, before] += count * weights[hand]
    for group in range(len(moves)):
        for kind in range(moves.shape[1]):
            for before in range(moves.shape[2]):
                for after in range(moves.shape[3]):
                    moves[group, kind, before, after] /= max(totals[group, before], 1e-300)
    return moves
