"""Training data in Parquet, a file for each task."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from theread.bot.brain import write_whole
from theread.bot.mind import ACTIONS, FEATURES, INPUTS
from theread.bot.records import Floats

# Each column's width. Features need no more than half precision, and are most of the bytes.
PLAYED = {"features": FEATURES, "action": 1, "pot_bb": 1, "target": 1}
ROLLED = {"features": INPUTS, "pot_bb": 1, "scores": ACTIONS, "results": ACTIONS}
Columns = dict[str, NDArray[Any]]


def write_shard(path: Path, rows: Floats, widths: dict[str, int]) -> None:
    columns, packed = {}, pa.BufferOutputStream()
    for name, part in zip(widths, np.split(rows, np.cumsum(list(widths.values()))[:-1], axis=1), strict=True):
        flat = pa.array(part.astype(np.float16 if name == "features" else np.float32).ravel())
        columns[name] = pa.FixedSizeListArray.from_arrays(flat, widths[name]) if widths[name] > 1 else flat
    pq.write_table(pa.table(columns), packed, use_dictionary=False, write_statistics=False, compression="none")
    write_whole(path, packed.getvalue().to_pybytes())


def read_shards(paths: list[Path], widths: dict[str, int]) -> Columns:
    count = sum(pq.read_metadata(path).num_rows for path in paths)
    columns: Columns = {
        name: np.empty((count, width) if width > 1 else count, np.float16 if name == "features" else np.float32)
        for name, width in widths.items()
    }
    start = 0
    for path in paths:
        table = pq.read_table(path, use_threads=False)
        for name, whole in columns.items():
            column, part = table[name].combine_chunks(), whole[start : start + len(table)]
            part[:] = (column.flatten() if whole.ndim > 1 else column).to_numpy().reshape(part.shape)
        start += len(table)
    return columns
