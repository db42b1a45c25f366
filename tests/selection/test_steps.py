"""`select_attributes` must take the steps of its twin, on signals that only just pass or fail."""

import numpy as np
import pytest

import roughsets as rs
from tests import plain
from tests.twins import selection as twin


def weak_signals(seed, n=90):
    """Return X and y, where x1 and x2 are causes, x0 is their noisy sum and x4 has many values."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, [2, 2, 3, 2, 7], (n, 5))
    cause = X[:, 1] ^ (X[:, 2] > 0) if seed % 4 == 0 else X[:, 1] + (X[:, 2] > 0)
    X[:, 0] = np.where(rng.random(n) < 0.3 + 0.7 * (seed % 4 == 0), rng.permutation(cause), cause)
    return X, np.where(rng.random(n) < rng.uniform(0.05, 0.7), rng.permutation(cause), cause)


@pytest.mark.parametrize("seed", range(40))
def test_every_step(seed):
    X, y = weak_signals(seed)
    rounds = [19, 39, 120][seed % 3]
    found = rs.select_attributes(rs.DecisionTable.from_arrays(X, y), rounds=rounds, seed=seed)
    assert list(found) == plain.names(twin.select(X, y, rounds, seed))


@pytest.mark.parametrize("seed", range(8))
def test_the_search_starts_from_the_required_and_skips_the_forbidden(seed):
    X, y = weak_signals(seed)
    table = rs.DecisionTable.from_arrays(X, y)
    found = rs.select_attributes(table, required=["x3"], forbidden=["x1"])
    assert list(found) == plain.names(twin.select(X, y, required=[3], forbidden=[1]))


def test_shuffles_stay_in_their_blocks():
    # Given x0, the two exceptions of each block are just those with x1 = 1. That is far beyond
    # chance, but gains less than the 30 values of x1 do on decisions mixed across the blocks.
    x0, x1 = np.repeat([0, 1], 60), np.tile(np.arange(60) // 2, 2)
    table = rs.DecisionTable.from_arrays(np.column_stack([x0, x1]), x0 ^ (x1 == 1))
    assert list(rs.select_attributes(table)) == ["x0", "x1"]


def test_the_selector_passes_on_required_and_forbidden():
    X = np.random.default_rng(0).integers(0, 2, (200, 5))
    X[:, 4] = X[:, 1]
    selector = rs.ReductSelector(required=[0], forbidden=[1], symbolic="all").fit(X, X[:, 1])
    assert list(selector.selection_) == ["x0", "x4"]


def test_the_selector_passes_on_its_rounds_and_random_state():
    for state in range(10):
        X, y = weak_signals(state, n=50)
        seed = np.random.RandomState(state).randint(2**31 - 1)
        selector = rs.ReductSelector(rounds=19, random_state=state, symbolic="all").fit(X, y)
        assert list(selector.selection_) == plain.names(twin.select(X, y, 19, seed))


@pytest.mark.parametrize("seed", range(8))
def test_few_measurements_are_tried_at_each_octile(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(64, 3))
    y = ((X[:, 1] > 0.7) | (X[:, 2] < -0.9)) ^ (rng.random(64) < 0.1)
    ranks = X.argsort(axis=0).argsort(axis=0)
    medians = [(j, 4) for j in range(3)]
    tried = medians + [(j, eighths) for j in range(3) for eighths in (1, 2, 3, 5, 6, 7)]
    sides = np.column_stack([ranks[:, j] >= 8 * eighths for j, eighths in tried])
    expected = [tried[k] for k in twin.select(sides, y, thresholds=range(3, len(tried)))]
    found = rs.select_attributes(rs.DecisionTable.from_arrays(X, y, continuous=["x0", "x1", "x2"]))
    assert list(found) == plain.names(dict.fromkeys(j for j, _ in expected))
    for name in found:
        j = int(name[1:])
        under = [np.sum(X[:, j] <= cut) for cut in found.cuts[name]]
        assert under == sorted(8 * eighths for column, eighths in expected if column == j)


@pytest.mark.parametrize(("n", "bins"), [(300, 3), (600, 4), (1000, 5), (3000, 5)])
def test_more_measurements_are_cut_into_more_intervals(n, bins):
    x = np.random.default_rng(0).normal(size=n)
    table = rs.DecisionTable.from_arrays(x[:, None], x > 0.3, continuous=["x0"])
    intervals = np.searchsorted(rs.select_attributes(table).cuts["x0"], x)
    assert np.bincount(intervals).tolist() == [n // bins] * bins
