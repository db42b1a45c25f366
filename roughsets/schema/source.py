"""Columns as a file or a frame holds them, before they have types or roles."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.schema.columns import Column
from roughsets.schema.options import TableOptions


class Places(NamedTuple):
    """On which "line" or "row" of their file the rows stand: at `numbers`, or from `first` on."""

    unit: str = "row"
    numbers: Array | None = None
    first: int = 1

    def of(self, rows: Array) -> Array:
        """Return the numbers of these rows."""
        return rows + self.first if self.numbers is None else self.numbers[rows]


@dataclass(frozen=True)
class Source:
    """Encoded cells, with what their frame or file says of them."""

    columns: Sequence[Column]
    decision: str | None = None
    labels: Array | None = None
    notes: tuple[str, ...] = ()
    #: A file's text is as it was written. A frame's is what its library has left as text.
    from_file: bool = False
    #: The format's own marks for a missing value.
    marks: tuple[str, ...] = ()
    #: The columns in which "?" is a value, and no mark.
    with_question_marks: Collection[str] = ()
    #: The values that a header declares, by column.
    declared_values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: The decimal mark that the format prescribes.
    decimal: str | None = None
    #: The one to take where no number shows it; None to ask the user.
    usual_decimal: str | None = "."
    #: Whether yes and Yes are one value. None where nobody was asked: they then stay apart.
    merge_case: bool | None = None
    #: What the user says of the columns.
    options: TableOptions = field(default_factory=TableOptions)
    #: None where the rows are not those of the table, but an engine's distinct values.
    places: Places | None = field(default_factory=Places)
    #: How many objects each row of a column stands for, where an engine has counted them.
    weights: Mapping[str, Array] = field(default_factory=dict)

    def take(self, rows: Array) -> Self:
        """Keep the given rising rows."""
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            labels=None if self.labels is None else self.labels[rows],
            places=self.places and Places(self.places.unit, self.places.of(rows)),
        )

    def place(self, row: int) -> str:
        """Say where a row stands, for an error."""
        if self.places is None:
            return "some row"
        return f"{self.places.unit} {self.places.of(np.array(row))}"
