"""Counts by granule, the measures on them and the published forward search, against matrices."""

import pickle
from functools import partial, reduce

import numpy as np
import polars as pl
import pytest

import roughsets as rs
from tests import plain
from tests.twins import models as twin


def near(X, columns, radius):
    squares = sum((d**2 for d in twin.distances(X, columns)), np.zeros((len(X), len(X))))
    return squares <= radius**2


def similar(X, columns, t_norm):
    degrees = (1 - d for d in twin.distances(X, columns))
    return reduce(twin.T_NORMS[t_norm], degrees, np.ones((len(X), len(X))))


def matching(X, columns, *, is_any):
    own, other = X[:, None, columns], X[None, :, columns]
    return ((own == other) | np.isnan(own) | (np.isnan(other) & is_any)).all(axis=2)


def dominating(X, columns):
    return (X[:, None, columns] <= X[None, :, columns]).all(axis=2)


def sharing_a_block(X, columns):
    parts = ([j for j in part if j in columns] for part in ([0, 1], [2, 3, 4]))
    return np.any([matching(X, part, is_any=False) for part in parts], axis=0)


def ahead_in_sum(x, y):
    return np.asarray(sum(y[name] - x[name] for name in x)) >= 0


#: Each model's granules as a matrix, from X and some columns.
GRANULES = {
    rs.Neighborhood(0.3): partial(near, radius=0.3),
    **{rs.Fuzzy(name): partial(similar, t_norm=name) for name in twin.T_NORMS},
    rs.Incomplete("any"): partial(matching, is_any=True),
    rs.Incomplete("lost"): partial(matching, is_any=False),
    rs.Dominance(): dominating,
    rs.VariablePrecision(): partial(matching, is_any=False),
    rs.Multigranulation([["x0", "x1"], ["x2", "x3", "x4"]], "pessimistic"): sharing_a_block,
    rs.Relation(ahead_in_sum): lambda X, c: X[:, None, c].sum(2) <= X[None, :, c].sum(2),
}
each_model = pytest.mark.parametrize("model", GRANULES, ids=repr)


def random_case(seed, model, n=90):
    rng = np.random.default_rng(seed)
    X = rng.random((n, 5))
    y = np.digitize(X @ rng.dirichlet(np.ones(5)) + rng.normal(size=n) / 30, [0.45, 0.58])
    if not model._takes_measurements:
        X = X * 4 // 1
    if isinstance(model, rs.Incomplete):
        X[rng.random(X.shape) < 0.1] = np.nan
    roles = {"continuous" if model._takes_measurements else "symbolic": plain.names(range(5))}
    return X, y, rs.DecisionTable.from_arrays(X, y, **roles)


def own_share(counts, classes):
    return np.mean(counts[np.arange(len(classes)), classes] / counts.sum(axis=1))


def forward(value, m, threshold=0):
    """Add the attribute of the highest value, the first of equals, while it gains enough."""
    chosen = []
    while left := [j for j in range(m) if j not in chosen]:
        best = max(left, key=lambda j: round(value([*chosen, j]), 10))
        if round(value([*chosen, best]) - value(chosen), 10) <= threshold:
            break
        chosen.append(best)
    return plain.names(chosen)


@each_model
def test_counts_are_those_of_the_matrix_of_all_pairs(model):
    X, y, table = random_case(0, model, 200)
    for columns in ([], [3], [4, 0, 2], [0, 1, 2, 3, 4]):
        expected = GRANULES[model](X, columns) @ np.eye(3)[y]
        assert model.counts(table, plain.names(columns)) == pytest.approx(expected)


@each_model
def test_quickreduct_by_a_measure_takes_the_steps_of_the_plain_search(model):
    mine = rs.Measure(own_share, model=model)
    for seed, threshold in enumerate([0, 0.02, 0.05, 0.12]):
        X, y, table = random_case(seed, model)

        def value(columns, X=X, y=y):
            return own_share(GRANULES[model](X, columns) @ np.eye(3)[y], y)

        found = rs.quickreduct(table, by=mine, threshold=threshold)
        assert list(found) == forward(value, 5, threshold)
        so_far = [value(table._positions(step.attributes, any_type=True)) for step in found.steps]
        assert [step.own_share for step in found.steps] == pytest.approx(so_far)


@pytest.mark.parametrize("threshold", [0, 0.05])
@pytest.mark.parametrize(
    ("model", "dependency"),
    [
        (rs.Neighborhood(0.08), partial(twin.neighborhood, radius=0.08)),
        (rs.Fuzzy("lukasiewicz"), partial(twin.fuzzy, t_norm="lukasiewicz")),
        (rs.Fuzzy(owa=3), partial(twin.fuzzy, t_norm="min", weights=(3, 2, 1))),
    ],
)
def test_quickreduct_by_a_model_is_the_published_search(model, dependency, threshold):
    for seed in range(6):
        X, y, table = random_case(seed, model, 40)
        expected = forward(lambda columns, X=X, y=y: dependency(X, y, columns)[0], 5, threshold)
        assert list(rs.quickreduct(table, model, threshold=threshold)) == expected
        selector = rs.ReductSelector(model=model, search="quickreduct", threshold=threshold)
        assert list(selector.fit(X, y).selection_) == expected


def test_jensen_and_shens_example():
    table = rs.DecisionTable(
        {
            "a": [-0.4, -0.4, -0.3, 0.3, 0.2, 0.2],
            "b": [-0.3, 0.2, -0.4, -0.3, -0.3, 0],
            "c": [-0.5, -0.1, -0.3, 0, 0, 0],
            "q": ["no", "yes", "no", "yes", "yes", "no"],
        }
    )
    found = rs.quickreduct(table, rs.Fuzzy("lukasiewicz", spread="std"))
    assert [(s.attributes[-1], round(s.dependency, 4)) for s in found.steps] == [
        ("c", 0.4078),
        ("b", 1),
    ]


@pytest.mark.parametrize("name", ["gain_ratio", "gamma", "conditional_complementary_entropy"])
def test_quickreduct_by_a_measure_of_blocks(name):
    measure = rs.MEASURES[name]
    for seed in range(15):
        X, y = plain.random_rows(seed)
        table = rs.DecisionTable.from_arrays(X, y)

        def value(columns, table=table):
            found = measure(table, plain.names(columns))
            return -1e9 if np.isnan(found) else found if measure.greater_is_better else -found

        assert list(rs.quickreduct(table, name)) == forward(value, X.shape[1])


def test_the_named_measures_match_their_definitions():
    X, y, table = random_case(1, rs.Fuzzy())
    same, n = y[:, None] == y, len(y)
    for prefix, G in ("neighborhood", near(X, [0, 2], 0.15)), ("fuzzy", similar(X, [0, 2], "min")):
        size, own = G.sum(axis=1), (G * same).sum(axis=1)
        expected = {
            "entropy": -np.log2(size / n).mean(),
            "conditional_entropy": -np.log2(own / size).mean(),
            "mutual_information": -np.log2(size * same.sum(axis=1) / (n * own)).mean(),
        }
        for name, value in expected.items():
            assert rs.MEASURES[f"{prefix}_{name}"](table, ["x0", "x2"]) == pytest.approx(value)
    # The third and the fourth object each have a tie, and the last is outvoted.
    table = rs.DecisionTable({"x": [0, 0.1, 0.4, 0.5, 0.9, 0.95, 1], "d": list("aaabbba")})
    error = rs.MEASURES["neighborhood_decision_error"]
    assert error(table) == pytest.approx(2 / 7)
    assert error.on(rs.Neighborhood(0))(table) == 0


def test_a_measure_of_granules_goes_wherever_a_measure_does():
    model = rs.Neighborhood(0.3)
    X, y, table = random_case(2, model)
    mine = rs.Measure(own_share, model=model)

    def value(columns):
        return own_share(near(X, columns, 0.3) @ np.eye(3)[y], y)

    order = sorted(range(5), key=lambda j: -value([j]))
    ranked = rs.rank(table, by=mine)
    assert [row.attributes[0] for row in ranked] == plain.names(order)
    assert ranked.measures == ("own_share",)  # the five mean nothing on measurements
    worst, best = ([f"x{order[place]}"] for place in (-1, 0))
    assert rs.compare(table, worst, best, measures=[mine]).prefers == {"own_share": 2}

    def reduct(suffices):
        return plain.names(
            twin.grow_and_prune(
                range(5), lambda c, left: max(left, key=lambda j: value([*c, j])), suffices
            )
        )

    everything = list(range(5))
    least = value(everything) - 0.2 * (value(everything) - value([]))
    keeping = reduct(lambda columns: value(columns) >= least)
    assert list(rs.find_reduct(table, mine, 0.2)) == keeping
    assert list(rs.ReductSelector(kind=mine, tolerance=0.2).fit(X, y).selection_) == keeping
    full = twin.neighborhood(X, y, everything, 0.3)[0]
    guided = reduct(lambda columns: twin.neighborhood(X, y, columns, 0.3)[0] >= 0.5 * full)
    assert list(rs.find_reduct(table, tolerance=0.5, by=mine)) == guided
    fitted = pickle.loads(pickle.dumps(rs.ReductSelector(by=mine, tolerance=0.5).fit(X, y)))
    assert (list(fitted.selection_), len(fitted.cuts_)) == (guided, 0)


def test_searches_are_selectors_in_a_study_and_see_only_their_folds():
    model = rs.Neighborhood(0.2)
    tables = [random_case(seed, model, 60)[2] for seed in range(2)]
    seen = []

    def spy(table):
        seen.append(len(table))
        return rs.quickreduct(table, rs.MEASURES["neighborhood_decision_error"])

    error = rs.MEASURES["neighborhood_decision_error"]
    selector = rs.ReductSelector(by=error.name, search="quickreduct")
    result = rs.study(
        tables, [spy, error.name, selector, rs.Fuzzy(), rs.MEASURES["gain"]], folds=3, n_jobs=1
    )
    assert not result.failures
    assert seen == [40] * 6
    for figures in result.scores, result.sizes:
        assert (
            figures["spy"].tolist()
            == figures[error.name].tolist()
            == figures["ReductSelector"].tolist()
        )


def test_refusals():
    table = rs.read_table(plain.EXAMPLES / "golf.csv")
    lazy = rs.LazyTable(pl.LazyFrame({"a": [0, 1], "d": [0, 1]}), "d")
    for call, message in [
        (lambda: rs.Measure(own_share, model=rs.Fuzzy), "takes one such as"),
        (lambda: rs.Measure("blocks(P, x)", model=rs.Fuzzy()), "function of .counts, classes"),
        (lambda: rs.Measure(own_share), "or with model="),
        (lambda: rs.MEASURES["gini"].on(rs.Fuzzy()), "takes no model"),
        (lambda: rs.rank(lazy, by="fuzzy_entropy"), "needs a DecisionTable"),
        (lambda: rs.quickreduct(table, rs.Fuzzy(), threshold=-1), "at least 0"),
        (lambda: rs.quickreduct(table, "gain"), "continuous"),
        (lambda: rs.quickreduct(table, rs.VariablePrecision()), "continuous"),
        (
            lambda: rs.compare(table, ["humidity"], [], measures=["gain", "fuzzy_entropy"]),
            "continuous",
        ),
        (lambda: rs.ReductSelector(threshold=0).fit([[0], [1]], [0, 1]), "goes with search"),
    ]:
        with pytest.raises(rs.RoughSetsError, match=message):
            call()


def test_the_commands(run):
    path = plain.EXAMPLES / "golf.csv"
    table = rs.read_table(path)
    for by, same in [("neighborhood:0.2", rs.Neighborhood(0.2)), ("fuzzy_entropy",) * 2]:
        code, out, _ = run("reduct", path, "--quick", "--by", by, "--threshold", 0.1)
        expected = ", ".join(rs.quickreduct(table, same, threshold=0.1))
        assert (code, out.splitlines()[0]) == (0, f"Reduct: {expected}")
    _, out, _ = run("reduct", path, "--by", "neighborhood_mutual_information")
    expected = ", ".join(rs.find_reduct(table, by="neighborhood_mutual_information"))
    assert out.splitlines()[0] == f"Reduct: {expected}"


def test_a_part_of_a_table_is_scaled_by_its_own_range():
    table = rs.DecisionTable({"x": [0.0, 0.5, 1.0, 100.5], "d": list("abab")}).take([0, 1, 2])
    assert rs.Neighborhood(0.4).counts(table).tolist() == [[1, 0], [0, 1], [1, 0]]
