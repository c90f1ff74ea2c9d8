"""The tables. `events` is the truth, and all the others can be rebuilt from it."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Text,
    UniqueConstraint,
    text,
)

metadata = MetaData()
Sorted = Text().with_variant(Text(collation="C"), "postgresql")  # It sorts in the same order in every database.
Serial = BigInteger().with_variant(Integer(), "sqlite")  # Only INTEGER makes a SQLite key the row's own id.


def key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


events = sa.Table(
    "events",
    metadata,
    key("seq", Serial),
    required("name", Text),
    required("version", SmallInteger),
    required("subject", Text),  # The event is about this, such as a hand's id or an import.
    required("key", Text),  # The subject and the key together are the idempotency key.
    required("recorded_at", Text),
    required("payload", Text),  # JSON
    Column("source", Text),  # A hand keeps its own text, so that a better importer can read it again.
    UniqueConstraint("subject", "key", name="uq_events_subject_key"),
)

checkpoints = sa.Table(
    "checkpoints",
    metadata,
    key("projection", Text),
    required("position", BigInteger),  # The projection has dealt with the events up to this one.
    required("model", Text),  # This made its rows.
)

imports = sa.Table(
    "imports",
    metadata,
    key("id", Integer),
    required("label", Text),
    required("started_at", Text),
    required("imported", Integer),
    required("duplicates", Integer),
    required("skipped", Integer),
    required("refused", Integer),
    required("state", Text),  # "unfinished", "done", "withdrawing" or "withdrawn"
    Column("origin", Text, nullable=False, server_default=""),  # This digest of its paths tells when it is run again.
    Column("run", BigInteger, nullable=False, server_default="0"),  # the seq of the event that last started it
    Column("reading", Integer, nullable=False, server_default="1"),  # the importers' version when it began
    Column("summaries", Integer, nullable=False, server_default="0"),  # It stored so many tournament summaries.
)

# A row counts an import's refusals of one kind, and holds the first of them.
reasons = sa.Table(
    "reasons",
    metadata,
    key("import_id", Integer),
    key("kind", Sorted),
    required("refused", Integer),
    required("file", Text),
    required("line", BigInteger),
    required("reason", Text),
)

# A row says that a text which gives this id is of a hand that was stored under another before it was corrected.
kept_ids = sa.Table("kept_ids", metadata, key("id", Sorted), required("kept", Sorted))

# A site's zone holds from this ref up to the next row's. Only while it is being changed is there any row but that of 0.
zones = sa.Table("zones", metadata, key("site", Text), key("since", BigInteger), required("zone", Text))

# A row says that a live import supplied a copy of a hand.
supplies = sa.Table(
    "supplies",
    metadata,
    key("hand_ref", BigInteger),
    key("copy", BigInteger),  # the seq of a hand-recorded event
    key("import_id", Integer),
    sqlite_with_rowid=False,
)

hands = sa.Table(
    "hands",
    metadata,
    key("ref", Serial),  # This is the seq of the hand's first copy, since rising keys keep a large import quick.
    required("id", Sorted),
    required("site", Text),
    required("number", Text),
    required("played_at", Sorted),  # It is in ISO form or empty, and in UTC unless `local_time` is set.
    required("game", Text),
    required("betting", Text),
    required("currency", Text),
    required("money", Text),  # Amounts may be summed only where this is the same; see identity.money_name.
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
    required("unclaimed", Boolean),  # The file deals cards to "you", and does not say who that is.
    Column("local_time", Boolean, nullable=False, server_default=sa.false()),  # No file or setting gives a zone.
    UniqueConstraint("id", name="uq_hands_id"),
    Index("ix_hands_local_time", "site", sqlite_where=text("local_time = 1"), postgresql_where=text("local_time")),
    Index("ix_hands_played_at", "played_at", "id"),
    Index("ix_hands_unclaimed", "ref", sqlite_where=text("unclaimed = 1"), postgresql_where=text("unclaimed")),
)

players = sa.Table(
    "players",
    metadata,
    key("id", Serial),  # identity.player_id
    required("site", Text),
    required("name", Sorted),
    required("named_at", Sorted),  # Where names can change, this is the time of the hand that gave the name.
    required("pool", Boolean),  # A pool stands for all the anonymous seats of a site and stake.
    required("simulated", Boolean),
)

seats = sa.Table(
    "seats",
    metadata,
    key("hand_ref", BigInteger),
    key("seat", SmallInteger),
    required("player_id", BigInteger),
    required("name", Sorted),  # as the file spells it
    required("position", Text),
    required("cards", Text),  # highest first in the community-card games
    required("hero", Boolean),  # The file was written from this seat.
    Column("net", BigInteger),
    Index("ix_seats_player", "player_id", "hand_ref"),
    Index("ix_seats_hero", "player_id", sqlite_where=text("hero = 1"), postgresql_where=text("hero")),
    sqlite_with_rowid=False,
)

# A kind is what many hands have in common, so that `blocks` needs one number for it.
kinds = sa.Table(
    "kinds",
    metadata,
    key("id", Serial),  # a hash of the rest
    *(required(name, Text) for name in ("site", "game", "betting", "stake", "money")),
    required("table_size", SmallInteger),
    required("tournament", Boolean),
    required("simulated", Boolean),
)

# A row holds three Parquet files, which hands.blocks describes.
blocks = sa.Table(
    "blocks",
    metadata,
    key("block", BigInteger),
    required("digest", Text),  # of the three
    *(required(name, LargeBinary) for name in ("hands", "seats", "steps")),
    Index("ix_blocks_digest", "block", "digest"),  # Every report reads these two, and so need not touch the rows.
)

# What the user has said outlives the hands and players that it is about, which may be imported again.
heroes = sa.Table("heroes", metadata, key("player_id", Serial))
links = sa.Table("links", metadata, key("player_id", Serial), required("person", BigInteger))
notes = sa.Table("notes", metadata, key("hand_id", Sorted), required("note", Text))
tags = sa.Table("tags", metadata, key("hand_id", Sorted), key("tag", Sorted))

# A summary's row stays when its imports are withdrawn, since the log holds its text only once.
summaries = sa.Table(
    "summaries",
    metadata,
    key("key", Sorted),
    required("site", Text),
    required("number", Sorted),
    required("report", Text),  # JSON, of an importers.tournaments.report.Report
    Index("ix_summaries_number", "number"),
)
summary_supplies = sa.Table("summary_supplies", metadata, key("key", Sorted), key("import_id", Integer))

# A row ties a hand to its tournament. The last three columns are those of importers.tournaments.in_hands.Said.
tournament_hands = sa.Table(
    "tournament_hands",
    metadata,
    key("hand_ref", Serial),
    required("site", Text),
    required("number", Sorted),
    Column("chips", BigInteger),  # the sum of the stacks
    required("busted", Integer),  # This has a bit for each seat that ended the hand with no chips.
    *(required(name, Text) for name in ("terms", "turn", "heads")),
    Index("ix_tournament_hands_number", "number"),
)
tournament_entries = sa.Table(
    "tournament_entries", metadata, key("site", Text), key("number", Sorted), required("said", Text)
)
prize_structures = sa.Table("prize_structures", metadata, key("name", Sorted), required("prizes", Text))

# A row says that replay has read a hand, and with which model.
reads = sa.Table("reads", metadata, key("hand_ref", Serial), required("model", Text))

CATEGORY_COLUMNS = (
    "premium", "strong", "medium", "speculative", "weak_broadway", "suited_gappers", "trash_broadway", "garbage",
)  # fmt: skip

HOLDING_COLUMNS = ("value", "draw", "air")  # after the flop
SHARE_COLUMNS = CATEGORY_COLUMNS + HOLDING_COLUMNS

decisions = sa.Table(
    "decisions",
    metadata,
    key("hand_ref", BigInteger),
    key("idx", SmallInteger),
    required("seat", SmallInteger),
    required("street", SmallInteger),
    required("action", Text),
    required("line", Text),
    required("amount_bb", Double),
    required("pot_bb", Double),
    required("required_equity", Double),
    Column("equity", Double),  # against the opponents' posteriors
    Column("equity_stderr", Double),  # 0 where exact
    Column("equity_random", Double),
    *(Column(name, Integer) for name in SHARE_COLUMNS),  # In hold'em, the actor's range in millionths.
    sqlite_with_rowid=False,
)

# A row says that a seat's decisions have been valued, and with which model.
valued_seats = sa.Table(
    "valued_seats",
    metadata,
    key("hand_ref", BigInteger),
    key("seat", SmallInteger),
    required("model", Text),
    sqlite_with_rowid=False,
)

# The columns between the key and `record` are those of grading.answers.encode_graded.
grades = sa.Table(
    "grades",
    metadata,
    key("hand_ref", BigInteger),
    key("seat", SmallInteger),
    key("idx", SmallInteger),
    required("equity", Double),
    required("required_equity", Double),
    required("position", Text),
    required("in_position", Boolean),
    required("street", SmallInteger),
    required("spr", Double),
    required("aggression", SmallInteger),
    required("facing_bet", Boolean),
    required("pot", Double),
    required("choice", Text),
    required("best", Text),
    required("correct", Boolean),
    required("loss", Double),
    Column("verdict", Text),
    *(
        Column(name, Double)
        for name in ("sizing", "missed", "amount", "best_amount", "baseline", "against", "invested")
    ),
    Column("opponents", SmallInteger),
    Column("bet", Double),
    *(Column(name, Text) for name in ("line", "holding", "exploit")),
    Column("record", Text),  # An inaccuracy or a mistake has the line that `theread grade --json` would print for it.
    sqlite_with_rowid=False,
)

# A row says that the bot has sat in a hand, and which version of it did.
bot_hands = sa.Table("bot_hands", metadata, key("hand_ref", Serial), required("bot", Text))

bot_decisions = sa.Table(
    "bot_decisions",
    metadata,
    key("hand_ref", BigInteger),
    key("idx", SmallInteger),
    required("seat", SmallInteger),
    required("street", SmallInteger),
    required("played", Text),
    required("choice", Text),
    required("choice_bb", Double),
    required("agrees", Boolean),
    required("pot_bb", Double),
    required("ev_difference_bb", Double),
    required("options", Text),  # JSON, from bot.replay.encode_option for each legal action
    sqlite_with_rowid=False,
)


# These rows take hours to work out for a large database, and follow from a hand and a model, whatever the facts say.
OF_A_MODEL = (reads, decisions, valued_seats, grades, bot_hands, bot_decisions)

REVISION = "0005"  # These tables are at this Alembic revision.
# The rows of these tables are worked out from one hand, and so go when it changes or is withdrawn.
OF_A_HAND = tuple(table for table in metadata.tables.values() if "hand_ref" in table.c and table is not supplies)
