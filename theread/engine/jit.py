"""The one way that this project compiles a function: serial, without the GIL, and cached on disk.

numba is loaded when a kernel is first called, so a command that calls none starts without it.

numba gives a function a wrapper that unpacks Python's arguments, and compiles that again with each caller. So only a
`kernel` has one. A `subroutine` or an `inlined` function is compiled for other kernels, and Python runs it as written.

Two habits cost seconds of compiling each, and a plain loop avoids both: assigning one array to a slice of another, and
an outer loop of constant length, which is unrolled with all that is inside it.
"""

import inspect
import zlib
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from theread.progress import announce_compiling

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return cast(Function, _Compiled(function))


def subroutine(function: Function) -> Function:
    return cast(Function, _Compiled(function, no_cpython_wrapper=True))


def borrowing(function: Function) -> Function:
    """Compile a subroutine that makes no array. It counts no references, which in a short call is half of the time."""
    return cast(Function, _Compiled(function, no_cpython_wrapper=True, _nrt=False))


def inlined(function: Function) -> Function:
    """Compile a small function that is copied into its callers' loops."""
    return cast(Function, _Compiled(function, no_cpython_wrapper=True, forceinline=True))


class _Compiled:
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self.function, self.options = function, options

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments) if self.options else self.dispatcher(*arguments)

    @cached_property
    def dispatcher(self) -> Any:
        numba = _numba()
        # numba names a cache file after the function, and checks only that function's own source file.
        self.function.__qualname__ = f"{self.function.__name__}_{self.fingerprint:08x}"
        settings = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **self.options}
        try:
            dispatcher = numba.njit(cache=True, **settings)(self.function)
        except RuntimeError:  # Neither the install nor the user's cache folder can be written.
            dispatcher = numba.njit(**settings)(self.function)
        # Left alone, numba compiles a function again for each constant that a kernel passes to it.
        for_types = dispatcher.get_call_template
        dispatcher.get_call_template = lambda types, named: for_types(tuple(map(numba.types.unliteral, types)), named)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when it meets the function in a kernel."""
        return _numba().typeof(self.dispatcher)

    @cached_property
    def fingerprint(self) -> int:
        """Give a checksum of the options, the other functions and the constants that get compiled into this one."""
        checksum = zlib.crc32(repr(self.options).encode())
        for name in self.function.__code__.co_names:
            used = self.function.__globals__.get(name)
            if isinstance(used, _Compiled) and used is not self:
                source = _source_checksum(inspect.getfile(used.function))
                checksum = zlib.crc32(f"{name} {used.fingerprint} {source}".encode(), checksum)
            elif (defined := getattr(used, "_defn", None)) is not None:  # It is an operation of `lanes`.
                checksum = zlib.crc32(str(_source_checksum(inspect.getfile(defined))).encode(), checksum)
            elif isinstance(used, np.ndarray | np.generic):
                checksum = zlib.crc32(used.tobytes(), checksum)
            elif isinstance(used, int | float | tuple | np.dtype):
                checksum = zlib.crc32(repr(used).encode(), checksum)
        return checksum


@cache
def _source_checksum(path: str) -> int:
    return zlib.crc32(Path(path).read_bytes())


@cache
def _numba() -> Any:
    import numba
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, compiling: Any) -> None:
            announce_compiling(compiling.data["dispatcher"].py_func.__module__)

        def on_end(self, compiling: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
    return numba
