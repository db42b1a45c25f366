"""The sample, the bins, the losses and the model, against their definitions."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import softmax
from threadpoolctl import threadpool_info

from roughsets._compiled import one_blas_thread
from roughsets.learning import AdditiveModel, Classes, Sample, bin_columns, sample, weights_of_all
from tests.twins import selection as twin


def test_each_class_weighs_its_effective_number_of_rows():
    X, y, weights = (
        np.arange(6.0)[:, None],
        np.array([7, 7, 7, 2, 2, 2]),
        np.array([1, 1, 4, 5, 5, 0.0]),
    )
    drawn = Sample.of(X, y, weights)
    assert (drawn.labels.tolist(), drawn.shares.tolist()) == (
        [2, 7],
        pytest.approx([10 / 16, 6 / 16]),
    )
    by_row = dict(zip(drawn.rows.tolist(), drawn.weights.tolist(), strict=True))
    assert by_row == pytest.approx(
        {0: 1 / 3, 1: 1 / 3, 2: 4 / 3, 3: 1, 4: 1}
    )  # 6² / 18 rows, and 2


def test_the_classes_take_turns_so_that_small_ones_stay_whole(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_ROWS", 300)
    y = np.repeat([0, 1, 2], [5000, 40, 1000])
    drawn = Sample.of(np.random.default_rng(0).random((len(y), 2)), y, np.ones(len(y)))
    assert np.bincount(y[drawn.rows]).tolist() == [130, 40, 130]
    assert np.bincount(y[drawn.rows[:60]]).tolist() == [20, 20, 20]
    assert drawn.shares == pytest.approx(np.array([5000, 1000, 40]) / len(y))


def observations_in(X, y):
    return np.count_nonzero(weights_of_all(X, y, np.ones(len(y))))


def test_copies_are_one_observation_and_rows_that_repeat_by_chance_are_not():
    rng = np.random.default_rng(0)
    fine, coarse, y = (
        rng.normal(size=(200, 5)),
        rng.integers(0, 2, (200, 5)),
        rng.integers(0, 2, 200),
    )
    rows = np.repeat(np.arange(200), rng.integers(1, 9, 200))
    assert observations_in(fine[rows], y[rows]) == 200
    assert observations_in(coarse, y) == 200
    alike = np.repeat(coarse[:, :1], 16, axis=1) ^ (rng.random((200, 16)) < 0.05)
    assert observations_in(alike, y) > 195  # only near misses show that these are chance
    doses = np.repeat(rng.random((6, 2)), 50, axis=0)
    assert observations_in(doses, (doses[:, 0] > 0.5) * 1) == 300  # and only their few values
    fine[:80], y[:80] = 0, 1
    assert observations_in(fine, y) == 200


@pytest.mark.parametrize("seed", range(6))
def test_bins_are_those_of_their_twin_dense_or_sparse_and_mirrored(seed):
    rng, n = np.random.default_rng(seed), [40, 101, 333][seed % 3]
    X = rng.normal(size=(n, 4)).round(1 + seed // 3) * (rng.random((n, 4)) < [1, 1, 0.5, 0.2])
    X[:5, 1], X[:, 0] = np.nan, rng.permutation(n)
    expected = np.array(list(map(twin.bins_of, X.T)))
    for values in X, sparse.csr_array(X):
        bins = bin_columns(values, np.arange(n), 16)
        assert np.array_equal(
            bins.codes_of(np.arange(4)), np.where(expected < 0, bins.gap, expected)
        )
    mirrored = bin_columns(-X, np.arange(n), 16)
    assert np.array_equal(np.sort(mirrored.sizes), np.sort(bins.sizes))


@pytest.mark.parametrize("noise", [0, 0.2])
def test_the_loss_of_classes_and_its_derivatives(noise):
    rng = np.random.default_rng(0)
    y, weights, scores = rng.integers(0, 3, 7), rng.random(7), rng.normal(size=(3, 7))

    def chances(first):
        return (1 - noise) * softmax([first, *scores[1:]], axis=0) + noise / 3

    def loss(first):
        return -weights @ np.log(chances(first)[y, range(7)])

    odds = np.exp(scores)
    whole = Classes(y == np.arange(3)[:, None], weights, 3, noise)
    one = Classes(
        y[None] == 0, weights, 3, noise, odds[1:].sum(axis=0), odds[y, range(7)] * (y > 0)
    )
    own, slopes = (
        chances(scores[0])[0],
        approx_fprime(scores[0], lambda s: chances(s)[0]).diagonal(),
    )
    for found, (gradient, curvature) in whole.loss(scores), one.loss(scores[:1]):
        assert found == pytest.approx(loss(scores[0]))
        assert gradient[0] == pytest.approx(-approx_fprime(scores[0], loss), abs=1e-5)
        assert curvature[0] == pytest.approx(weights * slopes**2 / (own * (1 - own)), abs=1e-5)


def test_a_copy_of_a_term_is_nothing_new_and_only_eases_its_prior():
    rng = np.random.default_rng(0)
    x, other = rng.normal(size=(2, 1, 300)).astype(np.float32)
    model = AdditiveModel(Classes.of((x[0] > rng.logistic(size=300)) * 1, np.ones(300)), {"x": x})
    assert model.novelty(np.vstack([x, (x + other), other])) == pytest.approx([0, 0.5, 1], abs=0.07)
    gradient, hessian, easing = (each.item() for each in model.beyond(x[None]))
    assert gradient == pytest.approx(easing, rel=0.01)
    assert gradient == pytest.approx(model.effects["x"].item(), abs=0.5)
    assert hessian < 1


def test_callers_that_overlap_leave_numpy_its_threads():
    before, first, second = threadpool_info(), one_blas_thread(), one_blas_thread()
    first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
    assert min(each["num_threads"] for each in threadpool_info()) == 1
    second.__exit__(None, None, None)
    assert threadpool_info() == before
