"""What a rule asks of one attribute: a value (None for missing), an `Interval` or a `Bound`."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import Any

from roughsets.schema import Domain


@dataclass(frozen=True)
class Interval:
    """The numbers over `low`, up to and including `high`. None leaves that end unbounded.

    Examples
    --------
    >>> 4.5 in Interval(2.5, 4.5), 2.5 in Interval(2.5, None)
    (True, False)
    """

    low: float | None
    high: float | None

    def __contains__(self, number: float | None) -> bool:
        if number is None or math.isnan(number):
            return False
        return (self.low is None or number > self.low) and (
            self.high is None or number <= self.high
        )


@dataclass(frozen=True)
class Bound:
    """At least `value` if `upward`, else at most: among numbers, or by its place in `order`.

    Examples
    --------
    >>> Bound("medium", upward=True, order=("bad", "medium", "good")).members
    ('medium', 'good')
    """

    value: Any
    upward: bool
    order: tuple[Any, ...] = ()

    @property
    def members(self) -> tuple[Any, ...]:
        """The values of `order` that meet the bound."""
        place = self.order.index(self.value)
        return self.order[place:] if self.upward else self.order[: place + 1]


def compares_numbers(condition: Any) -> bool:
    """Say whether a condition needs its attribute's values as numbers."""
    return isinstance(condition, Interval) or (isinstance(condition, Bound) and not condition.order)


def described(name: str, condition: Any) -> str:
    """Spell a condition in the table's own words."""
    match condition:
        case None:
            return f"{name} is missing"
        case Interval(None, None):
            return f"{name} is known"
        case Interval(None, high):
            return f"{name} <= {high:.15g}"
        case Interval(low, None):
            return f"{name} > {low:.15g}"
        case Interval(low, high):
            return f"{low:.15g} < {name} <= {high:.15g}"
        case Bound(value, upward):
            return f"{name} {'>=' if upward else '<='} {value}"
    return f"{name} = {condition}"


def code_range(condition: Any, domain: Domain) -> tuple[int, int]:
    """Return the first and the last code that meet a condition, in a domain of the right order."""
    values, last = domain.values, len(domain.values) - 1
    match condition:
        case Interval(low, high):
            # As Python numbers, whole numbers past 2^53 compare exactly with floats.
            first = 0 if low is None else bisect_right(values, low, key=_plain)
            return first, last if high is None else bisect_right(values, high, key=_plain) - 1
        case Bound(value, True, ()):
            return bisect_left(values, value, key=_plain), last
        case Bound(value, False, ()):
            return 0, bisect_right(values, value, key=_plain) - 1
        case Bound(value, upward, order):
            return (order.index(value), last) if upward else (0, order.index(value))
    code = domain.code_of(condition)
    return (1, 0) if code is None else (code, code)


def _plain(number: Any) -> Any:
    return number.item() if hasattr(number, "item") else number
