"""Measures of functions: the named ones against their definitions, and the user's own."""

import math
import pickle
from itertools import combinations

import numpy as np
import polars as pl
import pytest

import roughsets as rs
from tests import plain


def pairs(size):
    return math.comb(size, 2)


def defined(name, X, y, chosen):
    """The definitions as their papers write them, on sets of objects."""
    n = len(y)
    blocks = [set(block) for block in plain.blocks(X, chosen)]
    classes = [set(np.flatnonzero(y == label)) for label in set(y)]
    both = [(block, label) for block in blocks for label in classes]
    all_pairs = max(pairs(n), 1)
    five = plain.measures_of(X, y, chosen)
    entropies = five["entropy"] + five["decision_entropy"]

    def impurity(objects):
        return 1 - sum((len(objects & label) / len(objects)) ** 2 for label in classes)

    everyone = set(range(n))
    return {
        "complementary_entropy": sum(len(b) / n * len(everyone - b) / n for b in blocks),
        "conditional_complementary_entropy": sum(
            len(b & c) / n * len((everyone - c) - (everyone - b)) / n for b, c in both
        ),
        "combination_entropy": sum(len(b) / n * (pairs(n) - pairs(len(b))) for b in blocks)
        / all_pairs,
        "conditional_combination_entropy": (
            sum(len(b) / n * pairs(len(b)) for b in blocks)
            - sum(len(b & c) / n * pairs(len(b & c)) for b, c in both)
        )
        / all_pairs,
        "rough_entropy": -sum(len(b) / n * math.log2(1 / len(b)) for b in blocks),
        "knowledge_granulation": sum(len(b) ** 2 for b in blocks) / n**2,
        "gini": impurity(everyone) - sum(len(b) / n * impurity(b) for b in blocks),
        "symmetric_uncertainty": 2 * five["gain"] / entropies if entropies > 1e-12 else math.nan,
        "majority_share": sum(max(len(b & c) for c in classes) for b in blocks) / n,
        **five,
    }[name]


def purity(counts):
    return ((counts**2).sum(axis=1) / counts.sum(axis=1)).sum() / counts.sum()


def few_blocks(counts):
    return -len(counts)


PURITY, FEW_BLOCKS = rs.Measure(purity), rs.Measure(few_blocks)


OF_BLOCKS = {name: each for name, each in rs.MEASURES.items() if each.model is None}


@pytest.mark.parametrize("name", OF_BLOCKS)
def test_named_measures_match_their_definitions(name):
    measure = rs.MEASURES[name]
    for seed in range(25):
        X, y = plain.random_rows(seed)
        table = rs.DecisionTable.from_arrays(X, y)
        for size in range(X.shape[1] + 1):
            expected = pytest.approx(defined(name, X, y, range(size)), abs=1e-12, nan_ok=True)
            assert measure(table, table.conditions[:size]) == expected
            assert measure._of(table._contingency(range(size))) == expected


@pytest.mark.parametrize("name", OF_BLOCKS)
def test_a_measure_is_called_monotone_just_if_no_attribute_makes_it_worse(name):
    measure, falls = rs.MEASURES[name], False
    for seed in range(25):
        X, y = plain.random_rows(seed)
        values = np.array([defined(name, X, y, range(size)) for size in range(X.shape[1] + 1)])
        changes = np.diff(values if measure.greater_is_better else -values)
        falls |= bool(np.any(changes < -1e-9))
    assert falls != measure.monotone


def test_the_function_gets_a_row_for_each_block_and_a_column_for_each_class():
    seen = []
    spy = rs.Measure(lambda counts: seen.append(sorted(counts.tolist())) or 0)
    columns = {"a": list("xxxyz"), "d": list("bacbb")}
    spy(rs.DecisionTable(columns))
    spy(rs.InformationSystem(columns), ["a"])
    assert seen == [[[0, 1, 0], [0, 1, 0], [1, 1, 1]], [[1], [1], [3]]]


def test_rank_sorts_by_the_measure_with_ties_in_order_and_the_undefined_last():
    table = rs.DecisionTable(
        {
            "one": list("xxxx"),
            "two": list("xxyy"),
            "four": list("wxyz"),
            "twin": list("xyxy"),
            "d": list("nnny"),
        },
        symbolic="all",
    )
    blocks = rs.Measure(lambda counts: len(counts) if len(counts) > 1 else math.nan, "blocks")
    ranked = rs.rank(table, by=blocks)
    assert [(row.attributes[0], row.blocks) for row in ranked[:3]] == [
        ("four", 4),
        ("two", 2),
        ("twin", 2),
    ]
    assert ranked[3].attributes == ("one",)
    assert ranked[0].gamma == 1
    assert str(ranked).split()[6] == "blocks"
    fewer = rs.Measure(blocks.function, greater_is_better=False)
    assert [row.attributes[0] for row in rs.rank(table, by=fewer)] == ["two", "twin", "four", "one"]
    assert pickle.loads(pickle.dumps(ranked[0])) == ranked[0]


def test_rounding_breaks_no_tie():
    table = rs.DecisionTable({"a": list("xxy"), "b": list("xxx"), "d": list("ynn")})
    sums = rs.Measure(lambda counts: 0.1 + 0.2 if len(counts) == 1 else 0.3, "sums")
    assert rs.compare(table, "a", "b", measures=[sums]).prefers == {"sums": 0}


def test_measures_that_need_no_decision_work_without_one():
    system = rs.InformationSystem({"a": list("xxxy"), "b": list("xyxy"), "c": list("xxyy")})
    assert rs.MEASURES["knowledge_granulation"](system, ["a"]) == 10 / 16
    assert [row.attributes for row in rs.rank(system, by="rough_entropy")] == [
        ("b",),
        ("c",),
        ("a",),
    ]
    reduct = rs.find_reduct(system, "combination_entropy")
    assert list(reduct) == ["b", "c"]
    assert reduct.steps[-1].combination_entropy == 1
    both = ["complementary_entropy", FEW_BLOCKS]
    assert rs.compare(system, [], "a", measures=both).conflicts[0].measures == (
        "complementary_entropy",
        "few_blocks",
    )
    for call in (rs.MEASURES["gini"], rs.rank, lambda each: rs.find_reduct(each, by="gini")):
        with pytest.raises(rs.RoughSetsError, match="needs a DecisionTable"):
            call(system)


def test_conflicts_with_an_own_measure_are_counted_and_explained():
    X, y = np.random.default_rng(0).integers(0, 3, (40, 6)), np.arange(40) % 2
    table = rs.DecisionTable.from_arrays(X, y)
    sets = [each for size in (1, 2) for each in combinations(range(6), size)]
    values = {
        "gain": [plain.measures_of(X, y, each)["gain"] for each in sets],
        "few_blocks": [-len(plain.blocks(X, each)) for each in sets],
        "rough_entropy": [-defined("rough_entropy", X, y, each) for each in sets],
    }
    scan = rs.scan_conflicts(table, measures=[FEW_BLOCKS, "rough_entropy", "gain"])
    assert [row.measures for row in scan] == list(combinations(values, 2))
    for row in scan:
        one, other = (np.subtract.outer(values[name], values[name]) for name in row.measures)
        assert row.conflicts == np.sum((one > 1e-9) & (other < -1e-9)) > 0
        assert row.sharpest.condition is None
    assert scan.to_dict()["rows"][0]["sharpest"]["condition"] is None
    (conflict,) = rs.compare(
        table, [], "x0", measures=["gamma", FEW_BLOCKS, "majority_share"]
    ).conflicts
    share = defined("majority_share", X, y, [0])
    assert conflict.reason == (
        "few_blocks prefers the empty set (-1 against -3), but majority_share prefers x0"
        f" ({share:.4g} against 0.5)."
    )


def test_a_name_that_is_taken_overwrites_nothing():
    table = rs.DecisionTable({"x": np.arange(40) / 4, "d": ["a"] * 20 + ["b"] * 20})
    mine = [rs.Measure(few_blocks, name) for name in ("accuracy", "gain")]
    result = rs.evaluate_discretizations(table, ["mdlp", "width"], measures=["gain", *mine])
    first = result.to_dict()["rows"][0]
    assert [first[name] for name in ("gain", "gain_", "accuracy_")] == [1, -2, -2]
    assert first["accuracy"] == result[0].accuracy > 0.9


def test_discretizations_are_judged_by_an_own_measure():
    table = rs.DecisionTable({"x": np.arange(40) / 4, "d": ["a"] * 10 + ["b"] * 30})
    given = {"none": {"x": []}, "one": {"x": [2.4]}}
    result = rs.evaluate_discretizations(table, given, measures=[PURITY, FEW_BLOCKS])
    assert [row.measured.purity for row in result] == [0.625, 1]
    assert "purity prefers one (1 against 0.625), but few_blocks prefers none" in str(result)


def test_many_blocks_and_classes_need_no_full_array():
    n = 100_000
    table = rs.DecisionTable.from_arrays(np.arange(n)[:, None], np.arange(n) % 5000)
    assert rs.MEASURES["gini"](table) == pytest.approx(1 - 1 / 5000)
    assert rs.Measure(lambda cells: len(cells.counts), sparse=True)(table) == n
    with pytest.raises(rs.RoughSetsError, match=r"100,000 blocks × 5,000 classes.*sparse=True"):
        PURITY(table)


def test_a_lazy_table_measures_as_one_in_memory():
    rng = np.random.default_rng(1)
    columns = {
        "a": rng.integers(0, 3, 60),
        "b": rng.choice(list("xyz"), 60),
        "d": rng.integers(0, 3, 60),
    }
    table, lazy = rs.DecisionTable(columns), rs.LazyTable(pl.LazyFrame(columns), "d")
    for measure in (PURITY, *OF_BLOCKS.values()):
        for attributes in ([], ["a"], ["a", "b"]):
            assert measure(lazy, attributes) == pytest.approx(
                measure(table, attributes), nan_ok=True
            )
    assert list(rs.find_reduct(lazy, by=PURITY)) == list(rs.find_reduct(table, by=PURITY))
    with pytest.raises(rs.RoughSetsError, match=r"over 10\. Raise the table's sample_size"):
        PURITY(rs.LazyTable(pl.LazyFrame(columns), "d", sample_size=10))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda table: rs.Measure(3), "from a function"),
        (lambda table: rs.Measure(purity, name=3), "name is text"),
        (lambda table: rs.Measure(lambda counts: counts.sum(axis=1))(table), "one number"),
        (lambda table: rs.Measure(lambda counts: None)(table), "one number, not None"),
        (lambda table: rs.rank(table, by=purity), r"Measure\(function\)"),
        (lambda table: rs.find_reduct(table, purity), r"Measure\(function\)"),
        (lambda table: rs.rank(table, by="ginni"), "Did you mean 'gini'"),
        (lambda table: rs.compare(table, "a", [], measures=[]), "is empty"),
        (lambda table: rs.scan_conflicts(table, measures=[PURITY]), "two measures"),
        (lambda table: rs.find_reduct(table, rs.Measure(lambda _: math.nan)), "undefined on all"),
        (lambda table: rs.all_reducts(table, PURITY), "monotone=True"),
        (lambda table: rs.discernibility_matrix(table, PURITY), "classical kind"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        call(rs.DecisionTable({"a": list("xxy"), "d": list("ynn")}))
