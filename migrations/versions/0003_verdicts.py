"""What the solver's grades hold beyond the first ones.

The log is untouched. Stored grades are of an older version, so they are worked out again when they are next needed.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("grades", sa.Column("verdict", sa.Text()))
    for name in ("sizing", "missed", "amount", "best_amount", "baseline", "against", "invested"):
        op.add_column("grades", sa.Column(name, sa.Double()))
    op.add_column("grades", sa.Column("opponents", sa.SmallInteger()))
    op.add_column("grades", sa.Column("bet", sa.Double()))
    for name in ("line", "holding", "exploit", "record"):
        op.add_column("grades", sa.Column(name, sa.Text()))
