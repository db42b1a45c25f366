"""How results print, and how they become JSON and data frames."""

import codecs
import html
import math
import sys
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any, ClassVar, Generic, TypeVar, overload

from roughsets.errors import MissingExtra

T = TypeVar("T")

PRINTED_ROWS = 30

#: The handler of encoding errors that spells out our symbols, and escapes any other character.
SPELLED_OUT = "roughsets.spelled_out"
_IN_ASCII = str.maketrans({
    "γ": "gamma", "χ": "chi", "φ": "phi", "−": "-", "–": "-", "×": "x", "²": "^2", "…": "...",
    "∧": "and", "∨": "or", "→": "->", "≤": "<=", "≥": ">=", "∅": "{}",
})  # fmt: skip


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    spelled = error.object[error.start : error.end].translate(_IN_ASCII)
    return spelled.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(SPELLED_OUT, _spell_out)


def printable(text: str) -> str:
    """Spell out the characters that standard output cannot show, and leave all others.

    Each result's ``__repr__`` ends in this, so what is saved or returned as data must not use it.
    """
    encoding = getattr(sys.stdout, "encoding", None)
    if text.isascii() or not isinstance(encoding, str):
        return text
    return text.encode(encoding, SPELLED_OUT).decode(encoding)


def optional(module: str, extra: str) -> Any:
    """Import a module that one of the package's extras installs."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"This needs {module}, from the extra '{extra}': pip install '.[{extra}]' in a clone."
        ) from error


def jsonable(value: Any) -> Any:
    """Return `value` in JSON's own types, with null for an undefined number."""
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)


def shown(value: object, digits: int = 4) -> str:
    """Format one cell: a dash where it is undefined, and no control character."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.00005 else f"{value:z.{digits}f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, tuple | list):
        return ", ".join(map(shown, value)) or "(none)"
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(value))


def joined(names: Sequence[object]) -> str:
    """List some names, with semicolons if any holds a comma."""
    texts = [shown(str(name)) for name in names]
    return ("; " if any("," in text for text in texts) else ", ").join(texts)


def braced(items: Sequence[object], count: int) -> str:
    """Format the first `items` of a set of `count`."""
    more = f", … {count - len(items):,} more" if count > len(items) else ""
    return "{" + ", ".join(shown(str(item)) for item in items) + more + "}"


def width(text: str) -> int:
    """Return the columns that a text takes in a terminal."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)


class Grid:
    """A table to show, with numbers to the right. `count` is its length, if rows are left out."""

    def __init__(
        self,
        header: Sequence[str],
        rows: Iterable[Sequence[object]],
        count: int = 0,
        digits: int = 4,
    ) -> None:
        body = list(rows)
        self._lines = [[shown(cell, digits) for cell in row] for row in (header, *body) if row]
        self._has_header = bool(header)
        self._numeric = [False] * len(self._lines[0])
        if header:
            self._numeric = [
                any(type(row[j]) in (int, float) for row in body) for j in range(len(header))
            ]
        self._more = [f"… and {count - len(body):,} more"] if count > len(body) else []

    def __str__(self) -> str:
        cells = [list(map(printable, line)) for line in self._lines]
        widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

        def padded(cell: str, room: int, is_numeric: bool) -> str:
            padding = " " * (room - width(cell))
            return padding + cell if is_numeric else cell + padding

        lines = ("  ".join(map(padded, line, widths, self._numeric)).rstrip() for line in cells)
        return "\n".join([*lines, *map(printable, self._more)])

    def __html__(self) -> str:
        styles = [
            'class="number" style="text-align: right"' if is_numeric else 'style="text-align: left"'
            for is_numeric in self._numeric
        ]

        def row(line: list[str], tag: str = "td") -> str:
            cells = zip(styles, map(html.escape, line), strict=True)
            return (
                "<tr>"
                + "".join(f"<{tag} {style}>{cell}</{tag}>" for style, cell in cells)
                + "</tr>\n"
            )

        head, lines = "", self._lines
        if self._has_header:
            head, lines = f"<thead>{row(lines[0], 'th')}</thead>", lines[1:]
        body = "".join(map(row, lines))
        more = "".join(f'<div class="more">{each}</div>' for each in self._more)
        return f'<div class="grid"><table>{head}<tbody>{body}</tbody></table>{more}</div>'


class Shown(ABC):
    """A result that shows the same sections in a terminal and in a notebook."""

    @abstractmethod
    def _sections(self) -> Iterable["str | Grid | Shown"]: ...

    def __repr__(self) -> str:
        return printable("\n".join(map(str, self._sections())))

    def __html__(self) -> str:
        return _html(self._sections())

    def _repr_html_(self) -> str:
        return notebook_html(self._sections())


Section = str | Grid | Shown


def _html(sections: Iterable[Section]) -> str:
    filled = (section for section in sections if section != "")
    return "\n".join(
        f"<p>{html.escape(each)}</p>" if isinstance(each, str) else each.__html__()
        for each in filled
    )


def notebook_html(sections: Iterable[Section]) -> str:
    """Return HTML in which a notebook takes no $ for mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{_html(sections)}</div>'


class OnDemand(Sequence[T]):
    """What `make` gives for each of the `keys`. An item is made only when it is asked for."""

    def __init__(self, make: Callable[[Any], T], keys: Sequence[Any]) -> None:
        self._make, self._keys = make, keys

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: Any) -> Any:
        keys = self._keys[index]
        return tuple(map(self._make, keys)) if isinstance(index, slice) else self._make(keys)


class Rows(Shown, Sequence[T], Generic[T]):
    """A result that is a table: a sequence of items, each of which makes one record."""

    #: The fields of a record that print, with their headings.
    _HEADINGS: ClassVar[dict[str, str]]

    def __init__(self, items: Iterable[T]) -> None:
        self._items: Sequence[T] = items if isinstance(items, OnDemand) else tuple(items)

    @abstractmethod
    def _record(self, item: T) -> dict[str, Any]: ...

    def _headings(self) -> dict[str, str]:
        """Return `_HEADINGS`, or others for a result whose columns depend on the call."""
        return self._HEADINGS

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...
    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        return tuple(self._items[index]) if isinstance(index, slice) else self._items[index]

    def to_dict(self) -> dict[str, Any]:
        """Return the records under ``"rows"``, in JSON's own types."""
        return {"rows": [jsonable(self._record(item)) for item in self._items]}

    def to_pandas(self) -> Any:
        """Return the records as a data frame."""
        records = [self._record(item) for item in self._items]
        columns = None if records else list(self._headings())
        return optional("pandas", "pandas").DataFrame(records, columns=columns)

    def _grid(self, most: int | None = None) -> Grid:
        """Return the first `most` records (default: all), to be shown."""
        records = map(self._record, self._items[:most])
        headings = self._headings()
        rows = ([record[field] for field in headings] for record in records)
        return Grid(list(headings.values()), rows, len(self))

    def to_text(self, most: int | None = None) -> str:
        """Return them as an aligned table."""
        return str(self._grid(most))

    def _sections(self) -> Iterable[Section]:
        return [self._grid(PRINTED_ROWS)]
