import json
import math

import numpy as np
import pandas as pd
import pytest

import roughsets as rs
from tests import plain


def check_against_the_definitions(X, y, chosen):
    table, names = rs.DecisionTable.from_arrays(X, y), plain.names(chosen)
    blocks = plain.blocks(X, chosen)
    assert table.indiscernibility(names).to_dict()["blocks"] == blocks
    assert list(table.positive_region(names)) == plain.positive_region(X, y, chosen)
    concept = set(np.flatnonzero(y == y[0]).tolist())
    rough = table.approximate(table.concept(y[0]), names)
    assert set(rough.lower) == {i for block in blocks if concept.issuperset(block) for i in block}
    assert set(rough.upper) == {i for block in blocks if concept.intersection(block) for i in block}
    assert rs.uncertainty(table, names).values() == pytest.approx(
        plain.measures_of(X, y, chosen), abs=1e-9, nan_ok=True
    )


@pytest.mark.parametrize("seed", range(60))
def test_small_tables(seed):
    X, y = plain.random_rows(seed)
    for size in range(X.shape[1] + 1):
        check_against_the_definitions(X, y, range(size))


@pytest.mark.parametrize(("width", "arity"), [(63, 2), (64, 2), (65, 2), (200, 3), (20, 250)])
def test_keys_past_64_bits(width, arity):
    rng = np.random.default_rng(width)
    X = rng.integers(0, arity, (400, width))[rng.integers(0, 400, 1500)]
    X[np.arange(width), np.arange(width)] ^= 1  # rows that differ from a twin in one column only
    check_against_the_definitions(X, rng.integers(0, 2, 1500), range(width))


def test_over_65536_values():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.permutation(90_000) % 70_000 * 3, rng.integers(0, 2, 90_000)])
    y = rng.integers(0, 3, 90_000)
    assert rs.DecisionTable.from_arrays(X, y)._codes.dtype == np.uint32
    check_against_the_definitions(X, y, [0, 1])


@pytest.mark.parametrize("n_classes", [65, 254, 255, 256, 300])
def test_many_classes(n_classes):
    rng = np.random.default_rng(0)
    y = np.arange(900) % n_classes
    check_against_the_definitions(np.column_stack([y // 2, rng.integers(0, 3, 900)]), y, [0, 1])


@pytest.mark.parametrize("name", plain.SYMBOLIC_TABLES)
def test_approximations_match_other_toolkits(golden, name):
    path, expected = golden(name)
    table = rs.read_table(path)
    for case in expected["approximations"]:
        names = table._names(case["attributes"])
        assert len(table.positive_region(names)) == case["positive_region"]
        for value, sizes in case["lower_upper"].items():
            rough = table.approximate(table.concept(value), names)
            assert [len(rough.lower), len(rough.upper)] == sizes


def test_textbook_answers(corpus):
    answers = json.loads((corpus / "worked/answers.json").read_text())
    system = rs.InformationSystem(pd.read_csv(corpus / "worked/wikipedia_rough_set.csv"))
    published = answers["wikipedia_rough_set"]["published"]
    for names, key in ((None, "partition_all"), (["P1"], "partition_P1")):
        assert [list(block.labels) for block in system.indiscernibility(names)] == published[key]
    rough = system.approximate(range(4))
    assert (list(rough.lower.labels), list(rough.upper.labels)) == (
        published["lower"],
        published["upper"],
    )
    assert rough.accuracy == answers["wikipedia_rough_set"]["computed"]["accuracy"]

    flu = rs.read_table(corpus / "worked/pawlak_flu.csv")
    computed = answers["pawlak_flu"]["computed"]
    assert list(flu.positive_region().labels) == computed["positive_region"]
    assert list(flu.approximate(flu.concept("yes")).upper.labels) == computed["upper_yes"]
    eight = rs.read_table(corpus / "worked/eight_objects.csv", "C4", ignore=["D"])
    expected = answers["eight_objects"]["published"]
    assert (
        list(eight.positive_region().labels)
        == expected["consistent_objects_when_C4_is_decision_and_D_dropped"]
    )


@pytest.mark.parametrize("size", [1, 7, 63, 64, 65, 130])
def test_object_sets_behave_as_sets(size):
    rng = np.random.default_rng(size)
    system = rs.InformationSystem({"a": [0] * size})
    one, other = (set(np.flatnonzero(rng.random(size) < 0.5).tolist()) for _ in range(2))
    first, second = system._universe.subset(one), system._universe.subset(other)
    assert [set(first & second), set(first | second)] == [one & other, one | other]
    assert [set(first - second), set(first ^ second)] == [one - other, one ^ other]
    assert (set(~first), len(~first)) == (set(range(size)) - one, size - len(one))
    assert (first <= second, first & second <= second) == (one <= other, True)
    assert [row in first for row in range(-1, size + 1)] == [
        row in one for row in range(-1, size + 1)
    ]


def test_objects_are_rows_of_the_input_even_when_some_are_left_out():
    frame = pd.DataFrame({"a": list("xyxy"), "d": ["p", None, "q", "p"]}, index=list("ABCD"))
    table = rs.DecisionTable(frame)
    concept = table.concept("p")
    assert (list(concept), concept.labels, 3 in concept, 1 in concept) == (
        [0, 3],
        ("A", "D"),
        True,
        False,
    )
    for given in ([0, 3], frame["d"] == "p", iter([3, 0])):
        assert list(table.approximate(given).lower) == [3]
    with pytest.raises(rs.RoughSetsError, match="no object at row 1"):
        table.approximate([1])
    with pytest.raises(rs.RoughSetsError, match="different objects"):
        concept & rs.DecisionTable(frame.dropna()).concept("p")


def test_order_and_meet_of_partitions():
    table = rs.read_table(plain.EXAMPLES / "weather.csv")
    outlook, windy = table.indiscernibility("outlook"), table.indiscernibility("windy")
    assert outlook & windy == table.indiscernibility(["windy", "outlook"])
    assert outlook & windy < outlook <= table.indiscernibility([])
    assert not outlook <= windy
    assert table.indiscernibility() <= table.indiscernibility(["play"])
    assert math.isnan(table.approximate([]).accuracy)


def test_the_deterministic_rules_cover_the_positive_region():
    rules = rs.read_table(plain.EXAMPLES / "flu.csv").rule_set(["temperature"])
    assert [(*rule.conditions.values(), *rule[1:]) for rule in rules] == [
        ("high", "no", 1, 3),
        ("high", "yes", 2, 3),
        ("normal", "no", 1, 1),
        ("very high", "yes", 2, 2),
    ]
    assert sum(rule.objects for rule in rules.deterministic) == 3
