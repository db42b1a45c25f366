"""Exact arithmetic on logarithms of whole numbers."""

import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

from roughsets.errors import RoughSetsError
from roughsets.measures.sums import prime_factors

#: A product of base-2 logarithms of odd primes, or of e, given by those numbers in rising order.
Monomial = tuple[float, ...]

_PRECISIONS = (64, 256, 1024, 4096, 16384)  # bits


class Undecided(RoughSetsError):
    """Two different products of logarithms agree to the last bit that is tried.

    That they must differ at some precision rests on Schanuel's conjecture, which is open.
    """


class LogPolynomial:
    """A polynomial with integer coefficients in the base-2 logarithms of odd primes.

    A million rows give a few hundred terms, where 2 ** sum would have millions of digits.
    Coefficients may also be integer arrays, to handle many polynomials at once.

    Examples
    --------
    >>> log = LogPolynomial.log
    >>> (log(12) - log(3) - 2).sign(), (log(3) * 12 - 19).sign()
    (0, 1)
    """

    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[Monomial, Any]] = ()) -> None:
        self.terms: dict[Monomial, Any] = {}
        for monomial, coefficient in terms:
            self.terms[monomial] = self.terms.get(monomial, 0) + coefficient

    @staticmethod
    @lru_cache(maxsize=2**12)
    def log(number: int) -> "LogPolynomial":
        """Return log2 of a positive whole number."""
        return LogPolynomial((() if prime == 2 else (prime,), 1) for prime in prime_factors(number))

    def __add__(self, other: "LogPolynomial | int") -> "LogPolynomial":
        total = LogPolynomial()
        total.terms = terms = self.terms.copy()
        for monomial, coefficient in _terms(other):
            terms[monomial] = terms.get(monomial, 0) + coefficient
        return total

    def __sub__(self, other: "LogPolynomial | int") -> "LogPolynomial":
        return self + other * -1

    def __mul__(self, other: "LogPolynomial | int") -> "LogPolynomial":
        return LogPolynomial(
            (tuple(sorted(mine + theirs)) if theirs else mine, left * right)
            for mine, left in self.terms.items()
            for theirs, right in _terms(other)
        )

    def key(self) -> frozenset[tuple[Monomial, int]]:
        """Return something hashable that is equal exactly for equal polynomials."""
        return frozenset(term for term in self.terms.items() if term[1])

    def sign(self) -> int:
        """Return -1, 0 or 1: zero where all terms cancel, else by ever finer intervals."""
        terms = self.key()
        if not terms:
            return 0
        for bits in _PRECISIONS:
            low, high = _enclose(terms, bits)
            if low > 0 or high < 0:
                return 1 if low > 0 else -1
        raise Undecided(f"Undecided: two values differ in form, yet agree to {bits:,} bits.")


def packed_logs() -> Callable[[int], int]:
    """Return a log whose sums are equal just where the true sums are, though not in their order.

    Each prime gets 128 bits of one long integer, which adds far faster than a `LogPolynomial`.
    """
    places: dict[int, int] = {}

    @cache
    def log(number: int) -> int:
        return sum(
            1 << 128 * places.setdefault(prime, len(places)) for prime in prime_factors(number)
        )

    return log


def precise_log(number: int) -> int:
    """Return log2 of `number` in units of 2^-256: `fixed_log` for figures that nearly cancel."""
    factors = prime_factors(number)
    return sum(1 << 256 if prime == 2 else _log_bounds(prime, 256)[0] for prime in factors)


def _terms(number: LogPolynomial | int) -> Iterable[tuple[Monomial, Any]]:
    return number.terms.items() if isinstance(number, LogPolynomial) else [((), number)]


def _enclose(terms: Iterable[tuple[Monomial, int]], bits: int) -> tuple[int, int]:
    """Return bounds on a polynomial's value times 2 ** bits."""
    low = high = 0
    for monomial, coefficient in terms:
        below = above = 1 << bits
        for prime in monomial:
            under, over = _log_bounds(prime, bits)
            below, above = below * under >> bits, (above * over >> bits) + 1
        low += coefficient * (below if coefficient > 0 else above)
        high += coefficient * (above if coefficient > 0 else below)
    return low, high


@lru_cache(maxsize=2**14)
def _log_bounds(prime: float, bits: int) -> tuple[int, int]:
    from mpmath import libmp  # the plain functions: mpmath.iv has one precision for all threads

    def log(number: float) -> Any:
        if number == math.e:
            return libmp.fone, libmp.fone
        return libmp.mpi_log((libmp.from_int(number),) * 2, bits + 16)

    low, high = (libmp.mpf_shift(end, bits) for end in libmp.mpi_div(log(prime), log(2), bits + 16))
    return int(libmp.to_int(low)), int(libmp.to_int(high)) + 1
