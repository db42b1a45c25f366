"""C4.5's pair of files: rows in one, and their header in a .names beside it."""

import re

from roughsets.errors import RoughSetsError
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import read_rows
from roughsets.io.text import Text, companion
from roughsets.schema import Declared


def has_header_beside(hints: Hints) -> bool:
    """Say whether a .names file in C4.5's grammar lies beside the file. Most are prose."""
    return bool(_declarations(companion(hints.path, ".names")))


def is_header(text: Text, hints: Hints) -> bool:
    """Say whether this is the .names file itself."""
    return hints.path is not None and hints.path.suffix == ".names" and bool(_declarations(text))


def read(text: Text, hints: Hints) -> RawTable:
    """Read the rows, whose last cell is the class."""
    if is_header(text, hints):
        raise RoughSetsError("It is a header with no rows. Open the .data file beside it.")
    if not (declarations := _declarations(companion(hints.path, ".names"))):
        raise RoughSetsError("C4.5 needs a .names file in its grammar, with the same stem.")
    body = text.replaced(re.sub(rb"\|.*", b"", text.rest())) if text.holds(b"|") else text
    if body.holds(b".\n"):  # a row may end with a full stop
        body = body.replaced(body.rest().replace(b".\n", b"\n"))
    return RawTable(declarations, read_rows(body, ",", len(declarations)), declarations[-1].name)


def _declarations(header: Text | None) -> list[Declaration]:
    """Return the attributes and then the class, or nothing where the grammar does not fit."""
    if header is None:
        return []
    text = re.sub(r"\|.*", "", header.rest().decode())
    entries = [entry.strip().rstrip(".") for entry in re.sub(r"([,:])\s+", r"\1", text).split("\n")]
    entries = [entry for entry in entries if entry]
    if len(entries) < 2 or ":" in entries[0] or "," not in entries[0]:
        return []
    declarations = []
    for entry in entries[1:]:
        name, _, kind = map(str.strip, entry.partition(":"))
        if kind in ("continuous", "ignore") or kind.startswith("discrete"):
            role: Declared = "numeric" if kind == "continuous" else "symbolic"
            declarations.append(Declaration(name, role, skipped=kind == "ignore"))
        elif kind and ":" not in kind:
            declarations.append(Declaration(name, "symbolic", _values(kind)))
        else:
            return []
    name = "class"
    while any(each.name == name for each in declarations):
        name += "_"
    return [*declarations, Declaration(name, "symbolic", _values(entries[0]))]


def _values(text: str) -> tuple[str, ...]:
    return tuple(value.strip() for value in text.split(","))
