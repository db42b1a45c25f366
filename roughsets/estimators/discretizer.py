"""Discretization as a scikit-learn transformer."""

from collections.abc import Mapping
from typing import Any, Self

import narwhals as nw
import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from roughsets._compiled import Array
from roughsets.discretization import LEARNED, Cuts, find_cuts, is_supervised, method_for
from roughsets.errors import RoughSetsError, check_choice
from roughsets.estimators.inputs import (
    feature_names,
    fit_table,
    fits_an_array,
    is_frame,
    named,
    weights_within,
)
from roughsets.measures import uncertainty
from roughsets.tables import DecisionTable, InformationSystem, with_copies, with_weights

_PASSED_ON = "bins", "alpha", "min_bucket", "min_size", "special", "cuts", "penalty"


class Discretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replace each continuous feature by the number of its interval, from 0.

    Symbolic features pass through unless they are grouped. The output is an array, unless the
    input is a frame with text, times or other values that floats would change. `find_cuts` gives
    the methods and the cost.

    Parameters
    ----------
    method, bins, alpha, min_bucket, min_size, monotone, group, special, cuts, penalty
        As in `find_cuts`.
    missing
        "nan" leaves a missing value as nan. "interval" numbers it after the other intervals, so
        that `CategoricalNB` can follow. There, a gap or a special code that `fit` never saw counts
        as the fullest interval.
    encode
        "ordinal" gives the intervals' numbers. "woe" gives their weights of evidence for the second
        of two classes, as in `Cuts.summary`; a missing value has a weight of its own. Counts
        and other short scales are then cut too.
    symbolic, continuous
        Features by name or position, or "all", where the default rule is not wanted.

    Attributes
    ----------
    cuts_
        The `Cuts`, by feature name. If you assign others, the output follows them.
    gamma_, notes_
        γ of the discretized training table (nan with no labels), and what was done to it.

    Examples
    --------
    >>> X, y = [[0.5], [1], [1.5], [2], [7], [8], [9], [9.5]], list("aaaabbbb")
    >>> Discretizer().fit(X, y).transform([[-3], [100]]).tolist()
    [[0.0], [1.0]]
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        bins: int | None = None,
        alpha: float | None = None,
        min_bucket: int | None = None,
        min_size: float | None = None,
        monotone: Any = False,
        group: bool = False,
        special: Any = None,
        cuts: Any = None,
        penalty: float | None = None,
        missing: str = "nan",
        encode: str = "ordinal",
        symbolic: Any = None,
        continuous: Any = None,
    ) -> None:
        self.method = method
        self.bins = bins
        self.alpha = alpha
        self.min_bucket = min_bucket
        self.min_size = min_size
        self.monotone = monotone
        self.group = group
        self.special = special
        self.cuts = cuts
        self.penalty = penalty
        self.missing = missing
        self.encode = encode
        self.symbolic = symbolic
        self.continuous = continuous

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Self:
        """Find the cuts. "width" and "frequency" need no `y`, and take any.

        For "optimal" and "joint" only the ratios of `sample_weight` count, and rows with the same
        label in `groups` are one observation. The other methods take a weight as so many copies.
        """
        check_choice("treatment of missing values", self.missing, ("nan", "interval"))
        check_choice("encoding", self.encode, ("ordinal", "woe"))
        table = fit_table(self, X, y, groups, supervised=self._needs_labels())
        notes, weights = table.notes, weights_within(table, X, sample_weight)
        if weights is not None and self._method in LEARNED:
            table, weights = with_weights(table, weights)
        elif weights is not None:
            table, weights = with_copies(table, weights), None
        by_name: dict[str, Any] = {}
        for option in "special", "cuts", "monotone":
            given = getattr(self, option)
            if isinstance(given, dict):
                by_name[option] = dict(
                    zip(named(self, X, list(given)), given.values(), strict=True)
                )
            elif option == "monotone" and isinstance(given, list | tuple):
                by_name[option] = named(self, X, given)
        self._adopt(self.cuts_for(table, weights, **by_name))
        self.notes_ = notes + self.cuts_.notes
        self.gamma_ = float("nan")
        self._identifiers = table.set_aside if self.group else ()  # one group each
        if isinstance(table, DecisionTable):
            self.gamma_ = uncertainty(self.cuts_.apply(table)).gamma
            self.notes_ += (f"Discretized by {self.cuts_.method}; γ is now {self.gamma_:.2f}.",)
        return self

    @property
    def cuts_(self) -> Cuts:
        """The fitted cuts."""
        return self._cuts

    @cuts_.setter
    def cuts_(self, cuts: Mapping[str, Any]) -> None:
        edited = self._cuts | cuts
        self._adopt(Cuts({name: edited[name] for name in cuts}))

    def _adopt(self, cuts: Cuts) -> None:
        """Take these cuts, with what to put out for each interval, a gap and an unknown value."""
        outcomes: dict[str, Any] = {}
        if self.encode == "woe" or self.missing == "interval":
            if cuts._found_on is None:
                raise RoughSetsError(
                    "A pickled Discretizer holds no rows to weigh other intervals by. Fit one with"
                    " cuts= instead."
                )
            table, weights = cuts._found_on
            if self.encode == "woe":
                by_name = cuts.summary(table, sample_weight=weights).weights()
                outcomes = {name: [*each, 0] for name, each in by_name.items()}
            for name in cuts.keys() - outcomes.keys():
                sizes = np.array([*cuts.sizes[name], 0])
                outcomes[name] = np.where(sizes > 0, np.arange(len(sizes)), sizes.argmax())
        self._cuts, self._outcomes = cuts, outcomes

    def cuts_for(self, table: InformationSystem, sample_weight: Any = None, **options: Any) -> Cuts:
        """Return the cuts that these settings give for a table, with no fitting."""
        own = self._options
        if self.encode == "woe" and not self.group:  # so that no count passes for a weight
            domains = zip(table.conditions, table._parts.conditions.domains, strict=True)
            own["attributes"] = [
                n
                for n, each in domains
                if each.level != "symbolic" or (each.quantity and len(each.values) <= 2)
            ]
        return find_cuts(table, self._method, sample_weight=sample_weight, **own | options)

    @property
    def _options(self) -> dict[str, Any]:
        flags = {"monotone": self.monotone or None, "group": self.group or None}
        return {name: getattr(self, name) for name in _PASSED_ON} | flags

    @property
    def _method(self) -> str:
        return method_for(self.method, self._options)

    def _needs_labels(self) -> bool:
        return is_supervised(self._method) or self.encode == "woe"

    def transform(self, X: Any) -> Any:
        """Return the intervals' numbers, and the other features as they are."""
        check_is_fitted(self, "cuts_")
        changed = {*self.cuts_, *self._identifiers}
        places = {name: j for j, name in enumerate(feature_names(self)) if name in changed}
        if is_frame(X):
            validate_data(self, X, reset=False, skip_check_array=True)
            frame = nw.from_native(X, eager_only=True)
            if any(dtype != nw.Float64 for dtype in frame.schema.values()):
                return self._transform_by_column(frame, places)
            X = frame.to_numpy()
        else:
            X = validate_data(self, X, reset=False, dtype=None, ensure_all_finite=False)
        is_exact = X.dtype.kind in "bf" or (X.dtype.kind in "iu" and np.abs(X).max() <= 2**53)
        output = X.astype(np.float64 if is_exact else object, order="F")
        for name, position in places.items():
            output[:, position] = self._intervals(name, X[:, position])
        is_all_cut = self.group and len(places) == X.shape[1]
        return output.astype(np.float64, copy=False) if is_all_cut else output

    def _transform_by_column(self, frame: Any, places: dict[str, int]) -> Any:
        passed = set(range(frame.shape[1])) - set(places.values())
        is_numeric = all(dtype.is_numeric() for dtype in frame.schema.values())
        is_numeric |= bool(self.group) and not passed
        cut = []
        for name, position in places.items():
            intervals = self._intervals(name, frame[:, position].to_native())
            heading = frame.columns[position]
            cut.append(nw.new_series(heading, intervals, backend=frame.implementation))
        frame = frame.with_columns(*cut)
        if is_numeric and fits_an_array(frame, passed):
            return frame.select(nw.all().cast(nw.Float64)).to_numpy()
        return frame.to_native()

    def _intervals(self, name: str, values: Any) -> Array:
        if name in self._identifiers:
            return np.zeros(len(values))
        if name in self._outcomes:
            return self.cuts_._outcomes_of(name, values, self._outcomes[name]).astype(np.float64)
        return self.cuts_.intervals(name, values).astype(np.float64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self._needs_labels()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
