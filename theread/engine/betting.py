"""No-limit and pot-limit betting, compiled, for playing hands on many thousand times.

This is the twin of `poker.table.Table`, and the tests hold it to that move by move. `load` it from a table. Then `act`
until the actor is NOBODY, and unless the betting is over, go on with `next_street`. Amounts are in the table's units.
"""

from typing import Annotated

import numpy as np

from theread.engine.arrays import Bytes, Record, Weights
from theread.engine.jit import inlined, kernel
from theread.poker.games import Limit
from theread.poker.table import Table
from theread.poker.view import betting_so_far, known_stacks

SEATS = 10
NOBODY = -1
FOLDS = -1.0  # An action is the money that it adds to the pot, or this.


class Betting(Record):
    """The public state of a hand. It holds no card."""

    seats: int
    live: int
    street: int
    actor: int
    aggressor: int  # This is the last seat to have bet or raised, on any street.
    raises: int  # These are the bets and raises on this street.
    callers: int  # These are the calls since the last of them.
    pot_limit: bool
    big_blind: float
    min_bet: float
    pot: float  # It includes this street's bets and any dead money.
    top: float  # This is the bet to match.
    full_raise: float  # This is the largest raise on this street.
    least: float  # The actor may raise to between `least` and `most`. Both are 0 if it may not raise.
    most: float
    stacks: Annotated[Weights, "f8", SEATS]
    bets: Annotated[Weights, "f8", SEATS]  # These are this street's.
    matched: Annotated[Weights, "f8", SEATS]  # These are the whole hand's, and side pots are cut by them.
    folded: Annotated[Bytes, "i1", SEATS]  # These three are flags; numba has no boolean arrays in a record.
    pending: Annotated[Bytes, "i1", SEATS]  # The seat must still act on this street.
    acted: Annotated[Bytes, "i1", SEATS]


def load(betting: Betting, table: Table, big_blind: int, actor: int) -> None:
    """Copy a table's state, with this seat to act. A stack of unknown size gets the depth that a `Spot` assumes."""
    if table.limit is Limit.FIXED:
        raise ValueError("the compiled betting is no-limit or pot-limit")
    seats, stacks, (aggressor, callers) = len(table.stacks), known_stacks(table, big_blind), betting_so_far(table)
    betting.seats, betting.live, betting.street, betting.actor = seats, table.live, table.street, actor
    betting.aggressor, betting.raises, betting.callers = (
        NOBODY if aggressor is None else aggressor,
        table.raises,
        callers,
    )
    betting.pot_limit, betting.big_blind, betting.min_bet = table.limit is Limit.POT, big_blind, table.min_bet
    betting.pot, betting.top, betting.full_raise = table.pot, table.top, table.full_raise
    least = most = 0
    if actor != NOBODY:
        stacks[actor] = max(stacks[actor], table.to_call(actor))
        least, most = (table.live > 1 and table.raise_range(actor)) or (0, 0)
        most = min(most, max(least, stacks[actor] + table.bets[actor]))
    betting.least, betting.most = least, most
    betting.stacks[:seats], betting.bets[:seats], betting.matched[:seats] = stacks, table.bets, table.matched
    betting.folded[:seats] = table.folded
    betting.pending[:seats] = [seat in table.pending for seat in range(seats)]
    betting.acted[:seats] = [bool(table.pending) and table.has_acted(seat) for seat in range(seats)]


@inlined
def to_call(betting: Betting) -> float:
    return float(min(betting.top - betting.bets[betting.actor], betting.stacks[betting.actor]))


@inlined
def pot_up_to(betting: Betting, level: float) -> float:
    """Give the part of the pot that a seat can win which has put in so much."""
    pot = betting.pot
    for seat in range(betting.seats):
        pot -= max(betting.matched[seat] - level, 0.0)
    return float(pot)


@inlined
def pot_after_call(betting: Betting) -> float:
    """Give what the actor could win by calling, its own call included."""
    return pot_up_to(betting, betting.matched[betting.actor] + to_call(betting)) + to_call(betting)


@inlined
def _deepest_opponent(betting: Betting) -> float:
    deepest = 0.0
    for seat in range(betting.seats):
        if seat != betting.actor and not betting.folded[seat]:
            deepest = max(deepest, betting.stacks[seat] + betting.bets[seat])
    return deepest


@inlined
def depth(betting: Betting) -> float:
    """Give what the actor can still be made to put in, beyond the call."""
    own = betting.stacks[betting.actor] + betting.bets[betting.actor]
    return float(max(min(_deepest_opponent(betting), own) - betting.top, 0.0))


@inlined
def acts_last(betting: Betting) -> bool:
    last = True
    for seat in range(betting.actor + 1, betting.seats):
        last &= betting.folded[seat] > 0
    return last


@inlined
def live_seats(betting: Betting) -> int:
    """Give the mask of the seats that have not folded."""
    seats = 0
    for seat in range(betting.seats):
        seats |= int(not betting.folded[seat]) << seat
    return seats


@inlined
def legal_raise(betting: Betting, total: float) -> float:
    """Give what the legal raise nearest to this total adds to the pot. The actor must be allowed to raise."""
    return float(min(max(total, betting.least), betting.most) - betting.bets[betting.actor])


@inlined
def _with_chips(betting: Betting) -> int:
    players = 0
    for seat in range(betting.seats):
        players += betting.stacks[seat] > 0 and not betting.folded[seat]
    return players


@inlined
def give_turn(betting: Betting, seat: int) -> None:
    betting.actor, betting.least, betting.most = seat, 0.0, 0.0
    owed, all_in = betting.top - betting.bets[seat], betting.stacks[seat] + betting.bets[seat]
    # A short all-in does not reopen the betting, and neither does one below the least bet after a check or a limp.
    closed = owed < betting.full_raise or (betting.raises > 0 and owed < betting.min_bet and betting.acted[seat] > 0)
    if min(all_in, _deepest_opponent(betting)) > betting.top and not closed:
        betting.least = min(betting.top + max(betting.full_raise, betting.min_bet), all_in)
        betting.most = all_in
        if betting.pot_limit:
            betting.most = min(max(betting.least, betting.top + owed + betting.pot), all_in)


@inlined
def _close_round(betting: Betting) -> None:
    leader, second = 0, 0.0
    for seat in range(1, betting.seats):
        second = max(second, min(betting.bets[seat], betting.bets[leader]))
        leader = seat if betting.bets[seat] > betting.bets[leader] else leader
    uncalled = betting.bets[leader] - second
    betting.stacks[leader] += uncalled
    betting.matched[leader] -= uncalled
    betting.pot -= uncalled
    for seat in range(betting.seats):
        betting.bets[seat], betting.pending[seat], betting.acted[seat] = 0.0, False, False
    betting.actor, betting.raises = NOBODY, 0
    betting.top = betting.full_raise = betting.least = betting.most = 0.0


@kernel
def act(betting: Betting, amount: float) -> None:
    """The actor folds or adds so much, which the caller has made legal. If that ends the round, NOBODY is to act."""
    seat = betting.actor
    betting.pending[seat], betting.acted[seat] = False, True
    if amount < 0:
        betting.folded[seat] = True
        betting.live -= 1
    else:
        betting.stacks[seat] -= amount
        betting.matched[seat] += amount
        betting.bets[seat] += amount
        betting.pot += amount
        betting.callers += amount > 0
        if betting.bets[seat] > betting.top:
            betting.full_raise = max(betting.full_raise, betting.bets[seat] - betting.top)
            betting.top, betting.aggressor, betting.callers = betting.bets[seat], seat, 0
            betting.raises += 1
            for other in range(betting.seats):
                betting.pending[other] = other != seat and betting.stacks[other] > 0 and not betting.folded[other]
    for offset in range(1, betting.seats):
        other = (seat + offset) % betting.seats
        waiting = betting.pending[other] > 0 and betting.live > 1
        if waiting and (betting.bets[other] < betting.top or _with_chips(betting) > 1):
            give_turn(betting, other)
            return
    _close_round(betting)


@inlined
def betting_over(betting: Betting) -> bool:
    """Say whether no one will act again, though cards may still be to come."""
    return betting.actor == NOBODY and (betting.live == 1 or betting.street == 3 or _with_chips(betting) < 2)


@kernel
def next_street(betting: Betting) -> None:
    betting.street += 1
    betting.callers = first = 0
    for seat in range(betting.seats - 1, -1, -1):
        betting.pending[seat] = betting.stacks[seat] > 0 and not betting.folded[seat]
        first = seat if betting.pending[seat] else first
    give_turn(betting, first)


@inlined
def next_pot(betting: Betting, floor: float) -> tuple[float, float, int]:
    """Give the level, the amount and the mask of claimants of the pot above a level.

    Start from a floor below 0 for the main pot, and go on from each level until there are no claimants.
    """
    level, highest, claimants = np.inf, 0.0, 0
    for seat in range(betting.seats):
        if not betting.folded[seat] and betting.matched[seat] > floor:
            level, highest = min(level, betting.matched[seat]), max(highest, betting.matched[seat])
            claimants |= 1 << seat
    # The last pot also takes what folded players put in above every live one.
    reach = betting.pot if level >= highest else pot_up_to(betting, level)
    return level, reach - (pot_up_to(betting, floor) if floor >= 0 else 0.0), claimants
