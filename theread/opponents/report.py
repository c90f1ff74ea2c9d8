"""The report on one player or pool gathers their statistics, style, α, bets and ranges."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread.engine.arrays import Weights
from theread.engine.combos import COMBOS
from theread.hands.filters import Filters, Selection
from theread.hands.fits import ModelName, learned_model
from theread.hands.listing import sample_hands
from theread.hands.people import second_seats
from theread.hands.results import player_table, pool_statistics
from theread.hands.tables import every
from theread.opponents import advice
from theread.opponents.alpha import Alpha
from theread.opponents.bets import Makeup
from theread.opponents.evidence import Alphas, by_outcome, classic_model, fitted_habits, player_alphas, player_makeups
from theread.poker import view
from theread.poker.games import HOLDEM, Limit
from theread.poker.hand import STREETS, Hand
from theread.ranges.bayes import seat_posteriors
from theread.ranges.boards import HOLDING_CLASSES
from theread.ranges.categories import CATEGORIES
from theread.ranges.learned.fit import Habits
from theread.ranges.learned.spots import SITUATIONS
from theread.ranges.model import RangeModel
from theread.ranges.summaries import category_shares, class_name, range_text
from theread.store import log

_SAMPLED_HANDS = 1000


@dataclass(frozen=True, slots=True)
class OpponentReport:
    db: Engine
    filters: Filters
    row: dict[Any, Any]  # as a line of `player_table`, with None for NaN
    pool: dict[Any, Any] | None  # the statistics of everyone else in these hands
    style: str | None
    fitted: Habits  # This is what the adopted fit learned of them.
    pool_fitted: Habits
    bets: list[Makeup]
    river: str  # This says whether they bluff it enough to call.
    exploits: list[str]
    cautions: list[str]

    @property
    def alphas(self) -> Alphas:
        """These are worked out when first asked for, since they take the pool's hands too."""
        return player_alphas(self.db, self.filters)

    @property
    def evidence(self) -> list[tuple[str, int, int]]:
        """Give each kind of spot, with the decisions in it that the fit has of them and of their pool."""
        return list(zip(SITUATIONS, self.fitted.evidence.tolist(), self.pool_fitted.evidence.tolist(), strict=True))


@dataclass(slots=True)
class LineRange:
    """This is what a player holds after taking one line on one street."""

    street: str
    line: str
    hands: int = 0
    weights: Weights = field(default_factory=lambda: np.zeros(len(COMBOS)))  # the mean of the hands' posteriors
    shown: Counter[str] = field(default_factory=Counter)  # the holdings that the histories reveal, by class
    outside_sample: bool = False  # The sample lacks the line, so the mean is of the hands whose cards are known.


def opponent_report(db: Engine, filters: Filters) -> OpponentReport | None:
    """Report on `filters.player`, or give None if none of their hands pass."""
    if filters.player is None or (row := _first(player_table(db, filters))) is None:
        return None
    pool, (fitted, pool_fitted) = _first(pool_statistics(db, filters)), fitted_habits(db, filters.player)
    with db.connect() as connection:
        selection = Selection(connection, filters)
        tables = selection.tables
        holdem = tables.whose_kind(lambda kind: kind.game == HOLDEM.key)
        unusual = tables.whose_kind(lambda kind: kind.tournament or kind.betting != Limit.NO.value)
        [(dealt_in, rough, other)] = tables.rows(f"""
            SELECT avg(players), avg(({every(holdem, unusual)})::INT), 1 - avg(({holdem})::INT)
            FROM {tables.seats} WHERE {selection.theirs}
        """)
        together = len({ref for ref, _ in second_seats(tables, [selection.focus])})
    selected = by_outcome(filters)
    bets, cautions = player_makeups(db, filters), []
    if together:
        cautions.append(f"These linked names sat together in {together:,} of their hands, so they may be two people.")
    if not fitted.seats and other < 1:
        whom = "this pool" if row["pool"] else "this player"
        cautions.append(f"The model has not been fitted to {whom}, so its grids show a typical player's ranges.")
    if selected:
        cautions.append("These filters pick hands by how they went, which biases the estimates, so there is no advice.")
    if other > 0.05:
        cautions.append(f"{other:.0%} of these hands are not hold'em. They count in the statistics alone.")
    if rough > 0.05:
        cautions.append(f"{rough:.0%} of these hands are tournament or limit hands, where the model's reads are rough.")
    # A style is judged by hold'em's norms, over all positions.
    style = None if selected or filters.position or other > 0.5 else advice.style(row, float(dealt_in))
    if style and dealt_in < 4.5:
        cautions.append(f"The style is judged for short-handed play: {dealt_in:.1f} were dealt in, on average.")
    exploits = [] if selected else advice.exploits(row, None if other > 0.5 else pool, bets)
    river = "These filters rule out an answer." if selected else advice.river_answer(bets)
    return OpponentReport(db, filters, row, pool, style, fitted, pool_fitted, bets, river, exploits, cautions)


def judged(report: OpponentReport, row: Makeup) -> str | None:
    return None if by_outcome(report.filters) else advice.verdict(row)


def report_ranges(db: Engine, filters: Filters, model: ModelName) -> tuple[int, list[LineRange]]:
    """Give the size of a seeded sample of the player's hold'em hands, and their range after each line taken in it.

    The holdings shown come from all their hands, since a sample would miss most of the few that there are. The classic
    model starts from the player's own α.
    """
    if filters.game not in (None, HOLDEM.key):
        return 0, []
    chosen: RangeModel = learned_model(db)
    if model == "classic":
        chosen = classic_model(db, [] if filters.player is None else [filters.player])
    sample = sample_hands(db, replace(filters, game=HOLDEM.key), _SAMPLED_HANDS)
    found = {(entry.street, entry.line): entry for entry in line_ranges(sample, chosen)}
    if len(sample) == _SAMPLED_HANDS:
        for key, seen in _seen_by_line(db, replace(filters, game=HOLDEM.key)).items():
            if key not in found:
                [entry] = (entry for entry in line_ranges(seen, chosen) if (entry.street, entry.line) == key)
                found[key] = replace(entry, outside_sample=True)
            found[key].shown = Counter(name for hand, seat in seen if (name := class_name(hand.seats[seat].cards)))
    order = sorted(found, key=lambda key: (STREETS.index(key[0]), view.LINES.index(key[1])))
    return len(sample), [found[key] for key in order]


def line_ranges(sample: Sequence[tuple[Hand, int]], model: RangeModel) -> list[LineRange]:
    """A hand counts once for a line, at the first time that the seat takes it on that street.

    Each is read without its date, so that a player who has changed is shown as they are now.
    """
    found: dict[tuple[int, int], LineRange] = {}
    for hand, seat in sample:
        taken: dict[tuple[int, int], Weights] = {}
        for decision, weights in seat_posteriors(replace(hand, played_at=""), model, seat):
            taken.setdefault((decision.spot.street, view.LINES.index(decision.line)), weights)
        for (street, line), weights in taken.items():
            if (street, line) not in found:
                found[street, line] = LineRange(STREETS[street], view.LINES[line])
            mean = found[street, line]
            mean.hands += 1
            mean.weights += (weights - mean.weights) / mean.hands
            if name := class_name(hand.seats[seat].cards):
                mean.shown[name] += 1
    return [found[key] for key in sorted(found)]


def report_record(report: OpponentReport, model: ModelName, sampled: int, lines: list[LineRange]) -> dict[str, Any]:
    """Give the report as plain data that goes to JSON."""
    return report.row | {
        "id": str(report.row["id"]),
        "style": report.style,
        "fitted_hands": report.fitted.seats,
        "evidence": [
            {"situation": name, "decisions": own, "pool_decisions": shared} for name, own, shared in report.evidence
        ],
        "change": report.fitted.change and report.fitted.change._asdict(),
        "cautions": report.cautions,
        "exploits": report.exploits,
        "river": report.river,
        "pool_statistics": report.pool and {name: value for name, value in report.pool.items() if name != "group"},
        "pool_players": report.alphas.pool_players,
        "alpha": {spot: _alpha(own) | {"pool": _alpha(pool)} for spot, (own, pool) in report.alphas.spots.items()},
        "bets": [_bets(row) | {"verdict": judged(report, row)} for row in report.bets],
        "model": model,
        "sampled_hands": sampled,
        "ranges": [
            {"street": taken.street, "line": taken.line, "hands": taken.hands, "shown": dict(taken.shown)}
            | {"categories": dict(zip(CATEGORIES, category_shares(taken.weights).values(), strict=True))}
            | {"range": range_text(taken.weights, by_class=True), "outside_sample": taken.outside_sample}
            for taken in lines
        ],
    }


def _seen_by_line(db: Engine, filters: Filters) -> dict[tuple[str, str], list[tuple[Hand, int]]]:
    """Group the player's seats whose cards are known by each street and line that they took.

    The limit is for each position, so that all positions together keep every hand that one of them has.
    """
    with db.connect() as connection:
        selection = Selection(connection, filters)
        drawn = selection.tables.rows(f"""
            SELECT ref, seat FROM {selection.tables.seats} WHERE {selection.theirs} AND combo >= 0
            QUALIFY row_number() OVER (PARTITION BY position ORDER BY lot, seat) <= {_SAMPLED_HANDS}
            ORDER BY position, lot, seat
        """)
        pages = log.pages(connection, {ref for ref, _ in drawn})
        loaded = {ref: hand for page in pages for ref, hand in page.hands().items()}
    found = defaultdict(list)
    for ref, seat in drawn:
        own = (decision for decision in view.decisions(loaded[ref]) if decision.spot.seat == seat)
        for key in {(STREETS[decision.spot.street], decision.line) for decision in own}:
            found[key].append((loaded[ref], seat))
    return found


def _alpha(found: Alpha) -> dict[str, Any]:
    parts = {"alpha": found.alpha, "share": found.shares, "low": found.low, "high": found.high}
    return {"hands": found.hands, "known": found.known, "effective": found.effective} | {
        name: dict(zip(CATEGORIES, values.round(5).tolist(), strict=True)) for name, values in parts.items()
    }


def _bets(row: Makeup) -> dict[str, Any]:
    record: dict[str, Any] = {"street": STREETS[row.street], "size": row.size, "bets": row.bets, "known": row.known}
    for end, values in (("", row.shares), ("_low", row.low), ("_high", row.high), ("_model", row.read)):
        record |= {name + end: value for name, value in zip(HOLDING_CLASSES, values.round(5).tolist(), strict=True)}
    return record | {"required_equity": round(row.price, 5)}


def _first(table: pd.DataFrame) -> dict[Any, Any] | None:
    return next(iter(table.astype(object).where(table.notna(), None).to_dict("records")), None)
