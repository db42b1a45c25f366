"""Decision rules as a scikit-learn classifier."""

from itertools import chain
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted

from roughsets._compiled import Array
from roughsets.discretization import discretize
from roughsets.estimators.inputs import ClassifierInputs, encode_features, weights_within
from roughsets.generalized import Dominance
from roughsets.induction import LEARNED, UNCUT, induce_rules, rules_that_decide, to_predict
from roughsets.rules import Explanation, NewRows, RuleSet, winners
from roughsets.schema import Source
from roughsets.tables import DecisionTable, with_copies

_PASSED_ON = (
    "max_rules",
    "max_length",
    "min_support",
    "penalty",
    "model",
    "cuts",
    "special",
    "monotone",
    "min_size",
)


class RuleClassifier(ClassifierInputs, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Induce a few weighted rules, and predict by those that a row meets.

    `induce_rules` and `RuleSet.predict_proba` give the definitions and the cost. Features may be
    text or missing, and new rows may hold unseen values.

    Parameters
    ----------
    method
        As in `induce_rules`. The default is "concise", or "modlem" if a `kind` is named. "lem2",
        "blocks" and "all" need continuous features cut first, which "auto" does.
    kind
        For the exact methods. The default is "majority".
    max_rules, max_length, min_support, penalty, class_weight
        As in `induce_rules`.
    model
        A `Dominance`, for ordered classes. A better row then never gets a worse class. `y` holds
        numbers, or is an ordered categorical; `cross_val_predict` would lose the latter's order.
        With a `consistency`, the default method is "domlem". Under `Incomplete` it is "mlem2".
    cuts, special, monotone, min_size
        For the method "scorecard", as in `induce_rules`.
    level
        Hold out a third of the rows, and certify the rules on them. See `RuleSet.certified`.
    costs, defer
        Decide by the least expected cost. See `RuleSet.with_costs`.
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
        kind: str | float | None = None,
        max_rules: int | None = None,
        max_length: int | None = None,
        min_support: float = 1,
        penalty: float = 1.0,
        class_weight: Any = None,
        model: Any = None,
        cuts: Any = None,
        special: Any = None,
        monotone: Any = False,
        min_size: float | None = None,
        level: float | None = None,
        costs: Any = None,
        defer: float | None = None,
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
        self.model = model
        self.cuts = cuts
        self.special = special
        self.monotone = monotone
        self.min_size = min_size
        self.level = level
        self.costs = costs
        self.defer = defer
        self.symbolic = symbolic
        self.continuous = continuous

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Induce rules for the classes `y`.

        For concise rules only the ratios of `sample_weight` count. The exact methods take a weight
        as so many copies. Rows with the same label in `groups` are one observation.
        """
        is_ordered = isinstance(self.model, Dominance)
        table = self._fit_classes(X, y, groups, keeps_order=is_ordered)
        self.rules_ = self.rules_for(table, weights_within(table, X, sample_weight))
        # The rules keep an ordered y's own order, and scikit-learn expects the classes sorted.
        self._order = np.argsort(self.classes_) if is_ordered else np.arange(len(self.classes_))
        self.classes_ = self.classes_[self._order]
        notes = table.notes, getattr(self.rules_.table, "notes", ()), self.rules_.notes
        self.notes_ = tuple(dict.fromkeys(chain(*notes)))
        return self

    def rules_for(self, table: DecisionTable, sample_weight: Any = None) -> RuleSet:
        """Return the rules that these settings give for a table, with no fitting."""

        def induce(seen: DecisionTable, rows: Any) -> RuleSet:
            return self._induced(seen, None if sample_weight is None else sample_weight[rows])

        return rules_that_decide(table, induce, self.level, self.costs, self.defer)

    def _induced(self, table: DecisionTable, sample_weight: Any) -> RuleSet:
        method, kind = to_predict(self.method, self.kind, self.model)
        weights, class_weight = sample_weight, self.class_weight
        if method not in LEARNED and (weights is not None or class_weight is not None):
            labels = table._decision_column.domain.decode(table._class_blocks.keys)
            factors = compute_sample_weight(class_weight, labels)
            table = with_copies(table, factors if weights is None else factors * weights)
            weights = class_weight = None
        if table.continuous and method not in UNCUT:
            table = discretize(table, "auto")
        options = {name: getattr(self, name) for name in _PASSED_ON}
        return induce_rules(
            table, method, kind=kind, sample_weight=weights, class_weight=class_weight, **options
        )

    def _new_rows(self, X: Any) -> NewRows:
        check_is_fitted(self, "rules_")
        source = Source(encode_features(self, X, reset=False))
        return self.rules_._new_rows(source)

    def predict(self, X: Any) -> Array:
        """Return each row's likeliest class, or under a `model` its median one."""
        rows = self._new_rows(X)
        predicted: Array = self.classes_[np.argsort(self._order)][winners(self.rules_, rows)]
        return predicted

    def decide(self, X: Any) -> Array:
        """Do as `predict`, but give None for a row that `level` or `defer` leaves open."""
        rows = self._new_rows(X)
        return self.rules_.decide(rows)

    def predict_proba(self, X: Any) -> Array:
        """Return each row's probabilities, in the order of ``classes_``."""
        rows = self._new_rows(X)
        return self.rules_.predict_proba(rows)[:, self._order]

    def explain(self, X: Any) -> list[Explanation]:
        """Return for each row its class and the rules that voted."""
        rows = self._new_rows(X)
        return self.rules_.explain(rows)
