"""Parquet blocks take the place of the ledger, and stored bets get their proper names.

The log is untouched. The facts are of an older version, so the blocks are filled when the database is next used.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

from theread.poker.lines import Aggression, bet_name

revision = "0005"
down_revision = "0004"
_PAGE = 20_000  # refs


def upgrade() -> None:
    op.drop_table("ledger")
    op.create_table(
        "blocks",
        sa.Column("block", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("digest", sa.Text(), nullable=False),
        *(sa.Column(name, sa.LargeBinary(), nullable=False) for name in ("hands", "seats", "steps")),
    )
    op.create_index("ix_blocks_digest", "blocks", ["block", "digest"])
    connection = op.get_bind()
    read = "SELECT hand_ref, idx, seat, street, action FROM decisions WHERE hand_ref >= :first AND hand_ref < :after"
    for first in range(0, (connection.scalar(sa.text("SELECT max(hand_ref) FROM decisions")) or 0) + 1, _PAGE):
        rows = connection.execute(sa.text(f"{read} ORDER BY hand_ref, idx"), {"first": first, "after": first + _PAGE})
        if named := [each for _, made in groupby(rows.all(), lambda row: row[0]) for each in _names(list(made))]:
            connection.execute(sa.text("UPDATE decisions SET line = :line WHERE hand_ref = :ref AND idx = :idx"), named)


def _names(made: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """The rows do not say who is all in, but anyone else who is still in acts on every street that has a bet."""
    last = None
    for place, (ref, index, seat, street, action) in enumerate(made):
        name = "bet"
        if action == "bet" and street:
            acts = [at for at, row in enumerate(made) if last and (row.seat, row.street) == (last.seat, street)]
            name = bet_name(street, seat, last, bool(acts) and acts[0] > place, bool(acts) and acts[0] < place)
            yield {"ref": ref, "idx": index, "line": name}
        if action in ("bet", "raise"):
            last = Aggression(seat, street, name)
