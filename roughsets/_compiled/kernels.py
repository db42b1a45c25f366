"""Compiling a kernel, once it has proved to be worth that."""

import functools
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import typeof_impl

from roughsets._clock import compilations
from roughsets._compiled.cache import CodeFiles
from roughsets._compiled.interpreting import GivingUp, Interpreter

F = TypeVar("F", bound=Callable[..., Any])

#: For each module that has kernels, a checksum of its source and of what it imports for them.
_checksums: dict[str, int] = {}


def kernel(function: F) -> F:
    """Run `function` as plain Python while that is quicker than compiling it, and then compile it.

    The machine code is kept on disk where that is possible. If it is there, it is used at once.
    """
    # That code holds the kernel's callees and constants, so a change in those must outdate it.
    checksum = _imported_checksum(function)
    with suppress(OSError):  # a bundled program has no source files, and none can change
        checksum = zlib.crc32(Path(function.__code__.co_filename).read_bytes(), checksum)
    _checksums[function.__module__] = checksum
    return cast(F, _Kernel(function, checksum))


def _imported_checksum(function: Callable[..., Any]) -> int:
    """Sum up the numbers that a function can see, and the other modules of kernels."""
    seen: list[object] = []
    for value in function.__globals__.values():
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        if isinstance(value, Number):
            seen.append(value)
        elif home in _checksums and home != function.__module__:
            seen.append(_checksums[home])
    return zlib.crc32(repr(seen).encode())


class _Kernel:
    def __init__(self, function: Callable[..., Any], checksum: int) -> None:
        self._function, self._checksum = function, checksum
        self._interpreter = Interpreter(function)
        self.__module__, self.__doc__ = function.__module__, function.__doc__

    def _dispatcher(self, **options: bool) -> Any:
        options |= {"nogil": True, "no_cfunc_wrapper": True}
        return numba.njit(self._function, error_model="numpy", **options)

    @functools.cached_property
    def as_callee(self) -> Any:
        """The form that only kernels call, which compiles quicker for lack of a wrapper."""
        return self._dispatcher(no_cpython_wrapper=True)

    @functools.cached_property
    def compiled(self) -> Any:
        """The form that Python calls. It compiles or loads its code for each type of argument."""
        try:
            dispatcher = self._dispatcher(cache=True)
        except (RuntimeError, OSError):  # no folder is writable
            return self._dispatcher()
        files = CodeFiles.serving(dispatcher, self._checksum)
        self._interpreter.has_given_up |= files.exist()
        return dispatcher

    def __call__(self, *arguments: Any) -> Any:
        if Interpreter.is_running():
            return self._interpreter.run_as_callee(arguments)
        compiled = self.compiled
        if not self._interpreter.has_given_up:
            with suppress(GivingUp):
                return self._interpreter.run(arguments)
        try:
            return compiled(*arguments)
        except SystemError as error:
            # To return an array, numba calls Python, and wraps a Ctrl-C that was waiting for that.
            cause: BaseException = error
            while isinstance(cause, SystemError) and cause.__cause__:
                cause = cause.__cause__
            raise cause from None


@typeof_impl.register(_Kernel)  # type: ignore[untyped-decorator]
def _as_callee(callee: _Kernel, context: Any) -> Any:
    """Let kernels call each other. A callee needs no cache, since its caller's code holds it."""
    return numba.typeof(callee.as_callee)


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    """Says once why the first call is slow, and stops the clock of time limits meanwhile."""

    told = False
    depth = 0  # a kernel's compilation holds those of its callees
    started = 0.0

    def on_start(self, compilation: Any) -> None:
        if not self.depth:
            self.started = time.monotonic()
        self.depth += 1
        module = compilation.data["dispatcher"].py_func.__module__
        if not self.told and str(module).startswith("roughsets."):
            self.told = True
            print("roughsets: compiling kernels for this machine (first use).", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        self.depth -= 1
        if not self.depth:
            compilations.append(time.monotonic() - self.started)


event.register("numba:compile", _CompilationNotice())
