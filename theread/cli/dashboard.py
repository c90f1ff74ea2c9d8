"""Commands that open the dashboard."""

from ipaddress import IPv4Address
from typing import Annotated

import typer

from theread.cli.options import Json, database, wrong_call
from theread.cli.output import complain, count, print_outcome, showing_progress
from theread.cli.players import print_players

Port = Annotated[int, typer.Option(min=1, max=65535, help="To listen on.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def demo(
    context: typer.Context,
    no_serve: Annotated[
        bool, typer.Option("--no-serve", help="Print a report instead of opening the dashboard.")
    ] = False,
    port: Port = 8501,
    no_browser: NoBrowser = False,
    study: Annotated[
        bool, typer.Option("--study", help="With --no-serve: also fit, audit, value and ask the bot.")
    ] = False,
    json: Json = False,
) -> None:
    """Load the simulated sample hands into a database of their own, whatever --db says, and open the dashboard."""
    from theread.demo import load_samples, study_samples
    from theread.hands.filters import Filters
    from theread.hands.listing import count_hands
    from theread.hands.reads import replay
    from theread.store.database import data_folder
    from theread.tournaments.stored import tournaments

    target = str(data_folder() / "demo.db")
    if context.find_root().params["db"] not in (None, target):
        complain(f"the demo ignores --db and THEREAD_DB, and keeps its hands apart in {target}")
    db = database(context, target, create=True)
    with showing_progress(context) as progress:
        load_samples(db, progress)
        if no_serve and study:
            study_samples(db, progress)
        elif no_serve:
            replay(db, progress=progress)
    events = tournaments(db)
    played = sum(event.hands for event in events)
    cash = count_hands(db, Filters()) - played
    said = f"{count(cash, 'simulated cash hand')} and {count(len(events), 'simulated tournament')} are in {target}"
    record = {"database": target, "hands": cash, "tournaments": len(events), "tournament_hands": played}
    print_outcome(json, record, said)
    if not no_serve:
        from theread.dashboard.launch import serve

        job = "Studying the samples", ("demo", "--no-serve", "--study", "--json")
        raise typer.Exit(serve(target, port, not no_browser, job=job))
    if not json:
        print_players(db, Filters(), None, json=False)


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
    from theread.hands.listing import log_position
    from theread.store.database import describe, file_of

    with wrong_call():
        address = str(IPv4Address(listen))
    db = database(context, create=True)
    if not log_position(db):
        complain(f"the database {describe(db)} holds nothing yet")
    # The file may be an up-to-date copy of one that cannot be written.
    target = str(path) if (path := file_of(db)) else context.find_root().params["db"]
    raise typer.Exit(serve(target, port, not no_browser, address))
