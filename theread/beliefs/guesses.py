"""A guess is the transformer's own answer when it is asked what the opponent shows. No probe has a part in it.

It names one of the 169 classes of starting hand, so it cannot tell which suit a hand is in.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from theread.beliefs.model import Checkpoint, next_token
from theread.beliefs.tokens import TOKEN
from theread.beliefs.trials import FEWEST_ROWS, Findings, rounded
from theread.engine.arrays import Array, Floats, Weights
from theread.engine.combos import CLASS_NAMES
from theread.intervals import clustered_mean
from theread.poker.hand import STREETS

RANGE_MODELS = ("learned", "suitless", "classic")
_CLASS_TOKENS = [TOKEN[name] for name in CLASS_NAMES]


def guesses(model: Checkpoint, last_layer: Floats, truth: Array) -> Weights:
    """Give [decision, class] from the activations at the question. A class that no cards are left for gets nothing."""
    shares = (next_token(model, last_layer)[:, _CLASS_TOKENS].astype(np.float64) + 1e-30) * (truth["possible"] > 0)
    return np.asarray(shares / shares.sum(1, keepdims=True))


def bits_of(guessed: Weights, truth: Array) -> Weights:
    """Score guesses as a range model's reads are scored, with NaN where the opponent's cards are no label."""
    rows, held = np.arange(len(truth)), truth["held"]
    dealt = truth["possible"][rows, held] / truth["possible"].sum(1)
    return np.asarray(np.log2(np.divide(guessed[rows, held], dealt, out=np.full(len(rows), np.nan), where=held >= 0)))


def compare(networks: Mapping[tuple[str, int], Weights], main: tuple[str, int], truth: Array) -> Iterator[Findings]:
    """Set the networks' bits beside the range models', on the same decisions of hands that the learned one never saw.

    A network's key is its kind and the hands that it learned from. ``lead`` is how far a reader is ahead of ``main``,
    decision by decision.
    """
    readers = {**networks, **{(name, 0): truth[name] for name in RANGE_MODELS}}
    fair, sites = (truth["held"] >= 0) & ~truth["seen"], np.unique(truth["site"]).tolist()
    streets = {"postflop": truth["street"] > 0} | {name: truth["street"] == at for at, name in enumerate(STREETS)}
    for site in (None, *sites) if len(sites) > 1 else (None,):
        for street, on_street in streets.items():
            rows = fair & on_street & (site is None or truth["site"] == site)
            if rows.sum() < FEWEST_ROWS:
                continue
            hands = truth["hand"][rows].tolist()
            about = {"site": site, "street": street, "n": len(hands), "from_hands": len(set(hands))}
            for (reads, learned_from), bits in readers.items():
                own, lead = (clustered_mean(each[rows], hands) for each in (bits, bits - networks[main]))
                yield about | {"reads": reads, "hands": learned_from, **rounded(*own[:3]), "lead": rounded(*lead[:3])}
