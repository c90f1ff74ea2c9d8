"""The public state of a hand as the bot follows it: the betting, the line so far, and each seat's habits."""

import warnings
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from theread.engine.arrays import Bytes, Floats, Weights, blank
from theread.engine.betting import NOBODY, SEATS, Betting, legal_raise, load, to_call
from theread.engine.jit import inlined, kernel, subroutine
from theread.poker.positions import PLACES
from theread.poker.table import Table

STEPS = 64  # Past so many steps of a line, the newest takes the place of the one before.
FOLDED, CALLED, RAISED = range(3)  # These are the responses. A check counts as a call, and a bet as a raise.
UNOPENED, OPTION, FACING_OPEN, FACING_RERAISE, UNBET, FACING_BET, FACING_RAISE, SITUATIONS = range(8)

_MEMORY = 400  # After so many responses in a situation, the older ones lose a tenth of their weight.
_PRIOR_RESPONSES = 8
# A stranger folds and raises so often, by [heads-up or a fuller table, situation].
_USUAL_FOLDS = np.array([[0.2, 0, 0.3, 0.4, 0, 0.42, 0.4], [0.7, 0, 0.75, 0.65, 0, 0.47, 0.45]])
_USUAL_RAISES = np.array([[0.55, 0.25, 0.14, 0.1, 0.38, 0.1, 0.1], [0.23, 0.2, 0.08, 0.08, 0.35, 0.09, 0.1]])

# A HandState begins with the fields of a Betting, so numba rightly reuses the kernels that grading has compiled for
# that. It would also print both records in full to say so.
warnings.filterwarnings("ignore", r"Record\(.* has been considered a subtype of Record\(")


class HandState(Betting):
    """The betting, with what the bot has noted of it. It holds no card."""

    chip: float  # Raises are rounded to this.
    steps: int  # The line has had so many decisions.
    luck: Annotated[Weights, "f8", SEATS]  # The cards dealt so far have won each seat this much.
    places: Annotated[Bytes, "i1", SEATS]
    step_seats: Annotated[Bytes, "i1", STEPS]
    step_streets: Annotated[Bytes, "i1", STEPS]
    step_situations: Annotated[Bytes, "i1", STEPS]
    step_responses: Annotated[Bytes, "i1", STEPS]
    step_sizes: Annotated[Floats, "f4", STEPS]  # A size is a share of the pot after the call.
    counts: Annotated[Floats, "f4", (SEATS, SITUATIONS, 3)]  # Each seat's responses are counted over earlier hands too.


def opening_state(table: Table, positions: Sequence[str], big_blind: int, chip: int) -> HandState:
    """Start from a table whose forced bets are in."""
    state = blank(HandState)
    state.chip = chip
    state.places[: len(positions)] = [PLACES[position] for position in positions]
    load(state, table, big_blind, table.pending[0] if table.pending else NOBODY)
    return state


@inlined
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def raise_by(state: HandState, share: float) -> float:
    """Give what the legal raise adds that is nearest to this share of the pot after the call."""
    return legal_raise(state, np.rint((state.top + share * (state.pot + to_call(state))) / state.chip) * state.chip)


@inlined
def situation_of(street: int, raises: int, owes: bool) -> int:
    if street:
        return UNBET + min(raises, 2)
    return OPTION + min(raises, 2) if raises else UNOPENED if owes else OPTION


@inlined
def _responses(state: HandState, seat: int, situation: int) -> float:
    counts = state.counts
    return float(counts[seat, situation, FOLDED] + counts[seat, situation, CALLED] + counts[seat, situation, RAISED])


@inlined
def rates(state: HandState, seat: int, situation: int) -> tuple[float, float]:
    """Give how often a seat folds and raises, which is as a stranger does until its own responses say otherwise."""
    fuller, each = int(state.seats > 2), 1 / (_responses(state, seat, situation) + _PRIOR_RESPONSES)
    folds = state.counts[seat, situation, FOLDED] + _PRIOR_RESPONSES * _USUAL_FOLDS[fuller, situation]
    raises = state.counts[seat, situation, RAISED] + _PRIOR_RESPONSES * _USUAL_RAISES[fuller, situation]
    return folds * each, raises * each


@subroutine
def profile(state: HandState, seat: int) -> tuple[float, float, float]:
    """Give the responses seen, the share of them that were raises, and the folds over those that a stranger makes."""
    seen = raises = 0.0
    folds = usual = float(_PRIOR_RESPONSES)
    for situation in range(SITUATIONS):
        seen += _responses(state, seat, situation)
        raises += state.counts[seat, situation, RAISED]
        folds += state.counts[seat, situation, FOLDED]
        usual += _responses(state, seat, situation) * _USUAL_FOLDS[int(state.seats > 2), situation]
    return seen, (raises + 0.3 * _PRIOR_RESPONSES) / (seen + _PRIOR_RESPONSES), folds / usual


@kernel
def note(state: HandState, amount: float) -> None:
    """Learn from what the actor is about to do. This moves no money."""
    seat, owed, step = state.actor, to_call(state), min(state.steps, STEPS - 1)
    response = RAISED if amount > owed else CALLED if amount >= 0 or owed == 0 else FOLDED
    size = max(amount - owed, 0.0) / max(state.pot + owed, 1.0)
    situation = situation_of(state.street, state.raises, owed > 0)
    state.step_seats[step], state.step_streets[step], state.step_situations[step] = seat, state.street, situation
    state.step_responses[step], state.step_sizes[step] = response, size
    state.steps += 1

    state.counts[seat, situation, response] += 1
    if _responses(state, seat, situation) > _MEMORY:
        for each in range(3):
            state.counts[seat, situation, each] *= 0.9
