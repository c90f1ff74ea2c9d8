"""Flat maps of the activations at postflop decisions. These need scikit-learn and umap-learn."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theread.beliefs import features
from theread.beliefs.checkpoint import Checkpoint, Floats
from theread.beliefs.examples import Examples

METHODS = ("PCA", "t-SNE", "UMAP")
FILE = "maps.npz"
POINTS = 1000


def draw(
    models: Sequence[Checkpoint], examples: Examples, progress: Callable[[str, int, int], None]
) -> dict[str, NDArray[Any]]:
    """``points`` is [model, question, method, decision, 2], from the middle layer, each unit standardised."""
    late = np.flatnonzero(examples.truth["street"] > 0)
    rows, points = np.random.default_rng(0).permutation(late)[:POINTS], []
    layer = (models[-1].size.layers + 1) // 2
    for done, model in enumerate(models, 1):
        states = features.of_network(model, examples)[min(layer, model.size.layers), rows]
        points.append([_flatten(states[:, question]) for question in (0, 1)])
        progress("Drawing maps", done, len(models))
    truth = {name: examples.truth[name][rows] for name in ("rank", "equity", "posterior", "street")}
    hands = np.array([model.hands for model in models])
    return truth | {"points": np.array(points, np.float16), "hands": hands, "layer": np.array(layer)}


def _flatten(states: Floats) -> list[Floats]:
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    umap = import_module("umap")  # which has no type annotations
    scaled = (states - states.mean(0)) / (states.std(0) + 1e-6)
    methods = PCA(2), TSNE(max_iter=500, random_state=0), umap.UMAP(random_state=0, n_jobs=1, n_epochs=200)
    return [method.fit_transform(scaled) for method in methods]
