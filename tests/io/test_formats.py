import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import roughsets as rs
from tests.io.samples import ARFF_HEADER, SAMPLES, rows

CELLS = [["red", "blue", "?", "red"], ["1.5", "2.5", "3.5", "?"], ["yes", "no", "no", "yes"]]


def cells(table):
    return [column.texts("?").tolist() for column in table._columns()]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "save", [str, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))]
)
def test_the_format_is_told_from_the_content(file, name, save):
    table = rs.read_table(file(save(SAMPLES[name])))
    assert (cells(table), table.continuous, table.decision) == (CELLS, ("size",), "d")
    assert table.notes[0].startswith(f"Read as {name.split()[0]},")


def test_headers_that_lie_beside_the_rows(file):
    file("| comment\nyes, no.\n\ncolour: red,\n  blue.\nsize: continuous\n", "c.names")
    file("colour conditional, nominal\nsize conditional, numeric\nd decision, nominal\n", "r.hdr")
    file("1. Title: A prose description, as most are\n", "prose.names")
    for name, format in [("c.data", "c45"), ("r.trn", "rseslib"), ("prose.data", "csv")]:
        table = rs.read_table(file(rows(","), name))
        assert cells(table) == CELLS
        assert table.notes[0].startswith(f"Read as {format}")


def test_what_a_header_declares_is_kept(file):
    table = rs.read_table(file(SAMPLES["isf"]))
    domain = table.column("the colour").domain
    assert (domain.values.tolist(), domain.ordered) == (["red", "blue"], True)
    assert table.preferences == {"size": "cost", "d": "gain"}
    lers = rs.read_table(file("< a d >\n[ a d ]\n* y\n? ?\n- y\n-1 n\n? n\n"))
    assert lers.column("a").missing_marks().tolist() == ["*", "-", "?"]
    declared = "@relation t\n@attribute id integer\n@attribute v {yes,YES,1,1.0}\n"
    declared += "@attribute d {a,b}\n@data\n"
    arff = rs.read_table(file(declared + "1,yes,a\n2,YES,a\n3,1,b\n4,1.0,b\n5,1,b\n"))
    assert (arff.continuous, len(arff.indiscernibility("v"))) == (("id",), 4)


def workbook(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for name, content in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in content.items():
                sheet.write_row(place, row)
    return stream.getvalue()


def test_a_sheet_as_people_make_it(file):
    data = {
        "B1": ["Stock"],
        "C3": ["colour", "size", "d"],
        "C4": ["red", 1.5, "yes", None, "mean", 2.5],
    }
    data |= {"C5": ["blue", 2.5, "no"], "C7": [None, "3.5", "no"], "C8": ["red", None, "yes"]}
    path = file(workbook(Empty={}, Data=data, Other={"A1": ["a", "d"], "A2": [1, 2]}))
    assert cells(rs.read_table(path)) == CELLS
    assert (
        cells(rs.read_table(path, sheet="Other"))
        == cells(rs.read_table(path, sheet=2))
        == [["1"], ["2"]]
    )
    with pytest.raises(rs.RoughSetsError, match="Did you mean 'Data'"):
        rs.read_table(path, sheet="Dta")


def test_parquet_from_pandas(tmp_path):
    frame = pd.DataFrame(
        {"colour": ["red", "blue", None, "Red "], "size": [1.5, 2.5, 3.5, None], "d": CELLS[2]}
    )
    frame.set_axis(list("pqrs")).to_parquet(tmp_path / "t")
    table = rs.read_table(tmp_path / "t")
    assert table.concept("no").labels == ("q", "r")
    assert cells(table)[1:] == [["Red", "blue", "?", "Red"], *CELLS[1:]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAMPLES["arff"].replace("size real", "size"), "Line 4 should be @attribute"),
        (SAMPLES["arff"].replace("3.5", "big"), "'big' on line 10"),
        (SAMPLES["arff sparse"].replace("{1 ?}", "{3 ?}"), "Line 9 has '3 \\?'"),
        (SAMPLES["rses"].replace("OBJECTS 4", "OBJECTS 5"), "Line 7 says 5 objects, but 4"),
        (SAMPLES["lers"] + "red 1\n", "Line 9 starts an object with 2"),
        (SAMPLES["isf"].replace("2.5\t", ""), "Line 12 has 2 cells"),
        (ARFF_HEADER, "@data"),
        ("**ATTRIBUTES\n**EXAMPLES\nx, y\n", "declares no attributes"),
    ],
)
def test_faults_are_placed(file, text, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.read_table(file(text))


def test_real_files(corpus):
    expected = json.loads((corpus / "files/expected.json").read_text())
    del expected["_about"]
    for name, answer in expected.items():
        path, classes = corpus / "files" / name, answer["class_counts"]
        options = {}
        if classes is None:
            with pytest.raises(rs.RoughSetsError, match="is continuous"):
                rs.read_table(path)
            options = {"symbolic": [answer["decision"]["name"]]}
        table = rs.read_table(path, **options)
        found = table.to_dict()
        assert (len(table), len(table.conditions)) == (
            answer["rows"],
            answer["condition_attributes"],
        ), name
        assert table.decision == (answer["decision"]["name"] or table.decision), name
        assert (
            found["classes"] == classes
            or len(found["classes"]) == answer["numeric_decision"]["distinct"]
        ), name
        assert (found["missing"], found["missing_marks"]) == (
            answer["missing_cells"],
            answer["missing_marks"],
        ), name
        assert found["preferences"] == answer.get("preferences", {}), name
        assert found["set_aside"] == [
            each.replace("#", "c") for each in [answer["id_column"]] if each
        ], name
        numeric = [each.replace("#", "c") for each in answer["numeric_attributes"]]
        assert all(table.column(each).domain.is_numeric for each in numeric), name
        assert set(table.continuous) <= set(numeric), name


def mangled(data, rng):
    data = bytearray(data)
    match rng.integers(4):
        case 0:
            del data[rng.integers(len(data)) :]
        case 1:
            lines = data.split(b"\n")
            i, j = rng.integers(len(lines), size=2)
            lines[i], lines[j] = lines[j], lines[i]
            data = b"\n".join(lines)
        case 2:
            data[rng.integers(len(data))] = rng.integers(256)
        case 3:
            for place in rng.integers(len(data), size=3):
                data[place : place + rng.integers(2)] = bytes(
                    [rng.choice(list(b"\"',;\t\n {}[]?0-e.\\"))]
                )
    return bytes(data)


def seeds(folder):
    table = rs.read_table(io.StringIO(SAMPLES["isf"]))
    for suffix in ("csv", "csv.gz", "xlsx", "parquet"):
        rs.write_table(table, folder / f"t.{suffix}")
        yield (folder / f"t.{suffix}").read_bytes()
    yield from (text.encode() for text in (*SAMPLES.values(), rows(), rows(";").replace(".", ",")))


def test_a_mangled_file_gives_a_table_or_our_error(tmp_path):
    rng, refused = np.random.default_rng(0), 0
    for data in seeds(tmp_path):
        for _ in range(100):
            try:
                assert len(rs.read_table(io.BytesIO(mangled(data, rng)))) > 0
            except rs.RoughSetsError:
                refused += 1
    assert 0 < refused < 1400


def far_corner():
    stream, source = io.BytesIO(), zipfile.ZipFile(io.BytesIO(workbook(A={"A1": [1], "B2": [2]})))
    with zipfile.ZipFile(stream, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b'r="B2"', b'r="XFD1048576"'))
    return stream.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA")
@pytest.mark.long
def test_inputs_past_the_limits_are_refused_within_little_memory(file):
    sparse = "@relation t\n" + "".join(f"@attribute a{j} real\n" for j in range(20_000)) + "@data\n"
    bombs = [
        "TABLE t\nATTRIBUTES 999999999999\n",
        "a," * 1_100_000 + "d\n" + "1," * 1_100_000 + "1\n",
        sparse + "{}\n" * 100_000,
        gzip.compress(b"0" * 2**24) * 200,
        far_corner(),
    ]
    script = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
import roughsets as rs
for path in sys.argv[1:]:
    try:
        rs.read_table(path)
    except rs.RoughSetsError as error:
        print(error)
"""
    paths = [file(bomb, str(number)) for number, bomb in enumerate(bombs)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script, *paths], capture_output=True, text=True, env=environment
    )
    assert done.stdout.count("which is the limit") == len(bombs), done.stderr


def test_arff_comments_and_weights(file):
    header = "@relation r\n@attribute a {x,'5 %'}\n@attribute d {p,q}\n@data\n"
    table = rs.read_table(file(header + "x,p % the first\n'5 %',q\n"))
    assert table == rs.DecisionTable({"a": ["x", "5 %"], "d": ["p", "q"]})
    with pytest.raises(rs.RoughSetsError, match="Line 6 gives its row a weight"):
        rs.read_table(file(header + "x,p\nx,q,{2}\n"))


def test_a_hidden_sheet_and_merged_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        hidden, sheet = book.add_worksheet(), book.add_worksheet()
        for row in range(3):
            hidden.write_row(row, 0, ["list", "of choices"])
        sheet.activate()
        hidden.hide()
        sheet.write_row(0, 0, ["region", "sold"])
        sheet.merge_range("A2:A3", "north")
        sheet.merge_range("A4:A5", "south")
        sheet.write_column(1, 1, list("yynn"))
    expected = {"region": ["north", "north", "south", "south"], "sold": list("yynn")}
    assert rs.read_table(tmp_path / "book.xlsx") == rs.DecisionTable(expected)
