"""Reading a table from a file of any format."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Unpack

from roughsets.errors import RoughSetsError, check_choice, check_count
from roughsets.io import arff, c45, delimited, isf, lers, orange, parquet, rses, rseslib, xlsx
from roughsets.io.encoding import encode_raw
from roughsets.io.raw import Hints, RawTable
from roughsets.io.text import Text, decode, load
from roughsets.schema import Source, TableOptions, checked
from roughsets.tables import DecisionTable

File = str | os.PathLike[str] | IO[Any]

#: For each format, the bytes that it starts with and its reader.
_BINARY: dict[str, tuple[bytes, Callable[[bytes, Hints], RawTable]]] = {
    "xlsx": (b"PK\x03\x04", xlsx.read),
    "parquet": (b"PAR1\x15", parquet.read),
}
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
    decimal: str | None = None,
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
        "csv" (any delimited text), "xlsx", "parquet", "arff", "keel", "rses", "rseslib",
        "orange", "isf", "lers" or "c45".
    encoding
        A text encoding that Python knows.
    separator
        One character, "tab", or "space" for runs of spaces.
    header
        Whether a row of names comes first, or the number of its line, from 1.
    decimal
        "." or ",".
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
    manner = (format, encoding, separator, header, decimal, sheet, merge_case)
    options = checked(options)
    source = read_source(file, *manner, **options)
    with _naming(file):
        return DecisionTable(source, decision, **options)


def read_source(
    file: File,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | int | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    merge_case: bool = True,
    verbatim: bool = False,
    **options: Unpack[TableOptions],
) -> Source:
    """Read a file's columns as `read_table` does, but give them no roles."""
    if format is not None:
        check_choice("format", format, [*_READERS, *_BINARY])
    if decimal is not None:
        check_choice("decimal mark", decimal, (".", ","))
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
    hints = Hints(origin if isinstance(origin, Path) else None, separator, header, sheet)
    with _naming(file):
        raw = _read_raw(origin, format, encoding, hints)
        return encode_raw(raw, options, decimal, merge_case, verbatim)


@contextmanager
def _naming(file: File) -> Iterator[None]:
    """Put the file's name before any error."""
    try:
        yield
    except RoughSetsError as error:
        name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "the stream")
        raise RoughSetsError(f"{'standard input' if name == '-' else name}: {error}") from None


def _read_raw(
    origin: Path | IO[Any] | None, format: str | None, encoding: str | None, hints: Hints
) -> RawTable:
    data = load(origin)
    format = format or next(
        (name for name, (magic, _) in _BINARY.items() if data.startswith(magic)), None
    )
    if hints.sheet is not None and format != "xlsx":
        raise RoughSetsError("It is no xlsx workbook, so it has no sheets.")
    if format in _BINARY:
        raw = _BINARY[format][1](data, hints)
    else:
        text, encoding = decode(data, encoding)
        del data
        format = format or _text_format(text, hints)
        raw = _READERS[format](text, hints)
        raw.manner.insert(0, f"encoding {encoding}")
    raw.notes.insert(0, ", ".join([f"Read as {format}", *raw.manner]) + ".")
    return raw


def _text_format(text: Text, hints: Hints) -> str:
    if hints.separator is not None or hints.header is not None:
        return "csv"
    for name, (recognizes, _) in _TEXT.items():
        if recognizes(text):
            return name
    # A CSV file made from the rows often lies beside the old header, and has names of its own.
    if hints.path is None or {".csv", ".tsv"} & {suffix.lower() for suffix in hints.path.suffixes}:
        return "csv"
    if c45.has_header_beside(hints) or c45.is_header(text, hints):
        return "c45"
    return "rseslib" if rseslib.has_header_beside(hints) else "csv"
