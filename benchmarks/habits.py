"""Whether Leaks names a planted habit first, prices it, sees it end, and stays quiet on a player with none.

Each run draws its hands, with replacement, from one bank of graded hands, whose mean is then the true cost.
``python -m benchmarks.habits DATABASE ...`` instead compares the two halves of each database's graded hands.
"""

import sys
from itertools import chain
from random import Random

from benchmarks.habit_players import PLANTED, SOUND, dealt, decisions_of
from theread.grading.samples import played_sample
from theread.hands.filters import Filters
from theread.leaks.habits import Habit, find_habits
from theread.leaks.periods import change_in
from theread.store.database import open_database
from theread.store.rows import batched
from theread.store.workers import in_order

BANK, HANDS, RUNS = 8000, 5000, 40


def is_planted(habit: Habit, name: str) -> bool:
    return (habit.aim.street, habit.slip.played) == (PLANTED[name].aim.street, PLANTED[name].played)


def true_cost(bank: list, name: str) -> float:
    rows, (aim, played, _) = decisions_of(bank, [name] * len(bank)), PLANTED[name]
    return 100 * rows["loss"][aim.rows(rows) & (rows["choice"] == played)].sum() / len(bank)


def run(workers: int = 2) -> None:
    bank, rng = list(chain.from_iterable(in_order(dealt, batched(range(BANK), 100), workers))), Random(0)

    def habits(first: str, second: str) -> list[Habit]:
        played = [first] * (HANDS // 2) + [second] * (HANDS // 2)
        return find_habits(decisions_of(rng.choices(bank, k=HANDS), played), HANDS)

    print(f"| Planted, {RUNS} runs | True cost | Ranks first | Established | Cost held | End seen | False end |")
    print("|---" * 7 + "|")
    for name in PLANTED:
        cost, tops = true_cost(bank, name), [habits(name, name)[0] for _ in range(RUNS)]
        ended = [[each for each in habits(name, SOUND) if is_planted(each, name)][:1] for _ in range(RUNS)]
        counts = (
            sum(is_planted(top, name) for top in tops),
            sum(top.established for top in tops),
            sum(top.low <= cost <= top.high for top in tops),
            sum(change_in(each.slips, each.chances)["changed"] for found in ended for each in found),
            sum(change_in(top.slips, top.chances)["changed"] for top in tops),
        )
        print(f"| {name} | {cost:.1f} | {' | '.join(map(str, counts))} |", tops[0].title, flush=True)
    told = sum(any(each.established for each in habits(SOUND, SOUND)) for _ in range(RUNS))
    print(f"\nA player with no habit is told of an established one in {told} of {RUNS} runs.")


def halves(target: str, top: int = 5, within: int = 10) -> None:
    sample = played_sample(open_database(target), Filters())
    early = sample.decisions["hand"].factorize()[0] < sample.decisions["hand"].nunique() / 2
    first, second = (
        [each.key for each in find_habits(sample.decisions[rows], sample.hands // 2)] for rows in (early, ~early)
    )
    again = sum(key in other[:within] for own, other in ((first, second), (second, first)) for key in own[:top])
    print(f"{target}, {sample.hands:,} hands: {again} of {2 * top} top habits are in the other half's top {within}.")


if __name__ == "__main__":
    for each in sys.argv[1:]:
        halves(each)
