"""The postflop solver beside postflop-solver, which was timed when eval7 ran 15 to 19 million trials a second."""

import json
import time
from functools import partial
from pathlib import Path
from typing import Any

import eval7
import numpy as np

from theread.equity.notation import parse_range
from theread.poker.cards import parse
from theread.solver.postflop import Game, Report, Solver, spell_bytes
from theread.solver.running import QUICK_ROUNDS, compile_solver
from theread.solver.tree import Sizes, build_tree, opening
from theread.solver.typed import TypedSpot

SPOTS = json.loads((Path(__file__).parents[1] / "tests/solver/reference.json").read_text(encoding="utf-8"))
# These are the seconds that b-inary/postflop-solver takes to 0.5% of the pot on one core, and our repeats.
PEER = {"river-wide": (0.008, 50), "turn-three-bet": (0.81, 5), "turn-wide": (4.2, 3), "flop-three-bet": (31.0, 2)}
TRIALS = 1_000_000


def solve(spot: dict[str, Any], target: float, threads: int) -> tuple[float, Report, Solver]:
    """The time covers reading the ranges, building the tree and solving."""
    began, board = time.perf_counter(), parse(spot["board"])
    sizes = Sizes(*(tuple(float(size) / 100 for size in spot[kind].split(",")) for kind in ("bets", "raises")))
    tree = build_tree(opening(len(board) - 2, spot["pot"], spot["stack"]), [sizes])
    solver = Solver(Game(tree, board, (parse_range(spot["oop"]), parse_range(spot["ip"]))), threads)
    report = solver.solve(target)
    return time.perf_counter() - began, report, solver


def quick_look(spot: dict[str, Any], exact: Solver) -> str:
    """Give its share of the pot, and its mean error in what a first bet gains over a check."""
    if len(exact.game.board) == 5:
        return "|"
    given = [spot[name] for name in ("board", "oop", "ip", "pot", "stack")]
    quick = Solver(TypedSpot(*given, (spot["bets"],) * 3, (spot["raises"],) * 3, quick=True).game())
    quick.learn(QUICK_ROUNDS)
    apart = (quick.at().action_values - exact.at().action_values) / spot["pot"]
    error = np.average(np.nan_to_num(abs(apart[1:] - apart[0])).mean(axis=0), weights=exact.game.weights[0])
    return f"{quick.values()[0] / spot['pot']:.1%} | {error:.1%}"


def eval7_rate() -> float:
    every_hand = eval7.HandRange("22+," + ",".join(f"{rank}2+" for rank in "3456789TJQKA"))
    hand, board = ([eval7.Card(card) for card in cards.split()] for cards in ("Ks Qd", "Kh 7d 2c"))
    job, times = partial(eval7.py_hand_vs_range_monte_carlo, hand, every_hand, board, TRIALS), []
    for _ in range(5):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return TRIALS / min(times)


def run() -> None:
    compile_solver()
    print("| To 0.5% of the pot | Iterations | Memory | One thread | Two threads | postflop-solver | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for name, (peer, repeats) in PEER.items():
        one = two = np.inf
        for _ in range(repeats):
            two = min(two, solve(SPOTS[name], 0.005, 2)[0])
            seconds, report, solver = solve(SPOTS[name], 0.005, 1)
            one, memory = min(one, seconds), spell_bytes(solver.game.memory)
        print(f"| `{name}` | {report.rounds} | {memory} | {one:.2g} s | {two:.2g} s | {peer:g} s | {peer / one:.1f}x |")
    print(f"\neval7 runs {eval7_rate() / 1e6:.1f} million trials a second here.\n")
    print("| To 0.1% of the pot | Iterations | OOP's share | postflop-solver's | Quick look | Its error in a bet |")
    print("|---|---|---|---|---|---|")
    for name, spot in SPOTS.items():
        _, report, solver = solve(spot, 0.001, 2)
        share = solver.values()[0] / spot["pot"]
        print(f"| `{name}` | {report.rounds} | {share:.3%} | {spot['oop_share']:.3%} | {quick_look(spot, solver)} |")
        if abs(share - spot["oop_share"]) > 0.003:
            raise SystemExit(f"{name}: our value differs from postflop-solver's")


if __name__ == "__main__":
    run()
