"""A leak report is put into the same words on the page and in the terminal."""

from collections.abc import Mapping
from math import hypot, log
from typing import Any, NamedTuple, TypeAlias

from theread.grading.words import blinds
from theread.poker.hand import STREETS

LeakReport: TypeAlias = dict[str, Any]
REGRESSIONS = {"correct": "Being correct", "continue": "Going on against a bet", "best_continue": "The baseline"}
SCALE = "Log-odds for a fixed step: 10 points of equity or of price, a doubling of 1 + SPR, one bet or raise."


class Term(NamedTuple):
    name: str
    step: str  # Its coefficient is for this.
    where: str  # These are the spots with more of it.


TERMS = {
    "equity": Term("Equity", "10 points more", "with more equity"),
    "required_equity": Term("Price", "10 points more equity needed", "at a higher price"),
    "in_position": Term("In position", "rather than out", "in position"),
    **{name: Term(name.title(), "rather than the first street", f"on the {name}") for name in STREETS[1:]},
    "spr": Term("Stack to pot", "each doubling of 1 + SPR", "with deeper stacks"),
    "aggression": Term("Aggression", "each bet or raise by the opponents", "after more aggression"),
    "facing_bet": Term("Something to call", "rather than nothing", "with something to call"),
}
_RATIOS = {
    0.1: "a tenth", 0.2: "a fifth", 1 / 3: "a third", 0.5: "half", 2 / 3: "two thirds", 0.8: "four fifths",
    1.25: "a quarter again", 1.5: "half again", 2: "twice", 3: "three times",
}  # fmt: skip
SCALING = (
    "A player who is less consistent has smaller figures throughout, so each sentence compares a figure with the "
    "baseline's relative to the one for equity."
)
SHOWN = {"habits": 10, "exploits": 5}  # People are shown so many of each list at first.
SERIES = {"postflop": "Going on after the flop", "preflop": "Going on preflop", "correct": "Being correct"}


def scope(report: LeakReport) -> str:
    if report["source"] == "train":
        earlier = f", {report['earlier_grader']:,} of them graded by the earlier grader" * bool(
            report["earlier_grader"]
        )
        return f"{report['n']:,} {'simulated ' * report['simulated']}Train answers{earlier}."
    sampled = f", a random sample of {report['available']:,}" * (report["hands"] < report["available"])
    return f"{report['n']:,} decisions in {report['hands']:,} {'simulated ' * report['simulated']}hands{sampled}."


def cost_unit(report: LeakReport) -> str:
    return "bb/100" if report["source"] == "hands" else "bb per 100 answers"


def loss_in_words(report: LeakReport) -> str:
    if not (loss := report["loss"]):
        return "There is no loss to add up yet."
    street, own = max(loss["streets"].items(), key=lambda item: item[1]["cost"])
    where = "before the flop" if street == "preflop" else f"on the {street}"
    most = f" The largest part, {own['cost']:.1f}, is lost {where}." * (own["cost"] >= 0.05)
    return f"These decisions lose {cost_in_words(loss)} {cost_unit(report)}.{most}"


def cost_in_words(cost: Mapping[str, Any]) -> str:
    digits = 1 if cost["cost"] >= 1 else 2
    return f"{cost['cost']:.{digits}f} ({cost['low']:.{digits}f} to {cost['high']:.{digits}f})"


def verdict(report: LeakReport) -> str:
    habits = report["habits"]
    if not habits:
        return "No wrong choice recurs often enough to be called a habit."
    sure = [habit for habit in habits if habit["established"]]
    if not sure:
        return "No habit is established yet, but these are worth watching."
    cost = f"{sum(habit['cost'] for habit in sure):.1f} {cost_unit(report)}"
    return (
        f"One habit is established, and costs {cost}."
        if len(sure) == 1
        else f"{len(sure)} habits are established, and together cost {cost}."
    )


def habit_detail(habit: Mapping[str, Any]) -> str:
    best, facing = habit["slip"]["best"], habit["aim"]["facing_bet"] is not False
    right = {None: "going on", "fold": "a fold", "call": "a call" if facing else "a check"}.get(best)
    chances = f"spots where {right or ('a raise' if facing else 'a bet')} was best"
    said, change = f"It happened {habit['n']:,} times in {habit['chances']:,} {chances}.", habit["change"]
    if not change["changed"]:
        return said
    way = "better" if change["after"] < change["before"] else "worse"
    halves = f"{change['before']:.0%} of the time in the first half, and {change['after']:.0%} in the second"
    return f"{said} It is getting {way}: {halves}."


def best_in_words(example: Mapping[str, Any]) -> str:
    size = "" if example["best_to"] is None else f"{' to' * (example['best'] == 'raise')} {blinds(example['best_to'])}"
    return f"{example['best']}{size}"


def too_few(report: LeakReport) -> str:
    return f"There are {report['n']} of the {report['needed']} decisions that the regressions need."


def term_in_words(report: LeakReport, name: str, row: Mapping[str, Any]) -> str:
    """Say what one coefficient says of the player.

    Noise flattens all of a player's weights alike, so the baseline's are first scaled to the same weight on equity.
    """
    term, clear = row["term"], not row["low"] <= 0 <= row["high"]
    if name == "correct":
        where = TERMS[term].where
        return (
            f"You go wrong {'less' if row['coef'] > 0 else 'more'} often {where}."
            if clear
            else f"You go wrong about as often {where}."
        )
    own, best = ({each["term"]: each for each in report[which]} for which in ("continue", "best_continue"))
    if term not in best or "equity" not in best or best["equity"]["low"] <= 0 or own["equity"]["low"] <= 0:
        return (
            f"You go on {'more' if row['coef'] > 0 else 'less'} often {TERMS[term].where}."
            if clear
            else "It has no clear effect."
        )
    scale = own["equity"]["coef"] / best["equity"]["coef"]
    if term == "equity":
        steady = row["high"] >= best[term]["low"]
        return (
            "Your equity decides as sharply as it should."
            if steady
            else f"Your equity decides {_times(scale)} as sharply as it should."
        )
    due = scale * best[term]["coef"]
    if abs(row["coef"] - due) <= hypot(row["high"] - row["coef"], scale * (best[term]["high"] - best[term]["coef"])):
        return f"You go on about as often as you should {TERMS[term].where}."
    if term == "required_equity" and row["coef"] / due > 0.15:
        return f"Beside your equity, you weigh the price {_times(row['coef'] / due)} as much as you should."
    if term == "required_equity":
        return "You all but ignore the price."
    return f"You go on too {'often' if row['coef'] > due else 'seldom'} {TERMS[term].where}."


def _times(ratio: float) -> str:
    return f"about {_RATIOS[min(_RATIOS, key=lambda step: abs(log(ratio / step)))]}"


def change_in_words(change: dict[str, Any]) -> str:
    name = "equity" if change["term"] == "equity" else "the price"
    result = "changed" if change["changed"] else "shows no clear change"
    p = "p < 0.001" if change["p"] < 0.001 else f"p = {change['p']:.3f}"
    drift = f"{change['coef']:+.2f} ({change['low']:+.2f} to {change['high']:+.2f})"
    return f"The weight on {name} {result}: {drift} from first to last, {p}."
