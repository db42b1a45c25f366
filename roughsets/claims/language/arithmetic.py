"""Two kinds of number for one formula: floats that know their error, and exact ratios."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.measures import LogPolynomial

_ROUNDING = 2.0**-50  # a few times that of one operation, to cover the radius's own
_UNDERFLOW = 1e-300


class Ball:
    """Floats whose true values lie within `radius` of `middle`."""

    def __init__(self, middle: Any, radius: Any) -> None:
        self.middle, self.radius = middle, radius

    @classmethod
    def _rounded(cls, middle: Any, radius: Any) -> Self:
        return cls(middle, radius * (1 + _ROUNDING) + abs(middle) * _ROUNDING + _UNDERFLOW)

    @classmethod
    def constant(cls, number: Fraction) -> Self:
        """Enclose a rational number."""
        return cls._rounded(np.float64(number), 0.0)

    @classmethod
    def enclosing(cls, polynomial: LogPolynomial) -> Self:
        """Enclose the values of a polynomial with arrays as its coefficients."""
        terms = [count * np.log2(primes).prod() for primes, count in polynomial.terms.items()]
        return cls(sum(terms), sum(map(abs, terms)) * _ROUNDING * (len(terms) + 1))

    def rising(self, function: Callable[[Any], Any]) -> "Ball":
        """Enclose the values of a rising function that floats work out nearly to the last bit."""
        with np.errstate(all="ignore"):
            reach = self._rounded(self.middle, self.radius).radius
            low, high = function(self.middle - reach), function(self.middle + reach)
            return self._rounded((low + high) / 2, high - low + abs(high) * _ROUNDING)

    def __getitem__(self, index: Array) -> "Ball":
        return Ball(self.middle[index], self.radius[index])

    def __add__(self, other: "Ball") -> "Ball":
        return self._rounded(self.middle + other.middle, self.radius + other.radius)

    def __sub__(self, other: "Ball") -> "Ball":
        return self._rounded(self.middle - other.middle, self.radius + other.radius)

    def __mul__(self, other: "Ball") -> "Ball":
        radius = abs(self.middle) * other.radius + (abs(other.middle) + other.radius) * self.radius
        return self._rounded(self.middle * other.middle, radius)

    def __truediv__(self, other: "Ball") -> "Ball":
        middle, least = self.middle / other.middle, np.maximum(abs(other.middle) - other.radius, 0)
        return self._rounded(middle, (self.radius + abs(middle) * other.radius) / least)


class Ratio(NamedTuple):
    """An exact quotient. Arrays among the coefficients hold Python's unbounded integers."""

    top: LogPolynomial
    bottom: LogPolynomial

    @classmethod
    def constant(cls, number: Fraction) -> Self:
        """Return a rational number."""
        return cls(*(LogPolynomial([((), part)]) for part in number.as_integer_ratio()))

    def __add__(self, other: Any) -> "Ratio":
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Any) -> "Ratio":
        return self + Ratio(other.top * -1, other.bottom)

    def __mul__(self, other: Any) -> "Ratio":
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Any) -> "Ratio":
        return self * Ratio(other.bottom, other.top)

    def signs(self, count: int) -> Array:
        """Return -1, 0 or 1 for each of the `count` quotients."""
        signs = np.zeros(count, np.int8)
        nonzero = np.zeros(count, np.bool_)
        for coefficients in self.top.terms.values():
            nonzero |= coefficients != 0
        for index in np.flatnonzero(nonzero).tolist():  # floats have left few of these
            signs[index] = pick(self.top, index).sign() * pick(self.bottom, index).sign()
        return signs


def pick(polynomial: LogPolynomial, index: Array | int) -> LogPolynomial:
    """Return some of an array of polynomials, in unbounded integers and without empty terms."""
    picked = (
        (primes, np.asarray(count[index] if np.ndim(count) else count))
        for primes, count in polynomial.terms.items()
    )
    return LogPolynomial(
        (primes, count.astype(object)[()]) for primes, count in picked if count.any()
    )
