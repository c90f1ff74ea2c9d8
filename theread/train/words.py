"""A spot and an answer are put into the same words on the pages and in the terminal."""

from collections.abc import Sequence

from theread.grading.answers import Answer
from theread.grading.situation import Situation
from theread.grading.strategy import RangeStrategy
from theread.grading.words import blinds, verb
from theread.hands.replayer import TableView
from theread.poker.view import Spot
from theread.poker.words import Line

NO_STRATEGY = "No solver covers three or more players after the flop, so there is no strategy for your whole range."
_LISTED = 10  # More prizes than this are not all spelled out.
_POT_SHARES = {"⅓ pot": 1 / 3, "½ pot": 0.5, "¾ pot": 0.75, "Pot": 1.0, "1½ pots": 1.5}


def story(lines: Sequence[Line], table: TableView, hero: int) -> list[tuple[Line, list[tuple[str, str, str]]]]:
    """List each street with who acted, the kind of action and its words. Folds with no chip put in are left out."""
    streets: list[tuple[Line, list[tuple[str, str, str]]]] = []
    moves: list[tuple[str, str, str]] = []
    entered = {hero}
    for line in lines:
        if line.seat is None:
            moves = []
            streets.append((line._replace(cards=line.cards[-2:] if len(line.cards) > 6 else line.cards), moves))
        elif line.seat == hero:
            does, space, rest = line.text.partition(" ")
            moves.append(("You", line.kind, does.removesuffix("s") + space + rest))
        elif line.kind != "fold" or line.seat in entered:
            entered.add(line.seat)
            moves.append((table.seats[line.seat].position, line.kind, line.text))
    return streets


def prompt(spot: Spot) -> str:
    if spot.to_call:
        return f"{blinds(spot.to_call)} bb to call, with {blinds(spot.pot)} bb in the pot"
    return f"No bet to you, with {blinds(spot.pot)} bb in the pot"


def played_for(situation: Situation) -> str:
    """Say what a tournament's spot is played for, as far as it is graded so."""
    if not (standing := situation.standing):
        return ""
    if not (prizes := situation.prizes):
        return "This is a tournament, and it is graded in chips."
    left, places = situation.spot.players + prizes.field.players, [prize for prize in prizes.places if prize]
    amounts = [f"{prize:,.2f}".removesuffix(".00") for prize in places]
    if len(places) == 1:
        paid = "the winner takes all"
    elif places[0] == places[-1]:
        paid = f"{len(places):,} are paid alike"
    else:
        listed = ", ".join(amounts if len(places) <= _LISTED else [*amounts[:3], f"down to {amounts[-1]}"])
        paid = f"{'all' if len(places) == left else f'{len(places):,}'} are paid: {listed} {standing.money}".rstrip()
    heads = (f"{name} {bounty:,.2f}" for name, bounty in zip(situation.names, prizes.bounties, strict=False))
    return f"{left:,} players are left, and {paid}." + f" Knockouts pay: {', '.join(heads)}." * any(prizes.bounties)


def whole_range(strategy: RangeStrategy | None) -> str:
    if strategy is None:
        return NO_STRATEGY
    plays = (
        f"{each.name.lower()} ({share:.0%})" for each, share in zip(strategy.options, strategy.shares, strict=True)
    )
    return f"With your whole range, the baseline plays: {', '.join(plays)}."


def why_dealt(answer: Answer) -> str:
    """Say which of the player's habits the spot was chosen for, if any."""
    habit = answer.shown.get("habit")
    return f"This spot was chosen for a habit found in your real hands: “{habit}”." if habit else ""


def quick_sizes(spot: Spot, limits: tuple[float, float]) -> dict[str, float]:
    """Give the usual totals to bet or raise to, by label, the last being all in."""
    top = spot.bet + spot.to_call
    if not top:
        sizes = {label: share * spot.pot for label, share in _POT_SHARES.items()}
    else:
        factors = (2.5, 3, 4, 5) if spot.raises else (2, 2.5, 3, 4)
        sizes = {f"{factor:g}×": factor * top for factor in factors}
    least, most = limits
    return {label: round(to, 1) for label, to in sizes.items() if least <= round(to, 1) < most} | {"All in": most}


def verdict(spot: Spot, answer: Answer) -> str:
    if not answer.by_earlier_grader:
        return str(answer.shown["verdict"])
    graded = answer.graded
    chosen, best = verb(spot, graded.choice), verb(spot, graded.best).lower()
    return f"{chosen} is correct" if graded.correct else f"{chosen} costs {graded.loss:.2f} bb: {best} instead"
