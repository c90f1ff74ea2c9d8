"""The graded decisions that a leak report is about: a sample of a player's hands, or the Train answers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Connection, Engine, func, select

from theread.poker.games import HOLDEM, Limit
from theread.poker.statistics import POT_TYPES
from theread.replay.answers import read_answers
from theread.replay.models import learned_model
from theread.replay.progress import Progress, silent
from theread.replay.values import Place, already_valued, value_seats, valuer_name
from theread.reports.filters import Filters
from theread.reports.selection import Selection
from theread.store.ledger import NO_TIME, Array
from theread.store.rows import batched
from theread.store.schema.values import grades, valued_seats
from theread.train.terms import Graded

USUAL_HANDS, MOST_HANDS = 10_000, 250_000
NEARLY_ALL = 0.95


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    decisions: pd.DataFrame  # the fields of Graded, with `hand` (a ref, or an answer's number) and `time`; oldest first
    hands: int  # that the decisions come from, or answers
    available: int  # hands that could be valued
    simulated: bool
    known_share: float = 1.0  # of the player's hands that ended before a showdown, those whose cards are known

    @property
    def only_shown(self) -> bool:
        return self.known_share < NEARLY_ALL


def value_hands(
    db: Engine, filters: Filters, limit: int = USUAL_HANDS, workers: int | str = 1, progress: Progress = silent
) -> int:
    """Value what the sample of this size still lacks. A larger sample holds every smaller one."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        places = _drawn(selection, _in_scope(selection), limit)
    return value_seats(db, places, workers, progress)


def count_valued(db: Engine) -> int:
    """By the current model, whoever sat there. Valuing adds no event, so this tells a cache when to let go."""
    query = select(func.count()).where(valued_seats.c.model == valuer_name(learned_model(db)))
    with db.connect() as connection:
        return connection.execute(query).scalar_one()


def played_sample(db: Engine, filters: Filters, limit: int = MOST_HANDS) -> Sample | None:
    """The largest sample, up to the limit, that is nearly all valued. None if there is neither a player nor a hero.

    Taking whatever is stored would lean towards the hands that were valued under other filters.
    """
    name, stored = valuer_name(learned_model(db)), count_valued(db)
    with db.connect() as connection:
        selection = Selection(connection, filters)
        if not selection.focus:
            return None
        ledger, theirs = selection.ledger, _in_scope(selection)
        places = _drawn(selection, theirs, min(limit, int(stored / NEARLY_ALL)))
        valued = already_valued(connection, name, places)
        ready = np.array([place in valued for place in places], dtype=bool)
        full = np.flatnonzero(ready.cumsum() >= NEARLY_ALL * np.arange(1, len(ready) + 1))
        used = [place for place in places[: full.max(initial=-1) + 1] if place in valued]
        frame = _grades(connection, used)
        at = np.searchsorted(ledger["ref"], frame["hand"].to_numpy(dtype=np.int64))
        frame["time"] = np.where(ledger["time"][at] == NO_TIME, np.nan, ledger["time"][at])
        order = [
            *frame[["idx", "seat"]].to_numpy(dtype=np.int64).T,
            *(ledger[column][at] for column in ("lot", "serial", "time")),
        ]
        known = ledger["combo"] >= 0
        unseen = known[theirs & ~ledger["showdown"]]
        return Sample(
            frame.iloc[np.lexsort(order)].reset_index(drop=True),
            len(used),
            int((theirs & known).sum()),
            bool(ledger.whose_kind(lambda kind: kind.simulated)[ledger.hand_of[theirs]].any()),
            float(unseen.mean()) if len(unseen) else float(not theirs.any()),
        )


def answered_sample(db: Engine) -> Sample:
    """A person's own answers or, until there is one, any simulated ones. A spot counts only when it is new."""
    every = [answer for answer in read_answers(db) if not answer.shown.get("repeat")]
    answers = [answer for answer in every if not answer.simulated] or every
    frame = pd.DataFrame([answer.graded for answer in answers], columns=list(Graded._fields))
    frame["hand"] = np.arange(len(answers))
    frame["time"] = np.array([answer.answered_at for answer in answers], dtype="datetime64[s]").astype(np.int64)
    return Sample(frame, len(answers), len(answers), any(answer.simulated for answer in answers))


def _in_scope(selection: Selection) -> Array:
    """[seat]: it is the player's, passes the filters, and is in no-limit hold'em."""
    ledger = selection.ledger
    fits = np.array([(kind.game, kind.betting) == (HOLDEM.key, Limit.NO.value) for kind in ledger.kinds], dtype=bool)
    by_hand = fits[ledger.kind_of] & (ledger["pot_type"] != POT_TYPES.index("bomb pot"))
    return np.asarray(selection.theirs & by_hand.repeat(ledger["players"]))


def _drawn(selection: Selection, theirs: Array, limit: int) -> list[Place]:
    return [(ref, seat) for ref, seat, _ in selection.draw(theirs & (selection.ledger["combo"] >= 0), limit)]


def _grades(connection: Connection, places: list[Place]) -> pd.DataFrame:
    columns, parts = ["hand", "seat", "idx", *Graded._fields], []
    for batch in batched(sorted(places), 5000):
        wanted = set(batch)
        rows: Any = connection.execute(select(grades).where(grades.c.hand_ref.in_({ref for ref, _ in batch})))
        if theirs := [tuple(row) for row in rows if row[:2] in wanted]:
            parts.append(pd.DataFrame(theirs, columns=columns))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)
