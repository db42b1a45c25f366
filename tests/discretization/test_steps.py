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


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("bins", [2, 3, 7])
def test_frequency_and_caim_with_a_number_of_bins(seed, bins):
    X, y = consistent_measurements(seed)
    by_frequency, by_caim = (
        rs.find_cuts(table_of(X, y), method, bins=bins) for method in ("frequency", "caim")
    )
    assert list(by_frequency.values()) == [twin.frequency(x, bins) for x in X.T.tolist()]
    assert list(by_caim.values()) == [twin.caim(x, y.tolist(), bins) for x in X.T.tolist()]


@pytest.mark.parametrize(("pure", "method"), [(48, "discernibility"), (50, "mdlp"), (52, "mdlp")])
def test_auto_takes_mdlp_if_that_keeps_half_of_the_positive_region(pure, method):
    # MDLP cuts off the pure run, and leaves the two alternating classes after it together.
    y = np.array([2] * pure + [0, 1] * ((100 - pure) // 2))
    table = table_of(np.arange(100)[:, None], y)
    assert rs.find_cuts(table, "mdlp")["x0"] == (pure - 0.5,)
    assert rs.find_cuts(table, "auto")["x0"] == rs.find_cuts(table, method)["x0"]
