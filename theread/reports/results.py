"""The results and statistics of the filters' player, or else of the hero. With neither, every table is empty."""

from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, Engine, Select, case, func, literal, select

from theread.equity.combos import CLASS_NAMES, CLASS_OF, COMBO_NAMES
from theread.poker import money
from theread.poker.games import HOLDEM
from theread.poker.positions import POSITIONS
from theread.reports.filters import Filters, focus
from theread.reports.selection import from_seats
from theread.reports.statistics import SUMS, figures
from theread.store.schema import hands, seats

Grouping: TypeAlias = Literal["all", "money", "position", "stake", "day", "starting hand"]
GROUPINGS: dict[Grouping, ColumnElement[Any]] = {
    "all": func.substr(seats.c.position, 1, 0),  # a constant that PostgreSQL will group by
    "money": hands.c.money,
    "position": seats.c.position,
    "stake": hands.c.stake,
    "day": func.substr(hands.c.played_at, 1, 10),
    "starting hand": case((hands.c.game == HOLDEM.key, seats.c.cards), else_=literal("")),
}
LINES = ("net", "all_in_ev", "showdown", "non_showdown")
CURVE_POINTS = 1500
_AMOUNTS = (seats.c.net, seats.c.net - seats.c.luck, case((seats.c.showdown, seats.c.net), else_=0))
_CLASS = {name: CLASS_NAMES[index] for name, index in zip(COMBO_NAMES, CLASS_OF.tolist(), strict=True)}


def results(db: Engine, filters: Filters, by: Grouping = "all") -> pd.DataFrame:
    """One row for each `group`: `statistics.figures`, `won_bb`, and each of LINES as a Decimal of `money`.

    Where a group mixes kinds of money, those columns are None. The group "" holds the hands that lack the value.
    """
    return results_in_both_units(db, filters, by).drop(columns=[f"{line}_bb" for line in LINES])


def results_in_both_units(db: Engine, filters: Filters, by: Grouping = "all") -> pd.DataFrame:
    """`results`, and each of LINES in big blinds under its name with ``_bb``."""
    group = GROUPINGS[by].label("grouped")
    summed = SUMS | {"showdown_bb": func.sum(case((seats.c.showdown, seats.c.net_bb), else_=0))}
    columns = (group, hands.c.money, *(func.sum(amount) for amount in _AMOUNTS), *summed.values())
    with db.connect() as connection:
        rows = connection.execute(_theirs(connection, filters, *columns).group_by(group, hands.c.money)).all()
    names = [_CLASS.get(row[0], "") if by == "starting hand" else row[0] for row in rows]
    sums = pd.DataFrame([row[5:] for row in rows], columns=list(summed), dtype=float).groupby(pd.Index(names)).sum()
    amounts: dict[str, list[Any]] = {name: [] for name in sums.index}
    for name, row in zip(names, rows, strict=True):
        amounts[name].append(row[1:5])
    exact = pd.DataFrame(map(_in_money, amounts.values()), sums.index, ["money", *LINES], dtype=object)
    in_blinds = (sums["won_bb"], sums["all_in_bb"], sums["showdown_bb"], sums["won_bb"] - sums["showdown_bb"])
    blinds = pd.DataFrame({f"{line}_bb": total for line, total in zip(LINES, in_blinds, strict=True)})
    table = pd.concat([exact, sums["won_bb"].round(6), figures(sums), blinds.round(6)], axis=1)
    return _in_order(table, by)


def pool_statistics(db: Engine, filters: Filters, by: Literal["all", "position"] = "all") -> pd.DataFrame:
    """`statistics.figures` of everyone else in the player's hands, with the seat filters applied to their own seats."""
    group = GROUPINGS[by].label("grouped")
    with db.connect() as connection:
        theirs = focus(connection, filters)
        played = select(seats.c.hand_ref).where(seats.c.player_id.in_(theirs)).correlate(None)
        query = from_seats(filters, group, *SUMS.values())
        query = query.where(seats.c.hand_ref.in_(played), seats.c.player_id.not_in(theirs))
        rows = connection.execute(query.group_by(group)).all()
    sums = pd.DataFrame([row[1:] for row in rows], [row[0] for row in rows], list(SUMS), dtype=float)
    return _in_order(figures(sums), by)


def winnings_curve(db: Engine, filters: Filters, in_big_blinds: bool = True) -> pd.DataFrame:
    """The running total of each of LINES over the settled hands, at up to CURVE_POINTS of them, the last included."""
    scale = hands.c.big_blind if in_big_blinds else literal(money.UNIT)
    with db.connect() as connection:
        kinds = (
            [] if in_big_blinds else connection.scalars(_theirs(connection, filters, hands.c.money).distinct()).all()
        )
        if len(kinds) > 1:
            raise ValueError(f"these hands mix {', '.join(sorted(kinds))}, which add up only in big blinds")
        query = _theirs(connection, filters, hands.c.id, hands.c.played_at, scale, *_AMOUNTS)
        query = query.where(seats.c.net.is_not(None)).order_by(hands.c.played_at, hands.c.id, seats.c.seat)
        rows = pd.DataFrame(connection.execute(query).all(), columns=["id", "played_at", "scale", *LINES[:3]])
    rows["non_showdown"] = rows["net"] - rows["showdown"]
    curve = rows[list(LINES)].div(rows["scale"], axis=0).astype(float).cumsum().round(4)
    curve = pd.concat([pd.Series(rows.index + 1, name="hand"), rows[["id", "played_at"]], curve], axis=1)
    kept = np.linspace(0, len(curve) - 1, min(len(curve), CURVE_POINTS)).round().astype(int)
    return curve.iloc[kept].reset_index(drop=True)


def _theirs(connection: Connection, filters: Filters, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    return from_seats(filters, *columns, with_hands=True).where(seats.c.player_id.in_(focus(connection, filters)))


def _in_money(parts: list[Any]) -> list[Any]:
    kinds = {part[0] for part in parts}
    if len(kinds) > 1 or all(part[1] is None for part in parts):
        return [None] * (1 + len(LINES))
    net, all_in, showdown = (sum(int(part[index] or 0) for part in parts) for index in (1, 2, 3))
    if all_in != net:  # an expectation is not owed to anyone, so it is shown to the cent
        all_in = round(all_in, -2)
    cents = not (kind := kinds.pop()).endswith("chips")
    return [kind, *(money.to_decimal(amount, cents) for amount in (net, all_in, showdown, net - showdown))]


def _in_order(table: pd.DataFrame, by: Grouping) -> pd.DataFrame:
    order = {"position": POSITIONS, "starting hand": CLASS_NAMES}.get(by) or sorted(table.index)
    return table.loc[[name for name in dict.fromkeys((*order, "")) if name in table.index]].reset_index(names="group")
