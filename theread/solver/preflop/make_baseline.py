"""Solve the common cases again: ``python -m theread.solver.preflop.make_baseline [CASE ...]``.

A case is the first decision at a table of equal stacks, named as in ``6-100-0-5/4``: the players who are left, their
big blinds, the dead money, and the rake's percent and cap. With no case named, all of them are solved.
"""

import sys
from itertools import product

import numpy as np

from theread.solver.preflop.baseline import DEPTHS, RAKE_CAPS, SHIPPED_PATH, Question, shipped
from theread.solver.preflop.realisation import CLASSES
from theread.solver.preflop.solving import Solution
from theread.solver.preflop.tree import Menu, Seating
from theread.solver.tree import NO_RAKE, Rake

ROUNDS, ROOM = 400, 20_000  # These solves are longer, and their trees larger, than those made on demand.
_CASH = product((60, 100, 150, 250), (0.0,), (NO_RAKE, *(Rake(0.05, cap) for cap in RAKE_CAPS[1:])))
_ANTES = product([depth for depth in DEPTHS if 10 <= depth <= 150], (1.0,), (NO_RAKE,))


def first_in(players: int, depth: float, dead: float, rake: Rake) -> Question:
    bets = (0.5, 1.0) + (0.0,) * (players - 2)
    seating = Seating((depth,) * players, bets, (False,) * players, (True,) * players, 2, dead, 1.0, 0, 0, 0.0)
    return Question(seating, np.ones((players, CLASSES), dtype="<f2").tobytes(), rake, Menu())


CASES = {
    f"{players}-{depth}-{dead:g}-{f'{100 * rake.share:g}/{rake.cap:g}' if rake.share else 0}": first_in(
        players, depth, dead, rake
    )
    for (depth, dead, rake), players in product((*_CASH, *_ANTES), range(4, 10))
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(CASES):
        sys.exit(f"There is no case {min(unknown)}. The cases are {', '.join(CASES)}.")
    solved = shipped() if names else {}
    for name in names or CASES:
        solved[CASES[name].key] = CASES[name].solved(ROUNDS, ROOM)
        print(name, flush=True)
    amounts, strategy, values = map(np.concatenate, zip(*solved.values(), strict=True))
    parts = dict(zip(Solution._fields, (amounts, strategy.astype(np.float16), values.astype(np.float16)), strict=True))
    actions = [len(solution.amounts) for solution in solved.values()]
    np.savez_compressed(SHIPPED_PATH, allow_pickle=False, keys=list(solved), actions=actions, **parts)
    print(f"Wrote {SHIPPED_PATH}")


if __name__ == "__main__":
    main(sys.argv[1:])
