import hashlib
import json
from itertools import islice

import numpy as np
import pytest
import sympy

import roughsets as rs
from roughsets.hitting_sets import minimal_hitting_sets, search
from tests import plain

KIND_OF = {
    "decision": "positive",
    "positive_region": "positive",
    "generalized_decision": "generalized",
    "decision_pairs": "pairs",
    "information_system": "indiscernibility",
}


@pytest.mark.parametrize("seed", range(80))
def test_against_brute_force(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(search, "_WORK_A_SLICE", 100)  # pause and resume everywhere
    X, y = plain.random_rows(seed, 30, 8)
    table = rs.DecisionTable.from_arrays(X, y)
    costs = np.random.default_rng(seed).choice([0, 0.1, 0.2, 0.3, 1, 7], X.shape[1])
    for kind in plain.KINDS:
        expected = sorted(plain.reducts(X, y, kind))
        assert sorted(map(plain.columns, rs.all_reducts(table, kind))) == expected
        assert rs.count_reducts(table, kind, max_length=2) == sum(
            len(each) <= 2 for each in expected
        )
        for prices in (None, costs):
            best = rs.shortest_reduct(table, prices, kind=kind)
            least = min(
                len(each) if prices is None else prices[list(each)].sum() for each in expected
            )
            assert plain.columns(best) in expected
            assert (best.cost, best.lower_bound, best.optimal) == (pytest.approx(least),) * 2 + (
                True,
            )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.long
def test_learned_sets_give_what_all_pairs_give_past_64_attributes(seed):
    rng = np.random.default_rng(seed)
    X = np.zeros((60, 150), int)
    X[:, rng.choice(150, 16, replace=False)] = rng.integers(0, 3, (60, 16))
    y = rng.integers(0, 3, 60)
    pairs = [
        np.flatnonzero(X[i] != X[j]).tolist() for i in range(60) for j in range(i) if y[i] != y[j]
    ]
    found = rs.all_reducts(rs.DecisionTable.from_arrays(X, y))
    assert sorted(map(plain.columns, found)) == sorted(minimal_hitting_sets(pairs))


@pytest.mark.parametrize("name", [name for name in plain.SYMBOLIC_TABLES if name != "splice"])
def test_lists_match_other_toolkits(golden, name):
    path, expected = golden(name)
    table = rs.read_table(path)
    for notion, answer in expected["all_reducts"].items():
        kind = KIND_OF[notion]
        found = sorted((len(each), table._positions(each)) for each in rs.all_reducts(table, kind))
        listed = json.dumps([each for _, each in found], separators=(",", ":"))
        assert hashlib.sha256(listed.encode()).hexdigest() == answer["list_sha256"]
        assert rs.count_reducts(table, kind) == answer["count"]
        assert rs.core(table, kind) == table._names(answer["core"])
        best = rs.shortest_reduct(table, kind=kind)
        assert (len(best), best.optimal) == (answer["shortest_length"], True)


def test_textbook_reducts(corpus):
    answers = json.loads((corpus / "worked/answers.json").read_text())
    for name, kind, key in [
        ("pawlak_flu", None, "reducts"),
        ("weather", None, "reducts"),
        ("hiring", None, "decision_reducts"),
        ("hiring", "indiscernibility", "reducts_without_the_decision"),
        ("eight_objects", None, "decision_reducts"),
        ("pawlak_1991_section_6_3", None, "all_reducts"),
    ]:
        table = rs.read_table(corpus / f"worked/{name}.csv")
        expected = answers[name]["computed"][key]
        assert sorted(map(list, rs.all_reducts(table, kind))) == sorted(expected)
        assert set(rs.core(table, kind)) == set.intersection(*map(set, expected))


def test_a_hopeless_search_streams_and_says_when_it_stops():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (300, 200)), rng.integers(0, 2, 300)
    table = rs.DecisionTable.from_arrays(X, y)
    assert all(
        plain.is_reduct(X, y, plain.columns(each)) for each in islice(rs.all_reducts(table), 3)
    )
    with pytest.raises(rs.TimeLimitError, match="may be more"):
        rs.count_reducts(table, time_limit=0.05)
    best = rs.shortest_reduct(table, time_limit=0.2)
    assert not best.optimal
    assert best.lower_bound < len(best) <= len(rs.find_reduct(table))
    assert plain.is_reduct(X, y, plain.columns(best))


def test_bad_costs():
    table = rs.read_table(plain.EXAMPLES / "weather.csv")
    for costs, message in [
        ({"windy": -1}, "at least 0"),
        ({"wind": 1}, "'windy'"),
        ([1], "4 numbers"),
    ]:
        with pytest.raises(rs.RoughSetsError, match=message):
            rs.shortest_reduct(table, costs)


@pytest.mark.parametrize("seed", range(15))
def test_the_discernibility_function_holds_just_on_supersets_of_reducts(seed):
    X, y = plain.random_rows(seed, 12, 5)
    table, m = rs.DecisionTable.from_arrays(X, y), X.shape[1]
    function = rs.discernibility_function(table).to_sympy()

    def holds(subset):
        return function.subs({sympy.Symbol(f"x{j}"): j in subset for j in range(m)})

    assert plain.minimal(m, holds) == plain.reducts(X, y, "positive")
    matrix = rs.discernibility_matrix(table, "indiscernibility")
    assert matrix[0, len(X) - 1] == tuple(plain.names(np.flatnonzero(X[0] != X[-1])))
    assert matrix.to_pandas().shape == (len(X), len(X))


def test_a_large_discernibility_matrix_is_refused():
    with pytest.raises(rs.RoughSetsError, match="past the limit"):
        rs.discernibility_matrix(rs.InformationSystem({"a": [0, 1] * 5000}))
