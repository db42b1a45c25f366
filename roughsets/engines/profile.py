"""Giving a lazy frame's columns their roles, by the defaults that hold in memory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np

from roughsets import schema
from roughsets.engines.columns import Frame, LazyColumn, as_numbers, cleaned, fetch, renamed, total
from roughsets.errors import RoughSetsError, counted, listed
from roughsets.schema import (
    MARKS_AMONG_MEASUREMENTS,
    Column,
    TableOptions,
    as_measurements,
    check_decision,
    encode,
    encode_values,
    find_column,
    identifies,
    ignored,
    looks_measured,
    missing_marks,
    note_on_gaps,
    note_on_identifiers,
    parse_numbers,
    rises,
    stated_roles,
)

_JUDGED_ROWS = 10_000
_MOST_CLASSES = 1000


class Profile(NamedTuple):
    """A `frame` of the `conditions` and of "d", the number of each row's class."""

    frame: Frame
    conditions: tuple[LazyColumn, ...]
    decision: str
    classes: dict[Any, int]
    set_aside: tuple[str, ...]
    notes: tuple[str, ...]


def profile(native: Any, decision: str | None, options: TableOptions) -> Profile:
    """Look at the first rows, count the classes, and take one pass over the conditions."""
    frame, names = renamed(native)
    symbolic, continuous = stated_roles(names, options)
    keys = {name: f"c{j}" for j, name in enumerate(names) if name not in ignored(options)}
    target = list(keys)[-1] if decision is None else find_column(str(decision), keys)
    dtypes, marks = frame.collect_schema(), missing_marks(options)
    typed = {name: cleaned(name, key, dtypes[key], marks) for name, key in keys.items()}
    frame = frame.select(**{keys[name]: column for name, (column, _) in typed.items()})
    head = fetch(frame.head(_JUDGED_ROWS))
    if not len(head):
        raise RoughSetsError("The table has no rows.")
    seen = {name: encode_values(name, head[key], ()) for name, key in keys.items()}
    columns = {name: LazyColumn(name, key, typed[name][1]) for name, key in keys.items()}
    texts = [name for name, each in columns.items() if each.kind == "text" and name not in symbolic]
    for name in texts:
        if _holds_measurements(seen[name], name in continuous):
            frame = frame.with_columns(**{keys[name]: as_numbers(nw.col(keys[name]))})
            columns[name] = columns[name]._replace(kind="float")

    is_named = decision is not None
    frame, classes, notes = _with_classes(frame, columns.pop(target), target in symbolic, is_named)
    if dtypes[keys[target]] == nw.Boolean:
        classes = {value.lower() == "true": count for value, count in classes.items()}
    facts = _facts(frame, list(columns.values()), seen, names[0])
    rising = names[0] if names[0] in seen and rises(seen[names[0]]) else None
    conditions, set_aside = _with_roles(facts, sum(classes.values()), symbolic, continuous, rising)
    if set_aside:
        notes.append(note_on_identifiers(set_aside))
    if gaps := {column.name: column.missing for column in conditions if column.missing}:
        notes.append(note_on_gaps(gaps))
    frame = frame.select(*(column.key for column in conditions), "d")
    return Profile(frame, tuple(conditions), target, classes, tuple(set_aside), tuple(notes))


def _with_roles(
    facts: dict[str, tuple[LazyColumn, int]],
    n_rows: int,
    symbolic: set[str],
    continuous: set[str],
    rising: str | None,
) -> tuple[list[LazyColumn], list[str]]:
    """Return the conditions and the identifiers. `rising` is a first column that starts so."""
    conditions, set_aside = [], []
    for name, (column, n_values) in facts.items():
        is_free, is_numeric = name not in symbolic and name not in continuous, column.kind != "text"
        is_measured = is_free and is_numeric and looks_measured(n_values, column.span)
        conditions.append(column._replace(continuous=is_measured or name in continuous))
        leads = name == rising and n_values == n_rows - column.missing
        kind = is_numeric, column.is_whole
        if is_free and identifies(name, n_values, n_rows, *kind, leads):
            set_aside.append(name)
    del set_aside[max(len(conditions) - 1, 0) :]  # never the only condition
    return [column for column in conditions if column.name not in set_aside], set_aside


def _holds_measurements(seen: Column, is_stated: bool) -> bool:
    numbers = schema.as_numbers(seen) if is_stated else as_measurements(seen)
    texts = [
        text
        for text in seen.domain.values
        if str(text).strip().casefold() not in MARKS_AMONG_MEASUREMENTS
    ]
    if numbers.domain.is_numeric and not is_stated and parse_numbers(texts) is None:
        raise RoughSetsError(
            f"{seen.name!r} holds amounts such as {listed(texts, 2)}. Turn them into numbers on the"
            " engine first, or name the column as symbolic= or ignore=."
        )
    return numbers.domain.is_numeric


def _with_classes(
    frame: Frame, decision: LazyColumn, is_symbolic: bool, is_named: bool
) -> tuple[Frame, dict[Any, int], list[str]]:
    """Drop the rows with no decision, and number the classes in the column "d"."""
    key = decision.key
    counts = fetch(frame.group_by(key).agg(nw.len().alias("n")).head(_MOST_CLASSES + 2))
    sizes = dict(zip(counts[key].to_pylist(), counts["n"].to_pylist(), strict=True))
    dropped = sizes.pop(None, 0)
    if not sizes:
        raise RoughSetsError(f"The decision {decision.name!r} is missing in every row.")
    if len(sizes) > _MOST_CLASSES:
        raise RoughSetsError(
            f"The decision {decision.name!r} has over {_MOST_CLASSES:,} values, which is the limit."
            " Bin it first, or name another column with decision= (-d on the command line)."
        )
    column = encode(decision.name, list(sizes))
    if not is_symbolic:
        check_decision(column, sum(sizes.values()), named=is_named)
    values = [list(sizes)[place] for place in np.argsort(column.codes)]
    terms = [
        (nw.col(key) == nw.lit(each)).cast(nw.Int32) * code for code, each in enumerate(values)
    ]
    frame = frame.filter(~nw.col(key).is_null()) if dropped else frame
    frame = frame.with_columns(d=total(terms)).drop(key)
    classes = dict(zip(column.domain.values.tolist(), map(sizes.__getitem__, values), strict=True))
    return frame, classes, [f"Left out {counted(dropped, 'row')} with no decision."] * bool(dropped)


def _facts(
    frame: Frame, columns: Sequence[LazyColumn], seen: dict[str, Column], first_name: str
) -> dict[str, tuple[LazyColumn, int]]:
    """Return each column with its gaps and range, and its number of values or a telling bound."""
    asked = {"rows": nw.len()}
    for _, key, kind, *_ in columns:
        column = nw.col(key)
        asked[f"{key}_missing"] = column.null_count()
        if kind != "text":
            asked |= {f"{key}_low": column.min(), f"{key}_high": column.max()}
        if kind == "float":
            has_fraction = (column > column.floor()).fill_null(False)
            asked[f"{key}_fraction"] = has_fraction.cast(nw.Int32).max()
    (found,) = fetch(frame.select(**asked)).to_pylist()

    facts, uncertain, n_rows = {}, {}, found["rows"]
    for each in columns:
        name, key, is_numeric = each.name, each.key, each.kind != "text"
        low, high = found.get(f"{key}_low"), found.get(f"{key}_high")
        is_whole = low is not None and max(-low, high) < 2**64 and not found.get(f"{key}_fraction")
        each = each._replace(
            missing=int(found[f"{key}_missing"]), low=low, high=high, is_whole=is_whole
        )
        least = len(seen[name].domain.values) if seen[name].domain.is_numeric else 0
        most = min(each.span + 1, n_rows)
        facts[name] = each, least
        # Counting distinct values is dear, so it is done only where it could change a role.
        if (
            is_numeric and looks_measured(most, each.span) != looks_measured(least, each.span)
        ) or identifies(name, most, n_rows, is_numeric, is_whole, name == first_name):
            uncertain[key] = name
    if uncertain:
        (distinct,) = fetch(frame.select(nw.col(*uncertain).n_unique())).to_pylist()
        for key, name in uncertain.items():
            facts[name] = facts[name][0], int(distinct[key]) - bool(facts[name][0].missing)
    return facts
