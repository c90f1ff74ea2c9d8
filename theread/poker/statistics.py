"""What each player did in one hand, in the terms of the tracker statistics."""

from typing import NamedTuple

from theread.poker.hand import Hand
from theread.poker.lines import BET_NAMES
from theread.poker.positions import PLACES, POSITIONS
from theread.poker.steps import BET, CALL, CHECK, FACING, FOLD, Step, Steps

# A rate's place here is its bit in the stored masks, so new ones go at the end.
FIRST_RATES = ("vpip", "pfr", "three_bet", "fold_to_three_bet", "steal", "c_bet", "fold_to_c_bet", "wtsd", "wsd")
RATES = (
    *FIRST_RATES, "limp", "open", "cold_call", "four_bet", "fold_to_four_bet", "squeeze", "fold_to_steal",
    "turn_barrel", "river_barrel", "fold_to_turn_barrel", "fold_to_river_barrel", "check_raise", "lead", "probe",
    "wwsf",
)  # fmt: skip
BITS = {rate: 1 << place for place, rate in enumerate(RATES)}
VPIP, PFR, WTSD, WSD, WWSF = (BITS[rate] for rate in ("vpip", "pfr", "wtsd", "wsd", "wwsf"))
_STEAL_SEATS, _BLINDS = ({POSITIONS.index(name) for name in names} for names in (("CO", "BTN", "SB"), ("SB", "BB")))
_UNOPENED, _LIMP, _OPEN, _THREE_BET, _FOUR_BET = range(5)
# By street and the name of a bet, these count making it and folding to it.
_BETS = {
    (street, BET_NAMES.index(name)): BITS[rate]
    for rate, street, name in (
        ("c_bet", 1, "c-bet"), ("turn_barrel", 2, "barrel"), ("river_barrel", 3, "barrel"), ("lead", 1, "lead"),
        ("probe", 2, "probe"),
    )
}  # fmt: skip
_FOLDS = {
    (street, FACING.index(name)): BITS[rate]
    for rate, street, name in (
        ("fold_to_c_bet", 1, "c-bet"), ("fold_to_turn_barrel", 2, "barrel"), ("fold_to_river_barrel", 3, "barrel"),
    )
}  # fmt: skip
_FIRST_BETS = frozenset(map(FACING.index, BET_NAMES))


class Tally(NamedTuple):
    """Each list has one entry a seat."""

    opportunities: list[int]
    taken: list[int]
    aggressive: list[int]
    calls: list[int]


def tally(hand: Hand, positions: tuple[str, ...], followed: Steps) -> Tally:
    count = len(hand.seats)
    opportunities, taken, aggressive, calls = [0] * count, [0] * count, [0] * count, [0] * count
    raisers: list[int] = []
    stolen = False
    for number, step in enumerate(followed.steps):
        # Each of these holds the statistics that count that action here.
        seat, action, folding, calling, raising = step.seat, step.action, 0, 0, 0
        if step.street:
            aggressive[seat] += action >= BET
            calls[seat] += action == CALL
            folding, raising = _FOLDS.get((step.street, step.facing), 0), _BETS.get((step.street, step.can), 0)
            if step.street == 1 and step.own_line == CHECK and step.facing in _FIRST_BETS and step.can_raise:
                raising = BITS["check_raise"]
        else:
            folding, calling, raising = _before_the_flop(step, raisers, stolen)
            may_steal = step.facing == _UNOPENED and step.can_raise and step.position in _STEAL_SEATS
            if may_steal and _is_first(hand, positions, followed.steps[: number + 1]):
                raising |= BITS["steal"]
            if action >= BET:
                stolen = bool(raising & BITS["steal"])
                raisers.append(seat)
        opportunities[seat] |= folding | calling | raising
        taken[seat] |= raising if action >= BET else calling if action == CALL else folding if action == FOLD else 0
    _count_endings(hand, followed, opportunities, taken)
    return Tally(opportunities, taken, aggressive, calls)


def _before_the_flop(step: Step, raisers: list[int], stolen: bool) -> tuple[int, int, int]:
    facing, folding, calling, raising = step.facing, 0, VPIP, 0
    if facing <= _LIMP:
        calling |= BITS["limp"] if step.to_call else 0
        raising = BITS["open"] if facing == _UNOPENED else 0
    elif not step.own_line and step.position not in _BLINDS:
        calling |= BITS["cold_call"]
    if facing == _OPEN:
        raising = BITS["three_bet"] | (BITS["squeeze"] if step.callers else 0)
        folding = BITS["fold_to_steal"] if stolen and not step.callers and step.position in _BLINDS else 0
    elif facing == _THREE_BET:
        raising, folding = BITS["four_bet"], BITS["fold_to_three_bet"] if step.seat == raisers[0] else 0
    elif facing == _FOUR_BET and step.seat == raisers[1]:
        folding = BITS["fold_to_four_bet"]
    return folding, calling, raising | VPIP | PFR if step.can_raise else 0


def _is_first(hand: Hand, positions: tuple[str, ...], steps: list[Step]) -> bool:
    """An earlier seat may be all in for a post, or yet to act because the button straddled."""
    gone = {step.seat for step in steps} | {action.seat for action in hand.actions if action.kind == "straddle"}
    place = PLACES[positions[steps[-1].seat]]
    return all(seat in gone or PLACES[name] <= place for seat, name in enumerate(positions))


def _count_endings(hand: Hand, followed: Steps, opportunities: list[int], taken: list[int]) -> None:
    contested = len(followed.left) > 1
    # Where the record stops early, how far those still in went is not known.
    for seat in followed.saw_flop:
        won, stayed = hand.seats[seat].won, seat in followed.left
        if hand.showdown or not (contested and stayed):
            opportunities[seat] |= WTSD
            taken[seat] |= WTSD if contested and stayed else 0
            # Leaving out only the showdowns whose result is unknown would lean the figure, so their whole hands go.
            if all(hand.seats[other].won is not None for other in followed.left):
                opportunities[seat] |= WWSF
                taken[seat] |= WWSF if stayed and won else 0
    for seat in followed.left if contested and hand.showdown else ():
        if (won := hand.seats[seat].won) is not None:
            opportunities[seat] |= WSD
            taken[seat] |= WSD if won else 0
