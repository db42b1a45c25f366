"""Giving a lazy frame's columns their types and roles, by asking the rules that hold in memory."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np

from roughsets.engines.columns import Frame, LazyColumn, fetch, renamed, total
from roughsets.engines.extents import extents
from roughsets.engines.texts import Texts, converted, distinct_texts
from roughsets.engines.values import dtypes_of, in_plain_types
from roughsets.errors import NoDecision, RoughSetsError, listed
from roughsets.io import Strip, pooled, usual_decimal
from roughsets.schema import (
    ROLES,
    Column,
    Declared,
    Notation,
    Source,
    TableOptions,
    Typist,
    arrow_texts,
    check_decision,
    encode,
    find_decision,
    first_notes,
    ignored,
    is_stored_index,
    note_on_gaps,
    note_on_undecided,
    notes_on_identifiers,
    own_marks,
    stated_kinds,
    time_at,
)

_MOST_CLASSES = 1000


class Origin(NamedTuple):
    """An engine's frame, and if it is a file's, what the file says of it."""

    frame: Any
    from_file: bool = False
    separator: str | None = None
    merge_case: bool | None = None
    declared: Mapping[str, Declared] = {}
    marks: tuple[str, ...] = ()


class Profile(NamedTuple):
    """A `frame` of the `conditions` and of "d", the number of each row's class."""

    frame: Frame
    conditions: tuple[LazyColumn, ...]
    decision: str
    classes: dict[Any, int]
    set_aside: tuple[str, ...]
    notes: tuple[str, ...]


def profile(origin: Origin, decision: str | None, options: TableOptions) -> Profile:
    """Count the classes, type the rows that have one, and take one pass over the conditions."""
    frame, names = renamed(origin.frame)
    stated = stated_kinds(names, options)
    dtypes = frame.collect_schema()
    columns = {
        name: LazyColumn(name, f"c{j}", "text", notation=Notation(own_marks(options, name)))
        for j, name in enumerate(names)
        if name not in ignored(options)
    }
    declared = {name: stated.get(name) or origin.declared.get(name) for name in columns}
    if with_roles := [name for name in declared if declared[name] in ROLES]:
        raise RoughSetsError(
            f"{listed(with_roles)} gives groups or counts, which a lazy table does not take. Read"
            " the file with read_table."
        )
    for name, column in columns.items():
        if is_stored_index(name):
            declared[name] = declared[name] or "identifier"
        if dtypes[column.key] in (nw.Categorical, nw.Enum):
            declared[name] = declared[name] or "symbolic"
    target = find_decision(declared, str(decision) if decision else decision, options)
    typing = _Typing(origin, options, stated)
    frame, classes, notes = _with_classes(
        frame, columns.pop(target), typing, declared[target], decision is not None
    )
    n_left_out = classes.pop(None, 0)

    frame, typed, notes_on_types = _typed(frame, list(columns.values()), typing)
    notes = [*notes_on_types, *notes]

    n_rows = sum(classes.values())
    conditions = []
    set_aside = []
    for column, extent in extents(frame, typed, n_rows, names[0]):
        name = column.name
        kind = declared[name]
        conditions.append(column._replace(level=extent.level(kind)))
        n_known = n_rows - column.missing
        is_numbering = name == names[0] and extent.numbers_rows(n_known, n_rows, n_left_out)
        if kind == "identifier" or (not kind and (is_numbering or extent.identifies(name, n_rows))):
            set_aside.append(name)
    if set_aside and len(set_aside) == len(conditions):
        set_aside.pop()  # never the only condition
    conditions = [column for column in conditions if column.name not in set_aside]
    quantities = {column.name: column.quantity for column in typed}
    notes += notes_on_identifiers((name, declared[name], quantities[name]) for name in set_aside)
    if gaps := {column.name: column.missing for column in conditions if column.missing}:
        notes.append(note_on_gaps(gaps))
    frame = frame.select(*(column.key for column in conditions), "d")
    return Profile(frame, tuple(conditions), target, classes, tuple(set_aside), tuple(notes))


class _Typing(NamedTuple):
    origin: Origin
    options: TableOptions
    stated: Mapping[str, Declared]

    def of(self, texts: Mapping[str, Texts]) -> tuple[Typist, list[Column]]:
        """Return the distinct cells of some columns as memory would hold them, and their typist."""
        origin = self.origin
        columns = []
        for name, (counts, _) in texts.items():
            cells = list(counts)
            if origin.from_file and all(isinstance(cell, str | None) for cell in cells):
                strips = [Strip([arrow_texts([cell or "" for cell in cells])])]
                (encoded,) = pooled(strips, len(cells), is_guarded=origin.separator is not None)
                column = Column(name, *encoded)
            else:
                column = encode(name, cells)
            columns.append(column._replace(name=name, declared=origin.declared.get(name)))
        source = Source(
            columns,
            from_file=origin.from_file,
            marks=origin.marks,
            merge_case=origin.merge_case,
            options=self.options,
            places=None,
            weights={name: np.array([*each.counts.values()]) for name, each in texts.items()},
        )
        source = replace(source, usual_decimal=usual_decimal(source, origin.separator))
        return Typist(source), columns


def _typed(
    frame: Frame, columns: list[LazyColumn], typing: _Typing
) -> tuple[Frame, list[LazyColumn], list[str]]:
    """Convert all columns, in one step: engines limit the depth of a query."""
    dtypes = dtypes_of(frame)
    texts = [each for each in columns if dtypes[each.key] == nw.String]
    found = distinct_texts(frame, [each.key for each in texts]) if texts else {}
    typist, cells = typing.of({each.name: found[each.key] for each in texts})
    in_memory = {each.name: typist.typed(each, typing.stated.get(each.name)) for each in cells}
    merges_case = bool(typing.origin.merge_case)
    values, typed = {}, {}
    for column in columns:
        key = column.key
        if key in found:
            frame, values[key], typed[key] = converted(
                frame, column, found[key], in_memory[column.name], merges_case
            )
        else:
            frame, values[key], typed[key] = in_plain_types(frame, column, dtypes[key])
    return frame.select("d", **values), list(typed.values()), first_notes(typist.notes)


def _with_classes(
    frame: Frame, decision: LazyColumn, typing: _Typing, declared: Declared, is_named: bool
) -> tuple[Frame, dict[Any, int], list[str]]:
    """Drop the rows with no decision, counted under None, and number the classes in column "d"."""
    name, key = decision.name, decision.key
    dtype = dtypes_of(frame)[key]
    if dtype != nw.String:
        frame, values, decision = in_plain_types(frame, decision, dtype)
        frame = frame.with_columns(**{key: values})
    found = fetch(frame.group_by(key).agg(nw.len().alias("n")).head(2 * _MOST_CLASSES))
    if not len(found):
        raise RoughSetsError("The table has no rows.")
    held, sizes = found[key].to_pylist(), found["n"].to_numpy()
    were_truths = dtype == nw.Boolean or (
        frame.implementation.is_dask() and set(held) <= {"True", "False", None}
    )
    cells = _as_they_came(held, decision, were_truths)
    counts = Counter(dict(zip(cells, sizes, strict=True)))
    typist, (given,) = typing.of({name: Texts(counts, is_complete=True)})
    _, codes, domain, _ = typist.typed(given, typing.stated.get(name), is_decision=True)
    n_classes = len(domain.values)
    if n_classes > _MOST_CLASSES or len(found) == 2 * _MOST_CLASSES:
        raise NoDecision(
            f"The decision {name!r} has over {_MOST_CLASSES:,} values, which is the limit."
            " Bin it first, or name another column with decision= (-d on the command line)."
        )
    *class_sizes, dropped = np.bincount(codes, sizes, n_classes + 1).astype(np.int64).tolist()
    notes = list(typist.notes)
    if dropped:
        notes.append(note_on_undecided(name, sum(class_sizes), int(sizes.sum()), is_named=is_named))
    check_decision(Column(name, codes, domain, declared), np.array(class_sizes), is_named=is_named)
    known = [
        (value, code) for value, code in zip(held, codes.tolist(), strict=True) if code < n_classes
    ]
    if dropped:
        frame = frame.filter(nw.col(key).is_in([value for value, _ in known]))
    terms = [(nw.col(key) == nw.lit(value)).cast(nw.Int32) * code for value, code in known]
    classes = dict(zip(domain.values.tolist(), class_sizes, strict=True))
    return frame.with_columns(d=total(terms)).drop(key), classes | {None: dropped}, notes


def _as_they_came(held: list[Any], column: LazyColumn, were_truths: bool) -> list[Any]:
    """Undo what made times and truth values plain. Dask by itself makes text of the latter."""
    if column.quantity in ("date", "duration"):
        kind = "M" if column.quantity == "date" else "m"
        return [value if value is None else time_at(int(value), kind) for value in held]
    if were_truths:
        return [value if value is None else value.lower() == "true" for value in held]
    return held
