"""The arithmetic of a range, compiled. Sums run in a fixed order, so no digit depends on the processor or a BLAS."""

import numpy as np

from theread.equity.combos import COMBO_MASKS, Weights
from theread.equity.jit import inlined, kernel


@inlined
def _total(values: Weights) -> float:
    # Six running sums need not wait for each other, and 1,326 is 6 times 221.
    a = b = c = d = e = f = 0.0
    for i in range(221):
        a, b, c = a + values[6 * i], b + values[6 * i + 1], c + values[6 * i + 2]
        d, e, f = d + values[6 * i + 3], e + values[6 * i + 4], f + values[6 * i + 5]
    return a + b + c + d + e + f


@kernel
def updated(prior: Weights, likelihood: Weights) -> Weights:
    """Bayes' rule: the posterior is in proportion to prior times likelihood."""
    if len(prior) != 1326 or len(likelihood) != 1326:
        raise ValueError("a range has 1,326 weights")
    weights = np.empty(1326, dtype=np.float64)
    for combo in range(1326):
        weights[combo] = prior[combo] * likelihood[combo]
    scale = 1 / _total(weights)
    for combo in range(1326):
        weights[combo] *= scale
    return weights


@kernel
def mean_result(results: Weights, weights: Weights, gone: int) -> float:
    """The mean of a result for each combo, over the part of a range that holds no card of the mask."""
    won, dealt = np.empty(1326, dtype=np.float64), np.empty(1326, dtype=np.float64)
    for combo in range(1326):
        dealt[combo] = weights[combo] * (COMBO_MASKS[combo] & gone == 0)
        won[combo] = dealt[combo] * results[combo]
    return min(_total(won) / _total(dealt), 1.0)
