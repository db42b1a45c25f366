"""Giving columns their roles: decision, identifier, symbolic or continuous condition."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, counted, listed, unknown
from roughsets.schema.columns import Column
from roughsets.schema.domain import Domain, object_array
from roughsets.schema.frames import Source
from roughsets.schema.identifiers import FEWEST_ROWS_TO_JUDGE, find_identifiers, note_on_identifiers
from roughsets.schema.matrices import Matrix
from roughsets.schema.measurements import as_measurements, as_numbers
from roughsets.schema.options import TableOptions, as_list, ignored


class Roles(NamedTuple):
    """A source's columns by role, on the `rows` that have a decision (None for all)."""

    rows: Array | None
    labels: Array | None
    conditions: Matrix
    decision: Column | None
    identifiers: tuple[Column, ...]
    notes: tuple[str, ...]
    marks: tuple[Any, ...]


def assign_roles(
    source: Source,
    options: TableOptions,
    *,
    has_decision: bool,
    decision: str | None = None,
    from_arrays: bool = False,
) -> Roles:
    """Apply the user's options, then the defaults. `from_arrays` finds no identifiers."""
    columns = _apply_options(source.columns, options)
    columns = {name: as_measurements(column) for name, column in columns.items()}
    size, labels = _size_and_labels(columns, source.labels, options)
    notes = list(source.notes)

    target = kept = None
    if has_decision:
        named = source.decision if decision is None else str(decision)
        if named in ignored(options):
            raise RoughSetsError(f"{named!r} is the decision, so it cannot be ignored.")
        target = columns.pop(_last_name(columns) if named is None else find_column(named, columns))
        if named is None and source.from_file:
            notes.append(f"The decision is the last column, {target.name!r}.")
        kept = _rows_with_a_decision(target, is_guess=named is None)
        if kept is not None:
            notes.append(f"Left out {counted(size - len(kept), 'row')} with no decision.")
            size, target = len(kept), target.take(kept)
            labels = None if labels is None else labels[kept]
            columns = {name: column.take(kept) for name, column in columns.items()}
        check_decision(target, size, named=named is not None)

    first_name = source.columns[0].name
    identifiers = [] if from_arrays else find_identifiers(list(columns.values()), first_name)
    if identifiers:
        notes.append(note_on_identifiers([column.name for column in identifiers]))
        if "objects" not in options:
            labels = identifiers[0].decoded()
        for column in identifiers:
            del columns[column.name]

    as_continuous = cache(_as_continuous)  # columns may share a domain
    conditions = [
        column._replace(domain=as_continuous(column.domain)) if _is_continuous(column) else column
        for column in columns.values()
    ]
    if source.from_file:
        notes += _notes_on_types(conditions)
    if gaps := {c.name: len(c.missing_marks()) for c in conditions if c.domain.has_missing}:
        notes.append(note_on_gaps(gaps))
    matrix = Matrix.of(conditions, size)
    marks = tuple(as_list(options.get("missing")))
    return Roles(kept, labels, matrix, target, tuple(identifiers), tuple(notes), marks=marks)


def _last_name(columns: dict[str, Column]) -> str:
    attributes = (name for name in reversed(columns) if columns[name].declared != "identifier")
    return next(attributes, next(reversed(columns)))


def _rows_with_a_decision(column: Column, *, is_guess: bool) -> Array | None:
    """Return the rows that have a decision, or None where all do."""
    if not column.domain.has_missing:
        return None
    kept = np.flatnonzero(column.codes < len(column.domain.values))
    if not len(kept) or (is_guess and 4 * len(kept) < len(column.codes)):  # remarks, more likely
        where = f"all but {counted(len(kept), 'row')}" if len(kept) else "every row"
        raise RoughSetsError(
            f"The decision {column.name!r} is missing in {where}. Name the decision with"
            " decision= (-d on the command line)."
        )
    return kept


def _notes_on_types(conditions: list[Column]) -> list[str]:
    guessed = [c for c in conditions if c.declared in (None, "attribute") and c.domain.is_numeric]
    names = {
        "continuous": [column.name for column in guessed if column.domain.continuous],
        "symbols": [column.name for column in guessed if not column.domain.continuous],
    }
    return [
        f"Took the numbers in {listed(these)} as {kind}." for kind, these in names.items() if these
    ]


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


def stated_roles(names: Sequence[str], options: TableOptions) -> tuple[set[str], set[str]]:
    """Check the options against the columns' names. Return the symbolic and the continuous ones."""
    known = dict.fromkeys(names)
    if len(known) < len(names):
        repeated = [name for name, n in Counter(names).items() if n > 1]
        raise RoughSetsError(f"More than one column is named {listed(repeated)}. Rename them.")
    continuous = set(map(str, as_list(options.get("continuous"))))
    symbolic = set(map(str, options.get("order") or ()))
    if options.get("symbolic") == "all":
        symbolic |= known.keys() - continuous
    else:
        symbolic |= set(map(str, as_list(options.get("symbolic"))))
    if strangers := (symbolic | continuous | ignored(options)) - known.keys():
        raise unknown("column", min(strangers), known)
    if both := sorted(continuous & symbolic):
        raise RoughSetsError(f"{listed(both)} cannot be both continuous and symbolic or ordered.")
    if len(ignored(options)) == len(known):
        raise RoughSetsError(
            "The table has no columns" + (" left after ignore=." if known else ".")
        )
    return symbolic, continuous


def _apply_options(given: Sequence[Column], options: TableOptions) -> dict[str, Column]:
    symbolic, continuous = stated_roles([column.name for column in given], options)
    orders = {str(name): order for name, order in (options.get("order") or {}).items()}
    left_out = ignored(options)
    columns = {column.name: column for column in given if column.name not in left_out}
    for name in filter(symbolic.__contains__, columns):
        column = columns[name].ordered_as(orders[name]) if name in orders else columns[name]
        columns[name] = column._replace(declared="symbolic")
    for name in filter(continuous.__contains__, columns):
        column = as_numbers(columns[name])
        columns[name] = column._replace(domain=_as_continuous(column.domain), declared="numeric")
    return columns


def _size_and_labels(
    columns: dict[str, Column], labels: Array | None, options: TableOptions
) -> tuple[int, Array | None]:
    first = next(iter(columns.values()))
    size = len(first.codes)
    for column in columns.values():
        if len(column.codes) != size:
            raise RoughSetsError(
                f"Columns differ in length: {first.name!r} has {counted(size, 'value')} and"
                f" {column.name!r} has {len(column.codes):,}."
            )
    if not size:
        raise RoughSetsError("The table has no rows.")
    if "objects" in options:
        labels = object_array(options["objects"])
        if len(labels) != size:
            raise RoughSetsError(f"objects= has {len(labels):,} labels for {size:,} rows.")
    return size, labels


def check_decision(column: Column, n_rows: int, *, named: bool) -> None:
    """Raise unless the column's values, over so many rows, are classes."""
    domain, name = column.domain, column.name
    if column.declared == "symbolic":
        return
    all_differ = domain.arity == n_rows
    has_fractions = domain.looks_measured and not domain.is_whole
    if all_differ and not (named or has_fractions) and n_rows >= FEWEST_ROWS_TO_JUDGE:
        raise RoughSetsError(
            f"The last column, {name!r}, differs in every row, so it is hardly the decision."
            " Name the decision with decision= (-d on the command line); if it is continuous,"
            " bin it first."
        )
    if domain.continuous or has_fractions or (domain.looks_measured and all_differ):
        raise RoughSetsError(
            f"The decision {name!r} is continuous ({counted(domain.arity, 'different number')}),"
            f" and rough sets need classes. Bin it first, as with pandas.qcut(frame[{name!r}], 3),"
            " or name another column with decision= (-d on the command line). If each number is"
            f" a class, say symbolic=[{name!r}] (--symbolic)."
        )


def note_on_gaps(gaps: Mapping[str, int]) -> str:
    """Say how many cells are missing, and where."""
    cells = counted(sum(gaps.values()), "missing cell")
    return f"{cells} in {listed(gaps)}: in classical rough sets, missing is a value of its own."


def _is_continuous(column: Column) -> bool:
    domain = column.domain
    if column.declared == "numeric":
        return domain.is_numeric and len(domain.values) > 2
    return column.declared != "symbolic" and domain.looks_measured


def _as_continuous(domain: Domain) -> Domain:
    return Domain(
        domain.values, domain.has_missing, domain.ordered, True, domain.preference, domain.marks
    )
