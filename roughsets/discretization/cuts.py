"""Cuts, and what they do to a table."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, overload

import numpy as np

from roughsets._compiled import Array
from roughsets._display import PRINTED_ROWS, Grid, Section, Shown, jsonable, optional
from roughsets._files import load_json, save_json
from roughsets.discretization.cuts_sql import interval_expression
from roughsets.discretization.groups import Groups
from roughsets.discretization.points import (
    PRINTED_CUTS,
    Points,
    are_groups,
    checked_parts,
    interval_labels,
    listed_cuts,
)
from roughsets.discretization.special import checked_codes
from roughsets.discretization.summary import CutSummary, sizes_in, summarize
from roughsets.errors import RoughSetsError, counted, unknown
from roughsets.schema import (
    Binned,
    Column,
    Domain,
    Meaning,
    Schema,
    SqlWriter,
    as_number,
    encode_frame,
    encode_values,
    expected,
    list_of,
    object_array,
    quantity_of,
    schema_from_json,
    schema_to_json,
    spelled,
    value_from_json,
)
from roughsets.tables import InformationSystem, Step, Table, with_weights

Cuttable = TypeVar("Cuttable", bound=InformationSystem | Table)

_FORMAT, _VERSION = "roughsets.cuts", 3


class Cuts(Shown, Mapping[str, tuple[Any, ...]]):
    """For each attribute, the sorted cuts between its intervals.

    An interval holds its upper end, and the outer two are unbounded, so every number lies in
    exactly one. A missing value stays missing. Cuts on dates or durations are such themselves.
    A symbolic attribute has groups of values in place of cuts. A value that none lists is unknown,
    but of groups that are given by hand the last takes it. Each number in `special` has an interval
    of its own, after the others.
    Edited cuts, as in ``Cuts({**cuts, "age": [25, 50]})`` or ``cuts | {"age": [25, 50]}``, keep
    their groups, their codes and their schema.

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
        origins = _origins(cuts)
        self._cuts = {str(name): checked_parts(name, each) for name, each in cuts.items()}
        for origin in origins:
            for name, old in origin._groups.items():
                if isinstance(new := self._cuts.get(name), Groups) and not old.last_takes_others:
                    self._cuts[name] = new.completed(old.members)
        self._groups: dict[str, Groups] = {
            n: parts for n, parts in self._cuts.items() if isinstance(parts, Groups)
        }
        self.method = method
        self.notes = tuple(notes)
        #: What the columns meant where the cuts were found. New rows are read by it.
        self.schema = _with_measurements(schema or _schema_of(origins), self._cuts)
        self._finding_step = step
        #: The rows on which the cuts were found, and their weights. A pickle leaves them out.
        self._found_on: tuple[InformationSystem, Array | None] | None = None
        self._known_sizes: dict[str, tuple[float, ...]] = {}
        kept = {name: codes for each in origins for name, codes in each.special.items()}
        special = {n: kept[n] for n in kept if n in self and n not in self._groups} | {
            **(special or {})
        }
        #: For some attributes, the numbers that are codes.
        self.special: dict[str, tuple[float, ...]] = {
            name: checked_codes(name, each) for name, each in special.items()
        }
        for name in self.special:
            if name not in self or name in self._groups or self.schema[name].quantity != "number":
                raise RoughSetsError(f"{name!r} has special codes, but no cuts on numbers.")
        for origin in origins:
            self._found_on = self._found_on or origin._found_on
            same = (name for name in origin._known_sizes if self._bins(name) == origin._bins(name))
            self._known_sizes |= {name: origin._known_sizes[name] for name in same}

    def _bins(self, name: str) -> tuple[Any, ...]:
        return self._cuts.get(name), self.special.get(name)

    @cached_property
    def sizes(self) -> dict[str, tuple[float, ...]]:
        """How many of the rows that they were found on lie in each interval, and last in a gap."""
        if self._found_on is None:
            return self._known_sizes
        table, weights = self._found_on
        present = (name for name in table.conditions if name in self)
        return {name: tuple(sizes_in(self, table, name, weights).tolist()) for name in present}

    def __getstate__(self) -> dict[str, Any]:
        # Some stores, such as skops, keep only the items of a subclass of tuple.
        are_open = {name: each.last_takes_others for name, each in self._groups.items()}
        return vars(self) | {"_found_on": None, "_known_sizes": self.sizes, "_groups": are_open}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._groups = {
            name: (Groups if is_open else Groups.found)(self._cuts[name])
            for name, is_open in state["_groups"].items()
        }
        self._cuts = self._cuts | self._groups

    def __or__(self, edits: Mapping[str, Iterable[Any]]) -> "Cuts":
        edited = Cuts(edits)
        both = {**self, **edited}
        for name in set(edited.grouped) & set(self.grouped):
            both[name] = edited._groups[name].completed(self._groups[name].members)
        special = {
            name: codes for name, codes in self.special.items() if name not in edited.grouped
        }
        result = Cuts(both, schema=self.schema, special=special | edited.special)
        result._found_on = self._found_on
        return result

    @property
    def _step(self) -> Step:
        """How to get these cuts for another table: by their method, or else as they are."""
        return self._finding_step or Step(_those_present, {"cuts": self})

    def __getitem__(self, name: str) -> tuple[Any, ...]:
        parts = copy.copy(self._groups[name]) if name in self._groups else Points(self._cuts[name])
        parts.origin = self
        return parts

    def __contains__(self, name: object) -> bool:
        return name in self._cuts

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
        return (*interval_labels(self._cuts[name]), *map(spelled, self.special.get(name, ())))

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
            codes = self._cut(encode_values(name, values)).codes
            places = codes.astype(np.int64)
            is_gap = codes == len(self.labels(name))
        return np.where(is_gap, np.nan, places) if is_gap.any() else places

    def _outcomes_of(self, name: str, values: Any, outcomes: Sequence[float]) -> Array:
        """Return the outcome of each value's interval. They end with a gap's and an unknown's."""
        if name in self._groups:
            places = self._groups[name].places(encode_values(name, values), self.schema)
        else:
            places = np.nan_to_num(self.intervals(name, values), nan=-2).astype(np.intp)
        taken: Array = np.take(outcomes, places)
        return taken

    def _places(self, name: str, values: Array) -> Array:
        cuts = self._cuts[name]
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
        return (table if hasattr(table, "_cut_by") else self._table_of(table))._cut_by(self)

    def _table_of(self, table: Any) -> InformationSystem:
        if isinstance(table, InformationSystem):
            return table
        if isinstance(table, str | os.PathLike):
            from roughsets.io import read_new_rows

            table = read_new_rows(table, self.schema, list(self))
        return InformationSystem(self.schema._declared(encode_frame(table), list(self)))

    def _cut(self, column: Column) -> Column:
        """Return one encoded column in intervals."""
        if column.name in self._groups:
            return self._groups[column.name].group(column, self.schema)
        meaning = self.schema[column.name]
        if column.domain.quantity != meaning.quantity or column.domain.notation != meaning.notation:
            column = self.schema._read(column)
        cuts = self._cuts[column.name]
        old = uncut = column.domain
        if old.notation != meaning.notation:
            uncut = replace(old, notation=meaning.notation)
        intervals = Domain(
            interval_labels(cuts),
            old.has_missing,
            ordered=True,
            preference=old.preference,
            marks=old.marks,
            cuts=cuts,
            uncut=uncut,
        )
        if column.name in self.special:  # they have no place in the order, so all are symbols
            binned = Binned(meaning, self.labels(column.name), cuts, self.special[column.name])
            intervals = Domain(object_array(binned.labels), old.has_missing, binned=binned)
        codes = np.full(old.arity, len(intervals.values))
        codes[: len(old.values)] = 0
        if len(intervals.values) > 1 and len(old.values):
            codes[: len(old.values)] = self._places(column.name, old.numbers)
        return column._recoded(codes, intervals)

    def summary(self, table: Any, *, event: Any = None, sample_weight: Any = None) -> CutSummary:
        """Return each interval's objects, class counts and class rates in a table that is uncut.

        With two classes, an interval that holds the share p of the class `event` (by default the
        second) and the share q of the other has the weight of evidence ln(p / q). An attribute's
        information value is the sum of (p − q) ln(p / q) [1]_. Where a class is absent, the
        weight counts half an object of it, and the other class's part to go with that. Of
        `sample_weight` only the ratios count. Costs one pass over the cells.

        A frame or a file's path gives the objects alone, and needs no decision. An attribute's
        population stability index, `psi`, is the same sum for the shares p of these rows and q of
        those on which the cuts were found.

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
        return summarize(self, *with_weights(self._table_of(table), sample_weight), event)

    def to_sql(
        self,
        table: str | None = None,
        *,
        outcomes: Mapping[str, Sequence[Any]] | None = None,
        unknown: Any = None,
        dialect: str | None = None,
    ) -> str:
        """Return a list for SELECT that numbers each column's intervals, as `intervals` does.

        `outcomes` gives each attribute other results: one for each label, and last one for a gap.
        `unknown` is the result for a value that no group takes. `dialect` is as in
        `RuleSet.to_sql`.
        """
        if not self:
            raise RoughSetsError("There is no attribute with cuts to write as SQL.")
        expressions = []
        for name, parts in self._cuts.items():
            numbers = [*range(len(self.labels(name))), None]
            results = (outcomes or {}).get(name, numbers)
            if len(results) != len(numbers):
                raise RoughSetsError(
                    f"{name!r} needs {len(numbers)} outcomes with a gap's, not {len(results)}."
                )
            writer, codes = SqlWriter(self.schema, table, dialect), self.special.get(name, ())
            expressions.append(interval_expression(writer, name, parts, codes, [*results, unknown]))
        return ",\n".join(expressions)

    def to_dict(self) -> dict[str, Any]:
        """Return what `save` writes."""
        closed = [name for name, each in self._groups.items() if not each.last_takes_others]
        return {
            "format": _FORMAT,
            "version": _VERSION,
            "method": self.method,
            "cuts": jsonable(self._cuts),
            **({"special": jsonable(self.special)} if self.special else {}),
            **({"closed": closed} if closed else {}),
            **({"sizes": jsonable(self.sizes)} if self.sizes else {}),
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
                if schema and name in schema and are_groups(parts):
                    quantity = schema[name].quantity
                    cuts[name] = [[value_from_json(v, quantity) for v in each] for each in parts]
            for name in list_of(saved.get("closed", []), str):  # before version 3, none was
                cuts[name] = Groups.found(cuts[name])
            notes, special = list_of(saved["notes"], str), expected(saved.get("special", {}), dict)
            loaded = cls(cuts, str(saved["method"]), notes, schema, special=special)
            for name, sizes in expected(saved.get("sizes", {}), dict).items():
                if (
                    len(sizes) != len(loaded.labels(name)) + 1
                    or not 0 <= min(sizes) < sum(sizes) < 2**63
                ):
                    raise RoughSetsError(f"The sizes of {name!r} do not fit its intervals.")
                loaded._known_sizes[name] = list_of(sizes, int | float)
            return loaded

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
            return ", ".join([*labels[:PRINTED_CUTS], "…"] if labels[PRINTED_CUTS:] else labels)
        if codes := self.special.get(name):
            return f"{listed_cuts(self._cuts[name])} (special: {listed_cuts(codes)})".strip()
        return listed_cuts(self._cuts[name])

    def _sections(self) -> Iterator[Section]:
        yield from self._listing(PRINTED_ROWS)


def _count(parts: tuple[Any, ...]) -> int:
    return len(parts) - 1 if isinstance(parts, Groups) else len(parts)


def _origins(cuts: Mapping[str, Any]) -> list[Cuts]:
    """Return the `Cuts` from which any of the attributes' cuts were taken."""
    origins = (
        [cuts]
        if isinstance(cuts, Cuts)
        else [each.origin for each in cuts.values() if isinstance(each, Points | Groups)]
    )
    return list({id(each): each for each in origins if each is not None}.values())


def _schema_of(origins: Sequence[Cuts]) -> Schema:
    meanings = {name: meaning for each in origins for name, meaning in each.schema.items()}
    return Schema(meanings, origins[0].schema.conditions if origins else ())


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
    return Cuts({name: cuts[name] for name in table.conditions if name in cuts}, cuts.method)
