"""The command that solves a spot after the flop."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from theread.cli.options import Json, wrong_call
from theread.cli.output import complain, figure, print_json, print_table, say, showing_progress

if TYPE_CHECKING:
    from theread.solver.postflop import Solver


def solve(
    context: typer.Context,
    board: Annotated[str, typer.Option(metavar="CARDS", help="Three to five cards.")],
    oop: Annotated[str, typer.Option(metavar="RANGE", help="The range of the player who acts first.")],
    ip: Annotated[str, typer.Option(metavar="RANGE", help="The range of the player in position.")],
    pot: Annotated[float, typer.Option(metavar="X", help="The pot as the street begins, in any unit.")],
    stack: Annotated[float, typer.Option(metavar="X", help="The effective stack behind.")],
    bets: Annotated[str, typer.Option(metavar="SIZES", help="In percent of the pot, or all-in.")] = "50,100",
    raises: Annotated[str, typer.Option(metavar="SIZES", help="In percent of the pot after calling.")] = "100",
    target: Annotated[float, typer.Option(metavar="X", help="The exploitability, in percent of the pot.")] = 0.5,
    rake: Annotated[float, typer.Option(metavar="X", help="In percent of the final pot.")] = 0,
    rake_cap: Annotated[float | None, typer.Option(metavar="X", help="In the unit of the pot.")] = None,
    threads: Annotated[int | None, typer.Option(min=1, max=256, metavar="N", help="[default: one a core]")] = None,
    memory: Annotated[
        int | None, typer.Option(min=1, metavar="MB", help="Refuse a larger tree. [default: what is free]")
    ] = None,
    json: Json = False,
) -> None:
    """Solve a spot for two players from the flop, the turn or the river."""
    from theread.solver.postflop import Report, Solver, free_memory, spell_bytes
    from theread.solver.running import compile_solver, share_of_pot
    from theread.solver.typed import TypedSpot

    spot = TypedSpot(board, oop, ip, pot, stack, (bets,) * 3, (raises,) * 3, rake=rake, cap=rake_cap)
    with wrong_call():
        wanted, game = share_of_pot(target), spot.game()
        game.require_room(min(memory * 10**6, free_memory()) if memory else None)
    print(f"This tree needs {spell_bytes(game.memory)} of memory.", file=sys.stderr if json else sys.stdout, flush=True)
    compile_solver()
    with showing_progress(context, "Stopped.") as progress, _stopping() as stopped:

        def tell(report: Report) -> bool:
            progress("Solving", int(100 * report.done(wanted)), 100)
            return stopped.is_set()

        began = time.perf_counter()
        solver = Solver(spot.game(), threads or os.cpu_count() or 1)  # The tree is built again, to be timed.
        report = solver.solve(wanted, tell)
        seconds = time.perf_counter() - began
    values, reached = solver.values(), 100 * max(report.exploitability, 0)
    if reached > target:
        complain(f"stopped after {report.rounds:,} iterations, short of the target of {target:g}%")
    if json:
        print_json({"ev": values, "exploitability": reached, "iterations": report.rounds, "seconds": seconds})
    else:
        say(f"Solved to {reached:.2g}% of the pot in {report.rounds:,} iterations and {seconds:.3g} seconds.")
        first, second = (f"{value:,.2f} ({value / pot:.1%})" for value in values)
        say(f"Of the pot, OOP takes {first} and IP {second}.")
        say()
        _print_strategy(solver)
    if stopped.is_set():
        raise typer.Exit(130)


def _print_strategy(solver: "Solver") -> None:
    from theread.solver.walk import hands_at, options, view_at

    tree = solver.game.tree
    hands = hands_at(tree, view_at(solver, ()), 0)
    rows = [
        (
            group.name,
            f"{group.combos:.1f}",
            *(figure(share, ".0%") for share in group.strategy),
            figure(group.equity, ".0%"),
            figure(group.value, ",.2f"),
        )
        for group in (hands.whole(), *hands.by_class())
    ]
    print_table(("OOP's first action", "Combos", *(option.name for option in options(tree, 0)), "Equity", "EV"), rows)


@contextmanager
def _stopping() -> Iterator[threading.Event]:
    """The first Ctrl-C asks for what there is so far, and a second ends the command."""
    stopped, usual = threading.Event(), signal.getsignal(signal.SIGINT)

    def stop(*_: object) -> None:
        stopped.set()
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, stop)
    try:
        yield stopped
    finally:
        signal.signal(signal.SIGINT, usual)
