"""A decision table on an engine."""

import copy
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, Unpack

import narwhals as nw
import numpy as np

from roughsets._compiled import Array
from roughsets._display import jsonable, printable
from roughsets._progress import progress
from roughsets.engines import queries, value_counts
from roughsets.engines.columns import LazyColumn, fetch, total, with_names
from roughsets.engines.conditions import as_held, count_meeting
from roughsets.engines.profile import Origin, profile
from roughsets.engines.sampling import spread_rows
from roughsets.engines.values import without_marks
from roughsets.errors import RoughSetsError, check_count, counted, listed
from roughsets.partitions import Contingency, SortedCounts, Tally
from roughsets.schema import (
    PLAIN,
    Matrix,
    Meaning,
    Schema,
    TableOptions,
    checked,
    encode,
    encode_values,
)
from roughsets.tables import DecisionTable, EngineTable, NamedColumns


class LazyTable(NamedColumns, EngineTable):
    """A decision table over a Dask, Spark, DuckDB or Polars frame, whose rows stay where they are.

    `uncertainty`, `rank`, `compare`, `core`, `find_reduct`, `find_cuts` and `induce_rules` take it.
    The options and their defaults are those of `InformationSystem`, but for `order`, `objects`,
    `groups` and `counts`. Making it reads each column up to four times. No query returns over
    `sample_size` rows of the table. The frame must give the same rows each time.

    Examples
    --------
    >>> import polars as pl
    >>> import roughsets as rs
    >>> frame = pl.LazyFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "d": list("nnyy")})
    >>> rs.find_reduct(LazyTable(frame, decision="d"))
    Reduct(a)
    """

    def __init__(
        self,
        frame: Any,
        decision: str | None = None,
        *,
        sample_size: int = 100_000,
        **options: Unpack[TableOptions],
    ) -> None:
        options = checked(options)
        check_count("sample_size", sample_size, 3)
        if strangers := options.keys() & {"order", "objects", "groups", "counts"}:
            raise RoughSetsError(f"A lazy table takes no {listed(strangers)}.")
        origin = frame if isinstance(frame, Origin) else Origin(frame)
        self._profile, self._sample_size = profile(origin, decision, options), sample_size
        self._kept_sample: DecisionTable | None = None

    def __len__(self) -> int:
        return sum(self.classes.values())

    @property
    def conditions(self) -> tuple[str, ...]:
        return tuple(column.name for column in self._profile.conditions)

    @property
    def decision(self) -> str:
        """The decision's name."""
        return self._profile.decision

    @property
    def continuous(self) -> tuple[str, ...]:
        return tuple(
            column.name for column in self._profile.conditions if column.level == "continuous"
        )

    @property
    def set_aside(self) -> tuple[str, ...]:
        return self._profile.set_aside

    @property
    def classes(self) -> dict[Any, int]:
        """The number of objects with each value of the decision."""
        return dict(self._profile.classes)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was guessed or left out when the table was made, a sentence each."""
        return self._profile.notes

    def column(self, name: str) -> LazyColumn:
        """Return what is known of a condition."""
        return self._profile.conditions[self._position(name)]

    @property
    def _schema_of_types(self) -> Schema:
        """What each condition means. The values of symbols stay on the engine."""

        def meaning(each: LazyColumn) -> Meaning:
            has_ends = each.quantity == "number" and each.low is not None
            return Meaning(
                each.level,
                each.quantity,
                (),
                each.notation,
                (each.low, each.high) if has_ends else None,
            )

        return Schema(
            {each.name: meaning(each) for each in self._profile.conditions}, self.conditions
        )

    def _columns_at(self, positions: Sequence[int]) -> list[LazyColumn]:
        return [self._profile.conditions[position] for position in positions]

    def _tallies(self, subsets: Sequence[Sequence[int]]) -> list[Tally]:
        """Count the blocks, cells and classes of each size, in one query for each set."""
        classes = tuple(sorted(Counter(self.classes.values()).items()))
        tallies = []
        with progress("Measuring", "sets", len(subsets)) as advance:
            for subset in subsets:
                sizes = queries.tally(self._profile.frame, self._columns_at(subset))
                tallies.append(Tally(sizes, classes))
                advance(1)
        return tallies

    def _contingency(self, positions: Sequence[int]) -> Contingency:
        """Count the objects by block and class, in one query of at most `sample_size` cells."""
        columns = self._columns_at(positions)
        return queries.contingency(
            self._profile.frame, columns, len(self.classes), self._sample_size
        )

    def _count_positive(self, positions: Sequence[int]) -> int:
        """Return the size of the positive region, in one scan."""
        return queries.count_positive(self._profile.frame, self._columns_at(positions))

    def _sample(self) -> DecisionTable:
        """Return the first rows of each class, in memory, with numbers for the classes."""
        if self._kept_sample is None:
            sizes = list(self.classes.values())
            self._kept_sample = self._in_memory(
                queries.first_rows(self._profile.frame, sizes, self._sample_size)
            )
        return self._kept_sample

    def spread_sample(self) -> DecisionTable:
        """Return rows from all parts of the table, with the small classes whole, in one scan."""
        if len(self) <= self._sample_size:
            return self._sample()
        sizes = list(self.classes.values())
        return self._in_memory(spread_rows(self._profile.frame, sizes, self._sample_size))

    def _labelled_sample(self) -> DecisionTable:
        """Return such rows with the table's own classes, and with its columns' own meanings."""
        sample, columns = self.spread_sample(), []
        for column, known in zip(
            sample._parts.conditions.columns(), self._profile.conditions, strict=True
        ):
            if known.is_float32:
                column = encode_values(known.name, column.decoded().astype(np.float32))
            columns.append(
                column._replace(
                    domain=replace(column.domain, level=known.level, notation=known.notation)
                )
            )
        classes = encode(self.decision, list(self.classes))
        decision = classes._replace(codes=classes.codes[sample._decision_column.decoded()])
        conditions = Matrix.of(columns, len(sample))
        return sample._from_parts(sample._parts._replace(conditions=conditions, decision=decision))

    def _count_meeting(self, premises: Sequence[Mapping[str, Any]]) -> Array:
        """Count by premise and class the rows that meet all its conditions, in one scan."""
        keyed = [{self.column(name): each[name] for name in each} for each in premises]
        return count_meeting(self._profile.frame, keyed, len(self.classes))

    def _breaking_rows(self, positions: Sequence[int]) -> tuple[DecisionTable | None, bool]:
        """Return rows that only more attributes settle, with their blocks; and if that is all."""
        most = max(self._sample_size, len(self.classes) + 1)  # so that two differ in a condition
        rows = queries.breaking_rows(
            self._profile.frame, self._columns_at(positions), self._profile.conditions, most
        )
        if not len(rows):
            return None, True
        table = self._in_memory(rows)
        n_blocks = table._blocks(positions).numbered().bound
        return table, len(rows) < most and n_blocks < queries.BROKEN_BLOCKS

    def _unsettled_rows(self, positions: Sequence[int]) -> DecisionTable | None:
        """Return all rows that these attributes do not settle, unless they are none or too many."""
        most = self._sample_size
        rows = queries.unsettled_rows(self._profile.frame, self._columns_at(positions), most)
        return self._in_memory(rows) if 0 < len(rows) < most else None

    def _in_memory(self, rows: Any) -> DecisionTable:
        cells = {
            column.name: _in_own_type(rows[column.key], column)
            for column in self._profile.conditions
        }
        cells[self.decision] = rows["d"]
        order = {each.name: each.order for each in self._profile.conditions if each.order}
        return DecisionTable(cells, symbolic="all", continuous=self.continuous, order=order)

    def _sorted_counts(self, position: int, *, by_class: bool) -> SortedCounts:
        """Count a numeric attribute's rows by value, or by the cells of a quantile grid."""
        column = self._profile.conditions[position]
        seen = len(self._sample().column(column.name).domain.values)
        has_many = len(self) > value_counts.MOST_VALUES and 2 * seen > value_counts.MOST_VALUES
        n_classes = len(self.classes) if by_class else 1
        return value_counts.sorted_counts(self._profile.frame, column, n_classes, has_many=has_many)

    def _cut_by(self, cuts: Any) -> Self:
        """Return the table with each interval's number in place of the values. It takes no scan."""
        if cuts.grouped or cuts.special:
            raise RoughSetsError("On an engine, apply groups and special codes by cuts.to_sql().")
        columns = list(self._profile.conditions)
        frame = self._profile.frame
        intervals = {}
        for name in cuts:
            column, numbers = self._cut(self.column(name), cuts[name], cuts.schema[name])
            columns[self._position(name)] = column
            intervals[column.key] = numbers
        if intervals:
            frame = frame.with_columns(**intervals)
        table = copy.copy(self)
        table._kept_sample = None
        table._profile = self._profile._replace(
            frame=frame, conditions=tuple(columns), notes=self.notes + cuts.notes
        )
        return table

    def _cut(
        self, column: LazyColumn, cuts: Sequence[Any], meaning: Meaning
    ) -> tuple[LazyColumn, nw.Expr]:
        """Return what is known of a column's intervals, and the expression for their numbers."""
        if column.quantity != meaning.quantity:
            raise RoughSetsError(
                f"The cuts are for {meaning.quantity}s, and {column.name!r} holds other values."
            )
        values = nw.col(column.key)
        n_gaps = column.missing
        if set(meaning.notation.marks) - set(column.notation.marks):
            values = without_marks(values, column, meaning.notation.marks)
            n_gaps = fetch(self._profile.frame.select(values.null_count()))[0][0].as_py()
        filled = values.fill_null(0) if n_gaps else values
        is_above = [(filled > as_held(cut, column)).cast(nw.Int32) for cut in cuts]
        numbers = total(is_above or [nw.col("d") * 0])
        if n_gaps:
            numbers = nw.when(~values.is_null()).then(numbers.cast(nw.Float64))
        kind = "float" if n_gaps else "integer"
        known = LazyColumn(
            column.name, column.key, kind, "number", PLAIN, n_gaps, 0, len(cuts), True
        )
        return known, numbers

    def to_native(self) -> Any:
        """Return the engine's own frame of the conditions and of each row's class by its number."""
        return with_names(self._profile.frame, [*self.conditions, self.decision]).to_native()

    def to_dict(self) -> dict[str, Any]:
        """Return a summary of the table, in JSON's own types."""
        names = ("conditions", "decision", "classes", "continuous", "set_aside", "notes")
        missing = sum(column.missing for column in self._profile.conditions)
        return {
            "objects": len(self),
            **{name: jsonable(getattr(self, name)) for name in names},
            "missing": missing,
        }

    def __repr__(self) -> str:
        sizes = counted(len(self), "object"), counted(len(self.conditions), "condition")
        engine = self._profile.frame.implementation
        return printable(f"{sizes[0]}, {sizes[1]}, decision {self.decision!r}, on {engine}")


def _in_own_type(values: Any, column: LazyColumn) -> Any:
    """Turn an engine's microseconds back into dates or durations."""
    if column.quantity not in ("date", "duration"):
        return values
    return values.cast("int64").cast(
        "timestamp[us]" if column.quantity == "date" else "duration[us]"
    )
