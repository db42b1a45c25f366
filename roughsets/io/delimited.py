"""CSV and other delimited text, with or without a header."""

import re
from typing import IO

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, counted
from roughsets.io.footers import footer_line
from roughsets.io.layout import find_layout, guess_separator, head, sample
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import SPACES, read_rows, unquoted
from roughsets.io.text import Text
from roughsets.schema import Column

SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", SPACES: "space"}

# What a spreadsheet would run. Numbers, and signs alone such as the classes + and -, are harmless.
_FORMULA = re.compile(r"'*(=.|@\w|[+-](?![\d.]+[eE][+-]\d+$)(?=.*\w).+[-+*/^&(|!=])", re.DOTALL)
_WRITTEN_ROWS = 2**14


def read(text: Text, hints: Hints) -> RawTable:
    """Find the separator and the header, and read the rows under it."""
    separator = hints.separator and stated_separator(hints.separator)
    first = next(text.lines(), None)
    if first and (stated := re.fullmatch(r'"?sep=(.?)"?[,;\s]*', first.content, re.IGNORECASE)):
        text, separator = first.after, separator or stated_separator(stated[1] or "\t")
    if not isinstance(hints.header, bool | None):
        text = text.from_line(max(hints.header, text.first_line))
    start = head(text)
    separator = separator or guess_separator(start)
    if not (rows := sample(start, separator)):
        raise RoughSetsError("It is empty.")
    names, top_line, body_line, width = find_layout(rows, hints.header)

    manner = [f"separator {SEPARATOR_NAMES.get(separator, separator)}"]
    notes = []
    if top_line > rows[0][0]:
        above = sum(number < top_line for number, _ in rows)
        notes.append(f"Passed over {counted(above, 'line')} of title above line {top_line}.")
    if names is None:
        manner.append(f"no header (the columns are named c1 to c{width})")
    else:
        manner.append(f"header on line {top_line}")
    declarations = [Declaration(unguarded(_name(name))) for name in names or [""] * width]
    if names is not None and _is_index(names, rows[-1][1]):
        declarations[0] = Declaration("", "identifier")
    body = text.from_line(body_line)
    if footer := footer_line(body, separator, width):
        notes.append(f"Passed over the totals or remarks from line {footer} on.")
        body = body.replaced(body.data[body.start : body.from_line(footer).start])
    cells = read_rows(body, separator, width)
    return RawTable(declarations, cells, separator=separator, manner=manner, notes=notes)


def stated_separator(given: str) -> str:
    """Return the character that the user or the file names."""
    by_name = {name: separator for separator, name in SEPARATOR_NAMES.items()} | {"\\t": "\t"}
    separator = by_name.get(given, given)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise RoughSetsError(
            f"The separator must be one character, 'tab' or 'space', not {given!r}."
        )
    return separator


def _name(cell: str) -> str:
    return unquoted(cell) if cell.startswith("'") else cell


def heading(name: str) -> str:
    """Return the cell that `_name` reads as `name`."""
    return name if _name(name) == name else "'" + re.sub(r"(['\\])", r"\\\1", name) + "'"


def _is_index(names: list[str], row: list[str]) -> bool:
    return len(names) > 1 and not names[0] and bool(row[0])


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """Undo `guarded`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write(columns: list[Column], stream: IO[bytes], separator: str = ",") -> None:
    """Write UTF-8, with an apostrophe before any text that a spreadsheet would run."""

    def cell(value: object) -> str:
        text = guarded(value) if isinstance(value, str) else str(value)
        return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text

    header = separator.join(cell(heading(column.name)) for column in columns)
    texts = [column.texts("" if len(columns) > 1 else "?", cell) for column in columns]
    write_lines([header], texts, separator, stream)


def write_lines(header: list[str], texts: list[Array], separator: str, stream: IO[bytes]) -> None:
    """Write the lines of a header, and then columns of finished cells row by row."""
    stream.write("".join(f"{line}\n" for line in header).encode())
    for start in range(0, len(texts[0]), _WRITTEN_ROWS):
        rows = zip(
            *(column[start : start + _WRITTEN_ROWS].tolist() for column in texts), strict=True
        )
        stream.write(("\n".join(map(separator.join, rows)) + "\n").encode())
