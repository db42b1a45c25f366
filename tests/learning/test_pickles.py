"""A fitted thing can be sent to someone who may not see the data."""

import io
import pickle

import numpy as np
import pytest
from sklearn.base import clone

import roughsets as rs
from tests.induction.test_concise import customers

ESTIMATORS = [
    rs.RuleClassifier(),
    rs.RuleClassifier("modlem", min_support=20),
    rs.RuleClassifier("lem2", max_rules=20),
    rs.ReductSelector(),
    rs.ReductSelector(tolerance=0.1),
    rs.ReductSelector(model=rs.Neighborhood(0.1)),
    rs.Discretizer("optimal", group=True),
    rs.Discretizer(),
]


def longest_array_in(thing):
    """Pickle it, and return the size of the longest array or sequence that goes along."""
    sizes = [0]

    class Watcher(pickle.Pickler):
        def persistent_id(self, part):
            assert not isinstance(part, rs.InformationSystem | rs.Column)
            if isinstance(part, np.ndarray | list | tuple):
                sizes.append(part.size if isinstance(part, np.ndarray) else len(part))

    Watcher(io.BytesIO()).dump(thing)
    return max(sizes)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize("form", ["frame", "array"])
def test_a_pickle_holds_no_rows_and_answers_as_before(estimator, form):
    X, y = customers(800)
    X = X if form == "frame" else X[["spend", "noise"]].fillna(0).to_numpy()
    fitted = clone(estimator).fit(X, y, sample_weight=1 + np.arange(800) % 2)
    assert longest_array_in(fitted) < 300
    loaded = pickle.loads(pickle.dumps(fitted))
    if hasattr(fitted, "rules_"):
        assert np.array_equal(loaded.predict_proba(X), fitted.predict_proba(X))
        assert loaded.rules_.to_dict() == fitted.rules_.to_dict()
        assert fitted.rules_[0].covered  # the original keeps its rows
    else:
        assert repr(loaded.transform(X)) == repr(fitted.transform(X))
    if hasattr(fitted, "selection_"):
        assert loaded.selection_.to_dict() == fitted.selection_.to_dict()
        assert longest_array_in(fitted.selection_) < 300


def test_pickled_rules_say_how_to_get_their_objects_back():
    X, y = customers(400)
    table = rs.DecisionTable(X.assign(y=y))
    rules = rs.induce_rules(table, "concise")
    loaded = pickle.loads(pickle.dumps(rules))
    assert longest_array_in(rules[0]) < 300
    with pytest.raises(rs.RoughSetsError, match="measured_on"):
        loaded.find_simpson()
    assert loaded.measured_on(table)[0].covered == rules[0].covered


def test_a_pickled_selection_is_still_made_again_within_each_fold():
    rng = np.random.default_rng(0)
    table = rs.DecisionTable.from_arrays(rng.integers(0, 2, (40, 300)), np.arange(40) % 2)
    reduct = rs.find_reduct(table)
    loaded = pickle.loads(pickle.dumps(reduct))
    assert rs.evaluate_rules(table.select(loaded), "lem2") == rs.evaluate_rules(
        table.select(reduct), "lem2"
    )
    assert rs.significance(table, loaded, rounds=19).p_value > 0.05
