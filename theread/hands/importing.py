"""Importing files into the log, and withdrawing an import."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from sqlalchemy import Connection, Engine, func, select

from theread.hands import facts, numbering, tournament_facts
from theread.hands.facts import Facts, facts_of
from theread.hands.past_imports import (
    LISTED,
    READING,
    Refused,
    Withdrawal,
    every_refusal,
    find_import,
    import_records,
    subject_of,
    withdrawal,
)
from theread.hands.people import prepare_reports
from theread.hands.refusals import LostFolder, Refusals, lost_folders
from theread.hands.rereading import OlderTexts, correct, under_kept_id
from theread.hands.tournament_facts import Summary
from theread.hands.zones import sites_without_zone
from theread.importers import sources
from theread.importers.entries import Entry, Refusal, Skipped, unstorable
from theread.importers.formats import translate
from theread.importers.stages import ABREAST, Stages, abreast
from theread.importers.tournaments import summaries
from theread.poker.hand import Hand
from theread.poker.identity import ConflictError, digest, hand_id
from theread.progress import Progress, silent
from theread.store import events, log
from theread.store.errors import StoreError
from theread.store.events import Event, decode_hand, encode_hand
from theread.store.rows import batched, count, storable
from theread.store.schema import imports, kept_ids, supplies
from theread.store.workers import few_collections, in_order

if TYPE_CHECKING:
    import pandas as pd

BATCH = 2000  # hands to a transaction


class Copy(NamedTuple):
    """One file's record of a hand, ready to store."""

    file: str
    line: int
    event: Event
    facts: Facts


Item: TypeAlias = Copy | Summary | Refusal | Skipped


class Found(NamedTuple):
    file: str
    line: int
    hand: Hand


@dataclass(slots=True)
class ImportResult:
    import_id: int = 0
    imported: int = 0
    duplicates: int = 0
    skipped: int = 0
    summaries: int = 0  # Tournament summaries are counted apart from hands.
    duplicate_summaries: int = 0
    corrected: int = 0  # Of the duplicates, this many were stored as an importer misread them before it was mended.
    carried_on: int | None = None  # The import had been stopped after storing this many, which are now duplicates.
    refusals: Refusals = field(default_factory=Refusals)
    lost: list[LostFolder] = field(default_factory=list)
    needs_zone: list[str] = field(default_factory=list)  # Stored hands of these sites have no time zone.

    @property
    def refused(self) -> list[Refusal]:
        """These are only the first, if there are many."""
        return self.refusals.first

    def every_refusal(self, db: Engine) -> Iterator[Refusal]:
        """Those that memory does not hold are read from the log, a few at a time."""
        return iter(self.refused) if self.refusals.count == len(self.refused) else every_refusal(db, self.import_id)

    def counts(self) -> dict[str, int]:
        return dict(zip(facts.COUNTS, (self.imported, self.duplicates, self.skipped, self.refusals.count), strict=True))

    def as_record(self) -> dict[str, object]:
        return {
            **self.counts(),
            "refused": [refusal._asdict() for refusal in self.refused],
            **Refused(self.import_id, self.refusals.count, self.refusals.reasons(), self.lost).as_record(),
            "summaries": self.summaries,
            "duplicate_summaries": self.duplicate_summaries,
            "corrected": self.corrected,
            "carried_on": self.carried_on,
            "needs_zone": self.needs_zone,
        }


@dataclass(slots=True)
class _Run:
    """An import has more than one run if it is stopped and carried on."""

    seq: int  # This event started the run.
    older: OlderTexts
    result: ImportResult
    met_again: int = 0  # Other runs of the import stored this many of the duplicates.


def import_files(
    db: Engine,
    paths: Sequence[Path],
    label: str = "",
    workers: int = 1,
    progress: Progress = silent,
    names: Mapping[str, str] | None = None,
) -> ImportResult:
    """An import of the same paths that was stopped carries on. ``names`` has the user's names for uploaded files."""
    # Reading runs ahead of storing, so the bytes done and the bytes in all are kept for each batch in flight.
    read, reached = [0, 1], deque[list[int]]()

    def note(done: int, total: int) -> None:
        read[:] = done, total

    def found() -> Iterator[list[Entry | Refusal]]:
        for batch in batched(sources.entries(paths, note), BATCH):
            reached.append(read.copy())
            yield _under_own_names(batch, names) if names else batch

    def prepared() -> Iterator[list[Item]]:
        progress("Importing", 0, 1)
        for batch in in_order(_prepare, found(), workers):
            yield batch
            progress("Importing", *reached.popleft())

    if names:
        origin = ascii(sorted((name, Path(path).stat().st_size) for path, name in names.items()))
    else:
        origin = ascii(sorted(map(os.path.realpath, paths)))
    with few_collections():
        return import_copies(db, prepared(), label or ", ".join(map(str, paths)), digest(origin), progress)


def import_copies(
    db: Engine, batches: Iterable[Sequence[Item]], label: str, origin: str = "", progress: Progress = silent
) -> ImportResult:
    """Store each batch in a transaction of its own, so that an import that is cut short keeps what it had stored.

    An unfinished import of the same ``origin`` is carried on.
    """
    facts.catch_up(db)
    older, result = OlderTexts(db, progress), ImportResult()
    with facts.changing(db) as connection:
        result.import_id, result.carried_on = _start(connection, storable(label[:500]), origin)
        run = _Run(log.last_position(connection), older, result)
    read, refused = Counter[str](), Counter[str]()
    for batch in batches:
        with facts.changing(db) as connection:
            refusals = _store_batch(connection, run, batch)
        result.refusals.add(refusals)
        read.update([item.file for item in batch])
        refused.update([refusal.file for refusal in refusals])
    result.lost = lost_folders(read, refused)
    with facts.changing(db) as connection:
        if _live_import(connection, result.import_id).run == run.seq:
            said = {"import_id": result.import_id, "mostly_refused": [folder._asdict() for folder in result.lost]}
            facts.record(connection, [Event.of(events.IMPORT_FINISHED, subject_of(result.import_id), "finish", **said)])
    prepare_reports(db)
    result.needs_zone = sites_without_zone(db)
    return result


def copy_of(hand: Hand, file: str = "", line: int = 0) -> Copy:
    """Make the copy of a hand that the project dealt itself, and that therefore has no source text."""
    identity = hand_id(hand)
    return Copy(file, line, _event(identity, encode_hand(hand), None), facts_of(hand, identity))


def withdraw(db: Engine, import_id: int, progress: Progress = silent) -> int:
    """Return how many hands this call removed. Those that only lost a copy are unread until the next replay.

    Each of the import's batches goes in a transaction of its own, and a call that was stopped carries on.
    """
    subject, turns, removed = subject_of(import_id), facts.Turns(db), 0
    batches, done = list[int](), 0
    while True:
        with turns.take() as connection:
            if find_import(connection, import_id).state == "withdrawn":
                return removed
            # They are listed under the lock, and a running import adds no more once the first has gone.
            batches = batches or log.positions(connection, subject, events.HANDS_SUPPLIED)
            while done < len(batches) and log.find(connection, subject, f"withdraw {batches[done]}"):
                done += 1
            if done < len(batches):
                removed += _withdraw_batch(connection, import_id, batches[done])
                done += 1
            if done == len(batches):
                facts.record(connection, [Event.of(events.IMPORT_WITHDRAWN, subject, "withdraw", import_id=import_id)])
        progress("Withdrawing", done, max(len(batches), 1))


def withdraw_and_report(db: Engine, import_id: int, progress: Progress = silent) -> Withdrawal:
    """The report covers any earlier call that was stopped, and is empty for an import that had already gone."""
    with db.connect() as connection:
        if find_import(connection, import_id).state == "withdrawn":
            return Withdrawal(0, 0, [])
        gone, kept = tournament_facts.supplied_by(connection, import_id)
    withdraw(db, import_id, progress)
    prepare_reports(db)
    return withdrawal(db, import_id)._replace(summaries_removed=gone, summaries_stayed=kept)


def import_table(db: Engine) -> "pd.DataFrame":
    """List the imports, the newest first, with their counts as they were at the time."""
    import pandas as pd

    return pd.DataFrame(import_records(db), columns=list(LISTED))


def hands_in(path: Path) -> Iterator[Found | Refusal]:
    """Read the hands under a path without storing them. Hands that were cancelled at the table are passed over."""
    for entry in sources.entries([path]):
        item = translate(entry) if isinstance(entry, Entry) else entry
        if isinstance(item, Hand):
            yield Found(entry.file, entry.line, item)
        elif isinstance(item, Refusal):
            yield item


def _prepare(entries: list[Entry | Refusal]) -> list[Item]:
    """Make entries ready to store. No database is involved, so workers can do it."""
    return [item for group in batched(entries, ABREAST) for item in abreast(map(_prepare_one, group))]


def _prepare_one(entry: Entry | Refusal) -> Stages[Item]:
    if isinstance(entry, Refusal):
        return entry
    if entry.format == summaries.FORMAT:
        return tournament_facts.summary_of(entry)
    hand = yield from translate.stages(entry)
    if not isinstance(hand, Hand):
        return hand
    yield
    if reason := unstorable(hand, entry.text):
        return Refusal(entry.file, entry.line, reason)
    identity = hand_id(hand)
    yield
    event = _event(identity, encode_hand(hand), entry.text)
    yield
    return Copy(entry.file, entry.line, event, (yield from facts_of.stages(hand, identity)))


def _event(identity: str, payload: str, source: str | None) -> Event:
    return Event(events.HAND_RECORDED, identity, digest(payload), payload, source)


def _under_own_names(batch: list[Entry | Refusal], names: Mapping[str, str]) -> list[Entry | Refusal]:
    own = {}
    for file in {item.file for item in batch}:  # A file in an archive has the archive among its parents.
        copy = next((path for path in map(str, (file, *Path(file).parents)) if path in names), "")
        own[file] = storable(names.get(copy, "")) + file[len(copy) :]
    return [item._replace(file=own[item.file]) for item in batch]


def _start(connection: Connection, label: str, origin: str) -> tuple[int, int | None]:
    """Return the import's id and, if it is one that carries on, how many hands it has stored."""
    same = (imports.c.origin == origin) | ((imports.c.reading == 1) & (imports.c.label == label))  # 1 kept no origin.
    query = select(imports).where(imports.c.state == "unfinished", same).order_by(imports.c.id.desc())
    if origin and (stopped := connection.execute(query).first()):
        facts.record_next(connection, events.IMPORT_RESUMED, subject_of(stopped.id), {"import_id": stopped.id})
        return stopped.id, stopped.imported
    import_id = (connection.scalar(select(func.max(imports.c.id))) or 0) + 1
    said = {"import_id": import_id, "label": label, "origin": origin, "reading": READING}
    facts.record(connection, [Event.of(events.IMPORT_STARTED, subject_of(import_id), "start", **said)])
    return import_id, None


def _live_import(connection: Connection, import_id: int) -> Any:
    row = find_import(connection, import_id)
    if row.state in ("withdrawing", "withdrawn"):
        raise StoreError(f"import {import_id} was withdrawn while it ran")
    return row


def _store_batch(connection: Connection, run: _Run, batch: Sequence[Item]) -> list[Refusal]:
    """Store a batch and count it in the run's result. Return its refusals."""
    result, subject = run.result, subject_of(run.result.import_id)
    row = _live_import(connection, result.import_id)
    batch, recorded, live = _meet_stored(connection, run, batch)
    first = log.last_position(connection) + 1
    refused: list[Refusal] = []
    new: list[Event] = []
    supplied: list[tuple[int, int]] = []
    duplicates: list[int] = []
    fresh: dict[int, Facts] = {}
    for item in batch:
        if not isinstance(item, Copy):
            if isinstance(item, Refusal):
                refused.append(item)
            continue
        event, seq = item.event, first + len(new)
        copies = recorded.setdefault(event.subject, {})
        ref, copy = min(copies.values(), default=seq), copies.get(event.key, seq)
        others = live.setdefault(ref, {})  # If the hand has live copies, a new one must agree with them.
        if others:
            if copy not in others:
                try:
                    log.merged([*others.values(), event.payload])
                except ConflictError as error:
                    reason = f"another hand is already stored as {event.subject!r}: {error}"
                    refused.append(Refusal(item.file, item.line, reason))
                    continue
                fresh.pop(ref, None)
            duplicates.append(ref)
        if not copies and not item.facts.unclaimed:
            fresh[ref] = item.facts
        if copy == seq:
            new.append(event)
        copies[event.key], others[copy] = copy, event.payload
        supplied.append((ref, copy))
    summed_up = [item for item in batch if isinstance(item, Summary)]
    imported, skipped = len(supplied) - len(duplicates), len(batch) - len(supplied) - len(refused) - len(summed_up)
    again = _met_again(connection, run, row.imported, duplicates)
    # A run that a later one of the same import has taken over leaves the counting to it, but for the hands it adds.
    counts = (len(duplicates) - again, skipped, len(refused)) if row.run == run.seq else (0, 0, 0)
    said = {"import_id": row.id, "copies": supplied, **dict(zip(facts.COUNTS, (imported, *counts), strict=True))}
    new.append(Event.of(events.HANDS_SUPPLIED, subject, f"batch at {first}", **said))
    if counts[2]:
        listed = [(storable(file), line, storable(reason)) for file, line, reason in refused]
        new.append(Event.of(events.HANDS_REFUSED, subject, f"refused at {first}", import_id=row.id, refusals=listed))
    facts.record(connection, new, fresh)
    if summed_up:
        new, stored = tournament_facts.supplying(connection, row.id, summed_up, first)
        facts.record(connection, new)
        result.summaries += stored
        result.duplicate_summaries += len(summed_up) - stored
    result.imported += imported
    result.duplicates += len(duplicates)
    result.skipped += skipped
    run.met_again += again
    return refused


def _meet_stored(
    connection: Connection, run: _Run, batch: Sequence[Item], correcting: bool = True
) -> tuple[Sequence[Item], dict[str, dict[str, int]], dict[int, dict[int, str]]]:
    """Give the batch under the ids that its hands have here, their recorded copies by id, and their live ones by ref.

    A stored hand that differs from its new copy is first read again, since it may be a misreading of the same text.
    """
    batch = _told_apart(connection, _under_kept_ids(connection, batch))
    incoming = [item.event for item in batch if isinstance(item, Copy)]
    recorded = log.recorded_copies(connection, [event.subject for event in incoming])
    live = log.page(connection, [min(copies.values()) for copies in recorded.values()]).payloads
    texts = {}
    for event in incoming if correcting and (recorded or run.older) else ():
        copies = recorded.get(event.subject, {})
        if not event.source:
            continue
        if (ref := min(copies.values(), default=None)) in live:
            if copies.get(event.key) not in live[ref]:
                texts[ref] = event.source
        elif run.older and (ref := run.older.ref_of(event.source)):
            texts[ref] = event.source
    if texts and (corrected := correct(connection, texts, texts)[0]):
        run.result.corrected += corrected
        return _meet_stored(connection, run, batch, correcting=False)
    return batch, recorded, live


def _under_kept_ids(connection: Connection, batch: Sequence[Item]) -> Sequence[Item]:
    if connection.scalar(select(kept_ids.c.id).limit(1)) is None:
        return batch
    ids = [item.event.subject for item in batch if isinstance(item, Copy)]
    kept = {row.id: row.kept for row in connection.execute(select(kept_ids).where(kept_ids.c.id.in_(ids)))}
    return [
        _renamed(item, kept[item.event.subject]) if isinstance(item, Copy) and item.event.subject in kept else item
        for item in batch
    ]


def _told_apart(connection: Connection, batch: Sequence[Item]) -> Sequence[Item]:
    counted = {
        place: item
        for place, item in enumerate(batch)
        if isinstance(item, Copy) and numbering.is_counted(item.event.subject, item.event.source)
    }
    if not counted:
        return batch
    items = list(batch)
    ids = numbering.ids_for(connection, [decode_hand(item.event.payload) for item in counted.values()])
    for (place, item), identity in zip(counted.items(), ids, strict=True):
        if identity != item.event.subject:
            items[place] = _renamed(item, identity)
    return items


def _renamed(item: Copy, identity: str) -> Copy:
    event = under_kept_id(replace(decode_hand(item.event.payload), kept_id=""), identity, item.event.source)
    return item._replace(event=event, facts=facts_of(decode_hand(event.payload), identity))


def _met_again(connection: Connection, run: _Run, imported: int, duplicates: list[int]) -> int:
    """Count the duplicates that another run of this very import stored, which its list already has as imported."""
    unmet = imported - run.result.imported - run.met_again
    if not (unmet > 0 and duplicates):
        return 0
    own = select(supplies.c.hand_ref).where(supplies.c.import_id == run.result.import_id).distinct()
    return min(unmet, count(connection, own.where(supplies.c.hand_ref.in_(duplicates))))


def _withdraw_batch(connection: Connection, import_id: int, batch: int) -> int:
    refs, suppliers = facts.supplied_refs(log.at(connection, batch)), defaultdict(set)
    for ref, _, supplier in connection.execute(select(supplies).where(supplies.c.hand_ref.in_(refs))):
        suppliers[ref].add(supplier)
    others = [by - {import_id} for by in suppliers.values() if import_id in by]
    stayed = sum(map(bool, others))
    said = {"removed": len(others) - stayed, "stayed": stayed, "supplied_by": sorted(set().union(*others))}
    event = Event.of(
        events.HANDS_WITHDRAWN, subject_of(import_id), f"withdraw {batch}", import_id=import_id, batch=batch, **said
    )
    facts.record(connection, [event])
    return len(others) - stayed
