"""The tables of LERS: a stream of tokens, in which an object may span lines."""

import re

from roughsets.errors import RoughSetsError, counted
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import SPACES, read_rows
from roughsets.io.text import Text, at_line
from roughsets.io.tokens import read_stream


def recognizes(text: Text) -> bool:
    """Say whether the text starts with a list of roles, such as ``< a a d >``."""
    return bool(re.match(r"<\s*[adx](\s+[adx])*+\s*(>|!|$)", text.first("!"), re.IGNORECASE))


def read(text: Text, hints: Hints) -> RawTable:
    """Read roles, names and values. `?` is lost, `*` is any value, `-` any in its class."""
    data = re.sub(rb"!.*", b"", text.rest())
    header = re.match(rb"\s*<([^>]*)>\s*\[([^\]]*)\]", data)
    if not header or not (names := header[2].decode().split()):
        raise RoughSetsError("It should start with < a a d > and then [ the names ].")
    roles = header[1].decode().lower().split()
    body = Text(data, header.end(), text.first_line + header[0].count(b"\n"))
    if len(roles) != len(names):
        raise at_line(
            body.first_line, f"ends {counted(len(names), 'name')} for {len(roles):,} roles."
        )
    pairs = list(zip(names, roles, strict=True))
    declarations = [Declaration(name, "attribute", skipped=role == "x") for name, role in pairs]
    decision = next((name for name, role in reversed(pairs) if role == "d"), None)
    try:
        cells = read_rows(body, SPACES, len(names))
    except RoughSetsError:  # not one object to a line
        lines = [(line.number, re.findall(r"\S+", line.content, re.ASCII)) for line in body.lines()]
        cells = read_stream(lines, len(names))
    return RawTable(declarations, cells, decision, marks=("*", "-"))
