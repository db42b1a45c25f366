"""The clock of time limits. It stands still while kernels compile, or run as plain Python."""

import math
import numbers
import time

from roughsets.errors import RoughSetsError

#: The seconds of each compilation so far.
compilations: list[float] = []
#: One number: the seconds of all calls that were interpreted.
interpretations = [0.0]


def now() -> float:
    """Return the seconds since some fixed moment."""
    return time.monotonic() - sum(compilations) - interpretations[0]


def deadline_after(time_limit: float | None) -> float:
    """Return the time at which a limit in seconds passes."""
    if time_limit is None:
        return math.inf
    if not (isinstance(time_limit, numbers.Real) and time_limit >= 0):
        raise RoughSetsError(f"time_limit is a number of seconds, or None, not {time_limit!r}.")
    return now() + time_limit
