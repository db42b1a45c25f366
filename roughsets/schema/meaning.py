"""What one column was found to mean, and how new cells are read in those terms."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.schema.cells import (
    MARKS_AMONG_MEASUREMENTS,
    MISSING_MARKS,
    USUAL_MARKS,
    Cells,
    shifted,
    without_numbers,
)
from roughsets.schema.columns import Column
from roughsets.schema.decimals import numbers_as_fitted
from roughsets.schema.domain import PLAIN, Domain, Notation, object_array
from roughsets.schema.encoding import encode, encode_times
from roughsets.schema.numerals import parse_number
from roughsets.schema.spellings import folded
from roughsets.schema.times import Quantity, as_number, as_time
from roughsets.schema.written_times import times_as_fitted

T = TypeVar("T")
Kind = Literal["symbolic", "scale", "continuous", "identifier"]

# The comma of a duration such as 1 day, 2:00:00 parts no ends.
_INTERVAL_LABEL = re.compile(r"\((.+?)(?:(?<!day)(?<!days), |, (?!\d+:))(.+)[\])]")


class Meaning(NamedTuple):
    """A column's type and role, its values, and how they were written."""

    kind: Kind
    quantity: Quantity | None = None
    #: The symbols or the steps of a scale, in the order of their codes.
    values: tuple[Any, ...] = ()
    notation: Notation = PLAIN
    #: The least and the greatest number.
    extremes: tuple[float, float] | None = None
    #: Whether a number between two steps of a scale counts as the nearer one, or as unseen.
    fills_gaps: bool = True
    #: Where the values are the labels of groups or of special codes: how raw cells get them.
    binned: "Binned | None" = None
    #: The cells that stand for any value, and so meet every condition: "*", and "gap" for all gaps.
    wild: tuple[str, ...] = ()

    @classmethod
    def of(cls, domain: Domain, *, with_values: bool = True) -> Self:
        """Describe an attribute. One in intervals means what it meant before it was cut."""
        kind: Kind = "continuous" if domain.uncut else domain.level
        domain = domain.uncut or domain
        values = domain.values
        notation = domain.notation
        if domain.marks is not None:  # such as a format's own, which a new file may not have
            known = {*MISSING_MARKS, *map(str, notation.marks)}
            seen = sorted(set(domain.marks) - known)
            notation = notation._replace(marks=(*notation.marks, *seen))
        extremes = (values.item(0), values.item(-1)) if domain.is_numeric and len(values) else None
        held = tuple(values.tolist()) if with_values and kind != "continuous" else ()
        return cls(kind, domain.quantity, held, notation, extremes, binned=domain.binned)

    def steps(self) -> list[Any]:
        """Return the cuts at which one step of a scale gives way to the next."""
        domain = encode("", list(self.values)).domain
        return list(map(domain.cut_under, range(1, len(self.values))))

    def read(self, cells: Cells) -> Column:
        """Return measurements in the fitted unit, or raise at a word among them."""
        distinct, is_word = self._quantities(cells)
        if is_word.any():
            middles = list(map(_middle, cells.values()))  # a discretized table holds labels
            is_stray = is_word & np.array([middle is None for middle in middles])
            if is_stray.any():
                raise cells.stray(f"{self.quantity}s", is_stray)
            worth = object_array([*distinct.domain.numbers.tolist(), None])[distinct.codes]
            middles = np.where(is_word, object_array(middles), worth).tolist()
            distinct = encode(cells.name, middles)
        if cells.column.domain.quantity:
            return distinct
        return cells.column_in(distinct.codes, distinct.domain)

    def _quantities(self, cells: Cells) -> tuple[Column, Array]:
        """Return what the cells are worth, and flags for those that are neither that nor gaps.

        The column has a row for each distinct cell, unless the cells came as quantities.
        """
        column, domain = cells.column, cells.column.domain
        if domain.quantity:
            if domain.quantity != self.quantity and len(domain.values):
                raise RoughSetsError(
                    f"Column {cells.name!r} holds {domain.quantity}s, where {self.quantity}s are"
                    " expected."
                )
            column = without_numbers(column, cells.marks)
            if places := self._places_to_shift(cells.name, {domain.notation.unit}):
                values = shifted(column.domain.values, places)
                column = column._replace(domain=replace(column.domain, values=values))
            return column, np.zeros(0, np.bool_)
        if self.quantity == "number":
            worth = self._numbers(cells)
            is_gap = np.isnan(worth)
            distinct = Column(cells.name, *cells.encoded(worth))
        else:
            times = times_as_fitted(cells, str(self.quantity), self.notation)
            is_gap = np.isnat(times)
            distinct = without_numbers(Column(cells.name, *encode_times(times)), cells.marks)
        marks = MARKS_AMONG_MEASUREMENTS if self.kind == "continuous" else USUAL_MARKS
        return distinct, cells.words(is_gap, marks)

    def _numbers(self, cells: Cells) -> Array:
        cells = cells.without_unit(self.notation.unit)
        worth = numbers_as_fitted(cells, self.notation.decimal, self.extremes)
        units: set[str | None] = {*(cells.signs(~np.isnan(worth)) - {"("})}
        if cells.column.domain.notation.unit == "share":
            worth = cells.as_shares(worth)
            units = {"share"}
        places = self._places_to_shift(cells.name, units)
        if places < 0:  # only the texts with a percent sign are in hundredths
            return cells.as_shares(worth)
        return shifted(worth, places) if places else worth

    def _places_to_shift(self, name: str, units: set[str | None]) -> int:
        """Return how far the decimal mark moves from these units to the fitted one, or raise."""
        fitted = self.notation.unit
        if units == {"share"} and fitted == "%":
            return 2
        are_shares = fitted is None and self.extremes and max(map(abs, self.extremes)) <= 1
        if units == {"%"} and (fitted == "share" or are_shares):
            return -2
        if len(named := {fitted, *units} - {None}) > 1:
            raise RoughSetsError(
                f"Column {name!r} would mix the units {listed(sorted(map(str, named)))}. Convert it"
                " to the one that it had before."
            )
        return 0

    def match(self, cells: Cells) -> tuple[Column, list[Any]]:
        """Return the column in the codes of `values`, and its others, which get a further code."""
        if self.binned is None:
            return self._match(cells)
        raw, labels = self.binned.raw, self.binned.labels
        missing, unseen = len(self.values), len(self.values) + 1
        domain = Domain(object_array(self.values), has_missing=True)
        code_of = {label: code for code, label in enumerate(self.values)}
        is_measured = raw.kind == "continuous"
        column = raw.read(cells) if is_measured else raw.match(cells)[0]
        bins = self.binned.bins_of(column.domain.values)
        of_labels = np.array([code_of.get(each, unseen) for each in labels])
        codes = np.append(of_labels[bins], [missing, unseen])[column.codes]
        if not cells.column.domain.quantity:  # the rows may have been cut already
            of_cells = np.array([code_of.get(each, -1) for each in cells.values()])
            as_labels = of_cells[cells.column.codes]
            codes = np.where(as_labels < 0, codes, as_labels)
        others = cells.values(np.unique(cells.column.codes[codes == unseen]))
        return Column(cells.name, codes.astype(np.min_scalar_type(unseen)), domain), others

    def _match(self, cells: Cells) -> tuple[Column, list[Any]]:
        domain = Domain(object_array(self.values), has_missing=True)
        missing, unseen = len(self.values), len(self.values) + 1
        if self.quantity and cells.column.domain.quantity in (None, self.quantity):
            distinct, is_word = self._quantities(cells)
            codes = np.append(self._codes_of_quantities(distinct.domain), missing)
            if cells.column.domain.quantity:
                cells = Cells(distinct, cells.source)
            else:
                codes = codes[distinct.codes]
                codes[is_word] = self._codes_of_symbols(cells.values(is_word), cells)
        else:
            codes = np.array(self._codes_of_symbols(cells.values(), cells), np.int64)
        lookup = codes.astype(np.min_scalar_type(unseen))
        others = []
        if unseen in codes:
            others = cells.values(codes[: cells.column.domain.arity] == unseen)
        return Column(cells.name, lookup[cells.column.codes], domain), list(dict.fromkeys(others))

    def _codes_of_quantities(self, new: Domain) -> Array:
        numbers = new.numbers
        known = list(map(as_number, self.values))
        if self.kind == "scale" and self.fills_gaps:
            steps = list(map(as_number, self.steps()))
            is_exact = new.is_whole and np.abs(known).max(initial=0) >= 2**52
            kind = object if is_exact else np.float64
            return np.searchsorted(np.array(steps, kind), numbers.astype(kind))
        given = numbers.tolist()
        if self.kind == "scale":
            given = [min(max(number, min(known)), max(known)) for number in given]
        code_of = {number: code for code, number in enumerate(known)}
        # A float that went through a float32 is still the same symbol.
        narrow = _unambiguous({n: _narrowed(n) for n in known if isinstance(n, float)})
        alike = (n if n in code_of else narrow.get(_narrowed(n)) for n in given)
        return np.array([code_of.get(number, len(known) + 1) for number in alike], np.int64)

    def _codes_of_symbols(self, given: list[Any], cells: Cells) -> list[int]:
        domain = Domain(object_array(self.values), has_missing=True)
        keeps_case = self.notation.keeps_case
        codes = list(map(domain.code_of, given))
        if None not in codes:
            return codes  # type: ignore[return-value]
        by_key = _unambiguous({c: folded(v, keeps_case) for c, v in enumerate(self.values)})
        # A spreadsheet or a frame may have made 7 of 007.
        digits = {
            c: int(v) for c, v in enumerate(self.values) if re.fullmatch("0[0-9]{,30}", str(v))
        }
        by_number = _unambiguous(digits)

        def code_of(value: Any) -> int:
            key = folded(value, keeps_case)
            if value in cells.marks or str(value).strip() in cells.marks or key in cells.marks:
                return len(self.values)
            unseen = len(self.values) + 1
            if key in by_key:
                return by_key[key]
            return unseen if isinstance(value, str) else by_number.get(key, unseen)

        return [code_of(v) if code is None else code for v, code in zip(given, codes, strict=True)]


class Binned(NamedTuple):
    """The `labels` of groups of `raw` values; or those of intervals, and then of special codes."""

    raw: Meaning
    labels: tuple[str, ...]
    #: The groups, which list the raw values in their order; or the cuts.
    parts: tuple[Any, ...]
    special: tuple[float, ...] = ()

    def bins_of(self, values: Any) -> Array:
        """Return the places of the labels of some numbers, or of all the values in groups."""
        if self.raw.kind != "continuous":
            return np.repeat(np.arange(len(self.parts)), list(map(len, self.parts)))
        places: Array = np.searchsorted(np.array(self.parts, np.float64), values)
        for place, code in enumerate(self.special, len(self.parts) + 1):
            places[values == code] = place
        return places


def _unambiguous(keys: dict[T, Any]) -> dict[Any, T]:
    """Turn a mapping round, without the keys that several items share."""
    uses = Counter(keys.values())
    return {key: item for item, key in keys.items() if uses[key] == 1}


def _narrowed(number: float) -> float:
    return float(np.float32(number)) if abs(number) < 1e38 else number


def _middle(label: Any) -> float | None:
    """Return a number within an interval such as ``(2.5, 4]``, or None for any other text."""
    if not (found := _INTERVAL_LABEL.fullmatch(str(label))):
        return None
    low, high = (
        as_number(as_time(end)) if as_time(end) is not None else parse_number(end)
        for end in found.groups()
    )
    if low is None or high is None:
        return None
    return 0 if low == -high else low / 2 + high / 2
