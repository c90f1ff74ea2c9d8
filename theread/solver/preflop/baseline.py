"""The baseline at any decision of a real hand before the flop.

Each player who came in before it gets the range that the solution of their own decision gives for what they did. Where
much of the table is still in, stacks and bets are rounded, so that one solve serves many hands. The commonest solves
are shipped, and the latest few thousand are kept. Nothing is rounded with prizes, where every stack counts, or in a
tournament where the actor is short or faces an all-in.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.betting import FOLDS
from theread.poker.hand import Hand
from theread.poker.table import Table
from theread.poker.view import betting_so_far, known_stacks
from theread.solver.payoff import CHIPS, Payoff, Prizes
from theread.solver.preflop.ends import ends_of
from theread.solver.preflop.realisation import CLASSES
from theread.solver.preflop.solving import CLASS_SIZES, ROUNDS, Solution, solve, trimmed
from theread.solver.preflop.tree import LIMITS, TOURNAMENT_LIMITS, USUAL_NODES, Menu, Seating, build_tree, usual_actions
from theread.solver.tree import NO_RAKE, Rake

SHIPPED_PATH = Path(__file__).with_name("baseline.npz")
DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60, 100, 150, 250)
_BETS = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6.5, 8, 10, 12.5, 16, 20, 25, 32, 40, 50, 65, 80, 100)
RAKE_CAPS = (0.5, 1.5, 4, 12)
_FEW = 3  # With so few players left, a solve is quick enough to be made with the real bets.
_SHORT = 25  # With so few big blinds, they get their real stacks too.
_STRAY = 10  # No raise in the tree is of so many pots.
_FEWEST_COMBOS = 15  # This is a little more than aces and kings.
_ALIKE = 1.35  # A raise to within this factor of the usual total is taken as the usual raise.


class Question(NamedTuple):
    """This is all that one solve depends on."""

    seating: Seating
    ranges: bytes  # [seat, class], as half-precision numbers
    rake: Rake
    menu: Menu
    tournament: bool = False
    payoff: Payoff | None = None
    seats: tuple[int, ...] = ()  # With a payoff, these are the seats in it of the players who have not folded.

    @property
    def key(self) -> str:
        numbers = np.hstack([*self.seating, *self.rake, *self.menu]).astype("<f8")
        return blake2b(numbers.tobytes() + self.ranges, digest_size=8).hexdigest()

    def solved(self, rounds: int = ROUNDS, room: int = USUAL_NODES) -> Solution:
        ranges = np.frombuffer(self.ranges, "<f2").reshape(-1, CLASSES).astype(np.float64)
        # Dead money and short all-ins mislead a cut tree in a cash game just as they do in a tournament.
        alike = self.tournament or self.seating.dead > 0 or self.seating.top in self.seating.stacks
        nodes = build_tree(self.seating, self.rake, self.menu, room, TOURNAMENT_LIMITS if alike else LIMITS)
        return solve(self.seating, nodes, ranges, rounds=rounds, ends=ends_of(nodes, self.payoff, self.seats))


class Baseline(NamedTuple):
    solution: Solution  # Its amounts are those at the real table.
    ranges: Weights  # [seat, class], for every seat of the table
    taken: int | None  # This is the action that was asked for.


def baseline_at(
    hand: Hand, step: int, rake: Rake = NO_RAKE, used: float | None = None, read: Callable[[], Weights] | None = None,
    prizes: Prizes | None = None,
) -> Baseline:  # fmt: skip
    """Solve the decision after so many of the hand's actions. ``used`` is an action to include, by what it adds.

    After a raise far larger than any in the tree, a solution says little of what people hold. The ranges are then half
    those that ``read`` gives, as shares by [seat, class]. So is that of a player who does what prizes allow with only
    the very best hands.
    """
    table, ranges = Table.before(hand), np.ones((len(hand.seats), CLASSES))
    strayed = np.zeros(len(hand.seats), dtype=bool)
    for action in hand.actions[len(table.actions) : step]:
        if action.kind in ("check", "call", "bet", "raise") and action.seat in table.pending:
            solution, taken = _decide(hand, table, action.seat, ranges, rake, prizes, action.amount / hand.big_blind)
            ranges[action.seat] = trimmed(ranges[action.seat] * (solution.strategy[taken] + 1e-7))
            owed, added = table.to_call(action.seat), action.amount
            if prizes or hand.tournament:  # A big stack risks only what others can match.
                added = round(float(solution.amounts[taken]) * hand.big_blind)
            # With prizes, a solution may prefer a huge raise to the usual one, which it then keeps beside it.
            preferred = bool(prizes) and (solution.amounts * hand.big_blind > owed + 1).sum() > 1
            strayed |= added - owed > _STRAY * (table.pot + owed) and not preferred
            strayed[action.seat] |= bool(prizes) and ranges[action.seat] @ CLASS_SIZES < _FEWEST_COMBOS
        table.apply(action)
    if strayed.any() and read:
        solved = ranges / (ranges * CLASS_SIZES).sum(axis=1, keepdims=True)
        ranges[strayed] = [trimmed(weights) for weights in (solved + read() / CLASS_SIZES)[strayed]]
    seat = hand.actions[step].seat if step < len(hand.actions) else table.pending[0]
    solution, taken = _decide(hand, table, seat, ranges, rake, prizes, used, graded=True)
    return Baseline(solution, ranges, taken)


def seating_of(table: Table, big_blind: int, actor: int) -> tuple[Seating, list[int]]:
    """It also gives the seat at the table of each player in it."""
    seats = [seat for seat, folded in enumerate(table.folded) if not folded]
    behind, bets = known_stacks(table, big_blind), table.bets
    behind[actor] = max(behind[actor], table.to_call(actor))
    within = behind[actor] + bets[actor]  # What a folded player put in above this is nothing to the actor.
    dead = table.pot - sum(bet if seat in seats else max(bet - within, 0) for seat, bet in enumerate(bets))
    seating = Seating(
        tuple((behind[seat] + bets[seat]) / big_blind for seat in seats),
        tuple(bets[seat] / big_blind for seat in seats),
        tuple(table.has_acted(seat) for seat in seats),
        tuple(seat in table.pending for seat in seats),
        seats.index(actor), dead / big_blind, table.top / big_blind, table.raises, betting_so_far(table)[1],
        max(table.full_raise / big_blind - 1e-9, 0.0),  # Rounding must not make a full raise look short of itself.
    )  # fmt: skip
    return seating, seats


@lru_cache(maxsize=4096)
def answer(question: Question) -> Solution:
    return question.solved() if question.payoff else shipped().get(question.key) or question.solved()


def _decide(
    hand: Hand, table: Table, actor: int, ranges: Weights, rake: Rake, prizes: Prizes | None, used: float | None,
    graded: bool = False,
) -> tuple[Solution, int | None]:  # fmt: skip
    """A size that is being graded competes with the usual ones. One from earlier in the hand stands in for them."""
    real, seats = seating_of(table, hand.big_blind, actor)
    tournament = bool(prizes or hand.tournament)
    short = real.most + real.bets[real.actor] <= _SHORT or real.top in real.stacks
    if tournament and short and not prizes and all(seat.stack for seat in hand.seats):
        prizes = CHIPS
    all_in = used is not None and real.owed + 1e-9 < used and real.owed < real.most <= used * 1.1
    seating = real if prizes else _rounded(real, all_in)
    question = Question(seating, ranges[seats].astype("<f2").tobytes(), _rounded_rake(rake, seating, real), Menu())
    payoff = prizes and Payoff.of(table, hand.big_blind, prizes)
    question = question._replace(tournament=tournament, payoff=payoff, seats=tuple(seats) * bool(payoff))
    usual = usual_actions(seating)
    wanted = None if used is None else seating.most if all_in else _counterpart(used, real, seating, usual)
    stands_in = not graded and wanted is not None and wanted > seating.owed
    if wanted is not None and not np.isclose(wanted, usual).any():
        question = question._replace(menu=Menu(wanted, stands_in))
    solution = answer(question)
    if stands_in and wanted:
        shares = (solution.strategy * ranges[actor] * CLASS_SIZES).sum(axis=1) * (solution.amounts > seating.owed)
        if shares[np.abs(solution.amounts - wanted).argmin()] < shares.sum() / 3:
            solution = answer(question._replace(menu=Menu(wanted, only_size=True)))
    amounts = solution.amounts
    raised = (amounts + seating.bets[seating.actor]) * real.top / seating.top - real.bets[real.actor]
    cases = [amounts < 0, amounts <= seating.owed + 1e-9, amounts >= seating.most - 1e-9]
    at_table, taken = np.select(cases, [FOLDS, real.owed, real.most], np.minimum(raised, real.most)), None
    if wanted is not None and used is not None:
        taken = int(np.abs(amounts - wanted).argmin())
        at_table[taken] = min(used, real.most)
    return solution._replace(amounts=at_table), taken


def _counterpart(used: float, real: Seating, seating: Seating, usual: list[float]) -> float | None:
    """Give the action in the rounded seating that stands for a real one. A fold with nothing to call has none."""
    if used < 0:
        return FOLDS if real.owed else None
    if min(used, real.most) <= real.owed + 1e-9:
        return seating.owed
    own, total = seating.bets[seating.actor], (used + real.bets[real.actor]) * seating.top / real.top
    sized = [amount for amount in usual if seating.owed + 1e-9 < amount < seating.most - 1e-9]
    alike = [amount for amount in sized if 1 / _ALIKE < (amount + own) / total < _ALIKE]
    if alike:
        return alike[0]
    stepped = nearest(total, _BETS) if total < _BETS[-1] else total
    return min(max(stepped, seating.top + max(seating.full_raise, 1)) - own, seating.most)


def nearest(amount: float, steps: Sequence[float]) -> float:
    return float(next((low for low, high in pairwise(steps) if amount * amount < low * high), steps[-1]))


def _rounded(real: Seating, all_in: bool) -> Seating:
    """Give the seating that is solved in place of the real one.

    The depth is the actor's effective stack. Among more than a few players no one is deeper, and those who have yet to
    act are all that deep. Once a third of it is bet, the money is exact.
    """
    few, depth = len(real.stacks) <= _FEW, real.most + real.bets[real.actor]
    covering = depth - 1e-9
    if 3 * real.top >= depth or (few and depth <= _SHORT):
        deepest = max(sorted(real.stacks)[-2] if few else depth, real.top)
        return real._replace(stacks=tuple(min(stack, deepest) for stack in real.stacks))
    depth = depth if all_in and depth > _SHORT else nearest(depth, DEPTHS)
    *bets, top = (bet if few or not bet else nearest(bet, _BETS) for bet in (*real.bets, real.top))
    if (bets[real.actor] < top) != (real.owed > 0) or depth <= top:  # Rounding would change the decision.
        return real
    stacks = []
    for stack, paid, bet, acted in zip(real.stacks, real.bets, bets, real.acted, strict=True):
        own = depth if stack >= covering or not (few or acted) else min(nearest(stack, DEPTHS), depth)
        stacks.append(bet if stack <= paid else max(own, bet + 1))
    if few:
        return real._replace(stacks=tuple(stacks))
    # Whoever may really raise still may, so the last raise is no more than what any of them owes.
    owing = [
        top - bet for bet, paid in zip(bets, real.bets, strict=True) if bet < top and real.top - paid >= real.full_raise
    ]
    full_raise = min([top, *owing]) if real.full_raise else 0.0
    dead = round(2 * real.dead) / 2
    return real._replace(stacks=tuple(stacks), bets=tuple(bets), dead=dead, top=top, full_raise=full_raise)


def _rounded_rake(rake: Rake, seating: Seating, real: Seating) -> Rake:
    if len(real.stacks) <= _FEW or 3 * real.top >= seating.stacks[seating.actor]:
        return rake
    share = round(rake.share * 40) / 40
    return Rake(share, nearest(rake.cap, RAKE_CAPS)) if share else NO_RAKE


@cache
def shipped() -> dict[str, Solution]:
    with np.load(SHIPPED_PATH) as stored:
        ends, keys = stored["actions"].cumsum()[:-1], stored["keys"].tolist()
        parts = [np.split(stored[name].astype(np.float64), ends) for name in Solution._fields]
    return dict(zip(keys, map(Solution, *parts), strict=True))
