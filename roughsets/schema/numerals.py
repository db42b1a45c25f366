"""Text that spells numbers."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

#: What stands for a missing value among numbers, in any case. Among words these are values.
USUAL_MARKS = frozenset({
    "na", "n/a", "n.a.", "nan", "null", "nil", "<na>", "missing", "-", "--", "---", "–", "—", ".",
    "\\n", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
})  # fmt: skip
#: Among measurements "none" is missing too; among a few codes it may be a level.
MARKS_AMONG_MEASUREMENTS = USUAL_MARKS | {"none"}

# No leading zeros: "007" is a code, and must not become 7.
_NUMBER = re.compile(r"[+-]?(((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|inf)", re.I)
_UNITS = re.compile("[%$€£¥₹₩₽]")
FEW_WORDS = 3


def parse_number(value: Any) -> int | float | None:
    """Return the plain number that a text spells, or None."""
    if not _NUMBER.fullmatch(text := str(value).strip()):
        return None
    return int(text) if text.lstrip("+-").isdigit() and len(text) < 99 else float(text)


def parse_numbers(texts: Iterable[Any]) -> list[int | float] | None:
    """Return the numbers that `texts` spell, or None unless every one is a plain number."""
    parsed = []
    for number in map(parse_number, texts):
        if number is None:
            return None
        parsed.append(number)
    return parsed


def numbers_among(marks: Iterable[Any]) -> list[int | float]:
    """Return those marks for a missing value that are numbers."""
    return [number for number in map(parse_number, marks) if number is not None]


def parse_amounts(values: Sequence[Any]) -> tuple[list[int | float | None], list[str]] | None:
    """Return the number in each text such as ``2.5``, ``12%``, ``$1,200`` or ``(3,50 €)``.

    A usual mark gives None. So does any other word, and those are listed. The result is None
    where there are more than a few such words, or where the amounts differ in their unit.
    """
    # A European amount has its sign behind it, and a decimal comma.
    is_european = bool(values) and str(values[len(values) // 2]).rstrip(")").endswith("€")
    readings = [_read_amounts(values, mark) for mark in (",." if is_european else ".,")]
    found = [reading for reading in readings if reading]
    return min(found, key=lambda reading: len(reading[1]), default=None)


def _read_amounts(
    values: Sequence[Any], decimal: str
) -> tuple[list[int | float | None], list[str]] | None:
    thousands = "," if decimal == "." else "."
    grouped = re.compile(rf"[+-]?[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{decimal}]\d*)?")
    numbers, words, units = [], [], set()
    for text in map(str, values):
        units.update(_UNITS.findall(text))
        bare = "".join(_UNITS.sub("", text, count=1).split()) if units else text.strip()
        if bare.startswith("(") and bare.endswith(")"):
            bare = "-" + bare[1:-1]
        if units or decimal == ".":  # with no unit, 1,2 is more likely a list of answers
            bare = bare.replace(thousands, "") if grouped.fullmatch(bare) else bare
            bare = bare.replace(decimal, ".")
        numbers.append(parse_number(bare))
        if numbers[-1] is None and text.strip().casefold() not in MARKS_AMONG_MEASUREMENTS:
            words.append(text)
        if len(words) > FEW_WORDS or len(units) > 1:
            return None
    return numbers, words
