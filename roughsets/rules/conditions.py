"""What a rule asks of one attribute: a value, a frozenset of them, an `Interval` or a `Bound`.

The value None is a missing one.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.schema import Domain, as_number, spelled


@dataclass(frozen=True)
class Interval:
    """The numbers or times over `low`, up to and including `high`. None leaves an end unbounded.

    The numbers in `without` are special codes, which lie in no interval.

    Examples
    --------
    >>> 4.5 in Interval(2.5, 4.5), 2.5 in Interval(2.5, None)
    (True, False)
    """

    low: Any
    high: Any
    without: tuple[float, ...] = ()

    def __contains__(self, value: Any) -> bool:
        if value is None or value != value or value in self.without:
            return False
        number, low, high = map(as_number, (value, self.low, self.high))
        return (low is None or number > low) and (high is None or number <= high)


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


def described(name: str, condition: Any) -> str:
    """Spell a condition in the table's own words."""
    match condition:
        case None:
            return f"{name} is missing"
        case Interval(low, high, (_, *_) as codes):
            others = " or ".join(map(spelled, codes))
            return f"{described(name, Interval(low, high))} (not {others})"
        case Interval(None, None):
            return f"{name} is known"
        case Interval(None, high):
            return f"{name} <= {spelled(high)}"
        case Interval(low, None):
            return f"{name} > {spelled(low)}"
        case Interval(low, high):
            return f"{spelled(low)} < {name} <= {spelled(high)}"
        case frozenset():
            values = (
                "missing" if each is None else _in_words(each) for each in in_order(condition)
            )
            return f"{name} in {{{', '.join(values)}}}"
        case Bound(value, upward):
            return f"{name} {'>=' if upward else '<='} {_in_words(value)}"
    return f"{name} = {_in_words(condition)}"


def labelled(condition: Any) -> str:
    """Spell a condition without its attribute, as the label of an interval or a group."""
    match condition:
        case Interval(low, high):
            start = "-inf" if low is None else spelled(low)
            return f"({start}, inf)" if high is None else f"({start}, {spelled(high)}]"
        case frozenset():
            return described("", condition).removeprefix(" in ")
        case None:
            return "missing"
        case float():
            return spelled(condition)
    return _in_words(condition)


def in_order(values: frozenset[Any]) -> list[Any]:
    """Sort a set's values, with a missing one last."""

    def key(value: Any) -> tuple[bool, str, Any]:
        is_number = isinstance(value, int | float)
        return value is None, "" if is_number else str(value), value if is_number else 0

    return sorted(values, key=key)


def _in_words(value: Any) -> str:
    return spelled(value) if isinstance(value, timedelta) else str(value)


def has_order(domain: Domain) -> bool:
    """Say whether rules put thresholds on an attribute."""
    return domain.level != "symbolic" or domain.cuts is not None


def condition_on(domain: Domain, low: int, high: int) -> Any:
    """Return a range of codes in the table's own terms."""
    if low == len(domain.values):
        return None
    if not has_order(domain) or (domain.is_scale and low == high):
        return domain.values.item(low)

    def cut_under(code: int) -> Any:
        if code in (0, len(domain.values)):
            return None
        return domain.short_cut_under(code) if domain.cuts is None else domain.cuts[code - 1]

    return Interval(cut_under(low), cut_under(high + 1))


def codes_meeting(condition: Any, domain: Domain) -> range | Array:
    """Return the codes that meet a condition, as `flag_codes` takes them."""
    others: tuple[float, ...] = ()
    if isinstance(condition, frozenset):
        members = condition
    elif isinstance(condition, Interval) and condition.without:
        members, others = frozenset([Interval(condition.low, condition.high)]), condition.without
    else:
        low, high = _code_range(condition, domain)
        return range(low, high + 1)
    flags = np.zeros(len(domain.values) + 2, np.bool_)  # with a gap, and an unseen value
    for member in members:
        flags[codes_meeting(member, domain)] = True
    for code in others:
        flags[codes_meeting(code, domain)] = False
    return flags


def _code_range(condition: Any, domain: Domain) -> tuple[int, int]:
    values = domain.values
    last = len(values) - 1

    def place(bisect: Any, end: Any) -> int:
        # As Python numbers, whole numbers past 2^53 compare exactly with floats.
        return int(bisect(values, as_number(end), key=as_number))

    match condition:
        case Interval(low, high):
            first = 0 if low is None else place(bisect_right, low)
            final = last if high is None else place(bisect_right, high) - 1
            return first, final
        case Bound(value, True, ()):
            return place(bisect_left, value), last
        case Bound(value, False, ()):
            return 0, place(bisect_right, value) - 1
        case Bound(value, upward, order):
            return (order.index(value), last) if upward else (0, order.index(value))
        case float() if domain.continuous:  # which has too many values to list them
            return place(bisect_left, condition), place(bisect_right, condition) - 1
    code = domain.code_of(condition)
    return (1, 0) if code is None else (code, code)
