"""The events, and how a hand is written in one. Names and payloads are a stored format: see docs/architecture.md."""

import json
from dataclasses import MISSING, fields
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from theread.poker.games import Limit
from theread.poker.hand import Action, Hand, Seat

IMPORT_STARTED = "import-started"
HAND_RECORDED = "hand-recorded"
HANDS_SUPPLIED = "hands-supplied"
IMPORT_FINISHED = "import-finished"
IMPORT_WITHDRAWN = "import-withdrawn"
HERO_NAMED = "hero-named"
NAMES_LINKED = "names-linked"
NAME_UNLINKED = "name-unlinked"
HAND_ANNOTATED = "hand-annotated"
MODEL_FITTED = "model-fitted"
MODEL_CHOSEN = "model-chosen"
AUDIT_RUN = "audit-run"
TRAIN_ANSWERED = "train-answered"
MATCH_PLAYED = "match-played"
VERSIONS = {
    IMPORT_STARTED: 1,
    HAND_RECORDED: 1,
    HANDS_SUPPLIED: 1,
    IMPORT_FINISHED: 1,
    IMPORT_WITHDRAWN: 1,
    HERO_NAMED: 1,
    NAMES_LINKED: 1,
    NAME_UNLINKED: 1,
    HAND_ANNOTATED: 1,
    MODEL_FITTED: 1,
    MODEL_CHOSEN: 1,
    AUDIT_RUN: 1,
    TRAIN_ANSWERED: 1,
    MATCH_PLAYED: 1,
}

to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_encode_action = lru_cache(maxsize=1 << 12)(to_json)  # most actions are the same few
_FIELDS = [field for field in fields(Hand) if field.name != "actions"]
_NAMES = [field.name for field in _FIELDS]
_DEFAULTS = [field.default if field.default_factory is MISSING else field.default_factory() for field in _FIELDS]
_values = attrgetter(*_NAMES)


class Event(NamedTuple):
    name: str
    subject: str
    key: str  # with the subject, the idempotency key
    payload: str  # JSON
    source: str | None = None

    @classmethod
    def of(cls, name: str, subject: str, key: str, **payload: Any) -> "Event":
        return cls(name, subject, key, to_json(payload))


def import_subject(import_id: int) -> str:
    return f"import {import_id}"


def encode_hand(hand: Hand) -> str:
    """The fields that are not at their default; a seat or an action is the list of its own fields."""
    given = zip(_NAMES, _values(hand), _DEFAULTS, strict=True)
    rest = to_json({name: value for name, value, default in given if value != default})
    return f'{rest[:-1]},"actions":[{",".join(map(_encode_action, hand.actions))}]}}'


def decode_hand(payload: str) -> Hand:
    given = json.loads(payload)
    given["limit"] = Limit(given["limit"])
    given["seats"] = tuple(Seat(*seat) for seat in given["seats"])
    given["actions"] = tuple(map(Action._make, given["actions"]))
    return Hand(**given)
