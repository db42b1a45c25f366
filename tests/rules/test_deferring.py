"""Certified regions keep their promise, and costs give the decision of least expected cost."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.metrics import roc_auc_score

import roughsets as rs
from benchmarks import simulations
from roughsets.reports.plots import draw_regions
from roughsets.rules import Certificate
from tests.discretization.test_joint import loans


@pytest.fixture(scope="module")
def rules():
    return rs.induce_rules(rs.DecisionTable(loans()), "concise")


def plain_lower(chances, is_right, level):
    """Go down the thresholds. Each start adds its part of the risk, and a failure loses it all."""
    thresholds = 1 / (1 + np.exp(-np.arange(12.005, -6, -0.02)))
    least = min(5 * next(n for n in range(999) if level**n <= 0.045) // 2, len(chances))
    surest = sorted(chances, reverse=True)
    best = max(range(1, len(surest) + 1), key=lambda n: (np.mean(surest[:n]) - level) * n**0.5)
    starts = max(best // 3, least), max(best, least)
    part, risk, found, before = 0.045 / len(starts), 0, 2, 0
    for threshold in thresholds:
        inside = is_right[chances >= threshold]
        if len(inside) > before:
            risk += part * sum(before < start <= len(inside) for start in starts)
            passes = binom.sf(inside.sum() - 1, len(inside), level) <= risk
            found, risk, before = threshold if passes else found, risk * passes, len(inside)
    return found


@pytest.mark.parametrize("seed", range(20))
def test_thresholds_are_those_of_the_plain_tests(seed):
    rng = np.random.default_rng(seed)
    count, level = rng.choice([60, 400, 3000]), rng.choice([0.7, 0.9])
    ones = rng.beta(0.5, 0.5, count).clip(0.01, 0.99)
    truth = (rng.random(count) < ones) ^ ((ones > 0.98) & (rng.random(count) < 0.2))
    regions = Certificate.of(np.column_stack([1 - ones, ones]), 1 * (ones > 0.5), 1 * truth, level)
    assert regions.lower[1] == plain_lower(ones[ones > 0.5], truth[ones > 0.5], level)
    members = ones[truth]
    passing = [
        t for t in members if binom.cdf((members < t).sum(), len(members), 1 - level) <= 0.005
    ]
    assert regions.upper[1] == pytest.approx(max(passing, default=0))


@pytest.mark.long
@pytest.mark.parametrize("visits", [1, 5])
def test_the_promises_fail_in_at_most_one_case_in_twenty(visits):
    results = [simulations.regions_fail(seed, visits) for seed in range(150)]
    fails, settled = np.mean(results, axis=0)
    assert fails <= 0.06
    assert settled > 0.2


def test_testing_stops_at_the_first_failure():
    ones = np.repeat([0.999, 0.7, 0.6], [300, 40, 2000])  # the last are better than they seem
    truth = 1 * (ones != 0.7)
    regions = Certificate.of(np.column_stack([1 - ones, ones]), np.ones_like(truth), truth, 0.9)
    assert regions.n_lower[1] == 300


def test_all_ways_give_the_same_decision(rules, run, tmp_path):
    new, saved = loans(2, 300), tmp_path / "rules.json"
    new.to_csv(tmp_path / "new.csv", index=False)
    for each in rules.certified(loans(1)), rules.with_costs({"bad": 5, "good": 1}, defer=0.5):
        decisions = each.decide(new).tolist()
        assert set(decisions) == {"bad", "good", None}
        assert None not in each.predict(new)
        assert [e.decision for e in each.explain(new)] == decisions
        each.save(saved)
        for copy in rs.RuleSet.load(saved), pickle.loads(pickle.dumps(each)):
            assert copy == each != rules
            assert copy.decide(new).tolist() == decisions
        output = run("predict", saved, tmp_path / "new.csv", "--json")[1]
        assert json.loads(output)["predictions"] == decisions


@pytest.mark.parametrize("method", ["concise", "scorecard", "modlem"])
def test_decisions_are_the_lower_approximations(method):
    rules = rs.induce_rules(rs.DecisionTable(loans(count=500)), method)
    sure, new = rules.certified(loans(1), 0.85), loans(2)
    for decision in rules.classes:
        found, is_member = sure.approximate(new, decision), (new["risk"] == decision).to_numpy()
        assert found.lower.mask.tolist() == (sure.decide(new) == decision).tolist()
        assert found.lower <= found.upper
        assert is_member[found.lower.mask].sum() >= 0.84 * len(found.lower)
        assert found.upper.mask[is_member].mean() >= 0.84
    assert np.mean(sure.decide(new) == "good") > 0.3


def test_too_few_rows_give_empty_lower_approximations_and_say_how_many(rules):
    sure = rules.certified(loans(1, 25))
    assert set(sure.decide(loans(2))) == {None}
    assert len(sure.approximate(loans(2), "bad").upper) == 3000
    assert "It takes at least 30 independent held-out rows" in sure.notes[-1]


def test_a_group_or_a_copied_row_counts_once(rules):
    few = loans(1, 25)
    repeated = few.loc[few.index.repeat(40)]
    visits = repeated.assign(bed=repeated.index, noise=np.arange(1000) / 7)
    for held_out in repeated, rs.DecisionTable(visits, "risk", groups="bed"):
        assert set(rules.certified(held_out).decide(few)) == {None}


def test_rows_that_repeat_by_chance_are_held_out_one_by_one():
    rng = np.random.default_rng(22)
    x = rng.integers(0, 100, (2100, 1))
    y = np.digitize(x[:, 0] + 8 * rng.normal(size=2100), [33, 66])
    assert rs.RuleClassifier(level=0.9).fit(x, y).rules_.to_dict()["regions"]["n_rows"] == 700


@pytest.mark.long
def test_rows_that_were_learned_from_do_not_vouch(rules):
    with pytest.raises(rs.RoughSetsError, match="were learned from these rows"):
        rules.certified(loans())
    mixed = rules.certified(pd.concat([loans()[:500], loans(1, 700)], ignore_index=True))
    assert mixed.to_text() == rules.certified(loans(1, 700)).to_text()
    assert mixed.with_costs({"bad": 1, "good": 1}).notes == rules.notes
    assert "Left out 500 rows" in " ".join(mixed.notes)
    assert rules.measured_on(rs.DecisionTable(loans(1))).certified(loans(1)).to_dict()["regions"]
    beds = loans().assign(bed=np.arange(3000) // 5)
    grouped = rs.induce_rules(rs.DecisionTable(beds[:2002], "risk", groups="bed"), "concise")
    assert "Left out 3 rows" in " ".join(grouped.certified(beds[2002:]).notes)


def test_a_part_of_the_rules_is_not_certified(rules):
    sure = rules.certified(loans(1))
    assert None in sure.sort("lift").decide(loans(2))
    for part in sure[:2], sure.strongest(2), sure.filter(lambda rule: rule != sure[0]):
        with pytest.raises(rs.RoughSetsError, match="Only certified rules"):
            part.approximate(loans(2), "bad")


@pytest.mark.long
def test_the_classifier_and_the_command_hold_rows_out(run, tmp_path):
    X = loans()
    X.to_csv(tmp_path / "loans.csv", index=False)
    y = X.pop("risk")
    classifier = rs.RuleClassifier(level=0.75).fit(X, y)
    assert sum(classifier.rules_.class_sizes.values()) == 2000
    assert set(classifier.decide(X)) == {"bad", "good", None}
    saved = json.loads(run("rules", tmp_path / "loans.csv", "--level", "0.75", "--json")[1])
    assert saved["regions"] == classifier.rules_.to_dict()["regions"]
    assert saved["regions"]["n_rows"] == 1000


@pytest.mark.long
def test_the_report_draws_the_three_regions():
    x = np.random.default_rng(0).permutation(1200)
    is_rare = (x < 200) | ((x < 600) & (x % 5 < 2))  # a sixth is sure, and a third is in doubt
    page = rs.report(rs.DecisionTable({"x": x / 7, "d": is_rare}), time_limit=None)
    bars = draw_regions(page.analysis.predictors).containers
    assert [each[2].get_width() for each in bars] == pytest.approx([1 / 6, 1 / 3, 1 / 2], abs=0.07)
    assert "left open" in page.html


def test_costs_give_the_cheapest_decision_and_leave_the_probabilities():
    frame = loans().assign(risk=lambda f: f["risk"].where(f["noise"] < 1, "odd"))
    rules, costs = (
        rs.induce_rules(rs.DecisionTable(frame), "concise"),
        {"odd": 3, "bad": 5, "good": 1},
    )
    wary, chances = rules.with_costs(costs, defer=0.5), rules.predict_proba(frame)
    expected = [
        {
            c: sum(p * costs[k] for k, p in zip(rules.classes, row, strict=True) if k != c)
            for c in costs
        }
        for row in chances
    ]
    best = [min(each, key=each.get) for each in expected]
    assert wary.predict(frame).tolist() == best
    assert wary.decide(frame).tolist() == [
        c if e[c] <= 0.5 else None for c, e in zip(best, expected, strict=True)
    ]
    assert np.array_equal(wary.predict_proba(frame), chances)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rules: rules.with_costs({"bad": 5}), "get 'good' wrong too"),
        (lambda rules: rules.with_costs({"bad": 5, "god": 1}), "Did you mean 'good'"),
        (lambda rules: rules.with_costs({"bad": 5, "good": 1}, defer=-1), "over 0"),
        (lambda rules: rules.certified(loans(1).assign(risk=1)), "have the classes 1, and"),
        (lambda rules: rules.certified(loans(1), level=90), "between 0 and 1"),
        (lambda rules: rules.certified(loans(1).drop(columns="risk")), "no column 'risk'"),
    ],
)
def test_bad_input_is_named(rules, call, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        call(rules)


@pytest.mark.long
def test_the_strongest_concise_rules_are_fitted_again():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 8))
    y = X @ np.linspace(2, 0.3, 8) + rng.logistic(size=6000) > 2
    table = rs.DecisionTable.from_arrays(X[:3000], y[:3000])
    rules = rs.induce_rules(table, "concise")
    few, limited = rules.strongest(5), rs.induce_rules(table, "concise", max_rules=5)
    assert len(few) == 5
    assert {rule.premise for rule in few} < {rule.premise for rule in rules}
    ours, theirs = (each.predict_proba(X[3000:])[:, 1] for each in (few, limited))
    assert roc_auc_score(y[3000:], ours) > roc_auc_score(y[3000:], theirs) - 0.02
    assert ours.mean() == pytest.approx(y.mean(), abs=0.02)
    whole, part = (np.diff(np.log(each.predict_proba(X))).mean() for each in (rules, rules[:3]))
    assert part == pytest.approx(whole, abs=0.15)  # the mean log-odds stay


@pytest.mark.parametrize("class_weight", ["balanced", {1: 4}])
@pytest.mark.parametrize(
    "how",
    [
        {"method": "concise"},
        {"method": "scorecard"},
        {"method": "concise", "model": rs.Dominance()},
    ],
)
def test_costs_go_by_the_true_chances_whatever_the_class_weight(how, class_weight, tmp_path):
    rng = np.random.default_rng(0)
    debt = rng.integers(0, 2, 6000)
    table = rs.DecisionTable({"debt": debt, "bad": (rng.random(6000) < 0.03 + 0.17 * debt) * 1})
    rs.induce_rules(table, class_weight=class_weight, **how).save(tmp_path / "rules.json")
    tilted, rows = rs.RuleSet.load(tmp_path / "rules.json"), {"debt": [0, 1]}
    assert tilted.predict_proba(rows)[1, 1] > 0.45
    wary = tilted.with_costs({0: 1, 1: 2}).with_costs({0: 1, 1: 3}, defer=0.4)
    assert wary.predict_proba(rows)[:, 1] == pytest.approx([0.03, 0.2], abs=0.02)
    assert wary.decide(rows).tolist() == [0, None]
