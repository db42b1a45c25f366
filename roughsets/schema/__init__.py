"""What each column means: one set of typing rules for files, frames, arrays and engines."""

from roughsets.schema.columns import (
    CASE_MATTERS,
    MISSING_MARKS,
    Column,
    Declared,
    encode,
    encode_distinct,
)
from roughsets.schema.domain import Domain, code_type, looks_measured, object_array
from roughsets.schema.frames import Source, encode_frame, encode_values
from roughsets.schema.identifiers import identifies, note_on_identifiers, rises
from roughsets.schema.matrices import Matrix, encode_matrix
from roughsets.schema.measurements import as_measurements, as_numbers
from roughsets.schema.numerals import (
    FEW_WORDS,
    MARKS_AMONG_MEASUREMENTS,
    USUAL_MARKS,
    numbers_among,
    parse_amounts,
    parse_number,
    parse_numbers,
)
from roughsets.schema.options import Names, TableOptions, as_list, checked, ignored, missing_marks
from roughsets.schema.roles import (
    Roles,
    assign_roles,
    check_decision,
    find_column,
    note_on_gaps,
    stated_roles,
)

__all__ = [
    "CASE_MATTERS",
    "FEW_WORDS",
    "MARKS_AMONG_MEASUREMENTS",
    "MISSING_MARKS",
    "USUAL_MARKS",
    "Column",
    "Declared",
    "Domain",
    "Matrix",
    "Names",
    "Roles",
    "Source",
    "TableOptions",
    "as_list",
    "as_measurements",
    "as_numbers",
    "assign_roles",
    "check_decision",
    "checked",
    "code_type",
    "encode",
    "encode_distinct",
    "encode_frame",
    "encode_matrix",
    "encode_values",
    "find_column",
    "identifies",
    "ignored",
    "looks_measured",
    "missing_marks",
    "note_on_gaps",
    "note_on_identifiers",
    "numbers_among",
    "object_array",
    "parse_amounts",
    "parse_number",
    "parse_numbers",
    "rises",
    "stated_roles",
]
