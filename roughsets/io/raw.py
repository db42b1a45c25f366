"""What every format's module takes and yields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from roughsets.schema import Declared, Places


class Hints(NamedTuple):
    """What the user said of a file, and where it lies."""

    path: Path | None = None
    separator: str | None = None
    header: bool | int | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    #: Columns that it must have: the decision, or those that rules or cuts need.
    needed: tuple[str, ...] = ()
    #: For new rows, all conditions of the table that was fitted.
    fitted: tuple[str, ...] | None = None


class Declaration(NamedTuple):
    """What a header says of a column. One that is `skipped` is no part of the table."""

    name: str
    kind: Declared = None
    values: tuple[str, ...] = ()
    ordered: bool = False
    preference: str | None = None
    skipped: bool = False
    #: "share", where a spreadsheet shows the numbers as percentages.
    unit: str | None = None
    #: Whether the format tells the value "?" from a gap.
    takes_question_marks: bool = False


class Strip(NamedTuple):
    """The texts of `width` neighbouring columns, row by row, in Arrow arrays."""

    chunks: list[Any]
    width: int = 1


class RawCells(NamedTuple):
    """Columns of text, and where their rows stand in the file."""

    strips: list[Strip]
    n_rows: int
    places: Places = Places()


@dataclass
class RawTable:
    """Columns of text, and what the header declares of them."""

    declarations: Sequence[Declaration]
    cells: RawCells
    decision: str | None = None
    #: The format's own marks for a missing value.
    marks: tuple[str, ...] = ()
    #: The separator of a file that declares nothing, and so may come from a spreadsheet.
    separator: str | None = None
    #: The decimal mark that the format prescribes.
    decimal: str | None = "."
    #: How it was read, in phrases such as "header on line 1".
    manner: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: What to add to any error about its columns.
    advice: str = ""
    #: Columns that have a type already, by position. They are not among the `cells`.
    typed: dict[int, Any] = field(default_factory=dict)
