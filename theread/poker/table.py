"""The betting of a community-card game: one engine that both plays hands and replays them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from theread.poker import money
from theread.poker.games import Limit
from theread.poker.hand import DECISIONS, POSTS, Action, Hand, IllegalHandError, Kind, new_action

RAISE_CAP = 4  # We deal fixed-limit with so many bets and raises a street. A room's history may hold more.
_BOARD_SIZES = (6, 8, 10)  # characters on the flop, turn and river
_ORDERS = [[(*range(first, count), *range(first)) for first in range(count + 1)] for count in range(11)]
_NO, _POT, _FIXED = Limit.NO, Limit.POT, Limit.FIXED  # Looking up an enum's member takes as long as a call.


@lru_cache(maxsize=4096)  # Most actions recur, and finding one is quicker than making it.
def _action(kind: Kind, seat: int, amount: int = 0) -> Action:
    """NumPy's integers equal Python's, so one that was kept here would turn up in other tables' hands."""
    return Action(kind, int(seat), int(amount))


class Table:
    """A table holds the state of one hand. Seats run clockwise from the button's left.

    Post, call `start`, then act and deal. The named moves refuse what the rules forbid; `apply` only keeps the
    books, for actions that were checked before. Anyone may read the fields, and only these methods change them.
    """

    __slots__ = (
        "actions", "added", "bets", "big_bet", "boards", "dead", "folded", "full_raise", "limit", "live",
        "matched", "min_bet", "pending", "raises", "refunds", "stacks", "street", "top",
    )  # fmt: skip

    def __init__(self, limit: Limit, stacks: Sequence[int | None], min_bet: int, big_bet: int = 0, added: int = 0):
        count = len(stacks)
        if not 2 <= count <= 10:
            raise IllegalHandError(f"a hand needs 2 to 10 players, and this one has {count}")
        self.limit, self.min_bet, self.big_bet, self.added = limit, min_bet, big_bet, added
        self.stacks = [money.UNLIMITED if stack is None else stack for stack in stacks]
        self.bets = [0] * count  # These are this street's.
        self.matched = [0] * count  # These are the whole hand's, and side pots are cut by them.
        self.dead = [0] * count
        self.refunds = [0] * count  # These are the uncalled bets that were handed back.
        self.folded = [False] * count
        self.live = count
        self.pending: list[int] = []  # These seats must still act on this street, in this order.
        self.street = 0
        self.top = 0  # This is the bet to match.
        self.full_raise = 0  # This is the largest raise on this street.
        self.raises = 0  # These are the bets and raises on this street.
        self.boards = [""]
        self.actions: list[Action] = []

    @classmethod
    def before(cls, hand: Hand) -> "Table":
        """Post a recorded hand's forced bets. The table is then ready for ``hand.actions[len(table.actions):]``."""
        table = cls(hand.limit, [seat.stack for seat in hand.seats], hand.min_bet, hand.big_bet, hand.added)
        for kind, seat, amount, _ in hand.actions:
            if kind not in POSTS:
                break
            table.post(kind, seat, amount)
        table.start(next((action.seat for action in hand.actions if action.kind in DECISIONS), None))
        return table

    def copy(self) -> "Table":
        """Give a table in the same state, on which play can go on without changing this one."""
        twin = Table.__new__(Table)
        for name in Table.__slots__:
            value = getattr(self, name)
            setattr(twin, name, value.copy() if type(value) is list else value)
        return twin

    def without_added(self) -> "Table":
        """Give a copy whose pot lacks what the house put in."""
        twin = self.copy()
        twin.added = 0
        return twin

    @property
    def actor(self) -> int | None:
        return self.pending[0] if self.pending else None

    @property
    def pot(self) -> int:
        return sum(self.matched) + sum(self.dead) + self.added

    @property
    def betting_over(self) -> bool:
        """Say whether no one will act again, though cards may still be to come."""
        return not self.pending and (self.live == 1 or self.street == 3 or len(self._with_chips(0)) < 2)

    @property
    def finished(self) -> bool:
        return self.live == 1 or (not self.pending and all(len(board) == 10 for board in self.boards))

    def to_call(self, seat: int) -> int:
        owed, stack = self.top - self.bets[seat], self.stacks[seat]
        return owed if owed < stack else stack

    def has_acted(self, seat: int) -> bool:
        """Say whether the seat has made a decision on this street."""
        this_street = takewhile(lambda action: action.kind != "board", reversed(self.actions))
        return any(action.seat == seat and action.kind in DECISIONS for action in this_street)

    def may_raise(self, seat: int) -> bool:
        if self._why_no_raise(seat) or (self.limit is _FIXED and self.raises >= RAISE_CAP):
            return False
        # Most rooms don't let an all-in below the least bet reopen a check or a limp. Some do, so `raise_to` takes it.
        return not (self.raises and self.top - self.bets[seat] < self._reopens(self._bet) and self.has_acted(seat))

    def raise_range(self, seat: int) -> tuple[int, int] | None:
        """Give the least and the most that the seat may bet or raise to, or None if it may not."""
        return self._raise_sizes(seat) if self.may_raise(seat) else None

    def anyone_can_call(self, seat: int) -> bool:
        """Say whether some opponent could put in more than the bet to match."""
        for other, stack in enumerate(self.stacks):
            if stack + self.bets[other] > self.top and other != seat and not self.folded[other]:
                return True
        return False

    def post(self, kind: Kind, seat: int, amount: int) -> None:
        """Put in a forced bet, or as much of it as the seat has."""
        amount = min(amount, self.stacks[seat])
        self.stacks[seat] -= amount
        if kind == "table-ante" or kind == "dead-blind":
            self.dead[seat] += amount
        else:
            self.matched[seat] += amount
            if kind != "ante":
                self.bets[seat] += amount
        self.actions.append(_action(kind, seat, amount))

    def start(self, first: int | None = None) -> None:
        """Open the first round, by default to the left of the last blind or straddle."""
        if first is None:
            blinds = [action.seat for action in self.actions if action.kind in ("small-blind", "big-blind", "straddle")]
            first = blinds[-1] + 1 if blinds else 0
        self.top = max(self.bets)
        self.pending = self._with_chips(first)
        self._close_if_done()

    def skip_round(self) -> None:
        """Close the round with no betting, as a bomb pot does before the flop."""
        self.pending = []
        self._close_if_done()

    def fold(self, seat: int) -> None:
        if self.pending or not self._is_lone(seat):
            self._require_turn(seat)
        self.apply(_action("fold", seat))

    def check_or_call(self, seat: int) -> None:
        if not self.pending and self._is_lone(seat):  # A check with no one left to bet against is no decision.
            return
        self._require_turn(seat)
        amount = self.to_call(seat)
        self.apply(_action("call" if amount else "check", seat, amount))

    def raise_to(self, seat: int, total: int) -> None:
        self._require_turn(seat)
        if reason := self._why_no_raise(seat):
            raise IllegalHandError(reason)
        least, most = self._raise_sizes(seat)
        if total > most:
            raise IllegalHandError(f"a bet to {money.spell(total)} is above the most allowed, {money.spell(most)}")
        # A smaller raise may put all others in or, in fixed-limit, complete a short all-in to a whole bet.
        completes = self.limit is _FIXED and total > self.top and not total % (self._bet or 1)
        if total < least and total < self._deepest_opponent(seat) and not completes:
            raise IllegalHandError(f"a bet to {money.spell(total)} is below the least allowed, {money.spell(least)}")
        self.apply(_action("raise" if self.top else "bet", seat, total - self.bets[seat]))

    def hand_back(self, seat: int, amount: int) -> None:
        """Count as an uncalled bet some chips that a site let the seat put in when no one could match them."""
        self.refunds[seat] += amount

    def show(self, seat: int, cards: str) -> None:
        self.actions.append(Action("show", seat, 0, cards))

    def muck(self, seat: int) -> None:
        self.actions.append(_action("muck", seat))

    def deal(self, cards: str, board: int = 0) -> None:
        """Give a board its next street. ``cards`` is the whole of that board so far."""
        if self.live == 1:
            raise IllegalHandError("cards are dealt after the hand has ended")
        if self.pending and (board == 0 or len(cards) > len(self.boards[0])):
            raise IllegalHandError(f"cards are dealt while player {self.pending[0] + 1} is still to act")
        if board > len(self.boards):
            raise IllegalHandError(f"board {board + 1} is dealt before board {board}")
        before = self.boards[board] if board < len(self.boards) else ""
        in_step = board > 0 or len(cards) == max(len(before), 4) + 2
        if len(cards) not in _BOARD_SIZES or not cards.startswith(before) or cards == before or not in_step:
            raise IllegalHandError(f"the board {cards[:20]} does not follow from {before or 'an empty one'}")
        self.apply(new_action(("board", board, 0, cards)))

    def apply(self, action: Action) -> None:
        kind, seat = action.kind, action.seat
        self.actions.append(action)
        if kind == "board":
            self.boards[seat : seat + 1] = [action.cards]
            if seat == 0:
                self.street = len(action.cards) // 2 - 2
                players = self._with_chips(0)
                self.pending = players if len(players) > 1 else []
            return
        if kind == "show" or kind == "muck":
            return
        if seat in self.pending:
            self.pending.remove(seat)
        if kind == "fold":
            self.folded[seat] = True
            self.live -= 1
        elif amount := action.amount:
            self.stacks[seat] -= amount
            self.matched[seat] += amount
            self.bets[seat] = total = self.bets[seat] + amount
            if total > self.top:
                if kind != "call":  # Where the big blind is short, sites still have callers pay it in full.
                    self.full_raise = max(self.full_raise, total - self.top)
                    self.raises += 1
                self.top = total
                self.pending = self._with_chips(seat + 1)
                if self.stacks[seat]:
                    self.pending.pop()  # The raiser comes last.
        if len(self.pending) < 2:
            self._close_if_done()

    def _close_if_done(self) -> None:
        pending, bets = self.pending, self.bets
        if self.live > 1 and pending and (len(pending) > 1 or bets[pending[0]] < self.top or self._with_chips(0)[1:]):
            return
        self.pending = []
        if self.top:
            second, most = sorted(bets)[-2:]
            if most > second:
                seat = bets.index(most)
                self.stacks[seat] += most - second
                self.matched[seat] -= most - second
                self.refunds[seat] += most - second
            self.bets = [0] * len(bets)
            self.top = self.full_raise = self.raises = 0

    def _with_chips(self, first: int) -> list[int]:
        stacks, folded, seats = self.stacks, self.folded, []
        for seat in _ORDERS[len(stacks)][first]:  # This runs several times a hand, and a comprehension is slower.
            if not folded[seat] and stacks[seat]:
                seats.append(seat)
        return seats

    def _is_lone(self, seat: int) -> bool:
        return self.live > 1 and self._with_chips(0) == [seat]

    def _require_turn(self, seat: int) -> None:
        if self.pending and self.pending[0] == seat:
            return
        if self.folded[seat]:
            raise IllegalHandError(f"player {seat + 1} acts after folding")
        if not self.pending:
            raise IllegalHandError(f"player {seat + 1} acts after the betting round has ended")
        raise IllegalHandError(f"player {seat + 1} acts out of turn: player {self.pending[0] + 1} is to act")

    def _deepest_opponent(self, seat: int) -> int:
        folded, bets = self.folded, self.bets
        return max([stack + bets[i] for i, stack in enumerate(self.stacks) if i != seat and not folded[i]])

    @property
    def _bet(self) -> int:
        return self.big_bet if self.big_bet and self.street > 1 else self.min_bet

    def _reopens(self, full: int) -> int:
        """A seat that has acted must face a full raise to raise again, or in fixed-limit half a bet."""
        return min(full, (self._bet + 1) // 2) if self.limit is _FIXED else full

    def _why_no_raise(self, seat: int) -> str:
        owed = self.top - self.bets[seat]
        if self.stacks[seat] <= owed:
            return f"player {seat + 1} raises without the chips to do more than call"
        if owed < self._reopens(self.full_raise):
            return f"player {seat + 1} raises although a short all-in did not reopen the betting"
        return "" if self.anyone_can_call(seat) else f"player {seat + 1} raises with no one left who could call"

    def _raise_sizes(self, seat: int) -> tuple[int, int]:
        all_in = self.stacks[seat] + self.bets[seat]
        least = min(self.top + max(self.full_raise, self._bet), all_in)
        if self.limit is _NO:
            return least, all_in
        if self.limit is _POT:
            return least, min(max(least, 2 * self.top - self.bets[seat] + self.pot), all_in)
        return least, least
