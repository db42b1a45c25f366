import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import roughsets as rs
from tests import plain

ESTIMATORS = [
    rs.ReductSelector(),
    rs.ReductSelector(tolerance=0),
    rs.Discretizer(),
    rs.Discretizer("width"),
    rs.ReductSelector(model=rs.Neighborhood(0.1)),
    rs.FuzzyRoughClassifier(),
    rs.RuleClassifier(),
    rs.RuleClassifier("lem2"),
]


@parametrize_with_checks(ESTIMATORS)
@pytest.mark.filterwarnings("ignore:No features were selected")
@pytest.mark.long
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def selected(X, y):
    selector = rs.ReductSelector().fit(X, y)
    assert selector.reason_.startswith("Stopped because")
    return set(selector.get_support(indices=True).tolist())


def with_noise(rng, y, share=0.03):
    return np.where(rng.random(len(y)) < share, rng.permutation(y), y)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("n", "m", "k"), [(10_000, 50, 5), (300, 3000, 3)])
def test_planted_attributes_are_recovered(seed, n, m, k):
    rng = np.random.default_rng(seed)
    X, planted = rng.integers(0, 3, (n, m)), rng.choice(m, k, replace=False)
    found = selected(X, with_noise(rng, X[:, planted].sum(axis=1) > k))
    assert found >= set(planted)
    assert len(found) <= k + 1


def test_many_valued_noise_does_not_outshine_a_weak_cause():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 200, (2000, 10))).astype("category")
    frame[10] = rng.integers(0, 2, 2000)
    assert selected(frame, with_noise(rng, frame[10].to_numpy(), 0.8)) == {10}


def test_an_exclusive_or_is_found():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (1000, 20))
    assert selected(X, with_noise(rng, X[:, 3] ^ X[:, 11])) == {3, 11}


def test_a_stand_in_goes_once_its_causes_have_joined():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (3000, 6))
    y = X[:, 1] & X[:, 2]
    X[:, 0] = with_noise(rng, y, 0.2)
    assert selected(X, with_noise(rng, y)) == {1, 2}


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.integers(0, 3, (300, 15)),
        lambda rng: rng.normal(size=(60, 1000)),
        lambda rng: rng.poisson(30, (60, 1000)),
    ],
)
def test_pure_noise_nearly_always_keeps_nothing(draw):
    generators = map(np.random.default_rng, range(15))
    kept = [selected(X := draw(rng), rng.integers(0, 2, len(X))) for rng in generators]
    assert sum(map(bool, kept)) <= 2


@pytest.mark.parametrize("counts", [False, True])
def test_one_telling_gene_among_thousands(counts):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(30, (60, 5000)) if counts else rng.normal(size=(60, 5000)), np.arange(60) % 2
    X[:, 77] += y * (25 if counts else 4)
    found = selected(X, y)
    assert 77 in found
    assert len(found) <= 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cases", [10, 15, 22])
def test_a_marker_of_a_rare_class(seed, cases):
    X, y = np.random.default_rng(seed).normal(size=(60, 5000)), np.arange(60) < cases
    X[y, 7] += 10
    found = selected(X, y)
    assert 7 in found
    assert len(found) <= 2


def test_cuts_that_saw_the_labels_do_not_let_noise_in():
    generators = map(np.random.default_rng, range(8))
    tables = (
        rs.DecisionTable.from_arrays(rng.normal(size=(60, 500)), rng.integers(0, 2, 60))
        for rng in generators
    )
    assert sum(bool(rs.select_attributes(rs.discretize(table))) for table in tables) <= 1


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_frames_keep_their_names_and_text(read):
    frame = read(plain.EXAMPLES / "flu.csv")
    X = frame[["patient", "headache", "muscle_pain", "temperature"]]
    selector = rs.ReductSelector(tolerance=0, forbidden=["headache"]).set_output(transform="pandas")
    kept = pickle.loads(pickle.dumps(selector.fit(X, frame["flu"]))).transform(X)
    assert kept.to_dict("list") == {name: list(X[name]) for name in ("muscle_pain", "temperature")}


@pytest.mark.long
def test_in_a_parallel_grid_search():
    pipeline = make_pipeline(
        rs.Discretizer(), rs.ReductSelector(), DecisionTreeClassifier(random_state=0)
    )
    grid = {"reductselector__tolerance": [None, 0], "discretizer__method": ["mdlp", "frequency"]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise")
    assert search.fit(*load_wine(return_X_y=True, as_frame=True)).best_score_ > 0.85


def test_the_discretizer_passes_symbols_and_gaps_through():
    X, y = load_iris(return_X_y=True, as_frame=True)
    X["colour"] = ["red", "blue"] * 75
    discretizer = rs.Discretizer().set_output(transform="pandas").fit(X, y)
    new = X.iloc[[0, 149]].assign(**{"petal width (cm)": [np.nan, 99]})
    output = discretizer.transform(new)
    assert output["colour"].tolist() == ["red", "blue"]
    assert output["petal width (cm)"].tolist() == pytest.approx([np.nan, 2], nan_ok=True)
    assert output["petal length (cm)"].dtype == np.float64
    assert list(output.index) == [0, 149]
    assert "mdlp" in discretizer.notes_[-1]


def test_the_classifier_takes_text_gaps_and_unseen_values():
    frame = pd.read_csv(plain.EXAMPLES / "golf.csv")
    X, y = frame.iloc[:, :-1], frame["play"]
    classifier = pickle.loads(pickle.dumps(rs.RuleClassifier("modlem").fit(X, y)))
    assert classifier.predict(X).tolist() == y.tolist()
    new = X.iloc[[2, 2, 2]].assign(outlook=["overcast", "hail", None], humidity=[1e9, np.nan, -5])
    explained = classifier.explain(new)
    assert [each.decision for each in explained] == classifier.predict(new).tolist()
    assert {"outlook": "overcast"} in [rule.conditions for rule in explained[0].rules]


def test_the_classifier_follows_the_majority_of_twins():
    X, y = [["a"]] * 10 + [["b"]] * 5, [0] * 9 + [1] * 5 + [0]
    assert rs.RuleClassifier().fit(X, y).predict([["a"], ["b"]]).tolist() == [0, 1]


@pytest.mark.parametrize(
    "model",
    [rs.VariablePrecision(), rs.Incomplete(), rs.Neighborhood(), rs.Fuzzy(), rs.Dominance()],
    ids=repr,
)
def test_each_model_selects_in_the_selector(model):
    X = np.random.default_rng(0).random((400, 6))
    selector = clone(rs.ReductSelector(model=model)).fit(X, X[:, 4] > 0.5)
    assert selector.selection_[0] == "x4"
    assert 0 < selector.gamma_ <= 1


def test_fuzzy_rough_neighbours_match_their_definition():
    X, y = load_wine(return_X_y=True)
    known, labels, new = X[::2], y[::2], X[1::2] * 1.1
    within = new.clip(known.min(axis=0), known.max(axis=0))
    distances = (abs(within[:, None] - known) / np.ptp(known, axis=0)).mean(axis=2)

    def soft(among):
        return np.average(np.sort(distances[:, among])[:, :20], 1, np.arange(20, 0, -1))

    scores = np.column_stack([soft(labels != c) + 1 - soft(labels == c) for c in range(3)])
    shares = rs.FuzzyRoughClassifier().fit(known, labels).predict_proba(new)
    assert shares == pytest.approx(scores / scores.sum(axis=1, keepdims=True))


def test_a_number_beyond_a_short_scale_counts_as_its_end():
    X = pd.DataFrame({"visits": np.repeat(np.arange(11), 10)})
    classifier = rs.RuleClassifier().fit(X, np.where(X["visits"] >= 8, "high", "low"))
    assert classifier.predict(pd.DataFrame({"visits": [50, -1]})).tolist() == ["high", "low"]


def test_dominance_takes_an_ordered_target():
    y = pd.Series(pd.Categorical(["low", "mid", "high"], ["low", "mid", "high"], ordered=True))
    assert rs.ReductSelector(model=rs.Dominance()).fit([[0.5], [1], [6.5]], y).gamma_ == 1
