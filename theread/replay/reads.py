"""The reads: each decision's posterior and equity, for the live hands that the current model has not read."""

from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, Engine, Select, select

from theread.replay import facts
from theread.replay.batches import count, payload_batches, store_reading
from theread.replay.models import current_model
from theread.replay.progress import Progress, silent
from theread.replay.read_rows import Reading, read_batch
from theread.replay.workers import few_collections, in_order
from theread.store import checkpoints, log
from theread.store.schema import decisions, hands, reads

BATCH = 250  # hands to a transaction


class ReplayResult(NamedTuple):
    hands: int
    decisions: int


@few_collections()
def replay(db: Engine, rebuild: bool = False, workers: int | str = 1, progress: Progress = silent) -> ReplayResult:
    """Returns what this run read. ``rebuild`` first throws away every projection."""
    if rebuild:
        facts.discard(db)
    facts.catch_up(db, progress)
    model = current_model(db)
    with db.connect() as connection:
        total, heroes = count_unread(connection, model.name), log.named_heroes(connection)
    read = written = 0
    if total:
        progress("Reading ranges", 0, total)
    batches = payload_batches(db, lambda connection, after: _unread(connection, model.name, after), BATCH)
    for reading in in_order(partial(read_batch, model, heroes), batches, workers):
        with facts.changing(db) as connection:
            if log.named_heroes(connection) != heroes:  # other cards may be known now; the next replay reads on
                break
            written += _store(connection, model.name, reading)
        read += len(reading)
        progress("Reading ranges", read, max(total, read))
    return ReplayResult(read, written)


def count_unread(connection: Connection, model: str) -> int:
    return count(connection, _unread(connection, model))


def _unread(connection: Connection, model: str, after: int = 0) -> Select[int]:
    after = max(after, checkpoints.position(connection, "reads", model))
    done = select(reads.c.hand_ref).where(reads.c.hand_ref == hands.c.ref, reads.c.model == model).exists()
    return select(hands.c.ref).where(hands.c.ref > after, ~done)


def _store(connection: Connection, model: str, reading: Reading) -> int:
    written = store_reading(connection, reading, decisions, reads, model)
    waiting = connection.scalar(_unread(connection, model).order_by(hands.c.ref).limit(1))
    checkpoints.advance(connection, "reads", model, waiting - 1 if waiting else log.last_position(connection))
    return written
