"""The tables of RSES."""

import re
from itertools import islice
from typing import IO

import numpy as np

from roughsets.errors import RoughSetsError, counted
from roughsets.io.declared import is_numeric, role_comments, with_commented_roles
from roughsets.io.delimited import write_lines
from roughsets.io.limits import check_limit
from roughsets.io.raw import Declaration, Hints, RawCells, RawTable
from roughsets.io.rows import QUOTED, SPACES, quoted, read_rows, unquoted, with_csv_quotes
from roughsets.io.text import Line, Text, at_line
from roughsets.io.tokens import first_that_fits, read_tokens, spellings
from roughsets.schema import Column

_COMMENTS = ("%", "#", "$")
_MARKS = ("MISSING", "NULL")
_OUR_START = re.compile(
    rb'(?:% (?:identifier|groups|counts|scale|continuous): .*\n)*+TABLE table\nATTRIBUTES \d+\n "'
)
# RSES keeps value * 10^precision, and Rseslib 10^precision too, in a 32-bit integer.
_MISSING_INTEGER = 2**31 - 1
_MOST_DECIMALS = 9


def recognizes(text: Text) -> bool:
    """Say whether the text starts with TABLE and then ATTRIBUTES."""
    start = "\n".join(line.content for line in islice(text.lines(_COMMENTS), 2))
    return bool(re.match(r"TABLE([ \t,].*)?\nATTRIBUTES([ \t]+\S|,\s*\d+$)", start, re.IGNORECASE))


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows, and hold them to the counts that it states."""
    # Only the files that we write have escapes. In those, `null` is a value: they say MISSING.
    is_ours = _OUR_START.match(text.data, text.start)
    if not is_ours and text.holds(b"\\"):
        text = _with_plain_backslashes(text)
    lines = text.lines(_COMMENTS)

    def following() -> Line:
        if line := next(lines, None):
            return line
        raise RoughSetsError("It ends within its header, before the line OBJECTS.")

    following().match(r"TABLE\b.*", "TABLE and a name")
    pattern = r"ATTRIBUTES[\s,]+0*([1-9][0-9]{0,17})(?:\s.*)?"
    width = int(following().match(pattern, "ATTRIBUTES and a count")[1])
    check_limit("columns", width)
    declarations = []
    for _ in range(width):
        pattern = rf"({QUOTED}|\S+?)[\s,]+(?:(numeric)|symbolic)\b.*"
        found = following().match(pattern, "a name and then symbolic or numeric")
        declarations.append(Declaration(unquoted(found[1]), "numeric" if found[2] else "symbolic"))
    line = following()
    stated = int(line.match(r"OBJECTS[\s,]+([0-9]{1,18})(?:\s.*)?", "OBJECTS and a count")[1])
    body = line.after
    for mark in _COMMENTS:
        body = body.without_comments(mark.encode())
    cells = _read_objects(body, width)
    notes = []
    if stated > cells.n_rows:
        found_rows = counted(cells.n_rows, "row")
        raise at_line(
            line.number, f"says {stated:,} objects, but {found_rows} follow. Is it cut short?"
        )
    if stated < cells.n_rows:
        notes.append(f"The header says {stated:,} objects; all {cells.n_rows:,} were read.")
    marks = _MARKS if is_ours else spellings("missing", body) + spellings("null", body)
    return RawTable(with_commented_roles(declarations, text), cells, marks=marks, notes=notes)


def _read_objects(body: Text, width: int) -> RawCells:
    """Split at commas too, as RSES does, unless the rows fit only with commas within values."""
    if not body.holds(b",") or body.holds(b", "):
        return read_tokens(body, width)
    return first_that_fits(
        lambda: read_tokens(body, width),
        lambda: read_rows(with_csv_quotes(body, SPACES), SPACES, width),
    )


def _with_plain_backslashes(text: Text) -> Text:
    """Escape the backslashes within quotes, so that they stand for themselves."""
    in_quotes = rb"""(?<![^\s,])(["']).*?\1"""
    return text.replaced(
        re.sub(in_quotes, lambda found: found[0].replace(b"\\", b"\\\\"), text.rest())
    )


def write(columns: list[Column], stream: IO[bytes]) -> None:
    """Write the table with all its digits, or refuse one that RSES would load with gaps."""
    header = [
        *role_comments(columns),
        "TABLE table",
        f"ATTRIBUTES {len(columns)}",
        *(f" {_token(column.name, always=True)} {_kind(column)}" for column in columns),
        f"OBJECTS {len(columns[0].codes)}",
    ]
    texts = [column.texts("MISSING", str if is_numeric(column) else _token) for column in columns]
    write_lines(header, texts, " ", stream)


def _token(value: object, always: bool = False) -> str:
    token = quoted(value, always)
    if re.search(r"""['"][ ,]|[ ,].*['"]""", token[1:-1]):  # RSES would end the cell at that quote
        inside = token[1:-1].replace('\\"', "\\042").replace("'", "\\047")
        return f'"{inside}"'
    return token


def _kind(column: Column) -> str:
    if is_numeric(column):
        return f"numeric {_precision(column)}"
    for value in column.domain.items():
        if str(value).upper() in _MARKS:
            raise RoughSetsError(
                f"{column.name!r} has the value {value!r}, which means a missing value in RSES."
                " Rename it, or write another format."
            )
    return "symbolic"


def _precision(column: Column) -> int:
    """Return the fewest decimals with which RSES loads each value as it is, or the most it can."""
    values = column.domain.values.astype(np.float64)
    largest = float(np.abs(values).max(initial=0))
    fitting = [n for n in range(_MOST_DECIMALS + 1) if largest * 10**n < _MISSING_INTEGER]
    if not fitting:
        raise RoughSetsError(
            f"{column.name!r} has the value {column.domain.values[np.abs(values).argmax()]}, and"
            f" RSES holds only numbers within ±{_MISSING_INTEGER - 1:,}. Rescale or discretize"
            " the column, or write another format."
        )
    # RSES cuts the product off: with two decimals, 0.29 becomes 28.999... and then 0.28.
    exact = (n for n in fitting if np.array_equal(np.trunc(values * 10**n) / 10**n, values))
    return next(exact, fitting[-1])
