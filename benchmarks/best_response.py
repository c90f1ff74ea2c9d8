"""A best response to a push or fold solution, over real deals. It shares no table or pot code with the solver."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Ints, Weights
from theread.engine.combos import CLASS_OF
from theread.engine.ranks import current_ranks
from theread.solver.preflop.push_fold import Equilibrium, acting_order

_DEALS_A_BOARD = 20


class Response(NamedTuple):
    """Each is by seat, in money a hand. The truth lies between the two."""

    least: Weights  # The response was chosen on other deals than it is scored on.
    most: Weights  # It was chosen on the same deals, so their luck counts for it.


@cache
def plain_icm(stacks: tuple[float, ...], prizes: tuple[float, ...]) -> tuple[float, ...]:
    """Each player with chips wins by their share of them, and the rest play for the other prizes."""
    worth = [0.0] * len(stacks)
    for winner, stack in enumerate(stacks if prizes else ()):
        if stack > 0:
            rest = plain_icm((*stacks[:winner], 0, *stacks[winner + 1 :]), prizes[1:])
            for seat in range(len(stacks)):
                worth[seat] += stack / sum(stacks) * (prizes[0] if seat == winner else rest[seat])
    return tuple(worth)


def _outcome(stacks: Sequence[float], put_in: list[float], ranks: list[int], prizes: tuple[float, ...]) -> list[float]:
    after, floor = [stack - own for stack, own in zip(stacks, put_in, strict=True)], 0.0
    for level in sorted(set(put_in)):
        paying = [seat for seat, own in enumerate(put_in) if own >= level]
        winners = [seat for seat in paying if ranks[seat] == max(ranks[each] for each in paying)]
        for seat in winners:
            after[seat] += (level - floor) * len(paying) / len(winners)
        floor = level
    worth, paid = list(plain_icm(tuple(after), prizes)), (*prizes, *[0.0] * len(stacks))
    out = sorted((seat for seat, stack in enumerate(after) if stack <= 0), key=lambda seat: stacks[seat])
    for seat in out:
        worth[seat] = float(
            np.mean([paid[len(stacks) - 1 - i] for i, each in enumerate(out) if stacks[each] == stacks[seat]])
        )
    return worth


def _deals(seats: int, boards: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Give each seat's class and rank, by [deal, seat]."""
    decks = rng.random((boards, 52)).argsort()
    picks = 5 + rng.random((boards, _DEALS_A_BOARD * 47)).reshape(-1, 47).argsort()[:, : 2 * seats]
    holes = np.take_along_axis(decks, picks.reshape(boards, -1), axis=1).reshape(boards, -1, 2)
    combos = holes.max(axis=2) * (holes.max(axis=2) - 1) // 2 + holes.min(axis=2)
    ranks = np.array([current_ranks(deck[:5])[own] for deck, own in zip(decks.tolist(), combos, strict=True)])
    return CLASS_OF[combos].reshape(-1, seats), ranks.reshape(-1, seats)


def best_response(
    found: Equilibrium, stacks: Sequence[float], ante: float, prizes: tuple[float, ...], deals: int
) -> Response:
    """Everyone must have a decision in every line, so the stacks are above the blinds and there are at most six."""
    count, names, rng = len(stacks), acting_order(len(stacks)), np.random.default_rng(0)
    plays = {(names.index(spot.position), tuple(map(names.index, spot.facing))): spot.shares for spot in found.spots}
    posts = [ante + blind for blind in [0.0] * (count - 2) + [0.5, 1.0]]
    gains = {key: np.zeros((2, 169)) for key in plays}  # [half of the deals, class]: all in, less folding
    parts = 2 * -(-deals // 400_000)
    for part in range(parts):
        classes, ranks = _deals(count, deals // parts // _DEALS_A_BOARD, rng)
        for moves in product((False, True), repeat=count):
            if moves[-1] and sum(moves) == 1:  # The big blind has no decision when all fold.
                continue
            going = [seat for seat in range(count) if moves[seat]]
            shown = ranks[:, going or [count - 1]]
            orders = (shown[:, :, None] > shown[:, None]).sum(axis=2)
            _, first, which = np.unique(orders @ count ** np.arange(shown.shape[1]), True, True)
            put_in = [stacks[seat] if moves[seat] else posts[seat] for seat in range(count)]
            table = np.full((len(first), count), -1)
            table[:, going or [count - 1]] = orders[first]
            worth = np.array([_outcome(stacks, put_in, row, prizes) for row in table.tolist()])[which]
            keys = [(seat, tuple(each for each in going if each < seat)) for seat in range(count - (not going))]
            chances = [abs((not moves[seat]) - plays[seat, facing][classes[:, seat]]) for seat, facing in keys]
            for seat, key in enumerate(keys):
                others = np.prod([*chances[:seat], *chances[seat + 1 :]], axis=0)
                gains[key][part % 2] += (2 * moves[seat] - 1) * np.bincount(
                    classes[:, seat], others * worth[:, seat], 169
                )
    least, most = np.zeros(count), np.zeros(count)
    for key, halves in gains.items():
        least[key[0]] += (((halves[::-1] > 0) - plays[key]) * halves).sum() / deals
        most[key[0]] += (((halves.sum(axis=0) > 0) - plays[key]) * halves).sum() / deals
    return Response(least, most)
