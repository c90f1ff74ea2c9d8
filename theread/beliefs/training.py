"""Next-token training, which can be stopped at any moment and carries on from its last saved step."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch.nn import functional

from theread.beliefs import checkpoint, schedule
from theread.beliefs.checkpoint import Checkpoint, read_arrays, write_arrays
from theread.beliefs.corpus import Batch, Corpus, pack
from theread.beliefs.network import Network
from theread.beliefs.runs import Settings

_RATE = 0.3  # over the width
_SAVE_SECONDS = 60


class _Learner:
    """Muon for the blocks' matrices and AdamW for the rest."""

    def __init__(self, settings: Settings) -> None:
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.network = Network(settings.size, settings.seed).to(self.device)
        self.losses: list[float] = []  # one a step
        self.rate = min(_RATE / settings.size.width, 0.005)
        named = dict(self.network.named_parameters())
        matrices = [named.pop(name) for name, value in list(named.items()) if name[:2] == "h." and value.ndim == 2]
        self.optimisers: tuple[torch.optim.Optimizer, ...] = (
            torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(named.values(), betas=(0.9, 0.99), weight_decay=0.0),
        )

    def step(self, batch: Batch, share: float) -> None:
        tokens, places, weights = (torch.from_numpy(array).to(self.device) for array in batch)
        following, weights = tokens.roll(-1, 1), weights.roll(-1, 1)  # a view's first token has no weight
        wanted = weights > 0
        losses = functional.cross_entropy(self.network(tokens, places, wanted), following[wanted], reduction="none")
        loss = (losses * weights[wanted]).sum() / weights.sum()
        self.network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = share * self.rate
            optimiser.step()
        self.losses.append(loss.item())

    def save(self, path: Path) -> None:
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        for which, optimiser in enumerate(self.optimisers):
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{which}/{index}/{name}": value for name, value in state.items()}
        write_arrays(path, {name: value.cpu().numpy() for name, value in tensors.items()} | {"losses": self.losses})

    def restore(self, path: Path) -> list[float]:
        """Returns the losses up to the saved step."""
        arrays = read_arrays(path)
        losses: list[float] = arrays.pop("losses").tolist()
        weights = {name: torch.from_numpy(arrays.pop(f"network/{name}")) for name in self.network.state_dict()}
        self.network.load_state_dict(weights)
        states: list[dict[int, dict[str, torch.Tensor]]] = [{} for _ in self.optimisers]
        for key, array in arrays.items():
            which, index, name = key.split("/")
            states[int(which)].setdefault(int(index), {})[name] = torch.from_numpy(array)
        for optimiser, state in zip(self.optimisers, states, strict=True):
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return losses


def train(corpus: Corpus, settings: Settings, folder: Path, progress: Callable[[str, int, int], None]) -> list[float]:
    """Write ``model-N.npz`` for each number of hands, or as many as there are. Returns each step's loss, in nats."""
    learner, latest, trunk = _Learner(settings), folder / "latest.npz", folder / "trunk.npz"
    if latest.exists():
        learner.losses = learner.restore(latest)
    sizes = sorted({min(hands, corpus.hands) for hands in settings.hands})
    legs = schedule.legs(corpus, sizes, settings.passes, settings.batch)
    total, done, saved = sum(leg.steps for leg in legs), 0, time.monotonic()
    for leg in legs:
        for index, (chosen, share) in enumerate(schedule.batches(leg, settings.batch, settings.seed)):
            done += 1
            if done <= len(learner.losses):
                continue
            if index == 0 and leg.cools:
                learner.save(trunk)
            elif index == 0 and done > 1:
                learner.restore(trunk)
            learner.step(pack(corpus, chosen), share)
            last = index == leg.steps - 1
            if last and leg.cools:
                model = Checkpoint(settings.size, learner.network.weights(), leg.hands, settings.database)
                checkpoint.save(model, folder / f"model-{leg.hands}.npz")
            if last or time.monotonic() - saved > _SAVE_SECONDS:
                learner.save(latest)
                saved = time.monotonic()
            progress("Training", done, total)
    return learner.losses
