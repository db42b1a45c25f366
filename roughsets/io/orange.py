"""Orange's tables: rows of names, types and flags, or one row of names such as cD#class."""

import re
from itertools import count, islice, zip_longest
from typing import NamedTuple

from roughsets.io.declared import with_last_decision
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import read_rows, split_line
from roughsets.io.text import Text
from roughsets.schema import Declared

_KINDS: dict[str, Declared] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "numeric"),
    **dict.fromkeys(("d", "discrete", "categorical"), "symbolic"),
    **dict.fromkeys(("s", "string", "text"), "identifier"),
    **dict.fromkeys(("", "t", "time"), "attribute"),
}
_FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_PREFIXED = re.compile(r"(?!#)([cmiw]?)([CNDST]?)([cmiw]?)#(\S.*)")


class _Top(NamedTuple):
    """The first three lines, and the text from the first on."""

    text: Text
    separator: str
    names: list[str]
    types: list[str]
    flags: list[str]

    def has_types(self) -> bool:
        return all(kind in _KINDS or " " in kind for kind in self.types)

    def has_flags(self) -> bool:
        return all("=" in flags or _FLAGS.issuperset(flags.split()) for flags in self.flags)


def _top(text: Text) -> _Top:
    """Split the first three lines. Leading separators place a flag, so they stay."""
    text = text.from_line(next((line.number for line in text.lines()), 1))
    lines = [*islice(text.each_line(), 3), "", "", ""][:3]
    separator = "\t" if "\t" in lines[0] else max(",;", key=lines[0].count)
    return _Top(text, separator, *(split_line(line, separator) for line in lines))


def recognizes(text: Text) -> bool:
    """Say whether the names have rows of types and flags under them, or have these as prefixes."""
    top = _top(text)
    if len(top.names) < 2:
        return False
    prefixed = [found for found in map(_PREFIXED.fullmatch, top.names) if found]
    if len(prefixed) > 1 or any(found[1] or found[3] for found in prefixed):
        return True  # one C# alone is more likely part of a name
    if not (top.has_types() and top.has_flags()):
        return False
    words = _words(" ".join(top.flags))
    if not ("class" in words or any(kind and kind in _KINDS for kind in top.types)):
        return False
    # One-letter words alone could be data, such as two rows of c and d.
    if any(len(word) > 1 for word in words):
        return True
    if top.separator == "\t":
        return "" in top.flags
    is_spelled_out = any(len(kind) > 1 and kind in _KINDS for kind in top.types)
    return is_spelled_out and len(top.flags) == len(top.names)


def read(text: Text, hints: Hints) -> RawTable:
    """Read the header and the rows. As in Orange, the cells that a short row lacks are missing."""
    top = _top(text)
    is_prefixed = any(map(_PREFIXED.fullmatch, top.names))
    tests = (top.has_types(), top.has_flags())
    if all(tests) or (any(tests) and not is_prefixed):
        height = 3
        columns = list(zip_longest(top.names, top.types, top.flags, fillvalue=""))
    else:
        height = 1
        columns = list(map(_without_prefix, top.names))
    declarations = []
    classes = []
    unnamed = count(1)
    for name, kind, flag in columns:
        flags = set(_words(flag))
        if not name and (kind or flags):
            name = f"Feature {next(unnamed)}"
        values = () if kind in _KINDS else tuple(_words(kind))
        role = "identifier" if flags & {"meta", "m"} else _KINDS.get(kind, "symbolic")
        skipped = bool(flags & {"ignore", "i", "weight", "w"}) or not name
        declarations.append(Declaration(name, role, values, skipped=skipped))
        if flags & {"class", "c"} and not skipped:
            classes.append(name)
    body = top.text.from_line(top.text.first_line + height)
    cells = read_rows(body, top.separator, len(declarations), fill_short_rows=True)
    declarations, decision = with_last_decision(declarations, classes)
    return RawTable(declarations, cells, decision, marks=("~", "NA", "nan", "."))


def _without_prefix(cell: str) -> tuple[str, str, str]:
    """Return the name, the type and the flags of a cell such as cD#name."""
    if not (found := _PREFIXED.fullmatch(cell)):
        return cell, "", ""
    return found[4], found[2].lower(), f"{found[1]} {found[3]}"


def _words(cell: str) -> list[str]:
    """Split at the spaces that have no backslash."""
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |[^ ])+", cell)]
