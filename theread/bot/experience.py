"""What the networks learn from: decisions as they were played, and decisions with every action valued."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theread.bot.records import ACTIONS, FEATURES, FOLD, ILLEGAL, INPUTS, Working
from theread.bot.state import HandState
from theread.bot.versions import Bot
from theread.engine.arrays import Floats
from theread.engine.draws import branch, uniform
from theread.engine.jit import kernel

# A row of experience is the features and then these. Money is in big blinds; the worth is what the policy expected.
ACTION, POT, HELD, LUCK, WORTH, EXPLORED, WHOSE, START, TARGET, EXPERIENCE = range(FEATURES, FEATURES + 10)
# A valued row is the correction's inputs, the pot, the scores, and each action's value (NaN if it has none).
VALUED_POT, SCORES, RESULTS, VALUED = INPUTS, INPUTS + 1, INPUTS + 1 + ACTIONS, INPUTS + 1 + 2 * ACTIONS


@dataclass(frozen=True)
class League:
    learner: Bot
    past: Sequence[Bot]  # The rules layer comes first.
    stream: tuple[int, ...]


def for_q_net(experience: Floats) -> Floats:
    """Give the features, action, pot and target of each decision but the folds, whose value is known."""
    return np.asarray(experience[experience[:, ACTION] != FOLD][:, [*range(FEATURES), ACTION, POT, TARGET]])


@kernel
def explore(state: HandState, working: Working, residual: int, row: Floats, rate: float, seed: int) -> float:
    """Now and then take any legal action but a fold, and fill a row of experience."""
    action, worth, others = working.choice, 0.0, 0
    for each in range(ACTIONS):
        worth += working.probabilities[each] * working.scores[each]
        others += each != FOLD and working.amounts[each] != ILLEGAL
    tries = 0
    while others and uniform(seed, 5) < rate and (tries == 0 or working.amounts[action] == ILLEGAL):
        action, tries = 1 + branch(seed, 6 + tries) % (ACTIONS - 1), tries + 1
    for i in range(FEATURES):
        row[i] = working.inputs[i]
    blind, seat = state.big_blind, state.actor
    row[ACTION], row[POT], row[WORTH], row[WHOSE] = action, working.pot / blind, worth * working.pot / blind, seat
    row[HELD], row[LUCK], row[EXPLORED] = state.stacks[seat] / blind, state.luck[seat] / blind, action != working.choice
    row[START] = residual * working.rules[action]
    return float(working.amounts[action])


@kernel
def set_targets(state: HandState, experience: Floats, kept: float) -> None:
    """This is Watkins's Q(λ), with each street's luck taken out. The hand is over, and its pots are paid.

    A decision's target is the ``kept`` share of the next one's, and the rest what the policy then expected.
    """
    for seat in range(state.seats):
        ahead, luck, trace = state.stacks[seat] / state.big_blind, state.luck[seat] / state.big_blind, 1.0
        expected = 0.0
        for step in range(len(experience) - 1, -1, -1):
            row = experience[step]
            if row[WHOSE] == seat:
                ahead = trace * (ahead - luck + row[LUCK]) + (1 - trace) * expected
                row[TARGET] = (ahead - row[HELD]) / row[POT] - row[START]
                luck, trace, expected = row[LUCK], kept * (1 - row[EXPLORED]), row[HELD] + row[WORTH]
