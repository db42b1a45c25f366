import itertools
import json
import pickle
import re
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import roughsets as rs
from roughsets.selection.trial import Trial
from tests import plain
from tests.reports.pages import HOSTILE, Text, hostile


def test_findings_of_the_flu_table(run, tmp_path):
    _, output, _ = run("report", plain.EXAMPLES / "flu.csv", "-o", tmp_path / "flu.html", "--json")
    said = " ".join(json.loads(output)["findings"])
    page = Text((tmp_path / "flu.html").read_text("utf-8")).text
    assert "decision of 4 objects. Each of the other 2" in said
    assert json.loads(output)["findings"][3].startswith("2 attributes do as well as all, and no")
    for expected in ("1no1p56", "1yes1p23", "No attribute is continuous", "Set aside 'patient'"):
        assert expected in page


def answer_for(X, y):
    return rs.report(rs.DecisionTable.from_arrays(X, y))


def test_the_answer_names_the_causes_and_an_accuracy_near_the_true_one():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 8))
    report = answer_for(X, ((X[:, 2] > 0) & (X[:, 5] > 0)) ^ (rng.random(2000) < 0.1))
    assert re.fullmatch(r"2 of the 8 columns .*: (x2, x5|x5, x2)\.", report.answer[0])
    low, high = report.analysis.predictors.interval
    assert low < 0.9 < high < low + 0.045
    assert "unlikely to be chance" in report.answer[2]
    for name in "x2", "x5":
        assert ", ".join(map(str, report.analysis.cuts[name])) in Text(report.html).text
    assert report.analysis.evaluation.reason in Text(report.html).text


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.long
def test_on_noise_the_answer_is_that_nothing_predicts(seed):
    rng = np.random.default_rng(seed)
    report = answer_for(rng.normal(size=(150, 300)), rng.random(150) < 0.5)
    assert report.answer[0].startswith("No column is shown to predict")
    assert "unlikely to be chance" not in " ".join(report.answer)


def test_with_a_rare_class_only_the_probabilities_beat_guessing():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (4000, 4))
    which, _, verdict = answer_for(X, rng.random(4000) < 0.01 + 0.1 * X[:, 1]).answer
    assert which.endswith(": x1.")
    assert "no better than guessing. But their probabilities do beat" in verdict


@pytest.mark.long
def test_where_the_selection_falls_short_the_rules_take_all_columns():
    boards = np.random.default_rng(0).integers(0, 2, (900, 12))
    report = answer_for(boards, boards[:, :3].sum(axis=1) % 2)
    assert report.analysis.predictors.accuracy == 1
    assert set(report.analysis.predictors.attributes) == {"x0", "x1", "x2"}


@pytest.mark.parametrize(("times", "leads"), [(1, False), (10, True)])
def test_a_simpson_reversal_leads_only_if_it_is_more_than_chance(times, leads):
    counts = pd.read_csv(plain.EXAMPLES / "stones.csv")
    stones = counts.loc[counts.index.repeat(times * counts["patients"])].drop(columns="patients")
    report = rs.report(rs.DecisionTable(stones))
    assert ("Simpson" in report.answer[-1]) == leads
    assert ("A reversal that could be chance" in report.html) != leads


def test_a_reversal_must_survive_the_number_of_comparisons():
    counts = pd.read_csv(plain.EXAMPLES / "stones.csv")
    stones = counts.loc[counts.index.repeat(2 * counts["patients"])].drop(columns="patients")
    noise = np.random.default_rng(0).integers(0, 2, (len(stones), 6))
    stones = pd.DataFrame(noise).add_prefix("x").join(stones.reset_index(drop=True))
    report = rs.report(rs.DecisionTable(stones))
    (reversal,) = report.analysis.paradoxes.reversals
    assert (reversal.interval[1] < 1, report.analysis.paradoxes.tried) == (True, 8 * 7)
    assert "Simpson" not in " ".join(report.findings)


@pytest.mark.long
def test_a_rare_class_in_a_large_table_is_not_lost_in_the_sample():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 2)).round(1)
    report = answer_for(X, rng.random(len(X)) < np.where(X[:, 1] > 1, 0.005, 0.0003))
    assert report.answer[0].endswith("to predict y: x1.")


def test_guessing_scores_the_share_of_the_class_that_is_named():
    x = np.arange(48)
    assert "is right for 33.3%." in answer_for(x[:, None] / 7, x // 16).answer[1]


def test_where_no_object_is_certain_the_reduct_keeps_what_tells():
    rng = np.random.default_rng(0)
    cause = rng.integers(0, 2, 1000)
    report = answer_for(np.c_[cause, 1 - cause], rng.random(1000) < 0.2 + 0.6 * cause)
    assert report.findings[-1].startswith("1 attribute does as well as all")


def test_the_selection_is_made_again_without_each_folds_rows(monkeypatch):
    sizes, run = [], Trial.run
    monkeypatch.setattr(
        Trial, "run", lambda trial, k: sizes.append(len(trial.target.weights)) or run(trial, k)
    )
    X = np.random.default_rng(0).normal(size=(200, 3))
    answer_for(X, X[:, 0] > X[:, 1])
    assert sizes == [200] + [160] * 5


def test_a_report_can_be_pickled():
    X = np.random.default_rng(0).integers(0, 3, (100, 3))
    report = answer_for(X, X[:, 0] > X[:, 1])
    assert pickle.loads(pickle.dumps(report)).answer == report.answer


def test_long_names_get_labels_that_differ():
    names = [f"{'a' * 30}{middle}{'z' * 30}" for middle in ("1", "2", "1" + "b" * 30 + "1")]
    names.append(names[-1].replace("b1", "b2"))
    ax = rs.plot_reducts([names], Figure().add_subplot())
    assert len({each.get_text() for each in ax.get_yticklabels()}) == 4


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"a": ["x"], "d": ["y"]}, "All objects have one decision"),
        ({"d": list("yny")}, "no conditions"),
        ({"a": list("xx"), "d": list("yn")}, "the reduct is empty"),
        ({"a": [0.5, np.nan, np.inf, 1e308, -1e308, 2], "d": list("ynynyn")}, "cut"),
        ({"a": [0.3, 0.1 + 0.2, 0.3000000000000001], "d": list("yny")}, "cut"),
    ],
)
def test_odd_tables(cells, expected):
    assert expected in Text(rs.report(rs.DecisionTable(cells)).html).text


@pytest.mark.parametrize("far", [date(9999, 12, 31), date(1, 1, 1), 1.7e308, -1.7e308, np.inf])
def test_a_far_value_is_drawn(far):
    near = [date(2020, 1, 1) + timedelta(n) if isinstance(far, date) else n / 7 for n in range(24)]
    table = rs.DecisionTable({"x": [*near, far], "d": list("y" * 12 + "n" * 13)})
    assert "x, a bar for each interval" in Text(rs.report(table).html).text


def test_with_no_time_the_page_says_what_was_cut_short():
    X = np.random.default_rng(0).normal(size=(12_000, 40))
    report = rs.report(rs.DecisionTable.from_arrays(X, X[:, :9].sum(axis=1) > 0), time_limit=0)
    text = Text(report.html).text
    assert len(report.cut_short) >= 3
    assert report.answer[0].startswith("There was no time")
    assert all(sentence in text for sentence in report.cut_short)


def test_plots_draw_on_the_given_axes():
    table, ax = rs.read_table(plain.EXAMPLES / "flu.csv"), Figure().add_subplot()
    assert rs.plot_approximations({"yes": table.approximate(table.concept("yes"))}, ax) is ax
    assert [bar.get_width() for bar in ax.patches] == [3, 2]
    ax = rs.plot_reducts(rs.all_reducts(table), Figure().add_subplot())
    names = [each.get_text() for each in ax.get_yticklabels()]
    marks = {name: list(line.get_xdata()) for name, line in zip(names, ax.lines, strict=True)}
    assert marks == {"temperature": [1, 2], "headache": [1], "muscle_pain": [2]}


def test_results_are_tables_in_a_notebook():
    table = hostile()
    cut = rs.discretize(table)
    results = [
        table, rs.find_cuts(table), rs.uncertainty(cut), rs.rank(cut), rs.find_reduct(cut),
        rs.compare(cut, HOSTILE[0], HOSTILE[2]), rs.induce_rules(cut),
    ]  # fmt: skip
    for result in results:
        parsed = Text(result._repr_html_())
        assert ("table" in parsed.tags, "img" in parsed.tags) == (True, False)
        assert any(text in parsed.text for text in HOSTILE)


@pytest.mark.parametrize(
    "name", ["approximations", "measures", "reducts", "steps", "discretizations"]
)
def test_a_plot_says_what_it_takes(name):
    for wrong in (["hair"], 3):
        with pytest.raises(rs.RoughSetsError, match="This plot takes"):
            getattr(rs, f"plot_{name}")(wrong)


def test_the_folds_that_were_done_in_time_give_the_answer(monkeypatch):
    calls = itertools.count()

    def slow(table, method, time_limit, **options):
        return rs.induce_rules(table, method, time_limit=0 if next(calls) > 2 else None, **options)

    monkeypatch.setattr("roughsets.evaluation.predictors.induce_rules", slow)
    X = np.random.default_rng(0).normal(size=(200, 3))
    report = answer_for(X, X[:, 0] > 0)
    assert "are right for" in report.answer[1]
    assert "tested on 80 rows" in " ".join(report.cut_short)
