"""A spot's inputs to the network, from nothing but the decisions before it, and the class of the action taken.

The model tells nine classes apart: fold, check or call, six sizes of bet or raise, and all in.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from theread.engine.arrays import Bytes, Ints, Record, Records, Weights
from theread.engine.betting import Betting, depth, pot_after_call, to_call
from theread.engine.jit import inlined, kernel
from theread.poker.positions import BIG_BLIND, BUTTON, CUTOFF, EARLY, PLACES, SMALL_BLIND
from theread.poker.view import Decision, Spot
from theread.ranges.boards import BITS, CONNECTED, HIGHEST, survey

FOLD, CALL, SMALLEST, ALL_IN, CLASSES = 0, 1, 2, 8, 9
ACTION_CLASSES = ("fold", "check or call", "tiny", "small", "medium", "large", "pot", "overbet", "all in")
# A size is what a bet adds to the call, over the pot after it. Row 0 is for preflop. The usual sizes lie mid-class.
EDGES = np.array([[0.0, 0.45, 0.7, 0.93, 1.25, 2.0, 1e9], [0.0, 0.29, 0.42, 0.58, 0.85, 1.15, 1e9]])
TYPICAL = np.array([[0.4, 0.6, 0.8, 1.0, 1.5, 2.5], [0.25, 0.33, 0.5, 0.7, 1.0, 1.5]])
COMMITTED = 0.9  # A bet of this much of the effective stack is as good as all in.

STEPS = 32  # An input is stored in one byte, as a whole number of 32nds.
SITUATIONS = (
    "unraised, early", "unraised, late", "unraised, small blind", "option", "facing an open",
    "big blind facing an open", "facing a re-raise",
    *(f"{street}, {case}" for street in ("flop", "turn", "river") for case in ("unbet", "initiative", "facing a bet")),
    "facing a raise",
)  # fmt: skip
_EARLY, _LATE, _SMALL_BLIND, _OPTION, _FACING_OPEN, _DEFENDING, _FACING_RERAISE, PREFLOP_SITUATIONS = range(8)
_FACING_RAISE = len(SITUATIONS) - 1
# A situation has so many variants, in which one player acts quite differently. The last is a short stack's.
VARIANTS, SHORT = 4, 3
SHORT_STACK, LOW_STACK_TO_POT = 20, 1.5
# A spot's depth is one of four: before the flop by the effective big blinds, and later by the stack over the pot.
DEPTHS = np.array([[15.0, 35.0, 70.0], [1.0, 3.0, 8.0]])

FOLDED, PASSED, RAISED = range(3)  # To pass is to check or to call.
_KINDS = {"fold": FOLDED, "check": PASSED, "call": PASSED, "bet": RAISED, "raise": RAISED}
_NO_CARDS = [(-1,) * (5 - size) for size in range(6)]

# A street is told by the seat's last action on it, by its checks or limps, and by the bets and raises of anyone.
_CHECKED, _CALLED, _BET, _CHECKS, _RAISES, _LAST_SIZE, _OPPONENT_RAISED, _STREET_INPUTS = range(8)


class DecisionRow(Record):
    """This is a `Spot` and what was done in it, as the kernels read them. Amounts are in big blinds."""

    seat: float
    place: float
    players: float
    street: float
    pot: float
    to_call: float
    required_equity: float
    bet: float
    stack: float
    effective_stack: float
    raises: float
    callers: float
    behind: float
    opponents: float
    last_opponent: float  # This is the live opponent nearest the button.
    can_raise: float
    kind: float  # It is FOLDED, PASSED or RAISED.
    amount: float
    board: Annotated[Weights, "f8", 5]  # A card that is still to come is -1.


class SpotInputs(Record):
    """These are the spot tower's inputs, each scaled to about -2 to 2. The weights are trained on this order.

    A network reads as many as it was trained on, so new inputs go at the end.
    """

    street: Annotated[Weights, "f8", 4]
    place: Annotated[Weights, "f8", 7]
    raises: Annotated[Weights, "f8", 4]
    players: float
    heads_up: float
    callers: float
    any_caller: float
    behind: float
    closes_action: float
    opponents: float
    one_opponent: float
    in_position: float
    facing_bet: float
    price: float
    pot: float
    to_call: float
    stack_to_pot: float
    depth: float
    call_to_stack: float
    own_bet: float
    cannot_raise: float
    preflop_stack: float
    dead_money: float
    straddled: float
    # The raiser is the last seat to have bet or raised.
    is_raiser: float
    raiser_behind: float
    raiser_ahead: float
    raiser_size: float
    raiser_all_in: float
    raiser_in_blinds: float
    raiser_stack_to_pot: float
    opener_place: float
    is_opener: float
    opened_over_limpers: float
    last_entrant_place: float
    big_blind_entered: float
    small_blind_entered: float
    checks: float
    reraised_pot: float
    limped_pot: float
    streets: Annotated[Weights, "f8", (4, _STREET_INPUTS)]
    street_before: Annotated[Weights, "f8", _STREET_INPUTS]
    top_rank: float
    second_rank: float
    ace_high: float
    board_pairs: float
    two_of_a_suit: float
    flush_cards: float
    connected: float
    broadways: float
    # These describe the turn or the river card.
    new_top: float
    new_pair: float
    new_flush_card: float
    new_straight_card: float
    new_rank: float
    lowest_rank: float
    flop_flush_draw: float
    short: float
    very_short: float
    invested: float
    all_in_opponents: float
    saw_flop: float
    open_size: float
    size_change: float  # This is the last bet against the one on an earlier street, both as shares of the pot.
    raises_at_entry: float  # The seat first put money in after so many raises.
    # The rival is the opponent who last raised, or else who last acted, or else the big blind.
    rival_place: float
    rival_behind: float
    rival_depth: float
    rival_raises: float
    rival_streets: Annotated[Weights, "f8", (4, 3)]  # It is _CHECKED, _CALLED or _BET.
    rival_before: Annotated[Weights, "f8", 2]  # They checked or called on the street before.


_INPUTS = SpotInputs.dtype
SPOT_INPUTS = _INPUTS.itemsize // 8


class Encoded(NamedTuple):
    """Each array has a row for each spot."""

    inputs: Bytes  # [spot, SPOT_INPUTS]
    kinds: Ints  # This is the place in SITUATIONS times VARIANTS, and the variant.
    depths: Ints
    rivals: Ints  # This is the seat of the opponent who matters most.
    boards: Ints  # [spot, 5]: a card that is still to come is -1.
    amounts: Weights  # [spot, class]: a typical action of the class adds so many big blinds, or -1 if none is legal.
    actions: Ints  # This is the class that was taken.

    @property
    def situations(self) -> Ints:
        return self.kinds // VARIANTS


@inlined
def raise_class(street: int, amount: float, to_call: float, pot: float, effective: float) -> int:
    """Give the class of a bet or raise that adds ``amount`` to the pot."""
    if amount >= COMMITTED * effective:
        return ALL_IN
    size, found = (amount - to_call) / max(pot + to_call, 1e-9), SMALLEST
    for edge in range(1, 6):
        found += size >= EDGES[min(street, 1), edge]
    return found


@inlined
def raise_amount(street: int, action: int, to_call: float, pot: float, effective: float, least: float) -> float:
    """Give what a typical bet of a class adds to the pot, or 0 if none is legal. ``least`` is the smallest raise."""
    if action == ALL_IN:
        return effective
    later, size, after = min(street, 1), action - SMALLEST, pot + to_call
    low = to_call + max(least, EDGES[later, size] * after)
    high = min(to_call + EDGES[later, size + 1] * after, COMMITTED * effective)
    if low >= high - 1e-6:
        return 0.0
    typical = max(to_call + float(TYPICAL[later, size]) * after, low)
    return float(typical if typical < high - 1e-6 else (low + high) / 2)


def encode(decisions: Sequence[Decision]) -> Encoded:
    """Encode each decision of one hand."""
    count = len(decisions)
    return encode_rows(decision_rows(decisions), np.zeros(count, dtype=np.int64), np.arange(count))


def encode_next(lines: Sequence[Sequence[Decision]], spots: Sequence[Spot]) -> Encoded:
    """Encode each spot as the one that follows its line."""
    rows = decision_rows([made for line, spot in zip(lines, spots, strict=True) for made in (*line, waiting(spot))])
    lengths = np.array([len(line) for line in lines], dtype=np.int64)
    ends = np.cumsum(lengths + 1) - 1
    return encode_rows(rows, ends - lengths, ends)


def waiting(spot: Spot) -> Decision:
    """Stand in for a decision that has not been made yet."""
    return Decision(spot, "check", 0.0, False, 0)


def decision_rows(decisions: Sequence[Decision]) -> Records:
    """Give a `DecisionRow` for each."""
    numbers = [
        (
            spot.seat, PLACES[spot.position], spot.players, spot.street, spot.pot, spot.to_call,
            spot.required_equity, spot.bet, spot.stack, spot.effective_stack, spot.raises, spot.callers, spot.behind,
            len(spot.live), max(spot.live, default=0), spot.can_raise, _KINDS[action], amount,
            *spot.board, *_NO_CARDS[len(spot.board)],
        )
        for spot, action, amount, _, _, _ in decisions
    ]  # fmt: skip
    return np.array(numbers, dtype=np.float64).ravel().view(DecisionRow.dtype)


@inlined
def fill_spot(row: DecisionRow, betting: Betting, place: int, board: Ints) -> None:
    """Write the actor's spot from the compiled betting. ``board`` has all five cards, dealt yet or not."""
    seat, blind, owed = betting.actor, betting.big_blind, to_call(betting)
    row.seat, row.place, row.players, row.street = seat, place, betting.seats, betting.street
    row.pot, row.to_call, row.required_equity = betting.pot / blind, owed / blind, owed / pot_after_call(betting)
    row.bet, row.stack = betting.bets[seat] / blind, betting.stacks[seat] / blind
    row.effective_stack, row.can_raise = (owed + depth(betting)) / blind, betting.most > 0
    row.raises, row.callers, row.opponents, row.behind = betting.raises, betting.callers, betting.live - 1, 0
    for other in range(betting.seats):
        if other != seat and not betting.folded[other]:
            row.last_opponent, row.behind = other, row.behind + betting.pending[other]
    row.kind, row.amount = PASSED, 0
    for card in range(5):
        row.board[card] = board[card] if betting.street and card < betting.street + 2 else -1


@inlined
def fill_action(row: DecisionRow, betting: Betting, amount: float) -> None:
    """Write what the actor is about to do."""
    row.kind = FOLDED if amount < 0 else RAISED if amount > to_call(betting) else PASSED
    row.amount = max(amount, 0.0) / betting.big_blind


@inlined
def _size(row: DecisionRow) -> float:
    return float(np.log(0.1 + max(row.amount - row.to_call, 0) / max(row.pot + row.to_call, 0.01))) + 0.4


@inlined
def _describe_spot(row: DecisionRow, x: SpotInputs) -> None:
    pot, effective = max(row.pot, 0.01), max(row.effective_stack, 0.01)
    x.street[int(row.street)] = x.place[int(row.place)] = x.raises[int(min(row.raises, 3))] = 1
    x.players, x.heads_up = (row.players - 6) / 3, row.players == 2
    x.callers, x.any_caller = min(row.callers, 4) / 2, row.callers > 0
    x.behind, x.closes_action = row.behind / 3, row.behind == 0
    x.opponents, x.one_opponent = np.log(max(row.opponents, 1)), row.opponents == 1
    x.in_position, x.facing_bet, x.price = row.seat > row.last_opponent, row.to_call > 0, 6 * row.required_equity
    x.pot, x.to_call = np.log(pot) / 1.5 - 1, np.log1p(row.to_call) / 1.5
    x.stack_to_pot = np.log(0.2 + min(effective / pot, 150)) / 1.5 - 1
    x.depth = np.log(min(effective + pot / 2, 400) / 100)
    x.call_to_stack, x.own_bet, x.cannot_raise = 2 * row.to_call / effective, np.log1p(row.bet), 1 - row.can_raise
    x.preflop_stack = np.log(min(max(row.stack + row.bet, 2), 400) / 100) * (row.street == 0)
    start = effective + row.bet
    x.short, x.very_short = max(3 - start / 10, 0) * (row.street == 0), max(3 - start / 4, 0) * (row.street == 0)


@inlined
def _describe_raise(past: DecisionRow, row: DecisionRow, x: SpotInputs) -> None:
    street, own = int(past.street), past.seat == row.seat
    if street > 1 and not past.raises and x.streets[street - 1, _RAISES]:
        x.size_change = _size(past) - x.streets[street - 1, _LAST_SIZE]
    x.streets[street, _RAISES] = min(x.streets[street, _RAISES] + 0.7, 2.8)
    x.streets[street, _LAST_SIZE], x.streets[street, _OPPONENT_RAISED] = _size(past), not own
    x.is_raiser, x.raiser_behind, x.raiser_ahead = own, past.seat > row.seat, past.seat < row.seat
    x.raiser_size, x.raiser_all_in, x.raiser_in_blinds = _size(past), past.amount >= past.stack, past.place < BUTTON
    x.raiser_stack_to_pot = np.log(0.2 + min(max(past.stack - past.amount, 0) / max(row.pot, 0.01), 30)) / 2
    if not street and not past.raises:
        x.opener_place, x.is_opener, x.opened_over_limpers = (past.place - BUTTON) / 2, own, past.callers > 0
        x.open_size = 2 * np.log(max(past.amount + past.bet, 1) / 2.5)


@inlined
def _describe_line(line: Records, row: DecisionRow, x: SpotInputs) -> float:
    """It also returns the least that the seat may raise by."""
    first: DecisionRow = line[0] if len(line) else row
    street, blind = int(row.street), first.to_call + first.bet
    least = blind if blind > 2 and not street else 1.0
    x.dead_money, x.straddled = min(max(first.pot - 1.5, -1), 3), blind > 1
    for step in range(len(line)):
        past: DecisionRow = line[step]
        then, own = int(past.street), past.seat == row.seat
        if own:
            x.streets[then, _CHECKED] = x.streets[then, _CALLED] = x.streets[then, _BET] = 0
            x.streets[then, _BET if past.kind == RAISED else _CALLED if past.to_call > 0 else _CHECKED] = 1
            x.streets[then, _CHECKS] += past.kind == PASSED and past.raises == 0
        if past.kind == RAISED:
            _describe_raise(past, row, x)
            if then == street:
                least = max(least, past.amount - past.to_call)
        if past.kind != FOLDED and not own and not then:
            x.last_entrant_place = (past.place - BUTTON) / 2
            x.big_blind_entered = x.big_blind_entered > 0 or past.place == BIG_BLIND
            x.small_blind_entered = x.small_blind_entered > 0 or past.place == SMALL_BLIND
        x.checks += 0.5 * (then == street and past.kind == PASSED and past.to_call == 0)
    x.reraised_pot, x.limped_pot = x.streets[0, _RAISES] > 1, x.streets[0, _RAISES] == 0
    for each in range(_STREET_INPUTS if street else 0):
        x.street_before[each] = x.streets[street - 1, each]
    return least


@inlined
def _describe_seats(line: Records, row: DecisionRow, x: SpotInputs) -> int:
    """It also returns the rival."""
    gone, invested, entered = 1 << int(row.seat), 0.0, False
    for step in range(len(line)):
        past: DecisionRow = line[step]
        gone |= int(past.kind == FOLDED) << int(past.seat)
        x.all_in_opponents += past.amount >= past.stack
        if past.street and not x.saw_flop:
            x.saw_flop = np.log(past.opponents + 1) * 2 - 1
        if past.seat == row.seat:
            invested += past.amount
            if not entered:
                x.raises_at_entry, entered = min(past.raises, 3), True
    x.invested = 4 * invested / max(invested + row.effective_stack, 0.01)
    rival, raised = int(row.players > 2), False
    if rival == row.seat:
        rival = int(row.last_opponent)
    for step in range(len(line)):
        past = line[step]
        if not gone >> int(past.seat) & 1 and (past.kind == RAISED or not raised):
            rival, raised = int(past.seat), past.kind == RAISED
    x.rival_behind = rival > row.seat
    for step in range(len(line)):
        past = line[step]
        if past.seat == rival:
            then = int(past.street)
            x.rival_place = (past.place - BUTTON) / 2
            x.rival_depth = np.log(min(max(past.stack + past.bet, 2), 400) / 100) if not then else x.rival_depth
            x.rival_raises = min(past.raises + 1, 4) / 2 if not then and past.kind == RAISED else x.rival_raises
            x.rival_streets[then, _CALLED] = x.rival_streets[then, _BET] = 0  # A check stays, to tell a check-raise.
            x.rival_streets[then, _BET if past.kind == RAISED else _CALLED if past.to_call > 0 else _CHECKED] = 1
    for each in range(2 if row.street else 0):
        x.rival_before[each] = x.rival_streets[int(row.street) - 1, each]
    return rival


@inlined
def _describe_board(board: Ints, x: SpotInputs) -> None:
    size, ranks, paired, _, most = survey(board)
    top = HIGHEST[ranks]
    x.top_rank, x.second_rank, x.ace_high = top / 4 - 2.5, HIGHEST[ranks ^ 1 << top] / 4 - 1.5, top == 12
    x.board_pairs, x.two_of_a_suit, x.flush_cards = size - BITS[ranks], most == 2, max(most - 2, 0)
    x.connected, x.broadways = CONNECTED[ranks] - 2, BITS[ranks >> 8] / 2
    x.lowest_rank, x.flop_flush_draw = HIGHEST[ranks & -ranks] / 4 - 0.5, survey(board[:3])[4] == 2
    if size > 3:
        _, before, paired_before, _, most_before = survey(board[: size - 1])
        x.new_top, x.new_pair = top > HIGHEST[before], paired != paired_before
        x.new_flush_card, x.new_straight_card = most > max(most_before, 2), CONNECTED[ranks] > max(CONNECTED[before], 2)
        x.new_rank = (board[size - 1] >> 2) / 6 - 1


@inlined
def _situation(row: DecisionRow, initiative: bool) -> int:
    """Give the spot's place in SITUATIONS."""
    if row.street:
        case = 2 if row.raises else int(initiative)
        return _FACING_RAISE if row.raises > 1 else PREFLOP_SITUATIONS + 3 * (int(row.street) - 1) + case
    if row.raises:
        return _FACING_RERAISE if row.raises > 1 else _DEFENDING if row.place == BIG_BLIND else _FACING_OPEN
    if row.to_call == 0:
        return _OPTION
    return _SMALL_BLIND if row.place <= SMALL_BLIND else _LATE if row.place <= CUTOFF else _EARLY


@inlined
def _variant(row: DecisionRow, situation: int, opener: bool) -> int:
    if row.street:
        if row.effective_stack < LOW_STACK_TO_POT * row.pot:
            return SHORT
        return 1 if row.opponents > 1 else 2 * int(row.seat > row.last_opponent)
    if row.effective_stack + row.bet < SHORT_STACK:
        return SHORT
    if situation == _FACING_RERAISE:
        return 2 if row.raises > 2 else int(not opener)
    if row.players == 2:
        return 2
    if situation == _OPTION:
        return int(row.callers > 1)
    if row.callers:
        return 1
    if situation == _EARLY:
        return 2 * int(row.place == EARLY)
    return 2 * int(row.place == (BUTTON if situation == _LATE else SMALL_BLIND) and situation != _SMALL_BLIND)


@inlined
def _depth(row: DecisionRow) -> int:
    later = int(row.street > 0)
    depth = row.effective_stack / max(row.pot, 0.01) if later else row.effective_stack + row.bet
    return int(depth > DEPTHS[later, 0]) + int(depth > DEPTHS[later, 1]) + int(depth > DEPTHS[later, 2])


@kernel
def encode_rows(rows: Records, starts: Ints, ends: Ints) -> Encoded:
    """Encode the row at each of ``ends``, whose line begins at the matching one of ``starts``."""
    count = len(ends)
    described, boards = np.zeros(count, _INPUTS), np.full((count, 5), -1)
    kinds, depths, rivals = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int64)
    actions = np.empty(count, np.int64)
    amounts = np.full((count, CLASSES), -1.0)
    for i in range(count):
        row: DecisionRow = rows[ends[i]]
        x: SpotInputs = described[i]
        street = int(row.street)
        _describe_spot(row, x)
        least = _describe_line(rows[starts[i] : ends[i]], row, x)
        rivals[i], depths[i] = _describe_seats(rows[starts[i] : ends[i]], row, x), _depth(row)
        if street and row.board[2] >= 0:
            for card in range(5):
                boards[i, card] = int(row.board[card])
            _describe_board(boards[i], x)
        situation, amounts[i, CALL] = _situation(row, x.is_raiser > 0), row.to_call
        kinds[i] = VARIANTS * situation + _variant(row, situation, x.is_opener > 0)
        if row.to_call > 0:
            amounts[i, FOLD] = 0
        if row.can_raise:
            for action in range(SMALLEST, ALL_IN + 1):
                amount = raise_amount(street, action, row.to_call, row.pot, row.effective_stack, least)
                amounts[i, action] = amount if amount > 0 else -1
        # A fold that could have been a check says as little as a check.
        actions[i] = FOLD if row.kind == FOLDED and row.to_call > 0 else CALL
        if row.kind == RAISED:
            actions[i] = raise_class(street, row.amount, row.to_call, row.pot, row.effective_stack)
            if amounts[i, actions[i]] < 0:  # Rooms differ in the least raise.
                amounts[i, actions[i]] = row.amount
    exact, inputs = described.view(np.float64), np.empty(count * SPOT_INPUTS, dtype=np.int8)
    for j in range(len(inputs)):
        inputs[j] = np.rint(min(max(exact[j] * STEPS, -127), 127))
    return Encoded(inputs.reshape(count, SPOT_INPUTS), kinds, depths, rivals, boards, amounts, actions)
