"""From scikit-learn's X and y to a table."""

import numbers
from collections.abc import Iterable, Sequence, Sized
from itertools import compress
from typing import Any

import narwhals as nw
import numpy as np
from scipy.sparse import issparse
from sklearn.base import is_classifier
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, unknown
from roughsets.schema import (
    Column,
    Source,
    TableOptions,
    as_list,
    assign_roles,
    checked_weights,
    encode_frame,
    encode_matrix,
    encode_values,
    free_name,
    is_named_as_group,
)
from roughsets.tables import DecisionTable, InformationSystem, Parts, decision_table

#: Any other type is converted to the first.
_KERNEL_TYPES = [np.float64, np.float32, np.int64, np.int32, np.int16, np.int8, np.uint8]


def feature_names(estimator: Any) -> list[str]:
    """Return the names that were seen in `fit`, or x0, x1, ..."""
    if hasattr(estimator, "feature_names_in_"):
        return list(estimator.feature_names_in_)
    return [f"x{position}" for position in range(estimator.n_features_in_)]


def named(estimator: Any, X: Any, features: Any) -> list[str]:
    """Return features that are given by name, by position or by a mask as names.

    Where a frame's columns are labelled by other numbers than their positions, a number is a label.
    """
    given = as_list(features)
    if not given:
        return []
    names = feature_names(estimator)
    if all(isinstance(each, bool | np.bool_) for each in given):
        if len(given) != len(names):
            raise RoughSetsError(f"The mask has {len(given):,} flags for {len(names):,} features.")
        return list(compress(names, given))
    labels = list(getattr(X, "columns", ()))
    has_numbers = any(isinstance(label, numbers.Integral) for label in labels)
    name_of = dict(zip(labels if has_numbers else range(len(names)), names, strict=True))
    if strangers := [n for n in given if isinstance(n, numbers.Integral) and n not in name_of]:
        raise unknown("feature", strangers[0], name_of)
    return [each if isinstance(each, str) else name_of.get(each, each) for each in given]


def is_frame(X: Any) -> bool:
    """Say whether `X` is a data frame of any library."""
    return isinstance(nw.from_native(X, eager_only=True, pass_through=True), nw.DataFrame)


def fits_an_array(frame: Any, passed: Iterable[int]) -> bool:
    """Say whether an array would keep the values of the columns at the `passed` positions."""
    for column in (frame[:, position] for position in passed):
        if column.dtype == nw.Decimal or column.dtype.is_temporal():
            return False
        has_integers = column.dtype.is_integer() and column.null_count() < len(column)
        if has_integers and max(-int(column.min()), int(column.max())) > 2**53:
            return False
    return True


def as_numbers(estimator: Any, X: Any) -> Any:
    """Check `X` as scikit-learn expects and return it as an array, if it holds only numbers."""
    if is_frame(X):
        frame = nw.from_native(X, eager_only=True)
        if frame.implementation.is_pandas():  # whose own types are far quicker to list
            are_plain = [
                isinstance(each, np.dtype) and each.kind in "iuf" for each in set(X.dtypes)
            ]
        else:
            are_plain = [each.is_integer() or each.is_float() for each in frame.schema.values()]
        if not (are_plain and all(are_plain)):
            return None
        if any(is_named_as_group(str(name)) for name in frame.columns):
            return None  # only a table can tell whether it identifies groups
    elif not issparse(X) and getattr(getattr(X, "dtype", None), "kind", "O") not in "iuf":
        return None
    if isinstance(X, np.ma.MaskedArray):
        return None
    return validate_data(
        estimator, X, dtype=_KERNEL_TYPES, accept_sparse="csr", ensure_all_finite=False
    )


def encode_features(estimator: Any, X: Any, *, reset: bool) -> Sequence[Column]:
    """Check `X` as scikit-learn expects, and encode it. A frame keeps each column's own type."""
    if is_frame(X):
        validate_data(estimator, X, reset=reset, skip_check_array=True)
        columns = encode_frame(X).columns
        return [
            c._replace(name=name) for c, name in zip(columns, feature_names(estimator), strict=True)
        ]
    X = validate_data(estimator, X, reset=reset, dtype=None, ensure_all_finite=False)
    return encode_matrix(feature_names(estimator), X).columns()


def fit_table(
    estimator: Any,
    X: Any,
    y: Any,
    groups: Any = None,
    *,
    supervised: bool,
    keeps_order: bool = False,
) -> InformationSystem:
    """Make the table to fit on, by the estimator's `symbolic` and `continuous`."""
    if supervised:
        check_given(estimator, y)
    columns = list(encode_features(estimator, X, reset=True))
    decision = None
    if supervised:
        target = encode_target(estimator, y, keeps_order=keeps_order)
        if _labels(y).dtype.kind == "f" and not target.domain.is_whole:
            raise RoughSetsError("Unknown label type: y is continuous. Bin it into classes first.")
        check_consistent_length(columns[0].codes if columns else target.codes, target.codes)
        columns.append(target)
        decision = target.name
    if groups is not None:
        columns.append(encode_groups(groups, len(columns[0].codes), [c.name for c in columns]))
    if _is_all(estimator.continuous):
        continuous = feature_names(estimator)
    else:
        continuous = named(estimator, X, estimator.continuous)
    if _is_all(estimator.symbolic):
        symbolic = [name for name in feature_names(estimator) if name not in continuous]
    else:
        symbolic = named(estimator, X, estimator.symbolic)
    options = TableOptions(symbolic=symbolic, continuous=continuous)
    roles = assign_roles(
        Source(columns),
        options,
        has_decision=supervised,
        decision=decision,
        identifiers="text" if is_frame(X) else "none",
    )
    return (DecisionTable if supervised else InformationSystem)._from_parts(Parts.of(roles))


def encode_groups(groups: Any, n_rows: int, taken: Sequence[str] = ()) -> Column:
    """Encode a label for each row, under a name that no feature has."""
    if isinstance(groups, str) or np.shape(groups) != (n_rows,):
        raise RoughSetsError(
            f"groups= takes a label for each of the {n_rows:,} rows, not {groups!r:.60}."
        )
    return encode_values(free_name("groups", taken), groups)._replace(declared="groups")


def weights_within(table: InformationSystem, X: Any, sample_weight: Any) -> Array | None:
    """Return the weights of the rows of `X` that the table holds. One with no class is left out."""
    if sample_weight is None:
        return None
    weights = checked_weights(sample_weight, len(X if isinstance(X, Sized) else np.asarray(X)))
    return weights[table._universe.rows_at(np.arange(len(table)))]


def check_given(estimator: Any, y: Any) -> None:
    """Raise if there is no `y`, in the words that scikit-learn expects."""
    if y is None:
        raise RoughSetsError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None."
        )


def encode_target(estimator: Any, y: Any, *, keeps_order: bool = False) -> Column:
    """Encode `y` under a name that no feature has."""
    labels = _labels(y, warn=True)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise RoughSetsError("Input y contains NaN or infinity. Leave those rows out.")
    # A classifier's classes are sorted, but elsewhere a categorical's own order matters.
    is_ordered = getattr(getattr(y, "dtype", None), "ordered", False)
    name = free_name("y", getattr(estimator, "feature_names_in_", ()))
    keeps_order = keeps_order or not is_classifier(estimator)
    target = encode_values(name, y if is_ordered and keeps_order else labels)
    is_categorical = str(getattr(y, "dtype", "")).lower().startswith(("categor", "enum"))
    is_text = labels.dtype.kind in "OSU" and all(
        isinstance(each, str) for each in target.domain.values
    )
    if is_categorical or is_text:
        return target._replace(declared="symbolic")
    if labels.dtype.kind in "iu":
        return target._replace(declared="attribute")  # a few may all differ, as codes
    return target


def _is_all(features: Any) -> bool:
    return isinstance(features, str) and features == "all"


def _labels(y: Any, warn: bool = False) -> Array:
    """Return one label for each row. scikit-learn alone makes floats of pandas' nullable types."""
    labels: Array = column_or_1d(np.asarray(y), warn=warn)
    return labels


class ClassifierInputs:
    """What our classifiers share: their table, their classes and their tags."""

    def _fit_classes(
        self, X: Any, y: Any, groups: Any = None, *, keeps_order: bool = False
    ) -> DecisionTable:
        fitted = fit_table(self, X, y, groups, supervised=True, keeps_order=keeps_order)
        table = decision_table(fitted, type(self).__name__)
        first_rows = table._universe.rows_at(table._class_blocks.representatives())
        self.classes_ = _labels(y)[first_rows]
        return table

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
