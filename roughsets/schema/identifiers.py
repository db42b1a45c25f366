"""Columns that only label the rows."""

import re
from collections.abc import Sequence

import numpy as np

from roughsets.errors import listed
from roughsets.schema.columns import Column

FEWEST_ROWS_TO_JUDGE = 5
_NAME_LIKE_ID = re.compile(
    r"(?i:(^|[\W_])(id|no|nr|number|index|key|serial|row)\W*$|^id[\W_]|^unnamed|^[\W_]*$)"
    r"|[a-z](Id|ID|No)$|[编編序]号$"
)


def find_identifiers(conditions: list[Column], first_name: str) -> list[Column]:
    """Return the identifiers. `first_name` is that of the source's first column."""
    found = [column for column in conditions if _is_identifier(column, column.name == first_name)]
    if found and len(found) == len(conditions) and found[-1].declared != "identifier":
        found.pop()  # never the only condition
    return found


def _is_identifier(column: Column, is_first: bool) -> bool:
    if column.declared:
        return column.declared == "identifier"
    domain = column.domain
    counts, kind = (len(domain.values), len(column.codes)), (domain.is_numeric, domain.is_whole)
    return identifies(column.name, *counts, *kind, is_first and rises(column))


def identifies(
    name: str, n_values: int, n_rows: int, is_numeric: bool, is_whole: bool, leads_and_rises: bool
) -> bool:
    """Say whether a column about which nothing is declared labels the rows."""
    if n_rows < FEWEST_ROWS_TO_JUDGE or 10 * n_values < 9 * n_rows:
        return False
    return leads_and_rises or bool(_NAME_LIKE_ID.search(name)) if is_whole else not is_numeric


def rises(column: Column) -> bool:
    """Say whether the known values rise strictly from row to row."""
    known = column.codes[column.codes < len(column.domain.values)]
    return bool(np.all(known[1:] > known[:-1]))


def note_on_identifiers(names: Sequence[str]) -> str:
    """Say which columns were set aside."""
    return (
        f"Set aside {listed(names)}: values that identify"
        " rows would explain any decision. To keep a column, name it as symbolic or continuous."
    )
