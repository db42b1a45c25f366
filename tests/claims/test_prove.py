import csv
import json
import re
import sys

import pytest

import roughsets as rs
from tests.twins import claims as twin

LIANG = rs.Measure("(cells(P, x**2) - blocks(P, x**2)) / n**2", name="liang")


@pytest.mark.long
def test_the_reference_claims_get_their_verdicts(corpus):
    with (corpus / "claims.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows
    for row in rows:
        proof = rs.prove(row["claim"], row["given"] or None, time_limit=None)
        expected = {"true": "proved", "vacuous": "vacuous"}.get(row["truth"], "refuted")
        assert proof.verdict == expected, row
        if proof.counterexample:
            world = twin.world_of(proof.counterexample)
            assert (world.truth(row["given"] or "0 == 0"), world.truth(row["claim"])) == (
                True,
                False,
            )


@pytest.mark.parametrize(
    ("claim", "given", "method", "lemmas"),
    [
        ("lower(X, P) <= X", None, "first-order logic", set()),
        ("entropy(P | Q) <= entropy(P) + entropy(Q)", None, "algebra", {"submodularity"}),
        ("blocks(Q, x**1.5) <= blocks(P, x**1.5)", "P <= Q", "algebra", {"merging"}),
        ("liang(P) <= liang(Q)", "P <= Q", "algebra", {"submodularity"}),
        ("gain1 + conditional_entropy1 == decision_entropy1", None, "algebra", set()),
    ],
)
def test_a_proof_names_its_method_and_its_lemmas(claim, given, method, lemmas):
    proof = rs.prove(claim, given, measures=[LIANG])
    assert (proof.verdict, proof.methods, set(proof.rests_on)) == ("proved", (method,), lemmas)
    assert all(reason in str(proof) for reason in proof.rests_on.values() if reason.isascii())
    assert json.loads(json.dumps(proof.to_dict()))["verdict"] == "proved"


def test_without_z3_the_rest_works_and_says_what_was_not_tried(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    assert rs.prove("gain(P | Q) <= gain(P) + entropy(Q)").verdict == "proved"
    assert rs.prove("upper(X, P) <= X").verdict == "refuted"
    monkeypatch.setattr("roughsets.claims.search.searching.Search.thoroughly", lambda search: None)
    proof = rs.prove("lower(X, P) <= X")
    assert proof.verdict == "open"
    assert "needs z3" in str(proof)


def test_a_counterexample_has_the_sets_and_both_sides():
    found = rs.prove("len(upper(X, P)) <= len(X)").counterexample
    assert (len(found.table), type(found.sets["X"])) == (2, rs.ObjectSet)
    assert found.values == {"len(upper(X, P))": 2, "len(X)": 1}


def test_equality_is_exact():
    assert rs.prove("entropy(P) < log2(3)", "n == 3").verdict == "refuted"
    assert rs.prove("entropy(P) + 1e-60 <= log2(n)", "n > 2").verdict == "refuted"
    assert rs.prove("blocks(P, x**0.5) != 2", "n == 4").verdict == "refuted"


def test_a_proof_whose_premise_was_never_met_says_so(monkeypatch):
    monkeypatch.setattr("roughsets.claims.search.searching.Search.thoroughly", lambda search: None)
    proof = rs.prove("gamma(P) <= 1", "n > 10**6")
    assert (proof.verdict, "may be vacuous" in str(proof)) == ("proved", True)


def test_no_time_gives_no_verdict():
    proof = rs.prove("lower(X, P) <= X", time_limit=0)
    assert (proof.verdict, proof.search.timed_out) == ("open", True)


@pytest.mark.parametrize(
    ("measure", "cause"),
    [
        (rs.Measure(lambda counts: 0), "is a function"),
        (rs.Measure("n", name="my own"), "cannot call"),
        ("liang", "list of Measure"),
    ],
)
def test_a_measure_that_a_claim_cannot_name_is_refused(measure, cause):
    with pytest.raises(rs.RoughSetsError, match=cause):
        rs.prove("n > 0", measures=[measure])


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028"])
def test_a_comment_ends_with_its_line(end):
    proof = rs.prove(f"gamma(P) >= 0  # part (a){end} and gamma(P) > 5")
    assert (proof.verdict, proof.claim) == ("refuted", "gamma(P) >= 0 and gamma(P) > 5")
    proof = rs.prove("n > 1  # gain1", f"n > 1  # or else{end} or n == 1")
    assert (proof.verdict, proof.given) == ("refuted", "n > 1 or n == 1")
    assert not proof.counterexample.is_numbered
    measure = rs.Measure(f"blocks(P, x**2)  # pairs{end} - cells(P, x**2)", "m")
    assert measure.formula == rs.Measure("blocks(P, x**2) - cells(P, x**2)").formula


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("n > 0) and (n > 1", "cannot be read"),
        ("# n > 0", "cannot be read"),
        ("keeps(P, 'distribution')", "distribution reduct is the kind 'entropy'"),
        ("P <= Q => pos(P) <= pos(Q)", "given=, or as --given"),
        ("P <= Q implies pos(P) <= pos(Q)", "given=, or as --given"),
        ("implies(n > 1, n > 0)", "given=, or as --given"),
        ("pos(P) <= pos(Q) given P <= Q", "given=, or as --given"),
        ("pos(P) == {}", "~U for objects"),
        ("pos(P) == ∅", "~U for objects"),
    ],
)
def test_a_mistake_gets_advice(claim, advice):
    with pytest.raises(rs.RoughSetsError, match=advice):
        rs.prove(claim)


def test_a_negative_base_is_printed_in_brackets():
    assert rs.prove("(-1)**n > 0").counterexample.values["(-1)**n"] == -1


@pytest.mark.parametrize("claim", ["gamma(P) > 0", "n < 0"])
def test_an_impossible_premise_is_vacuous_whatever_the_claim(claim):
    assert rs.prove(claim, "keeps(P, 'pairs') and gain(P) < gain(C)").verdict == "vacuous"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("is_reduct(P, 'entropy') == is_reduct(P)", "gamma(C) == 1"),
        pytest.param("gamma(Q) < gamma(C)", "is_reduct(P) and Q < P", marks=pytest.mark.long),
        ("gain(Q) < gain(C)", "is_reduct(P, 'entropy') and Q < P"),
        ("len(core()) <= len(P)", "is_reduct(P)"),
        ("blocks(Q, (x / n)**1.5) <= blocks(P, (x / n)**1.5)", "P <= Q"),
        ("tsallis(P) <= tsallis(Q)", "P <= Q"),
        ("gini(P) <= 1 - classes(x**2) / n**2", None),
        ("gini(C - C) == 0", None),
        ("(gini(P) == 0) == (gain(P) == 0)", None),
        ("blocks(P | Q, 1) <= blocks(P, 1) * blocks(Q, 1)", None),
        ("cells(P, 1) <= blocks(P, 1) * classes(1)", None),
    ],
)
def test_textbook_theorems_are_proved(claim, given):
    tsallis = rs.Measure("(1 - blocks(P, (x / n)**1.5)) / 0.5", "tsallis")
    assert rs.prove(claim, given, measures=[tsallis], time_limit=None).verdict == "proved"


@pytest.mark.parametrize("claim", ["s_det(P) <= s_loc(P)", "gain_ratio(P) <= 1"])
def test_a_proof_shows_each_divisor_that_it_clears_and_each_lemma_that_it_lists(claim):
    proof = rs.prove(claim)
    steps = "\n".join(proof.steps)
    (label,) = re.findall(r"times the divisor in (\(\d+\))", steps)
    assert re.search(rf"{re.escape(label)} .* > 0 +\[a divisor is not 0", steps)
    assert all(f"[{name}:" in steps for name in proof.rests_on)
    unknowns = re.findall(r"u(\d+) =", steps)
    assert unknowns == [str(number) for number in range(1, len(unknowns) + 1)]
    assert set(re.findall(r"u(\d+)", steps)) == set(unknowns)
