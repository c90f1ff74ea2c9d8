"""What each stored decision was worth, worked out on request."""

from sqlalchemy import BigInteger, Boolean, Double, SmallInteger, Table, Text

from theread.store.schema.columns import key, metadata, required

# The seats whose decisions have been valued, and with which model.
valued_seats = Table(
    "valued_seats",
    metadata,
    key("hand_ref", BigInteger),
    key("seat", SmallInteger),
    required("model", Text),
    sqlite_with_rowid=False,
)

# After the key, the fields of train.terms.Graded.
grades = Table(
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
    sqlite_with_rowid=False,
)
