"""To a learned method a weight is how much a row matters; to an exact one, so many copies."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import log_loss

import roughsets as rs
from tests.induction.test_concise import customers

LEARNERS = [
    rs.RuleClassifier(),
    rs.ReductSelector(),
    rs.Discretizer("optimal", group=True, min_size=0.05),
    rs.Discretizer("optimal", monotone=True, encode="woe"),
]


def answer(estimator, X, y, weights=None):
    fitted = clone(estimator).fit(X, y, sample_weight=weights)
    if hasattr(fitted, "rules_"):
        return [(rule.text, rule.weight, round(rule.confidence, 4)) for rule in fitted.rules_]
    if hasattr(fitted, "scores_"):
        return list(fitted.selection_), fitted.scores_.round(1).tolist()
    numbers = pd.DataFrame(fitted.transform(X[:50]))[[0] if fitted.group else ["spend"]]
    return dict(fitted.cuts_), np.nan_to_num(numbers).round(6).tolist()


@pytest.mark.parametrize("estimator", LEARNERS, ids=repr)
@pytest.mark.parametrize("seed", range(2))
def test_only_the_ratios_count(estimator, seed):
    X, y = customers(600, seed)
    weights = np.random.default_rng(seed).integers(500, 1500, 600)
    whole = answer(estimator, X, y, weights)
    for scale in 1e-170, 1 / 777, 1e300:
        assert answer(estimator, X, y, weights * scale) == whole
    assert answer(estimator, X, y, np.full(600, 1000)) == answer(estimator, X, y)


@pytest.mark.parametrize("estimator", LEARNERS, ids=repr)
def test_no_weight_leaves_a_row_out(estimator):
    X, y = customers(900)
    assert answer(estimator, X, y, np.arange(900) < 600) == answer(estimator, X[:600], y[:600])


def test_whole_survey_weights_are_no_evidence():
    (X, y), (new, truth) = customers(1200), customers(3000, seed=1)
    weights = np.random.default_rng(0).integers(500, 1500, 1200)
    plain, whole, halves = (
        rs.RuleClassifier().fit(X, y, w) for w in (None, weights, weights + 0.5)
    )
    assert [rule.text for rule in whole.rules_] == [rule.text for rule in halves.rules_]
    losses = [log_loss(truth, each.predict_proba(new)) for each in (plain, whole)]
    assert losses[1] < 1.1 * losses[0]


@pytest.mark.parametrize("how", ["weights", "copies", "oversampling"])
@pytest.mark.long
def test_neither_weights_nor_copies_let_noise_in(how):
    n_found = np.zeros(3)
    for rng in map(np.random.default_rng, range(10)):
        X, y, weights = rng.normal(size=(300, 8)), np.arange(300) < 30, None
        if how == "weights":
            weights = rng.lognormal(5, 1, 300).round()
        else:
            repeats = rng.integers(6, 12, 300) if how == "copies" else np.where(y, 9, 1)
            X, y = X.repeat(repeats, axis=0), y.repeat(repeats)
        n_found += [
            bool(rs.RuleClassifier().fit(X, y, weights).rules_),
            bool(rs.ReductSelector().fit(X, y, weights).selection_),
            bool(rs.Discretizer("optimal").fit(X, y, weights).cuts_.total),
        ]
    assert n_found.max() <= 2


def test_a_rules_figures_go_by_the_weights(tmp_path):
    X = np.repeat([[1], [0]], 200, axis=0)
    y = np.append(np.arange(200) % 2, np.arange(200) < 10).astype(int)
    weights = np.where(X[:, 0], np.where(y, 900, 100), 500)
    fitted = rs.RuleClassifier().fit(X, y, weights)
    (rule,) = fitted.rules_
    assert (rule.decision, rule.objects, rule.confidence) == (1, 100, pytest.approx(0.9))
    assert rule.f11 + rule.f10 == pytest.approx(200 * 500**2 / ((900**2 + 100**2) / 2))  # by Kish
    assert fitted.predict_proba([[1], [0]])[:, 1] == pytest.approx([0.9, 0.05], abs=0.03)
    fitted.rules_.save(tmp_path / "rules.json")
    assert rs.RuleSet.load(tmp_path / "rules.json") == fitted.rules_


@pytest.mark.parametrize("method", ["concise", "modlem", "lem2"])
def test_a_class_of_no_weight_stays_known(method):
    X, y = customers(400, n_classes=3)
    fitted = rs.RuleClassifier(method).fit(X, y, y != "stays")
    assert fitted.classes_.tolist() == list(fitted.rules_.classes) == ["leaves", "stays", "wavers"]
    assert "stays" not in fitted.predict(X)
    assert np.isfinite(log_loss(y, fitted.predict_proba(X)))


def test_the_least_size_of_an_interval_is_a_share_of_the_weight():
    x = np.arange(1000.0)
    table = rs.DecisionTable({"x": x, "y": x < 100})

    def cuts(weights):
        return rs.find_cuts(table, "optimal", min_size=0.2, sample_weight=weights)["x"]

    assert (cuts(None), cuts(np.where(x < 100, 3, 1))) == ((199.5,), (99.5,))


@pytest.mark.parametrize("method", ["mdlp", "frequency", "chimerge", "discernibility"])
def test_published_cuts_take_weights_as_copies(method):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(60, 3)), rng.integers(0, 40, 60)
    y = X[:, 0] + rng.normal(size=60) > 0
    copied = rs.Discretizer(method).fit(X.repeat(weights, axis=0), y.repeat(weights)).cuts_
    assert (
        rs.Discretizer(method).fit(X, y, weights).cuts_
        == copied
        != rs.Discretizer(method).fit(X, y).cuts_
    )
    assert rs.find_cuts(rs.DecisionTable.from_arrays(X, y), method, sample_weight=weights) == copied


@pytest.mark.parametrize(
    ("weights", "objects"),
    [([900, 100, 7], 900), ([0.9, 0.1, 0.1], 9), ([9e-170, 1e-170, 1e-170], 9)],
)
def test_exact_rules_take_weights_as_copies(weights, objects):
    rules = rs.RuleClassifier("lem2").fit([["a"], ["a"], ["b"]], [1, 0, 0], weights).rules_
    assert (rules[1].objects, rules[1].confidence) == (objects, 0.9)


def test_too_many_copies_are_refused():
    with pytest.raises(rs.RoughSetsError, match="Divide the weights"):
        rs.ReductSelector(tolerance=0).fit([[0], [1]], [0, 1], [1e300, 1e300])


@pytest.mark.parametrize("class_weight", ["balanced", {"n": 1.4, "p": 1}])
def test_fractions_of_copies_add_up(class_weight):
    X, y = [["u"]] * 22 + [["v"]] * 38, ["p"] * 12 + ["n"] * 10 + ["p"] * 23 + ["n"] * 15
    fitted = rs.RuleClassifier("lem2", class_weight=class_weight).fit(X, y)
    assert (fitted.rules_.class_sizes, fitted.predict([["u"]]).item()) == ({"n": 35, "p": 35}, "n")


def test_the_user_is_told_where_most_of_the_evidence_is_gone():
    X = np.random.default_rng(0).normal(size=(100, 3))
    y, said = np.arange(100) % 2, "500 of the rows count as only 50 independent ones"
    assert said in rs.ReductSelector().fit(X.repeat(10, axis=0), y.repeat(10)).reason_
    assert said in rs.RuleClassifier().fit(X.repeat(10, axis=0), y.repeat(10)).notes_[0]
    assert "count as" not in rs.ReductSelector().fit(X, y, np.arange(100) + 100).reason_
