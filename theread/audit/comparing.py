"""Scoring other people's range models beside ours, on the audit's own split and with its own weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread.audit.reads import MEASURES, MODELS, fitted_models, scored_reads
from theread.audit.report import by_whom, loaded
from theread.audit.sample import BY_CARDS, HandLimits, Split, split_hands
from theread.audit.showdowns import selection_weights
from theread.audit.summary import stacked
from theread.engine.arrays import Weights
from theread.engine.combos import COMBOS
from theread.hands.filters import Filters
from theread.intervals import weighted_figure
from theread.poker.view import Decision
from theread.progress import silent
from theread.ranges.model import Player, RangeModel

_COLUMNS = ["whose", "model", "measure", "value", "low", "high", "n"]


@dataclass(frozen=True, slots=True)
class Checked:
    """A model from outside. It is asked about one decision at a time, so that it cannot look ahead."""

    model: Any
    name: str = "outside"

    def prior(self, player: Player) -> Weights:
        weights = _positive(self.model.prior(player) if hasattr(self.model, "prior") else np.ones(len(COMBOS)), "prior")
        return np.asarray(weights / weights.sum())

    def likelihoods(self, decisions: Sequence[Decision], players: Sequence[Player]) -> Weights:
        if not hasattr(self.model, "likelihood"):
            raise ValueError("a range model needs the method likelihood(decisions, players)")
        asked = (self.model.likelihood(tuple(decisions[: done + 1]), players) for done in range(len(decisions)))
        return np.array([_positive(found, "likelihood") for found in asked])


def split_table(db: Engine, filters: Filters, limits: HandLimits) -> pd.DataFrame:
    split = _split(db, filters, limits)
    rows = [(hand.id, side) for side, hands in (("fit", split.earlier), ("score", split.later)) for hand in hands]
    return pd.DataFrame(rows, columns=["hand", "side"])


def compared_scores(db: Engine, filters: Filters, limits: HandLimits, others: Mapping[str, RangeModel]) -> pd.DataFrame:
    """Give a row for each of MEASURES of each model's final reads after the flop.

    The measure `bits_over_ours` is the paired gain over `learned_player`.
    """
    if taken := others.keys() & set(MODELS):
        raise ValueError(f"the name {min(taken)!r} is that of one of our models")
    split, names, rows = _split(db, filters, limits), (*MODELS, *others), []
    models = fitted_models(loaded(db, split.earlier, "", silent), silent)
    reads = scored_reads(loaded(db, split.later, "", silent), [*models, *others.values()])
    with db.connect() as connection:
        marked = by_whom(connection, reads, filters.player)
    for whose, theirs in marked.items():
        finals = reads[theirs & reads["final"] & (reads["street"] > 0)]
        if finals.empty:
            continue
        weights, hands = selection_weights(finals), finals["cluster"].to_numpy()
        found = dict(zip(names, stacked(finals, "scores", len(names), len(MEASURES)).transpose(1, 2, 0), strict=True))
        for model, scores in found.items():
            measures = dict(zip(MEASURES, scores, strict=True))
            measures["bits_over_ours"] = measures["bits"] - found["learned_player"][MEASURES.index("bits")]
            for measure, values in measures.items():
                figure = weighted_figure(values, weights, hands, share=measure.startswith("coverage"))
                rows.append((whose, model, measure, *figure.values()))
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(("value", "low", "high"), float))


def _split(db: Engine, filters: Filters, limits: HandLimits) -> Split:
    return split_hands(db, replace(filters, **dict[str, Any].fromkeys(BY_CARDS)), silent, limits)


def _positive(given: Any, what: str) -> Weights:
    weights = np.asarray(given, dtype=np.float64)
    if weights.shape != (len(COMBOS),) or not (np.isfinite(weights) & (weights > 0)).all():
        raise ValueError(f"a model's {what} is 1,326 finite numbers above 0, one for each of COMBOS")
    return weights
