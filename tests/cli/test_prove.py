import json

import pytest

import roughsets as rs


def test_one_claim(run, tmp_path):
    code, output, _ = run("prove", "pos(P) <= pos(Q)", "--given", "P <= Q", "--json")
    assert (code, json.loads(output)["verdict"]) == (0, "proved")
    _, output, _ = run("prove", "gamma(P) == 1", "--json", "-o", tmp_path / "witness.csv")
    attributes = json.loads(output)["counterexample"]["sets"]["P"]
    assert rs.uncertainty(rs.read_table(tmp_path / "witness.csv"), attributes).gamma < 1


def test_a_file_of_claims(run, file):
    path = file("# lemmas\nk(Q) <= k(P) given P <= Q\n\nk(P) == 1  # no\nn > 5, given n < 0\n")
    measure = "--measure", "k=blocks(P, x**2)"
    rows = json.loads(run("prove", path, *measure, "--json")[1])["rows"]
    verdicts = [(row["line"], row["verdict"]) for row in rows]
    assert verdicts == [(2, "proved"), (4, "refuted"), (5, "vacuous")]
    assert run("prove", path, *measure)[1].endswith("1 proved, 1 refuted, 1 vacuous.\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("n > 0\ngian(P) > 0", "Line 2"), ("# none", "no claim"), (b"\xff", "UTF-8")],
)
def test_a_bad_file_is_named(run, file, content, cause):
    code, output, notes = run("prove", file(content))
    assert (code, output, cause in notes) == (2, "", True)


def test_two_premises_are_each_read_alone(run, file):
    output = run("prove", file("n == 2 given n < 3"), "--given", "n > 1  # all", "--json")[1]
    assert json.loads(output)["rows"][0]["given"] == "(n > 1) and (n < 3)"
    assert run("prove", file("n > 0 given n < 3) or (n > 3"), "--given", "n > 1")[0] == 2


def test_a_definition_holds_for_the_lines_after_it(run, file):
    path = file("f(X) = X & g\nf(X) <= X\nf(X) = X | g  # again\nf(X) <= X\n")
    rows = json.loads(run("prove", path, "--define", "g = Y", "--json")[1])["rows"]
    assert [(row["line"], row["verdict"]) for row in rows] == [(2, "proved"), (4, "refuted")]
    code, _, notes = run("prove", file("n > 0\nf(X) = g(X)\ng(X) = X"))
    assert (code, "Line 2" in notes) == (2, True)


def test_a_counterexample_that_is_no_table_is_not_saved(run, tmp_path):
    path = tmp_path / "witness.csv"
    _, output, notes = run("refute", "serial(S)", "f", "--define", "f = reflexive(S)", "-o", path)
    assert ("S(0) = " in output, "no table" in notes, path.exists()) == (True, True, False)
