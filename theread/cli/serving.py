"""Commands that open the dashboard."""

from importlib.resources import files
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated

import typer

from theread.cli.app import database, wrong_call
from theread.cli.importing import print_refusals
from theread.cli.listing import print_players
from theread.cli.output import count, say
from theread.cli.progress import showing_progress

commands = typer.Typer()
Port = Annotated[int, typer.Option(min=1, max=65535, help="To listen on.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


@commands.command()
def demo(
    context: typer.Context,
    no_serve: Annotated[
        bool, typer.Option("--no-serve", help="Print a report instead of opening the dashboard.")
    ] = False,
    port: Port = 8501,
    no_browser: NoBrowser = False,
) -> None:
    """Load the simulated sample hands into a database of their own, and open the dashboard."""
    from theread.dashboard.launch import serve
    from theread.replay.importing import import_files
    from theread.replay.reads import replay
    from theread.reports.filters import Filters
    from theread.reports.hands import count_hands
    from theread.reports.imports import import_table
    from theread.store.database import data_folder

    target = str(data_folder() / "demo.db")
    db = database(context, target)
    samples = sorted(Path(str(files("theread.sample_histories"))).glob("*.phhs"))
    with showing_progress(context) as progress:
        if "done" not in set(import_table(db)["state"]):
            print_refusals(import_files(db, samples, "Simulated samples", progress=progress).refused)
        replay(db, progress=progress)
    say(f"{count(count_hands(db, Filters()), 'simulated hand')} are in {target}")
    if no_serve:
        print_players(db, Filters(), None, json=False)
    else:
        raise typer.Exit(serve(target, port, not no_browser))


@commands.command()
def dashboard(
    context: typer.Context,
    port: Port = 8501,
    no_browser: NoBrowser = False,
    listen: Annotated[
        str, typer.Option(metavar="ADDRESS", help="An IPv4 address beyond loopback. Needs THEREAD_PASSWORD.")
    ] = "127.0.0.1",
) -> None:
    """Open the dashboard in a browser."""
    from theread.dashboard.launch import serve

    with wrong_call():
        address = str(IPv4Address(listen))
    database(context)
    raise typer.Exit(serve(context.find_root().params["db"], port, not no_browser, address))
