"""Rules on lost values and on those that do not matter, as users get them."""

import sqlite3

import numpy as np
import pandas as pd
import pytest

import roughsets as rs

ROWS = (
    "temperature,headache,flu\n39.5,*,yes\n40.1,yes,yes\n*,no,no\n36.6,?,no\n36.9,yes,no\n?,no,no\n"
)


def test_mlem2_on_numbers_and_marks(file, tmp_path):
    table = rs.read_table(file(ROWS, "flu.csv"))
    rules = rs.induce_rules(table, "mlem2")
    for label in table.classes:
        covered = set().union(*(rule.covered for rule in rules if rule.decision == label))
        assert covered == set(rs.Incomplete().approximate(table, table.concept(label)).lower)
    (rule,) = rules.filter(lambda rule: rule.decision == "yes")
    assert rule.conditions["headache"] == "yes"
    rules.save(tmp_path / "rules.json")
    loaded = rs.RuleSet.load(tmp_path / "rules.json")
    new = file("temperature,headache\n41,*\n*,yes\n41,?\n", "new.csv")
    assert [rule in e.rules and e.match == "full" for e in loaded.explain(new)] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("missing", ["any", "lost", "marked"])
def test_votes_and_sql_read_gaps_as_the_rules_did(missing):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list("pqr"), 80) for name in "abc"})
    frame["x"] = rng.normal(size=80).round(1)
    decisions = np.where((frame.a == "p") ^ (frame.x > 0), "yes", "no")
    frame[list("abc")] = frame[list("abc")].mask(rng.random((80, 3)) < 0.08, "*")
    frame = frame.mask(rng.random(frame.shape) < 0.08)
    table = rs.DecisionTable(frame.assign(d=decisions))
    rules = rs.induce_rules(table, "mlem2", kind="possible", model=rs.Incomplete(missing))
    votes = {label: np.zeros(80) for label in rules.classes}
    for rule in rules:
        assert len(rule.covered) == rule.f11 + rule.f10
        votes[rule.decision] += rule.objects * rule.covered.mask
    is_clear = votes["yes"] != votes["no"]
    predicted = rules.predict(frame)
    assert ((predicted == "yes") == (votes["yes"] > votes["no"]))[is_clear].all()
    database = sqlite3.connect(":memory:")
    frame.to_sql("t", database)
    in_sql = database.execute(f"SELECT {rules.to_sql()} FROM t").fetchall()
    database.close()
    assert np.ravel(in_sql).tolist() == predicted.tolist()
    fitted = rs.RuleClassifier(kind="possible", model=rs.Incomplete(missing)).fit(frame, decisions)
    assert fitted.predict(frame).tolist() == predicted.tolist()


def test_probabilistic_approximations_lie_between_the_lower_and_the_upper_one():
    # The characteristic sets of the first two objects are {0, 1, 2}, and that of the last {2, 4}.
    table = rs.DecisionTable({"a": ["p", "p", "*", "q", "r"], "d": list("yynny")})
    model, concept = rs.Incomplete(), table.concept("y")
    expected = {0.5: {0, 1, 2, 4}, 0.6: {0, 1, 2}, 1: set()}
    for probability, members in expected.items():
        assert set(model.probable(table, concept, probability)) == members
        rules = rs.induce_rules(table, "mlem2", kind=probability)
        assert set().union(*(r.covered for r in rules if r.decision == "y")) == members
    with pytest.raises(rs.RoughSetsError, match="over 0 and at most 1"):
        rs.induce_rules(table, "mlem2", kind=0)


def test_stars_of_a_rating_are_values():
    table = rs.DecisionTable({"stars": ["*", "**", "***"], "d": list("nny")})
    assert "if stars = * then d = n" in map(str, rs.induce_rules(table, "mlem2"))


@pytest.mark.parametrize("method", ["lem2", "mlem2", "modlem", "blocks", "all"])
def test_grzymala_busses_table(corpus, method):
    table = rs.read_table(corpus / "worked" / "flu_do_not_care.csv", ignore=["case"])
    rules = rs.induce_rules(table, method)
    assert all("*" not in rule.text for rule in rules)
    for label in table.classes:
        covered = set().union(*(rule.covered for rule in rules if rule.decision == label))
        assert covered == set(rs.Incomplete().approximate(table, table.concept(label)).lower)


def test_what_a_star_means_does_not_depend_on_the_other_rows():
    rated = rs.DecisionTable({"r": ["*", "*", "none", "**"], "d": list("ggbg")}).take([0, 1, 2])
    assert "if r = * then d = g" in map(str, rs.induce_rules(rated, "mlem2"))
    table = rs.DecisionTable({"r": ["*", "x", "y"], "s": list("pqq"), "d": list("aab")})
    rules = rs.induce_rules(table, "mlem2").filter(lambda rule: "r" in rule.conditions)
    assert rules.explain({"r": ["*", "**"], "s": ["q", "q"]})[0].match == "full"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_stars_survive_in_a_file(file, tmp_path, suffix):
    table = rs.read_table(file(ROWS, "flu.csv"))
    rs.write_table(table, path := tmp_path / f"again.{suffix}")
    again = rs.read_table(path)
    assert again == table
    assert (rs.Incomplete().counts(again) == rs.Incomplete().counts(table)).all()
    with pytest.warns(UserWarning, match="written as a lost value"):
        rs.write_table(table, tmp_path / "again.arff")
