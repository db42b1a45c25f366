"""Multigranulation rough sets against their definitions."""

from itertools import combinations

import numpy as np
import pytest

import roughsets as rs
from tests import plain
from tests.twins.reducts import grow_and_prune

PARTS = [[0, 1], [2], [1, 3], [4, 0]]
each_strategy = pytest.mark.parametrize(
    ("strategy", "agree"), [("optimistic", any), ("pessimistic", all)]
)


def random_case(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (16, 6))
    y = (X[:, 2] + (X[:, 1] > 2) + (rng.random(16) < 0.1) > 2) * 1
    X[:, 0] = np.where(y, X[:, 0], 5 + X[:, 0] // 2)
    return X, y, rs.DecisionTable.from_arrays(X, y, symbolic="all")


def blocks_of(X, row, chosen, parts=PARTS):
    kept = ([j for j in part if j in chosen] for part in parts)
    return [set(np.flatnonzero((X[:, each] == X[row, each]).all(axis=1))) for each in kept]


def lower(X, inside, chosen, agree, parts=PARTS):
    return {i for i in range(len(X)) if agree(b <= inside for b in blocks_of(X, i, chosen, parts))}


def positive(X, y, chosen, agree, parts=PARTS):
    classes = (set(np.flatnonzero(y == label)) for label in set(y))
    return set().union(*(lower(X, each, chosen, agree, parts) for each in classes))


@each_strategy
def test_approximations_and_counts(strategy, agree):
    model = rs.Multigranulation(list(map(plain.names, PARTS)), strategy)
    for seed in range(10):
        X, y, table = random_case(seed)
        inside, outside = (set(np.flatnonzero(y == label)) for label in (1, 0))
        for chosen in (range(6), [1, 2, 4], [3]):
            found = model.approximate(table, inside, plain.names(chosen))
            assert set(found.lower) == lower(X, inside, chosen, agree)
            assert set(~found.upper) == lower(X, outside, chosen, agree)
            is_pure = np.count_nonzero(model.counts(table, plain.names(chosen)), axis=1) == 1
            assert set(np.flatnonzero(is_pure)) == positive(X, y, chosen, agree)


@each_strategy
def test_reducts(strategy, agree):
    model = rs.Multigranulation(list(map(plain.names, PARTS)), strategy)
    for seed in range(8):
        X, y, table = random_case(seed)
        full = positive(X, y, range(6), agree)
        expected = plain.minimal(6, lambda c, X=X, y=y, full=full: positive(X, y, c, agree) == full)
        expected = {frozenset(plain.names(each)) for each in expected}
        assert set(map(frozenset, rs.all_reducts(table, model))) == expected
        assert frozenset(model.find_reduct(table)) in expected
        assert model.dependency(table) == len(full) / 16

        some = [set(each) for size in range(1, 5) for each in combinations(range(4), size)]
        enough = [s for s in some if positive(X, y, range(6), agree, [PARTS[k] for k in s]) == full]
        minimal = [s for s in enough if not any(other < s for other in enough)]
        found = {each.granulations for each in model.granular_reducts(table)}
        assert found == {tuple(model.granulations[k] for k in sorted(s)) for s in minimal}


@each_strategy
def test_the_search_goes_by_the_entropy_in_all_blocks_of_the_unsettled_objects(strategy, agree):
    model = rs.Multigranulation(list(map(plain.names, PARTS)), strategy)
    for seed in range(8):
        X, y, table = random_case(seed)

        def best(chosen, candidates, X=X, y=y):
            unsettled = set(range(16)) - positive(X, y, chosen, agree)

            def merit(j):
                pairs = ((i, b) for i in unsettled for b in blocks_of(X, i, [*chosen, j]))
                return round(sum(np.log(np.mean(y[list(b)] == y[i])) for i, b in pairs), 9)

            return max(candidates, key=merit)

        def suffices(chosen, X=X, y=y):
            return positive(X, y, chosen, agree) == positive(X, y, range(6), agree)

        assert list(model.find_reduct(table)) == plain.names(
            grow_and_prune(range(6), best, suffices)
        )


def test_refusals_and_the_command(run):
    path = plain.EXAMPLES / "golf.csv"
    table = rs.read_table(path)
    for given, message in [([], "one or more"), (["windi"], "windy"), (["humidity"], "continuous")]:
        with pytest.raises(rs.RoughSetsError, match=message):
            rs.Multigranulation(given).dependency(table)
    # Only the four overcast mornings lie in a pure block, of either granulation.
    assert rs.Multigranulation(["outlook", "windy"]).dependency(table) == 4 / 14
    _, out, _ = run("measure", path, "--model", "pessimistic:outlook+windy,outlook")
    assert out.strip().endswith("0.2857")
