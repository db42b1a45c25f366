"""Reading and writing files. Each format has a module, and all yield the same raw table."""

from roughsets.io.delimited import (
    SEPARATOR_NAMES,
    declarations_of,
    guarded,
    has_single_quotes,
    marks_of_r,
    stated_separator,
    with_double_quotes,
)
from roughsets.io.layout import Layout, excerpt, find_layout, guess_separator, head
from roughsets.io.parquet import declarations_in
from roughsets.io.pooling import pooled
from roughsets.io.raw import Declaration, Hints, Strip
from roughsets.io.reading import opened, read_new_rows, read_table
from roughsets.io.sources import as_written, usual_decimal
from roughsets.io.text import decode
from roughsets.io.writing import output_format, write_columns, write_table

__all__ = [
    "SEPARATOR_NAMES",
    "Declaration",
    "Hints",
    "Layout",
    "Strip",
    "as_written",
    "declarations_in",
    "declarations_of",
    "decode",
    "excerpt",
    "find_layout",
    "guarded",
    "guess_separator",
    "has_single_quotes",
    "head",
    "marks_of_r",
    "opened",
    "output_format",
    "pooled",
    "read_new_rows",
    "read_table",
    "stated_separator",
    "usual_decimal",
    "with_double_quotes",
    "write_columns",
    "write_table",
]
