"""Fitting the learned model to a database's hands, and recording the fit as an event."""

import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, Engine, Select, select

from theread.poker.games import HOLDEM, Limit
from theread.poker.hand import Hand
from theread.ranges.learned.adaptation import Outcome, adapt, retrain
from theread.ranges.learned.fit import Fit
from theread.replay import facts
from theread.replay.batches import count
from theread.replay.models import ADOPTED, REJECTED, learned_model
from theread.replay.progress import Progress, silent
from theread.store import events, log
from theread.store.events import Event
from theread.store.schema import hands

Method: TypeAlias = Literal["adapted", "network", "from scratch", "shipped"]
_STAGES = {"network": "Training the network", "pools": "Fitting pools", "players": "Fitting players"}


class Span(NamedTuple):
    """The hands that a fit is given. Simulated ones are used only in a database with no real ones."""

    position: int  # of the log
    simulated: bool
    size: int

    def refs(self) -> Select[int]:
        return fittable(self.simulated).where(hands.c.ref <= self.position)


def fittable(simulated: bool) -> Select[int]:
    kind = (hands.c.game == HOLDEM.key, hands.c.betting == Limit.NO.value, hands.c.simulated == simulated)
    return select(hands.c.ref).where(*kind)


def span_now(connection: Connection) -> Span:
    position = log.last_position(connection)
    simulated = connection.scalar(fittable(False).limit(1)) is None
    return Span(position, simulated, count(connection, Span(position, simulated, 0).refs()))


def is_stale(connection: Connection, said: dict[str, Any]) -> bool:
    """Whether hands that this fit learned from have been withdrawn."""
    span = Span(**said["span"])
    return count(connection, span.refs()) < span.size


def fit(db: Engine, method: Method = "adapted", progress: Progress = silent) -> dict[str, Any]:
    """Returns the event's summary. A ValueError says that there is nothing to fit."""
    facts.catch_up(db)
    with db.connect() as connection:
        span, before = span_now(connection), log.latest(connection, ADOPTED)
        stale = before is not None and is_stale(connection, before.payload)
    if method == "shipped":
        return _record(db, method, Outcome(Fit(), 0, "", "", None, None), Span(0, False, 0))
    if not span.size:
        raise ValueError("there are no no-limit hold'em hands to fit; import some first")
    # What was learned from withdrawn hands is neither built on nor a bar to clear.
    start = Fit() if stale else learned_model(db).fit
    played = _hands(db, span, progress)

    def report(stage: str, done: int, total: int) -> None:
        progress(_STAGES[stage], done, total)

    if method == "adapted":
        outcome = adapt(played, start, report)
    else:
        outcome = retrain(played, None if method == "from scratch" else start, report)
    if not outcome.hands:
        raise ValueError("every no-limit hold'em hand here is a bomb pot, which the model does not learn from")
    summary = _record(db, method, outcome, span)
    if stale and not summary["adopted"]:
        fit(db, "shipped")
    return summary


def _hands(db: Engine, span: Span, progress: Progress) -> Iterator[Hand]:
    after = done = 0
    while True:
        with db.connect() as connection:
            refs = connection.scalars(span.refs().where(hands.c.ref > after).order_by(hands.c.ref).limit(1000)).all()
            if not refs:
                return
            loaded = log.live_hands(connection, refs)
        yield from loaded.values()
        after, done = refs[-1], done + len(refs)
        progress("Gathering decisions", done, span.size)


def _record(db: Engine, method: Method, outcome: Outcome, span: Span) -> dict[str, Any]:
    adopted = method == "shipped" or outcome.adopted
    gain = outcome.gain and {name: None if math.isnan(x) else x for name, x in outcome.gain._asdict().items()}
    summary = {
        "method": method,
        "adopted": adopted,
        "model": f"learned-{outcome.fit.digest}",
        "hands": outcome.hands,
        "first": outcome.first or None,
        "last": outcome.last or None,
        "pools": len(outcome.fit.pools),
        "players": len(outcome.fit.players),
        "gain": gain,
        "span": span._asdict(),
    }
    said = summary | ({"parameters": outcome.fit.to_json()} if adopted else {})
    with facts.changing(db) as connection:
        key = f"{outcome.fit.digest} after {log.last_position(connection)}"
        facts.record(connection, [Event.of(events.MODEL_FITTED, ADOPTED if adopted else REJECTED, key, **said)])
    return summary
