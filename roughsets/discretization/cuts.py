"""Cuts, and what they do to a table."""

import math
import numbers
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar, overload

import numpy as np

from roughsets._compiled import Array
from roughsets._display import PRINTED_ROWS, Grid, Section, Shown, jsonable, optional
from roughsets._files import load_json, save_json
from roughsets.discretization.cuts_sql import interval_expression
from roughsets.discretization.groups import Groups
from roughsets.discretization.special import checked_codes
from roughsets.discretization.summary import CutSummary, summarize
from roughsets.errors import RoughSetsError, counted, unknown
from roughsets.schema import (
    Column,
    Domain,
    Meaning,
    Schema,
    SqlColumn,
    as_list,
    as_number,
    as_time,
    encode_frame,
    encode_values,
    expected,
    list_of,
    object_array,
    quantity_of,
    schema_from_json,
    schema_to_json,
    spelled,
    sql_name,
    value_from_json,
)
from roughsets.tables import InformationSystem, Step, Table, decision_table, with_weights

Cuttable = TypeVar("Cuttable", bound=InformationSystem | Table)

_FORMAT, _VERSION = "roughsets.cuts", 2
_PRINTED_CUTS = 8


class Cuts(Shown, Mapping[str, tuple[Any, ...]]):
    """For each attribute, the sorted cuts between its intervals.

    An interval holds its upper end, and the outer two are unbounded, so every number lies in
    exactly one. A missing value stays missing. Cuts on dates or durations are such themselves.
    A symbolic attribute has groups of values in place of cuts, and the last group also takes any
    value that none lists. Each number in `special` has an interval of its own, after the others.

    Examples
    --------
    >>> cuts = Cuts({"age": [65, 18]})
    >>> cuts["age"], cuts.labels("age")
    ((18.0, 65.0), ('(-inf, 18]', '(18, 65]', '(65, inf)'))
    >>> cuts.apply({"age": [18, 40, None]})
    3 objects, 1 condition
       age
    0  (-inf, 18]
    1  (18, 65]
    2  ?
    """

    def __init__(
        self,
        cuts: Mapping[str, Iterable[Any]],
        method: str = "given",
        notes: Iterable[str] = (),
        schema: Schema | None = None,
        step: Step | None = None,
        *,
        special: Mapping[str, Iterable[float]] | None = None,
    ) -> None:
        if not isinstance(cuts, Mapping):
            raise RoughSetsError(f"Cuts maps each attribute's name to its cuts, not {cuts!r:.60}.")
        self._cuts = {str(name): _checked(name, each) for name, each in cuts.items()}
        self._groups = {n: parts for n, parts in self._cuts.items() if isinstance(parts, Groups)}
        self.method = method
        self.notes = tuple(notes)
        #: What the columns meant where the cuts were found. New rows are read by it.
        self.schema = _with_measurements(schema or Schema({}), self._cuts)
        self._step = step
        #: For some attributes, the numbers that are codes.
        self.special = {name: checked_codes(name, each) for name, each in (special or {}).items()}
        for name in self.special:
            if name not in self or name in self._groups or self.schema[name].quantity != "number":
                raise RoughSetsError(f"{name!r} has special codes, but no cuts on numbers.")

    @property
    def step(self) -> Step:
        """How to get these cuts for another table: by their method, or else as they are."""
        return self._step or Step(_those_present, {"cuts": self})

    def __getitem__(self, name: str) -> tuple[Any, ...]:
        return self._cuts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cuts)

    def __len__(self) -> int:
        return len(self._cuts)

    @property
    def grouped(self) -> tuple[str, ...]:
        """The attributes that have groups of values in place of cuts."""
        return tuple(self._groups)

    @property
    def total(self) -> int:
        """The number of cuts on all attributes. Three groups count as two cuts."""
        return sum(map(_count, self._cuts.values()))

    @property
    def uncut(self) -> tuple[str, ...]:
        """The attributes that have no cut, and so tell nothing."""
        return tuple(name for name, parts in self._cuts.items() if not _count(parts))

    def labels(self, name: str) -> tuple[str, ...]:
        """Return the names of an attribute's intervals, whose ends are exactly the cuts."""
        if name in self._groups:
            return tuple(self._groups[name].labels)
        return (*_labels(self[name]), *map(spelled, self.special.get(name, ())))

    def intervals(self, name: str, values: Any) -> Array:
        """Return the number of each value's interval, from 0; nan for a missing one."""
        if name not in self:
            raise unknown("attribute with cuts", name, self)
        is_plain = isinstance(values, np.ndarray) and values.dtype in (np.float64, np.int64)
        meaning = self.schema[name]
        is_measured = meaning.kind == "continuous" and meaning.quantity == "number"
        if is_plain and is_measured and not meaning.notation.marks:
            places = self._places(name, values)  # with no need to sort
            is_gap = np.isnan(values)
        else:
            codes = self.cut(encode_values(name, values)).codes
            places = codes.astype(np.int64)
            is_gap = codes == len(self.labels(name))
        return np.where(is_gap, np.nan, places) if is_gap.any() else places

    def _places(self, name: str, values: Array) -> Array:
        cuts = self[name]
        if self.schema[name].quantity != "number":
            cuts = tuple(map(as_number, cuts))
        if values.dtype.kind != "f" and cuts and max(-cuts[0], cuts[-1]) >= 2**53:
            return np.searchsorted(object_array(cuts), values.astype(object))  # floats would round
        places = np.searchsorted(np.array(cuts, np.float64), values)
        for place, code in enumerate(self.special.get(name, ()), len(cuts) + 1):
            places[values == code] = place
        return places

    @overload
    def apply(self, table: Cuttable) -> Cuttable: ...
    @overload
    def apply(self, table: Any) -> InformationSystem: ...
    def apply(self, table: Any) -> Any:
        """Return a table, a frame or a file as a table, with intervals for these attributes.

        Columns are matched by name and read by `schema`, and the others pass through. A frame or
        a file keeps all its rows. Costs one pass over the cells.
        """
        if isinstance(table, str | os.PathLike):
            from roughsets.io import read_new_rows

            table = read_new_rows(table, self.schema, list(self))
        if not hasattr(table, "cut_by"):
            table = InformationSystem(self.schema.declared(encode_frame(table), list(self)))
        return table.cut_by(self)

    def cut(self, column: Column) -> Column:
        """Return one encoded column in intervals."""
        if column.name in self._groups:
            return self._groups[column.name].group(column, self.schema)
        meaning = self.schema[column.name]
        if column.domain.quantity != meaning.quantity or column.domain.notation != meaning.notation:
            column = self.schema.read(column)
        cuts = self[column.name]
        old = uncut = column.domain
        if old.notation != meaning.notation:
            uncut = replace(old, notation=meaning.notation)
        intervals = Domain(
            _labels(cuts),
            old.has_missing,
            ordered=True,
            preference=old.preference,
            marks=old.marks,
            cuts=cuts,
            uncut=uncut,
        )
        if column.name in self.special:  # they have no place in the order, so all are symbols
            intervals = Domain(object_array(self.labels(column.name)), old.has_missing)
        codes = np.full(old.arity, len(intervals.values))
        codes[: len(old.values)] = 0
        if len(intervals.values) > 1 and len(old.values):
            codes[: len(old.values)] = self._places(column.name, old.numbers)
        return column.recoded(codes, intervals)

    def summary(self, table: Any, *, event: Any = None, sample_weight: Any = None) -> CutSummary:
        """Return each interval's objects, class counts and class rates in a table that is uncut.

        With two classes, an interval that holds the share p of the class `event` (by default the
        second) and the share q of the other has the weight of evidence ln(p / q). An attribute's
        information value is the sum of (p − q) ln(p / q) [1]_. Where a class is absent, the
        weight counts half an object of it, and the other class's part to go with that. Of
        `sample_weight` only the ratios count. Costs one pass over the cells.

        References
        ----------
        .. [1] N. Siddiqi, Credit Risk Scorecards, 2006.

        Examples
        --------
        >>> import roughsets as rs
        >>> table = rs.DecisionTable({"age": [20, 25, 30, 50, 55, 60], "ill": list("nnynyy")})
        >>> Cuts({"age": [40]}).summary(table)
        attribute  interval    objects  count y  rate y      WoE      IV
        age        (-inf, 40]        3        1  0.3333  -0.6931  0.2310
        age        (40, inf)         3        2  0.6667   0.6931  0.2310
        <BLANKLINE>
        attribute      IV
        age        0.4621
        """
        table, weights = with_weights(decision_table(table, "summary"), sample_weight)
        relative = weights / weights.max()
        return summarize(
            self, table, event, relative / relative.mean() if np.ptp(weights) else None
        )

    def to_sql(
        self, table: str | None = None, *, outcomes: Mapping[str, Sequence[Any]] | None = None
    ) -> str:
        """Return a list for SELECT that numbers each column's intervals, as `intervals` does.

        `outcomes` gives each attribute other results: one for each label, and last one for a gap.
        """
        if not self:
            raise RoughSetsError("There is no attribute with cuts to write as SQL.")
        expressions = []
        for name, parts in self._cuts.items():
            numbers = [*range(len(self.labels(name))), None]
            results = (outcomes or {}).get(name, numbers)
            if len(results) != len(numbers):
                raise RoughSetsError(f"{name!r} needs {len(numbers)} outcomes, not {len(results)}.")
            column = SqlColumn.of(name, self.schema[name], table)
            case = interval_expression(column, parts, self.special.get(name, ()), results)
            expressions.append(f"{case} AS {sql_name(name)}")
        return ",\n".join(expressions)

    def to_dict(self) -> dict[str, Any]:
        """Return what `save` writes."""
        return {
            "format": _FORMAT,
            "version": _VERSION,
            "method": self.method,
            "cuts": jsonable(self._cuts),
            **({"special": jsonable(self.special)} if self.special else {}),
            "notes": list(self.notes),
            "schema": schema_to_json(self.schema),
        }

    def to_pandas(self) -> Any:
        """Return a row for each cut."""
        rows = [(name, cut) for name, cuts in self._cuts.items() for cut in cuts]
        return optional("pandas", "pandas").DataFrame(rows, columns=["attribute", "cut"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the cuts as JSON, with every digit. If that fails, an older file stays whole."""
        save_json(self.to_dict(), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Cuts":
        """Read what `save` wrote, or a plain JSON object of names and lists of cuts."""

        def build(saved: dict[str, Any]) -> "Cuts":
            if saved.get("format") != _FORMAT:
                return cls(saved)
            schema = schema_from_json(saved["schema"]) if saved["version"] > 1 else None
            cuts = expected(saved["cuts"], dict)
            for name, parts in cuts.items():
                if schema and name in schema and _are_groups(parts):
                    quantity = schema[name].quantity
                    cuts[name] = [[value_from_json(v, quantity) for v in each] for each in parts]
            notes, special = list_of(saved["notes"], str), expected(saved.get("special", {}), dict)
            return cls(cuts, str(saved["method"]), notes, schema, special=special)

        return load_json(path, _FORMAT, _VERSION, build)

    def to_text(self, most: int | None = None) -> str:
        """Return the first `most` attributes (default: all) with their first cuts."""
        return "\n".join(map(str, self._listing(most)))

    def _listing(self, most: int | None) -> list[Section]:
        first = list(self._cuts.items())[:most]
        rows = [(name, _count(cuts), self._listed(name)) for name, cuts in first]
        title = f"{counted(self.total, 'cut')} ({self.method})"
        return [title, Grid(["attribute", "cuts", "at"], rows, len(self)), *self.notes]

    def _listed(self, name: str) -> str:
        if name in self._groups:
            labels = self.labels(name)
            return ", ".join([*labels[:_PRINTED_CUTS], "…"] if labels[_PRINTED_CUTS:] else labels)
        if codes := self.special.get(name):
            return f"{_listed(self[name])} (special: {_listed(codes)})".strip()
        return _listed(self[name])

    def _sections(self) -> Iterator[Section]:
        yield from self._listing(PRINTED_ROWS)


def _count(parts: tuple[Any, ...]) -> int:
    return len(parts) - 1 if isinstance(parts, Groups) else len(parts)


def _are_groups(given: Any) -> bool:
    is_filled = isinstance(given, list | tuple) and len(given) > 0
    return is_filled and all(isinstance(each, list | tuple) for each in given)


def _with_measurements(schema: Schema, cuts: dict[str, tuple[Any, ...]]) -> Schema:
    """Return the schema in which whatever has cuts is continuous, and of its cuts' type."""
    meanings = dict(schema.meanings)
    for name, points in cuts.items():
        if isinstance(points, Groups):
            meanings[name] = points.meaning(meanings.get(name))
            continue
        meaning = meanings.get(name) or Meaning("continuous", "number")
        quantity = quantity_of(points[0]) if points else meaning.quantity or "number"
        if meaning.kind != "continuous" or meaning.quantity != quantity:
            meaning = meaning._replace(kind="continuous", quantity=quantity)
        meanings[name] = meaning
    return Schema(meanings, schema.conditions)


def _those_present(table: InformationSystem, cuts: Cuts) -> Cuts:
    """Keep to the table's attributes, of which a redone selection may have dropped some."""
    present = {name: cuts[name] for name in table.conditions if name in cuts}
    special = {name: codes for name, codes in cuts.special.items() if name in present}
    return Cuts(present, cuts.method, schema=cuts.schema, special=special)


@lru_cache(maxsize=2**10)  # most attributes of a wide table have the same cuts: none
def _labels(cuts: tuple[Any, ...]) -> Array:
    ends = ["-inf", *map(spelled, cuts), "inf"]
    labels = [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends)]
    return object_array(labels)


def _checked(name: object, given: Iterable[Any]) -> tuple[Any, ...]:
    if type(given) is list and not given:
        return ()
    if type(given) in (list, tuple) and all(type(cut) is float and cut < math.inf for cut in given):
        return tuple(sorted(set(given)))  # as a method finds them, by the thousand
    if _are_groups(given):
        return Groups.checked(name, given)
    cuts = [_cut(name, each) for each in as_list(given)]
    if len(kinds := set(map(quantity_of, cuts))) > 1:
        raise RoughSetsError(f"The cuts for {name!r} mix {' and '.join(sorted(kinds))}.")
    return tuple(sorted(set(cuts), key=as_number))


def _cut(name: object, given: Any) -> Any:
    if (time := as_time(given)) is not None:
        return time
    cut: Any = -math.inf if given == "-inf" else given  # as JSON spells it
    is_number = isinstance(cut, numbers.Real)
    if not (is_number and (cut == -math.inf or abs(cut) <= sys.float_info.max)):
        raise RoughSetsError(f"A cut for {name!r} must be a finite number or a time, not {cut!r}.")
    # Whole numbers past 2^53 stay as they are, or they would not part their neighbours.
    return cut if isinstance(cut, int) and abs(cut) > 2**53 else float(cut)


def _listed(cuts: tuple[Any, ...]) -> str:
    """Spell the first cuts, and round long ones unless two would then read alike."""
    exact = list(map(spelled, cuts[:_PRINTED_CUTS]))
    rounded = [
        f"{cut:.6g}" if isinstance(cut, float) and len(text) > 12 and abs(cut) < 1e5 else text
        for cut, text in zip(cuts, exact, strict=False)
    ]
    texts = rounded if len(set(rounded)) == len(exact) else exact
    return ", ".join([*texts, "…"] if len(cuts) > len(texts) else texts)
