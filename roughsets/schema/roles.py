"""Giving columns their roles: decision, identifier, or symbolic, scale or continuous condition."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import NoDecision, RoughSetsError, Routine, counted, listed
from roughsets.schema.columns import Column, Declared
from roughsets.schema.domain import Domain, object_array
from roughsets.schema.guesses import Extent, check_decision
from roughsets.schema.matrices import Matrix
from roughsets.schema.observations import Observed
from roughsets.schema.options import TableOptions, find_column, ignored, stated_kinds
from roughsets.schema.orders import suggest_an_order
from roughsets.schema.source import Places, Source
from roughsets.schema.times import Quantity
from roughsets.schema.typist import Typist

_MOST_NOTES_ON_COLUMNS = 20
_GUESSED = (None, "attribute")


class Roles(NamedTuple):
    """A source's columns by role, on the `rows` that have a decision (None for all)."""

    rows: Array | None
    labels: Array | None
    #: Where all rows stand in their file, if they come from one.
    places: Places | None
    conditions: Matrix
    decision: Column | None
    #: The identifiers, and then the columns of groups and counts.
    set_aside: tuple[Column, ...]
    notes: tuple[str, ...]
    #: The columns that look like identifiers of groups, from the one with the fewest values.
    repeating: tuple[Column, ...]
    #: How many objects each row stands for, unless that is one.
    counts: Array | None


def assign_roles(
    source: Source,
    options: TableOptions,
    *,
    has_decision: bool,
    decision: str | None = None,
    identifiers: Literal["any", "text", "none"] = "any",
) -> Roles:
    """Apply the user's options, and then the defaults, to the rows that have a decision."""
    options = source.options | options
    stated = stated_kinds([column.name for column in source.columns], options)
    first_name = source.columns[0].name
    unwanted = ignored(options)
    kept = [column for column in source.columns if column.name not in unwanted]
    left_out = [column for column in source.columns if column.name in unwanted]
    source = _with_labels(replace(source, columns=kept, options=options))
    observed = Observed.of(source, left_out, decision)
    source = observed.without_them(source)
    n_given = len(kept[0].codes)
    places = source.places if source.from_file else None
    notes = list(source.notes)
    rows = target = None
    if observed.counts is not None and not observed.counts.all():
        rows = np.flatnonzero(observed.counts)
        source = source.take(rows)

    named = source.decision if decision is None else str(decision)
    on_decision = []
    if has_decision:
        target = find_decision({c.name: c.declared for c in source.columns}, named, options)
        if named is None and source.from_file:
            on_decision.append(note_on_last_column(target))
        (given,) = (each for each in source.columns if each.name == target)
        tried = Typist(source).typed(given, stated.get(target), is_decision=True)
        if tried.domain.has_missing:
            decided = np.flatnonzero(tried.codes < len(tried.domain.values))
            on_decision.append(
                note_on_undecided(target, len(decided), len(given.codes), is_named=bool(named))
            )
            source, rows = source.take(decided), decided if rows is None else rows[decided]
    if rows is not None:
        observed = observed.take(rows)
    counts = observed.counts

    typist = Typist(source)
    columns = {
        each.name: typist.typed(each, stated.get(each.name), is_decision=each.name == target)
        for each in source.columns
    }
    for name, order in (options.get("order") or {}).items():
        if str(name) in columns:
            columns[str(name)] = columns[str(name)]._ordered_as(order)
    notes += [*first_notes(typist.notes), *on_decision]
    classes = None if target is None else columns.pop(target)
    if classes:
        check_decision(classes, np.bincount(classes.codes, counts), is_named=named is not None)

    n_rows = n_given if rows is None else len(rows)
    found = [
        each.name
        for each in columns.values()
        if _is_identifier(each, identifiers, each.name == first_name, n_given - n_rows)
        # In a table of counts, text that differs in every row may be what is counted.
        and (counts is None or each.declared or each.domain.quantity)
    ]
    if found and len(found) == len(columns) and columns[found[-1]].declared != "identifier":
        found.pop()  # never the only condition
    aside = [columns.pop(name) for name in found]
    notes += notes_on_identifiers((c.name, c.declared, c.domain.quantity) for c in aside)
    set_aside = [column._replace(declared="identifier") for column in aside]
    labels = set_aside[0].decoded() if set_aside and "objects" not in options else source.labels

    with_level = cache(_with_level)  # columns may share a domain
    conditions = []
    for name in list(columns):  # each is freed as its successor is made
        _, codes, domain, declared = columns.pop(name)
        conditions.append(Column(name, codes, with_level(domain, declared), declared))
    unstated = [column for column in conditions if column.name not in stated]
    if source.from_file:
        notes += _notes_on_types([c for c in conditions if c.declared in _GUESSED])
    notes += _notes_on_grades(unstated)
    if gaps := {c.name: len(c.missing_marks()) for c in conditions if c.domain.has_missing}:
        notes.append(note_on_gaps(gaps))
    return Roles(
        rows=rows,
        labels=labels,
        places=places,
        conditions=Matrix.of(conditions, n_rows),
        decision=classes,
        set_aside=(*set_aside, *observed.by_role.values()),
        notes=tuple(notes),
        repeating=() if identifiers == "none" else observed.repeating(unstated),
        counts=counts,
    )


def _with_labels(source: Source) -> Source:
    """Check that the columns have rows, and equally many, and add the user's labels."""
    first = source.columns[0]
    size = len(first.codes)
    for column in source.columns:
        if len(column.codes) != size:
            raise RoughSetsError(
                f"Columns differ in length: {first.name!r} has {counted(size, 'value')} and"
                f" {column.name!r} has {len(column.codes):,}."
            )
    if not size:
        raise RoughSetsError("The table has no rows.")
    if "objects" not in source.options:
        return source
    labels = object_array(source.options["objects"])
    if len(labels) != size:
        raise RoughSetsError(f"objects= has {len(labels):,} labels for {size:,} rows.")
    return replace(source, labels=labels)


def find_decision(
    declared: Mapping[str, Declared], named: str | None, options: TableOptions
) -> str:
    """Return the column that is `named`, or else the last that is no identifier."""
    if named in ignored(options):
        raise RoughSetsError(f"{named!r} is the decision, so it cannot be ignored.")
    if named is not None:
        return find_column(named, declared)
    attributes = [name for name in declared if declared[name] != "identifier"]
    return (attributes or list(declared))[-1]


def _is_identifier(column: Column, among: str, is_first: bool, n_left_out: int) -> bool:
    domain = column.domain
    n_rows = len(column.codes)
    if column.declared:
        return column.declared == "identifier"
    if among == "none" or (among == "text" and domain.quantity):
        return False
    if domain.values.dtype.kind == "f" or 2 * len(domain.values) < n_rows:
        return False  # as for most columns of a wide table
    extent = Extent.of(domain)
    if is_first and extent.numbers_rows(n_rows - len(column.missing_marks()), n_rows, n_left_out):
        return True
    return extent.identifies(column.name, n_rows)


def _with_level(domain: Domain, declared: Declared) -> Domain:
    level = Extent.of(domain).level(declared)
    return domain if level == domain.level else domain.at_level(level)


def first_notes(notes: Sequence[str]) -> list[str]:
    """Keep a wide table from filling the screen."""
    more = len(notes) - _MOST_NOTES_ON_COLUMNS
    rest = [f"There are {more:,} more such notes."] if more > 0 else []
    return [*notes[:_MOST_NOTES_ON_COLUMNS], *rest]


def _notes_on_types(guessed: list[Column]) -> list[str]:
    names: dict[tuple[str, str], list[str]] = {}
    for name, _, domain, _ in guessed:
        if domain.quantity:
            level = "continuous" if domain.continuous else "a short scale"
            names.setdefault((domain.quantity, level), []).append(name)
    return [
        Routine(f"Took the {kind}s in {listed(these)} as {level}.")
        for (kind, level), these in names.items()
    ]


def note_on_last_column(name: str) -> str:
    """Say which column was taken for the decision, where nobody named one."""
    return f"The decision is the last column, {name!r}."


def note_on_undecided(name: str, n_kept: int, n_rows: int, *, is_named: bool) -> str:
    """Say how many rows have no decision; or raise, if the column more likely holds remarks."""
    if not n_kept or (not is_named and 4 * n_kept < n_rows):
        where = f"all but {counted(n_kept, 'row')}" if n_kept else "every row"
        raise NoDecision(
            f"The decision {name!r} is missing in {where}. Name the decision with"
            " decision= (-d on the command line)."
        )
    return f"Left out {counted(n_rows - n_kept, 'row')} with no decision."


def notes_on_identifiers(columns: Iterable[tuple[str, Declared, Quantity | None]]) -> list[str]:
    """Say which columns were set aside, and why."""
    names: dict[str, list[str]] = {}
    for name, declared, quantity in columns:
        if declared:
            cause = "it is stored as an index or a label, and not as an attribute"
        elif quantity:
            cause = "by its name or its place it numbers the rows, which would explain any decision"
        else:
            cause = "nearly every row has a text of its own, which would explain any decision"
        names.setdefault(cause, []).append(name)
    cure = "To keep a column, name it as symbolic or continuous."
    return [f"Set aside {listed(these)}: {cause}. {cure}" for cause, these in names.items()]


def _notes_on_grades(conditions: Sequence[Column]) -> list[str]:
    domains = {column.domain for column in conditions}
    graded = {d for d in domains if not (d.ordered or d.quantity) and suggest_an_order(d.values)}
    names = [column.name for column in conditions if column.domain in graded]
    note = (
        f"The words in {listed(names)} look like grades, but are taken in no order. To use their"
        " order, give order= (--order)."
    )
    return [note] if names else []


def note_on_gaps(gaps: Mapping[str, int]) -> str:
    """Say how many cells are missing, and where."""
    cells = counted(sum(gaps.values()), "missing cell")
    treatment = "in classical rough sets, missing is a value of its own"
    return Routine(f"{cells} in {listed(gaps)}: {treatment}.")
