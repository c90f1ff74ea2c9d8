"""The facts: all that the log says without a model. They are committed together with the events that change them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, delete, insert, update

from theread.replay import user_facts
from theread.replay.fact_rows import Facts
from theread.replay.hand_facts import refresh
from theread.replay.progress import Progress, silent
from theread.store import checkpoints, events, log, schema
from theread.store.database import writing
from theread.store.events import Event
from theread.store.log import Stored
from theread.store.rows import insert_rows
from theread.store.schema import imports, supplies

VERSION = "facts-1"  # change it when the same events would give other rows, and every database rebuilds itself
COUNTS = ("imported", "duplicates", "skipped", "refused")


@contextmanager
def changing(db: Engine) -> Iterator[Connection]:
    """The write lock, with the facts up to date."""
    with writing(db) as connection:
        while _step(connection, {}):
            pass
        yield connection


def record(connection: Connection, new: Sequence[Event], fresh: Mapping[int, Facts] | None = None) -> None:
    """Append events and apply them, inside `changing`."""
    log.append(connection, new)
    while _step(connection, fresh or {}):
        pass


def catch_up(db: Engine, progress: Progress = silent) -> None:
    """Finish a rebuild that was begun or is due. It writes nothing if the facts are current."""
    while True:
        with db.connect() as connection:
            done, total = checkpoints.position(connection, "facts", VERSION), log.last_position(connection)
        if done == total:
            return
        progress("Rebuilding results", done, total)
        with writing(db) as connection:
            if not _step(connection, {}):
                return


def discard(db: Engine) -> None:
    """Have the next `catch_up` start again from the first event."""
    with writing(db) as connection:
        checkpoints.rewind(connection, "facts", 0)


def _step(connection: Connection, fresh: Mapping[int, Facts]) -> bool:
    position = checkpoints.position(connection, "facts", VERSION)
    event = log.next_change(connection, position)
    if event is None:
        return False
    if not position:
        for table in schema.metadata.tables.values():
            if table is not schema.events:
                connection.execute(delete(table))
    apply(connection, event, fresh)
    checkpoints.advance(connection, "facts", VERSION, event.seq)
    return True


def apply(connection: Connection, event: Stored, fresh: Mapping[int, Facts]) -> None:
    said = event.payload
    match event.name:
        case events.IMPORT_STARTED:
            row = {"id": said["import_id"], "label": said["label"], "started_at": event.recorded_at}
            connection.execute(insert(imports).values(**row, **dict.fromkeys(COUNTS, 0), state="unfinished"))
        case events.HANDS_SUPPLIED:
            _supply(connection, said["import_id"], said["copies"], fresh)
            _update_import(connection, event, **{name: imports.c[name] + said[name] for name in COUNTS})
        case events.IMPORT_FINISHED:
            _update_import(connection, event, state="done")
        case events.IMPORT_WITHDRAWN:
            for batch in log.about(connection, event.subject, events.HANDS_SUPPLIED):
                _withdraw(connection, said["import_id"], {ref for ref, _ in batch.payload["copies"]})
            _update_import(connection, event, state="withdrawn")
        case events.HERO_NAMED:
            user_facts.name_heroes(connection, said["players"])
        case events.NAMES_LINKED:
            user_facts.link(connection, said["player"], said["to"])
        case events.NAME_UNLINKED:
            user_facts.unlink(connection, said["player"])
        case events.HAND_ANNOTATED:
            user_facts.annotate(connection, said["hand"], said["tags"], said["note"])


def _update_import(connection: Connection, event: Stored, **values: object) -> None:
    connection.execute(update(imports).where(imports.c.id == event.payload["import_id"]).values(**values))


def _supply(connection: Connection, import_id: int, copies: list[list[int]], fresh: Mapping[int, Facts]) -> None:
    before = log.supplied_copies(connection, [ref for ref, _ in copies if ref not in fresh])
    insert_rows(connection, supplies, [(ref, copy, import_id) for ref, copy in copies], skip_known=True)
    refresh(connection, {ref for ref, copy in copies if copy not in before.get(ref, ())}, fresh)


def _withdraw(connection: Connection, import_id: int, refs: set[int]) -> None:
    before = log.supplied_copies(connection, refs)
    connection.execute(delete(supplies).where(supplies.c.hand_ref.in_(refs), supplies.c.import_id == import_id))
    after = log.supplied_copies(connection, refs)
    refresh(connection, [ref for ref in before if before[ref] != after.get(ref)], {})
