"""What the study found, in sentences. Each is worked out from the figures, so it cannot outlive them."""

from typing import Any

import numpy as np
import pandas as pd

from theread.beliefs.report import CARDS, EQUITY, READERS, Question, by_reader, figures, guesses, largest, spelled
from theread.beliefs.trials import Findings
from theread.intervals import clustered_mean

QUESTION = "Does a network that learns to continue poker hands work out who is ahead?"
MEANINGS = {
    "trained": "It learned from real hands, by predicting what comes next in each and guessing the other cards.",
    "scripted": "It learned from our scripted players instead, and never practised guessing cards in mid-hand.",
    "untrained": "It is the same network before any learning, which shows what a probe can find by itself.",
    "tokens": "The probe gets the cards and actions so far as a plain list, with no network.",
    "shuffled": "The probe learns from answers that belong to other decisions, so it should find nothing.",
    "majority": "It gives the same answer at every decision.",
    "learned": "It is The Read's Bayesian range model, with no fit. Unlike the network, it knows the site and stacks.",
    "suitless": "It is the learned model with suits left out of its answer, as the network's are.",
    "classic": "It is the range model of eight categories and a fixed table.",
}
_CONTROLS = ("untrained", "tokens", "shuffled", "majority")
_TRIFLE = 0.01  # A change in the chance of a fold that is smaller than this is not called acting on anything.
_WELL = 0.8  # An r of at least this is called knowing a thing well.


def answer(results: Findings) -> str:
    """Answer the page's question, without a figure that needs explaining."""
    equity, read = best_probes(results, EQUITY), read_after_flop(guesses(results), results)
    knows = _order(equity["trained"], _best_control(equity)) > 0
    reads, lead = read["trained"]["low"] > 0, read["learned"]["lead"]
    own = "It shows no sign of knowing how good its own hand is"
    if knows:
        how = "quite well" if equity["trained"]["mean"] >= _WELL else "roughly"
        own = f"Nobody told it the rules, yet it can tell {how} how good its own hand is"
    if not reads:
        theirs = "It reads its opponent no better than a blind guess."
    elif lead["low"] > 0:
        times = {name: f"{2 ** read[name]['mean']:.1f} times" for name in ("trained", "learned")}
        theirs = (
            "It also practised guessing opponents' cards, and does that less well than our Bayesian range model. It "
            f"typically makes their real cards {times['trained']} as likely as a blind guess does, and that model "
            f"{times['learned']}."
        )
    else:
        how = "better than" if lead["high"] < 0 else "about as well as"
        theirs = f"It reads its opponent {how} our Bayesian range model."
    verdict = "Yes" if knows and reads and lead["low"] <= 0 else "In part" if knows or reads else "No"
    return f"{verdict}. {own}. {theirs}"


def best_probes(
    results: Findings, question: Question, stage: str = "postflop", probe: str = "linear"
) -> dict[str, Any]:
    found = largest(results, figures(results, question, stage, probe))
    return by_reader(found[found["best"]])


def read_after_flop(table: pd.DataFrame, results: Findings) -> dict[str, Any]:
    return by_reader(largest(results, table[table["street"] == "postflop"]))


def of_read(read: dict[str, Any]) -> str:
    own, lead = read["trained"], read["learned"]["lead"]
    gap = "The two are too close to tell apart."
    if lead["low"] > 0 or lead["high"] < 0:
        size = spelled(lead | {"mean": abs(lead["mean"])})
        gap = f"On the same decisions the network is {size} bits {'behind' if lead['mean'] > 0 else 'ahead'}."
    return (
        f"After the flop the network's guess at the opponent's cards gains {spelled(own)} bits on a blind guess, "
        f"and the learned model's gains {spelled(read['learned'])}. {gap}"
    )


def of_fixed_range(results: Findings) -> str:
    fixed = best_probes(results, CARDS)["majority"]
    return (
        f"Much of any score is easy, since people who see a flop hold better cards than most. One fixed range gains "
        f"{spelled(fixed)} bits over all {fixed['n']:,} decisions."
    )


def of_streets(table: pd.DataFrame) -> str:
    early, late = (by_reader(table[table["street"] == street])["learned"]["lead"] for street in ("preflop", "river"))
    trend = ("narrows", "does not clearly change", "widens")[1 + _order(late, early)]
    return (
        f"The learned model's lead {trend} as the hand goes on: it is {spelled(early)} bits before the flop and "
        f"{spelled(late)} on the river."
    )


def of_probe(question: Question, best: dict[str, Any]) -> str:
    own, control = best["trained"], _best_control(best)
    verdict = ("less clearly than", "no more clearly than", "more clearly than")[1 + _order(own, control)]
    return (
        f"A probe reads {question.subject} from the network {verdict} from the best control. It scores "
        f"{spelled(own, question.metric)}, against {spelled(control, question.metric)} for the "
        f"{READERS[control['reads']].lower()}."
    )


def of_layers(question: Question, layers: pd.DataFrame) -> str:
    first, *_, last = own = layers[layers["reads"] == "trained"].sort_values("layer").to_dict("records")
    peak = max(own, key=lambda row: float(row["mean"]))
    return (
        f"The score is {spelled(first, question.metric)} before the first layer, and is highest after layer "
        f"{peak['layer']} of {last['layer']}, at {spelled(peak, question.metric)}."
    )


def of_confusion(cells: pd.DataFrame) -> str:
    worst = max(cells[cells["truth"] != cells["guess"]].to_dict("records"), key=lambda cell: int(cell["count"]))
    among = cells.loc[cells["truth"] == worst["truth"], "count"].sum()
    return (
        f"The probe's commonest mistake is to answer “{worst['guess']}” when the truth is “{worst['truth']}”, which "
        f"it did {worst['count']:,} times in {among:,}."
    )


def of_sizes(subject: str, table: pd.DataFrame, metric: str) -> str:
    least, *_, most = table[table["reads"] == "trained"].sort_values("hands").to_dict("records")
    trend = ("gets worse", "does not clearly change", "improves")[1 + _order(most, least)]
    return (
        f"{subject} {trend} with more hands, from {spelled(least, metric)} at {least['hands']:,} to "
        f"{spelled(most, metric)} at {most['hands']:,}."
    )


def of_steering(changes: pd.DataFrame) -> str:
    """The changes are those of one layer."""
    pushed = {row["direction"]: row for row in changes[changes["shift"] == changes["shift"].max()].to_dict("records")}
    own, random = pushed["equity"], pushed["random"]
    used = own["high"] < min(random["low"], 0) - _TRIFLE
    return (
        f"At layer {own['layer']} the network {'acts' if used else 'does not clearly act'} on what it holds. Made to "
        f"think that its equity is {100 * own['shift']:.0f} points higher, its chance of folding changes by "
        f"{_points(own)} points. A random push of the same size changes it by {_points(random)}."
    )


def of_map(points: pd.DataFrame) -> str:
    """Say how alike neighbours on a map are, beside any two dots."""
    places, colours = points[["x", "y"]].to_numpy(), points["colour"].to_numpy()
    apart = np.square(places[:, None] - places).sum(-1) + np.diag(np.full(len(places), np.inf))
    nearest, numeric = apart.argmin(1), pd.api.types.is_numeric_dtype(points["colour"])
    unlike = 100 * (np.abs(colours[:, None] - colours) if numeric else colours[:, None] == colours)
    rows = np.arange(len(places))
    near = clustered_mean(unlike[rows, nearest], np.minimum(rows, nearest))  # Two dots may be each other's nearest.
    reach, anyone = near.high - near.mean, unlike[~np.eye(len(rows), dtype=bool)].mean()
    if numeric:
        return f"Neighbours differ by {near.mean:.1f} ±{reach:.1f} points, and any two dots by {anyone:.1f}."
    return f"Neighbours have the same hand {near.mean:.0f}% ±{reach:.0f} of the time, and any two dots {anyone:.0f}%."


def _best_control(best: dict[str, Any]) -> Any:
    return max((best[name] for name in _CONTROLS), key=lambda row: float(row["mean"]))


def _order(one: Any, other: Any) -> int:
    """Give 1 or −1 only where the intervals do not meet."""
    return int(one["low"] > other["high"]) - int(one["high"] < other["low"])


def _points(row: Any) -> str:
    return f"{round(100 * row['mean'], 1) + 0.0:+.1f} ±{100 * (row['high'] - row['mean']):.1f}"
