"""The report turns a study's results into the tables that the command prints and the page draws."""

import json
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from theread.beliefs.examples import ACTIONS, RANKS, SHOWS, TURN
from theread.beliefs.maps import MAP_METHODS, MAPS_FILE
from theread.beliefs.model import SHIPPED, read_arrays
from theread.beliefs.probes import PERCENTILES
from theread.beliefs.study import RESULTS_FILE
from theread.beliefs.trials import Findings

MEASURES = {
    ("equity", "r"): "Equity, r",
    ("equity", "r2"): "Equity, R²",
    ("action", "accuracy"): "Action, accuracy",
    **{(f"rank_{at}", "accuracy"): f"Hand rank at the {at}th percentile, accuracy" for at in PERCENTILES},
    ("posterior", "r2"): "Opponent's posterior, R²",
    ("range_equity", "r"): "Equity against the posterior, r",
    ("range_equity", "r2"): "Equity against the posterior, R²",
    ("cards", "bits"): "Opponent's cards, bits",
}
READERS = {
    "trained": "The network",
    "scripted": "Simulator's network",
    "untrained": "Untrained network",
    "tokens": "Text alone",
    "shuffled": "Shuffled answers",
    "majority": "Constant answer",
    "learned": "Learned model",
    "suitless": "Learned, no suits",
    "classic": "Classic model",
}
RANK_GROUPS = (*RANKS[:4], "straight or better")
COLOURINGS = {"Its equity": TURN, "Its made hand": TURN, "The opponent's range": SHOWS}  # Each is mapped there.
_COLUMNS = ["reader", "reads", "hands", "mean", "low", "high", "n"]


class Question(NamedTuple):
    """One of the measures, in a player's words."""

    task: str
    metric: str
    title: str
    subject: str  # This ends "The probe reads".
    scale: str  # This says what the score means.


_MATCH, _RIGHT = "Match with the truth (0 is none, 1 is perfect)", "Share of right answers"
BITS = "Bits gained on a blind guess"
EQUITY = Question("equity", "r", "How good is its hand?", "its equity against a random hand", _MATCH)
RANK = Question("rank_35", "accuracy", "What hand has it made?", "which hand it has made", _RIGHT)
ACTION = Question("action", "accuracy", "What will the player do?", "the player's next action", _RIGHT)
POSTERIOR = Question(
    "posterior", "r2", "What is the opponent's range?", "the opponent's Bayesian range", "Share of the range explained"
)
CARDS = Question("cards", "bits", "Which cards does the opponent hold?", "the opponent's real cards", BITS)
QUESTIONS = (
    EQUITY,
    RANK,
    ACTION,
    POSTERIOR,
    Question("range_equity", "r", "How good is its hand against that range?", "its equity against that range", _MATCH),
    CARDS,
)


@cache
def shipped_results() -> Findings:
    results: Findings = json.loads((SHIPPED / RESULTS_FILE).read_text(encoding="utf-8"))
    return results


def figures(results: Findings, question: Question, stage: str = "postflop", probe: str = "linear") -> pd.DataFrame:
    """Give the kept source's figures at every layer. One that needs no probe goes with either kind."""
    wanted = {"source": results["kept_source"], "task": question.task, "metric": question.metric, "stage": stage}
    rows = [row for row in results["figures"] if wanted.items() <= row.items() and row["probe"] in (probe, "")]
    return _table(rows, ["layer", "best"])


def guesses(results: Findings, site: str | None = None, source: str | None = None) -> pd.DataFrame:
    """Give the bits of each network's own guesses and of the range models, on every street."""
    wanted = {"source": source or results["kept_source"], "site": site}
    return _table(
        [row for row in results["guesses"] if wanted.items() <= row.items()], ["street", "from_hands", "lead"]
    )


def largest(results: Findings, table: pd.DataFrame) -> pd.DataFrame:
    """Leave out the networks that learned from fewer hands."""
    kept: pd.DataFrame = table[(table["reads"] != "trained") | (table["hands"] == results["model"]["hands"])]
    return kept


def by_reader(table: pd.DataFrame) -> dict[str, Any]:
    return {row["reads"]: row for row in table.to_dict("records")}


def sites(results: Findings) -> list[str]:
    return sorted({row["site"] for row in results["guesses"] if row["source"] == results["kept_source"]} - {None})


def sizes(results: Findings) -> list[int]:
    return sorted({row["hands"] for row in results["figures"] if row["reads"] == "trained"})


def spelled(row: Any, metric: str = "") -> str:
    """Give a figure with half the width of its interval."""
    reach = None if pd.isna(row["high"]) else (row["high"] - row["low"]) / 2
    if metric == "accuracy":
        return f"{row['mean']:.1%}" + ("" if reach is None else f" ±{100 * reach:.1f}")
    return f"{round(row['mean'], 2) + 0.0:.2f}" + ("" if reach is None else f" ±{max(reach, 0.01):.2f}")


def beside_controls(results: Findings, source: str, controls: str = "linear") -> pd.DataFrame:
    """Set both probes of the largest model beside the controls, in a row for each measure and stage."""
    cells: dict[tuple[str, str, str], dict[str, str]] = {}
    for row in results["figures"]:
        smaller = row["reads"] == "trained" and row["hands"] != results["model"]["hands"]
        if row["source"] != source or not row["best"] or smaller:
            continue
        cell = cells.setdefault((row["task"], row["metric"], row["stage"]), {"Scored": f"{row['n']:,}"})
        if row["reads"] == "trained":
            cell["Linear" if row["probe"] == "linear" else "MLP"] = spelled(row, row["metric"])
        elif row["probe"] in (controls, ""):
            cell[READERS[row["reads"]]] = spelled(row, row["metric"])
    rows = [
        {"Measure": label, "Stage": stage} | cells[*key, stage]
        for key, label in MEASURES.items()
        for stage in ("all", "postflop", "preflop")
        if (*key, stage) in cells
    ]
    others = [name for name in READERS.values() if any(name in row for row in rows)]
    return pd.DataFrame(rows, columns=["Measure", "Stage", "Linear", "MLP", *others, "Scored"])


def confusion(results: Findings, question: Question, stage: str, probe: str) -> pd.DataFrame:
    """Sum the largest model's answers at its best layer over seeds. ``share`` is of the true class's row."""
    wanted = {"source": results["kept_source"], "task": question.task, "stage": stage, "probe": probe}
    wanted |= {"reads": "trained", "best": True, "hands": results["model"]["hands"]}
    names = ACTIONS if question == ACTION else RANKS
    rows = [
        (truth, guess, number, number / sum(counts))
        for row in results["figures"]
        if wanted.items() <= row.items()
        for truth, counts in zip(names, row["confusion"], strict=True)
        for guess, number in zip(names, counts, strict=True)
        if sum(counts)
    ]
    return pd.DataFrame(rows, columns=["truth", "guess", "count", "share"])


def steering(results: Findings) -> pd.DataFrame:
    return pd.DataFrame([row for row in results["steering"] if row["source"] == results["kept_source"]])


def map_points(hands: int, colouring: str) -> tuple[dict[str, pd.DataFrame], int]:
    """Return the shipped maps' points by every method, and the layer that they are from."""
    kept = read_arrays(SHIPPED / MAPS_FILE)
    strong = kept["posterior"][:, :3].sum(1)  # Premium, Strong and Medium
    choices = kept["equity"].round(3), np.take(RANK_GROUPS, kept["rank"], mode="clip"), strong.round(3)
    colours = dict(zip(COLOURINGS, choices, strict=True))[colouring]
    points = kept["points"][kept["hands"].tolist().index(hands), COLOURINGS[colouring]].astype(float)
    frames = {
        method: pd.DataFrame({"x": flat[:, 0], "y": flat[:, 1], "colour": colours})
        for method, flat in zip(MAP_METHODS, points, strict=True)
    }
    return frames, int(kept["layer"])


def _table(rows: list[Findings], more: list[str]) -> pd.DataFrame:
    named = [row | {"reader": name} for reads, name in READERS.items() for row in rows if row["reads"] == reads]
    return pd.DataFrame(named, columns=[*_COLUMNS, *more])
