"""False claims go straight to the provers, past the search that would hide a bad proof."""

import math
import random
from itertools import product

import pytest
import z3

import roughsets as rs
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.words import _MEANINGS
from roughsets.claims.provers import attempts, sums
from roughsets.claims.provers.arguments import Provers
from roughsets.claims.refutation import search_for
from tests.twins import structures as twin

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def models():
    rng = random.Random(0)
    return {gaps: [twin.random_model(rng, gaps) for _ in range(300)] for gaps in (False, True)}


@pytest.fixture
def every_attempt(monkeypatch):
    """A false lemma shows at once, so each form of the claim gets only a little work."""
    monkeypatch.setattr(attempts, "EFFORTS", [(attempts._FIRST + attempts._FURTHER, 20_000)])


def is_proved(given, claim):
    parsed = Claim.read(claim, given)
    return bool(Provers(parsed, search_for(parsed, math.inf)).proof())


def is_false(given, claim, models):
    return any(each.outcome(given, claim) is False for each in models["known" in claim])


def test_no_random_claim_that_is_false_is_proved(models, every_attempt):
    claims = [twin.random_claim(random.Random(seed)) for seed in range(30)]
    outcomes = {(is_false(*each, models), is_proved(*each), each) for each in claims}
    assert [each for false, proved, each in outcomes if false and proved] == []
    assert sum(false for false, _, _ in outcomes) > 12
    assert sum(proved for _, proved, _ in outcomes) > 5


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        # The empty relation, and empty sets.
        (None, "lower(X, S) <= upper(X, S)"),
        ("symmetric(S) and transitive(S)", "any(x in S(x) for x in U)"),
        (None, "sum(len(S(x)) for x in U) > 0"),
        (None, "any(a in C for a in C)"),
        (None, "union(lower(X, {a}) for a in P) >= lower(X, C - C)"),
        (None, "intersection(S(x) for x in X) <= union(S(x) for x in X)"),
        (None, "all(gamma({a}) <= gamma(P) for a in C)"),
        # The least of nothing, and what is undefined only where it is not looked at.
        (None, "(min(A[x] for x in X) if X != ~U else 2) <= 1"),
        (None, "all(min(A[y] for y in S(x)) >= 0 for x in X if S(x) != ~U) and serial(S)"),
        (None, "min(A[y] for x in U for y in S(x)) < 0 or serial(S)"),
        (None, "(1 / alpha if alpha > 0 else 0) >= 1"),
        (None, "sum(1 / alpha for x in X) >= 0 and alpha > 0"),
        (None, "all(len(S(x) & X) / len(S(x)) <= 1 for x in X) and serial(S)"),
        # Signs.
        (None, "1 / (alpha - 2) > 0"),
        ("A <= B", "sum(A[x] for x in U) * (alpha - 1) <= sum(B[x] for x in U) * (alpha - 1)"),
        ("alpha <= beta", "(alpha - 1)**2 <= (beta - 1)**2"),
        ("alpha <= beta", "(alpha - 1) * (alpha - 2) <= (beta - 1) * (beta - 2)"),
        ("X <= Y", "sum(A[x] - 1 for x in X) <= sum(A[x] - 1 for x in Y)"),
        ("X <= Y", "min(A[x] for x in X) <= min(A[x] for x in Y)"),
        ("S <= T", "sum(len(S(x)) for x in U) < sum(len(T(x)) for x in U)"),
        (None, "sum(A[x] - B[x] for x in U) >= max(A[x] - B[x] for x in U)"),
        # Equal sets are one member, and there may be more sets than objects.
        (None, "len({S(x) for x in U}) == n"),
        (None, "len(K | L) == len(K) + len(L)"),
        (None, "len(K) <= n"),
        (None, "len({X, Y}) == 2"),
        ("len(U / D) >= 2", "len(U / D) == 2"),
        (None, "all(any(x in m and all(m <= k for k in K if x in k) for m in K) for x in U)"),
        # A gap equals only a gap, whatever it hides.
        (
            None,
            "all(value(x, a) == value(y, a) or known(x, a) for a in P for x in U for y in P(x))",
        ),
        (
            None,
            "all(abs(value(x, a) - value(y, a)) + len({z for z in U if known(z, a)})"
            " <= 0 + len({z for z in U if known(z, a)}) for a in P for x in U for y in P(x))",
        ),
        (None, "all(len(S(x)) == len(inverse(S)(x)) for x in U)"),
        (None, "all(len(P(x) & D(x)) == len(P(y) & D(y)) for x in U for y in P(x))"),
    ],
)
def test_claims_that_fail_only_at_an_edge_are_not_proved(given, claim, models, every_attempt):
    assert is_false(given, claim, models)
    assert not is_proved(given, claim)


def test_the_search_finds_the_smallest_counterexample_by_the_definitions(models):
    refuted = 0
    for given, claim in (twin.random_claim(random.Random(seed)) for seed in range(100, 160)):
        failing = (
            m for m in models["known" in claim] if m.cells and m.outcome(given, claim) is False
        )
        if sizes := [len(each.U) for each in failing]:
            found = rs.refute(*filter(None, (given, claim)), time_limit=None)
            assert twin.model_of(found).outcome(given, claim) is False, (given, claim)
            assert len(found.table) <= min(sizes), (given, claim)
            refuted += 1
    assert refuted > 30


def test_what_holds_because_the_universe_is_finite_holds_in_random_models(models):
    names = "is_least", "has_least", "has_greatest", "is_last", "ends", "covers"
    definitions = [each for each in _MEANINGS if each.partition("(")[0] in names]
    lemmas = "has_least(K) and has_greatest(K) and ends(S) and covers(K)"
    assert all(each.truth(lemmas, definitions) for each in models[False])


@pytest.mark.parametrize("law", [*sums.LAWS.values(), *sums.EXACT.values()])
def test_each_law_of_the_reals_holds_on_a_grid(law):
    logarithms = (
        "".join(f"(ite (= a {2.0**k:f}) (- {k + 4}.0 4.0) " for k in range(-4, 5))
        + "77.0"
        + ")" * 9
    )
    script = f"""
        (define-fun times ((a Real) (b Real)) Real (* a b))
        (define-fun over ((a Real) (b Real)) Real (ite (= b 0) 77.0 (/ a b)))
        (define-fun log2 ((a Real)) Real {logarithms})
        (define-fun power ((a Real) (b Real)) Real (ite (= a 0) (ite (> b 0) 0.0 1.0) (^ a b)))
        {sums.PRODUCTS}
        {"".join(f"(declare-const t{i} Real)" for i in range(1, 5))} (assert {law})"""
    (formula,) = z3.parse_smt2_string(script)
    unknowns = [z3.Real(f"t{i}") for i in range(1, 5) if f"t{i}" in law]
    grid = (
        [-1, 0, 0.25, 0.5, 1, 2] if "log2" in law or "power" in law else [-2, 0, 0.25, 0.75, 1, 3]
    )
    for values in product(map(z3.RealVal, grid), repeat=len(unknowns)):
        instance = z3.substitute(formula, *zip(unknowns, values, strict=True))
        assert z3.is_true(z3.simplify(instance)), values
