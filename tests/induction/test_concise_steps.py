"""Each step of the search for concise rules must be that of its twin."""

import numpy as np
import pytest

import roughsets as rs
from roughsets.induction.concise.boosting import Boosting
from roughsets.induction.concise.candidates import CandidateConditions, CodeCondition
from roughsets.induction.concise.growing import Growth
from roughsets.induction.concise.weighting import CodeRule, WeightedRules, rows_for
from roughsets.induction.covering import Limits
from tests.twins import concise as twin

ARE_ORDERED = [True, True, False, False]


def drawn(seed, n_rows, n_classes=2):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, [9, 20, 3, 5], (n_rows, 4))
    effects = X[:, 0] / 2 + 2 * np.isin(X[:, 3], [0, 2]) + 3 * (X[:, 1] > 8) * (X[:, 2] == 1)
    y = np.digitize(effects + rng.logistic(size=n_rows), [4, 6][: n_classes - 1])
    table = rs.DecisionTable.from_arrays(X, y, continuous=["x0", "x1"])
    return table, y, CandidateConditions(table._codes, table._parts.conditions.domains, 1)


@pytest.mark.parametrize("seed", range(10))
def test_growth_adds_the_condition_that_gains_most_for_its_price(seed):
    table, _, candidates = drawn(seed, 150)
    residuals = (
        np.isin(table._codes[seed % 4], [0, 2]) - np.random.default_rng(seed).random(150)
    ) * 3
    start = frozenset([CodeCondition(1, range(15))] * (seed % 2))
    growth = Growth(candidates, residuals, max_length=9, least_objects=1)
    best = twin.best_gain(table._codes, ARE_ORDERED, candidates.meeting(start), residuals)
    assert growth._best_conditions(start, 1)[0][0] == pytest.approx(best)


def test_the_rule_that_joins_is_the_finalist_that_adds_most_to_the_others():
    n_overtaken = 0
    for seed in range(20):
        _, y, candidates = drawn(seed, 400)
        rules = WeightedRules(candidates, y, np.ones(400))
        boosting = Boosting(rules, Limits(rules=3), np.ones(2), lambda: None)
        boosting.add([1])
        model = rules.model_of(1)
        growth = Growth(candidates, model.residuals.gradient[0], max_length=9, least_objects=1)
        growth.explore(frozenset(), patience=2)
        finalists = sorted(filter(None, growth.gains), key=growth.gains.get, reverse=True)[:24]
        firing = [candidates.meeting(rule.premise) for rule in rules.weights]
        gains = [
            twin.score_test(firing, candidates.meeting(p), y) - candidates.price(p)
            for p in finalists
        ]
        _, gain = boosting._best_rule(model, 1, frozenset(), patience=2)
        assert gain == pytest.approx(max(gains), abs=0.3)
        n_overtaken += max(gains) > gains[0] + 0.5
    assert n_overtaken >= 2


def test_regrowing_mends_a_rule_and_drops_a_needless_one():
    X = np.random.default_rng(0).integers(0, 2, (600, 4))
    y = X[:, 0] & X[:, 1] ^ (np.random.default_rng(1).random(600) < 0.05)
    table = rs.DecisionTable.from_arrays(X, y)
    rules = WeightedRules(
        CandidateConditions(table._codes, table._parts.conditions.domains, 1), y, np.ones(600)
    )

    def rule_on(*attributes):
        return CodeRule(1, frozenset(CodeCondition(j, frozenset([1])) for j in attributes))

    start = {
        rule: rules.term(1, rules.candidates.meeting(rule.premise))
        for rule in (rule_on(0, 3), rule_on(1, 2))
    }
    rules.keep(1, rules.model_of(1).changed(add=start))
    Boosting(rules, Limits(), np.ones(2), lambda: None).regrow([1])
    assert list(rules.weights) == [rule_on(0, 1)]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_the_weights_are_the_best_ones_less_what_is_owed_to_chance(seed, n_classes):
    table, y, _ = drawn(seed, 500, n_classes)
    rules = rs.induce_rules(table, "concise")
    firing, labels = np.array([r.covered.mask for r in rules]), [r.decision for r in rules]
    loss, weights = twin.fit(firing, labels, y)
    prior, price = weights @ weights / twin.VARIANCE / 2, 0
    for rule in rules:
        assert rule.lift > 1
        for name, condition in rule.conditions.items():
            j, size = (
                table._position(name),
                len(condition) if isinstance(condition, frozenset) else 1,
            )
            n_ends = 2 - [condition.low, condition.high].count(None) if ARE_ORDERED[j] else 1
            price += n_ends * twin.price(table._codes[j], ARE_ORDERED[j], 4, size)
    gain = twin.fit(firing[:0], [], y)[0] - (loss - prior)
    shrinkage = 1 - (1.4 * price - 2 * prior) / gain
    assert 0.5 < shrinkage < 0.97
    assert [rule.weight for rule in rules] == pytest.approx(shrinkage * weights, abs=0.1)


def test_of_many_classes_each_is_fitted_on_few_rows_and_as_on_all():
    rng = np.random.default_rng(0)
    y = rng.permutation(np.arange(12_000) % 40)
    X = np.column_stack([y // 8, y % 8]) + rng.normal(size=(12_000, 2)) / 2
    table = rs.DecisionTable.from_arrays(X, y)
    candidates = CandidateConditions(table._codes, table._parts.conditions.domains, 1)
    rules = WeightedRules(candidates, y, np.ones(12_000))
    Boosting(rules, Limits(rules=1), np.ones(40), lambda: None).add([0])
    (rule,) = rules.weights
    for _ in range(2):  # the rows are drawn anew by the chances that the rule gives
        rules.keep(0, model := rules.model_of(0))
    rows, flags = rows_for(model).rows, candidates.meeting(rule.premise)
    assert len(rows) < 12_000 / 5
    assert set(np.flatnonzero(flags | (y == 0))) <= set(rows)
    _, (weight,) = twin.fit(flags[None], [1], (y == 0).astype(int))
    assert rules.weights[rule] == pytest.approx(weight, abs=0.1)
