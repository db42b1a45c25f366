"""To concise rules, a gap or an unseen symbol is no evidence, unless gaps were learned from."""

import math
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

import roughsets as rs
from tests.induction.test_concise import customers


def test_a_missing_column_does_as_well_as_its_middle_and_is_less_sure():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 2))
    y = X.sum(axis=1) > 0
    fitted, new = rs.RuleClassifier().fit(X[:2000], y[:2000]), X[2000:].copy()
    new[:, 1] = np.nan
    accuracy = fitted.score(new, y[2000:])
    assert accuracy > 0.73  # the best is 0.75
    assert fitted.predict_proba(new).max(axis=1).mean() == pytest.approx(accuracy, abs=0.07)


@pytest.mark.parametrize("n_gaps", [0, 1, 5])
def test_no_balance_is_not_the_safest_case(n_gaps):
    rng = np.random.default_rng(0)
    balance = rng.normal(800, 500, 5000)
    y = (balance - 1900) / 180 > rng.logistic(size=5000)
    balance[:n_gaps] = np.nan
    fitted = rs.RuleClassifier().fit(balance[:, None], y)
    low, unknown = fitted.predict_proba([[0], [np.nan]])[:, 1]
    assert low < y.mean() / 5
    assert y.mean() / 3 < unknown < 2 * y.mean()


def test_gaps_that_behave_like_low_values_are_learned_from():
    rng = np.random.default_rng(0)
    x = np.where(rng.random(1000) < 0.2, np.nan, rng.random(1000))
    fitted = rs.RuleClassifier().fit(x[:, None], x > 0.2)
    assert fitted.predict_proba([[np.nan]])[0, 1] < 0.02


def test_an_unseen_symbol_gets_the_rate_of_all():
    jobs = np.repeat(["full-time", "partime", "none"], [500, 300, 200])
    y = np.random.default_rng(0).random(1000) < np.where(jobs == "partime", 0.8, 0.1)
    table = rs.DecisionTable({"job": [*jobs, "part-time"], "y": [*y, True]})
    rules = rs.induce_rules(table.take(range(1000)), "concise")
    new = {"job": ["part-time", None, "none"]}
    assert rules.predict_proba(new)[:2, 1] == pytest.approx([y.mean()] * 2, abs=0.03)
    (rule,), explained = rules, rules.explain(new)[0]
    assert (explained.match, explained.unknown) == ("partial", (("job",),))
    assert explained.added == (pytest.approx(0.3 * rule.weight, abs=0.005),)
    assert "not knowing job" in repr(explained)


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_every_way_to_predict_follows_the_definition(engine, n_classes, tmp_path):
    frame, y = customers(1500, n_classes=n_classes)
    rs.RuleClassifier().fit(frame, y).rules_.save(tmp_path / "rules.json")
    rules, new = rs.RuleSet.load(tmp_path / "rules.json"), customers(200, seed=1)[0]
    new.loc[::3, "since"], new.loc[::5, "score"] = pd.NaT, "unseen"
    assert set(rules.to_dict()["baseline"]["known_gaps"]) == {"spend", "score"}

    def degree(rule, row):
        def part(name, condition):
            value = None if pd.isna(row[name]) else row[name]
            if value == "unseen" or (name == "since" and value is None):
                return rule.shares[name]
            return (
                value in condition
                if isinstance(condition, frozenset | rs.Interval)
                else value == condition
            )

        return math.prod(map(part, rule.conditions, rule.conditions.values()))

    degrees = np.array([[degree(rule, row) for rule in rules] for row in new.to_dict("records")])
    weights = np.array([[r.weight * (r.decision == c) for c in rules.classes] for r in rules])
    scores = list(rules.base.values()) + degrees @ weights
    explained = rules.explain(new)
    assert np.array([list(e.scores.values()) for e in explained]) == pytest.approx(scores, abs=0.03)
    assert [each.scores[each.decision] for each in explained] == [
        max(e.scores.values()) for e in explained
    ]

    database = sqlite3.connect(":memory:") if engine == "sqlite" else duckdb.connect()
    keyed = new.assign(key=range(200))
    keyed.to_sql("t", database) if engine == "sqlite" else database.register("t", keyed)
    query = f"SELECT {rules.to_sql()}, {rules.to_sql(probability_of='stays')} FROM t ORDER BY key"
    classes, chances = zip(*database.execute(query).fetchall(), strict=True)
    assert list(classes) == rules.predict(new).tolist() == [each.decision for each in explained]
    assert chances == pytest.approx(rules.predict_proba(new)[:, rules.classes.index("stays")])
