"""New rows are read as the fitted columns were, and each of them gets an answer."""

import datetime
import json
import pickle
import sqlite3
import tracemalloc

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import roughsets as rs
from tests.io.test_formats import workbook


@pytest.fixture
def predicted(run, file, tmp_path):
    """Induce rules from one text, and classify another file or text, through the command line."""

    def predict(train, new, *options):
        saved, path = tmp_path / "rules.json", file(new, "new.csv") if isinstance(new, str) else new
        assert run("rules", file(train), "-o", saved, *options)[0] == 0
        code, output, notes = run("predict", saved, path, "--json")
        assert code == 0, notes
        predictions = json.loads(output)["predictions"]
        assert rs.RuleSet.load(saved).predict(path).tolist() == predictions
        return " ".join(predictions)

    return predict


def sheet(path, *columns):
    """Write columns, each of a name, its cells and their number format."""
    with xlsxwriter.Workbook(path) as book:
        page = book.add_worksheet()
        for position, (name, cells, style) in enumerate(columns):
            page.write(0, position, name)
            page.write_column(1, position, cells, book.add_format({"num_format": style}))
    return path


COMMAS = "t;d\n1,5;lo\n2,125;lo\n8,5;hi\n9,25;hi\n"
POINTS = "t,d\n1.5,lo\n2.125,lo\n8.5,hi\n9.25,hi\n"
THOUSANDS = "t;d\n500;lo\n950,5;lo\n2.500;hi\n3.000;hi\n"


@pytest.mark.parametrize(
    ("train", "new", "expected"),
    [
        (COMMAS, "t\n1,125\n2,250\n", "lo lo"),
        (COMMAS, 'id,t\na,"1,125"\nb,"9,250"\n', "lo hi"),
        (COMMAS, "id;t\na;1,125\nb;9,250\n", "lo hi"),
        (COMMAS, "id,t\na,1.125\nb,9.250\n", "lo hi"),
        (COMMAS, "id,t\na,1.5\nb,9.250\n", "lo hi"),
        (POINTS, "id;t\na;1,125\nb;9,25\n", "lo hi"),
        (POINTS, "id;t;u\na;1,125;0,5\nb;9,250;2,5\n", "lo hi"),
        (THOUSANDS, "u,t\n2.5,150.125\n", "lo"),
        (POINTS, "id;t\na;1,125\n", "lo"),
        ("u;" + THOUSANDS.replace("\n", "\n0.5;")[:-4], "u;t\n0.5;2.800\n", "hi"),
        (THOUSANDS, "id,t\na,2.800\nb,600\n", "hi lo"),
        (THOUSANDS, 'id,t\na,"2,800.50"\nb,600\n', "hi lo"),
    ],
)
def test_decimal_marks(predicted, train, new, expected):
    assert predicted(train, new) == expected


def test_a_stated_decimal_mark_holds_for_frames_too(file):
    rules = rs.induce_rules(rs.read_table(file(COMMAS), decimal=","), "modlem")
    assert rules.predict({"t": ["1,125", "2,250"]}).tolist() == ["lo", "lo"]


def test_a_number_that_nothing_settles_is_refused(file):
    rules = rs.induce_rules(
        rs.DecisionTable({"t": [0.5, 2, 900, 2000], "d": list("aabb")}), "modlem"
    )
    with pytest.raises(rs.RoughSetsError, match=r"'1,125' on line 2 could have a decimal mark"):
        rules.predict(file("id;t\na;1,125\n"))


@pytest.mark.parametrize("amounts", [[0.5, 2, 900, 2000], ["0.5", "2", "900", "2,000"]])
def test_a_stray_decimal_mark_does_not_change_the_other_numbers(amounts):
    rules = rs.induce_rules(rs.DecisionTable({"t": amounts, "d": list("aabb")}), "modlem")
    assert rules.predict({"t": ["1,500"]}).tolist() == ["b"]
    with pytest.warns(UserWarning, match="'2,5' on row 2 has the other"):
        assert rules.predict({"t": ["1,500", "2,5"]}).tolist() == ["b", "a"]


PERCENT = "rate,d\n5%,lo\n20%,lo\n35.5%,lo\n80%,hi\n95%,hi\n"


@pytest.mark.parametrize(
    ("cells", "style"),
    [([0.9, 0.07], "0%"), ([0.9, 0.07], "0.0%"), ([90, 7], "0"), ([90, 0.9], '0"%"')],
)
def test_percentages_in_a_sheet(predicted, tmp_path, cells, style):
    assert predicted(PERCENT, sheet(tmp_path / "new.xlsx", ("rate", cells, style))) == "hi lo"


def test_rules_from_shares_take_percentages(file, tmp_path):
    shares, classes = [0.05, 0.2, 0.355, 0.8, 1.5], ["lo", "lo", "lo", "hi", "hi"]
    path = sheet(tmp_path / "train.xlsx", ("rate", shares, "0%"), ("d", classes, "@"))
    assert rs.read_table(path).column("rate").decoded().tolist() == shares
    for table in (rs.read_table(path), rs.DecisionTable({"rate": shares[:4], "d": classes[:4]})):
        rules = rs.induce_rules(table, "modlem")
        assert rules.predict({"rate": ["90%", "7%"]}).tolist() == ["hi", "lo"]


def test_another_unit_is_refused_and_shares_are_doubted(file):
    rules = rs.induce_rules(rs.read_table(file(PERCENT)), "modlem")
    with pytest.raises(rs.RoughSetsError, match="mix the units"):
        rules.predict({"rate": ["$5"]})
    with pytest.warns(UserWarning, match="held percentages"):
        rules.predict({"rate": [0.9, 0.07]})


def test_case_that_was_kept_is_kept(predicted):
    train = "x,d\nCo,metal\nCO,gas\nCO,gas\nFe,metal\nAr,gas\n"
    assert predicted(train, "x\nCo\nCO\nCO\n", "--keep-case") == "metal gas gas"
    assert predicted(train, "x\nFe\nFE\n", "--keep-case") == "metal gas"


@pytest.mark.parametrize("mark", ["NA", "n/a", "-", "?", '""'])
def test_a_column_of_nothing_but_marks(predicted, mark):
    assert predicted("x,d\n1,a\n2,a\n3,a\nNA,b\n", f"x\n{mark}\n") == "b"


def test_a_formats_own_mark_holds_in_other_files(predicted):
    train = "x\td\nd\td\n\tclass\nu\ta\nv\ta\n~\tb\n"
    assert predicted(train, "x\n~\nu\n") == "b a"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("x,n\nHalf,1\nHalf,2\nHalf,3\nTotal,9\n", "a a a b"),
        ("x,n,d\nHalf,1,a\nHalf,2,a\nHalf,3,a\nTotal,9,\n", "a a a b"),
        ("x,n,d\nHalf,1,a\nHalf,2,a\nHalf,3,a\nTotal,6,\n", "a a a"),
        ("x\nHalf\nHalf\nHalf\nTotal\n", "a a a b"),
        ("x\nHalf\n\nTotal\n", "a c b"),
        ('x\n""\nHalf\n""\n', "c a c"),
        ("x,n\nHalf,1\n,\nTotal,1\n", "a c b"),
    ],
)
def test_a_class_for_every_row(predicted, new, expected):
    assert predicted("x,n,d\nHalf,1,a\nHalf,1,a\nTotal,1,b\n?,1,c\n", new) == expected


def test_an_empty_cell_in_a_sheet_of_one_column(predicted, tmp_path):
    path = sheet(tmp_path / "new.xlsx", ("x", [1, None, 2], "0"))
    assert predicted("x,d\n1,a\n2,a\n?,b\n", path) == "a b a"


GLUCOSE = {"glucose": [-999, 80, 90.5, 150, 160, 170], "zip": [1, 2, 30, 400, 5000, 60_000]}


@pytest.mark.parametrize("missing", [[-999], {"glucose": [-999]}, {"glucose": "-999"}])
def test_marks_travel_with_cuts(missing, run, file, tmp_path):
    table = rs.DecisionTable(GLUCOSE | {"d": list("aaabbb")}, missing=missing, symbolic=["zip"])
    rs.find_cuts(table, "width", bins=2).save(saved := tmp_path / "cuts.json")
    cuts, new = rs.Cuts.load(saved), {"glucose": [-999, 100], "zip": [0.5, 7.5]}
    for rows in (new, pd.DataFrame(new), rs.InformationSystem(new)):
        assert cuts.apply(rows).column("glucose").texts("?").tolist() == ["?", "(-inf, 125]"]
    assert cuts.apply(GLUCOSE).continuous == ()
    assert cuts.intervals("glucose", np.array([-999, 100])) == pytest.approx(
        [np.nan, 0], nan_ok=True
    )
    lazy = cuts.apply(rs.LazyTable(pl.LazyFrame(new | {"d": ["a", "b"]})))
    assert lazy.to_native().collect()["glucose"].to_list() == [None, 0]
    path = file("Glucose;v;d\n-999,0;1.10;\n130,5;n/a;a\n")
    for more in ([], ["-d", "d"]):
        assert run("discretize", path, "--apply", saved, "-o", tmp_path / "cut.csv", *more)[0] == 0
        assert (tmp_path / "cut.csv").read_text() == 'Glucose,v,d\n,1.10,\n"(125, inf)",n/a,a\n'


@pytest.mark.parametrize(("fitted", "new"), [("f8", "f4"), ("f4", "f8")])
@pytest.mark.parametrize("symbolic", [None, "all"])
@pytest.mark.parametrize("values", [(0.1, 0.7), (1 / 3, 2 / 3)])
def test_floats_of_another_width(fitted, new, symbolic, values):
    X, y = np.array([*values, values[0]])[:, None], list("aba")
    classifier = rs.RuleClassifier("modlem", symbolic=symbolic).fit(X.astype(fitted), y)
    assert classifier.predict(X.astype(new)).tolist() == y


def test_a_bound_holds_a_float32():
    table = rs.DecisionTable({"x": [0.1, 0.3, 0.7, 0.9], "d": [0, 0, 0, 1]})
    assert rs.Dominance().induce_rules(table).explain({"x": np.float32([0.9])})[0].match == "full"


def test_a_new_code_is_unseen(predicted):
    train = "region,d\n1,a\n1,a\n2,a\n3,b\n"
    assert predicted(train, "region\n999\n3\n", "--symbolic", "region") == "a b"
    assert predicted(train, "region\n999\n3\n") == "b b"


def test_codes_that_lost_their_zeros():
    rules = rs.induce_rules(rs.DecisionTable({"zip": ["007", "012", "012"], "d": list("abb")}))
    assert rules.predict({"zip": [7, 12]}).tolist() == ["a", "b"]


def test_the_user_is_told_where_every_level_is_renamed(run, file, tmp_path):
    frame, new = pd.DataFrame({"sex": ["male", "female"]}), pd.DataFrame({"sex": ["M", "F"]})
    rules = rs.induce_rules(rs.DecisionTable(frame.assign(d=[0, 1])))
    for model in (
        rules,
        *(
            each.fit(frame, [0, 1])
            for each in (rs.RuleClassifier("lem2"), rs.FuzzyRoughClassifier())
        ),
    ):
        with pytest.warns(UserWarning, match="know no value of 'sex'"):
            model.predict(new)
    rules.save(tmp_path / "rules.json")
    assert "know no value" in run("predict", tmp_path / "rules.json", file("sex\nM\nF\n"))[2]


@pytest.mark.parametrize("method", ["lem2", "modlem", "blocks", "all"])
def test_a_short_scale_keeps_its_order(method):
    scores = [1, 2, 3, 4, 5, 6, 7, 9, 10]
    table = rs.DecisionTable({"x": scores, "d": ["hi" if x > 6 else "lo" for x in scores]})
    doses = rs.DecisionTable({"x": [10, 20, 50, 100], "d": ["lo", "mid", "hi", "hi"]})
    taken = rs.DecisionTable({"x": range(1, 11), "d": ["lo"] * 6 + ["hi"] * 4}).take(
        np.array(scores) - 1
    )
    for fitted, new, expected in [
        (table, [8, 9.5, 6.4, -1], ["hi", "hi", "lo", "lo"]),
        (taken, [8, 9.5, 6.4, -1], ["hi", "hi", "lo", "lo"]),
        (doses, [75, 22, 1000], ["hi", "mid", "hi"]),
    ]:
        rules, database = rs.induce_rules(fitted, method), sqlite3.connect(":memory:")
        assert rules.predict({"x": new}).tolist() == expected
        pd.DataFrame({"x": new}).to_sql("t", database)
        assert [each for (each,) in database.execute(f"SELECT {rules.to_sql()} FROM t")] == expected


def test_modlem_puts_a_threshold_on_a_scale():
    table = rs.DecisionTable({"x": [1, 2, 3, 4, 7, 9], "d": list("aaaabb")})
    assert list(map(repr, rs.induce_rules(table, "modlem"))) == [
        "if x <= 5.5 then d = a",
        "if x > 5.5 then d = b",
    ]


DAYS = pd.date_range("2021-01-01", periods=200, freq="2D")
TIMES = {
    "dates": (DAYS, "2021-07-19"),
    "zoned": (DAYS.tz_localize("UTC"), "2021-07-19"),
    "hours": (DAYS + pd.Timedelta(hours=6), "2021-07-19 06:00:00"),
    "durations": (DAYS - DAYS[0], "199 days"),
}


@pytest.mark.parametrize("name", TIMES)
@pytest.mark.long
def test_times_are_ordered(name, tmp_path):
    times, cut = TIMES[name]
    frame = pd.DataFrame({"when": times, "d": ["early"] * 100 + ["late"] * 100})
    new, expected = frame[["when"]] + pd.Timedelta(hours=1), frame["d"].tolist()
    table = rs.DecisionTable(frame)
    cuts, rules = rs.find_cuts(table), rs.induce_rules(table, "modlem")
    assert cuts.labels("when") == (f"(-inf, {cut}]", f"({cut}, inf)")
    assert list(map(repr, rules)) == [
        f"if when <= {cut} then d = early",
        f"if when > {cut} then d = late",
    ]
    assert times[99] in rules[0].conditions["when"]
    assert times[100] not in rules[0].conditions["when"]
    cuts.save(tmp_path / "cuts.json")
    rules.save(tmp_path / "rules.json")
    assert (rs.Cuts.load(tmp_path / "cuts.json"), rs.RuleSet.load(tmp_path / "rules.json")) == (
        cuts,
        rules,
    )
    intervals = cuts.apply(table)
    for each in (
        rules,
        rs.induce_rules(intervals),
        rs.Dominance().induce_rules(rs.DecisionTable(frame, order={"d": ["early", "late"]})),
    ):
        for rows in (frame, frame.astype(str), table):
            assert each.predict(rows).tolist() == expected
    for rows in (new, intervals, intervals.to_pandas()):
        assert rs.induce_rules(intervals).predict(rows).tolist() == expected
    query = f'SELECT {rules.to_sql()} FROM t ORDER BY "when"'
    assert duckdb.from_df(new).query("t", query).fetchall() == list(zip(expected))
    for estimator in (rs.RuleClassifier(), rs.RuleClassifier("lem2"), rs.FuzzyRoughClassifier(3)):
        fitted = pickle.loads(pickle.dumps(estimator.fit(frame[["when"]], frame["d"])))
        assert fitted.predict(new).tolist() == expected
    assert (
        rs.Discretizer().fit(frame[["when"]], frame["d"]).transform(new)["when"].tolist()
        == [0] * 100 + [1] * 100
    )
    assert (
        list(rs.select_attributes(table)) == list(rs.Neighborhood().find_reduct(table)) == ["when"]
    )
    assert "when" in rs.report(table, time_limit=2).html


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d", "%m/%d/%y"]
)
def test_the_fitted_order_of_day_and_month_holds(predicted, form):
    rows = (
        f"{day:{form}},{'early' if day < datetime.datetime(2021, 4, 1) else 'late'}\n"
        for day in DAYS[:90]
    )
    new = "".join(f"{datetime.date(2021, *each):{form}}\n" for each in ((2, 11), (11, 2)))
    train = "when,d\n" + "".join(rows)
    assert (
        predicted(train, "when\n" + new)
        == predicted(train, "when\n2021-02-11\n2021-11-02\n")
        == "early late"
    )


def test_stray_dates_do_not_swap_the_others():
    rules = rs.induce_rules(rs.DecisionTable({"on": ["13/01/2024", "20/07/2024"], "d": list("ab")}))
    new = ["01/06/2024", "02/07/2024"]
    assert rules.predict({"on": new}).tolist() == ["b", "b"]
    for strays, classes in (["01/13/2024"], "a"), (["01/13/2024", "07/30/2024"], "ab"):
        assert rules.predict({"on": strays}).tolist() == list(classes)
        with pytest.warns(UserWarning, match="It is read as before"):
            assert rules.predict({"on": new + strays}).tolist() == ["b", "b", *classes]


def test_dates_that_read_both_ways_are_not_guessed():
    cells = {"when": ["01/02/2021", "02/01/2021", "03/01/2021"], "d": list("abb")}
    assert "could start with the day or with the month" in rs.DecisionTable(cells).notes[0]
    table = rs.DecisionTable(cells, date_format="%d/%m/%Y")
    assert table.column("when").texts("").tolist() == ["2021-02-01", "2021-01-02", "2021-01-03"]
    with pytest.raises(rs.RoughSetsError, match="could start with the day"):
        rs.induce_rules(rs.DecisionTable(table.to_pandas())).predict(cells)


def test_predicting_takes_no_memory_for_each_row_and_class():
    X, y = np.arange(1000)[:, None], [f"c{each:03}" for each in range(1000)]
    classifier, new = rs.RuleClassifier("lem2", symbolic="all").fit(X, y), np.tile(X, (30, 1))
    for predict in (classifier.predict, classifier.rules_.predict):
        predict(X)
        tracemalloc.start()
        predictions = predict(new)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (predictions.tolist(), peak < len(new) * 1000) == (y * 30, True)


@pytest.mark.parametrize(
    "values",
    [
        ["2000-01-01T10:00:00", "2000-01-01T11:00:00"],
        ["2000-01-01T10:00:00+02:00", "2000-01-01T11:00:00+02:00"],
        ["2000-1", "2000-2"],
        ["08:00", "09:30"],
        [datetime.time(8), datetime.time(9, 30)],
    ],
)
def test_sql_on_times_in_text(values):
    frame = pd.DataFrame({"n": [1, 0], "a": values, "d": ["x", "y"]})
    rules = rs.induce_rules(rs.DecisionTable(frame, ignore="n"))
    query = f"SELECT {rules.to_sql()} FROM t ORDER BY n"
    assert duckdb.from_df(frame).query("t", query).fetchall() == [("y",), ("x",)]


def test_rules_read_their_own_intervals_of_clock_times():
    cut = rs.discretize(
        rs.DecisionTable({"at": [f"{h}:30" for h in range(8, 18)], "d": list("aaaaabbbbb")})
    )
    assert rs.induce_rules(cut).predict(cut.to_pandas()).tolist() == list("aaaaabbbbb")


def test_a_word_on_a_scale_is_doubted():
    rules = rs.induce_rules(rs.DecisionTable({"a": [1, 2, 3], "d": list("aab")}))
    with pytest.warns(UserWarning, match="held numbers, and now holds 'one'"):
        rules.predict({"a": ["1", "one"]})


def test_a_file_that_had_no_header_has_none(predicted):
    assert (
        predicted("red,big,lo\nblue,big,hi\nred,small,lo\n" * 4, "red,big\nblue,small\n") == "lo hi"
    )


def test_a_legend_is_not_the_table(predicted, file):
    legend = {"A1": ["Field", "Meaning"], "A2": ["a", "dose"], "A3": ["b", "kind"]}
    path = file(
        workbook(Legend=legend, Data={"A1": ["a", "b"], "A2": [1, "x"], "A3": [9, "x"]}), "new.xlsx"
    )
    assert predicted("a,b,d\n1,x,lo\n9,x,hi\n", path) == "lo hi"
