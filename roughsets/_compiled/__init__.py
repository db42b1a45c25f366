"""Kernels, which are the inner loops, and running them on all cores."""

from typing import Any

from numpy.typing import NDArray

from roughsets._compiled.interpreting import repeated
from roughsets._compiled.kernels import kernel
from roughsets._compiled.threads import (
    ahead,
    in_parallel,
    map_in_parallel,
    one_blas_thread,
    thread_count,
)

Array = NDArray[Any]

__all__ = [
    "Array",
    "ahead",
    "in_parallel",
    "kernel",
    "map_in_parallel",
    "one_blas_thread",
    "repeated",
    "thread_count",
]
