"""The baseline at any decision of a real hand before the flop.

Each player who came in before it gets the range that the solution of their own decision gives for what they did. Where
much of the table is still in, stacks and bets are rounded, so that one solve serves many hands. The commonest solves
are shipped, and the latest few thousand are kept.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.betting import FOLDS
from theread.poker.hand import Hand
from theread.poker.table import Table
from theread.poker.view import betting_so_far, known_stacks
from theread.solver.preflop.realisation import CLASSES
from theread.solver.preflop.solving import CLASS_SIZES, ROUNDS, Solution, solve, trimmed
from theread.solver.preflop.tree import USUAL_NODES, Menu, Seating, build_tree, usual_actions
from theread.solver.tree import NO_RAKE, Rake

SHIPPED_PATH = Path(__file__).with_name("baseline.npz")
DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60, 100, 150, 250)
_BETS = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6.5, 8, 10, 12.5, 16, 20, 25, 32, 40, 50, 65, 80, 100)
RAKE_CAPS = (0.5, 1.5, 4, 12)
_FEW = 3  # With so few players left, a solve is quick enough to be made with the real bets.
_SHORT = 25  # With so few big blinds, they get their real stacks too.
_ALIKE = 1.35  # A raise to within this factor of the usual total is taken as the usual raise.


class Question(NamedTuple):
    """This is all that one solve depends on."""

    seating: Seating
    ranges: bytes  # [seat, class], as half-precision numbers
    rake: Rake
    menu: Menu

    @property
    def key(self) -> str:
        numbers = np.hstack([*self.seating, *self.rake, *self.menu]).astype("<f8")
        return blake2b(numbers.tobytes() + self.ranges, digest_size=8).hexdigest()

    def solved(self, rounds: int = ROUNDS, room: int = USUAL_NODES) -> Solution:
        ranges = np.frombuffer(self.ranges, "<f2").reshape(-1, CLASSES).astype(np.float64)
        return solve(self.seating, build_tree(self.seating, self.rake, self.menu, room), ranges, rounds=rounds)


class Baseline(NamedTuple):
    solution: Solution  # Its amounts are those at the real table.
    ranges: Weights  # [seat, class], for every seat of the table
    taken: int | None  # This is the action that was asked for.


def baseline_at(hand: Hand, step: int, rake: Rake = NO_RAKE, used: float | None = None) -> Baseline:
    """Solve the decision after so many of the hand's actions. ``used`` is an action to include, by what it adds."""
    table, ranges = Table.before(hand), np.ones((len(hand.seats), CLASSES))
    for action in hand.actions[len(table.actions) : step]:
        if action.kind in ("check", "call", "bet", "raise") and action.seat in table.pending:
            solution, taken = _decide(table, hand.big_blind, action.seat, ranges, rake, action.amount / hand.big_blind)
            ranges[action.seat] = trimmed(ranges[action.seat] * (solution.strategy[taken] + 1e-7))
        table.apply(action)
    seat = hand.actions[step].seat if step < len(hand.actions) else table.pending[0]
    solution, taken = _decide(table, hand.big_blind, seat, ranges, rake, used, graded=True)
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
        table.full_raise / big_blind,
    )  # fmt: skip
    return seating, seats


@lru_cache(maxsize=4096)
def answer(question: Question) -> Solution:
    return shipped().get(question.key) or question.solved()


def _decide(
    table: Table, big_blind: int, actor: int, ranges: Weights, rake: Rake, used: float | None, graded: bool = False
) -> tuple[Solution, int | None]:
    """A size that is being graded competes with the usual ones. One from earlier in the hand stands in for them."""
    real, seats = seating_of(table, big_blind, actor)
    owed, most = real.owed, real.most
    all_in = used is not None and owed < most <= used * 1.1
    seating = _rounded(real, all_in)
    question = Question(seating, ranges[seats].astype("<f2").tobytes(), _rounded_rake(rake, seating, real), Menu())
    usual, own = usual_actions(seating), seating.bets[seating.actor]
    if used is None or used < 0:
        wanted = used and (FOLDS if owed else None)
    elif used <= owed + 1e-9 or most <= owed:
        wanted = seating.owed
    else:
        total = (used + real.bets[real.actor]) * seating.top / real.top
        wanted = seating.most if all_in else min(max(_nearest(total, _BETS), 2 * seating.top) - own, seating.most)
        for amount in usual:
            if (
                seating.owed < amount < seating.most
                and wanted < seating.most
                and 1 / _ALIKE < (amount + own) / total < _ALIKE
            ):
                wanted = amount
    if wanted is not None and wanted not in usual:
        question = question._replace(menu=Menu(wanted, only_size=not graded and wanted > seating.owed))
    solution = answer(question)
    if not graded and wanted is not None and wanted > seating.owed:
        shares = solution.strategy @ (ranges[actor] * CLASS_SIZES) * (solution.amounts > seating.owed)
        if shares[np.abs(solution.amounts - wanted).argmin()] < shares.sum() / 3:
            solution = answer(question._replace(menu=Menu(wanted, only_size=True)))
    amounts = solution.amounts
    taken = None if wanted is None else int(np.abs(amounts - wanted).argmin())
    raised = np.minimum((amounts + own) * real.top / seating.top - real.bets[real.actor], most)
    at_table = np.select(
        [amounts < 0, amounts <= seating.owed + 1e-9, amounts >= seating.most - 1e-9], [FOLDS, owed, most], raised
    )
    if taken is not None and used is not None:
        at_table[taken] = min(used, most)
    return solution._replace(amounts=at_table), taken


def _nearest(amount: float, steps: Sequence[float]) -> float:
    return float(next((low for low, high in pairwise(steps) if amount * amount < low * high), steps[-1]))


def _rounded(real: Seating, all_in: bool) -> Seating:
    """Give the seating that is solved in place of the real one.

    Those who have yet to come in share the middle one of their stacks, or the deepest if the actor is going all in. No
    one is deeper than the actor. Once a third of that depth is bet, the money is exact.
    """
    others = [seat for seat in range(len(real.stacks)) if seat != real.actor]
    waiting = [real.stacks[seat] for seat in others if not real.acted[seat]]
    typical = (max if all_in else median_high)(waiting or [0.0])
    depth = min(real.stacks[real.actor], max(typical, *(real.stacks[seat] * real.acted[seat] for seat in others)))
    few, near = len(real.stacks) <= _FEW, 3 * real.top >= depth
    if few and (near or depth <= _SHORT):
        return real._replace(
            stacks=tuple(
                min(stack, sorted(real.stacks)[-2]) if stack > bet else stack
                for stack, bet in zip(real.stacks, real.bets, strict=True)
            )
        )
    if near:
        return real._replace(stacks=tuple(min(stack, max(real.stacks[real.actor], real.top)) for stack in real.stacks))
    depth = _nearest(depth, DEPTHS)
    bets = real.bets if few else tuple(bet and _nearest(bet, _BETS) for bet in real.bets)
    top = real.top if few else _nearest(real.top, _BETS)
    if (bets[real.actor] < top) != (real.owed > 0) or depth <= top:  # Rounding would change the decision.
        return real
    stacks = tuple(
        bet if stack <= paid else max(min(_nearest(stack, DEPTHS), depth), bet + 1) if few or acted else depth
        for stack, paid, bet, acted in zip(real.stacks, real.bets, bets, real.acted, strict=True)
    )
    if few:
        return real._replace(stacks=tuple(min(stack, sorted(stacks)[-2]) for stack in stacks))
    owing = [top - bet for bet, acted in zip(bets, real.acted, strict=True) if acted and bet < top]
    full_raise = min(round(real.full_raise * top / real.top), *owing, top) if real.full_raise <= real.owed else top
    return real._replace(stacks=stacks, bets=bets, dead=round(2 * real.dead) / 2, top=top, full_raise=full_raise)


def _rounded_rake(rake: Rake, seating: Seating, real: Seating) -> Rake:
    if len(real.stacks) <= _FEW or 3 * real.top >= seating.stacks[seating.actor]:
        return rake
    share = round(rake.share * 40) / 40
    return Rake(share, _nearest(rake.cap, RAKE_CAPS)) if share else NO_RAKE


@cache
def shipped() -> dict[str, Solution]:
    with np.load(SHIPPED_PATH) as stored:
        ends, keys = stored["actions"].cumsum()[:-1], stored["keys"].tolist()
        parts = [np.split(stored[name].astype(np.float64), ends) for name in Solution._fields]
    return dict(zip(keys, map(Solution, *parts), strict=True))
