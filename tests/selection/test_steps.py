"""Selection must take the steps of its twin, with the same evidence at each."""

import math

import numpy as np
import pytest

import roughsets as rs
from roughsets._random import random_stream
from roughsets.learning import AdditiveModel, Classes, bin_columns, model
from roughsets.selection import decisions
from roughsets.selection.relevance import Relevance
from roughsets.selection.terms import AttributeTerms, of_bins
from tests import plain
from tests.twins import selection as twin


@pytest.fixture(autouse=True)
def exact_fits(monkeypatch):
    monkeypatch.setattr(model, "CLOSE_ENOUGH", 1e-7)


def signals(seed, n):
    """Return correlated measurements, counts, symbols and gaps, and a sum of their effects."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 9)) + rng.normal(size=(n, 1))
    X[:, 1] = rng.poisson(np.exp(X[:, 1] / 2))
    X[:, 2] = rng.integers(0, 5, n)
    X[:, 3] = X[:, 3] > 2.3
    effects = X[:, 0] - X[:, 1] / 2 + np.array([0, 2, -1, 1, -2])[X[:, 2].astype(int)] / 2
    effects += X[:, 4] * X[:, 0] / 2 - X[:, 5] ** 2 / 4 + X[:, 3]
    X[rng.random(n) < 0.1, 5] = np.nan
    return X, effects + rng.normal(size=n), rng


@pytest.mark.parametrize("n_classes", [2, 3, None])
@pytest.mark.parametrize("seed", range(6))
def test_each_step_is_that_of_the_plain_search(seed, n_classes):
    X, y, rng = signals(seed, n=150 if seed % 2 else 300)
    if n_classes:
        y = np.digitize(y, np.quantile(y, [0.7, 0.9][: n_classes - 1]))
    weights = rng.uniform(0.5, 2, len(y)) if seed % 3 == 0 else None
    expected = twin.choose(X, y, 4, [2], weights, is_measurement=not n_classes)
    selector = rs.ReductSelector(4, symbolic=[2]).fit(X, y, sample_weight=weights)
    assert list(selector.selection_) == plain.names(expected)
    added = [row.added * math.log(2) for row in selector.selection_.ranking[:4]]
    assert added == pytest.approx(list(expected.values()), abs=0.01)


def prepared(X, y):
    terms = AttributeTerms(bin_columns(X, np.arange(len(y)), 16), Classes.of(y, np.ones(len(y))))
    return terms, AdditiveModel(terms.target, {}).residuals


@pytest.mark.parametrize("seed", range(4))
def test_screening_for_an_effect_in_each_bin_is_exact_under_no_attributes(seed):
    X, y, _ = signals(seed, n=201)
    y = np.digitize(y, [-1, 1][: 1 + seed % 2])
    terms, residuals = prepared(X, y)
    problem, ones = twin.Problem(y, np.ones(201), False), np.ones((201, 1))
    columns = (0.5 * (each[:, None] == np.unique(each)) for each in map(twin.bins_of, X.T))
    expected = [problem.evidence(F, ones, *problem.left_by(ones)) for F in columns]
    evidence = terms.target.share * of_bins(terms.bins.sums(np.arange(9), *residuals))
    assert evidence == pytest.approx(expected, abs=1e-3)


def test_discoveries_are_those_of_the_plain_procedure():
    n_doubtful, everything = 0, np.arange(60)

    def evidence(X, y):
        terms, residuals = prepared(X, y)
        return terms.screen(everything, residuals).evidence

    for seed in range(12):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(80, 60)), np.arange(80) % 2
        X[:, 30:] += 2 * rng.normal(size=(80, 1))  # these are lucky together
        X[:, :20] += y[:, None] * np.linspace(0.3, 1, 20)
        true, shuffles = evidence(X, y), random_stream(seed)
        shuffled = [evidence(X, y[shuffles.permutation(80)]) for _ in range(19)]
        found = Relevance(*prepared(X, y), everything, 19, seed).of(everything)
        assert found.tolist() == twin.discoveries(true, np.array(shuffled)).tolist()
        n_doubtful += np.count_nonzero((true > 0) & ~found)
    assert n_doubtful > 12


def test_a_row_is_binned_by_the_earlier_rows_of_its_symbol_alone():
    rng = np.random.default_rng(0)
    symbols, residuals = rng.integers(0, 100, 400), rng.normal(size=(3, 400))
    guesses = decisions._guess_from_earlier_rows(symbols, residuals, None, n_bins=3)
    order = random_stream().permutation(400)
    for place, row in enumerate(order):
        earlier = order[:place][symbols[order[:place]] == symbols[row]]
        excess = residuals[:, earlier].sum(axis=1)
        assert guesses[row] == (1 + excess.argmax() if excess.max() > 0 else 0)
