"""Each model's search for a reduct must take the steps of its twin."""

from functools import partial

import numpy as np
import pytest

import roughsets as rs
from tests import plain
from tests.twins import models as twin

TWINS = {
    rs.Neighborhood(0.2): partial(twin.neighborhood, radius=0.2),
    rs.Incomplete("any", "singleton"): partial(twin.incomplete, missing="any"),
    rs.Incomplete("lost", "singleton"): partial(twin.incomplete, missing="lost"),
    rs.Dominance(): twin.dominance,
    rs.Fuzzy(): partial(twin.fuzzy, t_norm="min"),
    rs.Fuzzy("product"): partial(twin.fuzzy, t_norm="product"),
    rs.Fuzzy("lukasiewicz", owa=3): partial(twin.fuzzy, t_norm="lukasiewicz", weights=(3, 2, 1)),
}
each_model = pytest.mark.parametrize("model", TWINS, ids=repr)


def random_case(seed, model):
    """Return X, y and the columns' roles: symbols with gaps for `Incomplete`, else measurements."""
    rng = np.random.default_rng(seed)
    X = rng.random((30, 7))
    y = np.digitize(X @ rng.dirichlet(np.ones(7)) + rng.normal(size=30) / 20, [0.45, 0.58])
    if isinstance(model, rs.Incomplete):
        return np.where(rng.random(X.shape) < 0.1, np.nan, X * 4 // 1), y, {"symbolic": "all"}
    return X, y, {"continuous": plain.names(range(7))}


@each_model
def test_every_step(model):
    for seed in range(12):
        X, y, roles = random_case(seed, model)
        tolerance = [0, 0.1, 0.3][seed % 3]
        found = model.find_reduct(rs.DecisionTable.from_arrays(X, y, **roles), tolerance)
        expected = twin.greedy_reduct(TWINS[model], X, y, tolerance)
        assert list(found) == plain.names(expected)
        so_far = [TWINS[model](X, y, expected[: size + 1])[0] for size in range(len(expected))]
        assert [step.dependency for step in found.steps] == pytest.approx(so_far)
        assert found.dependency == pytest.approx(TWINS[model](X, y, expected)[0])
        assert found.full_dependency == pytest.approx(TWINS[model](X, y, list(range(7)))[0])


@each_model
def test_required_forbidden_and_max_length(model):
    for seed, max_length in enumerate([2, 3, 7, 7]):
        X, y, roles = random_case(seed, model)
        table = rs.DecisionTable.from_arrays(X, y, **roles)
        found = model.find_reduct(table, 0.4, required="x3", forbidden="x0", max_length=max_length)
        expected = twin.greedy_reduct(TWINS[model], X, y, 0.4, [3], [0], max_length)
        assert list(found) == plain.names(expected)


@each_model
def test_the_selector_passes_on_its_options(model):
    default = 0.1 if isinstance(model, rs.Fuzzy) else 0
    for seed in range(3):
        X, y, roles = random_case(seed, model)
        selector = rs.ReductSelector(model=model, **roles).fit(X, y)
        assert list(selector.selection_) == plain.names(
            twin.greedy_reduct(TWINS[model], X, y, default)
        )
        selector.set_params(tolerance=0.4, required=[3], forbidden=[0]).fit(X, y)
        expected = twin.greedy_reduct(TWINS[model], X, y, 0.4, [3], [0])
        assert list(selector.selection_) == plain.names(expected)


def test_positive_objects_take_no_place_among_those_that_guide_the_search():
    # x7 settles 9,000 further objects, so only the first 30 are left to choose by.
    model = rs.Incomplete("any", "singleton")
    for seed in range(4):
        X, y, roles = random_case(seed, model)
        settled = np.tile([0] * 7 + [1], (9000, 1))
        large = np.vstack([np.column_stack([X, np.zeros(30)]), settled])
        table = rs.DecisionTable.from_arrays(large, np.append(y, [0] * 9000), **roles)
        expected = twin.greedy_reduct(TWINS[model], X, y, 0)
        assert list(model.find_reduct(table, required="x7")) == plain.names([7, *expected])


@pytest.mark.parametrize("neighbors", [1, 3, 20])
def test_objects_are_judged_by_the_others(neighbors):
    for seed in range(4):
        X, y = np.random.default_rng(seed).random((30, 3)), np.arange(30) % 3
        table = rs.DecisionTable.from_arrays(X, y, continuous=plain.names(range(3)))
        found = rs.select_objects(table, neighbors=neighbors)
        assert list(found) == twin.select_objects(X, y, neighbors)
