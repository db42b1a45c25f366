"""The tables of RSES."""

import re
from decimal import Decimal
from typing import IO

from roughsets.errors import RoughSetsError, counted
from roughsets.io.declared import identifier_comments, with_identifiers
from roughsets.io.delimited import write_lines
from roughsets.io.limits import check_limit
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import QUOTED, SPACES, quoted, read_rows, unquoted, with_csv_quotes
from roughsets.io.text import Line, Text, at_line
from roughsets.schema import Column

_MARKS = ("MISSING", "NULL")


def recognizes(text: Text) -> bool:
    """Say whether the text starts with TABLE and then ATTRIBUTES."""
    start = [line.content.upper() for _, line in zip(range(2), text.lines("%"), strict=False)]
    return bool(re.fullmatch(r"TABLE(\s.*)?\nATTRIBUTES\s+\S+", "\n".join(start)))


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows, and hold them to the counts that it states."""
    lines = text.lines("%")

    def following() -> Line:
        if line := next(lines, None):
            return line
        raise RoughSetsError("It ends within its header, before the line OBJECTS.")

    following().match(r"TABLE\b.*", "TABLE and a name")
    width = int(
        following().match(r"ATTRIBUTES\s+0*([1-9][0-9]{0,17})", "ATTRIBUTES and a count")[1]
    )
    check_limit("columns", width)
    declarations = []
    for _ in range(width):
        pattern = rf"({QUOTED}|\S+)\s+(?:(numeric)(?:\s+\d+)?|symbolic)"
        found = following().match(pattern, "a name and then symbolic or numeric")
        declarations.append(Declaration(unquoted(found[1]), "numeric" if found[2] else "symbolic"))
    line = following()
    stated = int(line.match(r"OBJECTS\s+([0-9]{1,18})", "OBJECTS and a count")[1])
    cells = read_rows(with_csv_quotes(line.after.without_comments(b"%"), SPACES), SPACES, width)
    notes = []
    if stated > cells.n_rows:
        found_rows = counted(cells.n_rows, "row")
        raise at_line(
            line.number, f"says {stated:,} objects, but {found_rows} follow. Is it cut short?"
        )
    if stated < cells.n_rows:
        notes.append(f"The header says {stated:,} objects; all {cells.n_rows:,} were read.")
    return RawTable(with_identifiers(declarations, text), cells, marks=_MARKS, notes=notes)


def write(columns: list[Column], stream: IO[bytes]) -> None:
    """Write the table, with as many decimals declared as the values need."""

    def kind(column: Column) -> str:
        if not column.domain.continuous:
            if taken := [mark for mark in _MARKS if column.domain.code_of(mark) is not None]:
                raise RoughSetsError(
                    f"{column.name!r} has the value {taken[0]!r}, which means a missing value in"
                    " RSES. Rename it, or write another format."
                )
            return "symbolic"
        exponents = (Decimal(str(value)).as_tuple().exponent for value in column.domain.values)
        return f"numeric {max([0, *(-each for each in exponents if isinstance(each, int))])}"

    header = [
        *identifier_comments(columns),
        "TABLE table",
        f"ATTRIBUTES {len(columns)}",
        *(f" {quoted(column.name, always=True)} {kind(column)}" for column in columns),
        f"OBJECTS {len(columns[0].codes)}",
    ]
    write_lines(header, [column.texts("MISSING", quoted) for column in columns], " ", stream)
