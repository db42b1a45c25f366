"""What a user may say about a table's columns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict, cast

from roughsets.errors import RoughSetsError, check_choice
from roughsets.schema.columns import MISSING_MARKS

#: Several attribute names, or just one.
Names = str | Iterable[str]


class TableOptions(TypedDict, total=False):
    """The keyword arguments of every way to make a table. `InformationSystem` explains them."""

    symbolic: Names | None
    continuous: Names | None
    ignore: Names | None
    missing: Iterable[Any] | None
    order: Mapping[str, Sequence[Any]] | None
    objects: Iterable[Any] | None


def as_list(items: Any) -> list[Any]:
    """Return nothing, one item or several as a list. Text is one item."""
    if items is None:
        return []
    return [items] if isinstance(items, str) or not isinstance(items, Iterable) else list(items)


def checked(options: TableOptions) -> TableOptions:
    """Return `options` without the unset ones, and with iterables read into lists."""
    settled: dict[str, Any] = {}
    for name, value in options.items():
        check_choice("option", name, TableOptions.__annotations__)
        if name == "order" and not isinstance(value, Mapping | None):
            raise RoughSetsError(f"order= maps a column's name to its values, not {value!r:.60}.")
        if value is not None:
            as_given = name == "order" or (name == "symbolic" and isinstance(value, str))
            settled[name] = value if as_given else as_list(value)
    return cast(TableOptions, settled)


def missing_marks(options: TableOptions) -> list[Any]:
    """Return the marks that mean a missing value: the usual ones and the user's."""
    return [*MISSING_MARKS, *as_list(options.get("missing"))]


def ignored(options: TableOptions) -> set[str]:
    """Return the names of the columns to leave out."""
    return set(map(str, as_list(options.get("ignore"))))
