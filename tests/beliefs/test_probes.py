import numpy as np
import pytest

from theread.beliefs.probes import Holdings, balanced, ridge, whiten
from theread.engine.combos import CLASS_OF, COMBOS, unblocked
from theread.ranges.showdowns import bits


def test_ridge_is_least_squares_where_data_abound():
    values = (np.random.default_rng(0).normal(size=(3000, 8)) * np.arange(1, 9)).astype(np.float32)
    rows = np.arange(len(values))
    targets, inputs = values @ np.arange(8.0)[:, None] + 5, whiten(values, rows)
    weights, _ = ridge(inputs, targets, rows, rows)
    np.testing.assert_allclose((inputs.turn @ weights)[:, 0], np.arange(8), atol=0.01)


def test_classes_are_cut_to_the_percentile_of_their_counts():
    labels = np.repeat(np.arange(6), [500, 400, 30, 20, 10, 100])
    assert np.bincount(labels[balanced(labels, 30, np.random.default_rng(0))]).tolist() == [25, 25, 25, 20, 10, 25]


def test_a_probes_bits_are_counted_as_a_range_models_are():
    gone, combo, row = (51, 47, 0, 5, 10), 700, np.array([0])
    free = unblocked(gone)
    assert not set(COMBOS[combo]) & set(gone)
    possible = np.bincount(CLASS_OF, free)
    goal = Holdings(CLASS_OF[[combo]], possible[None])
    outputs = np.random.default_rng(0).normal(size=(1, goal.outputs))
    weights = (goal.probabilities(outputs, row)[0] / np.maximum(possible, 1))[CLASS_OF] * free
    assert goal.score(outputs, row, np.ones(1))["bits"] == pytest.approx(bits(weights, combo, gone), abs=1e-4)
    assert goal.score(0 * outputs, row, np.ones(1))["bits"] == pytest.approx(0, abs=1e-5)
