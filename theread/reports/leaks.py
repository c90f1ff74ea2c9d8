"""The leak report, as plain data: for a player's real decisions, or for the Train answers."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

import pandas as pd
from sqlalchemy import Engine, select

from theread.poker.hand import STREETS
from theread.reports.filters import Filters
from theread.reports.leaks_sample import MOST_HANDS, Sample, answered_sample, played_sample
from theread.store import log
from theread.store.schema import hands
from theread.train.leak_trend import trends
from theread.train.leaks import find_leaks
from theread.train.regression_terms import continue_regression, correct_regression

Report: TypeAlias = dict[str, Any]

FEWEST_DECISIONS, COSTLIEST = 100, 10
REGRESSIONS = {"correct": "Being correct", "continue": "Going on against a bet", "best_continue": "The best action"}
SCALE = "Log-odds for a fixed step: 10 points of equity or of price, a doubling of 1 + SPR, one bet or raise."
_BY_OUTCOME = ("pot_type", "min_pot", "max_pot", "took", "showdown", "all_in")


def played_leaks(db: Engine, filters: Filters, limit: int = MOST_HANDS) -> Report | None:
    """From the decisions that are valued already. None if there is neither a player nor a hero."""
    sample = played_sample(db, filters, limit)
    if sample is None:
        return None
    warnings = []
    if sample.only_shown and sample.available:
        warnings.append(
            f"This player's cards are known in only {sample.known_share:.0%} of the hands that ended before a "
            "showdown. Shown hands leave out the folds, so these figures are biased and no leak is named."
        )
    if any(getattr(filters, name) is not None for name in _BY_OUTCOME):
        warnings.append("The filters choose hands by how they went, so these figures are biased and no leak is named.")
    report = _report("hands", sample, warnings)
    worst = sample.decisions[sample.decisions["loss"] > 0].sort_values("loss", ascending=False, kind="stable")
    report["costliest"] = _examples(db, worst.drop_duplicates("hand").head(COSTLIEST) if report["ready"] else worst[:0])
    for leak in report["leaks"]:
        leak["examples"] = _examples(db, sample.decisions.loc[list(leak["examples"])])
    return report


def answered_leaks(db: Engine) -> Report:
    report = _report("train", answered_sample(db), [])
    return report | {"costliest": [], "leaks": [leak | {"examples": []} for leak in report["leaks"]]}


def scope(report: Report) -> str:
    if report["source"] == "train":
        return f"{report['n']:,} {'simulated ' * report['simulated']}Train answers."
    sampled = f", a seeded sample of {report['available']:,}" * (report["hands"] < report["available"])
    return f"{report['n']:,} decisions in {report['hands']:,} {'simulated ' * report['simulated']}hands{sampled}."


def cost_unit(report: Report) -> str:
    return "bb/100" if report["source"] == "hands" else "bb per 100 answers"


def verdict(report: Report) -> str:
    if not report["ready"]:
        return f"{report['n']} of the {FEWEST_DECISIONS} decisions that a verdict needs."
    if not report["tested"]:
        return "No leak could be tested for on these decisions."
    if not report["leaks"]:
        return f"None of {report['tested']} tests finds a leak beyond noise. More decisions would show smaller ones."
    return f"{len(report['leaks'])} of {report['tested']} tests found a leak, with false discoveries held to 5%."


def change_in_words(change: dict[str, Any]) -> str:
    name = "equity" if change["term"] == "equity" else "the price"
    said = "changed" if change["changed"] else "shows no clear change"
    p = "p < 0.001" if change["p"] < 0.001 else f"p = {change['p']:.3f}"
    drift = f"{change['coef']:+.2f} ({change['low']:+.2f} to {change['high']:+.2f})"
    return f"The weight on {name} {said}: {drift} from first to last, {p}."


def _report(source: str, sample: Sample, warnings: Sequence[str]) -> Report:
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
        "warnings": list(warnings),
        "scale": SCALE,
        "regressions": fitted,
        "tested": tested,
        "leaks": [asdict(leak) for leak in leaks],
        "over_time": trends(decisions) if ready else {},
    }


def _examples(db: Engine, rows: pd.DataFrame) -> list[dict[str, Any]]:
    refs = rows["hand"].tolist()
    with db.connect() as connection:
        ids = {row.ref: row.id for row in connection.execute(select(hands).where(hands.c.ref.in_(refs)))}
        loaded = log.live_hands(connection, refs)
    return [
        {
            "hand": ids[row["hand"]],
            "index": row["idx"],
            "cards": hand.seats[row["seat"]].cards,
            "board": "".join(hand.boards[:1])[: (0, 6, 8, 10)[row["street"]]],
            "street": STREETS[row["street"]],
            **{name: _action(row[name], row["facing_bet"]) for name in ("choice", "best")},
            **{name: row[name] for name in ("position", "equity", "required_equity", "pot", "loss")},
        }
        for row in rows.to_dict("records")
        if (hand := loaded.get(row["hand"])) and row["hand"] in ids
    ]


def _action(choice: str, facing_bet: bool) -> str:
    return choice if facing_bet else {"call": "check", "raise": "bet"}.get(choice, choice)
