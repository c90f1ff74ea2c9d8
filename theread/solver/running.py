"""A solve that goes on in a thread of its own, so that a page can show its progress and stop it."""

import os
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from theread.engine.arrays import Weights
from theread.solver.postflop import Game, Path, Report, Solver
from theread.solver.rules import Rule, locked
from theread.solver.typed import TypedSpot
from theread.solver.walk import Hands, frequency, hands_at, line_path, points, view_at, walkable

QUICK_ROUNDS = 150  # A quick look has so many, since the grouped game's exploitability says little of the real one's.
QUICK_ERROR = 0.005  # The value of its whole range is off by about this share of the pot.
_KEPT_PLAYS = 32
_WORTH_THREADS = 200_000_000  # bytes. Threads need the GIL at each pass, and wait for it while a page is drawn.


class Play(NamedTuple):
    frequency: float  # The play comes this way so often, when these cards do.
    hands: tuple[Hands, ...]  # by player


def share_of_pot(target: float) -> float:
    if not 0.001 <= target <= 100:
        raise ValueError("the target is a percentage of the pot, from 0.001 to 100")
    return target / 100


def compile_solver(quick: bool = False) -> None:
    """Solve a tiny spot, so that the code is compiled and loaded."""
    spot = TypedSpot("Kh7d2c" if quick else "Kh7d2c9s", "AA", "QQ", 1, 1, ("100",) * 3, ("",) * 3, quick=quick)
    solver = Solver(spot.game())
    solver.learn(1)
    solver.exploitability()


def rules_that_fit(game: Game, rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """A quick look has no place for a rule on a later street."""
    return tuple(
        rule
        for rule in rules
        if walkable(game, rule.path) == rule.path and points(game, rule.path)[-1].kind == "decision"
    )


class Run:
    """It starts when it is made, or else raises a ValueError that is fit to show. Read it once `wait` is true."""

    def __init__(self, spot: TypedSpot, target: float, rules: Sequence[Rule] = (), room: int | None = None) -> None:
        """The target is in percent of the pot, and the room in bytes."""
        self.spot, self.rules, self.target = spot, tuple(rules), share_of_pot(target)
        self.game = locked(spot.game(), rules)
        self.game.require_room(room)
        self.quick = self.game.runouts != "all"
        self.report, self.values, self.seconds, self.failure = Report(0, np.inf), (np.nan, np.nan), 0.0, ""
        self._solver: Solver | None = None
        self._plays: dict[Path, Play] = {}
        self._stopped, self._reading = threading.Event(), threading.Lock()
        self._thread = threading.Thread(target=self._solve, daemon=True)
        self._thread.start()

    @property
    def done(self) -> float:
        return min(self.report.rounds / QUICK_ROUNDS, 1) if self.quick else self.report.done(self.target)

    def stop(self) -> None:
        self._stopped.set()

    def wait(self, seconds: float | None = 0) -> bool:
        """Say whether it has ended, after waiting so long at most."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def at(self, path: Path) -> Play:
        assert self._solver
        with self._reading:  # Two runs of a page may overlap, and the solver has one scratch space.
            if path not in self._plays:
                if len(self._plays) >= _KEPT_PLAYS:
                    del self._plays[next(iter(self._plays))]
                view = view_at(self._solver, path)
                hands = tuple(hands_at(self.game.tree, view, player) for player in (0, 1))
                self._plays[path] = Play(frequency(self.game, view), hands)
            return self._plays[path]

    def rule_as_read(self, path: Path, chances: Weights) -> Rule | None:
        """Hold the rarest action so far of the tree's own line to its chances, by [action of the line, combo]."""
        if not path or path != line_path(self.game.tree)[: len(path)]:
            return None
        reached = np.array([self.at(path[:depth]).frequency for depth in range(len(path) + 1)])
        depth = int(np.argmin(reached[1:] / np.maximum(reached[:-1], 1e-300)))
        if any(rule.path == path[:depth] for rule in self.rules):
            return None
        return Rule(path[:depth], "as read", (path[depth],), strategy=chances[depth])

    def differs_from(self, free: "Run") -> bool:
        """Say whether a player's value differs from that in another solve by more than the error of either."""
        errors = [QUICK_ERROR if run.quick else run.report.exploitability for run in (self, free)]
        return bool(abs(np.subtract(self.values, free.values)).max() > max(errors) * self.spot.pot)

    def sentence(self) -> str:
        """Say how far the result can be trusted."""
        rounds, gain = f"{self.report.rounds:,} iterations", f"{100 * max(self.report.exploitability, 0):.2g}%"
        if self.quick:
            early = f" It was stopped after {rounds}." * (self.done < 1)
            return f"This is a quick look, with the cards to come in groups, so its figures are approximate.{early}"
        how = "Solved in" if self.done == 1 else "Stopped short of the target after"
        return (
            f"{how} {self.seconds:.1f} seconds and {rounds}. A perfect reply to either strategy would gain about "
            f"{gain} of the pot{', within the locks' * bool(self.rules)}."
        )

    def _solve(self) -> None:
        def tell(report: Report) -> bool:
            self.report = report
            return self._stopped.is_set()

        try:
            compile_solver(self.quick)
            threads = (os.cpu_count() or 1) if self.game.memory > _WORTH_THREADS else 1
            began, solver = time.perf_counter(), Solver(self.game, threads)
            if self.quick:
                while solver.rounds < QUICK_ROUNDS:
                    solver.learn(10)
                    if tell(Report(solver.rounds, np.inf)):
                        break
            else:
                self.report = solver.solve(self.target, tell)
            self._solver, self.seconds, self.values = solver, time.perf_counter() - began, solver.values()
            self.at(())
        except MemoryError:
            self.failure = "the memory ran out; use fewer sizes or narrower ranges, or start from a later street"
