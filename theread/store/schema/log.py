"""The event log, and how far each projection has followed it."""

from sqlalchemy import BigInteger, Column, SmallInteger, Table, Text, UniqueConstraint

from theread.store.schema.columns import Serial, key, metadata, required

events = Table(
    "events",
    metadata,
    key("seq", Serial),
    required("name", Text),
    required("version", SmallInteger),
    required("subject", Text),  # what the event is about: a hand's id, an import
    required("key", Text),  # with the subject, the idempotency key
    required("recorded_at", Text),
    required("payload", Text),  # JSON
    Column("source", Text),  # a hand's own text, so that a better importer can read it again
    UniqueConstraint("subject", "key", name="uq_events_subject_key"),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    key("projection", Text),
    required("position", BigInteger),  # the last event that the projection has dealt with
    required("model", Text),  # what made its rows
)
