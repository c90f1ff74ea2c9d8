"""A graded decision as it goes to JSON."""

from collections.abc import Mapping
from typing import Any

from theread.grading.options import Exploit, Grade, Money, Option, Values
from theread.grading.values import Valued
from theread.grading.words import verb
from theread.poker.hand import STREETS, Hand
from theread.poker.view import Spot


def record_of(hand: Hand, valued: Valued) -> dict[str, Any]:
    index, situation, values, chosen = valued
    spot, grade, exploit = situation.spot, values.grade(chosen), values.exploit
    options = [
        _action(spot, each)
        | {"baseline_bb": round(each.baseline, 4), "opponent_bb": round(each.against, 4)}
        | {"frequency": round(each.share, 3), "error_bb": round(each.error, 4)}
        for each in values.options
    ]
    return {
        "number": hand.number, "index": index, "player": hand.seats[spot.seat].name, "street": STREETS[spot.street],
        **_action(spot, chosen), "verdict": grade.verdict, "loss_bb": round(grade.loss, 4),
        "sizing_loss_bb": round(grade.sizing, 4), "missed_bb": round(grade.missed, 4),
        "best": _action(spot, grade.best), "exploit": exploit and _action(spot, exploit.option) | _stakes(exploit),
        "trust": round(values.evidence.trust, 3) if values.evidence else 0.0,
        "estimate": any(each.error for each in values.options), "pot_bb": round(values.pot, 4), "options": options,
    } | _in_tournament(spot, values, grade)  # fmt: skip


def terms_of(record: Mapping[str, Any]) -> str:
    """Give a tournament's loss in money, or say that it is in chips."""
    if "loss_money" in record:
        return str(Money(record["loss_money"], record["money"]))
    return "in chips" * ("payoff" in record)


def _in_tournament(spot: Spot, values: Values, grade: Grade) -> dict[str, Any]:
    if not values.tournament:
        return {}
    worth, needed, _ = values.tournament
    found: dict[str, Any] = {"payoff": "prizes" if worth else "chips", "doubt": grade.doubt or None}
    if worth:
        found |= {"loss_money": round(worth.amount * grade.loss, 6), "money": worth.unit, "bb_worth": worth.amount}
    if spot.to_call:
        found |= {"equity": round(values.equity, 4), "needed_in_chips": round(spot.required_equity, 4)}
        found |= {"needed_in_prizes": needed and round(needed, 4)}
    return found


def _action(spot: Spot, option: Option) -> dict[str, Any]:
    total = spot.bet + option.amount if option.kind != "fold" else 0.0
    return {"action": verb(spot, option.kind).lower(), "amount_bb": round(option.amount, 2), "to_bb": round(total, 2)}


def _stakes(exploit: Exploit) -> dict[str, float]:
    return {"gain_bb": round(exploit.gain, 4), "risk_bb": round(exploit.risk, 4)}
