"""The spots in which someone strays from the baseline, by what exploiting that is worth.

Each spot has one exact binomial test, against the baseline's share moved towards theirs by what the baseline itself may
be off, and by what a narrower or wider range than the baseline's would explain. Benjamini and Hochberg's rule then
keeps the expected share of false findings within FALSE_SHARE.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread import intervals
from theread.hands.cells import parts_of
from theread.hands.filters import Filters
from theread.poker.hand import STREETS
from theread.poker.steps import PREFLOP_FACING
from theread.spots import baseline
from theread.spots.counts import SUMS, Asked, by_share
from theread.spots.situations import PARTS, SpotFilter
from theread.spots.who import Decisions, Who, is_biased

FALSE_SHARE = 0.05
FEWEST = 20  # A spot with fewer decisions is not tested.
_SLACK = 0.06  # The baseline is a model, so a gap within this many of one decision's standard deviations is no finding.
_WEAK_EQUITY = (0.45, 0.3, 0.18, 0.0)  # By street, a weak hand has about this against one that can just go on.
_USUAL_BET = 0.75  # of the pot
_RAISER_FOLDS = 0.5  # A raiser gives up to a squeeze about so often.
_SEATS = ("position", "versus")  # The scan tells these apart before the flop only.
_KEYS = ("street", "facing", "can", "size", "position", "versus", "own_line", "in_pot")


class _Family(NamedTuple):
    """One share is tested in each group of a spot, and again in each finer group of those."""

    share: str
    spot: SpotFilter
    by: tuple[str, ...]
    finer: str = ""


_COLD, _TWO = SpotFilter.of(street="preflop", own_line="none"), SpotFilter.of(street="postflop", in_pot="2")
_AGAIN = [SpotFilter.of(street="preflop", in_pot="2", own_line=line) for line in ("call", "raise")]
_FAMILIES = (
    _Family("raise", _COLD, ("facing",), "position"),
    _Family("call", _COLD.narrowed(position="not-bb"), ("facing",), "position"),
    _Family("fold", _COLD.narrowed(position="BB", in_pot="2"), ("facing",), "versus"),
    *(_Family(share, spot, ("facing",)) for spot in _AGAIN for share in ("fold", "raise")),
    _Family("raise", _TWO.narrowed(facing="no bet"), ("street", "can")),
    *(_Family(share, _TWO.narrowed(facing=facing), ("street", "facing"), "size")
      for facing in ("bet", "raise") for share in ("fold", "raise")),
    _Family("fold", _TWO.narrowed(facing="bet"), ("street",)),
)  # fmt: skip


class _Raises(NamedTuple):
    """They made so many bets or raises in one kind of spot, where the baseline is due so many."""

    street: int
    facing: str
    can: str
    made: int
    due: float


class Finding(NamedTuple):
    spot: SpotFilter
    action: str  # one of SHARES
    n: int
    share: float
    low: float
    high: float
    baseline: float
    needs: float  # A bluff of the sizes faced needs so many folds. It is NaN where that does not apply.
    worth: float  # These three are big blinds in 100 of their hands.
    worth_low: float
    worth_high: float
    p: float

    @property
    def more(self) -> bool:
        return self.share > self.baseline


class Scan(NamedTuple):
    findings: list[Finding]  # The one that is worth most comes first.
    tested: int
    common: list[Finding]  # These are all the broad spots that were tested, found or not, in the order of play.
    hands: int  # They had a decision in so many hands of no-limit hold'em.


def filters_to_scan(asked: Asked) -> Filters:
    """Of a spot's parts, a scan can take the two that are also filters. A ValueError refuses any other."""
    parts = asked.spot.parts
    if asked.by or parts.keys() - {"position", "pot_type"}:
        raise ValueError("a scan looks at every spot, so it takes only who, the position, the pot type and the filters")
    return replace(asked.filters, **dict[str, Any](parts))


def scan(db: Engine, filters: Filters, who: Who) -> Scan:
    """Under filters that bias the shares, nothing is found."""
    with db.connect() as connection:
        decisions = Decisions(connection, filters, who)
        tables = decisions.tables
        within = decisions.within(SpotFilter(), baseline.solvable(tables))
        keys = f"{baseline.cell(tables)} AS key, " + ", ".join(
            f"if(street = 0, {seat}, -1) AS _{seat}" for seat in _SEATS
        )
        found = tables.frame(f"SELECT {keys}, {SUMS}, sum(to_call) AS to_call {within} GROUP BY ALL")
        found = found.rename(columns={"key": "cell"} | {f"_{seat}": seat for seat in _SEATS})
        found = found.assign(**parts_of(found["cell"].to_numpy()))
        hands = int(found["n"][found["own_line"] == 0].sum())
        if filters.pot_type:  # Most hands start as another type of pot.
            first = Decisions(connection, replace(filters, pot_type=None), who).within(_COLD, baseline.solvable(tables))
            hands = tables.one(f"SELECT count(*) {first}")
    cells = by_share(found[found["cell"].isin(baseline.table().index)].copy())
    raises = _raises(cells)
    tests = [test for family in _FAMILIES for test in _tests(cells, family, hands, raises) if not is_biased(filters)]
    passed = list(compress(tests, intervals.discoveries([test.p for _, test in tests], FALSE_SHARE)))
    # A finer group adds nothing where the whole strays in the same way.
    said = {(test.spot, test.action, test.more) for _, test in passed}
    findings = [test for whole, test in passed if (whole, test.action, test.more) not in said]
    # Folds to all of a street's bets tell on a small sample, but add nothing once a kind of bet is named.
    named = {_direction(test) for test in findings if test.spot.parts["facing"] != "bet"}
    findings = [test for test in findings if test.spot.parts["facing"] != "bet" or _direction(test) not in named]
    common = sorted((test for whole, test in tests if whole is None), key=_order_of_play)
    return Scan(sorted(filter(_is_usable, findings), key=lambda test: -test.worth), len(tests), common, hands)


def _direction(found: Finding) -> tuple[str, str, bool]:
    return found.spot.parts["street"], found.action, found.more


def _is_usable(found: Finding) -> bool:
    """Calling too seldom before the flop is raising or folding too often, and those have tests of their own."""
    return found.more or found.action != "call"


def _order_of_play(found: Finding) -> list[int]:
    parts = found.spot.parts
    return [PARTS[part].codes(parts[part])[0] if part in parts else -1 for part in ("street", "facing", "can")]


def _raises(cells: pd.DataFrame) -> list[_Raises]:
    keys = ["street", "facing", "can"]
    sums = baseline.expected(cells[[*keys, "cell", "n", "needs", "raise"]], keys)
    rows = zip(sums.index, sums["raise"], sums["n"] * sums["baseline_raise"], strict=True)
    return [
        _Raises(street, PARTS["facing"].name_of(facing), PARTS["can"].name_of(can), made, due)
        for (street, facing, can), made, due in rows
    ]


def _width(raises: list[_Raises], street: int, facing: str, can: str | None = None) -> float:
    """Give the size of the range that their own last bet or raise brings to a spot, over that of the baseline's."""

    def ratio(on: int, part: str, *names: str, of_those: bool = True) -> float:
        those = [each for each in raises if each.street == on and (getattr(each, part) in names) == of_those]
        made, due = sum(each.made for each in those), sum(each.due for each in those)
        return made / due if made and due else 1

    if facing in PREFLOP_FACING[3:]:
        before = PREFLOP_FACING.index(facing) - 2
        return ratio(0, "facing", *PREFLOP_FACING[before * (before > 1) : before + 1])
    if facing in PARTS["facing"].groups["raise"]:
        return ratio(street, "facing", *(PARTS["facing"].groups["bet"] if facing == "re-raise" else ["no bet"]))
    if can == "follow-up":
        return ratio(street - 1, "can", "c-bet", "barrel", of_those=False)
    if can in ("c-bet", "delayed c-bet"):
        return ratio(0, "facing", *PREFLOP_FACING)
    if can in ("barrel", "delayed barrel"):
        on = street - 1 - (can != "barrel")
        last = "c-bet" if on == 1 else "barrel"
        return ratio(on, "can", last) * _width(raises, on, facing, last)
    return 1


def _tests(
    cells: pd.DataFrame, family: _Family, hands: int, raises: list[_Raises]
) -> Iterator[tuple[SpotFilter | None, Finding]]:
    """Yield each test with the spot that it is a finer group of, if there is one."""
    from scipy.special import bdtr, bdtrc

    for part, value in family.spot.chosen:
        cells = cells[cells[part].isin(PARTS[part].codes(value))]
    share = family.share
    for by in (family.by, *([(*family.by, family.finer)] if family.finer else [])):
        sums = baseline.expected(cells.drop(columns=[key for key in _KEYS if key not in by]), list(by))
        sums = sums[sums["n"] >= FEWEST].reset_index()
        if sums.empty:
            return
        ends = np.transpose(intervals.share(sums[share], sums["n"])).tolist()
        for row, own in zip(sums.to_dict("records"), ends, strict=True):
            row |= dict(zip(("share", "low", "high"), own, strict=True))
            parts = {key: PARTS[key].name_of(row[key]) for key in by}
            count, due, error = row["n"], row[f"baseline_{share}"], row[f"{share}_error"]
            if "none" in parts.values() or (share == "fold" and parts.get("facing") in PREFLOP_FACING[:2]):
                continue
            spot = family.spot.narrowed(**parts)
            street, fair = STREETS.index(spot.parts["street"]), [due, due]
            if share == "raise" and spot.parts.get("own_line", "raise") == "raise":
                # One who gets here with half the baseline's hands can bet twice the share of them, and bluff no more.
                fair = sorted([due, min(due / _width(raises, street, spot.parts["facing"], parts.get("can")), 1)])
            nearest = min(max(row["share"], fair[0]), fair[1])
            margin, sign = intervals.margin(error), np.sign(row["share"] - due)
            doubt = margin + _SLACK * max(due * (1 - due), 0.1) ** 0.5
            above = bdtrc(int(row[share]) - 1, count, min(fair[1] + doubt, 1)) if row[share] else 1
            below = bdtr(int(row[share]), count, max(fair[0] - doubt, 0))
            near, far = sorted(sign * (row[end] - nearest) for end in ("low", "high"))
            each = 100 * count / hands * _at_stake(row, share, nearest, street)
            needs = row["needs"] / count if share == "fold" else np.nan
            whole = spot.narrowed(**{family.finer: family.spot.parts.get(family.finer)}) if by != family.by else None
            yield whole, Finding(
                spot, share, count, row["share"], row["low"], row["high"], due, needs,
                each * abs(row["share"] - nearest), each * max(near - margin, 0), each * (far + margin),
                min(2 * float(min(above, below)), 1.0),
            )  # fmt: skip


def _at_stake(row: dict[Any, Any], share: str, due: float, street: int) -> float:
    """Give what an opponent's borderline hand gains, in big blinds, each time that they stray.

    A bluff breaks even against the baseline, so one more fold is worth the pot over the baseline's share of going on.
    One more weak hand that puts money in is worth what the borderline hand wins by matching it. One fewer is worth
    as much, but folding to their bets saves no more than the calls. A weak hand that calls a raise is not alone in the
    pot, so its call is won only when the raiser folds too. A call in place of a raise is no weak hand.
    """
    pot, to_call = row["pot"] / row["n"], row["to_call"] / row["n"]
    if share == "fold":
        return float(pot * min((1 - row["needs"] / row["n"]) / max(1 - due, 1e-9), 1))
    pot, bet = (pot, to_call) if share == "call" else (pot + to_call, _USUAL_BET * (pot + to_call))
    gain, missing = (1 - _WEAK_EQUITY[street]) * (pot + 2 * bet) - bet, due - row["share"]
    if share == "call" and missing < 0:
        raised = PARTS["facing"].name_of(row["facing"]) in PREFLOP_FACING[2:]
        weak = (row["baseline_fold"] - row["fold"] / row["n"]) / -missing
        return float((_RAISER_FOLDS * to_call if raised else gain) * min(max(weak, 0), 1))
    return float(min(gain, bet * row["share"] / missing) if missing > 0 else gain)
