"""Querying the `blocks` with DuckDB.

DuckDB reads files, and is quick only on large ones, so runs of blocks are joined into files in a folder. A file is
named by the digests of its blocks, so it is never out of date, and one that is absent is made again from the database.

The text of a query holds only this program's own words and numbers. What a user typed is first looked up, to an id.
"""

import glob
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar, cast
from uuid import uuid4
from weakref import WeakKeyDictionary

from platformdirs import user_cache_path
from sqlalchemy import Connection, Engine, select

from theread.hands.blocks import TABLES, block_of, decoded, row_groups
from theread.poker.games import HOLDEM, Limit
from theread.poker.identity import digest
from theread.poker.steps import POT_TYPES
from theread.store.database import describe, file_of
from theread.store.errors import StoreError
from theread.store.rows import storable
from theread.store.schema import blocks, kinds

if TYPE_CHECKING:
    import duckdb
    import pandas as pd

T = TypeVar("T")

BLOCKS_A_FILE = 32
NOT_BOMB_POT = f"pot_type <> {POT_TYPES.index('bomb pot')}"
MEMORY = "400MB"  # A query that needs more keeps the rest in the temporary folder.
_PEOPLE_KEPT = 20
_MOST_TRIES = 10  # Each needs another process to have seen the hands change.
_SHORT_LIST = 100  # DuckDB skips rows by so few numbers, and is slow to parse many more.


@dataclass(slots=True)
class _Kept:
    """This lasts until the hands change."""

    files: dict[str, list[int]]  # The start of each file's name has its blocks.
    derived: dict[object, Any] = field(default_factory=dict)
    tidied: bool = False


_kept: WeakKeyDictionary[Engine, _Kept] = WeakKeyDictionary()
_folders: WeakKeyDictionary[Engine, Path] = WeakKeyDictionary()
_writing = RLock()


class Tables:
    """The hands, seats and steps as a transaction sees them. Each of those attributes goes after a query's FROM."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self._used = connection, dict[tuple[str, tuple[int, ...]], None]()
        stored = connection.execute(select(blocks.c.block, blocks.c.digest).order_by(blocks.c.block)).all()
        runs = [list(run) for _, run in groupby(stored, lambda row: row[0] // BLOCKS_A_FILE)] or [[]]
        files = {digest(ascii(list(map(tuple, run)))): [row[0] for row in run] for run in runs}
        if (kept := _kept.get(connection.engine)) is None or kept.files != files:
            kept = _kept[connection.engine] = _Kept(files)
        self._kept = kept

    @property
    def hands(self) -> str:
        return self._source("hands")

    @property
    def seats(self) -> str:
        return self._source("seats")

    @property
    def steps(self) -> str:
        return self._source("steps")

    @property
    def is_large(self) -> bool:
        return len(self._kept.files) > 1

    def seats_of(self, players: Collection[int]) -> str:
        """Give the seats of these players alone. A page asks much about one person, so they get files of their own."""
        if not (self.is_large and players):
            return f"(FROM {self.seats} WHERE {among('player', players)})"
        return self._source("seats", tuple(sorted(players)))

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        with self._run(query) as result:
            return result.fetchall()

    def column(self, query: str) -> list[Any]:
        return [row[0] for row in self.rows(query)]

    def one(self, query: str) -> Any:
        return self.rows(query)[0][0]

    def frame(self, query: str) -> "pd.DataFrame":
        with self._run(query) as result:
            return result.df()

    def batches(self, query: str, size: int) -> Iterator[list[tuple[Any, ...]]]:
        with self._run(query) as result:
            while batch := result.fetchmany(size):
                yield batch

    def derived(self, name: object, work_out: Callable[[], T]) -> T:
        """Work something out, and keep it until the hands change. Never change it."""
        if name not in self._kept.derived:
            self._kept.derived[name] = work_out()
        return cast(T, self._kept.derived[name])

    @cached_property
    def kinds(self) -> dict[int, Any]:
        """Some of these rows of `kinds`, by id, may have no hand left."""
        return {kind.id: kind for kind in self.connection.execute(select(kinds).order_by(kinds.c.id))}

    def whose_kind(self, passes: Callable[[Any], object]) -> str:
        """Give the condition that a row's kind passes the test."""
        passing = [number for number, kind in self.kinds.items() if passes(kind)]
        if not (failing := sorted(self.kinds.keys() - set(passing))):
            return "true"
        return among("kind", passing) if len(passing) <= len(failing) else f"NOT ({among('kind', failing)})"

    @property
    def no_limit_holdem(self) -> str:
        return self.whose_kind(lambda kind: (kind.game, kind.betting) == (HOLDEM.key, Limit.NO.value))

    @property
    def learnable(self) -> str:
        """These rows are of the hands that the range model learns from and the grader values."""
        return every(self.no_limit_holdem, NOT_BOMB_POT)

    def _source(self, name: str, players: tuple[int, ...] = ()) -> str:
        self._used[name, players] = None
        return _reading(self._files(name, players))

    def _paths(self, name: str, players: tuple[int, ...]) -> dict[Path, list[int]]:
        folder, ending = _folder(self.connection.engine), f"-{digest(ascii(players))}" * bool(players)
        return {folder / f"{start}-{name}{ending}.parquet": numbers for start, numbers in self._kept.files.items()}

    def _files(self, name: str, players: tuple[int, ...] = ()) -> list[Path]:
        folder, paths = _folder(self.connection.engine), self._paths(name, players)
        with _writing:
            if missing := [path for path in paths if not path.exists()]:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._tidy(folder)
                whole = dict(zip(paths, self._files(name), strict=True)) if players else {}
                for path in missing:
                    draft = path.with_name(f"{path.name}.{uuid4().hex}")
                    if players:
                        theirs = f"FROM {_reading([whole[path]])} WHERE {among('player', players)}"
                        self._copy(theirs, draft)
                    else:
                        self._join_blocks(name, paths[path], draft)
                    with suppress(FileNotFoundError):  # Another process has tidied it away; `_run` tries again.
                        draft.replace(path)
        return list(paths)

    def _copy(self, query: str, path: Path) -> None:
        alone = Tables(self.connection)  # If it must try again, it makes the seats' files anew, and not this one.
        alone._used["seats", ()] = None
        alone.rows(f"COPY ({query}) TO {_quoted(path.as_posix())} (FORMAT parquet)")

    def _tidy(self, folder: Path) -> None:
        """Remove the files of all but the latest few people, and once those of other hands.

        Another process may be reading those. It makes them again, and the two must not go on undoing each other's work.
        """
        first, self._kept.tidied = not self._kept.tidied, True
        with suppress(OSError):  # Another process may have one open, or have removed it.
            people = sorted(folder.glob("*-seats-*.parquet"), key=lambda path: path.stat().st_mtime)
            stale = [path for path in folder.glob("*.parquet*") if path.name.partition("-")[0] not in self._kept.files]
            for path in {*stale * first, *people[: -_PEOPLE_KEPT * len(self._kept.files)]}:
                path.unlink(missing_ok=True)

    def _join_blocks(self, name: str, numbers: list[int], path: Path) -> None:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        stored = select(blocks.c[name]).where(blocks.c.block.in_(numbers)).order_by(blocks.c.block)
        try:
            parts = [decoded(data) for data in self.connection.scalars(stored)] or [block_of({})[name]]
        except (pa.ArrowException, OSError):
            raise StoreError("the stored results are damaged; run `theread replay --rebuild`") from None
        with path.open("wb") as file:
            with ParquetWriter(file, parts[0].schema) as writer:
                for group in row_groups(name, pa.concat_tables(parts)):
                    writer.write_table(group)
            file.flush()
            os.fsync(file.fileno())

    @contextmanager
    def _run(self, query: str) -> Iterator["duckdb.DuckDBPyConnection"]:
        import duckdb

        with closing(_duckdb().cursor()) as cursor:
            try:
                self._execute(cursor, query)
                yield cursor
            except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
                raise StoreError(f"the hands could not be counted: {str(error).splitlines()[0]}") from error
            except RuntimeError as error:
                if isinstance(error.__cause__, KeyboardInterrupt):
                    raise error.__cause__ from None
                raise

    def _execute(self, cursor: "duckdb.DuckDBPyConnection", query: str) -> None:
        """Make again the files that have gone. If none has, one is damaged, so make them all again."""
        import duckdb

        cleared = False
        for _ in range(_MOST_TRIES - 1):
            try:
                cursor.execute(query)
                return
            except (duckdb.IOException, duckdb.InvalidInputException):
                with _writing:
                    if all(path.exists() for used in self._used for path in self._paths(*used)):
                        if cleared:
                            raise
                        clear(self.connection.engine)
                        cleared = True
                    for used in self._used:
                        self._files(*used)
        cursor.execute(query)


def among(expression: str, numbers: Iterable[int]) -> str:
    listed = [str(int(number)) for number in numbers]
    if len(listed) > _SHORT_LIST:
        return f"{expression} IN (SELECT unnest(string_split('{','.join(listed)}', ','))::BIGINT)"
    return f"{expression} IN ({', '.join(listed)})" if listed else "false"


def every(*conditions: str) -> str:
    return " AND ".join(f"({condition})" for condition in conditions if condition != "true") or "true"


def group_by_edges(column: str, edges: Iterable[float]) -> str:
    """Give how many of these rising edges a number is above, or -1 where it is unknown."""
    return f"coalesce({' + '.join(f'({column} > {edge}::FLOAT)::TINYINT' for edge in edges)}, -1)"


def prepare(db: Engine) -> None:
    """Make a large database's files now, so that no report waits for them. If that fails, a report will say why."""
    with suppress(OSError), db.connect() as connection:
        tables = Tables(connection)
        for name in TABLES if tables.is_large else ():
            getattr(tables, name)


def clear(db: Engine) -> None:
    for path in _folder(db).glob("*.parquet"):
        with suppress(OSError):
            path.unlink()


def _reading(paths: list[Path]) -> str:
    return (
        f"read_parquet([{', '.join(_quoted(glob.escape(path.as_posix())) for path in paths)}], hive_partitioning = 0)"
    )


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _folder(db: Engine) -> Path:
    """It is beside a SQLite file, or for a server in the user's cache. If that cannot be written, it is temporary."""
    with _writing:
        if db not in _folders:
            path = file_of(db)
            # Its name does not start with the file's, since scripts take "study.db*" to be plain files.
            beside = path and path.with_name(f"{path.name.replace('.', '_')}-parquet")
            folder = beside or user_cache_path("theread", False) / digest(describe(db))
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            writable = os.access(folder, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
            if not writable or storable(str(folder)) != str(folder):
                folder = Path(tempfile.mkdtemp(prefix="theread-"))
                weakref.finalize(db, shutil.rmtree, folder, ignore_errors=True)
            _folders[db] = folder
        return _folders[db]


@cache
def _duckdb() -> "duckdb.DuckDBPyConnection":
    import duckdb

    settings: dict[str, Any] = {
        "threads": min(os.cpu_count() or 1, 4),
        "memory_limit": MEMORY,
        "temp_directory": str(Path(tempfile.gettempdir(), f"theread-{uuid4().hex}")),
        "enable_external_file_cache": False,  # The system keeps the files in memory, and gives it up when asked.
        "autoinstall_known_extensions": False,  # It would download them.
        "python_enable_replacements": False,
    }
    connection = duckdb.connect(config=settings)
    connection.execute("SET GLOBAL parquet_metadata_cache = true")
    return connection
