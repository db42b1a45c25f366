"""DOMLEM where cells are missing, against the same search spelled out."""

from fractions import Fraction

import numpy as np
import pytest

import roughsets as rs
from tests import plain


def test_a_gap_in_another_class_keeps_a_rule_from_being_certain():
    table = rs.DecisionTable({"a": [2, None, 1], "b": [2, 1, 1], "d": [1, 0, 0]})
    model = rs.Dominance()
    assert not model.approximate(table, model.at_least(table, 1), ["a"]).lower
    assert list(map(str, model.induce_rules(table, ["a"]))) == ["if a <= 1 then d <= 0"]
    assert str(model.induce_rules(table)[0]) == "if b >= 2 then d >= 1"


def plain_rules(X, inside, upward, is_nominal, done):
    """Return the premises for one union. `done` has the rows that narrower unions' rules cover."""

    def meets(row, premise, if_missing=False):
        for j, value in premise:
            if np.isnan(X[row, j]):
                holds = if_missing
            elif is_nominal[j]:
                holds = X[row, j] == value
            else:
                holds = X[row, j] >= value if upward else X[row, j] <= value
            if not holds:
                return False
        return True

    def covered(premise, rows):
        return {row for row in rows if meets(row, premise)}

    def intruders(premise):
        return [row for row in np.flatnonzero(~inside) if meets(row, premise, if_missing=True)]

    def own(row):
        return [(j, value) for j, value in enumerate(X[row].tolist()) if not np.isnan(value)]

    def merit(premise):
        right = len(covered(premise, left))
        return Fraction(right, right + len(intruders(premise))), right

    goal = {row for row in np.flatnonzero(inside) if not intruders(own(row))} - done
    left, premises = set(goal), []
    while left:
        premise = []
        while before := intruders(premise):
            offered = sorted({each for row in covered(premise, left) for each in own(row)})
            longer = [[*premise, each] for each in offered]
            premise = max((each for each in longer if intruders(each) != before), key=merit)
        for condition in list(premise):
            if not intruders([each for each in premise if each != condition]):
                premise.remove(condition)
        premises.append(premise)
        left -= covered(premise, left)
    premises.sort(key=lambda premise: -len(covered(premise, goal)))
    for premise in premises[::-1]:
        others = [each for each in premises if each is not premise]
        if all(any(meets(row, each) for each in others) for row in covered(premise, goal)):
            premises = others
    done.update(*(covered(premise, range(len(X))) for premise in premises))
    return premises


@pytest.mark.parametrize("seed", range(40))
def test_each_rule_is_that_of_the_plain_search(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (25, 4)).astype(float)
    y = np.argsort(np.argsort(X.sum(axis=1) + rng.normal(size=25))) // 9
    X[rng.random(X.shape) < 0.12] = np.nan
    is_nominal, expected = [False, seed % 2 == 1, False, False], set()
    for upward, labels in ((True, (2, 1)), (False, (0, 1))):
        done = set()
        for label in labels:
            inside = y >= label if upward else y <= label
            for premise in plain_rules(X, inside, upward, is_nominal, done):
                expected.add((label, upward, *sorted(premise)))
    model = rs.Dominance(nominal=plain.names(np.flatnonzero(is_nominal)))
    found = set()
    for rule in model.induce_rules(rs.DecisionTable.from_arrays(X, y)):
        premise = [(int(a[1:]), getattr(c, "value", c)) for a, c in rule.conditions.items()]
        found.add((rule.decision.value, rule.decision.upward, *sorted(premise)))
    assert found == expected
    assert found
