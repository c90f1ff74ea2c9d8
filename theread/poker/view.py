"""What everyone at the table knew at each decision. Models and bots are given this, and never the Hand."""

from functools import partial
from typing import NamedTuple

from theread.poker import cards
from theread.poker.games import Limit
from theread.poker.hand import DECISIONS, Hand, Kind
from theread.poker.lines import BET_NAMES, Aggression, bet_name
from theread.poker.money import UNLIMITED
from theread.poker.positions import positions
from theread.poker.pots import pot_after_call
from theread.poker.table import Table

UNKNOWN_DEPTH = 100  # big blinds assumed behind where a file gives no stack
_DEEPEST_KNOWN = UNLIMITED // 2
LINES = (
    "open", "limp", "call", "3-bet", "call 3-bet", "4-bet", "call 4-bet", "5-bet",
    *BET_NAMES, "raise", "call raise", "check", "fold",
)  # fmt: skip


class Spot(NamedTuple):
    """This is the public state just before a seat acts. Amounts are in big blinds."""

    seat: int
    position: str
    players: int  # So many were dealt in.
    limit: Limit
    street: int  # 0 for preflop, 3 for the river
    board: tuple[int, ...]  # Where there are several, this is the first.
    pot: float  # It includes this street's bets.
    to_call: float
    required_equity: float  # This is the call over the pot that the caller can win, or 0 with nothing to call.
    bet: float  # This is the seat's own bet on this street.
    stack: float  # This is what the seat has behind.
    effective_stack: float  # This is as much of it as the deepest live opponent can match.
    raises: int  # These are the bets and raises so far on this street, without the blinds.
    callers: int  # These are the calls since the last of them, or the limps where there is none.
    behind: int  # So many still act on this street if the seat only calls.
    live: tuple[int, ...]  # These are the opponents who have not folded.
    opponents: tuple[int, ...]  # Equity is against these: all of `live`, but preflop only those already in the pot.
    aggressor: int | None  # This is the last seat to have bet or raised, on any street.
    can_raise: bool


class Decision(NamedTuple):
    spot: Spot
    action: Kind
    amount: float  # big blinds added to the pot
    all_in: bool
    step: int  # This is its index in Hand.actions.
    name: str = "bet"  # `decisions` gives a bet after the flop its one of BET_NAMES.

    @property
    def size(self) -> float:
        """Give a bet, or what a raise adds to the call, as a share of the pot after that call."""
        return max(self.amount - self.spot.to_call, 0.0) / ((self.spot.pot + self.spot.to_call) or 1.0)

    @property
    def line(self) -> str:
        """Give the one of LINES that players call this action in its context."""
        spot, action = self.spot, self.action
        if action == "fold" or action == "check":
            return action
        if spot.street == 0:
            if action == "call":
                return ("limp", "call", "call 3-bet", "call 4-bet")[min(spot.raises, 3)]
            return ("open", "3-bet", "4-bet", "5-bet")[min(spot.raises, 3)]
        if action == "bet":
            return self.name
        return "call raise" if action == "call" and spot.raises > 1 else action


# Given all the fields in order, these are several times quicker than the classes. Replay calls them at every decision.
_new_spot, _new_decision = partial(tuple.__new__, Spot), partial(tuple.__new__, Decision)


def decisions(hand: Hand) -> list[Decision]:
    """Give every decision of a community-card hand, in order."""
    table, names, big_blind = Table.before(hand), positions(hand), hand.big_blind
    found = []
    last: Aggression | None = None
    for step in range(len(table.actions), len(hand.actions)):
        action = hand.actions[step]
        if (kind := action.kind) in DECISIONS:
            seat, amount = action.seat, action.amount
            spot = spot_at(table, seat, names[seat], big_blind)
            if kind == "raise" and not spot.can_raise:  # This room's rules are looser than those we deal by.
                spot = spot._replace(can_raise=True)
            name = _bet_name(table, seat, last) if kind == "bet" and table.street else "bet"
            found.append(_new_decision((spot, kind, amount / big_blind, 0 < amount == table.stacks[seat], step, name)))
            if kind == "bet" or kind == "raise":
                last = Aggression(seat, table.street, name)
        table.apply(action)
    return found


def spot_at(table: Table, seat: int, position: str, big_blind: int) -> Spot:
    bets, behind, to_call = table.bets, known_stacks(table, big_blind), table.to_call(seat)
    others, deepest = [], 0
    for other, folded in enumerate(table.folded):
        if not folded and other != seat:
            others.append(other)
            if (depth := behind[other] + bets[other]) > deepest:
                deepest = depth
    live, stack = tuple(others), behind[seat] if behind[seat] > to_call else to_call
    effective = max(min(stack, deepest - bets[seat]), to_call)
    required = to_call / pot_after_call(table, seat) if to_call else 0.0
    waiting = len(table.pending) - (seat in table.pending)
    opponents = live if table.street else _already_in(table, live)
    aggressor, callers = betting_so_far(table)
    return _new_spot((
        seat, position, len(behind), table.limit, table.street, cards.known(table.boards[0]), table.pot / big_blind,
        to_call / big_blind, required, bets[seat] / big_blind, stack / big_blind, effective / big_blind, table.raises,
        callers, waiting, live, opponents, aggressor, bool(live) and table.may_raise(seat),
    ))  # fmt: skip


def known_stacks(table: Table, big_blind: int) -> list[int]:
    """Give each seat's stack, with UNKNOWN_DEPTH for one whose size was not recorded."""
    if sum(table.stacks) <= _DEEPEST_KNOWN:
        return table.stacks.copy()
    return [UNKNOWN_DEPTH * big_blind if stack > _DEEPEST_KNOWN else stack for stack in table.stacks]


def betting_so_far(table: Table) -> tuple[int | None, int]:
    """Give the last aggressor, and the calls since then on this street."""
    callers, this_street = 0, True
    for action in reversed(table.actions):
        if (kind := action.kind) == "bet" or kind == "raise":
            return action.seat, callers
        if kind == "board":
            this_street = False
        elif kind == "call" and this_street:
            callers += 1
    return None, callers


def _bet_name(table: Table, seat: int, last: Aggression | None) -> str:
    playing = last is not None and not table.folded[last.seat] and table.stacks[last.seat] > 0
    waiting = last is not None and last.seat in table.pending
    return bet_name(table.street, seat, last, playing and waiting, playing and not waiting)


def _already_in(table: Table, live: tuple[int, ...]) -> tuple[int, ...]:
    """Give those who chose to stay in preflop, or else the big blind, or else whoever has posted most."""
    entered, big_blind = set(), None
    for action in table.actions:
        if action.kind in DECISIONS:
            if action.seat in live:
                entered.add(action.seat)
        elif big_blind is None and action.kind == "big-blind":
            big_blind = action.seat
    if entered:
        return tuple(sorted(entered))
    if big_blind is not None and big_blind in live:
        return (big_blind,)
    return tuple(sorted(live, key=lambda seat: -table.bets[seat])[:1])
