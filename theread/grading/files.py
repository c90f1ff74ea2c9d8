"""The decisions in a file that is not stored are graded, in finished and unfinished hands alike."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine

from theread.grading.options import Exploit, Option
from theread.grading.rake import SAMPLE, fitted_rake, raked_pots, stored_pots
from theread.grading.values import Valued, valued_decisions
from theread.grading.words import judged, verb
from theread.hands.fits import learned_model
from theread.hands.importing import hands_in
from theread.importers.entries import Refusal
from theread.poker.hand import STREETS, Hand
from theread.poker.identity import stake_name
from theread.poker.view import Spot
from theread.ranges.learned.model import LearnedModel
from theread.solver.tree import Rake
from theread.store.rows import batched, caseless
from theread.store.workers import in_order

_BATCH = 8  # hands to a worker at a time
Stake = tuple[str, str, bool]


class GradedLine(NamedTuple):
    record: dict[str, Any]
    sentence: str


def grade_file(
    db: Engine, path: Path, player: str | None, full: bool, workers: int = 1
) -> Iterator[GradedLine | Refusal]:
    """The file is read twice: first for its rake, and then for its decisions."""
    rakes = _rakes(db, path)
    work = partial(_grade, learned_model(db), rakes, player, full)
    items = (item if isinstance(item, Refusal) else item.hand for item in hands_in(path))
    yield from chain.from_iterable(in_order(work, batched(items, _BATCH), workers))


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
    }  # fmt: skip


def _action(spot: Spot, option: Option) -> dict[str, Any]:
    total = spot.bet + option.amount if option.kind != "fold" else 0.0
    return {"action": verb(spot, option.kind).lower(), "amount_bb": round(option.amount, 2), "to_bb": round(total, 2)}


def _stakes(exploit: Exploit) -> dict[str, float]:
    return {"gain_bb": round(exploit.gain, 4), "risk_bb": round(exploit.risk, 4)}


def _stake(hand: Hand) -> Stake:
    return hand.site, stake_name(hand), hand.simulated


def _rakes(db: Engine, path: Path) -> dict[Stake, Rake]:
    """A stake's rake comes from the file or from the database, whichever has more of its hands."""
    pots: dict[Stake, list[tuple[float, float]]] = defaultdict(list)
    for item in hands_in(path):
        if not isinstance(item, Refusal) and len(own := pots[_stake(item.hand)]) < SAMPLE:
            own += raked_pots([item.hand])
    with db.connect() as connection:
        stored = {stake: stored_pots(connection, *stake) for stake in pots}
    return {stake: fitted_rake(own if len(own) > len(stored[stake]) else stored[stake]) for stake, own in pots.items()}


def _grade(
    model: LearnedModel, rakes: dict[Stake, Rake], player: str | None, full: bool, items: list[Hand | Refusal]
) -> list[GradedLine | Refusal]:
    found: list[GradedLine | Refusal] = [item for item in items if isinstance(item, Refusal)]
    for hand in (item for item in items if isinstance(item, Hand)):
        names = [seat.name for seat in hand.seats]
        alike = [seat for seat, name in enumerate(names) if player is None or caseless(name) == caseless(player)]
        seats = [names.index(player)] if player in names else alike
        for valued in valued_decisions(hand, model, rakes[_stake(hand)], seats, full):
            spot, chosen = valued.situation.spot, valued.chosen
            found.append(GradedLine(record_of(hand, valued), judged(spot, chosen, valued.values.grade(chosen))))
    return found
