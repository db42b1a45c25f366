"""SQL gives what Python gives, on real databases. `.ci/servers` starts PostgreSQL and MariaDB."""

import datetime
import os
import sqlite3
from contextlib import nullcontext

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sqlglot

import roughsets as rs

pytestmark = pytest.mark.long

TYPES = {
    "double": "DOUBLE PRECISION",
    "float": "FLOAT(24)",
    "int64": "BIGINT",
    "string": "TEXT",
    "bool": "BOOLEAN",
    "date32[day]": "DATE",
    "timestamp[us]": "TIMESTAMP(6)",
}


def setting(name):
    return os.environ.get(name) or pytest.skip(f"{name} names no server: see .ci/servers")


def through_cursor(cursor, mark, quote, has_nan):
    def cell(value):
        if isinstance(value, datetime.date) and mark == "?":
            return value.isoformat()
        return value if has_nan or value == value else None

    def select(cells, expression):
        names = [quote + name.replace(quote, 2 * quote) + quote for name in cells.column_names]
        columns = map("{} {}".format, names, [TYPES[str(each)] for each in cells.schema.types])
        cursor.execute("DROP TABLE IF EXISTS cases")
        cursor.execute(f"CREATE TABLE cases ({', '.join(columns)})")
        rows = [tuple(map(cell, row.values())) for row in cells.to_pylist()]
        cursor.executemany(f"INSERT INTO cases VALUES ({', '.join([mark] * len(names))})", rows)
        cursor.execute(f"SELECT {expression} FROM cases ORDER BY id")
        return cursor.fetchall()

    return select


def on_sqlite(request):
    return through_cursor(sqlite3.connect(":memory:").cursor(), "?", '"', has_nan=False)


def on_postgres(request):
    import psycopg

    options = "-c DateStyle=SQL,DMY -c statement_timeout=30s"  # a date's text is day first
    server = {"host": setting("ROUGHSETS_POSTGRES"), "user": "tester", "dbname": "postgres"}
    connection = psycopg.connect(**server, options=options)
    request.addfinalizer(connection.close)
    connection.execute(f"CREATE SCHEMA s{os.getpid()}; SET search_path TO s{os.getpid()}")
    return through_cursor(connection.cursor(), "%s", '"', has_nan=True)


def on_mysql(request):
    import pymysql

    connection = pymysql.connect(unix_socket=setting("ROUGHSETS_MARIADB"), user="root")
    request.addfinalizer(connection.close)
    connection.query(f"CREATE OR REPLACE DATABASE d{os.getpid()}")
    connection.select_db(f"d{os.getpid()}")
    return through_cursor(connection.cursor(), "%s", "`", has_nan=False)


def on_duckdb(request):
    return lambda cases, sql: duckdb.sql(f"SELECT {sql} FROM cases ORDER BY id").fetchall()


def on_spark(request):
    session = request.getfixturevalue("spark")

    def select(cells, expression):
        session.createDataFrame(cells).createOrReplaceTempView("cases")
        return session.sql(f"SELECT {expression} FROM cases ORDER BY id").collect()

    return select


PORTABLE = [(name, None) for name in ("sqlite", "duckdb", "postgres")]
OWN = [(name, name) for name in ("sqlite", "duckdb", "postgres", "mysql")]
ON_SPARK = pytest.param(("spark", "spark"), marks=pytest.mark.spark)


@pytest.fixture(params=[*PORTABLE, *OWN, ON_SPARK], ids=str)
def database(request):
    """Return a function that selects from some cells by what an object's method writes."""
    name, dialect = request.param
    select = globals()[f"on_{name}"](request)

    def columns(cells, to_sql, **options):
        cases = cells.append_column("id", pa.array(range(len(cells))))
        return [
            list(each)
            for each in zip(*select(cases, to_sql(dialect=dialect, **options)), strict=True)
        ]

    return columns


WORDS = ["a", "A", "é", "e", "it's", "back\\slash", "50%", "Big Town"]


def cases(seed, n_classes, count=900, *, is_new=False):
    """Columns of every type. New ones also have gaps, nan, other spellings and unseen values."""
    rng = np.random.default_rng(seed)
    x, word = rng.integers(-30, 30, count) / 10, rng.integers(0, len(WORDS), count)
    flag, day, is_code = (
        rng.random(count) < 0.5,
        rng.integers(0, 400, count),
        rng.random(count) < 0.1,
    )
    step = rng.integers(0, 4, count)
    score = x * ~is_code - 3 * is_code + 3 * (word % 2) + 2 * flag + day / 100 + step
    classes = pd.qcut(score + rng.normal(size=count), n_classes, labels=False)
    texts = np.array(WORDS, object)[word]
    if is_new:
        x = np.where(rng.random(count) < 0.05, np.nan, rng.integers(-60, 60, count) / 20)
        texts[:4] = " big TOWN", "unseen", "?", " A "

    def column(values, kind=None):
        return pa.array(values, kind, mask=(rng.random(count) < 0.05) & is_new, from_pandas=False)

    return pa.table(
        {
            "x": column(np.where(is_code, -999.9, x).astype(np.float32)),
            'odd "name`': column(texts, pa.string()),
            "flag": column(flag),
            "day": column(np.datetime64("2020-01-01") + day),
            "select": column(step),
            "class": np.array(["lo", "mid's", "hi"])[classes],
        }
    )


def rules_of(method, n_classes):
    known = cases(0, n_classes)
    order = {"class": ["lo", "mid's", "hi"][:n_classes]}
    table = rs.DecisionTable(known, order=order)
    if method == "monotone":
        model = rs.Dominance(nominal=['odd "name`'])
        return rs.induce_rules(
            table, "concise", model=model, attributes=[n for n in table.conditions if n != "day"]
        )
    if method == "scorecard":  # with no date, so that DuckDB takes its quick way
        table = table.select([name for name in table.conditions if name != "day"])
        return rs.induce_rules(table, method, special=[-999.9])
    if method == "lem2":
        cut = rs.discretize(table, "optimal", special=[-999.9], group=True, bins=3)
        return rs.induce_rules(cut, method, kind="majority", max_rules=12)
    return rs.induce_rules(table, method)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("method", ["concise", "scorecard", "monotone", "lem2"])
def test_decisions_and_probabilities(database, method, n_classes):
    rules, new = rules_of(method, n_classes), cases(1, n_classes, 300, is_new=True)
    assert database(new, rules.to_sql) == [rules.predict(new).tolist()]
    (chances,) = database(new, rules.to_sql, probability_of="lo")
    assert list(map(float, chances)) == pytest.approx(rules.predict_proba(new)[:, 0], abs=1e-7)
    wary = rules.with_costs(dict(zip(rules.classes, [5, 1, 2], strict=False)), defer=0.3)
    for deferring in wary, rules.certified(cases(2, n_classes), 0.6 if method == "lem2" else 0.93):
        decisions = deferring.decide(new).tolist()
        assert len(set(decisions)) > 1
        assert database(new, deferring.to_sql) == [decisions]


def test_rows_that_differ_in_case_alone_get_their_own_answers(database):
    cells = {"word": ["a", "A", "é", "e"] * 50, "d": list("yynn" * 10 + "ynyn" * 40)}
    rules = rs.induce_rules(rs.DecisionTable(cells), "concise").with_costs({"y": 1, "n": 2})
    assert database(pa.table(cells), rules.to_sql) == [list("ynyn") * 50]


def test_points(database):
    card, new = rules_of("scorecard", 2), cases(1, 2, 300, is_new=True)
    assert database(new, card.points_to_sql) == [card.points(new).tolist()]


@pytest.mark.filterwarnings("ignore:No group of")
def test_cuts_with_float32_codes_dates_and_unknown_values(database):
    table, new = rs.DecisionTable(cases(0, 2)), cases(1, 2, 300, is_new=True)
    fixed = {"x": [-np.inf, -0.7, 0.1, 0.3, 1.1], "day": [datetime.date(2020, 2, 1)]}
    cuts = rs.find_cuts(table, "optimal", group=True, special=[-999.9], cuts=fixed)
    expected = [cuts.intervals(name, new[name]) for name in cuts]
    np.testing.assert_array_equal(np.array(database(new, cuts.to_sql), float), expected)
    outcomes = {name: np.arange(len(cuts.labels(name)) + 1.0) for name in cuts}
    assert (
        database(new, cuts.to_sql, outcomes=outcomes)[0]
        == np.nan_to_num(expected[0], nan=7).tolist()
    )


def test_dates_that_were_fitted_day_first_are_right_or_fail(database, request):
    days = [datetime.date(2020, month, 8 - month) for month in range(1, 8)]
    texts = [f"{day:%d/%m/%Y}" for day in days]
    table = rs.InformationSystem({"on": texts}, date_format="%d/%m/%Y")
    cuts = rs.Cuts({"on": [datetime.date(2020, 3, 20)]}, schema=table.schema)
    name, _ = request.node.callspec.params["database"]
    for cells in days, texts:
        works = name == "mysql" or (cells is days and name != "sqlite")
        with (
            nullcontext() if works else pytest.raises(Exception, match=r"(?i)timestamp|syntax|form")
        ):
            assert database(pa.table({"on": cells}), cuts.to_sql) == [[0, 0, 0, 1, 1, 1, 1]]


def test_parts_of_a_second(database):
    times = np.datetime64("2020-01-01T00:00:00", "us") + np.arange(0, 2_000_000, 250_000)
    cuts = rs.Cuts({"at": [datetime.datetime(2020, 1, 1, 0, 0, 0, 500_000)]})
    assert database(pa.table({"at": times}), cuts.to_sql) == [[0, 0, 0, 1, 1, 1, 1, 1]]


@pytest.mark.parametrize("name", ["mysql", pytest.param("spark", marks=pytest.mark.spark)])
def test_with_no_dialect_it_fails_where_names_would_be_text(request, name):
    select, cells = globals()[f"on_{name}"](request), pa.table({"id": [1], "x": [3.0]})
    rules = rs.induce_rules(
        rs.DecisionTable({"x": np.arange(100.0), "d": np.arange(100) > 50}), "concise"
    )
    for sql in rs.Cuts({"x": [1]}).to_sql(), rules.to_sql(), rules.to_sql(probability_of=True):
        with pytest.raises(Exception, match=r"SQL syntax|PARSE_SYNTAX_ERROR|DATATYPE_MISSING_SIZE"):
            select(cells, sql)


def test_sqlite_fails_on_a_column_that_it_lacks(request):
    with pytest.raises(sqlite3.OperationalError, match="overflow"):
        on_sqlite(request)(pa.table({"id": [1]}), rs.Cuts({"x": [1]}).to_sql())


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "tsql", "trino", "oracle"])
def test_other_dialects_parse(dialect):
    wary = rules_of("concise", 2).with_costs({"lo": 1, "mid's": 3}, defer=0.5)
    parsed = sqlglot.parse_one(f"SELECT {wary.to_sql(dialect=dialect)} FROM cases", dialect)
    assert {each.name for each in parsed.find_all(sqlglot.exp.Column)} == set(wary.attributes)


def test_an_unknown_dialect_is_named():
    with pytest.raises(rs.RoughSetsError, match="Did you mean 'mysql'"):
        rs.Cuts({"x": [1]}).to_sql(dialect="mysq")
