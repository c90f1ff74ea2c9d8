"""Compiling every feature's kernels ahead of their first use, by using each on a few simulated hands.

`python -m theread.warm_up` prints the name of each feature that it has to compile. The dashboard runs it at its start.
"""

import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import get_args

from sqlalchemy import Engine

from theread.audit.report import run_audit
from theread.bot.match import Match
from theread.bot.opponents import named_opponent
from theread.bot.versions import shipped_bots
from theread.equity.calculator import calculate
from theread.grading.options import Method
from theread.grading.values import valued_decisions
from theread.hands.filters import Filters
from theread.hands.fits import fit, learned_model
from theread.hands.importing import copy_of, import_copies
from theread.hands.people import find_player
from theread.hands.reads import replay
from theread.opponents.report import opponent_report, report_ranges, report_record
from theread.progress import when_compiling
from theread.simulator.samples import holdem_hands
from theread.solver.running import compile_solver
from theread.solver.tree import NO_RAKE
from theread.store.database import open_database
from theread.train.questions import Plan, next_question

HANDS = 150


def _results(db: Engine) -> None:
    import_copies(db, [[copy_of(hand) for hand in holdem_hands(HANDS, 1)]], "Simulated")
    calculate(["AA", "KK", "QQ"], trials=1000)


def _values(db: Engine) -> None:
    methods = set(get_args(Method))
    for hand in holdem_hands(HANDS, 1):
        methods -= {each.values.method for each in valued_decisions(hand, learned_model(db), NO_RAKE)}
        if not methods:
            break
    next_question(learned_model(db), Plan(), [])


def _solver(_: Engine) -> None:
    compile_solver()
    compile_solver(quick=True)


def _studies(db: Engine) -> None:
    someone = Filters(player=find_player(db, next(holdem_hands(1, 1)).seats[0].name))
    if report := opponent_report(db, someone):
        report_record(report, "learned", *report_ranges(db, someone, "learned"))
    fit(db)
    run_audit(db, Filters())


def _bot(db: Engine) -> None:
    for bot in shipped_bots().values():
        list(Match(bot, named_opponent(bot, "tight"), 1).play(5))


# They come in the order in which a new user is likely to need them.
FIRST_USES: dict[str, Callable[[Engine], object]] = {
    "Results": _results,
    "Ranges and equity": replay,
    "The solver": _solver,
    "The values of actions": _values,
    "Reports and fits": _studies,
    "The bot": _bot,
}


def warm_up(started: Callable[[str], None] = lambda name: None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = open_database(Path(folder) / "simulated.db")
        try:
            for name, use in FIRST_USES.items():
                started(name)
                use(db)
        finally:
            db.dispose()


if __name__ == "__main__":
    for stop in (signal.SIGINT, signal.SIGTERM):  # The dashboard's end is no fault, and the folder should still go.
        signal.signal(stop, lambda *_: sys.exit())
    with suppress(SystemError), when_compiling(partial(print, flush=True)):  # numba wraps an exit in that.
        warm_up()
