"""A finding of the scan in words: what to do about it, and the evidence."""

import math

import pandas as pd

from theread.poker.hand import STREETS
from theread.poker.steps import PREFLOP_FACING
from theread.spots.scan import Finding, Scan

METHOD = (
    "A spot is listed only if the gap is too large for luck and for the baseline's own error; at most one in twenty of "
    "those listed is expected to be false. Its worth is a rough figure for ranking: what the adjustment gains with a "
    "borderline hand, times how often the spot comes up. After the flop, only heads-up pots are scanned."
)
_RAISES = {
    "unopened": "open",
    "limp": "raise over limpers",
    "open": "3-bet",
    "3-bet": "4-bet",
    "4-bet": "5-bet",
    "5-bet": "6-bet",
}
_AGAINST_CALLS = {
    "unopened": "Raise a wider range to isolate their limps",
    "limp": "Raise a wider range when they limp behind",
    "open": "Squeeze more when they call opens",
}
_SIZES = {"small": "small ", "medium": "medium-sized ", "pot": "pot-sized ", "overbet": "oversized "}


def adjustment(found: Finding) -> str:
    """Say what an opponent should do, in a sentence without its full stop."""
    parts, more = found.spot.parts, found.more
    if parts["street"] == "preflop":
        return _before_the_flop(found) + _seat(found) * (found.action != "fold")
    if parts["facing"] == "no bet":
        bets = _bets(parts["street"], parts["can"])
        return f"Call and raise more against their {bets}" if more else f"Give more credit to their {bets}"
    yours = _SIZES.get(parts.get("size", ""), "") + _bets(parts["street"], parts["facing"])
    if found.action == "fold":
        if more:
            return f"Bluff more with {yours}"
        return f"Go thinner for value with {yours}" + ", and bluff less" * (found.share < found.needs)
    return (
        f"Go on with more hands when they raise your {yours}" if more else f"Believe them when they raise your {yours}"
    )


def deed(found: Finding) -> str:
    """Say what they do, as the words that follow "They"."""
    parts = found.spot.parts
    facing, size = parts["facing"], _SIZES.get(parts.get("size", ""), "")
    if facing == "no bet":
        return f"make {_bets(parts['street'], parts['can'])}"
    if parts["street"] != "preflop":
        return f"{'fold to' if found.action == 'fold' else 'raise'} {size}{_bets(parts['street'], facing)}"
    seat = _seat(found)
    after = " after calling" * (parts["own_line"] == "call")
    if (facing, parts["own_line"]) == ("open", "call"):
        return "limp and fold to a raise" if found.action == "fold" else "limp and re-raise"
    if found.action == "raise":
        return f"{_cold(found)}{_RAISES[facing]}{after}{seat}"
    if found.action == "call":
        # The statistic called cold call leaves out the small blind, which this has.
        calls = f"cold call {facing}s" if seat else f"call {facing}s outside the big blind"
        return {"unopened": "limp first in", "limp": "limp behind"}.get(facing, calls) + seat
    opener = f"{parts['versus']} " if "versus" in parts else ""
    return f"fold {'the big blind ' * bool(seat)}to {opener}{facing}s{after}"


def evidence(found: Finding) -> str:
    needs = "" if math.isnan(found.needs) else f", and a pure bluff needs {found.needs:.0%}"
    figures = found.share, found.low, found.high, found.baseline
    share, low, high, due = (format(each, ".1%" if max(figures) < 0.1 else ".0%") for each in figures)
    return (
        f"They {deed(found)} {share} of the time ({low} to {high}, in {found.n:,} chances). The baseline does so "
        f"{due} of the time{needs}."
    )


def sentence(found: Finding) -> str:
    return f"{adjustment(found)}. {evidence(found)}"


def nothing_found(scanned: Scan) -> str:
    if not scanned.hands:
        return "There is a baseline only for no-limit hold'em, and they have no such hand here."
    if not scanned.tested:
        return "No spot can be judged: none has come up often enough, or the filters pick hands by how they went."
    return f"None of the {scanned.tested:,} spots that came up often enough is clearly away from the baseline."


def findings_table(findings: list[Finding]) -> pd.DataFrame:
    rows = [
        {"title": adjustment(found), "evidence": evidence(found), **found._asdict()}
        | {"spot": str(found.spot), "address": found.spot.address}
        for found in findings
    ]
    return pd.DataFrame(rows, columns=["title", "evidence", *Finding._fields, "address"]).round(5)


def _before_the_flop(found: Finding) -> str:
    facing, own, more = found.spot.parts["facing"], found.spot.parts["own_line"], found.more
    if found.action == "call":
        return _AGAINST_CALLS.get(facing, f"Bet wider for value after they cold call {facing}s")
    after = " after they have called" * (own == "call")
    if found.action == "raise":
        raises = "raises over limpers" if facing == "limp" else f"{_cold(found)}{_RAISES[facing]}s{after}"
        raises = "limp-raises" if (facing, own) == ("open", "call") else raises
        return f"Call and re-raise wider against their {raises}" if more else f"Respect their {raises}"
    if facing == "open":
        seat = _seat(found, "versus")
        if own == "call":
            return (
                "Raise their limps with more bluffs" if more else "Raise their limps bigger, with hands that flop well"
            )
        if more:
            return f"Open wider{seat} against their big blind"
        return f"Drop your worst opens{seat} against their big blind, and bet more for value"
    return f"{facing} them light{after}" if more else f"{facing} them for value{after}, and seldom as a bluff"


def _cold(found: Finding) -> str:
    return "cold " * (found.spot.parts["own_line"] == "none" and found.spot.parts["facing"] in PREFLOP_FACING[3:])


def _seat(found: Finding, part: str = "position") -> str:
    seat = found.spot.parts.get(part, "not-bb")
    return "" if seat == "not-bb" else f" from {'the ' * (not seat.startswith('UTG'))}{seat}"


def _bets(street: str, name: str) -> str:
    if name == "other bet":
        before = STREETS[STREETS.index(street) - 1]
        return "flop bets in limped pots" if street == "flop" else f"{street} bets after a checked {before}"
    return f"{street} {name.removeprefix('plain ')}{' bet' * (name == 'follow-up')}s"
