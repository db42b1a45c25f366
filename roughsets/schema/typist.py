"""The one set of rules by which a column's cells become numbers, times or symbols."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, Routine, listed
from roughsets.schema.cells import (
    MARKS_AMONG_MEASUREMENTS,
    USUAL_MARKS,
    Cells,
    same_cells,
    without_numbers,
)
from roughsets.schema.columns import Column, Declared, are_ratings
from roughsets.schema.decimals import DecimalMarks, shown_decimal
from roughsets.schema.domain import LAST_YEAR, Domain, Notation
from roughsets.schema.encoding import encode_distinct, encode_times
from roughsets.schema.guesses import is_named_as_identifier, looks_measured
from roughsets.schema.numerals import parse_numbers, unit_word
from roughsets.schema.options import own_marks
from roughsets.schema.orders import band_order
from roughsets.schema.source import Source
from roughsets.schema.spellings import merged_by_case
from roughsets.schema.written_times import (
    TRIED_TEXTS,
    either_date,
    last_year_of,
    look_like_timestamps,
    readings_as_times,
    up_to_year,
)

#: A new code for each distinct cell, and their domain.
Typed = tuple[Array, Domain]

_MEASURED = ("numeric", "continuous")
_FEW_WORDS = 3
_MANY_LABELS = 1000


class Typist:
    """Types the columns of one source, and collects what the user should know in `notes`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._decimals = DecimalMarks(source)
        self.notes = self._decimals.notes
        self._known: dict[object, Typed] = {}  # most columns of a wide table hold the same texts

    def typed(
        self, column: Column, stated: Declared = None, *, is_decision: bool = False
    ) -> Column:
        """Return the column in its type. `stated` is what the user says that it is."""
        domain = column.domain
        marks = own_marks(self._source.options, column.name)
        by_header = stated in (None, column.declared)
        if not by_header:
            column = Column(column.name, column.codes, domain, stated)
        if domain.quantity:
            return _with_notation(without_numbers(column, marks), marks=marks) if marks else column
        order = self._source.declared_values.get(column.name, ()) if by_header else ()
        takes_mark = column.name in self._source.with_question_marks
        key = same_cells(domain), column.declared, stated, is_decision, takes_mark, order, marks
        if not (typed := self._known.get(key)):
            cells = Cells(column, self._source)
            n_notes = len(self.notes)
            typed = self._type(cells, by_header, is_decision, order)
            is_open = column.declared is None or not (stated or self._source.from_file)
            if is_open and not is_decision and cells.may_be_quantities():
                typed = self._as_bands(cells, *typed)
            _, found = typed
            found.preference = domain.preference
            keeps_case = self._source.merge_case is False
            if marks or keeps_case:
                found.notation = found.notation._replace(marks=marks, keeps_case=keeps_case)
            if len(self.notes) == n_notes and not cells.was_counted:
                self._known[key] = typed
        if not typed[1].has_missing:
            return column._recoded(*typed)
        return Cells(column, self._source).column_in(*typed)

    def _type(self, cells: Cells, by_header: bool, is_decision: bool, order: Any) -> Typed:
        declared = cells.column.declared
        typed = None
        if declared in ("symbolic", "identifier"):
            if cells.is_written and not by_header:
                typed = self._as_numerals(cells)
            return typed or self._as_symbols(cells, order, merges=not by_header)
        if declared in _MEASURED or cells.may_be_quantities():
            typed = self._as_numbers(cells, is_decision)
            if not typed and not is_decision:
                typed = self._as_times(cells) or self._as_amounts(cells)
        if not typed and declared in _MEASURED:
            is_gap = np.isnan(cells.numbers(self._decimals.of(cells) or "."))
            raise self._stray(cells, cells.words(is_gap, USUAL_MARKS))
        return typed or self._as_symbols(cells, order, merges=True)

    def _as_bands(self, cells: Cells, codes: Array, domain: Domain) -> Typed:
        """Put symbols such as 18-24 and 65+ in order. Among them, n/a is missing."""
        column = Column(cells.name, codes, domain)
        values = domain.values.tolist()
        if domain.ordered or domain.quantity or len(values) > _MANY_LABELS:
            return codes, domain
        words = [value for value in values if not re.search(r"\d", str(value))]
        bands = [value for value in values if value not in words]
        if not (rising := band_order(bands) or band_order(bands, ",")):
            return codes, domain
        if others := [word for word in words if str(word).casefold() not in USUAL_MARKS]:
            self.notes.append(
                f"The bands of {cells.name!r} have no order, since it also holds {listed(others)}."
                " Name that as missing= (--missing), or give order= (--order)."
            )
            return codes, domain
        gaps = f" Among them, {listed(words)} means missing." if words else ""
        self.notes.append(Routine(f"Took the bands in {cells.name!r} as ordered.{gaps}"))
        column = column.without(np.array([value in words for value in values]))._ordered_as(rising)
        return column.codes, column.domain

    def _as_numerals(self, cells: Cells) -> Typed | None:
        """Take symbols as numbers, so that 1 and 1.0 are one; but 3.1 and 3.10 differ."""
        decimal = self._decimals.stated or shown_decimal(cells) or "."
        worth = cells.numbers(decimal)
        is_word = np.isnan(worth)
        has_words = is_word.all() or cells.words(is_word).any()
        if has_words or cells.has_codes() or cells.signs(~is_word):
            return None
        codes, domain = cells.encoded(worth)
        if not domain.is_whole and len(domain.values) < len(set(cells.values(~is_word))):
            return None
        domain.notation = _notation(decimal, None)
        return codes, domain

    def _as_numbers(self, cells: Cells, is_decision: bool, word: str | None = None) -> Typed | None:
        decimal = self._decimals.of(cells)
        is_stated = cells.column.declared in _MEASURED
        worth = cells.numbers(decimal or ".")
        is_gap = np.isnan(worth)
        if is_gap.all() and (not is_stated or cells.words(is_gap, MARKS_AMONG_MEASUREMENTS).any()):
            return None
        signs = {word} if word else cells.signs(~is_gap)
        unit = cells.column.domain.notation.unit
        if len(units := signs - {"("}) > 1:
            if is_stated:
                raise RoughSetsError(
                    f"Column {cells.name!r} mixes the units {listed(sorted(units))}."
                )
            return None
        if unit == "share":
            worth = cells.as_shares(worth)
        codes, domain = cells.encoded(worth)
        is_measured = is_stated or looks_measured(domain)
        if not is_stated and _are_labels(cells, domain, signs, is_measured, is_decision):
            return None
        if is_gap.any() and not self._words_are_gaps(cells, is_gap, is_measured):
            return None
        n_texts = int(np.count_nonzero(~is_gap))
        if not domain.is_whole and len(domain.values) < min(n_texts, _MANY_LABELS):
            self._note_merged(cells, worth)
        unit = unit or min(units, default=None)
        domain.notation = _notation(decimal, unit)
        return codes, domain

    def _as_amounts(self, cells: Cells) -> Typed | None:
        """Read 175 cm as a number. A few such texts, like 36 and 60 months, are better labels."""
        pool, members = cells.pooled
        first = [text for text in pool.texts(members[:TRIED_TEXTS]) if re.search(r"\d", text)]
        if len(first) <= _FEW_WORDS or not (word := unit_word(first)):
            return None
        plain = cells.without_unit(word)
        is_gap = np.isnan(plain.numbers(self._decimals.of(plain) or "."))
        if (is_stray := plain.words(is_gap, USUAL_MARKS)).any():
            self._note_words(cells, "amounts", is_stray)
            return None
        return self._as_numbers(plain, False, word)

    def _words_are_gaps(self, cells: Cells, is_gap: Array, is_measured: bool) -> bool:
        """Say whether the cells that are no numbers all mean a missing value."""
        if not (is_word := cells.words(is_gap)).any():
            return True
        is_stray = cells.words(is_word, MARKS_AMONG_MEASUREMENTS if is_measured else USUAL_MARKS)
        n_numbers, n_strays = cells.count(~is_gap), cells.count(is_stray)
        are_spelled_out = not cells.words(is_word, ("na", "n/a", "nan", "null")).any()
        if not n_strays and (is_measured or are_spelled_out or n_numbers >= cells.count(is_word)):
            marks = listed(sorted(set(map(str, cells.values(is_word)))))
            self.notes.append(f"Among the numbers of {cells.name!r}, {marks} means missing.")
            return True
        are_few = len(set(cells.values(is_stray))) <= _FEW_WORDS
        are_few |= cells.is_written and 9 * n_strays <= n_numbers  # a frame's may be codes
        are_mistakes = is_measured and are_few and not is_named_as_identifier(cells.name)
        if cells.column.declared in _MEASURED or (are_mistakes and n_strays < n_numbers):
            raise self._stray(cells, is_stray)
        if 0 < n_strays < n_numbers:
            self._note_words(cells, "numbers", is_stray)
        return False

    def _note_words(self, cells: Cells, beside: str, is_stray: Array) -> None:
        word = cells.first(is_stray)
        self.notes.append(
            f"{cells.name!r} is symbolic: beside {beside} it holds words, such as {word}."
        )

    def _stray(self, cells: Cells, is_stray: Array) -> RoughSetsError:
        return cells.stray("numbers", is_stray, ", or the column as symbolic= or ignore=")

    def _note_merged(self, cells: Cells, worth: Array) -> None:
        """Tell of 3.1 beside 3.10, which among a few values may be two versions."""
        has_fraction = worth > np.floor(worth)
        spellings: dict[float, set[str]] = {}
        for number, text in zip(worth[has_fraction], cells.values(has_fraction), strict=True):
            spellings.setdefault(number, set()).add(str(text).strip())
        if merged := sorted(" = ".join(sorted(s)) for s in spellings.values() if len(s) > 1):
            self.notes.append(
                f"In {cells.name!r}, merged spellings of one number: {listed(merged)}. If they"
                " differ, as versions do, name the column as symbolic."
            )

    def _as_times(self, cells: Cells) -> Typed | None:
        date_format = self._source.options.get("date_format")
        if not (readings := readings_as_times(cells, date_format)):
            if look_like_timestamps(cells):
                self.notes.append(
                    f"{cells.name!r} seems to hold dates in a form that is not known. To use their"
                    " order, give date_format= (--date-format)."
                )
            return None
        times = readings[0]
        is_gap = np.isnat(times.values)
        if (is_stray := cells.words(is_gap, MARKS_AMONG_MEASUREMENTS)).any():
            if cells.count(is_stray) < cells.count(~is_gap):
                self._note_words(cells, "times", is_stray)
            return None
        if len(readings) > 1 and times.date_format != date_format:
            self.notes.append(f"{cells.name!r} is symbolic: {either_date(cells, readings)}")
            return None
        if (last_year := last_year_of(times)) is None:
            self.notes.append(
                f"{cells.name!r} is symbolic: its years need four digits to be ordered."
            )
            return None
        values = times.values
        if last_year != LAST_YEAR:
            values = up_to_year(values, last_year)
            self.notes.append(
                f"Took the two-digit years of {cells.name!r} as {last_year - 99} to {last_year}."
            )
        column = Column(cells.name, *encode_times(values, times.in_utc))
        column = without_numbers(column, cells.marks)
        column = _with_notation(column, date_format=times.date_format, last_year=last_year)
        return column.codes, column.domain

    def _as_symbols(self, cells: Cells, order: Collection[str], merges: bool) -> Typed:
        values = cells.values()
        is_text = cells.is_written and any(isinstance(value, str) for value in values)
        if is_text:
            values = ["" if value is None else str(value) for value in values]
            are_labels = len(values) > max(_MANY_LABELS, 0.9 * len(cells.column.codes))
            if merges and self._source.merge_case and not are_labels:
                values, merged = merged_by_case(values, _counts_of(cells), cells.marks)
                if merged:
                    self.notes.append(
                        f"In {cells.name!r}, merged spellings that differ in case:"
                        f" {listed(merged)}."
                    )
        marks = cells.marks - set(order)
        if cells.name in self._source.with_question_marks:
            marks -= {"?"} - set(cells.own_marks)
        column = Column(cells.name, *encode_distinct([None if v in marks else v for v in values]))
        if cells.column.domain.ordered and not order:  # an ordered categorical
            column = column._ordered_as(values)
        if order:
            column = self._in_declared_order(column, order, cells.column.domain.ordered)
        if "*" in values and "*" not in marks and not are_ratings(values):
            self.notes.append(
                f"In {cells.name!r}, '*' is a value, but Incomplete and exact rules take it for any"
                " value. To make it missing everywhere, name it as missing."
            )
        if is_text:
            column = as_numbers_if_lossless(column, keep_order=bool(order))
        return column.codes, column.domain

    def _in_declared_order(self, column: Column, order: Any, is_ordered: bool) -> Column:
        """Put the values in the header's order. Where the rows hold others, believe the rows."""
        held = column.domain.values.tolist()
        if others := sorted(set(held) - set(order)):
            self.notes.append(
                f"{column.name!r} holds {listed(others)}, which its header does not declare."
            )
            if numbers := parse_numbers(held):
                order = [text for _, text in sorted(zip(numbers, held, strict=True))]
            else:
                order = (*order, *others)
                is_ordered = False
        column = column._ordered_as(order)
        return column._replace(domain=replace(column.domain, ordered=is_ordered))


def _are_labels(
    cells: Cells, domain: Domain, signs: set[str], is_measured: bool, is_decision: bool
) -> bool:
    """Say whether numerals only name things, and so keep their spelling."""
    if (domain.is_whole or not domain.is_numeric) and cells.has_codes():
        return True
    is_frame_text = not (cells.is_written or cells.typed_places)
    if is_frame_text and domain.is_whole and not (signs or domain.has_missing):
        return "," not in "".join(cells.values())  # whoever made the frame asked for text
    if is_measured:
        return False
    if is_decision:
        return is_frame_text or bool(signs)
    return signs == {"("} or (bool(signs) and len(domain.values) < 2)


def _counts_of(cells: Cells) -> Iterator[float]:
    """Count the rows only if someone asks: most columns have nothing to merge."""
    yield from cells.counts.tolist()


@cache
def _notation(decimal: str | None, unit: str | None) -> Notation:
    return Notation(decimal=decimal, unit=unit)


def _with_notation(column: Column, **facts: Any) -> Column:
    notation = column.domain.notation._replace(**facts)
    return column._replace(domain=replace(column.domain, notation=notation))


def as_numbers_if_lossless(column: Column, keep_order: bool = False) -> Column:
    """Take symbols as numbers where that changes no spelling, nor an order that matters."""
    domain = column.domain
    texts = domain.values.tolist()
    if numbers := parse_numbers(texts):
        codes, numeric = encode_distinct([*numbers, None] if domain.has_missing else numbers)
        respelled = list(map(str, numeric.values.tolist()))
        is_lossless = respelled == texts if keep_order else set(respelled) == set(texts)
        if is_lossless:
            return column._recoded(codes, replace(numeric, ordered=domain.ordered))
    return column
