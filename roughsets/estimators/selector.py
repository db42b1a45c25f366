"""Attribute selection as a scikit-learn transformer."""

import math
from collections.abc import Collection
from typing import Any, Self

import narwhals as nw
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from roughsets._compiled import Array
from roughsets.discretization import Cuts, find_cuts
from roughsets.errors import RoughSetsError, check_choice, counted
from roughsets.estimators.inputs import (
    as_numbers,
    check_given,
    encode_groups,
    encode_target,
    feature_names,
    fit_table,
    fits_an_array,
    is_frame,
    named,
    weights_within,
)
from roughsets.generalized import MEASURES, Model, ModelReduct
from roughsets.measures import Measure, as_measure, uncertainty
from roughsets.reducts import AnyKind, Attributes, find_reduct, quickreduct
from roughsets.schema import measurement_or_classes
from roughsets.selection import HowMany, Question, select_from_array, select_from_table
from roughsets.tables import DecisionTable, decision_table, group_numbers, with_copies


class ReductSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keep the features that a rough-set analysis selects.

    By default it is `select_attributes`, and `y` may be classes or a measurement. With a
    `tolerance` it is `find_reduct`, on cuts by "auto". Those give the definitions and the cost.
    Features may be text, dates or missing; by default they may also be a sparse matrix. Continuous
    ones are cut for the search only.

    Parameters
    ----------
    k
        None for the features that are shown to add something, a number for so many, or
        "relevant" for all that matter.
    tolerance
        None for the test against chance; 0 for an exact reduct; or the share that may be lost.
    model
        A model such as ``Neighborhood(0.15)``, whose own reduct is taken; no tolerance is then
        its default one, and ``gamma_`` its dependency.
    kind, by
        As in `find_reduct`. With either one, no tolerance is 0. A measure of a model's granules
        brings that model with it, and so takes continuous features as the model does.
    search, threshold
        "quickreduct" takes `quickreduct` instead, by the `model` or the measure `by`.
    required, forbidden, symbolic, continuous
        Features by name, by position or by a mask; the last two also take "all".
    rounds, random_state
        The number of shuffles, at least 19, and their seed.

    Attributes
    ----------
    selection_
        The selected names in the order in which they joined, with ``.steps``; and unless it is a
        reduct, with each feature's verdict in ``.ranking``.
    scores_, ranking_
        Each feature's evidence in bits, and its rank from 1. A reduct has neither.
    reason_
        Why the search stopped.
    cuts_, gamma_, notes_
        The cuts, γ of the selected features under them, and what was done to the input.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(300, 50))
    >>> y = X[:, 4] + X[:, 9] + rng.normal(size=300) / 2 > 0
    >>> ReductSelector().fit(X, y).get_feature_names_out().tolist()
    ['x4', 'x9']
    """

    def __init__(
        self,
        k: HowMany = None,
        *,
        tolerance: float | None = None,
        model: Model | None = None,
        kind: AnyKind = "positive",
        by: str | Measure | None = None,
        search: str | None = None,
        threshold: float | None = None,
        required: Any = None,
        forbidden: Any = None,
        symbolic: Any = None,
        continuous: Any = None,
        rounds: int = 39,
        random_state: Any = 0,
    ) -> None:
        self.k = k
        self.tolerance = tolerance
        self.model = model
        self.kind = kind
        self.by = by
        self.search = search
        self.threshold = threshold
        self.required = required
        self.forbidden = forbidden
        self.symbolic = symbolic
        self.continuous = continuous
        self.rounds = rounds
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Select features for `y`.

        Of `sample_weight` only the ratios count. A reduct takes a weight as so many copies. Rows
        with the same label in `groups` are one observation, except to a reduct.
        """
        check_given(self, y)
        self.selection_: Attributes
        if not self._finds_a_reduct:
            self._select(X, y, sample_weight, groups)
            return self
        self._check_reduct_options()
        table = decision_table(fit_table(self, X, y, supervised=True), "ReductSelector")
        if sample_weight is not None:
            table = with_copies(table, weights_within(table, X, sample_weight))
        self._fit_reduct(table, self._limits(X, table.set_aside))
        if self.cuts_:
            self.notes_ += (
                f"Cut {counted(len(self.cuts_), 'continuous feature')} by {self.cuts_.method};"
                f" γ of the selected features is {self.gamma_:.2f}.",
            )
        return self

    @property
    def _guide(self) -> str | Measure | None:
        return None if self.by == "gain" and self.search is None else self.by

    @property
    def _finds_a_reduct(self) -> bool:
        options = self._guide, self.tolerance, self.model, self.search, self.threshold
        return self.kind != "positive" or any(each is not None for each in options)

    def _check_reduct_options(self) -> None:
        if self.k is not None:
            raise RoughSetsError(
                "A reduct has no k. Leave out tolerance=, model=, kind=, by= and search=."
            )
        if isinstance(self.kind, Model):
            raise RoughSetsError(f"Give {self.kind} as model=, not as kind=.")
        if not isinstance(self.model, Model | None):
            raise RoughSetsError(
                f"model= takes one such as Neighborhood(0.15), not {self.model!r}."
            )
        is_by_blocks = self._guide is not None and not _model_of(self._guide)
        if self.model and (self.kind != "positive" or is_by_blocks):
            raise RoughSetsError("kind= and by= describe a classical reduct: give no model.")
        if self.search is None and self.threshold is not None:
            raise RoughSetsError("threshold= goes with search='quickreduct'.")
        if self.search is not None:
            check_choice("search", self.search, ["quickreduct"])
            has_limits = any(x is not None for x in (self.tolerance, self.required, self.forbidden))
            if self.kind != "positive" or has_limits or (self.model and self.by):
                raise RoughSetsError(
                    "quickreduct takes only a threshold, and either model= or by=."
                )

    def _limits(self, X: Any, set_aside: Collection[str] = ()) -> dict[str, Any]:
        required, forbidden = (named(self, X, each) for each in (self.required, self.forbidden))
        return {"required": required, "forbidden": [n for n in forbidden if n not in set_aside]}

    def _select(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        question = Question.of(self.k, self.rounds, seed)
        numbers = None if self.symbolic is not None else as_numbers(self, X)
        table = None if numbers is not None else fit_table(self, X, None, groups, supervised=False)
        target = measurement_or_classes(encode_target(self, y))
        check_consistent_length(target.codes, range(len(table)) if table is not None else numbers)
        self.notes_: tuple[str, ...] = ()
        if table is None:
            names = feature_names(self)
            if groups is not None:
                groups = group_numbers(encode_groups(groups, len(target.codes)))
            selection = select_from_array(
                numbers, names, target, question, sample_weight, groups=groups, **self._limits(X)
            )
        else:
            selection = select_from_table(
                table, target, question, sample_weight, **self._limits(X, table.set_aside)
            )
            self.notes_ = table.notes
        self.selection_, self.reason_, self.cuts_ = selection, selection.reason, selection.cuts
        self.gamma_ = math.nan
        if isinstance(selection.table, DecisionTable):
            self.gamma_ = uncertainty(selection.table, selection).gamma
        names, scores = feature_names(self), selection.scores
        lowest = min([0, *scores.values()])  # for the identifiers, which come last
        self.scores_ = np.array([scores.get(name, lowest) for name in names])
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys([*scores, *names]), 1)}
        self.ranking_ = np.array([ranks[name] for name in names])

    def _fit_reduct(self, table: DecisionTable, limits: dict[str, Any]) -> None:
        keeps_dependency = self.kind == "positive"
        model = self.model or _model_of(self._guide if keeps_dependency else self.kind)
        needs_cuts = table.continuous and not (model and model._takes_measurements)
        self.cuts_ = find_cuts(table, "auto") if needs_cuts else Cuts({})
        cut = self.cuts_.apply(table) if self.cuts_ else table
        if self.search:
            self.selection_ = quickreduct(cut, self.model or self.by, threshold=self.threshold)
            self.reason_ = "Stopped where no single feature gains enough."
        else:
            kind = model if model and keeps_dependency else self.kind
            by_default = self.model._default_tolerance if self.model else 0
            tolerance = by_default if self.tolerance is None else self.tolerance
            self.selection_ = find_reduct(cut, kind, tolerance, by=self._guide, **limits)
            self.reason_ = f"Stopped at a reduct, within the tolerance {tolerance}."
        self.notes_ = cut.notes
        if isinstance(reduct := self.selection_, ModelReduct):
            self.gamma_ = reduct.dependency
            self.reason_ = (
                f"Stopped at a dependency of {reduct.dependency:.4f}, where all features give"
                f" {reduct.full_dependency:.4f}."
            )
        elif model:
            self.gamma_ = model.dependency(cut, reduct)
        else:
            measured = uncertainty(cut, reduct)
            self.gamma_ = measured.gamma
            self.notes_ += measured.notes

    def transform(self, X: Any) -> Any:
        """Return the selected features. A frame stays one where an array would change a value."""
        if is_frame(X):
            frame = nw.from_native(X, eager_only=True)
            dtypes = enumerate(frame.schema.values())
            if not fits_an_array(frame, (j for j, each in dtypes if not each.is_float())):
                support = self.get_support(indices=True).tolist()
                validate_data(self, X, reset=False, skip_check_array=True)
                return frame[:, support].to_native()
        return super().transform(X)

    def _get_support_mask(self) -> Array:
        check_is_fitted(self, "selection_")
        selected = set(self.selection_)
        return np.array([name in selected for name in feature_names(self)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.input_tags.sparse = not self._finds_a_reduct and self.symbolic is None
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _model_of(given: Any) -> Model | None:
    """Return the model of a measure of granules, or None for any other `kind` or `by`."""
    is_measure = isinstance(given, Measure) or (isinstance(given, str) and given in MEASURES)
    model = as_measure(given).model if is_measure else None
    return model if isinstance(model, Model) else None
