"""The optimal cuts and groups, against brute force and planted answers."""

import math

import numpy as np
import polars as pl
import pytest

import roughsets as rs
from roughsets.discretization.candidates import Candidates
from roughsets.discretization.evidence import least_evidence
from roughsets.partitions import ManyCounts
from tests.twins import optimal as twin


def table_of(x, y):
    return rs.DecisionTable({"x": x, "y": y}, continuous="x", symbolic="y")


def sample(seed, n_values, n_classes, n_rows=120):
    """Return values, and classes whose rates change at three random places."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, n_values, n_rows)
    rates = rng.dirichlet(rng.random(n_classes) + 0.3, 4)
    step = np.searchsorted(np.sort(rng.integers(0, n_values, 3)), x)
    return x.tolist(), [int(rng.choice(n_classes, p=rates[each])) for each in step]


def evidence_found(x, y, bins=None, min_size=None, monotone=False):
    cuts = rs.find_cuts(table_of(x, y), "optimal", bins=bins, min_size=min_size, monotone=monotone)
    starts = [min(value for value in x if value > cut) for cut in cuts["x"]]
    assert len(starts) < (bins or math.inf)
    fewest = math.ceil((min_size or 0) * len(x))
    return twin.evidence(x, y, starts, twin.candidates(x, y)[1], fewest, monotone) if starts else 0


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    ("n_classes", "bins", "min_size", "monotone"),
    [
        (2, None, None, False),
        (4, None, None, False),
        (3, 2, None, False),
        (3, None, 0.25, False),
        (2, None, None, True),
        (2, 2, None, True),
        (2, None, 0.25, True),
    ],
)
def test_no_partition_has_more_evidence(seed, n_classes, bins, min_size, monotone):
    x, y = sample(seed, 8, n_classes)
    fewest = math.ceil((min_size or 0) * len(x))
    best = twin.most_evidence(x, y, bins, fewest=fewest, monotone=monotone)
    assert evidence_found(x, y, bins, min_size, monotone) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("n_values", "bins"), [(30, 3), (5000, 2)])
def test_round_cuts_cost_less_than_others(seed, n_values, bins):
    x, y = sample(seed, n_values, 3, 120 if bins == 3 else 400)
    assert evidence_found(x, y, bins) == pytest.approx(twin.most_evidence(x, y, bins))


@pytest.mark.parametrize(("seed", "n_values"), [(0, 15), (1, 90), (2, 400), (3, 5000)])
def test_the_candidates_are_those_that_the_manual_names(seed, n_values):
    x, y = sample(seed, n_values, 3, 700)
    counts = table_of(x, y)._sorted_counts(0, by_class=True)
    found = Candidates.of(ManyCounts.of_one(counts))
    boundaries, is_round = found.boundaries[1:-1], found.is_round[1:-1]
    values = counts.values[boundaries]
    assert (values.tolist(), set(values[is_round])) == twin.candidates(x, y)


def test_with_equal_classes_the_prior_is_uniform():
    # Boullé's count: the ways to share n rows among the classes, times the orders of the labels.
    ways = math.comb(5 + 2, 2) * math.factorial(5) // (math.factorial(3) * math.factorial(2))
    assert twin.log_chance("aabab", "abc") == pytest.approx(-math.log(ways))


@pytest.mark.parametrize("monotone", [False, True])
@pytest.mark.parametrize("n_rows", [500, 80_000])
def test_a_sharp_threshold_is_found_exactly(n_rows, monotone):
    x = np.random.default_rng(0).random(n_rows)
    (cut,) = rs.find_cuts(table_of(x, x > 0.3731), "optimal", monotone=monotone)["x"]
    assert np.array_equal(x > cut, x > 0.3731)


@pytest.mark.parametrize(("n_rows", "share"), [(60, 0.5), (2000, 0.5), (2000, 0.02)])
def test_noise_stays_uncut_and_ungrouped(n_rows, share):
    rng = np.random.default_rng(0)
    columns = {f"x{j}": rng.normal(size=n_rows) for j in range(200)}
    columns |= {f"s{j}": rng.integers(0, j + 2, n_rows).astype(str) for j in range(40)}
    symbols = [name for name in columns if name[0] == "s"]
    table = rs.DecisionTable(columns | {"y": rng.random(n_rows) < share}, symbolic=symbols)
    assert rs.find_cuts(table, "optimal", group=True).total == 0


def test_an_attribute_needs_more_evidence_the_more_were_tried():
    assert least_evidence([0.1]) == 0.1
    assert least_evidence([1.3, -1, -1, -1]) == math.inf  # log 4 is 1.39
    assert least_evidence([1.3, 0.7, 0.2, -1]) == 0.7  # over log 2, and 0.2 is under log(4/3)


def test_a_rare_class_gets_cuts_that_mdlp_misses():
    rng = np.random.default_rng(0)
    y = np.arange(1500) < 30
    table = rs.DecisionTable.from_arrays(rng.normal(size=(1500, 30)) + 0.9 * y[:, None], y)
    assert len(rs.find_cuts(table, "optimal").uncut) < len(rs.find_cuts(table).uncut) / 2


def test_a_lazy_table_gets_the_same_cuts():
    x, y = sample(0, 900, 2, 3000)
    lazy = rs.LazyTable(pl.LazyFrame({"x": x, "y": y}))
    assert rs.find_cuts(lazy, "optimal")["x"] == rs.find_cuts(table_of(x, y), "optimal")["x"] != ()
    with pytest.raises(rs.RoughSetsError, match="in memory only"):
        rs.find_cuts(lazy, "optimal", group=True)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("n_classes", [2, 3])
def test_groups_beat_all_others_or_with_more_classes_those_of_merging(seed, n_classes):
    codes, y = sample(seed, 6, n_classes, 200)
    x = ["dbfaec"[code] for code in codes]
    groups = rs.find_cuts(rs.DecisionTable({"x": x, "y": y}), "optimal", attributes="x")["x"]
    rivals = twin.groupings(sorted(set(x))) if n_classes == 2 else twin.merges(x, y)
    best = max(twin.evidence_of_groups(x, y, each) for each in rivals)
    assert twin.evidence_of_groups(x, y, groups) >= best - 1e-9


def test_rare_values_share_a_group_and_an_unseen_one_has_none():
    towns = ["a"] * 600 + ["b"] * 300 + ["c"] * 200 + [f"hamlet {n}" for n in range(60)] + [None]
    table = rs.DecisionTable({"town": towns, "y": [town not in ("a", "b") for town in towns]})
    cuts = rs.find_cuts(table, "optimal", group=True)
    assert (cuts["town"][0], cuts.total) == (("a", "b"), 1)
    with pytest.warns(UserWarning, match="lists 'new'"):
        numbers = cuts.intervals("town", [" b", "c", "hamlet 3", "new", None])
    assert np.array_equal(numbers, [0, 1, 1, np.nan, np.nan], equal_nan=True)
    assert rs.find_cuts(table, "optimal", group=True, min_size=0.3)["town"][0] == ("a",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"monotone": True}, "two classes, and the table has 3"),
        ({"min_size": 5}, "between 0 and 1"),
        ({"monotone": "up"}, "True or False"),
        ({"special": ["x"]}, "must be numbers"),
        ({"special": {"z": [1]}}, "'z'"),
    ],
)
def test_wrong_options_are_named(options, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.find_cuts(table_of(*sample(0, 8, 3)), "optimal", **options)
