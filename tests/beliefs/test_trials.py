import numpy as np
import pytest

from theread.beliefs import trials
from theread.beliefs.examples import TRUTH
from theread.beliefs.trials import Trial, summarise

ROWS = 3000


@pytest.fixture(scope="module")
def planted():
    """Layer 0 is noise. Layer 1 holds equity with r = 0.8 at best, the action as an XOR, and the rank outright."""
    rng, truth = np.random.default_rng(0), np.zeros(ROWS, TRUTH)
    values = rng.normal(size=(2, ROWS, 2, 8)).astype(np.float32)
    holds = values[1, :, 0]
    truth["hand"], truth["street"], truth["held"], truth["possible"] = np.arange(ROWS) // 3, 1, -1, 1
    truth["equity"] = 0.8 * holds[:, 0] + 0.6 * rng.normal(size=ROWS)
    truth["action"], truth["rank"] = holds[:, 1] * holds[:, 2] > 0, holds[:, 3] > 1
    truth["posterior"] = values[1, :, 1]
    return values, truth


def best(found):
    return {(row["task"], row["probe"], row["metric"]): row for row in summarise([list(found)], 1.0) if row["best"]}


@pytest.mark.slow
def test_probes_recover_what_was_planted_and_its_layer(planted):
    found = best(trials.probe(*planted, 0))
    assert found["equity", "linear", "r"]["mean"] == pytest.approx(0.8, abs=0.04)
    assert found["equity", "mlp", "r2"]["mean"] == pytest.approx(0.64, abs=0.06)
    assert found["equity", "linear", "r"]["layer"] == 1
    assert found["posterior", "linear", "r2"]["mean"] > 0.99
    assert found["action", "linear", "accuracy"]["mean"] < 0.62 < 0.9 < found["action", "mlp", "accuracy"]["mean"]
    rank = found["rank_35", "linear", "accuracy"]
    assert rank["mean"] > 0.9
    assert np.trace(rank["confusion"]) / rank["n"] == pytest.approx(rank["mean"], abs=1e-4)
    assert ("cards", "linear", "bits") not in found


@pytest.mark.slow
def test_shuffled_labels_leave_nothing_to_read(planted):
    found = best(trials.probe(*planted, 0, shuffled=True))
    assert abs(found["equity", "linear", "r2"]["mean"]) < 0.05
    assert found["action", "mlp", "accuracy"]["mean"] < 0.62


def test_the_best_layer_is_chosen_without_the_scored_hands():
    layers = [
        Trial("equity", "postflop", "linear", layer, {"r": np.full(3, r)}, np.arange(9), loss)
        for layer, r, loss in ((0, 0.9, 2), (1, 0.5, 1))
    ]
    assert best(layers)["equity", "linear", "r"]["mean"] == 0.5


def test_an_interval_counts_hands_and_not_decisions_or_seeds(planted):
    """The three decisions of a hand are given one score, so a thousand hands are a thousand draws."""
    truth, scores = planted[1].copy(), np.random.default_rng(1).normal(size=ROWS // 3)
    truth["held"], truth["learned"] = 0, scores[truth["hand"]]
    seeds = [[trial for reads, trial in trials.baselines(truth, seed) if reads == "learned"] for seed in range(4)]
    for tried in (seeds, seeds * 3):
        (figure,) = summarise(tried, 1.0)
        assert figure["n"] == ROWS
        assert figure["mean"] == pytest.approx(scores.mean(), abs=0.01)
        assert figure["high"] - figure["low"] == pytest.approx(2 * 1.96 / len(scores) ** 0.5, rel=0.15)
