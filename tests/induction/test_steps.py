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
    if value is None:
        return condition is None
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


@pytest.mark.parametrize("kind", [*KINDS, 0.6])
@pytest.mark.parametrize("missing", ["lost", "any", "marked"])
def test_mlem2(kind, missing):
    for seed in range(16):
        rows, decisions = starred_case(seed, n_words=1 + seed % 3)
        continuous = range(1 + seed % 3, len(rows[0]))
        table = table_of(rows, decisions, continuous)
        found = rs.induce_rules(table, "mlem2", kind=kind, model=rs.Incomplete(missing))
        read = twin.read_gaps(rows, missing)
        expected = twin.mlem2(read, decisions, kind, continuous)
        known = [[None if value == "*" else value for value in row] for row in rows]
        check(found, known, expected)


def starred_case(seed, n_words):
    """Return a random case in which some gaps are stars. The first few columns hold words."""
    rows, decisions = random_case(seed)
    is_star = np.random.default_rng(seed).random((len(rows), len(rows[0]))) < 0.06 * (seed % 4 > 0)
    rows = [[v if v is None or j >= n_words else f"v{v}" for j, v in enumerate(r)] for r in rows]
    return list(map(tuple, np.where(is_star, "*", np.array(rows, object)).tolist())), decisions


@pytest.mark.parametrize("method", ["lem2", "mlem2", "modlem", "blocks", "all"])
@pytest.mark.parametrize("kind", ["certain", "possible", 0.6])
def test_every_method_covers_the_concept_approximations_of_a_table_with_stars(method, kind):
    for seed in (1, 2, 3, 5, 6, 7, 9, 11):
        rows, decisions = starred_case(seed, n_words=6)
        table = table_of(rows, decisions)
        rules = rs.induce_rules(table, method, kind=kind)
        assert not {"*", "?", None} & {c for rule in rules for c in rule.conditions.values()}
        for label in table.classes:
            seeds = twin.seeds_of(twin.read_gaps(rows, "marked"), decisions, label, kind)
            own = [rule for rule in rules if rule.decision == label]
            assert set().union(*(rule.covered for rule in own)) == set().union(*seeds.values())
            assert all(len(rule.covered) == rule.f11 + rule.f10 for rule in own)


@pytest.mark.parametrize("consistency", [0.05, 0.2])
def test_vc_domlem(consistency):
    for seed in range(20):
        rows, decisions = random_case(seed, gaps=False)
        directions = [-1, 0] + [1] * (len(rows[0]) - 2)
        model = rs.Dominance(["x0"], ["x1"], consistency)
        found = (
            (r.classes, premise_of(r, rows))
            for r in model.induce_rules(table_of(rows, decisions, [2]))
        )
        assert in_order(found) == in_order(twin.domlem(rows, decisions, directions, consistency))


def test_possible_dominance_rules():
    for seed in range(20):
        rows, decisions = random_case(seed, gaps=False)
        rules = rs.Dominance().induce_rules(table_of(rows, decisions, [2]), kind="possible")
        found = ((rule.classes, premise_of(rule, rows)) for rule in rules)
        expected = twin.domlem(rows, decisions, [1] * len(rows[0]), kind="possible")
        assert in_order(found) == in_order(expected)
