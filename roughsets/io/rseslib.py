"""The tables of Rseslib, with the header inside or in a .hdr file beside them."""

import re
from collections.abc import Iterable

from roughsets.errors import RoughSetsError
from roughsets.io.declared import commas_or_spaces
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import read_rows, unquoted
from roughsets.io.text import Line, Text, companion
from roughsets.schema import Declared

_WORD = r"(?:conditional|decision|numeric|nominal|skip|text)"
_ATTRIBUTE = rf"(\S+)((?:[\s,]+{_WORD}\b)+)"


def recognizes(text: Text) -> bool:
    """Say whether the text starts with a header of Rseslib."""
    first = text.first("#")
    is_bare_header = re.fullmatch(r"\S+\s+(conditional|decision),\s*(numeric|nominal)", first)
    return first.startswith("\\beginheader") or bool(is_bare_header)


def has_header_beside(hints: Hints) -> bool:
    """Say whether a header lies beside the file."""
    header = companion(hints.path, ".hdr")
    return header is not None and recognizes(header)


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows."""
    header: Iterable[Line]
    if text.first("#").startswith("\\beginheader"):
        header = []
        for line in text.lines(("#", "\\beginheader")):
            if line.content.startswith("\\endheader"):
                break
            header.append(line)
        else:
            raise RoughSetsError("Its header has no line \\endheader.")
        body = line.after
    elif not recognizes(text) and (beside := companion(hints.path, ".hdr")):
        header, body = beside.lines("#"), text
    else:
        raise RoughSetsError("It has no rows under a header. Open the data file, not the .hdr.")

    declarations, decision, marks = [], None, []
    for line in header:
        name, *words = re.split(r"[\s,=]+", line.content)
        if name == "missing_value":
            marks += words
        elif name != "missing_enum":
            line.match(_ATTRIBUTE, "a name and then, say, 'conditional, numeric'")
            name, words = unquoted(name), [word.lower() for word in words]
            kind: Declared = "numeric" if "numeric" in words else "symbolic"
            declarations.append(Declaration(name, kind, skipped=bool({"skip", "text"} & {*words})))
            decision = name if "decision" in words else decision
    body = body.without_comments(b"#")
    cells = read_rows(body, commas_or_spaces(body), len(declarations))
    return RawTable(declarations, cells, decision, tuple(marks))
