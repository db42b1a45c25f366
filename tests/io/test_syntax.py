"""Each format with a header reads as the parser of its own tool reads it."""

import csv
import json

import pytest

import roughsets as rs
from tests.io.samples import ARFF_HEADER, SAMPLES


def cells(table):
    return {column.name: column.texts("?").tolist() for column in table._columns()}


def test_the_forms_that_the_tools_were_given(corpus):
    expected = json.loads((corpus / "forms/expected.json").read_text())
    assert len(expected) == 16
    for name, answer in expected.items():
        table = rs.read_table(corpus / "forms" / name)
        found = {"conditions": list(table.conditions), "decision": table.decision}
        found |= {"classes": table.classes, "missing": table.to_dict()["missing"]}
        assert found == answer, name
        assert not any("does not declare" in note for note in table.notes), name


def arff(rows, a="{x,y}", n="numeric", d="{p,q}"):
    return f"@relation r\n@attribute a {a}\n@attribute n {n}\n@attribute d {d}\n@data\n{rows}"


def rses(rows, header="TABLE t\nATTRIBUTES 3\na symbolic\nn numeric 0\nd symbolic\nOBJECTS 2\n"):
    return header + rows


def rseslib(rows, header="a nominal\nn numeric\nd nominal, decision\n"):
    return f"\\beginheader\n{header}\\endheader\n{rows}"


ROWS = "x,1,p\ny,2,q\n"
PLAIN = {"a": ["x", "y"], "n": ["1", "2"], "d": ["p", "q"]}
ISF = "**ATTRIBUTES\n+ a: [x, y]\n+ n: (integer)\n+ d: [p, q]\ndecision: d\n**EXAMPLES\n"


@pytest.mark.parametrize(
    "text",
    [
        arff("x 1 p\ny\t2  q\n"),
        arff("x,1 p\n'y' 2,,q,\n"),
        arff("x,1,p%it's a note, {2}\ny,2,'q'%'\n"),
        arff(ROWS, a="{x y}% or {z}", n="real%note", d="{'p' \"q\"} {0.5}"),
        arff("{1 1}\n{0 y 1 2,2,q}\n", a="{x y}", d="{p\tq}"),
        arff("{1 1} % sparse\ny 2 q\n"),
        arff(ROWS).replace("@data\n", "@data "),
        arff("'\\170',1,p\ny,2,q\n"),
        arff(ROWS, a="", n="integer [1, 2]"),
        "# one\n$ two\n% three\n" + rses("# four\nx 1 p\n$ five\ny 2 q\n"),
        rses("x, 1, p\n'y',2\tq,\n"),
        rses(
            ROWS, "TABLE t\nattributes 3\n# c\na, symbolic\nn numeric -1\nd symbolic x\nobjects 2\n"
        ),
        rseslib(ROWS, 'a C NOM {"x" "y"}\nn nu\nMISSING_VALUE *\nd no,dec\n'),
        rseslib("x, 1, p.\ny, 2, q."),
        rseslib("x 1 p\ny 2 q\n").replace("header", ""),
        rseslib("x 1 a,b p\ny 2 c q\n", "a nom\nn num\nk s\nd d nom\n"),
        'a,"n",d\nx y,continuous,p q\n,"unit=m,\\ s",class\n' + ROWS,
        "a;n;d\ndiscrete;c;d\n;;\n" + ROWS.replace(",", ";"),
        "a,C#n,i#k,cD#d\nx,1,0,p\ny,2,0,q\n",
        "a\tn\td\nd\tc\td\nlabel=two words\t\tclass\n" + ROWS.replace(",", "\t"),
        ISF + ROWS + "** End\n",
        ISF.replace("+ d:", "+ k: (omit)\n+ d:") + "x 1 0 p\ny 2 0 q\n",
    ],
)
def test_other_ways_to_write_one_table(file, text):
    table = rs.read_table(file(text))
    assert (cells(table), table.decision) == (PLAIN, "d")
    assert not any("does not declare" in note for note in table.notes)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (arff("'u, v' 1 p\n'5%' 2 q%c\n", a="{'u, v' '5%'}"), ["u, v", "5%"]),
        (arff("very high,1,p\nlow,2,q\n", a="{very high, low}"), ["very high", "low"]),
        (arff("50%,1,p\n<5% off,2,q % c\n", a="{50%, <5% off}"), ["50%", "<5% off"]),
        (arff("it's,1,p%c\nx',2,q\n", a="{it's,x'}"), ["it's", "x'"]),
        (arff("<NULL>,1,p\nx,2,q\n"), ["?", "x"]),
        (rses("nUlL 1 p\nMissing 2 q\n"), ["?", "?"]),
        (rses('"u, v",1,p\n"C:\\new" 2 q\n'), ["u, v", "C:\\new"]),
        (rses("(1,2] 1 p\n(2,3] 2 q\n"), ["(1,2]", "(2,3]"]),
        (rseslib("x,1,p\n*,2,q\n", "Missing_Value -, *\na nom\nn num\nd d nom\n"), ["x", "?"]),
    ],
)
def test_values_that_look_like_syntax(file, text, values):
    table = rs.read_table(file(text))
    assert cells(table) == PLAIN | {"a": values}
    assert not any("does not declare" in note for note in table.notes)


@pytest.mark.parametrize(
    "row", ["x,1,p {2}", "x,1,'p'{ 1e-3 }", "x 1 p {.5} % c", "{1 1} {2}", "{1 1},{2},"]
)
def test_a_weight_is_refused_wherever_it_stands(file, row):
    with pytest.raises(rs.RoughSetsError, match="Line 7 gives its row a weight"):
        rs.read_table(file(arff(f"y,2,q\n{row}\n")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (arff("x 1 p\ny 2\n"), "Line 7 has 2 cells"),
        (arff("{1 1}\ny,2\n"), "Line 7 has 2 cells"),
        (arff("{1 1}\n{0 y, 2}\n"), "Line 7 has '2' in place of"),
        (arff("{1 1}\n{1 1, 1 2}\n"), "Line 7 gives one column two values"),
        (arff("{1 1}\n\n{1 big}\n"), "'big' on line 8"),
        (arff(ROWS, a="relational"), "Line 2 declares a relational attribute"),
        (arff(ROWS).replace("@data", "@inputs a, nn\n@data"), "Did you mean 'n'"),
        (rses("x, 1, p\ny, , q\n"), "Line 8 has 2 cells"),
        (rseslib(ROWS, "a n\nn num\nd d nom\n"), "Line 2 should be a name"),
        ("+1 1:0.5 3:-1e-2\n-1\n-1 2:1 # c\n", "libsvm"),
        ("# ranking\n3 qid:1 1:1 2:0\n2 qid:1 1:0 2:1\n", "libsvm"),
    ],
)
def test_faults_are_named(file, text, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.read_table(file(text))


@pytest.mark.parametrize(
    "text",
    [
        "C#,C#developer,d\n1,2,p\n3,4,q\n",
        "a,b,d\nc,d,c\nc,,c\nd,d,d\n",
        "kind,name\ntext,Ann Lee\n\ntext,Bo Li\ntime,Bo Li\n",
        "1 10:30 yes\n2 11:45 no\n",
    ],
)
def test_plain_rows_are_not_taken_for_a_format(file, text):
    assert rs.read_table(file(text)).notes[0].startswith("Read as csv")


@pytest.mark.parametrize(
    ("lists", "conditions", "decision"),
    [
        ("@inputs n, d", ("n", "d"), "a"),
        ("@inputs d", ("d",), "n"),
        ("@outputs a, d", ("n",), "d"),
        ("@inputs n\n@outputs a", ("n",), "a"),
        ("@inputs a, n, d", ("a", "n"), "d"),
    ],
)
def test_the_lists_of_keel(file, lists, conditions, decision):
    table = rs.read_table(file(arff(ROWS).replace("@data", f"{lists}\n@data")))
    assert (table.conditions, table.decision) == (conditions, decision)


@pytest.mark.parametrize(
    "text",
    [
        "cD#a,n,cD#d\n" + ROWS,
        rseslib(ROWS, "a d nom\nn num\nd d nom\n"),
        ISF.replace("[x, y]", "[x, y], decision") + ROWS,
    ],
)
def test_a_second_decision_is_no_condition(file, text):
    table = rs.read_table(file(text))
    assert (table.conditions, table.decision) == (("n",), "d")


def test_orange_fills_short_rows_and_names_unnamed_columns(file):
    table = rs.read_table(file("d\t\tb\nd\td\td\nclass\np\tu\tx\nq\tv\nq\n"))
    assert cells(table) == {"Feature 1": ["u", "v", "?"], "b": ["x", "?", "?"], "d": list("pqq")}


def test_dates_are_left_for_the_typing(file):
    rows = "2020-01-01,1,p\n2020-01-02,2,q\n"
    for text in (arff(rows, a="date yyyy-MM-dd"), "a,n,d\ntime,c,d\n,,class\n" + rows):
        path = file(text)
        raw = rs.io.reading._read_raw(path, None, rs.io.raw.Hints())
        assert raw.declarations[0].kind == "attribute"


def test_named_examples_of_isf(file):
    table = rs.read_table(file(ISF + "case_1: x, 1, p\ncase_2: y, 2, q\n**END\n"))
    assert (table.conditions, table.concept("q").labels) == (("a", "n"), ("case_2",))


def test_a_header_of_rseslib_beside_the_rows(file):
    header = file("missing_value *\na nom\nn num\nd d nom\n", "t.hdr")
    assert cells(rs.read_table(file(ROWS, "t.trn"))) == PLAIN
    with pytest.raises(rs.RoughSetsError, match="Open the data file"):
        rs.read_table(header)


NAMES = "p, q.\na: x, y.\nn: continuous.\n"


@pytest.mark.parametrize(
    ("names", "rows", "values"),
    [
        ("p,q. a: x,y. n:\n continuous.| end", ROWS, ["x", "y"]),
        (NAMES, "x,1,p. | note\ny,2,q.", ["x", "y"]),
        (NAMES, "x,1,\np\ny\n2,q\n", ["x", "y"]),
        (NAMES, "x,1,p. y,2,q.\n", ["x", "y"]),
        (NAMES.replace("x, y", r"u\,v, w\|\."), "u\\,v,1,p.\nw\\|\\.,2,q\n", ["u,v", "w|."]),
        (NAMES.replace("x, y", "u  v, St. Paul"), "u v,1,p\nSt.  Paul,2,q\n", ["u v", "St. Paul"]),
    ],
)
def test_the_grammar_of_c45(file, names, rows, values):
    file(names, "t.names")
    table = rs.read_table(file(rows, "t.data"))
    assert cells(table) == {"a": values, "n": ["1", "2"], "class": ["p", "q"]}
    assert not any("does not declare" in note for note in table.notes)


def test_a_header_beside_the_rows_may_be_named_in_capitals(file):
    file(NAMES, "T.NAMES")
    assert rs.read_table(file(ROWS, "T.DATA")).conditions == ("a", "n")


def test_short_rows_of_c45_do_not_shift_the_rest(file):
    file(NAMES, "t.names")
    with pytest.raises(rs.RoughSetsError, match="Line 1 has 2 cells"):
        rs.read_table(file("x,p\ny,q\nx,p\n", "t.data"))


@pytest.mark.parametrize("header", ["a,n,d\n", ARFF_HEADER + "@data\n"])
def test_a_very_long_quoted_cell(file, header, request):
    limit, long = 2**17, "a, b " * 40_000 + "c"
    before = csv.field_size_limit(limit)  # importing Dask raises it
    request.addfinalizer(lambda: csv.field_size_limit(before))
    table = rs.read_table(file(f'{header}"{long}",1,yes,\nred,2,no\n'))
    assert table._columns()[0].decoded().tolist() == [long, "red"]
    assert csv.field_size_limit() == limit < len(long)


@pytest.mark.parametrize("name", ["keel", "rses"])
def test_plain_rows_reach_arrow_without_a_copy(file, monkeypatch, name):
    text = SAMPLES[name].replace("  ", " ")
    monkeypatch.delattr(rs.io.text.Text, "rest")
    assert len(rs.read_table(file(text))) == 4
