"""The grader: its verdicts on spots that good players agree on, on strong and ordinary play, and against results.

``python -m benchmarks.values [PART ...]`` runs only those parts.
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import rtoml

from benchmarks.commands import HANDS, PLURIBUS, timed
from benchmarks.range_splits import GGPOKER, IGNITION, hands_of, spell
from theread.audit.grades import returns
from theread.equity.all_in import pot_shares
from theread.grading.heads_up import heads_up_values
from theread.grading.prizes import at_last_table
from theread.grading.rake import fitted_rake, raked_pots
from theread.grading.situation import situation_at
from theread.grading.values import action_values, added_by, graded, valued_decisions
from theread.hands.importing import Found, hands_in
from theread.intervals import clustered_mean
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.hand import STREETS, Hand
from theread.poker.identity import stake_name
from theread.poker.pots import pots
from theread.poker.unfinished import table_of
from theread.ranges.learned.adaptation import adapt
from theread.ranges.learned.model import LearnedModel
from theread.solver.effort import FULL, QUICK
from theread.solver.tree import NO_RAKE, Rake
from theread.store.rows import batched
from theread.store.workers import in_order

SENSE = Path(__file__).parents[1] / "tests" / "grading" / "sense"
MODEL = LearnedModel()


def hands_under(*paths: Path) -> list[Hand]:
    return [item.hand for path in paths for item in hands_in(path) if isinstance(item, Found)]


def table(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|", flush=True)


def sense() -> None:
    table("Spots that good players agree on", "Spots", "Right, quick", "Right, in full")
    for path in sorted(SENSE.glob("*.phhs")):
        right, labels = [0, 0], rtoml.load(path).values()
        for hand, label in zip(hands_under(path), labels, strict=True):
            made, good = view.decisions(hand), label["_sound"]
            standing = at_last_table(hand, None, tuple(label["_prizes"])) if "_prizes" in label else None
            situation = situation_at(hand, len(made) - 1, MODEL, standing=standing)
            for full in (False, True):
                values = action_values(situation, MODEL, added_by(made[-1]), full)
                right[full] += values.grade(values.chosen).verdict in (["fine"] if good else ["inaccuracy", "mistake"])
        print(f"| {path.name} | {len(labels)} | {right[0]} | {right[1]} |", flush=True)


def _rows(model: LearnedModel, rakes: dict[str, Rake], name: str | None, hands: Sequence[tuple[int, Hand]]) -> list:
    rows = []
    for number, hand in hands:
        seats = [place for place, seat in enumerate(hand.seats) if name in (None, seat.name)]
        for each in valued_decisions(hand, model, rakes.get(stake_name(hand), NO_RAKE), seats):
            made, seat = graded(*each[1:]), hand.seats[each.situation.spot.seat]
            spot, raised = each.situation.spot, [option for option in each.values.options if option.kind == "raise"]
            first_in = not (spot.street or spot.raises or spot.callers)
            more = {"hand": number, "seat": spot.seat, "first_in": first_in, "raises": sum(x.share for x in raised)}
            result = np.nan if seat.net is None else seat.net / hand.big_blind + made.invested
            rows.append(made._asdict() | more | {"result": result})
    return rows


def decisions_of(hands: Sequence[Hand], name: str | None = None, model: LearnedModel = MODEL) -> pd.DataFrame:
    by_stake = defaultdict(list)
    for hand in hands:
        by_stake[stake_name(hand)].append(hand)
    work = partial(_rows, model, {stake: fitted_rake(raked_pots(own)) for stake, own in by_stake.items()}, name)
    return pd.DataFrame(chain.from_iterable(in_order(work, batched(enumerate(hands), 100), 2)))


def losses(who: str, rows: pd.DataFrame, hands: int) -> None:
    by_street = [100 * rows["loss"][rows["street"] == street].sum() / hands for street in range(4)]
    shares = [(rows["verdict"] == name).mean() for name in ("fine", "inaccuracy", "mistake", "unclear")]
    total = spell(clustered_mean(np.bincount(rows["hand"], rows["loss"], hands)), 1, 100)
    cells = [f"{hands:,}", total, ", ".join(f"{x:.1f}" for x in by_street), ", ".join(f"{x:.1%}" for x in shares)]
    print(f"| {who} | {' | '.join(cells)} |", flush=True)


def players(tables: slice = slice(1, None, 2)) -> None:
    """The other half of Pluribus's tables was looked at while the grader was built."""
    hands = hands_under(*sorted(PLURIBUS.glob("*.phhs"))[tables])
    rows = decisions_of(hands, "Pluribus")
    before = rows[rows["street"] == 0]
    fine = spell(clustered_mean(before["verdict"] == "fine", before["hand"]), 1, 100)
    print(f"\nOf Pluribus's {len(before):,} decisions before the flop, {fine}% are fine.")
    table("First in, with the same cards", "n", "Pluribus raises", "The baseline raises")
    for position, own in before[before["first_in"]].groupby("position"):
        print(f"| {position} | {len(own):,} | {(own['choice'] == 'raise').mean():.1%} | {own['raises'].mean():.1%} |")
    table("Player", "Hands", "Loss, bb/100", "By street", "Fine, inaccuracy, mistake, unclear")
    losses("Pluribus", rows, len(hands))
    heroes = hands_of(GGPOKER, "training", "validation", "test")[tables]
    losses("The GGPoker hero", decisions_of(heroes, "Hero"), len(heroes))


def _errors(street: int, spots: Sequence[tuple[Hand, int]]) -> list[tuple[float, ...]]:
    """The exact solve deals every run-out, with 600 combos a side on a turn and 120 on a flop."""
    quick, full = QUICK[street - 1], FULL[street - 1]
    exact = full._replace(runouts="all", combos=120 if street == 1 else 600, rounds=100 * street)
    found = []
    for hand, index in spots:
        situation, used = situation_at(hand, index, MODEL), added_by(view.decisions(hand)[index])
        answers = [heads_up_values(situation, MODEL, effort, used) for effort in (exact, quick, full)]
        truth, *others = (values.grade(values.chosen) for values in answers)
        gaps = [abs(grade.loss - truth.loss) / answers[0].pot for grade in others]
        found.append((*gaps, others[0].correct == truth.correct))
    return found


def accuracy() -> None:
    hands = hands_of(IGNITION, "test")
    table("Real spots", "n", "Quick loss off by, % of the pot", "In full", "Quick agrees that it is fine, or not")
    for street, count in ((2, 60), (1, 20)):
        spots = [
            (hand, index)
            for hand in hands
            for index, (spot, action, *_) in enumerate(view.decisions(hand))
            if spot.street == street and len(spot.live) == 1 and "?" not in hand.seats[spot.seat].cards
            if street == 2 or (spot.pot >= 15 and 1 < spot.effective_stack / spot.pot < 4)
        ]
        rows = np.concatenate(list(in_order(partial(_errors, street), batched(Random(0).sample(spots, count), 2), 2)))
        quick, full = (spell(clustered_mean(rows[:, column]), 1, 100) for column in (0, 1))
        print(f"| {STREETS[street].title()} | {count} | {quick} | {full} | {rows[:, 2].mean():.0%} |", flush=True)


def later_luck(hand: Hand) -> np.ndarray:
    """Give [street, seat]: the big blinds by which the cards after that street moved the seat's share of the pots.

    Its mean is 0 whatever the play, so a result without it has the same mean and less noise. All cards must be known.
    """
    holes = [cards.known(seat.cards) for seat in hand.seats]
    luck = np.zeros((len(STREETS), len(holes)))
    for step, action in enumerate(hand.actions):
        if action.kind == "board":
            before, after = table_of(hand, step), table_of(hand, step + 1)
            live, contests = [seat for seat, folded in enumerate(before.folded) if not folded], pots(before)
            dead = [card for hole, folded in zip(holes, before.folded, strict=True) if folded for card in hole]
            claimants = [[live.index(seat) for seat in pot.seats] for pot in contests]
            was, now = (
                pot_shares(HOLDEM, [holes[seat] for seat in live], cards.known(each.boards[0]), claimants, step, dead)
                for each in (before, after)
            )
            luck[: after.street, live] += [pot.amount / hand.big_blind for pot in contests] @ (now - was)
    return luck


def results() -> None:
    """The fit is made on other hands than those scored, and the shipped weights have seen none of those."""
    model = LearnedModel(adapt(hands_of(IGNITION, "training")).fit)
    cash = [hand for hand in hands_of(IGNITION, "test") if not hand.tournament]
    hands = [hand for hand in cash if all(len(cards.known(seat.cards)) == 2 for seat in hand.seats)]
    rows, luck = decisions_of(hands, model=model), [later_luck(hand) for hand in hands]
    rows["result"] -= [luck[row.hand][row.street, row.seat] for row in rows.itertuples()]
    table(f"Ignition, {len(hands):,} hands", "n", "Baseline", "Against them", "Really won", "Gap to the second")
    for proper, read in zip(returns(rows), returns(rows, "against"), strict=True):
        won, gap = (f"{x['value']:.2f} ±{x['high'] - x['value']:.2f}" for x in (read.won, read.gap))
        print(f"| {read.name} | {read.won['n']:,} | {proper.expected:.2f} | {read.expected:.2f} | {won} | {gap} |")


def waiting() -> None:
    hands = hands_of(GGPOKER, "test")
    model, times = LearnedModel(adapt(hands).fit), defaultdict(list)
    for hand in hands[:900]:
        start = time.perf_counter()
        heroes = [place for place, seat in enumerate(hand.seats) if seat.hero]
        for each in valued_decisions(hand, model, Rake(0.05, 10), heroes):
            times[each.situation.spot.street].append(time.perf_counter() - start)
            start = time.perf_counter()
    table("Both answers to one decision", "n", "Median, s", "99 in 100 within", "Slowest")
    for street, (_, *own) in sorted(times.items()):  # The first loads the compiled code.
        cells = " | ".join(f"{seconds:.2f}" for seconds in np.quantile(own, (0.5, 0.99, 1)))
        print(f"| {STREETS[street].title()} | {len(own):,} | {cells} |")


def bulk() -> None:
    with TemporaryDirectory() as folder:
        db = ("--db", Path(folder, "hero.db"))
        timed(*db, "import", HANDS / "sites" / "ggpoker-one-player", "--no-replay")
        timed(*db, "fit")
        taken = timed(*db, "leaks", "--workers", 2, "--json")
    count = json.loads(taken.output)["hands"]
    print(f"\n`leaks` grades {count:,} hands in {taken.seconds:.0f} s on two cores, in {taken.megabytes:.0f} MB each.")


PARTS = {part.__name__: part for part in (sense, players, accuracy, results, waiting, bulk)}


def run(names: Sequence[str] = ()) -> None:
    for name in names or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    run(sys.argv[1:])
