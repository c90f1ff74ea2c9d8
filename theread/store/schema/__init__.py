"""The tables. `events` is the truth; all the others can be rebuilt from it."""

from theread.store.schema import bot, values
from theread.store.schema.columns import metadata
from theread.store.schema.facts import (
    hands,
    heroes,
    imports,
    kinds,
    ledger,
    links,
    notes,
    players,
    seats,
    supplies,
    tags,
)
from theread.store.schema.log import checkpoints, events
from theread.store.schema.reads import CATEGORY_COLUMNS, HOLDING_COLUMNS, SHARE_COLUMNS, WHOLE, decisions, reads

__all__ = [
    "CATEGORY_COLUMNS",
    "HOLDING_COLUMNS",
    "OF_A_HAND",
    "REVISION",
    "SHARE_COLUMNS",
    "WHOLE",
    "bot",
    "checkpoints",
    "decisions",
    "events",
    "hands",
    "heroes",
    "imports",
    "kinds",
    "ledger",
    "links",
    "metadata",
    "notes",
    "players",
    "reads",
    "seats",
    "supplies",
    "tags",
    "values",
]

REVISION = "0001"  # the Alembic revision that these tables are at
# Rows that are worked out from one hand, and so go when it changes or is withdrawn.
OF_A_HAND = tuple(table for table in metadata.tables.values() if "hand_ref" in table.c and table is not supplies)
