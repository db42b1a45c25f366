"""What measures, reducts and cuts ask of a decision table, in memory or on an engine."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, Self

from roughsets._compiled import Array
from roughsets.partitions import Contingency, SortedCounts, Tally
from roughsets.schema import Names, Schema
from roughsets.tables.table import DecisionTable, decision_table


class Table(Protocol):
    """`DecisionTable` and `LazyTable` both fulfil it."""

    @property
    def conditions(self) -> tuple[str, ...]: ...
    @property
    def continuous(self) -> tuple[str, ...]: ...
    @property
    def _schema_of_types(self) -> Schema: ...
    @property
    def classes(self) -> dict[Any, int]: ...
    def __len__(self) -> int: ...
    def _position(self, name: str) -> int: ...
    def _positions(
        self, attributes: Names | None = None, *, any_type: bool = False
    ) -> Sequence[int]: ...
    def _names(self, positions: Iterable[int]) -> tuple[str, ...]: ...

    def _tallies(self, subsets: Sequence[Sequence[int]]) -> list[Tally]:
        """Count the blocks, cells and classes of each size, for each set of attributes."""

    def _contingency(self, positions: Sequence[int]) -> Contingency:
        """Count the objects by block and class."""

    def _count_positive(self, positions: Sequence[int]) -> int:
        """Return the size of the positive region."""

    def _sample(self) -> DecisionTable:
        """Return rows to search in memory: the table itself, where it is in memory."""

    def _sorted_counts(self, position: int, *, by_class: bool) -> SortedCounts:
        """Count a numeric attribute's rows by value, and if asked by class."""

    def _cut_by(self, cuts: Any) -> Self:
        """Return the table with intervals in place of the attributes that `Cuts` name."""


class EngineTable(Table):
    """A table whose rows stay on an engine, so that searches run on a sample of them."""

    @abstractmethod
    def spread_sample(self) -> DecisionTable:
        """Return rows from all parts of the table, with the small classes whole."""

    @abstractmethod
    def _labelled_sample(self) -> DecisionTable:
        """Return such rows with the table's own classes, and with its columns' own meanings."""

    @abstractmethod
    def _count_meeting(self, premises: Sequence[Mapping[str, Any]]) -> Array:
        """Count by premise and class the rows that meet all its conditions."""

    @abstractmethod
    def _breaking_rows(self, positions: Sequence[int]) -> tuple[DecisionTable | None, bool]:
        """Return rows that only more attributes settle, with their blocks; and if that is all."""

    @abstractmethod
    def _unsettled_rows(self, positions: Sequence[int]) -> DecisionTable | None:
        """Return all rows that these attributes do not settle, unless they are none or too many."""


def any_table(table: object, needed_by: str) -> Table:
    """Return `table`, or raise because it is no decision table of either kind."""
    return table if isinstance(table, EngineTable) else decision_table(table, needed_by)
