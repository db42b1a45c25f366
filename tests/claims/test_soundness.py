"""What is proved survives a plain search, and what is refuted is false by the definitions."""

import math
import random
from collections import Counter
from itertools import permutations

import pytest

import roughsets as rs
from roughsets.claims.language.cases import Case, as_bits, renumbered
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.evaluation import FAILS, HOLDS, SKIPPED, judge_of
from roughsets.claims.provers import attempts
from roughsets.claims.provers.algebra import N
from roughsets.claims.provers.arguments import Provers
from roughsets.claims.provers.certificates import Fact, confirms
from roughsets.claims.search.searching import Search
from roughsets.claims.search.small_tables import Scope
from tests.twins import claims as twin

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def worlds():
    rng = random.Random(1)
    return [twin.random_world(rng) for _ in range(200)]


@pytest.fixture(autouse=True)
def brief_attempts(monkeypatch):
    monkeypatch.setattr(attempts, "EFFORTS", [(attempts.EFFORTS[0][0][:2], 20_000)])


def without_search(given, claim, in_parts=False):
    parsed = Claim.read(claim, given)
    provers = Provers(parsed, Search(None, Scope(), math.inf))
    if given and provers.absurdity():
        return "vacuous"
    if in_parts:
        return "proved" if provers.proof(0) or provers.proof(1) else "open"
    by_algebra = provers._classically(parsed.failure, 0)
    by_z3 = attempts.by_attempts(parsed.failure, parsed.whole, 0, math.inf)
    return "proved" if by_algebra or by_z3 is not None else "open"


@pytest.mark.long
def test_what_the_provers_alone_accept_survives_a_plain_search(worlds):
    verdicts = Counter()
    claims = (twin.random_claim(random.Random(seed)) for seed in range(90))
    for given, claim in (each for each in claims if len(str(each)) < 65):  # long ones are slow
        verdict = without_search(given, claim)
        verdicts[verdict] += 1
        if verdict != "open":
            truths = {w.truth(claim) for w in worlds if not given or w.truth(given)} - {None}
            assert truths <= ({True} if verdict == "proved" else set()), (given, claim)
    assert {"proved", "open"} <= verdicts.keys()


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (None, "n > 1"),
        (None, "entropy(P) <= 6"),
        ("gamma(P) > 0", "gamma(P) >= 0.000001"),
        (None, "blocks(P, x**2) < 10**30"),
        (None, "pure(P, x / (n - 2)) * (n - 2) != 0 or n != 2"),
        (None, "pos(P) != U or len(P) > 0"),
        (None, "lower(X, P) < upper(X, P)"),
        (None, "upper(X, P | Q) == upper(X, P) & upper(X, Q)"),
        (None, "P | Q == C"),
        (None, "pos(P) <= pos(Q)"),
        ("keeps(P)", 'keeps(P, "generalized")'),
        ("keeps(P)", "is_reduct(P)"),
        ("P <= Q and blocks(P, x*(x-1)*(x-2)) == blocks(Q, x*(x-1)*(x-2))", "determines(P, Q)"),
        ("P <= Q", "blocks(Q, x**0.5) <= blocks(P, x**0.5)"),
        (None, "1 / (gamma(P) - 2) > 0"),
        (None, "gain(P) > 0"),
        (None, "len(boundary(X, P) & Y) == len(upper(X, P) & Y)"),
        (None, "log2(blocks(P, x**2) / n) <= log2(blocks(P, x**2)) - 1"),
        ("classes(1) == 3", 'keeps(P, "generalized") == keeps(P, "positive")'),
        ("len(R) == 2 and gamma(C) > gamma(C - R)", "R <= core()"),
        (None, "gamma(P)**0.5 > 0"),
        (None, "(n - 1)**0.5 > 0"),
        (None, "(1 - 2 / n)**n >= 0"),
        (None, "blocks(P, (x * (n - 1))**0.5) > 0"),
        (None, "blocks(P, ((-x)**2)**0.5) < 0"),
        ("P <= Q", "blocks(Q, (x / n)**0.5) <= blocks(P, (x / n)**0.5)"),
        (None, "gini(P) < 1 - classes(x**2) / n**2"),
        (None, "blocks(P | Q, 1) < blocks(P, 1) * blocks(Q, 1)"),
        ("is_reduct(P)", "len(core()) < len(P)"),
        ("is_reduct(P) and Q <= P", "gamma(Q) < gamma(C)"),
        ("is_reduct(P, 'entropy') and Q < P", "gamma(Q) < gamma(C)"),
    ],
)
def test_claims_that_fail_only_at_an_edge_are_not_proved(given, claim):
    assert without_search(given, claim) == "open"


def test_a_product_with_a_negative_factor_is_not_proved_part_by_part():
    claim = "(gamma(P) - 1) * entropy(P) <= (gamma(Q) - 1) * entropy(Q)"
    assert without_search("P <= Q", claim, in_parts=True) == "open"


def test_each_counterexample_is_one_by_the_definitions():
    found = 0
    for seed in range(100, 140):
        given, claim = twin.random_claim(random.Random(seed))
        parsed = Claim.read(claim, given)
        if Search(judge_of(parsed), Scope.of(parsed), math.inf, 4, effort=0.2).quickly():
            world = twin.world_of(rs.prove(claim, given).counterexample)
            assert (world.truth(given or "0 == 0"), world.truth(claim)) == (True, False), claim
            found += 1
    assert found > 15


def test_the_judge_agrees_with_the_definitions(worlds):
    for seed in range(200, 400):
        _, claim = twin.random_claim(random.Random(seed))
        judge = judge_of(Claim.read(claim, None))
        for world in worlds[seed % 20 :: 20]:
            sets = {each: as_bits(j for j, _ in world.names[each]) for each in "PQR"}
            sets |= {each: as_bits(world.names[each]) for each in "XYZ"}
            outcome = judge(Case(tuple(c for _, c in sorted(world.C)), world.decision, sets))
            expected = {True: HOLDS, False: FAILS, None: SKIPPED}[world.truth(claim)]
            may_be_inexact = "**0.5" in claim or "log2(" in claim
            assert outcome == expected or (outcome == SKIPPED and may_be_inexact), claim


def test_the_small_cases_are_all_there_up_to_symmetry():
    def canonical(columns, decision, X):
        return min(
            (renumbered(decision[i] for i in order), [i in X for i in order],
             sorted(renumbered(column[i] for i in order) for column in columns))
            for order in permutations(range(len(decision)))
        )  # fmt: skip

    for n, m in (4, 1), (3, 2):
        cases = list(Scope(object_sets="X").cases(n, m))
        made = {
            str(canonical(*each[:2], {i for i in range(n) if each.sets["X"] >> i & 1}))
            for each in cases
        }
        plain = {
            str(canonical([column for _, column in each.C], each.decision, each.names["X"]))
            for each in twin.small_worlds(n, m, "X")
        }
        assert made == plain
        assert 2 * len(cases) < len(twin.columns(n)) ** (m + 1) * 2**n


def test_only_a_positive_mix_that_is_strict_and_cancels_is_a_certificate():
    above, at_least, at_most = Fact(N - 1, True, ""), Fact(N - 1, False, ""), Fact(1 - N, False, "")
    assert confirms([((above,), 1), ((at_most,), 1)])
    assert not confirms([((above,), 2), ((at_most,), 1)])
    assert not confirms([((at_least,), 1), ((at_most,), 1)])
    assert not confirms([((above,), 1), ((at_least,), -1)])
