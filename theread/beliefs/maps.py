"""Maps flatten the activations to two dimensions. Drawing them needs scikit-learn and umap-learn."""

from collections.abc import Sequence
from importlib import import_module

import numpy as np

from theread.beliefs.examples import QUESTIONS, Examples, network_features
from theread.beliefs.model import Checkpoint
from theread.engine.arrays import Array, Floats
from theread.progress import Progress

MAP_METHODS = ("PCA", "t-SNE", "UMAP")
MAPS_FILE = "maps.npz"
_POINTS = 1000


def draw_maps(models: Sequence[Checkpoint], examples: Examples, layer: int, progress: Progress) -> dict[str, Array]:
    """Map postflop decisions, each from another hand. ``points`` is [model, question, method, decision, 2]."""
    rng, truth, points = np.random.default_rng(0), examples.truth, []
    late = rng.permutation(np.flatnonzero(truth["street"] > 0))
    rows = rng.permutation(late[np.unique(truth["hand"][late], return_index=True)[1]])[:_POINTS]
    for done, model in enumerate(models, 1):
        states = network_features(model, examples.only(rows))[min(layer, model.size.layers)]
        points.append([_flatten(states[:, question]) for question in QUESTIONS])
        progress("Drawing maps", done, len(models))
    kept = {name: truth[name][rows] for name in ("rank", "equity", "posterior", "street")}
    hands = np.array([model.hands for model in models])
    return kept | {"points": np.array(points, np.float16), "hands": hands, "layer": np.array(layer)}


def _flatten(states: Floats) -> list[Floats]:
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    umap = import_module("umap")  # It has no type annotations.
    scaled = (states - states.mean(0)) / (states.std(0) + 1e-6)
    methods = (
        PCA(2, random_state=0),
        TSNE(max_iter=500, random_state=0),
        umap.UMAP(random_state=0, n_jobs=1, n_epochs=200),
    )
    return [method.fit_transform(scaled) for method in methods]
