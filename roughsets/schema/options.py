"""What a user may say about a table's columns."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypedDict, cast

from roughsets.errors import RoughSetsError, check_choice, listed, unknown
from roughsets.schema.columns import Declared
from roughsets.schema.guesses import is_named_as_person

#: Several attribute names, or just one.
Names = str | Iterable[str]


class ColumnOptions(TypedDict, total=False):
    """What may be said of a frame's cells. `InformationSystem` explains it."""

    symbolic: Names | None
    continuous: Names | None
    ignore: Names | None
    missing: Iterable[Any] | Mapping[str, Any] | None
    decimal: str | None
    date_format: str | None
    order: Mapping[str, Sequence[Any]] | None
    objects: Iterable[Any] | None
    groups: str | None


class TableOptions(ColumnOptions, total=False):
    """The keyword arguments of every way to make a table."""

    counts: str | None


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
        if value is None:
            continue
        if name == "decimal":
            check_choice("decimal mark", value, (".", ","))
        elif name == "date_format":
            if not (isinstance(value, str) and "%" in value):
                raise RoughSetsError(f"date_format= is one such as '%d/%m/%Y', not {value!r}.")
        elif name in ("groups", "counts"):
            if not isinstance(value, str | int):
                raise RoughSetsError(f"{name}= takes the name of one column, not {value!r:.60}.")
        elif name == "missing" and isinstance(value, Mapping):
            value = {key if key is None else str(key): as_list(each) for key, each in value.items()}
        elif name != "order" and not (name == "symbolic" and isinstance(value, str)):
            value = as_list(value)
        settled[name] = value
    return cast(TableOptions, settled)


def own_marks(options: TableOptions, name: str) -> tuple[Any, ...]:
    """Return the user's marks for a missing value in a column. The key None stands for all."""
    if not (marks := options.get("missing")):
        return ()
    if isinstance(marks, dict):
        return (*marks.get(None, ()), *marks.get(name, ()))
    return tuple(marks)


def ignored(options: TableOptions) -> set[str]:
    """Return the names of the columns to leave out."""
    return set(map(str, as_list(options.get("ignore"))))


def unread(options: TableOptions) -> set[str]:
    """Return those of them that may hold anything. A person's identifier still gives the groups."""
    return {name for name in ignored(options) if not is_named_as_person(name)}


def free_name(name: str, taken: Collection[str]) -> str:
    """Return `name`, with as many underscores behind it as make it differ from the `taken` ones."""
    while name in taken:
        name += "_"
    return name


def find_column(name: str, known: Collection[str]) -> str:
    """Return `name`, or the only known name that differs from it in case or padding alone."""
    if name in known:
        return name
    alike = [each for each in known if each.strip().casefold() == name.strip().casefold()]
    if len(alike) > 1:
        raise RoughSetsError(f"{name!r} could mean {listed(alike)}. Give the name exactly.")
    if not alike:
        raise unknown("column", name, known)
    return alike[0]


def check_named_once(names: Iterable[str], given: Sequence[str]) -> None:
    """Raise if one of `names` is the name of more than one `given` column."""
    uses = Counter(given)
    if len(uses) < len(given) and (repeated := [name for name in names if uses[name] > 1]):
        raise RoughSetsError(f"More than one column is named {listed(repeated)}. Rename them.")


def stated_kinds(names: Sequence[str], options: TableOptions) -> dict[str, Declared]:
    """Check the options against the columns' names. Return what they say that columns are."""
    known = dict.fromkeys(names)
    check_named_once(known, names)
    continuous = set(map(str, as_list(options.get("continuous"))))
    symbolic = set(map(str, options.get("order") or ()))
    if options.get("symbolic") == "all":
        symbolic |= known.keys() - continuous
    else:
        symbolic |= set(map(str, as_list(options.get("symbolic"))))
    marks = options.get("missing")
    marked = {name for name in marks if name is not None} if isinstance(marks, Mapping) else set()
    if strangers := (symbolic | continuous | marked | ignored(options)) - known.keys():
        raise unknown("column", min(strangers), known)
    if both := sorted(continuous & symbolic):
        raise RoughSetsError(f"{listed(both)} cannot be both continuous and symbolic or ordered.")
    if not known:
        raise RoughSetsError("The table has no columns.")
    if len(ignored(options)) == len(known):
        raise RoughSetsError("The table has no columns left after ignore=.")
    return {
        name: "symbolic" if name in symbolic else "continuous" for name in symbolic | continuous
    }
