"""The command line: arguments and printing. Commands import what they need when they run, so --help is instant."""

import io
import os
import sys
from concurrent.futures import BrokenExecutor

from theread.cli import (
    auditing,
    beliefs,
    bot,
    calculating,
    checking,
    exporting,
    importing,
    leaks,
    listing,
    modelling,
    naming,
    opponent,
    results,
    serving,
    training,
)
from theread.cli.app import app
from theread.cli.output import complain
from theread.store.errors import StoreError

for module in (
    serving,
    importing,
    listing,
    results,
    opponent,
    modelling,
    auditing,
    training,
    leaks,
    calculating,
    naming,
    exporting,
    checking,
    bot,
    beliefs,
):
    app.add_typer(module.commands)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack a player's script
    try:
        app(prog_name="theread")
    except StoreError as error:
        complain(str(error))
        sys.exit(1)
    except BrokenExecutor:
        complain("a worker process was killed, perhaps for memory. What was stored is safe: run the command again.")
        sys.exit(1)
    except OSError as error:
        complain(f"{os.fsdecode(error.filename or 'the system says')}: {error.strerror or error}")
        sys.exit(1)
