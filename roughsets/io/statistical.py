"""The files of SPSS, Stata and SAS, which pyreadstat reads."""

import io
from collections import Counter
from typing import Any

from roughsets._display import optional
from roughsets.errors import RoughSetsError, listed
from roughsets.io.raw import Declaration, Hints, RawCells, RawTable
from roughsets.schema import band_order, first_notes, spelled, suggest_an_order

#: For each format, the bytes that it starts with. An old Stata file has only its version.
STARTS = {
    "sav": (b"$FL2", b"$FL3"),
    "dta": (
        b"<stata_dta>",
        *(bytes([version, order, 1, 0]) for version in range(104, 116) for order in (1, 2)),
    ),
    "sas7bdat": (bytes(12) + b"\xc2\xea\x81\x60",),
    "xport": (b"HEADER RECORD*******LIB",),
}


def read(format: str, data: bytes, hints: Hints) -> RawTable:
    """Read the values, with their labels in their place where a column has one for each."""
    pyreadstat = optional("pyreadstat", "stats")
    reader = getattr(pyreadstat, f"read_{format}")
    try:
        columns, about = reader(io.BytesIO(data), output_format="dict", encoding=hints.encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        raise RoughSetsError(f"It cannot be read as {format}: {error}.") from None
    if not (n_rows := len(next(iter(columns.values()), ()))):
        raise RoughSetsError("It has a header but no rows.")
    declarations, typed, notes = [], {}, []
    for position, (name, cells) in enumerate(columns.items()):
        held = {cell for cell in set(cells) if cell == cell} - {None, ""}
        labels = about.variable_value_labels.get(name, {})
        labels = {code: labels[code].strip() for code in sorted(held.intersection(labels))}
        if labels and len(labels) == len(held):
            labels = _told_apart(labels)
            values = tuple(labels.values())
            is_ordered = about.variable_measure.get(name) == "ordinal"
            is_ordered |= suggest_an_order(values) or band_order(values) == [*values]
            declarations.append(Declaration(name, "symbolic", values, is_ordered))
            typed[position] = list(map(labels.get, cells))
            continue
        declarations.append(Declaration(name))
        typed[position] = cells
        if labels:
            named = listed([f"{spelled(code)} = {label}" for code, label in labels.items()])
            notes.append(
                f"{name!r} keeps its codes, since only some have a label: {named}. If one of them"
                " means a missing value, say so with missing= (--missing)."
            )
    return RawTable(declarations, RawCells([], n_rows), notes=first_notes(notes), typed=typed)


def _told_apart(labels: dict[Any, str]) -> dict[Any, str]:
    """Put the code before a label that is empty, or that several codes share."""
    uses = Counter(labels.values())
    return {
        code: label if label and uses[label] == 1 else f"{spelled(code)} {label}".strip()
        for code, label in labels.items()
    }
