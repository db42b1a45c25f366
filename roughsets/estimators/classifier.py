"""Decision rules as a scikit-learn classifier."""

from typing import Any, Self

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted

from roughsets._compiled import Array
from roughsets.discretization import discretize
from roughsets.estimators.inputs import ClassifierInputs, encode_features, weights_within
from roughsets.induction import induce_rules, to_predict
from roughsets.rules import Explanation, NewRows, new_rows_of, winners
from roughsets.schema import Source
from roughsets.tables import with_copies


class RuleClassifier(ClassifierInputs, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Induce a few weighted rules, and predict by those that a row meets.

    `induce_rules` and `RuleSet.predict_proba` give the definitions and the cost. Features may be
    text or missing, and new rows may hold unseen values.

    Parameters
    ----------
    method
        As in `induce_rules`. The default is "concise", or "modlem" if a `kind` is named. The
        others need continuous features cut first, which "auto" does.
    kind
        For the exact methods. The default is "majority".
    max_rules, max_length, min_support, penalty, class_weight
        As in `induce_rules`.
    symbolic, continuous
        Features by name or position, or "all", where the default rule is not wanted.

    Attributes
    ----------
    rules_
        The `RuleSet`.
    notes_
        What was done to the input, and what the rules leave uncovered.

    Examples
    --------
    >>> X, y = [[0.5], [1], [1.5], [2], [7], [8], [9], [9.5]], list("aaaabbbb")
    >>> list(RuleClassifier().fit(X, y).rules_)
    [if x0 > 4.5 then y = b]
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        kind: str | None = None,
        max_rules: int | None = None,
        max_length: int | None = None,
        min_support: float = 1,
        penalty: float = 1.0,
        class_weight: Any = None,
        symbolic: Any = None,
        continuous: Any = None,
    ) -> None:
        self.method = method
        self.kind = kind
        self.max_rules = max_rules
        self.max_length = max_length
        self.min_support = min_support
        self.penalty = penalty
        self.class_weight = class_weight
        self.symbolic = symbolic
        self.continuous = continuous

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Induce rules for the classes `y`.

        For concise rules only the ratios of `sample_weight` count. The exact methods take a weight
        as so many copies. Rows with the same label in `groups` are one observation.
        """
        method, kind = to_predict(self.method, self.kind)
        table, class_weight = self._fit_classes(X, y, groups), self.class_weight
        notes, weights = table.notes, weights_within(table, X, sample_weight)
        if method != "concise" and (weights is not None or class_weight is not None):
            factors = compute_sample_weight(class_weight, self.classes_[table.class_blocks.keys])
            table = with_copies(table, factors if weights is None else factors * weights)
            weights = class_weight = None
        if table.continuous and method not in ("concise", "modlem"):
            table = discretize(table, "auto")
        self.rules_ = induce_rules(
            table,
            method,
            kind=kind,
            max_rules=self.max_rules,
            max_length=self.max_length,
            min_support=self.min_support,
            penalty=self.penalty,
            sample_weight=weights,
            class_weight=class_weight,
        )
        self.notes_ = tuple(dict.fromkeys(notes + table.notes + self.rules_.notes))
        return self

    def _new_rows(self, X: Any) -> NewRows:
        check_is_fitted(self, "rules_")
        source = Source(encode_features(self, X, reset=False))
        return new_rows_of(source, self.rules_.schema, self.rules_.attributes).warned()

    def predict(self, X: Any) -> Array:
        """Return each row's likeliest class."""
        rows = self._new_rows(X)
        predicted: Array = self.classes_[winners(self.rules_, rows)]
        return predicted

    def predict_proba(self, X: Any) -> Array:
        """Return each row's probabilities, in the order of ``classes_``."""
        rows = self._new_rows(X)
        return self.rules_.predict_proba(rows)

    def explain(self, X: Any) -> list[Explanation]:
        """Return for each row its class and the rules that voted."""
        rows = self._new_rows(X)
        return self.rules_.explain(rows)
