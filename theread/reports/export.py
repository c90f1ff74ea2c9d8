"""Hands as PHH, and tables as CSV or Parquet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

import pandas as pd
from sqlalchemy import Engine, select

from theread.importers.phh_writer import sections
from theread.poker.hand import Hand
from theread.reports.filters import Filters
from theread.reports.selection import passing
from theread.reports.tables import MONEY_COLUMNS
from theread.store import log
from theread.store.schema import hands

# A spreadsheet takes the first kind of text for a formula, and rounds the second to fifteen digits.
_NOT_LEFT_AS_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|\d{16}")


def filtered_hands(db: Engine, filters: Filters) -> Iterator[Hand]:
    """The oldest first."""
    with db.connect() as connection:
        query = select(hands.c.ref).where(*passing(connection, filters)).order_by(hands.c.played_at, hands.c.id)
        for refs in connection.scalars(query.execution_options(yield_per=1000)).partitions():
            loaded = log.live_hands(connection, refs)
            yield from (loaded[ref] for ref in refs if ref in loaded)


def masked(played: Iterable[Hand]) -> Iterator[Hand]:
    """Each player gets one made-up name throughout. The free text of a hand, which may name people, is dropped."""
    names: dict[tuple[str, str], str] = {}
    for hand in played:
        seats = []
        for index, seat in enumerate(hand.seats, 1):
            if seat.anonymous and not seat.hero:
                name = f"Seat {index}"
            else:
                name = names.setdefault((hand.site, seat.account or seat.name), f"Player {len(names) + 1}")
            seats.append(seat._replace(name=name, account=""))
        yield replace(hand, seats=tuple(seats), table="", tournament=hand.tournament and "masked", details={})


def write_phh(played: Iterable[Hand], file: BinaryIO) -> int:
    """Each writer returns how many hands or rows it wrote."""
    written = 0
    for section in sections(played):
        file.write(section.encode())
        written += 1
    return written


def write_csv(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> int:
    """With the byte-order mark that spreadsheets need, and an apostrophe before text that they would act on."""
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


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _NOT_LEFT_AS_TEXT.match(cell) else cell
