"""What someone holds when they take each action in a spot.

Every sampled hand counts, shown or not. One that was not shown counts as the model's range at its end, which has the
later actions and any muck in it too.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread.engine.arrays import Weights
from theread.engine.combos import COMBOS
from theread.hands.fits import learned_model
from theread.hands.tables import NOT_BOMB_POT
from theread.intervals import Figure, weighted_figure
from theread.poker import cards
from theread.poker.games import HOLDEM
from theread.poker.hand import BOARD_CARDS
from theread.ranges.bayes import latest_ranges
from theread.ranges.categories import CATEGORY_LABELS, CATEGORY_OF
from theread.ranges.hand_classes import HAND_CLASSES, class_shares
from theread.ranges.showdowns import labels, revealed
from theread.spots.counts import TAKEN, Asked
from theread.spots.who import Decisions
from theread.store import log

USUAL_SAMPLE, MOST_SAMPLED = 150, 20_000  # decisions for each action
METHOD = (
    "These are shares of a random sample of all the hands, shown or not. A hand whose cards were seen counts as it "
    "was, and any other as the model's range at its end. The 95% intervals are for the sampling alone, so trust a "
    "column less where few cards were seen."
)
_COLUMNS = ["action", "holding", "share", "low", "high", "sampled", "seen", "n"]


class Holdings(NamedTuple):
    action: str  # one of SHARES
    n: int  # They took it so often.
    sampled: int
    seen: int  # The cards are known in so many of the sample.
    shares: dict[str, Figure]  # These are by class of hand, or before the flop by category.
    weights: Weights  # This is the mean range.


def holdings(db: Engine, asked: Asked, sample: int = USUAL_SAMPLE) -> list[Holdings]:
    """Before the flop if the spot says so, and otherwise after it. Bomb pots and games but hold'em are left out."""
    preflop, model, found = asked.spot.parts.get("street") == "preflop", learned_model(db), []
    with db.connect() as connection:
        decisions = Decisions(connection, asked.filters, asked.who)
        tables = decisions.tables
        holdem = tables.whose_kind(lambda kind: kind.game == HOLDEM.key)
        readable = holdem, NOT_BOMB_POT, "true" if preflop else "texture >= 0"
        for action, taken in TAKEN.items():
            [(count, drawn)] = tables.rows(f"""
                SELECT count(*), min_by([ref, seat, street], lot + idx, {min(sample, MOST_SAMPLED):d})
                {decisions.within(asked.spot, taken, *readable)}
            """)
            if not count:
                continue
            pages = log.pages(connection, {ref for ref, _, _ in drawn})
            hands = {ref: hand for page in pages for ref, hand in page.hands().items()}
            rows, total, seen = [], np.zeros(len(COMBOS)), 0
            for ref, seat, street in drawn:
                hand, known = hands[ref], labels(hands[ref])
                weights = revealed(hand, seat, known) * (1 if seat in known else latest_ranges(hand, model)[seat])
                weights = weights / weights.sum()
                board = cards.known("".join(hand.boards[:1]))[: BOARD_CARDS[street]]
                rows.append(np.bincount(CATEGORY_OF, weights) if preflop else class_shares(weights, board))
                total, seen = total + weights, seen + (seat in known)
            refs = np.array([ref for ref, _, _ in drawn])
            shares = {
                name: weighted_figure(column, np.ones(len(refs)), refs, share=True)
                for name, column in zip(CATEGORY_LABELS if preflop else HAND_CLASSES, np.transpose(rows), strict=True)
            }
            found.append(Holdings(action, count, len(drawn), seen, shares, total / len(drawn)))
    return found


def holdings_table(found: list[Holdings]) -> pd.DataFrame:
    rows = [
        (each.action, name, share["value"], share["low"], share["high"], each.sampled, each.seen, each.n)
        for each in found
        for name, share in each.shares.items()
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(("share", "low", "high"), float))
