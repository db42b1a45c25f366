"""The probabilities of concise rules, against the rates from which the rows were drawn."""

import numpy as np
import pytest

import roughsets as rs
from tests.twins import concise as twin


def test_a_rare_class_keeps_its_rates_on_a_table_that_is_sampled():
    rng = np.random.default_rng(1)
    X = rng.integers(0, 2, (400_000, 3))
    y = rng.random(len(X)) < np.where(X[:, 0], 0.025, 0.005)
    chances = rs.RuleClassifier().fit(X, y).predict_proba([[1, 0, 0], [0, 0, 0]])[:, 1]
    assert chances == pytest.approx([0.025, 0.005], rel=0.1)


def test_wrong_labels_are_assumed_only_where_that_gains_half_the_logarithm_of_the_rows():
    gains = []
    for rng in map(np.random.default_rng, range(15)):
        X = rng.integers(0, 2, (1000, 6))
        y = (4 * X.sum(axis=1) - 12 > rng.logistic(size=1000)) ^ (rng.random(1000) < 0.1)
        rules = rs.RuleClassifier().fit(X, y).rules_
        if (noise := rules.to_dict()["baseline"]["noise"]) > 0.01:
            firing = np.array([rule.covered.mask for rule in rules])
            labels, y = [int(rule.decision) for rule in rules], y.astype(int)
            gains.append(twin.fit(firing, labels, y)[0] - twin.fit(firing, labels, y, noise)[0])
    assert len(gains) >= 5
    assert min(gains) > np.log(1000) / 2 - 0.5
