"""Sharing work among the cores."""

import functools
import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice, pairwise, starmap
from typing import Any, TypeVar

import numba

from roughsets._compiled.interpreting import repeated

T = TypeVar("T")
Item = TypeVar("Item")

# In simple steps, such as reading one code.
_WORTH_THREADS = 300_000
_WORTH_A_CALL = 100_000
_LONGEST_CALL = 100_000_000  # short enough for Ctrl-C

_blas_limits: list[Any] = []
_blas_lock = threading.Lock()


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
            with repeated(math.inf):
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
