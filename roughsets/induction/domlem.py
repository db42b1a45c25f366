"""DOMLEM: rules for unions of ordered classes, with conditions "at least" and "at most".

The published algorithm [1]_ judges a condition by the share of the union's members among all
objects that the rule would cover. We count only the members that are still to be covered, against
the objects outside the union. Objects that a narrower union's rules cover need no further rule.
Missing cells are our addition.

With a threshold on consistency it is VC-DomLEM [2]_. A rule may then cover that share of the
objects outside its union, if they lie in the cones of the lower approximation.

References
----------
.. [1] S. Greco, B. Matarazzo, R. Słowiński and J. Stefanowski, An Algorithm for Induction of
   Decision Rules Consistent with the Dominance Principle, 2001.
.. [2] J. Błaszczyński, R. Słowiński and M. Szeląg, Sequential Covering Rule Induction Algorithm for
   Variable Consistency Rough Set Approaches, 2011.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.generalized import Dominance, Union
from roughsets.induction import modlem
from roughsets.induction.collecting import Covering
from roughsets.induction.covering import CoveringTarget, Found, Limits, cover
from roughsets.induction.index import Index, to_bits
from roughsets.rules import Bound

_FORM_BY_SIGN = {1: modlem.AT_LEAST, 0: modlem.EQUAL, -1: modlem.AT_MOST}


def domlem_searches(
    index: Index, positions: Sequence[int], model: Dominance, kind: str | float, limits: Limits
) -> Iterator[Covering]:
    """Yield the search for each union's rules. Each must be run before the next is asked for."""
    if kind not in ("certain", "possible"):
        raise RoughSetsError(f"'domlem' gives certain or possible rules, not the kind {kind!r}.")
    table, classes = index.table, tuple(index.table.classes)
    signs = np.array(model.directions(table, index.names), np.int64)
    # A missing cell is as good as any value, so only known cells keep an object out of a rule.
    wary = Index(table, positions, wild=index.codes > index.last[:, None])
    covered = {upward: np.zeros(len(table), np.bool_) for upward in (True, False)}

    def noting(steps: Iterator[Found | int], is_covered: Array) -> Iterator[Found | int]:
        for step in steps:
            if isinstance(step, Found):
                is_covered[index.rows(step.premise)] = True
            yield step

    for union in model._unions(table, positions):
        toward = signs if union.upward else -signs
        goal, outside, barred, allowed = _certain(union) if kind == "certain" else _possible(union)
        target = CoveringTarget(goal & ~covered[union.upward], outside, union.members)
        forms = np.array([_FORM_BY_SIGN[sign] for sign in toward.tolist()], np.int64)
        grow = modlem.grower(index, forms, allowed, np.flatnonzero(barred))
        shorten = partial(
            wary.shortened, outside=to_bits(outside), barred=to_bits(barred), allowed=allowed
        )
        steps = noting(cover(index, target, grow, limits, shorten), covered[union.upward])
        decision = Bound(classes[union.code], union.upward, classes)
        yield Covering(decision, target, steps, partial(_condition, index, toward))


class _Demands(NamedTuple):
    """A rule may cover `allowed` of the rows `outside`, but none of those that are `barred`."""

    goal: Array
    outside: Array
    barred: Array
    allowed: int


def _certain(union: Union) -> _Demands:
    lower, outside = union.lower(), ~union.members
    barred = outside & ~union.cones.granules_of(lower) if union.allowed else outside
    return _Demands(lower, outside, barred, union.allowed)


def _possible(union: Union) -> _Demands:
    outside = ~union.cones.granules_of(union.members)
    # With gaps, the cone of an object in the upper approximation may reach out of it.
    return _Demands(~union.cones.meets(outside), outside, barred=outside, allowed=0)


def _condition(index: Index, toward: Array, attribute: int, low: int, high: int) -> Any:
    """Spell a bound at an object's own value, or on a discretized attribute at a cut."""
    domain = index.domains[attribute]
    if domain.cuts is not None:
        return index.condition(attribute, low, high)
    upward = bool(toward[attribute] > 0)
    value = domain.values.item(low if upward else high)
    order = () if domain.quantity else tuple(domain.values.tolist())
    return Bound(value, upward, order) if toward[attribute] else value
