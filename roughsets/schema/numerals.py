"""The one grammar of a number. Python, Arrow and the engines all take it from here."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

UNITS = "%$€£¥₹₩₽"
#: Digits that a float would spoil: those with zeros in front, or very many.
CODE = r"^[+-]?(0\d+|\d{16,})$"

_THOUSANDS = {".": ",", ",": "."}
#: An amount with a word for its unit, such as ``175 cm``, ``3 years`` or ``USD 96``.
_WITH_WORD = re.compile(
    r"[-+−]?\d[\d.,]*(?:\s|(?=\D\D))((?:[^\W\d_]|[/°])+?)(?:(?<=\w{3})s)?"
    r"|(USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)\s?[-+−]?\d[\d.,]*"
)
_SPACERS = " '\u00a0\u202f\u2019"


@cache
def number_pattern(decimal: str) -> str:
    """Return a pattern for ``2.5``, ``1,200``, ``−1e-3``, ``12%``, ``$5`` and ``(3.50 €)``."""
    whole = rf"\d+|[1-9]\d{{0,2}}([{_THOUSANDS[decimal]}{_SPACERS}]\d{{3}})+"
    digits = rf"((({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?|inf(inity)?)"
    sign = "[-+−]?"
    before, after = f"([{UNITS}][{_SPACERS}]?)?", f"([{_SPACERS}]?[{UNITS}])?"
    signed = f"({sign}{before}|{before}{sign}){digits}{after}"
    return rf"(?i)^({signed}|{before}\({before}{digits}{after}\))$"


@cache
def respellings(decimal: str) -> dict[str, str]:
    """Return the replacements, in order, that leave of such a number what `float` reads."""
    dropped = dict.fromkeys(_THOUSANDS[decimal] + _SPACERS + UNITS + ")", "")
    return dropped | {"(": "-", "−": "-"} | ({",": "."} if decimal == "," else {})


def parse_number(value: Any, decimal: str = ".") -> int | float | None:
    """Return the number that one text spells, or None. ``007`` is a code, and no number."""
    text = str(value).strip()
    if not re.match(number_pattern(decimal), text, re.ASCII) or re.match(r"[+-]?0\d+$", text):
        return None
    text = text.translate(str.maketrans(respellings(decimal)))
    return int(text) if text.lstrip("+-").isdigit() and len(text) < 99 else float(text)


def unit_word(texts: Iterable[str]) -> str | None:
    """Return the one word that is the unit of all the texts, in the singular."""
    words = set()
    for text in texts:
        if not (found := _WITH_WORD.fullmatch(text)):
            return None
        words.add(found[1] or found[2])
    return words.pop() if len(words) == 1 else None


def unit_pattern(unit: str | None) -> str | None:
    """Return a pattern for a unit that is a word. The grammar of numbers knows the others."""
    return None if unit is None or unit in ("share", *UNITS) else f"^{unit}|{unit}s?$"


def parse_numbers(texts: Iterable[Any]) -> list[int | float] | None:
    """Return the numbers that `texts` spell, or None unless every one is a number."""
    parsed = []
    for number in map(parse_number, texts):
        if number is None:
            return None
        parsed.append(number)
    return parsed


def numbers_among(marks: Iterable[Any]) -> list[int | float]:
    """Return those marks for a missing value that are numbers."""
    return [number for number in map(parse_number, marks) if number is not None]
