"""Every case of a few objects and attributes, without most of those that only rename another.

Of the cases that differ in the order of the objects or the names of the values, the first in
dictionary order has each column sorted within each run of objects that are so far alike, with new
values in falling order of their counts. Only such columns are made.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement, groupby, product

from roughsets.claims.language.cases import Case, Labels, as_bits
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.evaluation import INAPPLICABLE, judge_of
from roughsets.claims.search.signatures import class_totals
from roughsets.measures import ATTRIBUTES, COMPARISONS, Term, statement

#: For each attribute, a bit for each of the claim's sets of attributes that holds it.
Layout = tuple[int, ...]

_ABOUT_NAMES_ONLY = {*"PQRC|&-+", *COMPARISONS, "and", "or", "not", "len", "number"}
_ABOUT_KINDS = {"keeps", "is_reduct", "core"}
_ABOUT_DECISIONS = {"D", "pos", "cells", "pure", "classes", *_ABOUT_KINDS}


@dataclass(frozen=True)
class Scope:
    """What a statement can see of a case, and so what the search must vary."""

    attribute_sets: Sequence[str] = ()
    object_sets: Sequence[str] = ()
    has_decision: bool = True
    #: Whether it sees attributes that are in none of its sets.
    sees_all: bool = True
    #: If not, the attributes that lie in the same sets can be merged into one.
    sees_single_attributes: bool = True
    #: The premises that speak only of which attribute is in which set.
    on_layout: Term | None = None

    @staticmethod
    def of(claim: Claim) -> "Scope":
        """Return what a claim can see."""
        ops, terms = claim.whole.ops, list(claim.whole.walk())
        has_basic_measure = any(each.op == "measure" and len(each.parts) == 1 for each in terms)
        counts = any(each.op == "len" and each.parts[0].sort == ATTRIBUTES for each in terms)
        on_layout = (each for each in claim.premise.conjuncts() if each.ops <= _ABOUT_NAMES_ONLY)
        return Scope(
            claim.variables("PQR"),
            claim.variables("XYZ"),
            has_basic_measure or bool(ops & _ABOUT_DECISIONS),
            bool(ops & {"C", *_ABOUT_KINDS}),
            counts or bool(ops & {"is_reduct", "core"}),
            statement("and", *on_layout),
        )

    @cached_property
    def regions(self) -> range:
        """The ways in which an attribute can lie in the sets."""
        first = 0 if self.sees_all or not self.attribute_sets else 1
        return range(first, 2 ** len(self.attribute_sets))

    def sets(self, layout: Layout) -> dict[str, int] | None:
        """Return the sets of attributes, or None if the premise rules them out."""
        if layout not in self._sets:
            sets = {
                name: as_bits(j for j, region in enumerate(layout) if region >> place & 1)
                for place, name in enumerate(self.attribute_sets)
            }
            judge = judge_of(Claim(self.on_layout or statement("and"), statement("and")))
            is_allowed = judge(Case(((0,),) * len(layout), (0,), sets)) != INAPPLICABLE
            self._sets[layout] = sets if is_allowed else None
        return self._sets[layout]

    @cached_property
    def _sets(self) -> dict[Layout, dict[str, int] | None]:
        return {}

    def layouts(self, n_attributes: int) -> list[Layout]:
        """Return each way to put so many attributes in the sets."""
        choose = combinations_with_replacement if self.sees_single_attributes else combinations
        regions = range(self.regions.stop) if n_attributes == 1 else self.regions
        return [each for each in choose(regions, n_attributes) if self.sets(each) is not None]

    def size(self, n_objects: int, n_attributes: int) -> float:
        """Estimate how many `cases` there are."""
        partitions = _bell(n_objects) ** (n_attributes + self.has_decision)
        choices = partitions * 2 ** (n_objects * len(self.object_sets))
        distinct = choices / math.factorial(n_objects) * 1.5**n_objects
        return float(len(self.layouts(n_attributes)) * min(choices, max(distinct, 2**n_objects)))

    def cases(self, n_objects: int, n_attributes: int) -> Iterator[Case]:
        """Yield a case like each one with so many objects and attributes."""
        layouts = self.layouts(n_attributes)
        n_columns = n_attributes + self.has_decision
        for table in _tables((n_objects,), n_columns, len(self.object_sets)) if layouts else ():
            decision = table[0] if self.has_decision else (0,) * n_objects
            columns = table[n_columns - n_attributes : n_columns]
            objects = {
                name: as_bits(i for i, is_in in enumerate(flags) if is_in)
                for name, flags in zip(self.object_sets, table[n_columns:], strict=True)
            }
            falls = [j for j in range(1, n_attributes) if columns[j] < columns[j - 1]]
            for layout in layouts:
                if all(layout[j] != layout[j - 1] for j in falls):  # else the two can be swapped
                    yield Case(columns, decision, objects | (self.sets(layout) or {}))


@cache
def _bell(n: int) -> int:
    return sum(math.comb(n - 1, k) * _bell(k) for k in range(n)) if n else 1


def _tables(runs: tuple[int, ...], n_columns: int, n_sets: int) -> Iterator[tuple[Labels, ...]]:
    if not n_columns + n_sets:
        yield ()
        return
    left = (n_columns - 1, n_sets) if n_columns else (0, n_sets - 1)
    for column, finer in _next_columns(runs, is_set=not n_columns):
        for others in _tables(finer, *left):
            yield column, *others


@cache
def _next_columns(runs: tuple[int, ...], is_set: bool) -> list[tuple[Labels, tuple[int, ...]]]:
    """Return each column that may come next, with the lengths of the runs after it."""
    if is_set:
        parts = product(*(combinations_with_replacement((0, 1), length) for length in runs))
        columns = [sum(each, ()) for each in parts]
    else:
        columns = [()]
        for length in runs:
            columns = [start + more for start in columns for more in _run(len(set(start)), length)]
    run_of = [place for place, length in enumerate(runs) for _ in range(length)]
    return [
        (column, tuple(len(list(run)) for _, run in groupby(zip(run_of, column, strict=True))))
        for column in columns
    ]


def _run(n_used: int, length: int) -> Iterator[Labels]:
    for n_new in range(length + 1):
        shapes = (each for k in range(n_new + 1) for each in class_totals(n_new, k))
        for counts in shapes:
            new = tuple(n_used + place for place, count in enumerate(counts) for _ in range(count))
            for old in combinations_with_replacement(range(n_used), length - n_new):
                yield old + new
