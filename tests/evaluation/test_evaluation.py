from itertools import permutations

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer

import roughsets as rs
from tests import plain


@pytest.fixture(scope="module")
def iris():
    return rs.DecisionTable(load_iris(as_frame=True).frame)


def test_on_random_labels_accuracy_stays_at_chance():
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(rng.normal(size=(300, 20)), np.arange(300) % 2)
    peeked = rs.find_cuts(table, "chimerge")
    contenders = ["mdlp", "chimerge", "1r", "caim", "discernibility", peeked, peeked.apply(table)]
    assert all(
        0.38 < row.accuracy < 0.62
        for row in rs.evaluate_discretizations(table, contenders, folds=5)
    )
    leaked = rs.evaluate_discretizations(table, {"by hand": dict(peeked)}, folds=5)
    assert leaked["by hand"].accuracy > 0.8
    assert "'by hand' could not be refitted" in leaked.notes[1]


def test_every_column_of_the_result(iris):
    result = rs.evaluate_discretizations(iris)
    assert len(result.to_pandas()) == 9
    for row in result:
        cuts = rs.find_cuts(iris, row.method)
        X, y = cuts.apply(iris)._codes.T, iris._class_blocks.keys
        assert (row.cuts, row.uncut) == (cuts.total, len(cuts.uncut))
        assert row.s_det == pytest.approx(plain.measures_of(X, y, range(4))["s_det"])
        assert row.inconsistency == pytest.approx(
            1 - sum(map(max, plain.contingency(X, y, range(4)))) / 150
        )
        better = [o for o in result if o.cuts <= row.cuts and o.score >= row.score - 1e-9]
        assert row.unbeaten == all(
            (o.cuts, o.score) == pytest.approx((row.cuts, row.score)) for o in better
        )
    assert len(result.conflicts) <= 2
    result = rs.evaluate_discretizations(iris, ["frequency", "caim"])
    assert 1 <= len(result.conflicts) <= 2
    for conflict in result.conflicts:
        winner, rival = map(result.__getitem__, conflict.names)
        assert result.recommended in conflict.names
        first, second = conflict.measures
        assert getattr(winner, first) > getattr(rival, first)
        assert getattr(winner, second) < getattr(rival, second)


@pytest.mark.parametrize("methods", [["frequency", "caim"], ["mdlp", "width"], ["1r", "chimerge"]])
@pytest.mark.parametrize("measures", [None, ["s_det", "s_loc", "gain_ratio", "gain", "gamma"]])
def test_every_conflict_is_explained_whichever_measure_favours_the_choice(iris, methods, measures):
    result = rs.evaluate_discretizations(iris, methods, measures=measures)
    reasons = [each["reason"] for each in result.to_dict()["conflicts"]]
    assert reasons
    for conflict, reason in zip(result.conflicts, reasons, strict=True):
        assert reason.endswith(f"prefers {conflict.names[1]}.")
        assert reason in repr(result)


def test_the_same_intervals_score_the_same_in_every_form(iris):
    cuts = rs.find_cuts(iris, "width", bins=3)
    forms = {"cuts": cuts, "table": cuts.apply(iris), "frame": cuts.apply(iris).to_pandas()}
    rows = [*rs.evaluate_discretizations(iris, forms)]
    rows += rs.evaluate_discretizations(iris, cuts, classifier=CategoricalNB(min_categories=3))
    assert len({(row.cuts, row.gain, row.accuracy) for row in rows}) == 1
    (theirs,) = rs.evaluate_discretizations(iris, [KBinsDiscretizer(3, strategy="uniform")])
    assert (theirs.method, theirs.cuts) == ("KBinsDiscretizer", 8)


def test_p_values_approach_those_of_all_shuffles():
    X, y = np.array([[0, 0], [0, 0], [0, 1], [1, 1], [1, 1], [1, 0]]), np.array([0, 0, 1, 1, 1, 1])
    orders = list(map(list, permutations(range(6))))
    result = rs.significance(rs.DecisionTable.from_arrays(X, y), rounds=1500)
    whole = [len(plain.positive_region(X, y[order], [0, 1])) == 6 for order in orders]
    first = [
        len(plain.positive_region(np.c_[X[order, 0], X[:, 1]], y, [0, 1])) == 6 for order in orders
    ]
    assert (result.p_value, result[0].p_value) == pytest.approx(
        (np.mean(whole), np.mean(first)), abs=0.04
    )


@pytest.mark.long
def test_noise_is_not_significant_once_selection_and_cuts_are_redone():
    redone, naive = [], []
    for rng in map(np.random.default_rng, range(6)):
        y = np.arange(60) % 2
        table = rs.DecisionTable.from_arrays(rng.integers(0, 2, (60, 200)), y)
        cut = rs.discretize(
            rs.DecisionTable.from_arrays(rng.normal(size=(60, 5)), y), "discernibility"
        )
        reduct = rs.find_reduct(table)
        for honest, forgetful in [
            ((table, reduct), (table, list(reduct))),
            ((cut,), (rs.DecisionTable(cut.to_pandas()),)),
        ]:
            redone.append(rs.significance(*honest, rounds=39))
            naive.append(rs.significance(*forgetful, rounds=39))
    assert sum(each.p_value <= 0.05 for each in naive) >= 10
    assert sum(each.p_value <= 0.05 for each in redone) <= 1
    assert sum(row.p_value <= 0.05 for each in redone for row in each) <= 3


def test_a_real_dependency_is_significant(iris):
    table = rs.discretize(iris, "auto")
    result = rs.significance(table, rs.find_reduct(table), rounds=39)
    assert (result.p_value, result.redone) == (1 / 40, ("the cuts", "the selection"))


def test_a_selection_is_redone_among_all_attributes_that_it_saw():
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(rng.integers(0, 3, (40, 60)), rng.integers(0, 2, 40))
    reduct = rs.find_reduct(table)
    whole, reduced = (rs.significance(t, reduct, rounds=39) for t in (table, table.select(reduct)))
    assert whole.p_value == reduced.p_value > 0.05


def test_a_pipeline_counts_as_its_discretizer():
    table = rs.DecisionTable.from_arrays(*load_iris(return_X_y=True))
    bins = KBinsDiscretizer(3, strategy="uniform")
    assert [
        row.cuts for row in rs.evaluate_discretizations(table, [bins, make_pipeline(bins)])
    ] == [8, 8]


@pytest.mark.parametrize("cut_first", [False, True])
@pytest.mark.long
def test_rules_on_noise_score_as_noise(cut_first):
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(rng.normal(size=(100, 1500)), np.arange(100) % 2)
    result = rs.evaluate_rules(rs.discretize(table) if cut_first else table, folds=5)
    assert (result.accuracy < 0.65, result.majority) == (True, 0.5)


def test_a_lead_within_two_corrected_errors_does_not_beat_guessing():
    close = []
    for rng in map(np.random.default_rng, range(50)):
        table = rs.DecisionTable.from_arrays(rng.integers(0, 3, (40, 3)), np.arange(40) % 2)
        result = rs.evaluate_rules(table, "lem2")
        if result.error < result.score - result.guessing < 2 * result.error:
            close.append(result.beats_guessing)
    assert len(close) >= 3
    assert not any(close)
