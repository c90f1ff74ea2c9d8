"""Spots that the user has kept by name. They are events, and are read straight from the log."""

from typing import NamedTuple

from sqlalchemy import Connection, Engine

from theread.hands import facts
from theread.spots.situations import SpotFilter, grouping
from theread.store import events, log
from theread.store.rows import caseless, storable

LONGEST_NAME, MOST_SAVED = 80, 500
_SUBJECT = "spots"


class Saved(NamedTuple):
    spot: SpotFilter
    by: tuple[str, ...]


def saved_spots(db: Engine) -> dict[str, Saved]:
    with db.connect() as connection:
        return _saved(connection)


def saved_spot(db: Engine, name: str) -> Saved:
    kept = saved_spots(db)
    if (known := _known(kept, name)) is None:
        raise ValueError(f"no spot is saved as {name!r}; there are: {', '.join(kept) or 'none'}")
    return kept[known]


def save_spot(db: Engine, name: str, saved: Saved | None) -> None:
    """Replace the spot of this name in any letter case, or with None forget it. A ValueError is fit to show."""
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise ValueError(f"a spot's name takes 1 to {LONGEST_NAME} characters")
    with facts.changing(db) as connection:
        kept = _saved(connection)
        known = _known(kept, name)
        if not known and saved is None:
            raise ValueError(f"no spot is saved as {name!r}")
        if not known and len(kept) >= MOST_SAVED:
            raise ValueError(f"at most {MOST_SAVED} spots can be saved")
        if not known or kept[known] != saved:
            said = {"name": known or name, "spot": saved and saved.spot.address, "by": list(saved.by if saved else ())}
            facts.record_next(connection, events.SPOT_SAVED, _SUBJECT, said)


def _known(kept: dict[str, Saved], name: str) -> str | None:
    return next((known for known in kept if caseless(known) == caseless(" ".join(name.split()))), None)


def _saved(connection: Connection) -> dict[str, Saved]:
    latest = {event.payload["name"]: event.payload for event in log.about(connection, _SUBJECT, events.SPOT_SAVED)}
    return {
        name: Saved(SpotFilter.from_address(latest[name]["spot"]), grouping(latest[name]["by"]))
        for name in sorted(latest, key=caseless)
        if latest[name]["spot"] is not None
    }
