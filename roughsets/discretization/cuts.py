"""Cuts, and what they do to a table."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar, overload

import numpy as np

from roughsets._compiled import Array
from roughsets._display import PRINTED_ROWS, Grid, Part, Shown, jsonable, optional
from roughsets._files import load_json, save_json
from roughsets.errors import RoughSetsError, counted
from roughsets.schema import Column, Domain, as_list, as_numbers, object_array
from roughsets.tables import InformationSystem, Table

Cuttable = TypeVar("Cuttable", bound=InformationSystem | Table)

_FORMAT, _VERSION = "roughsets.cuts", 1
_PRINTED_CUTS = 8


class Cuts(Shown, Mapping[str, tuple[float, ...]]):
    """For each attribute, the sorted cuts between its intervals.

    An interval holds its upper end, and the outer two are unbounded, so every number lies in
    exactly one. A missing value stays missing.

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
        cuts: Mapping[str, Iterable[float]],
        method: str = "given",
        notes: Iterable[str] = (),
        redo: Callable[[Any], "Cuts"] | None = None,
    ) -> None:
        if not isinstance(cuts, Mapping):
            raise RoughSetsError(f"Cuts maps each attribute's name to its cuts, not {cuts!r:.60}.")
        self._cuts = {str(name): _checked(name, each) for name, each in cuts.items()}
        self.method = method
        self.notes = tuple(notes)
        #: Finds cuts for another table in the same way, where that looks at the decisions.
        self.redo = redo

    def __getitem__(self, name: str) -> tuple[float, ...]:
        return self._cuts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cuts)

    def __len__(self) -> int:
        return len(self._cuts)

    @property
    def total(self) -> int:
        """The number of cuts on all attributes."""
        return sum(map(len, self._cuts.values()))

    @property
    def uncut(self) -> tuple[str, ...]:
        """The attributes that have no cut, and so tell nothing."""
        return tuple(name for name, cuts in self._cuts.items() if not cuts)

    def labels(self, name: str) -> tuple[str, ...]:
        """Return the names of an attribute's intervals, rounded as far as they all still differ."""
        return tuple(_intervals(self[name], False, None).values)

    def intervals(self, name: str, values: Array) -> Array:
        """Return the number of each value's interval, from 0."""
        cuts = self[name]
        if values.dtype.kind != "f" and cuts and max(-cuts[0], cuts[-1]) >= 2**53:
            return np.searchsorted(object_array(cuts), values.astype(object))  # floats would round
        return np.searchsorted(np.array(cuts, np.float64), values)

    @overload
    def apply(self, table: Cuttable) -> Cuttable: ...
    @overload
    def apply(self, table: Any) -> InformationSystem: ...
    def apply(self, table: Any) -> Any:
        """Return a table, or a frame as a table, with intervals in place of these attributes.

        Columns are matched by name, and the others pass through. Costs one pass over the cells.
        """
        if not hasattr(table, "cut_by"):
            table = InformationSystem(table, continuous=list(self))
        return table.cut_by(self)

    def cut(self, column: Column) -> Column:
        """Return one encoded column in intervals."""
        column = as_numbers(column)
        cuts, old = self[column.name], column.domain
        intervals = _intervals(cuts, old.has_missing, old.preference)
        if old.marks is not None:
            intervals = replace(intervals, marks=old.marks)
        codes = np.full(old.arity, len(cuts) + 1)
        codes[: len(old.values)] = self.intervals(column.name, old.values) if cuts else 0
        return column.recoded(codes, intervals)

    def to_dict(self) -> dict[str, Any]:
        """Return what `save` writes."""
        about = {"format": _FORMAT, "version": _VERSION, "method": self.method}
        return {**about, "cuts": jsonable(self._cuts), "notes": list(self.notes)}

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
            return cls(saved["cuts"], str(saved["method"]), map(str, saved["notes"]))

        return load_json(path, _FORMAT, _VERSION, build)

    def to_text(self, most: int | None = None) -> str:
        """Return the first `most` attributes (default: all) with their first cuts."""
        return "\n".join(map(str, self._listing(most)))

    def _listing(self, most: int | None) -> list[Part]:
        rows = [
            (
                name,
                len(cuts),
                ", ".join(_spelled(cuts)[:_PRINTED_CUTS]) + ", …" * (len(cuts) > _PRINTED_CUTS),
            )
            for name, cuts in list(self._cuts.items())[:most]
        ]
        title = f"{counted(self.total, 'cut')} ({self.method})"
        return [title, Grid(["attribute", "cuts", "at"], rows, len(self)), *self.notes]

    def _parts(self) -> Iterator[Part]:
        yield from self._listing(PRINTED_ROWS)


@lru_cache(maxsize=2**10)  # most attributes of a wide table have the same cuts: none
def _intervals(cuts: tuple[float, ...], has_missing: bool, preference: str | None) -> Domain:
    ends = ["-inf", *_spelled(cuts), "inf"]
    labels = [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends)]
    return Domain(object_array(labels), has_missing, ordered=True, preference=preference, cuts=cuts)


def _checked(name: object, cuts: Iterable[float]) -> tuple[float, ...]:
    given = [-math.inf if cut == "-inf" else cut for cut in as_list(cuts)]  # as JSON spells it
    for cut in given:
        if not (isinstance(cut, float | numbers.Real) and cut < math.inf):
            raise RoughSetsError(f"A cut for {name!r} must be a finite number, not {cut!r}.")
    # Whole numbers past 2^53 stay as they are, or they would not part their neighbours.
    return tuple(
        sorted({cut if isinstance(cut, int) and abs(cut) > 2**53 else float(cut) for cut in given})
    )


def _spelled(cuts: tuple[float, ...]) -> list[str]:
    """Round to 6 digits, or as many as it takes for no two to read alike."""
    for digits in range(6, 18):
        texts = [f"{cut:.{max(digits, min(len(f'{cut:.0f}') + 1, 16))}g}" for cut in cuts]
        if len(set(texts)) == len(cuts):
            return texts
    return list(map(repr, cuts))
