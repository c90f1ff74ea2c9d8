"""The command line: arguments and printing. Commands import what they need when they run, so --help is instant."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import cache

import typer

from theread.cli import (
    beliefs,
    bot,
    dashboard,
    grading,
    hands,
    icm,
    imports,
    leaks,
    mistakes,
    options,
    players,
    ranges,
    solver,
    spots,
    storage,
    tournaments,
    train,
)
from theread.cli.output import complain, say_compiling
from theread.progress import when_compiling
from theread.store.errors import StoreError

# A command is a plain function whose docstring is its help. The help lists them in this order.
COMMANDS: dict[str, Callable[..., None]] = {
    "demo": dashboard.demo,
    "dashboard": dashboard.dashboard,
    "import": imports.import_hands,
    "replay": imports.replay_hands,
    "imports": imports.list_imports,
    "refusals": imports.refusals,
    "withdraw": imports.withdraw_import,
    "reread": imports.reread,
    "zone": imports.zone,
    "hands": hands.hands,
    "decisions": hands.decisions,
    "players": players.players,
    "results": hands.results,
    "stats": hands.stats,
    "tournaments": tournaments.tournaments,
    "tournament": tournaments.tournament,
    "prizes": tournaments.prizes,
    "player": players.player,
    "sheet": players.sheet,
    "aliases": players.aliases,
    "spots": spots.spots,
    "fit": ranges.fit,
    "model": ranges.model,
    "audit": ranges.audit,
    "train": train.train,
    "leaks": leaks.leaks,
    "mistakes": mistakes.mistakes,
    "grade": grading.grade,
    "equity": ranges.equity,
    "solve": solver.solve,
    "icm": icm.icm,
    "pushfold": icm.pushfold,
    "read": ranges.read,
    "hero": players.hero,
    "link": players.link,
    "unlink": players.unlink,
    "tag": hands.tag,
    "export": storage.export,
    "backup": storage.backup,
    "restore": storage.restore,
    "check": storage.check,
}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback()(options.before_the_command)
for name, command in COMMANDS.items():
    app.command(name)(command)
app.add_typer(bot.bot, name="bot")
app.add_typer(beliefs.beliefs, name="beliefs")


@cache
def _parser() -> Callable[..., object]:
    """Typer would build it again at each call, which costs a program that runs many commands more than most of them."""
    return typer.main.get_command(app)


def main() -> None:
    # Loading the libraries makes many lasting objects. Looking for cycles among them costs a fifth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack the script of a player's name.
    try:
        with when_compiling(say_compiling):
            _parser()(prog_name="theread")
    except StoreError as error:
        complain(str(error))
        sys.exit(1)
    except BrokenExecutor:
        complain("a worker process was killed, perhaps for memory. What was stored is safe: run the command again.")
        sys.exit(1)
    except OSError as error:
        complain(f"{os.fsdecode(error.filename or 'the system says')}: {error.strerror or error}")
        sys.exit(1)
