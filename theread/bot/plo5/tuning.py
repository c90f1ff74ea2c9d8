"""Tuning the dials for each kind of opponent, by simultaneous perturbation against the training pool."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from theread.bot.deals import TUNING, deal
from theread.bot.plo5.arena import GAME, KIND, RESULT, contest, stack_of, strangers
from theread.bot.records import Strategy
from theread.bot.settings import HIGHEST, LOWEST, NUDGES, TUNED_KINDS, dials_of, with_dials
from theread.bot.styles import POOL, styled
from theread.bot.versions import Bot

_DEALS = 100
_MIRRORS = 4  # So many opponents are the bot as tuned so far, so that it learns more than to beat the pool.
_RATE = 0.16


def tune(
    bot: Bot, dials: slice, rounds: int, others: Sequence[Strategy], stream: Sequence[int], tick: Callable[[int], None]
) -> Bot:
    """Each round plays the same deals with the dials nudged one way and the opposite way, and leans to the better."""
    rng = np.random.default_rng([TUNING, *stream])
    strategies = stack_of([bot.strategy()] * (1 + _MIRRORS) + [*others, *map(styled, POOL.values())])
    tuned, mean, steps = dials_of(bot.params), dials_of(bot.params), np.zeros_like(NUDGES)
    steps[dials] = NUDGES[dials]
    counts, spreads = [strangers() for _ in strategies], np.zeros(len(strategies))

    for number in range(rounds):
        dealt = deal(GAME, 2, _DEALS, TUNING, *stream, number, 2)
        strategies["dials"][1 : 1 + _MIRRORS] = tuned
        pull = np.zeros_like(tuned)
        for rival, known in enumerate(counts[1:], 1):
            nudge, before, played = rng.choice([-1.0, 1.0], tuned.shape) * steps, known.copy(), []
            for sign in (1, -1):
                strategies["dials"][0], known[:] = np.clip(tuned + sign * nudge, LOWEST, HIGHEST), before
                played.append(contest(bot, strategies, [0, rival], dealt, known))
            gain = (played[0] - played[1])[:, :, RESULT].ravel()
            kinds = played[0][:, :, KIND].max(axis=1).repeat(2).astype(int)
            # The gain is in units of each opponent's noise, or the wildest would drown the rest.
            spreads[rival] += (gain @ gain - spreads[rival]) / min(number + 1, 20)
            pull += np.bincount(kinds, gain, len(TUNED_KINDS))[:, None] / np.sqrt(spreads[rival] + 100) * nudge
        tuned = np.clip(tuned + _RATE * (1 - 0.8 * number / rounds) * pull / 4, LOWEST, HIGHEST)
        mean += (tuned - mean) / max(number - 0.7 * rounds, 1)  # This averages the last rounds.
        tick(number + 1)
    return replace(bot, params=with_dials(bot.params, mean))
