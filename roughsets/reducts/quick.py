"""QuickReduct, the baseline of most papers on attribute reduction."""

import numbers

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.measures import Measure, as_measure, entropy_terms
from roughsets.reducts.by_measure import MeasureKind
from roughsets.reducts.kind import Kind
from roughsets.reducts.reduct import Reduct
from roughsets.reducts.relabelling import POSITIVE_REGION
from roughsets.reducts.settling import Settling
from roughsets.search import Boundary, Valued, grow, grow_while_gaining, score
from roughsets.tables import DecisionTable, Step, decision_table


class _ByGammaAlone(Settling):
    def scores(self, state: Boundary, candidates: Array) -> Array:
        f = entropy_terms(len(state.table)).f
        positive: Array = score(self.as_measured(state), candidates, f)[-1]
        return positive


def quickreduct(
    table: DecisionTable, by: str | Measure | Kind | None = None, *, threshold: float | None = None
) -> Reduct:
    """Add the attribute that raises γ most, until γ is that of all attributes [1]_.

    With `by` or a `threshold`, add the attribute that gains most until none gains more than the
    threshold, which is 0 by default. `by` is a `Measure`, the name of one, or a model, whose
    dependency is meant. Under `Neighborhood` that is the selection of [2]_, and under `Fuzzy` the
    fuzzy QuickReduct of [3]_. Like those, it selects nothing if no single attribute gains.

    Ties go to the earlier column. As published, every object is counted and nothing is dropped
    afterwards, so the result may hold needless attributes. Where no single attribute raises γ, the
    loop of [1]_ never ends; we then take the earliest one that is left. Each step measures every
    candidate once. Memory is linear in the objects.

    References
    ----------
    .. [1] A. Chouchoulas and Q. Shen, Rough Set-Aided Keyword Reduction for Text
       Categorization, 2001.
    .. [2] Q. Hu, D. Yu, J. Liu and C. Wu, Neighborhood Rough Set Based Heterogeneous Feature
       Subset Selection, 2008.
    .. [3] R. Jensen and Q. Shen, New Approaches to Fuzzy-Rough Feature Selection, 2009.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = DecisionTable({"noise": list("xxxy"), "a": list("0011"), "b": list("0101"),
    ...                        "xor": list("0110")})
    >>> quickreduct(table)
    Reduct(noise, a, b)
    >>> table = DecisionTable({"u": [0.1, 0.9, 0.2, 0.8], "v": [0.1, 0.2, 0.8, 0.9],
    ...                        "d": list("aabb")})
    >>> quickreduct(table, by=rs.Neighborhood(0.2))
    Reduct(v)
    """
    table = decision_table(table, "quickreduct")
    step = Step.selecting(quickreduct, by=by, threshold=threshold)
    if by is None and threshold is None:
        exact = POSITIVE_REGION._criterion(table)
        by_gamma = _ByGammaAlone(exact.unsettled, decision=exact.decision)
        chosen = grow(by_gamma, table._positions()).chosen
        return Reduct(table._names(chosen), table, step, POSITIVE_REGION.name)
    if not (threshold is None or (isinstance(threshold, numbers.Real) and threshold >= 0)):
        raise RoughSetsError(f"The threshold is a number, at least 0, not {threshold!r:.60}.")
    if isinstance(by, type):
        raise RoughSetsError(f"Give an instance, {by.__name__}(...), not the class.")
    kind = by if isinstance(by, Kind) else MeasureKind(as_measure("gamma" if by is None else by))
    criterion = kind._criterion(table, 0)
    if not isinstance(criterion, Valued):
        raise RoughSetsError(f"quickreduct goes by a measure or a model, not by {kind._title!r}.")
    chosen = grow_while_gaining(criterion, table._positions(any_type=True), threshold or 0)
    reduct = Reduct(table._names(chosen), table, step, kind._title, _measuring=kind.steps)
    return kind._completed(reduct, criterion)
