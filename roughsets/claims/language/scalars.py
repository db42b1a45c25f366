"""Single numbers of a claim: rational where they can be, else exact ratios, else enclosed."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key
from typing import Any

import numpy as np

from roughsets.claims.language.arithmetic import Ball, Ratio
from roughsets.measures import LogPolynomial, Undecided

Number = Fraction | Ratio | Ball

ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_LARGEST_FACTORED = 10**12
_MOST_TERMS = 60
_MOST_BITS = 2**16


class Undefined(ArithmeticError):
    """A term has no value, so its case is skipped."""


def calculate(op: str, *numbers: Number) -> Number:
    """Apply an operation of the language. Raises `Undefined`, or `Undecided`."""
    if op in ARITHMETIC:
        return _combine(op, *numbers)
    if op == "**":
        return _power(*numbers)
    if op == "log2":
        return _log2(*numbers)
    if op == "log2(e)":
        return Ratio(LogPolynomial([((math.e,), 1)]), LogPolynomial.log(2))
    if op == "abs":
        return _combine("*", numbers[0], Fraction(sign(numbers[0])))
    choose = min if op == "min" else max
    return choose(numbers, key=cmp_to_key(order))


def order(left: Number, right: Number) -> int:
    """Return -1, 0 or 1 as `left` is under, at or over `right`."""
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return (left > right) - (left < right)
    return sign(_combine("-", left, right))


def sign(number: Number) -> int:
    """Return -1, 0 or 1."""
    if isinstance(number, Ratio):
        return number.top.sign() * number.bottom.sign()
    if isinstance(number, Fraction):
        return (number > 0) - (number < 0)
    if not abs(number.middle) > number.radius:
        raise Undecided("Undecided: two values that are not known exactly are too close.")
    return 1 if number.middle > 0 else -1


def as_float(number: Number) -> float:
    """Return a float to show."""
    try:
        return float(number if isinstance(number, Fraction) else _as_ball(number).middle)
    except (OverflowError, Undecided):
        return sign(number) * np.inf


def _combine(op: str, left: Number, right: Number) -> Number:
    if op == "/" and not sign(right):
        raise Undefined
    result: Number
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        result = ARITHMETIC[op](left, right)
    elif isinstance(left, Ball) or isinstance(right, Ball):
        with np.errstate(all="ignore"):
            result = ARITHMETIC[op](_as_ball(left), _as_ball(right))
    else:
        result = _simplest(ARITHMETIC[op](_as_ratio(left), _as_ratio(right)))
    return result


def _simplest(ratio: Ratio) -> Number:
    top, bottom = (dict(part.key()) for part in ratio)
    if not top:
        return Fraction(0)
    if top.keys() == bottom.keys():
        shares = {Fraction(top[monomial], bottom[monomial]) for monomial in top}
        if len(shares) == 1:
            return shares.pop()
    return ratio if len(top) + len(bottom) <= _MOST_TERMS else _as_ball(ratio)


def _as_ratio(number: Fraction | Ratio) -> Ratio:
    return Ratio.constant(number) if isinstance(number, Fraction) else number


def _as_ball(number: Number) -> Ball:
    if isinstance(number, Ball):
        return number
    try:
        with np.errstate(all="ignore"):
            if isinstance(number, Fraction):
                return Ball.constant(number)
            return Ball.enclosing(number.top) / Ball.enclosing(number.bottom)
    except OverflowError:
        raise Undecided("Undecided: a value is too large.") from None


def _log2(number: Number) -> Number:
    if sign(number) <= 0:
        raise Undefined
    if isinstance(number, Fraction) and max(number.as_integer_ratio()) <= _LARGEST_FACTORED:
        top, bottom = map(LogPolynomial.log, number.as_integer_ratio())
        return _simplest(Ratio(top - bottom, LogPolynomial.log(2)))
    return _as_ball(number).rising(np.log2)


def _power(base: Number, exponent: Number) -> Number:
    is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
    if not sign(base):
        if sign(exponent) < 0:
            raise Undefined
        return Fraction(0 if sign(exponent) else 1)
    if sign(base) < 0:
        if not is_whole:
            raise Undefined
        assert isinstance(exponent, Fraction)
        size = _power(calculate("abs", base), exponent)
        return _combine("*", size, Fraction(-1 if exponent % 2 else 1))
    if isinstance(exponent, Fraction):
        if isinstance(base, Fraction) and (root := _root(base, exponent.denominator)):
            if max(root.as_integer_ratio()).bit_length() * abs(exponent.numerator) <= _MOST_BITS:
                return root**exponent.numerator
        elif is_whole and abs(exponent) <= _MOST_TERMS:
            result: Number = Fraction(1)
            for _ in range(abs(exponent.numerator)):
                result = _combine("*" if exponent > 0 else "/", result, base)
            return result
    return _as_ball(_combine("*", _log2(base), exponent)).rising(np.exp2)


def _root(number: Fraction, degree: int) -> Fraction | None:
    """Return the root of a positive number, if it is rational and easily found."""
    if degree == 1:
        return number
    if degree > _MOST_TERMS or max(number.as_integer_ratio()) > _LARGEST_FACTORED:
        return None
    root = Fraction(*(round(part ** (1 / degree)) for part in number.as_integer_ratio()))
    return root if root**degree == number else None
