"""What was predicted beside what happened: for the categories of hand, and for equity."""

from typing import Any

import numpy as np
import pandas as pd

from theread.equity.combos import Weights
from theread.ranges.audit.estimates import Figure, estimate
from theread.ranges.audit.ledger import MODELS
from theread.ranges.categories import CATEGORY_LABELS, CATEGORY_OF

EDGES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8)  # of the bins of stated chances; most chances are small


def stacked(reads: pd.DataFrame, column: str, *shape: int) -> Weights:
    return np.array(reads[column].tolist(), dtype=np.float64).reshape(len(reads), *shape)


def reliability(reads: pd.DataFrame, weights: Weights) -> dict[str, list[dict[str, Any]]]:
    """Each read states a chance for each of the eight categories. By bin of that chance: how often it came true."""
    reads, count = reads[weights > 0], len(CATEGORY_LABELS)
    stated = stacked(reads, "categories", len(MODELS), count)
    happened = np.eye(count)[CATEGORY_OF[reads["combo"].to_numpy()]].ravel()
    weights, hands = weights[weights > 0].repeat(count), reads["cluster"].to_numpy().repeat(count)
    found: dict[str, list[dict[str, Any]]] = {model: [] for model in MODELS}
    for place, model in enumerate(MODELS):
        chances = stated[:, place].ravel()
        bins = np.digitize(chances, EDGES)
        for number in np.unique(bins):
            own = weights * (bins == number)
            predicted = round(float(np.average(chances, weights=own)), 6)
            found[model].append({"predicted": predicted, "observed": estimate(happened, own, hands, share=True)})
    return found


def equity_gap(reads: pd.DataFrame, weights: Weights) -> dict[str, Figure]:
    """The rival's equity against the cards, less that against the range."""
    equities, hands = stacked(reads, "equities", len(MODELS) + 1), reads["cluster"].to_numpy()
    return {model: estimate(equities[:, -1] - equities[:, place], weights, hands) for place, model in enumerate(MODELS)}


def equity_by_fifths(reads: pd.DataFrame, weights: Weights) -> dict[str, list[dict[str, Any]]]:
    """The rival's equity against the range and against the cards, by fifths of each model's own predictions."""
    reads, weights = reads[weights > 0], weights[weights > 0]
    equities, hands = stacked(reads, "equities", len(MODELS) + 1), reads["cluster"].to_numpy()
    found: dict[str, list[dict[str, Any]]] = {model: [] for model in MODELS}
    for place, model in enumerate(MODELS):
        for rows in np.array_split(np.argsort(equities[:, place], kind="stable"), 5):
            predicted, realised, sample = equities[rows, place], equities[rows, -1], (weights[rows], hands[rows])
            found[model].append(
                {
                    "predicted": estimate(predicted, *sample, share=True),
                    "realised": estimate(realised, *sample, share=True),
                    "gap": estimate(realised - predicted, *sample),
                }
            )
    return found
