"""Orange's tab-separated tables, with rows of names, types and flags."""

import re
from itertools import islice, zip_longest

from roughsets.errors import RoughSetsError
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import read_rows
from roughsets.io.text import Text
from roughsets.schema import Declared

_KINDS: dict[str, Declared] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "numeric"),
    **dict.fromkeys(("d", "discrete", "categorical", "t", "time"), "symbolic"),
    **dict.fromkeys(("s", "string", "text"), "identifier"),
    "": "attribute",
}
_FLAG = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=\S*")


def _header(text: Text) -> tuple[list[list[str]], Text]:
    """Return the three header rows and the body. Leading tabs place a flag, so they stay."""
    top = text.from_line(next((line.number for line in text.lines()), 1))
    rows = [list(map(str.strip, line.split("\t"))) for line in islice(top.each_line(), 3)]
    return rows, top.from_line(top.first_line + 3)


def recognizes(text: Text) -> bool:
    """Say whether a row of types and a row of flags follow the names."""
    if "\t" not in text.first() or len(rows := _header(text)[0]) < 3:
        return False
    _, types, flags = rows
    if not all(kind in _KINDS or " " in kind for kind in types):
        return False
    words = " ".join(flags).split()
    # One-letter words alone could be data, such as two rows of c and d.
    telling = "" in flags or any(len(word) > 1 for word in words)
    typed = any(kind and kind in _KINDS for kind in types) or "class" in words
    return typed and telling and all(map(_FLAG.fullmatch, words))


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows."""
    rows, body = _header(text)
    if len(rows) < 3:
        raise RoughSetsError("It lacks the three header rows of names, types and flags.")
    declarations, decision = [], None
    for name, kind, flag in islice(zip_longest(*rows, fillvalue=""), len(rows[0])):
        flags = set(flag.split())
        listed = [] if kind in _KINDS else re.split(r"(?<!\\) +", kind)
        values = tuple(value.replace("\\ ", " ") for value in listed)
        role = "identifier" if flags & {"meta", "m"} else _KINDS.get(kind, "symbolic")
        skipped = bool(flags & {"ignore", "i", "weight", "w"}) or not name
        declarations.append(Declaration(name, role, values, skipped=skipped))
        decision = name if flags & {"class", "c"} else decision
    cells = read_rows(body, "\t", len(declarations))
    return RawTable(declarations, cells, decision, marks=("~", "NA", "nan", "."))
