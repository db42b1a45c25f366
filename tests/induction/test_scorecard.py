"""The scorecard is the model behind the joint cuts, and its points are on the stated scale."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

import roughsets as rs
from tests.discretization.test_joint import loans


@pytest.fixture(scope="module")
def card():
    return rs.induce_rules(rs.DecisionTable(loans()), "scorecard", special=[-9])


def test_its_thresholds_are_the_joint_cuts(card):
    cuts = rs.find_cuts(card.table, "joint", special=[-9])
    assert {rule.length for rule in card} == {1}
    for name in cuts:
        conditions = (rule.conditions.get(name) for rule in card)
        ends = {each.high for each in conditions if isinstance(each, rs.Interval)} - {None}
        assert sorted(ends) == list(cuts[name])


def test_it_recovers_the_planted_log_odds(card):
    usual = {"age": 50, "debt": 0.2, "job": "cook", "cents": 20, "noise": 0}
    changes = [{}, {"age": 20}, {"age": -9}, {"debt": 0.9}, {"debt": None}, {"job": "none"}]
    chances = card.predict_proba(pd.DataFrame([usual | each for each in changes]))
    assert np.log(chances[:, 0] / chances[:, 1]) == pytest.approx([-3, 0, 0, 0, -5, -1], abs=0.6)


def test_the_card_shows_the_rows_and_rates_of_each_interval(card):
    frame = loans()
    coded = frame[frame["age"] == -9]
    line = next(each for each in repr(card).splitlines() if each.split()[:2] == ["age", "-9"])
    assert line.split()[2:4] == [str(len(coded)), f"{(coded['risk'] == 'bad').mean():.4f}"]
    for name in card.attributes:
        assert sum(len(rule.covered) for rule in card if name in rule.conditions) == len(frame)


def test_points_are_on_the_scale_and_survive_saving(card, tmp_path):
    scaled, new = card.scaled(500, 4, 30, good="bad"), loans(1, 200)
    chances = card.predict_proba(new)
    expected = 500 + 30 * np.log2(chances[:, 0] / chances[:, 1] / 4)
    scaled.save(tmp_path / "card.json")
    for each in scaled, rs.RuleSet.load(tmp_path / "card.json"), pickle.loads(pickle.dumps(scaled)):
        assert each.points(new) == pytest.approx(expected, abs=5)
        assert [e.points for e in each.explain(new)] == each.points(new).tolist()
        assert repr(each) == repr(scaled)


def test_a_reason_is_what_the_best_value_would_gain(card):
    row = {"age": [20], "debt": [0.9], "job": ["none"], "cents": [90], "noise": [0]}
    (explanation,) = card.explain(row)
    tried = {
        "age": [-9, *range(18, 80)],
        "debt": [None, *np.arange(100) / 100],
        "job": ["cook", "clerk", "nurse", "pilot"],
    }
    lost = {
        name: max(card.points(row | {name: [each]})[0] for each in values) - explanation.points
        for name, values in tried.items()
    }
    assert [(r.attribute, r.lost) for r in explanation.reasons[:3]] == sorted(
        lost.items(), key=lambda item: -item[1]
    )


def test_an_unseen_symbol_counts_as_the_average(card):
    frame = loans()
    with pytest.warns(UserWarning, match="have not seen 'actor'"):
        points = card.points(frame.assign(job="actor"))
    assert points.mean() == pytest.approx(card.points(frame).mean(), abs=1)


@pytest.mark.parametrize(
    ("monotone", "signs"),
    [
        (False, {"u": {-1, 1}, "v": {-1, 1}}),
        (True, {"u": {1}, "v": {-1}}),
        (["v"], {"u": {-1, 1}, "v": {-1}}),
        ({"u": "decreasing", "v": 1}, {"u": {-1}, "v": {1}}),
    ],
)
@pytest.mark.parametrize("share", [-1.5, 1.5])
def test_monotone_points_only_rise_or_fall(monotone, signs, share):
    rng = np.random.default_rng(0)
    u, v = rng.random((2, 4000))
    scores = 3 * (u > 0.5) - 5 * (u > 0.9) - 3 * (v > 0.5) + 5 * (v > 0.9) + share
    table = rs.DecisionTable({"u": u, "v": v, "d": scores > rng.logistic(size=4000)})
    card, grid = rs.induce_rules(table, "scorecard", monotone=monotone), np.arange(100) / 100
    for name, expected in signs.items():
        chances = card.predict_proba({"u": grid * 0, "v": grid * 0} | {name: grid})[:, 1]
        assert set(np.sign(np.diff(chances))) - {0} == expected


def test_fixed_cuts_and_groups_are_on_the_card(card):
    fixed = {"age": [25.2, 50], "job": [["none", "cook"], ["clerk", "nurse", "pilot"]]}
    rules = rs.induce_rules(card.table, "scorecard", cuts=fixed)
    premises = {rule.premise for rule in rules}
    assert {"age <= 25.2", "25.2 < age <= 50", "age > 50", "job in {cook, none}"} <= premises
    assert not any("30.5" in each for each in premises)


def test_a_fixed_interval_with_no_rows_goes_with_its_neighbour(card):
    rules = rs.induce_rules(card.table, "scorecard", cuts={"debt": [-1, 0.6, 2]}, monotone=True)
    points = rules.points(loans()[:1].loc[[0] * 4].assign(debt=[-5, 0, 1, 5]))
    assert points[0] == points[1] > points[2] == points[3]


def test_several_classes():
    X, y = load_wine(return_X_y=True)
    classifier = rs.RuleClassifier("scorecard").fit(X[::2], y[::2])
    assert classifier.score(X[1::2], y[1::2]) > 0.85
    assert "points against 2" in repr(classifier.rules_)
    with pytest.raises(rs.RoughSetsError, match="takes two classes"):
        classifier.rules_.points(X)


def test_with_nothing_to_learn_it_gives_the_shares():
    card = rs.induce_rules(rs.DecisionTable({"x": [1.5] * 40, "d": list("aaab") * 10}), "scorecard")
    assert card.predict_proba({"x": [0]})[0] == pytest.approx([0.75, 0.25], abs=0.02)
    assert card.points({"x": [0]}) == round(600 + 20 * math.log2(3 / 50))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"monotone": ["job"]}, "no attribute with an order"),
        ({"monotone": {"age": "up"}}, "'increasing', 'decreasing' or True"),
        ({"cuts": {"aeg": [1]}}, "Did you mean 'age'"),
        ({"max_rules": 3}, "limited by penalty="),
    ],
)
def test_bad_options_are_named(card, options, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.induce_rules(card.table, "scorecard", **options)
