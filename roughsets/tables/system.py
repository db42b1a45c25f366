"""Objects described by attributes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, Self, Unpack

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Section, Shown, optional
from roughsets.errors import RoughSetsError, counted, listed
from roughsets.partitions import Blocks, Contingency, SortedCounts
from roughsets.schema import (
    Column,
    Matrix,
    Names,
    Schema,
    TableOptions,
    as_list,
    assign_roles,
    checked,
    encode_frame,
    unread,
)
from roughsets.tables.naming import NamedColumns
from roughsets.tables.objects import Universe
from roughsets.tables.partition import Approximation, Partition, approximate
from roughsets.tables.parts import Parts
from roughsets.tables.recipe import Kept, Recipe, Step

_PRINTED_ROWS = 12
_PRINTED_COLUMNS = 10


class InformationSystem(NamedColumns, Shown):
    """An immutable table of objects and their attribute values, with no decision.

    Making one costs a pass over the cells, and a sort of each continuous column.

    Parameters
    ----------
    frame
        A pandas, Polars or Arrow table, or a dict of columns.
    symbolic, continuous
        Columns to take as symbols (or ``"all"``) and as measurements. By default, numbers are a
        short scale when they take two values, or are whole and span at most 12 or take at most 5
        values; so are up to 5 dates or durations. A scale serves as symbols, but keeps its order
        in rules. A column named here is never set aside as an identifier.
    ignore
        Columns to leave out.
    missing
        Marks that mean a missing value, beside nulls, NaN, ``""`` and ``"?"``: a list for all
        columns, or a dict of lists by column.
    decimal, date_format
        How text spells numbers ("." or ",") and dates (such as ``"%d/%m/%Y"``), where the cells do
        not show it.
    order
        For each ordered symbolic column, its values from lowest to highest.
    objects
        A label for each row. By default: the identifier column, the index, or the row number.
    groups
        The column that says which rows belong together, such as a patient's visits. Folds and
        shuffles keep them together, and they count as one observation. It is no attribute.
    counts
        The column that says how many objects each row stands for. The table then holds that many,
        up to 50 million in all, and each is an observation of its own.

    Examples
    --------
    >>> system = InformationSystem({"size": ["S", "L", "S"], "colour": ["red", "red", "blue"]})
    >>> len(system), system.conditions
    (3, ('size', 'colour'))
    """

    def __init__(self, frame: Any, **options: Unpack[TableOptions]) -> None:
        options = checked(options)
        source = encode_frame(frame, unread(options))
        self._parts = Parts.of(assign_roles(source, options, has_decision=False))

    @classmethod
    def _from_parts(cls, parts: Parts) -> Self:
        """Wrap columns that are encoded already. For the package's own layers."""
        table = cls.__new__(cls)
        table._parts = parts
        return table

    def __len__(self) -> int:
        return self._universe.size

    @property
    def _universe(self) -> Universe:
        """The objects."""
        return self._parts.universe

    @property
    def conditions(self) -> tuple[str, ...]:
        return self._parts.conditions.names

    @property
    def decision(self) -> str | None:
        return self._parts.decision.name if self._parts.decision else None

    @cached_property
    def continuous(self) -> tuple[str, ...]:
        levels = [domain.level == "continuous" for domain in self._parts.conditions.domains]
        return tuple(compress(self.conditions, levels))

    @property
    def set_aside(self) -> tuple[str, ...]:
        return tuple(column.name for column in self._parts.set_aside)

    @property
    def preferences(self) -> dict[str, str]:
        """The attributes that a file declares as "gain" (more is better) or "cost"."""
        return {
            name: domain.preference for name, _, domain, _ in self._columns() if domain.preference
        }

    @property
    def notes(self) -> tuple[str, ...]:
        """What was guessed or left out when the table was made, a sentence each."""
        return self._parts.notes

    @cached_property
    def schema(self) -> Schema:
        """What each column was found to mean. Cuts and rules read new rows by it."""
        return self._schema(with_values=True)

    @cached_property
    def _schema_of_types(self) -> Schema:
        """The schema without the values of symbols and scales, which cuts do not need."""
        return self._schema(with_values=False)

    def _schema(self, *, with_values: bool) -> Schema:
        others = filter(None, (self._parts.decision, *self._parts.set_aside))
        return Schema._of(self._parts.conditions, others, with_values=with_values)

    @property
    def recipe(self) -> Recipe:
        """The steps that derived the table, which cross-validation and shuffles take again."""
        return self._parts.recipe or Recipe(self)

    @property
    def _codes(self) -> Array:
        """The conditions' codes: row j holds condition j. Do not write to it."""
        return self._parts.conditions.codes

    @cached_property
    def _arities(self) -> Array:
        """How many codes each condition has."""
        domains = self._parts.conditions.domains
        arity_of = {domain: domain.arity for domain in set(domains)}  # a wide table has few
        return np.fromiter(map(arity_of.__getitem__, domains), np.int64, len(domains))

    def column(self, name: str) -> Column:
        """Return the codes and domain of a condition, the decision or an identifier."""
        for column in (self._parts.decision, *self._parts.set_aside):
            if column and column.name == name:
                return column
        return self._parts.conditions.column(self._position(name))

    def _columns(self) -> list[Column]:
        """Return the identifiers, the conditions and then the decision."""
        decision = [self._parts.decision] if self._parts.decision else []
        return [*self._parts.set_aside, *self._parts.conditions.columns(), *decision]

    def _blocks(self, positions: Sequence[int]) -> Blocks:
        """Group the objects by the conditions at `positions`."""
        return Blocks.whole(len(self)).refine(self._codes, self._arities, positions)

    @cached_property
    def _class_blocks(self) -> Blocks:
        """The objects grouped by decision, with its codes as keys; one group with no decision."""
        if self._parts.decision is None:
            return Blocks.whole(len(self))
        return Blocks(
            self._parts.decision.codes.astype(np.uint32), self._parts.decision.domain.arity
        )

    def _contingency(self, positions: Sequence[int]) -> Contingency:
        """Count the objects by block and class."""
        return Contingency._of(self._blocks(positions), self._class_blocks)

    def _blocks_of(self, attributes: Names | None) -> Blocks:
        return self._blocks(self._positions(attributes))

    def indiscernibility(self, attributes: Names | None = None) -> Partition:
        """Return the blocks of objects that agree on all of `attributes` (default: all).

        No attributes give one block. Costs one pass over the objects for each attribute.

        Examples
        --------
        >>> InformationSystem({"size": list("SLS"), "colour": list("rrb")}).indiscernibility("size")
        {{0, 2}, {1}}
        """
        return Partition(self._universe, self._blocks_of(attributes))

    def approximate(self, objects: Iterable[int], attributes: Names | None = None) -> Approximation:
        """Return the lower and upper approximation of `objects` by `attributes` (default: all).

        The lower one is the union of the blocks inside the set; the upper one, of those that
        meet it. `objects` is an `ObjectSet`, row numbers of the input, or a row mask. Costs one
        pass over the objects for each attribute.

        Examples
        --------
        >>> rough = InformationSystem({"size": list("SLS")}).approximate([0, 1])
        >>> rough.lower, rough.upper
        ({1}, {0, 1, 2})
        """
        return approximate(self._universe, self._blocks_of(attributes), objects)

    def select(self, attributes: Names) -> Self:
        """Return the table with only these conditions, in the order given. Copies their codes.

        Given a reduct or a selection itself, the table remembers that it saw the decisions.

        Examples
        --------
        >>> InformationSystem({"size": list("SL"), "colour": list("rb")}).select("size").conditions
        ('size',)
        """
        positions = dict.fromkeys(map(self._position, as_list(attributes)))
        kept = Matrix.of([self._parts.conditions.column(j) for j in positions], len(self))
        recipe = None
        if isinstance(getattr(attributes, "_step", None), Step):
            recipe = self.recipe.after_selecting(attributes, self)
        if recipe is None and len(positions) < len(self.conditions):
            recipe = self.recipe.then(Step.fixed(Kept(kept.names)))
        recipe = recipe or self._parts.recipe
        return self._from_parts(self._parts._replace(conditions=kept, recipe=recipe))

    def take(self, objects: Iterable[int]) -> Self:
        """Return the table with only these objects: an `ObjectSet`, row numbers or a row mask.

        Each attribute keeps its role and its values, whether or not they still occur.

        Examples
        --------
        >>> InformationSystem({"size": list("SLS")}).take([0, 2]).indiscernibility()
        {{0, 2}}
        """
        positions = np.flatnonzero(self._universe.subset(objects).mask)
        if not len(positions):
            raise RoughSetsError("A table needs at least one object.")
        return self._at(positions)

    def _at(self, positions: Array) -> Self:
        """Return the objects at these rising places of this table. For the package's own layers."""
        return self._from_parts(self._parts.take(positions))

    def _sample(self) -> Self:
        """Return the rows that are in memory: all."""
        return self

    def _sorted_counts(self, position: int, *, by_class: bool) -> SortedCounts:
        """Count a numeric attribute's rows by value, and if asked by class."""
        classes = self._class_blocks if by_class else Blocks.whole(len(self))
        column = self._parts.conditions.column(position)
        return SortedCounts.of(column.codes, column.domain.numbers, classes)

    def _cut_by(self, cuts: Any) -> Self:
        """Return the table with intervals in place of the attributes that `Cuts` name."""
        parts = self._parts
        # In a few new rows, a column that was cut can pass for an identifier.
        mistaken = [each for each in parts.set_aside if each.name in cuts]
        columns = [*mistaken, *parts.conditions.columns()]
        if absent := sorted(cuts.keys() - {column.name for column in columns}):
            raise RoughSetsError(f"There are cuts for {listed(absent)}, but no such condition.")
        columns = [cuts._cut(column) if column.name in cuts else column for column in columns]
        parts = parts._replace(
            conditions=Matrix.of(columns, len(self)),
            set_aside=tuple(each for each in parts.set_aside if each.name not in cuts),
            notes=parts.notes + cuts.notes,
            recipe=self.recipe.then(cuts._step),
        )
        return self._from_parts(parts)

    def to_dict(self) -> dict[str, Any]:
        """Return a summary of the table, in JSON's own types."""
        gaps = (column for column in self._parts.conditions.columns() if column.domain.has_missing)
        marks = Counter(mark for column in gaps for mark in column.missing_marks().tolist())
        return {
            "objects": len(self),
            "conditions": list(self.conditions),
            "decision": self.decision,
            "continuous": list(self.continuous),
            "set_aside": list(self.set_aside),
            "missing": marks.total(),
            "missing_marks": dict(sorted(marks.items())),
            "preferences": self.preferences,
            "notes": list(self.notes),
        }

    def to_pandas(self) -> Any:
        """Return the conditions and the decision as a data frame, indexed by the labels."""
        pandas = optional("pandas", "pandas")
        labels = self._universe.labels
        if labels is None:
            labels = self._universe.input_rows
        columns = self._columns()[len(self.set_aside) :]

        def series(column: Column) -> Any:
            domain = column.domain
            if domain.quantity == "date" and domain.notation.in_utc:
                return pandas.DatetimeIndex(column.decoded(), tz="UTC").array
            if domain.ordered and domain.quantity in (None, "number"):
                return pandas.Categorical(column.decoded(), domain.values, ordered=True)
            return column.decoded()

        values = {column.name: series(column) for column in columns}
        return pandas.DataFrame(values, index=range(len(self)) if labels is None else labels)

    def __eq__(self, other: object) -> bool:
        """Whether names, roles and cells are the same. A value equals its own text."""
        if not isinstance(other, InformationSystem):
            return NotImplemented
        outlines = [(len(t), t.conditions, t.decision, t.continuous) for t in (self, other)]
        columns = (table._columns()[len(table.set_aside) :] for table in (self, other))
        return outlines[0] == outlines[1] and all(
            np.array_equal(_compared_cells(mine), _compared_cells(theirs))
            for mine, theirs in zip(*columns, strict=True)
        )

    def __hash__(self) -> int:
        return hash((len(self), self.conditions, self.decision))

    def _sections(self) -> Iterator[Section]:
        first = np.arange(min(len(self), _PRINTED_ROWS))
        columns = [self.column(name) for name in self.conditions[:_PRINTED_COLUMNS]]
        if self._parts.decision:
            columns.append(self._parts.decision)
        cells = [column.take(first).texts("?") for column in columns]
        rows = zip(map(str, self._universe.labels_at(first)), *cells, strict=True)
        title = f"{counted(len(self), 'object')}, {counted(len(self.conditions), 'condition')}"
        if len(self.conditions) > _PRINTED_COLUMNS:
            title += f" ({_PRINTED_COLUMNS} shown)"
        if self.decision is not None:
            title += f", decision {self.decision!r}"
        yield from (title, Grid(["", *(c.name for c in columns)], rows, len(self)))


def _compared_cells(column: Column) -> Array:
    """A star is a gap, whether it was read as one or as a value."""
    return np.where(column._wild_stars(), "", column.texts("", _compared))


def _compared(value: object) -> str:
    """Spell a value, and a truth value in one way: each library writes its own."""
    text = str(value)
    return text.lower() if text.lower() in ("true", "false") else text
