"""Claims with their own definitions, on relations, coverings, fuzzy sets and cells."""

import json
import math
import re
import sys
from fractions import Fraction

import pytest

import roughsets as rs
from roughsets.claims.language.claim import Claim
from roughsets.claims.provers import attempts
from roughsets.claims.provers.arguments import Provers
from roughsets.claims.refutation import search_for
from tests.twins import structures as twin

INSIDE = "inside(X) = union(k for k in K if k <= X)"
LOW = "low(A) = {x: min(max(1 - F[x, y], A[y]) for y in U) for x in U}"


def verdict(claim, *definitions, given=None):
    return rs.prove(claim, given, define=definitions, time_limit=None).verdict


@pytest.mark.long
@pytest.mark.parametrize("paper", ["relations", "coverings", "fuzzy", "tables"])
def test_the_reference_papers_get_their_verdicts(corpus, run, paper):
    path = corpus / "papers" / f"{paper}.txt"
    lines = path.read_text("utf-8").split("\n")
    definitions = [each for each in lines if " = " in each]
    rows = json.loads(run("prove", path, "--json")[1])["rows"]
    assert len(rows) == sum("  # " in each for each in lines)
    for row in rows:
        truth = lines[row["line"] - 1].rpartition("# ")[2]
        assert row["verdict"] == {"true": "proved", "false": "refuted"}.get(truth, truth), row
        if truth == "false":
            found = rs.prove(row["claim"], row["given"], define=definitions).counterexample
            assert twin.model_of(found).outcome(row["given"], row["claim"], definitions) is False


@pytest.mark.parametrize(
    ("claim", "definitions"),
    [
        # An argument is not captured by a variable of the same name, nor a letter by a parameter.
        ("all(others(y) == U - {y} for y in U)", ["others(x) = {y for y in U if y != x}"]),
        ("both(Y) == X & Y", ["meet(Y) = X & Y", "both(X) = meet(X)"]),
        ("all(all(x in X for x in {x}) for x in X)", []),
        ("lower(X) == ~X and n == 2", ["lower(X) = ~X", "n = 2"]),
        ("all(P in U for P in X)", []),
        ("f(2) == blocks(P, x**2)", ["f(x) = blocks(P, x * x)"]),
        ("blocks(P, twice(x)) == 2 * n", ["twice(a) = a + a"]),
        ("by(max, 1, 2) == by(plus, 1, 1)", ["plus(a, b) = a + b", "by(f, a, b) = f(a, b)"]),
        ("kept('pairs')", ["kept(kind) = keeps(C, kind)"]),
        ("union(S(x) for x in ~U) == ~U and intersection(S(x) for x in ~U) == U", []),
        ("max((A[x] for x in X), default=0) >= 0", []),
        ("~(A & B) == ~A | ~B and inverse(inverse(F)) == F", []),
        ("all(((x, y) in S) == (y in S(x)) for x in U for y in U)", []),
        ("sum(len(k)**2 for k in U / P) == blocks(P, x**2)", []),
        ("ln(n**2) == 2 * ln(n) and ln(2) < 0.7 and sqrt(n)**2 == n", []),
    ],
)
def test_the_language_means_what_the_manual_says(claim, definitions):
    assert verdict(claim, *definitions) == "proved"


def test_a_claim_at_the_limit_of_nesting_is_too_large_for_z3_and_no_error():
    claim = Claim.read("upper(" * 98 + "X" + ", P)" * 98 + " <= lower(X, S)", None)
    provers = Provers(claim, search_for(claim, math.inf))
    assert (provers.proof(), "too large" in str(provers.notes)) == (None, True)


def test_a_measure_hides_a_word_of_the_language():
    proof = rs.prove("gain(P) == n and gain1 <= entropy1", measures=[rs.Measure("n", name="gain")])
    assert proof.verdict == "proved"


def test_natural_logarithms_are_exact_and_serve_in_a_measure():
    assert verdict("ln(n) < ln(2) + ln(3)", given="n == 6") == "refuted"
    table = rs.DecisionTable({"a": list("xxxxy"), "d": list("ppqqq")})
    assert rs.Measure("blocks(P, ln(x) + sqrt(x))")(table) == pytest.approx(1.386294 + 2 + 1)


@pytest.mark.parametrize(
    ("claim", "definitions", "cause"),
    [
        ("f(1) > 0", ["f(a) = f(a) + 1"], "cannot use itself"),
        ("f > 0", ["f = g", "g = 1"], "no name 'g'"),
        ("n > 0", ["f(a) = lowr(a, P)"], "Did you mean 'lower'"),
        ("n > 0", ["f(a, a) = a"], "names that differ"),
        ("n > 0", ["f(a) == a"], "A definition is NAME"),
        ("n > 0", [None], "is text"),
        ("n > 0", 3, "list of definitions"),
        ("f(1, 2) > 0", ["f(a) = a"], "takes 1 argument"),
        ("f(P) <= X", ["f(a) = a & X"], "(?s)set of attributes belongs.*comes of using f"),
        ("reflexive(X)", [], "takes a relation or a fuzzy relation"),
        ("all(X)", [], "takes a generator"),
        ("all(x in X for x in n)", [], "This is a number"),
        ("{x: 1 for x in X} <= A", [], "for x in U"),
        ("all(F[x] > 0 for x in U)", [], "where a fuzzy set belongs"),
        ("blocks(P, f(alpha)) > 0", ["f(a) = a"], "no name within a sum 'alpha'"),
        ("f(alpha) > 0", ["f(a) = blocks(P, x * a)"], "arithmetic in x and n alone"),
        ("f(f(n)) > 0", ["f(a) = a**8"], "exponent"),
        ("f9 > 0", ["f0 = n", *(f"f{i + 1} = f{i} * f{i} * f{i}" for i in range(9))], "5,000"),
        ("f(" * 30 + "n" + ")" * 30 + " > 0", ["f(a) = a + a"], "5,000 terms"),
        ("f(f(f(n))) > 0", ["f(a) = " + "abs(" * 40 + "a" + ")" * 40], "100 deep"),
        ("all(n > 0 and " + " and ".join(f"x{i} in X" for i in range(9))
         + "".join(f" for x{i} in U" for i in range(9)) + ")", [], "8 variables"),
    ],
)  # fmt: skip
def test_a_mistake_or_a_blow_up_is_refused(claim, definitions, cause):
    with pytest.raises(rs.RoughSetsError, match=cause):
        rs.prove(claim, define=definitions)


def test_a_covering_is_printed_as_its_sets():
    found = rs.prove("inside(X & Y) == inside(X) & inside(Y)", define=[INSIDE]).counterexample
    # Two members must overlap, and each have an object of its own.
    assert (len(found.table), sorted(map(len, found.sets["K"]))) == (3, [2, 2])
    assert re.search(r"(?m)^K = \{\{\d, \d\}, \{\d, \d\}\}$", str(found))
    assert [len(each) for each in found.values.values()] == [0, 1]


def test_a_relation_is_printed_as_its_neighbourhoods():
    found = rs.prove("lower(X, S) <= upper(X, S)").counterexample
    assert str(found).split("\n")[:2] == ["Counterexample on 1 object, X = {}:", "S(0) = {}"]


def test_degrees_are_exact_fractions():
    found = rs.prove("alpha * 7 != 3 or A != ~A").counterexample
    assert (found.sets["alpha"], found.sets["A"]) == (Fraction(3, 7), {0: Fraction(1, 2)})
    assert json.loads(json.dumps(found.to_dict()))["sets"] == {"A": {"0": "1/2"}, "alpha": "3/7"}


def test_a_claim_about_all_objects_shows_where_it_fails():
    found = rs.refute("all(value(x, a) == 0 or known(x, a) for x in U for a in P)")
    assert found.values["value(x, a), where x = 0 and a = a"] == 1
    assert "? (1)" in str(found)


@pytest.mark.parametrize(
    ("claim", "given", "assuming"),
    [
        ("entropy(P) > 0 and gain_ratio(P) <= 1", None, ["entropy(P) ≠ 0"]),
        ("gain_ratio(P) <= 1", "entropy(P) > 1", []),
        ("s_det(P) <= s_loc(P)", None, ["decision_entropy() ≠ log2(n)"]),
        ("gamma(P) <= 1 and log2(n) >= 0", None, []),
        ("len(X) >= 1", "1 / len(X) > 0", ["len(X) ≠ 0"]),
        ("min(A[x] for x in X) <= 1", None, ["len(X) > 0"]),
        ("all(1 / len(S(x)) <= 1 for x in U)", None, ["all(len(S(x)) ≠ 0 for x in U)"]),
        ("all(1 / len(S(x)) <= 1 for x in U)", "reflexive(S)", []),
        ("all(1 / len(S(x)) <= 1 for x in U if x in S(x))", None, []),
        ("(1 / alpha if alpha > 0 else 1) >= 1", None, []),
        ("blocks(P, 0 / (x - 1)) == 0", None, ["all(len(P(x)) - 1 ≠ 0 for x in U)"]),
    ],
)
def test_a_proof_names_the_cases_that_it_left_out(claim, given, assuming):
    proof = rs.prove(claim, given, time_limit=None)
    assert (proof.verdict, proof.to_dict()["assuming"]) == ("proved", assuming)
    assert ("assuming" in str(proof)) == bool(assuming)


@pytest.mark.parametrize(
    ("claim", "true_given"),
    [
        ("lower(X, S) <= upper(X, S)", ["serial(S)"]),
        ("X <= lower(upper(X, S), S)", ["symmetric(S)"]),
        ("upper(X, S) <= lower(upper(X, S), S)", ["symmetric(S) and transitive(S)"]),
        ("lower(X, S) <= upper(X, T)", ["reflexive(S) and reflexive(T)"]),
        ("lower(X, S) == X", []),
        ("low(A) <= A", ["reflexive(F)"]),
    ],
)
@pytest.mark.long
def test_a_false_claim_on_a_relation_gets_the_properties_that_mend_it(
    claim, true_given, monkeypatch
):
    monkeypatch.setattr("roughsets.claims.settling._SECONDS_TO_MEND", 600)
    proof = rs.prove(claim, define=[LOW], time_limit=None)
    least = [each for each in proof.true_given if each.count(" and ") < 2]
    assert (proof.verdict, least) == ("refuted", true_given)


@pytest.mark.long
def test_without_z3_a_false_claim_is_refuted_and_a_true_one_says_what_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    monkeypatch.setattr(
        "roughsets.claims.search.structures.StructureSearch.thoroughly", lambda _: None
    )
    assert verdict("low(A) <= A", LOW) == "refuted"
    assert verdict("sum(len(k)**2 for k in U / P) <= n**2") == "proved"
    proof = rs.prove("inside(X) <= X", define=[INSIDE])
    assert (proof.verdict, "needs z3" in str(proof)) == ("open", True)


def test_refute_keeps_to_its_bounds():
    assert rs.refute("len(K) < 4", max_objects=2) is None
    assert len(rs.refute("len(K) < 4").table) == 3
    assert len(rs.refute("all(D(x) <= X for x in X)", classes=3).table) == 4


@pytest.mark.long
@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("R <= core()", "len(R) == 1 and gamma(C) - gamma(C - R) > 0"),
        ('keeps(P, "generalized") == keeps(P, "positive")', "classes(1) == 2"),
        ("-log2(knowledge_granulation(P)) <= entropy(P)", None),
        ("gamma(P) * sqrt(entropy(P)) <= gamma(Q) * sqrt(entropy(Q))", "P <= Q"),
        (
            "len(upper(X | Y | Z, P)) <= len(upper(X, P)) + len(upper(Y, P)) + len(upper(Z, P))",
            None,
        ),
        ("all(gain({a}) <= gain(P) for a in P)", None),
        (
            "len(boundary(X, Q)) * len(upper(X, P)) <= len(boundary(X, P)) * len(upper(X, Q))",
            "P <= Q",
        ),
        ("any(x in S(x) for x in U)", "serial(S) and transitive(S)"),
    ],
)
def test_products_counting_and_finiteness_are_within_reach(claim, given):
    parsed = Claim.read(claim, given)
    provers = Provers(parsed, search_for(parsed, math.inf))
    assert any(provers.proof(effort) for effort in range(4))


@pytest.mark.parametrize(
    ("more", "claim"),
    [
        ("rearranged", "sum(len(S(x)) for x in U) == sum(len(inverse(S)(x)) for x in U)"),
        ("mean", "sum(len(S(x)) for x in U) <= n**2"),
    ],
)
def test_a_lemma_on_sums_proves_what_is_open_without_it(more, claim, monkeypatch):
    parsed = Claim.read(claim, None)
    for words in more, "":
        monkeypatch.setattr(attempts, "EFFORTS", [([attempts.Attempt(words, 1)], 300_000)])
        laws = attempts.by_attempts(parsed.failure, parsed.whole, 0, math.inf)
        assert (laws is not None) == bool(words)
