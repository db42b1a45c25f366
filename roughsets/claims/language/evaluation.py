"""The exact value of a term in one case."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from roughsets.claims.language.cases import Case, Profile, members
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.scalars import RELATIONS, Number, Undefined, calculate, order
from roughsets.measures import ATTRIBUTES, COMPARISONS, NUMBER, STATEMENT, SUMS, Term, Undecided

SKIPPED, INAPPLICABLE, HOLDS, FAILS = "skipped", "inapplicable", "holds", "fails"
Judge = Callable[[Case], str]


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


def value_of(term: Term, case: Case) -> Any:
    """Return a truth value, a `Number`, or a set as bits. Every part is worked out."""
    if term.sort == NUMBER:
        return _number(term, _counts(term, case))
    if term.op in COMPARISONS and term.parts[0].sort == NUMBER:
        return _compare_numbers(term, _counts(term, case))
    if term.op in case.sets:
        return case.sets[term.op]
    values = [value_of(part, case) for part in term.parts]
    if term.value:
        values.append(term.value)
    if term.op in COMPARISONS and term.parts[0].sort == STATEMENT:
        return RELATIONS[term.op](*values)
    return _OPERATIONS[term.op](case, *values)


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
    "-": lambda case, one, other: one & ~other,
    "~": lambda case, objects: _everyone(case) ^ objects,
    "==": lambda case, one, other: one == other,
    "!=": lambda case, one, other: one != other,
    "<=": lambda case, one, other: one & other == one,
    ">=": lambda case, one, other: one & other == other,
    "<": lambda case, one, other: one & other == one != other,
    ">": lambda case, one, other: one & other == other != one,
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


def _counts(term: Term, case: Case) -> _Counts:
    inputs = [
        value_of(each.parts[0], case).bit_count()
        if each.op == "len"
        else case.profile(value_of(each, case))
        for each in _inputs(term)
    ]
    classes = case.profile(0)[0] if "classes" in term.ops or "measure" in term.ops else ()
    return _Counts(len(case.decision), classes, tuple(inputs))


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
