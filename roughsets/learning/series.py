"""Successive rows that resemble each other, as in a series in time or in unnamed visits.

If both a column and the decision change slowly, they seem related by chance far more often than
the number of rows suggests [1]_.

References
----------
.. [1] G. U. Yule, Why Do We Sometimes Get Nonsense-Correlations between Time-Series?, 1926.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array

#: Under this correlation of neighbours, chance does little more than in independent rows.
_RESEMBLING = 0.2
#: Columns wander if they have these correlations with the next row, and with one further on.
_WANDERING = 2 / 3, 1 / 3
_LEVEL = 0.01
#: So many columns and classes are looked at, which bounds the work.
_MOST_COLUMNS, _MOST_CLASSES = 30, 10
#: The past of a series is summed up by its means over so many of the last rows.
_SPANS = 1, 2, 8, 32


class Neighbours(NamedTuple):
    """What the order of the rows says of some chosen columns."""

    #: Whether successive rows resemble each other in their decision, and in one of the columns.
    resemble: bool = False
    #: Whether that could explain all that the columns seem to tell.
    may_mislead: bool = False


def neighbours_in(
    values: Any, rows: Array, labels: Array, chosen: Sequence[int], *, are_classes: bool = True
) -> Neighbours:
    """Judge the `chosen` columns of an array or a scipy matrix, on rising `rows` with `labels`."""
    chosen = list(chosen)[:_MOST_COLUMNS]
    if not chosen or not _changes_slowly(labels, are_classes):
        return Neighbours()
    others = [j for j in range(min(values.shape[1], _MOST_COLUMNS)) if j not in chosen]
    cells = values[:, chosen + others][rows]
    cells = cells if isinstance(cells, np.ndarray) else cells.toarray()
    columns = np.array([np.unique(each, return_inverse=True)[1] for each in cells.T])
    classes = np.unique(labels, return_inverse=True)[1] if are_classes else np.zeros_like(rows)
    # Equal rows that stand together say nothing of the order. Copies are judged elsewhere.
    is_new = np.append(True, np.diff(columns).any(axis=0))
    near, far = _correlations(columns[:, is_new], classes[is_new])
    # A sorted table's slow trends are in both correlations alike.
    bar = max(_RESEMBLING, 3 * math.sqrt(2 / is_new.sum()))  # three standard errors
    resemble = (near - far > bar * (1 - far))[: len(chosen)]
    if 2 * resemble.sum() < len(chosen):
        return Neighbours(bool(resemble.any()))
    sizes = np.bincount(classes)
    wander = all(np.median([near, far], axis=1) > _WANDERING)
    if are_classes and not wander and np.count_nonzero(np.diff(classes)) <= 2 * len(sizes):
        return Neighbours(True)  # the table is sorted by class, in one or two rounds
    decisions = [classes == each for each in _largest(sizes)] if are_classes else [labels]
    tests = (
        [_scores_beyond_the_past] if wander else [_scores_of_fewer_rows, _scores_beyond_the_past]
    )
    least = -NormalDist().inv_cdf(_LEVEL / (4 * values.shape[1] * len(decisions) * len(tests)))
    scores = (
        score
        for column in columns
        for shape in (column - column.mean(), np.abs(column - column.mean()))
        for decision in decisions
        for test in tests
        for score in test(shape - shape.mean(), decision - decision.mean())
    )
    return Neighbours(True, may_mislead=not any(abs(score) > least for score in scores))


def _changes_slowly(labels: Array, are_classes: bool) -> bool:
    """Say whether successive decisions are more alike than chance makes them."""
    if are_classes:
        by_chance = 1 - np.square(np.bincount(labels) / len(labels)).sum()
        steps = np.count_nonzero(np.diff(labels))
    else:
        by_chance, steps = 2 * labels.var(), np.square(np.diff(labels.astype(float))).sum()
    return bool(steps < by_chance * (len(labels) - 3 * math.sqrt(len(labels))))


def _largest(sizes: Array) -> Array:
    """Return the largest classes. Of two, one says all."""
    return np.argsort(-sizes, kind="stable")[: _MOST_CLASSES if len(sizes) > 2 else 1]


def _correlations(columns: Array, classes: Array) -> Array:
    """Return each column's correlation within a class, with the next row and with one further on.

    A column by which the table is sorted counts as the others do: if they resemble, it is the time.
    """
    sizes = np.bincount(classes).clip(1)
    within = np.array([each - (np.bincount(classes, each) / sizes)[classes] for each in columns])
    found = np.zeros((2, len(columns)))
    for correlations, lag in zip(found, (1, math.isqrt(len(classes))), strict=True):
        if (is_pair := classes[lag:] == classes[:-lag]).any():
            steps = (within[:, lag:] - within[:, :-lag])[:, is_pair]
            correlations[:] = 1 - np.square(steps).mean(axis=1) / (2 * within.var(axis=1) + 1e-9)
    is_key = _sort_keys(np.vstack([classes, columns]))[1:]
    found[:, is_key] = 0 if is_key.all() else np.median(found[:, ~is_key], axis=1, keepdims=True)
    return found


def _sort_keys(columns: Array) -> Array:
    """Flag the columns by which the rows are sorted, each within the runs of the ones before."""
    steps = np.diff(columns)
    is_key, is_break = np.zeros(len(columns), np.bool_), np.zeros(steps.shape[1], np.bool_)
    for j in np.argsort(np.count_nonzero(steps, axis=1), kind="stable"):
        inner, n_values = steps[j, ~is_break], columns[j].max() + 1
        is_monotone = inner.min(initial=0) == 0 or inner.max(initial=0) == 0
        # A few symbols may be sorted in any order. Each of their values then has a single run.
        runs = np.append(0, is_break.cumsum())
        n_cells = len(np.unique(runs * n_values + columns[j]))
        is_gathered = n_cells == runs[-1] + 1 + np.count_nonzero(inner)
        is_few = n_values**2 <= len(runs) / (runs[-1] + 1) or n_values <= _MOST_CLASSES
        if (inner.any() and (is_monotone or (is_gathered and is_few))) or n_values == 1:
            is_key[j] = True
            is_break |= steps[j] != 0
    return is_key


def _scores_of_fewer_rows(column: Array, decision: Array) -> Iterator[float]:
    """Yield the z score of a correlation, from as many independent rows as these amount to.

    As in Bartlett's formula, but for the two series changing together, as between patients.
    """
    residuals = column - decision * (column @ decision) / (decision @ decision)
    spectra = np.abs(np.fft.rfft([residuals, decision], 2 * len(column))) ** 2
    covariances = np.fft.irfft(spectra)[:, : len(column)]
    by_lag = (covariances / covariances[:, :1].clip(1e-9)).min(axis=0)
    rows_in_one = max(2 * by_lag[: np.argmax(by_lag <= 0)].sum() - 1, 1)
    unexplained = (residuals @ residuals + 1e-9) / (column @ column + 1e-9)
    yield math.sqrt(max(len(column) / rows_in_one - 2, 0) * max(-math.log(unexplained), 0))


def _scores_beyond_the_past(first: Array, second: Array) -> Iterator[float]:
    """Yield three z scores of association, which hold however slowly the two series change.

    What is new in a row, given the series' own past, is uncorrelated with the other rows. It is
    compared with the level of the other series, or with what is new in that [1]_.

    References
    ----------
    .. [1] L. D. Haugh, Checking the Independence of Two Covariance-Stationary Time Series, 1976.
    """
    both = np.column_stack([first, second])
    sums = np.vstack([[0, 0], both.cumsum(axis=0)])
    rows = np.arange(1, len(both))
    means = [(sums[rows] - sums[(rows - n).clip(0)]) / rows.clip(max=n)[:, None] for n in _SPANS]
    given_each = []
    for past in np.transpose(means):
        past = np.column_stack([np.ones(len(rows)), past])
        given_each.append(both[1:] - past @ np.linalg.lstsq(past, both[1:], rcond=None)[0])
    given_first, given_second = given_each
    innovations = given_first[:, 0] * given_second[:, 1]
    for products in innovations, given_first.prod(axis=1), given_second.prod(axis=1):
        # Any likeness that is left shows in how much the sums of short runs vary.
        by_run = np.add.reduceat(products - products.mean(), rows[:: math.isqrt(len(rows))] - 1)
        yield float(products.sum() / max(*map(np.linalg.norm, (products, by_run)), 1e-9))
