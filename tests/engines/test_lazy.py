"""Every engine gives what the definitions give. All run on this machine's loopback."""

import datetime
import json
import os
import signal
import sys
import threading
import time
from decimal import Decimal

import dask.dataframe as dd
import duckdb
import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import roughsets as rs
from roughsets.engines import queries, texts, value_counts
from tests import plain

pytestmark = pytest.mark.long


def columns_of(X, y):
    return dict(zip([*plain.names(range(X.shape[1])), "y"], [*X.T, y], strict=True))


def untidy(n=400):
    rng = np.random.default_rng(0)

    def drawn(*values):
        return [values[i] for i in rng.integers(0, len(values), n)]

    return {
        "serial": 7 + np.arange(n) * 3,
        "a.b": drawn("x", "y", None, "?", "", "None"),
        'say "it"': drawn(1.0, 2.0, None, np.nan, -0.0, 0.0),
        "select": drawn(1, 127, None, -9),
        "two words": drawn(True, False, None),
        "d": drawn(0.5, 0.25, None),
        "name": [f"n{i}" for i in range(n)],
        "weight": np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n).round(2)),
        "count": rng.integers(0, 40, n),
        "typed": drawn("1.5", "2.5", "3.25", "n/a"),
        "nothing": pa.nulls(n, pa.float64()),
        "class": drawn("p", "q", "r", "p", "q", None, "?"),
    }


def test_roles_and_measures_are_those_in_memory(lazy):
    cells = untidy()
    table = rs.LazyTable(lazy(cells), missing=[-9])
    memory = rs.DecisionTable(pa.table(cells), missing=[-9])
    assert table.to_dict() == {key: memory.to_dict()[key] for key in table.to_dict()}
    assert (table.continuous, table.set_aside) == (("weight", "count", "typed"), ("serial", "name"))
    symbolic = [name for name in table.conditions if name not in table.continuous]
    for names in ([], symbolic[:2], symbolic):
        assert rs.uncertainty(table, names).to_dict() == rs.uncertainty(memory, names).to_dict()
    assert rs.compare(table, "d", "select").prefers == rs.compare(memory, "d", "select").prefers
    with pytest.raises(rs.RoughSetsError, match="continuous"):
        rs.rank(table)

    cuts = rs.find_cuts(table, "chimerge")
    assert dict(cuts) == dict(rs.find_cuts(memory, "chimerge"))
    cut, cut_in_memory = cuts.apply(table), cuts.apply(memory)
    assert isinstance(cut, rs.LazyTable)
    assert (
        rs.rank(cut, table.continuous).to_dict()
        == rs.rank(cut_in_memory, table.continuous).to_dict()
    )
    assert nw.from_native(cut.to_native()).collect_schema().names() == [*memory.conditions, "class"]
    assert cut_in_memory.positive_region(rs.find_reduct(cut)) == cut_in_memory.positive_region()


def noisy(seed, n=3000, m=9):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (n, m))
    return X, np.where(rng.random(n) < 0.01, rng.integers(0, 3, n), X[:, 2:4].sum(axis=1) % 3)


def test_a_selection_sees_the_late_rows_and_the_rare_class(lazy):
    rng, n = np.random.default_rng(0), 6000
    y = np.where(np.arange(n) % 100, rng.integers(0, 2, n), 2)
    late = np.where(np.arange(n) < n / 2, 0, y)
    cells = {"noise": rng.integers(0, 3, n), "late": late, "quarter": np.arange(n) * 4 // n, "y": y}
    table = rs.LazyTable(lazy(cells, parts=5), sample_size=1000)
    assert rs.select_attributes(table)[0] == "late"
    sample = table.spread_sample()
    assert 800 < len(sample) <= 1000
    assert sample.classes[2] == n / 100
    shares = np.bincount(sample.column("quarter").codes) / len(sample)
    assert shares == pytest.approx([0.25] * 4, abs=0.05)


def test_a_reduct_of_a_sample_grows_into_one_of_the_whole(lazy):
    X, y = noisy(0, m=14)
    table = rs.LazyTable(lazy(columns_of(X, y), parts=12), sample_size=100)
    reduct = rs.find_reduct(table)
    assert plain.is_reduct(X, y, plain.columns(reduct))
    assert "rows break them" in repr(reduct.scans)
    assert len(reduct.scans) <= len(reduct) + 10


@pytest.mark.parametrize("seed", range(40))
def test_reducts_and_cores_of_all_kinds_of_table(seed):
    X, y = plain.random_rows(seed, most_rows=200)
    table = rs.LazyTable(
        pl.LazyFrame(columns_of(X, y)), "y", symbolic="all", sample_size=3 + seed % 4 * 20
    )
    assert plain.is_reduct(X, y, plain.columns(rs.find_reduct(table)))
    assert set(plain.columns(rs.core(table))) == set.intersection(
        *map(set, plain.reducts(X, y, "positive"))
    )
    near = plain.columns(rs.find_reduct(table, tolerance=0.25, required=["x0"]))
    goal = 0.75 * len(plain.positive_region(X, y, range(X.shape[1])))
    assert len(plain.positive_region(X, y, near)) >= goal
    assert all(len(plain.positive_region(X, y, set(near) - {j})) < goal for j in near[1:])


def test_only_counts_of_sizes_come_back(monkeypatch):
    table, fetched = rs.LazyTable(pl.LazyFrame(columns_of(*noisy(0, 20_000)))), []
    fetch = queries.fetch
    monkeypatch.setattr(queries, "fetch", lambda frame: fetched.append(fetch(frame)) or fetched[-1])
    rs.uncertainty(table)
    assert [len(rows) < 30 for rows in fetched] == [True]


def test_many_values_are_cut_on_a_grid(lazy, monkeypatch):
    monkeypatch.setattr(value_counts, "MOST_VALUES", 1000)
    x = np.random.default_rng(0).lognormal(0, 4, 20_000)
    cuts = rs.find_cuts(rs.LazyTable(lazy({"x": x, "d": x > 0.01})))
    assert np.mean((x > cuts["x"][0]) != (x > 0.01)) < 1 / 500
    assert "quantile grid" in cuts.notes[0]


@pytest.mark.long
def test_a_worker_dies_during_a_job(cluster):
    X, y = noisy(1)
    frame = dd.from_pandas(pd.DataFrame(columns_of(X, y)), npartitions=6)
    slow = frame.map_partitions(lambda part: time.sleep(0.3) or part, meta=frame._meta)
    table, pids = rs.LazyTable(slow), set(cluster.run(os.getpid).values())

    def kill_one_at_work():
        while not any(cluster.processing().values()):
            time.sleep(0.01)
        os.kill(min(pids), signal.SIGKILL)

    killer = threading.Thread(target=kill_one_at_work, daemon=True)
    killer.start()
    measured = rs.uncertainty(table, ["x0", "x2", "x3"]).values()
    killer.join(5)
    assert measured == pytest.approx(plain.measures_of(X, y, [0, 2, 3]))
    cluster.wait_for_workers(2, timeout=60)
    assert set(cluster.run(os.getpid).values()) != pids


def test_commands(run, file, tmp_path, cluster):
    X, y = noisy(0)
    for part in (0, 1):
        pq.write_table(pa.table(columns_of(X[part::2], y[part::2])), tmp_path / f"{part}.parquet")
    code, output, _ = run(
        "reduct", tmp_path / "*.parquet", "--engine", "duckdb", "--memory", "1GB", "--json"
    )
    assert plain.is_reduct(X, y, plain.columns(json.loads(output)["reduct"]))
    on_dask = "--engine", "dask", "--address", cluster.scheduler.address
    output = run("measure", tmp_path, *on_dask, "-a", "x2", "--json")[1]
    assert json.loads(output)["gain"] == pytest.approx(plain.measures_of(X, y, [2])["gain"])

    text = "id;code;w;sold\n" + "".join(
        f"{i};00{i % 3};{i % 7 / 4 or '?'};{['yes', 'YES ', 'no'][i % 3]}\n" for i in range(30)
    )
    for command in ("describe", "measure"):
        assert run(command, file(text), "--engine", "duckdb")[0] == 0
        here, there = (
            json.loads(run(command, file(text), "--json", *more)[1])
            for more in ([], ["--engine", "duckdb"])
        )
        for key in there.keys() - {"notes", "classes"}:
            assert there[key] == here[key]
    for arguments, cause in [
        ((tmp_path / "none*", "--engine", "duckdb"), "No file"),
        ((tmp_path, "--engine", "duckdb", "--all"), "does not go with"),
        ((tmp_path, "--engine", "duckdb", "--kind", "pairs"), "'positive' only"),
        ((file("PAR1 and no more"), "--engine", "duckdb"), "DuckDB cannot read"),
    ]:
        code, _, error = run("reduct", *arguments)
        assert (code, cause in error) == (2, True)


def test_a_missing_extra_gives_the_install_line(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    code, _, error = run("describe", plain.EXAMPLES / "flu.csv", "--engine", "duckdb")
    assert (code, "pip install '.[duckdb]'" in error) == (2, True)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"a": [1], "d": [None]}, "missing in every row"),
        ({"a": [1, 2, 3], "d": [0.1, 0.2, 0.3]}, "continuous"),
        ({"a": [[1]], "d": [1]}, "compound cells"),
        ({"a": [], "d": []}, "no rows"),
    ],
)
def test_errors(cells, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.LazyTable(pl.LazyFrame(cells))


@pytest.mark.parametrize(
    "text",
    [
        "sunny,hot,no\n" + "rain,cool,yes\nsunny,cool,no\nrain,hot,yes\nsunny,hot,no\n" * 3,
        "account,x,y\n" + "89014103211118510720,a,n\n89014103211118510721,a,y\n" * 5,
        "a,b,y\n" + "1,x,n\nNA,x,y\n,x,n\n2.0,z,y\n2,z,n\n" * 5,
        "Title\n\na,b,y\n" + '#c,"x, ""z""",n\nq,z,y\n' * 5,
        "a,y\n" + "NA,n\n" * 10_500 + "0.5,y\n1.5,y\n2.5,n\n" * 9,
        '"a\nb","c\n\nd",y\n' + "u,x,n\nv,z,y\n" * 5,
        "a,b,y\n" + "−0.5,Infinity,n\n1.5,2,y\n2.5,3,y\n" * 5,
        "a;b;y\n" + "0,5;1.250;n\n1,5;2.500,5;y\n2,125;3;y\n" * 5,
        ",a,y\n" + "".join(f"{7 * i % 30 + 50},{i % 2},{'ny'[i % 2]}\n" for i in range(30)),
        "a,b,y\n" + "1.5,1,n\n2.5,2,y\n3.5,3,y\n" * 5 + "".join(f"word,{i}0,\n" for i in range(9)),
        "a,b,y\n" + "$5,é,No\n$7.50,e\u0301,no\n$9,x,yes\na,b,y\n" * 5,
        "a,y\n" + "".join(f"{i / 4},{i // 6000}\n" for i in range(12_000)) + "n/a,1\n(5),0\n",
    ],
    ids=[
        "no header",
        "long codes",
        "marks",
        "title and quotes",
        "late numbers",
        "breaks in names",
        "signs",
        "commas",
        "index",
        "undecided rows",
        "spellings",
        "late marks",
    ],
)
def test_csv_on_duckdb_reads_as_in_memory(run, file, text):
    for command in ("describe", "measure"):
        here, there = (
            json.loads(run(command, file(text), "--json", *more)[1])
            for more in ([], ["--engine", "duckdb"])
        )
        assert all(there[key] == here[key] for key in there.keys() - {"notes"})


@pytest.mark.parametrize("last", ["p,x,y,extra\n" * 3, "p,x\n", "#c,1\n"])
def test_a_ragged_row_on_duckdb_is_an_error_with_its_line(run, file, last):
    code, _, error = run(
        "describe", file("a,b,y\n" + "p,x,n\nq,z,y\n" * 500 + last), "--engine", "duckdb"
    )
    assert (code, "1002" in error) == (2, True)


def test_partitions_are_columns_and_an_index_is_none(run, tmp_path):
    frame = pd.read_csv(plain.EXAMPLES / "weather.csv").sample(frac=1, random_state=0)
    frame.to_parquet(tmp_path, partition_cols=["outlook"])
    described = json.loads(
        run("describe", tmp_path, "-d", "play", "--engine", "duckdb", "--json")[1]
    )
    assert described["conditions"] == ["temperature", "humidity", "windy", "outlook"]


def test_typed_cells_and_text_mean_what_they_mean_in_memory(lazy, monkeypatch):
    monkeypatch.setattr(texts, "MOST_TEXTS", 40)
    k, start = np.arange(120), datetime.datetime(2020, 1, 1)
    moments = [None, *(start + datetime.timedelta(hours=31 * each) for each in range(119))]
    cells = {
        "exact": pa.array([Decimal(10**17 + each % 2) for each in range(120)], pa.decimal128(18)),
        "far": np.where(k % 9, k / 4, np.inf),
        "time": moments,
        "zoned": pa.array(moments, pa.timestamp("us", "UTC")),
        "day": [each and each.date() for each in moments],
        "iso": [each and str(each) for each in moments],
        "iso with zone": [each and f"{each.isoformat()}+02:00" for each in moments],
        "written": [each and f"{each:%d/%m/%Y}" for each in moments],
        "amount": [f"−{each}.000,5 €" if each else "n/a" for each in k],
        "d": [None, *(k[1:] > 50).tolist()][::-1],
    }
    table, memory = rs.LazyTable(lazy(cells)), rs.DecisionTable(pa.table(cells))
    assert table.to_dict() | {"notes": 0} == {
        key: memory.to_dict()[key] for key in table.to_dict()
    } | {"notes": 0}
    assert table.classes == {False: 50, True: 69}
    assert rs.uncertainty(table, ["exact"]).entropy == pytest.approx(1, abs=0.001)
    assert rs.find_cuts(table) == rs.find_cuts(memory)


def test_durations(lazy):
    cells = {"wait": [datetime.timedelta(hours=5 * k) for k in range(40)], "d": [0] * 20 + [1] * 20}
    frame = lazy(cells)
    if type(frame).__module__.startswith("pyspark"):  # Spark and DuckDB read them as integers
        frame = frame.selectExpr("make_dt_interval(0, 0, 0, wait / 1e6) as wait", "d")
    elif isinstance(frame, duckdb.DuckDBPyRelation):
        frame = duckdb.from_arrow(pa.table(cells))
    assert rs.find_cuts(rs.LazyTable(frame))["wait"] == (datetime.timedelta(hours=97),)


def test_categories_of_numbers_on_dask(cluster):
    frame = pd.DataFrame({"a": pd.Categorical([0, 0, 0, None, 0, 0, 0, 0]), "d": list("xxxxyyyy")})
    assert rs.uncertainty(rs.LazyTable(dd.from_pandas(frame, npartitions=2))).gamma == 1 / 8


def test_a_float32_on_a_cut_goes_under_it():
    table = rs.LazyTable(pl.LazyFrame({"a": np.float32([0.1, 0.3, 0.4]), "d": [0, 0, 1]}))
    assert rs.Cuts({"a": [0.3]}).apply(table).to_native().collect()["a"].to_list() == [0, 0, 1]


def test_duckdb_reads_single_quotes_as_weka_writes_them(run, tmp_path):
    rows = ["'red, dark','it\\'s so'", "blue,no", "'blue',no"] * 4
    (path := tmp_path / "t.csv").write_text("\n".join(["colour,d", *rows]))
    described = json.loads(run("describe", path, "--engine", "duckdb", "--json")[1])
    assert described["classes"] == {"it's so": 4, "no": 8}


@pytest.mark.parametrize("sample_size", [30, 200, 5000])
@pytest.mark.parametrize(("n_columns", "tolerance"), [(7, 0), (14, 0), (14, 0.1)])
def test_pruning_in_groups_leaves_a_reduct(sample_size, n_columns, tolerance):
    rng = np.random.default_rng(sample_size)
    X = rng.integers(0, 3, (2000, n_columns))
    y = (X[:, :3].sum(axis=1) > 3) ^ (rng.random(2000) < 0.03)
    frame = pl.DataFrame(X).with_columns(y=y)
    table = rs.LazyTable(frame.lazy(), sample_size=sample_size)
    kept = list(table._positions(rs.find_reduct(table, tolerance=tolerance)))
    least = (1 - tolerance) * plain.measures_of(X, y, range(n_columns))["gamma"]
    assert plain.measures_of(X, y, kept)["gamma"] >= least
    assert all(plain.measures_of(X, y, set(kept) - {j})["gamma"] < least for j in kept)
