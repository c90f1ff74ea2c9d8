"""Results and tracker statistics: of the hero or one player, of the pool around them, and of every player."""

from collections.abc import Callable, Collection
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from sqlalchemy import Engine, select

from theread import intervals
from theread.engine.combos import CLASS_NAMES, CLASS_OF
from theread.hands.blocks import NO_TIME
from theread.hands.filters import DAY, Filters, Selection, hands_with, kind_of_game
from theread.hands.tables import among, every, group_by_edges
from theread.poker import money
from theread.poker.games import HOLDEM
from theread.poker.positions import POSITIONS
from theread.poker.stacks import DEPTH_EDGES, DEPTHS, TABLE_EDGES, TABLES
from theread.poker.statistics import BITS, FIRST_RATES, RATES
from theread.store.schema import hands, links, players

Grouping: TypeAlias = Literal["all", "money", "position", "stake", "day", "starting hand", "sitting", "depth", "table"]
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)
LINES = ("net", "all_in_ev", "showdown", "non_showdown")
RAKES = ("rake", "rake_from_wins")
CURVE_POINTS = 1500
LONGEST_BREAK = 1800  # A longer pause between two hands, in seconds, ends a sitting.
LABELS = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "open": "Open",
    "limp": "Limp",
    "cold_call": "Cold call",
    "three_bet": "3-bet",
    "squeeze": "Squeeze",
    "fold_to_three_bet": "Fold to 3-bet",
    "four_bet": "4-bet",
    "fold_to_four_bet": "Fold to 4-bet",
    "steal": "Steal",
    "fold_to_steal": "Fold to steal",
    "c_bet": "C-bet",
    "turn_barrel": "Turn barrel",
    "river_barrel": "River barrel",
    "fold_to_c_bet": "Fold to c-bet",
    "fold_to_turn_barrel": "Fold to turn barrel",
    "fold_to_river_barrel": "Fold to river barrel",
    "check_raise": "Check-raise",
    "lead": "Lead",
    "probe": "Probe",
    "wwsf": "WWSF",
    "wtsd": "WTSD",
    "wsd": "W$SD",
    "af": "AF",
    "bb_per_100": "bb/100",
    "all_in_bb_per_100": "All-in EV bb/100",
}
_WHO = ["id", "site", "name", "pool", "simulated"]
_AMOUNTS = {
    "net": "net", "all_in_ev": "net - luck", "showdown": "if(showdown, net, 0)", "non_showdown": "if(showdown, 0, net)",
    **{name: name for name in RAKES},
}  # fmt: skip
_SUMS = {
    "hands": "count(*)",
    "settled": "count_if(settled)",
    "aggressive": "sum(aggressive)",
    "calls": "sum(calls)",
    "won_bb": "sum(net / big_blind)",
    "won_squares": "sum((net / big_blind) * (net / big_blind))",
    "all_in_bb": "sum((net - luck) / big_blind)",
    "all_in_squares": "sum(((net - luck) / big_blind) * ((net - luck) / big_blind))",
}
_MAIN_SUMS = [name for name in _SUMS if not name.startswith("all_in")]


def results(db: Engine, filters: Filters, by: Grouping = "all") -> pd.DataFrame:
    """Give a row for each `group`, with the statistics, `won_bb`, and each of LINES and RAKES as a Decimal of `money`.

    Where a group mixes kinds of money, or the chips of several tournaments, the amounts are None. The group "" holds
    the hands that lack the value. `before_rake` counts the results whose files give no rake.
    """
    return results_in_both_units(db, filters, by).drop(columns=[f"{name}_bb" for name in _AMOUNTS])


def results_in_both_units(db: Engine, filters: Filters, by: Grouping = "all") -> pd.DataFrame:
    """Add to `results` each amount in big blinds, under its name with ``_bb``."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        source, name_of = _grouped(selection, selection.theirs, by)
        sums, kinds = _sums(selection, source), selection.tables.kinds
        # The exact sums pass as text, since they may not fit 64 bits.
        amounts = (f"sum({of})::TEXT AS {name}, sum(({of}) / big_blind) AS {name}_bb" for name, of in _AMOUNTS.items())
        totals = selection.tables.frame(f"""
            SELECT list(DISTINCT kind) AS kinds, min(event) = max(event) AS one_event, {", ".join(amounts)},
                count_if(settled AND rake_bb IS NULL)::BIGINT AS before_rake,
                count_if(event <> 0)::BIGINT AS tournament_hands, avg(players) AS dealt_in,
                nullif(min(time), {NO_TIME}) AS start, nullif(max(time), {NO_TIME}) AS "end"
            FROM {source} GROUP BY key ORDER BY key
        """)
    totals["game"], in_money = [kinds[own[0]].game for own in totals["kinds"]], []
    for row, settled in zip(totals.to_dict("records"), sums["settled"], strict=True):
        moneys = {kinds[kind].money for kind in row["kinds"]}
        kind = moneys.pop() if len(moneys) == 1 and settled else None
        in_money.append([kind, *(_in_money(kind, row) if kind and row["one_event"] else [None] * len(_AMOUNTS))])
    exact = pd.DataFrame(in_money, columns=["money", *_AMOUNTS], dtype=object)
    parts = [
        pd.DataFrame({"group": pd.Series(map(name_of, sums["key"].tolist()), dtype="str")}),
        exact[["money", *LINES]],
        sums[["won_bb"]].round(6),
        totals[["before_rake"]],
        _statistics(sums),
        exact[list(RAKES)],
        totals[["tournament_hands", *{"sitting": ("start", "end"), "table": ("dealt_in", "game")}.get(by, ())]],
        totals[[f"{name}_bb" for name in _AMOUNTS]].round(6),
    ]
    return _unknown_last(pd.concat(parts, axis=1))


def pool_statistics(db: Engine, filters: Filters, by: Literal["all", "position", "depth"] = "all") -> pd.DataFrame:
    """Give the statistics of everyone else in the player's hands. The seat filters apply to their own seats."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        others = every(
            f"NOT ({among('player', selection.focus)})", hands_with(selection.tables.seats_of(selection.focus))
        )
        source, name_of = _grouped(selection, f"(FROM {selection.anyones} WHERE {others})", by)
        sums = _sums(selection, source)
    groups = pd.DataFrame({"group": pd.Series(map(name_of, sums["key"].tolist()), dtype="str")})
    return _unknown_last(pd.concat([groups, _statistics(sums)], axis=1))


def player_table(db: Engine, filters: Filters, rates: Collection[str] = RATES) -> pd.DataFrame:
    """Give a row for each person, the most hands first. The seat filters apply to each player's own seat.

    Each of the ``rates`` takes time, so a caller that shows a few asks for those. All-in EV comes only with all.
    """
    with db.connect() as connection:
        selection = Selection(connection, filters)
        tables = selection.tables
        seats = f"{tables.seats} WHERE {selection.each_person}" if filters.player is None else selection.theirs
        columns = [f"{_SUMS[name]}::DOUBLE AS {name}" for name in (_SUMS if rates == RATES else _MAIN_SUMS)]
        columns += _bit_counts(rates, "1")
        sums = tables.frame(f"SELECT player, {', '.join(columns)} FROM {seats} GROUP BY player")
        named = select(*(players.c[name] for name in _WHO))
        named = named if filters.player is None else named.where(players.c.id.in_(selection.focus))
        who = pd.DataFrame(map(tuple, connection.execute(named).all()), columns=_WHO).set_index("id", drop=False)
        person = {row.player_id: row.person for row in connection.execute(select(links)) if row.person in who.index}
    sums = sums.groupby(pd.Index([person.get(player, player) for player in sums.pop("player").tolist()])).sum()
    table = pd.concat([who.loc[sums.index], _statistics(sums)], axis=1).reset_index(drop=True)
    return table.sort_values(["hands", "name", "id"], ascending=[False, True, True], ignore_index=True)


def winnings_curve(db: Engine, filters: Filters, in_big_blinds: bool = True) -> pd.DataFrame:
    """Give the running total of each of LINES over the settled hands, at up to CURVE_POINTS, the last included."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        tables = selection.tables
        settled = f"FROM {selection.theirs} WHERE settled"
        [(count, kinds, one_event)] = tables.rows(
            f"SELECT count(*), list(DISTINCT kind), min(event) = max(event) {settled}"
        )
        moneys = sorted({tables.kinds[kind].money for kind in kinds or ()})
        if count and not in_big_blinds and (len(moneys) > 1 or not one_event):
            mixed = ", ".join(moneys) if len(moneys) > 1 else "the chips of several tournaments"
            raise ValueError(f"these hands mix {mixed}, which add up only in big blinds")
        scale = "big_blind" if in_big_blinds else money.UNIT
        points = tables.frame(f"""
            SELECT max(place) AS hand, arg_max(ref, place) AS ref, sum(COLUMNS({list(LINES)}))
            FROM (
                SELECT row_number() OVER (ORDER BY time, serial, lot, seat) AS place, ref,
                    {", ".join(f"({_AMOUNTS[line]}) / {scale} AS {line}" for line in LINES)}
                {settled}
            )
            GROUP BY ceil((place - 1) * {CURVE_POINTS - 1} / {max(count - 1, 1)}) ORDER BY hand
        """)
        refs = points.pop("ref").tolist()
        named = connection.execute(
            select(*hands.c["ref", "id", "played_at", "local_time"]).where(hands.c.ref.in_(refs))
        )
        labels = {row.ref: row for row in named}
    about = {name: [getattr(labels[ref], name) for ref in refs] for name in ("id", "played_at", "local_time")}
    return pd.DataFrame({"hand": points["hand"], **about, **{line: points[line].cumsum().round(4) for line in LINES}})


def _grouped(selection: Selection, rows: str, by: Grouping) -> tuple[str, Callable[[int], str]]:
    """Give a table of seats with each one's group as `key`, in the order to show them, and the way to name a key."""
    tables = selection.tables
    if by == "day":
        days = f"(SELECT *, floor(time / {DAY})::BIGINT AS key FROM {rows})"
        return days, lambda day: "" if day < NO_TIME // (2 * DAY) else str(np.datetime64(day, "D"))
    if by == "sitting":  # No filter splits a sitting, so they are found among all of the player's hands.
        starts = f"""
            SELECT time AS key FROM (SELECT DISTINCT time FROM {tables.seats_of(selection.focus)})
            QUALIFY coalesce(time - lag(time) OVER (ORDER BY time) > {LONGEST_BREAK}, true)
        """
        sittings = f"(FROM {rows} ASOF JOIN ({starts}) ON time >= key)"
        return sittings, lambda at: "" if at == NO_TIME else str(np.datetime64(at, "s")).replace("T", " ")[:16]
    names: Any
    if by == "all":
        key, names = "0", ()
    elif by == "position":
        key, names = "position", POSITIONS
    elif by == "depth":
        key, names = group_by_edges("stack_bb", DEPTH_EDGES), DEPTHS
    elif by == "starting hand":
        holdem = tables.whose_kind(lambda kind: kind.game == HOLDEM.key)
        key, names = f"if({holdem} AND combo >= 0, {CLASS_OF.tolist()}[combo + 1], -1)", CLASS_NAMES
    else:
        named = {number: kind_of_game(of) if by == "table" else getattr(of, by) for number, of in tables.kinds.items()}
        names = sorted(set(named.values()))
        cases = " ".join(f"WHEN {kind} THEN {names.index(name)}" for kind, name in named.items())
        key = f"CASE kind WHEN -1 THEN -1 {cases} END"
        if by == "table":
            key = f"{len(TABLES)} * {key} + {group_by_edges('players', TABLE_EDGES)}"
            names = [f"{game}, {'heads-up' if size == '2' else f'{size} players'}" for game in names for size in TABLES]
    return f"(SELECT *, {key} AS key FROM {rows})", lambda place: names[place] if 0 <= place < len(names) else ""


def _unknown_last(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("group", key=lambda name: name == "", kind="stable", ignore_index=True)


def _in_money(kind: str, totals: dict[Any, Any]) -> list[Any]:
    """An expectation and a share of the rake are not owed to anyone, so they are shown to the cent."""
    exact = {name: int(totals[name]) for name in _AMOUNTS}
    for name in (*RAKES, *(["all_in_ev"] * (exact["all_in_ev"] != exact["net"]))):
        exact[name] = round(exact[name], -2)
    return [money.to_decimal(amount, not kind.endswith("chips")) for amount in exact.values()]


def _sums(selection: Selection, source: str) -> pd.DataFrame:
    """Add up what the statistics need, by key. Few masks occur, so each is counted and only then split in bits."""
    by_mask = ", ".join(f"{total} AS {name}" for name, total in _SUMS.items())
    columns = [*(f"sum({name})::DOUBLE AS {name}" for name in _SUMS), *_bit_counts(RATES, "masks.hands")]
    return selection.tables.frame(f"""
        SELECT key, {", ".join(columns)} FROM (SELECT key, chances, taken, {by_mask} FROM {source} GROUP BY ALL) masks
        GROUP BY key ORDER BY key
    """)


def _bit_counts(rates: Collection[str], weight: str) -> list[str]:
    return [
        f"sum(({mask} & {BITS[rate]}){f' * {weight}' * (weight != '1')}) / {BITS[rate]} AS {rate}_{mask}"
        for rate in rates
        for mask in ("chances", "taken")
    ]


def _statistics(sums: pd.DataFrame) -> pd.DataFrame:
    """Work out each statistic that has its sums, with its count (``_n``) and 95% interval (``_low``, ``_high``)."""
    rates = [rate for rate in RATES if f"{rate}_chances" in sums]
    # All the rates go through in one long column, since pandas is slow over many short ones.
    taken, chances = (
        pd.Series(sums[[f"{rate}_{mask}" for rate in rates]].to_numpy(float).ravel("F"))
        for mask in ("taken", "chances")
    )
    shares = np.reshape([chances, *intervals.share(taken, chances)], (4, len(rates), len(sums)))
    estimates: dict[str, Any] = {rate: (shares[0, place], shares[1:, place]) for place, rate in enumerate(rates)}
    estimates["af"] = sums["aggressive"] + sums["calls"], intervals.ratio(sums["aggressive"], sums["calls"])
    for name, line in (("bb_per_100", "won"), ("all_in_bb_per_100", "all_in")):
        if f"{line}_bb" in sums:
            total, squares = 100 * sums[f"{line}_bb"], 1e4 * sums[f"{line}_squares"]
            estimates[name] = sums["settled"], intervals.mean(total, squares, sums["settled"])
    columns: dict[str, Any] = {"hands": sums["hands"].astype(int)}
    # Programs rely on the columns' order, so the later rates go at the end.
    for name in sorted(estimates, key=lambda name: name in RATES[len(FIRST_RATES) :]):
        count, (value, low, high) = estimates[name]
        columns |= {name: value, f"{name}_n": count.astype(int), f"{name}_low": low, f"{name}_high": high}
    # The last digits of a sum of floats depend on the order of import.
    return pd.DataFrame(columns, sums.index).round(8)
