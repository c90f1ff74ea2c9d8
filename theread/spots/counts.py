"""What someone does in a spot, counted over every hand, beside what the baseline does there."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread import intervals
from theread.engine.arrays import Weights
from theread.hands.filters import Filters, kind_of_game
from theread.hands.listing import ROW_COLUMNS, seat_rows
from theread.hands.people import hero_ids
from theread.hands.tables import among
from theread.poker.steps import ACTIONS, BET, CALL, CHECK, FOLD, RAISE
from theread.spots import baseline
from theread.spots.baseline import SHARES
from theread.spots.situations import PARTS, SpotFilter
from theread.spots.who import FEWEST_HANDS, TYPES, Decisions, Who, is_biased
from theread.store import log
from theread.store.rows import batched

TAKEN = {
    "fold": among("action", [FOLD]),
    "call": among("action", [CHECK, CALL]),
    "raise": among("action", [BET, RAISE]),
}
MOST_GROUPS, MOST_SOLVES = 5000, 20_000
HAND_COLUMNS = [*ROW_COLUMNS, "index", "action"]
_MOST_ROWS = 2_000_000  # A group has one for each cell and action.
FEWEST_SOLVES = 5  # With fewer, the baseline is not given.
# A query groups by `action` and gives these, and `by_share` then makes a column of each share. That is the quickest.
SUMS = "action, count(*) AS n, sum(pot) AS pot, count(needs) AS bluffs, coalesce(sum(needs), 0) AS needs"
_RESULTS = "count(result) AS settled, coalesce(sum(result), 0) AS total, coalesce(sum(result * result), 0) AS squares"


class Asked(NamedTuple):
    filters: Filters
    who: Who
    spot: SpotFilter
    by: tuple[str, ...] = ()


class Solve(NamedTuple):
    """This is a decision to solve, with its group's codes."""

    group: tuple[int, ...]
    ref: int
    idx: int


def spot_table(db: Engine, asked: Asked, solved: dict[Solve, Weights | None] | None = None) -> pd.DataFrame:
    """Give a row for each group. docs/reference/spots.md lists the columns.

    The baseline comes from ``solved`` if that is given, or else from its table where that is fine enough.
    """
    keys = [f"key{place}" for place in range(len(asked.by))] or ["key"]
    named = ", ".join(f"{part} AS {key}" for part, key in zip(_keys(asked), keys, strict=True))
    with db.connect() as connection:
        decisions = Decisions(connection, asked.filters, asked.who)
        tables, within = decisions.tables, decisions.within(asked.spot)
        tabled = solved is None and not needs_solves(asked)
        compared_if = baseline.solvable(tables) if tabled or solved else "false"
        cell = f"if({compared_if}, {baseline.cell(tables) if tabled else 0}, -1)"
        found = tables.frame(f"""
            SELECT {named}, {cell} AS _cell, {SUMS}, {_RESULTS}, sum((to_call > 0)::INT)::BIGINT AS facing_bet
            {within} GROUP BY ALL LIMIT {_MOST_ROWS + 1}
        """)
    rows = by_share(found.rename(columns={"_cell": "cell"}), ("settled", "total", "squares"))
    sums = rows.drop(columns="cell").groupby(keys).sum()
    if len(sums) > MOST_GROUPS or len(found) > _MOST_ROWS:
        raise ValueError(f"that makes over {MOST_GROUPS:,} groups; group by fewer parts, or narrow the spot")
    if tabled:
        compared = baseline.expected(rows[[*keys, "cell", "n", "needs", *SHARES]], keys)
    else:
        compared = _from_solves(rows[rows["cell"] >= 0].groupby(keys)[["n", *SHARES]].sum(), solved or {})
    codes = sums.index.to_frame(index=False)
    names = {
        part: [PARTS[part].name_of(code) for code in codes[key]] for part, key in zip(asked.by, keys, strict=False)
    }
    groups = [" / ".join(each) for each in zip(*names.values(), strict=True)] or ["all"] * len(sums)
    columns = {"n": sums["n"], **_shares(sums, ""), "facing_bet": sums["facing_bet"]}
    columns |= {"needs": sums["needs"] / sums["bluffs"], "pot_bb": sums["pot"] / sums["n"]}
    columns |= _beside(compared.reindex(sums.index))
    for share in SHARES[1:]:
        total, squares, settled = (sums[f"{share}_{name}"] for name in ("total", "squares", "settled"))
        columns |= _ends(f"{share}_result", intervals.mean(total, squares, settled))
        columns[f"{share}_result_n"] = settled.astype(int)
    figures = pd.DataFrame(columns).round(5).reset_index(drop=True)
    return pd.concat([pd.DataFrame({"group": groups, **names}, dtype="str"), figures], axis=1)


def by_share(found: pd.DataFrame, also: tuple[str, ...] = ()) -> pd.DataFrame:
    """Turn `action` and `n` into a count for each of SHARES, and split these other columns in the same way."""
    action = found.pop("action").to_numpy()
    for share, taken in zip(SHARES, (action == FOLD, np.isin(action, (CHECK, CALL)), action >= BET), strict=True):
        found[share] = found["n"] * taken
        for name in also:
            found[f"{share}_{name}"] = found[name] * taken
    return found


def needs_solves(asked: Asked) -> bool:
    """Say whether the spot is narrower than the baseline's table."""
    given = SpotFilter.of(position=asked.filters.position)
    return not baseline.is_tabled(given.narrowed(**asked.spot.parts), asked.by)


def to_solve(db: Engine, asked: Asked, each: int) -> list[Solve]:
    """Draw up to so many decisions of each group. The groups take turns, so any start of the list is a fair sample."""
    with db.connect() as connection:
        decisions, keys = Decisions(connection, asked.filters, asked.who), ", ".join(_keys(asked))
        drawn = decisions.tables.rows(f"""
            SELECT [{keys}], min_by([ref, idx], lot + idx, {min(each, MOST_SOLVES):d}), count(*) AS n
            {decisions.within(asked.spot, baseline.solvable(decisions.tables))}
            GROUP BY 1 ORDER BY n DESC, 1 LIMIT {MOST_GROUPS}
        """)
    turns = [(turn, Solve(tuple(group), *place)) for group, places, _ in drawn for turn, place in enumerate(places)]
    return [solve for _, solve in sorted(turns, key=lambda pair: pair[0])][:MOST_SOLVES]


def solving(db: Engine, wanted: list[Solve]) -> Iterator[tuple[Solve, Weights | None]]:
    from theread.grading.rake import stake_rake
    from theread.poker.identity import stake_name

    for solve in wanted:
        with db.connect() as connection:
            hand = log.live_hands(connection, [solve.ref]).get(solve.ref)
            rake = hand and stake_rake(connection, hand.site, stake_name(hand), hand.simulated)
        yield solve, baseline.solved_shares(hand, solve.idx, rake) if hand and rake else None


def spot_hands(db: Engine, asked: Asked, taken: str | None, limit: int, skip: int = 0) -> list[dict[str, Any]]:
    """List the newest decisions, or those of one of SHARES, each as its hand's row with its `index` and `action`."""
    with db.connect() as connection:
        decisions = Decisions(connection, asked.filters, asked.who)
        found = decisions.tables.rows(f"""
            SELECT ref, seat, idx, action {decisions.within(asked.spot, TAKEN[taken] if taken else "true")}
            ORDER BY time DESC, lot DESC, idx LIMIT {limit:d} OFFSET {skip:d}
        """)
        rows = [row for page in batched(found, 5000) for row in seat_rows(connection, [each[:2] for each in page])]
    return [
        row | {"index": index, "action": ACTIONS[action]} for row, (*_, index, action) in zip(rows, found, strict=True)
    ]


def cautions(db: Engine, filters: Filters, who: Who) -> list[str]:
    """Say what a reader should know of the hands behind the figures."""
    with db.connect() as connection:
        decisions = Decisions(connection, filters, who)
        kinds = decisions.tables.kinds
        found = decisions.tables.rows(f"SELECT kind, count(*) {decisions.seats()} GROUP BY 1 ORDER BY 1")
        no_hero = who == "hero" and not hero_ids(connection, filters.site)
    games = Counter[str]()
    for number, seats in found:
        games[kind_of_game(kinds[number])] += seats
    said = ["These hands are simulated."] * any(kinds[number].simulated for number, _ in found)
    if len(games) > 1:
        listed = ", ".join(f"{name} ({seats:,} seats)" for name, seats in games.most_common(4))
        said.append(f"These figures blend {listed}{' and more' * (len(games) > 4)}. The filters can part them.")
    if is_biased(filters):
        said.append("These filters pick hands by what was held or by how they went, which biases the shares.")
    if no_hero:
        said.append("There is no hero here, so name a player.")
    if who in TYPES and not found:
        said.append(f"No one here is of this type. It takes {FEWEST_HANDS} hold'em hands to have a type.")
    return said


def action_titles(facing_bet: int, decisions: int) -> dict[str, str]:
    """Name SHARES for some decisions, of which so many had something to call."""
    words = ("Check", "Bet") if not facing_bet else ("Check or call", "Bet or raise")
    return dict(zip(SHARES, ("Fold", *(("Call", "Raise") if facing_bet == decisions else words)), strict=True))


def _keys(asked: Asked) -> list[str]:
    return [f"({PARTS[part].sql})::BIGINT" for part in asked.by] or ["0::BIGINT"]


def _from_solves(counted: pd.DataFrame, solved: dict[Solve, Weights | None]) -> pd.DataFrame:
    rows = []
    for group in counted.index.to_frame().itertuples(index=False, name=None):
        found = np.array([shares for solve, shares in solved.items() if solve.group == group and shares is not None])
        enough = len(found) >= FEWEST_SOLVES
        estimates = [intervals.clustered_mean(column) for column in found.T] if enough else []
        errors = [(estimate.high - estimate.mean) / intervals.Z for estimate in estimates]
        rows.append([len(found), *([*(estimate.mean for estimate in estimates), *errors] or [np.nan] * 6)])
    names = ["solves", *(f"baseline_{share}" for share in SHARES), *(f"{share}_error" for share in SHARES)]
    return counted.join(pd.DataFrame(rows, counted.index, names, dtype=float))


def _beside(compared: pd.DataFrame) -> dict[str, Any]:
    """The baseline has only some of the decisions, so what was done in just those is given too."""
    columns = {"compared": compared["n"].fillna(0).astype(int), **_shares(compared, "compared_")}
    for share in SHARES:
        mean, reach = compared[f"baseline_{share}"], intervals.Z * compared[f"{share}_error"]
        columns |= _ends(f"baseline_{share}", (mean, (mean - reach).clip(0, 1), (mean + reach).clip(0, 1)))
    return columns | {"solves": compared["solves"].fillna(0).astype(int)}


def _shares(sums: pd.DataFrame, prefix: str) -> dict[str, Any]:
    found = (_ends(prefix + share, intervals.share(sums[share], sums["n"])) for share in SHARES)
    return {name: column for each in found for name, column in each.items()}


def _ends(name: str, interval: intervals.Interval) -> dict[str, Any]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval, strict=True))
