"""Scoring, the recommendation, and studies."""

import json
import statistics

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.svm import LinearSVC

import roughsets as rs
from roughsets.evaluation import studies
from tests.twins.evaluation import folds_of


def splits(y, folds):
    return [(np.setdiff1d(range(len(y)), test), test) for test in folds_of(y, folds, 0)]


def noisy(seed, share=0.5, n_rows=200):
    rng = np.random.default_rng(seed)
    y = (np.arange(n_rows) < share * n_rows).astype(int)
    return rng.normal(size=(n_rows, 3)) + y[:, None] * [2, 1, 0], y


@pytest.mark.parametrize(
    "scoring",
    [
        "accuracy",
        "balanced_accuracy",
        "roc_auc",
        "neg_log_loss",
        metrics.make_scorer(metrics.f1_score),
    ],
)
def test_scores_are_those_of_scikit_learn(scoring):
    X, y = noisy(0, 0.2)
    result = rs.evaluate_discretizations(
        rs.DecisionTable.from_arrays(X, y), ["width"], scoring=scoring, folds=4
    )
    judge = CategoricalNB(min_categories=5, fit_prior=scoring != "balanced_accuracy")
    model = make_pipeline(rs.Discretizer("width"), judge)
    theirs = cross_val_score(model, X, y, cv=splits(y, 4), scoring=scoring)
    assert result[0].scores == pytest.approx(theirs)


@pytest.mark.parametrize("scoring", ["balanced_accuracy", "roc_auc", "f1"])
def test_rules_are_scored_as_scikit_learn_scores_them(scoring):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (200, 4))
    y = (X[:, 0] + rng.normal(size=200) > 1.5).astype(int)
    ours = rs.evaluate_rules(rs.DecisionTable.from_arrays(X, y), "lem2", scoring=scoring, folds=4)
    model = rs.RuleClassifier("lem2", symbolic="all")
    assert ours.score == pytest.approx(
        cross_val_score(model, X, y, cv=splits(y, 4), scoring=scoring).mean()
    )


def test_a_scorer_sees_the_classes_own_names():
    X, y = noisy(0)
    table = rs.DecisionTable.from_arrays(X, np.array(["well", "ill"])[y])
    scorer = metrics.make_scorer(metrics.recall_score, pos_label="ill")
    named = rs.evaluate_discretizations(table, ["width"], scoring=scorer)
    assert (named.scoring, named[0].score > 0.7) == ("recall_score", True)
    with pytest.raises(rs.RoughSetsError, match="Did you mean 'roc_auc'"):
        rs.evaluate_discretizations(table, scoring="roc_au")


def test_a_rare_class_does_not_fool_the_default():
    X, y = noisy(0, 0.015, 400)  # fewer of them than there are folds
    none = {f"x{j}": [] for j in range(3)}
    contenders = {"none": none, "frequency": "frequency"}
    result = rs.evaluate_discretizations(rs.DecisionTable.from_arrays(X, y), contenders)
    assert result["none"].accuracy >= result["frequency"].accuracy
    assert result["none"].score <= 0.55
    assert result.recommended == "frequency"
    assert result.reason in repr(result)


@pytest.mark.parametrize(("signal", "why"), [(0, "better than guessing"), (1, "no cut is shown")])
def test_no_method_is_praised_for_making_no_cut(signal, why):
    rng = np.random.default_rng(0)
    kind, d = rng.choice(["a", "b"], (2, 200))
    table = rs.DecisionTable({"x": rng.normal(size=200), "kind": kind, "d": kind if signal else d})
    reason = rs.evaluate_discretizations(table, ["mdlp", "width"]).reason
    assert (why in reason, "0 cuts" in reason) == (True, False)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
@pytest.mark.long
def test_the_recommendation_is_the_simplest_that_nadeau_and_bengios_test_allows(load):
    methods = ["width", "frequency", "mdlp", "caim", "1r", "optimal"]
    table = rs.DecisionTable.from_arrays(*load(return_X_y=True))
    blind = {"none": {name: [] for name in table.conditions}}
    contenders = dict(zip(methods, methods, strict=True)) | blind
    result = rs.evaluate_discretizations(table, contenders, scoring="f1_macro")
    best = result[result.best]
    assert best.score == pytest.approx(max(row.score for row in result))

    def is_worse(row):
        gaps = np.subtract(best.scores, row.scores)
        error = statistics.stdev(gaps) * (1 / 10 + 1 / 9) ** 0.5
        return gaps.mean() > stats.t.isf(0.025 / 6, 9) * error

    assert "none" in result.worse
    assert list(result.worse) == [row.method for row in result if is_worse(row)]
    assert result[result.recommended].cuts == min(row.cuts for row in result if not is_worse(row))


@pytest.fixture(scope="module")
def arrays():
    return {f"t_{seed} & $": noisy(seed, 0.3, 80) for seed in range(7)}


def tables_of(arrays):
    return {name: rs.DecisionTable.from_arrays(*each) for name, each in arrays.items()}


@pytest.fixture(scope="module")
def result(arrays):
    contenders = {
        "width": rs.Discretizer("width", bins=2),
        "theirs": KBinsDiscretizer(3, strategy="uniform"),
        "one": SelectKBest(k=1),
        "ours": rs.ReductSelector(k=2),
        "bayes": GaussianNB(),
        "margins": LinearSVC(),
    }
    return rs.study(tables_of(arrays), contenders, scoring="roc_auc", folds=3, n_jobs=1)


def test_a_study_scores_all_on_the_same_folds(arrays, result):
    assert (list(result.scores.index), result.failures) == (list(arrays), {})
    for name, (X, y) in arrays.items():
        for contender, model in ("bayes", GaussianNB()), ("margins", LinearSVC()):
            theirs = cross_val_score(model, X, y, cv=splits(y, 3), scoring="roc_auc")
            assert result.scores.loc[name, contender] == pytest.approx(theirs.mean())
    (alone,) = rs.evaluate_discretizations(
        rs.DecisionTable.from_arrays(X, y),
        rs.Discretizer("width", bins=2),
        scoring="roc_auc",
        folds=3,
    )
    assert result.scores.loc[name, "width"] == alone.score
    assert result.sizes.mean().tolist()[:4] == [3, 6, 1, 2]


def test_the_tests_of_a_study(result):
    scores = result.scores.to_numpy().round(12)
    assert result.ranks.tolist() == pytest.approx(stats.rankdata(-scores, axis=1).mean(axis=0))
    assert result.p_value == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    # Holm's correction multiplies the least of the 15 p-values by 15. It is 2 / 2^7.
    assert (scores[:, 0] < scores[:, 4]).all()
    assert result.pairwise.loc["bayes", "width"] == pytest.approx(15 * 2 / 2**7)


def test_a_study_goes_into_a_paper(result):
    from matplotlib.figure import Figure

    lines = result.to_latex().splitlines()
    assert lines[4].startswith(r"t\_0 \& \$ & ")
    assert rf"\textbf{{{result.scores.iloc[0].max():.3f}}}" in lines[4]
    labels = [text.get_text() for text in result.plot(Figure().add_subplot()).texts]
    assert any(f"{result.ranks['bayes']:.2f}" in each and "bayes" in each for each in labels)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["ranks"] == dict(result.ranks)


def test_a_failure_loses_one_cell_also_in_other_processes(arrays, monkeypatch):
    tables = tables_of(arrays) | {"iris": rs.DecisionTable.from_arrays(*load_iris(return_X_y=True))}
    contenders = {"rising": rs.Discretizer("optimal", monotone=True), "mdlp": "mdlp"}
    alone = rs.study(tables, contenders, folds=2, n_jobs=1)
    assert list(alone.failures) == [("iris", "rising")]
    assert alone.scores.isna().to_numpy().sum() == 1
    assert "rising failed on iris" in repr(alone)
    monkeypatch.setattr(studies, "now", iter(range(0, 10**6, 1)).__next__)  # each cell seems long
    assert rs.study(tables, contenders, folds=2, n_jobs=2).scores.equals(alone.scores)


def test_the_command_studies_files(run, arrays, tmp_path):
    paths = [tmp_path / f"{number}.csv" for number in range(3)]
    for path, table in zip(paths, tables_of(arrays).values(), strict=False):
        rs.write_table(table, path)
    names = "optimal,select:1,rules,sklearn.naive_bayes.GaussianNB"
    outputs = "--latex", tmp_path / "t.tex", "--plot", tmp_path / "p.svg"
    code, output, _ = run("study", *paths, "-c", names, "--folds", 2, "--json", *outputs)
    data = json.loads(output)
    assert (code, list(data["scores"]["2"]), data["failures"]) == (0, names.split(","), [])
    assert "<svg" in (tmp_path / "p.svg").read_text()
    assert "Did you mean 'mdlp'" in run("study", *paths, "-c", "mdpl")[2]
