"""What the page suggests runs as it is printed, and gives what the page says."""

import html
import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import roughsets as rs
from roughsets.cli import app, common
from tests.plain import EXAMPLES
from tests.reports.pages import Text

DEBT, JOB = "-debt, in 'k'", "job's kind"


def loans(n_rows=900):
    """Debt matters only through the job, and a few clients contradict each other."""
    rng = np.random.default_rng(0)
    debt, age, job = rng.normal(size=n_rows), rng.integers(20, 70, n_rows), rng.random(n_rows) < 0.5
    risk = 0.02 + 0.2 * (age < 35) + 0.2 * ((debt > 0) == job)
    cells = {"risk": np.where(rng.random(n_rows) < risk, "bad", "good"), "age": age}
    cells |= {DEBT: debt.round(2), JOB: np.where(job, "fixed", "free"), "note": "x"}
    frame = pd.DataFrame(cells).assign(client=np.arange(n_rows) // 2)
    return pd.concat([frame, frame[frame["risk"] == "bad"][:12].assign(risk="good")])


def suggestions(page):
    return list(map(html.unescape, re.findall(r'class="run">.*?<code>(.*?)</code>', page)))


def rows_of(page, heading):
    """Return the cells of the table whose headings include this one."""
    (table,) = (each for each in page.split("<table>") if f">{heading}</th>" in each)
    rows = table.partition("</table>")[0].split("<tr>")[1:]
    return [list(map(html.unescape, re.findall(r"<t[hd] [^>]*>(.*?)<", row))) for row in rows]


@pytest.mark.long
def test_the_suggested_commands_give_the_pages_results(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loans().to_csv("my loans.csv", sep=";", decimal=",", index=False)
    options = "-d", "risk", "--group", "client", "--ignore", "note", "--time-limit", 1000
    answer = json.loads(run("report", "my loans.csv", *options, "--json")[1])["answer"]
    page, results = (tmp_path / "report.html").read_text("utf-8"), {}
    for command in suggestions(page):
        program, *words = shlex.split(command)
        assert (program, run(*words)[0]) == ("roughsets", 0)
        own = (each for each in words if "=" not in each and each != "my loans.csv")
        results[" ".join(own)] = json.loads(run(*words, "--json")[1])
    assert {"describe --contradictions", "rules --balanced", "rules --level 0.9"} < set(results)
    assert "912 rows form 450 groups" in page

    assert answer[0].endswith(f": {'; '.join(results['select']['selected'])}.")
    (tmp_path / "rules.json").write_text(json.dumps(results["rules --all"]))
    rules = [(r.premise, r.weight, r.f11 + r.f10) for r in rs.RuleSet.load("rules.json")]
    assert [(row[0], float(row[2]), int(row[4])) for row in rows_of(page, "covered")[1:]] == rules
    headings, *rows = rows_of(page, "joint")
    for method, command in ("optimal", "discretize"), ("joint", "discretize --method joint"):
        cells = {row[0]: row[headings.index(method)] for row in rows}
        shown = {name: json.loads(f"[{at}]") for name, at in cells.items() if at != "-"}
        assert shown == {name: at for name, at in results[command]["cuts"].items() if at} != {}
    text = Text(page).text
    assert f"{DEBT} gets no optimal cut" in text
    assert int({row[0]: row[-1] for row in rows}[DEBT]) > 0
    assert results["discretize --evaluate"]["reason"] in text
    assert f"In {results['describe --contradictions']['rows'][-1]['group']} groups" in text
    (reducts,) = (found for command, found in results.items() if command.startswith("reduct"))
    assert f"Core{', '.join(reducts['core'])}\n" in text


@pytest.mark.parametrize("name", ["flu", "golf"])
def test_they_run_on_a_textbooks_table(run, tmp_path, name):
    run("report", EXAMPLES / f"{name}.csv", "-o", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    printed = [run(*shlex.split(command)[1:]) for command in suggestions(page)]
    assert {code for code, _, _ in printed} == {0}
    assert all(f"if {row[0]} then" in printed[0][1] for row in rows_of(page, "covered")[1:])


@pytest.mark.long
def test_a_page_that_python_made_suggests_python():
    table = rs.DecisionTable(loans(), "risk", groups="client")
    report = rs.report(table, time_limit=None)
    results = [eval(line, {"rs": rs, "table": table}) for line in suggestions(report.html)]
    (selection,) = (each for each in results if isinstance(each, rs.Selection))
    assert tuple(selection) == report.analysis.predictors.attributes
    assert report.analysis.rules in results


def test_every_option_of_a_table_is_spelled_again():
    options = """t.csv -d d --group-by g --counts n --symbolic '"a,b",c' --continuous x --ignore i
        --ignore j --missing=-9,x=0 --order 'p,q=low,"high, very"' --order r=n,y --format csv
        --encoding gbk --separator ' ' --header no --decimal , --date-format %d/%m --sheet 0
        --keep-case"""
    given = app._parser().parse_args(["compare", *shlex.split(options)])
    assert [name for name, value in vars(given).items() if value is None] == [
        "max_size",
        "discretize",
    ]
    assert app._parser().parse_args(["compare", *common.table_arguments(given)]) == given


@pytest.mark.parametrize("command", ["select", "rules"])
def test_the_commands_warn_of_a_leak_as_the_page_does(run, tmp_path, command):
    frame = loans(200).drop(columns="client")
    frame.assign(flag=(frame["risk"] == "bad") * 1).to_csv(path := tmp_path / "t.csv", index=False)
    assert "flag gives risk away" in run(command, path, "-d", "risk")[2]
    assert "away" not in run(command, path, "-d", "risk", "--ignore", "flag")[2]


@pytest.mark.long
def test_the_page_says_how_rules_decide():
    x = np.random.default_rng(0).permutation(300)
    cells = {"x": np.select([x < 20, x < 200], [np.nan, x / 7], x), "d": (x < 20) | (x >= 200)}
    report = rs.report(rs.DecisionTable(cells))
    text = Text(report.html).text
    for said in (
        "A tie goes to the larger",
        "A gap in x meets only",
        "2.7 times",
        "No column or copy",
    ):
        assert said in text
    name, *figures = rows_of(report.html, "upper")[2]  # all rows are told apart
    assert (name, list(map(float, figures))) == (
        "True",
        pytest.approx([120, 1, 0.4, 0.4], abs=0.03),
    )


@pytest.mark.long
def test_no_list_is_cut_short_unannounced():
    X = np.vstack([np.zeros(28, int), np.eye(28, dtype=int)]).repeat(3, axis=0)
    report = rs.report(rs.DecisionTable.from_arrays(X, X.any(axis=1)))
    names = [f"x{j}" for j in range(28)]
    assert f"Core{', '.join(names)}\n" in Text(report.html).text
    assert {row[1] for row in rows_of(report.html, "verdict")[1:]} == set(names)
    assert "first 25 of 28" in report.html


@pytest.mark.long
def test_many_classes_share_one_legend():
    x = np.arange(600) / 7
    cells = {"x": x, "z": x % 20, "d": [f"class {n // 40}" for n in range(600)]}
    page = rs.report(rs.DecisionTable(cells), time_limit=0).html
    with_legend = [each for each in page.split("<svg")[1:] if ">9 others<" in each]
    assert [">objects<" in each.partition("</svg>")[0] for each in with_legend] == [False]
