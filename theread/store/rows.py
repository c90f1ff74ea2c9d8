"""Many rows at once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import Connection, Table

Row: TypeAlias = tuple[Any, ...]  # every column of its table, in order
Item = TypeVar("Item")


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row], skip_known: bool = False) -> None:
    """Straight through the driver: SQLAlchemy's work on each row would double the time of an import."""
    if rows:
        marks = ", ".join(["?" if connection.dialect.paramstyle == "qmark" else "%s"] * len(table.columns))
        columns = ", ".join(f'"{column.name}"' for column in table.columns)
        conflict = " ON CONFLICT DO NOTHING" if skip_known else ""
        connection.exec_driver_sql(f"INSERT INTO {table.name} ({columns}) VALUES ({marks}){conflict}", list(rows))


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
