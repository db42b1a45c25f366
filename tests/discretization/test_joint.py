"""Joint cuts, cuts that are fixed or edited by hand, and the stability of new rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import roughsets as rs


def loans(seed=0, count=3000):
    """Steps in age and debt, a risky job, a telling code and gap, a copy of debt, and noise."""
    rng = np.random.default_rng(seed)
    age, debt = rng.integers(18, 80, count).astype(float), rng.random(count).round(3)
    job = rng.choice(["clerk", "cook", "none", "nurse", "pilot"], count)
    is_code, is_gap = rng.random((2, count)) < 0.1
    score = np.where(is_code, 3, 3 * (age <= 30)) + np.where(is_gap, -2, 3 * (debt > 0.6)) - 3
    is_bad = rng.random(count) < expit(score + 2 * (job == "none"))
    debt = np.where(is_gap, np.nan, debt)
    columns = {"age": np.where(is_code, -9, age), "debt": debt, "job": job}
    others = {
        "cents": (100 * debt + rng.normal(0, 5, count)).round(),
        "noise": rng.normal(size=count),
    }
    return pd.DataFrame(columns | others | {"risk": np.where(is_bad, "bad", "good")})


@pytest.fixture(scope="module")
def table():
    return rs.DecisionTable(loans())


def test_planted_steps_are_found_and_a_copy_is_named_as_needless(table):
    cuts = rs.find_cuts(table, "joint", special=[-9], group=True, penalty=2)
    assert cuts["age"] == (30.5,)
    assert cuts["debt"] == pytest.approx([0.6], abs=0.01)
    assert cuts["job"] == (("none",), ("clerk", "cook", "nurse", "pilot"))
    assert cuts.uncut == ("cents", "noise")
    assert "No cut for 'cents': 'debt' makes it needless." in cuts.notes
    assert rs.find_cuts(table, "optimal")["cents"]


def test_an_attribute_that_matters_only_beside_another_is_cut():
    rng = np.random.default_rng(0)
    cause, masking = rng.normal(size=(2, 2000))
    columns = {"sum": cause + masking, "masking": masking, "d": cause > 0}
    assert rs.find_cuts(rs.DecisionTable(columns), "joint")["masking"]
    assert not rs.find_cuts(rs.DecisionTable(columns), "optimal")["masking"]


@pytest.mark.long
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("count", [200, 2000])
def test_noise_seldom_gets_a_cut(count, n_classes):
    n_cut = 0
    for rng in map(np.random.default_rng, range(30)):
        X = rng.normal(size=(count, 10))
        y = pd.qcut(X[:, :5].sum(axis=1) + rng.logistic(size=count), n_classes, labels=False)
        cuts = rs.find_cuts(rs.DecisionTable.from_arrays(X, y), "joint")
        n_cut += sum(bool(cuts[f"x{j}"]) for j in range(5, 10))
    assert n_cut <= 15


@pytest.mark.long
def test_of_ten_near_copies_few_are_cut():
    n_cut = 0
    for rng in map(np.random.default_rng, range(5)):
        cause = rng.normal(size=2000)
        X, y = cause[:, None] + rng.normal(0, 0.1, (2000, 10)), cause > rng.normal(size=2000)
        n_cut += 10 - len(rs.find_cuts(rs.DecisionTable.from_arrays(X, y), "joint").uncut)
    assert n_cut <= 5 * 4


def test_many_symbols_of_noise_stay_one_group():
    rng = np.random.default_rng(0)
    columns = {f"v{n}": rng.integers(0, n, 3000).astype(str) for n in (3, 10, 50, 300)}
    table = rs.DecisionTable(columns | {"d": rng.random(3000) < 0.5}, symbolic="all")
    assert rs.find_cuts(table, "joint", group=True).total == 0


def test_the_cuts_do_not_depend_on_order_names_or_signs():
    frame = loans(count=800)
    other = frame[::-1].assign(
        debt=-frame["debt"], risk=frame["risk"].map({"bad": "z", "good": "a"})
    )
    cuts, mirrored = (rs.find_cuts(rs.DecisionTable(each), "joint") for each in (frame, other))
    assert mirrored["age"] == cuts["age"]
    assert mirrored["debt"] == pytest.approx([-cut for cut in cuts["debt"][::-1]], abs=1e-3)


def test_each_interval_has_the_least_size(table):
    cuts = rs.find_cuts(table, "joint", min_size=0.25, group=True)
    sizes = [row.objects for row in cuts.summary(table) if row.interval != "missing"]
    assert cuts.total >= 3
    assert min(sizes) >= 750


@pytest.mark.parametrize("method", ["joint", "optimal", "mdlp", "width", "discernibility", "auto"])
def test_fixed_cuts_stay_and_the_rest_are_found(method):
    table = rs.DecisionTable(loans(count=300))
    cuts = rs.find_cuts(table, method, cuts={"age": [25, 50, 200]}, special=[-9])
    assert cuts.labels("age") == ("(-inf, 25]", "(25, 50]", "(50, 200]", "(200, inf)", "-9")
    assert list(cuts) == ["age", "debt", "cents", "noise"]
    assert cuts["debt"] or cuts["cents"]
    assert cuts._step(table.take(range(200)))["age"] == (25, 50, 200)


def test_the_rest_are_fitted_around_fixed_cuts(table):
    assert rs.find_cuts(table, "joint", cuts={"debt": []}, penalty=2)["cents"] != ()
    assert rs.find_cuts(table, "joint", cuts={"debt": [0.6]}, penalty=2)["cents"] == ()


def test_edited_cuts_keep_their_groups_codes_and_rows(table):
    cuts = rs.find_cuts(table, "optimal", special=[-9], group=True)
    for edited in rs.Cuts({**cuts, "age": [25, 50]}), cuts | {"age": [25, 50]}:
        assert edited.labels("age") == ("(-inf, 25]", "(25, 50]", "(50, inf)", "-9")
        assert edited.labels("job") == cuts.labels("job")
        assert set(edited.summary(table).psi.values()) == {0}
        assert edited.summary(table).psi.keys() == cuts.keys()


def test_weights_follow_cuts_that_are_assigned_or_fixed():
    X = loans()
    y, options = X.pop("risk"), {"encode": "woe", "group": True, "special": [-9]}
    assigned = rs.Discretizer("optimal", **options).fit(X, y)
    assigned.cuts_ = rs.Cuts({**assigned.cuts_, "age": [25, 50]})
    fixed = rs.Discretizer("optimal", cuts={"age": [25, 50]}, **options).fit(X, y)
    shares = pd.crosstab(pd.cut(X["age"], [-10, 0, 25, 50, 99]), y, normalize="columns")
    expected = np.log(shares["good"] / shares["bad"])[X["age"]]
    for discretizer in assigned, fixed:
        assert discretizer.transform(X)[:, 0] == pytest.approx(expected)
    with pytest.raises(rs.RoughSetsError, match="holds no rows"):
        pickle.loads(pickle.dumps(fixed)).cuts_ = {"age": [40]}


def test_stability_is_that_of_its_definition_also_after_saving(table, tmp_path):
    cuts = rs.find_cuts(table, "joint", cuts={"debt": [0.3, 0.6]})
    new = loans(1).drop(columns="risk").eval("debt = debt ** 2")
    old_shares, new_shares = (
        pd.cut(each["debt"], [-1, 0.3, 0.6, 2]).value_counts(normalize=True, dropna=False)
        for each in (loans(), new)
    )
    expected = ((new_shares - old_shares) * np.log(new_shares / old_shares)).sum()
    cuts.save(tmp_path / "cuts.json")
    for each in cuts, rs.Cuts.load(tmp_path / "cuts.json"), pickle.loads(pickle.dumps(cuts)):
        summary = each.summary(new)
        assert summary.psi["debt"] == pytest.approx(expected)
        assert summary.psi["age"] < 0.01
        assert sum(row.objects for row in summary if row.attribute == "debt") == len(new)
    assert len(pickle.dumps(cuts)) < 5000
    assert "PSI" in repr(summary)


def test_the_command_gives_the_stability_of_a_file_with_no_labels(run, tmp_path):
    old, new, saved = (tmp_path / name for name in ("old.csv", "new.csv", "cuts.json"))
    loans().to_csv(old, index=False)
    loans(1).drop(columns="risk").to_csv(new, index=False)
    assert run("discretize", old, "--method", "joint", "--cuts", saved)[0] == 0
    assert "PSI" in run("discretize", new, "--apply", saved, "--summary")[1]
    assert "WoE" in run("discretize", old, "--apply", saved, "--summary")[1]


@pytest.mark.parametrize("method", ["optimal", "joint"])
def test_ordered_symbols_are_grouped_with_their_neighbours(method):
    order = ["none", "low", "mid", "high", "top"]
    cells = {"level": order * 60, "d": list("abacb") * 60}
    groups = rs.find_cuts(rs.DecisionTable(cells, order={"level": order}), method, group=True)
    assert list(groups["level"]) == [(each,) for each in order]


def test_an_unseen_symbol_has_no_weight_and_is_reported():
    X = loans()
    y = X.pop("risk")
    discretizer = rs.Discretizer("optimal", group=True, encode="woe").fit(X, y)
    with pytest.warns(UserWarning, match="No group of 'job' lists 'no ne'"):
        assert discretizer.transform(X[:1].assign(job="no ne"))[0, 2] == 0
    groups = {"job": [["none"], ["cook"]]}
    fixed = rs.Discretizer("joint", cuts=groups).fit(X, y).cuts_
    for cuts in fixed, discretizer.cuts_ | groups, rs.Cuts({**discretizer.cuts_, **groups}):
        assert set(cuts["job"][1]) == {"cook", "clerk", "nurse", "pilot"}
        with pytest.warns(UserWarning, match="lists 'no ne'"):
            assert np.isnan(cuts.intervals("job", ["no ne"])).all()
    with pytest.warns(UserWarning, match="so the last one takes it"):
        assert rs.Cuts(groups).intervals("job", ["no ne"]).tolist() == [1]


def test_a_short_count_gets_weights_too():
    counts = np.repeat(np.arange(6), 50)
    y = np.arange(300) % 50 < np.where(counts > 2, 40, 10)
    weights = rs.Discretizer(encode="woe").fit_transform(counts[:, None], y)
    assert weights.ravel() == pytest.approx(np.where(counts > 2, 1, -1) * np.log(4))


def test_rules_on_groups_and_codes_take_raw_rows(table, tmp_path):
    cuts, new = rs.find_cuts(table, "optimal", special=[-9], group=True), loans(1)
    rules = rs.induce_rules(cuts.apply(table), "concise")
    rules.save(tmp_path / "rules.json")
    assert {"age", "job"} <= set(rules.attributes)
    expected = rules.predict(cuts.apply(new).to_pandas())
    assert (expected == new["risk"]).mean() > 0.75  # guessing gives 0.66
    for each in rules, rs.RuleSet.load(tmp_path / "rules.json"):
        assert each.predict(new).tolist() == expected.tolist()


def test_a_card_says_which_attribute_goes_against_its_direction(table):
    card = rs.induce_rules(
        table, "scorecard", monotone={"debt": "increasing"}, attributes=["age", "debt", "job"]
    )
    assert not any(getattr(rule.conditions.get("debt"), "low", None) for rule in card)
    assert "With 'debt', the rate of 'good' goes against the stated direction." in card.notes
