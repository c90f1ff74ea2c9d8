"""A player's play before the flop beside the baseline's, for each seat and situation.

The costs and the misplayed hands come from the grade of each real decision. Only the baseline's grid is from a sample.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread.engine.arrays import Ints, Weights
from theread.engine.combos import CLASS_NAMES
from theread.grading.aim import PREFLOP_LINES, Aim
from theread.grading.prizes import prizes_at, standing_in
from theread.grading.rake import rake_against
from theread.grading.samples import DecisionSample
from theread.intervals import of_costs
from theread.leaks.habit_words import Slip, title_of
from theread.leaks.mistakes import Wanted, mistakes_in
from theread.poker.positions import POSITIONS
from theread.poker.view import decisions
from theread.ranges.model import players_of
from theread.solver.preflop.baseline import baseline_at
from theread.solver.preflop.solving import CLASS_SIZES
from theread.store import log

KINDS = ("fold", "call", "raise")
SPOTS = 24  # The baseline's grid is the mean of so many real spots.
FEWEST_DECISIONS = 30  # A seat and situation with fewer is too thin to say much of.
FEWEST_FAULTS = 5  # Fewer of one kind are not put as something that the player does.
FAULTS = {
    Slip("call", "fold"): "Calls that should be folds",
    Slip("raise", "fold"): "Raises that should be folds",
    Slip("fold", None): "Folds that should be played",
    Slip("call", "raise"): "Checks or calls that should be raises",
    Slip("raise", "call"): "Raises that should be checks or calls",
    Slip("raise", "raise"): "Raises of the wrong size",
}


class Cost(NamedTuple):
    """Every loss counts, however small. It is in big blinds for 100 of all the sample's hands."""

    cost: float
    low: float
    high: float
    decisions: int

    @property
    def thin(self) -> bool:
        return self.decisions < FEWEST_DECISIONS

    @property
    def interval(self) -> str:
        """A few decisions that happened to lose little would give a narrow one, so they get none."""
        return "too few to tell" if self.thin else f"{self.low:.2f} to {self.high:.2f}"

    def __str__(self) -> str:
        return f"{self.cost:.2f} bb/100 ({self.interval}) over {self.decisions:,} decision{'s' * (self.decisions != 1)}"


class Misplayed(NamedTuple):
    holding: str
    times: int
    dealt: int  # The player had it so often in this seat and situation.
    loss: float  # big blinds


class Fault(NamedTuple):
    slip: Slip
    title: str
    rows: pd.DataFrame  # These are its inaccuracies and mistakes, the costliest first.
    cost: float  # bb/100
    holdings: list[Misplayed]


class Comparison(NamedTuple):
    counts: Ints  # [class, kind]: the player did this so many times.
    baseline: Weights  # [class, kind], as shares
    reach: Weights  # [class]: the baseline comes here with so much of it, where 1 is as much as a usual hand, or more.
    spots: int  # The baseline is the mean of so many.

    @property
    def shares(self) -> tuple[Weights, Weights]:
        """Give the share of each kind of action for the player, and for the baseline with the same cards."""
        dealt = self.counts.sum(axis=1)
        return self.counts.sum(axis=0) / dealt.sum(), dealt @ self.baseline / dealt.sum()


def costs(sample: DecisionSample) -> dict[Aim, Cost]:
    """Give the cost of each seat and situation that came up, in the order of acting."""
    early = sample.decisions[sample.decisions["street"] == 0]
    groups = dict(iter(early.groupby(["position", "line"])))
    return {
        Aim(0, position=position, line=line): _cost(groups[position, line], sample.hands)
        for position in POSITIONS
        for line in PREFLOP_LINES
        if (position, line) in groups
    }


def overall_finding(sample: DecisionSample, found: dict[Aim, Cost]) -> str:
    whole = _cost(sample.decisions[sample.decisions["street"] == 0], sample.hands)
    said, worst = f"Before the flop you lose {whole}.", costliest(found)
    if found[worst].thin or not found[worst].cost:
        return said
    return f"{said} Of the spots that come up often, you lose most {worst.where}, {PREFLOP_LINES[worst.line or '']}."


def costliest(found: dict[Aim, Cost]) -> Aim:
    """One large pot can decide the cost of a rare spot, so those come last."""
    return max(found, key=lambda aim: (not found[aim].thin, found[aim].cost))


def faults(sample: DecisionSample, aim: Aim) -> list[Fault]:
    """Sort the inaccuracies and mistakes by what was done in place of what, the costliest first."""
    dealt, found = sample.decisions["holding"][aim.rows(sample.decisions)].value_counts(), []
    for slip, title in FAULTS.items():
        rows = mistakes_in(sample, Wanted(aim, slip.played, slip.best))
        by_holding = rows.groupby("holding")["loss"].agg(["size", "sum"]).sort_values("sum", ascending=False)
        holdings = [Misplayed(name, times, int(dealt[name]), loss) for name, times, loss in by_holding.itertuples()]
        if holdings:
            found.append(Fault(slip, title, rows, 100 * float(rows["loss"].sum()) / sample.hands, holdings))
    return sorted(found, key=lambda fault: -fault.cost)


def often_misplayed(found: list[Fault]) -> set[str]:
    """Name the hands that were wrong at least one time in three."""
    times = Counter[str]()
    for each in (each for fault in found for each in fault.holdings):
        times[each.holding] += each.times
    return {each.holding for fault in found for each in fault.holdings if 3 * times[each.holding] >= each.dealt}


def finding(aim: Aim, found: list[Fault], cost: Cost) -> str:
    """Name the costliest fault that is repeated."""
    if not (repeated := [fault for fault in found if len(fault.rows) >= FEWEST_FAULTS]):
        if cost.thin:
            return "There are too few decisions here to say how you play it."
        return "No fault here is repeated enough to be a habit." if found else "You made no mistake here."
    slip, _, rows, lost, holdings = repeated[0]
    if slip.played == slip.best:
        slip = slip._replace(larger=bool((rows["amount"] > rows["best_amount"]).mean() > 0.5))
    names = ", ".join(each.holding for each in holdings[:4])
    return (
        f"{title_of(aim, slip)}. You did so {len(rows):,} times, which cost {lost:.2f} bb/100, above all with {names}."
    )


def compared(db: Engine, sample: DecisionSample, aim: Aim) -> Comparison:
    """The spots are spread evenly through the player's own, so they have the usual mix of openers, sizes and stacks."""
    rows = sample.decisions[aim.rows(sample.decisions)]
    counts = np.zeros((len(CLASS_NAMES), len(KINDS)), dtype=np.int64)
    np.add.at(counts, (rows["holding"].map(CLASS_NAMES.index), rows["choice"].map(KINDS.index)), 1)
    some = rows.iloc[np.unique(np.linspace(0, len(rows) - 1, SPOTS).round().astype(int))]
    with db.connect() as connection:
        loaded = log.live_hands(connection, some["hand"].tolist())
    plays, spots = np.zeros(counts.shape), 0
    for ref, seat, index in some[["hand", "seat", "idx"]].to_numpy().tolist():
        if hand := loaded.get(ref):
            decision = decisions(hand)[index]
            prizes = prizes_at(hand, standing_in(db, hand))
            found = baseline_at(hand, decision.step, rake_against(db, players_of(hand)[0]), prizes=prizes)
            amounts, owed = found.solution.amounts, decision.spot.to_call
            kinds = np.eye(len(KINDS))[(amounts >= 0).astype(int) + (amounts > owed + 1e-6)]  # [action, kind]
            # By Bayes' rule, a spot counts for a class as far as the seat's earlier actions make that class likely.
            held = found.ranges[seat] + 1e-9
            plays += found.solution.strategy.T @ kinds * (held / (held @ CLASS_SIZES))[:, None]
            spots += 1
    reach = plays.sum(axis=1) + 1e-30
    usual = np.quantile(reach, 0.5, weights=reach * CLASS_SIZES, method="inverted_cdf")
    return Comparison(counts, plays / reach[:, None], np.minimum(reach / usual, 1), spots)


def _cost(rows: pd.DataFrame, hands: int) -> Cost:
    return Cost(*of_costs(rows.groupby("hand")["loss"].sum().to_numpy(float) * 100 / hands), len(rows))
