import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import roughsets as rs
from tests.plain import EXAMPLES

FLU, WEATHER, GOLF = (EXAMPLES / f"{name}.csv" for name in ("flu", "weather", "golf"))


@pytest.fixture
def as_json(run):
    def result(*arguments):
        assert run(*arguments)[0] == 0  # the printed form works too
        code, output, _ = run(*arguments, "--json")
        assert code == 0
        return json.loads(output)

    return result


def test_describe(as_json):
    assert (
        as_json("describe", FLU, "-d", "FLU").items()
        >= {
            "objects": 6,
            "conditions": ["headache", "muscle_pain", "temperature"],
            "decision": "flu",
            "classes": {"no": 2, "yes": 4},
            "continuous": [],
            "set_aside": ["patient"],
            "missing": 0,
        }.items()
    )


def test_measure(as_json, file):
    assert as_json("measure", FLU, "-a", "headache, temperature")["gamma"] == 4 / 6
    assert as_json("measure", FLU, "-a", "")["gain_ratio"] is None
    assert as_json("measure", WEATHER, "--each")["rows"][0]["attributes"] == ["outlook"]
    assert as_json("measure", WEATHER, "--significance")["significance"]["p_value"] == 1
    assert as_json("measure", file('"a,b",d\nx,y\nz,n\n'), "-a", "a,b")["gamma"] == 1


def test_reduct(as_json):
    result = as_json("reduct", FLU, "--significance")
    assert result["core"] == ["temperature"]
    assert set(result["reduct"]) in ({"temperature", "headache"}, {"temperature", "muscle_pain"})
    assert as_json("reduct", FLU, "--tolerance", 0.3, "--by", "gamma")["reduct"] == ["temperature"]
    assert as_json("reduct", FLU, "--all", "--kind", "pairs")["count"] == 2
    cheapest = as_json("reduct", FLU, "--shortest", "--costs", "headache=3")
    assert (cheapest["reduct"], cheapest["optimal"]) == (["muscle_pain", "temperature"], True)


def test_continuous_columns_are_cut_and_the_reduced_table_has_its_own_values(run, tmp_path):
    code, _, notes = run("reduct", GOLF, "--required", "humidity", "-o", tmp_path / "out.csv")
    assert (code, "Discretized by optimal" in notes) == (0, True)
    written = rs.read_table(tmp_path / "out.csv")
    assert "humidity" in written.conditions
    assert written == rs.read_table(GOLF).select(written.conditions)


def test_auto_falls_back_where_mdlp_keeps_too_little(run):
    code, output, notes = run(
        "measure", GOLF, "--ignore", "outlook", "--discretize", "auto", "--json"
    )
    assert (code, json.loads(output)["gamma"]) == (0, 1)
    assert "by discernibility, because MDLP would leave γ at 0.00" in notes


def test_compare_and_refute(as_json, tmp_path):
    path = tmp_path / "witness.csv"
    assert as_json("refute", "gain1 > gain2", "s_loc1 >= s_loc2", "-o", path)["counterexample"]
    prefers = as_json("compare", path, "a", "b")["prefers"]
    assert (prefers["gain"], prefers["s_loc"]) == (1, 2)
    assert as_json("compare", WEATHER)["subsets"] == 10
    assert (
        as_json("refute", "gamma1 > gamma2", "gain1 > gain2", "--nested")["counterexample"] is None
    )


def test_discretize(as_json, tmp_path):
    cuts, first, second = (tmp_path / name for name in ("cuts.json", "first.csv", "second.xlsx"))
    result = as_json(
        "discretize", GOLF, "--method", "width", "--bins", 3, "--cuts", cuts, "-o", first
    )
    assert result["cuts"]["temperature"] == [71, 78]
    as_json("discretize", GOLF, "--apply", cuts, "-o", second)
    assert (
        rs.read_table(first)
        == rs.read_table(second)
        == rs.Cuts.load(cuts).apply(rs.read_table(GOLF))
    )
    assert len(as_json("discretize", GOLF, "--evaluate")["rows"]) == 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["measure", FLU, "-a", "headach"], "Did you mean 'headache'"),
        (["measure", FLU, "-a", "patient"], "identifier"),
        (["describe", "absent.csv"], "absent.csv: Cannot read"),
        (["reduct", FLU, "--all", "--by", "gamma"], "--by does not go with --all"),
        (["reduct", FLU, "--costs", "headache"], "NAME=NUMBER"),
        (["reduct", FLU, "-o", FLU], "is the input"),
        (["reduct", FLU, "-o", "out.doc"], "does not tell the format"),
        (["compare", FLU, "headache"], "two attribute sets"),
        (["refute", "open('x')", "1 > 0"], "^^^"),
    ],
)
def test_errors_exit_with_2(run, arguments, message):
    code, output, notes = run(*arguments)
    assert (code, output) == (2, "")
    assert message in notes


def test_control_characters_in_a_table_are_shown_not_sent(run, file):
    path = file("a\x1b[2J,d\nx\x1b[2J,y\n?,n\nx\x1b[2J,y\n" + "z,n\n" * 99)
    for command in ("describe", "reduct", "measure"):
        code, output, notes = run(command, path, "--encoding", "ascii")
        assert (code, "\x1b" in output + notes) == (0, False)


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "roughsets", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    "command", ["", "describe", "measure", "compare", "reduct", "discretize", "refute"]
)
def test_help_has_an_example_and_imports_nothing_heavy(command):
    output, modules = imported_by(*command.split(), "--help")
    assert "example" in output
    assert not modules & {"numpy", "numba", "pyarrow", "sympy"}


@pytest.mark.long
def test_a_numeric_job_imports_only_what_it_needs():
    imported_by("reduct", FLU)  # compiles, if nothing has yet
    for arguments in (["reduct", FLU], ["compare", FLU, "headache", "headache"]):
        assert not imported_by(*arguments)[1] & {"sympy", "pandas", "sklearn"}


@pytest.mark.long
def test_the_first_run_says_that_it_compiles(tmp_path):
    script = "import roughsets as rs; rs.InformationSystem({'a': [1]}).indiscernibility()"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "ROUGHSETS_COMPILE": "1"}
    runs = (
        subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
        for _ in "12"
    )
    assert [(each.returncode, each.stderr.count(b"compiling")) for each in runs] == [(0, 1), (0, 0)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.long
def test_ctrl_c_ends_an_endless_listing(tmp_path):
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(rng.integers(0, 2, (200, 100)), rng.integers(0, 2, 200))
    rs.write_table(table, tmp_path / "t.csv")
    command = [sys.executable, "-m", "roughsets", "reduct", "--all", tmp_path / "t.csv"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background shell ignores it
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, notes = process.communicate()
    assert (process.returncode, b"Traceback" in notes) == (130, False)


def test_an_option_may_precede_the_sets(as_json):
    assert as_json("compare", FLU, "-d", "flu", "headache", "temperature")["prefers"]["gamma"] == 2


def test_saved_cuts_apply_to_every_row_without_a_decision(run, file, tmp_path):
    new, cuts = file("note,age\nx,10\n,70.5\ny,\n", "new.csv"), file('{"age": [18]}', "cuts.json")
    assert run("discretize", new, "--apply", cuts, "-o", tmp_path / "cut.csv")[0] == 0
    assert (tmp_path / "cut.csv").read_text() == 'note,age\nx,"(-inf, 18]"\n,"(18, inf)"\ny,\n'


def test_rules_and_predict(run, as_json, file, tmp_path):
    saved = tmp_path / "rules.json"
    assert as_json("rules", GOLF, "--kind", "certain")["method"] == "certain modlem"
    assert as_json("rules", GOLF, "-o", saved)["method"] == "certain modlem"
    assert as_json("predict", saved, GOLF)["accuracy"] == 1
    new = file("Windy;humidity;OUTLOOK;temperature\nno;70,5;OVERCAST;1\nyes;;Overcast;99\n")
    result = as_json("predict", saved, new, "--explain", "-o", tmp_path / "classified.csv")
    assert (result["predictions"], result["accuracy"]) == (["yes", "yes"], None)
    assert [each["match"] for each in result["explanations"]] == ["full", "full"]
    assert rs.read_table(tmp_path / "classified.csv").classes == {"yes": 2}
    code, _, error = run("predict", saved, FLU)
    assert (code, "The rules need" in error) == (2, True)


@pytest.mark.parametrize("name", ["rules.csv", "rules.sql"])
def test_rules_in_other_forms(run, tmp_path, name):
    assert run("rules", GOLF, "--method", "all", "--simpson", "-o", tmp_path / name)[0] == 0
    assert "overcast" in (tmp_path / name).read_text()


def test_simpson(as_json):
    arguments = "--exposure", "treatment", "--outcome", "cured", "--counts", "patients"
    (found,) = as_json("simpson", EXAMPLES / "stones.csv", *arguments)["reversals"]
    assert (found["confounder"], found["full"]) == ("size", True)
    assert found["pooled"]["rates"] == [289 / 350, 273 / 350]


def test_simpson_takes_the_last_column_beside_the_counts(as_json):
    arguments = "simpson", EXAMPLES / "stones.csv", "-e", "treatment", "--counts", "patients"
    assert as_json(*arguments) == as_json(*arguments, "--outcome", "cured")


@pytest.mark.parametrize(
    "command", ["select", "measure", "compare", "reduct", "rules", "study", "report"]
)
def test_only_the_notes_that_matter_are_printed(run, file, command, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    rows = [
        f"{'pq'[n % 2]},{'?' if n == 3 else n % 4},{'' if n == 5 else n % 3}" for n in range(20)
    ]
    path = file("\n".join(["a,b,d", *rows]))
    _, _, notes = run(command, path, "-d", "d", *["-c", "all"] * (command == "study"))
    every = rs.read_table(path, "d").notes
    assert [each for each in every if each in notes] == ["Left out 1 row with no decision."]
    assert len(every) > 2
    assert all(each in run("describe", path, "-d", "d")[1] for each in every)


def test_models(as_json, run):
    assert as_json("measure", FLU, "--model", "variable-precision:0.6", "-a", "")["dependency"] == 1
    assert as_json("reduct", GOLF, "--model", "neighborhood:0")["dependency"] == 1
    assert len(as_json("reduct", GOLF, "--model", "fuzzy", "--max-length", 1)["reduct"]) == 1
    assert as_json("reduct", FLU, "--model", "incomplete:any")["dependency"] == 4 / 6
    orders = (
        "--order",
        "headache,muscle_pain,flu=no,yes",
        "--order",
        "temperature=normal,high,very high",
    )
    assert (
        as_json("measure", FLU, "--model", "dominance", *orders, "-a", "temperature")["dependency"]
        == 0.5
    )
    for model, cause in (
        ("dominance", "no known order"),
        ("fuzy", "'fuzzy'"),
        ("neighborhood:x", "number"),
    ):
        code, _, error = run("reduct", FLU, "--model", model)
        assert (code, cause in error) == (2, True)


def test_predict_passes_other_cells_through(run, file, tmp_path):
    train, saved = file("age,d\n20,n\n30,n\n99,n\n50.5,y\n60,y\n", "train.csv"), tmp_path / "r.json"
    assert run("rules", train, "--missing", 99, "-o", saved)[0] == 0
    rows = ["id,age,phone,version,price", "99,23,+4912345,1.10,$5", "7,55,007,1.1,?"]
    assert run("predict", saved, file("\n".join(rows)), "-o", tmp_path / "out.csv")[0] == 0
    expected = [f"{row},{more}" for row, more in zip(rows, ["predicted", "n", "y"], strict=True)]
    assert (tmp_path / "out.csv").read_text().splitlines() == expected
