"""The reads: a summary of the actor's posterior, and their equity, at each decision of the live hands."""

from functools import partial
from itertools import count
from typing import NamedTuple

from sqlalchemy import Engine, select

from theread.hands import facts
from theread.hands.fits import current_model
from theread.hands.tables import Tables
from theread.poker.hand import Hand
from theread.progress import Progress, silent
from theread.ranges.model import RangeModel
from theread.ranges.reading import Summary, summarise
from theread.store import projection, rows
from theread.store.projection import Computed, Key, Projection
from theread.store.rows import Row
from theread.store.schema import SHARE_COLUMNS, decisions, reads
from theread.store.workers import few_collections

BATCH = 250  # hands to a transaction
_CHECKPOINT = "reads"


class ReplayResult(NamedTuple):
    hands: int
    decisions: int


@few_collections()
def replay(db: Engine, rebuild: bool = False, workers: int | str = 1, progress: Progress = silent) -> ReplayResult:
    """Read the hands that the current model has not, and count them. ``rebuild`` first throws away every projection."""
    if rebuild:
        facts.discard(db)
    facts.catch_up(db, progress)
    model = current_model(db)
    done = projection.run(db, _projection(model), partial(read_batch, model), facts.changing, workers, progress)
    return ReplayResult(done.keys, done.rows)


def unread_count(db: Engine) -> int:
    model = current_model(db)
    with db.connect() as connection:
        tables, start = Tables(connection), projection.position(connection, _CHECKPOINT, model.name)
        read = select(reads.c.hand_ref).where(reads.c.hand_ref > start, reads.c.model == model.name)
        return int(tables.one(f"SELECT count(*) FROM {tables.hands} WHERE ref > {start}")) - rows.count(
            connection, read
        )


def read_batch(model: RangeModel, hands: dict[Key, Hand]) -> Computed:
    found = summarise(list(hands.values()), model)
    return Computed({key: list(map(_row, count(), summaries)) for key, summaries in zip(hands, found, strict=True)})


def _projection(model: RangeModel) -> Projection:
    return Projection(decisions, reads, model.name, "Reading ranges", BATCH, checkpoint=_CHECKPOINT)


def _row(index: int, summary: Summary) -> Row:
    decision, equity, shares = summary
    spot = decision.spot
    return (
        index, spot.seat, spot.street, decision.action, decision.line, decision.amount, spot.pot, spot.required_equity,
        *equity, *shares, *[None] * (len(SHARE_COLUMNS) - len(shares)),
    )  # fmt: skip
