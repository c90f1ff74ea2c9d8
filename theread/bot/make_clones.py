"""Fit the shipped clones again: ``python -m theread.bot.make_clones DATA``, where DATA holds the public hands.

The held-out players are among those whom the range model's training set apart. No one's name is kept.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from theread.bot.clones import CLONES_PATH
from theread.engine.arrays import Floats
from theread.hands.make_weights import CREDIT, learnable_hands
from theread.ranges.learned import tallies
from theread.ranges.learned.adaptation import fit_habits
from theread.ranges.learned.corpus import ANONYMOUS, corpus_of
from theread.ranges.learned.fit import Fit, Habits
from theread.ranges.learned.network import shipped_network
from theread.ranges.learned.splits import TEST_LOT
from theread.ranges.model import STRONG_PLAYER

# Each source has the hands that are read of it, its players to train against, and its players to hold out.
SOURCES = {
    "handhq-2009": (50_000, 24, 2),
    "ipoker": (35_000, 14, 2),
    "pokerstars-observed": (26_000, 12, 2),
    "pokernow": (10_000, 10, 0),
}
POOLS = {
    "pool-ggpoker": "GGPoker|NL 0.02/0.05 USD",
    "pool-ignition": "Ignition|NL 0.10/0.25 USD",
    "pool-ipoker": "iPoker|NL 0.25/0.50 EUR",
    "pool-pokerstars": "PokerStars|NL 0.25/0.50 USD",
    "pool-home-game": "PokerNow|NL 0.50/1.00 chips",
    "pool-pluribus": STRONG_PLAYER.pool,
}
Row = tuple[str, int, bool, Floats, Floats]  # what it is, its table size, whether it is held out, and its habits


def players(path: Path, hands: int, trained: int, held_out: int) -> Iterator[Row]:
    with corpus_of(islice(learnable_hands(path), hands)) as corpus:
        places, entries = corpus.acted(), corpus.entries
        firsts = np.arange(len(entries)) - entries["id"] % 16
        named = places[(entries["player"][places] != ANONYMOUS) & ~entries["hero"][places]]
        ids, counts = np.unique(entries["player"][named], return_counts=True)
        busiest = ids[np.argsort(-counts, kind="stable")]
        apart = busiest % 10 == TEST_LOT
        chosen = {int(each): False for each in busiest[~apart][:trained]} | dict.fromkeys(
            busiest[apart][:held_out].tolist(), True
        )
        fit = fit_habits(corpus, shipped_network(), named[np.isin(entries["player"][named], list(chosen))])
        for player, is_apart in chosen.items():
            own, habits = named[entries["player"][named] == player], fit.players[player]
            pool, seats = corpus.pools[np.bincount(entries["pool"][own]).argmax()], np.bincount(firsts)[firsts[own]]
            moves = tallies.moves_of(tallies.unpack(habits.tally))[tallies.PREFLOP].sum(axis=(0, 1))
            about = (
                f"A clone of a regular at {pool.partition('|')[0]}, fitted to {len(own):,} hands. Before the flop "
                f"they folded at {moves[0] / moves.sum():.0%} of their decisions, and raised at "
                f"{moves[2] / moves.sum():.0%}."
            )
            yield about, min(int(np.median(seats)), 9), is_apart, *fit.habits(pool, False, habits)


def main(data: Path) -> None:
    rows: dict[str, Row] = {}
    for name, pool in POOLS.items():
        site = pool.partition("|")[0]
        who = f"the average player at {site}" if site else "Pluribus and the professionals that it faced"
        rows[name] = f"A clone of {who}.", 6, False, *Fit().habits(pool, False, Habits())
    found = [row for source, plan in SOURCES.items() for row in players(data / "corpus" / f"{source}.zip", *plan)]
    for kind, apart in (("regular", False), ("stranger", True)):
        rows |= {f"{kind}-{number}": row for number, row in enumerate((row for row in found if row[2] == apart), 1)}
    about, seats, held_out, who_is, tilts = zip(*rows.values(), strict=True)
    np.savez_compressed(
        CLONES_PATH, allow_pickle=False, name=list(rows), about=about, seats=seats, held_out=held_out, credit=CREDIT,
        who=np.array(who_is, np.float16), tilts=np.array(tilts, np.float16), network=shipped_network().digest,
    )  # fmt: skip
    print(f"Wrote {CLONES_PATH}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
