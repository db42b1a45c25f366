"""Answers that were given already, in the guise of the classifier that a scorer expects."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from roughsets._compiled import Array
from roughsets.evaluation.scoring import Answers


class _Replay(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """It knows the answers for the held-out `rows`, and for no others."""

    def __init__(self, answers: Answers, rows: Array, classes: Array, labels: Array) -> None:
        self.answers, self.rows, self.classes, self.labels = answers, rows, classes, labels
        self.classes_ = labels

    def _places(self, X: Any) -> Array:
        if X is self.rows:
            return np.arange(len(X))
        known = {row.tobytes(): place for place, row in enumerate(self.rows)}
        asked = [row.tobytes() for row in np.asarray(X, np.float64)]
        if not known.keys() >= set(asked):
            raise ValueError("a scorer can ask only about the rows that it was given.")
        return np.array([known[row] for row in asked], np.int64)

    def predict(self, X: Any) -> Any:
        return self.labels[np.searchsorted(self.classes, self.answers.predicted[self._places(X)])]

    @available_if(lambda self: self.answers.chances is not None)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return np.asarray(self.answers.chances)[np.ix_(self._places(X), self.classes)]

    @available_if(lambda self: self.answers.margins is not None)  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        return np.asarray(self.answers.margins)[self._places(X)]


def replayed_score(
    scorer: Callable[..., float], answers: Answers, rows: Array, classes: Array, labels: Array
) -> float:
    """Score the answers for the `rows`. The scorer sees the codes in `classes` as `labels`."""
    truth = labels[np.searchsorted(classes, answers.truth)]
    return float(scorer(_Replay(answers, rows, classes, labels), rows, truth))
