"""Estimators beside other tools: default options, stores, scorers and threads."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import skops.io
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
    named = {name: ["x0"] if value == [0] else value for name, value in options.items()}
    assert rs.find_cuts(rs.DecisionTable.from_arrays(X, y), **named).method == method


@pytest.mark.parametrize(
    "estimator",
    [
        rs.Discretizer(group=True),
        rs.Discretizer(group=True, encode="woe"),
        rs.ReductSelector(),
        rs.RuleClassifier("scorecard"),
    ],
    ids=repr,
)
def test_a_round_trip_through_skops_changes_no_answer(estimator):
    frame = pd.DataFrame({"job": np.where(y, "clerk", "cook"), "age": X[:, 1]})
    stored = skops.io.dumps(estimator.fit(frame, y))
    loaded = skops.io.loads(stored, trusted=skops.io.get_untrusted_types(data=stored))
    new = frame.assign(job=["pilot", *frame["job"][1:]])
    method = "transform" if hasattr(estimator, "transform") else "predict_proba"
    with warnings.catch_warnings(action="ignore"):  # of the new job
        np.testing.assert_equal(*(np.asarray(getattr(e, method)(new)) for e in (loaded, estimator)))


def test_a_scorer_gets_the_held_out_rows():
    def right_among_the_high(estimator, rows, truth):
        seen.update(map(tuple, rows))
        is_high = rows[:, 0] > 1
        assert truth[is_high].all()
        return (estimator.predict(rows[is_high]) == truth[is_high]).mean()

    seen = set()
    result = rs.evaluate_rules(
        rs.DecisionTable.from_arrays(X, y), scoring=right_among_the_high, folds=2
    )
    assert seen == set(map(tuple, X))
    assert result.score == 1


def test_selection_says_what_to_make_of_a_frame():
    with pytest.raises(rs.RoughSetsError, match=r"not this DataFrame.*InformationSystem\(frame\)"):
        rs.select_attributes(pd.DataFrame(X), decision="0")


def test_selectors_in_threads_give_the_blas_its_threads_back():
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        list(pool.map(lambda _: rs.ReductSelector().fit(X, y), range(8)))
        assert threadpool_info() == before
