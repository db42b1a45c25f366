"""How large an input may be. A few bytes can declare far more than any machine holds."""

from roughsets.errors import RoughSetsError

LIMITS = {
    "columns": 1_000_000,
    "bytes once unpacked": 2**31,
    "cells once unpacked": 1_000_000_000,
    "cells in a sparse or MATLAB file": 500_000_000,
    "cells in a sheet": 50_000_000,
}


def check_limit(what: str, count: int) -> None:
    """Refuse an input that has too many of something."""
    if count > LIMITS[what]:
        raise RoughSetsError(
            f"It has over {LIMITS[what]:,} {what}, which is the limit. Save a part of it, or load"
            " it yourself and pass the frame to DecisionTable."
        )
