"""Successive rows that resemble each other, as in a series in time or in unnamed visits.

If both a column and the decision change slowly, they seem related by chance far more often than
the number of rows suggests [1]_.

References
----------
.. [1] G. U. Yule, Why Do We Sometimes Get Nonsense-Correlations between Time-Series?, 1926.
"""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.learning.serial_tests import any_is_related

#: Under this correlation of neighbours, chance does little more than in independent rows.
_RESEMBLING = 0.2
#: Columns wander if they have these correlations with the next row, and with one further on.
_WANDERING = 2 / 3, 1 / 3
#: So many columns and classes are looked at, which bounds the work.
_MOST_COLUMNS, _MOST_CLASSES = 30, 10
_FEW_SYMBOLS = 12


class Neighbours(NamedTuple):
    """What the order of the rows says of some chosen columns."""

    #: Whether successive rows resemble each other in their decision, and in one of the columns.
    resemble: bool = False
    #: Whether that could explain all that the columns seem to tell.
    may_mislead: bool = False


def neighbours_in(
    values: Any,
    rows: Array,
    labels: Array,
    chosen: Sequence[int],
    clocks: Collection[int] = (),
    *,
    are_classes: bool = True,
) -> Neighbours:
    """Judge the `chosen` columns of an array or a scipy matrix, on rising `rows` with `labels`.

    The `clocks` are the columns that tell the time.
    """
    chosen = list(chosen)[:_MOST_COLUMNS]
    if not chosen or not _changes_slowly(labels, are_classes):
        return Neighbours()
    others = [j for j in range(min(values.shape[1], _MOST_COLUMNS)) if j not in chosen]
    columns = _ranks(values[:, chosen + others][rows])
    classes = np.unique(labels, return_inverse=True)[1] if are_classes else np.zeros_like(rows)
    is_clock = np.isin(chosen + others, list(clocks))
    resemble, wander = _how_columns_change(columns, classes, is_clock)
    n_resembling = int(resemble[: len(chosen)].sum())
    if 2 * n_resembling < len(chosen):
        return Neighbours(n_resembling > 0)
    by_time = bool((resemble & is_clock).any())
    if are_classes and _is_sorted(classes, rounds=1 if by_time else 2) and not wander:
        return Neighbours(True)  # so few changes of class could show nothing beyond the order
    decisions = _indicators(classes) if are_classes else [labels]
    is_shown = any_is_related(columns, decisions, values.shape[1], wander=wander or by_time)
    return Neighbours(True, may_mislead=not is_shown)


def _changes_slowly(labels: Array, are_classes: bool) -> bool:
    """Say whether successive decisions are more alike than chance makes them."""
    steps = np.diff(labels.astype(np.float64))
    if are_classes:
        shares = np.bincount(labels) / len(labels)
        seen, by_chance = float(np.count_nonzero(steps)), 1 - shares @ shares
    else:
        seen, by_chance = float(steps @ steps), 2 * labels.var()
    return bool(seen < by_chance * (len(labels) - 3 * math.sqrt(len(labels))))


def _is_sorted(classes: Array, rounds: int = 2) -> bool:
    """Say whether the classes stand together, as in so many sorted tables one after the other."""
    return bool(np.count_nonzero(np.diff(classes)) <= rounds * (classes.max() + 1))


def _ranks(cells: Any) -> Array:
    dense = cells if isinstance(cells, np.ndarray) else cells.toarray()
    return np.array([np.unique(column, return_inverse=True)[1] for column in dense.T])


def _indicators(classes: Array) -> list[Array]:
    """Flag the rows of each of the largest classes. Of two classes, one says all."""
    by_size = np.argsort(-np.bincount(classes), kind="stable")
    return [classes == each for each in by_size[: _MOST_CLASSES if len(by_size) > 2 else 1]]


def _how_columns_change(columns: Array, classes: Array, is_clock: Array) -> tuple[Array, bool]:
    """Flag the columns in which successive rows resemble each other, and say if most wander."""
    # Equal rows that stand together say nothing of the order. Copies are judged elsewhere.
    is_new = np.append(True, np.diff(columns).any(axis=0))
    columns, classes = columns[:, is_new], classes[is_new]
    near, far = (_correlations(columns, classes, lag) for lag in (1, math.isqrt(len(classes))))
    # A column by which the rows are sorted counts as the others do, unless it tells the time.
    is_key = _sort_keys(np.vstack([classes, columns]))[1:]
    varies = columns.any(axis=1)
    for correlations in near, far:
        correlations[is_key] = 0 if is_key.all() else np.median(correlations[~is_key])
    bar = max(_RESEMBLING, 3 * math.sqrt(2 / len(classes)))  # or three standard errors
    is_time = is_key & is_clock & varies
    wander = all(np.median([near, far], axis=1) > _WANDERING)
    # Sorting gives other columns slow trends, which are as strong further on as in the next row.
    is_sorted = (is_key & varies & ~is_clock).any() or (classes.any() and _is_sorted(classes))
    trend = far if is_sorted else far.clip(max=0)
    return is_time | (near - trend > bar * (1 - trend)), bool(wander)


def _correlations(columns: Array, classes: Array, lag: int) -> Array:
    """Return each column's correlation between rows of one class that lie so far apart."""
    is_pair = classes[lag:] == classes[:-lag]
    if not is_pair.any():
        return np.zeros(len(columns))
    sizes = np.bincount(classes).clip(1)
    within = np.array([each - (np.bincount(classes, each) / sizes)[classes] for each in columns])
    steps = (within[:, lag:] - within[:, :-lag])[:, is_pair]
    correlations: Array = 1 - steps.var(axis=1) / (2 * within.var(axis=1) + 1e-9)
    return correlations


def _sort_keys(columns: Array) -> Array:
    """Flag the columns by which the rows are sorted, each within the runs of the slower ones."""
    changes = np.diff(columns) != 0
    is_key, is_break = ~changes.any(axis=1), np.zeros(changes.shape[1], np.bool_)
    for j in np.argsort(changes.sum(axis=1), kind="stable"):
        if (changes[j] & ~is_break).any() and _is_sorted_within(columns[j], is_break):
            is_key[j] = True
            is_break |= changes[j]
    flags: Array = is_key
    return flags


def _is_sorted_within(column: Array, is_break: Array) -> bool:
    """Say whether it only rises or only falls between the breaks; a few symbols, in any order."""
    steps, n_values = np.diff(column)[~is_break], column.max() + 1
    if steps.min() >= 0 or steps.max() <= 0:
        return True
    runs = np.append(0, is_break.cumsum())
    n_stretches = runs[-1] + 1 + np.count_nonzero(steps)
    return bool(
        n_values <= _FEW_SYMBOLS and len(np.unique(runs * n_values + column)) == n_stretches
    )
