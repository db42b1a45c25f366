"""DOMLEM: rules for unions of ordered classes, with conditions "at least" and "at most".

The published algorithm [1]_ judges a condition by the share of the union's members among all
objects that the rule would cover. We count only the members that are still to be covered, against
the objects outside the union. Objects that a narrower union's rules cover need no further rule.
Only certain rules are made, and missing cells are our addition.

References
----------
.. [1] S. Greco, B. Matarazzo, R. Słowiński and J. Stefanowski, An Algorithm for Induction of
   Decision Rules Consistent with the Dominance Principle, 2001.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.induction import modlem
from roughsets.induction.collecting import Covering, checked_limits, collect
from roughsets.induction.covering import CoveringTarget, Found, cover
from roughsets.induction.index import Index, merged
from roughsets.rules import Bound, RuleSet
from roughsets.tables import DecisionTable

_FORM_BY_SIGN = {1: modlem.AT_LEAST, 0: modlem.EQUAL, -1: modlem.AT_MOST}


class Union(NamedTuple):
    """The classes from `code` up, or down, with flags for their members and the certain ones."""

    code: int
    upward: bool
    members: Array
    lower: Array


class _IndexWithGaps(Index):
    """A missing cell is as good as any value, so only known cells keep an object out of a rule."""

    def shortened(self, premise: Array, outside: Array) -> Array:
        """Drop conditions, the first first, while each row of `outside` still fails another."""
        attributes, lows, highs = premise.T
        codes = self.codes[attributes][:, self.rows(premise[:0], outside)]
        is_known = codes <= self.last[attributes, None]
        fails = is_known & ((codes < lows[:, None]) | (codes > highs[:, None]))
        n_failed = fails.sum(axis=0)
        needed = np.ones(len(premise), np.bool_)
        for place, failing in enumerate(fails):
            if not np.any(failing & (n_failed == 1)):
                needed[place] = False
                n_failed -= failing
        return merged(premise[needed])


def domlem_rules(
    table: DecisionTable,
    positions: Sequence[int],
    rising: Sequence[int],
    unions: Iterable[Union],
    max_length: int | None,
    min_support: float,
    induce_again: Callable[[DecisionTable], RuleSet],
) -> RuleSet:
    """Cover each union. `rising` is 1 for an attribute that rises with the class, -1 or 0."""
    limits = checked_limits(max_length, min_support, len(table))
    domains = table.parts.conditions.domains
    has_gaps = any(table.codes[j].max() == len(domains[j].values) for j in positions)
    index = _IndexWithGaps(table, positions) if has_gaps else Index(table, positions)
    index.is_cut[:] = False  # a bound stands at an object's own value, and is not widened
    classes = tuple(table.classes)
    signs = np.array(rising, np.int64)
    covered = {upward: np.zeros(len(table), np.bool_) for upward in (True, False)}

    def search(union: Union) -> Covering:
        toward = signs if union.upward else -signs
        allowed = np.array([_FORM_BY_SIGN[sign] for sign in toward.tolist()], np.int64)
        goal = union.lower & ~covered[union.upward]
        target = CoveringTarget(goal, outside=~union.members, right=union.members)

        def steps() -> Iterator[Found | int]:
            for step in cover(index, target, modlem.grower(index, allowed), limits):
                if isinstance(step, Found):
                    covered[union.upward][index.rows(step.premise)] = True
                yield step

        def condition(attribute: int, low: int, high: int) -> Any:
            domain = index.domains[attribute]
            upward = bool(toward[attribute] > 0)
            value = domain.values.item(low if upward else high)
            order = () if domain.quantity else tuple(domain.values.tolist())
            return Bound(value, upward, order) if toward[attribute] else value

        decision = Bound(classes[union.code], union.upward, classes)
        return Covering(decision, target, steps(), condition)

    return collect(
        index, map(search, unions), "certain domlem", [], limits, induce_again=induce_again
    )
