"""The whole report on one player or pool."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from sqlalchemy import Engine

from theread.poker.games import HOLDEM, Limit
from theread.poker.hand import STREETS
from theread.ranges.alpha import Alpha
from theread.ranges.alpha_bets import Makeup
from theread.ranges.categories import CATEGORIES
from theread.ranges.learned.made_hands import HOLDING_CLASSES
from theread.ranges.model import RangeModel
from theread.replay.models import ModelName, learned_model
from theread.reports import opponent_advice as advice
from theread.reports.filters import Filters
from theread.reports.opponent_evidence import (
    Alphas,
    by_outcome,
    classic_model,
    fitted_hands,
    player_alphas,
    player_makeups,
)
from theread.reports.players import player_table
from theread.reports.ranges import LineRange, category_shares, player_ranges, range_text
from theread.reports.results import pool_statistics
from theread.reports.selection import Selection


@dataclass(frozen=True, slots=True)
class Report:
    db: Engine
    filters: Filters
    row: dict[Any, Any]  # as a line of `player_table`, with None for NaN
    pool: dict[Any, Any] | None  # the statistics of everyone else in these hands
    style: str | None
    fitted: int  # of their hands, by the adopted fit
    bets: list[Makeup]
    river: str  # whether they bluff it enough to call
    exploits: list[str]
    cautions: list[str]

    @property
    def alphas(self) -> Alphas:
        """Worked out when first asked for, since it takes the pool's hands too."""
        return player_alphas(self.db, self.filters)


def opponent_report(db: Engine, filters: Filters) -> Report | None:
    """Of `filters.player`; None if none of their hands pass."""
    if filters.player is None or (row := _first(player_table(db, filters))) is None:
        return None
    pool, fitted = _first(pool_statistics(db, filters)), fitted_hands(db, filters.player)
    with db.connect() as connection:
        selection = Selection(connection, filters)
        ledger, theirs = selection.ledger, selection.ledger.hand_of[selection.theirs]
        holdem = ledger.whose_kind(lambda kind: kind.game == HOLDEM.key)[theirs]
        unusual = ledger.whose_kind(lambda kind: kind.tournament or kind.betting != Limit.NO.value)[theirs]
        dealt_in, rough, other = ledger["players"][theirs].mean(), (holdem & unusual).mean(), 1 - holdem.mean()
    selected = by_outcome(filters)
    bets, cautions = player_makeups(db, filters), []
    if not fitted and other < 1:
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
    return Report(db, filters, row, pool, style, fitted, bets, river, exploits, cautions)


def judged(report: Report, row: Makeup) -> str | None:
    return None if by_outcome(report.filters) else advice.verdict(row)


def report_ranges(db: Engine, filters: Filters, model: ModelName) -> tuple[int, list[LineRange]]:
    """As `player_ranges`. The classic model starts from the player's own α."""
    chosen: RangeModel = learned_model(db)
    if model == "classic":
        chosen = classic_model(db, [] if filters.player is None else [filters.player])
    return player_ranges(db, filters, chosen)


def report_record(report: Report, model: ModelName, sampled: int, lines: list[LineRange]) -> dict[str, Any]:
    """For JSON."""
    return report.row | {
        "id": str(report.row["id"]),
        "style": report.style,
        "fitted_hands": report.fitted,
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
            {"street": entry.street, "line": entry.line, "hands": entry.hands, "shown": dict(entry.shown)}
            | {"categories": dict(zip(CATEGORIES, category_shares(entry.weights).values(), strict=True))}
            | {"range": range_text(entry.weights, by_class=True)}
            for entry in lines
        ],
    }


def _alpha(found: Alpha) -> dict[str, Any]:
    parts = {"alpha": found.alpha, "share": found.shares, "low": found.low, "high": found.high}
    return {"hands": found.hands, "known": found.known, "effective": found.effective} | {
        name: dict(zip(CATEGORIES, values.round(5).tolist(), strict=True)) for name, values in parts.items()
    }


def _bets(row: Makeup) -> dict[str, Any]:
    said: dict[str, Any] = {"street": STREETS[row.street], "size": row.size, "bets": row.bets, "known": row.known}
    for end, values in (("", row.shares), ("_low", row.low), ("_high", row.high), ("_model", row.read)):
        said |= {name + end: value for name, value in zip(HOLDING_CLASSES, values.round(5).tolist(), strict=True)}
    return said | {"required_equity": round(row.price, 5)}


def _first(table: pd.DataFrame) -> dict[Any, Any] | None:
    return next(iter(table.astype(object).where(table.notna(), None).to_dict("records")), None)
