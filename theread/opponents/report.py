"""The report on one player or pool gathers their statistics, style, α, bets and ranges."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread.engine.arrays import Weights
from theread.engine.combos import COMBOS
from theread.hands.filters import Filters, Selection
from theread.hands.fits import ModelName, learned_model
from theread.hands.listing import sample_hands
from theread.hands.people import second_seats
from theread.hands.results import player_table, pool_statistics, results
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
from theread.ranges.hand_classes import HAND_CLASSES, class_shares
from theread.ranges.learned.fit import Habits
from theread.ranges.learned.spots import SITUATIONS
from theread.ranges.model import RangeModel
from theread.ranges.summaries import category_shares, class_name, range_text
from theread.spots.scan import Scan, scan
from theread.store import log

_SAMPLED_HANDS = 1000


class Style(NamedTuple):
    table: str  # such as "no-limit hold'em cash games, 5-6 players"
    name: str | None  # Only hold'em has norms to judge by.
    hands: int
    vpip: float | None
    pfr: float | None


@dataclass(frozen=True)
class OpponentReport:
    db: Engine
    filters: Filters
    row: dict[Any, Any]  # as a line of `player_table`, with None for NaN
    pool: dict[Any, Any] | None  # the statistics of everyone else in these hands
    styles: list[Style]  # There is one for each game and size of table that they played, the commonest first.
    scanned: Scan
    fitted: Habits  # This is what the adopted fit learned of them.
    pool_fitted: Habits
    river_bets: list[Makeup]
    river: str  # This says whether they bluff it enough to call.
    exploits: list[str]
    cautions: list[str]

    @property
    def style(self) -> Style | None:
        """Give the style where they have played most, of those that can be told."""
        return next((style for style in self.styles if style.name), None)

    @cached_property
    def bets(self) -> list[Makeup]:
        """The earlier streets are worked out when first asked for, since no advice rests on them."""
        return player_makeups(self.db, self.filters, river=False) + self.river_bets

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
    classes: Weights = field(default_factory=lambda: np.zeros(len(HAND_CLASSES)))  # their shares after the flop, summed
    outside_sample: bool = False  # The sample lacks the line, so the mean is of the hands whose cards are known.

    @property
    def class_shares(self) -> dict[str, float]:
        """There are none before the flop."""
        total = self.classes.sum()
        return dict(zip(HAND_CLASSES, (self.classes / total).tolist(), strict=True)) if total else {}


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
        shares = f"avg(({every(holdem, unusual)})::INT), 1 - avg(({holdem})::INT)"
        [(rough, other)] = tables.rows(f"SELECT {shares} FROM {selection.theirs}")
        together = len({ref for ref, _ in second_seats(tables, [selection.focus])})
    selected = by_outcome(filters)
    bets, cautions = player_makeups(db, filters, river=True), []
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
    # The norms are for all positions and any hand.
    styles = [] if selected or filters.position else _styles(db, filters)
    scanned = scan(db, filters, filters.player)
    exploits = [] if selected else advice.exploits(scanned.findings, bets)
    river = "These filters rule out an answer." if selected else advice.river_answer(bets)
    return OpponentReport(db, filters, row, pool, styles, scanned, fitted, pool_fitted, bets, river, exploits, cautions)


def judged(report: OpponentReport, row: Makeup) -> str | None:
    return None if by_outcome(report.filters) else advice.verdict(row)


def report_ranges(
    db: Engine, filters: Filters, model: ModelName, street: str | None = None
) -> tuple[int, list[LineRange]]:
    """Give the size of a seeded sample of the player's hold'em hands, and their range after each line taken in it.

    The holdings shown come from all their hands, since a sample would miss most of the few that there are. The classic
    model starts from the player's own α. One ``street`` is quicker than all.
    """
    if filters.game not in (None, HOLDEM.key):
        return 0, []
    chosen: RangeModel = learned_model(db)
    if model == "classic":
        chosen = classic_model(db, [] if filters.player is None else [filters.player])
    sample = sample_hands(db, replace(filters, game=HOLDEM.key), _SAMPLED_HANDS)
    only = None if street is None else STREETS.index(street)
    found = {(entry.street, entry.line): entry for entry in line_ranges(sample, chosen, only)}
    if len(sample) == _SAMPLED_HANDS:
        for key, seen in _seen_by_line(db, replace(filters, game=HOLDEM.key)).items():
            if street not in (None, key[0]):
                continue
            if key not in found:
                [entry] = (entry for entry in line_ranges(seen, chosen) if (entry.street, entry.line) == key)
                found[key] = replace(entry, outside_sample=True)
            found[key].shown = Counter(name for hand, seat in seen if (name := class_name(hand.seats[seat].cards)))
    order = sorted(found, key=lambda key: (STREETS.index(key[0]), view.LINES.index(key[1])))
    return len(sample), [found[key] for key in order]


def line_ranges(sample: Sequence[tuple[Hand, int]], model: RangeModel, only: int | None = None) -> list[LineRange]:
    """A hand counts once for a line, at the first time that the seat takes it on that street.

    Each is read without its date, so that a player who has changed is shown as they are now.
    """
    found: dict[tuple[int, int], LineRange] = {}
    for hand, seat in sample:
        taken: dict[tuple[int, int], tuple[Weights, tuple[int, ...]]] = {}
        for decision, weights in seat_posteriors(replace(hand, played_at=""), model, seat, only):
            taken.setdefault((decision.spot.street, view.LINES.index(decision.line)), (weights, decision.spot.board))
        for (street, line), (weights, board) in taken.items():
            if (street, line) not in found:
                found[street, line] = LineRange(STREETS[street], view.LINES[line])
            mean = found[street, line]
            mean.hands += 1
            mean.weights += (weights - mean.weights) / mean.hands
            if len(board) >= 3:
                mean.classes += class_shares(weights, board)
            if name := class_name(hand.seats[seat].cards):
                mean.shown[name] += 1
    return [found[key] for key in sorted(found)]


def hands_read(size: int) -> str:
    """Name the hands behind `report_ranges`, which are a sample only where there are many."""
    return f"{'a random sample of ' * (size == _SAMPLED_HANDS)}{size:,} hold'em hand{'s' * (size != 1)}"


def report_record(report: OpponentReport, model: ModelName, sampled: int, lines: list[LineRange]) -> dict[str, Any]:
    """Give the report as plain data that goes to JSON."""
    return report.row | {
        "id": str(report.row["id"]),
        "style": report.style and report.style.name,
        "style_at": report.style and report.style.table,
        "styles": [style._asdict() for style in report.styles],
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
            | {"classes": taken.class_shares}
            for taken in lines
        ],
    }


def _styles(db: Engine, filters: Filters) -> list[Style]:
    table = results(db, filters, "table").sort_values("hands", ascending=False, kind="stable")
    return [
        Style(row["group"], advice.style(row, row["dealt_in"]) if row["game"] == HOLDEM.key else None, row["hands"],
              row["vpip"], row["pfr"])
        for row in _records(table)
    ]  # fmt: skip


def _seen_by_line(db: Engine, filters: Filters) -> dict[tuple[str, str], list[tuple[Hand, int]]]:
    """Group the player's seats whose cards are known by each street and line that they took.

    The limit is for each position, so that all positions together keep every hand that one of them has.
    """
    with db.connect() as connection:
        selection = Selection(connection, filters)
        drawn = selection.tables.rows(f"""
            SELECT ref, seat FROM {selection.theirs} WHERE combo >= 0
            QUALIFY row_number() OVER (PARTITION BY position ORDER BY lot, seat) <= {_SAMPLED_HANDS}
            ORDER BY position, lot, seat
        """)
        pages = log.pages(connection, {ref for ref, _ in drawn})
        loaded = {ref: hand for page in pages for ref, hand in page.hands().items()}
    found = defaultdict(list)
    for ref, seat in drawn:
        own = (decision for decision in view.decisions(loaded[ref]) if decision.spot.seat == seat)
        for key in dict.fromkeys((STREETS[decision.spot.street], decision.line) for decision in own):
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
    return next(iter(_records(table)), None)


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
