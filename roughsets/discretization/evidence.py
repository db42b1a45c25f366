"""How well some rows' classes are explained by class rates of their own, in nats.

The rates have a Dirichlet prior about those of the whole attribute. With equal classes it is the
uniform prior of MODL [1]_. With a rare class, MODL would charge each interval for ruling out rates
that nobody expected.

References
----------
.. [1] M. Boullé, MODL: A Bayes Optimal Discretization Method for Continuous Attributes, 2006.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array, kernel

_MOST_ENTRIES = 2**17


class Prior(NamedTuple):
    """The classes' `weights` and then their sum, and log Γ(weight + count) of small counts."""

    weights: Array
    log_gammas: Array


@lru_cache(maxsize=4)  # attributes with no gaps share one
def prior_of(class_sizes: tuple[float, ...]) -> Prior:
    """Return the prior under which the rates vary as much, in sum, as those of equal classes do."""
    shares = np.array(class_sizes) / sum(class_sizes)
    strength = (len(shares) - 1) / (shares * (1 - shares)).sum()
    weights = np.append(shares, 1) * strength
    steps = np.log(
        weights[:, None] + np.arange(min(int(sum(class_sizes)), _MOST_ENTRIES // len(weights)))
    )
    first = list(map(math.lgamma, weights))
    return Prior(weights, np.column_stack([first, steps]).cumsum(axis=1))


@kernel
def _log_rising(log_gammas: Array, weight: Any, count: float) -> Any:
    if count < len(log_gammas) and count == np.floor(count):
        return log_gammas[np.int64(count)] - log_gammas[0]
    return math.lgamma(weight + count) - log_gammas[0]


@kernel
def log_chances(prior: Prior, counts: Array) -> Array:
    """Return the log probability of the classes in each row of class counts, in a given order."""
    chances, (weights, log_gammas) = np.zeros(len(counts)), prior
    for row in range(len(counts)):
        size = 0.0
        for label in range(counts.shape[1]):
            size += counts[row, label]
            chances[row] += _log_rising(log_gammas[label], weights[label], counts[row, label])
        chances[row] -= _log_rising(log_gammas[-1], weights[-1], size)
    return chances


@kernel
def score_intervals(prior: Prior, under: Array, columns: Array, scores: Array) -> None:
    """Add the log probability of the classes from boundary i to j to ``scores[j, i]``.

    `columns` is room for two numbers at each boundary.
    """
    (size, n_classes), (weights, log_gammas) = under.shape, prior
    counts, totals = columns[0, :size], columns[1, :size]
    for place in range(size):
        totals[place] = 0
    for label in range(n_classes):
        for place in range(size):
            counts[place] = under[place, label] - under[0, label]
            totals[place] += counts[place]
        _add_log_rising(log_gammas[label], weights[label], counts, 1.0, scores)
    _add_log_rising(log_gammas[n_classes], weights[n_classes], totals, -1.0, scores)


@kernel
def _add_log_rising(
    log_gammas: Array, weight: Any, under: Array, sign: float, scores: Array
) -> None:
    """Add `_log_rising` of each interval's count. Small whole counts get a loop with no test."""
    are_listed = under[-1] < len(log_gammas)
    for count in under:
        are_listed &= count == np.floor(count)
    for high in range(len(under)):
        row, top = scores[high], under[high]
        if are_listed:
            for low in range(np.uint64(high)):
                row[low] += sign * (log_gammas[np.uint32(top - under[low])] - log_gammas[0])
        else:
            for low in range(high):
                row[low] += sign * _log_rising(log_gammas, weight, top - under[low])


def least_evidence(evidence: Sequence[float]) -> float:
    """Return the evidence that an attribute needs, allowing for how many were tried.

    The k-th best of m attributes needs over log(m / k), and lets all better ones pass. That is
    the procedure of Benjamini and Hochberg, with Bayes factors in place of p-values [1]_.

    References
    ----------
    .. [1] R. Wang and A. Ramdas, False Discovery Rate Control with E-values, 2022.
    """
    falling = np.sort(evidence)[::-1]
    passing = falling[falling > np.log(len(falling) / np.arange(1, len(falling) + 1))]
    return float(passing.min(initial=math.inf))
