"""A finding of the scan in words: what to do about it, and the evidence."""

import math

import pandas as pd

from theread.poker.hand import STREETS
from theread.spots.scan import Finding, Scan

METHOD = (
    "A spot is listed only if the gap is too large for luck and for the baseline's own error; at most one in twenty of "
    "those listed is expected to be false. Its worth is a rough figure for ranking: what the adjustment gains with a "
    "borderline hand, times how often the spot comes up. After the flop, only heads-up pots are scanned."
)
_RAISES = {"unopened": "open", "limp": "raise over limpers", "open": "3-bet", "3-bet": "4-bet"}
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
    after = {"call": " after calling", "raise": ""}.get(parts["own_line"], " cold" * (facing not in _RAISES))
    if (facing, parts["own_line"]) == ("open", "call"):
        return "limp and fold to a raise" if found.action == "fold" else "limp and re-raise"
    if found.action == "raise":
        cold = "cold " * ((facing, parts["own_line"]) == ("3-bet", "none"))
        return f"{cold}{_RAISES.get(facing, f'raise a {facing}')}{after}{seat}"
    if found.action == "call":
        return {"unopened": "limp first in", "limp": "limp behind"}.get(facing, f"cold call {facing}s") + seat
    opener = f"{parts['versus']} " if "versus" in parts else ""
    return f"fold {'the big blind ' * bool(seat)}to {opener}{facing}s{after}"


def evidence(found: Finding) -> str:
    needs = "" if math.isnan(found.needs) else f", and a pure bluff needs {found.needs:.0%}"
    return (
        f"They {deed(found)} {found.share:.0%} of the time ({found.low:.0%} to {found.high:.0%}, in {found.n:,} "
        f"chances). The baseline does so {found.baseline:.0%} of the time{needs}."
    )


def sentence(found: Finding) -> str:
    return f"{adjustment(found)}. {evidence(found)}"


def nothing_found(scanned: Scan) -> str:
    if not scanned.hands:
        return "There is a baseline only for no-limit hold'em, and none of these hands is."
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
        if facing in ("unopened", "limp"):
            return (
                "Raise a wider range to isolate their limps"
                if facing == "unopened"
                else "Raise over their limps behind"
            )
        return f"Squeeze their cold calls of {facing}s, and bet wider for value against them"
    if found.action == "raise":
        raises = "limp-raises" if (facing, own) == ("open", "call") else f"{_RAISES.get(facing, 're-raise')}s"
        raises = "raises over limpers" if facing == "limp" else raises
        raises = f"cold {raises}" if (facing, own) == ("3-bet", "none") else raises
        return f"Call and re-raise wider against their {raises}" if more else f"Respect their {raises}"
    if facing == "open":
        seat = f" from the {found.spot.parts['versus']}" if "versus" in found.spot.parts else ""
        if own == "call":
            return (
                "Raise their limps with more bluffs" if more else "Raise their limps bigger, with hands that flop well"
            )
        if more:
            return f"Steal their big blind more often{seat}"
        return f"Drop your worst steals{seat} against their big blind, and bet more for value"
    return f"{facing} them light" if more else f"{facing} them for value, and seldom as a bluff"


def _seat(found: Finding) -> str:
    seat = found.spot.parts.get("position", "not-bb")
    return "" if seat == "not-bb" else f" from the {seat}"


def _bets(street: str, name: str) -> str:
    if name == "other bet":
        before = STREETS[STREETS.index(street) - 1]
        return "flop bets in limped pots" if street == "flop" else f"{street} bets after a checked {before}"
    return f"{street} {name.removeprefix('plain ')}s"
