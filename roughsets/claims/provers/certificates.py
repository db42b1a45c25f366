"""Showing that polynomial inequalities cannot all hold.

Products of things that are at least 0 are at least 0. If a positive mix of such products, one of
them above 0, expands to 0, the inequalities are absurd. A linear program finds the mix, and sympy
works out its weights in rationals and expands it to confirm it.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy.polys.matrices import DomainMatrix

from roughsets.claims.provers.algebra import RING, N
from roughsets.claims.provers.instances import Instance
from roughsets.claims.provers.simplex import support

_MOST_FACTORS = 70


class Fact(NamedTuple):
    """`value` is at least 0, or above it if `strict`, for a `reason` that may be an `instance`."""

    value: Any
    strict: bool
    reason: str
    instance: Instance | None = None
    #: The signs of the divisors by which it was multiplied.
    cleared: tuple["Fact", ...] = ()
    #: For the sign of a divisor, the certificate that rules out the other sign.
    grounds: tuple[tuple[tuple["Fact", ...], Any], ...] = ()


Product = tuple[Fact, ...]
#: Products with their weights.
Certificate = Sequence[tuple[Product, Any]]

_OBJECTS = Fact(N, True, "a table has objects")
_ONE = Fact(RING.one, True, "plainly")


def contradiction(
    supposed: Sequence[Fact], known: Sequence[Fact], tick: Callable[[], None]
) -> Certificate | None:
    """Look for a certificate: among the facts, then their multiples by n, and then products."""
    facts = [_ONE, *supposed, *known]
    products: list[Product] = [(fact,) for fact in facts]
    if found := _mix(products, tick):
        return found
    monomials = [monomial for fact in supposed for monomial in fact.value]
    for power in range(1, min(max((each[0] for each in monomials), default=0), 2) + 1):
        products += [(fact, *[_OBJECTS] * power) for fact in facts]
        if found := _mix(products, tick):
            return found
    unknowns = _unknowns(supposed) | {0}
    linking = [each for each in known if _degree(each) > 1 and _unknowns([each]) & unknowns]
    if not any(_degree(each) > 1 for each in (*supposed, *linking)):
        return None
    near = [each for each in known if _unknowns([each]) <= unknowns]
    wider = unknowns | _unknowns(linking)
    far = [each for each in known if each not in near and _unknowns([each]) <= wider]
    factors = [*supposed, *near][:_MOST_FACTORS]
    products += combinations_with_replacement(factors, 2)
    if found := _mix(products, tick):
        return found
    return _mix([*products, *product(factors, far[:_MOST_FACTORS])], tick) if far else None


def confirms(certificate: Certificate) -> bool:
    """Say whether the mix is positive, has a part that is above 0, and yet expands to 0."""
    total = sum((_expanded(facts) * weight for facts, weight in certificate), RING.zero)
    is_positive = all(weight > 0 for _, weight in certificate)
    return is_positive and any(_is_strict(facts) for facts, _ in certificate) and not total


def _unknowns(facts: Sequence[Fact]) -> set[int]:
    monomials = (monomial for fact in facts for monomial in fact.value)
    return {place for monomial in monomials for place, power in enumerate(monomial) if power}


def _degree(fact: Fact) -> int:
    return max((sum(monomial[1:]) for monomial in fact.value), default=0)


def _is_strict(facts: Product) -> bool:
    return all(fact.strict for fact in facts)


def _expanded(facts: Product) -> Any:
    return math.prod((fact.value for fact in facts[1:]), start=facts[0].value)


def _mix(products: Sequence[Product], tick: Callable[[], None]) -> Certificate | None:
    numbers: dict[Any, int] = {}
    columns = []
    for facts in products:
        tick()
        terms = _expanded(facts).items()
        columns.append((facts, {numbers.setdefault(m, len(numbers)): c for m, c in terms}))
    columns = _cancellable(columns)
    if not any(_is_strict(facts) for facts, _ in columns):
        return None
    row_of = {m: row for row, m in enumerate(sorted({m for _, terms in columns for m in terms}))}
    matrix = np.zeros((len(row_of) + 1, len(columns)))
    try:
        for place, (facts, terms) in enumerate(columns):
            matrix[[row_of[m] for m in terms], place] = list(map(float, terms.values()))
            matrix[-1, place] = _is_strict(facts)
    except OverflowError:
        return None
    used = [columns[place] for place in support(matrix, tick)]
    if not used:
        return None
    rows = [[terms.get(m, sympy.QQ.zero) for _, terms in used] for m in row_of]
    solutions = DomainMatrix(rows, (len(rows), len(used)), sympy.QQ).nullspace().to_list()
    for weights, sign in product(solutions, (1, -1)):
        scale = sign * min(abs(weight) for weight in weights if weight)
        found = [(facts, w / scale) for (facts, _), w in zip(used, weights, strict=True) if w]
        if confirms(found):
            return found
    return None


def _cancellable(
    columns: list[tuple[Product, dict[int, Any]]],
) -> list[tuple[Product, dict[int, Any]]]:
    """Drop each product with a term that nothing else can cancel."""
    while True:
        signs = defaultdict(set)
        for _, terms in columns:
            for monomial, coefficient in terms.items():
                signs[monomial].add(coefficient.numerator > 0)
        useful = [each for each in columns if all(len(signs[m]) == 2 for m in each[1])]
        if len(useful) == len(columns):
            return useful
        columns = useful
