"""A wide file's plain fractions are typed in bulk, and must come out as any others do."""

import io

import numpy as np
import pytest

import roughsets as rs
from roughsets.io import sources

pytestmark = pytest.mark.long

ODD_COLUMNS = [
    ["3.1", "3.10", "3.2", "3.9", "3.1", "3.2"],
    ["1.5", "NA", "2.5", "3.5", "?", "4.5"],
    ["007", "008", "009", "007", "008", "1"],
    ["1.0", "2.0", "3.0", "1.0", "2.0", "3.0"],
    ["0.5", "1.5", "0.5", "1.5", "0.5", "-0.0"],
    ["1e400", "0.5", "1.5", "9007199254740993", "2.5", "9007199254740992"],
    ["a", "b", "0.5", "a", "b", "a"],
]


@pytest.mark.parametrize(
    ("separator", "cell"), [(",", "2"), (",", '"2,5"'), ("\t", "2"), ("\t", "2,5")]
)
@pytest.mark.parametrize(
    "options", [{}, {"missing": [0.5]}, {"symbolic": ["c9"]}, {"merge_case": False}]
)
def test_a_wide_file_reads_as_it_does_column_by_column(separator, cell, options, monkeypatch):
    numbers = np.random.default_rng(0).normal(size=(1000, 6)).round(2).astype(str).tolist()
    columns = [*ODD_COLUMNS, [cell, *"34567"], *numbers, list("nynyny")]
    rows = [[f"c{j}" for j in range(len(columns))], *zip(*columns, strict=True)]
    text = "\n".join(map(separator.join, rows))
    table = rs.read_table(io.StringIO(text), **options)
    monkeypatch.setattr(sources, "_leaves_numbers_plain", lambda *_: False)
    expected = rs.read_table(io.StringIO(text), **options)
    assert (table, table.schema, table.notes) == (expected, expected.schema, expected.notes)
