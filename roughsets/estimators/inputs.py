"""From scikit-learn's X and y to a table."""

from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np
from sklearn.base import is_classifier
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.schema import (
    MISSING_MARKS,
    Column,
    Source,
    TableOptions,
    as_list,
    assign_roles,
    encode_frame,
    encode_matrix,
    encode_values,
)
from roughsets.tables import DecisionTable, InformationSystem, Parts, decision_table


def feature_names(estimator: Any) -> list[str]:
    """Return the names that were seen in `fit`, or x0, x1, ..."""
    if hasattr(estimator, "feature_names_in_"):
        return list(estimator.feature_names_in_)
    return [f"x{position}" for position in range(estimator.n_features_in_)]


def named(estimator: Any, features: Any) -> list[str]:
    """Return features that are given by name or by position as names."""
    names = feature_names(estimator)
    return [
        names[each] if isinstance(each, int | np.integer) and 0 <= each < len(names) else each
        for each in as_list(features)
    ]


def is_frame(X: Any) -> bool:
    """Say whether `X` is a data frame of any library."""
    return isinstance(nw.from_native(X, eager_only=True, pass_through=True), nw.DataFrame)


def encode_features(estimator: Any, X: Any, *, reset: bool) -> Sequence[Column]:
    """Check `X` as scikit-learn expects, and encode it. A frame keeps each column's own type."""
    if is_frame(X):
        validate_data(estimator, X, reset=reset, skip_check_array=True)
        columns = encode_frame(X, MISSING_MARKS, ()).columns
        return [
            c._replace(name=name) for c, name in zip(columns, feature_names(estimator), strict=True)
        ]
    X = validate_data(estimator, X, reset=reset, dtype=None, ensure_all_finite=False)
    return encode_matrix(feature_names(estimator), X, MISSING_MARKS).columns()


def fit_table(estimator: Any, X: Any, y: Any, *, supervised: bool) -> InformationSystem:
    """Make the table to fit on, by the estimator's `symbolic` and `continuous`."""
    if supervised and y is None:
        raise RoughSetsError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None."
        )
    columns, decision = list(encode_features(estimator, X, reset=True)), None
    if supervised:
        decision = "y"
        while decision in feature_names(estimator):
            decision += "_"
        labels = column_or_1d(y, warn=True)
        if labels.dtype.kind == "f":
            _check_classes(labels)
        check_consistent_length(columns[0].codes if columns else labels, labels)
        # A classifier's classes are sorted, but elsewhere a categorical's own order matters.
        has_order = getattr(getattr(y, "dtype", None), "ordered", False) and not is_classifier(
            estimator
        )
        target = encode_values(decision, y if has_order else labels, MISSING_MARKS)
        columns.append(
            target._replace(declared="symbolic") if labels.dtype.kind in "iu" else target
        )
    every = isinstance(estimator.symbolic, str) and estimator.symbolic == "all"
    continuous = estimator.continuous
    continuous = (
        feature_names(estimator)
        if isinstance(continuous, str) and continuous == "all"
        else named(estimator, continuous)
    )
    symbolic = (
        [name for name in feature_names(estimator) if name not in continuous]
        if every
        else named(estimator, estimator.symbolic)
    )
    options = TableOptions(symbolic=symbolic, continuous=continuous)
    roles = assign_roles(
        Source(columns),
        options,
        has_decision=supervised,
        decision=decision,
        from_arrays=not is_frame(X),
    )
    return (DecisionTable if supervised else InformationSystem).from_parts(Parts.of(roles))


def _check_classes(labels: Array) -> None:
    if not np.isfinite(labels).all():
        raise RoughSetsError("Input y contains NaN or infinity. Leave those rows out.")
    if np.any(labels != np.floor(labels)):
        raise RoughSetsError("Unknown label type: y is continuous. Bin it into classes first.")


class ClassifierInputs:
    """What our classifiers share: their table, their classes and their tags."""

    predict_proba: Any

    def _fit_classes(self, X: Any, y: Any) -> DecisionTable:
        table = decision_table(fit_table(self, X, y, supervised=True), type(self).__name__)
        self.classes_ = np.array(list(table.classes), np.asarray(y).dtype)
        return table

    def predict(self, X: Any) -> Array:
        """Return each row's likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        predicted: Array = self.classes_[likeliest]
        return predicted

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
