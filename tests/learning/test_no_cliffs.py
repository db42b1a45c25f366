"""Ordinary tables at the edges of the learners: one more row, class or symbol changes little."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import roughsets as rs
from roughsets.learning import AdditiveModel, Classes


def selected(X, y):
    return set(rs.ReductSelector().fit(X, y).get_support(indices=True).tolist())


def accuracy_in(report):
    return float(re.search(r"are right for ([\d.]+)%", " ".join(report.answer))[1]) / 100


@pytest.mark.parametrize("n_rows", [50_000, 150_000])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_users_seed_is_not_ours(seed, n_rows):
    X = np.random.default_rng(seed).integers(0, 10, (n_rows, 1))
    fitted = rs.RuleClassifier().fit(X, X[:, 0] > 6)
    assert (len(fitted.rules_), fitted.score(X, X[:, 0] > 6)) == (1, 1)


@pytest.mark.long
def test_the_report_of_sorted_rows_that_were_shuffled_with_seed_0():
    y = np.repeat(["no", "yes"], 15_000)
    x = (y == "yes") ^ (np.random.default_rng(5).random(30_000) < 0.12)
    rows = np.random.default_rng(0).permutation(30_000)
    report = rs.report(rs.DecisionTable({"x": x[rows], "d": y[rows]}), time_limit=None)
    assert accuracy_in(report) == pytest.approx(0.88, abs=0.01)


@pytest.mark.parametrize("usual", ["normal", "OK"])
def test_one_usual_class_beside_forty_rare_ones(usual):
    rng = np.random.default_rng(0)
    is_faulty = rng.random(5000) < 0.03
    X = rng.normal(size=(5000, 5))
    X[:, 2] += 5 * is_faulty
    faults = np.char.add("fault", rng.integers(0, 40, 5000).astype(str))
    assert selected(X, np.where(is_faulty, faults, usual)) == {2}


@pytest.mark.parametrize("name", ["{0}_{1}", "{1}_{0}"])
@pytest.mark.parametrize("n_families", [30, pytest.param(200, marks=pytest.mark.long)])
def test_a_column_that_tells_half_of_many_classes(name, n_families):
    rng = np.random.default_rng(0)
    family, sex = rng.integers(0, n_families, 3000), rng.integers(0, 2, 3000)
    X = np.column_stack([rng.normal(size=(3000, 3)), sex])
    assert selected(X, list(map(name.format, family, sex))) == {3}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rare", [0.025, 0.003])
def test_a_value_that_nearly_all_rows_have(sign, rare):
    rng = np.random.default_rng(0)
    x = np.where(rng.random(9000) < rare, rng.uniform(0, 99, 9000), 100)
    X, y = sign * x[:, None], x < 100
    assert rs.RuleClassifier().fit(X, y).score(X, y) == 1
    assert selected(X, y) == {0}
    assert rs.Discretizer("optimal").fit(X, y).gamma_ == 1


def postcodes(n_codes, n_rows, seed):
    rng, truth = np.random.default_rng(seed), np.random.default_rng(0).random(n_codes) < 0.5
    codes = rng.integers(0, n_codes, n_rows)
    X = pd.DataFrame({"postcode": np.char.add("P", codes.astype(str)), "x": rng.random(n_rows)})
    return X, truth[codes] ^ (rng.random(n_rows) < 0.05)


@pytest.mark.parametrize("n_codes", [200, 1000, 3000])
@pytest.mark.long
def test_a_postcode_decides(n_codes):
    (X, y), (new, truth) = postcodes(n_codes, 60_000, 1), postcodes(n_codes, 10_000, 2)
    assert rs.RuleClassifier().fit(X, y).score(new, truth) > 0.94
    assert selected(X, y) == {0}
    groups = rs.Discretizer("optimal", group=True).fit(X, y).transform(new)[:, 0]
    assert pd.crosstab(groups, truth).max(axis=1).sum() > 0.94 * len(new)


@pytest.mark.parametrize("penalty", [1, 0.4])
@pytest.mark.parametrize("rows_a_code", [1, 2, 5])
def test_no_rule_lists_the_lucky_ones_of_many_symbols(rows_a_code, penalty):
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(
        np.arange(2000)[:, None] // rows_a_code, rng.random(2000) < 0.5
    )
    assert rs.induce_rules(table, "concise", penalty=penalty).size <= 2


@pytest.mark.parametrize(("n_classes", "n_rows"), [(2, 30), (2, 31), (5, 60), (5, 61), (2, 300)])
@pytest.mark.long
def test_noise_in_few_rows_seldom_gets_a_rule(n_classes, n_rows):
    n_with_rules, top_chances = 0, []
    for rng in map(np.random.default_rng, range(20)):
        X, y = rng.normal(size=(n_rows, 6)), np.arange(n_rows) % n_classes
        fitted = rs.RuleClassifier().fit(X, y)
        n_with_rules += bool(fitted.rules_)
        top_chances.append(fitted.predict_proba(X).max(axis=1).mean())
    assert n_with_rules <= 3
    assert np.mean(top_chances) < 1 / n_classes + 0.05


@pytest.mark.parametrize("n_columns", [3000, 3001])
def test_an_exclusive_or_among_thousands(n_columns):
    X = np.random.default_rng(0).integers(0, 2, (400, n_columns))
    assert selected(X, X[:, 5] ^ X[:, 2999]) == {5, 2999}


@pytest.mark.long
def test_among_still_more_columns_pairs_are_found_less_often_and_the_reason_says_so():
    X = np.random.default_rng(0).integers(0, 2, (200, 4500))
    fits = [rs.ReductSelector().fit(X, X[:, j] ^ X[:, j + 1]) for j in range(12)]
    n_found = sum(len(each.selection_) == 2 for each in fits)
    assert 2 <= n_found <= 10  # each column is among those paired with a chance of 0.7
    assert any("most promising" in each.reason_ for each in fits)


@pytest.mark.long
def test_the_report_of_a_hundred_classes():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 10, (6000, 3))
    y = np.where(rng.random(6000) < 0.03, rng.integers(0, 100, 6000), 10 * X[:, 0] + X[:, 1])
    assert accuracy_in(rs.report(rs.DecisionTable.from_arrays(X, y), time_limit=None)) > 0.94


def test_a_contrast_between_nearly_equal_channels():
    """As in a spectrum, one level fills every channel, and their small differences tell."""
    rng = np.random.default_rng(0)
    level, fat, water = rng.normal(size=(3, 215, 1))
    channel = np.linspace(0, 1, 100)
    X = level + 0.2 * fat * np.exp(-50 * (channel - 0.4) ** 2) + 0.05 * water * channel
    y = (fat + 0.6 * level).ravel() + 0.2 * rng.normal(size=215)
    kept = np.column_stack([np.ones(215), rs.ReductSelector().fit_transform(X, y)])
    assert np.linalg.lstsq(kept, y)[1][0] < 0.1 * 215 * y.var()


@pytest.mark.parametrize("n_odd", [1, 2])
def test_one_odd_row_makes_nothing_relevant(n_odd):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(list("abc"), (300, 7)), columns=list("tuvwxyd"))
    frame.loc[: n_odd - 1] = "Response"
    assert list(rs.select_attributes(rs.DecisionTable(frame), "relevant")) == []


def test_an_interval_with_no_event_weighs_about_as_with_half_of_one():
    x, y = np.arange(5000), np.arange(5000) >= 4900
    empty, small, *_ = rs.Cuts({"x": [607, 610]}).summary(rs.DecisionTable({"x": x, "y": y}))
    assert empty.woe == pytest.approx(np.log(0.5 / 100 / (608 / 4900)), abs=0.05)
    assert -0.2 < small.woe < 0  # where half a count alone would speak for the event


@pytest.mark.parametrize("strengths", [[1.5, 1, 1], [0.6] * 8, [2]])
@pytest.mark.long
def test_sure_predictions_from_few_rows_come_true(strengths):
    chances, are_right = [], []
    for rng in map(np.random.default_rng, range(12)):
        X = rng.normal(size=(3300, 10))
        y = X[:, : len(strengths)] @ strengths > rng.logistic(size=3300)
        fitted = rs.RuleClassifier().fit(X[:300], y[:300])
        chances += fitted.predict_proba(X[300:]).max(axis=1).tolist()
        are_right += (fitted.predict(X[300:]) == y[300:]).tolist()
    surest = np.argsort(chances)[-len(chances) // 4 :]
    assert np.mean(np.take(are_right, surest)) == pytest.approx(
        np.mean(np.take(chances, surest)), abs=0.04
    )


def test_newton_does_not_leap_onto_a_plateau():
    """With four labels in five drawn at random, the loss is flat at large effects."""
    rng = np.random.default_rng(0)
    flags = rng.random((2, 20_000)) < 0.5
    classes = np.where(rng.random(20_000) < 0.79, rng.integers(0, 2, 20_000), flags.any(axis=0))
    target, tried = replace(Classes.of(classes, np.ones(20_000)), noise=0.8), []

    class Watched(AdditiveModel):
        def _loss(self, effects):
            tried.append(np.abs(effects).max())
            return super()._loss(effects)

    Watched(
        target,
        {j: np.float32(1.4) * each[None] for j, each in enumerate(flags)},
        {"intercept": np.full((1, 1), -6.0)},
    )
    assert len(tried) < 100
    assert max(tried) < 50
