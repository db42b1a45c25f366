"""The numbers of a claim as quotients of polynomials, in unknowns that stand for sums and sizes.

An unknown is a sum or a size *divided by n*. Then n drops out of most claims about measures.
"""

import math
from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

import sympy

from roughsets.claims.language.scalars import Undefined
from roughsets.claims.language.terms import SETS, TooLarge
from roughsets.claims.provers.logic import Regions, is_basic
from roughsets.claims.provers.summands import ONE, X, combination, is_total
from roughsets.measures import ATTRIBUTES, LOG2_E, NUMBER, OBJECTS, SUMS, Term, prime_factors

RING, N, *_UNKNOWNS = sympy.ring(["n", *(f"u{place}" for place in range(1, 128))], sympy.QQ)
DECISION = Term("D", ATTRIBUTES)
_MOST_PRODUCTS = 2000
_LARGEST_FACTORED = 10**9


class Quotient(NamedTuple):
    """A polynomial over a product of others, none of which is 0. They are n, or free of it."""

    top: Any
    bottom: Counter[Any]

    def over(self, bottom: Counter[Any]) -> Any:
        """Return the numerator for a multiple of its denominator."""
        top = self.top
        for factor in (bottom - self.bottom).elements():
            top = _times(top, factor)
        return top


def _times(one: Any, other: Any) -> Any:
    if len(one) * len(other) > _MOST_PRODUCTS:
        raise TooLarge
    return one * other


def _whole(polynomial: Any) -> Quotient:
    return Quotient(RING(polynomial), Counter())


def _rational(number: Fraction) -> Any:
    return sympy.QQ(*number.as_integer_ratio())


def _sum(one: Quotient, other: Quotient, sign: int = 1) -> Quotient:
    bottom = one.bottom | other.bottom
    return Quotient(one.over(bottom) + other.over(bottom) * sign, bottom)


def _product(one: Quotient, other: Quotient) -> Quotient:
    return Quotient(_times(one.top, other.top), one.bottom + other.bottom)


def _without_n(polynomial: Any) -> tuple[Any, int]:
    """Divide by the highest power of n that goes into it, and also return that power."""
    power = min((monomial[0] for monomial in polynomial), default=0)
    if not power:
        return polynomial, 0
    lowered = {(each[0] - power, *each[1:]): c for each, c in polynomial.items()}
    return RING.zero.new(lowered), power


def _is_positive(polynomial: Any) -> bool:
    """Say whether it is a sum of positive multiples of powers of n."""
    return bool(polynomial) and all(c > 0 and not any(each[1:]) for each, c in polynomial.items())


class Algebra:
    """Translates terms that are all defined. Equal terms get the same unknown."""

    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._unknowns: dict[Hashable, Any] = {}
        self._values: dict[Term, Quotient] = {}
        #: What each unknown stands for, from u1 on.
        self.legend: list[str] = []
        #: Polynomials that are not 0, since something is divided by them.
        self.divisors: list[Any] = []
        #: The unknown for the logarithm of each odd prime, and of e.
        self.logarithms: dict[float, Any] = {}
        #: The unknowns for powers of positive numbers.
        self._powers: dict[Any, None] = {}

    def gap(self, comparison: Term) -> tuple[Any, list[Any]]:
        """Return a polynomial and some divisors, whose product has the sign of left − right."""
        left, right = map(self.value, comparison.parts)
        top, bottom = _sum(left, right, sign=-1)
        divisors = []
        for factor, power in bottom.items():
            while power and factor != N and top and not top % factor:
                top //= factor
                power -= 1
            if power % 2 and factor != N:
                divisors.append(factor)
        return _without_n(top)[0], divisors

    def bounds(self) -> list[tuple[Any, str]]:
        """Return positive polynomials that bound powers and logarithms of primes, with reasons."""
        found = [(unknown, "a power of a positive number") for unknown in self._powers]
        for prime, unknown in self.logarithms.items():
            millionths = round(math.log2(prime) * 10**6)
            low, high = (sympy.QQ(millionths + step, 10**6) for step in (-1, 1))
            reason = f"the value of log2({prime})"
            found += [(unknown - low, reason), (high - unknown, reason)]
        return found

    def value(self, term: Term) -> Quotient:
        """Translate a number. Raises `Undefined` if it divides by something that is always 0."""
        if term not in self._values:
            self._values[term] = self._translated(term)
        return self._values[term]

    def _translated(self, term: Term) -> Quotient:
        if term.op == "number":
            return _whole(_rational(term.value))
        if term.op == "n":
            return _whole(N)
        if term == LOG2_E:
            self.logarithms[math.e] = self._unknown("e", str(term)).top
            return _whole(self.logarithms[math.e])
        if term.op == "len":
            return self._size(term.parts[0])
        if term.op in SUMS:
            return self._total(term)
        if is_basic(term):
            return self._unknown((term.value, self._key(term.parts[0])), str(term))
        if term.op == "measure":
            return self.value(term.parts[1])
        parts = [self.value(part) for part in term.parts]
        if term.op in ("+", "-"):
            return _sum(parts[0], parts[1], 1 if term.op == "+" else -1)
        if term.op in ("*", "/"):
            return _product(parts[0], parts[1] if term.op == "*" else self._inverse(parts[1]))
        exponent = term.parts[-1].value if term.parts[-1].op == "number" else None
        if term.op == "**" and exponent is not None and exponent.denominator == 1:
            base = self._inverse(parts[0]) if exponent < 0 else parts[0]
            result = _whole(1)
            for _ in range(abs(exponent.numerator)):
                result = _product(result, base)
            return result
        if term.op == "log2" and (logarithm := self._logarithm(parts[0])):
            return logarithm
        if term.op == "log2":  # less the powers of n, so that log2(a / n) is known from log2(a)
            (top, above), bottom = _without_n(parts[0].top), parts[0].bottom
            power, rest = above - bottom[N], frozenset(bottom.items() - {(N, bottom[N])})
            shown = f"{term} - {power} * log2(n)" if power else str(term)
            unknown = self._unknown(("log2", top, rest), shown)
            return _sum(unknown, self._unknown("log n", "log2(n)"), power)
        if term.op == "**" and parts[0] == _whole(1):
            return parts[0]
        keys = ((each.top, frozenset(each.bottom.items())) for each in parts)
        unknown = self._unknown((term.op, *keys), str(term))
        if term.op == "**" and all(map(_is_positive, [parts[0].top, *parts[0].bottom])):
            self._powers[unknown.top] = None
        return unknown

    def _unknown(self, key: Hashable, meaning: str) -> Quotient:
        if key not in self._unknowns:
            if len(self.legend) == len(_UNKNOWNS):
                raise TooLarge
            self._unknowns[key] = _UNKNOWNS[len(self.legend)]
            self.legend.append(meaning)
        return _whole(self._unknowns[key])

    def _mean(self, key: Hashable, term: Term) -> Quotient:
        return _product(_whole(N), self._unknown(key, f"{term} / n"))

    def _inverse(self, number: Quotient) -> Quotient:
        if not number.top:
            raise Undefined
        factor, power = _without_n(number.top)
        scale = abs(factor.LC) if len(factor) > 1 else factor.LC
        factor = factor.quo_ground(scale)
        bottom = Counter({N: power})
        if factor != 1:
            bottom[factor] = 1
            if factor not in self.divisors:
                self.divisors.append(factor)
        top = Quotient(RING(1 / scale), Counter()).over(number.bottom)
        return Quotient(top, +bottom)

    def _logarithm(self, number: Quotient) -> Quotient | None:
        """Return the logarithm of a positive rational times a power of n."""
        factor, power = _without_n(number.top)
        if not (factor.is_ground and factor.LC > 0 and set(number.bottom) <= {N}):
            return None
        above, below = int(factor.LC.numerator), int(factor.LC.denominator)
        if max(above, below) > _LARGEST_FACTORED:
            return None
        total = self._unknown("log n", "log2(n)").top * (power - number.bottom[N])
        for whole, sign in (above, 1), (below, -1):
            for prime in prime_factors(whole):
                if prime > 2:
                    self.logarithms[prime] = self._unknown(prime, f"log2({prime})").top
                total += self.logarithms.get(prime, 1) * sign
        return _whole(total)

    def _total(self, term: Term) -> Quotient:
        formula = term.parts[-1]
        attributes = DECISION if term.op == "classes" else term.parts[0]
        key = self._key(attributes | DECISION if term.op == "cells" else attributes)
        parts = combination(formula)
        # Where no block is pure, the sum is 0 even if a coefficient is undefined.
        if term.op == "pure" and not all(is_total(coefficient) for coefficient, _ in parts):
            parts = ((ONE, formula),)
        total = _whole(0)
        for coefficient, function in parts:
            one = Term(term.op, NUMBER, (*term.parts[:-1], function))
            if term.op == "pure" and function == X:
                added = self._size(Term("pos", OBJECTS, (attributes,)))
            elif term.op != "pure" and (function == X or not key):
                added = self.value(function.replace({"x": Term("n", NUMBER)}))
            else:
                added = self._mean((term.op == "pure", key, function), one)
            total = _sum(total, _product(self.value(coefficient), added))
        return total

    def _size(self, members: Term) -> Quotient:
        """Count by inclusion and exclusion, so that only intersections need unknowns."""
        total = _whole(0)
        leaves: dict[Hashable, Term] = {}
        for keys, times in self._indicator(members, leaves).items():
            if not times:
                continue
            shown = " & ".join(str(leaf) for key, leaf in leaves.items() if key in keys)
            if members.sort == ATTRIBUTES:
                size = self._unknown(("attributes", keys), f"len({shown or 'C'})")
            elif keys:
                size = _product(_whole(N), self._unknown(keys, f"len({shown}) / n"))
            else:
                size = _whole(N)
            total = _sum(total, size, times)
        return total

    def _indicator(self, term: Term, leaves: dict[Hashable, Term]) -> Counter[frozenset[Hashable]]:
        if term.op in ("U", "C"):
            return Counter([frozenset()])
        if term.op not in ("|", "&", "-", "~"):
            leaves.setdefault(self._key(term), term)
            return Counter([frozenset([self._key(term)])])
        parts = [self._indicator(part, leaves) for part in term.parts]
        left = self._indicator(SETS["U"], leaves) if term.op == "~" else parts[0]
        right = parts[-1]
        if len(left) * len(right) > _MOST_PRODUCTS:
            raise TooLarge
        both: Counter[frozenset[Hashable]] = Counter()
        for one, times in left.items():
            for other, more in right.items():
                both[one | other] += times * more
        if term.op == "&":
            return both
        left.subtract(both)
        if term.op == "|":
            left.update(right)
        return left

    def _key(self, term: Term) -> Hashable:
        if term.sort == ATTRIBUTES:
            return self._regions.of(term)
        return term.op, *map(self._key, term.parts)
