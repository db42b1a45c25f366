"""Tests on one column in SQL, which read its cells as its meaning does."""

import datetime
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from roughsets.schema.cells import MISSING_MARKS
from roughsets.schema.meaning import Meaning
from roughsets.schema.numerals import numbers_among
from roughsets.schema.spellings import case_matters, folded
from roughsets.schema.written_times import ISO

_MOST_IN_A_ROW = 50  # engines limit the depth of an expression


class SqlColumn(NamedTuple):
    """A column's quoted name, and what it means."""

    name: str
    meaning: Meaning

    @classmethod
    def of(cls, name: str, meaning: Meaning, table: str | None) -> Self:
        """Quote the column's name, and its table's if that is given."""
        prefix = "" if table is None else f"{sql_name(table)}."
        return cls(prefix + sql_name(name), meaning)

    @property
    def _compared(self) -> str:
        return self.name if self.meaning.quantity else f"CAST({self.name} AS VARCHAR)"

    @property
    def _marks(self) -> str:
        meaning = self.meaning
        if meaning.quantity in ("date", "duration"):
            return ""
        gaps = [*MISSING_MARKS, *map(str, meaning.notation.marks)]
        return ", ".join(map(sql_literal, numbers_among(gaps) if meaning.quantity else gaps))

    def is_missing(self) -> str:
        """Test for a null, or one of the marks for a gap."""
        if not self._marks:
            return f"{self.name} IS NULL"
        return f"({self.name} IS NULL OR {self._compared} IN ({self._marks}))"

    def is_within(self, limits: Sequence[tuple[str, Any]]) -> str:
        """Test a number or a time against each sign and end. An end of None sets no limit."""
        stated = [(sign, end) for sign, end in limits if end is not None]
        tests = [_comparison(self.name, sign, end, self.meaning) for sign, end in stated]
        if self._marks:
            tests.append(f"{self.name} NOT IN ({self._marks})")
        return " AND ".join(tests) or f"{self.name} IS NOT NULL"

    def is_value(self, value: Any) -> str:
        """Test for whatever counts as this value. None is a missing one."""
        if value is None:
            return self.is_missing()
        if self.meaning.quantity:
            return self.is_within(_counting_as(value, self.meaning))
        return _has_text(self._compared, [value], self.meaning)

    def is_among(self, values: Sequence[Any]) -> str:
        """Test for any of the values."""
        if self.meaning.quantity:
            return sql_joined(" OR ", list(map(self.is_value, values)))
        texts = [value for value in values if value is not None]
        tests = [_has_text(self._compared, texts, self.meaning)] if texts else []
        return sql_joined(" OR ", tests + [self.is_missing()] * (None in values))


def sql_name(name: str) -> str:
    """Quote the name of a column or a table."""
    return '"' + name.replace('"', '""') + '"'


def sql_joined(operator: str, terms: Sequence[str]) -> str:
    """Join terms in brackets, and many of them by halves."""
    if len(terms) > _MOST_IN_A_ROW:
        middle = len(terms) // 2
        terms = [sql_joined(operator, terms[:middle]), sql_joined(operator, terms[middle:])]
    return f"({operator.join(terms)})"


def _counting_as(value: Any, meaning: Meaning) -> list[tuple[str, Any]]:
    """Return the limits of the numbers or times that count as one value."""
    if meaning.kind == "scale" and meaning.fills_gaps:
        steps = [None, *meaning.steps(), None]
        place = meaning.values.index(value)
        return [(">", steps[place]), ("<=", steps[place + 1])]
    if meaning.kind == "scale" and value in (min(meaning.values), max(meaning.values)):
        return [("<=" if value == min(meaning.values) else ">=", value)]
    return [(">=", value), ("<=", value)] if meaning.quantity == "date" else [("=", value)]


def _comparison(column: str, sign: str, end: Any, meaning: Meaning) -> str:
    """Compare so that times in a form that the database cannot read give an error."""
    text = f"CAST({column} AS VARCHAR)"
    notation = meaning.notation
    if meaning.quantity == "duration":
        return f"CAST({text} AS INTERVAL) {sign} {sql_literal(end)}"
    if meaning.quantity != "date":
        return f"{column} {sign} {sql_literal(end)}"
    in_full = datetime.datetime.fromisoformat(str(end)).isoformat(" ", "microseconds")
    if notation.in_utc:
        return f"CAST({column} AS TIMESTAMPTZ) {sign} TIMESTAMPTZ '{in_full}+00:00'"
    if notation.date_format not in (None, ISO):
        return f"CAST({column} AS TIMESTAMP) {sign} TIMESTAMP '{in_full}'"
    # As text, which SQLite has for dates, a time is over its short spelling and under its full one.
    return f"REPLACE({text}, 'T', ' ') {sign} '{end if sign == '>=' else in_full}'"


def _has_text(text: str, values: Sequence[Any], meaning: Meaning) -> str:
    """Match any spelling of the values, unless the table held two of them as different values."""
    uses = Counter(map(folded, meaning.values))
    exact = []
    any_case: dict[str, str] = {}
    for value in values:
        key = folded(value)
        keeps_case = meaning.notation.keeps_case and isinstance(key, str)
        if uses[key] > 1 or keeps_case or case_matters(str(value)):
            exact.append(sql_literal(str(value)))
            continue
        spellings = [str(value).strip(), str(key)]
        if re.fullmatch(r"\d{4}-\d\d-\d\d", str(key)):
            spellings.append(f"{key} 00:00:00")
        any_case |= {each.lower(): f"LOWER({sql_literal(each)})" for each in reversed(spellings)}
    lists = {text: exact, f"LOWER(TRIM({text}))": list(any_case.values())}
    tests = [f"{compared} IN ({', '.join(texts)})" for compared, texts in lists.items() if texts]
    return tests[0] if len(tests) == 1 else sql_joined(" OR ", tests)


def sql_literal(value: Any) -> str:
    """Spell a value, so that text stays text."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.timedelta):
        return f"INTERVAL '{value.total_seconds():f} seconds'"
    if isinstance(value, float) and not math.isfinite(value):
        return "-9e999" if value < 0 else "9e999"
    if isinstance(value, float):  # with an exponent it is read as a float, never as a decimal
        text = repr(value)
        return text if "e" in text else f"{text}e0"
    return str(value) if isinstance(value, int) else "'" + str(value).replace("'", "''") + "'"
