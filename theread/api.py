"""The public Python API, described in docs/api.md. Every other module may change from one version to the next."""

import os
from pathlib import Path
from typing import Any, Self

import pandas as pd

from theread.engine.combos import COMBO_NAMES
from theread.equity.calculator import Equity
from theread.equity.calculator import calculate as equity
from theread.hands.export import TableName, table_chunks
from theread.hands.filters import named_filters
from theread.hands.fits import current_model
from theread.hands.importing import import_files, import_table, withdraw_and_report
from theread.hands.listing import load_hand
from theread.hands.opening import open_current
from theread.hands.past_imports import refused_by
from theread.hands.reads import replay
from theread.hands.rereading import reread
from theread.hands.results import GROUPINGS, Grouping, results
from theread.hands.zones import set_zone, site_zones
from theread.poker.view import decisions
from theread.ranges.bayes import posteriors
from theread.store.errors import StoreError
from theread.tournaments import record, stored

__all__ = ["Database", "Equity", "StoreError", "equity"]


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
        return self._table("decisions", filters)

    def players(self, **filters: Any) -> pd.DataFrame:
        return self._table("players", filters)

    def results(self, by: Grouping = "money", **filters: Any) -> pd.DataFrame:
        if by not in GROUPINGS:
            raise ValueError(f"results are grouped by one of: {', '.join(GROUPINGS)}")
        return results(self._db, named_filters(self._db, **filters), by)

    def tournaments(self, **filters: Any) -> pd.DataFrame:
        """Give a row for each tournament, with the keys of ``theread tournaments --json`` and its filters."""
        return record.table(stored.tournaments(self._db, stored.named_choice(**filters)))

    def ranges(self, hand_id: str) -> pd.DataFrame:
        """Give the actor's posterior after each decision of a hold'em hand, as a row with a column for each combo."""
        if (hand := load_hand(self._db, hand_id)) is None:
            raise ValueError(f"there is no hand {hand_id!r}")
        history, seats = posteriors(hand, current_model(self._db)), [made.spot.seat for made in decisions(hand)]
        actors = [(index, hand.seats[seat].name) for index, seat in enumerate(seats)]
        rows = [ranges[seat] for ranges, seat in zip(history, seats, strict=True)]
        return pd.DataFrame(rows, pd.MultiIndex.from_tuples(actors, names=["index", "name"]), list(COMBO_NAMES))

    def _table(self, name: TableName, filters: dict[str, Any]) -> pd.DataFrame:
        return pd.concat(table_chunks(self._db, name, named_filters(self._db, **filters)), ignore_index=True)
