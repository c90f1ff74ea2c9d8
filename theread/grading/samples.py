"""A player's graded decisions as a table: a fair sample of their real hands, or their Train answers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Connection, Engine, select

from theread.grading.answers import read_answers
from theread.grading.grades import Place, already_valued, count_valued, value_seats
from theread.grading.values import Graded
from theread.hands.blocks import NO_TIME
from theread.hands.filters import BY_PLAY, Filters, Selection
from theread.hands.fits import learned_model
from theread.hands.tables import among
from theread.progress import Progress, silent
from theread.store.rows import batched
from theread.store.schema import grades

USUAL_HANDS, MOST_HANDS = 10_000, 250_000
NEARLY_ALL = 0.95
# Choosing spots by the cards held or by a chance to act biases nothing, since it says nothing of the answer.
_BY_OUTCOME = {*BY_PLAY, "all_in"} - {"chance"}


@dataclass(frozen=True, slots=True, eq=False)
class DecisionSample:
    # It has Graded's fields, `hand` (a ref or an answer's number) and `time`, oldest first. A real decision also has
    # a `result`: what the hand returned from there on in big blinds, with an all-in counted at its equity.
    decisions: pd.DataFrame
    hands: int  # The decisions come from so many hands or answers.
    available: int  # So many hands could be valued.
    simulated: bool
    known_share: float = 1.0  # The player's cards are known in this share of their hands without a showdown.

    @property
    def only_shown(self) -> bool:
        return self.known_share < NEARLY_ALL


def by_outcome(filters: Filters) -> bool:
    """Say whether the filters choose hands by how they went."""
    return any(getattr(filters, name) is not None for name in _BY_OUTCOME)


def value_hands(
    db: Engine, filters: Filters, limit: int = USUAL_HANDS, workers: int | str = 1, progress: Progress = silent
) -> int:
    """Value what the sample of this size still lacks. A larger sample holds every smaller one."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        places = _drawn(selection, _in_scope(selection), limit)
    return value_seats(db, places, workers, progress)


def played_sample(db: Engine, filters: Filters, limit: int = MOST_HANDS) -> DecisionSample | None:
    """Take the largest sample within the limit that is nearly all valued, or None without a player or a hero.

    Taking whatever is stored would lean towards the hands that were valued under other filters.
    """
    model, stored = learned_model(db), count_valued(db)
    with db.connect() as connection:
        selection = Selection(connection, filters)
        if not selection.focus:
            return None
        tables, theirs = selection.tables, _in_scope(selection)
        places = _drawn(selection, theirs, min(limit, int(stored / NEARLY_ALL)))
        valued = already_valued(connection, model, places)
        ready = np.array([place in valued for place in places], dtype=bool)
        full = np.flatnonzero(ready.cumsum() >= NEARLY_ALL * np.arange(1, len(ready) + 1))
        used = [place for place in places[: full.max(initial=-1) + 1] if place in valued]
        frame = _grades(connection, used)
        seats = tables.frame(f"""
            SELECT ref, seat, time, serial, lot, if(settled, (net - luck) / big_blind, NULL) AS won
            FROM {theirs} WHERE {among("ref", {ref for ref, _ in used})}
        """)
        own = frame[["hand", "seat"]].astype(np.int64).merge(seats.rename(columns={"ref": "hand"}), how="left")
        frame["time"] = own["time"].where(own["time"] != NO_TIME).to_numpy(float)
        frame["result"] = own["won"].to_numpy(float) + frame["invested"].to_numpy(float)
        undated = np.where(frame["time"].isna(), own["hand"], 0)  # Hands with no date stay in the order of their files.
        order = [frame["idx"].to_numpy(np.int64), *own[["seat", "lot", "serial"]].to_numpy().T, undated, own["time"]]
        [(count, known, simulated, unseen)] = tables.rows(f"""
            SELECT count(*), count_if(combo >= 0), bool_or({tables.whose_kind(lambda kind: kind.simulated)}),
                avg((combo >= 0)::INT) FILTER (NOT showdown)
            FROM {theirs}
        """)
    known_share = float(not count) if unseen is None else unseen
    ordered = frame.iloc[np.lexsort(order)].reset_index(drop=True)
    return DecisionSample(ordered, len(used), known or 0, bool(simulated), known_share)


def answered_sample(db: Engine) -> DecisionSample:
    """Take a person's own answers or, until there is one, any simulated ones. A spot counts only when it is new."""
    every = [answer for answer in read_answers(db) if not answer.shown.get("repeat")]
    answers = [answer for answer in every if not answer.simulated] or every
    frame = pd.DataFrame([answer.graded for answer in answers], columns=list(Graded._fields))
    frame["hand"] = np.arange(len(answers))
    frame["time"] = np.array([answer.answered_at for answer in answers], dtype="datetime64[s]").astype(np.int64)
    return DecisionSample(frame, len(answers), len(answers), any(answer.simulated for answer in answers))


def _in_scope(selection: Selection) -> str:
    """This table has the player's seats that pass the filters and are in no-limit hold'em."""
    return f"(FROM {selection.theirs} WHERE {selection.tables.learnable})"


def _drawn(selection: Selection, theirs: str, limit: int) -> list[Place]:
    return [(ref, seat) for ref, seat, _ in selection.draw(theirs, limit, "combo >= 0")]


def _grades(connection: Connection, places: list[Place]) -> pd.DataFrame:
    columns, parts = ["hand", *grades.c.keys()[1:-1]], []
    for batch in batched(sorted(places), 5000):
        wanted = set(batch)
        rows: Any = connection.execute(
            select(*list(grades.c)[:-1]).where(grades.c.hand_ref.in_({ref for ref, _ in batch}))
        )
        if theirs := [tuple(row) for row in rows if (row.hand_ref, row.seat) in wanted]:
            parts.append(pd.DataFrame(theirs, columns=columns))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)
