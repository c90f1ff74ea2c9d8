"""A leak report is put into the same words on the page and in the terminal."""

from typing import Any, TypeAlias

from theread.poker.hand import STREETS

LeakReport: TypeAlias = dict[str, Any]
REGRESSIONS = {"correct": "Being correct", "continue": "Going on against a bet", "best_continue": "The best action"}
SCALE = "Log-odds for a fixed step: 10 points of equity or of price, a doubling of 1 + SPR, one bet or raise."
# Each term has its name in words, and the step that its coefficient is for.
TERMS = {
    "equity": ("Equity", "10 points more"),
    "required_equity": ("Price", "10 points more equity needed"),
    "in_position": ("In position", "rather than out"),
    **{street: (street.title(), "rather than the first street") for street in STREETS[1:]},
    "spr": ("Stack to pot", "each doubling of 1 + SPR"),
    "aggression": ("Aggression", "each bet or raise by the opponents"),
    "facing_bet": ("Something to call", "rather than nothing"),
}
SERIES = {"postflop": "Going on after the flop", "preflop": "Going on preflop", "correct": "Being correct"}


def scope(report: LeakReport) -> str:
    if report["source"] == "train":
        earlier = f", {report['earlier_grader']:,} of them graded by the earlier grader" * bool(
            report["earlier_grader"]
        )
        return f"{report['n']:,} {'simulated ' * report['simulated']}Train answers{earlier}."
    sampled = f", a seeded sample of {report['available']:,}" * (report["hands"] < report["available"])
    return f"{report['n']:,} decisions in {report['hands']:,} {'simulated ' * report['simulated']}hands{sampled}."


def cost_unit(report: LeakReport) -> str:
    return "bb/100" if report["source"] == "hands" else "bb per 100 answers"


def verdict(report: LeakReport) -> str:
    if not report["ready"]:
        return f"{report['n']} of the {report['needed']} decisions that a verdict needs."
    if not report["tested"]:
        return "No leak could be tested for on these decisions."
    if not report["leaks"]:
        return f"None of {report['tested']} tests finds a leak beyond noise. More decisions would show smaller ones."
    return f"{len(report['leaks'])} of {report['tested']} tests found a leak, with false discoveries held to 5%."


def change_in_words(change: dict[str, Any]) -> str:
    name = "equity" if change["term"] == "equity" else "the price"
    result = "changed" if change["changed"] else "shows no clear change"
    p = "p < 0.001" if change["p"] < 0.001 else f"p = {change['p']:.3f}"
    drift = f"{change['coef']:+.2f} ({change['low']:+.2f} to {change['high']:+.2f})"
    return f"The weight on {name} {result}: {drift} from first to last, {p}."
