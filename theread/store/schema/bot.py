"""What the bot would have done in the stored hands."""

from sqlalchemy import BigInteger, Boolean, Double, SmallInteger, Table, Text

from theread.store.schema.columns import Serial, key, metadata, required

# The hands that the bot has sat in, and which version of it.
bot_hands = Table("bot_hands", metadata, key("hand_ref", Serial), required("bot", Text))

bot_decisions = Table(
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
    required("options", Text),  # JSON: the fields of bot.advice.Option, for each legal action
    sqlite_with_rowid=False,
)
