"""Running a kernel as plain Python, which on a small table is quicker than compiling it.

Nobody knows how much work a kernel will get. So it is interpreted until that has cost as much as
compiling would, which at worst doubles the wait. A call that is cut short is undone.

A kernel must give the same answers both ways. Where numpy's small integers overflow and numba's do
not, numpy raises an error, and the kernel is compiled. Arithmetic that is meant to wrap around is
written as a ufunc such as `np.multiply`, which raises none. The tests compare the two ways.
"""

import functools
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numpy as np

from roughsets._clock import interpretations

_SECONDS_TO_COMPILE = 0.2  # each function, whatever its size
_MOST_CELLS = 2**17  # of all arguments; one pass over more would take longer than that


class GivingUp(Exception):
    """The kernel is to be compiled. Its arguments are as they were."""


class _Thread(threading.local):
    #: The interpreter of the kernel that this thread has called from outside, if any.
    running: "Interpreter | None" = None
    deadline = 0.0
    #: How often the present work will be done. Its time counts as often.
    repeats: float = 1


_thread = _Thread()


@contextmanager
def repeated(times: float) -> Iterator[None]:
    """Say that this thread does like work so many times, so that compiling pays sooner.

    With infinity nothing is interpreted. Work that threads share needs that: to undo a call would
    also undo the others' work.
    """
    before, _thread.repeats = _thread.repeats, _thread.repeats * times
    try:
        yield
    finally:
        _thread.repeats = before


class Interpreter:
    """Runs one kernel as plain Python, and keeps count of the time."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.has_given_up = bool(os.environ.get("ROUGHSETS_COMPILE"))
        self._seconds_used = 0.0
        self._callees: set[Interpreter] = set()

    @functools.cached_property
    def _watched(self) -> Callable[..., Any]:
        """The function, with a look at the clock before each loop."""
        return FunctionType(self._function.__code__, self._function.__globals__ | {"range": _range})

    def _seconds_left(self) -> float:
        to_compile = _SECONDS_TO_COMPILE * (1 + len(self._callees))
        return to_compile / _thread.repeats - self._seconds_used

    @staticmethod
    def is_running() -> bool:
        """Say whether this thread is within a kernel that it interprets."""
        return _thread.running is not None

    def run(self, arguments: tuple[Any, ...]) -> Any:
        """Return the kernel's result, or raise `GivingUp`."""
        arrays = list(_arrays_in(arguments))
        is_small = sum(each.size for each in arrays) <= _MOST_CELLS
        if not (is_small and self._seconds_left() > 0):
            self.has_given_up = True
            raise GivingUp
        before = [(each, each.copy()) for each in arrays if each.flags.writeable]
        started = time.perf_counter()
        _thread.running, _thread.deadline = self, started + self._seconds_left()
        try:
            with np.errstate(all="ignore", over="raise"):
                return _as_numba_returns(self._watched(*arguments))
        except Exception as error:  # the compiled kernel raises again what is its own
            for array, content in before:
                array[...] = content
            self.has_given_up = True
            raise GivingUp from error
        finally:
            _thread.running, seconds = None, time.perf_counter() - started
            self._seconds_used += seconds
            interpretations[0] += seconds

    def run_as_callee(self, arguments: tuple[Any, ...]) -> Any:
        """Run within another kernel, which gets more time for each function that it calls."""
        assert _thread.running is not None
        if self not in _thread.running._callees:
            _thread.running._callees.add(self)
            _thread.deadline += _SECONDS_TO_COMPILE / _thread.repeats
        return self._watched(*arguments)


def _range(*ends: Any) -> range:
    if time.perf_counter() > _thread.deadline:
        raise GivingUp
    return range(*ends)


def _arrays_in(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for each in arguments:
        if isinstance(each, tuple):
            yield from _arrays_in(each)
        elif isinstance(each, np.ndarray):
            yield each


def _as_numba_returns(result: Any) -> Any:
    """Turn numpy's numbers into Python's."""
    if type(result) is tuple:
        return tuple(map(_as_numba_returns, result))
    return result.item() if isinstance(result, np.generic) else result
