"""The network's weights, and their file.

There is one network for preflop and one for later. In each, a tower turns a holding into ``BASIS`` numbers and another
turns the spot and a style of play into ``BASIS`` coefficients for each class of action; their products are the logits.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theread.equity.combos import Ints
from theread.ranges.learned.arithmetic import Tower, holding_basis
from theread.ranges.learned.boards import Floats
from theread.ranges.learned.holdings import preflop_inputs

SHIPPED_PATH = Path(__file__).with_name("weights.npz")
STYLE = 8  # numbers
MARKS_KEPT = 100_000


@dataclass(frozen=True, eq=False)
class Network:
    layers: Mapping[str, NDArray[np.float16]]  # under the names that torch gives them
    styles: NDArray[np.float16]  # [style, STYLE]; the first is for an unknown pool
    style_pools: tuple[str, ...]  # by style: the pool that it was learned from. A pool's own comes before its players'
    support: Ints  # [street, class]: the decisions that it was trained on
    seen: NDArray[np.uint32]  # the `short_marks` of the hands that it was trained on, up to the MARKS_KEPT lowest
    credit: str

    @cached_property
    def digest(self) -> str:
        parts = [self.layers[name].astype("<f2").tobytes() for name in sorted(self.layers)]
        parts += [self.styles.astype("<f2").tobytes(), "\0".join(self.style_pools).encode()]
        return blake2b(b"".join(parts), digest_size=8).hexdigest()

    @cached_property
    def pool_styles(self) -> dict[str, int]:
        return {pool: self.style_pools.index(pool) for pool in self.style_pools}

    @cached_property
    def towers(self) -> tuple[Tower, Tower, Tower]:
        """The preflop spot's, the later spot's and the later holding's."""
        return self._tower("preflop.spot", True), self._tower("later.spot", True), self._tower("later.holding", False)

    @cached_property
    def preflop_basis(self) -> Floats:
        """[basis, class of holding]."""
        basis = holding_basis(self._tower("preflop.holding", False), preflop_inputs())
        basis[2:] += self.layers["own"].T
        return basis

    def has_seen(self, marks: Ints) -> NDArray[np.bool_]:
        short = short_marks(marks)
        return np.searchsorted(self.seen, short, "right") > np.searchsorted(self.seen, short, "left")

    def _tower(self, name: str, by_input: bool) -> Tower:
        parts = [self.layers[f"{name}.{depth}.{part}"] for depth in range(3) for part in ("weight", "bias")]
        a, b, c, d, e, f = (np.ascontiguousarray(part.T if by_input else part, dtype=np.float32) for part in parts)
        return a, b, c, d, e, f

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {f"layers.{name}": layer for name, layer in self.layers.items()}
        arrays |= {name: getattr(self, name) for name in ("styles", "style_pools", "support", "seen", "credit")}
        np.savez_compressed(file := io.BytesIO(), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Network":
        with np.load(io.BytesIO(data)) as file:
            layers = {name.removeprefix("layers."): file[name] for name in file.files if name.startswith("layers.")}
            pools = tuple(file["style_pools"].tolist())
            return cls(layers, file["styles"], pools, file["support"], file["seen"], str(file["credit"]))


def short_marks(marks: Ints) -> NDArray[np.uint32]:
    """The low 32 bits, which have nothing to do with whether a hand is held out."""
    return (marks & 0xFFFFFFFF).astype(np.uint32)


@cache
def shipped_network() -> Network:
    return Network.from_bytes(SHIPPED_PATH.read_bytes())
