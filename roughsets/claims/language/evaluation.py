"""The exact value of a term in one case."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import compress
from operator import or_
from typing import Any, NamedTuple

from roughsets.claims.language.cases import Case, Profile, as_bits, members
from roughsets.claims.language.claim import Claim, is_classical
from roughsets.claims.language.scalars import RELATIONS, Number, Undefined, calculate, order
from roughsets.claims.language.terms import FAMILY, IMAGE, MEMBER, compares
from roughsets.measures import ATTRIBUTES, BINDERS, COMPARISONS, NUMBER, SUMS, Term, Undecided

SKIPPED, INAPPLICABLE, HOLDS, FAILS = "skipped", "inapplicable", "holds", "fails"
Judge = Callable[[Case], str]
#: The value of each variable, by its number.
Bound = dict[int, Any]


def judge_of(claim: Claim) -> Judge:
    """Return the function that says what becomes of the claim in a case."""

    def judge(case: Case) -> str:
        try:
            if not value_of(claim.premise, case):
                return INAPPLICABLE
            return HOLDS if value_of(claim.conclusion, case) else FAILS
        except (Undefined, Undecided):
            return SKIPPED

    return judge


def value_of(term: Term, case: Case, bound: Bound | None = None) -> Any:
    """Return a truth value, a `Number`, or anything else in the form in which a `Case` has it."""
    return _Evaluation(case).value(term, bound or {})


class _Evaluation:
    """Every part is worked out, but for a branch not taken and the members that a set lacks."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._loops: dict[tuple[Any, ...], Any] = {}

    def value(self, term: Term, bound: Bound) -> Any:
        op, case = term.op, self._case
        if op == "variable":
            return bound[term.value]
        if op in BINDERS:
            key = id(term), *(bound[each] for each in term.free)
            if key not in self._loops:
                self._loops[key] = self._loop(term, bound)
            return self._loops[key]
        if op == "if":
            return self.value(term.parts[1 if self.value(term.parts[0], bound) else 2], bound)
        if op in SUMS or (term.sort == NUMBER and is_classical(term)) or _is_basic(term):
            return _number(term, self._counts(term, bound))
        if op == "measure":
            return self.value(term.parts[1], bound)
        if compares(term, NUMBER) and is_classical(term):
            return _compare_numbers(term, self._counts(term, bound))
        if op in case.sets and not term.parts:
            return case.sets[op]
        values = [self.value(part, bound) for part in term.parts]
        if op in COMPARISONS:
            return _compare(op, term.parts[0].sort, *values)
        if op in ("at", "quotient"):
            images = case.granules(values[0]) if term.parts[0].sort == ATTRIBUTES else values[0]
            return images[values[1]] if op == "at" else frozenset(images)
        if op == "singleton":
            return frozenset(values) if term.sort == FAMILY else 1 << values[0]
        if op in ("value", "known"):
            return case.sets[op][values[1]][values[0]]
        if term.sort == NUMBER and op != "len":
            return calculate(op, *values)
        return _OPERATIONS[op](case, *values, *([term.value] if term.value else []))

    def _loop(self, term: Term, bound: Bound) -> Any:
        member, domain, body = term.parts
        found = listed(self.value(domain, bound))
        values = [self.value(body, {**bound, member.value: each}) for each in found]
        match term.op:
            case "all":
                return all(values)
            case "mapping":
                return tuple(values)
            case "where":
                kept = compress(found, values)
                return frozenset(kept) if term.sort == FAMILY else as_bits(kept)
            case "union":
                return reduce(or_, values, frozenset() if term.sort == FAMILY else 0)
            case "sum":
                return reduce(partial(calculate, "+"), [Fraction(0), *values])
        if not values:
            raise Undefined
        return calculate("min" if term.op == "least" else "max", *values)

    def _counts(self, term: Term, bound: Bound) -> "_Counts":
        case = self._case
        inputs = [
            self.value(each.parts[0], bound).bit_count()
            if each.op == "len"
            else case.profile(self.value(each, bound))
            for each in _inputs(term)
        ]
        classes = case.profile(0)[0] if "classes" in term.ops or "measure" in term.ops else ()
        return _Counts(len(case.decision), classes, tuple(inputs))


def _is_basic(term: Term) -> bool:
    return term.op == "measure" and len(term.parts) == 1


def listed(items: int | frozenset[int]) -> list[int]:
    """Return the members of a set or of a family."""
    return members(items) if isinstance(items, int) else sorted(items)


def _compare(op: str, sort: str, one: Any, other: Any) -> bool:
    if sort == NUMBER:
        return bool(RELATIONS[op](order(one, other), 0))
    if sort not in (*MEMBER, *IMAGE):
        return bool(RELATIONS[op](one, other))
    within, around = _is_within(sort, one, other), _is_within(sort, other, one)
    if not (within or around):
        return op == "!="
    return bool(RELATIONS[op](around, within))


def _is_within(sort: str, one: Any, other: Any) -> bool:
    if sort in IMAGE:
        return all(_is_within(IMAGE[sort], *pair) for pair in zip(one, other, strict=True))
    return order(one, other) <= 0 if sort == NUMBER else bool(one & other == one)


def _everyone(case: Case) -> int:
    return (1 << len(case.decision)) - 1


def _upper(case: Case, objects: int, attributes: int) -> int:
    return _everyone(case) ^ case.lower(_everyone(case) ^ objects, attributes)


def _is_reduct(case: Case, attributes: int, kind: str) -> bool:
    smaller = (attributes ^ 1 << position for position in members(attributes))
    return case.keeps(attributes, kind) and not any(case.keeps(each, kind) for each in smaller)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": lambda case, *truths: all(truths),
    "or": lambda case, *truths: any(truths),
    "not": lambda case, truth: not truth,
    "U": _everyone,
    "C": lambda case: (1 << len(case.columns)) - 1,
    "|": lambda case, one, other: one | other,
    "&": lambda case, one, other: one & other,
    "-": lambda case, one, other: one ^ (one & other),
    "~": lambda case, objects: _everyone(case) ^ objects,
    "D": lambda case: Case((case.decision,), case.decision, {}).granules(1),
    "in": lambda case, member, items: member in listed(items),
    "len": lambda case, items: Fraction(len(listed(items))),
    "whole": lambda case, number: isinstance(number, Fraction) and number.denominator == 1,
    "lower": lambda case, objects, attributes: case.lower(objects, attributes),
    "upper": _upper,
    "boundary": lambda case, *given: _upper(case, *given) ^ case.lower(*given),
    "pos": lambda case, attributes: case.positive(attributes),
    "determines": lambda case, one, other: len(case.blocks(one)) == len(case.blocks(one | other)),
    "keeps": lambda case, attributes, kind: case.keeps(attributes, kind),
    "is_reduct": _is_reduct,
    "core": lambda case, kind: case.core(kind),
}


class _Counts(NamedTuple):
    """All that a term's numbers depend on. Many cases share them, and so share the arithmetic."""

    n: int
    classes: tuple[int, ...]
    #: A size or a profile for each of the term's `_inputs`.
    inputs: tuple[Any, ...]


@lru_cache(maxsize=2**10)
def _inputs(term: Term) -> tuple[Term, ...]:
    """Return the sizes of sets, and the sets of attributes, that a term's numbers are made of."""
    if term.op == "len" or term.sort == ATTRIBUTES:
        return (term,)
    return tuple(dict.fromkeys(each for part in term.parts for each in _inputs(part)))


@lru_cache(maxsize=2**14)
def _compare_numbers(term: Term, counts: _Counts) -> bool:
    return bool(RELATIONS[term.op](order(*_parts(term, counts)), 0))


def _parts(term: Term, counts: _Counts) -> list[Number]:
    known = dict(zip(_inputs(term), counts.inputs, strict=True))
    return [
        _number(part, _Counts(*counts[:2], tuple(known[each] for each in _inputs(part))))
        for part in term.parts
        if part.sort == NUMBER
    ]


@lru_cache(maxsize=2**14)
def _number(term: Term, counts: _Counts) -> Number:
    if term.op == "number":
        return Fraction(term.value)
    if term.op in ("n", "len"):
        return Fraction(counts.n if term.op == "n" else counts.inputs[0])
    if term.op in SUMS:
        sizes = counts.classes if term.op == "classes" else _sizes(term.op, counts.inputs[0])
        total: Number = Fraction(0)
        for size, times in Counter(sizes).items():
            value = _summand(term.parts[-1], size, counts.n)
            total = calculate("+", total, calculate("*", value, Fraction(times)))
        return total
    if term.op != "measure":
        return calculate(term.op, *_parts(term, counts))
    if len(term.parts) == 1:
        return _BASIC[term.value](counts.inputs[0], counts.classes) / counts.n
    return _parts(term, counts)[0]


def _sizes(family: str, profile: Profile) -> Sequence[int]:
    if family == "cells":
        return [cell for block in profile for cell in block]
    return [sum(block) for block in profile if family == "blocks" or len(block) == 1]


@lru_cache(maxsize=2**14)
def _summand(term: Term, x: int, n: int) -> Number:
    if term.op == "number":
        return Fraction(term.value)
    if term.op in ("x", "n"):
        return Fraction(x if term.op == "x" else n)
    return calculate(term.op, *(_summand(part, x, n) for part in term.parts))


def _purity(cells: Sequence[int]) -> Fraction:
    return Fraction(sum(cell**2 for cell in cells), sum(cells))


#: n times each named measure that is no sum of a formula in one size.
_BASIC: dict[str, Callable[[Profile, Sequence[int]], Fraction]] = {
    "gini": lambda profile, classes: sum(map(_purity, profile)) - _purity(classes),
    "majority_share": lambda profile, classes: Fraction(sum(map(max, profile))),
}
