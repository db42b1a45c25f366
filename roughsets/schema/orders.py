"""Symbols that have an order: bands of numbers, which show it, and grades, which suggest one."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import islice, pairwise
from typing import Any

from roughsets.schema.numerals import UNITS, parse_number

_AMOUNT = r"((?<![\w%])[-−])?(\d+(?:[.,]\d+)*|inf\b)(k\b|m\b|bn\b)?"
_FACTORS = {"": 1, "k": 10**3, "m": 10**6, "bn": 10**9}
#: In minutes. A month is a twelfth of a year.
_SPANS = {
    "min": 1,
    "minute": 1,
    "hour": 60,
    "day": 1440,
    "week": 10_080,
    "month": 43_800,
    "year": 525_600,
}
_SPAN = rf"\b({'|'.join(_SPANS)})s?\b"
_BELOW = r"[<≤]|\b(under|below|less|fewer|lower|younger|up to|at most)\b"
_ABOVE = r"[>≥+]|(\b|(?<=\d))(over|above|more|greater|higher|older|plus|up|at least)\b"
_JOINING = rf"\b(to|than|or|and|but|from|between)\b|[-–—=,.()\[\]{UNITS}]"
_GRADE = re.compile(
    r"((very|strongly|somewhat|slightly|extremely|moderately|not)[\W_]*)?"
    r"(none|low|medium|mid|middle|high|small|large|mild|moderate|severe|poor|bad|fair|average|good"
    r"|excellent|never|rarely|seldom|sometimes|often|usually|always|neutral|neither\b.*"
    r"|(dis|un)?(agree|satisfied|likely|important|happy))",
    re.IGNORECASE,
)


def band_order(texts: Sequence[Any], decimal: str = ".") -> list[str] | None:
    """Sort texts such as ``under 18``, ``18-24`` and ``65+``, if all are bands that do not overlap.

    A lone number may be among them, and any further words must be the same unit throughout.
    """
    ends, units = {}, set()
    by_time = all(re.search(_SPAN, str(text).casefold()) for text in texts)
    for text in texts:
        if not isinstance(text, str) or not (band := _band(text.casefold(), decimal, by_time)):
            return None
        ends[text], unit = band
        units.add(unit)
    rising = sorted(ends, key=ends.__getitem__)
    are_apart = all(ends[a][1] <= ends[b][0] and ends[a] != ends[b] for a, b in pairwise(rising))
    has_width = any(low < high for low, high in ends.values())
    return rising if len(rising) > 2 and are_apart and has_width and len(units - {""}) < 2 else None


def _band(text: str, decimal: str, by_time: bool) -> tuple[tuple[float, float], str] | None:
    """Return the ends of a band, and its unit in the singular."""
    text = re.sub(r"(?<=\d) ?- ", " to ", text)
    text = re.sub(r"^(\d\d)(\d\d)[-–](\d\d)$", r"\1\2-\1\3", text)  # 1960-64
    text = re.sub(r"(?<![\d.,])(\d{1,3})(?=(-|–| to )\D?\d{1,3}([km])\b)", r"\1\3", text)  # 15-25k
    numbers = []
    for found in re.finditer(_AMOUNT, text):
        sign, digits, factor = found.groups("")
        number = parse_number(sign + re.sub(r"^0+(?=\d)", "", digits), decimal)
        if number is None:
            return None
        span = re.search(_SPAN, text[found.end() :]) if by_time else None
        numbers.append(number * _FACTORS[factor] * (_SPANS[span[1]] if span else 1))
    if len(numbers) == 1:
        is_below, is_above = re.search(_BELOW, text), re.search(_ABOVE, text)
        low = -math.inf if is_below else numbers[0]
        numbers = [low, math.inf if is_above and not is_below else numbers[0]]
    if len(numbers) != 2 or numbers[0] > numbers[1]:
        return None
    text = re.sub(_SPAN, "", text) if by_time else text
    words = re.sub(f"{_AMOUNT}|{_BELOW}|{_ABOVE}|{_JOINING}", " ", text).split()
    return (numbers[0], numbers[1]), " ".join(dict.fromkeys(w.removesuffix("s") for w in words))


def suggest_an_order(values: Collection[Any]) -> bool:
    """Say whether several symbols, and all but at most one, are grades such as ``very low``."""
    others = (value for value in values if not _GRADE.fullmatch(str(value)))
    n_others = len(list(islice(others, 2)))
    return n_others < 2 and len(values) - n_others > 2
