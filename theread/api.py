"""The public Python API, described in docs/api.md. Every other module may change from one version to the next."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from theread.engine.combos import COMBO_NAMES
from theread.equity.calculator import Equity
from theread.equity.calculator import calculate as equity
from theread.hands.export import TableName, filtered_hands, table_chunks, utc_times
from theread.hands.filters import Filters, named_filters, subjects
from theread.hands.fits import MODEL_NAMES, current_model, fit, fit_history, named_model
from theread.hands.importing import import_files, import_table, withdraw_and_report
from theread.hands.listing import load_hand
from theread.hands.opening import open_current
from theread.hands.past_imports import refused_by
from theread.hands.reads import replay, unread_count
from theread.hands.rereading import reread
from theread.hands.results import GROUPINGS, Grouping, pool_statistics, results
from theread.hands.zones import set_zone, site_zones
from theread.poker.games import HOLDEM
from theread.poker.hand import STREETS, Hand
from theread.poker.identity import hand_id
from theread.poker.view import decisions
from theread.ranges.bayes import posteriors
from theread.ranges.categories import CATEGORIES
from theread.ranges.model import RangeModel
from theread.solver.solution import Solution, solve
from theread.spots import advice, counts
from theread.spots.holdings import USUAL_SAMPLE, holdings, holdings_table
from theread.spots.scan import filters_to_scan, scan
from theread.spots.situations import PARTS, SpotFilter, grouping
from theread.spots.who import who_named
from theread.store.errors import StoreError
from theread.tournaments import record, stored

if TYPE_CHECKING:
    from theread.leaks.words import LeakReport

__all__ = ["COMBOS", "Database", "Equity", "Solution", "StoreError", "UnreadHandsWarning", "equity", "solve"]

COMBOS = COMBO_NAMES
MOST_POSTERIORS = 50_000  # hands, which take about 2 GB
_FIT_COLUMNS = [
    "model", "made_at", "method", "adopted", "hands", "first", "last", "players", "pools", "gain", "gain_low",
    "gain_high", "gain_n",
]  # fmt: skip


class UnreadHandsWarning(UserWarning):
    """A table lacks the hands that the current model has yet to read."""


class Database:
    """Filters are keywords named as the command line's: ``player="Ann"``, ``since="2025-03-01"``, ``min_pot=20``."""

    def __init__(self, target: str | os.PathLike[str] | None = None) -> None:
        self._db = open_current(target, create=True)

    def close(self) -> None:
        self._db.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def import_files(self, *paths: str | os.PathLike[str], read: bool = True) -> dict[str, Any]:
        """Return what ``theread import --json`` prints."""
        result = import_files(self._db, [Path(path) for path in paths])
        if read:
            replay(self._db)
        return result.as_record() | {"refused": [refusal._asdict() for refusal in result.every_refusal(self._db)]}

    def replay(self) -> int:
        """Read the hands that the current model has not, and count them."""
        return replay(self._db).hands

    def imports(self) -> pd.DataFrame:
        return import_table(self._db)

    def refusals(self, import_id: int | None = None) -> dict[str, Any]:
        """Return what ``theread refusals --json`` prints. The next three do the same for their commands."""
        return refused_by(self._db, import_id).as_record()

    def withdraw(self, import_id: int, read: bool = True) -> dict[str, Any]:
        done = withdraw_and_report(self._db, import_id)
        if read:
            replay(self._db)
        return done._asdict()

    def reread(self, read: bool = True) -> dict[str, Any]:
        result = reread(self._db)
        if read:
            replay(self._db)
        return result.as_record()

    def zones(self) -> list[dict[str, Any]]:
        return [site._asdict() for site in site_zones(self._db)]

    def set_zone(self, site: str, zone: str | None) -> dict[str, Any]:
        """Give a site that writes no time zone one such as "Europe/Berlin", or with None take it away."""
        return set_zone(self._db, site, zone)._asdict()

    def hands(self, **filters: Any) -> pd.DataFrame:
        return self._table("hands", filters)

    def seats(self, **filters: Any) -> pd.DataFrame:
        return self._table("seats", filters)

    def decisions(self, **filters: Any) -> pd.DataFrame:
        table = self._table("decisions", filters)
        if unread := unread_count(self._db):
            said = f"the current model has yet to read {unread:,} of the hands, whose decisions are missing or stale"
            warnings.warn(f"{said}; call replay()", UnreadHandsWarning, stacklevel=2)
        return table

    def players(self, **filters: Any) -> pd.DataFrame:
        return self._table("players", filters)

    def results(self, by: Grouping = "money", **filters: Any) -> pd.DataFrame:
        if by not in GROUPINGS:
            raise ValueError(f"results are grouped by one of: {', '.join(GROUPINGS)}")
        return results(self._db, named_filters(self._db, **filters), by)

    def tournaments(self, **filters: Any) -> pd.DataFrame:
        """Give a row for each tournament, with the keys of ``theread tournaments --json`` and its filters."""
        return record.table(stored.tournaments(self._db, stored.named_choice(**filters)))

    def pool(self, by: str = "all", **filters: Any) -> pd.DataFrame:
        """Give the statistics of everyone else in the hands of the hero or the player."""
        if by not in ("all", "position", "depth"):
            raise ValueError("the pool's statistics are grouped by one of: all, position, depth")
        return pool_statistics(self._db, named_filters(self._db, **filters), by)  # type: ignore[arg-type]

    def spots(self, who: str | None = None, by: str | Iterable[str] = (), solve: int = 0, **spot: Any) -> pd.DataFrame:
        """The keywords of this and the next two are the parts of a spot, and the filters."""
        asked = self._asked(who, spot)._replace(by=grouping(by or ()))
        wanted = counts.to_solve(self._db, asked, _counted("solve", solve)) if solve else None
        return counts.spot_table(self._db, asked, None if wanted is None else dict(counts.solving(self._db, wanted)))

    def spot_holdings(self, who: str | None = None, sample: int = USUAL_SAMPLE, **spot: Any) -> pd.DataFrame:
        return holdings_table(holdings(self._db, self._asked(who, spot), _counted("sample", sample)))

    def spot_hands(self, who: str | None = None, limit: int = 10_000, **spot: Any) -> pd.DataFrame:
        rows = counts.spot_hands(self._db, self._asked(who, spot), None, _counted("limit", limit))
        table = pd.DataFrame(rows, columns=counts.HAND_COLUMNS).rename(columns={"id": "hand"})
        return table.assign(played_at=utc_times(table["played_at"]))

    def scan(self, who: str | None = None, **filters: Any) -> pd.DataFrame:
        asked = self._asked(who, filters)
        return advice.findings_table(scan(self._db, filters_to_scan(asked), asked.who).findings)

    def fit(self) -> dict[str, Any]:
        """Return what ``theread fit --json`` prints. The stored reads are stale until `replay`."""
        return fit(self._db)

    def fits(self) -> pd.DataFrame:
        return pd.DataFrame(fit_history(self._db), columns=_FIT_COLUMNS)

    def alpha(self, player: str, **filters: Any) -> pd.DataFrame:
        """Give a row for each way of coming in and each category, for the player and for their pool."""
        from theread.opponents.evidence import player_alphas

        found = player_alphas(self._db, named_filters(self._db, player=player, **filters))
        rows = [
            (spot, whose, *figures, each.hands, each.known)
            for spot, both in found.spots.items()
            for whose, each in zip(("player", "pool"), both, strict=True)
            for figures in zip(CATEGORIES, each.alpha, each.shares, each.low, each.high, strict=True)
        ]
        return pd.DataFrame(
            rows, columns=["spot", "whose", "category", "alpha", "share", "low", "high", "hands", "seen"]
        )

    def grades(self, hands: int = 10_000, workers: int = 1, **filters: Any) -> pd.DataFrame:
        """This and the next two first grade what a seeded sample of so many hands still lacks."""
        from theread.grading.samples import played_sample
        from theread.leaks.frames import grades_frame

        sample = played_sample(self._db, self._graded(hands, workers, filters), hands)
        assert sample
        return grades_frame(self._db, sample)

    def habits(self, hands: int = 10_000, workers: int = 1, **filters: Any) -> pd.DataFrame:
        from theread.leaks.frames import habits_frame

        return habits_frame(self._leaks(hands, workers, filters))

    def leak_coefficients(
        self, over_time: bool = True, hands: int = 10_000, workers: int = 1, **filters: Any
    ) -> pd.DataFrame:
        from theread.leaks.frames import coefficients_frame

        return coefficients_frame(self._leaks(hands, workers, filters), over_time)

    def audit(
        self, models: Mapping[str, Any] | None = None, fitted: int = 50_000, scored: int = 20_000, **filters: Any
    ) -> pd.DataFrame:
        """Score our range models, and any of yours, on the later hands. Nothing is stored."""
        from theread.audit.comparing import Checked, compared_scores
        from theread.audit.sample import HandLimits

        limits = HandLimits(_counted("fitted", fitted), _counted("scored", scored))
        others = {name: Checked(model) for name, model in (models or {}).items()}
        return compared_scores(self._db, named_filters(self._db, **filters), limits, others)

    def audit_split(self, fitted: int = 50_000, scored: int = 20_000, **filters: Any) -> pd.DataFrame:
        """Say which hands `audit` fits on and which it scores, so that a model of yours can keep to the first."""
        from theread.audit.comparing import split_table
        from theread.audit.sample import HandLimits

        limits = HandLimits(_counted("fitted", fitted), _counted("scored", scored))
        return split_table(self._db, named_filters(self._db, **filters), limits)

    def posteriors(
        self, hand_ids: Iterable[str] | None = None, model: Any = None, limit: int = 1000, **filters: Any
    ) -> pd.DataFrame:
        """Give `ranges` for these hands, or else for the oldest hold'em hands that pass, up to the limit."""
        if hand_ids is None:
            chosen = named_filters(self._db, **{"game": HOLDEM.key} | filters)
            hands = list(islice(filtered_hands(self._db, chosen), _counted("limit", limit, MOST_POSTERIORS)))
        elif filters or len(ids := [hand_ids] if isinstance(hand_ids, str) else list(hand_ids)) > MOST_POSTERIORS:
            raise ValueError(f"give up to {MOST_POSTERIORS:,} ids, or else filters")
        else:
            hands = [self._hand(each) for each in ids]
        reader, made = self._model(model), [decisions(hand) if hand.game == HOLDEM.key else [] for hand in hands]
        weights, labels = np.empty((sum(map(len, made)), len(COMBOS)), dtype=np.float32), list[tuple[Any, ...]]()
        for hand, own in zip(hands, made, strict=True):
            for index, (each, ranges) in enumerate(zip(own, posteriors(hand, reader), strict=True)):
                weights[len(labels)] = ranges[seat := each.spot.seat]
                labels.append((hand_id(hand), index, hand.seats[seat].name, STREETS[each.spot.street], each.line))
        index_of = pd.MultiIndex.from_tuples(labels, names=["hand", "index", "name", "street", "line"])
        return pd.DataFrame(weights, index_of, list(COMBOS), copy=False)

    def ranges(self, hand_id: str) -> pd.DataFrame:
        """Give the actor's posterior after each decision of a hold'em hand, as a row with a column for each combo."""
        hand = self._hand(hand_id)
        history, seats = posteriors(hand, current_model(self._db)), [made.spot.seat for made in decisions(hand)]
        actors = [(index, hand.seats[seat].name) for index, seat in enumerate(seats)]
        rows = [ranges[seat] for ranges, seat in zip(history, seats, strict=True)]
        return pd.DataFrame(rows, pd.MultiIndex.from_tuples(actors, names=["index", "name"]), list(COMBO_NAMES))

    def _table(self, name: TableName, filters: dict[str, Any]) -> pd.DataFrame:
        return pd.concat(table_chunks(self._db, name, named_filters(self._db, **filters)), ignore_index=True)

    def _hand(self, hand_id: str) -> Hand:
        if (hand := load_hand(self._db, hand_id)) is None:
            raise ValueError(f"there is no hand {hand_id!r}")
        return hand

    def _model(self, model: Any) -> RangeModel:
        from theread.audit.comparing import Checked

        if not isinstance(model, str):
            return current_model(self._db) if model is None else Checked(model)
        for name in MODEL_NAMES:
            if name == model:
                return named_model(self._db, name)
        raise ValueError(f"a model is one of {', '.join(MODEL_NAMES)}, or an object of yours")

    def _asked(self, who: str | None, given: dict[str, Any]) -> counts.Asked:
        if not isinstance(who, str | None):
            raise ValueError(f"who takes text, such as 'pool', a name or '#id'; not {who!r}")
        of_hands = {field.name for field in fields(Filters)} - PARTS.keys()
        filters = named_filters(self._db, **{name: value for name, value in given.items() if name in of_hands})
        spot = SpotFilter.of(**{name: value for name, value in given.items() if name not in of_hands})
        return counts.Asked(filters, who_named(self._db, who, filters), spot)

    def _graded(self, hands: int, workers: int, given: dict[str, Any]) -> Filters:
        from theread.grading.samples import MOST_HANDS, value_hands

        filters = named_filters(self._db, **given)
        if not subjects(self._db, filters.player, filters.site):
            raise ValueError("there is no hero, so name a player")
        value_hands(self._db, filters, _counted("hands", hands, MOST_HANDS), _counted("workers", workers, 60))
        return filters

    def _leaks(self, hands: int, workers: int, given: dict[str, Any]) -> "LeakReport":
        from theread.leaks.report import played_leaks

        report = played_leaks(self._db, self._graded(hands, workers, given), hands)
        assert report
        for warning in report["warnings"]:
            warnings.warn(warning, stacklevel=3)
        return report


def _counted(name: str, number: int, most: int = 10**9) -> int:
    if not isinstance(number, int | np.integer) or not 1 <= number <= most:
        raise ValueError(f"{name} takes a whole number from 1 to {most:,}")
    return int(number)
