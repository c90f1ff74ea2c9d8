"""All that the log says without a model. Money is in the units of `money`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from theread.store.schema.columns import Serial, Sorted, key, metadata, required

imports = Table(
    "imports",
    metadata,
    key("id", Integer),
    required("label", Text),
    required("started_at", Text),
    required("imported", Integer),
    required("duplicates", Integer),
    required("skipped", Integer),
    required("refused", Integer),
    required("state", Text),  # "unfinished", "done" or "withdrawn"
)

# Which live imports supplied which copies of which hands.
supplies = Table(
    "supplies",
    metadata,
    key("hand_ref", BigInteger),
    key("copy", BigInteger),  # the seq of a hand-recorded event
    key("import_id", Integer),
    sqlite_with_rowid=False,
)

hands = Table(
    "hands",
    metadata,
    key("ref", Serial),  # the seq of the hand's first copy: rising keys keep a large import quick; never shown
    required("id", Sorted),
    required("site", Text),
    required("number", Text),
    required("played_at", Sorted),  # UTC in ISO form, or empty
    required("game", Text),
    required("betting", Text),
    required("currency", Text),
    required("money", Text),  # amounts may be summed only where this is the same: identity.money_name
    required("stake", Text),  # such as "NL 0.05/0.10 USD"
    required("big_blind", BigInteger),
    required("tournament", Boolean),
    required("simulated", Boolean),
    required("players", SmallInteger),
    required("table_size", SmallInteger),  # the chairs, or the players where the file does not say
    required("pot", BigInteger),
    required("pot_bb", Double),
    required("pot_type", Text),
    Column("rake", BigInteger),
    required("board", Text),
    required("showdown", Boolean),
    required("unclaimed", Boolean),  # the file deals cards to "you", and does not say who that is
    UniqueConstraint("id", name="uq_hands_id"),
    Index("ix_hands_played_at", "played_at", "id"),
    Index("ix_hands_unclaimed", "ref", sqlite_where=text("unclaimed = 1"), postgresql_where=text("unclaimed")),
)

players = Table(
    "players",
    metadata,
    key("id", Serial),  # identity.player_id
    required("site", Text),
    required("name", Sorted),
    required("named_at", Sorted),  # where names can change, the time of the hand that the name is from
    required("pool", Boolean),  # stands for all the anonymous seats of a site and stake
    required("simulated", Boolean),
)

seats = Table(
    "seats",
    metadata,
    key("hand_ref", BigInteger),
    key("seat", SmallInteger),
    required("player_id", BigInteger),
    required("name", Sorted),  # as the file spells it
    required("position", Text),
    required("cards", Text),  # highest first in the community-card games
    required("hero", Boolean),  # the file was written from this seat
    Column("net", BigInteger),
    Index("ix_seats_player", "player_id", "hand_ref"),
    Index("ix_seats_hero", "player_id", sqlite_where=text("hero = 1"), postgresql_where=text("hero")),
    sqlite_with_rowid=False,
)

# What many hands have in common, so that the ledger needs one number for it.
kinds = Table(
    "kinds",
    metadata,
    key("id", Serial),  # a hash of the rest
    *(required(name, Text) for name in ("site", "game", "betting", "stake", "money")),
    required("table_size", SmallInteger),
    required("tournament", Boolean),
    required("simulated", Boolean),
)

ledger = Table(
    "ledger",
    metadata,
    key("name", Text),  # of a column in store.ledger
    key("block", BigInteger),
    required("changed", BigInteger),  # the facts' checkpoint when it was written
    required("data", LargeBinary),
)

# What the user has said. These outlive the hands and players that they are about, which may be imported again.
heroes = Table("heroes", metadata, key("player_id", Serial))
links = Table("links", metadata, key("player_id", Serial), required("person", BigInteger))  # whose name is used
notes = Table("notes", metadata, key("hand_id", Sorted), required("note", Text))
tags = Table("tags", metadata, key("hand_id", Sorted), key("tag", Sorted))
