"""The transformer is GPT-2, kept as plain arrays under GPT-2's own names and run in NumPy.

This file holds its weights, its forward pass, the weights that training starts from, and its files. `training` has
the same network in PyTorch.
"""

import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from theread.beliefs.tokens import CONTEXT, NAMES, PARTS, PREDICTED
from theread.engine.arrays import Array, Floats, Ints

SHIPPED = Path(__file__).parent
_SPREAD = 0.02  # This is the standard deviation of GPT-2's initial weights.
_BATCH = 32  # More prompts at once would not stay in the processor's cache.
# A token's embedding is trained as a vector of its own plus one for each of its parts, so that the kings of a flop, a
# turn and a river learn together. A checkpoint holds the sums, which are GPT-2's ordinary table.

_PARTS = sorted({part for parts in PARTS for part in parts})
MEMBERSHIP: Floats = np.array([[part in parts for part in _PARTS] for parts in PARTS], np.float32)  # [token, part]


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
    hands: int = 0  # It was trained on so many.
    saw_records: bool = False  # Some of them came from a database.
    saw_public: bool = False  # They are among the public hands that the shipped range weights learned from.

    @property
    def digest(self) -> str:
        return blake2b(b"".join(self.weights[name].tobytes() for name in shapes(self.size)), digest_size=6).hexdigest()


class Prompt(NamedTuple):
    """A prompt is tokens and the questions put to them.

    A question is a token and a place. It sees the tokens before that place and itself, and nothing sees it.
    """

    tokens: Sequence[int]
    questions: Sequence[tuple[int, int]]


def shapes(size: Size) -> dict[str, tuple[int, ...]]:
    """Give the shape of every weight. A matrix is [out, in]."""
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


def activations(model: Checkpoint, prompts: Sequence[Prompt], push: tuple[int, Floats] | None = None) -> Floats:
    """Return the residual stream at each question, as [layer, question, width]. Layer 0 is the embedding.

    ``push`` is a layer and a [question, width] array to add to the stream there.
    """
    pushed_layer, pushes = push or (None, None)
    firsts = np.cumsum([0, *(len(prompt.questions) for prompt in prompts)])
    found = np.empty((model.size.layers + 1, firsts[-1], model.size.width), np.float32)
    order = sorted(range(len(prompts)), key=lambda i: len(prompts[i].tokens) + len(prompts[i].questions))
    for start in range(0, len(order), _BATCH):
        chosen = order[start : start + _BATCH]
        numbers = np.concatenate([np.arange(firsts[i], firsts[i + 1]) for i in chosen])
        tokens, places, text, asked = _lay_out([prompts[i] for i in chosen])
        sees = text[:, None] & (places[:, None] < places[:, :, None]) | np.eye(tokens.shape[1], dtype=bool)
        mask = np.where(sees, np.float32(0), np.float32(-np.inf))[:, None]  # [row, head, query, key]
        x = model.weights["wte.weight"][tokens] + model.weights["wpe.weight"][places]
        for layer in range(model.size.layers + 1):
            if layer:
                x = _block(model, f"h.{layer - 1}", x, mask)
            if pushes is not None and layer == pushed_layer:
                x[asked] += pushes[numbers]
            found[layer, numbers] = x[asked]
    return found


def next_token(model: Checkpoint, last_layer: Floats) -> Floats:
    """Return the probability of each token, as [question, PREDICTED]."""
    return softmax(_normed(model, "ln_f", last_layer) @ model.weights["wte.weight"][:PREDICTED].T)


def softmax(logits: Floats) -> Floats:
    probabilities: Floats = np.exp(logits - logits.max(-1, keepdims=True))
    probabilities /= probabilities.sum(-1, keepdims=True)
    return probabilities


def _block(model: Checkpoint, name: str, x: Floats, mask: Floats) -> Floats:
    rows, length, width = x.shape
    heads = _linear(model, f"{name}.c_attn", _normed(model, f"{name}.ln_1", x))
    query, key, value = heads.reshape(rows, length, 3, model.size.heads, -1).transpose(2, 0, 3, 1, 4)
    attention = softmax(query @ key.swapaxes(-1, -2) * query.shape[-1] ** -0.5 + mask)
    x = x + _linear(model, f"{name}.attn_proj", (attention @ value).swapaxes(1, 2).reshape(rows, length, width))
    wide = _linear(model, f"{name}.c_fc", _normed(model, f"{name}.ln_2", x))
    wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GPT-2's GELU
    return x + _linear(model, f"{name}.mlp_proj", wide)


def _linear(model: Checkpoint, name: str, x: Floats) -> Floats:
    flat: Floats = x.reshape(-1, x.shape[-1]) @ model.weights[f"{name}.weight"].T
    flat += model.weights[f"{name}.bias"]
    return flat.reshape(*x.shape[:-1], -1)


def _normed(model: Checkpoint, name: str, x: Floats) -> Floats:
    centred = x - x.mean(-1, keepdims=True)
    centred /= np.sqrt(np.square(centred).mean(-1, keepdims=True) + 1e-5)
    scaled: Floats = centred * model.weights[f"{name}.weight"] + model.weights[f"{name}.bias"]
    return scaled


def _lay_out(prompts: Sequence[Prompt]) -> tuple[Ints, Ints, Array, Array]:
    """Return the tokens, their places, a mask of the text and a mask of the questions, each [row, position]."""
    shape = len(prompts), max(len(tokens) + len(questions) for tokens, questions in prompts)
    tokens, places = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    text, asked = np.zeros(shape, bool), np.zeros(shape, bool)
    for row, (words, questions) in enumerate(prompts):
        end = len(words) + len(questions)
        tokens[row, :end] = [*words, *(token for token, _ in questions)]
        places[row, :end] = [*range(len(words)), *(place for _, place in questions)]
        text[row, : len(words)] = asked[row, len(words) : end] = True
    return tokens, places, text, asked


def initial_weights(size: Size, seed: int) -> dict[str, Floats]:
    rng, weights = np.random.default_rng(seed), {}
    layout = shapes(size)
    layout["own"], layout["parts"] = layout.pop("wte.weight"), (len(_PARTS), size.width)
    for name, shape in layout.items():
        spread = (
            _SPREAD / (2 * size.layers) ** 0.5 if "_proj" in name else 2.5 * _SPREAD if name == "parts" else _SPREAD
        )
        drawn = rng.normal(0, spread, shape) if len(shape) == 2 else np.full(shape, name.endswith("weight"))
        weights[name] = drawn.astype(np.float32)
    # A pair is two tokens of one rank. The first layer starts out attending to tokens like its own, and ranks start
    # out far apart; from GPT-2's own start, 100,000 hands pass without the network finding a pair.
    ranks = [index for index, part in enumerate(_PARTS) if part.startswith("rank")]
    weights["parts"][ranks] = np.linalg.qr(weights["parts"][ranks].T)[0].T * 5 * _SPREAD * size.width**0.5
    query, key, _ = np.split(weights["h.0.c_attn.weight"], 3)
    query *= 0.8 / (_SPREAD * size.width**0.5)
    key[:] = query
    return weights


def untrained(size: Size, seed: int) -> Checkpoint:
    """Return the network as its training would start."""
    weights = initial_weights(size, seed)
    weights["wte.weight"] = weights.pop("own") + MEMBERSHIP @ weights.pop("parts")
    return Checkpoint(size, weights)


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    about = {"size": asdict(checkpoint.size), "hands": checkpoint.hands}
    about |= {"saw_records": checkpoint.saw_records, "saw_public": checkpoint.saw_public}
    halved = {name: array.astype(np.float16) for name, array in checkpoint.weights.items()}
    write_arrays(path, {"about": json.dumps(about), **halved})


def load_checkpoint(path: Path) -> Checkpoint:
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
    return Checkpoint(size, weights, hands, bool(about.get("saw_records")), bool(about.get("saw_public")))


def load_checkpoints(path: Path = SHIPPED) -> list[Checkpoint]:
    """Load one file, or all those of a run's folder, from the fewest hands to the most."""
    files = list(path.glob("model-*.npz")) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path} holds no checkpoint; `theread beliefs train` makes them")
    return sorted(map(load_checkpoint, files), key=lambda checkpoint: checkpoint.hands)


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Write all or nothing, so that a stopped run never leaves half a file."""
    draft = path.with_name(path.name + ".new")
    with draft.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **arrays)
    draft.replace(path)


def read_arrays(path: Path) -> dict[str, Array]:
    try:
        with path.open("rb") as stream:
            return dict(np.lib.npyio.NpzFile(stream))
    except (zipfile.BadZipFile, ValueError, EOFError):
        raise ValueError(f"{path} is damaged, or was not written by `theread beliefs train`") from None
