"""Concise rules under dominance never give a better object a worse class."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import roughsets as rs

GRADES = ["poor", "fair", "good", "top"]
MODEL = rs.Dominance(cost=["price"], nominal=["town"])


def hotels(seed, count=600):
    """The grade mostly rises with size and view and falls with price, but dips in between."""
    rng = np.random.default_rng(seed)
    size, price, view = rng.integers(0, 30, (3, count))
    town = rng.choice(["Ayr", "Bath", "Cork"], count)
    score = size - price + view // 10 * 8 - 15 * (size // 5 == 3) + 10 * (town == "Ayr")
    return pd.DataFrame(
        {
            "size": np.where(rng.random(count) < 0.05, np.nan, size),
            "price": price,
            "view": pd.Categorical.from_codes(view // 10, ["none", "court", "sea"], ordered=True),
            "town": town,
            "grade": pd.qcut(score + 4 * rng.logistic(size=count), 4, GRADES),
        }
    )


@pytest.mark.parametrize("seed", range(4))
def test_no_prediction_goes_against_dominance(seed):
    X = hotels(seed)
    classifier = rs.RuleClassifier(model=MODEL).fit(X.drop(columns="grade"), X["grade"])
    axes = np.arange(-1, 31, 0.5), range(31, -2, -1), ["none", "court", "sea"], ["Ayr", "Bath"]
    grid = pd.DataFrame(product(*axes), columns=X.columns[:4])
    ranks = np.reshape(
        [GRADES.index(each) for each in classifier.predict(grid)], list(map(len, axes))
    )
    assert set(ranks.flat) == {0, 1, 2, 3}
    assert all(np.diff(ranks, axis=axis).min() >= 0 for axis in range(3))
    assert np.any(ranks[..., 0] > ranks[..., 1])
    assert classifier.classes_.tolist() == sorted(GRADES)
    of_top = classifier.predict_proba(grid)[:, 3].reshape(ranks.shape)
    assert all(np.diff(of_top, axis=axis).min() >= 0 for axis in range(3))


def test_predictions_follow_from_the_printed_weights_and_thresholds(tmp_path):
    rules, new = (
        rs.induce_rules(rs.DecisionTable(hotels(0)), "concise", model=MODEL),
        hotels(1).dropna(),
    )
    scores = np.zeros(len(new))
    for rule in rules.measured_on(rs.DecisionTable(new)):
        scores += rule.weight * rule.covered.mask * (1 if rule.decision.upward else -1)
        for name, condition in rule.conditions.items():
            assert name == "town" or condition.upward == (rule.decision.upward != (name == "price"))
    at_least = expit(scores[:, None].round(2) - rules.to_dict()["baseline"]["thresholds"])
    rules.save(tmp_path / "rules.json")
    for each in rules, rs.RuleSet.load(tmp_path / "rules.json"):
        assert each.predict(new).tolist() == [GRADES[n] for n in (at_least > 0.5).sum(axis=1)]
        assert each.predict_proba(new) == pytest.approx(
            -np.diff(at_least, prepend=1, append=0), abs=0.002
        )
        assert [e.score for e in each.explain(new)] == pytest.approx(scores)


def test_the_printed_rules_fit_the_classes_of_the_rows_that_they_cover():
    table = rs.DecisionTable(hotels(0, 2000))
    rules = rs.induce_rules(table, "concise", model=MODEL)
    errors = rules.predict_proba(table) @ np.arange(4) - table._class_blocks.keys
    assert abs(errors.mean()) < 0.02
    assert max(abs(errors[rule.covered.mask].mean()) for rule in rules) < 0.1


def test_planted_rules_come_back():
    X = np.random.default_rng(0).integers(1, 6, (2000, 6))
    y = 1 * ((X[:, 0] >= 3) & (X[:, 1] >= 4)) + (X[:, 2] >= 3)
    classifier = rs.RuleClassifier(model=rs.Dominance()).fit(X, y)
    assert classifier.score(X, y) == 1
    assert classifier.rules_.size == 3


@pytest.mark.long
def test_noise_seldom_gets_a_rule():
    def has_rules(rng):
        X, y = rng.normal(size=(300, 6)), rng.integers(0, 4, 300)
        return len(rs.RuleClassifier(model=rs.Dominance()).fit(X, y).rules_) > 0

    assert sum(map(has_rules, map(np.random.default_rng, range(100)))) <= 10


def test_rules_from_intervals_take_the_raw_numbers():
    table = rs.DecisionTable(hotels(0))
    cut = rs.discretize(table, "frequency")
    rules = rs.induce_rules(cut, "concise", model=MODEL)
    assert {"size", "price"} <= set(rules.attributes)
    assert rules.predict(table).tolist() == rules.predict(cut).tolist()


def test_limits_hold():
    limits = {"max_rules": 4, "max_length": 1, "min_support": 100}
    rules = rs.induce_rules(rs.DecisionTable(hotels(0)), "concise", model=MODEL, **limits)
    assert len(rules) == 4
    assert all(rule.length == 1 and rule.objects >= 100 for rule in rules)


def test_a_class_with_no_weight_is_never_given():
    frame = hotels(0)
    for grade in GRADES:
        weights = frame["grade"] != grade
        rules = rs.induce_rules(
            rs.DecisionTable(frame), "concise", model=MODEL, sample_weight=weights
        )
        assert set(rules.predict(frame)) == set(GRADES) - {grade}


@pytest.mark.long
def test_evaluation_studies_and_the_command_take_the_model(run, tmp_path):
    table = rs.DecisionTable(hotels(0))
    assert rs.evaluate_rules(table, model=MODEL, folds=3).beats_guessing
    contenders = {name: rs.RuleClassifier(name, model=MODEL) for name in ("concise", "domlem")}
    result = rs.study({"hotels": table}, contenders, folds=3)
    assert result.scores.min(axis=None) > 0.3
    assert result.sizes["concise"].item() < result.sizes["domlem"].item() / 5
    hotels(0).drop(columns=["town", "view"]).to_csv(path := tmp_path / "hotels.csv", index=False)
    order = f"grade={','.join(GRADES)}"
    output = run("rules", path, "--model", "dominance:price", "--order", order, "--json")[1]
    assert json.loads(output)["method"] == "monotone"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (rs.Dominance(), "no known order"),
        (rs.Dominance("prize"), "'price'"),
        (rs.Fuzzy(), "Dominance"),
    ],
)
def test_a_wrong_model_is_named(model, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.induce_rules(rs.DecisionTable(hotels(0)), "concise", model=model)
