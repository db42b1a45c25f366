"""The meaning of every column of a fitted table, by which new data is read with no second guess."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from roughsets.errors import RoughSetsError, counted, listed
from roughsets.schema.cells import Cells
from roughsets.schema.columns import ASIDE, Column
from roughsets.schema.frames import column_names, encode_values
from roughsets.schema.matrices import Matrix, as_matrix, encode_matrix
from roughsets.schema.meaning import Meaning
from roughsets.schema.options import check_named_once, find_column, ignored, own_marks
from roughsets.schema.source import Source


@dataclass(frozen=True)
class Schema(Mapping[str, Meaning]):
    """What each column means: its type, its values, its marks for a gap, and how it was written.

    It is inferred once, when a table is made, and is `table.schema`. Cuts, rules and estimators
    keep it, and read new rows by it.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.InformationSystem({"rate": ["1,5%", "2,25%", "7%", "n/a"]})
    >>> meaning = table.schema["rate"]
    >>> meaning.kind, meaning.quantity, meaning.notation.decimal, meaning.notation.unit
    ('continuous', 'number', ',', '%')
    """

    meanings: dict[str, Meaning]
    #: All conditions in order, by which the columns of an array are named.
    conditions: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Meaning:
        return self.meanings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.meanings)

    def __len__(self) -> int:
        return len(self.meanings)

    @classmethod
    def _of(cls, conditions: Matrix, others: Iterable[Column] = (), *, with_values: bool) -> Self:
        """Describe a table's conditions, and its decision and identifiers."""
        names, _, domains = conditions
        shared = {each: Meaning.of(each, with_values=with_values) for each in set(domains)}
        meanings = dict(zip(names, map(shared.__getitem__, domains), strict=True))
        for name, _, domain, declared in others:
            meaning = Meaning.of(domain, with_values=with_values and declared not in ASIDE)
            if declared in ASIDE:
                meaning = meaning._replace(kind="identifier")
            meanings[name] = meaning
        return cls(meanings, names)

    def _source_of(self, data: Any, names: Sequence[str]) -> Source:
        """Encode the named columns of a frame or a dict, or all those of an array."""
        if (keys := column_names(data)) is None:
            matrix = as_matrix(data)
            if matrix.shape[1] != len(self.conditions):
                raise RoughSetsError(
                    f"The array has {counted(matrix.shape[1], 'column')}, and the fitted table"
                    f" had {len(self.conditions):,}. A frame is matched by name instead."
                )
            return Source(encode_matrix(self.conditions, matrix).columns())
        if not (key_of := {str(key): key for key in keys}):
            raise RoughSetsError("The table has no columns.")
        check_named_once(names, list(map(str, keys)))
        found = _found(names, key_of, "The rules") or list(key_of)[:1]
        columns = [encode_values(name, data[key_of[name]]) for name in dict.fromkeys(found)]
        if len(sizes := {len(column.codes) for column in columns}) > 1:
            raise RoughSetsError(f"The columns differ in length: {listed(sorted(sizes))}.")
        return Source(columns)

    def _cells_of(self, source: Source, names: Sequence[str]) -> list[Cells]:
        """Find the named columns, and return the cells of each."""
        given = {column.name: column for column in source.columns}
        check_named_once(names, [column.name for column in source.columns])
        found = []
        for name, given_as in zip(names, _found(names, given, "The rules"), strict=True):
            column = given[given_as]
            meaning = self[name]
            marks = (*meaning.notation.marks, *own_marks(source.options, given_as))
            found.append(Cells(column._replace(name=name), source, marks))
        return found

    def _read(self, column: Column) -> Column:
        """Return a table's column as the measurements that it was fitted as."""
        (cells,) = self._cells_of(Source([column]), [column.name])
        return self[column.name].read(cells)

    def _declared(self, source: Source, needed: Sequence[str], by: str = "The cuts") -> Source:
        """Give the known columns their fitted types and marks. Symbols keep their spelling."""
        columns = {column.name: column for column in source.columns}
        left_out = ignored(source.options)
        given_as = {name: name for name in columns if name in self and name not in left_out}
        given_as |= dict(zip(needed, _found(needed, columns, by), strict=True))
        others = columns.keys() - given_as.values()
        marks = {name: own_marks(source.options, name) for name in others}
        for cells in self._cells_of(source, list(given_as)):
            meaning = self[cells.name]
            column = meaning.read(cells) if meaning.kind == "continuous" else cells.column
            columns[given_as[cells.name]] = column._replace(declared=meaning.kind)
            marks[cells.name] = cells.own_marks
        options = source.options | {"missing": marks}
        return replace(source, columns=list(columns.values()), options=options)


def _found(names: Sequence[str], given: Collection[str], needed_by: str) -> list[str]:
    try:
        return [find_column(name, given) for name in names]
    except RoughSetsError as error:
        raise RoughSetsError(f"{needed_by} need {listed(names)}. {error}") from None
