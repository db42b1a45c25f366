"""A value keeps its type, its order and its exact worth, and no guess takes an attribute away."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.io import arff
from sklearn.datasets import load_diabetes

import roughsets as rs
from tests.io.test_formats import workbook


def from_text(cells, **options):
    return rs.read_table(io.StringIO("x;d\n" + "".join(f"{x};y\n" for x in cells)), **options)


def from_frame(cells, **options):
    return rs.DecisionTable({"x": cells, "d": ["y"] * len(cells)}, **options)


@pytest.mark.parametrize("read", [from_text, from_frame])
@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (["€ 1.200", "€ 950"], ",", [1200, 950]),
        (["1.659 €", "1.7 €"], ".", [1.659, 1.7]),
        (["1.659 €", "1.7 €"], None, [1.659, 1.7]),
        (["1.659 €", "1,7 €"], None, [1659, 1.7]),
        (["$1,200", "-$5.50", "($7)"], None, [1200, -5.5, -7]),
        (["1,125%", "2%"], ",", [1.125, 2]),
        (["−0.5", "Infinity", "1e3"], None, [-0.5, np.inf, 1000]),
        (["1,5", "2,125", "1 000"], None, [1.5, 2.125, 1000]),
    ],
)
def test_amounts(read, cells, decimal, expected):
    assert read(cells, decimal=decimal).column("x").decoded().tolist() == expected


@pytest.mark.parametrize("read", [from_text, from_frame])
def test_euros_that_read_both_ways_are_refused(read):
    with pytest.raises(rs.RoughSetsError, match="decimal="):
        read(["1.659 €", "1.709 €", "2 €"])


@pytest.mark.parametrize("read", [from_text, from_frame])
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2020-01-31", "n/a"], ["2020-01-31", "?"]),
        (
            ["2020-01-31T10:00:00.123456789", "2020-02-01"],
            ["2020-01-31 10:00:00.123456", "2020-02-01 00:00:00"],
        ),
        (
            ["2020-01-31 10:00+02:00", "2020-02-01T00:00Z"],
            ["2020-01-31 08:00:00+00:00", "2020-02-01 00:00:00+00:00"],
        ),
        (["1/31/2020 3:04 PM", "2/1/2020 9:00 AM"], ["2020-01-31 15:04:00", "2020-02-01 09:00:00"]),
        (["March 5, 2020", "Jan 31, 2020"], ["2020-03-05", "2020-01-31"]),
        (["0 days 02:00:00", "-1 days +23:00:00"], ["2:00:00", "-1 day, 23:00:00"]),
        (["26:00", "P1DT30M"], ["1 day, 2:00:00", "1 day, 0:30:00"]),
    ],
)
def test_times_in_text(read, cells, expected):
    column = read(cells).column("x")
    assert (column.texts("?").tolist(), column.domain.ordered) == (expected, True)


@pytest.mark.parametrize(
    "cells",
    [
        ["2020-13-45", "2020-01-01"],
        ["1.2.10", "1.3.1"],
        ["10-20", "20-30"],
        ["13/01/45", "13/01/95"],
        ["2000-1", "2000-2"],
        ["2020-01-31", "open"],
    ],
)
def test_what_only_resembles_times_stays_as_written(cells):
    assert from_text(cells).column("x").decoded().tolist() == cells


@pytest.mark.parametrize("decimal", [None, ","])
def test_numbers_in_a_sheet_stay_what_they_are(file, decimal):
    rows = [
        ["x", "t", "mixed", "d"],
        [1.125, "1,5", 1.125, "a"],
        [2, "2,5", "2,5", "a"],
        [1.125, "1,5", "n/a", "b"],
        [3, "2,5", 4, "b"],
    ]
    table = rs.read_table(
        file(workbook(Data={f"A{n}": row for n, row in enumerate(rows, 1)})), decimal=decimal
    )
    assert [table.column(name).texts("?").tolist() for name in table.conditions] == [
        ["1.125", "2.0", "1.125", "3.0"],
        ["1.5", "2.5", "1.5", "2.5"],
        ["1.125", "2.5", "?", "4.0"],
    ]


@pytest.mark.parametrize("values", [[10**17, 10**17 + 1], ["0.1000000000000000001", "0.1"]])
def test_decimals_that_floats_would_merge(values):
    cells = {"x": list(map(Decimal, values)), "d": ["a", "b"]}
    for frame in (cells, pd.DataFrame(cells), pl.DataFrame(cells), pa.table(cells)):
        assert rs.DecisionTable(frame).column("x").decoded().tolist() == cells["x"]


def test_intervals_of_gaps_and_lists():
    cuts = rs.Cuts({"x": [1.5], "day": [datetime.date(2020, 1, 5)]})
    for values in (
        [1, np.nan, 2],
        np.array([1, np.nan, 2]),
        pd.Series([1, None, 2], dtype="Int64"),
    ):
        assert cuts.intervals("x", values) == pytest.approx([0, np.nan, 1], nan_ok=True)
    assert cuts.intervals("day", ["2020-01-05", "2020-01-06"]).tolist() == [0, 1]
    with pytest.raises(rs.RoughSetsError, match="numbers, where dates are expected"):
        cuts.intervals("day", [43835])


def test_a_label_holds_its_values():
    values = np.append(np.random.default_rng(0).normal(12345, 1, 500), 12345.61)
    labels = rs.Cuts({"x": [12345.645, *values[:50]]}).apply({"x": values}).column("x").decoded()
    for value, label in zip(values, labels, strict=True):
        low, high = map(float, label[1:-1].split(", "))
        assert low < value <= high


def test_features_by_mask_and_by_label():
    X = np.array([[0, 0, 0, 0], [1, 1, 1, 1]])

    def kept(X, **options):
        return rs.ReductSelector(tolerance=0, **options).fit(X, [0, 1]).get_support(True).tolist()

    assert kept(X, required=[False, False, True, False]) == kept(X, required=[2]) == [2]
    assert kept(pd.DataFrame(X, columns=[1, 2, 3, 4]), forbidden=[1, 2]) == [2]
    for wrong in ([True, False], [4]):
        with pytest.raises(rs.RoughSetsError):
            kept(X, required=wrong)


def test_marks_for_one_column(run, file):
    cells = {"glucose": [0, 90, 100], "children": [0, 1, 2], "d": list("aab")}
    table = rs.DecisionTable(cells, missing={"glucose": [0]})
    assert [each.domain.has_missing for each in table._columns()] == [True, False, False]
    path = file(pd.DataFrame(cells).to_csv(index=False))
    assert "1 missing cell in 'glucose'" in run("describe", path, "--missing", "glucose=0")[1]
    with pytest.raises(rs.RoughSetsError, match="Did you mean 'glucose'"):
        rs.DecisionTable(cells, missing={"glucos": [0]})


def test_a_star_is_missing_among_numbers_and_noted_among_words():
    assert from_text(["1", "*", "2"]).column("x").missing_marks().tolist() == ["*"]
    assert "'*' is a value, but Incomplete" in from_text(["u", "*", "v"]).notes[1]


def test_frames_from_other_loaders():
    text = "@relation r\n@attribute a {u,v}\n@attribute d {p,q}\n@data\nu,p\n?,q\nv,q\n"
    frame = pd.DataFrame(arff.loadarff(io.StringIO(text))[0])
    assert rs.DecisionTable(frame) == rs.read_table(io.StringIO(text))
    assert rs.RuleClassifier("lem2").fit(frame[["a"]], frame["d"]).predict(
        frame[["a"]]
    ).tolist() == [
        b"p",
        b"q",
        b"q",
    ]
    months = pd.DataFrame({"month": pd.period_range("2020-01", periods=9, freq="M")})
    assert rs.InformationSystem(months).continuous == ("month",)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("other", [[2**60 + 1, 2**60] * 4, [datetime.datetime(2020, 1, 1, 5)] * 8])
def test_a_column_that_passes_through_keeps_its_values(make, other):
    X, y = make({"x": np.arange(8) / 2, "other": other}), list("aaaabbbb")
    for transformer in (rs.Discretizer(), rs.ReductSelector(tolerance=0, required=["other", "x"])):
        assert list(transformer.fit_transform(X, y)["other"]) == other


@pytest.mark.parametrize("name", ["dose", "price_index", "copy_number", "customer_id"])
def test_no_rule_looks_at_the_order_of_the_rows(name):
    frame = pd.DataFrame({name: range(10, 610, 10), "u": [0, 1] * 30, "d": [0] * 30 + [1] * 30})
    for rows in (frame, frame.sample(frac=1, random_state=0)):
        assert (name in rs.DecisionTable(rows).conditions) == (name != "customer_id")
        X = rows[[name, "u"]]
        assert rs.RuleClassifier().fit(X, rows["d"]).rules_.attributes == (name,)


@pytest.mark.long
def test_whole_numbers_that_are_each_rare_are_no_classes():
    X, y = load_diabetes(return_X_y=True)
    prices = 500 * np.random.default_rng(0).integers(100, 1100, len(X))
    for target in (y, y.astype(int), prices):
        for fit in (
            rs.DecisionTable.from_arrays,
            rs.RuleClassifier().fit,
            rs.ReductSelector(tolerance=0).fit,
        ):
            with pytest.raises(rs.RoughSetsError, match="is continuous"):
                fit(X, target)
    for target in (
        np.arange(len(X)) // 2,
        np.random.default_rng(0).integers(0, 999, len(X)),
        np.arange(len(X)) // 10 * 7,
        pd.Categorical(prices),
    ):
        assert len(rs.RuleClassifier().fit(X[:, :1], target).classes_) == len(set(target))


def test_a_header_whose_names_are_values_too(file):
    rows = [
        "smoker,married,m,sick",
        "nonsmoker,single,f,healthy",
        "smoker,single,f,healthy",
        "nonsmoker,married,m,sick",
    ] * 2
    assert rs.read_table(file("\n".join(["smoker,married,sex,sick", *rows]))).decision == "sick"
    assert len(rs.read_table(file("\n".join(rows)))) == 8


@pytest.mark.parametrize("read", [from_text, from_frame])
def test_versions_that_merge_are_reported(read):
    assert any("'3.1 = 3.10'" in note for note in read(["3.1", "3.10", "3.2"]).notes)


def test_types_are_judged_on_the_rows_that_have_a_decision():
    table = rs.DecisionTable({"x": ["1.5", "2.5", "3.5", "see above"], "d": ["a", "b", "a", None]})
    assert table.continuous == ("x",)


def test_nullable_labels_keep_their_type():
    y = pd.Series([True, False], dtype="boolean")
    assert rs.RuleClassifier().fit([[0], [1]], y).classes_.dtype == bool


def test_decimal_commas_in_parquet(tmp_path):
    pd.DataFrame({"x": ["0,5", "1,5", "2,5"], "d": list("aab")}).to_parquet(tmp_path / "t")
    assert rs.read_table(tmp_path / "t").continuous == ("x",)


def test_apostrophes_in_two_cells_are_no_quotes(file):
    table = rs.read_table(file("decade,style,d\n'80s,rockin',p\n'90s,pop,r\n"))
    assert table.column("style").decoded().tolist() == ["rockin'", "pop"]


def test_years_of_birth_in_two_digits_do_not_land_in_the_future():
    table = rs.InformationSystem({"born": [f"31/01/{year}" for year in range(45, 65)] * 3})
    assert [date.year for date in table.column("born").domain.items()] == [*range(1945, 1965)]


def test_whole_numbers_that_thin_out_are_a_measurement_and_even_ones_are_classes():
    rng = np.random.default_rng(0)
    incomes = rng.lognormal(4.8, 0.55, 4000).astype(int).clip(6, 950)
    with pytest.raises(rs.RoughSetsError, match="is continuous"):
        rs.DecisionTable({"a": incomes % 2, "income": incomes})
    codes = rng.integers(0, 900, 1000)
    assert len(rs.DecisionTable({"a": codes % 2, "code": codes}).classes) == len(set(codes))
