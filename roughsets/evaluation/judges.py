"""The classifiers that judge a discretization or a selection on held-out rows."""

from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.discretization import find_cuts
from roughsets.errors import RoughSetsError
from roughsets.evaluation.features import fit_rows, for_judge
from roughsets.evaluation.scoring import Answers
from roughsets.tables import DecisionTable, without_unlearned

_TINY = 1e-300  # so that a class with no training row has a logarithm


def check_judge(classifier: Any) -> None:
    """Raise unless `classifier` is None or can be fitted."""
    if classifier is not None and (isinstance(classifier, type) or not hasattr(classifier, "fit")):
        raise RoughSetsError(f"classifier= takes an instance of a classifier, not {classifier!r}.")


def judge(table: DecisionTable, train: Array, test: Array, classifier: Any = None) -> Answers:
    """Learn from the `train` rows and answer for the `test` rows, by default as naive Bayes."""
    table = without_unlearned(table)
    if classifier is None or not table.conditions:
        if table.continuous:
            table = find_cuts(table._at(train), "frequency").apply(table)
        return _naive_bayes(table, train, test)
    from sklearn.base import clone

    return answers_of(clone(classifier), for_judge(table, classifier, train), table, train, test)


def answers_of(
    classifier: Any, rows: Array, table: DecisionTable, train: Array, test: Array
) -> Answers:
    """Fit a scikit-learn classifier to some of the `rows`, and let it answer for the others."""
    classes = table._class_blocks.keys.astype(np.int64)
    fit_rows(classifier, rows, table, train)
    answers = Answers(classes[test], classifier.predict(rows[test]))
    if hasattr(classifier, "predict_proba"):
        chances = np.zeros((len(test), len(table.classes)))
        chances[:, classifier.classes_] = classifier.predict_proba(rows[test])
        return answers._replace(chances=chances)
    if hasattr(classifier, "decision_function"):
        return answers._replace(margins=classifier.decision_function(rows[test]))
    return answers


def _naive_bayes(table: DecisionTable, train: Array, test: Array) -> Answers:
    """Answer by naive Bayes with Laplace's correction, which has nothing to tune."""
    classes = table._class_blocks.take(train)
    sizes = classes.sizes()
    likelihoods = np.zeros((len(test), len(sizes)))
    for codes, arity in zip(table._codes, table._arities.tolist(), strict=True):
        cells = codes[train].astype(np.int64) * classes.bound + classes.keys
        counts = np.bincount(cells, minlength=arity * classes.bound).reshape(arity, -1)
        likelihoods += np.log((counts + 1) / (sizes + arity))[codes[test]]
    scores = likelihoods + np.log(sizes + _TINY)
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    evenly = np.where(sizes > 0, likelihoods, -np.inf).argmax(axis=1)
    return Answers(table._class_blocks.keys[test], scores.argmax(axis=1), chances, evenly=evenly)
