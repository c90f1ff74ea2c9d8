"""The tables. `events` is the truth; all the others can be rebuilt from it. Money is in the units of `money`."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    text,
)

REVISION = "0001"  # the Alembic revision that these tables are at

metadata = MetaData()
_Sorted = Text().with_variant(Text(collation="C"), "postgresql")  # in the same order in every database
_Serial = BigInteger().with_variant(Integer(), "sqlite")  # only INTEGER makes a SQLite key the row's own id


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


events = Table(
    "events",
    metadata,
    _key("seq", _Serial),
    _required("name", Text),
    _required("version", SmallInteger),
    _required("subject", Text),  # what the event is about: a hand's id, an import
    _required("key", Text),  # with the subject, the idempotency key
    _required("recorded_at", Text),
    _required("payload", Text),  # JSON
    Column("source", Text),  # a hand's own text, so that a better importer can read it again
    UniqueConstraint("subject", "key", name="uq_events_subject_key"),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    _key("projection", Text),
    _required("position", BigInteger),  # the last event that the projection has dealt with
    _required("model", Text),  # what made its rows
)

imports = Table(
    "imports",
    metadata,
    _key("id", Integer),
    _required("label", Text),
    _required("started_at", Text),
    _required("imported", Integer),
    _required("duplicates", Integer),
    _required("skipped", Integer),
    _required("refused", Integer),
    _required("state", Text),  # "unfinished", "done" or "withdrawn"
)

# Which live imports supplied which copies of which hands.
supplies = Table(
    "supplies",
    metadata,
    _key("hand_ref", BigInteger),
    _key("copy", BigInteger),  # the seq of a hand-recorded event
    _key("import_id", Integer),
    sqlite_with_rowid=False,
)

hands = Table(
    "hands",
    metadata,
    _key("ref", _Serial),  # the seq of the hand's first copy: rising keys keep a large import quick; never shown
    _required("id", _Sorted),
    _required("site", Text),
    _required("number", Text),
    _required("played_at", _Sorted),  # UTC in ISO form, or empty
    _required("game", Text),
    _required("betting", Text),
    _required("currency", Text),
    _required("money", Text),  # amounts may be summed only where this is the same: identity.money_name
    _required("stake", Text),  # such as "NL 0.05/0.10 USD"
    _required("big_blind", BigInteger),
    _required("tournament", Boolean),
    _required("simulated", Boolean),
    _required("players", SmallInteger),
    _required("table_size", SmallInteger),  # the chairs, or the players where the file does not say
    _required("pot", BigInteger),
    _required("pot_bb", Double),
    _required("pot_type", Text),
    Column("rake", BigInteger),
    _required("board", Text),
    _required("showdown", Boolean),
    _required("unclaimed", Boolean),  # the file deals cards to "you", and does not say who that is
    UniqueConstraint("id", name="uq_hands_id"),
    Index("ix_hands_played_at", "played_at", "id"),
    Index("ix_hands_unclaimed", "ref", sqlite_where=text("unclaimed = 1"), postgresql_where=text("unclaimed")),
)

players = Table(
    "players",
    metadata,
    _key("id", _Serial),  # identity.player_id
    _required("site", Text),
    _required("name", _Sorted),
    _required("named_at", _Sorted),  # where names can change, the time of the hand that the name is from
    _required("pool", Boolean),  # stands for all the anonymous seats of a site and stake
    _required("simulated", Boolean),
)

seats = Table(
    "seats",
    metadata,
    _key("hand_ref", BigInteger),
    _key("seat", SmallInteger),
    _required("player_id", BigInteger),
    _required("name", _Sorted),  # as the file spells it
    _required("position", Text),
    _required("cards", Text),  # highest first in the community-card games
    _required("hero", Boolean),  # the file was written from this seat
    _required("showdown", Boolean),
    Column("stack_bb", Double),
    Column("net", BigInteger),
    Column("net_bb", Double),
    _required("luck", BigInteger),  # the net, less its all-in EV
    _required("luck_bb", Double),
    _required("chances", Integer),  # one bit for each of statistics.RATES: the player had the chance
    _required("taken", Integer),  # the same bits: the player took it
    _required("aggressive", SmallInteger),  # postflop bets and raises
    _required("calls", SmallInteger),  # postflop
    Index("ix_seats_player", "player_id", "hand_ref"),
    Index("ix_seats_hero", "player_id", sqlite_where=text("hero = 1"), postgresql_where=text("hero")),
    sqlite_with_rowid=False,
)

# What the user has said. These outlive the hands and players that they are about, which may be imported again.
heroes = Table("heroes", metadata, _key("player_id", _Serial))
links = Table("links", metadata, _key("player_id", _Serial), _required("person", BigInteger))  # whose name is used
notes = Table("notes", metadata, _key("hand_id", _Sorted), _required("note", Text))
tags = Table("tags", metadata, _key("hand_id", _Sorted), _key("tag", _Sorted))

# The hands that replay has read, and with which model.
reads = Table("reads", metadata, _key("hand_ref", _Serial), _required("model", Text))

WHOLE = 1_000_000  # a range's shares are stored in millionths, at under half the size of a float
CATEGORY_COLUMNS = (
    "premium", "strong", "medium", "speculative", "weak_broadway", "suited_gappers", "trash_broadway", "garbage",
)  # fmt: skip

SHARE_COLUMNS = CATEGORY_COLUMNS

decisions = Table(
    "decisions",
    metadata,
    _key("hand_ref", BigInteger),
    _key("idx", SmallInteger),
    _required("seat", SmallInteger),
    _required("street", SmallInteger),
    _required("action", Text),
    _required("line", Text),
    _required("amount_bb", Double),
    _required("pot_bb", Double),
    _required("required_equity", Double),
    Column("equity", Double),  # against the opponents' posteriors
    Column("equity_stderr", Double),  # 0 where exact
    Column("equity_random", Double),
    *(Column(name, Integer) for name in SHARE_COLUMNS),  # the actor's posterior after acting; hold'em only
    sqlite_with_rowid=False,
)
