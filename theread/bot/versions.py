"""A version of the bot, which is its settings and trained layers in a folder."""

import io
import json
import zipfile
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np

from theread.bot.records import TRAINED, Strategy
from theread.bot.settings import (
    LAYERS,
    LIMIT_NAMES,
    LIMITS,
    SHIPPED,
    Params,
    dials_of,
    params_text,
    read_params,
    sizes_of,
)
from theread.bot.strength import StrengthTables, strength_tables
from theread.engine.arrays import Floats, blank

Layer = Mapping[str, Floats]
_FEATURES = {"holdem": 2, "short-plo5": 1}  # Weights that were made for another version of the inputs are refused.
_LARGEST_FILE = 4_000_000  # This is in bytes, unpacked. A layer takes under 100 KB.


@dataclass(frozen=True, eq=False)
class Bot:
    game: str
    params: Params
    trained: Mapping[str, Layer] = field(default_factory=dict)
    damaged: Mapping[str, str] = field(default_factory=dict)  # This says why a layer's file cannot be used.

    @property
    def tables(self) -> StrengthTables:
        return strength_tables(self.game, self.params["samples"])

    @property
    def layers(self) -> list[str]:
        """These are the layers that are switched on."""
        return [layer for layer in LAYERS if self.params["layers"][layer]]

    @property
    def name(self) -> str:
        """It changes with any setting or weight."""
        content = (
            self.strategy().tobytes() + json.dumps([_made_for(self.params, self.game), self.params[self.game]]).encode()
        )
        return f"bot-{blake2b(content, digest_size=4).hexdigest()}"

    @property
    def warnings(self) -> list[str]:
        return [f"{self.damaged[layer]}. The layer below answers." for layer in self.layers if layer in self.damaged]

    def only(self, layers: Collection[str]) -> "Bot":
        return replace(self, params=self.params | {"layers": {layer: layer in layers for layer in LAYERS}})

    def strategy(self) -> Strategy:
        strategy = blank(Strategy)
        strategy.on[:] = [layer in self.layers and (layer not in TRAINED or layer in self.trained) for layer in LAYERS]
        strategy.sizes[:], strategy.residual = sizes_of(self.params, self.game), self.game == "holdem"
        if self.game == "short-plo5":
            strategy.dials[:] = dials_of(self.params)
        for name in LIMIT_NAMES:
            strategy[name] = self.params[name]
        for layer in self.trained.values():
            for name, values in layer.items():
                strategy[name] = values
        return strategy


def load_bot(game: str, folder: Path = SHIPPED) -> Bot:
    """A layer whose file is missing or damaged is left out, with the reason."""
    params, trained, damaged = read_params(folder), {}, {}
    for layer in TRAINED:
        path = folder / f"{game}-{layer}.npz"
        try:
            trained[layer] = _read_layer(path, layer, _made_for(params, game))
        except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            damaged[layer] = f"{path.name} cannot be used: {getattr(error, 'strerror', None) or error}"
    return Bot(game, params, trained, damaged)


@cache
def shipped_bots() -> dict[str, Bot]:
    return {game: load_bot(game) for game in LIMITS}


def save_bot(bot: Bot, folder: Path) -> None:
    for layer in TRAINED:
        path, packed = folder / f"{bot.game}-{layer}.npz", io.BytesIO()
        if layer in bot.trained:
            np.savez_compressed(
                packed, allow_pickle=False, made_for=_made_for(bot.params, bot.game), **bot.trained[layer]
            )
            write_whole(path, packed.getvalue())
        else:
            path.unlink(missing_ok=True)
    write_whole(folder / "params.json", params_text(bot.params).encode())


def write_whole(path: Path, content: bytes) -> None:
    """A kill leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_bytes(content)
    draft.replace(path)


def _made_for(params: Params, game: str) -> str:
    return json.dumps({"features": _FEATURES[game], "samples": params["samples"], "sizes": sizes_of(params, game)})


def _read_layer(path: Path, layer: str, made_for: str) -> Layer:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_FILE:
            raise ValueError("it is too large")
        if archive.testzip():
            raise ValueError("its checksum is wrong")
    with np.load(path) as stored:
        if str(stored["made_for"]) != made_for:
            raise ValueError("it was trained with other features, samples or sizes")
        weights = {name: stored[name].astype(np.float32) for name in TRAINED[layer]}
    for name, values in weights.items():
        if values.shape != Strategy.dtype[name].shape or not np.isfinite(values).all():
            raise ValueError(f"its matrix {name!r} has the wrong shape, or values that are not finite")
    return weights
