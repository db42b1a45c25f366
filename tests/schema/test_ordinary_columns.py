"""Bands, identifiers, short dates and Arrow's types, as real tables hold them."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import roughsets as rs


def table_of(values, name="x", **options):
    cells = {"other": [0, 1] * len(values), name: [*values, *values]}
    return rs.InformationSystem(cells, **options)


@pytest.mark.parametrize(
    "bands",
    [
        ["95-99", "100-104", "735-739"],
        ["Under 18", "18 to 24", "25–64", "65+"],
        ["Less than $9,999", "$10,000 - $24,999", "$25,000 to $99,999", "$100,000 or more"],
        ["< 1 year", "1 year", "2 years", "10+ years"],
        ["(-inf, -2.5]", "(-2.5, 3]", "(3, 10]", "(10, inf)"],
        ["0,5-1,5", "1,5-10", "> 10"],
        ["<5k", "5k-20k", "20k-100k"],
        ["< 15k", "15-25k", "> 25k"],
        ["1960-64", "1965-69", "1970-74"],
        ["00-04", "05-09", "10-14"],
        ["0", "1-2", "3-10", "more than 10"],
        ["5%-10%", "10%-20%", "over 20%"],
    ],
)
def test_bands_are_ordered(bands):
    domain = table_of(bands[::-1]).column("x").domain
    assert (domain.items(), domain.ordered) == (bands, True)
    assert not table_of(bands, symbolic=["x"]).column("x").domain.ordered


@pytest.mark.parametrize(
    "values",
    [
        ["2-1", "0-3", "1-1"],
        ["1-5", "3-8", "9-12"],
        ["A1", "A2", "A3"],
        ["1-2 days", "3-4 miles", "5-6 months"],
        ["1-2", "3-4", "5-6", "Refused"],
    ],
)
def test_other_texts_with_numbers_are_not(values):
    assert not table_of(values).column("x").domain.ordered


def test_a_usual_mark_among_bands_is_missing():
    decoded = table_of(["1-2", "n/a", "3-4", "5+"]).column("x").decoded()
    assert decoded[:4].tolist() == ["1-2", None, "3-4", "5+"]


def test_many_bands_give_the_evidence_that_their_order_gives():
    rng = np.random.default_rng(0)
    lows = 660 + 5 * rng.integers(0, 38, 600)
    cells = {"fico": [f"{n}-{n + 4}" for n in lows], "bad": lows + rng.normal(0, 150, 600) < 750}
    order = {"fico": [f"{n}-{n + 4}" for n in range(660, 850, 5)]}
    guessed, stated = (
        rs.select_attributes(rs.DecisionTable(cells, order=o)) for o in (None, order)
    )
    assert (list(guessed), guessed.scores) == (["fico"], stated.scores)


def test_grades_get_a_hint_until_they_have_an_order():
    grades = ["Strongly disagree", "Disagree", "Agree", "Strongly agree", "No opinion"]
    assert "--order" in table_of(grades).notes[0]
    assert (
        table_of(grades, order={"x": grades}).notes == table_of(["red", "low", "tan"]).notes == ()
    )


@pytest.mark.parametrize(
    ("name", "is_identifier"),
    [
        *[(n, True) for n in ("LoanNr", "MRN", "loannr", "Claim #", "BankAccountNumber", "SEQN")],
        *[
            (n, False)
            for n in ("income", "casino", "paid", "temp_index", "Reynolds number", "loan")
        ],
    ],
)
def test_different_numbers_under_the_name_of_an_identifier(name, is_identifier):
    table = rs.InformationSystem({"x": [0, 1] * 10, name: [n**3 + 1000 for n in range(20)]})
    assert (name in table.set_aside) == is_identifier


def test_a_letter_among_numbers_that_are_named_as_an_identifier_is_no_mistake():
    rows = "".join(f"{number},{n % 2},a\n" for n, number in enumerate([*range(50, 90), "15A"]))
    assert rs.read_table(io.StringIO("ID,x,d\n" + rows)).set_aside == ("ID",)


def test_rising_years_are_a_header():
    rows = "1940,1945,1950,1955,1960\n" + "2200,44,59,73,1\n10,1500,29,36,0\n" * 3
    assert rs.read_table(io.StringIO(rows)).decision == "1960"


@pytest.mark.parametrize("form", ["%d%b%y", "%d%b%Y", "%d%b%Y:%H:%M:%S", "%m/%d/%y", "%d.%m.%y"])
@pytest.mark.parametrize("years", [(1920, 1975), (1939, 2004), (1975, 2030)])
def test_dates_of_sas_and_two_digit_years(tmp_path, form, years):
    dates = [datetime.date(year, 3, 16) for year in range(*years)] * 2
    texts = [date.strftime(form).upper() for date in dates]
    table = rs.DecisionTable({"born": texts, "old": [date < dates[9] for date in dates]})
    assert table.column("born").decoded().tolist() == dates
    rs.induce_rules(table, "modlem").save(tmp_path / "rules.json")
    rules = rs.RuleSet.load(tmp_path / "rules.json")
    assert [rules.predict({"born": [texts[row]]})[0] for row in (0, 8, 9, -1)] == [1, 1, 0, 0]


def test_years_that_go_all_round_the_century_have_no_order():
    table = table_of([f"16MAR{year:02}" for year in range(100)])
    assert (table.schema["x"].kind, "four digits" in table.notes[0]) == ("symbolic", True)


def test_no_days_are_a_duration():
    table = rs.read_table(io.StringIO("wait,d\n0 days,a\n0 days,b\n"), continuous=["wait"])
    assert table.column("wait").domain.items() == [datetime.timedelta(0)]


@pytest.mark.parametrize(
    "route", ["arrow", "pandas on arrow", "numpy_nullable", "polars", "read_table"]
)
def test_a_parquet_file_is_the_same_by_every_route(tmp_path, route):
    cells = {
        "grade": pd.Categorical(["lo", "hi", None, "lo"], ["lo", "mid", "hi"], ordered=True),
        "count": pd.array([1, None, 3, 1], "Int64"),
        "wait": pd.to_timedelta([1, 2, None, 4], unit="D"),
        "at": pd.to_datetime(["2020-01-01 10:00"] * 4).tz_localize("Europe/Oslo"),
        "flag": pd.array([True, None, False, True], "boolean"),
        "d": list("abab"),
    }
    frame = pd.DataFrame(cells, index=[7, 3, 90, 12])
    frame.to_parquet(path := tmp_path / "t.parquet")
    read = {
        "arrow": pa.parquet.read_table,
        "pandas on arrow": lambda path: pd.read_parquet(path, dtype_backend="pyarrow"),
        "numpy_nullable": lambda path: pd.read_parquet(path, dtype_backend="numpy_nullable"),
        "polars": pl.read_parquet,
    }
    table = rs.DecisionTable(read[route](path)) if route in read else rs.read_table(path)
    assert table == rs.DecisionTable(frame)
    assert table.concept("a").labels == (7, 90)
    assert route == "polars" or table.column("grade").domain.items() == ["lo", "hi"]


@pytest.mark.skipif(int(pa.__version__.split(".")[0]) < 19, reason="Arrow has them from 19 on")
@pytest.mark.parametrize("kind", ["decimal32", "decimal64"])
def test_narrow_decimals(kind):
    array = pa.array([Decimal("1.25"), None, Decimal("-3.5")], getattr(pa, kind)(5, 2))
    for frame in pa.table({"x": array}), pd.DataFrame({"x": pd.arrays.ArrowExtensionArray(array)}):
        assert rs.InformationSystem(frame) == rs.InformationSystem({"x": [1.25, None, -3.5]})


@pytest.mark.parametrize("method", ["optimal", "joint"])
@pytest.mark.parametrize("empty", [[""] * 40, pd.array([None] * 40, "string")])
def test_an_empty_text_column_has_no_groups(method, empty):
    table = rs.DecisionTable(pd.DataFrame({"e": empty, "x": ["p", "q"] * 20, "d": [0, 1] * 20}))
    cuts = rs.find_cuts(table, method, group=True)
    assert (cuts.grouped, len(cuts.apply(table))) == (("x",), 40)


@pytest.mark.parametrize(
    "form", ["{} cm", "{}\u00a0cm", "{}kg", "USD {}", "{} hours", "{} km/h", "{},5 °C"]
)
def test_a_word_may_be_the_unit(form):
    sizes = np.arange(100, 160)
    cells = {"x": [*map(form.format, sizes), "n/a"], "d": [*(sizes > 130), False]}
    table = rs.DecisionTable(cells)
    assert table.column("x").domain.items() == list(sizes + 0.5 * ("," in form))
    rules = rs.induce_rules(table, "modlem")
    assert rules.predict({"x": [form.format(99), form.format(900), "170"]}).tolist() == [0, 1, 1]
    with pytest.raises(rs.RoughSetsError, match="'5 miles'"):
        rules.predict({"x": ["5 miles"]})


@pytest.mark.parametrize("form", ["Store {}", "{}A", "{} Main Street"])
def test_other_words_beside_numbers_are_no_unit(form):
    assert not table_of(list(map(form.format, range(1, 30)))).continuous


def test_a_word_among_amounts_is_named():
    table = table_of([*(f"{n} cm" for n in range(150, 170)), "tall"])
    assert any("beside amounts it holds words, such as 'tall'" in note for note in table.notes)


def test_a_stopwatch_shows_hours_only_when_it_needs_them():
    seconds = np.arange(2900, 4300, 50)
    texts = [str(datetime.timedelta(seconds=int(each))).removeprefix("0:") for each in seconds]
    table = rs.DecisionTable({"time": texts, "fast": seconds < 3300})
    assert [each.seconds for each in table.column("time").decoded().tolist()] == seconds.tolist()
    new = {"time": ["41:00", "59:00"]}
    assert rs.induce_rules(table, "modlem").predict(new).tolist() == [True, False]
    (clock, *_) = table_of(["09:30", "10:15:30", "11:00"]).column("x").decoded().tolist()
    assert clock == datetime.timedelta(hours=9.5)


@pytest.mark.parametrize("form", ["%b-%y", "%m/%Y", "%A, %B %d, %Y", "%Y-%m-%d %H:%M:%S UTC"])
def test_dates_as_exports_write_them(form):
    dates = [datetime.date(2000 + n, n % 12 + 1, 1) for n in range(20)]
    assert table_of([each.strftime(form) for each in dates]).column("x").domain.items() == dates


def test_dates_in_an_unknown_form_get_a_hint():
    table = table_of([f"Sat Jan {day} 16:18:07 +0000 2017" for day in range(10, 20)])
    assert any("date_format=" in note for note in table.notes)


@pytest.mark.parametrize(
    "bands",
    [
        ["$100K-$500K", "$500K-$1M", "$1M-$5M", "$5-10M"],
        ["<30 min", "1-2 hours", "3-6 months", "6 months to 1 year", "2+ years"],
    ],
)
def test_bands_in_units_of_different_size(bands):
    domain = table_of(bands[::-1]).column("x").domain
    assert (domain.ordered, domain.items()) == (True, bands)


def test_arrows_views_of_text_in_pandas():
    views = pa.table({"x": pa.array(list("abab"), pa.string_view()), "d": list("ynyn")})
    frame = views.to_pandas(types_mapper=pd.ArrowDtype)
    assert rs.DecisionTable(frame) == rs.DecisionTable(views.to_pydict())
