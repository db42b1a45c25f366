"""On pure noise, nothing scores better than chance, however the table was derived."""

import pickle

import numpy as np
import pytest

import roughsets as rs

EVERYONE = range(100)
DERIVED = {
    "cut": rs.discretize,
    "taken": lambda t: rs.discretize(t).take(EVERYONE),
    "taken twice": lambda t: rs.discretize(t).take(range(4, 100)).take(range(8, 100)),
    "selected": lambda t: (c := rs.discretize(t)).select(c.conditions[1:]).take(EVERYONE),
    "pickled": lambda t: pickle.loads(pickle.dumps(rs.discretize(t).take(EVERYONE))),
    "cut in two goes": lambda t: rs.discretize(rs.discretize(t, attributes=t.conditions[:1400])),
    "cut, then blindly": lambda t: rs.discretize(
        rs.discretize(t, attributes=t.conditions[:1400]), "width"
    ),
    "cut and reduced": lambda t: (c := rs.discretize(t)).select(rs.find_reduct(c)),
    "reduced, uncut": lambda t: t.select(rs.find_reduct(rs.discretize(t))),
    "reduced blindly cut": lambda t: t.select(
        rs.find_reduct(rs.discretize(t, "frequency", bins=2))
    ),
}


@pytest.fixture(scope="module")
def noise():
    return rs.DecisionTable.from_arrays(
        np.random.default_rng(0).normal(size=(100, 1500)), np.arange(100) % 2
    )


@pytest.mark.parametrize("name", DERIVED)
@pytest.mark.long
def test_rules_and_selection_on_noise(noise, name):
    table = DERIVED[name](noise)
    assert rs.evaluate_rules(table, "modlem", folds=4).accuracy < 0.65
    assert not rs.select_attributes(table)


def test_the_same_cells_with_no_recipe_do_score(noise):
    forgetful = rs.DecisionTable(rs.discretize(noise).to_pandas())
    assert rs.evaluate_rules(forgetful, "modlem", folds=4).accuracy > 0.7


def test_a_reduct_as_the_attributes_of_rules(noise):
    cut = rs.discretize(noise, "frequency", bins=2)
    assert rs.evaluate_rules(cut, folds=4, attributes=rs.find_reduct(cut)).accuracy < 0.65


def test_discretizations_of_a_selection(noise):
    reduct = rs.find_reduct(rs.discretize(noise))
    honest, forgetful = (
        rs.evaluate_discretizations(noise.select(each), ["mdlp"], folds=4)[0].accuracy
        for each in (reduct, list(reduct))
    )
    assert honest < 0.65 < forgetful


def test_significance_after_take_and_select():
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(rng.normal(size=(60, 5)), np.arange(60) % 2)
    cut = rs.discretize(table, "discernibility")
    whole, taken = (rs.significance(each, rounds=19) for each in (cut, cut.take(range(60))))
    assert (whole.to_dict(), whole.redone) == (taken.to_dict(), ("the cuts",))
    reduct = rs.find_reduct(cut)
    assert (
        rs.significance(cut.select(reduct), rounds=19).to_dict()
        == rs.significance(cut, reduct, rounds=19).to_dict()
    )


def test_a_selection_from_other_rows_is_not_redone():
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(rng.integers(0, 3, (80, 20)), rng.integers(0, 2, 80))
    reduct = rs.find_reduct(table.take(range(40)))
    assert table.take(range(40, 80)).select(reduct).recipe.looks == ()
    assert table.select(reduct).recipe.looks == ("the selection",)


def test_a_real_attribute_survives_being_selected_twice():
    X = np.random.default_rng(0).normal(size=(200, 50))
    table = rs.DecisionTable.from_arrays(X, X[:, 7] > 0)
    narrowed = table.select(rs.select_attributes(table))
    assert list(rs.select_attributes(narrowed)) == ["x7"]
    assert rs.evaluate_rules(narrowed, folds=3).accuracy > 0.9
