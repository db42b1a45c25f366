"""What only long searches do: look ahead, fork, and start from the smallest sets."""

from itertools import combinations

import numpy as np
import pytest

import roughsets as rs
from roughsets.hitting_sets import lookahead, search, to_masks, unpack
from roughsets.reducts import POSITIVE_REGION, difference_sets, exhaustive


@pytest.fixture
def forks(monkeypatch):
    """Cut the slices short, and list the forks."""
    made, copy = [], search.HittingSetSearch._copy
    monkeypatch.setattr(search, "_WORK_A_SLICE", 300)
    monkeypatch.setattr(search.HittingSetSearch, "_copy", lambda self: made.append(1) or copy(self))
    return made


def family(rng, n_elements, n_sets):
    return [set(rng.choice(n_elements, rng.integers(2, 7)).tolist()) for _ in range(n_sets)]


@pytest.mark.parametrize("most", [2, 3, 4])
def test_looking_ahead_finds_a_hitting_set_just_where_there_is_one(most):
    rng, verdicts = np.random.default_rng(most), set()
    for n_sets in rng.integers(1, 6 * most, 200).tolist():
        sets, allowed = family(rng, 12, n_sets), rng.choice(12, 10, replace=False).tolist()
        expected = any(all(s & set(c) for s in sets) for c in combinations(allowed, most))
        candidates = to_masks([allowed], 12)[0, 0]
        question = to_masks(sets, 12), 0, n_sets, candidates, most
        assert lookahead.can_hit(*question, lookahead.scratch_to_look_ahead())[0] == expected
        verdicts.add(expected)
    assert verdicts == {True, False}


@pytest.mark.parametrize("spread", [1, 11])
def test_forks_share_out_the_hitting_sets(spread, forks):
    sets = family(np.random.default_rng(0), 13, 14)
    subsets = (set(c) for size in range(14) for c in combinations(range(13), size))
    hitting = [each for each in subsets if all(each & s for s in sets)]
    minimal = [a for a in hitting if not any(all(a - {e} & s for s in sets) for e in a)]
    masks = to_masks([{spread * element for element in each} for each in sets], 13 * spread)
    slices = search.HittingSetSearch(masks, np.ones(13 * spread), 13).slices(only_minimal=False)
    found = [frozenset(e // spread for e in each) for part in slices for each in unpack(part)]
    assert set(map(frozenset, minimal)) <= set(found) <= set(map(frozenset, hitting))
    assert len(set(found)) == len(found)
    assert forks


@pytest.mark.parametrize("seed", range(12))
def test_forked_and_seeded_searches_find_the_cheapest_reduct(seed, forks, monkeypatch):
    monkeypatch.setattr(difference_sets, "_HARD", 2)
    monkeypatch.setattr(exhaustive, "_varied", lambda *arguments: arguments[-1])  # no luck helps
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 3, (70, 13)), rng.integers(0, 2, 70)
    X[:3] = X[3:6]
    table = rs.DecisionTable.from_arrays(X, y)
    reducts = [list(table._positions(each)) for each in rs.all_reducts(table)]
    assert not forks  # a fork could not tell which sets are minimal
    learning = difference_sets.DifferenceSetSearch(
        POSITIVE_REGION._criterion(table).unsettled, np.ones(13)
    )
    found = [list(each) for part in learning.slices(only_minimal=False) for each in unpack(part)]
    assert all(each in found for each in reducts)
    costs = rng.integers(seed % 2, 20, 13) / 4
    cheapest = rs.shortest_reduct(table, costs)
    assert (cheapest.cost, cheapest.optimal) == (min(costs[each].sum() for each in reducts), True)
    assert list(table._positions(cheapest)) in reducts
    assert len(rs.shortest_reduct(table)) == min(map(len, reducts))
    assert forks
