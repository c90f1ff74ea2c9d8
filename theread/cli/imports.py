"""Commands that put hands into the database, correct them, and take them out again."""

from collections.abc import Sequence
from json import loads
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theread.cli.hands import mention_heroes_left_out
from theread.cli.options import Json, Scheduler, Workers, database, worker_count, wrong_call
from theread.cli.output import (
    complain,
    count,
    print_json,
    print_json_lines,
    print_json_with_list,
    print_outcome,
    print_table,
    say,
    showing_progress,
)
from theread.cli.players import ask_for_hero

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from theread.hands.refusals import LostFolder, Reason

_FOLDERS_SHOWN, _REASONS_SHOWN = 5, 20
NoReplay = Annotated[bool, typer.Option("--no-replay", help="Leave ranges and equity for `replay`.")]


def import_hands(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, readable=False, metavar="PATH...", help="Files, folders or zip archives."),
    ],
    no_replay: NoReplay = False,
    workers: Workers = None,
    label: Annotated[str, typer.Option(help="The import's name in the list. [default: its paths]")] = "",
    names: Annotated[Path | None, typer.Option(hidden=True)] = None,  # The dashboard lists its uploads' names in this.
    brief: Annotated[bool, typer.Option(hidden=True)] = False,  # The dashboard needs no list of every refusal.
    json: Json = False,
) -> None:
    """Store hand histories, and read their ranges."""
    from theread.hands.importing import import_files
    from theread.hands.past_imports import spell_summaries
    from theread.hands.people import who_is_who

    db, workers = database(context, create=True), worker_count(workers)
    with showing_progress(context) as progress:
        result = import_files(db, paths, label, workers, progress, loads(names.read_bytes()) if names else None)
        if not no_replay:
            from theread.hands.reads import replay

            replay(db, workers=workers, progress=progress)
    if json:
        refused = () if brief else result.every_refusal(db)
        print_json_with_list(result.as_record(), "refused", (refusal._asdict() for refusal in refused))
    else:
        _warn_of(result.lost, result.refusals.reasons())
        if result.refusals.count > len(result.refusals.reasons()[:_REASONS_SHOWN]):
            complain(f"to list every refusal: theread refusals {result.import_id} --all")
        say(
            f"Imported {count(result.imported, 'hand')}; {count(result.duplicates, 'duplicate')}, "
            f"{result.skipped:,} cancelled, {result.refusals.count:,} refused."
        )
        if result.summaries or result.duplicate_summaries:
            stored = spell_summaries(result.summaries)
            say(f"Imported {stored}; {count(result.duplicate_summaries, 'duplicate')}. See: theread tournaments")
        if result.carried_on is not None:
            stored = count(result.carried_on, "hand")
            say(f"This finishes import {result.import_id}, which had stored {stored} before it was stopped.")
        if result.corrected:
            say(f"Corrected {count(result.corrected, 'stored hand')} that an earlier version had misread.")
        _ask_for_zones(result.needs_zone)
        _advise_reread(db)
        ask_for_hero(who_is_who(db).unclaimed)
        mention_heroes_left_out(db)
    raise typer.Exit(1 if result.refused else 0)


def replay_hands(
    context: typer.Context,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Work everything out again from the log.")] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Read the ranges and equity of the hands that lack them."""
    from theread.hands.reads import replay

    db = database(context)
    with showing_progress(context) as progress:
        result = replay(db, rebuild, scheduler or worker_count(workers), progress)
    print_outcome(
        json, result._asdict(), f"Read {count(result.hands, 'hand')} and {count(result.decisions, 'decision')}."
    )


def list_imports(context: typer.Context, json: Json = False) -> None:
    """List the imports."""
    from theread.hands.past_imports import import_records

    rows = import_records(db := database(context))
    if json:
        return print_json_lines(rows)
    columns = ("id", "started_at", "state", "label", "imported", "duplicates", "skipped", "refused", "summaries")
    headings = ("Id", "Started (UTC)", "State", "From", "Imported", "Duplicates", "Cancelled", "Refused", "Summaries")
    print_table(headings, [[row[name] for name in columns] for row in rows], left=4)
    for row in rows:
        if row["state"] == "withdrawing":
            say(f"Import {row['id']} is only partly withdrawn. To finish: theread withdraw {row['id']}")
    if any(row["refused"] for row in rows):
        say("To see what an import refused: theread refusals ID")
    _advise_reread(db)


def refusals(
    context: typer.Context,
    import_id: Annotated[
        int | None, typer.Argument(metavar="[ID]", help="From `imports`. [default: the latest that refused anything]")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="List each refusal, instead of one for each reason.")] = False,
    json: Json = False,
) -> None:
    """Show what an import refused, by reason."""
    from theread.hands.past_imports import every_refusal, refused_by

    db = database(context)
    with wrong_call():
        found = refused_by(db, import_id)
    each = every_refusal(db, found.import_id) if found.refused else ()
    if json:
        return print_json_lines(refusal._asdict() for refusal in each) if every else print_json(found.as_record())
    if every and found.reasons:
        for file, line, reason in each:
            say(f"{file}:{line}: {reason}")
        return
    for folder in found.lost[:_FOLDERS_SHOWN]:
        say(folder.sentence())
    say(found.sentence())
    if found.reasons:
        rows = [(f"{reason.refused:,}", f"{reason.file}:{reason.line}: {reason.reason}") for reason in found.reasons]
        print_table(("Refused", "The first of them"), rows, left=2)


def withdraw_import(
    context: typer.Context,
    import_id: Annotated[int, typer.Argument(metavar="ID", help="From `imports`.")],
    no_replay: Annotated[bool, typer.Option("--no-replay", help="Leave changed hands for `replay`.")] = False,
    json: Json = False,
) -> None:
    """Take an import back. Hands and summaries that another import also supplied stay."""
    from theread.hands.importing import withdraw_and_report
    from theread.hands.reads import replay

    db = database(context)
    with showing_progress(context) as progress:
        with wrong_call():
            done = withdraw_and_report(db, import_id, progress)
        if not no_replay:
            replay(db, workers=worker_count(None), progress=progress)
    print_outcome(json, done._asdict(), done.sentence(f"Import {import_id}"))


def reread(context: typer.Context, no_replay: NoReplay = False, workers: Workers = None, json: Json = False) -> None:
    """Read the hands' stored text again, and correct those that an earlier version misread."""
    from theread.hands import rereading

    db, workers = database(context), worker_count(workers)
    with showing_progress(context) as progress:
        result = rereading.reread(db, workers, progress)
        if not no_replay:
            from theread.hands.reads import replay

            replay(db, workers=workers, progress=progress)
    if json:
        print_json(result.as_record())
    else:
        _warn_of([], result.kept.reasons())
        say(rereading.summary(result.as_record()))
    raise typer.Exit(1 if result.kept.count else 0)


def zone(
    context: typer.Context,
    site: Annotated[str | None, typer.Argument(metavar="[SITE]", help="Such as GGPoker.")] = None,
    name: Annotated[str | None, typer.Argument(metavar="[ZONE]", help="Such as Europe/Berlin.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Leave the site's times as they were written.")] = False,
    json: Json = False,
) -> None:
    """Show or set the time zone of a site that writes none."""
    from theread.hands.zones import set_zone, site_zones, zone_named

    with wrong_call():
        if (name is not None) + clear != (site is not None):
            raise ValueError("give a site, and then either a zone such as Europe/Berlin or --clear")
        name = None if name is None else zone_named(name)  # A wrong one is refused before a database is made for it.
    db = database(context, create=name is not None)
    if site is not None:
        with showing_progress(context) as progress, wrong_call():
            done = set_zone(db, site, name, progress)
        return print_outcome(json, done._asdict(), done.sentence())
    found = site_zones(db)
    if json:
        return print_json_lines(each._asdict() for each in found)
    for each in found:
        if each.zone or each.unfinished:
            say(each.sentence())
    _ask_for_zones([each.site for each in found if not (each.zone or each.unfinished)])
    if not found:
        say("No site needs a time zone.")


def _warn_of(lost: Sequence["LostFolder"], reasons: Sequence["Reason"]) -> None:
    for folder in lost[:_FOLDERS_SHOWN]:
        complain(folder.sentence())
    if len(lost) > _FOLDERS_SHOWN:
        complain(f"The same goes for {count(len(lost) - _FOLDERS_SHOWN, 'other folder')}.")
    for _, refused, file, line, reason in reasons[:_REASONS_SHOWN]:
        complain(f"{file}:{line}: {reason}" + f" (and {refused - 1:,} more like it)" * (refused > 1))
    if rest := reasons[_REASONS_SHOWN:]:
        complain(f"and {sum(reason.refused for reason in rest):,} more, for {count(len(rest), 'other reason')}")


def _ask_for_zones(sites: Sequence[str]) -> None:
    if sites:
        say(f"Some hands from {', '.join(sites)} name no time zone, so their times are shown as they were written.")
        site = sites[0] if sites[0].isalnum() else f'"{sites[0]}"'
        say(f"To say which zone a site's clock was in: theread zone {site} Europe/Berlin")


def _advise_reread(db: "Engine") -> None:
    from theread.hands.past_imports import reread_due

    if reread_due(db):
        say("Importers have been mended since some of these hands were stored. To correct them: theread reread")
