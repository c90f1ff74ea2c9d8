"""Telling sound events from damaged ones, and going through a log with its losses marked.

`check`, `backup` and `restore` all judge an event here, so they agree.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

from sqlalchemy import Engine, Select, func, select

from theread.poker.identity import digest
from theread.store import events, schema
from theread.store.database import file_of
from theread.store.errors import DamagedFileError, NewerVersionError
from theread.store.events import Payload, to_json
from theread.store.salvage import Salvage


class EventRow(NamedTuple):
    """An event as it is stored. The names are also the keys of its line in a backup."""

    seq: int
    name: str
    version: int
    subject: str
    key: str
    recorded_at: str
    payload: str
    source: str | None


class Loss(NamedTuple):
    """A run of events that are missing or damaged."""

    first: int
    last: int | None  # It is None where nothing says how far the log went.
    why: str = ""
    newer: bool = False  # The first of them may be sound, and of a newer version.

    def __str__(self) -> str:
        if self.last is None:
            return f"any events after {self.first - 1:,} are lost, and nothing says how many there were"
        which = f"event {self.first:,} is" if self.first == self.last else f"events {self.first:,} to {self.last:,} are"
        return f"{which} lost: {self.why}" if self.why else f"{which} missing"


def _present(keys: str) -> dict[str, Any]:
    return dict.fromkeys(keys.split(), object)


_IMPORT, _NUMBER = {"import_id": int}, int | float
# What the readers of each event need of its payload, at the current version. A list has any length and a tuple its own.
_SHAPES: dict[str, Any] = {
    events.IMPORT_STARTED: _IMPORT | {"label": str, "origin": str, "reading": int},
    events.HANDS_SUPPLIED: {
        "copies": [(int, int)],
        **dict.fromkeys(("import_id", "imported", "duplicates", "skipped", "refused"), int),
    },
    events.HANDS_REFUSED: _IMPORT | {"refusals": [(str, int, str)]},
    events.IMPORT_RESUMED: _IMPORT,
    events.IMPORT_FINISHED: _IMPORT | {"mostly_refused": list},
    events.HANDS_WITHDRAWN: _IMPORT | {"batch": int, "removed": int, "stayed": int, "supplied_by": [int]},
    events.HANDS_CORRECTED: {"copies": [(int, int, int)], "ids": [(str, str)]},
    events.ZONE_SET: {"site": str, "zone": str, "since": int},
    events.IMPORT_WITHDRAWN: _IMPORT,
    events.HERO_NAMED: {"players": [int]},
    events.NAMES_LINKED: {"player": int, "to": int},
    events.NAME_UNLINKED: {"player": int},
    events.HAND_ANNOTATED: {"hand": str, "tags": [str], "note": str},
    events.SUMMARIES_SUPPLIED: _IMPORT | {"keys": [str], "texts": dict, "new": int},
    events.TOURNAMENT_ENTERED: {"site": str, "number": str, "said": dict},
    events.STRUCTURE_SAVED: {"name": str, "prizes": str},
    events.SPOT_SAVED: {"name": str, "spot": str | None, "by": [str]},
    events.MODEL_CHOSEN: {"model": str},
    events.MODEL_FITTED: {
        **_present("method adopted model hands first last pools players gain weights"),
        **dict.fromkeys(("whole", "added"), int),
        "span": {"position": int, "simulated": bool, "size": int},
    },
    events.WEIGHTS_STORED: {"weights": str},
    events.AUDIT_RUN: {
        "state": str,
        "report": _present(
            "filters ignored_filters earlier_streets fitted_hands scored_hands hands sampled simulated "
            "simulated_left_out cuts undated_hands weights opponents hero"
        ),
    },
    events.MATCH_PLAYED: _present(
        "bb_per_deal low high deals game against seed seats bot layers hands decisions errors fallbacks think_seconds "
        "slowest_seconds stored"
    ),
    events.TRAIN_ANSWERED: {
        "spot_id": str,
        "answered_at": str,
        "simulated": bool,
        "graded": {
            **dict.fromkeys(("equity", "required_equity", "street", "spr", "aggression", "pot", "loss"), _NUMBER),
            **dict.fromkeys(("position", "choice", "best"), str),
            **dict.fromkeys(("in_position", "facing_bet", "correct"), bool),
            **_present(
                "verdict sizing missed amount best_amount baseline against invested opponents bet line holding exploit"
            ),
        },
        "shown": dict,
    },
}
_TYPES = (int, str, int, str, str, str, str, str | None)
_SHOWN = _present("hand players origin repeat model equity_stderr values chosen why method")


def fault(row: EventRow) -> str:
    """Say what is wrong with an event, if anything. One of a newer version raises a NewerVersionError."""
    if not all(map(isinstance, row, _TYPES)) or row.version < 1:
        return "a field is of the wrong kind"
    text = f"{row.subject}{row.key}{row.recorded_at}{row.payload}{row.source}"
    if "\0" in text or not (text.isascii() or text.encode(errors="replace").decode() == text):
        return "it holds a character that is not text"
    try:
        current = events.upcast(row.name, row.version, row.payload)
        if row.name == events.HAND_RECORDED:
            intact = digest(row.payload) == row.key
        else:
            _require_shape(said := json.loads(current), _SHAPES.get(row.name, dict), "its content")
            intact = _matches_key(row, said)
    except KeyError as error:
        return f"it lacks {error}"
    except (ValueError, TypeError, RecursionError) as error:
        return str(error)[:100]
    return "" if intact else "it does not match its checksum"


def _require_shape(value: Any, shape: Any, name: str) -> None:
    kind = dict if isinstance(shape, dict) else list if isinstance(shape, list | tuple) else shape
    if not isinstance(value, kind) or (isinstance(shape, tuple) and len(value) != len(shape)):
        raise ValueError(f"{name} is of the wrong kind")
    if isinstance(shape, dict):
        for key, inner in shape.items():
            _require_shape(value[key], inner, repr(key))
    elif isinstance(shape, list | tuple):
        for place, item in enumerate(value):
            _require_shape(item, shape[place % len(shape)], f"an item of {name}")


def _matches_key(row: EventRow, said: Payload) -> bool:
    """The keys of weights, fits, summaries and Train answers hold a digest, and an import's events name it twice."""
    if row.name == events.MODEL_FITTED and said["adopted"]:
        from theread.ranges.learned.fit import stored_digest

        _require_shape(said["parameters"], dict, "'parameters'")
        return row.key.split(" ")[0] == stored_digest(said["parameters"])
    if row.name == events.WEIGHTS_STORED:
        from theread.ranges.learned.fit import decode_weights

        return row.key == decode_weights(said["weights"]).digest
    if row.name == events.TRAIN_ANSWERED and (shown := said["shown"]):
        _require_shape(shown, _SHOWN, "'shown'")
        spot = events.spot_key(to_json(shown["hand"]), shown["players"], shown["origin"])
        return f"{spot} {shown['repeat']}" == row.key == str(said["spot_id"])
    if row.name == events.TOURNAMENT_ENTERED:
        shapes = events.ENTERED | {"prizes": [int]}
        _require_shape(said["said"], {name: shapes[name] for name in said["said"]}, "'said'")
    if row.name == events.SUMMARIES_SUPPLIED:
        _require_shape(list(said["texts"].values()), [str], "'texts'")
        if not row.key.endswith(digest(to_json(said["texts"]))):
            return False
    return "import_id" not in said or row.subject == f"import {said['import_id']}"


def with_losses(rows: Iterable[EventRow], last: int) -> Iterator[EventRow | Loss]:
    """Account for each number from 1 to ``last``, in order, with its sound event or in a loss."""
    due, why, newer = 1, "", False
    for row, following in pairwise(chain((row for row in rows if isinstance(row.seq, int)), [None])):
        assert row
        # A number that jumps ahead of the next one's is itself damaged, and must not hide the events in between.
        if not due <= row.seq <= last or (following and due <= following.seq < row.seq):
            continue
        try:
            wrong = fault(row)
        except NewerVersionError:
            wrong = "it is damaged, or a newer version of The Read wrote it"
            newer = newer or row.name in events.UPCASTERS
        if wrong:
            why = why or f"in {row.seq:,} ({str(row.subject)[:60]}), {wrong}"
            continue
        if row.seq > due:
            yield Loss(due, row.seq - 1, why, newer)
        yield row
        due, why, newer = row.seq + 1, "", False
    if due <= last:
        yield Loss(due, last, why, newer)


class StoredLog:
    """The log as far as it went when this was made, read through SQL or, where that fails, from the file's pages."""

    def __init__(self, db: Engine) -> None:
        self._db = db
        reached = self._ask(select(func.max(schema.checkpoints.c.position)))
        top = self._ask(select(func.max(schema.events.c.seq)))
        self._end_is_known = True
        # A page that is partly zeros gives a low number, and no error.
        if top is None or (reached is None and top != self._salvage.last):
            top, reached = self._salvage.last, self._salvage.reached if reached is None else reached
            self._end_is_known = reached is not None and reached >= top
        self.last = max(top, reached or 0)

    def __iter__(self) -> Iterator[EventRow | Loss]:
        yield from with_losses(self._rows(), self.last)
        if not self._end_is_known:
            yield Loss(self.last + 1, None)

    @cached_property
    def _salvage(self) -> Salvage:
        path = file_of(self._db)
        assert path  # Only a file gives a DamagedFileError.
        return Salvage(path)

    def _ask(self, query: Select[Any]) -> int | None:
        """Give None if the file is too damaged to answer."""
        with suppress(DamagedFileError), self._db.connect() as connection:
            answer = connection.scalar(query) or 0
            return answer if isinstance(answer, int) else None
        return None

    def _rows(self) -> Iterator[EventRow]:
        query = select(*schema.events.c[EventRow._fields]).order_by(schema.events.c.seq)
        seq = 0
        with suppress(DamagedFileError), self._db.connect() as connection:
            for row in connection.execute(query.execution_options(yield_per=500)):
                seq += row.seq == seq + 1
                yield EventRow(*row)
            return
        yield from (EventRow(*row) for row in self._salvage.events() if row[0] > seq)
