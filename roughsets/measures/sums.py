"""From a partition to its sums, and from sums to measures: the only place for either.

With f(x) = x log x, every measure is a ratio of sums of f over the sizes of blocks, cells and
classes. The formulas take any kind of number: integers, arrays, exact logarithms and symbols.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from roughsets.partitions import Tally

#: The measures that Li and Wang compared, with their printed names. Higher is less uncertain.
FIVE = {"gamma": "γ", "gain": "Gain", "gain_ratio": "GR", "s_loc": "S^loc", "s_det": "S^det"}
ENTROPIES = {
    "entropy": "H(Q)",
    "decision_entropy": "H(d)",
    "conditional_entropy": "H(d|Q)",
    "h_loc": "H^loc",
    "h_det": "H^det",
}


class Sums(NamedTuple):
    """The sums of a rule set Q → d. Counts are multiplied by log 2, so any base serves."""

    objects: Any  # n
    positive: Any  # V, the size of the positive region
    whole: Any  # N = f(n)
    classes: Any  # D
    blocks: Any  # A
    cells: Any  # B
    pure: Any  # P

    def ratios(self) -> dict[str, tuple[Any, Any]]:
        """Return each measure's numerator and denominator. Neither is ever negative."""
        n, positive, whole, classes, blocks, cells, pure = self
        split, confusion = whole - blocks, blocks - cells
        gained = whole - classes - confusion
        return {
            "gamma": (positive, n),
            "gain": (gained, n),
            "gain_ratio": (gained, split),
            "s_loc": (cells, classes),
            "s_det": (pure, classes),
            "entropy": (split, n),
            "decision_entropy": (whole - classes, n),
            "conditional_entropy": (confusion, n),
            "h_loc": (whole - cells, n),
            "h_det": (whole - pure, n),
        }


class Sizes(Tally):
    """A tally, as the measures read it."""

    __slots__ = ()

    def sums(self, log: Callable[[int], Any]) -> Sums:
        """Add up the sums in the numbers that `log` returns."""
        n = positive = 0
        blocks = cells = pure = classes = log(1)
        for size, n_blocks, n_cells, n_pure in self.tally:
            term = log(size) * size
            n += size * n_blocks
            blocks, cells = blocks + term * n_blocks, cells + term * n_cells
            if n_pure:
                positive += size * n_pure
                pure = pure + term * n_pure
        for size, n_classes in self.classes:
            classes = classes + log(size) * (size * n_classes)
        return Sums(log(2) * n, log(2) * positive, log(n) * n, classes, blocks, cells, pure)


@lru_cache(maxsize=2**16)
def prime_factors(number: int) -> tuple[int, ...]:
    """Return the primes whose product is `number`, in rising order."""
    for divisor in range(2, math.isqrt(number) + 1):
        if number % divisor == 0:
            return (divisor, *prime_factors(number // divisor))
    return (number,) if number > 1 else ()


@lru_cache(maxsize=2**16)
def fixed_log(number: int) -> int:
    """Return log2 of `number` in units of 2^-52, built so that log ab = log a + log b exactly.

    Sums of these integers do not depend on their order, and sums that are truly equal come out
    equal. So a true tie gives the same float twice, and a Gain of zero is 0.0.
    """
    return sum(int(math.ldexp(math.log2(prime), 52)) for prime in prime_factors(number))
