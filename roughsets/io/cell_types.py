"""Deciding what one column's texts are: numbers, symbols or missing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.io.delimited import unguarded
from roughsets.io.pool import Pool
from roughsets.io.raw import Declaration
from roughsets.schema import (
    CASE_MATTERS,
    FEW_WORDS,
    USUAL_MARKS,
    Column,
    Domain,
    encode,
    encode_distinct,
    parse_amounts,
    parse_numbers,
)

_CASE_MATTERS = re.compile(CASE_MATTERS, re.IGNORECASE)
_MANY_LABELS = 1000


class Typed(NamedTuple):
    """A new code for each distinct text, their domain, and what the user should know."""

    codes: Array
    domain: Domain
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Texts:
    """A column whose domain indexes `pool`."""

    column: Column
    pool: Pool
    place: Callable[[int], str]

    def spelled(self, flags: Array | slice = slice(None)) -> list[str]:
        """Return the distinct texts, or the flagged ones."""
        return self.pool.texts(self.column.domain.values[flags])

    def numbers(self, decimal: str) -> Array:
        """Return each distinct text's value, or nan."""
        values: Array = self.pool.numbers(decimal)[self.column.domain.values]
        return values

    def has_codes(self) -> bool:
        """Say whether some text is a run of digits that a float would spoil."""
        return bool(self.pool.code_like[self.column.domain.values].any())

    def counts(self) -> Array:
        """Return the number of rows with each distinct text."""
        return np.bincount(self.column.codes)

    def first(self, flags: Array) -> str:
        """Name the first cell that holds a flagged text, and its line."""
        row = int(np.argmax(flags[self.column.codes]))
        text = self.pool.texts(self.column.domain.values[self.column.codes[row : row + 1]])[0]
        return f"{text[:40]!r} on {self.place(row)}"


@dataclass(frozen=True)
class Typist:
    """Types columns under one file's conventions."""

    marks: frozenset[str]
    #: The decimal marks to try, the file's own first. None where the file does not show it.
    decimals: tuple[str, ...] | None
    merge_case: bool
    from_spreadsheet: bool

    def type(self, texts: Texts, declaration: Declaration, by_user: bool) -> Typed:
        """Type a column. `by_user` says that its kind comes from an option, not the header."""
        kind = declaration.kind
        values = self._numbers(texts)
        is_word = np.isnan(values)
        words = texts.spelled(is_word)
        odd, stray = is_word.copy(), is_word.copy()
        odd[is_word] = [word not in self.marks for word in words]
        stray[is_word] = [
            word not in self.marks and word.casefold() not in USUAL_MARKS for word in words
        ]
        as_symbols = kind in ("symbolic", "identifier")
        if (kind != "numeric" and is_word.all()) or (as_symbols and (odd.any() or not by_user)):
            return self._symbols(texts, declaration, by_user)
        numeric = encode("", values, self.marks)
        known = numeric.domain.values
        if np.array_equal(known, np.floor(known)):
            are_codes = kind != "numeric" and texts.has_codes()
        else:  # as symbols, 3.1 and 3.10 differ
            are_codes = as_symbols and len(known) < len(set(texts.spelled(~is_word)))
        if are_codes:
            return self._symbols(texts, declaration, by_user)
        if not odd.any():
            return Typed(numeric.codes, numeric.domain)

        measured = kind == "numeric" or numeric.domain.looks_measured
        if measured:  # among a few small numbers, "none" is more likely a level
            stray[is_word] &= np.array([word.casefold() != "none" for word in words])
        counts, name = texts.counts(), texts.column.name
        n_numbers, n_strays = counts[~is_word].sum(), counts[stray].sum()
        if not n_strays and (measured or n_numbers >= counts[odd].sum()):
            marks = listed(sorted(set(texts.spelled(odd))))
            note = f"Among the numbers of {name!r}, {marks} means missing."
            return Typed(numeric.codes, numeric.domain, (note,))
        symbols = self._symbols(texts, declaration, by_user)
        if kind != "numeric" and not 0 < n_strays < n_numbers:
            return symbols
        if (amounts := parse_amounts(symbols.domain.values.tolist())) and not amounts[1]:
            return symbols  # such as 12% or (3.50): the table will take them as numbers
        if kind == "numeric" or (
            measured and (len(set(texts.spelled(stray))) <= FEW_WORDS or 9 * n_strays <= n_numbers)
        ):
            raise RoughSetsError(
                f"Column {name!r} holds numbers, but also {texts.first(stray)}. Mend the cell; or"
                " name the word as missing= (--missing), or the column as symbolic= or ignore=."
            )
        note = f"{name!r} is symbolic: beside numbers it holds words, such as {texts.first(stray)}."
        return symbols._replace(notes=(*symbols.notes, note))

    def _numbers(self, texts: Texts) -> Array:
        readings = [texts.numbers(decimal) for decimal in self.decimals or ".,"]
        gaps = [np.count_nonzero(np.isnan(reading)) for reading in readings]
        if not self.decimals and gaps[0] == gaps[1]:
            differ = (readings[0] < readings[1]) | (readings[0] > readings[1])
            if differ.any():
                raise RoughSetsError(
                    f"In column {texts.column.name!r}, {texts.first(differ)} could have a decimal"
                    " mark or a thousands separator. Say which with decimal='.' or decimal=','"
                    " (--decimal)."
                )
        return readings[int(np.argmin(gaps))]

    def _symbols(self, texts: Texts, declaration: Declaration, by_user: bool) -> Typed:
        spelled = texts.spelled()
        notes: tuple[str, ...] = ()
        if not "".join(spelled).isascii():
            spelled = [unicodedata.normalize("NFC", text) for text in spelled]
        if self.from_spreadsheet and "'" in "".join(spelled):
            spelled = list(map(unguarded, spelled))
        declared = declaration.kind in ("symbolic", "identifier") and not by_user
        are_labels = len(set(spelled)) > max(_MANY_LABELS, 0.9 * len(texts.column.codes))
        if self.merge_case and not declared and not are_labels:
            spelled, notes = self._merge_case(texts, spelled)
        codes, domain = encode_distinct(spelled, self.marks - set(declaration.values))
        column = Column(texts.column.name, codes, domain)
        if declaration.values:
            column, notes = _in_declared_order(column, declaration)
        return Typed(*_as_numbers_if_lossless(column, keep_order=bool(declaration.values)), notes)

    def _merge_case(self, texts: Texts, spelled: list[str]) -> tuple[list[str], tuple[str, ...]]:
        """Write words that differ in case alone in their commonest spelling."""
        folded = [
            text if _CASE_MATTERS.fullmatch(text) or text in self.marks else text.casefold()
            for text in spelled
        ]
        if len(set(folded)) == len(set(spelled)):
            return spelled, ()
        rows: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        for key, text, count in zip(folded, spelled, texts.counts().tolist(), strict=True):
            rows[key][text] += count
        usual = {key: max(sorted(forms), key=forms.__getitem__) for key, forms in rows.items()}
        merged = sorted(" = ".join(sorted(forms)) for forms in rows.values() if len(forms) > 1)
        note = f"In {texts.column.name!r}, merged spellings that differ in case: {listed(merged)}."
        return [usual[key] for key in folded], (note,)


def as_spelled(texts: Texts) -> Column:
    """Return a column that is written out as it was read."""
    codes, domain = encode_distinct(list(map(unguarded, texts.spelled())), [""])
    codes, domain = _as_numbers_if_lossless(Column("", codes, domain), keep_order=False)
    return Column(texts.column.name, codes[texts.column.codes], domain, "symbolic")


def _in_declared_order(column: Column, declaration: Declaration) -> tuple[Column, tuple[str, ...]]:
    """Put the values in the header's order. Where the rows hold others, believe the rows."""
    held, order, ordered = column.domain.values.tolist(), declaration.values, declaration.ordered
    notes: tuple[str, ...] = ()
    if others := sorted(set(held) - set(order)):
        notes = (f"{column.name!r} holds {listed(others)}, which its header does not declare.",)
        if parse_numbers(held):
            order = tuple(sorted(held, key=float))
        else:
            order, ordered = (*order, *others), False
    column = column.ordered_as(order)
    return column._replace(domain=replace(column.domain, ordered=ordered)), notes


def _as_numbers_if_lossless(column: Column, keep_order: bool) -> tuple[Array, Domain]:
    """Take symbols as numbers where that changes no spelling, nor an order that matters."""
    texts = column.domain.values.tolist()
    if numbers := parse_numbers(texts):
        numeric = column.with_values(numbers)
        respelled = list(map(str, numeric.domain.values.tolist()))
        if respelled == texts if keep_order else set(respelled) == set(texts):
            return numeric.codes, replace(numeric.domain, ordered=column.domain.ordered)
    return column.codes, column.domain
