"""Push or fold: its speed, what a best response over real deals gains, and its equity among three."""

import subprocess
import sys
import time

import numpy as np

from benchmarks.best_response import best_response
from theread.engine.combos import CLASS_OF, COMBOS
from theread.equity.preflop import EXAMPLES
from theread.equity.sampled import hand_versus_ranges
from theread.solver.payoff import Prizes
from theread.solver.preflop.push_fold import push_or_fold

TABLES = (
    ((10, 10), 0, (1,)),
    ((6, 11, 4), 0.125, (65, 35)),
    ((22, 7, 12, 9), 0.125, (50, 30, 20)),
    ((10, 10, 10, 10, 10, 10), 0, (1,)),
    ((8, 12, 20, 5, 14, 9), 0.125, (50, 30, 20)),
    ((9, 14, 6, 25, 11, 8, 17, 5, 12), 0.125, (50, 30, 20)),
)
DEALS = 4_000_000


def _whole_command(stacks: tuple[float, ...], ante: float, prizes: tuple[float, ...]) -> float:
    typed = [",".join(map(str, each)) for each in (stacks, prizes)]
    command = [
        sys.executable,
        "-m",
        "theread",
        "pushfold",
        "--stacks",
        typed[0],
        "--prizes",
        typed[1],
        f"--ante={ante}",
    ]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def _equity_errors(seats: int, stack: float) -> list[float]:
    """Give the error in each class's equity behind the first two to act, and behind the last two."""
    spots, errors = {(spot.position, spot.facing): spot for spot in push_or_fold((stack,) * seats).spots}, []
    for facing in (("UTG", "HJ"), ("BTN", "SB")):
        ranges = [spots[name, facing[:place]].shares[CLASS_OF] for place, name in enumerate(facing)]
        found = (spots["BB", facing].gains + stack - 1) / (3 * stack + 0.5 * ("SB" not in facing))
        for own, (high, low) in enumerate(COMBOS[EXAMPLES].tolist()):
            errors.append(found[own] - hand_versus_ranges((high, low), ranges, (), own, 100_000)[0])
    return errors


def run() -> None:
    push_or_fold((10, 10))
    print(
        "| Stacks | Ante | Prizes | Solving | Whole command | A best response gains, bb a hand |\n" + "|---" * 6 + "|"
    )
    for stacks, ante, prizes in TABLES:
        began = time.perf_counter()
        found = push_or_fold(stacks, ante, 0, Prizes(prizes))
        seconds, gained = time.perf_counter() - began, "Not measured"
        if len(stacks) <= 6:
            worth = np.array(list(found.blind_worth.values()))
            least, most = (max((each / worth).max(), 0) for each in best_response(found, stacks, ante, prizes, DEALS))
            gained = f"{least:.4f} to {most:.4f}"
        whole = min(_whole_command(stacks, ante, prizes) for _ in range(3))
        print(f"| {stacks} | {ante} | {prizes} | {seconds:.2f} s | {whole:.1f} s | {gained} |", flush=True)
    errors = np.abs([_equity_errors(6, stack) for stack in (5, 8, 12, 16)])
    print(f"\nEquity among three is off by {errors.mean():.2%} on average, and {errors.max():.1%} at most.")
