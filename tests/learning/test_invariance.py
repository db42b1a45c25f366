"""Nothing that is learned depends on the sign of a number, a class's name, or the rows' order."""

import numpy as np
import pytest

import roughsets as rs

CASES = [(seed, 2 + seed % 3, [151, 400, 1001][seed // 3]) for seed in range(9)]


def drawn(seed, n_classes, n_rows):
    """Return measurements, counts with many ties, and gaps, with classes that depend on some."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 7))
    X[:, 1], X[:, 2] = rng.poisson(np.exp(X[:, 1])), X[:, 2].round(1).clip(max=0.5)
    effects = X[:, :4] @ [1.5, 0.4, 1.5, 0.7] + rng.logistic(size=n_rows) / 2
    X[rng.random(n_rows) < 0.1, 3] = np.nan
    return (
        X,
        np.digitize(effects, np.quantile(effects, sorted([0.6, 0.8, 0.3][: n_classes - 1]))),
        rng,
    )


def learned(X, y, classes):
    """Return each row's probability of the `classes`, the selection, and each row's intervals."""
    fitted, selector = rs.RuleClassifier().fit(X, y), rs.ReductSelector().fit(X, y)
    chances = fitted.predict_proba(X)[:, fitted.classes_.searchsorted(classes)]
    discretizer = rs.Discretizer("optimal", continuous="all", monotone=len(classes) == 2)
    intervals = np.nan_to_num(discretizer.fit_transform(X, y), nan=-1)
    sizes = np.column_stack([np.bincount(each)[each] for each in intervals.T.astype(int) + 1])
    return chances, list(selector.selection_), selector.scores_, sizes


def check_same(one, other, rows=slice(None)):
    assert other[0] == pytest.approx(one[0][rows], abs=0.01)
    assert other[1] == one[1]
    assert other[2] == pytest.approx(one[2], abs=0.1)
    assert np.array_equal(other[3], one[3][rows])


@pytest.mark.parametrize(("seed", "n_classes", "n_rows"), CASES)
def test_signs_names_and_order_change_nothing(seed, n_classes, n_rows):
    X, y, rng = drawn(seed, n_classes, n_rows)
    classes, names = np.arange(n_classes), np.array(["z", "m", "b", "c"])[:n_classes]
    plain, rows = learned(X, y, classes), rng.permutation(n_rows)
    assert plain[1]
    check_same(plain, learned(X[rows], y[rows], classes), rows)
    check_same(plain, learned(X, names[y], names))
    check_same(plain, learned(X * rng.choice([-1, -1, 1], 7), y, classes))


@pytest.mark.long
def test_the_order_is_no_matter_where_the_search_starts_on_a_part_of_the_rows():
    X, y, rng = drawn(0, 2, 21_000)
    rows = rng.permutation(len(y))
    check_same(learned(X, y, [0, 1]), learned(X[rows], y[rows], [0, 1]), rows)
