"""Reducts by measures, relations and new kinds, and the published baselines, step by step."""

import math
import pickle
from collections import Counter
from functools import partial
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone

import roughsets as rs
from tests import plain
from tests.measures.test_own_measures import PURITY, defined, purity
from tests.twins import reducts as twins

pytestmark = pytest.mark.long


def rows(seed, n=24, m=6):
    """Return X and y in which some rows repeat and contradict each other."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, rng.integers(2, 4, m), (n, m))
    X[n // 2 :] = X[rng.integers(0, n // 2, n - n // 2)]
    return X, np.where(rng.random(n) < 0.3, rng.integers(0, 3, n), X[:, seed % m] % 2)


def counts_of(X, y, chosen):
    return np.array([np.bincount(y[block], minlength=3) for block in plain.blocks(X, chosen)])


def bumpy(counts):
    """A measure that an attribute can make better or worse."""
    return counts.max(axis=1).sum() - 1.5 * (len(counts) % 3)


def best_by(value, X, chosen, candidates):
    n_blocks = len(plain.blocks(X, chosen))
    splitting = [j for j in candidates if len(plain.blocks(X, [*chosen, j])) > n_blocks]
    return max(splitting, key=lambda j: round(value([*chosen, j]), 9))


def sets_of(reducts):
    return sorted(sorted(plain.columns(each)) for each in reducts)


def minimal_sets(m, suffices):
    good = [set(c) for k in range(m + 1) for c in combinations(range(m), k) if suffices(list(c))]
    return sorted(sorted(each) for each in good if not any(other < each for other in good))


@pytest.mark.parametrize("seed", range(20))
def test_an_own_measure_picks_each_attribute(seed):
    X, y = rows(seed)
    table = rs.DecisionTable.from_arrays(X, y)
    for function in (purity, bumpy):
        best = partial(best_by, lambda chosen, f=function: f(counts_of(X, y, chosen)), X)
        expected = twins.grow_and_prune(
            range(6), best, partial(twins.keeps_enough, X, y, "positive", 0)
        )
        assert list(rs.find_reduct(table, by=rs.Measure(function))) == plain.names(expected)


@pytest.mark.parametrize("tolerance", [0, 0.3])
@pytest.mark.parametrize("seed", range(20))
def test_a_reduct_keeps_the_value_of_a_measure(seed, tolerance):
    X, y = rows(seed)
    table = rs.DecisionTable.from_arrays(X, y)

    def value(chosen):
        return purity(counts_of(X, y, chosen))

    least = value(range(6)) - tolerance * (value(range(6)) - value([])) - 1e-12
    expected = twins.grow_and_prune(
        range(6), partial(best_by, value, X), lambda c: value(c) >= least
    )
    impurity = rs.Measure(lambda counts: 1 - purity(counts), greater_is_better=False)
    for kind in (PURITY, impurity, "gini"):
        assert list(rs.find_reduct(table, kind, tolerance)) == plain.names(expected)


def test_a_measure_is_not_assumed_to_be_monotone():
    for seed in range(150):
        X, y = rows(seed)
        table, measure = rs.DecisionTable.from_arrays(X, y), rs.Measure(bumpy)

        def suffices(chosen, X=X, y=y):
            return bumpy(counts_of(X, y, chosen)) >= bumpy(counts_of(X, y, range(6)))

        for by in (None, "rough_entropy"):
            found = plain.columns(rs.find_reduct(table, measure, by=by))
            assert suffices(found)
            assert not any(suffices([k for k in found if k != j]) for j in found)
        needed = [j for j in range(6) if not suffices([k for k in range(6) if k != j])]
        assert list(rs.core(table, measure)) == plain.names(needed)


@pytest.mark.parametrize(
    "name", [name for name, each in rs.MEASURES.items() if each.monotone and not each.model]
)
def test_all_reducts_of_a_monotone_measure(name):
    for seed in range(6):
        X, y = rows(seed, m=5)
        table, whole = rs.DecisionTable.from_arrays(X, y), defined(name, X, y, range(5))
        expected = minimal_sets(
            5, lambda c, X=X, y=y, whole=whole: abs(defined(name, X, y, c) - whole) < 1e-11
        )
        named = rs.MEASURES[name]
        own = rs.Measure(
            named.function, sparse=True, monotone=True, greater_is_better=named.greater_is_better
        )
        for kind in (name, own):
            assert sets_of(rs.all_reducts(table, kind)) == expected
            assert set(plain.columns(rs.core(table, kind))) == set.intersection(*map(set, expected))
            assert sorted(plain.columns(rs.find_reduct(table, kind))) in expected
            assert len(rs.shortest_reduct(table, kind=kind)) == min(map(len, expected))


def within_one(x, y):
    return sum(abs(x[name] - y[name]) for name in x) <= 1


MODELS = [
    rs.Neighborhood(0.4),
    rs.Fuzzy(),
    rs.Fuzzy("product", owa=2),
    rs.Dominance(),
    rs.Incomplete(),
    rs.VariablePrecision(1),
    rs.Relation(within_one, monotone=True),
]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_core_and_all_reducts_of_a_monotone_model(model):
    for seed in range(6):
        X, y = rows(seed, n=14)
        measured = plain.names(range(6)) if model._takes_measurements else []
        table = rs.DecisionTable.from_arrays(X, y, continuous=measured)
        least = model.dependency(table) - 1e-12
        expected = minimal_sets(
            6, lambda c, t=table, least=least: model.dependency(t, plain.names(c)) >= least
        )
        assert sets_of(rs.all_reducts(table, model)) == expected
        assert sets_of(rs.all_reducts(table, model, max_length=2)) == [
            c for c in expected if len(c) <= 2
        ]
        assert set(plain.columns(rs.core(table, model))) == set.intersection(*map(set, expected))
        assert rs.find_reduct(table, model) == model.find_reduct(table, 0)
        costs = [3, 1, 4, 1, 5, 9]
        cheapest = min(sum(costs[j] for j in each) for each in expected)
        assert rs.shortest_reduct(table, costs, kind=model).cost == cheapest


def test_all_reducts_of_a_model_past_one_word_of_attributes():
    X = np.zeros((4, 70), int)
    X[:, [3, 66]], X[:, [5, 69]] = [[0], [0], [1], [1]], [[0], [1], [0], [1]]
    table = rs.DecisionTable.from_arrays(X, [0, 1, 1, 0])
    assert sets_of(rs.all_reducts(table, rs.Neighborhood())) == [[3, 5], [3, 69], [5, 66], [66, 69]]
    with pytest.raises(rs.TimeLimitError):
        rs.count_reducts(table, rs.Neighborhood(), time_limit=0)


@pytest.mark.parametrize("model", [rs.VariablePrecision(0.8), rs.Relation(within_one)], ids=repr)
def test_a_model_that_is_not_monotone_has_no_core(model):
    table = rs.DecisionTable.from_arrays(*rows(0))
    for search in (rs.core, rs.all_reducts):
        with pytest.raises(rs.RoughSetsError, match="monotone"):
            search(table, model)


@pytest.mark.parametrize("seed", range(8))
def test_a_relation_is_a_model(seed, monkeypatch):
    monkeypatch.setattr("roughsets.generalized.relation._PAIRS_AT_A_TIME", 100)
    X, y = rows(seed)
    table = rs.DecisionTable.from_arrays(X, y)
    # It is not symmetric, so x and y cannot be swapped unseen.
    model = rs.Relation(lambda x, y: np.all([x[a] <= y[a] for a in x], axis=0))

    def granules(chosen):
        return [
            {k for k in range(24) if all(X[i, j] <= X[k, j] for j in chosen)} for i in range(24)
        ]

    def positive(chosen):
        return [i for i, granule in enumerate(granules(chosen)) if len(set(y[list(granule)])) == 1]

    concept = set(np.flatnonzero(y == y[0]))
    rough = model.approximate(table, concept, ["x0", "x1", "x4"])
    assert list(rough.lower) == [i for i, each in enumerate(granules([0, 1, 4])) if each <= concept]
    assert list(rough.upper) == [i for i, each in enumerate(granules([0, 1, 4])) if each & concept]

    def best(chosen, candidates):
        def entropy(j):
            each = granules([*chosen, j])
            shares = (
                np.mean(y[list(each[i])] == y[i]) for i in range(24) if i not in positive(chosen)
            )
            return round(-sum(map(math.log, shares)), 9)

        return min(candidates, key=entropy)

    expected = twins.grow_and_prune(range(6), best, lambda c: positive(c) == positive(range(6)))
    assert list(model.find_reduct(table)) == plain.names(expected)


def test_a_relation_sees_text_and_gaps_as_they_are():
    table = rs.DecisionTable(
        {"a": ["x", None, "y"], "n": [1.5, None, 9.25], "d": list("nny")}, continuous=["n"]
    )
    seen = {}
    rs.Relation(lambda x, y: seen.update(y) or x["a"] == y["a"]).dependency(table)
    assert seen["a"].tolist() == [["x", None, "y"]]
    np.testing.assert_equal(seen["n"], [[1.5, np.nan, 9.25]])
    with pytest.raises(rs.RoughSetsError, match="a truth value for each pair"):
        rs.Relation(lambda x, y: x["n"] - y["n"]).dependency(table)


@pytest.mark.parametrize("seed", range(30))
def test_maximum_distribution_keeps_the_likeliest_decisions(seed):
    X, y = rows(seed, n=40, m=5)
    table = rs.DecisionTable.from_arrays(X, y)

    def likeliest(chosen):
        found = {}
        for block in plain.blocks(X, chosen):
            counts = Counter(y[block])
            leading = frozenset(c for c in counts if counts[c] == max(counts.values()))
            found |= dict.fromkeys(block, leading)
        return found

    def suffices(chosen):
        return likeliest(chosen) == likeliest(range(5))

    assert sets_of(rs.all_reducts(table, "maximum_distribution")) == minimal_sets(5, suffices)
    best = partial(best_by, lambda chosen: plain.measures_of(X, y, chosen)["gain"], X)
    found = rs.find_reduct(table, "maximum_distribution")
    assert list(found) == plain.names(twins.grow_and_prune(range(5), best, suffices))


def test_a_kind_with_wrong_labels_is_refused():
    table = rs.DecisionTable.from_arrays(*rows(0))
    for labels in (lambda mixed: mixed.dense(), lambda mixed: -np.ones(mixed.n_blocks, int)):
        with pytest.raises(rs.RoughSetsError, match="a whole number"):
            rs.core(table, rs.Relabelling("mine", labels))


@pytest.mark.parametrize("seed", range(40))
def test_quickreduct_is_the_published_loop(seed):
    X, y = rows(seed) if seed % 2 else twins.consistent_rows(seed)

    def gamma(chosen):
        return len(plain.positive_region(X, y, chosen))

    everything, reduct = range(X.shape[1]), []
    while gamma(reduct) != gamma(everything):
        others, best = [j for j in everything if j not in reduct], reduct
        for j in others:
            if gamma([*reduct, j]) > gamma(best):
                best = [*reduct, j]
        reduct = [*reduct, others[0]] if best == reduct else best
    assert list(rs.quickreduct(rs.DecisionTable.from_arrays(X, y))) == plain.names(reduct)


@pytest.mark.parametrize("kind", plain.KINDS)
@pytest.mark.parametrize("seed", range(12))
def test_johnson_covers_the_matrix_greedily(seed, kind):
    X, y = rows(seed) if seed % 2 else twins.consistent_rows(seed)
    table = rs.DecisionTable.from_arrays(X, y)
    entries, reduct = list(rs.discernibility_matrix(table, kind).entries.values()), []
    while entries:
        reduct.append(max(table.conditions, key=lambda name: sum(name in each for each in entries)))
        entries = [each for each in entries if reduct[-1] not in each]
    assert list(rs.johnson_reduct(table, kind)) == reduct


def test_steps_have_one_type():
    X, y = twins.consistent_rows(0)
    table = rs.DecisionTable.from_arrays(X, y)
    lazy = rs.LazyTable(pl.from_pandas(table.to_pandas()).lazy(), "y", sample_size=10)
    for reduct in (
        rs.find_reduct(table),
        rs.find_reduct(table, PURITY),
        rs.find_reduct(lazy),
        rs.quickreduct(table),
        rs.Neighborhood().find_reduct(table),
        next(rs.all_reducts(table, rs.Neighborhood())),
    ):
        assert type(reduct.steps) is rs.Steps
        assert len(reduct.steps) == len(reduct)
        for count, row in enumerate(reduct.steps, 1):
            gamma = plain.measures_of(X, y, plain.columns(reduct[:count]))["gamma"]
            assert row.by_name[reduct.steps.measures[0]] == pytest.approx(gamma)
        assert len(rs.plot_steps(reduct).lines) == len(reduct.steps.measures)


@pytest.mark.parametrize("option", ["kind", "by"])
def test_the_selector_takes_a_measure(option):
    X, y = rows(3)
    options = {option: rs.Measure(bumpy)}
    selector = pickle.loads(pickle.dumps(clone(rs.ReductSelector(**options)).fit(X, y)))
    expected = rs.find_reduct(rs.DecisionTable.from_arrays(X, y), **options)
    assert list(selector.selection_) == list(expected)


def test_johnson_counts_only_the_pairs_with_different_decisions():
    for seed in range(60):
        X, y = plain.random_rows(seed)
        table = rs.DecisionTable.from_arrays(X, y)
        pairs = [(i, k) for i in range(len(y)) for k in range(i) if y[i] != y[k]]
        entries = {(i, k): set(np.flatnonzero(X[i] != X[k])) for i, k in pairs}
        entries = {pair: each for pair, each in entries.items() if each}
        assert rs.discernibility_matrix(table, "pairs").entries.keys() == entries.keys()
        left, reduct = list(entries.values()), []
        while left:
            reduct.append(max(range(X.shape[1]), key=lambda j: sum(j in each for each in left)))
            left = [each for each in left if reduct[-1] not in each]
        assert list(rs.johnson_reduct(table, "pairs")) == plain.names(reduct)
