"""The grades of real decisions. They are worked out on request, once for each model and rake, never by an import."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import TypeAlias

from sqlalchemy import Connection, Engine, func, select

from theread.grading import values
from theread.grading.answers import encode_graded
from theread.grading.prizes import standings
from theread.grading.rake import stake_rake
from theread.grading.records import record_of
from theread.hands import facts
from theread.hands.fits import learned_model
from theread.hands.tables import Tables, among
from theread.poker.hand import Hand
from theread.progress import Progress, silent
from theread.ranges.learned.model import LearnedModel
from theread.solver.tree import Rake
from theread.store import projection
from theread.store.events import to_json
from theread.store.projection import Computed, Key, Projection
from theread.store.rows import Row, batched
from theread.store.schema import grades, valued_seats
from theread.tournaments.standing import Standing

BATCH = 50  # hands to a transaction
STAGE = "Grading decisions"

Place: TypeAlias = tuple[int, int]  # This is a hand's ref, and a seat in it.


def value_seats(db: Engine, places: Sequence[Place], workers: int | str = 1, progress: Progress = silent) -> int:
    """Grade the decisions of those seats that the current model has not, in order, and count the seats."""
    model = learned_model(db)
    wanted: dict[Rake, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    with db.connect() as connection:
        ready = already_valued(connection, model, places)
        missing = [place for place in places if place not in ready]
        for (ref, seat), rake in zip(missing, _rakes(connection, missing), strict=True):
            wanted[rake][ref].append(seat)
        stood = standings(connection, {ref for ref, _ in missing})
    done = 0

    def overall(stage: str, count: int, _: int) -> None:
        progress(stage, done + count, len(missing))

    for rake, seats in wanted.items():
        valuing = Projection(grades, valued_seats, _name(model, rake), STAGE, BATCH)
        work = partial(_grade, model, rake, stood)
        done += projection.run(db, valuing, work, facts.changing, workers, overall, seats).keys
    return done


def already_valued(connection: Connection, model: LearnedModel, places: Sequence[Place]) -> set[Place]:
    made = {
        (ref, seat): name
        for refs in batched(sorted({ref for ref, _ in places}), 5000)
        for ref, seat, name in connection.execute(select(valued_seats).where(valued_seats.c.hand_ref.in_(refs)))
    }
    rakes = _rakes(connection, places)
    names = {rake: _name(model, rake) for rake in set(rakes)}
    return {place for place, rake in zip(places, rakes, strict=True) if made.get(place) == names[rake]}


def count_valued(db: Engine) -> int:
    """Count the seats that the current model has graded. Grading adds no event, so a cache watches this instead."""
    query = select(func.count()).where(valued_seats.c.model.startswith(_name(learned_model(db))))
    with db.connect() as connection:
        return connection.execute(query).scalar_one()


def _name(model: LearnedModel, rake: Rake | None = None) -> str:
    return f"{model.name} {values.VERSION} " + (f"{rake.share:g} {rake.cap:g}" if rake else "")


def _rakes(connection: Connection, places: Sequence[Place]) -> list[Rake]:
    tables, refs = Tables(connection), [ref for ref, _ in places]
    kind_of = dict(tables.rows(f"SELECT ref, kind FROM {tables.hands} WHERE {among('ref', refs)}"))
    kinds = [kind_of[ref] for ref in refs]
    used = {number: tables.kinds[number] for number in set(kinds)}
    found = {number: stake_rake(connection, kind.site, kind.stake, kind.simulated) for number, kind in used.items()}
    return [found[number] for number in kinds]


def _grade(model: LearnedModel, rake: Rake, stood: dict[int, Standing | None], hands: dict[Key, Hand]) -> Computed:
    rows: dict[Key, list[Row]] = {}
    for (ref, seat), hand in hands.items():
        rows[ref, seat] = []
        for each in values.valued_decisions(hand, model, rake, [seat], standing=stood.get(ref)):
            graded = values.graded(*each[1:])
            record = None if graded.correct else to_json(record_of(hand, each))
            rows[ref, seat].append((each.place, *encode_graded(graded).values(), record))
    return Computed(rows)
