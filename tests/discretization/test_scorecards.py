"""Special codes, summaries, weights of evidence and SQL."""

import json
import math
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline

import roughsets as rs

ODD = "o'clock\"; --"


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(0)
    age, job = rng.integers(18, 70, 900).astype(float), rng.choice(["a", "b", ODD, "d"], 900)
    risk = 0.1 + 0.4 * (age < 30) + 0.4 * np.isin(job, [ODD, "d"])
    age[:60], age[60:100], risk[:60] = -9, np.nan, 0.02
    since = pd.Timestamp("2020-01-01") + pd.to_timedelta(
        np.round(risk * 900 + rng.random(900) * 99), "D"
    )
    columns = {"age": age, ODD: job, "since": since}
    return pd.DataFrame(columns | {"bad": np.where(rng.random(900) < risk, "yes", "no")})


@pytest.fixture(scope="module")
def cuts(loans):
    return rs.find_cuts(rs.DecisionTable(loans), "optimal", group=True, special=[-9, -8])


@pytest.mark.parametrize("method", ["optimal", "width", "discernibility", "auto"])
def test_special_codes_move_no_cut(loans, method):
    found = rs.find_cuts(rs.DecisionTable(loans), method, special={"age": [-9]})
    assert dict(found) == dict(rs.find_cuts(rs.DecisionTable(loans, missing=[-9]), method))
    assert found.labels("age")[-1] == "-9"
    for values in [-9, -10], np.array([-9.0, -10]):
        assert found.intervals("age", values).tolist() == [len(found["age"]) + 1, 0]


def test_the_summary_follows_the_definitions(loans, cuts):
    summary = cuts.summary(rs.DecisionTable(loans))
    counted = pd.crosstab(cuts.apply(loans).to_pandas()["age"].fillna("missing"), loans["bad"])
    rows = {row.interval: row for row in summary if row.attribute == "age"}
    assert (rows["-8"].objects, rows["-8"].woe) == (0, 0)
    assert {"-9", "missing"} < set(counted.index)
    total = 0
    for label, (no, yes) in counted.iterrows():
        assert rows[label].counts == {"no": no, "yes": yes}
        assert rows[label].rates["yes"] == yes / (no + yes)
        p, q = yes / counted["yes"].sum(), no / counted["no"].sum()
        added = 0 if p and q else 0.5 / counted["no" if p else "yes"].sum()
        assert rows[label].woe == pytest.approx(math.log((p + added) / (q + added)))
        total += (p - q) * rows[label].woe
    assert summary.information_value["age"] == pytest.approx(total)
    other = cuts.summary(rs.DecisionTable(loans), event="no")
    assert [row.woe for row in other] == pytest.approx([-row.woe for row in summary])
    assert json.loads(json.dumps(summary.to_dict(), allow_nan=False))["event"] == "yes"


def test_three_classes_have_rates_and_no_weights():
    table = rs.DecisionTable({"x": [0.5, 1.5, 2.5, 3.5], "d": list("abcc")})
    summary = rs.Cuts({"x": [2]}).summary(table)
    assert (summary[0].rates, summary[0].woe) == ({"a": 0.5, "b": 0.5, "c": 0}, None)
    with pytest.raises(rs.RoughSetsError, match="take two classes"):
        summary.weights()


def test_saved_groups_and_codes_come_back(loans, cuts, tmp_path):
    cuts.save(tmp_path / "cuts.json")
    loaded = rs.Cuts.load(tmp_path / "cuts.json")
    assert (dict(loaded), loaded.special) == (dict(cuts), {"age": (-9, -8)})
    assert loaded.apply(loans) == cuts.apply(loans)
    by_hand = rs.Cuts({"n": [[1, 5], [2]]})
    assert by_hand.intervals("n", [5, 2, 7]).tolist() == [0, 1, 1]


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
def test_sql_gives_the_intervals_and_the_weights(loans, cuts, engine):
    new = loans.assign(key=range(900))
    new.loc[:3, ODD] = ["unseen", None, " A", "?"]
    database = sqlite3.connect(":memory:") if engine == "sqlite" else duckdb.connect()
    new.to_sql("t", database) if engine == "sqlite" else database.register("t", new)

    def selected(columns):
        return np.array(database.execute(f"SELECT {columns} FROM t ORDER BY key").fetchall(), float)

    numbers = np.column_stack([cuts.intervals(name, new[name]) for name in cuts])
    assert np.array_equal(selected(cuts.to_sql("t")), numbers, equal_nan=True)
    estimator = rs.Discretizer("optimal", group=True, special=[-9, -8], encode="woe")
    weights = estimator.fit(loans[list(cuts)], loans["bad"]).transform(new[list(cuts)])
    summary = cuts.summary(rs.DecisionTable(loans))
    assert selected(summary.to_sql()) == pytest.approx(weights)
    assert weights[60, 0] == next(row.woe for row in summary if row.interval == "missing")


def test_categorical_naive_bayes_can_follow(loans):
    X, y = loans.drop(columns="bad"), loans["bad"]
    steps = rs.Discretizer("optimal", group=True, special={"age": [-9, -8]}, missing="interval")
    assert make_pipeline(steps, CategoricalNB()).fit(X, y).score(X, y) > 0.7
    n_cuts = len(steps.cuts_["age"])
    assert steps.transform(X)[[0, 60], 0].tolist() == [n_cuts + 1, n_cuts + 3]
    model = make_pipeline(steps, CategoricalNB()).fit(X[100:], y[100:])  # with no gap and no code
    assert len(model.predict(X.assign(**{ODD: "unseen"}))) == 900


def test_the_command_prints_the_summary_and_writes_sql(run, loans, tmp_path):
    loans.to_csv(path := tmp_path / "loans.csv", index=False)
    options = "--monotone", "--min-size", 0.05, "--group", "--special=-9", "--summary", "--json"
    code, output, _ = run("discretize", path, *options, "--sql", tmp_path / "cuts.sql")
    assert (code, list(json.loads(output)["information_value"])) == (0, ["age", ODD, "since"])
    assert (tmp_path / "cuts.sql").read_text().startswith("CASE")


def test_no_command_keeps_noise_by_default(run, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(500, 5)), columns=["a", "b", "n1", "n2", "n3"])
    frame["d"] = frame["a"] + frame["b"] + 1.5 * rng.normal(size=500) > 0
    frame.to_csv(path := tmp_path / "noisy.csv", index=False)
    code, output, notes = run("reduct", path, "--shortest")
    assert code == 0
    assert "Core for these cuts: a, b\nLength: 2 (proved optimal for these cuts)" in output
    assert "keeps the conditional entropy" in notes


def test_with_groups_a_column_of_names_becomes_one_group():
    X = pd.DataFrame({"name": [f"car {n}" for n in range(40)], "x": np.arange(40) / 3})
    coded = rs.Discretizer("optimal", group=True).fit_transform(X, X["x"] > 5)
    assert coded.tolist() == [[0, n > 15] for n in range(40)]
