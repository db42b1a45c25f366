"""Random numbers of our own."""

import numpy as np

_OURS = int.from_bytes(b"roughsets")


def random_stream(seed: int = 0) -> np.random.Generator:
    """Return a generator that no plain seed gives.

    Users make and shuffle their data with ``default_rng(0)``. A sample that drew the same numbers
    would follow their values.
    """
    return np.random.default_rng([seed, _OURS])
