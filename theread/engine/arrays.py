"""The types that kernels work on: arrays, and records with named fields. This module needs only NumPy."""

from operator import itemgetter, setitem
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar, cast, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Weights: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.int8]
Records: TypeAlias = NDArray[np.void]
Array: TypeAlias = NDArray[Any]
Kind = TypeVar("Kind", bound="Record")

LANES = 16  # `lanes` works on so many numbers at once.

_SCALARS = {int: ("i8",), float: ("f8",), bool: ("?",)}


if TYPE_CHECKING:  # NumPy's stubs mark `void` as final, though NumPy's own `record` is a subclass of it.

    class _Void:
        def __getitem__(self, field: str) -> Any: ...
        def __setitem__(self, field: str, value: Any) -> None: ...
        def tobytes(self) -> bytes: ...

else:
    _Void = np.void


def _field(name: str) -> property:
    return property(itemgetter(name), lambda record, value: setitem(record, name, value))


class Record(_Void):
    """A subclass declares the fields of one element of a structured array, which a kernel gets by reference.

    A field is an `int`, a `float` or a `bool`, or is annotated with its NumPy type and shape, as in
    ``stacks: Annotated[Weights, "f8", 10]``. Inherited fields come first. `blank` makes one, and ``dtype`` an array.
    """

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        fields = {name: _SCALARS.get(hint) or get_args(hint)[1:] for name, hint in hints.items() if name != "dtype"}
        for name in fields:  # NumPy's own `record` takes ten times as long over an attribute.
            setattr(cls, name, _field(name))
        # NumPy reads a class's own `dtype` to make one whose elements are of that class, so it is set twice.
        cls.dtype = np.dtype([(name, *kind) for name, kind in fields.items()], align=True)
        cls.dtype = np.dtype((cls, cls.dtype))


def blank(kind: type[Kind]) -> Kind:
    """Make a record whose fields are all zero."""
    return cast(Kind, np.zeros(1, kind.dtype)[0])


def whole_lanes(count: int) -> int:
    return -(-count // LANES) * LANES


def aligned_zeros(count: int) -> Floats:
    """Make an array in which no group of LANES numbers straddles two cache lines."""
    spare = np.zeros(count + LANES, dtype=np.float32)
    start = -spare.ctypes.data % (4 * LANES) // 4
    return spare[start : start + count]
