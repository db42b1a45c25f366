"""What is planted in a table must come back, and noise must not."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import roughsets as rs
from roughsets.learning import sample
from roughsets.selection import forward
from tests import plain


def selected(X, y, k=None, **fitting):
    return set(rs.ReductSelector(k).fit(X, y, **fitting).get_support(indices=True).tolist())


def with_noise(rng, y, share=0.1):
    return np.where(rng.random(len(y)) < share, rng.permutation(y), y)


def with_copies(seed=1, n=2000):
    """x0 to x2 are causes; x3 is a copy of x0, x4 a blurred x1, and x5 a constant."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 12))
    X[:, 3], X[:, 4], X[:, 5] = X[:, 0], X[:, 1] + rng.normal(size=n) / 2, 7
    return X, X[:, :3] @ [2, 1.5, 1] + rng.normal(size=n) > 0


@pytest.mark.parametrize("seed", range(4))
def test_fifteen_equal_predictors_are_kept(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1000, 100))
    found = selected(X, X[:, :15].sum(axis=1) + 2 * rng.normal(size=1000) > 0)
    assert len(found & set(range(15))) >= 13
    assert len(found - set(range(15))) <= 1


def test_the_three_questions():
    table = rs.DecisionTable.from_arrays(*with_copies())
    assert list(rs.select_attributes(table)) == ["x0", "x1", "x2"]
    assert list(rs.select_attributes(table, 2)) == ["x0", "x1"]
    assert sorted(rs.select_attributes(table, "relevant")) == plain.names(range(5))
    assert rs.select_attributes(table, 11)[-1] == "x3"
    everything = rs.select_attributes(table, 99)
    assert (everything[-2:], everything.reason) == (
        ("x3", "x5"),
        "Stopped because no attribute is left.",
    )


def test_an_attribute_goes_once_later_ones_make_it_needless():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 6))
    X[:, 0] = X[:, 1:4].sum(axis=1) + 1.5 * X[:, 0]
    y = X[:, 1:4].sum(axis=1) + rng.normal(size=2000) > 0
    assert selected(X, y, 1) == {0}
    assert selected(X, y) == {1, 2, 3}


def test_each_attribute_has_a_verdict():
    table = rs.DecisionTable.from_arrays(*with_copies())

    def verdicts(*arguments, **options):
        ranking = rs.select_attributes(table, *arguments, **options).ranking
        assert [row.rank for row in ranking] == list(range(1, 13))
        return {row.attribute: (row.verdict, row.like) for row in ranking}

    found = verdicts(required="x7", forbidden="x8")
    assert [found[name] for name in plain.names(range(9))] == [
        *[("kept", None)] * 3,
        ("needless", "x0"),
        ("needless", "x1"),
        *[("no evidence", None)] * 2,
        ("required", None),
        ("forbidden", None),
    ]
    assert verdicts(2)["x2"] == ("useful", None)
    assert [verdict for verdict, _ in verdicts(6).values()].count("filler") >= 2


def test_scores_are_fair_to_many_values_and_ranks_agree_with_the_support():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"noise{v}": rng.integers(0, v, 3000).astype(str) for v in (2, 30, 1000)})
    frame["weak"], frame["id"] = rng.integers(0, 2, 3000), [f"row {i}" for i in range(3000)]
    selector = rs.ReductSelector(2).fit(frame, with_noise(rng, frame["weak"], 0.88))
    assert selector.scores_[3] > 3 > selector.scores_[[0, 1, 2, 4]].max()
    assert (selector.ranking_[3], selector.ranking_[4]) == (1, 5)
    assert (selector.ranking_ <= 2).tolist() == selector.get_support().tolist()
    again = pickle.loads(pickle.dumps(selector)).selection_
    assert again.to_dict() == selector.selection_.to_dict()


@pytest.mark.parametrize("k", [None, 2, "relevant"])
def test_an_exclusive_or_among_a_thousand(k):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (500, 1000))
    X[:, 900] = 1 - X[:, 11]
    expected = {3, 11, 900} if k == "relevant" else {3, 11}
    assert selected(X, with_noise(rng, X[:, 3] ^ X[:, 11]), k) == expected


@pytest.mark.parametrize(
    ("values", "rule", "causes"),
    [
        (3, lambda X: (X[:, 1] + X[:, 4]) % 3, {1, 4}),
        (4, lambda X: (X[:, 1] + X[:, 4]) % 2, {1, 4}),
        (2, lambda X: np.where(X[:, 0], X[:, 1] ^ X[:, 2], X[:, 3]), {0, 1, 2, 3}),
        (2, lambda X: 4 * X[:, 0] + 2 * X[:, 1] + (X[:, 0] ^ X[:, 1] ^ X[:, 2]), {0, 1, 2}),
    ],
)
def test_attributes_that_show_nothing_alone(values, rule, causes):
    rng = np.random.default_rng(1)
    X = rng.integers(0, values, (2000, 30))
    assert selected(X, with_noise(rng, rule(X))) == causes


def test_the_reason_claims_pairs_only_where_they_were_tried():
    rng, y = np.random.default_rng(1), np.arange(50) % 2
    narrow, wide = (rs.ReductSelector().fit(rng.normal(size=(50, m)), y).reason_ for m in (9, 3500))
    assert narrow.endswith("each of 39 shuffles, and no pair did either.")
    assert wide.endswith("shuffles, and no pair of the 3,162 most promising did either.")


def test_a_numeric_target():
    rng = np.random.default_rng(0)
    X = rng.random((1000, 30))
    y = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + X[:, 3:5] @ [10, 5]
    y = np.exp(y + rng.normal(size=1000))
    assert selected(X, y) == selected(X, np.argsort(np.argsort(y)) * 1000) == set(range(5))
    frame = pd.DataFrame(X).assign(price=np.where(rng.random(1000) < 0.1, np.nan, y))
    found = rs.select_attributes(rs.InformationSystem(frame), decision="price")
    assert sorted(found) == list("01234")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.long
def test_a_count_is_predicted_in_its_order(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(5000, 20))
    y = rng.poisson(np.exp(1 + 0.07 * X[:, :10].sum(axis=1)))
    assert selected(X, y) == selected(X, y + 0.5) >= set(range(10))
    cells = {**dict(zip(plain.names(range(20)), X.T, strict=True)), "y": y}
    for found in (
        rs.select_attributes(rs.DecisionTable(cells)),
        rs.select_attributes(rs.LazyTable(pl.LazyFrame(cells))),
        rs.select_attributes(rs.InformationSystem(cells), decision="y"),
        rs.select_attributes(rs.InformationSystem(cells, continuous=["y"]), decision="y"),
    ):
        assert set(found) >= set(plain.names(range(10)))
    assert "as a count" in rs.select_attributes(rs.DecisionTable(cells)).reason
    assert "as a count" not in rs.select_attributes(rs.DecisionTable(cells, symbolic=["y"])).reason


@pytest.mark.parametrize("n_classes", [5, 10, 20])
def test_codes_of_classes_have_no_order(n_classes):
    rng = np.random.default_rng(n_classes)
    y = rng.integers(0, n_classes, 3000)
    X = rng.normal(size=(3000, 10))
    X[:, :4] += rng.normal(size=(n_classes, 4))[y]
    as_codes, as_text = (rs.ReductSelector().fit(X, each) for each in (y, y.astype(str)))
    assert as_codes.scores_ == pytest.approx(as_text.scores_, rel=0.01)


def test_classes_stay_classes_if_their_order_would_lose_an_attribute():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 21, 3000)
    X = rng.normal(size=(3000, 6))
    X[:, :4] += y[:, None] / 10
    X[:, 4] += y % 2  # which goes neither up nor down with the number
    selector = rs.ReductSelector().fit(X, y)
    assert "as a count" not in selector.reason_
    assert selector.get_support()[4]
    assert "as a count" in rs.ReductSelector().fit(X[:, :4], y).reason_


@pytest.mark.parametrize("n", [2000, 20_000])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_strong_cause_makes_its_proxies_needless(n, noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 11))
    X[:, 1:] += X[:, :1]
    y = X[:, 0] + noise * rng.normal(size=n)
    for found in selected(X, y), selected(X, y > 0.6):
        assert 0 in found
        assert len(found) <= 2


def test_a_selection_that_leaves_single_rows_is_still_significant():
    X = np.random.default_rng(0).normal(size=(400, 6))
    table = rs.DecisionTable.from_arrays(X, X.sum(axis=1) > 0)
    selection = rs.select_attributes(table)
    cut = selection.cuts.apply(table)
    assert rs.uncertainty(cut, selection).s_det == 0
    assert rs.significance(cut, selection, rounds=39).p_value <= 0.05


def test_text_dates_gaps_and_rare_classes():
    rng, n = np.random.default_rng(0), 10_000
    towns, days, gap = rng.integers(0, 1500, n), rng.integers(0, 900, n), rng.random(n) < 0.1
    frame = pd.DataFrame(
        {
            "town": [f"town {each}" for each in towns],
            "street": [f"street {each}" for each in rng.integers(0, 1500, n)],
            "day": np.datetime64("2020-01-01") + days,
            "born": np.datetime64("1950-01-01") + rng.integers(0, 9000, n),
            "income": np.where(gap, np.nan, rng.normal(size=n)),
            "age": np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n)),
        }
    )
    risk = rng.normal(size=1500)[towns] + days / 400 + gap + rng.normal(size=n)
    assert selected(frame, risk > np.quantile(risk, 0.95)) == {0, 2, 4}
    selection = rs.select_attributes(rs.DecisionTable(frame.assign(d=risk > 1)))
    assert len(selection.cuts["day"]) in (15, 16)  # the median may lie on a value
    assert len(selection.steps) == len(selection) == 3


def test_weights_count_by_their_ratios():
    rng = np.random.default_rng(0)
    X, first_half = rng.normal(size=(1000, 8)), np.arange(1000) < 500
    y = np.where(first_half, X[:, 1], X[:, 2]) + rng.normal(size=1000) / 2 > 0
    assert selected(X, y) == {1, 2}
    assert selected(X, y, sample_weight=first_half) == {1}
    assert selected(X, y, sample_weight=np.where(first_half, 1e3, 1e6)) == {2}
    table = rs.DecisionTable.from_arrays(X, y)
    weighed = rs.select_attributes(table, sample_weight=first_half)
    assert list(weighed._step(table.take(range(300, 1000)))) == ["x1"]


def test_heavy_weights_and_copied_rows_do_not_let_noise_in():
    n_kept = 0
    for rng in map(np.random.default_rng, range(10)):
        X, y = rng.normal(size=(400, 20)), np.arange(400) < 20
        rows = np.append(np.arange(400), rng.integers(0, 20, 360))
        n_kept += bool(selected(X[rows], y[rows]))
        n_kept += bool(selected(X, y, sample_weight=rng.integers(1, 1000, 400)))
    assert n_kept <= 2


@pytest.mark.parametrize("n", [60, 300, 3000])
def test_no_copy_is_kept_where_the_decision_has_no_noise(n):
    rng = np.random.default_rng(0)
    x, symbols, bits = rng.normal(size=n), rng.integers(0, 6, n), rng.integers(0, 2, (n, 3))
    assert len(selected(np.column_stack([x, -x, x + rng.normal(size=n) / 50]), x > 0.3)) == 1
    assert len(selected(np.column_stack([bits, 1 - bits]), bits[:, 0] & bits[:, 1])) == 2
    frame = pd.DataFrame({"a": symbols, "b": (symbols + 2) % 6}).map("v{}".format)
    assert len(selected(frame, symbols % 3)) == 1


def test_rows_that_repeat_by_design_all_count():
    dose = np.repeat(np.linspace(0.1, 1.2, 6), 50)
    assert selected(np.column_stack([dose, np.log(dose)]), dose > 0.6) == {0}


@pytest.mark.parametrize("k", [None, 6])
def test_every_form_of_the_same_numbers_gives_the_same_scores(k):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 40)) * (rng.random((3000, 40)) < 0.2)
    y = X[:, :3].sum(axis=1) + rng.normal(size=3000) > 0
    X[rng.random(X.shape) < 0.01] = np.nan
    dense = rs.ReductSelector(k).fit(X, y)
    assert set(dense.selection_[:3]) == {"x0", "x1", "x2"}
    for form in (
        sparse.csc_matrix,
        sparse.coo_array,
        pd.DataFrame,
        pl.DataFrame,
        np.asfortranarray,
    ):
        other = rs.ReductSelector(k).fit(form(X), y)
        assert other.scores_ == pytest.approx(dense.scores_)
        assert other.ranking_.tolist() == dense.ranking_.tolist()
        assert list(other.cuts_.values()) == list(dense.cuts_.values())
    assert sparse.issparse(dense.transform(sparse.csr_array(X)))


def test_a_weak_cause_is_found_on_all_rows_after_the_samples(monkeypatch):
    monkeypatch.setattr(sample, "FIRST_ROWS", 200)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 30))
    y = X[:, [9, 5, 20]] @ [1, 0.3, 0.07] + rng.normal(size=20_000) > 0
    assert selected(X, y) == selected(X, y, 3) == {9, 5, 20}
    assert len(selected(X, y, 8)) == 8


def test_a_sample_of_many_rows_keeps_a_rare_class_whole(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_ROWS", 500)
    X, y = np.random.default_rng(0).normal(size=(20_000, 10)), np.arange(20_000) < 40
    X[y, 4] += 1.5
    selector = rs.ReductSelector().fit(X, y)
    assert selector.selection_[0] == "x4"
    assert selector.selection_.table.classes == {False: 460, True: 40}
    assert selector.reason_.endswith("a sample of 500 rows.")


def test_a_late_cause_among_very_many_attributes(monkeypatch):
    monkeypatch.setattr(forward, "FINALISTS", 2)
    monkeypatch.setattr(forward, "_FINALISTS_CELLS", 1)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 200))
    X[:, 1] += X[:, 7]  # x7 tells nothing until x1 has joined, which is at the fourth step or so
    y = X[:, [0, 2, 3, 4]] @ [2.5, 2.5, 2.5, 2.5] + X[:, 1] - X[:, 7] + rng.normal(size=2000) > 0
    assert selected(X, y) == {0, 1, 2, 3, 4, 7}


def test_a_lazy_table():
    X, y = with_copies()
    lazy = rs.LazyTable(pl.DataFrame(X).with_columns(d=y).lazy(), "d", sample_size=1000)
    found = rs.select_attributes(lazy)
    assert list(found) == ["column_0", "column_1", "column_2"]
    assert "sample has" in found.reason


@pytest.mark.parametrize("k", [None, 1, "relevant"])
@pytest.mark.parametrize(
    "columns",
    [
        {"a": [0, 1], "d": ["y", "y"]},
        {"a": list("xyz") * 200, "d": ["y"] * 600},
        {"a": [0], "d": ["y"]},
        {"d": ["y", "n"]},
        {"a": [0, 0], "d": ["y", "n"]},
        {"a": [None, None, None], "b": [-np.inf, 0.5, np.inf], "d": list("yny")},
    ],
)
def test_tables_with_nothing_to_find(columns, k):
    found = rs.select_attributes(rs.DecisionTable(columns), k)
    assert len(found) == (min(len(columns) - 1, 1) if k == 1 else 0)
    assert {row.verdict for row in found.ranking} <= {"filler", "no evidence"}
    assert found.reason in repr(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k is a number"),
        ({"k": 0.5}, "k is a number"),
        ({"k": "all"}, "k is a number"),
        ({"k": 1, "required": ["x0", "x1"]}, "2 attributes are required"),
        ({"sample_weight": [1, 2]}, "shape"),
        ({"sample_weight": -np.ones(20)}, "at least 0"),
        ({"sample_weight": np.zeros(20)}, "is zero"),
        ({"decision": "x1"}, "decision is 'y'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        rs.select_attributes(rs.DecisionTable.from_arrays(*with_copies(n=20)), **options)


def test_a_reduct_takes_no_k():
    X, y = with_copies(n=20)
    with pytest.raises(rs.RoughSetsError, match="no k"):
        rs.ReductSelector(3, tolerance=0).fit(X, y)


@pytest.mark.parametrize("seed", range(3))
def test_oversampled_symbols_do_not_let_noise_in(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (1000, 20))
    y = rng.random(1000) < 0.01 + 0.2 * (X[:, 4] == 0)
    rows = np.append(np.flatnonzero(~y), rng.choice(np.flatnonzero(y), 900))
    assert list(rs.select_attributes(rs.DecisionTable.from_arrays(X[rows], y[rows]))) == ["x4"]


def test_a_large_selection_takes_no_two_copies_at_one_step():
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(1500, 50))
    X = np.repeat(causes, 2, axis=1) + rng.normal(size=(1500, 100)) / 100
    kept = rs.ReductSelector(k=50).fit(X, causes.sum(axis=1)).get_support(indices=True)
    assert sorted(kept // 2) == list(range(50))
