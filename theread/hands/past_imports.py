"""Queries about the imports: their list, what each refused, and what withdrawing one did. None needs NumPy."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, func, select

from theread.hands.refusals import MOST_LISTED, OTHER_REASONS, LostFolder, Reason
from theread.importers.entries import Refusal
from theread.store import events, log
from theread.store.schema import imports, reasons

# Raise this when a mended importer would read stored hands differently, and users are told to run `reread`.
READING = 2
REREAD = ("importers", f"reading {READING}")  # These are the subject and key of the event that says it was done.
LISTED = ("id", "label", "started_at", "imported", "duplicates", "skipped", "refused", "state", "summaries")


class Refused(NamedTuple):
    import_id: int
    refused: int
    reasons: list[Reason]  # The first release kept none, so these may add up to less.
    lost: list[LostFolder]

    def sentence(self) -> str:
        if not self.refused:
            return f"Import {self.import_id} refused nothing." if self.import_id else "No import has refused anything."
        start = f"Import {self.import_id} refused {self.refused:,}"
        if not self.reasons:
            return f"{start}, but the version that ran it kept no reasons. Import its files again to see them."
        return f"{start}, for {len(self.reasons):,} reason{'s' * (len(self.reasons) > 1)}."

    def as_record(self) -> dict[str, Any]:
        return {
            "import_id": self.import_id,
            "refused_count": self.refused,
            "reasons": [reason._asdict() for reason in self.reasons],
            "mostly_refused": [folder._asdict() for folder in self.lost],
        }


class Withdrawal(NamedTuple):
    removed: int
    stayed: int  # Other imports supply these hands too.
    supplied_by: list[int]  # These are those imports.
    summaries_removed: int = 0
    summaries_stayed: int = 0

    def sentence(self, subject: str = "The import") -> str:
        gone = f"{self.removed:,} hand{'s' * (self.removed != 1)}"
        gone += f" and {spell_summaries(self.summaries_removed)}" * bool(self.summaries_removed)
        kept = f"Other imports keep {spell_summaries(self.summaries_stayed)}." * bool(self.summaries_stayed)
        said = f"{subject} is withdrawn, and {gone} went with it.", self._staying(), kept
        return " ".join(filter(None, said))

    def _staying(self) -> str:
        if not self.stayed:
            return ""
        hands = "1 hand stays" if self.stayed == 1 else f"{self.stayed:,} hands stay"
        if len(self.supplied_by) == 1:
            others = f"import {self.supplied_by[0]} also supplies"
        elif len(self.supplied_by) <= 10:
            others = f"imports {', '.join(map(str, self.supplied_by[:-1]))} and {self.supplied_by[-1]} also supply"
        else:
            others = f"{len(self.supplied_by):,} other imports also supply"
        return f"{hands}, because {others} {'it' if self.stayed == 1 else 'them'}."


def spell_summaries(number: int) -> str:
    return f"{number:,} tournament summar{'y' if number == 1 else 'ies'}"


def subject_of(import_id: int) -> str:
    return f"import {import_id}"


def import_records(db: Engine) -> list[dict[str, Any]]:
    """List the imports, the newest first, with their counts as they were at the time."""
    with db.connect() as connection:
        rows = connection.execute(select(*imports.c[LISTED]).order_by(imports.c.id.desc()))
        return [dict(row) for row in rows.mappings()]


def find_import(connection: Connection, import_id: int) -> Any:
    found = 0 < import_id < 2**31 and connection.execute(select(imports).where(imports.c.id == import_id)).first()
    if not found:
        raise ValueError(f"there is no import {import_id}")
    return found


def refused_by(db: Engine, import_id: int | None = None) -> Refused:
    """Group what an import refused. With no id, take the latest that refused anything."""
    with db.connect() as connection:
        if import_id is None:
            latest = select(func.max(imports.c.id)).where(imports.c.refused > 0, imports.c.state != "withdrawn")
            if (import_id := connection.scalar(latest)) is None:
                return Refused(0, 0, [], [])
        total = find_import(connection, import_id).refused
        query = select(*reasons.c[Reason._fields]).where(reasons.c.import_id == import_id)
        rows = connection.execute(query.order_by(reasons.c.refused.desc(), reasons.c.kind).limit(MOST_LISTED + 1))
        found = [Reason(*row) for row in rows]
        if len(found) > MOST_LISTED:
            rest = total - sum(reason.refused for reason in found[:-1])
            found[-1] = found[-1]._replace(kind=OTHER_REASONS, refused=rest)
        finished = log.find(connection, subject_of(import_id), "finish")
    lost = [LostFolder(**folder) for folder in finished.payload["mostly_refused"]] if finished else []
    return Refused(import_id, total, found, lost)


def every_refusal(db: Engine, import_id: int) -> Iterator[Refusal]:
    with db.connect() as connection:
        run = find_import(connection, import_id).run
        for event in log.about(connection, subject_of(import_id), events.HANDS_REFUSED):
            if event.seq > run:  # An import that carries on reads its files from the start.
                yield from (Refusal(*refusal) for refusal in event.payload["refusals"])


def withdrawal(db: Engine, import_id: int) -> Withdrawal:
    """Add up what withdrawing an import has done, over however many runs it took."""
    with db.connect() as connection:
        steps = [event.payload for event in log.about(connection, subject_of(import_id), events.HANDS_WITHDRAWN)]
    others = sorted({other for step in steps for other in step["supplied_by"]})
    return Withdrawal(sum(step["removed"] for step in steps), sum(step["stayed"] for step in steps), others)


def read_by_older_importers(connection: Connection) -> bool:
    """Say whether some stored hands have not been read since an importer was mended."""
    older = select(imports.c.id).where(imports.c.reading < READING, imports.c.state != "withdrawn").limit(1)
    return connection.scalar(older) is not None and log.find(connection, *REREAD) is None


def reread_due(db: Engine) -> bool:
    with db.connect() as connection:
        return read_by_older_importers(connection)
