"""Sixteen 32-bit numbers that a kernel works on at once, with `+`, `-`, `*` and `/`.

numba vectorises only long, plain loops, and the solvers' are neither. These operations are written as LLVM vectors,
which compile for any processor and give the same digits on each. Nothing checks an index. An array must be flat.
This module loads numba, so import it only from modules of kernels, and those only when they are about to run.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from theread.engine.arrays import LANES, Floats, Ints

_INDEX = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)  # type: ignore[no-untyped-call]


register_model(_LanesType)(_LanesModel)
_LANES = _LanesType()


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [place])


def _read(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)


def _write(builder: Any, address: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(address, _VECTOR.as_pointer()), align=4)


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, LANES), order))


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Four rounds of interleaving each row with the one eight below it turn a block of 16 by 16."""
    half = LANES // 2
    orders = [[start + lane // 2 + LANES * (lane % 2) for lane in range(LANES)] for start in (0, half)]
    for _ in range(4):
        rows = [_shuffle(builder, rows[row], rows[row + half], order) for row in range(half) for order in orders]
    return rows


def _load(_: Any, array: Any, place: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return _read(builder, _address(context, builder, array, *given))

    return _LANES(array, types.int64), build


def _store(_: Any, array: Any, place: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
        _write(builder, _address(context, builder, array, *given[:2]), given[2])

    return types.void(array, types.int64, _LANES), build


def _prefetch(_: Any, array: Any, place: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *given), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INDEX(0), _INDEX(3), _INDEX(1)])  # It is for reading, into every data cache.

    return types.void(array, types.int64), build


def _spread(_: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), given[0], _INDEX(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _LANES(types.float32), build


def _larger(_: Any, first: Any, second: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *given), *given)

    return _LANES(_LANES, _LANES), build


def _if_positive(_: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", given[0], ir.Constant(_VECTOR, None)), *given[1:])

    return _LANES(_LANES, _LANES, _LANES), build


def _total(_: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        sums = given[0]
        for step in (8, 4, 2, 1):
            sums = builder.fadd(sums, _shuffle(builder, sums, sums, [lane ^ step for lane in range(LANES)]))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_LANES), build


def _turning(into_lanes: bool) -> Callable[..., Any]:
    def typed(_: Any, array: Any, rows: Any, first: Any, column: Any, block: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
            numbers, starts, start, offset, place = given
            scattered, packed = [], []
            for lane in range(LANES):
                row = builder.load(_address(context, builder, rows, starts, builder.add(start, start.type(lane))))
                scattered.append(_address(context, builder, array, numbers, builder.add(row, offset)))
                packed.append(_address(context, builder, array, numbers, builder.add(place, place.type(LANES * lane))))
            sources, targets = (scattered, packed) if into_lanes else (packed, scattered)
            turned = _transposed(builder, [_read(builder, source) for source in sources])
            for target, vector in zip(targets, turned, strict=True):
                _write(builder, target, vector)

        return types.void(array, rows, types.int64, types.int64, types.int64), build

    return typed


def _define(operation: Callable[..., Any], instruction: str) -> None:
    def typed(_: Any, first: Any, second: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda context, builder, signature, given: getattr(builder, instruction)(*given)

    apply: Any = intrinsic(typed)

    def choose(a, b):  # type: ignore[no-untyped-def]  # numba wants the signature of the lambda.
        return (lambda a, b: apply(a, b)) if a == b == _LANES else None

    overload(operation)(choose)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)

if TYPE_CHECKING:

    class Lanes:
        def __add__(self, other: "Lanes") -> "Lanes": ...
        def __sub__(self, other: "Lanes") -> "Lanes": ...
        def __mul__(self, other: "Lanes") -> "Lanes": ...
        def __truediv__(self, other: "Lanes") -> "Lanes": ...

    def load(array: Floats, place: int) -> Lanes: ...
    def store(array: Floats, place: int, vector: Lanes) -> None: ...
    def prefetch(array: Floats, place: int) -> None:
        """Ask for a place to be fetched into the cache. It may lie outside the array."""

    def spread(number: Any) -> Lanes: ...
    def larger(first: Lanes, second: Lanes) -> Lanes: ...
    def if_positive(test: Lanes, then: Lanes, otherwise: Lanes) -> Lanes: ...
    def total(vector: Lanes) -> float: ...
    def rows_to_lanes(array: Floats, rows: Ints, first: int, column: int, block: int) -> None:
        """Take 16 columns of the 16 rows that start at ``rows[first:]``, and put them in turn at ``block``."""

    def lanes_to_rows(array: Floats, rows: Ints, first: int, column: int, block: int) -> None:
        """Do the reverse."""

else:
    load, store, spread, larger = intrinsic(_load), intrinsic(_store), intrinsic(_spread), intrinsic(_larger)
    if_positive, total, prefetch = intrinsic(_if_positive), intrinsic(_total), intrinsic(_prefetch)
    rows_to_lanes, lanes_to_rows = intrinsic(_turning(True)), intrinsic(_turning(False))
