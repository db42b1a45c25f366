"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from typing import IO

from roughsets.errors import RoughSetsError
from roughsets.io.declared import identifier_comments, skip_all_but, with_identifiers
from roughsets.io.delimited import write_lines
from roughsets.io.limits import check_limit
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import QUOTED, quoted, read_rows, split_list, unquoted, with_csv_quotes
from roughsets.io.text import Line, Text, at_line
from roughsets.schema import Column

_ATTRIBUTE = (
    rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*"
    r"(?:\{(.*)\}|(numeric|real|integer)\s*(?:[\[(].*[\])])?|string|date\b.*)\s*(?:%.*)?"
)


def recognizes(text: Text) -> bool:
    """Say whether the text starts as ARFF and KEEL do."""
    return text.first("%").lower().startswith(("@relation", "@attribute"))


def is_keel(text: Text) -> bool:
    """Say whether the header has KEEL's ranges, inputs or outputs."""
    for line in text.lines("%") if recognizes(text) else ():
        if re.match(r"@(in|out)puts?\b|@attribute.*\s(real|integer)\s*\[", line.content, re.I):
            return True
        if line.content.lower().startswith("@data"):
            return line.after.holds(b"<null>")
    return False


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows."""
    declarations: list[Declaration] = []
    lists: dict[str, list[str]] = {}
    for line in text.lines("%"):
        keyword = line.match(r"@(relation|attribute|input|output|data)s?\b(.*)", "an @ line")
        word = keyword[1].lower()
        if word == "attribute":
            declarations.append(_declaration(line))
            check_limit("columns", len(declarations))
        elif word in ("input", "output"):
            lists[word] = list(map(unquoted, split_list(keyword[2])))
        elif word == "data" and declarations:
            break
    else:
        raise RoughSetsError("It has no @attribute lines with a @data line after them.")
    decision = lists["output"][-1] if lists.get("output") else None
    if decision and lists.get("input"):
        declarations = skip_all_but(declarations, {*lists["input"], decision})
    body = line.after.without_comments(b"%")
    if body.holds(b"%"):
        body = body.replaced(re.sub(rb"(%s)|[ \t]%%.*" % QUOTED.encode(), rb"\1", body.rest()))
    if body.holds(b"{") and (weight := re.search(rb"(?m),[ \t]*\{[\d. ]+\}[ \t]*$", body.rest())):
        number = body.first_line + body.rest().count(b"\n", 0, weight.start())
        raise at_line(number, "gives its row a weight. Objects have none here: remove the weights.")
    if body.holds(b"{") and re.search(rb"(?m)^[ \t]*\{", body.rest()):
        body = _made_dense(body, declarations)
    cells = read_rows(with_csv_quotes(body, ","), ",", len(declarations))
    return RawTable(with_identifiers(declarations, text), cells, decision, marks=("<null>",))


def _declaration(line: Line) -> Declaration:
    found = line.match(_ATTRIBUTE, "@attribute NAME and then numeric, string, date or {values}")
    values = tuple(map(unquoted, split_list(found[2] or "")))
    return Declaration(unquoted(found[1]), "numeric" if found[3] else "symbolic", values)


def _made_dense(body: Text, declarations: list[Declaration]) -> Text:
    """Fill in the cells that sparse rows leave out: zero, or the first declared value."""
    lines = body.rest().decode().split("\n")
    blank = [quoted(each.values[0]) if each.values else "0" for each in declarations]
    check_limit("cells once unpacked", len(lines) * len(blank))
    check_limit("bytes once unpacked", len(lines) * len(",".join(blank)))
    for position, content in enumerate(map(str.strip, lines)):
        if not content.startswith("{"):
            continue
        number, cells = body.first_line + position, blank.copy()
        if not content.endswith("}"):
            raise at_line(number, "opens a sparse row with { and does not close it.")
        for entry in re.findall(rf"(?:\d+\s+{QUOTED}|[^,])+", content[1:-1].strip()):
            found = re.fullmatch(r"([0-9]{1,9})\s+(.+)", entry.strip())
            if not found or int(found[1]) >= len(cells):
                expected = f"a column from 0 to {len(cells) - 1} and a value"
                raise at_line(number, f"has {entry.strip()[:40]!r} in place of {expected}.")
            cells[int(found[1])] = found[2]
        lines[position] = ",".join(cells)
    return body.replaced("\n".join(lines).encode())


def write(columns: list[Column], stream: IO[bytes]) -> None:
    """Write a dense file, with each symbolic column's values declared in their order."""

    def kind(column: Column) -> str:
        values = ",".join(map(quoted, column.domain.values.tolist()))
        return "numeric" if column.domain.continuous else f"{{{values}}}"

    attributes = [f"@attribute {quoted(column.name)} {kind(column)}" for column in columns]
    header = [*identifier_comments(columns), "@relation table", *attributes, "@data"]
    write_lines(header, [column.texts("?", quoted) for column in columns], ",", stream)
