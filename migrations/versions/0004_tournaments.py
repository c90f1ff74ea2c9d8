"""Tournaments: their summaries, what their hands say of them, and what the user enters.

The log is untouched. The facts are of an older version, so they are worked out again, and that groups the stored hands.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Sorted = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("imports", sa.Column("summaries", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "summaries",
        sa.Column("key", Sorted, primary_key=True),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("number", Sorted, nullable=False),
        sa.Column("report", sa.Text(), nullable=False),
    )
    op.create_index("ix_summaries_number", "summaries", ["number"])
    op.create_table(
        "summary_supplies",
        sa.Column("key", Sorted, primary_key=True),
        sa.Column("import_id", sa.Integer(), primary_key=True, autoincrement=False),
    )
    op.create_table(
        "tournament_hands",
        sa.Column("hand_ref", Serial, primary_key=True, autoincrement=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("number", Sorted, nullable=False),
        sa.Column("chips", sa.BigInteger()),
        sa.Column("busted", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("terms", "turn", "heads")),
    )
    op.create_index("ix_tournament_hands_number", "tournament_hands", ["number"])
    op.create_table(
        "tournament_entries",
        sa.Column("site", sa.Text(), primary_key=True),
        sa.Column("number", Sorted, primary_key=True),
        sa.Column("said", sa.Text(), nullable=False),
    )
    op.create_table(
        "prize_structures", sa.Column("name", Sorted, primary_key=True), sa.Column("prizes", sa.Text(), nullable=False)
    )
