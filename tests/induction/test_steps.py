"""Each method must find the very rules that its step-by-step twin finds."""

from itertools import pairwise

import numpy as np
import pytest

import roughsets as rs
from tests import plain
from tests.twins import rules as twin

KINDS = ("certain", "possible", "majority")


def random_case(seed, gaps=True):
    """Return rows, with gaps for odd seeds, and decisions that follow them loosely."""
    rng = np.random.default_rng(seed)
    n, m = 80 if seed % 10 == 0 else rng.integers(8, 36), rng.integers(3, 6)
    X = rng.integers(0, rng.choice([2, 3, 4, 9], m), (n, m))
    y = np.where(rng.random(n) < 0.3, rng.integers(0, 3, n), (X[:, 0] > 0) * 1 + (X[:, -1] > 1))
    cells = np.where(rng.random((n, m)) < 0.1 * gaps * (seed % 2), None, X**2)
    return list(map(tuple, cells.tolist())), y.tolist()


def table_of(rows, decisions, continuous=()):
    cells = {f"x{j}": list(column) for j, column in enumerate(zip(*rows, strict=True))}
    return rs.DecisionTable(
        cells | {"d": decisions}, "d", symbolic="all", continuous=plain.names(continuous)
    )


def meets(value, condition):
    if isinstance(condition, rs.Bound):
        return value >= condition.value if condition.upward else value <= condition.value
    return value in condition if isinstance(condition, rs.Interval) else value == condition


def premise_of(rule, rows):
    """Spell a rule's conditions as the twins do."""
    conditions = sorted((int(name[1:]), each) for name, each in rule.conditions.items())
    return [(j, {row[j] for row in rows if meets(row[j], each)}) for j, each in conditions]


def in_order(rules):
    return sorted(
        (decision, [(j, sorted(map(str, values))) for j, values in premise])
        for decision, premise in rules
    )


def check(found, rows, expected):
    assert in_order((rule.decision, premise_of(rule, rows)) for rule in found) == in_order(expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", ["lem2", "modlem", "blocks"])
@pytest.mark.long
def test_rules_on_symbols(method, kind):
    for seed in range(25):
        rows, decisions = random_case(seed)
        found = rs.induce_rules(table_of(rows, decisions), method, kind=kind)
        check(found, rows, twin.induce(rows, decisions, method, kind))


@pytest.mark.parametrize("kind", KINDS)
def test_modlem_on_measurements(kind):
    for seed in range(25):
        rows, decisions = random_case(seed)
        continuous = range(seed % 3, len(rows[0]))
        found = rs.induce_rules(table_of(rows, decisions, continuous), "modlem", kind=kind)
        check(found, rows, twin.induce(rows, decisions, "modlem", kind, continuous))


@pytest.mark.parametrize("method", ["lem2", "modlem", "blocks"])
def test_rules_on_intervals(method):
    for seed in range(20):
        rows, decisions = random_case(seed)
        cuts = {f"x{j}": [(a + b) / 2 for a, b in pairwise(twin.scale_of(rows, j))] for j in (0, 2)}
        found = rs.induce_rules(rs.Cuts(cuts).apply(table_of(rows, decisions, (0, 2))), method)
        check(found, rows, twin.induce(rows, decisions, method, "certain", discretized=(0, 2)))


@pytest.mark.parametrize("method", ["lem2", "modlem", "blocks"])
def test_limits_leave_out_only_the_rules_beyond_them(method):
    limits = {"max_length": 2, "min_support": 2}
    for seed in range(15):
        rows, decisions = random_case(seed)
        found = rs.induce_rules(table_of(rows, decisions), method, kind="possible", **limits)
        check(found, rows, twin.induce(rows, decisions, method, "possible", **limits))


@pytest.mark.parametrize(
    ("options", "first_two"),
    [({}, [1, 1]), ({"cost": ["x1"]}, [1, -1]), ({"cost": ["x0"], "nominal": ["x1"]}, [-1, 0])],
)
def test_domlem(options, first_two):
    for seed in range(25):
        rows, decisions = random_case(seed, gaps=False)
        directions = first_two + [1] * (len(rows[0]) - 2)
        rules = rs.Dominance(**options).induce_rules(table_of(rows, decisions, [2]))
        found = ((rule.classes, premise_of(rule, rows)) for rule in rules)
        assert in_order(found) == in_order(twin.domlem(rows, decisions, directions))


@pytest.mark.parametrize(
    "options",
    [
        {"method": "modlem", "kind": "majority"},
        {"method": "lem2", "kind": "possible", "max_length": 2},
        {"method": "blocks", "kind": "certain", "min_support": 2},
    ],
)
def test_the_classifier_passes_on_its_options(options):
    for seed in range(5):
        rows, decisions = random_case(seed, gaps=False)
        fitted = rs.RuleClassifier(symbolic="all", **options).fit(np.array(rows), decisions)
        check(fitted.rules_, rows, twin.induce(rows, decisions, **options))


def test_a_rule_for_a_union_leans_to_the_class_that_it_names():
    # A tie between the classes of "at least 1" would go to 2, which is the larger.
    rows = [(0, 0), (1, 0), (2, 0), (2, 0), (2, 0)]
    rules = rs.Dominance().induce_rules(table_of(rows, [0, 1, 2, 2, 2], [0, 1]))
    (at_least_one,) = (rule for rule in rules if rule.classes == (1, 2))
    only_that = rules.filter(lambda rule: rule is at_least_one)
    assert only_that.predict({"x0": [1], "x1": [0]}).tolist() == [1]
