"""Every inaccuracy and mistake: the list with its totals and its export, and the marks on single hands.

Only grades by the current model and rake are used. Grading adds no event, so a cache of these watches `count_valued`.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine, select

from theread.grading.aim import Aim
from theread.grading.grades import already_valued
from theread.grading.prizes import standing_in
from theread.grading.rake import rake_against
from theread.grading.records import record_of, terms_of
from theread.grading.samples import MOST_HANDS, DecisionSample, played_sample
from theread.grading.values import graded, valued_decisions
from theread.grading.words import blinds
from theread.hands.export import readable
from theread.hands.filters import Filters
from theread.hands.fits import learned_model
from theread.hands.listing import load_hand
from theread.poker.hand import BOARD_CARDS, STREETS
from theread.ranges.model import players_of
from theread.store.rows import batched
from theread.store.schema import grades, hands, seats

VERDICTS = {"mistake": ("mistake", "mistakes"), "inaccuracy": ("inaccuracy", "inaccuracies")}
_BATCH = 2000  # rows
_TEXTS = ("hand", "site", "stake", "player", "position", "cards", "board", "line", "holding", "action", "best")
_FIGURES = ("to_bb", "best_to_bb", "loss_bb", "sizing_loss_bb", "missed_bb", "pot_bb", "equity", "required_equity")
_EXPORTED = {
    "hand": "string", "index": "Int64", "played_at": "string", "street": "Int64", **dict.fromkeys(_TEXTS, "string"),
    "verdict": "string", **dict.fromkeys(_FIGURES, "float64"), "estimate": "bool", "local_time": "bool",
}  # fmt: skip
_IN_TOURNAMENT = {"payoff": "string", "loss_money": "float64", "money": "string", "needed_in_prizes": "float64"}


@dataclass(frozen=True, slots=True)
class Wanted:
    """None lets everything through."""

    aim: Aim = field(default_factory=Aim)
    played: str | None = None  # These two are kinds of action, so "call" is also a check and "raise" also a bet.
    best: str | None = None
    verdict: str | None = None
    action: str | None = None  # This is what was played, as a hand history names it.


class Total(NamedTuple):
    decisions: int
    loss: float  # big blinds


class Mark(NamedTuple):
    """This is the grade of one decision, in words."""

    place: int  # This is its index among the hand's decisions.
    position: str
    street: str
    verdict: str
    loss: float
    played: str
    best: str
    terms: str = ""  # In a tournament this is a fault's loss in money, or says that it is in chips.

    @property
    def is_fault(self) -> bool:
        return self.verdict in VERDICTS

    @property
    def better(self) -> str:
        return f"{self.best} wins {self.loss:.2f} bb more" + f" ({self.terms})" * bool(self.terms)

    def __str__(self) -> str:
        better = f": {self.better}" * self.is_fault
        verdict = {"mistake": "a mistake", "inaccuracy": "an inaccuracy", "unclear": "too close to call"}
        return f"{self.played.capitalize()} is {verdict.get(self.verdict, self.verdict)}{better}"


def graded_sample(db: Engine, filters: Filters, valued: int) -> DecisionSample | None:
    """``valued`` is there for a cache's key."""
    return played_sample(db, filters, MOST_HANDS)


def mistakes_in(sample: DecisionSample, wanted: Wanted, newest_first: bool = False) -> pd.DataFrame:
    """Give the sample's inaccuracies and mistakes that are wanted, by default the costliest first."""
    rows = sample.decisions[~sample.decisions["correct"].to_numpy(bool)]
    passes = wanted.aim.rows(rows)
    for column, value in (("choice", wanted.played), ("best", wanted.best), ("verdict", wanted.verdict)):
        if value:
            passes &= (rows[column] == value).to_numpy(bool)
    if wanted.action:
        passes &= np.array([_verb(row, row["choice"]) == wanted.action for row in _dicts(rows)], dtype=bool)
    return rows[passes][::-1] if newest_first else rows[passes].sort_values("loss", ascending=False, kind="stable")


def totals(rows: pd.DataFrame) -> dict[str, Total]:
    """Add the rows up under each verdict and each street."""
    parts = {verdict: rows["verdict"] == verdict for verdict in VERDICTS}
    parts |= {name: rows["street"] == street for street, name in enumerate(STREETS)}
    return {name: Total(int(own.sum()), float(rows["loss"][own].sum())) for name, own in parts.items()}


def summary(rows: pd.DataFrame, sample: DecisionSample) -> str:
    found = totals(rows)
    counted = " and ".join(_counted(found[name].decisions, *nouns) for name, nouns in VERDICTS.items())
    among = _counted(sample.hands, "graded hand", "graded hands")
    return f"{counted} lost {rows['loss'].sum():,.1f} bb in {among}."


def described(db: Engine, rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Add to each row its hand's `id` and what else a list shows, its `record`, and its `mark`."""
    of_hand = hands.c["id", "played_at", "local_time", "site", "stake", "board"]
    query = (
        select(*grades.c["hand_ref", "idx", "record"], *of_hand, seats.c.cards)
        .join(hands, hands.c.ref == grades.c.hand_ref)
        .join(seats, (seats.c.hand_ref == grades.c.hand_ref) & (seats.c.seat == grades.c.seat))
        .where(grades.c.record.is_not(None))
    )
    for start in range(0, len(rows), _BATCH):
        batch = _dicts(rows.iloc[start : start + _BATCH])
        with db.connect() as connection:
            found = connection.execute(query.where(grades.c.hand_ref.in_({row["hand"] for row in batch}))).mappings()
            stored = {(each["hand_ref"], each["idx"]): dict(each) for each in found}
        for row in batch:
            if more := stored.get((row["hand"], row["idx"])):  # Its import may have been withdrawn meanwhile.
                board, record = more["board"][: 2 * BOARD_CARDS[row["street"]]], json.loads(more["record"])
                yield row | more | {"board": board, "record": record, "mark": _mark(row, record)}


def mistake_records(db: Engine, rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    return ({"hand": row["id"]} | row["record"] for row in described(db, rows))


def mistake_chunks(db: Engine, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield at least one chunk of the table that is exported."""
    for start in range(0, max(len(rows), 1), _BATCH):
        flat = []
        for row in described(db, rows.iloc[start : start + _BATCH]):
            best = row["record"]["best"]
            own = {"hand": row["id"], "street": row["street"], "best": best["action"], "best_to_bb": best["to_bb"]}
            shares = {name: round(row[name], 4) for name in ("equity", "required_equity")}
            flat.append(row | row["record"] | own | shares)
        # Programs rely on the columns' order, so those of tournaments go at the very end.
        usual, more = (
            pd.DataFrame(flat, columns=list(types), dtype=object).astype(types) for types in (_EXPORTED, _IN_TOURNAMENT)
        )
        yield readable(usual).join(more)


def stored_marks(db: Engine, hand_ids: Sequence[str]) -> dict[str, dict[int, list[Mark]]]:
    """Give the current stored grades of these hands, by hand and seat."""
    model, found = learned_model(db), defaultdict[str, dict[int, list[Mark]]](dict)
    query = select(hands.c.id, grades).join(grades, grades.c.hand_ref == hands.c.ref).order_by(grades.c.idx)
    with db.connect() as connection:
        for batch in batched(hand_ids, _BATCH):
            rows = [dict(row) for row in connection.execute(query.where(hands.c.id.in_(batch))).mappings()]
            current = already_valued(connection, model, [(row["hand_ref"], row["seat"]) for row in rows])
            for row in rows:
                if (row["hand_ref"], row["seat"]) in current:
                    found[row["id"]].setdefault(row["seat"], []).append(_mark(row, json.loads(row["record"] or "{}")))
    return dict(found)


def reviewed_seat(db: Engine, hand_id: str, seat: int) -> list[Mark]:
    """Grade each decision of one seat now, as it would be stored."""
    if (hand := load_hand(db, hand_id)) is None:
        return []
    rake = rake_against(db, players_of(hand)[0])
    valued = valued_decisions(hand, learned_model(db), rake, [seat], standing=standing_in(db, hand))
    return [_mark(graded(*each[1:])._asdict() | {"idx": each.place}, record_of(hand, each)) for each in valued]


def _mark(row: Mapping[str, Any], record: Mapping[str, Any]) -> Mark:
    played, best = _sized(row, row["choice"], row["amount"]), _sized(row, row["best"], row["best_amount"])
    terms = "" if row["correct"] else terms_of(record)
    return Mark(row["idx"], row["position"], STREETS[row["street"]], row["verdict"], row["loss"], played, best, terms)


def _verb(row: Mapping[str, Any], kind: str) -> str:
    if kind == "raise":
        return "raise" if row["facing_bet"] or row["bet"] else "bet"
    return "check" if kind == "call" and not row["facing_bet"] else kind


def _sized(row: Mapping[str, Any], kind: str, amount: float) -> str:
    verb = _verb(row, kind)
    if verb == "raise":
        return f"raise to {blinds(row['bet'] + amount)}"
    return f"{verb} {blinds(amount)}" if amount else verb


def _counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


def _dicts(rows: pd.DataFrame) -> list[dict[Any, Any]]:
    return rows.to_dict("records")
