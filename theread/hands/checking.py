"""Verifying the log, and the projections against what the log gives. It writes nothing, and takes no lock."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection, Engine, create_engine, select

from theread.hands import blocks, facts, tournament_facts
from theread.hands.facts import facts_of
from theread.hands.fits import current_model
from theread.hands.reads import read_batch
from theread.hands.supplied import Supplied
from theread.poker.games import GAMES
from theread.poker.hand import DECISIONS, Hand
from theread.poker.identity import hand_id
from theread.progress import Progress, silent
from theread.ranges.model import RangeModel
from theread.store import events, log, schema
from theread.store.database import file_of, revision_of
from theread.store.errors import DamagedFileError, NewerVersionError
from theread.store.rows import Row
from theread.store.salvage import bytes_cut_off
from theread.store.soundness import EventRow, StoredLog

READ_AGAIN = 20  # hands of each block whose ranges and equity are worked out afresh
MOST_PROBLEMS = 100
_NOT_OF_HANDS = (
    "imports", "reasons", "zones", "kept_ids", "heroes", "links", "tags", "notes", "summaries", "summary_supplies",
    "tournament_entries", "prize_structures",
)  # fmt: skip
_NOUNS = {
    events.HAND_RECORDED: "records of hands",
    events.TRAIN_ANSWERED: "Train answers",
    events.HAND_ANNOTATED: "changes to tags and notes",
    events.MODEL_FITTED: "fits",
}


class Problem(NamedTuple):
    part: Literal["file", "log", "projection"]
    what: str


class Damage(NamedTuple):
    """What is wrong with the file and the log, and what is left."""

    problems: list[Problem]
    whole: bool  # Every event is sound.
    sound: Counter[str]  # The sound events are counted by name.
    last: int

    def repairs(self, command: str) -> list[str]:
        """Say what is lost and the way out. ``command`` starts a command line on this database."""
        if not self.problems:
            return []
        new, saved = _unused("new", ".db"), _unused("saved" if self.whole else "rescued", ".jsonl.gz")
        if self.whole:
            return [
                f"Nothing is lost: all {self.last:,} events can be read. Run `{command} backup {saved}` and "
                f"`theread --db {new} restore {saved}`, and use {new} from then on."
            ]
        earlier = "Restore an earlier backup into a new database, and import the files since then again."
        if not self.sound:
            return [f"No event can be read, so if this was a database of The Read, all of it is lost. {earlier}"]
        left = "; ".join(f"{noun}: {self.sound[name]:,}" for name, noun in _NOUNS.items())
        return [
            f"{self.sound.total():,} of {self.last:,} events can be read ({left}). {earlier}",
            f"Or keep what is left: run `{command} backup --rescue {saved}` and "
            f"`theread --db {new} restore --partial {saved}`, and import your files into {new} again.",
        ]


def _unused(stem: str, ending: str) -> str:
    """An earlier repair may have taken a name, and its new database may be the one that is damaged now."""
    names = (f"{stem}{number if number > 1 else ''}{ending}" for number in count(1))
    return next(name for name in names if not Path(name).exists())


def damage(db: Engine, progress: Progress = silent) -> Damage:
    """Verify the file and the log, in a database of any revision."""
    found, stored = list(_in_file(db, progress)), StoredLog(db)
    sound, losses, since = Counter[str](), list[Problem](), ""
    for item in stored:
        if isinstance(item, EventRow):
            sound[item.name] += 1
            since = item.recorded_at or since
            progress("Checking the log", item.seq, stored.last)
        elif item.newer and not found:
            raise NewerVersionError(
                f"event {item.first:,} was written by a newer version of The Read; upgrade to check it"
            )
        elif len(losses) < MOST_PROBLEMS:
            when = f" (stored on {since.replace('T', ' at ')} UTC or later)" if since else ""
            losses.append(Problem("log", f"{item}{when}"))
    return Damage(found + losses, not losses, sound, stored.last)


def _in_file(db: Engine, progress: Progress) -> Iterator[Problem]:
    if path := file_of(db):
        progress("Checking the file", 0, 1)
        try:
            with db.connect() as connection:
                said = "\n".join(connection.exec_driver_sql("PRAGMA integrity_check(3)").scalars())
        except DamagedFileError as error:
            said = str(error.__cause__)
        if said != "ok":
            details = "; ".join(line for line in said.splitlines() if not line.startswith("***"))
            cut = bytes_cut_off(path)
            what = f"is cut short by {cut:,} bytes" if cut else f"is damaged (SQLite says: {details[:200]})"
            yield Problem("file", f"the file {path} {what}")


def wrong_rows(db: Engine, progress: Progress = silent) -> Iterator[Problem]:
    """Compare the projections with a log that has no damage."""
    with db.connect() as connection:
        if facts.are_behind(connection):
            yield Problem("projection", "a rebuild is due or was stopped before its end")
        else:
            yield from _in_statements(connection)
            yield from _in_hands(connection, current_model(db), progress)


def problems(db: Engine, progress: Progress = silent) -> Iterator[Problem]:
    yield from damage(db, progress).problems or wrong_rows(db, progress)


def is_outdated(db: Engine) -> bool:
    """Say whether an earlier version made the tables or the facts, which any command would then bring up to date."""
    with db.connect() as connection:
        maker = select(schema.checkpoints.c.model).where(schema.checkpoints.c.projection == "facts")
        return revision_of(db) != schema.REVISION or connection.scalar(maker) not in (None, facts.VERSION)


def _in_statements(connection: Connection) -> Iterator[Problem]:
    """Apply the events to a scratch database, without their hands, and compare all that is not about one hand."""
    scratch, supplied, position = create_engine("sqlite://"), Supplied(), 0
    with scratch.begin() as rebuilt:
        schema.metadata.create_all(rebuilt)
        while event := log.next_change(connection, position):
            position = event.seq
            supplied.follow(event)
            if event.name in (events.HANDS_SUPPLIED, events.HANDS_CORRECTED):
                event.payload["copies"] = []
            facts.apply(rebuilt, event, {})
        for table in (schema.metadata.tables[name] for name in _NOT_OF_HANDS):
            if set(connection.execute(select(table))) != set(rebuilt.execute(select(table))):
                yield Problem("projection", f"the table {table.name} differs from the log")
    scratch.dispose()
    # Sums of hashes compare the two sets of rows without holding either in memory.
    due = sum(map(hash, supplied.rows()))
    stored = connection.execute(select(schema.supplies).execution_options(yield_per=5000))
    if due != sum(hash(tuple(row)) for row in stored):
        yield Problem("projection", "the table supplies differs from the log")


def _in_hands(connection: Connection, model: RangeModel, progress: Progress) -> Iterator[Problem]:
    last = log.last_position(connection)
    players = set(connection.scalars(select(schema.players.c.id)))
    kinds = set(map(tuple, connection.execute(select(schema.kinds))))
    for block in range(last // blocks.BLOCK + 1):
        progress("Checking the hands", block * blocks.BLOCK, last)
        span = block * blocks.BLOCK, (block + 1) * blocks.BLOCK - 1
        stored = {table: _rows(connection, table, span) for table in (schema.hands, *schema.OF_A_HAND)}
        supplied = select(schema.supplies.c.hand_ref).where(schema.supplies.c.hand_ref.between(*span))
        live = log.live_hands(connection, sorted(set(connection.scalars(supplied))))
        packed, again = {}, READ_AGAIN
        for table, rows in stored.items():
            if rows.keys() - live.keys():
                yield Problem("projection", f"the table {table.name} has rows of hands that no import supplies")
        grouped = [(ref, *row) for ref, rows in stored[schema.tournament_hands].items() for row in rows]
        if grouped != tournament_facts.hand_rows(connection, list(live)):
            yield Problem("projection", "the table tournament_hands differs from the log")
        for ref, hand in live.items():
            due = facts_of(hand, hand_id(hand))
            packed[ref] = due.packed
            same = (stored[schema.hands][ref], stored[schema.seats][ref]) == ([due.hand], due.seats)
            if not (same and due.kind in kinds and players.issuperset(player.id for player in due.players)):
                yield Problem("projection", f"the results of {hand_id(hand)} differ from the log")
            decisions, read = stored[schema.decisions][ref], stored[schema.reads][ref]
            fresh = None
            if again and read == [(model.name,)]:
                again, fresh = again - 1, read_batch(model, {(ref,): hand}).rows[ref,]
            if len(decisions) != (_count_decisions(hand) if read else 0) or (fresh and not _close(decisions, fresh)):
                yield Problem("projection", f"the reads of {hand_id(hand)} differ from the log")
        if not blocks.holds(connection, block, packed):
            yield Problem("projection", f"block {block} of the results differs from the log")


def _rows(connection: Connection, table: sa.Table, span: tuple[int, int]) -> dict[int, list[Row]]:
    """Group the rows of a span of hands by their first column, the hand's ref, and leave that column out."""
    found, first = defaultdict(list), table.c[0]
    for ref, *rest in connection.execute(select(table).where(first.between(*span)).order_by(*table.primary_key)):
        found[ref].append(tuple(rest))
    return found


def _count_decisions(hand: Hand) -> int:
    return sum(action.kind in DECISIONS for action in hand.actions) if hand.game in GAMES else 0


def _close(stored: Sequence[Row], fresh: Sequence[Row]) -> bool:
    """Another processor may round differently, by a millionth of a range or a few sampled deals."""
    return all(
        a == b
        or (
            isinstance(a, int | float)
            and isinstance(b, int | float)
            and abs(a - b) <= (10 if name in schema.SHARE_COLUMNS else 0.005)
        )
        for old, new in zip(stored, fresh, strict=True)
        for name, a, b in zip(schema.decisions.c.keys()[1:], old, new, strict=True)
    )
