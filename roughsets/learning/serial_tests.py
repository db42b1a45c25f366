"""Tests of whether two series are related, which allow for their changing slowly.

References
----------
.. [1] M. S. Bartlett, Some Aspects of the Time-Correlation Problem in Regard to Tests of
   Significance, 1935.
.. [2] L. D. Haugh, Checking the Independence of Two Covariance-Stationary Time Series, 1976.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import NormalDist

import numpy as np

from roughsets._compiled import Array

_LEVEL = 0.01
#: The past of a series is summed up by its means over so many of the last rows.
_SPANS = 1, 2, 8, 32


def any_is_related(
    columns: Array, decisions: Sequence[Array], n_tried: int, *, wander: bool
) -> bool:
    """Say whether a column's level, or its distance from the middle, goes with a decision."""
    n_tests = n_tried * len(decisions) * 2 * 2  # of two shapes, and in two ways
    least = -NormalDist().inv_cdf(_LEVEL / 2 / n_tests)
    for column, decision in product(columns, decisions):
        for shape in column, np.abs(column - column.mean()):
            first, second = shape - shape.mean(), decision - decision.mean()
            scores = list(_scores_of_news(first, second))
            if not wander:  # or else its memory is too long to be measured
                scores.append(_score_of_fewer_rows(first, second))
            if max(map(abs, scores)) > least:
                return True
    return False


def _score_of_fewer_rows(column: Array, decision: Array) -> float:
    """Return the z score of the correlation, from as many independent rows as these amount to [1]_.

    The two may change at the same rows, as between patients, so the lesser of their correlations
    at a lag counts, where Bartlett has the product.
    """
    residuals = column - decision * (column @ decision) / (decision @ decision)
    spectra = np.abs(np.fft.rfft([residuals, decision], 2 * len(column))) ** 2
    covariances = np.fft.irfft(spectra)[:, : len(column)]
    by_lag = (covariances / covariances[:, :1].clip(1e-9)).min(axis=0)
    n_independent = len(column) / max(2 * by_lag[: np.argmax(by_lag <= 0)].sum() - 1, 1)
    unexplained = (residuals @ residuals + 1e-9) / (column @ column + 1e-9)
    return math.sqrt(max(n_independent - 2, 0) * max(-math.log(unexplained), 0))


def _scores_of_news(first: Array, second: Array) -> Iterator[float]:
    """Yield three z scores that hold however slowly the series change.

    What is new in a row, given the series' own past, is uncorrelated with the other rows. It is
    compared with the level of the other series, or with what is new in that [2]_.
    """
    both = np.column_stack([first, second])
    given_first, given_second = _beyond_the_past(both, first), _beyond_the_past(both, second)
    both_new = given_first[:, 0] * given_second[:, 1]
    for products in both_new, given_first.prod(axis=1), given_second.prod(axis=1):
        # Any likeness that is left shows in how much the sums of short runs vary.
        starts = np.arange(0, len(products), math.isqrt(len(products)))
        by_run = np.add.reduceat(products - products.mean(), starts)
        yield float(products.sum() / max(np.linalg.norm(products), np.linalg.norm(by_run), 1e-9))


def _beyond_the_past(columns: Array, series: Array) -> Array:
    """Return, from the second row on, what the past of a series leaves of some columns."""
    sums, rows = np.append(0, series.cumsum()), np.arange(1, len(series))
    means = [(sums[rows] - sums[(rows - span).clip(0)]) / rows.clip(max=span) for span in _SPANS]
    past = np.column_stack([np.ones(len(rows)), *means])
    residuals: Array = columns[1:] - past @ np.linalg.lstsq(past, columns[1:], rcond=None)[0]
    return residuals
