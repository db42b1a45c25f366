import gzip
import io

import pytest

import roughsets as rs

ROWS = [
    ["colour", "price", "code", "sold"],
    ["red", "1250.5", "007", "yes"],
    ["blue", "99", "7", "no"],
    ["red", "3.25", "007", "no"],
    ["None", "?", "12", "yes"],
    ["blue", "99", "12", "yes"],
]
CLEAN = "".join(",".join(row) + "\n" for row in ROWS)
SEMICOLONS = CLEAN.replace(",", ";")
EXPECTED = rs.DecisionTable(
    {
        "colour": ["red", "blue", "red", "None", "blue"],
        "price": [1250.5, 99, 3.25, None, 99],
        "code": ["007", "7", "007", "12", "12"],
        "sold": ["yes", "no", "no", "yes", "yes"],
    }
)


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


AS_SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": each_line(lambda line: "".join(f"{cell:>9}" for cell in line.split(","))),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands dots": SEMICOLONS.replace(".", ",").replace("1250", "1.250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"'),
    "thousands spaces": SEMICOLONS.replace(".", ",").replace("1250", "1\u202f250"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "title": "Sales, spring\n\n" + CLEAN,
    "padded title": "Sales,,,\nExported,today,,\n,,,\n" + CLEAN,
    "group names": "Item,,Shop,\n" + CLEAN,
    "blank rows": "\n\n" + CLEAN.replace("no\n", "no\n\n  \n,,,\n") + ",,,\n",
    "blank column": each_line(lambda line: line.replace(",", ",,", 1)),
    "not at A1": ",,,,,\n" + each_line(lambda line: ",," + line),
    "trailing separator": each_line(lambda line: line + ","),
    "trailing on rows only": CLEAN.replace("yes\n", "yes,\n").replace("no\n", "no,\n"),
    "trailing on some rows": CLEAN.replace("no\n", "no,,\n"),
    "trailing on the header only": CLEAN.replace("sold", "sold,"),
    "remark beside": each_line(lambda line: line + ",,").replace("no,,", "no,,check this", 1),
    "padded": CLEAN.replace(",", " ,  "),
    "quoted after spaces": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "quoted names": CLEAN.replace("colour", "'colour'"),
    "1 beside 1.0": CLEAN.replace("99", "99.0", 1),
    "usual marks": CLEAN.replace("?", "N/A"),
    "dash": CLEAN.replace("?", "-"),
    "case": CLEAN.replace("yes", "YES", 1),
    "fixed-width padding": CLEAN.replace("blue", "blue\0", 1),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "pandas index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "row names of R": "".join(
        f"r{i}," * bool(i) + f"{line}\n" for i, line in enumerate(CLEAN.splitlines())
    ),
    "source line": CLEAN + "\nSource: our shop\n",
    "total": CLEAN + "Total,1451.75,,\n",
    "summary below": CLEAN + ",,,\n,,,\nclass,count,rows,share\nyes,3,5,0.6\nno,2,5,0.4\n",
    "side table": "".join(
        f"{line},,{side}\n"
        for line, side in zip(
            CLEAN.splitlines(), ["k,v", "a,1", "b,2", "c,3", ",", ","], strict=True
        )
    ),
    "full title": "Sales,by,Bob,2020-01-01\n\n" + CLEAN,
    "comment": "# exported, by, me, today\n" + CLEAN,
    "currency": CLEAN.replace("1250.5", '"$1,250.50"')
    .replace("99", "$99")
    .replace("3.25", "$3.25"),
    "euros": SEMICOLONS.replace("1250.5", "1.250,50 €")
    .replace("99", "99 €")
    .replace("3.25", "3,25 €"),
    "percent": CLEAN.replace(".5", ".5%").replace("99", "99%").replace(".25", ".25%"),
    "header again": CLEAN.replace("None", CLEAN.splitlines()[0] + "\nNone"),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_as_people_save_it(file, name):
    assert rs.read_table(file(AS_SAVED[name])) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "Qualität", "für Käufer", "schön"]),
        ("cp1251", ["погода", "решение", "солнечно", "играть в теннис"]),
        ("gbk", ["天气", "是否打球", "晴天", "不打球"]),
        ("utf-8", ["é", "d", "✓", "ß"]),
    ],
)
def test_encodings(file, encoding, words):
    table = rs.read_table(
        file((f"{words[0]},{words[1]}\n" + f"{words[2]},{words[3]}\n" * 6).encode(encoding))
    )
    assert table == rs.DecisionTable({words[0]: [words[2]] * 6, words[1]: [words[3]] * 6})


def test_an_accent_after_the_first_megabyte(file):
    table = rs.read_table(file("a,d\n" + "tea,y\n" * 200_000 + "café,n\n"))
    assert table.column("a").domain.values.tolist() == ["café", "tea"]


def test_streams_and_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(AS_SAVED["gzip"])))
    assert rs.read_table("-") == rs.read_table(io.BytesIO(CLEAN.encode())) == EXPECTED


def test_headerless(file):
    table = rs.read_table(file(CLEAN.partition("\n")[2]))
    assert (len(table), table.conditions, table.decision) == (5, ("c1", "c2", "c3"), "c4")
    assert "no header" in table.notes[0]


@pytest.mark.parametrize(
    "text", ["a,b,d\nx,y,z\n", "a,d\na,y\nb,n\n", "name,2019,2020,2021,d\nx,1,2,3,y\nz,4,5,6,n\n"]
)
def test_small_files_have_a_header(file, text):
    assert rs.read_table(file(text)).decision == "d"


def test_every_guess_has_an_override(file):
    text = "junk;1\n1;2\n1,234;Yes\n2,345;yes\n3,456;yes\n".encode("utf-16-le")
    table = rs.read_table(
        file(text),
        format="csv",
        encoding="utf-16-le",
        separator=";",
        header=2,
        decimal=",",
        merge_case=False,
    )
    assert table.to_pandas().to_dict("list") == {
        "1": [1.234, 2.345, 3.456],
        "2": ["Yes", "yes", "yes"],
    }
    assert len(rs.read_table(file(CLEAN), header=False, symbolic="all")) == 6


def test_case(file):
    table = rs.read_table(file("Gene, Sick \na,yes\nA,Yes\na,Yes\nA,no\n"), " sick")
    assert (table.classes, len(table.indiscernibility())) == ({"Yes": 3, "no": 1}, 2)
    assert "'Yes = yes'" in table.notes[1]


def test_words_among_a_few_codes_are_named_and_kept(file):
    table = rs.read_table(file("doors,kids,d\n2,1,y\n3,none,n\n4,2,y\n5more,1,n\n"))
    assert table.to_dict()["missing"] == 0
    assert "'5more' on line 5" in table.notes[1]


def test_long_digits_stay_apart(file):
    table = rs.read_table(file("a,d\n123456789012345678,y\n123456789012345679,n\n"))
    assert len(table.positive_region()) == 2


@pytest.mark.parametrize("label", ["{}", '"{}"'])
def test_wide_files(file, label):
    header = ",".join(f"g{j}" for j in range(3000))
    rows = [",".join(str((i * j) % 7 / 4) for j in range(3000)) for i in range(5)]
    table = rs.read_table(
        file(
            "\n".join(
                [header + ",d", *(f"{row},{label.format(i % 2)}" for i, row in enumerate(rows))]
            )
        )
    )
    assert table._codes.shape == (3000, 5)
    assert table.column("g2999").decoded().tolist() == [i * 2999 % 7 / 4 for i in range(5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b,d\n", "no rows"),
        ("a,a,d\nx,y,z\n", "named 'a'"),
        ("a,b,d\nx,y,z,w\n", "Line 2 has 4 cells"),
        (CLEAN + "\nred,1,2,yes,extra\n", "Line 8 has 5 cells, where the table has 4"),
        (CLEAN + "red,1\n", "Line 7 has 2 cells"),
        ("a,d\n" + "x,y\n" * 200 + 'x,"y\n' + "x,y\n" * 5, "Line 202 has a quote"),
        (CLEAN.replace("?", "about 5"), "'price' holds numbers, but also 'about 5' on line 5"),
        ('a,b,d\n"x\ny",0.5,y\n\nx,1.5,y\nx,2.5,n\nx,oops,n\n', "'oops' on line 7"),
        ("a;d\n1,234;y\n567;n\n", "'1,234' on line 2 could have a decimal mark.*decimal="),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
        ("a,d\ncafé,né".encode()[:-1], "not in utf-8"),
        ("a,d,remarks\n" + "x,y,\n" * 9 + "x,n,check\n", "'remarks' is missing in all but 1 row"),
        (bytes(range(256)) * 9, "no format"),
    ],
)
def test_errors_name_the_file_and_the_cause(file, text, message):
    with pytest.raises(rs.RoughSetsError, match=rf"table\.txt: .*{message}"):
        rs.read_table(file(text))


def test_no_such_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(rs.RoughSetsError, match="Cannot read"):
            rs.read_table(path)


def test_wide_rows_with_gaps_and_faults(file):
    header = ",".join(f"g{j}" for j in range(1200)) + ",d\n"
    rows = ["," * 1200 + "y\n", "a," * 1200 + "n\n"] * 60
    assert rs.read_table(file(header + "\n".join(rows)), header=True).to_dict()["missing"] == 72_000
    with pytest.raises(rs.RoughSetsError, match="Line 122 has 1,200 cells"):
        rs.read_table(file(header + "".join(rows) + rows[0][1:] + "," + rows[0]), header=True)


def test_long_columns_in_which_most_values_differ(file):
    values = [i * 7919 % 150_001 / 8 for i in range(160_000)]
    table = rs.read_table(file("x,name,d\n" + "".join(f"{x},n{x},{x > 9}\n" for x in values)))
    assert (table.column("x").decoded().tolist(), table.set_aside) == (values, ("name",))


def test_slabs_join_without_a_seam(file, monkeypatch):
    monkeypatch.setattr("roughsets.io.rows._FEWEST_BYTES_A_BLOCK", 1)
    monkeypatch.setattr("roughsets.io.rows._BLOCKS_A_SLAB", 1)
    values = [i % (3 if i < 3000 else 999) for i in range(9000)]
    path = file("x,d\n" + "".join(f"{x},y\n" for x in values) + "\n" * 9000)
    assert rs.read_table(path).column("x").decoded().tolist() == values


@pytest.mark.parametrize("header", ["400,410,420,430,class", "1,2,3,4,class", ",0,1,2,3"])
def test_names_that_are_numbers(file, header):
    rows = "".join(f"{i % 5},{i % 3 + 1},{i % 4},{i % 2 + 3},{i % 2}\n" for i in range(20))
    table = rs.read_table(file(f"{header}\n{rows}"))
    assert table.classes == {0: 10, 1: 10}


def test_cells_that_tick_by_their_columns_name(file):
    items = "abcdefgh"
    rows = (
        ",".join([*(c * (i >> j & 1) for j, c in enumerate(items)), "yn"[i % 2]])
        for i in range(255)
    )
    assert len(rs.read_table(file("\n".join([",".join([*items, "buyer"]), *rows])))) == 255


def test_sparse_columns_after_a_blank_one_stay(file):
    text = "d,a,,rash,cough\n" + "yes,u,,x,\nyes,u,,,x\nno,u,,,\nno,u,,,\nno,u,,,\n" * 2
    assert rs.read_table(file(text), "d").conditions == ("a", "rash", "cough")
    assert "k" in rs.read_table(file(AS_SAVED["side table"]), "sold", symbolic=["v"]).conditions


def test_a_last_class_after_a_blank_line_stays(file):
    assert len(rs.read_table(file("x,d\n1,a\n2,a\n1,a\n\n3,b\n\n1e3,c\n"))) == 5


@pytest.mark.parametrize(
    ("values", "options"), [(["3.1", "3.10"], {"symbolic": "all"}), (["AA", "Aa", "aa"], {})]
)
def test_spellings_that_matter_stay_apart(file, values, options):
    table = rs.read_table(file("v,d\n" + "".join(f"{v},x\n" for v in values * 3)), **options)
    assert table.column("v").domain.values.tolist() == values


def test_negative_amounts_in_brackets(file):
    table = rs.read_table(file("profit,d\n1.50,y\n(12.30),n\n4.25,y\n7.00,y\n(0.10),n\n"))
    assert table.column("profit").decoded().tolist() == [1.5, -12.3, 4.25, 7, -0.1]


def test_a_stream_in_the_wrong_encoding():
    with pytest.raises(rs.RoughSetsError, match="binary mode"):
        rs.read_table(io.TextIOWrapper(io.BytesIO(b"a,d\ncaf\xe9,y\n"), "utf-8"))
