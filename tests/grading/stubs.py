"""A learned model whose players act by fixed probabilities whatever they hold, so that values can be worked by hand."""

from dataclasses import replace

import numpy as np

from tests.ranges.hands import play
from theread.equity.notation import parse_range
from theread.grading.situation import situation_at
from theread.ranges.learned.fit import Fit
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.network import shipped_network
from theread.ranges.learned.spots import ACTION_CLASSES, SITUATIONS
from theread.solver.tree import NO_RAKE


class Known(LearnedModel):
    """It has met every player, and their pool, so many times in each situation."""

    def __init__(self, fit=None, own=0, pool=0):
        super().__init__(fit)
        self.met = np.full(len(SITUATIONS), own), np.full(len(SITUATIONS), pool)

    def evidence(self, player):
        return self.met


def fixed_model(probabilities, own=0, pool=0):
    """``probabilities`` is by the name of the class. They are shared out again over the classes that are legal."""
    network = shipped_network()
    layers = dict(network.layers)
    for tower in ("preflop.spot", "later.spot"):
        layers[f"{tower}.2.weight"] = np.zeros_like(layers[f"{tower}.2.weight"])
        biases = np.zeros_like(layers[f"{tower}.2.bias"]).reshape(len(ACTION_CLASSES), -1)
        biases[:, 0] = np.log([probabilities.get(name, 1e-9) for name in ACTION_CLASSES])
        layers[f"{tower}.2.bias"] = biases.ravel()
    return Known(Fit(replace(network, layers=layers)), own, pool)


def situation(model, script, seat, hole, ranges=None, stacks=(100,) * 6, rake=NO_RAKE):
    """At the end of a script of `play`, with some seats' ranges given as text."""
    found = situation_at(play(script, {seat: hole}, stacks), None, model, rake)
    assert found.spot.seat == seat
    given = {seat: parse_range(text) for seat, text in (ranges or {}).items()}
    ranges = tuple(given.get(seat, weights) for seat, weights in enumerate(found.ranges))
    return replace(found, ranges=ranges, given=bool(given))
