"""An import: files in, events and facts out, one durable batch at a time."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection, Engine, func, select

from theread.importers import sources
from theread.importers.entries import Entry, Refusal, Skipped
from theread.poker.identity import ConflictError
from theread.replay import facts
from theread.replay.copies import Copy, prepare
from theread.replay.fact_rows import Facts
from theread.replay.progress import Progress, silent
from theread.replay.workers import few_collections, in_order
from theread.store import events, log
from theread.store.errors import StoreError
from theread.store.events import Event, import_subject
from theread.store.rows import batched
from theread.store.schema import imports

BATCH = 2000  # hands to a transaction


@dataclass(slots=True)
class ImportResult:
    imported: int = 0
    duplicates: int = 0
    skipped: int = 0
    refused: list[Refusal] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        return dict(zip(facts.COUNTS, (self.imported, self.duplicates, self.skipped, len(self.refused)), strict=True))

    def as_record(self) -> dict[str, object]:
        return {**self.counts(), "refused": [refusal._asdict() for refusal in self.refused]}


def import_files(
    db: Engine, paths: Sequence[Path], label: str = "", workers: int = 1, progress: Progress = silent
) -> ImportResult:
    read = [0, 1]  # bytes done, and in all
    reached: deque[list[int]] = deque()  # the same at the end of each batch in flight, since reading runs ahead

    def note(done: int, total: int) -> None:
        read[:] = done, total

    def found() -> Iterator[list[Entry | Refusal]]:
        for batch in batched(sources.entries(paths, note), BATCH):
            reached.append(read.copy())
            yield batch

    def prepared() -> Iterator[list[Copy | Refusal | Skipped]]:
        progress("Importing", 0, 1)
        for batch in in_order(prepare, found(), workers):
            yield batch
            progress("Importing", *reached.popleft())

    with few_collections():
        return import_copies(db, prepared(), label or ", ".join(map(str, paths)))


def import_copies(db: Engine, batches: Iterable[Sequence[Copy | Refusal | Skipped]], label: str) -> ImportResult:
    facts.catch_up(db)
    with facts.changing(db) as connection:
        import_id = (connection.scalar(select(func.max(imports.c.id))) or 0) + 1
        subject, label = import_subject(import_id), label[:500].encode(errors="replace").decode()
        facts.record(connection, [Event.of(events.IMPORT_STARTED, subject, "start", import_id=import_id, label=label)])
    total = ImportResult()
    for number, batch in enumerate(batches):
        with facts.changing(db) as connection:
            _require_live(connection, import_id)
            result = _store(connection, import_id, number, batch)
        total.imported += result.imported
        total.duplicates += result.duplicates
        total.skipped += result.skipped
        total.refused += result.refused
    with facts.changing(db) as connection:
        _require_live(connection, import_id)
        facts.record(connection, [Event.of(events.IMPORT_FINISHED, subject, "finish", import_id=import_id)])
    return total


def _require_live(connection: Connection, import_id: int) -> None:
    if connection.scalar(select(imports.c.state).where(imports.c.id == import_id)) == "withdrawn":
        raise StoreError(f"import {import_id} was withdrawn while it ran")


def _store(
    connection: Connection, import_id: int, number: int, batch: Sequence[Copy | Refusal | Skipped]
) -> ImportResult:
    recorded = log.recorded_copies(connection, [item.event.subject for item in batch if isinstance(item, Copy)])
    live = log.live_payloads(connection, [min(copies.values()) for copies in recorded.values()])
    first = log.last_position(connection) + 1
    result = ImportResult()
    new: list[Event] = []
    supplied: list[tuple[int, int]] = []
    fresh: dict[int, Facts] = {}
    for item in batch:
        if isinstance(item, Refusal):
            result.refused.append(item)
            continue
        if isinstance(item, Skipped):
            result.skipped += 1
            continue
        event, seq = item.event, first + len(new)
        copies = recorded.setdefault(event.subject, {})
        ref, copy = min(copies.values(), default=seq), copies.get(event.key, seq)
        others = live.setdefault(ref, {})
        if others and copy not in others:
            try:
                log.merged([*others.values(), event.payload])
            except ConflictError as error:
                reason = f"another hand is already stored as {event.subject}: {error}"
                result.refused.append(Refusal(item.file, item.line, reason))
                continue
            fresh.pop(ref, None)
        if not copies and not item.facts.unclaimed:
            fresh[ref] = item.facts
        if copy == seq:
            new.append(event)
        result.duplicates += bool(others)
        result.imported += not others
        copies[event.key], others[copy] = copy, event.payload
        supplied.append((ref, copy))
    said = {"import_id": import_id, "copies": supplied, **result.counts()}
    new.append(Event.of(events.HANDS_SUPPLIED, import_subject(import_id), f"batch {number}", **said))
    facts.record(connection, new, fresh)
    return result
