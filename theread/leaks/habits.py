"""A habit is one wrong choice that a player keeps making in one kind of spot.

Losses are first grouped by street, by what was faced, and by what was done in place of what. A group is then narrowed
to a seat, a size or a class of hand wherever that keeps nearly all of its cost. No decision is in two habits, so their
costs add up.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from theread.engine.arrays import Bools, Weights
from theread.grading.aim import (
    HOLDINGS,
    LATER_HOLDINGS,
    PREFLOP_HOLDINGS,
    PREFLOP_LINES,
    SEAT_GROUPS,
    SEATS,
    SIDES,
    Aim,
)
from theread.grading.options import LEAST_MARGIN, MARGIN
from theread.intervals import of_costs
from theread.leaks.habit_words import PRICES, Slip, title_of

Kind: TypeAlias = Literal["mistakes", "exploits"]
FEWEST_SLIPS, ESTABLISHED_SLIPS = 3, 10  # A habit is worth watching, or may be established, from so many.
LEAST_COST = 0.1  # An established habit surely costs so many big blinds in 100 hands.
_KEPT = 0.85  # A narrower kind of spot must keep this share of the cost.
_SURE = 3.0  # It must also hold more of the slips than of the chances, by so many standard errors.
_STANDS_OUT = 0.1  # A title says where the cost mostly is if that holds so much more of it than of the chances.
_LUCK = 2  # The cost is shrunk as if so many of its typical losses had been luck.
_SLIPS = (
    Slip("fold", None), Slip("call", "fold"), Slip("call", "raise"), Slip("raise", "fold"), Slip("raise", "call"),
    Slip("raise", "raise", larger=True), Slip("raise", "raise", larger=False),
)  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False)
class Habit:
    key: str  # It names the group before any narrowing, so it is the same in any sample.
    title: str
    aim: Aim
    slip: Slip
    cost: float  # It is in big blinds for 100 hands, and shrunk towards 0. The interval is of the cost as counted.
    low: float
    high: float
    established: bool
    # Each of these has a place for every decision of the sample.
    losses: Weights  # The habit lost so much there.
    slips: Bools  # It lost more than the margin there.
    chances: Bools  # It could have been shown there.


class _Marks(NamedTuple):
    losses: Weights
    slips: Bools
    chances: Bools

    def within(self, rows: Bools) -> "_Marks":
        return _Marks(self.losses * rows, self.slips & rows, self.chances & rows)


def find_habits(decisions: pd.DataFrame, hands: int, kind: Kind = "mistakes") -> list[Habit]:
    """List the costliest first. ``decisions`` are a DecisionSample's, and ``hands`` includes those without one."""
    marks = {slip: _marks(decisions, slip, kind) for slip in _SLIPS}
    groups, found = np.unique(decisions["hand"], return_inverse=True)[1], []
    for wide in _situations():
        rows = wide.rows(decisions)
        for slip in _SLIPS:
            if (own := marks[slip].within(rows)).slips.sum() < FEWEST_SLIPS:
                continue
            aim, own = _narrowed(decisions, wide, own)
            by_hand = np.bincount(groups, own.losses) * 100 / hands
            counted, low, high = of_costs(by_hand)
            if (cost := counted - _LUCK * (by_hand @ by_hand) / counted) > 0:
                sure = bool(own.slips.sum() >= ESTABLISHED_SLIPS and low >= LEAST_COST)
                key, title = f"{wide}: {slip}", title_of(aim, slip, kind == "exploits") + _mostly(decisions, aim, own)
                found.append(Habit(key, title, aim, slip, float(cost), min(low, float(cost)), high, sure, *own))
    return sorted(found, key=lambda habit: -habit.cost)


def _situations() -> Iterator[Aim]:
    """The big blind's price makes its defence a different game from everyone else's."""
    yield from (Aim(0, line=line) for line in PREFLOP_LINES if line != "open")
    yield from (Aim(0, line="open", position=seats) for seats in ("not-bb", "BB"))
    yield from (Aim(street, facing) for street in (1, 2, 3) for facing in (False, True))


def _marks(decisions: pd.DataFrame, slip: Slip, kind: Kind) -> _Marks:
    """An answer from the earlier grader has no verdict, and is left out."""
    missed, graded = kind == "exploits", decisions["verdict"].notna().to_numpy()
    best, losses = decisions["exploit" if missed else "best"], decisions["missed" if missed else "loss"].to_numpy(float)
    chances = graded & (best != "fold" if slip.best is None else best == slip.best).to_numpy()
    did = chances & (decisions["choice"] == slip.played).to_numpy()
    if slip.larger is not None:
        chances = did & (not missed)
        did = chances & (
            (decisions["amount"].to_numpy(float) > decisions["best_amount"].to_numpy(float)) == slip.larger
        )
    clear = losses > np.maximum(MARGIN * decisions["pot"].to_numpy(float), LEAST_MARGIN)
    if not missed and slip.larger is None:
        clear = ~decisions["correct"].to_numpy(bool)
    return _Marks(np.where(did, losses, 0.0), did & clear, chances)


def _narrowed(decisions: pd.DataFrame, aim: Aim, marks: _Marks) -> tuple[Aim, _Marks]:
    """Take the narrowing that leaves the fewest chances, again and again."""
    own, rows = decisions[marks.chances], np.flatnonzero(marks.chances)
    losses, slips, best = marks.losses[rows], marks.slips[rows], None
    for narrower in _narrowings(aim):
        inside = narrower.rows(own)
        share, expected = inside.mean(), inside.mean() * slips.sum()
        order = share, len(HOLDINGS[narrower.holding].members) if narrower.holding else 0
        concentrated = slips[inside].sum() - expected > _SURE * np.sqrt(expected * (1 - share))
        if concentrated and losses[inside].sum() >= _KEPT * losses.sum() and (best is None or order < best[0]):
            best = order, narrower
    return (aim, marks) if best is None else _narrowed(decisions, best[1], marks.within(best[1].rows(decisions)))


def _mostly(decisions: pd.DataFrame, aim: Aim, marks: _Marks) -> str:
    """Name the seats or the class of hand that hold most of the cost and the slips, and less of the chances."""
    own, losses, slips = decisions[marks.chances], marks.losses[marks.chances], marks.slips[marks.chances]
    found = [(_STANDS_OUT, "")]
    for narrower in _narrowings(aim):
        inside = narrower.rows(own)
        seats = narrower.where if narrower.position != aim.position and not aim.street else ""
        words = HOLDINGS[narrower.holding].words if narrower.holding and not aim.holding else seats
        if words and (share := min(losses[inside].sum() / losses.sum(), inside[slips].mean())) > 0.5:
            found.append((share - inside.mean(), f", mostly {words}"))
    return max(found)[1]


def _narrowings(aim: Aim) -> Iterator[Aim]:
    if aim.position in (None, "not-bb"):
        yield from (
            replace(aim, position=each)
            for each in (SIDES if aim.street else (*SEAT_GROUPS, *SEATS))
            if not aim.position or each not in ("not-bb", "blinds", "BB")
        )
    if not aim.holding:
        yield from (replace(aim, holding=each) for each in (LATER_HOLDINGS if aim.street else PREFLOP_HOLDINGS))
    if not aim.line:
        yield from (
            replace(aim, line=each) for each in (("bet", "raise") if aim.facing_bet else ("initiative", "unbet"))
        )
    if aim.street and aim.facing_bet and not aim.price:
        yield from (replace(aim, price=band) for band in PRICES)
