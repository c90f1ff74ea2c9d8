"""Hands as PHH, and whole tables as DataFrames, CSV or Parquet. Memory does not grow with the number of hands."""

import re
from base64 import b32encode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import chain
from typing import Any, BinaryIO, Literal, TypeAlias

import pandas as pd
from sqlalchemy import Connection, Engine, Select, func, select

from theread.hands.filters import Filters, Selection, passing
from theread.hands.people import names_of
from theread.hands.results import player_table
from theread.hands.tables import among
from theread.importers.phh import sections
from theread.poker import money
from theread.poker.hand import STREETS, Hand
from theread.poker.statistics import BITS, FIRST_RATES
from theread.ranges.categories import WHOLE
from theread.store import log
from theread.store.events import HAND_RECORDED
from theread.store.rows import batched
from theread.store.schema import SHARE_COLUMNS, decisions, events, hands, notes, seats, tags

TableName: TypeAlias = Literal["hands", "seats", "decisions", "players"]
MONEY_COLUMNS = ("big_blind", "pot", "rake", "net", "all_in_ev")  # These hold a Decimal, or None if unknown.
CHUNK = 20_000  # rows
MASK_LETTERS = 10  # Among a million players, two share a made-up name less than one time in 2,000.
_DTYPES = {str: "string", bool: "bool", int: "Int64", float: "float64"}
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t(ember)?)?|oct(ober)?|(nov|dec)(ember)?)"
)
# A spreadsheet would run these texts as formulas, or turn them into values that are no longer the same text.
_NOT_LEFT_AS_TEXT = re.compile(
    rf"""
    \s*[=+\-@＝＋－＠] | [\t\r\n] | \d{{16}}
    | (?!(0|[1-9][0-9]{{0,14}})\Z)  # A plain whole number of up to fifteen digits keeps its value, and is left alone.
      \s*(
          [($€£¥]*\s*[.,]?\d[\d.,]*(e[+-]?\d+)?\s*[%)$€£¥]*  # 007, 1E5, 1.50, 5%
        | \d+([-/:.\s]\d+)+(\s*[ap]m?)? | \d+\s*[ap]m | \d+\s[ap]  # 3-4, 1/2, 12:30, 5pm
        | \d+[-/.\s]*{_MONTH}([-/.,\s]*\d+)? | {_MONTH}[-/.\s]*\d+([-/.,\s]+\d+)?  # 1May, Mar-25
        | true | false | \#(n/a|null!|div/0!|value!|ref!|name\?|num!)
      )\s*\Z
    """,
    re.VERBOSE | re.IGNORECASE,
)


def filtered_hands(db: Engine, filters: Filters) -> Iterator[Hand]:
    """Yield the hands that pass, the oldest first."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        query = f"SELECT ref FROM {selection.tables.hands} WHERE {selection.hands} ORDER BY time, id"
        for page in log.pages(
            connection, (ref for batch in selection.tables.batches(query, CHUNK) for (ref,) in batch)
        ):
            yield from page.hands().values()


def masked(db: Engine, played: Iterable[Hand]) -> Iterator[Hand]:
    """Give each player and tournament a made-up name, which only the exports of this database share.

    The free text of a hand, which may name people, is dropped.
    """
    secret = _masking_secret(db)

    def code(*named: str) -> str:
        return b32encode(blake2b(ascii(named).encode(), key=secret).digest()).decode()[:MASK_LETTERS]

    for hand in played:
        renamed = []
        for index, seat in enumerate(hand.seats, 1):
            if seat.anonymous and not seat.hero:
                name = f"Seat {index}"
            else:
                name = f"Player {code(hand.site, seat.account or seat.name)}"
            renamed.append(seat._replace(name=name, account=""))
        tournament = hand.tournament and code(hand.site, "tournament", hand.tournament)
        yield replace(hand, seats=tuple(renamed), table="", tournament=tournament, details={})


def table_chunks(db: Engine, name: TableName, filters: Filters) -> Iterator[pd.DataFrame]:
    """Yield at least one chunk, in the order of the hands' ids. A filter on a player keeps only that player's rows."""
    if name == "players":
        yield player_table(db, filters).astype({"id": "string"})
        return
    query = {"hands": _hands, "seats": _seats, "decisions": _decisions}[name]()
    if filters.player is not None and name == "decisions":
        query = query.where(seats.c.player_id.in_(names_of(filters.player)))
    with db.connect().execution_options(yield_per=CHUNK) as connection:
        if name == "seats":
            yield from _seat_chunks(connection, query, filters)
            return
        rows = (row for page in passing(connection, filters) for row in connection.execute(query.where(*page)))
        for chunk in _or_empty(batched(rows, CHUNK)):
            yield readable(_typed(query, chunk))


def write_phh(played: Iterable[Hand], file: BinaryIO) -> int:
    """This and the other writers return how many hands or rows they wrote."""
    written = 0
    for section in sections(played):
        file.write(section.encode())
        written += 1
    return written


def write_csv(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> int:
    """Write the byte-order mark that spreadsheets need, and an apostrophe before text that they would change."""
    written = 0
    for number, chunk in enumerate(chunks):
        safe = chunk.copy()
        for name in safe.columns:
            if safe[name].dtype == object or pd.api.types.is_string_dtype(safe[name]):
                safe[name] = safe[name].map(_as_text)
        text = safe.to_csv(index=False, header=not number, lineterminator="\r\n", date_format="%Y-%m-%d %H:%M:%S")
        file.write(text.encode("utf-8" if number else "utf-8-sig"))
        written += len(chunk)
    return written


def write_parquet(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> int:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    remaining = iter(chunks)
    first = next(remaining)
    exact = pa.decimal128(24, 4)
    found = pa.Schema.from_pandas(first, preserve_index=False)
    schema = pa.schema([field.with_type(exact) if field.name in MONEY_COLUMNS else field for field in found])
    written = 0
    with ParquetWriter(file, schema) as writer:
        for chunk in chain([first], remaining):
            writer.write_table(pa.Table.from_pandas(chunk, schema, preserve_index=False))
            written += len(chunk)
    return written


def _masking_secret(db: Engine) -> bytes:
    """Without a secret, anyone could test a guess at a name. The log's start never changes, and no export holds it."""
    with db.connect() as connection:
        first_hand = select(events.c.seq).where(events.c.name == HAND_RECORDED).order_by(events.c.seq).limit(1)
        start = select(events.c.recorded_at, events.c.payload).where(events.c.seq <= first_hand.scalar_subquery())
        return blake2b(ascii(list(map(tuple, connection.execute(start.order_by(events.c.seq))))).encode()).digest()


def _hands() -> Select[*tuple[Any, ...]]:
    left_out = ("ref", "id", "currency", "unclaimed")
    tagged = select(func.aggregate_strings(tags.c.tag, ", ")).where(tags.c.hand_id == hands.c.id).scalar_subquery()
    own = (column for column in hands.c if column.name not in left_out)
    query = select(hands.c.id.label("hand"), *own, tagged.label("tags"), notes.c.note)
    return query.outerjoin(notes, notes.c.hand_id == hands.c.id).order_by(hands.c.id)


def _seats() -> Select[*tuple[Any, ...]]:
    own = seats.c["seat", "name", "position", "cards", "hero", "net", "hand_ref"]
    query = select(hands.c.id.label("hand"), *hands.c["played_at", "site", "stake", "money"], *own, hands.c.local_time)
    return query.join(seats, seats.c.hand_ref == hands.c.ref).order_by(hands.c.id, seats.c.seat)


def _decisions() -> Select[*tuple[Any, ...]]:
    own = (column for column in decisions.c if column.name not in ("hand_ref", "idx"))
    return (
        select(hands.c.id.label("hand"), decisions.c.idx.label("index"), seats.c.name, seats.c.position, *own)
        .join(decisions, decisions.c.hand_ref == hands.c.ref)
        .join(seats, (seats.c.hand_ref == decisions.c.hand_ref) & (seats.c.seat == decisions.c.seat))
        .order_by(hands.c.id, decisions.c.idx)
    )


def _seat_chunks(connection: Connection, query: Select[*tuple[Any, ...]], filters: Filters) -> Iterator[pd.DataFrame]:
    selection = Selection(connection, filters)
    tables, whose = selection.tables, "true" if filters.player is None else among("player", selection.focus)
    names = ["ref", "seat", "luck", "big_blind", "stack_bb", "showdown", "aggressive", "calls", "chances", "taken"]
    numbers = f"""
        SELECT {", ".join(names)} FROM (FROM {tables.seats} WHERE {whose})
        JOIN (SELECT ref, id FROM {tables.hands} WHERE {selection.hands}) USING (ref) ORDER BY id, seat
    """
    for chunk in _or_empty(tables.batches(numbers, CHUNK)):
        counted = pd.DataFrame(chunk, columns=names).astype(dict.fromkeys(names, "int64") | {"stack_bb": "float64"})
        rows = connection.execute(query.where(hands.c.ref.in_({row[0] for row in chunk})))
        by_place = {(row.hand_ref, row.seat): row for row in rows}
        frame = _typed(query, [by_place[row[:2]] for row in chunk]).drop(columns="hand_ref")
        frame["all_in_ev"] = frame["net"] - counted["luck"]
        frame["net_bb"] = frame["net"].astype("float64") / counted["big_blind"]
        frame["stack_bb"], frame["showdown"] = counted["stack_bb"].round(3), counted["showdown"].astype(bool)
        frame[["aggressive", "calls"]] = counted[["aggressive", "calls"]]
        # A rate is 1 or 0, and is missing where there was no chance.
        rates = pd.DataFrame({
            rate: (counted["taken"] & bit != 0).astype("Int64").where(counted["chances"] & bit != 0)
            for rate, bit in BITS.items()
        })  # fmt: skip
        first = list(FIRST_RATES)  # Programs rely on the columns' order, so the later ones go at the very end.
        yield readable(frame.join(rates[first])).join(rates.drop(columns=first))


def _typed(query: Select[*tuple[Any, ...]], rows: list[Any]) -> pd.DataFrame:
    types = {column.name: _DTYPES[column.type.python_type] for column in query.selected_columns}
    return pd.DataFrame(rows, columns=list(types), dtype=object).astype(types)


def _or_empty(chunks: Iterator[list[Any]]) -> Iterator[list[Any]]:
    yield next(chunks, [])
    yield from chunks


def utc_times(written: "pd.Series[str]") -> "pd.Series[pd.Timestamp]":
    return pd.to_datetime(written, utc=True, format="ISO8601").dt.as_unit("s")


def readable(frame: pd.DataFrame) -> pd.DataFrame:
    for name in frame.columns.intersection(list(MONEY_COLUMNS)):
        amounts = [None if pd.isna(amount) else money.to_decimal(amount) for amount in frame[name].tolist()]
        frame[name] = pd.Series(amounts, dtype=object)
    for name in frame.columns.intersection(list(SHARE_COLUMNS)):
        frame[name] = frame[name].astype("float64") / WHOLE
    if "street" in frame:
        frame["street"] = frame["street"].map(dict(enumerate(STREETS))).astype("string")
    if "played_at" in frame:
        # Programs rely on the column's type and on the columns' order, so a mark on the end tells the local times.
        frame["played_at"] = utc_times(frame["played_at"])
        frame["local_time"] = frame.pop("local_time")
    return frame


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _NOT_LEFT_AS_TEXT.match(cell) else cell
