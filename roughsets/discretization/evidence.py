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
from typing import NamedTuple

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
def _log_rising(prior: Prior, label: int, count: float) -> float:
    if count < prior.log_gammas.shape[1] and count == int(count):
        return float(prior.log_gammas[label, int(count)] - prior.log_gammas[label, 0])
    return float(math.lgamma(prior.weights[label] + count) - prior.log_gammas[label, 0])


@kernel
def log_chances(prior: Prior, counts: Array) -> Array:
    """Return the log probability of the classes in each row of class counts, in a given order."""
    chances = np.zeros(len(counts))
    for row in range(len(counts)):
        size = 0.0
        for label in range(counts.shape[1]):
            size += counts[row, label]
            chances[row] += _log_rising(prior, label, counts[row, label])
        chances[row] -= _log_rising(prior, counts.shape[1], size)
    return chances


@kernel
def interval_scores(prior: Prior, under: Array, costs: Array, room: Array) -> Array:
    """Score the rows from boundary i to j at ``[j, i]``, less the cost of a cut at i.

    An interval is impossible unless `room` rises by 1 over it.
    """
    size, n_classes = under.shape
    scores = np.empty((size, size))
    for high in range(size):
        for low in range(high):
            rows = 0.0
            score = -costs[low]
            for label in range(n_classes):
                count = under[high, label] - under[low, label]
                rows += count
                score += _log_rising(prior, label, count)
            score -= _log_rising(prior, n_classes, rows)
            scores[high, low] = score if room[high] - room[low] >= 1 else -np.inf
    return scores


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
