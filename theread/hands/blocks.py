"""The numbers that reports filter and sum, as Parquet: a row for each hand, each seat and each decision.

They are stored in the database, a block of hands to a row, so they commit with the other facts and a copy of the
database is whole. `tables` queries them. A seat's row repeats its hand's columns, so that few queries need a join.
"""

from collections.abc import Collection, Iterator, Mapping
from hashlib import blake2b
from itertools import groupby
from struct import Struct
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from sqlalchemy import Connection, delete, select

from theread.engine.arrays import Array
from theread.hands.cells import cells, depth_groups
from theread.poker.steps import Step
from theread.store.rows import insert_rows
from theread.store.schema import blocks

if TYPE_CHECKING:
    import pyarrow as pa

Block: TypeAlias = dict[str, "pa.Table"]

BLOCK = 2048  # refs to a block
NO_TIME = -(2**62)
TABLES = ("hands", "seats", "steps")
# Each column's letter means the same, little-endian, to `struct` and to NumPy. NaN is stored as NULL.
HAND_COLUMNS = {
    "kind": "q",  # an id in `kinds`
    "big_blind": "q",
    "time": "q",  # seconds since 1970, or NO_TIME
    "serial": "q",  # The hand's number, where it has one, orders hands of the same time.
    "lot": "q",  # This hashes the hand's id, so the lowest lots are a fair sample, the same in any database.
    "event": "q",  # This hashes the tournament, and is 0 in a cash game.
    "pot_bb": "d",
    "rake_bb": "d",  # NaN if the file gives no rake
    "pot_type": "b",  # in POT_TYPES, or -1
    "streets": "b",  # 1 if no flop was dealt, 4 with a river
    "players": "b",
}
SEAT_COLUMNS = {
    "player": "q",
    "net": "q",  # 0 unless settled
    "luck": "q",  # the net, less its all-in EV
    "rake": "q",  # the hand's, shared out by what each seat put in the pot
    "rake_from_wins": "q",  # the same, shared out by what each seat took from it
    "held": "q",  # a bit for each known card
    "stack_bb": "f",  # NaN if unknown
    "combo": "h",  # of two known hole cards, or -1
    "chances": "i",  # Each of RATES has a bit, which is set if the player had the chance.
    "taken": "i",  # The same bit is set if the player took it.
    "aggressive": "i",  # postflop bets and raises
    "calls": "i",  # postflop
    "position": "b",  # in POSITIONS, or -1
    "settled": "?",
    "showdown": "?",
    "hero": "?",
}
STEP_COLUMNS = {
    name: "q" if name == "path" else "h" if name.endswith("line") else {int: "b", bool: "?", float: "f"}[kind]
    for name, kind in Step.__annotations__.items()
}
pack_hand, pack_seat, pack_step = (
    Struct("<" + "".join(columns.values())).pack for columns in (HAND_COLUMNS, SEAT_COLUMNS, STEP_COLUMNS)
)
_HAND, _SEAT, _STEP = (
    np.dtype([(name, f"<{letter}") for name, letter in columns.items()])
    for columns in (HAND_COLUMNS, SEAT_COLUMNS, STEP_COLUMNS)
)


class Packed(NamedTuple):
    """One hand's rows, in a form that is cheap for a worker to send."""

    id: str
    hand: bytes
    seats: bytes
    steps: bytes


def rewrite(connection: Connection, removed: Collection[int], added: Mapping[int, Packed]) -> None:
    """Take hands out by ref, and put others in."""
    import pyarrow as pa

    gone = np.array([*removed, *added], dtype=np.int64)
    changed: dict[int, dict[int, Packed]] = {ref // BLOCK: {} for ref in removed}
    for ref, packed in added.items():
        changed.setdefault(ref // BLOCK, {})[ref] = packed
    for number, new in changed.items():
        block = block_of(new)
        for name, old in stored_block(connection, number).items():
            refs = np.append(_numbers(old, "ref"), _numbers(block[name], "ref"))
            stays = np.append(~np.isin(refs[: len(old)], gone), np.ones(len(block[name]), dtype=bool))
            order = np.argsort(refs, kind="stable")
            block[name] = pa.concat_tables([old, block[name]]).take(_column(order[stays[order]]))
        store_block(connection, number, block)


def retime(connection: Connection, times: Mapping[int, int]) -> None:
    """Give these hands, by ref, other times."""
    for number, group in groupby(sorted(times), lambda ref: ref // BLOCK):
        refs, block = np.array(list(group)), stored_block(connection, number)
        for name, table in block.items():
            time, moved = _numbers(table, "time").copy(), np.isin(held := _numbers(table, "ref"), refs)
            time[moved] = np.array([times[ref] for ref in refs.tolist()])[refs.searchsorted(held[moved])]
            block[name] = table.set_column(table.column_names.index("time"), "time", _column(time))
        store_block(connection, number, block)


def holds(connection: Connection, number: int, hands: Mapping[int, Packed]) -> bool:
    """Say whether a block is exactly these hands."""
    row = connection.execute(select(blocks).where(blocks.c.block == number)).first()
    if row and row.digest != _digest([getattr(row, name) for name in TABLES]):
        return False
    return stored_block(connection, number) == (block_of(hands) if hands else {})


def block_of(hands: Mapping[int, Packed]) -> Block:
    """A step also has its `idx` in the hand, its `cell`, and as `result` the hand's all-in EV from there on.

    Its `depth` becomes a place in DEPTHS.
    """
    import pyarrow as pa

    refs = sorted(hands)
    packed = [hands[ref] for ref in refs]
    of_hand = {"ref": np.array(refs, dtype=np.int64), **_unpack([each.hand for each in packed], _HAND)}
    of_seat, of_step = _unpack([each.seats for each in packed], _SEAT), _unpack([each.steps for each in packed], _STEP)
    seated = of_hand["players"].astype(np.int64)
    decided = np.array([len(each.steps) // _STEP.itemsize for each in packed], dtype=np.int64)
    of_seat |= {name: column.repeat(seated) for name, column in of_hand.items()} | {"seat": _places(seated)}
    actor = (seated.cumsum() - seated).repeat(decided) + of_step["seat"]
    won = np.where(of_seat["settled"], (of_seat["net"] - of_seat["luck"]) / of_seat["big_blind"], np.nan)
    of_step |= {name: of_seat[name][actor] for name in ("ref", "kind", "time", "lot", "players", "player")}
    of_step |= {"idx": _places(decided), "result": (won[actor] + of_step.pop("invested")).astype(np.float32)}
    of_step |= {"cell": cells(of_step, of_seat["event"][actor] != 0), "depth": depth_groups(of_step["depth"])}
    del of_step["spr"], of_step["forced"], of_step["can_raise"]  # Only the cell needs these.
    tables = (
        pa.Table.from_arrays([*map(_column, columns.values())], [*columns]) for columns in (of_hand, of_seat, of_step)
    )
    block = dict(zip(TABLES, tables, strict=True))
    ids = [each.id.encode() for each in packed]
    parts = [None, pa.py_buffer(np.cumsum([0, *map(len, ids)], dtype=np.int32)), pa.py_buffer(b"".join(ids))]
    return block | {"hands": block["hands"].append_column("id", pa.Array.from_buffers(pa.string(), len(ids), parts))}


def row_groups(name: str, table: "pa.Table") -> Iterator["pa.Table"]:
    """Divide a table into the parts that a query can skip. Most questions are about one street."""
    if name != "steps":
        yield table
        return
    street = _numbers(table, "street")
    for number in np.unique(street):
        yield table.filter(_column(street == number))


def decoded(data: bytes) -> "pa.Table":
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    return ParquetFile(pa.BufferReader(data)).read(use_threads=False)


def stored_block(connection: Connection, number: int) -> Block:
    row = connection.execute(select(blocks).where(blocks.c.block == number)).first()
    return {name: decoded(getattr(row, name)) for name in TABLES} if row else {}


def store_block(connection: Connection, number: int, block: Block) -> None:
    import pyarrow as pa
    from pyarrow.parquet import write_table

    connection.execute(delete(blocks).where(blocks.c.block == number))
    if len(block["hands"]):
        files = []
        for name in TABLES:
            sink = pa.BufferOutputStream()
            write_table(block[name], sink, compression="zstd", use_dictionary=False, write_statistics=False)
            files.append(sink.getvalue().to_pybytes())
        insert_rows(connection, blocks, [(number, _digest(files), *files)])


def _digest(files: list[bytes]) -> str:
    return blake2b(b"".join(files), digest_size=10).hexdigest()


def _unpack(packed: list[bytes], record: np.dtype[Any]) -> dict[str, Array]:
    records = np.frombuffer(b"".join(packed), record)
    return {name: records[name] for name in record.names or ()}


def _places(counts: Array) -> Array:
    """Count from 0 within each run of these lengths."""
    return np.asarray(np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts), dtype=np.int32)


def _column(values: Array) -> "pa.Array":
    """Arrow's own conversions load pandas, which takes longer than a small import does."""
    import pyarrow as pa

    known = pa.py_buffer(np.packbits(~np.isnan(values), bitorder="little")) if values.dtype.kind == "f" else None
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values.copy()
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [known, pa.py_buffer(data)])


def _numbers(table: "pa.Table", name: str) -> Array:
    return np.concatenate([np.zeros(0, dtype=np.int64), *map(np.from_dlpack, table[name].chunks)])
