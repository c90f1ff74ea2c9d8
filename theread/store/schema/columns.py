"""What every table is made of."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Integer,
    MetaData,
    Text,
)

metadata = MetaData()
Sorted = Text().with_variant(Text(collation="C"), "postgresql")  # in the same order in every database
Serial = BigInteger().with_variant(Integer(), "sqlite")  # only INTEGER makes a SQLite key the row's own id


def key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)
