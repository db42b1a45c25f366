"""Fuzzy-rough nearest neighbours as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from roughsets._compiled import Array
from roughsets.errors import check_count
from roughsets.estimators.inputs import ClassifierInputs, encode_features
from roughsets.generalized import Scale, class_scores, coordinates
from roughsets.rules import new_rows_of
from roughsets.schema import Source

_TINY = 1e-300  # so that scores which are all 0 become equal shares


class FuzzyRoughClassifier(ClassifierInputs, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Score each class by the mean of a row's memberships of its two fuzzy approximations.

    Similarity is the mean over the features of 1 − |x − y| / range, or of equality for symbols.
    Predicting costs two steps for each new row, known row, feature and class, and memory is linear.
    Unlike our other estimators it keeps the rows that it was fitted on, and so does its pickle.

    The original method [1]_ takes a strict minimum and maximum over one set of neighbours. Here
    each approximation is a mean with linearly falling (OWA) weights over its own `neighbors`: the
    nearest rows outside the class for the lower, and the nearest within it for the upper.

    Parameters
    ----------
    neighbors
        How many known rows count toward each approximation.
    symbolic, continuous
        Features by name or position, or "all", where the default rule is not wanted.

    References
    ----------
    .. [1] R. Jensen and C. Cornelis, Fuzzy-Rough Nearest Neighbour Classification and Prediction,
       2011.

    Examples
    --------
    >>> X, y = [[0.5], [1], [1.5], [2], [7], [8], [9], [9.5]], list("aaaabbbb")
    >>> FuzzyRoughClassifier().fit(X, y).predict([[3], [6]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self, neighbors: int = 20, *, symbolic: Any = None, continuous: Any = None
    ) -> None:
        self.neighbors = neighbors
        self.symbolic = symbolic
        self.continuous = continuous

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the rows."""
        check_count("neighbors", self.neighbors, 1)
        table = self._fit_classes(X, y)
        self._known = coordinates(table, range(len(table.conditions)), 1)
        self._labels = table._class_blocks.keys
        self._scales = {name: Scale.of(table.column(name)) for name in table.continuous}
        self._schema = table.schema
        self.notes_ = table.notes
        return self

    def predict(self, X: Any) -> Array:
        """Return each row's likeliest class."""
        new = self._coordinates(X)
        pieces = class_scores(self._known, self._labels, self.neighbors, new)
        predicted: Array = self.classes_[np.concatenate([each.argmax(axis=1) for each in pieces])]
        return predicted

    def predict_proba(self, X: Any) -> Array:
        """Return each row's scores, scaled to sum 1, in the order of ``classes_``."""
        new = self._coordinates(X)
        scores = np.vstack([*class_scores(self._known, self._labels, self.neighbors, new)]) + _TINY
        shares: Array = scores / scores.sum(axis=1, keepdims=True)
        return shares

    def _coordinates(self, X: Any) -> Array:
        check_is_fitted(self, "classes_")
        source = Source(encode_features(self, X, reset=False))
        rows = new_rows_of(source, self._schema, self._schema.conditions).warned()
        new = np.empty((len(rows.columns), rows.universe.size))
        for row, (name, column) in zip(new, rows.columns.items(), strict=True):
            row[:] = column.codes
            if name in self._scales:  # far beyond the range, all known rows are equally unlike
                placed = self._scales[name].place(column, 1)
                is_known = row < len(column.domain.values)
                row[:] = np.where(is_known, placed.clip(0, 1), placed)
        return new
