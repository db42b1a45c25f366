"""Claims on the quantities of two attribute sets, judged on all pairs of contingency tables.

Any two such tables with equal class totals come from one decision table, so this search is
complete. It judges many pairs at once, and goes much further than that of `small_tables`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.claims.language.cases import Case, Labels
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.scalars import ARITHMETIC, RELATIONS
from roughsets.claims.language.terms import SETS
from roughsets.claims.search.rule_sets import RuleSets
from roughsets.claims.search.signatures import (
    Counts,
    class_totals,
    nested_signatures,
    rebuild,
    rebuild_nested,
    rule_sets,
    signatures,
)
from roughsets.measures import NUMBER, QUANTITIES, Term, statement

Sides = tuple[Array, Array]

_PAIRS_AT_ONCE = 2**18
#: Each way to say that one set holds the other, with the larger set's name first.
_NESTINGS = {
    statement(op, SETS[left], SETS[right]): order
    for order in ("PQ", "QP")
    for op, (left, right) in ((">=", order), ("<=", order[::-1]))
}


class PairClaim(NamedTuple):
    """A claim on the two sets that `order` names. If `nested`, the first holds the second."""

    premise: Term
    conclusion: Term
    order: str
    nested: bool

    @staticmethod
    def of(claim: Claim) -> "PairClaim | None":
        """Return the claim in this form, if it has one."""
        premises = claim.premise.conjuncts()
        orders = {_NESTINGS[each] for each in premises if each in _NESTINGS}
        premise = statement("and", *(each for each in premises if each not in _NESTINGS))
        if len(orders) > 1 or not (_fits(premise) and _fits(claim.conclusion)):
            return None
        return PairClaim(premise, claim.conclusion, min(orders, default="PQ"), bool(orders))

    def judge(self, rule_sets: RuleSets, sides: Sides) -> tuple[Array, Array, Array]:
        """Flag the pairs where all is defined, where the premise holds, and the counterexamples."""
        pairs = _Pairs(rule_sets, sides, self.order)
        defined = np.ones(np.broadcast_shapes(*(side.shape for side in sides)), np.bool_)
        defined = pairs.defined(statement("and", self.premise, self.conclusion), defined)
        applies = pairs.holds(self.premise, defined)
        return defined, applies, applies ^ pairs.holds(self.conclusion, applies)


def _fits(term: Term) -> bool:
    if term.op == "measure":
        return term.value in QUANTITIES and term.parts[0].op in ("P", "Q")
    if term.op in RELATIONS and term.parts[0].sort != NUMBER:
        return False
    is_known = term.op in (*ARITHMETIC, *RELATIONS, "and", "or", "not", "number")
    return is_known and all(map(_fits, term.parts))


class _Pairs(NamedTuple):
    rule_sets: RuleSets
    sides: Sides
    order: str

    def defined(self, term: Term, care: Array) -> Array:
        """Narrow `care` to the pairs with every named quantity defined and no divisor zero."""
        if term.op == "measure":
            flags = self.rule_sets.defined(term.value)[self.sides[self._side(term)]]
            return care if flags.all() else care & flags
        for part in term.parts:
            care = self.defined(part, care)
        if term.op == "/":
            care = care & (self._signs(term.parts[1], care) != 0)
        return care

    def holds(self, term: Term, care: Array) -> Array:
        """Narrow `care` to the pairs where it is true. Parts look only at pairs still open."""
        if term.op == "and":
            for part in term.parts:
                care = self.holds(part, care)
            return care
        if term.op in ("or", "not"):
            failing = care
            for part in term.parts:
                failing = failing ^ self.holds(part, failing)
            return care ^ failing if term.op == "or" else failing
        holding: Array = care & RELATIONS[term.op](*self._ordered(*term.parts, care=care))
        return holding

    def _ordered(self, *sides: Term, care: Array) -> tuple[Array, Array | int]:
        """Return integers that compare exactly as the two sides do."""
        left, right = sides
        is_one_quantity = left.op == right.op == "measure" and left.value == right.value
        if is_one_quantity and (levels := self.rule_sets.levels(left.value)) is not None:
            return levels[self.sides[self._side(left)]], levels[self.sides[self._side(right)]]
        return self._signs(left - right, care), 0

    def _signs(self, term: Term, care: Array) -> Array:
        return self.rule_sets.signs(partial(self._value, term), self.sides, care)

    def _value(self, term: Term, kind: Any, variable: Callable[[str, int], Any]) -> Any:
        if term.op == "measure":
            return variable(term.value, self._side(term))
        if term.op == "number":
            return kind.constant(term.value)
        return ARITHMETIC[term.op](*(self._value(part, kind, variable) for part in term.parts))

    def _side(self, measure: Term) -> int:
        return self.order.index(measure.parts[0].op)


@dataclass(frozen=True)
class PairSpace:
    """The tables of one size, as class totals and signatures, in runs of equal totals."""

    tables: Sequence[tuple[Counts, int]]
    runs: dict[Counts, range]
    rule_sets: RuleSets

    def pairs(self, nested: bool, tick: Callable[[], None]) -> Iterator[Sides]:
        """Yield all pairs in batches. Calls `tick` often, which may raise to stop the work."""
        for totals, run in self.runs.items():
            if nested:
                place = {self.tables[index][1]: index for index in run}
                found = nested_signatures(totals, tick)
                pairs = [(place[fine], place[coarse]) for fine, coarse in found]
                for start in range(0, len(pairs), _PAIRS_AT_ONCE):
                    firsts, seconds = np.array(pairs[start : start + _PAIRS_AT_ONCE]).T
                    yield firsts, seconds
            else:
                indices, step = np.arange(run.start, run.stop), max(1, _PAIRS_AT_ONCE // len(run))
                for start in range(0, len(run), step):
                    yield indices[start : start + step, None], indices

    def case(self, first: int, second: int, claim: PairClaim) -> Case:
        """Return a table that has this pair."""
        (totals, one), (_, other) = self.tables[first], self.tables[second]
        if claim.nested:
            groups = rebuild_nested(totals, one, other)
            fine = [block for group in groups for block in group]
            coarse = [tuple(map(sum, zip(*group, strict=True))) for group in groups]
        else:
            fine, coarse = rebuild(totals, one), rebuild(totals, other)
        decision = tuple(label for label, total in enumerate(totals) for _ in range(total))
        sets = dict(zip(claim.order, (0b11 if claim.nested else 0b01, 0b10), strict=True))
        return Case((_column(fine), _column(coarse)), decision, sets)


@lru_cache(maxsize=12)
def space_of(n_objects: int, classes: int | None) -> PairSpace:
    """Return the tables with so many objects, and if given, so many classes."""
    counts = [classes] if classes else range(1, n_objects + 1)
    all_totals = [totals for count in counts for totals in class_totals(n_objects, count)]
    groups = [sorted(signatures(totals), reverse=True) for totals in all_totals]
    ends = accumulate(map(len, groups))
    runs = {
        t: range(end - len(group), end)
        for t, group, end in zip(all_totals, groups, ends, strict=True)
    }
    tables = [
        (totals, each) for totals, group in zip(all_totals, groups, strict=True) for each in group
    ]
    return PairSpace(tables, runs, rule_sets(tables))


def _column(blocks: Sequence[Sequence[int]]) -> Labels:
    """Number each object's block, class by class."""
    return tuple(
        number
        for counts in zip(*blocks, strict=True)
        for number, count in enumerate(counts)
        for _ in range(count)
    )
