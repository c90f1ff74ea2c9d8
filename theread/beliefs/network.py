"""GPT-2 in PyTorch, for training. `forward` runs the same network in NumPy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from theread.beliefs.checkpoint import Floats, Size, shapes
from theread.beliefs.embedding import MEMBERSHIP, initial_weights
from theread.beliefs.tokens import CONTEXT, PREDICTED


class Block(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        width, self.heads = size.width, size.heads
        self.ln_1, self.ln_2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.c_attn, self.attn_proj = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.c_fc, self.mlp_proj = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        rows, length, width = x.shape
        query, key, value = self.c_attn(self.ln_1(x)).view(rows, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        # Written out, since on a CPU the fused kernel's backward pass in bfloat16 more than doubles a step's time.
        scores = (query * (width // self.heads) ** -0.5) @ key.transpose(-1, -2)
        attention = (scores + mask.to(scores.dtype)).softmax(-1)
        x = x + self.attn_proj((attention @ value).transpose(1, 2).reshape(rows, length, width))
        # The exact GELU is the quicker one here, and within 0.0005 of GPT-2's approximation.
        out: Tensor = x + self.mlp_proj(functional.gelu(self.c_fc(self.ln_2(x))))
        return out


class Network(nn.Module):
    membership: Tensor

    def __init__(self, size: Size, seed: int) -> None:
        super().__init__()
        self.size = size
        self.register_buffer("membership", torch.from_numpy(MEMBERSHIP), persistent=False)
        self.parts = nn.Parameter(torch.empty(MEMBERSHIP.shape[1], size.width))
        self.own = nn.Parameter(torch.empty(len(MEMBERSHIP), size.width))
        self.wpe = nn.Embedding(CONTEXT, size.width)
        self.h = nn.ModuleList(Block(size) for _ in range(size.layers))
        self.ln_f = nn.LayerNorm(size.width)
        self.load_state_dict({name: torch.from_numpy(array) for name, array in initial_weights(size, seed).items()})

    def table(self) -> Tensor:
        return self.own + self.membership @ self.parts

    def forward(self, tokens: Tensor, places: Tensor, wanted: Tensor) -> Tensor:
        """[wanted position, PREDICTED]: the logits of the next token. The arguments are [row, position]."""
        table, index = self.table(), torch.arange(tokens.shape[1], device=tokens.device)
        back = index[:, None] - index  # a token sees as far back as its own view began
        mask = torch.where((back >= 0) & (back <= places[:, None, :, None]), 0.0, -torch.inf)
        x = functional.embedding(tokens, table) + self.wpe(places)
        with torch.autocast(tokens.device.type, torch.bfloat16, enabled=self.training and _has_bfloat16(tokens)):
            for block in self.h:
                x = block(x, mask)
        logits: Tensor = self.ln_f(x[wanted]) @ table[:PREDICTED].T
        return logits

    def weights(self) -> dict[str, Floats]:
        state = self.state_dict() | {"wte.weight": self.table().detach()}
        return {name: state[name].cpu().numpy().copy() for name in shapes(self.size)}


def _has_bfloat16(tensor: Tensor) -> bool:
    """Where the hardware has it, it doubles the speed; where it is emulated, it is far slower."""
    if tensor.is_cuda:
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(tensor.is_cpu and torch.cpu._is_avx512_bf16_supported())
