"""Train answers as events. Each holds its spot and its grading as they were shown, so no later fit changes it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Engine, select

from theread.replay import facts
from theread.store import events, log, schema
from theread.store.events import Event
from theread.train.terms import Graded

SUBJECT = "train"


class Answer(NamedTuple):
    spot_id: str  # the idempotency key
    answered_at: str  # UTC, as "2025-03-02T19:15:00"
    simulated: bool  # made for the demo; never mix these with a person's
    graded: Graded
    shown: Mapping[str, Any]  # the spot, and the values of its actions


def record_answers(db: Engine, answers: Sequence[Answer]) -> int:
    """Store those whose spots have no answer yet, and say how many they were. A spot's first answer stands."""
    made = {answer.spot_id: _event(answer) for answer in reversed(answers)}
    with facts.changing(db) as connection:
        new = [event for event in reversed(made.values()) if not log.holds(connection, event)]
        if new:
            facts.record(connection, new)
    return len(new)


def read_answers(db: Engine, simulated: bool | None = None) -> list[Answer]:
    """Oldest first: a person's answers, the simulated ones, or by default both."""
    with db.connect() as connection:
        found = [_answer(stored.payload) for stored in log.about(connection, SUBJECT, events.TRAIN_ANSWERED)]
    return sorted((each for each in found if simulated in (None, each.simulated)), key=lambda each: each.answered_at)


def answer_to(db: Engine, spot_id: str) -> Answer | None:
    query = select(schema.events.c.payload).where(schema.events.c.subject == SUBJECT, schema.events.c.key == spot_id)
    with db.connect() as connection:
        payload = connection.scalar(query)
    return None if payload is None else _answer(json.loads(payload))


def _event(answer: Answer) -> Event:
    payload = answer._asdict() | {"graded": answer.graded._asdict()}
    return Event.of(events.TRAIN_ANSWERED, SUBJECT, answer.spot_id, **payload)


def _answer(payload: dict[str, Any]) -> Answer:
    return Answer(**payload | {"graded": Graded(**payload["graded"])})
