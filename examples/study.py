"""A tour of the Python API on the simulated sample hands: ``python examples/study.py [FILE OR FOLDER ...]``."""

import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import numpy as np

from theread.api import COMBOS, Database, solve


class BigCardsRaise:
    """A range model of your own. This one believes only that raises come from big cards."""

    ranks = np.array([sum("23456789TJQKA".index(rank) for rank in combo[::2]) for combo in COMBOS]) / 24

    def likelihood(self, decisions, players):
        """Give, for each combo, the chance of the last of the decisions so far."""
        raising = 0.05 + 0.5 * self.ranks**3
        return raising if decisions[-1].action in ("bet", "raise") else 1 - raising


def show(title, table):
    print(f"\n{title}\n{table.round(3).to_string(index=False)}")


def main(paths):
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "study.db")) as db:
        db.import_files(*paths, read=False)
        c_bets = db.spots(street="flop", facing="c-bet", in_pot=2, by="size")
        show("The pool against c-bets", c_bets[["group", "n", "fold", "fold_low", "fold_high", "baseline_fold"]])
        show("How to exploit it", db.scan().head(3)[["title", "share", "baseline", "worth"]])
        held = db.spot_holdings(street="flop", can="c-bet").query("action == 'raise'")
        show("What it c-bets with", held.nlargest(3, "share")[["holding", "share", "low", "high", "sampled"]])

        show(
            "The hero's worst decisions", db.grades(hands=20).nlargest(3, "loss")[["hand", "street", "choice", "loss"]]
        )
        scores = db.audit(models={"mine": BigCardsRaise()}, fitted=200, scored=400)
        show("Your model beside ours", scores.query("measure == 'bits' and whose == 'hero'"))

    river = solve("Kh7d2c9h3s", oop="AA,QJs", ip="KQs", pot=10, stack=10, bets="100")
    show("A river, solved", river.strategy().groupby(["holding", "action"], as_index=False)[["share", "ev"]].mean())


if __name__ == "__main__":
    main(sys.argv[1:] or [files("theread.sample_histories") / "simulated-2025-01.phhs"])
