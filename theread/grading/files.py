"""The decisions in a file that is not stored are graded, in finished and unfinished hands alike."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine

from theread.grading.rake import SAMPLE, fitted_rake, raked_pots, stored_pots
from theread.grading.records import record_of
from theread.grading.values import valued_decisions
from theread.grading.words import judged
from theread.hands.fits import learned_model
from theread.hands.importing import hands_in
from theread.importers.entries import Refusal
from theread.poker.hand import Hand
from theread.poker.identity import stake_name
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
