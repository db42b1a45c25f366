import json
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest

import roughsets as rs
from tests import plain

METHODS = ("blocks", "lem2", "modlem", "all")
KINDS = ("certain", "possible", "majority")


def meets(value, condition):
    return value in condition if isinstance(condition, rs.Interval) else value == condition


def matching(rows, conditions):
    return {i for i, row in enumerate(rows) if all(meets(row[a], c) for a, c in conditions.items())}


def random_case(seed, method):
    """Return rows with gaps and a table of them, in which x0 and x1 are numbers for odd seeds."""
    X, y = plain.random_rows(seed, most_rows=90 if seed % 5 == 0 else 25, most_columns=5)
    cells = {
        f"x{j}": [None if v == 2 and j % 2 else v for v in c] for j, c in enumerate(X.T.tolist())
    }
    numeric = list(cells)[: 2 * (seed % 2)]
    table = rs.DecisionTable(cells | {"d": y}, symbolic="all", continuous=numeric)
    if numeric and method != "modlem":
        table = rs.Cuts(dict.fromkeys(numeric, np.arange(8) + 0.5)).apply(table)
    return pd.DataFrame(cells, dtype=object).to_dict("records"), X, y, table


def targets(X, y, kind):
    wanted = {label: set() for label in y.tolist()}
    for block in plain.blocks(X, range(X.shape[1])):
        counts = Counter(y[block].tolist())
        for label, count in counts.items():
            if (
                count
                >= {"certain": len(block), "possible": 1, "majority": max(counts.values())}[kind]
            ):
                wanted[label] |= set(block)
    return wanted


@pytest.mark.parametrize(("method", "kind"), list(product(METHODS, KINDS)))
@pytest.mark.long
def test_rules_cover_exactly_and_nothing_is_redundant(method, kind):
    for seed in range(60):
        rows, X, y, table = random_case(seed, method)
        rules = rs.induce_rules(table, method, kind=kind)
        for label, target in targets(X, y, kind).items():
            own = [rule for rule in rules if rule.decision == label]
            covers = [matching(rows, rule.conditions) for rule in own]
            assert set().union(*covers) == target
            for place, (rule, covered) in enumerate(zip(own, covers, strict=True)):
                assert set(rule.covered) == covered
                assert rule.confidence == np.mean(y[list(covered)] == label)
                assert rule.lift == pytest.approx(rule.confidence / np.mean(y == label))
                for name in rule.conditions:
                    shorter = {a: c for a, c in rule.conditions.items() if a != name}
                    assert not matching(rows, shorter) <= target
                others = covers[:place] + covers[place + 1 :]
                assert method == "all" or not covered <= set().union(*others)


@pytest.mark.parametrize("seed", range(0, 60, 2))
def test_all_is_every_minimal_rule_within_the_limits(seed):
    rows, X, y, table = random_case(seed, "all")
    support, length, expected = 1 + seed % 3, 1 + seed % 5, set()
    for label, target in targets(X, y, "certain").items():
        for items in (list(rows[i].items()) for i in target):

            def covered(subset, items=items):
                return matching(rows, dict(items[j] for j in subset))

            for subset in plain.minimal(len(items), lambda s, t=target, c=covered: c(s) <= t):
                if len(subset) <= length and len(covered(subset)) >= support:
                    expected.add((label, tuple(items[j] for j in subset)))
    rules = rs.induce_rules(table, "all", min_support=support, max_length=length)
    assert Counter((r.decision, tuple(r.conditions.items())) for r in rules) == Counter(expected)


def test_all_with_more_conditions_than_a_word_has_bits():
    X, y = np.random.default_rng(0).integers(0, 4, (30, 40)), np.arange(30) % 2
    rules = rs.induce_rules(rs.DecisionTable.from_arrays(X, y), "all", max_length=1)
    pure = [(j, v) for j in range(40) for v in range(4) if len(set(y[X[:, j] == v])) == 1]
    assert len(rules) == len(pure) > 0


@pytest.mark.parametrize("method", METHODS)
def test_limits_hold_and_row_order_does_not_matter(method):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (300, 6))
    y, order = (X[:, 0] == 0) | (rng.random(300) < 0.1), rng.permutation(300)
    rules, again = (
        rs.induce_rules(rs.DecisionTable.from_arrays(*each), method, max_length=3, min_support=0.02)
        for each in ((X, y), (X[order], y[order]))
    )
    assert rules == again
    assert (max(r.length for r in rules) <= 3, min(r.objects for r in rules) >= 6) == (True, True)
    assert "The limits leave" in rules.notes[-1]


@pytest.mark.parametrize("method", METHODS)
def test_small_pitfalls(method):
    def rules(**cells):
        return list(map(repr, rs.induce_rules(rs.DecisionTable(cells, symbolic="all"), method)))

    table = rs.DecisionTable({"x": range(1, 7), "d": list("nnyyyy")}, continuous=["x"])
    cut = rs.induce_rules(rs.Cuts({"x": [2.5, 4.5]}).apply(table), method)
    assert list(map(repr, cut)) == ["if x <= 2.5 then d = n", "if x > 2.5 then d = y"]
    assert rules(a=[0, 1], d=["y", "y"]) == ["always d = y"]
    assert rules(d=["y", "y"]) == ["always d = y"]
    assert rules(a=[0, 0], d=["y", "n"]) == []
    assert len(rules(a=[1, 2, 3], d=list("nyn"))) == 3
    assert len(rules(a=range(300), d=range(300))) == 300
    assert [r for r in rules(a=[1, 1, 0], b=[1, 0, 1], d=[1, 1, 0]) if "b = 1" in r] == []


def test_modlem_cuts_between_neighbouring_floats():
    x = [0.3, 0.1 + 0.2, -np.inf, np.inf, 1e308]
    table = rs.DecisionTable({"x": x, "d": list("abbab")})
    assert rs.induce_rules(table, "modlem").predict({"x": x}).tolist() == list("abbab")


def test_textbook_rules(corpus):
    answers = json.loads((corpus / "worked/answers.json").read_text())
    table = rs.read_table(corpus / "worked/wikipedia_rough_set.csv", "P4", ignore=["P5"])
    found = [r.conditions for r in rs.induce_rules(table, "all") if r.decision == 1]
    published = answers["wikipedia_rough_set"]["published"]["rules_for_P4_1_from_P1_P2_P3"]
    assert {frozenset((a, str(v)) for a, v in each.items()) for each in found} == {
        frozenset(each.items()) for each in published
    }


def test_lem2_is_as_good_as_rs_with_no_more_rules(golden):
    ours, theirs = np.zeros(2), np.zeros(2)
    for name in ("zoo", "lymphography", "vote", "tic-tac-toe"):
        path, answers = golden(name)
        frame, peer = pd.read_csv(path, dtype=str), answers["rules"]["RoughSets LEM2"]
        right = 0
        for fold in range(10):
            test = frame.iloc[fold::10]
            rules = rs.induce_rules(rs.DecisionTable(frame.drop(test.index)))
            right += np.sum(rules.predict(test) == test["class"])
        ours += right / len(frame), -len(rs.induce_rules(rs.DecisionTable(frame)))
        theirs += peer["cv_accuracy"], -peer["rules"]
    assert (ours >= theirs).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "continuous.*'modlem'"),
        ({"method": "lem"}, "Did you mean 'lem2'"),
        ({"kind": "sure"}, "no kind of rule"),
        ({"min_support": 1.5}, "min_support"),
        ({"method": "modlem", "time_limit": 0}, "time limit"),
    ],
)
def test_errors(options, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.induce_rules(rs.read_table(plain.EXAMPLES / "golf.csv"), **options)
