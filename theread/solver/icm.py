"""The independent chip model (ICM): what each stack of a tournament is worth in prizes.

A player wins as often as their share of the chips, and the later places follow in the same way among the rest. For a
final table that is summed exactly, over every set of players who can take the first places. It is the same as a race in
which each player's time is exponential, at a rate of their stack, so a larger field is an integral over that time.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.jit import kernel

EXACT_PLAYERS, MOST_STACKS, MOST_PLAYERS = 16, 2_000, 100_000
_STEP, _PER_DEVIATION = 0.5, 2.5  # Times are so far apart in their logarithm, and closer where the places change fast.
_EARLIEST, _LATEST = 1e-5, 25.0  # These are in units of the mean time of the whole field, and of the smallest stack.


class Field(NamedTuple):
    """These are the players at the other tables, who are all taken to have the same stack."""

    players: int = 0
    stack: float = 0.0


NO_FIELD = Field()


class Equities(NamedTuple):
    equity: Weights
    error: float  # No equity is further than about this from the model's exact answer. It is 0 if they are exact.


def icm(stacks: Sequence[float], prizes: Sequence[float], field: Field = NO_FIELD) -> Equities:
    """``prizes`` go by place from the first. Those below the last player left have been paid, and are left out."""
    if not 1 <= len(stacks) <= MOST_STACKS or len(stacks) + field.players > MOST_PLAYERS:
        raise ValueError(f"ICM takes 1 to {MOST_STACKS:,} stacks, and a whole field of up to {MOST_PLAYERS:,}")
    if not max(stacks) > 0:
        raise ValueError("at least one stack must have chips")
    rows = np.array([stacks], dtype=np.float64)
    found = equities(rows, np.zeros(len(stacks)), prizes, field, fineness=2)[0]
    if not field.players and len(stacks) <= EXACT_PLAYERS:
        return Equities(found, 0.0)
    rough = equities(rows, np.zeros(len(stacks)), prizes, field)[0]
    return Equities(found, float(max(np.abs(found - rough).max(), 1e-9 * max(prizes))))


def equities(
    stacks: Weights, began: Weights, prizes: Sequence[float], field: Field = NO_FIELD, fineness: int = 1
) -> Weights:
    """``stacks`` are by [outcome, player]. Those with none take the last places, by the stacks that they ``began``."""
    count = stacks.shape[1]
    places = np.zeros(count + field.players)
    places[: len(prizes)] = prizes[: len(places)]
    if field.players or count > EXACT_PLAYERS:
        unit = (stacks[0].sum() + field.players * field.stack) / len(places)
        smallest = 2.0 ** np.floor(np.log2(stacks[stacks > 0].min() / unit))
        race = _race(places.tobytes(), count, field.players, float(f"{field.stack / unit:.9g}"), smallest, fineness)
        found = _by_time(stacks / unit, *race)
    else:
        found = _by_sets(stacks, np.trim_zeros(places, "b"))
    if not (out := stacks <= 0).any():
        return found
    # Players who go out from equal stacks share their places.
    lowest = np.concatenate([[0], places[::-1].cumsum()])
    below, level = out @ (began[:, None] < began).astype(int), out @ (began[:, None] == began).astype(int)
    return np.where(out, (lowest[below + level] - lowest[below]) / np.maximum(level, 1), found)


@kernel
def _by_sets(stacks: Weights, prizes: Weights) -> Weights:
    count = stacks.shape[1]
    found, chances = np.zeros(stacks.shape), np.empty(1 << count)  # The chance that a set takes the first places.
    sizes, rest = np.zeros(1 << count, dtype=np.int64), np.zeros(1 << count)
    for row in range(len(stacks)):
        for player in range(count):
            for others in range(1 << player):
                sizes[others | 1 << player] = sizes[others] + 1
                rest[others | 1 << player] = rest[others] + stacks[row, player]
        chances[:], chances[0], everyone = 0.0, 1.0, (1 << count) - 1
        for placed in range(everyone):
            if sizes[placed] < len(prizes) and chances[placed] > 0 and rest[everyone ^ placed] > 0:
                each, prize = chances[placed] / rest[everyone ^ placed], prizes[sizes[placed]]
                for player in range(count):
                    chance = each * stacks[row, player] * (~placed >> player & 1)
                    found[row, player] += chance * prize
                    chances[placed | 1 << player] += chance
    return found


@lru_cache(maxsize=8)
def _race(
    prizes: bytes, count: int, others: int, stack: float, smallest: float, fineness: int
) -> tuple[Weights, Weights, Weights]:
    """Give the times, their weights, and the mean prize as [time, players of the table who came sooner].

    The mean stack is 1. Even steps in a smooth function of the time make the trapezoid rule converge very quickly.
    """
    places = np.frombuffer(prizes)
    spread = _PER_DEVIATION * np.sqrt(len(places))

    def steps(logs: Weights) -> tuple[Weights, Weights]:
        done = 1 / (1 + np.exp(-logs))
        return logs / _STEP + spread * np.sqrt(done), 1 / _STEP + spread * np.sqrt(done) * (1 - done) / 2

    grid = np.linspace(np.log(_EARLIEST**fineness / len(places)), np.log(_LATEST / min(smallest, 1)), 2000)
    known = steps(grid)[0]
    wanted = np.arange(known[0], known[-1], 1 / fineness)
    logs = np.interp(wanted, known, grid)
    for _ in range(3):
        reached, slopes = steps(logs)
        logs -= (reached - wanted) / slopes
    times, weights = np.exp(logs), np.exp(logs) / steps(logs)[1] / fineness
    weights[0] /= 1 - np.exp(logs[0] - logs[1])  # It stands for all the earlier times too.
    width = min(count, max(len(np.trim_zeros(places, "b")), 1))
    sooner = np.arange(others + 1)
    ways = np.concatenate([[0], np.log((others + 1 - sooner[1:]) / sooner[1:]).cumsum()])
    means = np.empty((len(times), width))
    for row, rate in enumerate(times * (stack if others else 1)):
        binomial = np.exp(ways + sooner * np.log(-np.expm1(-rate)) - (others - sooner) * rate)
        means[row] = np.correlate(places[: others + width], binomial / binomial.sum())
    return times, weights, means


@kernel
def _by_time(stacks: Weights, times: Weights, weights: Weights, prizes: Weights) -> Weights:
    """A player's place at each time is one more than the number who came sooner, of those before and after them."""
    count, width = stacks.shape[1], prizes.shape[1]
    found, waiting = np.zeros(stacks.shape), np.empty(count)
    after = np.zeros((count, width + 1))  # [player, those before who came sooner]: the mean prize
    before = np.zeros(width + 1)  # [those who came sooner]: the chance of it
    for row in range(len(stacks)):
        for time in range(len(times)):
            for player in range(count):
                waiting[player] = np.exp(-stacks[row, player] * times[time])
            for sooner in range(width):
                after[count - 1, sooner] = prizes[time, sooner]
            for player in range(count - 1, 0, -1):
                still, known, made = waiting[player], after[player], after[player - 1]
                for sooner in range(min(player, width)):
                    made[sooner] = still * known[sooner] + (1 - still) * known[sooner + 1]
            before[:], before[0] = 0.0, 1.0
            for player in range(count):
                still, mean, carried = waiting[player], 0.0, 0.0
                for sooner in range(min(player + 2, width)):
                    chance = before[sooner] * (before[sooner] > 1e-30)  # Tiny numbers are slow to multiply.
                    mean += chance * after[player, sooner]
                    before[sooner], carried = still * chance + carried, (1 - still) * chance
                found[row, player] += weights[time] * stacks[row, player] * still * mean
    return found
