"""What the range model makes of each decision."""

from sqlalchemy import BigInteger, Column, Double, Integer, SmallInteger, Table, Text

from theread.store.schema.columns import Serial, key, metadata, required

# The hands that replay has read, and with which model.
reads = Table("reads", metadata, key("hand_ref", Serial), required("model", Text))

WHOLE = 1_000_000  # a range's shares are stored in millionths, at under half the size of a float
CATEGORY_COLUMNS = (
    "premium", "strong", "medium", "speculative", "weak_broadway", "suited_gappers", "trash_broadway", "garbage",
)  # fmt: skip

HOLDING_COLUMNS = ("value", "draw", "air")  # after the flop
SHARE_COLUMNS = CATEGORY_COLUMNS + HOLDING_COLUMNS

decisions = Table(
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
    *(Column(name, Integer) for name in SHARE_COLUMNS),  # the actor's posterior after acting; hold'em only
    sqlite_with_rowid=False,
)
