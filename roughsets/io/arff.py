"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from functools import cache
from typing import IO

from roughsets.errors import RoughSetsError, unknown
from roughsets.io.declared import is_numeric, role_comments, skip_all_but, with_commented_roles
from roughsets.io.delimited import write_lines
from roughsets.io.limits import check_limit
from roughsets.io.raw import Declaration, Hints, RawCells, RawTable
from roughsets.io.rows import QUOTED, quoted, read_rows, split_list, unquoted, with_csv_quotes
from roughsets.io.sparse import read_sparse
from roughsets.io.text import Line, Text, at_line
from roughsets.io.tokens import QUOTED_TOKEN, first_that_fits, read_tokens, spellings, split_tokens
from roughsets.schema import Column, Declared

_WEIGHT = r"\{[ \t]*[-+]?[\d.]+(?:[eE][-+]?\d+)?[ \t]*\}"
_ATTRIBUTE = (
    rf"@attribute\s+(?P<name>{QUOTED}|[^\s{{]++)[\s,]*"
    rf"(?:\{{(?P<values>(?:{QUOTED_TOKEN}|[^}}])*+)\}}[\s,]*(?:{_WEIGHT})?\s*(?:%.*)?"
    r"|(?P<type>numeric|real|integer|string|date|relational)\b.*)"
)
_KINDS: dict[str, Declared] = {"string": "symbolic", "date": "attribute"}


def recognizes(text: Text) -> bool:
    """Say whether the text starts as ARFF and KEEL do."""
    return text.first("%").lower().startswith(("@relation", "@attribute"))


def is_keel(text: Text) -> bool:
    """Say whether the header has KEEL's ranges, inputs or outputs."""
    if not recognizes(text):
        return False
    for line in text.lines("%"):
        if re.match(r"@(in|out)puts?\b|@attribute.*\s(real|integer)\s*\[", line.content, re.I):
            return True
        if line.content.lower().startswith("@data"):
            return line.after.holds(b"<null>")
    return False


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows."""
    declarations: list[Declaration] = []
    value_lists: list[str] = []
    roles: dict[str, list[str]] = {"input": [], "output": []}
    allows_no_type = cache(lambda: is_keel(text))
    for line in text.lines("%"):
        keyword = line.match(r"@(relation|attribute|input|output|data)s?\b(.*)", "an @ line")
        word, rest = keyword[1].lower(), keyword[2].strip()
        if word == "attribute":
            if re.fullmatch(r"[^\s{]+", rest) and allows_no_type():
                declaration = Declaration(rest, "symbolic")
                values = ""
            else:
                declaration, values = _declaration(line)
            declarations.append(declaration)
            value_lists.append(values)
            check_limit("columns", len(declarations))
        elif word in roles:
            roles[word] += map(unquoted, split_list(re.sub(r"\s%.*", "", rest)))
        elif word == "data" and declarations:
            break
    else:
        raise RoughSetsError("It has no @attribute lines with a @data line after them.")
    body = line.after
    if rest and not rest.startswith("%"):  # Weka lets the first row follow @data on its line
        body = Text(text.data, text.data.rindex(rest.encode(), 0, body.start), line.number)
    body = _without_comments(body, value_lists)
    _refuse_weights(body)

    if body.holds(b"'?'") or body.holds(b'"?"'):
        body, declarations = _with_question_marks(body, declarations)

    width = len(declarations)
    if body.holds(b"{") and re.search(rb"(?m)^[ \t]*\{", body.rest()):
        cells = read_sparse(body, [each.values[0] if each.values else "0" for each in declarations])
    elif "," in re.sub(QUOTED_TOKEN, "", body.first().rstrip(",")):
        cells = _read_commas(body, width)
        declarations = _with_spaced_values(declarations, value_lists, body)
    else:
        cells = read_tokens(body, width)
    declarations, decision = _with_roles(declarations, roles["input"], roles["output"])
    marks = spellings("<null>", body)
    return RawTable(with_commented_roles(declarations, text), cells, decision, marks)


def _declaration(line: Line) -> tuple[Declaration, str]:
    """Return what Weka makes of the line, and its list of values as it is written."""
    found = line.match(_ATTRIBUTE, "@attribute NAME and then numeric, string, date or {values}")
    name = unquoted(found["name"])
    listed = found["values"]
    if listed is not None:
        return Declaration(name, "symbolic", tuple(map(unquoted, split_tokens(listed)))), listed
    if found["type"].lower() == "relational":
        raise at_line(
            line.number,
            "declares a relational attribute, which holds a table in each cell. Flatten it first,"
            " as Weka's filter MultiInstanceToPropositional does.",
        )
    return Declaration(name, _KINDS.get(found["type"].lower(), "numeric")), ""


def _without_comments(body: Text, value_lists: list[str]) -> Text:
    body = body.without_comments(b"%")
    if not body.holds(b"%"):
        return body
    # Weka refuses a bare 50% in the header or before a comma. There it is part of the value.
    if any("%" in re.sub(QUOTED_TOKEN, "", listed) for listed in value_lists):
        comment = r"[ \t]%.*"
    else:
        comment = r"[ \t]%.*|%(?!,).*"
    return body.replaced(re.sub(f"({QUOTED_TOKEN})|{comment}".encode(), rb"\1", body.rest()))


def _with_question_marks(
    body: Text, declarations: list[Declaration]
) -> tuple[Text, list[Declaration]]:
    """Empty each bare ?, since in quotes it is a value: of a string, or where a list has it."""
    gap = rf"({QUOTED_TOKEN})|(?<![^\s,])\?(?![^\s,}}])".encode()
    return body.replaced(re.sub(gap, lambda found: found[1] or b'""', body.rest())), [
        each._replace(takes_question_marks=each.kind == "symbolic" and not each.values)
        for each in declarations
    ]


def _refuse_weights(body: Text) -> None:
    if body.holds(b"{") and (weight := re.search(rf"(?m){_WEIGHT}[ \t,]*$".encode(), body.rest())):
        number = body.first_line + body.rest().count(b"\n", 0, weight.start())
        raise at_line(number, "gives its row a weight. Objects have none here: remove the weights.")


def _read_commas(body: Text, width: int) -> RawCells:
    return first_that_fits(
        lambda: read_rows(with_csv_quotes(body, ","), ",", width), lambda: read_tokens(body, width)
    )


def _with_spaced_values(
    declarations: list[Declaration], value_lists: list[str], body: Text
) -> list[Declaration]:
    """Split a list at its commas alone, as KEEL does, if rows hold a bare value with a space."""
    is_in_rows = cache(lambda value: body.holds(value.encode()))
    declarations = declarations.copy()
    for position, listed in enumerate(value_lists):
        items = split_list(listed)
        bare = (item for item in items if " " in item and not re.search(QUOTED_TOKEN, item))
        if any(map(is_in_rows, bare)):
            values = tuple(map(unquoted, items))
            declarations[position] = declarations[position]._replace(values=values)
    return declarations


def _with_roles(
    declarations: list[Declaration], inputs: list[str], outputs: list[str]
) -> tuple[list[Declaration], str | None]:
    """Apply KEEL's lists, and name the decision. A list that is absent is the other's rest."""
    names = [each.name for each in declarations]
    listed = {*inputs, *outputs}
    if strangers := listed.difference(names):
        raise unknown("attribute, for @inputs or @outputs, named", min(strangers), names)
    others = [name for name in names if name not in listed]
    if not listed or not (outputs or others):
        return declarations, None
    decision = (outputs or others)[-1]
    return skip_all_but(declarations, {*(inputs or others), decision}), decision


def write(columns: list[Column], stream: IO[bytes]) -> None:
    """Write a dense file, with each symbolic column's values declared in their order."""

    def kind(column: Column) -> str:
        if is_numeric(column):
            return "numeric"
        return "{" + ",".join(map(quoted, column.domain.items())) + "}"

    attributes = [f"@attribute {quoted(column.name)} {kind(column)}" for column in columns]
    header = [*role_comments(columns), "@relation table", *attributes, "@data"]
    texts = [column.texts("?", _number if is_numeric(column) else quoted) for column in columns]
    write_lines(header, texts, ",", stream)


def _number(value: float) -> str:
    return str(value).replace("inf", "Infinity")  # the only spelling that Java reads
