"""The probabilities of concise rules, against the rates from which the rows were drawn."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

import roughsets as rs
from roughsets.rules.likelihood import RIDGE


def test_a_rare_class_keeps_its_rates_on_a_table_that_is_sampled():
    rng = np.random.default_rng(1)
    X = rng.integers(0, 2, (400_000, 3))
    y = rng.random(len(X)) < np.where(X[:, 0], 0.025, 0.005)
    chances = rs.RuleClassifier().fit(X, y).predict_proba([[1, 0, 0], [0, 0, 0]])[:, 1]
    assert chances == pytest.approx([0.025, 0.005], rel=0.1)


def least_loss(firing, y, noise):
    """Fit the base and the weights of rules for two classes, and return the nats that are left."""

    def loss(weights):
        chances = (1 - noise) * expit(weights[0] + weights[1:] @ firing) + noise / 2
        return RIDGE * weights[1:] @ weights[1:] / 2 - np.log(abs(1 - y - chances)).sum()

    return minimize(loss, np.zeros(len(firing) + 1)).fun


def test_wrong_labels_are_assumed_only_where_that_gains_half_the_logarithm_of_the_rows():
    gains = []
    for rng in map(np.random.default_rng, range(15)):
        X = rng.integers(0, 2, (1000, 6))
        y = (4 * X.sum(axis=1) - 12 > rng.logistic(size=1000)) ^ (rng.random(1000) < 0.1)
        rules = rs.RuleClassifier().fit(X, y).rules_
        if (noise := rules.to_dict()["baseline"]["noise"]) > 0.01:
            firing = np.array([rule.covered.mask for rule in rules])
            gains.append(least_loss(firing, y, 1 / 1001) - least_loss(firing, y, noise))
    assert len(gains) >= 5
    assert min(gains) > np.log(1000) / 2 - 0.5
