"""Each model against all pairs of objects, spelled out."""

import json
import statistics
from functools import reduce

import numpy as np
import pytest

import roughsets as rs
from tests import plain

SEEDS = range(25)
T_NORMS = {
    "min": np.minimum,
    "product": np.multiply,
    "lukasiewicz": lambda a, b: np.maximum(a + b - 1, 0),
}


def case(seed, measured=True):
    """Return X with gaps, y, their table, and whether each column is continuous."""
    rng = np.random.default_rng(seed)
    n, m = rng.choice([1, 7, 40, 300]), rng.integers(1, 6)
    is_measured = (rng.random(m) < 0.7) & measured
    X = np.where(is_measured, rng.normal(size=(n, m)) * 10, rng.integers(0, 4, (n, m)))
    y = np.where(rng.random(n) < 0.1, rng.integers(0, 3, n), (X[:, 0] > 0) * 1 + (X[:, -1] > 1))
    X[:, rng.random(m) < 0.15] = 1
    X[rng.random((n, m)) < 0.1 * (seed % 2)] = np.nan
    continuous = plain.names(np.flatnonzero(is_measured))
    table = rs.DecisionTable.from_arrays(X, y, symbolic="all", continuous=continuous)
    return X, y, table, is_measured


def gaps(X, is_measured):
    """Yield each attribute's distances between all pairs."""
    for x, measured in zip(X.T, is_measured, strict=True):
        known = x[~np.isnan(x)]
        apart = abs(x[:, None] - x)
        apart = (
            apart / ((np.ptp(known) if len(known) else 0) or 1) if measured else 9.0 * (apart != 0)
        )
        yield np.where(np.isnan(x[:, None]) & np.isnan(x), 0, np.nan_to_num(apart, nan=9))


def check_crisp(model, table, y, related):
    inside = y == y[0]
    rough = model.approximate(table, inside)
    assert rough.lower.mask.tolist() == [inside[row].all() for row in related]
    assert rough.upper.mask.tolist() == [inside[row].any() for row in related]
    assert model.dependency(table) == np.mean([len(set(y[row])) == 1 for row in related])


@pytest.mark.parametrize("seed", SEEDS)
def test_neighborhood(seed):
    X, y, table, is_measured = case(seed)
    radius = [0.05, 0.2, 1.5][seed % 3]
    check_crisp(
        rs.Neighborhood(radius), table, y, sum(g**2 for g in gaps(X, is_measured)) <= radius**2
    )


def test_a_distance_of_just_the_radius_counts():
    table = rs.DecisionTable({"x": [0, 0.7, 0.8, 1], "d": list("aabb")})
    assert rs.Neighborhood(0.1).dependency(table) == 0.5


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("missing", ["any", "lost"])
def test_incomplete(seed, missing):
    X, y, table, _ = case(seed, measured=False)
    related = ((X[:, None] == X) | np.isnan(X[:, None]) | (np.isnan(X) & (missing == "any"))).all(
        axis=2
    )
    check_crisp(rs.Incomplete(missing, "singleton"), table, y, related)
    inside = y == y[0]
    for kind, joined in ("concept", inside), ("subset", (related & inside).any(axis=1)):
        rough = rs.Incomplete(missing, kind).approximate(table, inside)
        assert np.array_equal(
            rough.lower.mask, related[~(related & ~inside).any(axis=1)].any(axis=0)
        )
        assert np.array_equal(rough.upper.mask, related[joined].any(axis=0))
        positive = related[[len(set(y[row])) == 1 for row in related]].any(axis=0)
        assert np.array_equal(rs.Incomplete(missing, kind).memberships(table), positive)


@pytest.mark.parametrize("approximations", ["concept", "subset", "singleton"])
@pytest.mark.parametrize("missing", ["any", "lost", "marked"])
@pytest.mark.long
def test_incomplete_reducts_go_by_the_lower_approximations(missing, approximations):
    model = rs.Incomplete(missing, approximations)

    def n_positive(table, attributes):
        rough = (model.approximate(table, table.concept(c), attributes) for c in table.classes)
        return sum(len(each.lower) for each in rough)

    for seed in range(40):
        rng = np.random.default_rng(seed)
        cells = rng.choice(["p", "q", "r", "*", None], (6, 12), p=[0.25, 0.25, 0.2, 0.25, 0.05])
        columns = dict(zip("abcdef", cells.tolist(), strict=True))
        table = rs.DecisionTable({**columns, "y": rng.integers(0, 2, 12)})
        full, reduct = n_positive(table, None), model.find_reduct(table)
        assert model.dependency(table) == reduct.full_dependency == full / 12
        assert n_positive(table, reduct) >= full
        assert all(n_positive(table, set(reduct) - {name}) < full for name in reduct)


def test_an_attribute_can_take_an_object_out_of_a_concept_lower_approximation():
    # By a, the set of the first object holds the second, whose own set is mixed. By b it does not.
    cells = {"a": ["p", None, "q"], "b": ["p", "q", "q"], "d": list("yyn")}
    table, model = rs.DecisionTable({**cells, "c": list("xyz")}, "d"), rs.Incomplete("any")
    assert model.memberships(table, ["a"]).tolist() == [1, 1, 0]
    assert model.memberships(table, ["a", "b"]).tolist() == [1, 0, 0]
    # So the allowed attributes together fall short, and yet one of them suffices.
    assert len(model.find_reduct(table, 0.4, required="a", forbidden="c")) == 1
    with pytest.raises(rs.RoughSetsError, match="found no reduct without the forbidden 'c'"):
        model.find_reduct(table, forbidden="c")


@pytest.mark.parametrize("seed", SEEDS)
def test_variable_precision(seed):
    X, y = plain.random_rows(seed, most_rows=60, most_columns=3)
    table, model = rs.DecisionTable.from_arrays(X, y), rs.VariablePrecision(0.7)
    blocks, positive = plain.blocks(X, range(X.shape[1])), 0
    for label in set(y.tolist()):
        lower = {i for b in blocks if 10 * sum(y[b] == label) >= 7 * len(b) for i in b}
        upper = {i for b in blocks if 10 * sum(y[b] == label) > 3 * len(b) for i in b}
        rough, positive = model.approximate(table, table.concept(label)), positive + len(lower)
        assert (set(rough.lower), set(rough.upper)) == (lower, upper)
    assert model.dependency(table) == positive / len(y)


@pytest.mark.parametrize("reducts", ["at_least", "equal"])
@pytest.mark.parametrize("tolerance", [0, 0.125])
def test_each_step_to_a_variable_precision_reduct(reducts, tolerance):
    def n_positive(X, y, chosen):
        blocks = plain.contingency(X, y, chosen)
        return sum(sum(block) for block in blocks if 10 * max(block) >= 7 * sum(block))

    def suffices(X, y, chosen):
        full = n_positive(X, y, range(5))
        more = n_positive(X, y, chosen) - full
        return (abs(more) if reducts == "equal" else -more) <= tolerance * full

    for seed in range(40):
        rng = np.random.default_rng(seed)
        X, y, chosen = rng.integers(0, 2, (40, 5)), (rng.random(40) < 0.3) * 1, []
        while not suffices(X, y, chosen):
            gains = {j: plain.measures_of(X, y, [*chosen, j])["gain"] for j in range(5)}
            chosen.append(max(sorted({*gains} - {*chosen}), key=lambda j: round(gains[j], 12)))
        model = rs.VariablePrecision(0.7, reducts)
        found = model.find_reduct(rs.DecisionTable.from_arrays(X, y), tolerance)
        assert list(found) == [name for name in plain.names(chosen) if name in found]
        kept = set(plain.columns(found))
        assert suffices(X, y, kept)
        assert not any(suffices(X, y, kept - {j}) for j in kept)


def test_ziarkos_reduct_keeps_the_dependency_where_less_would_raise_it(run, file):
    # Four in five are "y", but only the block of p has that share by itself.
    path = file("a,d\n" + "p,y\n" * 6 + "q,y\nq,n\n" * 2)
    for setting, reduct, dependency in (("0.8", [], 1), ("0.8:equal", ["a"], 0.6)):
        _, output, _ = run("reduct", path, "--json", "--model", f"variable-precision:{setting}")
        found = json.loads(output)
        assert (found["reduct"], found["dependency"]) == (reduct, dependency)


def test_fuzzy_spread_is_the_sample_deviation():
    a, d = np.array([-0.4, -0.4, -0.3, 0.3, 0.2, 0.2]), np.array(list("nynyyn"))
    model, table = rs.Fuzzy("lukasiewicz", spread="std"), rs.DecisionTable({"a": a, "d": d})
    nearest = np.array([abs(a[d != label] - x).min() for x, label in zip(a, d, strict=True)])
    assert model.memberships(table) == pytest.approx(nearest / statistics.stdev(a.tolist()))
    assert model.dependency(table) == pytest.approx(0.1002, abs=5e-5)  # as in R's RoughSets


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("t_norm", T_NORMS)
def test_fuzzy(seed, t_norm):
    X, y, table, is_measured = case(seed)
    k = [1, 1, 5, 400][seed % 4]
    model = rs.Fuzzy(t_norm, owa=k)
    similar = reduce(T_NORMS[t_norm], (np.maximum(1 - g, 0) for g in gaps(X, is_measured)))

    def soft_minimum(values):
        padded = np.pad(values, [(0, 0), (0, k)], constant_values=1)
        return np.average(np.sort(padded)[:, :k], 1, np.arange(k, 0, -1))

    inside = y == y[0]
    rough = model.approximate(table, inside)
    assert rough.lower == pytest.approx(soft_minimum(np.minimum(1, 1 - similar + inside)))
    assert rough.upper == pytest.approx(1 - soft_minimum(1 - similar * inside))
    own = soft_minimum(np.minimum(1, 1 - similar + (y[:, None] == y)))
    assert model.dependency(table) == pytest.approx(own.mean())


def dominated(X):
    """Say for each pair whether the second is at least as good; the first column is a cost."""
    X = X * np.where(np.arange(X.shape[1]), 1, -1)
    return ~(X[:, None] > X).any(axis=2)


@pytest.mark.parametrize("seed", SEEDS)
def test_dominance(seed):
    X, y, table, _ = case(seed)
    model, above = rs.Dominance(cost=["x0"]), dominated(X)
    doubtful = np.zeros(len(y), bool)
    for label in set(y.tolist()):
        for union, cones in (
            (model.at_least(table, label), above),
            (model.at_most(table, label), above.T),
        ):
            rough = model.approximate(table, union)
            inside = y >= label if cones is above else y <= label
            assert rough.lower.mask.tolist() == [inside[cone].all() for cone in cones]
            assert rough.upper.mask.tolist() == [inside[cone].any() for cone in cones.T]
            doubtful |= rough.boundary.mask
    assert model.dependency(table) == np.mean(~doubtful)


@pytest.mark.parametrize("seed", SEEDS)
def test_domlem(seed, tmp_path):
    X, y, table, _ = case(seed)
    model = rs.Dominance(cost=["x0", "y"] if seed % 3 == 0 else ["x0"])
    rules = model.induce_rules(table)

    def covered(conditions, gaps_too=False):
        leads = (
            (X[:, int(a[1:])] - c.value) * (1 if c.upward else -1) for a, c in conditions.items()
        )
        tests = ((lead >= 0) | (np.isnan(lead) & gaps_too) for lead in leads)
        return reduce(np.logical_and, tests, np.ones(len(y), bool))

    for rule in rules:
        right = np.isin(y, rule.classes)
        assert np.array_equal(rule.covered.mask, covered(rule.conditions))
        assert right[covered(rule.conditions, gaps_too=True)].all()
        assert rule.covered <= model.approximate(table, right, list(rule.conditions)).lower
        for name, bound in rule.conditions.items():
            assert (bound.upward == rule.decision.upward) == ((name != "x0") != (seed % 3 == 0))
            others = {a: c for a, c in rule.conditions.items() if a != name}
            assert not right[covered(others, gaps_too=True)].all()
    for label in set(y.tolist()):
        for inside in (y >= label, y <= label) * (len(set(y)) > 1):
            within = [r.covered.mask for r in rules if set(r.classes) <= set(y[inside])]
            missed = model.approximate(table, inside).lower.mask & ~np.any(within, axis=0)
            assert inside.all() or not missed.any()
    positive = model.memberships(table) == 1
    rules.save(tmp_path / "rules.json")
    predicted = rs.RuleSet.load(tmp_path / "rules.json").predict(table)
    assert np.array_equal(predicted[positive], y[positive])


MODELS = [
    rs.VariablePrecision(0.7),
    rs.Incomplete("any"),
    rs.Incomplete("any", "singleton"),
    rs.Incomplete("lost"),
    rs.Neighborhood(0.1),
    rs.Fuzzy(),
    rs.Fuzzy("lukasiewicz", owa=3),
    rs.Dominance(),
]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_reduct_suffices_and_no_attribute_can_go(model):
    for seed in SEEDS:
        _, _, table, _ = case(seed, model._takes_measurements)
        tolerance = [0, 0.2][seed % 2]
        reduct = model.find_reduct(table, tolerance)
        goal = (1 - tolerance) * model.dependency(table) - 1e-12
        assert model.dependency(table, reduct) >= goal
        assert all(model.dependency(table, set(reduct) - {name}) < goal for name in reduct)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_planted_attributes_join_first_in_any_order_of_the_rows(model):
    rng = np.random.default_rng(0)
    X, order = rng.integers(0, 3, (2500, 6)), rng.permutation(2500)
    y = X[:, 2] + X[:, 5] > 2
    for rows in (order, slice(None)):
        reduct = model.find_reduct(rs.DecisionTable.from_arrays(X[rows], y[rows]), 0, max_length=2)
        assert set(reduct) <= {"x2", "x5"}
        assert reduct.dependency == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_limiting_cases_are_classical(seed):
    X, y = plain.random_rows(seed)
    table, names = rs.DecisionTable.from_arrays(X, y), plain.names(range(X.shape[1]))
    measured = rs.DecisionTable.from_arrays(X, y, continuous=names)
    limits = [
        rs.VariablePrecision(1),
        rs.Incomplete("any"),
        rs.Fuzzy(),
        rs.Dominance(nominal=names),
    ]
    for model, each in [*((model, table) for model in limits), (rs.Neighborhood(0), measured)]:
        assert np.flatnonzero(model.memberships(each)).tolist() == plain.positive_region(
            X, y, range(X.shape[1])
        )
        assert plain.is_reduct(X, y, plain.columns(model.find_reduct(each, 0)))
        assert model.dependency(each, []) == (len(set(y)) == 1)


def test_extreme_values_do_not_overflow():
    table = rs.DecisionTable({"x": [-1e308, 0.5, 1e308, np.inf, -np.inf], "d": list("abbab")})
    assert rs.Fuzzy().memberships(table).tolist() == [0.5, 0.5, 1, 1, 1]


def test_required_and_forbidden():
    table, model = rs.read_table(plain.EXAMPLES / "weather.csv"), rs.Neighborhood()
    assert set(model.find_reduct(table, required=["temperature"])) == {
        "temperature",
        "outlook",
        "windy",
    }
    with pytest.raises(rs.RoughSetsError, match="forbidden 'outlook'"):
        model.find_reduct(table, forbidden=["outlook"])


@pytest.mark.parametrize("seed", SEEDS)
def test_three_way_decisions_have_the_least_expected_cost(seed):
    X, y = plain.random_rows(seed, most_rows=60, most_columns=2)
    a, r = np.random.default_rng(seed).integers(2, 7, 2).tolist()
    costs = {"accept": (0, a), "reject": (r, 0), "defer": (1 + seed % 2 * (r - 2), 1)}
    result = rs.three_way_decisions(rs.DecisionTable.from_arrays(X, y), y == 0, costs=costs)
    for block in plain.blocks(X, range(X.shape[1])):
        best = min(
            costs, key=lambda action: sum(costs[action][label != 0] for label in y[block].tolist())
        )
        assert set(block) <= set(getattr(result, best))


def test_mislabelled_objects_are_not_selected():
    X = np.random.default_rng(0).normal(size=(200, 3)) + 6 * (np.arange(200) % 2)[:, None]
    y = (np.arange(200) % 2) ^ (np.arange(200) < 8)
    assert list(~rs.select_objects(rs.DecisionTable.from_arrays(X, y))) == list(range(8))


@pytest.fixture
def worked(corpus):
    answers = json.loads((corpus / "worked/answers.json").read_text())
    return lambda name, **options: (
        rs.read_table(corpus / f"worked/{name}.csv", **options),
        answers[name],
    )


@pytest.mark.parametrize(("name", "missing"), [("flu_lost", "lost"), ("flu_do_not_care", "any")])
def test_the_flu_tables(worked, name, missing):
    table, answers = worked(name)
    for model in (rs.Incomplete(missing), rs.Incomplete()):
        sets = {str(i + 1): model.characteristic_set(table, i) for i in range(8)}
        rough = {label: model.approximate(table, table.concept(label)) for label in table.classes}
        for key, found in (
            ("characteristic_sets", sets),
            ("concept_lower", {label: each.lower for label, each in rough.items()}),
            ("concept_upper", {label: each.upper for label, each in rough.items()}),
        ):
            assert {k: list(map(str, v.labels)) for k, v in found.items()} == answers["published"][
                key
            ]


def test_the_students(worked):
    subjects = "Mathematics", "Physics", "Literature", "GlobalScore"
    table, answers = worked(
        "drsa_students", order=dict.fromkeys(subjects, ("bad", "medium", "good"))
    )
    model = rs.Dominance()
    for name, expected in answers["computed"]["approximations"].items():
        side, _, label = name.rpartition("_")
        rough = model.approximate(table, getattr(model, side)(table, label))
        assert {"lower": list(rough.lower.labels), "upper": list(rough.upper.labels)} == expected
    assert model.dependency(table) == answers["computed"]["quality"]
    with pytest.raises(rs.RoughSetsError, match="no known order"):
        model.dependency(worked("drsa_students")[0])


def test_files_bring_their_marks_and_directions(file):
    lers = rs.read_table(file("< a d >\n[ a d ]\nx y\n* n\nz y\n? y\n"))
    assert [list(rs.Incomplete().characteristic_set(lers, row)) for row in (0, 3)] == [
        [0, 1],
        [0, 1, 2, 3],
    ]
    with pytest.raises(rs.RoughSetsError, match="mark '-'"):
        rs.Incomplete().dependency(rs.read_table(file("< a d >\n[ a d ]\nx y\n- n\n")))
    isf = "**ATTRIBUTES\n+ price: (continuous)\n+ d: [bad, good]\n**PREFERENCES\nprice: cost\n"
    assert (
        rs.Dominance().dependency(
            rs.read_table(file(isf + "**EXAMPLES\n1, good\n2, good\n3, bad\n"))
        )
        == 1
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda: rs.VariablePrecision(0.5),
        lambda: rs.VariablePrecision(reducts="same"),
        lambda: rs.Incomplete("unknown"),
        lambda: rs.Neighborhood(-1),
        lambda: rs.Fuzzy(owa=0),
        lambda: rs.Fuzzy("max"),
        lambda: rs.Fuzzy().dependency({"a": [1]}),
        lambda: rs.Dominance(cost="b").dependency(rs.DecisionTable({"a": [1], "d": [1]})),
        lambda: rs.three_way_decisions(
            rs.DecisionTable({"a": [1], "d": [1]}), [0], accept=0.2, reject=0.5
        ),
    ],
)
def test_errors(make):
    with pytest.raises(rs.RoughSetsError):
        make()


def test_a_part_of_a_table_keeps_each_cells_own_mark(file):
    table = rs.read_table(file("< a d >\n[ a d ]\n* n\nx y\n? n\nz y\n")).take([1, 2, 3])
    assert table.column("a").missing_marks().tolist() == ["?"]
    assert list(rs.Incomplete().characteristic_set(table, 1)) == [1]
