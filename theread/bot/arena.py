"""Compiled play between strategies: duplicate deals, and the experience that the first of them learns from."""

from collections.abc import Sequence

import numpy as np

from theread.bot.deals import STACK, Deals, count_luck, pay_out, states_for
from theread.bot.layers import decide
from theread.bot.records import ACTIONS, FEATURES, ILLEGAL, Strategy, Working
from theread.bot.state import SITUATIONS, HandState, note
from theread.bot.strength import StrengthTables, assess
from theread.bot.styles import play_style
from theread.bot.versions import Bot
from theread.engine.arrays import Floats, Ints, Records, Weights, blank
from theread.engine.betting import NOBODY, act, betting_over, next_street
from theread.engine.draws import branch, uniform
from theread.engine.jit import inlined, kernel, subroutine

# A hand's results are its net without all-in luck, its net without the luck of any street, and the rival's kind.
NET, SKILL, KIND = range(3)
OPENING, PLAYED, START, FORK = range(4)  # A kernel works in these four states.
# A row of experience is the features and then these. Money is in big blinds; the worth is what the policy expected.
ACTION, POT, HELD, LUCK, WORTH, EXPLORED, WHOSE, TARGET, EXPERIENCE = range(FEATURES, FEATURES + 9)
_TRACE = 0.8  # This is λ: a decision's target is this much the next one's, and the rest what the policy then expected.
_NO_EXPERIENCE = np.zeros((0, EXPERIENCE), dtype=np.float32)


@inlined
def _explore(state: HandState, working: Working, row: Floats, rate: float, seed: int) -> float:
    """Now and then take any legal action but a fold, whose value is known, and fill a row of experience."""
    action, worth = working.choice, 0.0
    for each in range(ACTIONS):
        worth += working.probabilities[each] * working.scores[each]
    tries = 0
    while uniform(seed, 5) < rate and (tries == 0 or working.amounts[action] == ILLEGAL):
        action, tries = 1 + branch(seed, 6 + tries) % (ACTIONS - 1), tries + 1
    for i in range(FEATURES):
        row[i] = working.inputs[i]
    blind, seat = state.big_blind, state.actor
    row[ACTION], row[POT], row[WORTH], row[WHOSE] = action, working.pot / blind, worth * working.pot / blind, seat
    row[HELD], row[LUCK], row[EXPLORED] = state.stacks[seat] / blind, state.luck[seat] / blind, action != working.choice
    return float(working.amounts[action])


@inlined
def _set_targets(state: HandState, experience: Floats) -> None:
    """This is Watkins's Q(λ), with each street's luck taken out."""
    for seat in range(state.seats):
        ahead, luck, trace = state.stacks[seat] / state.big_blind, state.luck[seat] / state.big_blind, 1.0
        expected = 0.0
        for step in range(len(experience) - 1, -1, -1):
            row = experience[step]
            if row[WHOSE] == seat:
                ahead = trace * (ahead - luck + row[LUCK]) + (1 - trace) * expected
                row[TARGET] = (ahead - row[HELD]) / row[POT]
                luck, trace, expected = row[LUCK], _TRACE * (1 - row[EXPLORED]), row[HELD] + row[WORTH]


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
            amount = decide(strategies[player], state, strength, working, uniform(dice, 0))
            kind = working.kind if seat == hero else kind
            if player == 0 and rows < len(experience):
                amount, rows = _explore(state, working, experience[rows], rate, dice), rows + 1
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
    """Play each deal once from each seat. Give player 0's [deal, seat, NET to KIND], and the rows of experience."""
    opening, state, rows = states[OPENING], states[PLAYED], 0
    results, to_the_end = np.empty((len(deals.seeds), opening.seats, 3)), -opening.seats
    for deal in range(len(deals.seeds)):
        for hero in range(opening.seats):
            copy_state(states, OPENING, PLAYED)
            trade_counts(state, counts, hero, True)
            added, kind = play_on(
                tables, strategies, players, hero, deals, deal, state, working, deals.seeds[deal], to_the_end,
                experience[rows:], rate,
            )  # fmt: skip
            trade_counts(state, counts, hero, False)
            _set_targets(state, experience[rows : rows + added])
            net, rows = state.stacks[hero] - opening.stacks[hero] - opening.matched[hero], rows + added
            results[deal, hero, NET], results[deal, hero, KIND] = net / state.big_blind, kind
            results[deal, hero, SKILL] = (net - state.luck[hero]) / state.big_blind
    return results, rows


def stack_of(strategies: Sequence[Strategy]) -> Records:
    stacked = np.zeros(len(strategies), Strategy.dtype)
    for place, strategy in enumerate(strategies):
        stacked[place] = strategy
    return stacked


def strangers(seats: int) -> Floats:
    """Give the counts of players who have not met."""
    return np.zeros((seats, SITUATIONS, 3), dtype=np.float32)


def contest(
    bot: Bot, strategies: Records, players: Sequence[int], deals: Deals, counts: Floats | None = None
) -> Weights:
    """Give [deal, seat, NET to KIND] for the first of the players, at 100 big blinds in the game of ``bot``."""
    seats, order = len(players), np.array(players, dtype=np.int64)
    states, counts = states_for(bot.game, [STACK] * seats), strangers(seats) if counts is None else counts
    return duel(bot.tables, strategies, order, deals, states, blank(Working), counts, _NO_EXPERIENCE, 0.0)[0]
