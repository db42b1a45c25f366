"""The tests of a study, on scores that are made up to have a known answer."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import roughsets as rs
from roughsets.evaluation.scoring import ACCURACY
from roughsets.evaluation.standings import Outcome, Study
from roughsets.tables import Folds
from tests.plain import EXAMPLES


def study_of(**scores):
    outcomes = {
        (f"t{table}", name): Outcome(failure="crash") if np.isnan(score) else Outcome([score] * 2)
        for name, column in scores.items()
        for table, score in enumerate(column)
    }
    return Study(outcomes, ACCURACY)


def test_the_verdict_follows_the_direction_of_the_test():
    leads = np.append(np.arange(1, 17) / 10_000, -np.arange(1, 16) / 50)
    result = study_of(a=0.5 + leads, b=np.full(31, 0.5))
    assert result.p_value < 0.05
    assert "'a' ranks first" in result.verdict
    assert "ahead of none, and behind 'b'" in result.verdict


def test_ctrl_c_is_no_failure_of_a_contender(run, monkeypatch):
    def interrupted(*_, **__):
        try:
            raise KeyboardInterrupt
        except KeyboardInterrupt as error:  # as numba does, if it comes while a kernel runs
            raise SystemError("returned a result with an exception set") from error

    with pytest.raises(KeyboardInterrupt):
        rs.study([EXAMPLES / "golf.csv"], ["width", interrupted])
    monkeypatch.setattr(rs, "induce_rules", interrupted)
    assert run("rules", EXAMPLES / "golf.csv")[0] == 130


def test_a_failure_is_no_evidence():
    a, b, c = np.random.default_rng(0).random((3, 12))
    crashed, once = np.full(12, np.nan), np.append(np.nan, c[1:])
    result = study_of(a=a, b=b, c=once, d=crashed, e=crashed)
    assert result.p_value == pytest.approx(stats.friedmanchisquare(a[1:], b[1:], c[1:]).pvalue)
    assert result.ranks.isna().tolist() == [False] * 3 + [True] * 2
    assert result.pairwise.iloc[:3, :3].equals(study_of(a=a, b=b, c=once).pairwise)
    assert "no difference is shown" in repr(result)
    halves = np.where(np.arange(12) < 6, [c, crashed], [crashed, c])
    assert "ahead of 'b'" in study_of(a=b + a, b=b, c=halves[0], d=halves[1]).verdict
    assert "takes at least two" in repr(study_of(d=crashed, e=crashed))


def test_iman_and_davenport_and_nemenyi_are_as_in_demsars_paper():
    scores = np.random.default_rng(0).random((4, 14)) + np.arange(4)[:, None] / 5
    result = study_of(**dict(zip("abcd", scores, strict=True)))
    chi_square = stats.friedmanchisquare(*scores).statistic
    f = 13 * chi_square / (14 * 3 - chi_square)
    assert result.iman_davenport == pytest.approx(stats.f.sf(f, 3, 39))
    critical = 2.569 * np.sqrt(4 * 5 / (6 * 14))
    apart = np.abs(np.subtract.outer(*[result.ranks.to_numpy()] * 2)) > critical
    assert apart.any()
    assert np.array_equal(result.nemenyi <= 0.05, apart)


@pytest.mark.parametrize("test", ["wilcoxon", "nemenyi"])
@pytest.mark.long
def test_no_bar_spans_a_pair_that_differs(test):
    n_bars = 0
    for rng in map(np.random.default_rng, range(12)):
        scores = rng.normal(np.arange(5) / 3, rng.random(5) * 2, (25, 5))
        result = study_of(**dict(zip("abcde", scores.T, strict=True)))
        p_values = result.pairwise if test == "wilcoxon" else result.nemenyi
        for line in result.plot(Figure().add_subplot(), test=test).lines:
            if line.get_label() == "alike":
                under = result.ranks.between(*line.get_xdata())
                assert (p_values.loc[under, under] > 0.05).all(axis=None)
                n_bars += 1
    assert n_bars >= 12


def test_repeats_several_classifiers_and_all_attributes():
    arrays = {"iris": load_iris(return_X_y=True), "wine": load_wine(return_X_y=True)}
    tables = {name: rs.DecisionTable.from_arrays(*each) for name, each in arrays.items()}
    contenders, nearest = {"all": "all", "two": rs.ReductSelector(2)}, KNeighborsClassifier()
    options = {"scoring": "accuracy", "folds": 3, "repeats": 2, "n_jobs": 1}
    result = rs.study(tables, contenders, classifier={"Bayes": None, "kNN": nearest}, **options)
    assert list(result.scores) == ["all, Bayes", "two, Bayes", "all, kNN", "two, kNN"]
    by_nearest, splits = result.by_classifier["kNN"], Folds(tables["wine"], 3, 0, repeats=2).splits
    assert by_nearest.scores.equals(
        rs.study(tables, contenders, classifier=nearest, **options).scores
    )
    theirs = cross_val_score(nearest, *arrays["wine"], cv=splits)
    assert len(set(theirs.round(9))) > 3
    assert by_nearest.fold_scores.loc["wine", "all"].tolist() == pytest.approx(theirs)
    assert rf"{theirs.mean():.3f} $\pm$ {theirs.std(ddof=1):.3f} (13.0)" in by_nearest.to_latex()
