"""The tables of Rseslib, with the header inside or in a .hdr file beside them."""

import re
from itertools import islice

from roughsets.errors import RoughSetsError
from roughsets.io.declared import with_last_decision
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import SPACES, read_rows, unquoted
from roughsets.io.text import Line, Text, at_line, companion
from roughsets.io.tokens import split_tokens, without_full_stops
from roughsets.schema import Declared

_KEYWORDS = ("conditional", "decision", "numeric", "nominal", "skip", "text")
_MISSING = r"(?i)missing_(value|enum)\b(.*)"


def recognizes(text: Text) -> bool:
    """Say whether the text starts with a header of Rseslib."""
    first = text.first("#")
    is_bare_header = re.fullmatch(r"\S+\s+(conditional|decision),\s*(numeric|nominal)", first)
    return _is_command(first, "\\beginheader") or bool(is_bare_header)


def is_header(text: Text, hints: Hints) -> bool:
    """Say whether this is the .hdr file itself."""
    return hints.path is not None and hints.path.suffix == ".hdr" and _starts_as_header(text)


def has_header_beside(hints: Hints) -> bool:
    """Say whether a header lies beside the file."""
    header = companion(hints.path, ".hdr")
    return header is not None and _starts_as_header(header)


def _starts_as_header(text: Text) -> bool:
    first = text.first("#")
    return recognizes(text) or bool(re.match(_MISSING, first) or _keywords(first))


def _is_command(line: str, command: str) -> bool:
    """Rseslib takes any start of a keyword for the keyword."""
    return len(line) > 1 and (command.startswith(line) or line.startswith(command))


def _keywords(line: str) -> set[str]:
    """Return the keywords after the name, in full, or nothing if some word is not just one."""
    words = split_tokens(line.partition("{")[0].lower())[1:]
    meanings = [[each for each in _KEYWORDS if each.startswith(word)] for word in words]
    return {each[0] for each in meanings} if all(len(each) == 1 for each in meanings) else set()


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows."""
    header, body = _header_and_body(text, hints)
    declarations, decisions, marks = [], [], []
    for line in header:
        if missing := re.fullmatch(_MISSING, line.content):
            if missing[1].lower() == "value":
                marks += split_tokens(missing[2].lstrip(" \t="))
            continue
        if not (words := _keywords(line.content)):
            expected = "a name and then, say, 'conditional, numeric'"
            raise at_line(line.number, f"should be {expected}, but it is {line.content[:60]!r}.")
        name = unquoted(split_tokens(line.content)[0])
        kind: Declared = "numeric" if "numeric" in words else "symbolic"
        values = split_tokens(line.content.partition("{")[2].removesuffix("}"))
        skipped = bool({"skip", "text"} & words)
        declarations.append(Declaration(name, kind, tuple(map(unquoted, values)), skipped=skipped))
        if "decision" in words and not skipped:
            decisions.append(name)

    body = body.without_comments(b"#")
    width = len(declarations)
    first_rows = list(islice(body.lines(), 2))  # Rseslib judges by these
    if all(line.content.endswith(".") for line in first_rows):
        body = without_full_stops(body)
    has_commas = any(line.content.count(",") >= width - 1 for line in first_rows)
    cells = read_rows(body, "," if has_commas else SPACES, width)
    declarations, decision = with_last_decision(declarations, decisions)
    return RawTable(declarations, cells, decision, tuple(marks))


def _header_and_body(text: Text, hints: Hints) -> tuple[list[Line], Text]:
    if _is_command(text.first("#"), "\\beginheader"):
        header: list[Line] = []
        for line in islice(text.lines("#"), 1, None):
            if _is_command(line.content, "\\endheader"):
                return header, line.after
            header.append(line)
        raise RoughSetsError("Its header has no line \\endheader.")
    if not recognizes(text) and (beside := companion(hints.path, ".hdr")):
        return list(beside.lines(("#", "\\"))), text
    raise RoughSetsError("It has no rows under a header. Open the data file, not the .hdr.")
