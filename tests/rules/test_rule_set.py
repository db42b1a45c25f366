import json
import sqlite3
from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import roughsets as rs
from tests import plain
from tests.induction.test_induction import meets

WORDS = ["it's", 'say "no"', "=1+1", "-- x", "天", None]


def untidy(seed, n, classes=3):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=n).round(1 + seed % 2) * 10**seed
    columns = {
        'o"clock': rng.choice(np.array(WORDS + ["unseen"] * (seed % 2), object), n),
        "score": np.where(rng.random(n) < 0.1, np.nan, numbers),
        "select": rng.integers(0, 4 + seed % 2, n),
        "flag": rng.random(n) < 0.5,
        "age": rng.choice([-999, *range(20, 60)], n),
    }
    return pd.DataFrame(columns | {"d": [f"c'{each}" for each in rng.integers(0, classes, n)]})


def rules_of(frame, **options):
    return rs.induce_rules(rs.DecisionTable(frame, missing=[-999]), "modlem", **options)


def plain_prediction(rules, row, sizes):
    full, partial = Counter(), Counter()
    for rule in rules:
        failed = sum(not meets(row[a], condition) for a, condition in rule.conditions.items())
        full[rule.decision] += rule.objects * (failed == 0)
        partial[rule.decision] += rule.objects * 16.0**-failed * (failed < min(rule.length, 4))
    votes = full if full.total() else partial
    return max(sorted(sizes), key=lambda decision: (votes[decision], sizes[decision]))


@pytest.mark.parametrize(
    ("n", "classes", "support"), [(60, 3, 1), (60, 2, 4), (60, 2, 60), (1500, 120, 1)]
)
@pytest.mark.long
def test_every_way_to_predict_agrees_with_the_definition(n, classes, support, tmp_path):
    frame, new = untidy(0, n, classes), untidy(1, 60)
    rules = rules_of(frame, min_support=support, kind="possible")
    rows = new.astype(object).where(new.notna() & (new != -999), None).to_dict("records")
    rows = [row | {"select": min(row["select"], 3)} for row in rows]  # 4 is beyond the scale
    expected = [plain_prediction(rules, row, Counter(frame["d"])) for row in rows]
    rules.save(tmp_path / "rules.json")
    loaded = rs.RuleSet.load(tmp_path / "rules.json")
    assert loaded == rules
    for data in (new[new.columns[::-1]], pl.from_pandas(new), new.to_numpy()[:, :-1]):
        assert loaded.predict(data).tolist() == expected
    assert [rules.classes[j] for j in rules.predict_proba(new).argmax(axis=1)] == expected
    for each, row, decision in zip(rules.explain(new), rows, expected, strict=True):
        assert each.decision == decision == plain_prediction(each.rules, row, Counter(frame["d"]))
    database = sqlite3.connect(":memory:")
    new.to_sql("new", database)
    query = f"SELECT {rules.to_sql()} FROM new"
    assert [each for (each,) in database.execute(query)] == expected
    if n < 100:
        ordered = f'SELECT {rules.to_sql()} FROM t ORDER BY "index"'
        assert duckdb.from_df(new.reset_index()).query("t", ordered).fetchall() == list(
            zip(expected)
        )


def test_many_rows_are_predicted_as_few_are():
    rules, new = rules_of(untidy(0, 200)), untidy(1, 77)
    assert rules.predict(pd.concat([new] * 999)).tolist() == rules.predict(new).tolist() * 999
    assert len(rules.predict(new.iloc[:0])) == 0


def test_rules_from_intervals_take_numbers_and_intervals():
    table = rs.read_table(plain.EXAMPLES / "golf.csv")
    cut = rs.discretize(table, "discernibility")
    rules, truth = rs.induce_rules(cut), table.to_pandas()["play"].tolist()
    for data in (table, table.to_pandas(), cut, cut.to_pandas()):
        assert rules.predict(data).tolist() == truth


def test_sorting_filtering_and_flags():
    table = rs.DecisionTable({"a": list("xxxyyyyy"), "d": list("nnynyyyy")})
    rules = rs.induce_rules(table, kind="possible", attributes=[])
    assert [rule.confidence for rule in rules.sort("confidence")] == [5 / 8, 3 / 8]
    table = rs.DecisionTable({"a": list("xxxyy"), "d": list("nnyyy")})
    rules = rs.induce_rules(rs.DecisionTable({"a": list("xy"), "d": list("yn")})).measured_on(table)
    assert [rule.below_base_rate for rule in rules] == [True, True]
    assert "below the base rate" in repr(rules)
    assert [rule.decision for rule in rules.filter(lambda r: r.length, confidence=1 / 3)] == ["y"]


def test_a_long_printout_says_that_it_is_shortened():
    table = rs.DecisionTable({"a": range(50), "d": range(50)}, symbolic="all")
    assert repr(rs.induce_rules(table)).endswith("and 10 more")


def test_csv_keeps_text_as_text(tmp_path):
    rules = rs.induce_rules(rs.DecisionTable({"=cmd": ["a", "b"], "d": ["=1+1", "x"]}))
    rules.to_csv(tmp_path / "rules.csv")
    written = pd.read_csv(tmp_path / "rules.csv")
    assert written[["premise", "decision"]].iloc[0].tolist() == ["'=cmd = a", "'=1+1"]
    assert written["lift"].tolist() == rules.to_pandas()["lift"].tolist() == [2, 2]


VERSION_1 = {
    "format": "roughsets.rules",
    "version": 1,
    "method": "certain modlem",
    "decision": "d",
    "classes": [["n", 3], ["y", 2]],
    "attributes": {"x": None, "c": ["a", "b"]},
    "columns": ["x", "c"],
    "missing": [],
    "rules": [
        {
            "conditions": {"x": {"over": 1, "up_to": None}, "c": "a"},
            "decision": "y",
            "counts": [2, 0, 0, 3],
        },
        {"conditions": {"x": None}, "decision": "n", "counts": [3, 0, 0, 2]},
    ],
    "notes": [],
}


def test_version_1_opens(file):
    rules = rs.RuleSet.load(file(json.dumps(VERSION_1)))
    assert rules.predict({"x": [5, None], "c": ["a", "a"]}).tolist() == ["y", "n"]
    with pytest.raises(rs.RoughSetsError, match="measured_on"):
        _ = rules[0].covered


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 99', "later version"),
        ("roughsets.rules", "roughsets.cuts", "not rules"),
        ('"c": "a"', '"c": "z"', "names 'z'"),
        ('"over": 1', '"over": NaN', "names nan"),
        ('"over": 1', '"over": "1"', "names '1'"),
        ('"c": "a"', '"z": "a"', "'z' is missing"),
        ("[2, 0, 0, 3]", "[-2, 0, 0, 3]", "no count"),
        ('"notes": []}', "", "no file of rules"),
    ],
)
def test_damaged_files(file, old, new, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.RuleSet.load(file(json.dumps(VERSION_1).replace(old, new)))


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        (["false", "true"], [False, True]),
        ([False, True], ["FALSE", "TRUE"]),
        (["blue", "Über"], [" BLUE", "ÜBER "]),
        (list(pd.to_datetime(["2020-01-01", "2021-01-01"])), ["2020-01-01", "2021-01-01"]),
        (["2020-01-01", "2021-01-01"], list(pd.to_datetime(["2020-01-01", "2021-01-01"]))),
        (["Yes", "yes"], ["Yes", "yes"]),
    ],
)
def test_a_value_matches_in_each_of_its_spellings(trained, new):
    rules = rs.induce_rules(rs.DecisionTable({"a": trained * 2 + ["x"] * 3, "d": list("pqpqrrr")}))
    frame, database = pd.DataFrame({"a": new}), sqlite3.connect(":memory:")
    frame.to_sql("t", database)
    assert rules.predict(frame).tolist() == ["p", "q"]
    assert database.execute(f"SELECT {rules.to_sql('t')} FROM t").fetchall() == [("p",), ("q",)]


def test_wrong_calls():
    rules = rules_of(untidy(0, 30))
    for call in (
        lambda: rules.predict(pl.LazyFrame({"a": [1]})),
        lambda: rules.predict("new.csv"),
        lambda: rules.filter("lift>1"),
    ):
        with pytest.raises(rs.RoughSetsError):
            call()
