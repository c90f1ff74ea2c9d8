"""The tasks that make training data. Each is seeded and touches no file, so it may run anywhere, and twice."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from theread.bot.deals import BIG_BLIND, CHIP, GATES, ROLL_OUTS, SELF_PLAY, STACK, Deals, deal, with_forks
from theread.bot.experience import EXPERIENCE, RESULTS, SCORES, VALUED, VALUED_POT, League, for_q_net
from theread.bot.plo5.arena import (
    FORK,
    GAME,
    OPENING,
    PLAYED,
    RESULT,
    START,
    contest,
    copy_state,
    duel,
    play_on,
    stack_of,
    states_for,
    strangers,
    trade_counts,
)
from theread.bot.records import ACTIONS, ILLEGAL, INPUTS, Working
from theread.bot.state import note
from theread.bot.strength import StrengthTables
from theread.bot.styles import BASELINES, POOL, styled
from theread.bot.versions import Bot
from theread.engine.arrays import Floats, Ints, Records, Weights, blank
from theread.engine.betting import act
from theread.engine.draws import branch
from theread.engine.jit import kernel

_HANDS = 400  # After so many hands the opponents change, and the learner meets strangers again.
_SITTINGS = 5  # So many share one set of deals, whose equities cost more than the play.


@kernel
def roll_out(
    tables: StrengthTables, strategies: Records, players: Ints, deals: Deals, states: Records, working: Working,
    counts: Floats, rolled: Floats, repeats: int,
) -> int:  # fmt: skip
    """At each of the hero's decisions, force every legal action and play on, ``repeats`` times.

    The deals are `with_forks`. Each repeat has its own cards to come and its own dice, which all the actions share.
    It gives the rows written.
    """
    state, fork, rows, no_experience = states[PLAYED], states[FORK], 0, rolled[:0]
    amounts, seats, count = np.empty(ACTIONS), states[OPENING].seats, len(deals.seeds)
    for hand in range(count * seats):
        deal, hero = divmod(hand, seats)
        seed = deals.seeds[deal]
        copy_state(states, OPENING, START)
        trade_counts(states[START], counts, hero, True)
        copy_state(states, START, PLAYED)
        play_on(tables, strategies, players, hero, deals, deal, state, working, seed, -seats, no_experience, 0.0)
        trade_counts(state, counts, hero, False)
        for stop in range(state.steps):
            copy_state(states, START, PLAYED)
            play_on(tables, strategies, players, hero, deals, deal, state, working, seed, stop, no_experience, 0.0)
            if rows == len(rolled):
                return rows
            if state.actor != hero:
                continue
            row, pot, rows = rolled[rows], working.pot, rows + 1
            for i in range(INPUTS):
                row[i] = working.inputs[i]
            row[VALUED_POT] = pot / state.big_blind
            for action in range(ACTIONS):
                amounts[action], row[SCORES + action] = working.amounts[action], working.scores[action]
                row[RESULTS + action] = np.nan if amounts[action] == ILLEGAL else 0.0
            for repeat in range(repeats):
                dice = branch(seed, -1 - stop * repeats - repeat)
                cards = count + (3 * deal + state.street) * repeats + repeat if state.street < 3 else deal
                for action in range(ACTIONS):
                    if amounts[action] >= 0:  # A fold ends with nothing more won or lost.
                        copy_state(states, PLAYED, FORK)
                        note(fork, amounts[action])
                        act(fork, amounts[action])
                        play_on(
                            tables,
                            strategies,
                            players,
                            hero,
                            deals,
                            cards,
                            fork,
                            working,
                            dice,
                            -seats,
                            no_experience,
                            0.0,
                        )
                        won = fork.stacks[hero] - fork.luck[hero] - state.stacks[hero] + state.luck[hero]
                        row[RESULTS + action] += won / (pot * repeats)
    return rows


def play_decisions(league: League, task: tuple[int, int]) -> Floats:
    """Give so many rows for the Q-net. The task is (number, count)."""
    (number, count), bot, found = task, league.learner, list[Floats]()
    rng = np.random.default_rng([SELF_PLAY, *league.stream, number])
    experience = np.empty((40 * _HANDS, EXPERIENCE), dtype=np.float32)
    rate = float(bot.params["learning"][GAME]["exploration"])
    while sum(map(len, found)) < count:
        deals = deal(GAME, 2, _HANDS // 2, SELF_PLAY, *league.stream, number, len(found))
        for strategies, players, states in islice(_sittings(league, rng), _SITTINGS):
            _, rows = duel(
                bot.tables, strategies, players, deals, states, blank(Working), strangers(), experience, rate
            )
            found.append(for_q_net(experience[: rows % len(experience)]))  # A sitting that filled it was cut short.
    return np.concatenate(found)[:count]


def value_decisions(league: League, task: tuple[int, int]) -> Floats:
    """Give so many rows for the correction, from roll-outs. The task is (number, count)."""
    (number, count), bot = task, league.learner
    rng = np.random.default_rng([ROLL_OUTS, *league.stream, number])
    rolled, rows = np.empty((count, VALUED), dtype=np.float32), 0
    repeats = int(bot.params["learning"][GAME]["repeats"])
    while rows < count:
        deals = with_forks(GAME, deal(GAME, 2, _HANDS // 4, ROLL_OUTS, *league.stream, number, rows), repeats, rng)
        for strategies, players, states in islice(_sittings(league, rng), 2):
            left = rolled[rows:]
            rows += roll_out(bot.tables, strategies, players, deals, states, blank(Working), strangers(), left, repeats)
    return rolled


def gains(candidate: Bot, champion: Bot, past: Sequence[Bot], deals: int, stream: Sequence[int]) -> Weights:
    """Give the candidate's gain on each of so many fresh deals, against the champion, past bots and the styles."""
    styles = [styled(style) for name, style in POOL.items() if name not in BASELINES]
    strategies = stack_of([candidate.strategy(), champion.strategy(), *(bot.strategy() for bot in past), *styles])
    dealt, found = deal(GAME, 2, deals, GATES, *stream), np.zeros(deals)
    for rival in range(1, len(strategies)):
        for own, sign in ((0, 1), (1, -1)):
            found += sign * contest(candidate, strategies, [own, rival], dealt)[:, :, RESULT].sum(axis=1)
    return found / (len(strategies) - 1)


def _sittings(league: League, rng: np.random.Generator) -> Iterator[tuple[Records, Ints, Records]]:
    """Yield the strategies, who plays with which, and the states. A third of the tables are not 100 deep."""
    often = np.array([0.3 if name in BASELINES else 1.0 for name in POOL])
    while True:
        strategies, roll = [league.learner.strategy()], rng.random()
        if roll >= 0.45:
            strategies.append(styled(POOL[rng.choice(list(POOL), p=often / often.sum())]))
            strategies[-1].style[:] *= rng.lognormal(0, 0.12 * (roll > 0.7), 12)  # This variant is met only once.
        elif roll >= 0.15:
            strategies.append(league.past[0 if roll < 0.28 else int(rng.integers(len(league.past)))].strategy())
        stacks = np.full(2, STACK) if rng.random() < 2 / 3 else BIG_BLIND * np.exp(rng.uniform(2.3, 6.0, 2))
        states = states_for([int(stack) // CHIP * CHIP for stack in stacks])
        yield stack_of(strategies), np.array([0, len(strategies) - 1]), states
