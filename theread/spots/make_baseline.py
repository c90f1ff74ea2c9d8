"""Make the table of the baseline's shares again: ``python -m theread.spots.make_baseline DATABASE``.

The database's hands only say which situations are common, and supply the boards, stacks and sizes to solve.
"""

import sys
from collections import defaultdict
from typing import Any

import numpy as np

from theread.engine.arrays import Weights
from theread.hands.cells import parts_of
from theread.hands.tables import Tables
from theread.poker.hand import Hand
from theread.solver.tree import NO_RAKE, Rake
from theread.spots.baseline import SHARES, TABLE_PATH, UNRAKED, solvable, solved_shares
from theread.store import log
from theread.store.database import open_database
from theread.store.rows import batched
from theread.store.workers import default_workers, in_order

CASH_RAKE = Rake(0.05, 4)
# Cells are taken, the commonest first, until they hold this share of the decisions that face one thing on one street.
COVERED = {False: 0.93, True: 0.97}
# A cell gets solves in proportion to the root of its share, between these. Before the flop they hardly differ.
RARE = 3e-5  # A cell with less of its street is left out.
SOLVES = {False: (2, 6), True: (5, 150)}
_SCALE = {False: 40, True: 350}


def solve_batch(work: tuple[dict[int, Hand], list[Any]]) -> list[tuple[int, Weights]]:
    hands, found = work[0], []
    for ref, index, key, anchor, _ in work[1]:
        rake = NO_RAKE if hands[ref].tournament or key >= UNRAKED else CASH_RAKE
        if (shares := solved_shares(hands[ref], index, rake)) is not None:
            found.append((key, shares - [anchor, -anchor, 0]))
    return found


def main(target: str) -> None:
    with open_database(target, create=False).connect() as connection:
        tables = Tables(connection)
        # Each site's cash games, and its tournaments, count by the root of their size, so that none swamps the others.
        sites = sorted({(kind.site, kind.tournament) for kind in tables.kinds.values()})
        site = " ".join(f"WHEN {key} THEN {sites.index((of.site, of.tournament))}" for key, of in tables.kinds.items())
        steps = f"""
            SELECT ref, idx, lot, kind, street, facing, cell, if(street > 0, coalesce(needs, 0), 0) AS anchor,
                CASE kind {site} END AS site
            FROM {tables.steps} WHERE {solvable(tables)}
        """
        counts = tables.frame(f"SELECT cell, street, facing, site, count(*) AS n FROM ({steps}) GROUP BY ALL")
        counts["n"] /= counts.groupby("site")["n"].transform("sum") ** 0.5
        cells = (
            counts.groupby(["street", "facing", "cell"], as_index=False)[["n"]].sum().sort_values("n", ascending=False)
        )
        cells["share"] = cells["n"] / cells.groupby("street")["n"].transform("sum")
        alike = cells.groupby(["street", "facing"])["n"]
        before = (alike.cumsum() - cells["n"]) / alike.transform("sum")
        cells = cells[(before < (cells["street"] > 0).map(COVERED)) & (cells["share"] > RARE)]
        wanted = ", ".join(
            f"({key}, {np.clip(round(_SCALE[street > 0] * share**0.5), *SOLVES[street > 0])})"
            for street, key, share in cells[["street", "cell", "share"]].itertuples(index=False)
        )
        cash = tables.whose_kind(lambda kind: not kind.tournament)
        drawn = tables.rows(f"""
            SELECT ref, idx, cell, anchor, street = 0 AND {cash} FROM (
                SELECT *, row_number() OVER (PARTITION BY cell, site ORDER BY lot, idx) AS turn
                FROM ({steps}) JOIN (VALUES {wanted}) wanted(cell, most) USING (cell)
            )
            QUALIFY row_number() OVER (PARTITION BY cell ORDER BY turn, lot) <= most ORDER BY cell, turn, lot
        """)
        drawn += [(ref, index, key + UNRAKED, *rest) for ref, index, key, *rest in drawn if rest[-1]]
        batches = list(batched(drawn, 50))
        loaded = ((log.live_hands(connection, [row[0] for row in batch]), batch) for batch in batches)
        solved: dict[int, list[Weights]] = defaultdict(list)
        for done, answers in enumerate(in_order(solve_batch, loaded, default_workers()), 1):
            for key, shares in answers:
                solved[key].append(shares)
            print(f"{done / len(batches):.0%} of {len(drawn):,} solves, for {len(cells):,} cells", flush=True)
    found = {key: np.array(rows) for key, rows in solved.items() if len(rows) > 1}
    means = np.array([rows.mean(axis=0) for rows in found.values()], dtype=np.float32)
    variances = np.array([rows.var(axis=0, ddof=1) / len(rows) for rows in found.values()], dtype=np.float32)
    columns = dict(zip((*SHARES, *(f"{share}_variance" for share in SHARES)), (*means.T, *variances.T), strict=True))
    solves = [len(rows) for rows in found.values()]
    later = parts_of(np.array(list(found)))["street"] > 0
    np.savez_compressed(TABLE_PATH, allow_pickle=False, cell=list(found), solves=solves, later=later, **columns)
    print(f"Wrote {TABLE_PATH}")


if __name__ == "__main__":
    main(*sys.argv[1:])
