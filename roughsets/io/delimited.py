"""CSV and other delimited text, with or without a header."""

import re
from typing import IO, Any, NamedTuple

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, Routine, counted
from roughsets.io.footers import footer_line, without_captions
from roughsets.io.layout import (
    Excerpt,
    Layout,
    excerpt,
    find_layout,
    guess_separator,
    head,
    holds_names,
)
from roughsets.io.raw import Declaration, Hints, RawCells, RawTable
from roughsets.io.rows import SPACES, read_rows, unquoted
from roughsets.io.text import Text
from roughsets.schema import Column

SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", SPACES: "space"}

# What a spreadsheet would run. Numbers, and signs alone such as the classes + and -, are harmless.
_FORMULA = re.compile(r"'*(=.|@\w|[+-](?![\d.]+[eE][+-]\d+$)(?=.*\w).+[-+*/^&(|!=])", re.DOTALL)
_SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.|'')*+'"
_WRITTEN_ROWS = 2**14


class Body(NamedTuple):
    """The rows of a table within a text, and what was found around them."""

    text: Text
    separator: str
    declarations: list[Declaration]
    manner: list[str]
    notes: list[str]

    def table_of(self, cells: RawCells, **more: Any) -> RawTable:
        """Return the table, once its rows are cut into `cells`."""
        return RawTable(
            self.declarations,
            cells,
            separator=self.separator,
            manner=self.manner,
            notes=self.notes,
            **more,
        )


def read(text: Text, hints: Hints) -> RawTable:
    """Find the separator and the header, and read the rows under it."""
    body = find_body(text, hints)
    cells = read_rows(body.text, body.separator, len(body.declarations))
    return body.table_of(cells, marks=marks_of_r(body.text, body.separator))


def marks_of_r(rows: Text, separator: str) -> tuple[str, ...]:
    """Return NA as a mark where every other word stands in quotes, as R writes a table."""
    if not rows.holds(b'"') or rows.holds(b'"NA"'):
        return ()
    bare = re.sub('"[^"]*"', "", head(rows).rest().decode())
    words = re.findall(rf"(?<![^\n{re.escape(separator)}])[^\W\d]\w*", bare)
    return ("NA",) if {*words} <= {"NA", "NaN", "Inf", "TRUE", "FALSE"} else ()


def find_body(text: Text, hints: Hints) -> Body:
    """Find the separator, the header and the rows, among any titles, captions and totals."""
    separator = stated_separator(hints.separator) if hints.separator else None
    first = next(text.lines(), None)
    if first and (stated := re.fullmatch(r'"?sep=(.?)"?[,;\s]*', first.content, re.IGNORECASE)):
        text = first.after
        separator = separator or stated_separator(stated[1] or "\t")
    if not isinstance(hints.header, bool | None):
        text = text.from_line(max(hints.header, text.first_line))
    has_new_rows = hints.fitted is not None
    is_one_column = has_new_rows and holds_names([text.first().strip('"')], hints.needed)
    if not separator:
        separator = "\t" if is_one_column else guess_separator(head(text))
    text = with_double_quotes(text, separator)
    if not (rows := excerpt(head(text), separator)):
        raise RoughSetsError("It is empty.")
    if is_one_column and hints.header is not False:  # an empty line is then an empty cell
        top_line, names = rows[0]
        body = text.from_line(top_line + 1)
        body = body.replaced(re.sub(rb"(?m)^ *\n", b'""\n', body.rest()))
        return Body(body, separator, [Declaration(names[0])], manner=["one column"], notes=[])
    layout = find_layout(rows, hints)

    manner = [f"separator {SEPARATOR_NAMES.get(separator, separator)}"]
    notes: list[str] = []
    if layout.top_line > rows[0][0]:
        above = sum(number < layout.top_line for number, _ in rows)
        title = f"{counted(above, 'line')} of title above line {layout.top_line}"
        notes.append(Routine(f"Passed over {title}."))
    notes += layout.notes()
    body = text.from_line(layout.body_line)
    if layout.names is None:
        manner.append(f"no header (the columns are named c1 to c{layout.width})")
    else:
        manner.append(f"header on line {layout.top_line}")
        header = next(text.from_line(layout.top_line).each_line())
        if layout.width > 1:
            body = without_captions(body, header, separator)
    if footer := footer_line(body, separator, layout.width):
        notes.append(f"Passed over the totals or remarks from line {footer} on.")
        body = body.replaced(body.data[body.start : body.from_line(footer).start])
    return Body(body, separator, declarations_of(layout, rows), manner, notes)


def declarations_of(layout: Layout, rows: Excerpt) -> list[Declaration]:
    """Return the columns' names. An unnamed first one labels the objects."""
    names = layout.names or [""] * layout.width
    declarations = [Declaration(unguarded(_name(name))) for name in names]
    if layout.names and len(names) > 1 and not names[0] and rows[-1][1][0]:
        declarations[0] = Declaration("", "identifier")
    return declarations


def has_single_quotes(text: Text, separator: str) -> bool:
    """Say whether cells stand in single quotes, and none in double ones."""
    return not text.holds(b'"') and with_double_quotes(text, separator).holds(b'"')


def with_double_quotes(text: Text, separator: str) -> Text:
    """Turn cells in single quotes, as Weka writes them, into those of CSV."""
    mark = re.escape(separator)
    cell = rf"(?<![^\n{mark}]) *+({_SINGLE_QUOTED})(?= *+(?![^\n{mark}]))"
    if not (text.holds(b"'") and re.search(cell.encode(), text.rest())):
        return text

    counts = (line.content.count(separator) for line in head(text).lines())
    fewest = min(filter(None, counts), default=0)

    def requoted(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        if separator in found[1]:  # it may be two cells, as in '80s,rockin'
            start = found.string.rfind("\n", 0, found.start())
            end = found.string.find("\n", found.end())
            if found.string.count(separator, start + 1, end if end >= 0 else None) <= fewest:
                return found[0]
        content = unquoted(found[1]) if "\\" in found[1] else found[1][1:-1].replace("''", "'")
        return '"' + content.replace('"', '""') + '"'

    double_quoted = rf'(?<![^\n{mark}]) *+"(?:[^"]|"")*+"'
    return text.replaced(re.sub(f"{double_quoted}|{cell}", requoted, text.rest().decode()).encode())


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
        needs_quotes = re.search(r"""[",;|\t\r\n]|'$""", text)
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    header = separator.join(cell(heading(column.name)) for column in columns)
    texts = [column.texts("" if len(columns) > 1 else "?", cell) for column in columns]
    write_lines([header], texts, separator, stream)


def write_lines(header: list[str], texts: list[Array], separator: str, stream: IO[bytes]) -> None:
    """Write the lines of a header, and then columns of finished cells row by row."""
    stream.write("".join(f"{line}\n" for line in header).encode())
    for start in range(0, len(texts[0]), _WRITTEN_ROWS):
        batch = [column[start : start + _WRITTEN_ROWS].tolist() for column in texts]
        rows = zip(*batch, strict=True)
        stream.write(("\n".join(map(separator.join, rows)) + "\n").encode())
