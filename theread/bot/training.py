"""Fitting the Q-net and the correction with PyTorch, and exporting them to the arrays that play uses."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor, nn

from theread.bot.layers import run_correction, run_q_net
from theread.bot.records import (
    ACTIONS,
    AGGRESSION,
    FEATURES,
    INPUTS,
    MEMBERS,
    NARROW,
    OUTPUTS,
    SMALL,
    WIDE,
    Strategy,
    Working,
)
from theread.bot.training_data import Columns
from theread.bot.versions import Layer
from theread.engine.arrays import Floats, blank

PARITY = 1e-3  # The export may differ from PyTorch by so many pots.
_RIDGE = 0.02  # This is the penalty for each decision's weight.


def train_q_net(data: Columns, start: Layer | None, epochs: int, seed: int) -> tuple[Layer, dict[str, float]]:
    torch.manual_seed(seed)
    linears = [nn.Linear(FEATURES, WIDE), nn.Linear(WIDE, NARROW), nn.Linear(NARROW, OUTPUTS)]
    net, names = nn.Sequential(linears[0], nn.ReLU(), linears[1], nn.ReLU(), linears[2]), ("first", "second", "third")
    linears[2].weight.data *= 0.1  # It starts close to adding nothing.
    for name, linear in zip(names, linears, strict=True):
        if start:
            linear.weight.data, linear.bias.data = (
                torch.tensor(start[name][:-1].T.copy()),
                torch.tensor(start[name][-1]),
            )
    x, targets = torch.from_numpy(data["features"]), torch.from_numpy(data["target"])
    actions, weights = torch.from_numpy(data["action"]).long()[:, None], _weights(data)

    def loss(rows: Tensor) -> Tensor:
        predicted = net(x.index_select(0, rows).float()).gather(1, actions[rows])[:, 0]
        return torch.mean(weights[rows] * (predicted - targets[rows]) ** 2)

    error = _descend(net.parameters(), loss, len(x), epochs, 1024, 2e-3 if start else 4e-3, 0.02)
    layer = {name: _matrix(linear) for name, linear in zip(names, linears, strict=True)}
    # The very highest rates are flukes of a few hands, and taught it next to nothing.
    layer["wildest"] = np.quantile(data["features"][::7, AGGRESSION].astype(np.float32), [0.999]).astype(np.float32)
    return layer, {"loss": error, "parity": parity("q", layer, net, data["features"])}


def train_correction(data: Columns, epochs: int, seed: int) -> tuple[Layer, dict[str, float]]:
    """Only the differences between a decision's actions matter, and those are far less noisy than their level."""
    torch.manual_seed(seed)
    x, errors = torch.from_numpy(data["features"]).float(), torch.from_numpy(data["results"] - data["scores"])
    legal, weights = (~errors.isnan()).float(), _weights(data)

    def centred(values: Tensor, mask: Tensor) -> Tensor:
        return (values - (values * mask).sum(-1, keepdim=True) / mask.sum(-1, keepdim=True)) * mask

    errors, ridge = centred(errors.nan_to_num(), legal), torch.zeros(INPUTS + 1, OUTPUTS)
    design = torch.cat([x, torch.ones(len(x), 1)], dim=1)
    for action in range(ACTIONS):
        weighted = design.T * (weights * legal[:, action])
        ridge[:, action] = torch.linalg.solve(
            weighted @ design + _RIDGE * len(x) * torch.eye(INPUTS + 1), weighted @ errors[:, action]
        )
    left = centred(errors - design @ ridge[:, :ACTIONS], legal)

    hidden, heads = nn.Linear(INPUTS, MEMBERS * SMALL), nn.Parameter(torch.zeros(MEMBERS, SMALL, OUTPUTS))
    hidden.weight.data *= x.abs().amax(dim=0) > 0  # An input that it never sees vary must have no effect.
    resampled = torch.poisson(torch.ones(MEMBERS, len(x))) * weights  # Each network has its own bootstrap sample.

    def members(inputs: Tensor) -> Tensor:
        """Give [member, decision, output]."""
        return torch.relu(hidden(inputs)).view(-1, MEMBERS, SMALL).transpose(0, 1) @ heads

    def loss(rows: Tensor) -> Tensor:
        misses = centred(members(x[rows])[:, :, :ACTIONS], legal[rows]) - left[rows]
        return torch.mean(resampled[:, rows] * (misses**2).sum(-1))

    error = _descend([*hidden.parameters(), heads], loss, len(x), epochs, 512, 2e-3, 0.3)
    mean = torch.cat([heads.detach().reshape(-1, OUTPUTS) / MEMBERS, torch.zeros(1, OUTPUTS)])
    layer = {"ridge": ridge.numpy(), "hidden": _matrix(hidden), "heads": mean.numpy()}
    gap = parity("correction", layer, lambda v: v @ ridge[:-1] + ridge[-1] + members(v).mean(0), data["features"])
    return layer, {"loss": error, "parity": gap}


def parity(output: str, layer: Layer, model: Callable[[Tensor], Tensor], features: Floats) -> float:
    """Give the largest gap between PyTorch and the kernel that plays, and refuse an export that is off."""
    strategy, working, sample, played = blank(Strategy), blank(Working), features[:500].astype(np.float32), []
    for name, values in layer.items():
        strategy[name] = values
    for row in sample:
        working.inputs[: len(row)] = row
        (run_q_net if output == "q" else run_correction)(strategy, working)
        played.append(working[output].copy())
    gap = float(np.abs(model(torch.from_numpy(sample)).detach().numpy() - played).max())
    if not gap < PARITY:
        raise ArithmeticError(f"the exported {output} differs from PyTorch by {gap:g} pots")
    return gap


def _weights(data: Columns) -> Tensor:
    """An error in pots costs more in a larger pot, where it is also less noisy."""
    weights = torch.from_numpy(data["pot_bb"]).clamp(max=100) ** 0.7
    return weights / weights.mean()


def _matrix(linear: nn.Linear) -> Floats:
    return torch.cat([linear.weight.T, linear.bias[None]]).detach().numpy()


def _descend(
    parameters: Iterable[Tensor], loss: Callable[[Tensor], Tensor], rows: int, epochs: int, batch: int, rate: float,
    decay: float,
) -> float:  # fmt: skip
    """Give the mean loss of the last epoch."""
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=decay, fused=True)
    steps, step, total = epochs * -(-rows // batch), 0, 0.0
    for _ in range(epochs):
        total = 0.0
        for chosen in torch.randperm(rows).split(batch):  # type: ignore[no-untyped-call]
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / steps)
            optimiser.zero_grad()
            error = loss(chosen)
            error.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            step, total = step + 1, total + error.item() * len(chosen)
    return total / rows
