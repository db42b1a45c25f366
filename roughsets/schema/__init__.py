"""What each column means: one set of typing rules for files, frames, arrays and engines."""

from roughsets.schema.cells import MISSING_MARKS, USUAL_MARKS, Cells
from roughsets.schema.columns import ASIDE, Column, Declared
from roughsets.schema.dialects import SqlWriter, sql_case
from roughsets.schema.domain import PLAIN, Domain, Level, Notation, code_type, object_array
from roughsets.schema.encoding import encode, encode_distinct
from roughsets.schema.frames import encode_frame, encode_values, is_stored_index
from roughsets.schema.guesses import (
    Extent,
    check_decision,
    is_named_as_group,
    measurement_or_classes,
    tells_the_time,
)
from roughsets.schema.matrices import Matrix, as_matrix, encode_by_type, encode_matrix
from roughsets.schema.meaning import Binned, Meaning
from roughsets.schema.numerals import (
    numbers_among,
    parse_number,
    parse_numbers,
    respellings,
    unit_pattern,
)
from roughsets.schema.observations import ROLES, with_role
from roughsets.schema.options import (
    ColumnOptions,
    Names,
    TableOptions,
    as_list,
    checked,
    find_column,
    free_name,
    ignored,
    own_marks,
    stated_kinds,
    unread,
)
from roughsets.schema.orders import band_order, suggest_an_order
from roughsets.schema.pool import PADDING, Pool, arrow_texts, from_arrow
from roughsets.schema.roles import (
    Roles,
    assign_roles,
    find_decision,
    first_notes,
    note_on_gaps,
    note_on_last_column,
    note_on_undecided,
    notes_on_identifiers,
)
from roughsets.schema.saving import (
    expected,
    list_of,
    schema_from_json,
    schema_to_json,
    value_from_json,
)
from roughsets.schema.schema import Schema
from roughsets.schema.source import Places, Source
from roughsets.schema.spellings import folded
from roughsets.schema.sql import SqlColumn, sql_joined, sql_literal, sql_name
from roughsets.schema.times import Quantity, as_number, as_time, quantity_of, spelled, time_at
from roughsets.schema.typist import Typist, as_numbers_if_lossless
from roughsets.schema.weights import checked_weights
from roughsets.schema.written_times import ISO

__all__ = [
    "ASIDE",
    "ISO",
    "MISSING_MARKS",
    "PADDING",
    "PLAIN",
    "ROLES",
    "USUAL_MARKS",
    "Binned",
    "Cells",
    "Column",
    "ColumnOptions",
    "Declared",
    "Domain",
    "Extent",
    "Level",
    "Matrix",
    "Meaning",
    "Names",
    "Notation",
    "Places",
    "Pool",
    "Quantity",
    "Roles",
    "Schema",
    "Source",
    "SqlColumn",
    "SqlWriter",
    "TableOptions",
    "Typist",
    "arrow_texts",
    "as_list",
    "as_matrix",
    "as_number",
    "as_numbers_if_lossless",
    "as_time",
    "assign_roles",
    "band_order",
    "check_decision",
    "checked",
    "checked_weights",
    "code_type",
    "encode",
    "encode_by_type",
    "encode_distinct",
    "encode_frame",
    "encode_matrix",
    "encode_values",
    "expected",
    "find_column",
    "find_decision",
    "first_notes",
    "folded",
    "free_name",
    "from_arrow",
    "ignored",
    "is_named_as_group",
    "is_stored_index",
    "list_of",
    "measurement_or_classes",
    "note_on_gaps",
    "note_on_last_column",
    "note_on_undecided",
    "notes_on_identifiers",
    "numbers_among",
    "object_array",
    "own_marks",
    "parse_number",
    "parse_numbers",
    "quantity_of",
    "respellings",
    "schema_from_json",
    "schema_to_json",
    "spelled",
    "sql_case",
    "sql_joined",
    "sql_literal",
    "sql_name",
    "stated_kinds",
    "suggest_an_order",
    "tells_the_time",
    "time_at",
    "unit_pattern",
    "unread",
    "value_from_json",
    "with_role",
]
