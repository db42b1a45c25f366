"""Options that are given alone, and estimators among threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import roughsets as rs

X = np.random.default_rng(0).normal(size=(200, 3))
y = X[:, 0] > 0


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "mdlp"),
        ({"monotone": True}, "optimal"),
        ({"group": True}, "optimal"),
        ({"min_size": 0.1, "bins": 3}, "optimal"),
        ({"monotone": [0]}, "joint"),
        ({"penalty": 2}, "joint"),
        ({"alpha": 0.01}, "chimerge"),
        ({"min_bucket": 5}, "1r"),
    ],
)
def test_the_default_method_is_one_that_takes_the_options(options, method):
    assert rs.Discretizer(**options).fit(X, y).cuts_.method == method


def test_selectors_in_threads_give_the_blas_its_threads_back():
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        list(pool.map(lambda _: rs.ReductSelector().fit(X, y), range(8)))
        assert threadpool_info() == before
