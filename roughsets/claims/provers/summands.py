"""A sum's formula as a combination of plain functions of x, and what merging does to each."""

from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul
from typing import Any

import sympy

from roughsets.claims.language.scalars import ARITHMETIC
from roughsets.measures import LOG2_E, NUMBER, X_LOG_X, Term, constant

X, LOG_X = X_LOG_X.parts
ONE = constant(1)
#: The coefficient of each x ** power * log2(x) ** logs.
_Series = dict[tuple[Fraction, int], Term]
_HIGHEST_DEGREE = 8


@lru_cache(maxsize=2**10)
def combination(formula: Term) -> tuple[tuple[Term, Term], ...]:
    """Return pairs of a coefficient without x and a function, whose products add up to it."""
    if (series := _series(formula)) is not None:
        return tuple((factor, _function(*key)) for key, factor in series.items())
    if formula.op in ARITHMETIC:
        left, right = formula.parts
        if formula.op in ("+", "-"):
            sign = ONE if formula.op == "+" else constant(-1)
            return (*combination(left), *((sign * c, g) for c, g in combination(right)))
        if "x" not in right.ops:
            return tuple((ARITHMETIC[formula.op](c, right), g) for c, g in combination(left))
        if formula.op == "*" and "x" not in left.ops:
            return tuple((left * c, g) for c, g in combination(right))
    return ((ONE, formula),)


def _function(power: Fraction, logs: int) -> Term:
    factors = [LOG_X] * logs
    if power:
        factors.insert(0, X if power == 1 else Term("**", NUMBER, (X, constant(power))))
    return reduce(mul, factors) if factors else ONE


def _series(term: Term) -> _Series | None:
    if "x" not in term.ops:
        return {(Fraction(0), 0): term}
    if term == X:
        return {(Fraction(1), 0): ONE}
    parts = [each for each in map(_series, term.parts) if each is not None]
    if len(parts) < len(term.parts):
        return None
    if term.op in ("+", "-"):
        total = dict(parts[0])
        for key, factor in parts[1].items():
            total[key] = ARITHMETIC[term.op](total.get(key, constant(0)), factor)
        return total
    if term.op == "*":
        return _product(*parts)
    if term.op == "**" and term.parts[1].op == "number":
        exponent = term.parts[1].value
        if term.parts[0] == X:
            return {(exponent, 0): ONE}
        if exponent in (1, 2, 3, 4):
            return reduce(_product, [parts[0]] * int(exponent))  # type: ignore[arg-type]
        if len(parts[0]) == 1:
            (((power, logs), factor),) = parts[0].items()
            if not logs and is_total(factor) and _expression(factor, _FROM_ONE).is_positive:
                return {(power * exponent, 0): Term("**", NUMBER, (factor, term.parts[1]))}
    if term.op in ("/", "log2") and len(parts[-1]) == 1:
        (((power, logs), factor),) = parts[-1].items()
        if term.op == "/" and not logs:
            return _product(parts[0], {(-power, 0): ONE / factor})
        if not logs:
            log = Term("log2", NUMBER, (factor,))
            return {(Fraction(0), 0): log, (Fraction(0), 1): constant(power)}
    return None


def _product(one: _Series | None, other: _Series) -> _Series | None:
    if one is None or len(one) * len(other) > 2 * _HIGHEST_DEGREE:
        return None
    total: _Series = {}
    for (power, logs), left in one.items():
        for (more_power, more_logs), right in other.items():
            key = power + more_power, logs + more_logs
            total[key] = total[key] + left * right if key in total else left * right
    return total


@lru_cache(maxsize=2**8)
def formulas_for(function: Term) -> tuple[tuple[Term, str], ...]:
    """Return "merging" and "counting" formulas, whose lemmas bear on the sums of a function."""
    if function == X_LOG_X:
        return (function, "merging"), (function, "counting")
    found = []
    if function.op == "**" and function.parts[0] == X:
        degree = function.parts[1].value
        for k in range(2, int(degree) + 1) if degree in range(_HIGHEST_DEGREE + 1) else ():
            found.append((reduce(mul, [X, *(X - constant(j) for j in range(1, k))]), "counting"))
        if degree == 2:
            return (*found, (found[0][0], "merging"))
    if "n" not in function.ops and is_total(function):
        line = function.replace({"x": ONE}) * X
        found += [(f, "merging") for f in (function - line, line - function) if is_merging(f)]
    return tuple(found)


_T = sympy.Symbol("t", positive=True)
_FROM_ONE = 1 + sympy.Symbol("s", nonnegative=True)


def is_merging(formula: Term) -> bool:
    """Say whether sympy shows that f(x) / x rises strictly from x = 1 on.

    Then f(x + y) = x f(x + y) / (x + y) + y f(x + y) / (x + y) > f(x) + f(y).
    """
    slope = sympy.diff(_expression(formula, 1 + _T) / (1 + _T), _T)
    return bool(slope.is_positive or sympy.factor(slope).is_positive)


@lru_cache(maxsize=2**10)
def is_total(formula: Term) -> bool:
    """Say whether sympy shows the formula to be defined and smooth for all x and n from 1 on."""
    for term in formula.walk():
        if term.op in ("abs", "min", "max"):
            return False
        if term.op == "**" and term.parts[1].op != "number" and term.parts[1] != X:
            return False
        if term.op == "**" and term.parts[1].value in range(2**6):
            continue
        if term.op in ("/", "log2", "**"):
            inner = term.parts[1 if term.op == "/" else 0]
            if not _expression(inner, _FROM_ONE).is_positive:
                return False
    return True


def _expression(term: Term, x: Any) -> Any:
    if term.op == "number":
        return sympy.Rational(*term.value.as_integer_ratio())
    if term.op in ("x", "n"):
        return x if term.op == "x" else 1 + sympy.Symbol("m", nonnegative=True)
    if term == LOG2_E:
        return 1 / sympy.log(2)
    parts = [_expression(part, x) for part in term.parts]
    if term.op == "log2":
        return sympy.log(parts[0]) / sympy.log(2)
    return parts[0] ** parts[1] if term.op == "**" else ARITHMETIC[term.op](*parts)
