"""An information system with a decision."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, Self, Unpack

import numpy as np

from roughsets._compiled import Array, map_in_parallel
from roughsets._display import jsonable
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, check_count, unknown
from roughsets.partitions import Blocks, ColumnTallies, SizeCounts, Tally, tally, tally_columns
from roughsets.schema import (
    MISSING_MARKS,
    Column,
    Names,
    Source,
    TableOptions,
    as_list,
    as_matrix,
    assign_roles,
    checked,
    encode_frame,
    encode_matrix,
    encode_values,
    unread,
)
from roughsets.tables.block_rules import BlockRules, block_rules
from roughsets.tables.contradictions import ContradictingObjects, Contradictions, contradictions
from roughsets.tables.objects import ObjectSet
from roughsets.tables.parts import Parts
from roughsets.tables.system import InformationSystem


class DecisionTable(InformationSystem):
    """An immutable table of objects, their conditions and one decision.

    `decision` names the decision column; by default it is the last. Rows without a decision
    are left out and counted in `notes`. The other options, and the cost, are those of
    `InformationSystem`.

    Examples
    --------
    >>> DecisionTable({"fever": ["high", "high", "none"], "flu": ["yes", "no", "no"]})
    3 objects, 1 condition, decision 'flu'
       fever  flu
    0  high   yes
    1  high   no
    2  none   no
    """

    def __init__(
        self, frame: Any, decision: str | None = None, **options: Unpack[TableOptions]
    ) -> None:
        options = checked(options)
        source = encode_frame(frame, unread(options))
        self._parts = Parts.of(assign_roles(source, options, has_decision=True, decision=decision))

    @classmethod
    def from_arrays(cls, X: Any, y: Any, **options: Unpack[TableOptions]) -> Self:
        """Make a table of conditions x0, x1, ... from the columns of `X`, and the decision y.

        Integer arrays are symbolic codes, however many values they take, and no column is set
        aside. Costs one pass over an integer `X`, and a byte a cell up to 256 values a column.

        Examples
        --------
        >>> DecisionTable.from_arrays([[0, 10], [1, 500]], [0, 1]).conditions
        ('x0', 'x1')
        """
        options = checked(options)
        values = as_matrix(X)
        if getattr(y, "shape", ())[1:] == (1,):
            y = np.asarray(y)[:, 0]
        target = encode_values("y", y)
        if len(target.codes) != len(values):
            raise RoughSetsError(f"X has {len(values):,} rows and y has {len(target.codes):,}.")
        if target.domain.is_whole and np.asarray(y).dtype.kind in "iu":
            target = target._replace(declared="attribute")  # a few may all differ, as codes
        matrix = encode_matrix([f"x{j}" for j in range(values.shape[1])], values)
        are_codes = values.dtype.kind in "iu"
        # Codes that no option touches need no look at each column, and no copy.
        has_gaps = any(target.domain.code_of(mark) is not None for mark in (None, *MISSING_MARKS))
        as_they_are = are_codes and not (options or has_gaps)
        columns = [] if as_they_are else matrix.columns()
        if are_codes:
            columns = [column._replace(declared="symbolic") for column in columns]
        source = Source([*columns, target], decision="y")
        parts = Parts.of(assign_roles(source, options, has_decision=True, identifiers="none"))
        return cls._from_parts(parts._replace(conditions=matrix) if as_they_are else parts)

    @property
    def _decision_column(self) -> Column:
        """The decision's codes and domain."""
        assert self._parts.decision is not None
        return self._parts.decision

    @property
    def decision(self) -> str:
        """The decision's name."""
        return self._decision_column.name

    @property
    def classes(self) -> dict[Any, int]:
        """The number of objects with each value of the decision."""
        values = self._decision_column.domain.values.tolist()
        return dict(zip(values, self._class_blocks.sizes().tolist(), strict=True))

    def _blocks_of(self, attributes: Names | None) -> Blocks:
        if attributes is None:
            return super()._blocks_of(None)
        names = as_list(attributes)
        blocks = super()._blocks_of([name for name in names if name != self.decision])
        return blocks.meet(self._class_blocks) if self.decision in names else blocks

    def concept(self, value: Any) -> ObjectSet:
        """Return the objects whose decision is `value`. Costs one pass.

        Examples
        --------
        >>> DecisionTable({"fever": ["high", "none"], "flu": ["yes", "no"]}).concept("no")
        {1}
        """
        column = self._decision_column
        code = column.domain.code_of(value) if isinstance(value, Hashable) else None
        if code is None:
            raise unknown("decision class", value, self.classes)
        return ObjectSet._where(self._universe, column.codes == code)

    def positive_region(self, attributes: Names | None = None) -> ObjectSet:
        """Return the objects whose decision is settled by `attributes` (default: all).

        An object is settled when every object indiscernible from it has the same decision.
        Costs one pass over the objects for each attribute.

        Examples
        --------
        >>> table = DecisionTable({"fever": ["high", "high", "none"], "flu": ["yes", "no", "no"]},
        ...                       objects=["Ann", "Bo", "Cy"])
        >>> table.positive_region(["fever"])  # Ann and Bo look alike but disagree
        {Cy}
        """
        pure = self._blocks_of(attributes).pure_rows(self._class_blocks)
        return ObjectSet._where(self._universe, pure)

    def contradictions(self, attributes: Names | None = None, *, most: int = 100) -> Contradictions:
        """Return the `most` largest blocks that hold several decisions; together, the boundary.

        Costs one pass over the objects for each attribute, and one for each block returned.

        Examples
        --------
        >>> DecisionTable({"fever": list("hhnh"), "flu": list("ynnn")}).contradictions()
        objects    decisions
        {0, 1, 3}  n: 2, y: 1
        """
        check_count("most", most, 1)
        return contradictions(
            self._universe, self._blocks_of(attributes), self._decision_column, most
        )

    def contradicting_objects(self) -> ContradictingObjects:
        """List every object that equals another in all conditions, but has another decision.

        Measurements are compared as they are, so these may be errors in the data. Costs one pass
        over the objects for each attribute, and a sort of those that are listed.

        Examples
        --------
        >>> DecisionTable({"fever": list("hhnh"), "flu": list("ynnn")}).contradicting_objects()
        group  flu  objects  rows, from 0
            1  n          2  1, 3
            1  y          1  0
        """
        blocks = self._blocks(self._positions(any_type=True))
        return ContradictingObjects(self._universe, blocks, self._decision_column)

    @cached_property
    def _class_tally(self) -> SizeCounts:
        """How many classes have each size."""
        return tuple(row[:2] for row in tally(self._class_blocks, self._class_blocks))

    def _tally(self, blocks: Blocks) -> Tally:
        """Count the blocks, cells and classes of each size, in one pass."""
        return Tally(tally(blocks, blocks.meet(self._class_blocks)), self._class_tally)

    def _column_tallies(self, columns: Array) -> ColumnTallies | None:
        """Do so for single attributes at once, unless one has too many values for that."""
        if self._arities[columns].max(initial=0) * self._class_blocks.bound > len(self) + 1024:
            return None
        return tally_columns(self._codes, columns, self._arities, self._class_blocks)

    def _tallies(self, subsets: Sequence[Sequence[int]]) -> list[Tally]:
        """Do so for each set of attributes, on all cores."""
        if all(len(subset) == 1 for subset in subsets):
            columns = np.array(subsets, np.int64).reshape(-1)
            if each := self._column_tallies(columns):
                return [Tally(each.of(place), self._class_tally) for place in range(len(columns))]
        with progress("Measuring", "sets", len(subsets)) as advance:

            def count(subset: Sequence[int]) -> Tally:
                advance(1)
                return self._tally(self._blocks(subset))

            return map_in_parallel(count, subsets, cost=4 * len(self))

    def _count_positive(self, positions: Sequence[int]) -> int:
        """Return the size of the positive region."""
        return int(np.count_nonzero(self._blocks(positions).pure_rows(self._class_blocks)))

    def rule_set(self, attributes: Names | None = None) -> BlockRules:
        """Return the rule set Q → d: a rule for each block and decision class that meet.

        A rule is deterministic when its whole block lies in the class. Costs one pass over the
        objects for each attribute, and a Python object for each rule.

        Examples
        --------
        >>> table = DecisionTable({"fever": ["high", "high", "none"], "flu": ["yes", "no", "no"]})
        >>> table.rule_set()
        if            then  objects  of  deterministic
        fever = high  no          1   2  no
        fever = high  yes         1   2  no
        fever = none  no          1   1  yes
        >>> len(table.rule_set().deterministic)
        1
        """
        positions = self._positions(attributes)
        conditions = [self._parts.conditions.column(position) for position in positions]
        return block_rules(
            conditions, self._decision_column, self._blocks(positions), self._class_blocks
        )

    def to_dict(self) -> dict[str, Any]:
        """Return a summary of the table, in JSON's own types."""
        return {**super().to_dict(), "classes": jsonable(self.classes)}


def decision_table(table: object, needed_by: str) -> DecisionTable:
    """Return `table`, or raise because it is no decision table."""
    if isinstance(table, DecisionTable):
        return table
    raise RoughSetsError(
        f"{needed_by} needs a DecisionTable, not this {type(table).__name__}. Make one with"
        " DecisionTable(frame, decision=...) or read_table(path)."
    )
