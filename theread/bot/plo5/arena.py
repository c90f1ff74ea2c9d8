"""Compiled play between strategies: duplicate deals, and the experience that the first of them learns from."""

from collections.abc import Sequence

import numpy as np

from theread.bot.deals import BIG_BLIND, CHIP, STACK, Deals, count_luck, open_table, pay_out
from theread.bot.experience import EXPERIENCE, explore, set_targets
from theread.bot.layers import decide
from theread.bot.plo5.rules import weigh
from theread.bot.records import Strategy, Working
from theread.bot.state import SITUATIONS, HandState, note, opening_state
from theread.bot.strength import StrengthTables, assess
from theread.bot.styles import play_style
from theread.bot.versions import Bot
from theread.engine.arrays import Floats, Ints, Records, Weights, blank
from theread.engine.betting import NOBODY, act, betting_over, next_street
from theread.engine.draws import branch, uniform
from theread.engine.jit import inlined, kernel, subroutine
from theread.poker.positions import seat_positions

GAME = "short-plo5"
RESULT, KIND = range(2)  # A hand gives its net without the luck of any street, and the rival's kind.
OPENING, PLAYED, START, FORK = range(4)  # A kernel works in these four states.
_TRACE = 0.8  # This is the λ of its Q(λ).
_NO_EXPERIENCE = np.zeros((0, EXPERIENCE), dtype=np.float32)


@inlined
def copy_state(states: Records, source: int, target: int) -> None:
    words = states.view(np.int64)
    size = len(words) // len(states)
    for i in range(size):
        words[np.uint32(target * size + i)] = words[np.uint32(source * size + i)]


@inlined
def trade_counts(state: HandState, counts: Floats, hero: int, into_state: bool) -> None:
    """Player 0 sits in the hero's seat, and the others follow clockwise."""
    for player in range(state.seats):
        seat = (hero + player) % state.seats
        for situation in range(SITUATIONS):
            for response in range(3):
                kept = counts[player, situation, response] if into_state else state.counts[seat, situation, response]
                state.counts[seat, situation, response] = counts[player, situation, response] = kept


@subroutine
def play_on(
    tables: StrengthTables, strategies: Records, players: Ints, hero: int, deals: Deals, deal: int, state: HandState,
    working: Working, seed: int, stop: int, experience: Floats, rate: float,
) -> tuple[int, int]:  # fmt: skip
    """Play to the end, or until the actor of step ``stop`` has decided.

    ``players`` are indices of strategies. It gives the rows written, and the kind that the hero last faced.
    A negative ``stop`` is never reached. Pass no literal for it, or numba compiles all this again.
    """
    rows = kind = 0
    while True:
        if state.actor == NOBODY:
            if betting_over(state):
                break
            count_luck(tables.ranker, deals, deal, state)
            next_street(state)
        seat, street, dice = state.actor, state.street, branch(seed, state.steps)
        player, strength = (
            players[(seat - hero) % state.seats],
            deals.strengths[deals.homes[deal, street], seat, street],
        )
        if not strength.ready:
            assess(tables, deals.holes[deal, seat], deals.boards[deal, street], street, strength)
        if strategies[player].styled:
            amount = play_style(strategies[player], state, strength, dice)
        else:
            weigh(strategies[player], state, strength, working)
            amount = decide(strategies[player], working, uniform(dice, 0))
            kind = working.kind if seat == hero else kind
            if player == 0 and rows < len(experience):
                amount, rows = explore(state, working, 0, experience[rows], rate, dice), rows + 1
        if state.steps == stop:
            return rows, kind
        note(state, amount)
        act(state, amount)
    odds = deals.odds[deals.homes[deal, state.street], state.street]
    pay_out(tables.ranker, deals.holes[deal], deals.boards[deal, state.street], state, odds)
    return rows, kind


@kernel
def duel(
    tables: StrengthTables, strategies: Records, players: Ints, deals: Deals, states: Records, working: Working,
    counts: Floats, experience: Floats, rate: float,
) -> tuple[Weights, int]:  # fmt: skip
    """Play each deal once from each seat. Give player 0's [deal, seat, RESULT or KIND], and the rows of experience."""
    opening, state, rows = states[OPENING], states[PLAYED], 0
    results, to_the_end = np.empty((len(deals.seeds), opening.seats, 2)), -opening.seats
    for deal in range(len(deals.seeds)):
        for hero in range(opening.seats):
            copy_state(states, OPENING, PLAYED)
            trade_counts(state, counts, hero, True)
            added, kind = play_on(
                tables, strategies, players, hero, deals, deal, state, working, deals.seeds[deal], to_the_end,
                experience[rows:], rate,
            )  # fmt: skip
            trade_counts(state, counts, hero, False)
            set_targets(state, experience[rows : rows + added], _TRACE)
            net, rows = state.stacks[hero] - opening.stacks[hero] - opening.matched[hero], rows + added
            results[deal, hero, RESULT], results[deal, hero, KIND] = (net - state.luck[hero]) / state.big_blind, kind
    return results, rows


def states_for(stacks: list[int]) -> Records:
    """Give the opening state, and three more for the kernels to work in."""
    states = np.zeros(4, HandState.dtype)
    states[OPENING] = opening_state(open_table(GAME, stacks), seat_positions(2), BIG_BLIND, CHIP)
    return states


def stack_of(strategies: Sequence[Strategy]) -> Records:
    stacked = np.zeros(len(strategies), Strategy.dtype)
    for place, strategy in enumerate(strategies):
        stacked[place] = strategy
    return stacked


def strangers() -> Floats:
    """Give the counts of players who have not met."""
    return np.zeros((2, SITUATIONS, 3), dtype=np.float32)


def contest(
    bot: Bot, strategies: Records, players: Sequence[int], deals: Deals, counts: Floats | None = None
) -> Weights:
    """Give [deal, seat, RESULT or KIND] for the first of two players, at 100 big blinds."""
    order, states = np.array(players, dtype=np.int64), states_for([STACK] * 2)
    counts = strangers() if counts is None else counts
    return duel(bot.tables, strategies, order, deals, states, blank(Working), counts, _NO_EXPERIENCE, 0.0)[0]
