"""Commands that write the database out, restore it, and keep it sound."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from theread.cli.files import whole_file
from theread.cli.imports import NoReplay
from theread.cli.mistakes import NO_HERO, mention_ungraded
from theread.cli.options import Json, Workers, database, filtered, worker_count, wrong_call
from theread.cli.output import complain, count, print_json, print_outcome, say, showing_progress
from theread.store.errors import StoreError

if TYPE_CHECKING:
    import pandas as pd
    from sqlalchemy import Engine

    from theread.hands.filters import Filters
    from theread.store.soundness import Loss

_LOSSES_SHOWN = 20
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]


@filtered
def export(
    db: "Engine",
    filters: "Filters",
    context: typer.Context,
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Its ending gives the format: .phhs, .csv or .parquet.")],
    table: Annotated[
        Literal["hands", "seats", "decisions", "players", "mistakes"], typer.Option(help="For CSV and Parquet.")
    ] = "hands",
    mask: Annotated[bool, typer.Option("--mask", help="In PHH, replace the players' names.")] = False,
    force: Force = False,
    json: Json = False,
) -> None:
    """Write hands as PHH, or a table as CSV or Parquet."""
    from theread.hands import export
    from theread.hands.listing import log_position

    ending = file.suffix.lower()
    with wrong_call():
        if ending not in (".phhs", ".csv", ".parquet"):
            raise ValueError(f"{file.name} must end in .phhs, .csv or .parquet")
        if (ending == ".phhs" and table != "hands") or (ending != ".phhs" and mask):
            raise ValueError("--mask is for .phhs files, and --table for the others")
    with whole_file(context, file, force) as out:
        if file.exists() and not log_position(db):
            raise StoreError(f"the database holds nothing, so {file} was not replaced")
        if ending == ".phhs":
            hands = export.filtered_hands(db, filters)
            written = export.write_phh(export.masked(db, hands) if mask else hands, out)
        else:
            write = export.write_csv if ending == ".csv" else export.write_parquet
            chunks = _mistakes(db, filters) if table == "mistakes" else export.table_chunks(db, table, filters)
            written = write(chunks, out)
    noun = "hand" if ending == ".phhs" else "row"
    print_outcome(json, {"file": str(file), "written": written}, f"Wrote {count(written, noun)} to {file}")


def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Such as backup.jsonl.gz.")],
    force: Force = False,
    rescue: Annotated[
        bool, typer.Option("--rescue", help="From a damaged log, save the events that are left.")
    ] = False,
    json: Json = False,
) -> None:
    """Write the whole event log to one file."""
    from theread.store.backup import write_backup, write_rescue
    from theread.store.database import describe

    db = _unchanged(context)
    with wrong_call():
        if rescue and file.exists():
            raise ValueError(f"{file} exists, and a rescue never replaces a file; name a new one")
    again = "Stopped. No backup was written, and no file was replaced."
    with whole_file(context, file, force) as out, showing_progress(context, again) as progress:
        written, losses = write_rescue(db, out, progress) if rescue else (write_backup(db, out, progress), [])
        if not written and file.exists():
            raise StoreError(f"the database {describe(db)} holds nothing, so {file} was not replaced")
    sentence = f"Wrote {count(written, 'event')} to {file}"
    if losses:
        sentence += ", which is only a part of the log. Restore it with --partial."
    _print_with_losses(json, {"file": str(file), "written": written}, sentence, losses)


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `backup`.")],
    no_replay: NoReplay = False,
    workers: Workers = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Restore what is left in a rescue or in a damaged backup.")
    ] = False,
    json: Json = False,
) -> None:
    """Fill an empty database from a backup."""
    from theread.hands.listing import log_position
    from theread.hands.restoring import restore_backup, verify_backup

    undone = "Stopped. Nothing was restored; run the same command to start again."
    if file.is_file():  # A pipe can be read only once.
        with showing_progress(context, undone) as progress:
            verify_backup(file, partial, progress)
    db = database(context, create=True)
    unread = f"The backup is restored, but not all its ranges are read: run `{_command(context)} replay`."
    with showing_progress(context, lambda: f"Stopped. {unread}" if log_position(db) else undone) as progress:
        restored, losses = restore_backup(db, file, partial, progress)
        if not no_replay:
            from theread.hands.reads import replay

            try:
                replay(db, workers=worker_count(workers), progress=progress)
            except (StoreError, BrokenExecutor, OSError) as error:
                cause = "a worker process was killed" if isinstance(error, BrokenExecutor) else str(error)
                raise StoreError(f"{cause.partition('. ')[0]}. {unread}") from None
    sentence = f"Restored {count(restored, 'event')}."
    if losses:
        sentence += (
            " Import your files again for the lost hands, and look through `imports` and `hero`, since a withdrawal "
            "or a name may be among the losses."
        )
    _print_with_losses(json, {"events": restored}, sentence, losses)


def check(context: typer.Context, json: Json = False) -> None:
    """Verify the log and all that is worked out from it, and say how to repair any fault."""
    from theread.hands.checking import MOST_PROBLEMS, damage, is_outdated, wrong_rows
    from theread.store.events import EVENT_LOST

    db, command = _unchanged(context), _command(context)
    with showing_progress(context) as progress:
        damaged = damage(db, progress)
    found, repairs = damaged.problems, damaged.repairs(command)
    if not found:
        db = database(context) if is_outdated(db) else db
        with showing_progress(context) as progress:
            found = list(islice(wrong_rows(db, progress), MOST_PROBLEMS))
        if found:
            repairs = [f"Run `{command} replay --rebuild`. Nothing is lost: these rows are worked out from the log."]
    if json:
        print_json({"ok": not found, "problems": [problem._asdict() for problem in found], "repairs": repairs})
    else:
        sound = "The log and the projections are sound." if damaged.last else "The database holds nothing yet."
        for line in (*(problem.what for problem in found), *repairs) or (sound,):
            say(line)
        if damaged.sound[EVENT_LOST]:
            say("This database was restored from a part of a log, so some of its earlier events are gone.")
    raise typer.Exit(1 if found else 0)


def _mistakes(db: "Engine", filters: "Filters") -> Iterator["pd.DataFrame"]:
    from theread.grading.samples import played_sample
    from theread.leaks.mistakes import Wanted, mistake_chunks, mistakes_in

    with wrong_call():
        if (sample := played_sample(db, filters)) is None:
            raise ValueError(NO_HERO)
    mention_ungraded(sample)
    return mistake_chunks(db, mistakes_in(sample, Wanted()))


def _unchanged(context: typer.Context) -> "Engine":
    from theread.store.database import open_unchanged

    db = open_unchanged(context.find_root().params["db"])
    context.call_on_close(db.dispose)
    return db


def _command(context: typer.Context) -> str:
    """Begin a command line that reaches this same database. A URL may hold a password, so it is not repeated."""
    given = context.find_root().params["db"]
    if given in (None, os.environ.get("THEREAD_DB")):
        return "theread"
    quoted = subprocess.list2cmdline([given]) if os.name == "nt" else shlex.quote(given)
    return f"theread --db {'URL' if '://' in given and not given.startswith('sqlite') else quoted}"


def _print_with_losses(json: bool, record: dict[str, object], sentence: str, losses: "list[Loss]") -> None:
    for loss in losses[:_LOSSES_SHOWN]:
        complain(str(loss))
    if len(losses) > _LOSSES_SHOWN:
        complain(f"and {len(losses) - _LOSSES_SHOWN:,} more; --json lists them all")
    print_outcome(json, record | {"lost": [{"first": loss.first, "last": loss.last} for loss in losses]}, sentence)
    raise typer.Exit(1 if losses else 0)
