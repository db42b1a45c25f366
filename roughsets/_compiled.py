"""Compiling kernels, and running them on all cores."""

import functools
import os
import sys
import threading
import time
import traceback
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice, pairwise, starmap
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import typeof_impl
from numpy.typing import NDArray

from roughsets._clock import compilations

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Item = TypeVar("Item")

# In simple steps, such as reading one code.
_WORTH_THREADS = 300_000
_WORTH_A_CALL = 100_000
_LONGEST_CALL = 100_000_000  # short enough for Ctrl-C

#: For each module that has kernels, a checksum of its source and of what it imports for them.
_checksums: dict[str, int] = {}
_blas_limits: list[Any] = []
_blas_lock = threading.Lock()


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the machine code on disk where that is possible."""
    # A kernel's machine code holds its callees and constants, but numba watches only its own
    # file. It names the cache files after the function, so a new name makes it compile afresh.
    imported = _imported_checksum(function)
    function.__qualname__ += f"_{imported:08x}"
    with suppress(OSError):  # a bundled program has no source files, and none can change
        source = Path(function.__code__.co_filename).read_bytes()
        _checksums[function.__module__] = zlib.crc32(source, imported)
    return cast(F, _Kernel(function))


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
    """A compiled function that does without its cache when that is damaged or cannot be written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.__module__, self.__doc__ = function.__module__, function.__doc__

    def _compile(self, **options: bool) -> Any:
        options |= {"nogil": True, "no_cfunc_wrapper": True}
        return numba.njit(self._function, error_model="numpy", **options)

    @functools.cached_property
    def as_callee(self) -> Any:
        """The form that only kernels call, which compiles quicker for lack of a wrapper."""
        return self._compile(no_cpython_wrapper=True)

    @functools.cached_property
    def uncached(self) -> Any:
        return self._compile(cache=False)

    @functools.cached_property
    def _cached(self) -> Any:
        try:
            return self._compile(cache=True)
        except (RuntimeError, OSError):  # no folder is writable
            return self.uncached

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self._cached(*arguments)
        except Exception as error:  # unpickling a damaged file can raise anything
            if not _is_from_numba(error):
                raise  # the kernel has started, and may have changed its arguments
        self._cached = self.uncached
        with suppress(RuntimeError, OSError):
            self._compile(cache=True).recompile()  # empties the cache, for the next run to refill
        return self.uncached(*arguments)


@typeof_impl.register(_Kernel)  # type: ignore[untyped-decorator]
def _as_callee(callee: _Kernel, context: Any) -> Any:
    """Let kernels call each other. A callee needs no cache, since its caller's code holds it."""
    return numba.typeof(callee.as_callee)


def _is_from_numba(error: Exception) -> bool:
    """Say whether an error arose in loading, compiling or saving, rather than in machine code."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__", "").startswith("numba.") for frame, _ in frames)


def thread_count() -> int:
    """Return the cores that this process may use, or ``NUMBA_NUM_THREADS``."""
    return int(numba.config.NUMBA_NUM_THREADS)


def in_parallel(task: Callable[[slice], T], count: int, cost: float) -> list[T]:
    """Run `task` on slices that cover ``range(count)``, where an item takes `cost` steps.

    Plain threads rather than numba's ``parallel=True``, which kills forked children.
    """
    work = count * cost
    if count < 2 or work < _WORTH_THREADS:
        return [task(slice(0, count))]
    threads = thread_count()
    pieces = min(count, threads * (1 + int(work // (threads * _LONGEST_CALL))))
    edges = [count * piece // pieces for piece in range(pieces + 1)]
    waiting = enumerate(list(starmap(slice, pairwise(edges))))
    results: dict[int, T] = {}

    def work_on() -> None:
        try:
            for place, part in waiting:
                results[place] = task(part)
        finally:
            list(waiting)  # after an error or Ctrl-C, the others stop too

    helpers = [_pool().submit(work_on) for _ in range(threads - 1)]
    work_on()
    for helper in helpers:
        if not helper.cancel():  # one that has not started may wait behind our own caller
            helper.result()
    return [results[place] for place in range(pieces)]


@functools.cache
def _pool() -> ThreadPoolExecutor:
    """Keep the threads: starting them takes longer than many a kernel."""
    return ThreadPoolExecutor(thread_count(), "roughsets")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep numpy to one thread. Waiting for more small products, its own would starve our kernels.

    The limit holds for the whole process, so only the first caller sets it, and the last lifts it.
    """
    with _blas_lock:
        _blas_limits.append(_blas_limits[0] if _blas_limits else _blas().limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            limit = _blas_limits.pop()
            if not _blas_limits:
                limit.restore_original_limits()


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Yield the items, and from the third on make each on another core while the last is used."""
    started = threading.Event()

    def make() -> list[T]:
        started.set()
        return list(islice(items, 1))

    yield from islice(items, 2 if thread_count() > 1 else None)  # quick searches end by then
    coming = make()
    while coming:
        started.clear()
        future = _pool().submit(make)
        started.wait(0.001)  # or the caller would keep the GIL until it is done with this one
        yield coming[0]
        coming = make() if future.cancel() else future.result()


def map_in_parallel(function: Callable[[Item], T], items: Sequence[Item], cost: float) -> list[T]:
    """Call a Python function on each item. Quick calls stay on one thread: they hold the GIL."""
    if cost < _WORTH_A_CALL:
        cost = 0
    batches = in_parallel(lambda batch: list(map(function, items[batch])), len(items), cost)
    return [result for batch in batches for result in batch]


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
