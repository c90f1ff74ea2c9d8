"""Actions, their values and the reasons for them are put into the same words on every page and in the terminal."""

from typing import NamedTuple

from theread.grading.options import Grade, Option, Values
from theread.grading.situation import Situation
from theread.poker.view import Spot
from theread.solver.tree import Rake

_METHODS = {
    "preflop": "Solved before the flop, with a model of what each hand makes of a flop.",
    "grouped": "Solved for this street, with the later ones in the rough.",
    "solved": "Solved to the end of the hand.",
    "multiway": "These are estimates: no solver covers three or more players, so the hand is played on many times.",
}


class ValueRow(NamedTuple):
    label: str
    option: Option
    tag: str  # It is "best", "exploit" (the best against these opponents), or the verdict on it.


class Advice(NamedTuple):
    rows: list[ValueRow]
    why: str  # This is about the baseline.
    read: str  # This is about these opponents.
    method: str


def blinds(amount: float) -> str:
    return f"{amount:,.1f}".removesuffix(".0")


def signed(value: float) -> str:
    return "0.00" if abs(value) < 0.005 else f"{value:+.2f}".replace("-", "−")


def verb(spot: Spot, kind: str) -> str:
    if kind == "raise":
        return "Raise" if spot.to_call or spot.bet else "Bet"
    return "Fold" if kind == "fold" else "Call" if spot.to_call else "Check"


def label(spot: Spot, option: Option) -> str:
    name = verb(spot, option.kind)
    if option.kind != "raise":
        return f"{name} {blinds(option.amount)}" if option.amount else name
    return f"{'All in' if option.all_in else name.replace('Raise', 'Raise to')} {blinds(spot.bet + option.amount)}"


def judged(spot: Spot, chosen: Option, grade: Grade) -> str:
    """Give the verdict in a line."""
    played, best = label(spot, chosen), label(spot, grade.best).lower()
    if grade.verdict == "fine":
        return f"{played} is fine" + f", though {best} wins {grade.loss:.2f} bb more" * (grade.loss >= 0.05)
    if grade.verdict == "unclear":
        return f"{played} is too close to call: {best} looks {grade.loss:.2f} bb better, which is within the error"
    fault = "a mistake" if grade.verdict == "mistake" else "an inaccuracy"
    return f"{played} is {fault}: {best} wins {grade.loss:.2f} bb more"


def advice(situation: Situation, values: Values) -> Advice:
    spot, exploit = situation.spot, values.exploit
    tags = {values.best: "best"} | ({exploit.option: "exploit"} if exploit else {})
    rows = [ValueRow(label(spot, each), each, tags.get(each) or values.grade(each).verdict) for each in values.options]
    method = f"{_METHODS[values.method]} Values are in big blinds from now, {_after(situation.rake)}."
    return Advice(rows, _why(spot, values), _read(situation, values), method)


def _after(rake: Rake) -> str:
    if not rake.share:
        return "with no rake"
    return f"after a rake of {100 * rake.share:g}%" + f" up to {rake.cap:g} bb" * (rake.cap < float("inf"))


def _doing(spot: Spot, option: Option) -> str:
    name, total = verb(spot, option.kind), blinds(spot.bet + option.amount)
    if option.kind != "raise":
        return f"{name.lower()}ing"
    return "going all in" if option.all_in else f"betting {total}" if name == "Bet" else f"raising to {total}"


def _why(spot: Spot, values: Values) -> str:
    """Compare the best action with the best of each other kind, and say how equity and price bear on a call."""
    best = values.best
    rivals = [
        max(own, key=lambda option: option.baseline)
        for kind in ("fold", "call", "raise")
        if kind != best.kind and (own := [option for option in values.options if option.kind == kind])
    ]
    level = [each for each in rivals if values.is_level(each)]
    worse = [f"{_doing(spot, each)} by {best.baseline - each.baseline:.2f} bb" for each in rivals if each not in level]
    parts = [f"is as good as {' or '.join(_doing(spot, each) for each in level)}"] * bool(level)
    parts += [f"beats {', and '.join(worse)}"] * bool(worse)
    said = f"Against proper play, {_doing(spot, best)} {', and '.join(parts) or 'is the only choice'}."
    if not (spot.street or spot.raises):  # Equity against whoever has not acted yet explains nothing.
        return said
    said += f" You have {values.equity:.0%} equity" + f" and the call needs {spot.required_equity:.0%}" * bool(
        spot.to_call
    )
    call = values.of_kind("call")
    surplus = values.equity - spot.required_equity
    if spot.to_call and surplus > 0 > call.baseline + values.margin:
        later = spot.street < 3 and not call.all_in
        cause = "the betting still to come" if later else "the players still to act" if spot.behind else "the rake"
        return f"{said}, but with {cause} you would not keep that share."
    if spot.to_call and surplus < 0 < call.baseline - values.margin and spot.street < 3 and not call.all_in:
        return f"{said}, but what you can win later makes up for it."
    return f"{said}."


def _read(situation: Situation, values: Values) -> str:
    if values.evidence is None:
        return "The fold is plain enough that it was not checked against these opponents."
    spot, (trust, own, pool), exploit = situation.spot, values.evidence, values.exploit
    whom = "this opponent" if len(spot.live) == 1 else "these opponents"
    if situation.given:
        whom, basis = "the range shown", ""
    elif not trust:
        return f"Nothing has been fitted on {whom} or their pool in such spots, so there is no second answer."
    else:
        theirs = f"{own:,} of their decisions and " * bool(own)
        basis = f" The read counts for {trust:.0%}, from {theirs}{pool:,} of their pool's in such spots."
    if not exploit:
        return f"Against {whom}, there is no clear reason to play differently.{basis}"
    risk = f"costs {exploit.risk:.2f} bb" if exploit.risk >= 0.005 else "costs nothing"
    return (
        f"Against {whom}, {_doing(spot, exploit.option)} is better. It gains {exploit.gain:.2f} bb over "
        f"{_doing(spot, values.best)} if the read is right, and {risk} if they play properly.{basis}"
    )
