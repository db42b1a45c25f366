"""Workbooks and delimited files as other programs save them."""

import datetime
import io
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt

import roughsets as rs
from tests.io.test_formats import workbook

CELLS = {"size": ["very big", "it's", "a,b"], "x": [0.5, 2, 3], "d": ["p", "q", "q"]}
ROWS = [list(CELLS), *map(list, zip(*CELLS.values(), strict=True))]
PLAIN = 'size,x,d\nvery big,0.5,p\nit\'s,2,q\n"a,b",3,q\n'


@pytest.mark.parametrize(
    "text",
    [
        "size,x,d\n'very big',0.5,p\n'it\\'s',2,q\n'a,b',3,q\n",
        "'size','x','d'\n'very big',0.5,'p'\n'it''s',2,'q'\n\"a,b\",3,'q'\n",
        PLAIN.replace("\nit", "\n\nSecond site\nsize,x,d\nit"),
        "First site,,\n" + PLAIN.replace("\nit", '\n,,\n"Second, site",,\n,,\nsize,x,d\nit'),
    ],
)
def test_single_quotes_and_captions(file, text):
    table = rs.read_table(file(text))
    assert (table, table._universe.input_rows) == (rs.DecisionTable(CELLS), None)


def test_xls(file):
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(stream)
    assert rs.read_table(file(stream.getvalue())) == rs.DecisionTable(CELLS)


def test_ods(file):
    def cell(value):
        if isinstance(value, str):
            content = f'office:value-type="string"><text:p>{value}</text:p>'
        else:
            content = f'office:value-type="percentage" office:value="{value}">'
        return f"<table:table-cell {content}</table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    table = rs.read_table(file(stream.getvalue()))
    assert (table, table.schema["x"].notation.unit) == (rs.DecisionTable(CELLS), "share")
    assert table.notes[0].startswith("Read as ods")


def test_the_sheet_that_has_the_decision_is_read(file):
    notes = {"A1": ["step", "what to do"], "A2": [1, "Fill in"], "A3": [2, "Send"]}
    path = file(workbook(Instructions=notes, Data={f"A{n}": r for n, r in enumerate(ROWS, 1)}))
    assert rs.read_table(path, "d") == rs.DecisionTable(CELLS)
    assert rs.induce_rules(rs.DecisionTable(CELLS), "modlem").predict(path).tolist() == CELLS["d"]
    with pytest.raises(rs.RoughSetsError, match=r"no column 'z'.*'Instructions' \(not 'Data'\)"):
        rs.read_table(path, "z")


def test_a_further_decision_can_be_named(file):
    header = "@relation r\n@attribute a {u}\n@attribute d {p}\n@attribute e {q}\n@outputs d, e\n"
    assert rs.read_table(file(header + "@data\nu,p,q\n"), "d").classes == {"p": 1}


def test_describe_shows_a_file_whose_last_column_is_continuous(run, file):
    code, output, _ = run("describe", path := file("d,x\na,0.5\nb,1.5\na,2.5\n"))
    assert (code, "no decision" in output, "'x' is continuous" in output) == (0, True, True)
    assert json.loads(run("describe", path, "--json")[1])["conditions"] == ["d", "x"]
    assert run("reduct", path)[0] == 2


def test_parquet_times_need_neither_pandas_nor_a_database_of_zones(tmp_path):
    ticks = [1_600_000_000_000_000_001 + 10**9 * k for k in range(8)]
    columns = {
        zone or "naive": pa.array(ticks, pa.timestamp("ns", zone)) for zone in (None, "Mars/Base")
    }
    columns |= {
        "wait": pa.array(range(1, 8001, 1000), pa.duration("ns")),
        "at": pa.array(range(1, 8001, 1000), pa.time64("ns")),
    }
    pq.write_table(pa.table(columns | {"d": [0, 1] * 4}), tmp_path / "t.parquet")
    script = """
import sys
class NoPandas:
    def find_spec(name, *rest):
        if name in ("pandas", "tzdata", "pytz"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, NoPandas)
import zoneinfo
zoneinfo.reset_tzpath([])
import roughsets as rs
table = rs.read_table(sys.argv[1])
rs.write_table(table, sys.argv[1])
assert rs.read_table(sys.argv[1]) == table
print(len(table.continuous), table.column("Mars/Base").texts("")[0])
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "t.parquet"], capture_output=True, text=True
    )
    first = datetime.datetime.fromtimestamp(1_600_000_000, datetime.UTC)
    assert done.stdout == f"4 {first}\n", done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_FSIZE")
@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "csv.gz"])
def test_a_full_disk_gives_one_line(tmp_path, suffix):
    script = """
import resource, signal, sys
import roughsets as rs
table = rs.DecisionTable({"x": [k**0.5 for k in range(5000)], "d": [0, 1] * 2500})
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    rs.write_table(table, sys.argv[1])
except rs.RoughSetsError as error:
    print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / f"t.{suffix}"], capture_output=True, text=True
    )
    assert ("Cannot write it" in done.stdout, done.stderr, [*tmp_path.iterdir()]) == (True, "", [])
