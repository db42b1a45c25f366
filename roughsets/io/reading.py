"""Reading a table from a file of any format."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, Unpack

from roughsets.errors import RoughSetsError, Routine, check_choice, check_count
from roughsets.io import (
    arff,
    c45,
    delimited,
    isf,
    lers,
    libsvm,
    mat,
    orange,
    parquet,
    rses,
    rseslib,
    statistical,
    xlsx,
)
from roughsets.io.raw import Hints, RawTable
from roughsets.io.sources import source_of
from roughsets.io.text import Text, decode, load
from roughsets.schema import Schema, Source, TableOptions, checked
from roughsets.tables import DecisionTable

File = str | os.PathLike[str] | IO[Any]

#: For each format, the bytes that it starts with and its reader.
_BINARY: dict[str, tuple[bytes | tuple[bytes, ...], Callable[[bytes, Hints], RawTable]]] = {
    "xlsx": (b"PK\x03\x04", xlsx.read),
    "xls": (b"\xd0\xcf\x11\xe0", xlsx.read),
    "ods": (b"PK\x03\x04", xlsx.read),
    "parquet": (b"PAR1\x15", parquet.read),
    "mat": (mat.STARTS, mat.read),
    **{
        name: (start, partial(statistical.read, name)) for name, start in statistical.STARTS.items()
    },
}
_OTHER_FORMATS = re.compile(rb'(?P<Feather>ARROW1)|(?P<JSON>\s*\[?\s*\{\s*"[^"]*"\s*:)')
#: For each format, its test and its reader. The first test that passes decides.
_TEXT: dict[str, tuple[Callable[[Text], bool], Callable[[Text, Hints], RawTable]]] = {
    "keel": (arff.is_keel, arff.read),
    "arff": (arff.recognizes, arff.read),
    "rses": (rses.recognizes, rses.read),
    "rseslib": (rseslib.recognizes, rseslib.read),
    "isf": (isf.recognizes, isf.read),
    "lers": (lers.recognizes, lers.read),
    "orange": (orange.recognizes, orange.read),
}
_READERS = {name: read for name, (_, read) in _TEXT.items()} | {
    "c45": c45.read,
    "csv": delimited.read,
}


def read_table(
    file: File,
    decision: str | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | int | None = None,
    sheet: str | int | None = None,
    merge_case: bool = True,
    **options: Unpack[TableOptions],
) -> DecisionTable:
    """Read a decision table from a path, an open file, or standard input (``"-"``).

    Everything is told from the content, gzipped or not. Each guess is in ``table.notes``, and
    an argument overrides it. Costs one pass over the file, and about four times its size in
    memory. The further `options` are those of `InformationSystem`.

    Parameters
    ----------
    decision
        The decision column. By default, the one that the file names, or else the last.
    format
        "csv" (any delimited text), "xlsx", "xls", "ods", "parquet", "mat", "sav", "dta",
        "sas7bdat", "xport", "arff", "keel", "rses", "rseslib", "orange", "isf", "lers" or "c45".
    encoding
        A text encoding that Python knows.
    separator
        One character, "tab", or "space" for runs of spaces.
    header
        Whether names come first; or the number, from 1, of the only line that holds them.
    sheet
        A workbook's sheet, by name or by position from 0.
    merge_case
        Whether ``yes``, ``Yes`` and ``YES`` in one column are one value.

    Examples
    --------
    >>> import io
    >>> table = read_table(io.StringIO("fever;flu\\n38,5;yes\\n36,6;no\\n37,2;No\\n36,9;no\\n"))
    >>> table.continuous, table.classes
    (('fever',), {'no': 3, 'yes': 1})
    """
    manner = (format, encoding, separator, header, sheet, merge_case)
    needed = () if decision is None else (str(decision),)
    with opened(file, *manner, needed=needed, **options) as source:
        return DecisionTable(source, decision)


def read_new_rows(file: File, schema: Schema, needed: Sequence[str], **options: Any) -> Source:
    """Read every row of a file for fitted cuts or rules, which then give the cells their types."""
    fitted = (*schema.conditions, *needed)
    with opened(file, needed=tuple(needed), fitted=fitted, **options) as source:
        return source


@contextmanager
def opened(
    file: File,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | int | None = None,
    sheet: str | int | None = None,
    merge_case: bool = True,
    *,
    needed: tuple[str, ...] = (),
    fitted: tuple[str, ...] | None = None,
    **options: Unpack[TableOptions],
) -> Iterator[Source]:
    """Yield a file's cells, and put its name before any error that they lead to."""
    options = checked(options)
    if format is not None:
        check_choice("format", format, [*_READERS, *_BINARY])
    if not isinstance(header, bool | None):
        check_count("header", header, 1)
    origin: Path | IO[Any] | None
    if isinstance(file, str | os.PathLike):
        origin = None if file == "-" else Path(file).expanduser()
    elif hasattr(file, "read"):
        origin = file
    else:
        raise RoughSetsError(
            f"read_table takes a path or an open file, not a {type(file).__name__}. For a frame"
            " there is DecisionTable(frame)."
        )
    path = origin if isinstance(origin, Path) else None
    hints = Hints(path, separator, header, sheet, encoding, needed, fitted)
    advice = ""
    try:
        raw = _read_raw(origin, format, hints)
        if raw.advice:
            advice = f" {raw.advice}"
        yield source_of(raw, hints, options, merge_case)
    except RoughSetsError as error:
        name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "the stream")
        raise type(error)(f"{'standard input' if name == '-' else name}: {error}{advice}") from None


def _read_raw(origin: Path | IO[Any] | None, format: str | None, hints: Hints) -> RawTable:
    data = load(origin)
    if format is None and hints.separator is None and (other := _OTHER_FORMATS.match(data)):
        raise RoughSetsError(
            f"It is in the {other.lastgroup} format, which read_table does not read. Load it with"
            f" pandas.read_{str(other.lastgroup).lower()}, and pass the frame to DecisionTable."
        )
    fitting = (name for name, (magic, _) in _BINARY.items() if data.startswith(magic))
    format = format or next(fitting, None)
    if format == "xlsx" and xlsx.is_ods(data):
        format = "ods"
    if hints.sheet is not None and format not in ("xlsx", "xls", "ods"):
        raise RoughSetsError("It is no workbook, so it has no sheets.")
    if format in _BINARY:
        _, read = _BINARY[format]
        raw = read(data, hints)
    else:
        text, encoding = decode(data, hints.encoding)
        del data
        format = format or _text_format(text, hints)
        raw = _READERS[format](text, hints)
        raw.manner.insert(0, f"encoding {encoding}")
    manner = ", ".join([f"Read as {format}", *raw.manner]) + "."
    raw.notes.insert(0, manner if "no header" in manner else Routine(manner))
    return raw


def _text_format(text: Text, hints: Hints) -> str:
    if hints.separator is not None or hints.header is not None:
        return "csv"
    for name, (recognizes, _) in _TEXT.items():
        if recognizes(text):
            return name
    libsvm.refuse(text)
    # A CSV file made from the rows often lies beside the old header, and has names of its own.
    if hints.path is None or {".csv", ".tsv"} & {suffix.lower() for suffix in hints.path.suffixes}:
        return "csv"
    if c45.has_header_beside(hints) or c45.is_header(text, hints):
        return "c45"
    if rseslib.has_header_beside(hints) or rseslib.is_header(text, hints):
        return "rseslib"
    return "csv"
