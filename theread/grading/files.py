"""The decisions in a file that is not stored are graded, in finished and unfinished hands alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine

from theread.grading.prizes import at_last_table, standing_in
from theread.grading.rake import SAMPLE, fitted_rake, raked_pots, stored_pots
from theread.grading.records import record_of
from theread.grading.values import valued_decisions
from theread.grading.words import judged, price
from theread.hands.fits import learned_model
from theread.hands.importing import hands_in
from theread.importers import sources
from theread.importers.entries import Entry, Refusal
from theread.importers.formats import translate
from theread.importers.tournaments import in_hands
from theread.poker.hand import Hand
from theread.poker.identity import stake_name
from theread.poker.money import UNIT
from theread.ranges.learned.model import LearnedModel
from theread.solver.tree import Rake
from theread.store.rows import batched, caseless
from theread.store.workers import in_order
from theread.tournaments.standing import Standing

_BATCH = 8  # hands to a worker at a time
Stake = tuple[str, str, bool]
_Item = tuple[Hand, Standing | None] | Refusal


class GradedLine(NamedTuple):
    record: dict[str, Any]
    sentence: str
    price: str  # With prizes, this gives the equity that a call needed.


def grade_file(
    db: Engine, path: Path, player: str | None, full: bool, workers: int = 1, prizes: Sequence[float] = ()
) -> Iterator[GradedLine | Refusal]:
    """The file is read twice: first for its rake, and then for its decisions. With prizes, each table is the last."""
    rakes = _rakes(db, path)
    work = partial(_grade, learned_model(db), rakes, player, full)
    items = _with_standings(db, path, tuple(round(prize * UNIT) for prize in prizes))
    yield from chain.from_iterable(in_order(work, batched(items, _BATCH), workers))


def _with_standings(db: Engine, path: Path, prizes: tuple[int, ...]) -> Iterator[_Item]:
    """Bounties that only the file shows are taken to be progressive, as most are."""
    for entry in sources.entries([path]):
        if isinstance(item := translate(entry) if isinstance(entry, Entry) else entry, Refusal):
            yield item
        elif isinstance(item, Hand) and isinstance(entry, Entry):
            known = standing_in(db, item)
            if known and not known.bounties and (heads := in_hands.read(item, entry.text).heads):
                known = replace(known, knockout=True)
                if prizes:
                    known = replace(known, bounties=tuple(head // 2 for head in heads), progressive=True)
            yield item, at_last_table(item, known and replace(known, money=""), prizes) if prizes else known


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
    model: LearnedModel, rakes: dict[Stake, Rake], player: str | None, full: bool, items: list[_Item]
) -> list[GradedLine | Refusal]:
    found: list[GradedLine | Refusal] = [item for item in items if isinstance(item, Refusal)]
    for hand, standing in (item for item in items if not isinstance(item, Refusal)):
        names = [seat.name for seat in hand.seats]
        alike = [seat for seat, name in enumerate(names) if player is None or caseless(name) == caseless(player)]
        seats = [names.index(player)] if player in names else alike
        for valued in valued_decisions(hand, model, rakes[_stake(hand)], seats, full, standing):
            spot, chosen = valued.situation.spot, valued.chosen
            sentence = judged(spot, chosen, valued.values.grade(chosen))
            explained = price(valued.situation, valued.values) if valued.situation.prizes and spot.to_call else ""
            found.append(GradedLine(record_of(hand, valued), sentence, explained))
    return found
