"""Intervals of equal width."""

import numpy as np

from roughsets.partitions import SortedCounts


def cuts(counts: SortedCounts, bins: int = 5) -> list[float]:
    """Cut the range of the finite values into `bins` equal parts. Blind to the decision."""
    values = np.append(counts.values, [] if counts.tops is None else counts.tops[-1])
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return counts.cuts_at(np.arange(1, len(counts.values))[: bins - 1])
    low, high = float(values[0]), float(values[-1])
    edges = (
        low * (1 - step / bins) + high * (step / bins) for step in range(1, bins)
    )  # no overflow
    tidy = ((float(f"{edge:.15g}"), edge) for edge in edges)
    return [
        short if low < short < high else max(low, min(edge, np.nextafter(high, low)))
        for short, edge in tidy
    ]
