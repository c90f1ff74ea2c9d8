"""Advice names a player's style and how to exploit it. It says a thing only where the whole 95% interval does."""

from collections.abc import Mapping, Sequence
from typing import Any

from theread.opponents.bets import AIR, RIVER, Makeup
from theread.poker.bet_sizes import ALL_SIZES, SIZE_LABELS
from theread.spots.advice import sentence
from theread.spots.scan import Finding
from theread.spots.who import AGGRESSIVE, LOOSE, usual_vpip

FEWEST_OPPORTUNITIES, FEWEST_SEEN = 20, 10
VERDICTS = {"call": "Call", "fold": "Fold", "unclear": "Cannot tell", "unseen": "Too few seen"}
MOST_ADVICE = 5


def style(row: Mapping[Any, Any], dealt_in: float) -> str | None:
    """Name the style from a row of statistics and the mean number dealt in, or give None while several would fit."""
    if row["vpip_n"] < FEWEST_OPPORTUNITIES or not row["pfr_n"]:
        return None
    tight, loose = (share * usual_vpip(dealt_in) for share in (0.75, LOOSE))
    passive, aggressive = row["pfr_high"] < AGGRESSIVE * row["vpip"], row["pfr_low"] > AGGRESSIVE * row["vpip"]
    if row["vpip_high"] < tight:
        return "Nit"
    if row["vpip_low"] > loose:
        if aggressive:
            return "Maniac" if row["vpip_low"] > 1.35 * loose else "Loose-aggressive"
        calls_on = passive and row["af_n"] >= FEWEST_OPPORTUNITIES and row["af_high"] is not None and row["af_high"] < 1
        return "Calling station" if calls_on else "Loose-passive" if passive else "Loose"
    if row["vpip_high"] < loose:
        return "Tight-aggressive" if aggressive else "Tight-passive" if passive else "Tight"
    if row["vpip_high"] - row["vpip_low"] < 0.1 and row["vpip"] > (tight + loose) / 2:  # It is surely on the line.
        return "Semi-loose aggressive" if aggressive else "Semi-loose passive" if passive else "Semi-loose"
    return None


def verdict(row: Makeup) -> str | None:
    """Give one of VERDICTS for a hand that beats air and nothing else, or None before the river."""
    if row.street < RIVER:
        return None
    if row.known < FEWEST_SEEN:
        return "unseen"
    return "call" if row.low[AIR] > row.price else "fold" if row.high[AIR] < row.price else "unclear"


def river_answer(rows: Sequence[Makeup]) -> str:
    """Does this player bluff the river enough to call?"""
    row = next((row for row in rows if (row.street, row.size) == (RIVER, ALL_SIZES)), None)
    if row is None:
        return "There are no river bets to judge by."
    if verdict(row) == "unseen":
        return f"Too little data: the cards were seen in {row.known:,} of their {row.bets:,} river bets."
    answer = {"call": "Yes.", "fold": "No.", "unclear": "Cannot tell."}[verdict(row) or ""]
    return f"{answer} Their river bets are {_air(row)}"


def exploits(findings: Sequence[Finding], bets: Sequence[Makeup]) -> list[str]:
    """Give the scan's best few, and then what their cards say of their river bets."""
    lines = [sentence(found) for found in findings[:MOST_ADVICE]]
    clear = [bet for bet in bets if verdict(bet) in ("call", "fold")]
    whole = next((verdict(bet) for bet in clear if bet.size == ALL_SIZES), None)
    for bet in clear:
        if bet.size in (ALL_SIZES, "raise") or verdict(bet) != whole:
            what = {ALL_SIZES: "bets", "raise": "raises", "overbet": "overbets"}.get(bet.size)
            what = what or f"bets of {SIZE_LABELS[bet.size].lower()}"
            advice = "Call their river {} with" if verdict(bet) == "call" else "Fold to their river {} with"
            lines.append(f"{advice.format(what)} a hand that beats only a bluff. They are {_air(bet)}")
    return lines


def _air(row: Makeup) -> str:
    return (
        f"{row.shares[AIR]:.0%} air ({row.low[AIR]:.0%} to {row.high[AIR]:.0%}; cards seen in {row.known:,} of "
        f"{row.bets:,}), and a call needs {row.price:.0%}."
    )
