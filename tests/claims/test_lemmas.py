"""Every lemma holds by the definitions, so that no proof rests on a false one."""

import random
import re
from itertools import product

import pytest

from roughsets.claims.provers.lemmas import LEMMAS
from roughsets.claims.provers.summands import combination, formulas_for
from roughsets.measures.formula import Formula
from tests.twins import claims as twin

FORMULAS = {
    "merging": ["x * log2(x)", "x * (x - 1)", "x - 1", "x - x**0.5"],
    "counting": ["x * log2(x)", "x * (x - 1)", "x * (x - 1) * (x - 2)"],
}


def worlds(letters):
    """Yield all tables of three objects or fewer, then larger ones. Each letter is an attribute."""
    attributes = [each for each in letters if each in "PQR"]
    for n in 1, 2, 3:
        for world in twin.small_worlds(n, len(attributes), "X" if "X" in letters else ""):
            for letter, attribute in zip(attributes, sorted(world.C), strict=True):
                world.names[letter] = frozenset([attribute])
            yield world
    rng = random.Random(0)
    yield from (twin.random_world(rng, 9) for _ in range(120))


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
def test_each_lemma_holds_on_small_tables(lemma):
    letters = sorted(set(re.findall(r"\b[PQRX]\b", lemma.statement)))
    formulas = {each for kind in lemma.f for each in FORMULAS[kind]} or {"x"}
    for world, f in product(worlds(letters), formulas):
        world.names |= {"f": f, "a": world.n / 2, "b": len(world.C) + 0.5}
        assert world.truth(lemma.statement), (world.C, world.decision, world.names)


@pytest.mark.parametrize(
    "summand", ["(x / n)**1.5", "(3 * x**2)**-0.5", "(n / x)**5", "((-x)**2)**0.5", "(-2 * x)**5"]
)
def test_a_power_that_is_split_keeps_its_value(summand):
    term = Formula(f"blocks(P, {summand})").term.parts[1]
    split = " + ".join(str(factor * function) for factor, function in combination(term))
    world = twin.World([], (0,) * 5)
    for size in range(1, 6):
        expected = world.value(twin.tree(summand), size)
        assert world.value(twin.tree(split), size) == pytest.approx(expected)


@pytest.mark.parametrize(
    "summand", ["1", "x**3", "x**0.5", "1 / x", "log2(x)", "x**2 * log2(x)", "x / (x + 1)", "2**x"]
)
def test_the_formulas_that_are_put_in_the_lemmas_are_of_their_kind(summand):
    term = Formula(f"blocks(P, {summand})").term.parts[1]
    found = [each for _, function in combination(term) for each in formulas_for(function)]
    assert found or summand in ("log2(x)", "2**x")
    world = twin.World([], (0,))
    for formula, kind in found:
        f = [0, *(world.value(twin.tree(str(formula)), size) for size in range(1, 13))]
        assert f[1] == pytest.approx(0)
        least = 1e-9 if kind == "merging" else -1e-9
        assert all(f[x + y] - f[x] - f[y] > least for x, y in product(range(1, 7), repeat=2))
