"""A transformer's weights as a file of plain arrays, under the names that GPT-2 gives them."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from theread.beliefs.tokens import CONTEXT, NAMES

Floats: TypeAlias = NDArray[np.float32]
SHIPPED = Path(__file__).parent
SPREAD = 0.02  # of GPT-2's initial weights


@dataclass(frozen=True, slots=True)
class Size:
    layers: int
    width: int
    heads: int


SIZES = {"tiny": Size(2, 32, 2), "small": Size(4, 96, 4), "medium": Size(6, 192, 6), "gpt2": Size(12, 768, 12)}


@dataclass(frozen=True, slots=True)
class Checkpoint:
    size: Size
    weights: Mapping[str, Floats]
    hands: int = 0  # trained on
    saw_records: bool = False  # some of them came from a database

    @property
    def digest(self) -> str:
        return blake2b(b"".join(self.weights[name].tobytes() for name in shapes(self.size)), digest_size=6).hexdigest()


def shapes(size: Size) -> dict[str, tuple[int, ...]]:
    """A matrix is [out, in]."""
    width = size.width
    block = {
        "ln_1": (width,), "c_attn": (3 * width, width), "attn_proj": (width, width),
        "ln_2": (width,), "c_fc": (4 * width, width), "mlp_proj": (width, 4 * width),
    }  # fmt: skip
    parts = {f"h.{layer}.{name}": shape for layer in range(size.layers) for name, shape in block.items()}
    found: dict[str, tuple[int, ...]] = {"wte.weight": (len(NAMES), width), "wpe.weight": (CONTEXT, width)}
    for name, shape in (parts | {"ln_f": (width,)}).items():
        found[f"{name}.weight"], found[f"{name}.bias"] = shape, shape[:1]
    return found


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """All or nothing, so that a stopped run leaves no half of a file."""
    draft = path.with_name(path.name + ".new")
    with draft.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **arrays)
    draft.replace(path)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with path.open("rb") as stream:
            return dict(np.lib.npyio.NpzFile(stream))
    except (zipfile.BadZipFile, ValueError, EOFError):
        raise ValueError(f"{path} is damaged, or was not written by `theread beliefs train`") from None


def save(checkpoint: Checkpoint, path: Path) -> None:
    about = {"size": asdict(checkpoint.size), "hands": checkpoint.hands, "saw_records": checkpoint.saw_records}
    halved = {name: array.astype(np.float16) for name, array in checkpoint.weights.items()}
    write_arrays(path, {"about": json.dumps(about), **halved})


def load(path: Path) -> Checkpoint:
    arrays = read_arrays(path)
    try:
        about = json.loads(str(arrays.pop("about")))
        size, hands = Size(**about["size"]), int(about["hands"])
        fits = {name: array.shape for name, array in arrays.items()} == shapes(size)
    except (KeyError, TypeError, ValueError):
        fits = False
    if not fits:
        raise ValueError(f"{path} is not a checkpoint of this transformer")
    weights = {name: array.astype(np.float32) for name, array in arrays.items()}
    return Checkpoint(size, weights, hands, bool(about.get("saw_records")))


def load_all(path: Path = SHIPPED) -> list[Checkpoint]:
    """One file, or all those of a run's folder, from the fewest hands to the most."""
    files = list(path.glob("model-*.npz")) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path} holds no checkpoint; `theread beliefs train` makes them")
    return sorted(map(load, files), key=lambda checkpoint: checkpoint.hands)
