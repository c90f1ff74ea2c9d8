"""Training the network by marginal likelihood. This and `objective` are the only modules that need torch."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import torch

from theread.equity.combos import Ints
from theread.ranges.learned.actions import CLASSES
from theread.ranges.learned.corpus import END, Corpus, Seats
from theread.ranges.learned.network import MARKS_KEPT, STYLE, Network, short_marks
from theread.ranges.learned.objective import Net, Shape

OWN_STYLE = 400  # the seats that a pool or a player needs for a style of its own
MOST_POOLS, MOST_PLAYERS = 64, 40


@dataclass(frozen=True)
class Recipe:
    epochs: float = 16
    most_steps: int = 40_000
    batch: int = 512  # seats
    rate: float = 4e-3
    # The share of each weight that an epoch takes away: preflop, in the later spot tower, in the later holding tower.
    decays: tuple[float, float, float] = (0.06, 0.35, 0.03)
    samples: int = 32  # holdings drawn for a seat with unknown cards
    own: float = 100  # the penalty on what sets one starting hand apart
    seed: int = 0
    shape: Shape = field(default_factory=Shape)


SHIPPED = Recipe(epochs=10, decays=(0.1, 0.5, 0.1), shape=Shape(basis=20, apart=None))  # for many sites' hands together
FURTHER = Recipe(epochs=3, rate=5e-4, decays=(0, 0, 0))  # for a network that is trained already


def train(
    corpus: Corpus,
    start: Network | None = None,
    recipe: Recipe | None = None,
    end: int = END,
    progress: Callable[[int, int], None] | None = None,
) -> Network:
    """Train on the seats with ids below ``end``, from a network's weights or from nothing."""
    recipe, ids = recipe or Recipe(), corpus.real_ids(end)
    if not len(ids):
        raise ValueError("there are no no-limit hold'em hands to train on")
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(recipe.seed)
    rng, styles = np.random.default_rng(recipe.seed), _Styles(corpus, start, device)
    net = (load(start, recipe.shape.dropout) if start else Net(recipe.shape)).to(device)
    size = min(recipe.batch, max(len(ids) // 40, 64), len(ids))
    steps = min(max(round(recipe.epochs * len(ids) / size), 10), recipe.most_steps)
    scale = size / len(ids) / recipe.rate
    towers = zip((net.preflop, net.later.spot, net.later.holding), recipe.decays, strict=True)
    groups = [{"params": [*tower.parameters()], "weight_decay": decay * scale} for tower, decay in towers]
    groups.append({"params": [net.own, styles.vectors], "weight_decay": 0.02 * scale})
    optimiser = torch.optim.AdamW(groups, recipe.rate, (0.9, 0.99), fused=True)
    support, order = np.zeros((4, CLASSES), dtype=np.int64), ids[:0]
    for step in range(steps):
        if len(order) < size:
            order = rng.permutation(ids)
        seats, order = corpus.take(order[:size].tolist()), order[size:]
        if (step + 1) * size <= len(ids):
            np.add.at(support, (seats.rows["inputs"][:, :4].argmax(axis=1), seats.rows["action"]), 1)
        for group in optimiser.param_groups:
            group["lr"] = recipe.rate * min((step + 1) / (0.03 * steps), 1, 1.25 * (1 - step / steps))
        optimiser.zero_grad()
        loss = -net.log_likelihoods(seats, styles.of(seats, rng), recipe.samples, rng).mean()
        (loss + recipe.own * net.own.square().sum() / len(ids)).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0, foreach=True)
        optimiser.step()
        if progress:
            progress(step + 1, steps)
    net.preflop.bake()
    net.later.bake()
    layers = {name: layer.cpu().numpy().astype(np.float16) for name, layer in net.state_dict().items()}
    seen = short_marks(ids // 16)
    network = Network(layers, styles.learned(), styles.pools, support, np.unique(seen)[:MARKS_KEPT], "")
    if start is None:
        return network
    seen = np.union1d(start.seen, network.seen[: MARKS_KEPT // 2])
    return replace(network, support=support + start.support, seen=seen, credit=start.credit)


def load(network: Network, dropout: float = 0.0) -> Net:
    layers = network.layers
    preflop, spot, holding = (len(layers[f"{name}.0.bias"]) for name in ("preflop.spot", "later.spot", "later.holding"))
    net = Net(Shape(preflop, spot, holding, layers["own"].shape[1] + 2, dropout))
    net.load_state_dict({name: torch.from_numpy(layer.astype(np.float32)) for name, layer in layers.items()})
    net.preflop.bake(inverse=True)
    net.later.bake(inverse=True)
    return net


class _Styles:
    """A seat's style is its pool's vector plus its player's. Either may be left out, which is how the network learns
    to read an unknown player and an unknown pool."""

    def __init__(self, corpus: Corpus, start: Network | None, device: torch.device) -> None:
        names = {number: name for name, number in corpus.pools.items()}
        sizes = sorted((-seats, names[pool]) for pool, seats in corpus.pool_sizes().items() if seats >= OWN_STYLE)
        kept = start.style_pools if start else ("",)
        pools = [*kept, *(name for _, name in sizes[:MOST_POOLS] if name not in kept)]
        self._pool_rows = np.array([pools.index(name) if name in pools else 0 for name in corpus.pools])
        # Hands without a site, such as Pluribus's, say little about the people whom an unknown pool holds.
        self._forget = np.array([0.03 if name.startswith("|") else 0.3 for name in corpus.pools])
        totals: Counter[int] = Counter()
        homes = {}
        for player, pool, seats in sorted(corpus.players(), key=lambda row: (row[2], row[0], names[row[1]])):
            totals[player], homes[player] = totals[player] + seats, int(self._pool_rows[pool])
        regulars = [player for player, seats in totals.most_common(MOST_PLAYERS) if seats >= OWN_STYLE]
        self._player_rows = {player: len(pools) + place for place, player in enumerate(regulars)}
        self._parents = [0] * len(pools) + [homes[player] for player in regulars]
        self.pools = (*pools, *(pools[homes[player]] for player in regulars))
        vectors = 0.1 * torch.randn(len(self.pools), STYLE)
        if start:
            vectors[: len(kept)] = torch.from_numpy(start.styles.astype(np.float32))
        self.vectors = vectors.to(device).requires_grad_()

    def of(self, seats: Seats, rng: np.random.Generator) -> torch.Tensor:
        roll = rng.random(len(seats))
        pools: Ints = self._pool_rows[seats.pools] * (roll > self._forget[seats.pools])
        players = np.array([self._player_rows.get(player, 0) for player in seats.players.tolist()]) * (roll > 0.5)
        vectors = torch.nn.functional.pad(self.vectors[1:], (0, 0, 1, 0))
        return vectors[torch.from_numpy(np.stack([pools, players]))].sum(0)

    def learned(self) -> np.ndarray:
        vectors = self.vectors.detach().cpu().numpy().copy()
        vectors[0] = 0
        return np.asarray(vectors + vectors[self._parents], dtype=np.float16)
