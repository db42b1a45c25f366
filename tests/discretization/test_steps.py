"""Discretizers against twins that count every pair or try every boundary."""

import numpy as np
import pytest

import roughsets as rs
from tests import plain
from tests.twins import cuts as twin


def consistent_measurements(seed):
    rng = np.random.default_rng(seed)
    X = rng.permutation(np.unique(rng.integers(0, [5, 12, 30], (30, 3)), axis=0))
    return X, np.where(rng.random(len(X)) < 0.5, rng.integers(0, 3, len(X)), X[:, 1] // 4)


def table_of(X, y):
    return rs.DecisionTable.from_arrays(X, y, continuous=plain.names(range(X.shape[1])))


@pytest.mark.parametrize("seed", range(20))
def test_discernibility_takes_the_cut_that_parts_most_pairs(seed):
    X, y = consistent_measurements(seed)
    found = rs.find_cuts(table_of(X, y), "discernibility")
    assert list(found.values()) == twin.discernibility(X, y)
