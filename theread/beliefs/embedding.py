"""Where training starts.

A token's embedding is trained as a vector of its own plus one for each of its parts, so that the three kings of a
flop, a turn and a river learn together. A checkpoint holds the sums, which are GPT-2's ordinary table.
"""

import numpy as np

from theread.beliefs.checkpoint import SPREAD, Checkpoint, Floats, Size, shapes
from theread.beliefs.tokens import PARTS

_PARTS = sorted({part for parts in PARTS for part in parts})
MEMBERSHIP: Floats = np.array([[part in parts for part in _PARTS] for parts in PARTS], dtype=np.float32)


def initial_weights(size: Size, seed: int) -> dict[str, Floats]:
    rng, weights = np.random.default_rng(seed), {}
    layout = shapes(size)
    layout["own"], layout["parts"] = layout.pop("wte.weight"), (len(_PARTS), size.width)
    for name, shape in layout.items():
        spread = SPREAD / (2 * size.layers) ** 0.5 if "_proj" in name else 2.5 * SPREAD if name == "parts" else SPREAD
        drawn = rng.normal(0, spread, shape) if len(shape) == 2 else np.full(shape, name.endswith("weight"))
        weights[name] = drawn.astype(np.float32)
    # A pair is two tokens of one rank. The first layer starts out attending to tokens like its own, and ranks start
    # out far apart; from GPT-2's own start, 100,000 hands pass without the network finding a pair.
    ranks = [index for index, part in enumerate(_PARTS) if part.startswith("rank")]
    weights["parts"][ranks] = np.linalg.qr(weights["parts"][ranks].T)[0].T * 5 * SPREAD * size.width**0.5
    query, key, _ = np.split(weights["h.0.c_attn.weight"], 3)
    query *= 0.8 / (SPREAD * size.width**0.5)
    key[:] = query
    return weights


def untrained(size: Size, seed: int) -> Checkpoint:
    """The network as its training would start, shared parts included."""
    weights = initial_weights(size, seed)
    weights["wte.weight"] = weights.pop("own") + MEMBERSHIP @ weights.pop("parts")
    return Checkpoint(size, weights)
