"""The stepwise search takes the steps of a plain one, and the loss of ordered classes is right."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from roughsets.learning import (
    NARROW,
    AdditiveModel,
    Classes,
    Cost,
    Ordered,
    ScaledTerm,
    TermSearch,
    log_odds,
)
from roughsets.learning.search import _Expansion


class Columns(TermSearch):
    """Each column is a term, and pairs of them are families."""

    def __init__(self, columns, classes, is_signed):
        super().__init__(AdditiveModel(Classes.of(classes, np.ones(len(classes))), {}))
        self.columns, self.is_signed = columns, is_signed

    def offers(self, residuals, effects):
        return range(len(self.columns))

    def values(self, key):
        return self.columns[key]

    def cost(self, key):
        return Cost(1 + key / 20, self.is_signed, key // 2, 0.7)

    def allows(self, keys):
        return not {0, 5} <= set(keys)


def correlated(seed, n_classes, is_signed=False):
    rng = np.random.default_rng(seed)
    columns = (rng.normal(size=(10, 10)) @ rng.normal(size=(10, 300)) / 3).astype(np.float32)
    scores = rng.normal(size=10) @ columns / 3 + rng.logistic(size=300)
    return Columns(columns, np.digitize(scores, [0, 1][: n_classes - 1]), is_signed)


def plain_steps(search):
    """Solve the quadratic afresh for each choice. Add or drop the best term, or else swap."""
    gradient, curvature = search.null.residuals

    def cost(keys):
        if not search.allows(keys):
            return np.inf
        design = np.vstack([np.ones(300), NARROW * search.columns[sorted(keys)]])
        ridge = np.diag([0] + [1] * len(keys))
        fit = 0
        for first, second in zip(gradient, curvature, strict=True):
            effects = np.linalg.solve(design * second @ design.T + ridge, design @ first)
            fit += effects @ design @ first / 2
        return search.price(map(ScaledTerm, keys)) - search.null.target.share * fit

    chosen, everything = frozenset(), frozenset(range(10))
    while True:
        singles = [chosen ^ {key} for key in everything]
        swaps = [chosen ^ set(pair) for pair in product(chosen, everything - chosen)]
        better = [[k for k in each if cost(k) < cost(chosen) - 0.02] for each in (singles, swaps)]
        if not any(better):
            return
        chosen = min(better[0] or better[1], key=cost)
        yield chosen


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.long
def test_a_round_takes_the_steps_of_the_plain_search(n_classes):
    changes = set()
    for seed in range(25):
        search = correlated(seed, n_classes)
        offers = search._scaled(map(ScaledTerm, range(10)))
        plan = _Expansion(search.null, offers, search).improvements()
        steps = [{term.key for term in each} for each in plan]
        assert steps == list(plain_steps(search))
        changes |= set(np.diff(list(map(len, steps))).tolist())
    assert changes == {-1, 0, 1}  # so drops and swaps were tried too


@pytest.mark.parametrize("seed", range(8))
def test_signed_terms_keep_their_sign_and_no_further_one_pays(seed):
    search = correlated(seed, 2, is_signed=True)
    model = search.run({}, lambda: None)
    assert all(effect > 0 for effect in log_odds(model).values())
    for key in set(range(10)) - log_odds(model).keys():
        larger = model.changed(search._scaled([ScaledTerm(key)]))
        if search.allows(log_odds(larger)) and min(log_odds(larger).values()) > 0:
            assert (
                larger.loss + search.price(larger.terms)
                > model.loss + search.price(model.terms) - 0.1
            )


def test_a_start_with_wrong_signs_is_mended():
    search = correlated(0, 2, is_signed=True)
    start = {ScaledTerm(key): np.zeros((1, 1)) for key in range(1, 10)}
    assert min(log_odds(search.run(start, lambda: None)).values()) > 0


def test_two_terms_do_not_share_one_effect():
    rng = np.random.default_rng(0)
    x = rng.random(2000)
    classes = 1 * (1.8 * (x > 0.5) - 0.9 > rng.logistic(size=2000))
    search = Columns(np.float32([x > 0.5, x > 0.501]), classes, is_signed=False)
    assert len(search.run({}, lambda: None).terms) == 1


def test_ordered_classes_have_the_loss_of_proportional_odds():
    rng = np.random.default_rng(0)
    scores, weights = 2 * rng.normal(size=200), rng.random(200)
    classes = np.digitize(scores + rng.logistic(size=200), [-2, 0, 0.5, 3])

    def plain_loss(thresholds, scores=scores):
        at_least = expit(scores[:, None] - [-np.inf, *np.sort(thresholds), np.inf])
        return -weights @ np.log(-np.diff(at_least)[np.arange(200), classes])

    best, target = minimize(plain_loss, [-1, 0, 1, 2]), Ordered(classes, weights)
    loss, residuals = target.loss(scores[None])
    assert loss == pytest.approx(best.fun, abs=0.01)
    assert target.thresholds(scores[None]) == pytest.approx(best.x, abs=0.02)
    down, up = (
        np.array([plain_loss(best.x, scores + h * e) for e in np.eye(200)]) for h in (-1e-3, 1e-3)
    )
    assert residuals.gradient[0] == pytest.approx((down - up) / 2e-3, abs=0.01)
    assert residuals.curvature[0] == pytest.approx((down + up - 2 * best.fun) / 1e-6, abs=0.01)
