"""What rules remember of their table, and how new data is put in its terms."""

import os
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, counted, listed
from roughsets.schema import (
    CASE_MATTERS,
    MISSING_MARKS,
    Column,
    Domain,
    Source,
    as_numbers,
    encode,
    encode_matrix,
    encode_values,
    find_column,
    object_array,
    parse_number,
    parse_numbers,
)
from roughsets.tables import DecisionTable, InformationSystem, Universe, as_matrix

_INTERVAL_LABEL = re.compile(r"\((\S+), (\S+)[\])]")


class Sample(NamedTuple):
    """Objects, and their columns in an order in which each condition is a range of codes."""

    universe: Universe
    columns: Mapping[str, Column]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Schema:
    """The decision's name and classes, and the attributes that the rules use."""

    decision: str
    #: The number of objects in each class.
    classes: dict[Any, int]
    #: The values of each symbolic attribute; None for one that is compared as a number.
    attributes: dict[str, tuple[Any, ...] | None]
    #: All conditions in order, by which the columns of an array are named.
    columns: tuple[str, ...]
    #: The user's own marks for a missing value.
    missing: tuple[Any, ...] = ()

    @classmethod
    def of(cls, table: DecisionTable, used: Iterable[str], as_numbers: Container[str] = ()) -> Self:
        """Describe the `used` attributes. Continuous ones are numbers in any case."""
        domains = {name: table.column(name).domain for name in used}
        attributes = {
            name: None if name in as_numbers or domain.continuous else tuple(domain.values.tolist())
            for name, domain in domains.items()
        }
        return cls(table.decision, table.classes, attributes, table.conditions, table.parts.marks)

    @cached_property
    def marks(self) -> list[Any]:
        """All marks for a missing value."""
        return [*MISSING_MARKS, *self.missing]

    def sample(self, data: Any) -> Sample:
        """Take the rules' attributes from a table, a frame, a dict of columns or an array."""
        universe, columns = self._columns(data)
        fitted, notes = {}, []
        for (name, values), column in zip(self.attributes.items(), columns, strict=True):
            if values is None:
                fitted[name] = _as_measurements(column)
                continue
            fitted[name], unseen = _as_symbols(column, values)
            if unseen:
                notes.append(f"The rules have not seen {listed(unseen)} in {name!r}.")
        return Sample(universe, fitted, tuple(notes))

    def accuracy(self, predictions: Array, source: Source, decision: str | None) -> float | None:
        """Return the share of right predictions among the rows with a decision, if any has one."""
        known = {column.name: column for column in source.columns}
        if decision is None and self.decision not in known:
            return None
        column = known[find_column(decision or self.decision, known)]
        truth, _ = _as_symbols(column, list(self.classes))
        has_one = truth.codes != len(self.classes)
        guesses, _ = _as_symbols(encode("", predictions), list(self.classes))
        return float(np.mean((truth.codes == guesses.codes)[has_one])) if has_one.any() else None

    def _columns(self, data: Any) -> tuple[Universe, list[Column]]:
        if isinstance(data, InformationSystem | Source):
            given = data.columns if isinstance(data, Source) else data.columns()
            known = {column.name: column for column in given}
            universe = Universe(len(given[0].codes)) if isinstance(data, Source) else data.universe
            return universe, [known[name] for name in self._matched(known)]
        if isinstance(data, str | os.PathLike) or _is_lazy(data):
            raise RoughSetsError(
                f"Rules take rows in memory, not this {type(data).__name__}. Read or collect them"
                " first; or let the engine run rules.to_sql()."
            )
        if not (isinstance(data, Mapping) or hasattr(data, "columns")):
            matrix = as_matrix(data)
            if matrix.shape[1] != len(self.columns):
                raise RoughSetsError(
                    f"The array has {counted(matrix.shape[1], 'column')}, and the rules' table"
                    f" had {len(self.columns):,}. A frame is matched by name instead."
                )
            known = {c.name: c for c in encode_matrix(self.columns, matrix, self.marks).columns()}
            return Universe(len(matrix)), [known[name] for name in self._matched(known)]
        keys = data if isinstance(data, Mapping) else getattr(data, "column_names", data.columns)
        key_of = {str(key): key for key in keys}
        if not key_of:
            raise RoughSetsError("The table has no columns.")
        names = self._matched(key_of)
        columns = [encode_values(name, data[key_of[name]], self.marks) for name in names]
        sizes = {len(column.codes) for column in columns} or {len(data[next(iter(keys))])}
        if len(sizes) > 1:
            raise RoughSetsError(f"The columns differ in length: {listed(sorted(sizes))}.")
        return Universe(sizes.pop()), columns

    def _matched(self, known: Mapping[str, Any]) -> list[str]:
        try:
            return [find_column(name, known) for name in self.attributes]
        except RoughSetsError as error:
            raise RoughSetsError(f"The rules need {listed(self.attributes)}. {error}") from None


def _is_lazy(data: Any) -> bool:
    import narwhals as nw

    return hasattr(data, "tallies") or isinstance(
        nw.from_native(data, pass_through=True), nw.LazyFrame
    )


def _as_measurements(column: Column) -> Column:
    """Return numbers in rising order. An interval of a discretized table stands for its middle."""
    if column.domain.is_numeric or not len(column.domain.values):
        return column
    labels = [_INTERVAL_LABEL.fullmatch(str(value)) for value in column.domain.values]
    ends = parse_numbers(end for label in labels if label for end in label.groups())
    if not (all(labels) and ends):
        return as_numbers(column)
    halves = zip(ends[::2], ends[1::2], strict=True)
    return column.with_values(0 if low == -high else low / 2 + high / 2 for low, high in halves)


def _as_symbols(column: Column, values: Sequence[Any]) -> tuple[Column, list[Any]]:
    """Return the column in codes of the known `values`, and its others, which meet nothing."""
    domain = Domain(object_array(values), has_missing=True)
    given = column.domain.values.tolist()
    codes = list(map(domain.code_of, given))
    if None in codes:
        code_of = {folded(value): code for code, value in enumerate(values)}
        ends = scale_ends(values)
        for place in [place for place, code in enumerate(codes) if code is None]:
            value = folded(given[place])
            if ends and not isinstance(value, str):
                value = min(max(value, ends[0]), ends[1])
            codes[place] = code_of.get(value)
    unseen = [value for value, code in zip(given, codes, strict=True) if code is None]
    lookup = [domain.arity if code is None else code for code in codes] + [len(values)]
    recoded = np.array(lookup, np.min_scalar_type(domain.arity))[column.codes]
    return Column(column.name, recoded, domain), unseen


def scale_ends(values: Sequence[Any]) -> tuple[Any, Any] | None:
    """Return the ends of a scale of numbers. A number beyond one counts as that end."""
    is_scale = len(values) > 2 and set(map(type, values)) <= {int, float}
    return (min(values), max(values)) if is_scale else None


def folded(value: Any) -> Any:
    """Return what all spellings of a value share: "1.0", "TRUE" and 1; " Red" and "red"."""
    text = str(value).strip().removesuffix(" 00:00:00")
    if (number := parse_number(text)) is not None:
        return number
    lower = text if re.fullmatch(CASE_MATTERS, text, re.IGNORECASE) else text.lower()
    return {"false": 0, "true": 1}.get(lower, lower)
