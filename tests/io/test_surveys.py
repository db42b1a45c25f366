"""Headers of several rows, and the files of statistics packages."""

import csv
import datetime
import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt

import roughsets as rs
from tests.io.test_formats import workbook

RNG = np.random.default_rng(0)
SIZES = RNG.choice(["S", "L"], 40).tolist()
AGES = RNG.integers(18, 80, 40).tolist()
APPLES, PEARS = (RNG.choice([fruit, ""], 40).tolist() for fruit in ("Apple", "Pear"))
BUYS = ["Yes" if size == "S" else "No" for size in SIZES]


def saved(header, *columns):
    text = io.StringIO()
    csv.writer(text).writerows([*header, *zip(*columns, strict=True)])
    return text.getvalue()


@pytest.mark.parametrize(
    "further",
    [
        [["Response", "Open-Ended Response", "Response"]],
        [["", "", "Response"]],
        [["Which size do you wear?", "How old\nare you?", "Would you buy it?"]],
        [["", "years", ""]],
        [["Size?", "Age?", "Buy?"], [f'{{"ImportId":"QID{n}"}}' for n in range(3)]],
        [["Shirt size", "Age at entry", "Bought"], ["text", "number", "text"]],
    ],
)
def test_rows_that_describe_the_columns_belong_to_the_header(file, further):
    header = [["size", "age", "buys"], *further]
    clean = rs.DecisionTable({"size": SIZES, "age": AGES, "buys": BUYS})
    path = file(saved(header, SIZES, AGES, BUYS))
    table = rs.read_table(path)
    assert table == clean
    assert sum("as a part of the header" in note for note in table.notes) == len(further)
    assert rs.induce_rules(clean, "modlem").predict(path).tolist() == BUYS
    rows = [*header, *map(list, zip(SIZES, AGES, BUYS, strict=True))]
    sheet = {f"A{number}": row for number, row in enumerate(rows, 1)}
    assert rs.read_table(file(workbook(Data=sheet))) == clean


@pytest.mark.parametrize(
    "header",
    [
        [["size", "Fruit?", "", "buys"], ["Response", "Apple", "Pear", "Response"]],
        [["size", "Fruit?", "", "buys"], ["", "Apple", "Pear", "Response"]],
        [["size", "Fruit?", "", "buys"], ["", "Apple", "Pear", ""]],
        [["size", "Fruit?", "Fruit?", "buys"], ["", "Apple", "Pear", ""]],
    ],
)
def test_a_question_names_all_the_columns_of_its_answers(file, header):
    cells = {"size": SIZES, "Fruit?: Apple": APPLES, "Fruit?: Pear": PEARS, "buys": BUYS}
    table = rs.read_table(file(saved(header, *cells.values())))
    assert table == rs.DecisionTable(cells)
    one_more = file(saved(header, ["S"], ["Apple"], [""], [""]))
    rules = rs.induce_rules(table, "all", attributes=["size", "Fruit?: Apple"])
    assert rules.predict(one_more).tolist() == ["Yes"]


def test_the_number_of_the_header_keeps_the_next_line_a_row(file):
    path = file(saved([["size", "buys"], ["XL", "Maybe"]], SIZES, BUYS))
    assert (len(rs.read_table(path)), len(rs.read_table(path, header=1))) == (40, 41)


@pytest.mark.parametrize("first", [["XL", "NA", "Yes"], ["XL", 17, "Maybe"], ["", "", "Maybe"]])
def test_an_odd_first_row_is_still_a_row(file, first):
    assert (
        len(rs.read_table(file(saved([["size", "age", "buys"], first], SIZES, AGES, BUYS)))) == 41
    )


def test_a_new_row_of_unseen_values_gets_its_answer(file):
    rules = rs.induce_rules(rs.DecisionTable({"size": SIZES, "fruit": PEARS, "buys": BUYS}), "all")
    path = file(saved([["size", "fruit"], ["XL", "Plum"]], SIZES, [p or "?" for p in PEARS]))
    assert len(rules.predict(path)) == 41


def test_an_engine_reads_the_same_header(file, run):
    header = [["size", "Fruit?", "", "buys"], ["Response", "Apple", "Pear", "Response"]]
    path = file(saved(header, SIZES, APPLES, PEARS, BUYS), "survey.csv")
    _, output, _ = run("describe", path, "--engine", "duckdb", "--json")
    assert ('"objects": 40' in output, "Fruit?: Pear" in output) == (True, True)


def test_a_bare_na_among_quoted_words_is_missing_as_in_r(file, run):
    text = '"","x","n","d"\n"1","p",NA,"a"\n"2",NA,NA,"b"\n"3","q",1,NA\n"4","q",2,"b"\n'
    path = file(text, "from_r.csv")
    clean = rs.DecisionTable({"x": ["p", None, "q"], "n": [None, None, 2], "d": list("abb")})
    assert rs.read_table(path) == clean
    assert '"objects": 3' in run("describe", path, "--engine", "duckdb", "--json")[1]
    for other in text.replace('"', ""), text.replace("1,NA", '1,"NA"'):
        assert rs.read_table(file(other)).classes == {"NA": 1, "a": 1, "b": 2}


def test_a_scale_may_be_mostly_na(file):
    table = rs.read_table(file("n,d\n1.0,a\n2.0,b\n" + "NA,a\n" * 5))
    assert table.column("n").domain.items() == [1, 2]


def test_each_column_that_is_set_aside_has_its_own_cause(file):
    rows = "".join(f"r{n % 2},{n * n},name {n},{n % 2},a\n" for n in range(9))
    notes = " ".join(rs.read_table(file(",LoanNr,who,x,d\n" + rows)).notes)
    for cause in "'index': it is stored as", "'LoanNr': by its name", "'who': nearly every row":
        assert cause in notes


CODED = pd.DataFrame(
    {
        "mood": [3.0, 1, 2, np.nan, 1, 2],
        "region": [2.0, 1, 3, 1, 2, 3],
        "age": [20.0, 35, 99, 41, 57, 63],
        "town": ["Århus", "", "Ry", "Ry", "Århus", "Ry"],
        "seen": [datetime.date(2020, 1, day) for day in range(1, 7)],
        "buys": [0.0, 1, 1, 0, 0, 1],
    }
)
LABELS = {
    "mood": {1: "poor", 2: "fair", 3: "good"},
    "region": {1: "West", 2: "Other", 3: "Other"},
    "age": {99: "Refused"},
    "buys": {0: "no", 1: "yes"},
}


@pytest.mark.parametrize(
    ("write", "options"),
    [
        (pyreadstat.write_sav, {}),
        (pyreadstat.write_sav, {"compress": True}),
        (pyreadstat.write_dta, {}),
        (pyreadstat.write_dta, {"version": 10}),
    ],
)
def test_spss_and_stata_with_their_labels(tmp_path, write, options):
    frame = CODED.replace("Århus", "Vejle") if options.get("version") else CODED
    write(frame, path := str(tmp_path / "t"), variable_value_labels=LABELS, **options)
    table = rs.read_table(path)
    labelled = {
        "mood": ["good", "poor", "fair", None, "poor", "fair"],
        "region": ["2 Other", "West", "3 Other", "West", "2 Other", "3 Other"],
        "buys": ["no", "yes", "yes", "no", "no", "yes"],
    }
    assert table == rs.DecisionTable(frame.assign(**labelled))
    mood, region = (table.column(name).domain for name in ("mood", "region"))
    assert (mood.items(), mood.ordered, region.ordered) == (["poor", "fair", "good"], True, False)
    assert any("99 = Refused" in note for note in table.notes)


def test_what_spss_declares_as_missing_or_ordinal(tmp_path):
    declared = {"missing_ranges": {"age": [99]}, "variable_measure": {"region": "ordinal"}}
    pyreadstat.write_sav(
        CODED, path := str(tmp_path / "t"), variable_value_labels=LABELS, **declared
    )
    table = rs.read_table(path)
    assert table.column("age").decoded().tolist() == [20, 35, None, 41, 57, 63]
    assert table.column("region").domain.ordered


def test_sas_transport_and_a_file_that_is_cut_short(tmp_path, file):
    frame = CODED.drop(columns="town")
    pyreadstat.write_xport(frame, str(path := tmp_path / "t"))
    assert rs.read_table(path) == rs.DecisionTable(frame)
    pyreadstat.write_sav(frame, str(path))
    with pytest.raises(rs.RoughSetsError, match="cannot be read as sav"):
        rs.read_table(file(path.read_bytes()[:-60]))


@pytest.mark.parametrize("kind", ["{'?',a}", "string"])
@pytest.mark.parametrize("rows", ["'?',p\n?,q\na,r\n", "{0 '?',1 p}\n{0 ?,1 q}\n{0 a,1 r}\n"])
def test_a_question_mark_in_quotes_is_a_value_in_arff(file, tmp_path, kind, rows):
    header = f"@relation r\n@attribute x {kind}\n@attribute d {{p,q,r}}\n@data\n"
    table = rs.read_table(file(header + rows))
    for suffix in "arff", "parquet":
        rs.write_table(table, tmp_path / f"t.{suffix}")
        for each in table, rs.read_table(tmp_path / f"t.{suffix}"):
            assert each.column("x").decoded().tolist() == ["?", None, "a"]


def test_a_first_row_that_comes_again_is_an_object(file):
    rows = ["very dark red,quite large,not at all", *["blue,small,no", "green,tiny,yes"] * 12] * 2
    assert len(rs.read_table(file("\n".join(["colour,size,d", *rows])))) == 50


@pytest.mark.parametrize(
    ("header", "second"),
    [
        ("Age,Sales,,Profit,,Left\n,2022,2023,2022,2023,", "Profit: 2023"),
        ("Age,Sales,,,,Left\n,2020,2021,2022,2023,", "Sales: 2023"),
    ],
)
def test_merged_headings_over_years(file, header, second):
    rows = [f"{20 + n},{1900 + n},{n},{2000 + n},{3 * n},{'yn'[n % 2]}" for n in range(30)]
    table = rs.read_table(file("\n".join([header, *rows])))
    assert (len(table), table.decision, table.conditions[::4]) == (30, "Left", ("Age", second))


@pytest.mark.parametrize(
    ("start", "name"),
    [('[{"a": 1, "d": 2}]', "JSON"), ('{"a":1,"d":2}\n' * 9, "JSON"), ("ARROW1\0\0", "Feather")],
)
def test_other_formats_are_named(file, start, name):
    with pytest.raises(rs.RoughSetsError, match=f"in the {name} format"):
        rs.read_table(file(start))


def test_merged_headings_over_years_in_a_workbook(tmp_path):
    sheet = (book := xlwt.Workbook()).add_sheet("sales")
    merged = {"Age": (1, 0, 0), "Sales": (0, 1, 2), "Profit": (0, 3, 4), "Left": (1, 5, 5)}
    for name, ends in merged.items():
        sheet.write_merge(0, *ends, name)
    for column in range(1, 5):
        sheet.write(1, column, 2023 - column % 2)
    for n in range(30):
        for column, cell in enumerate([20 + n, 1900 + n, n, 2000 + n, 3 * n, "yn"[n % 2]]):
            sheet.write(n + 2, column, cell)
    book.save(tmp_path / "t.xls")
    table = rs.read_table(tmp_path / "t.xls")
    assert (len(table), table.decision, table.conditions[:2]) == (
        30,
        "Left",
        ("Age", "Sales: 2022"),
    )
