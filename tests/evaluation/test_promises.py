"""Verdicts, bounds and intervals on rows that are not independent. The benchmarks run more."""

from itertools import chain, product

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline

import roughsets as rs
from benchmarks import simulations as simulated
from roughsets.evaluation import find_predictors
from roughsets.evaluation.scoring import ACCURACY, Answers
from roughsets.evaluation.validation import cross_validate
from roughsets.learning import Sample
from roughsets.tables import Folds

DEPENDENT = simulated.KINDS[1:]


@pytest.mark.long
@pytest.mark.parametrize("kind", DEPENDENT)
def test_noise_is_seldom_said_to_predict(kind):
    found = pd.DataFrame(simulated.verdicts(simulated.table_of(kind, s, 0)) for s in range(10))
    assert found.drop(columns="significance").sum().max() <= 2  # which has a test of its own


@pytest.mark.parametrize("kind", DEPENDENT)
def test_noise_is_seldom_selected_and_a_cause_mostly_is(kind):
    def selections(signal):
        return [rs.select_attributes(simulated.table_of(kind, s, signal)) for s in range(12)]

    assert sum(map(bool, selections(0))) <= 2
    assert sum("x0" in each for each in selections(1)) >= 8


@pytest.mark.parametrize("kind", DEPENDENT)
@pytest.mark.long
def test_the_report_tells_a_cause_from_noise_and_names_its_groups(kind):
    noise, cause = (find_predictors(simulated.table_of(kind, 0, signal)) for signal in (0, 1.5))
    assert (any(noise.lead.by_scorer), any(cause.lead.by_scorer)) == (False, True)
    assert len(cause.lead.notes) == 1


@pytest.mark.parametrize("names_groups", [False, True])
@pytest.mark.parametrize("kind", [simulated.copied, simulated.visits])
@pytest.mark.long
def test_the_dependency_of_noise_is_seldom_significant(kind, names_groups):
    tables = (simulated.table_of(kind, seed, 0, names_groups=names_groups) for seed in range(20))
    cut = (rs.discretize(table, "frequency", bins=2) for table in tables)
    assert sum(rs.significance(table, rounds=19).p_value <= 0.05 for table in cut) <= 3


@pytest.mark.parametrize("kind", simulated.KINDS[1:4])
def test_folds_never_part_a_group(kind):
    frame, groups = kind(np.random.default_rng(0), 1)
    tables = [rs.DecisionTable(frame.assign(g=groups), "d", groups="g")]
    tables += [] if kind is simulated.visits else [rs.DecisionTable(frame)]
    for table, folds in product(tables, [5, KFold(5, shuffle=True, random_state=0), GroupKFold(5)]):
        splits = Folds(table, folds, 0).splits
        assert sorted(chain(*(test for _, test in splits))) == list(range(len(frame)))
        assert not any(set(groups[train]) & set(groups[test]) for train, test in splits)


def test_a_group_counts_once_if_its_decisions_agree_and_in_full_if_they_are_independent():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(200), 5)

    def evidence(y):
        return Sample.of(rng.random((1000, 2)), y, np.ones(1000), groups=groups).weights.sum()

    assert evidence(groups % 2) == pytest.approx(200)
    assert evidence(rng.integers(0, 2, 1000)) > 850


def test_a_symbol_that_names_the_group_is_no_evidence():
    for seed in range(5):
        frame, groups = simulated.visits(np.random.default_rng(seed), 0)
        table = rs.DecisionTable(frame.assign(g=groups, town=groups.astype(str)), "d", groups="g")
        assert "town" not in rs.select_attributes(table)


@pytest.mark.parametrize("n_values", [[5] * 5, [2] * 10, [60, 2, 3, 4]], ids=str)
def test_oversampled_coarse_noise_is_seldom_selected(n_values):
    def selection(rng):
        X, y = rng.integers(0, n_values, (300, len(n_values))), np.arange(300) < 30
        rows = np.append(np.arange(300), rng.choice(30, 240))
        return rs.select_attributes(rs.DecisionTable(simulated.framed(X[rows], y[rows])))

    assert sum(bool(selection(np.random.default_rng(seed))) for seed in range(10)) <= 2


def test_the_date_does_not_predict_a_random_walk():
    def selection(rng):
        walk = rng.normal(size=400).cumsum()
        frame = simulated.framed(rng.normal(size=(400, 3)), walk > np.median(walk))
        frame.insert(0, "when", pd.date_range("2020-01-01", periods=400))
        return rs.select_attributes(rs.DecisionTable(frame))

    assert sum(bool(selection(np.random.default_rng(seed))) for seed in range(10)) <= 2


def test_an_identifier_gives_the_groups_also_if_it_is_ignored_or_alone():
    frame, _ = simulated.shuffled_visits_with_an_id(np.random.default_rng(0), 0)
    for table in (
        rs.DecisionTable(frame, ignore="patient_id"),
        rs.DecisionTable(frame[["patient_id", "d"]]),
    ):
        for method in "concise", "modlem":
            result = rs.evaluate_rules(table, method, folds=5)
            assert (result.beats_guessing, "patient_id" in repr(result)) == (False, True)
        assert not rs.report(table).beats_guessing


def test_folds_in_time_test_later_rows_of_a_panel_and_say_so():
    frame, _ = simulated.independent(np.random.default_rng(0), 1)
    table = rs.DecisionTable(frame.assign(g=np.arange(300) % 30), "d", groups="g")
    assert "later rows of known groups" in repr(rs.evaluate_rules(table, folds=TimeSeriesSplit(3)))


def test_a_splitter_gives_the_folds():
    frame, _ = simulated.independent(np.random.default_rng(0), 1)
    table, splitter = rs.DecisionTable(frame), TimeSeriesSplit(4)
    X, y, model = frame.drop(columns="d"), frame["d"], LogisticRegression()
    ours = rs.evaluate_rules(table, scoring="accuracy", folds=splitter)
    theirs = cross_val_score(rs.RuleClassifier(), X, y, cv=splitter)
    assert (ours.folds, ours.score) == (4, pytest.approx(theirs.mean()))
    by_fold = rs.study([table], {"it": model}, scoring="accuracy", folds=splitter).fold_scores
    assert by_fold["it"].tolist() == pytest.approx(cross_val_score(model, X, y, cv=splitter))


def test_groups_reach_the_estimators_through_metadata_routing():
    frame, groups = simulated.visits(np.random.default_rng(1), 0)
    rows = np.random.default_rng(0).permutation(len(frame))
    X, y, groups = frame.drop(columns="d").iloc[rows], frame["d"].iloc[rows], groups[rows]
    assert len(rs.ReductSelector().fit(X, y).selection_) > 0  # nothing else shows the groups
    assert len(rs.RuleClassifier().fit(X, y).rules_) > 3
    assert len(rs.RuleClassifier().fit(X, y, groups=groups).rules_) <= 1
    with sklearn.config_context(enable_metadata_routing=True):
        steps = rs.Discretizer("optimal"), rs.ReductSelector()
        cuts, selector = (make_pipeline(each.set_fit_request(groups=True)) for each in steps)
        assert cuts.fit(X, y, groups=groups)[0].cuts_.total == 0
        assert len(selector.fit(X, y, groups=groups)[0].selection_) == 0
    with pytest.raises(rs.RoughSetsError, match="a label for each"):
        rs.RuleClassifier().fit(X, y, groups=groups[1:])


@pytest.mark.parametrize("order", [["d"], ["x0"], ["x3", "x1", "x0", "x2", "d"], ["d", "x0", "x1"]])
@pytest.mark.parametrize("is_coarse", [False, True])
@pytest.mark.long
def test_a_sorted_table_keeps_its_verdict(order, is_coarse):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (600, 4)) if is_coarse else rng.normal(size=(600, 4)) + 1
    frame = simulated.framed(X, X[:, 0] + rng.normal(size=600) > 1).sort_values(order)
    found = find_predictors(rs.DecisionTable(frame))
    assert (found.attributes, found.lead) == (("x0",), ((True, True), (), None))


def test_the_error_of_an_accuracy_is_that_of_its_groups_and_of_the_overlap():
    frame, groups = simulated.visits(np.random.default_rng(0), 1)
    table = rs.DecisionTable(frame.assign(g=groups), "d", groups="g")
    truth, predicted = table._class_blocks.keys, (frame["x0"] > 0).to_numpy().astype(int)
    folds, is_right = Folds(table, 5, 0), truth == predicted
    held_out = cross_validate(folds, lambda _, __, test: Answers(truth[test], predicted[test]))
    estimate = held_out.score(ACCURACY)
    sums = pd.Series(is_right - is_right.mean()).groupby(groups).sum()
    of_groups = sums.var() * 100 / len(frame) ** 2
    of_folds = np.var([is_right[test].mean() for _, test in folds.splits], ddof=1) / 4
    assert estimate.error**2 == pytest.approx(of_groups + of_folds)
    freedom = (of_groups + of_folds) ** 2 / (of_groups**2 / 99 + of_folds**2 / 4)
    assert estimate.quantile(0.01) == pytest.approx(stats.t.isf(0.01, freedom), abs=0.02)


def test_one_of_two_equals_is_seldom_called_worse():
    assert sum(map(simulated.an_equal_is_called_worse, range(60))) <= 3


@pytest.mark.parametrize("kind", [simulated.independent, simulated.copied])
@pytest.mark.parametrize("method", ["concise", "modlem"])
@pytest.mark.long
def test_rules_reach_their_bound(method, kind):
    flags = (simulated.rules_below_their_bound(seed, 0.4, method, kind) for seed in range(8))
    assert np.mean(list(chain(*flags))) <= 0.05


@pytest.mark.long
def test_the_interval_covers():
    assert sum(simulated.interval_covers(seed, 0.5) for seed in range(30)) >= 27


@pytest.mark.long
def test_a_test_on_the_other_half_keeps_both_promises():
    assert sum(simulated.interval_covers(seed, 1, in_halves=True) for seed in range(60)) >= 54
    for kind in simulated.independent, simulated.copied, simulated.visits:
        noise = (simulated.table_of(kind, seed, 0) for seed in range(20))
        assert sum(find_predictors(table, in_halves=True).beats_guessing for table in noise) <= 2


@pytest.mark.long
def test_a_large_report_shows_the_very_rules_that_it_tested():
    frame, _ = simulated.independent(np.random.default_rng(0), 2, 25_000)
    page = rs.report(rs.DecisionTable(frame), time_limit=None)
    found = page.analysis.predictors
    ((whole, train, test),) = found.held_out.folds
    unseen = whole.recipe.source._at(test)
    assert sum(found.rules.class_sizes.values()) == len(train) == 10_000
    assert found.accuracy == np.mean(found.rules.predict(unseen) == unseen.column("d").decoded())
    assert "chosen on one half" in page.html


def test_a_rare_class_is_predicted_by_its_probabilities():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 3))
    table = rs.DecisionTable.from_arrays(X, rng.random(4000) < np.where(X[:, 0] > 1, 0.2, 0.02))
    result = rs.evaluate_rules(table, folds=5)
    assert (result.score, result.beats_guessing) == (pytest.approx(0.5, abs=0.01), True)
    assert "Only their probabilities" in repr(result)
    assert "then add to the score of y = True" in repr(rs.induce_rules(table, "concise"))


@pytest.mark.long
def test_columns_are_called_enough_only_if_all_do_no_better():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 12))
    two = rs.DecisionTable.from_arrays(X, (X[:, 0] > 0) & (X[:, 1] > 0) ^ (rng.random(1000) < 0.05))
    assert find_predictors(two).are_enough
    table = rs.DecisionTable.from_arrays(X, X.sum(axis=1) > rng.normal(size=1000))
    found = find_predictors(table)
    assert (found.are_enough, found.accuracy_of_all > found.accuracy) == (False, True)
    assert "needless" not in [row.verdict for row in rs.select_attributes(table, 4).ranking]


@pytest.mark.long
def test_a_copy_of_the_decision_may_leak_and_the_answer_is_given_without_it_too():
    frame, _ = simulated.independent(np.random.default_rng(0), 1)
    assert not any("leak" in each for each in rs.report(rs.DecisionTable(frame)).answer)
    report = rs.report(rs.DecisionTable(frame.assign(flag=(frame["d"] == "yes") * 1), "d"))
    leak, without = report.answer[-2:]
    assert report.beats_guessing
    assert leak.startswith("flag gives d away")
    assert all(words in without for words in ("Without it", "x0", "x1", "unlikely to be chance"))
