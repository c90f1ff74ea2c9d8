"""The runner of the projections that are worked out hand by hand, and the checkpoints of all projections.

The runner pages through the hands that are waiting, has workers compute their rows, and commits each page's rows
together with the marks that say they are done. A run that is stopped therefore loses one page at most.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Engine, Select, bindparam, delete, insert, select, update

from theread.poker.hand import Hand
from theread.progress import Progress
from theread.store import log
from theread.store.rows import Row, count, insert_rows
from theread.store.schema import checkpoints, hands
from theread.store.workers import in_order

Key: TypeAlias = tuple[int, ...]  # a hand's ref and, in a projection that goes seat by seat, a seat


@dataclass(frozen=True, slots=True)
class Projection:
    """A row of `marks` is a key and then the maker that did it. The rows of `rows` begin with the same key."""

    rows: sa.Table
    marks: sa.Table
    maker: str  # What another maker did is done again.
    stage: str  # Progress is reported under this name.
    batch: int  # hands to a transaction
    conditions: Sequence[ColumnElement[bool]] = ()  # A hand that fails one is never waiting.
    checkpoint: str = ""  # A checkpoint saves searching the hands that are done, and must be rewound when one changes.


class Computed(NamedTuple):
    rows: dict[Key, list[Row]]  # The rows lack their key's columns.
    counts: Mapping[str, int] = {}  # The run adds up whatever a projection counts along the way.


class Done(NamedTuple):
    keys: int
    rows: int
    counts: dict[str, int]


Compute: TypeAlias = Callable[[dict[Key, Hand]], Computed]
_Copies: TypeAlias = dict[int, set[int]]


def run(
    db: Engine,
    projection: Projection,
    compute: Compute,
    lock: Callable[[Engine], AbstractContextManager[Connection]],
    workers: int | str,
    progress: Progress,
    seats: Mapping[int, Sequence[int]] | None = None,
) -> Done:
    """Do every hand that is waiting or, given ``seats`` by ref, those seats in that order. Return what was stored.

    ``compute`` may run in another process. ``lock`` opens a write transaction in which the facts are up to date.
    """
    if seats is None:
        with db.connect() as connection:
            total, start = count_waiting(connection, projection), _start(connection, projection)
        refs = log.rising_refs(db, waiting(projection), start)
    else:
        total, refs = sum(map(len, seats.values())), iter(seats)

    def keys_of(page: log.Page) -> list[Key]:
        if seats is None:
            return [(ref,) for ref in page.payloads]
        return [(ref, seat) for ref in page.payloads for seat in seats[ref]]

    if total:
        progress(projection.stage, 0, total)
    done, written, counts = 0, 0, Counter[str]()
    batches = ((page, keys_of(page)) for page in log.pages(db, refs, projection.batch))
    for copies, heroes, computed in in_order(partial(_work, compute), batches, workers):
        with lock(db) as connection:
            # Another hero or another copy may show other cards, so a hand that changed is left for the next run.
            now = log.live_copies(connection, copies) if log.named_heroes(connection) == heroes else {}
            rows = {key: own for key, own in computed.rows.items() if now.get(key[0]) == copies[key[0]]}
            _store(connection, projection, rows)
        done, written = done + len(rows), written + sum(map(len, rows.values()))
        counts.update(computed.counts)
        progress(projection.stage, done, max(total, done))
    return Done(done, written, dict(counts))


def count_waiting(connection: Connection, projection: Projection) -> int:
    return count(connection, waiting(projection).where(hands.c.ref > _start(connection, projection)))


def waiting(projection: Projection) -> Select[int]:
    ref, *_, maker = projection.marks.c
    marked = select(ref).where(ref == hands.c.ref, maker == projection.maker).exists()
    return select(hands.c.ref).where(*projection.conditions, ~marked)


def _start(connection: Connection, projection: Projection) -> int:
    return position(connection, projection.checkpoint, projection.maker) if projection.checkpoint else 0


def _work(compute: Compute, batch: tuple[log.Page, list[Key]]) -> tuple[_Copies, frozenset[int], Computed]:
    """Compute a page's rows, and say which copies and heroes they were computed from."""
    page, keys = batch
    merged, copies = page.hands(), {ref: set(own) for ref, own in page.payloads.items()}
    return copies, page.heroes, compute({key: merged[key[0]] for key in keys})


def _store(connection: Connection, projection: Projection, rows: dict[Key, list[Row]]) -> None:
    names = [column.name for column in projection.marks.primary_key]
    for table in (projection.rows, projection.marks) if rows else ():
        earlier = delete(table).where(*(table.c[name] == bindparam(name) for name in names))
        connection.execute(earlier, [dict(zip(names, key, strict=True)) for key in rows])
    insert_rows(connection, projection.rows, [(*key, *row) for key, own in rows.items() for row in own])
    insert_rows(connection, projection.marks, [(*key, projection.maker) for key in rows])
    if projection.checkpoint:
        later = waiting(projection).where(hands.c.ref > _start(connection, projection))
        first = connection.scalar(later.order_by(hands.c.ref).limit(1))
        reached = first - 1 if first else log.last_position(connection)
        advance(connection, projection.checkpoint, projection.maker, reached)


def position(connection: Connection, checkpoint: str, maker: str) -> int:
    """Say up to which event a projection is done. That is 0 if another maker made its rows."""
    query = select(checkpoints.c.position).where(checkpoints.c.projection == checkpoint, checkpoints.c.model == maker)
    return connection.scalar(query) or 0


def advance(connection: Connection, checkpoint: str, maker: str, to: int) -> None:
    connection.execute(delete(checkpoints).where(checkpoints.c.projection == checkpoint))
    connection.execute(insert(checkpoints).values(projection=checkpoint, position=to, model=maker))


def rewind(connection: Connection, checkpoint: str, to: int) -> None:
    ahead = update(checkpoints).where(checkpoints.c.projection == checkpoint, checkpoints.c.position > to)
    connection.execute(ahead.values(position=to))
