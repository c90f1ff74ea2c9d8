"""Whole tables for a spreadsheet or a notebook, in chunks, so that an export's memory does not grow with the hands."""

from collections.abc import Iterator
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from sqlalchemy import Engine, Select, func, select

from theread.poker import money
from theread.poker.hand import STREETS
from theread.poker.statistics import RATES
from theread.reports.filters import Filters
from theread.reports.people import names_of
from theread.reports.players import player_table
from theread.reports.selection import passing
from theread.store.ledger import Ledger
from theread.store.schema import SHARE_COLUMNS, WHOLE, decisions, hands, notes, seats, tags

TableName: TypeAlias = Literal["hands", "seats", "decisions", "players"]
MONEY_COLUMNS = ("big_blind", "pot", "rake", "net", "all_in_ev")  # Decimal, or None if unknown
CHUNK = 20_000
_DTYPES = {str: "string", bool: "bool", int: "Int64", float: "float64"}


def table_chunks(db: Engine, name: TableName, filters: Filters) -> Iterator[pd.DataFrame]:
    """At least one, in the order of the hands' ids. With a player among the filters, only their seats and decisions."""
    if name == "players":
        yield player_table(db, filters).astype({"id": "string"})
        return
    query = {"hands": _hands, "seats": _seats, "decisions": _decisions}[name]()
    if filters.player is not None and name != "hands":
        query = query.where(seats.c.player_id.in_(names_of(filters.player)))
    types = {column.name: _DTYPES[column.type.python_type] for column in query.selected_columns}
    with db.connect().execution_options(yield_per=CHUNK) as connection:
        result = connection.execute(query.where(*passing(connection, filters)))
        rows = result.fetchmany(CHUNK)
        while True:
            frame = pd.DataFrame(rows, columns=list(types), dtype=object).astype(types)
            yield _readable(_with_statistics(frame, Ledger(connection)) if name == "seats" else frame)
            if not (rows := result.fetchmany(CHUNK)):
                return


def _hands() -> Select[*tuple[Any, ...]]:
    left_out = ("ref", "id", "currency", "unclaimed")
    tagged = select(func.aggregate_strings(tags.c.tag, ", ")).where(tags.c.hand_id == hands.c.id).scalar_subquery()
    own = (column for column in hands.c if column.name not in left_out)
    query = select(hands.c.id.label("hand"), *own, tagged.label("tags"), notes.c.note)
    return query.outerjoin(notes, notes.c.hand_id == hands.c.id).order_by(hands.c.id)


def _seats() -> Select[*tuple[Any, ...]]:
    own = seats.c["seat", "name", "position", "cards", "hero", "net", "hand_ref"]
    query = select(hands.c.id.label("hand"), *hands.c["played_at", "site", "stake", "money"], *own)
    return query.join(seats, seats.c.hand_ref == hands.c.ref).order_by(hands.c.id, seats.c.seat)


def _with_statistics(frame: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    hand = np.searchsorted(ledger["ref"], frame.pop("hand_ref").to_numpy(np.int64))
    at = ledger.first_seat[hand] + frame["seat"].to_numpy(np.int64)
    frame["all_in_ev"] = frame["net"] - ledger["luck"][at]
    frame["net_bb"] = frame["net"].astype("float64") / ledger["big_blind"][hand]
    frame["stack_bb"] = ledger["stack_bb"][at].astype(np.float64).round(3)
    frame["showdown"] = ledger["showdown"][at]
    for name in ("aggressive", "calls"):
        frame[name] = ledger[name][at].astype(np.int64)
    for bit, rate in enumerate(RATES):  # 1, 0, or missing where there was no chance
        frame[rate] = pd.Series(ledger["taken"][at] >> bit & 1, dtype="Int64").where(
            ledger["chances"][at] >> bit & 1 == 1
        )
    return frame


def _decisions() -> Select[*tuple[Any, ...]]:
    own = (column for column in decisions.c if column.name not in ("hand_ref", "idx"))
    return (
        select(hands.c.id.label("hand"), decisions.c.idx.label("index"), seats.c.name, seats.c.position, *own)
        .join(decisions, decisions.c.hand_ref == hands.c.ref)
        .join(seats, (seats.c.hand_ref == decisions.c.hand_ref) & (seats.c.seat == decisions.c.seat))
        .order_by(hands.c.id, decisions.c.idx)
    )


def _readable(frame: pd.DataFrame) -> pd.DataFrame:
    for name in frame.columns.intersection(list(MONEY_COLUMNS)):
        amounts = [None if pd.isna(amount) else money.to_decimal(amount) for amount in frame[name].tolist()]
        frame[name] = pd.Series(amounts, dtype=object)
    for name in frame.columns.intersection(list(SHARE_COLUMNS)):
        frame[name] = frame[name].astype("float64") / WHOLE
    if "street" in frame:
        frame["street"] = frame["street"].map(dict(enumerate(STREETS))).astype("string")
    if "played_at" in frame:
        frame["played_at"] = pd.to_datetime(frame["played_at"], utc=True, format="ISO8601").dt.as_unit("s")
    return frame
