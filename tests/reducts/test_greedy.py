import math
from itertools import product

import numpy as np
import pytest

import roughsets as rs
from roughsets.measures.terms import entropy_terms
from roughsets.search import scores
from roughsets.search.boundary import Boundary
from tests import plain


@pytest.mark.parametrize("seed", range(60))
def test_every_kind_and_measure_gives_a_true_reduct(seed):
    X, y = plain.random_rows(seed)
    table = rs.DecisionTable.from_arrays(X, y)
    for kind in plain.KINDS:
        reducts = plain.reducts(X, y, kind)
        assert set(plain.columns(rs.core(table, kind))) == set.intersection(*map(set, reducts))
        for by in plain.FIVE:
            assert plain.columns(rs.find_reduct(table, kind, by=by)) in reducts


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("counters_a_row", [0, 10**6])  # which forces each of the two kernels
def test_scores_are_the_sums_of_the_definition(seed, counters_a_row, monkeypatch):
    monkeypatch.setattr(scores, "_COUNTERS_A_ROW", counters_a_row)
    X, y = plain.random_rows(seed, 80)
    table, (f, unit) = rs.DecisionTable.from_arrays(X, y), entropy_terms(len(y))
    boundary = Boundary.of(table, table._class_blocks).split([0], keep_pure=seed % 2)
    for j, sums in enumerate(scores.score(boundary, np.arange(X.shape[1]), f).T):
        cells = plain.contingency(X[boundary.rows], y[boundary.rows], [0, j])
        pure = [block[0] for block in cells if len(block) == 1]
        families = map(sum, cells), (size for block in cells for size in block), pure
        expected = [sum(size * math.log2(size) for size in sizes) for sizes in families]
        assert (sums[:3] / unit).tolist() == pytest.approx(expected)
        assert sums[3] == sum(pure)


@pytest.mark.parametrize("by", plain.FIVE)
def test_the_measure_picks_the_first_attribute(by):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X = np.unique(rng.integers(0, [2, 3, 5, 9], (14, 4)), axis=0)
        y = rng.integers(0, 2, len(X))
        reduct = rs.find_reduct(rs.DecisionTable.from_arrays(X, y), by=by)
        values = [plain.measures_of(X, y, [j]) for j in range(4)]
        best = max(
            (j for j in range(4) if values[j]["gain"] > 1e-9),
            key=lambda j: (round(values[j][by], 9), round(values[j]["gain"], 9)),
        )
        assert f"x{best}" not in reduct or reduct[0] == f"x{best}"


def test_the_measure_is_that_of_the_decision_not_of_the_kind():
    cells = {"a": list("1000111101"), "b": list("1022221121"), "d": list("1000100101")}
    # The Gain of a is 0.420, and that of b 0.286.
    assert list(rs.find_reduct(rs.DecisionTable(cells), "entropy", 0.5, by="gain")) == ["a"]


def plain_suffices(X, y, chosen, kind, tolerance):
    everything = range(X.shape[1])
    if tolerance == 0:
        return plain.kept(X, y, chosen, kind) == plain.kept(X, y, everything, kind)
    if kind in ("positive", "entropy"):
        measure = "gamma" if kind == "positive" else "gain"
        reached, full = (plain.measures_of(X, y, each)[measure] for each in (chosen, everything))
        return reached >= (1 - tolerance) * full - 1e-12
    # An object is lost when its block holds objects that the kind must tell apart.
    possible, lost = plain.kept(X, y, everything, "generalized"), 0
    for block in plain.blocks(X, chosen):
        if kind == "generalized":
            is_lost = any(possible[i] != possible[block[0]] for i in block)
        else:
            is_lost = len(set(y[block])) > 1 and len(np.unique(X[block], axis=0)) > 1
        lost += len(block) * is_lost
    return lost <= tolerance * len(y)


def plain_greedy(X, y, kind, tolerance, by, required=()):
    """Measure every candidate on the whole table at each step, and then prune, the last first."""

    def measured(columns):
        return plain.precise_measures(plain.contingency(X, y, columns), np.bincount(y).tolist())

    chosen = list(required)
    while not plain_suffices(X, y, chosen, kind, tolerance):
        n_blocks, gain = len(plain.blocks(X, chosen)), measured(chosen)["gain"]
        splitting = [j for j in range(X.shape[1]) if len(plain.blocks(X, [*chosen, j])) > n_blocks]
        after = {j: measured([*chosen, j]) for j in splitting}
        gaining = [j for j in splitting if after[j]["gain"] > gain]
        chosen.append(max(gaining or splitting, key=lambda j: (after[j][by], after[j]["gain"])))
    for j in reversed(chosen[len(required) :]):
        others = [each for each in chosen if each != j]
        if plain_suffices(X, y, others, kind, tolerance):
            chosen = others
    return plain.names(chosen)


def inconsistent_rows(seed):
    """Return rows of which many repeat, with decisions that are partly random."""
    rng = np.random.default_rng(seed)
    distinct = rng.integers(0, rng.integers(2, 5, 6), (rng.integers(6, 20), 6))
    X = distinct[rng.integers(0, len(distinct), 30)]
    y = np.where(rng.random(30) < 0.4, rng.integers(0, 3, 30), X[:, seed % 6] % 2)
    assert len(plain.positive_region(X, y, range(6))) < len(y)
    return X, y


@pytest.mark.parametrize("by", plain.FIVE)
@pytest.mark.parametrize("kind", ["positive", "generalized", "entropy", "pairs"])
@pytest.mark.long
def test_each_step_on_inconsistent_tables_is_that_of_the_plain_search(kind, by):
    for seed in range(12):
        X, y = inconsistent_rows(seed)
        table, required = rs.DecisionTable.from_arrays(X, y), [3] if seed % 4 == 0 else []
        for tolerance in (0, 0.25):
            found = rs.find_reduct(table, kind, tolerance, by=by, required=plain.names(required))
            assert list(found) == plain_greedy(X, y, kind, tolerance, by, required)


@pytest.mark.parametrize("kind", ["positive", "generalized", "entropy", "pairs"])
def test_rows_that_can_change_no_score_are_not_scored(kind, monkeypatch):
    # After x0, the rows are a pure block, a mixed one that nothing splits, and four to settle.
    X = np.array([[0, 0, 0], [0, 1, 1]] * 20 + [[1, 0, 0]] * 40)
    X = np.vstack([X, [[2, 0, 0], [2, 0, 1], [2, 1, 0], [2, 1, 1]]])
    y, sizes = np.array([0] * 40 + [1, 2] * 20 + [0, 1, 1, 0]), []

    def counting(boundary, *others, **options):
        sizes.append(len(boundary))
        return scores.score(boundary, *others, **options)

    monkeypatch.setattr("roughsets.reducts.settling.score", counting)
    rs.find_reduct(rs.DecisionTable.from_arrays(X, y), kind)
    assert sizes == [84, 4, 4]


def test_parity_where_no_single_attribute_helps():
    X = np.array(list(product(range(2), repeat=8)))
    table = rs.DecisionTable.from_arrays(X, X[:, [2, 5, 7]].sum(axis=1) % 2)
    assert sorted(rs.find_reduct(table)) == list(rs.core(table)) == ["x2", "x5", "x7"]


@pytest.mark.parametrize(
    "cells",
    [
        {"a": [0, 1], "d": ["y", "y"]},
        {"a": [0], "d": ["y"]},
        {"d": ["y", "n"]},
        {"a": [0, 0], "d": ["y", "n"]},
    ],
)
def test_the_empty_reduct(cells):
    table = rs.DecisionTable(cells)
    assert (list(rs.find_reduct(table)), rs.core(table), list(rs.shortest_reduct(table))) == (
        [],
        (),
        [],
    )
    assert [list(each) for each in rs.all_reducts(table)] == [[]]


@pytest.mark.parametrize(
    ("n", "m", "arity", "classes"), [(30_000, 40, 4, 3), (60, 3000, 3, 2), (5000, 6, 1000, 100)]
)
@pytest.mark.long
def test_large_tables_in_any_row_order_on_any_number_of_threads(n, m, arity, classes, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, arity, (n, m)), rng.integers(0, classes, n)
    X[: n // 10] = X[-n // 10 :]
    reduct = rs.find_reduct(rs.DecisionTable.from_arrays(X, y))
    assert plain.is_reduct(X, y, plain.columns(reduct))
    monkeypatch.setattr("roughsets._compiled.threads.thread_count", lambda: 5)
    order = rng.permutation(n)
    assert rs.find_reduct(rs.DecisionTable.from_arrays(X[order], y[order])) == reduct


def test_ties_go_to_the_earlier_column():
    # Blocks of 4, 1, 1, 1, 1 and of 2, 2, 2, 2 have the same entropy, and here the same Gain.
    table = plain.table_of([(4, 0), *[(0, 1)] * 4], [(2, 0), (2, 0), (0, 2), (0, 2)])
    for by in plain.FIVE:
        assert list(rs.find_reduct(table, by=by)) == ["a"]
        assert list(rs.find_reduct(table.select(["b", "a"]), by=by)) == ["b"]


def test_equal_gain_ratios_tie_although_their_floats_differ():
    # GR is 2/5 for both, so the higher Gain wins.
    less_gain = [(2, 2, 0), (1, 1, 1), (0, 0, 2)]
    more_gain = [(1, 1, 1), *[(1, 0, 0), (0, 1, 0), (0, 0, 1)] * 2]
    table = plain.table_of(less_gain, more_gain)
    assert list(rs.find_reduct(table, "entropy", 0.9, by="gain_ratio")) == ["b"]


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize(("kind", "measure"), [("positive", "gamma"), ("entropy", "gain")])
def test_a_tolerance_gives_a_minimal_set_that_keeps_the_share(seed, kind, measure):
    X, y = plain.random_rows(seed)
    least = 0.7 * plain.measures_of(X, y, range(X.shape[1]))[measure] - 1e-12
    expected = plain.minimal(
        X.shape[1], lambda each: plain.measures_of(X, y, each)[measure] >= least
    )
    assert plain.columns(rs.find_reduct(rs.DecisionTable.from_arrays(X, y), kind, 0.3)) in expected


def test_required_and_forbidden():
    table = rs.read_table(plain.EXAMPLES / "weather.csv")
    assert set(rs.find_reduct(table, forbidden="humidity")) == {"outlook", "temperature", "windy"}
    assert len(rs.find_reduct(table, required=["temperature", "humidity"], by="s_det")) == 4
    for options, message in [
        ({"forbidden": "outlook"}, "Every reduct holds some of the forbidden 'outlook'"),
        ({"forbidden": "windy", "required": "windy"}, "both"),
        ({"tolerance": 5}, "share"),
        ({"by": "gian"}, "Did you mean 'gain'"),
        ({"kind": "postive"}, "Did you mean 'positive'"),
    ]:
        with pytest.raises(rs.RoughSetsError, match=message):
            rs.find_reduct(table, **options)


def test_steps_measure_each_prefix():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 3, (60, 6)), rng.integers(0, 3, 60)
    reduct = rs.find_reduct(rs.DecisionTable.from_arrays(X, y))
    assert len(reduct.steps) == len(reduct) > 1
    for size, step in enumerate(reduct.steps, 1):
        assert step.values() == pytest.approx(plain.measures_of(X, y, plain.columns(reduct[:size])))


@pytest.mark.parametrize("name", plain.SYMBOLIC_TABLES)
def test_core_and_length_against_other_toolkits(golden, name):
    path, expected = golden(name)
    table = rs.read_table(path)
    reduct = rs.find_reduct(table)
    assert rs.core(table) == table._names(expected["positive_region_core"]["attributes"])
    assert len(reduct) <= max(each["length"] for each in expected["greedy"].values())
    assert plain.is_reduct(table._codes.T, table._class_blocks.keys, table._positions(reduct))
