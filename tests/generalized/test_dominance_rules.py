"""VC-DRSA against its definition, and how exact dominance rules predict."""

import sqlite3
from itertools import product

import numpy as np
import pandas as pd
import pytest

import roughsets as rs
from tests import plain


def random_case(seed, n=60):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (n, 3))
    y = np.digitize(X @ [1, -1, 1] + rng.normal(size=n), [0, 2, 4])
    return X, y, rs.DecisionTable.from_arrays(X, y)


def dominates(X, columns=(0, 1, 2)):
    """Flag the pairs (i, k) in which k is at least as good as i. The second column is a cost."""
    goodness = (X * [1, -1, 1])[:, list(columns)]
    return (goodness[:, None] <= goodness).all(axis=2)


def lower(cones, members, consistency):
    return members & ((cones & ~members).sum(axis=1) <= consistency * (~members).sum() + 1e-9)


@pytest.mark.parametrize("consistency", [0, 0.04, 0.2])
def test_approximations_dependency_and_reducts(consistency):
    model = rs.Dominance(["x1"], consistency=consistency)
    for seed in range(4):
        X, y, table = random_case(seed)

        def quality(columns, X=X, y=y):
            above = dominates(X, columns)
            sides = [(above, y >= t) for t in (1, 2, 3)] + [(above.T, y <= t) for t in (0, 1, 2)]
            return np.all([lower(c, u, consistency) | ~u for c, u in sides], axis=0).mean()

        above = dominates(X)
        for t in (1, 2, 3):
            up, down = lower(above, y >= t, consistency), lower(above.T, y < t, consistency)
            found = model.approximate(table, model.at_least(table, t))
            assert (found.lower.mask == up).all()
            assert (found.upper.mask == ~down).all()
            assert (model.approximate(table, model.at_most(table, t - 1)).lower.mask == down).all()
        for columns in ([0], [1, 2], [0, 1, 2]):
            assert model.dependency(table, plain.names(columns)) == quality(columns)
        expected = plain.minimal(3, lambda columns: quality(columns) == quality(range(3)))
        assert {tuple(each) for each in rs.all_reducts(table, model)} == {
            tuple(plain.names(each)) for each in expected
        }


def plain_prediction(rules, row, y):
    """Count the classes that the votes reach. Near misses speak only where full matches tie."""

    def failed(rule):
        cells = ((row[int(name[1:])], bound) for name, bound in rule.conditions.items())
        return sum(cell < b.value if b.upward else cell > b.value for cell, b in cells)

    def lead(t, weight):
        pro = sum(weight(r) for r in rules if r.decision.upward and r.decision.value >= t)
        return pro - sum(weight(r) for r in rules if not r.decision.upward and r.decision.value < t)

    def in_full(rule):
        return rule.objects * (failed(rule) == 0)

    def in_part(rule):
        return rule.objects * (0 < failed(rule) < rule.length) / 16 ** failed(rule)

    ties = {t: 1 if np.mean(y >= t) > 0.5 else -1 for t in (1, 2, 3)}
    return sum((lead(t, in_full) or lead(t, in_part) or ties[t]) > 0 for t in ties)


@pytest.mark.parametrize(
    ("consistency", "kind"), [(0, "certain"), (0.1, "certain"), (0, "possible")]
)
def test_predictions_never_go_against_dominance(consistency, kind, tmp_path):
    grid = np.array(list(product(range(5), repeat=3)))
    frame = pd.DataFrame(grid, columns=plain.names(range(3)))
    database = sqlite3.connect(":memory:")
    frame.to_sql("t", database)
    for seed in range(4):
        _, y, table = random_case(seed, 40)
        rules = rs.Dominance(["x1"], consistency=consistency).induce_rules(table, kind=kind)
        predicted = rules.predict(frame)
        assert not (dominates(grid) & (predicted[:, None] > predicted)).any()
        assert predicted.tolist() == [plain_prediction(rules, row, y) for row in grid]
        assert (rules.predict_proba(frame).argmax(axis=1) == predicted).all()
        assert [each.decision for each in rules.explain(frame)] == predicted.tolist()
        in_sql = database.execute(f"SELECT {rules.to_sql()} FROM t").fetchall()
        assert np.ravel(in_sql).tolist() == predicted.tolist()
        rules.save(tmp_path / "rules.json")
        assert (rs.RuleSet.load(tmp_path / "rules.json").predict(frame) == predicted).all()
    database.close()


def test_three_objects_on_which_votes_by_class_went_against_dominance():
    table = rs.DecisionTable({"a": [1, 3, 3], "b": [1, 3, 1], "d": [1, 4, 2]})
    worse, better = rs.Dominance().induce_rules(table).predict({"a": [2, 2], "b": [1, 2]})
    assert worse <= better


def test_rules_on_a_cut_table_take_the_numbers():
    x = np.arange(40) / 4
    table = rs.Cuts({"x": [3.1, 6.1]}).apply(
        rs.DecisionTable({"x": x, "d": np.digitize(x, [3.1, 6.1])})
    )
    assert rs.Dominance().induce_rules(table).predict({"x": [3, 3.2, 9]}).tolist() == [0, 1, 2]


def test_a_consistency_calls_for_exact_rules(run, tmp_path):
    X, y, table = random_case(0)
    model = rs.Dominance(["x1"], consistency=0.1)
    expected = list(map(str, model.induce_rules(table)))
    assert list(map(str, rs.RuleClassifier(model=model).fit(X, y).rules_)) == expected
    at_zero = rs.RuleClassifier(model=rs.Dominance(["x1"], consistency=0)).fit(X, y)
    assert at_zero.rules_.method == "certain domlem"
    rs.write_table(table, tmp_path / "t.csv")
    _, out, _ = run("rules", tmp_path / "t.csv", "--model", "vc-dominance:0.1:x1", "--all")
    assert all(rule in out for rule in expected)
    with pytest.raises(rs.RoughSetsError, match="is for the method 'domlem'"):
        rs.induce_rules(table, "concise", model=model)
    with pytest.raises(rs.RoughSetsError, match="at least 0 and under 1"):
        rs.Dominance(consistency=1)
