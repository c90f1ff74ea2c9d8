"""The leak report is plain data, made from a sample of a player's real decisions or from the Train answers."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Engine, select

from theread.engine.arrays import Weights
from theread.grading.samples import MOST_HANDS, USUAL_HANDS, DecisionSample, answered_sample, by_outcome, played_sample
from theread.hands.filters import Filters
from theread.intervals import of_costs
from theread.leaks.finding import EXAMPLES, find_leaks
from theread.leaks.habit_words import played_word
from theread.leaks.habits import Habit, Kind, find_habits
from theread.leaks.periods import Periods, change_in, periods_of
from theread.leaks.regression import continue_regression, correct_regression, trends
from theread.leaks.words import REGRESSIONS, SCALE, LeakReport
from theread.poker.cards import highest_first
from theread.poker.hand import BOARD_CARDS, STREETS
from theread.store import log
from theread.store.schema import hands

FEWEST_DECISIONS, COSTLIEST = 100, 10
_LISTS: dict[str, Kind] = {"habits": "mistakes", "exploits": "exploits"}


def played_leaks(db: Engine, filters: Filters, limit: int = MOST_HANDS) -> LeakReport | None:
    """Report on the decisions that are valued already, or give None without a player or a hero."""
    sample = played_sample(db, filters, limit)
    if sample is None:
        return None
    warnings = []
    if sample.only_shown and sample.available:
        warnings.append(
            f"This player's cards are known in only {sample.known_share:.0%} of the hands that ended before a "
            "showdown. Shown hands leave out the folds, so these figures are biased and no habit is named."
        )
    if by_outcome(filters):
        warnings.append("The filters choose hands by how they went, so these figures are biased and no habit is named.")
    report = _report("hands", sample, warnings)
    for habit in (*report["habits"], *report["exploits"]):
        habit["examples"] = _examples(db, sample.decisions.loc[habit["examples"]])
    worst = sample.decisions[~sample.decisions["correct"].astype(bool)].sort_values(
        "loss", ascending=False, kind="stable"
    )
    report["costliest"] = _examples(db, worst.drop_duplicates("hand").head(COSTLIEST))
    for leak in report["leaks"]:
        leak["examples"] = _examples(db, sample.decisions.loc[list(leak["examples"])])
    return report


def answered_leaks(db: Engine) -> LeakReport:
    report = _report("train", answered_sample(db), [])
    listed = {name: [each | {"examples": []} for each in report[name]] for name in ("leaks", "habits", "exploits")}
    return report | listed | {"costliest": []}


def hero_habits(db: Engine) -> list[Habit]:
    sample = played_sample(db, Filters())
    return (
        [] if sample is None or sample.only_shown or not sample.hands else find_habits(sample.decisions, sample.hands)
    )


def next_sample(report: LeakReport) -> int:
    """Return how many hands to have valued next: the usual number, and from then on twice as many each time."""
    hands: int = report["hands"]
    available: int = report["available"]
    return min(available, MOST_HANDS, USUAL_HANDS if hands < USUAL_HANDS else 2 * hands)


def _report(source: str, sample: DecisionSample, warnings: Sequence[str]) -> LeakReport:
    decisions = sample.decisions
    ready = len(decisions) >= FEWEST_DECISIONS
    fitted: dict[str, Any] = {}
    if ready:
        fitted["correct"], fitted["continue"] = correct_regression(decisions), continue_regression(decisions)
        fitted["best_continue"] = continue_regression(decisions, "best")
    leaks, tested = find_leaks(decisions, sample.hands) if ready and not warnings else ([], 0)
    return {
        "n": len(decisions),
        **{name: fitted[name].pop("terms") if ready else [] for name in REGRESSIONS},
        "source": source,
        "ready": ready,
        "needed": FEWEST_DECISIONS,
        "hands": sample.hands,
        "available": sample.available,
        "simulated": sample.simulated,
        "earlier_grader": int(decisions["verdict"].isna().sum()),
        "warnings": list(warnings),
        "scale": SCALE,
        "regressions": fitted,
        "tested": tested,
        "leaks": [asdict(leak) for leak in leaks],
        "over_time": trends(decisions) if ready else {},
        **_losses(sample, source, named=not warnings),
    }


def _losses(sample: DecisionSample, source: str, named: bool) -> dict[str, Any]:
    """The earlier grader counted a small loss as 0, so its answers are left out of these."""
    decisions = sample.decisions[sample.decisions["verdict"].notna()]
    hands = sample.hands - (len(sample.decisions) - len(decisions))
    if decisions.empty:
        return {"loss_per_100": 0.0, "loss": None, "habits": [], "exploits": []}
    periods = periods_of(decisions, hands, "hands" if source == "hands" else "answers")
    losses, street = decisions["loss"].to_numpy(float), decisions["street"].to_numpy(int)

    def cost(own: Weights) -> dict[str, Any]:
        ends = of_costs(np.bincount(periods.hand_of, own) * 100 / hands)
        return dict(zip(("cost", "low", "high"), ends, strict=True)) | {"periods": periods.costs(own)}

    by_street = {name: cost(losses * (street == number)) for number, name in enumerate(STREETS)}
    loss = cost(losses) | {"hands": hands, "streets": by_street, "missed": cost(decisions["missed"].to_numpy(float))}
    found = {
        name: [_habit(habit, decisions, periods) for habit in find_habits(decisions, hands, kind)] if named else []
        for name, kind in _LISTS.items()
    }
    return {"loss_per_100": loss["cost"], "loss": loss, **found}


def _habit(habit: Habit, decisions: pd.DataFrame, periods: Periods) -> dict[str, Any]:
    """Its examples are the labels of its costliest rows."""
    own = (
        decisions[habit.slips]
        .assign(cost=habit.losses[habit.slips])
        .sort_values("cost", ascending=False, kind="stable")
    )
    return {
        "key": habit.key, "title": habit.title, "street": STREETS[habit.aim.street or 0],
        "played": played_word(habit.aim, habit.slip), "n": len(own), "chances": int(habit.chances.sum()),
        "cost": habit.cost, "low": habit.low, "high": habit.high, "established": habit.established,
        "aim": asdict(habit.aim), "slip": habit.slip._asdict(), "examples": own.index[:EXAMPLES].tolist(),
        "holdings": {name: int(count) for name, count in own["holding"].value_counts().items()},
        "periods": periods.costs(habit.losses), "change": change_in(habit.slips, habit.chances),
    }  # fmt: skip


def _examples(db: Engine, rows: pd.DataFrame) -> list[dict[str, Any]]:
    refs = rows["hand"].tolist()
    with db.connect() as connection:
        ids = {row.ref: row.id for row in connection.execute(select(hands).where(hands.c.ref.in_(refs)))}
        loaded = log.live_hands(connection, refs)
    return [
        {
            "hand": ids[row["hand"]],
            "index": row["idx"],
            "cards": highest_first(hand.seats[row["seat"]].cards),
            "board": "".join(hand.boards[:1])[: 2 * BOARD_CARDS[row["street"]]],
            "street": STREETS[row["street"]],
            **{name: _action(row[name], row["facing_bet"]) for name in ("choice", "best")},
            **{name: row[name] for name in ("position", "equity", "required_equity", "pot", "loss", "missed")},
            "best_to": row["bet"] + row["best_amount"] if row["best"] == "raise" else None,
        }
        for row in rows.to_dict("records")
        if (hand := loaded.get(row["hand"])) and row["hand"] in ids
    ]


def _action(choice: str, facing_bet: bool) -> str:
    return choice if facing_bet else {"call": "check", "raise": "bet"}.get(choice, choice)
