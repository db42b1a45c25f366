"""A table as the array of numbers that a scikit-learn estimator takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.schema import Column
from roughsets.tables import DecisionTable, are_observations_stated, observations_of

_MOST_INDICATORS = 100


def numbers_of(column: Column) -> Array:
    """Return measurements as floats, with nan for a gap."""
    numbers: Array = np.append(column.domain.numbers, np.nan)[column.codes]
    return numbers


def as_floats(table: DecisionTable) -> Array:
    """Return the conditions by row: numbers as they are, and symbols as their codes."""
    rows = np.array(table._codes.T, np.float64, order="C")
    for place, column in enumerate(table._parts.conditions.columns()):
        if column.domain.is_numeric:
            rows[:, place] = numbers_of(column)
    return rows


def step_at(estimator: Any, place: int) -> Any:
    """Return the first (0) or the last (-1) step of a pipeline, or any other estimator itself."""
    while hasattr(estimator, "steps"):
        estimator = estimator.steps[place][1]
    return estimator


def stacked(columns: Sequence[Array], estimator: Any, train: Array) -> Array:
    """Put columns side by side. Gaps become the training median, unless the estimator takes nan."""
    from sklearn.utils import get_tags

    rows = np.column_stack(columns)
    first = step_at(estimator, 0)
    if not (hasattr(first, "__sklearn_tags__") and get_tags(first).input_tags.allow_nan):
        for place in np.flatnonzero(np.isnan(rows).any(axis=0)):
            column = rows[:, place]
            known = column[train][~np.isnan(column[train])]
            column[np.isnan(column)] = np.median(known) if len(known) else 0
    return rows


def fit_rows(estimator: Any, values: Array, table: DecisionTable, train: Array) -> None:
    """Fit an estimator to some rows. Each of its steps that takes groups is given them."""
    from sklearn import config_context
    from sklearn.utils.validation import has_fit_parameter

    arguments = {}
    if are_observations_stated(table):
        groups = observations_of(table).groups
        steps = {f"{name}__": step for name, step in getattr(estimator, "steps", ())}
        for prefix, step in (steps or {"": estimator}).items():
            if hasattr(step, "fit") and has_fit_parameter(step, "groups"):
                arguments[f"{prefix}groups"] = train if groups is None else groups[train]
    with config_context(enable_metadata_routing=False):  # which would refuse the prefixes
        estimator.fit(values[train], table._class_blocks.keys[train].astype(np.int64), **arguments)


def for_judge(table: DecisionTable, classifier: Any, train: Array) -> Array:
    """Return the codes, and the numbers of any attribute that is still continuous."""
    columns = table._parts.conditions.columns()
    values = [numbers_of(each) if each.domain.continuous else each.codes for each in columns]
    return stacked(values, classifier, train)


def for_contender(table: DecisionTable, estimator: Any, train: Array, *, one_hot: bool) -> Array:
    """Return numbers as they are, and symbols as codes or, with `one_hot`, as indicators.

    One of our own estimators takes codes, and is told which columns hold them.
    """
    columns = table._parts.conditions.columns()
    first = step_at(estimator, 0)
    if hasattr(first, "symbolic") and hasattr(first, "continuous"):
        one_hot = False
        for level in ("symbolic", "continuous"):
            if first.symbolic != "all" and first.continuous != "all":
                places = [j for j, each in enumerate(columns) if each.domain.level == level]
                first.set_params(**{level: places})

    def features(column: Column) -> Array:
        if column.domain.level != "symbolic":
            return numbers_of(column)
        is_spread = one_hot and 2 < column.domain.arity <= _MOST_INDICATORS
        return np.eye(column.domain.arity)[column.codes] if is_spread else column.codes

    return stacked(list(map(features, columns)), estimator, train)
