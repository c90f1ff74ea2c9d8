"""The event log and its projections."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_SORTED = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "bot_decisions",
        sa.Column("hand_ref", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("idx", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("seat", sa.SmallInteger(), nullable=False),
        sa.Column("street", sa.SmallInteger(), nullable=False),
        sa.Column("played", sa.Text(), nullable=False),
        sa.Column("choice", sa.Text(), nullable=False),
        sa.Column("choice_bb", sa.Double(), nullable=False),
        sa.Column("agrees", sa.Boolean(), nullable=False),
        sa.Column("pot_bb", sa.Double(), nullable=False),
        sa.Column("ev_difference_bb", sa.Double(), nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("hand_ref", "idx"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "bot_hands",
        sa.Column("hand_ref", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("bot", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("hand_ref"),
    )
    op.create_table(
        "checkpoints",
        sa.Column("projection", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("projection"),
    )
    op.create_table(
        "decisions",
        sa.Column("hand_ref", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("idx", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("seat", sa.SmallInteger(), nullable=False),
        sa.Column("street", sa.SmallInteger(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("line", sa.Text(), nullable=False),
        sa.Column("amount_bb", sa.Double(), nullable=False),
        sa.Column("pot_bb", sa.Double(), nullable=False),
        sa.Column("required_equity", sa.Double(), nullable=False),
        sa.Column("equity", sa.Double(), nullable=True),
        sa.Column("equity_stderr", sa.Double(), nullable=True),
        sa.Column("equity_random", sa.Double(), nullable=True),
        sa.Column("premium", sa.Integer(), nullable=True),
        sa.Column("strong", sa.Integer(), nullable=True),
        sa.Column("medium", sa.Integer(), nullable=True),
        sa.Column("speculative", sa.Integer(), nullable=True),
        sa.Column("weak_broadway", sa.Integer(), nullable=True),
        sa.Column("suited_gappers", sa.Integer(), nullable=True),
        sa.Column("trash_broadway", sa.Integer(), nullable=True),
        sa.Column("garbage", sa.Integer(), nullable=True),
        sa.Column("value", sa.Integer(), nullable=True),
        sa.Column("draw", sa.Integer(), nullable=True),
        sa.Column("air", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("hand_ref", "idx"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "events",
        sa.Column("seq", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.SmallInteger(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("payload", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("subject", "key", name="uq_events_subject_key"),
    )
    op.create_table(
        "grades",
        sa.Column("hand_ref", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("seat", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("idx", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("equity", sa.Double(), nullable=False),
        sa.Column("required_equity", sa.Double(), nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("in_position", sa.Boolean(), nullable=False),
        sa.Column("street", sa.SmallInteger(), nullable=False),
        sa.Column("spr", sa.Double(), nullable=False),
        sa.Column("aggression", sa.SmallInteger(), nullable=False),
        sa.Column("facing_bet", sa.Boolean(), nullable=False),
        sa.Column("pot", sa.Double(), nullable=False),
        sa.Column("choice", sa.Text(), nullable=False),
        sa.Column("best", sa.Text(), nullable=False),
        sa.Column("correct", sa.Boolean(), nullable=False),
        sa.Column("loss", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("hand_ref", "seat", "idx"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "hands",
        sa.Column("ref", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("id", _SORTED, nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("played_at", _SORTED, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("betting", sa.Text(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("money", sa.Text(), nullable=False),
        sa.Column("stake", sa.Text(), nullable=False),
        sa.Column("big_blind", sa.BigInteger(), nullable=False),
        sa.Column("tournament", sa.Boolean(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("players", sa.SmallInteger(), nullable=False),
        sa.Column("table_size", sa.SmallInteger(), nullable=False),
        sa.Column("pot", sa.BigInteger(), nullable=False),
        sa.Column("pot_bb", sa.Double(), nullable=False),
        sa.Column("pot_type", sa.Text(), nullable=False),
        sa.Column("rake", sa.BigInteger(), nullable=True),
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("showdown", sa.Boolean(), nullable=False),
        sa.Column("unclaimed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("ref"),
        sa.UniqueConstraint("id", name="uq_hands_id"),
    )
    op.create_index("ix_hands_played_at", "hands", ["played_at", "id"], unique=False)
    op.create_index(
        "ix_hands_unclaimed",
        "hands",
        ["ref"],
        unique=False,
        sqlite_where=sa.text("unclaimed = 1"),
        postgresql_where=sa.text("unclaimed"),
    )
    op.create_table(
        "heroes",
        sa.Column("player_id", _SERIAL, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("player_id"),
    )
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.Column("imported", sa.Integer(), nullable=False),
        sa.Column("duplicates", sa.Integer(), nullable=False),
        sa.Column("skipped", sa.Integer(), nullable=False),
        sa.Column("refused", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "kinds",
        sa.Column("id", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("betting", sa.Text(), nullable=False),
        sa.Column("stake", sa.Text(), nullable=False),
        sa.Column("money", sa.Text(), nullable=False),
        sa.Column("table_size", sa.SmallInteger(), nullable=False),
        sa.Column("tournament", sa.Boolean(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "ledger",
        sa.Column("name", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("block", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("changed", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", "block"),
    )
    op.create_table(
        "links",
        sa.Column("player_id", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("person", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("player_id"),
    )
    op.create_table(
        "notes",
        sa.Column("hand_id", _SORTED, autoincrement=False, nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("hand_id"),
    )
    op.create_table(
        "players",
        sa.Column("id", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("name", _SORTED, nullable=False),
        sa.Column("named_at", _SORTED, nullable=False),
        sa.Column("pool", sa.Boolean(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "reads",
        sa.Column("hand_ref", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("hand_ref"),
    )
    op.create_table(
        "seats",
        sa.Column("hand_ref", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("seat", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("name", _SORTED, nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("cards", sa.Text(), nullable=False),
        sa.Column("hero", sa.Boolean(), nullable=False),
        sa.Column("net", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("hand_ref", "seat"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_seats_hero",
        "seats",
        ["player_id"],
        unique=False,
        sqlite_where=sa.text("hero = 1"),
        postgresql_where=sa.text("hero"),
    )
    op.create_index("ix_seats_player", "seats", ["player_id", "hand_ref"], unique=False)
    op.create_table(
        "supplies",
        sa.Column("hand_ref", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("copy", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("import_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("hand_ref", "copy", "import_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tags",
        sa.Column("hand_id", _SORTED, autoincrement=False, nullable=False),
        sa.Column("tag", _SORTED, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("hand_id", "tag"),
    )
    op.create_table(
        "valued_seats",
        sa.Column("hand_ref", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("seat", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("hand_ref", "seat"),
        sqlite_with_rowid=False,
    )
