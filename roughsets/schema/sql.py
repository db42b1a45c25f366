"""Tests on one column in SQL, which read its cells as its meaning does."""

import datetime
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets.errors import RoughSetsError
from roughsets.schema.cells import MISSING_MARKS
from roughsets.schema.domain import PLAIN
from roughsets.schema.meaning import Binned, Meaning
from roughsets.schema.numerals import numbers_among
from roughsets.schema.spellings import case_matters, folded
from roughsets.schema.written_times import ISO, MINUTES

MOST_IN_A_ROW = 50  # engines limit the depth of an expression
#: Of the databases that run the portable SQL, only SQLite takes these for the same number.
IN_SQLITE = "CAST('2000-01-01' AS TIMESTAMP) = CAST('2000-01-02' AS TIMESTAMP)"


class SqlColumn(NamedTuple):
    """A column's quoted name, and what it means."""

    name: str
    meaning: Meaning
    dialect: str | None

    @classmethod
    def of(cls, name: str, meaning: Meaning, table: str | None, dialect: str | None) -> Self:
        """Quote the column's name, and its table's if that is given."""
        prefix = "" if table is None else f"{sql_name(table)}."
        return cls(prefix + sql_name(name), meaning, dialect)

    @property
    def _text(self) -> str:
        return f"CAST({self.name} AS VARCHAR)"

    def _is_in(self, text: str, texts: Iterable[str]) -> str:
        """Compare exactly. MySQL would ignore case, accents and spaces at the end."""
        exactly = "HEX({})".format if self.dialect == "mysql" else str
        return f"{exactly(text)} IN ({', '.join(map(exactly, texts))})"

    def _other_gaps(self, *, may_be_nan: bool) -> list[str]:
        """Test for the marks for a gap, and for nan, which databases put above all numbers."""
        name, meaning = self.name, self.meaning.binned.raw if self.meaning.binned else self.meaning
        marks = [*MISSING_MARKS, *map(str, meaning.notation.marks)]
        if not meaning.quantity:
            gaps = [mark for mark in marks if mark != "?" or mark not in meaning.values]
            return [self._is_in(self._text, map(sql_literal, gaps))]
        if meaning.quantity != "number":
            return []
        tests = [_compared_number(name, "=", mark) for mark in numbers_among(marks)]
        if may_be_nan and self.dialect not in ("sqlite", "mysql"):
            tests.append(f"{name} > 0 AND -1e0 * {name} > 0")
        return tests

    def is_missing(self) -> str:
        """Test for a null, or any other gap."""
        return sql_joined(" OR ", [f"{self.name} IS NULL", *self._other_gaps(may_be_nan=True)])

    def wild_tests(self) -> list[str]:
        """Test for each kind of cell that stands for any value. A column of numbers has no star."""
        tests = [self.is_missing()] if "gap" in self.meaning.wild else []
        if "*" in self.meaning.wild and not self.meaning.quantity:
            tests.append(self._is_in(self._text, [sql_literal("*")]))
        return tests

    def is_within(self, limits: Sequence[tuple[str, Any]]) -> str:
        """Test a number or a time against each sign and end. An end of None sets no limit."""
        stated = {sign: end for sign, end in limits if end is not None}
        tests = [self._compared(sign, end) for sign, end in stated.items()]
        gaps = self._other_gaps(may_be_nan=stated.keys() <= {">", ">="})
        return " AND ".join(
            [*(tests or [f"{self.name} IS NOT NULL"]), *map("NOT ({})".format, gaps)]
        )

    def _compared(self, sign: str, end: Any) -> str:
        """Compare so that times in a form that the database cannot read give an error."""
        name, notation = self.name, self.meaning.notation
        if self.meaning.quantity == "number":
            return _compared_number(name, sign, end)
        if self.dialect in ("mysql", "sqlite") and (
            notation.in_utc or self.meaning.quantity != "date"
        ):
            raise RoughSetsError(
                f"The dialect {self.dialect!r} lacks the durations or time zones of {name}."
            )
        if notation.date_format == MINUTES:
            raise RoughSetsError(f"SQL would read the minutes and seconds of {name} as hours.")
        if self.meaning.quantity == "duration":
            return f"CAST({self._text} AS INTERVAL) {sign} {sql_literal(end)}"
        in_full = datetime.datetime.fromisoformat(str(end)).isoformat(" ", "microseconds")
        if notation.in_utc:
            return f"CAST({name} AS TIMESTAMPTZ) {sign} TIMESTAMPTZ '{in_full}+00:00'"
        is_iso = notation.date_format in (None, ISO)
        if self.dialect == "mysql" and notation.last_year != PLAIN.last_year:
            raise RoughSetsError(
                f"MySQL would put the two-digit years of {name} in other centuries."
            )
        if self.dialect == "mysql":  # whose plain cast would drop the parts of a second
            time = f"CAST({name} AS DATETIME(6))"
            parsed = f"STRPTIME({self._text}, {sql_literal(notation.date_format)})"
            either = f"CASE WHEN {self._text} LIKE '____-__-__%' THEN {time} ELSE {parsed} END"
            return f"{time if is_iso else either} {sign} '{in_full}'"
        if not is_iso and self.dialect == "sqlite":
            raise RoughSetsError(f"SQLite cannot read dates in the form {notation.date_format!r}.")
        if not is_iso and self.dialect in (None, "postgres"):
            # With no cast, since one of text would go by PostgreSQL's DateStyle.
            return f"{name} {sign} TIMESTAMP '{in_full}'"
        as_time = f"CAST({name} AS TIMESTAMP) {sign} CAST('{in_full}' AS TIMESTAMP)"
        # SQLite has text for dates. There a time is over its short spelling and under its full one.
        as_text = f"REPLACE({self._text}, 'T', ' ') {sign} '{end if sign == '>=' else in_full}'"
        if self.dialect is None:
            return f"CASE WHEN {IN_SQLITE} THEN {as_text} ELSE {as_time} END"
        return as_text if self.dialect == "sqlite" else as_time

    def is_value(self, value: Any) -> str:
        """Test for whatever counts as this value. None is a missing one."""
        if value is None:
            return self.is_missing()
        if self.meaning.binned:
            return self._has_label(value, self.meaning.binned)
        if self.meaning.quantity:
            return self.is_within(_counting_as(value, self.meaning))
        return self._has_text([value])

    def is_among(self, values: Sequence[Any]) -> str:
        """Test for any of the values."""
        if self.meaning.quantity or self.meaning.binned:
            return sql_joined(" OR ", list(map(self.is_value, values)))
        texts = [value for value in values if value is not None]
        tests = [self._has_text(texts)] if texts else []
        return sql_joined(" OR ", tests + [self.is_missing()] * (None in values))

    def _has_label(self, label: str, binned: Binned) -> str:
        """Test raw values for lying in a group, an interval or a special code."""
        raw, place = self._replace(meaning=binned.raw), binned.labels.index(label)
        if binned.raw.kind != "continuous":
            return raw.is_among(binned.parts[place])
        if place > len(binned.parts):
            return raw.is_value(binned.special[place - len(binned.parts) - 1])
        ends = None, *binned.parts, None
        return raw.is_interval(ends[place], ends[place + 1], binned.special)

    def is_interval(self, low: Any, high: Any, without: Sequence[float] = ()) -> str:
        """Test for a value over `low` and up to `high` that is none of some special codes."""
        others = (f"NOT ({self.is_value(code)})" for code in without)
        return " AND ".join([self.is_within([(">", low), ("<=", high)]), *others])

    def _has_text(self, values: Sequence[Any]) -> str:
        """Match any spelling of the values, unless the table held two of them as different ones."""
        uses = Counter(map(folded, self.meaning.values))
        exact, trimmed = [], []
        any_case: dict[str, str] = {}
        for value in values:
            key = folded(value)
            keeps_case = self.meaning.notation.keeps_case and isinstance(key, str)
            if uses[key] > 1:
                exact.append(sql_literal(str(value)))
                continue
            if keeps_case or (isinstance(key, str) and case_matters(key)):
                trimmed.append(sql_literal(str(value).strip()))
                continue
            spellings = [str(value).strip(), str(key)]
            if re.fullmatch(r"\d{4}-\d\d-\d\d", str(key)):
                spellings.append(f"{key} 00:00:00")
            any_case |= {s.lower(): f"LOWER({sql_literal(s)})" for s in reversed(spellings)}
        plain = f"TRIM({self._text})"
        lists = {self._text: exact, plain: trimmed, f"LOWER({plain})": list(any_case.values())}
        tests = [self._is_in(text, each) for text, each in lists.items() if each]
        return tests[0] if len(tests) == 1 else sql_joined(" OR ", tests)


def sql_name(name: str) -> str:
    """Quote the name of a column or a table."""
    return '"' + name.replace('"', '""') + '"'


def sql_joined(operator: str, terms: Sequence[str]) -> str:
    """Join terms in brackets, and many of them by halves."""
    if len(terms) > MOST_IN_A_ROW:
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


def _compared_number(column: str, sign: str, end: float) -> str:
    """Compare as with the decimal that a float32 prints as, though a database widens it."""
    if abs(end) == math.inf:  # which few databases can spell
        largest = sql_literal(sys.float_info.max)
        beyond = f"{column} > {largest}" if end > 0 else f"{column} < -{largest}"
        if sign == "=" or (sign == "<=") == (end < 0):
            return beyond
        return f"NOT {beyond}" if sign == ">" else f"{column} IS NOT NULL"
    test = f"{column} {sign} {sql_literal(end)}"
    if abs(end) < 2**24 and float(str(np.float32(end))) == end:
        widened = float(np.float32(end))
        if widened != end and sign == "=":
            return f"{column} IN ({sql_literal(end)}, {sql_literal(widened)})"
        if widened > end and sign in ("<=", ">"):
            other = f"{column} = {sql_literal(widened)}"
            return f"({test} OR {other})" if sign == "<=" else f"{test} AND NOT {other}"
        if widened < end and sign == ">=":
            return f"({test} OR {column} = {sql_literal(widened)})"
    return test


def sql_literal(value: Any) -> str:
    """Spell a value, so that text stays text."""
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or value != value:
        return "NULL"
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
