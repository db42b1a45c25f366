"""Columns of text that hold measurements."""

import re

from roughsets.errors import RoughSetsError, listed
from roughsets.schema.columns import Column
from roughsets.schema.numerals import parse_amounts, parse_numbers


def as_numbers(column: Column) -> Column:
    """Return the column with numbers for its values, or raise."""
    if column.domain.is_numeric:
        return column
    # Where the user says that they are numbers, zeros in front are padding.
    texts = [re.sub(r"^(\s*[+-]?)0+(?=\d)", r"\1", str(value)) for value in column.domain.values]
    amounts = parse_amounts(texts)
    if amounts is None or amounts[1]:
        words = amounts[1] if amounts else [text for text in texts if not parse_numbers([text])]
        raise RoughSetsError(
            f"{column.name!r} cannot be continuous: it holds {listed(words)}. If that means"
            " a missing value, say so with missing= (--missing on the command line)."
        )
    return column.with_values(amounts[0])


def as_measurements(column: Column) -> Column:
    """Take text as numbers where it plainly holds measurements.

    One '?' makes pandas read a whole numeric column as text. As symbols, its values would tell
    all rows apart. Plain whole numbers with no gap stay text: those are often codes.
    """
    domain = column.domain
    if domain.is_numeric or column.declared not in (None, "attribute", "numeric"):
        return column
    if not (amounts := parse_amounts(texts := domain.values.tolist())):
        return column
    numeric, words = column.with_values(amounts[0]), amounts[1]
    is_plain = numeric.domain.is_whole and not domain.has_missing and parse_numbers(texts)
    if not (numeric.domain.looks_measured or column.declared == "numeric") or is_plain:
        return column
    if not words:
        return numeric
    are_codes = any(word.isdigit() for word in words)
    if are_codes or 2 * len(numeric.missing_marks()) > len(column.codes):
        return column
    raise RoughSetsError(
        f"Column {column.name!r} holds numbers, but also {listed(words)}. Mend those cells; or"
        " name the word as missing=, or the column as symbolic= or ignore=."
    )
