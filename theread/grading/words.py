"""Actions, their values and the reasons for them are put into the same words on every page and in the terminal."""

from typing import NamedTuple

from theread.grading.options import Grade, Option, Values, against, baseline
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
    tag: str  # It is "best" (or "usual" where another looks better), "exploit", or the verdict on it.


class Advice(NamedTuple):
    rows: list[ValueRow]
    why: str  # This is about the baseline.
    read: str  # This is about these opponents.
    method: str
    event: tuple[str, str] | None = None  # This is the site and number of a tournament whose prizes are wanted.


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
    played, best, loss = label(spot, chosen), label(spot, grade.best).lower(), f"{grade.loss:.2f} bb"
    loss += f" ({grade.money})" if grade.money else ""
    if grade.doubt:
        more = f"{grade.best.baseline - chosen.baseline:.2f} bb"
        return f"{played} may be right: {best} wins {more} more in chips, but {grade.doubt} could reverse that"
    chips = " in chips" * grade.in_chips
    only = chips + f" against {_whom(spot)}" * grade.by_read
    second = not grade.by_read and abs(grade.best.baseline - chosen.baseline - grade.loss) >= 0.005
    where = f" against {_whom(spot)}" * second  # The figure is from the second view.
    if grade.verdict == "fine":
        return f"{played} is fine{only}" + f", though {best} wins {loss} more{where}" * (grade.loss >= 0.05)
    if grade.verdict == "unclear":
        return f"{played} is too close to call{only}: {best} looks {loss} better{where}, which is within the error"
    fault = "a mistake" if grade.verdict == "mistake" else "an inaccuracy"
    return f"{played} is {fault}{chips}: {best} wins {loss} more{where}"


def advice(situation: Situation, values: Values) -> Advice:
    """If the values have a chosen action, the words account for the verdict on it."""
    spot, exploit = situation.spot, values.exploit
    tags = {values.best: "usual" if values.ahead else "best"} | ({exploit.option: "exploit"} if exploit else {})
    rows = [ValueRow(label(spot, each), each, tags.get(each) or values.grade(each).verdict) for each in values.options]
    method = f"{_METHODS[values.method]} {_units(situation, values)}"
    reasons = _ranking(spot, values), _ahead(spot, values), _size(spot, values), price(situation, values)
    why = " ".join(filter(None, reasons))
    hand, standing = situation.hand, situation.standing
    event = (hand.site, hand.tournament) if standing and not standing.prizes and hand.tournament else None
    return Advice(rows, why, _read(situation, values), method, event)


def _units(situation: Situation, values: Values) -> str:
    standing, prizes = situation.standing, situation.prizes
    if not (standing and values.tournament):
        return f"Values are in big blinds from now, {_after(situation.rake)}."
    if not (prizes and (worth := values.tournament.blind_worth)):
        why = "the prizes are not known"
        if standing.prizes:
            why = "not all the chips left are known" if standing.left else "it is not known how many were left"
        last = " Between the last two players, prizes change nothing." * (situation.spot.players == 2)
        return f"Values are in big blinds of chips from now, because {why}.{last}"
    if not prizes.matter(situation.spot.players):
        return "Every player left gets the same prize, so no action is worth more than another."
    left, paid = situation.spot.players + prizes.field.players, sum(map(bool, standing.prizes))
    paying = "all" if paid >= left else f"{paid:,}"
    said = f"Values are by ICM{' with bounties' * any(prizes.bounties)}, with {left:,} left and {paying} paid. "
    said += f"They are in big blinds from now, and one of yours is worth {worth}."
    return said + " The bounties are not known, and are left out." * (standing.knockout and not prizes.bounties)


def _whom(spot: Spot) -> str:
    return "this opponent" if len(spot.live) == 1 else "these opponents"


def _after(rake: Rake) -> str:
    if not rake.share:
        return "with no rake"
    return f"after a rake of {100 * rake.share:g}%" + f" up to {rake.cap:g} bb" * (rake.cap < float("inf"))


def _doing(spot: Spot, option: Option) -> str:
    name, total = verb(spot, option.kind), blinds(spot.bet + option.amount)
    if option.kind != "raise":
        return f"{name.lower()}ing"
    return "going all in" if option.all_in else f"betting {total}" if name == "Bet" else f"raising to {total}"


def _ranking(spot: Spot, values: Values) -> str:
    """Compare the best action with the chosen one, and with the best of each other kind."""
    best, chosen = values.best, values.chosen
    by_kind = {each.kind: each for each in sorted(values.options, key=baseline)} | {best.kind: best}
    by_kind |= {chosen.kind: chosen} if chosen else {}
    rivals = [each for each in values.options if each != best and each in by_kind.values()]
    level = [each for each in rivals if values.is_level(each)]
    worse = [f"{_doing(spot, each)} by {best.baseline - each.baseline:.2f} bb" for each in rivals if each not in level]
    parts = [f"is about as good as {' or '.join(_doing(spot, each) for each in level)}"] * bool(level)
    parts += [f"beats {', and '.join(worse)}"] * bool(worse)
    return f"Against proper play, {_doing(spot, best)} {', and '.join(parts) or 'is the only choice'}."


def _ahead(spot: Spot, values: Values) -> str:
    if not (top := values.ahead):
        return ""
    return (
        f"{_doing(spot, top).capitalize()} looks {top.baseline - values.best.baseline:.2f} bb better, but that is "
        f"within the error, and {_doing(spot, values.best)} is the more usual play."
    )


def _size(spot: Spot, values: Values) -> str:
    """Speak of a chosen bet that would have been level with the best at another size."""
    if not (chosen := values.chosen) or chosen.kind != "raise" or values.is_level(chosen):
        return ""
    sized, grade = (
        values.best_in(baseline, [each for each in values.options if each.kind == "raise"]),
        values.grade(chosen),
    )
    if not values.is_level(sized):
        return ""
    said = f"Only the size is off: {_doing(spot, sized)} would do."
    excused = grade.verdict == "fine" and not grade.by_read
    return said + " A size counts as an error once it costs a quarter of the pot." * excused


def price(situation: Situation, values: Values) -> str:
    """Say how equity and price bear on a call. If they point the wrong way for no known reason, say nothing."""
    spot = situation.spot
    if not (spot.street or spot.raises):  # Equity against whoever has not acted yet explains nothing.
        return ""
    said = f"With the baseline's ranges you have {values.equity:.0%} equity"
    if not spot.to_call:
        return f"{said}."
    said, needed = f"{said} and the call needs {spot.required_equity:.0%}", spot.required_equity
    if values.tournament and values.tournament.needed is not None:
        needed = values.tournament.needed
        said += f" in chips and {needed:.0%} in prizes"
    call, surplus = values.of_kind("call"), values.equity - needed
    later, for_prizes = spot.street < 3 and not call.all_in, situation.prizes is not None
    but, plain = ("though", f"{said}.") if for_prizes else ("but", "")
    if surplus > 0 > call.baseline + values.margin:
        causes = {"the betting still to come": later, "the players still to act": spot.behind}
        cause = next((text for text, holds in causes.items() if holds), "the rake" * bool(situation.rake.share))
        return f"{said}, {but} with {cause} you would not keep that share." if cause else plain
    if surplus < 0 < call.baseline - values.margin and for_prizes and not later:
        return f"{said}, though a split pot or a side pot makes up for it."
    if surplus < 0 < call.baseline - values.margin:
        return f"{said}, {but} what you can win later makes up for it." * later
    if surplus < 0 and values.best.kind == "raise" and values.best.baseline > values.margin:
        return f"{said}, {but} a raise can also win the pot at once."
    return f"{said}."


def _read(situation: Situation, values: Values) -> str:
    if values.evidence is None:
        return "The fold is plain enough that it was not checked against these opponents."
    spot, (trust, own, pool), exploit = situation.spot, values.evidence, values.exploit
    whom, chosen = _whom(spot), values.chosen
    excused = chosen if chosen and values.grade(chosen).by_read else None
    if situation.given:
        whom, basis = "the range shown", ""
    elif not (trust or exploit or excused):
        return f"Nothing has been fitted on {whom} or their pool in such spots, so there is no second answer."
    else:
        theirs = f"{own:,} of their decisions and " * bool(own)
        basis = f" The read counts for {trust:.0%}, from {theirs}{pool:,} of their pool's in such spots."
    said = []
    if exploit:
        risk = f"costs {exploit.risk:.2f} bb" if exploit.risk >= 0.005 else "costs nothing"
        said.append(
            f"Against {whom}, {_doing(spot, exploit.option)} is better. It gains {exploit.gain:.2f} bb over "
            f"{_doing(spot, values.best)} if the read is right, and {risk} if they play properly."
        )
    if excused:
        loss = values.best_in(against).against - excused.against
        lost = f"{loss:.2f} bb" if loss >= 0.005 else "nothing"
        them = "them" if exploit and not situation.given else whom
        said.append(f"The verdict rests on the read: against {them}, {_doing(spot, excused)} gives up {lost}.")
    elif exploit and chosen and chosen != exploit.option and values.grade(chosen).correct:
        said.append("Passing up an exploit is not counted as an error.")
    elif not exploit and chosen and not values.is_level(chosen, against):
        said.append(
            f"Against {whom}, {_doing(spot, values.best)} is still the play, and beats {_doing(spot, chosen)} by "
            f"{values.best.against - chosen.against:.2f} bb."
        )
    return " ".join(said or [f"Against {whom}, there is no clear reason to play differently."]) + basis
