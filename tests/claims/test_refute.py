from itertools import product

import pytest

import roughsets as rs
from tests import plain

NEVER = "0 > 1"


def test_the_plain_enumeration_gives_partition_and_bell_numbers():
    assert [len(list(plain.contingency_tables(each))) for each in [(8,), (1,) * 8]] == [22, 4140]


def distinct(totals, tables):
    return {tuple(plain.precise_measures(table, totals).items()) for table in tables}


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("gain1 == gain2", lambda a, b: a["gain"] == b["gain"]),
        ("gain1 - gain2 >= 0", lambda a, b: a["gain"] >= b["gain"]),
        (
            "gamma1 == 0.2 or not -h_det2 < -2",
            lambda a, b: a["gamma"] * 5 == 10**40 or b["h_det"] <= 2 * 10**40,
        ),
        ("gain1 < entropy2 <= h_loc1", lambda a, b: a["gain"] < b["entropy"] <= a["h_loc"]),
        (
            "gain1 / entropy1 == gain_ratio2",
            lambda a, b: a["gain_ratio"] is not None and a["gain_ratio"] == b["gain_ratio"],
        ),
    ],
)
@pytest.mark.long
def test_cases_are_counted_as_a_plain_search_counts_them(claim, holds):
    cases = [
        holds(dict(first), dict(second))
        for n in range(1, 7)
        for totals in plain.integer_partitions(n)
        for first, second in product(distinct(totals, plain.contingency_tables(totals)), repeat=2)
    ]
    checked = rs.check_claim(claim, "1 > 0", 6)
    assert (checked.applicable, checked.cases + checked.skipped) == (sum(cases), len(cases))


def test_nested_cases_are_all_there():
    def splits(block):
        return plain.contingency_tables(block)

    cases = {
        (
            totals,
            *distinct(totals, [coarse]),
            *distinct(totals, [[b for part in parts for b in part]]),
        )
        for n in range(1, 6)
        for totals in plain.integer_partitions(n)
        for coarse in plain.contingency_tables(totals)
        for parts in product(*map(splits, coarse))
    }
    assert rs.check_claim("1 > 0", "1 > 0", 5, nested=True).cases == len(cases)


@pytest.mark.parametrize("nested", [False, True])
def test_a_witness_is_one_and_reads_back_whole(nested, tmp_path):
    premise = "h_loc1 > 2.5 and gamma1 == 1 and 0 < gamma2 < 1 and s_det2 > 0"
    found = rs.refute(premise, NEVER, classes=3, nested=nested)
    rs.write_table(found.table, tmp_path / "witness.csv")
    table = rs.read_table(tmp_path / "witness.csv")
    assert (table, len(table), len(table.classes)) == (found.table, 6, 3)
    first, second = (rs.uncertainty(table, each) for each in (found.first, found.second))
    assert (first.h_loc > 2.5, first.gamma, 0 < second.gamma < 1, second.s_det > 0) == (
        True,
        1,
        True,
        True,
    )
    assert set(found.second) <= set(found.first) or not nested


def test_equality_is_exact():
    assert (
        rs.refute("1 > 0", "0.1 + 0.2 == 0.3 and h_loc1 == entropy1 + conditional_entropy1") is None
    )
    assert rs.refute("gain1 == gain2", "gain1 + 1e-60 > gain2") is None
    assert rs.refute("gain1 == gain2", "gain1 + 1e-60 <= gain2") is not None
    assert rs.refute("gain1 × 2 ≥ 2 − 0", "gain1 ≥ 1", 5) is None


def test_undefined_cases_are_skipped():
    assert len(rs.refute("gain_ratio1 >= 0", NEVER).table) == 2
    with pytest.warns(UserWarning, match="Vacuous"):
        assert rs.refute("1 / (gamma1 - gamma1) > 0 or 1 > 0", NEVER, 4) is None


@pytest.mark.parametrize(
    ("claim", "pointed_at"),
    [
        ("__import__('os').system('x') > 0", "__import__('os').system('x')"),
        ("gain1.real > 0", "gain1.real"),
        ("gain1 ** 99 > 0", "gain1 ** 99"),
        ("(n**8) ** 8 > 0", "(n**8) ** 8"),
        ("n ^ 2 > 0", "n ^ 2"),
        ("lower(P, X) <= X", "P"),
        ("lowr(X, P) <= X", "lowr"),
        ("lower(X) <= X", "lower(X)"),
        ("P <= X", "X"),
        ("x > 0", "x"),
        ("blocks(P, gain(P)) > 0", "gain"),
        ("keeps(P, 'positiv')", "'positiv'"),
        ("gain > 0", "gain"),
        ("'é' > gian1", "'é'"),
        ("gain1 > 0 and gain2", "gain2"),
        ("(gain1 > 0) + 1 > 0", "gain1 > 0"),
        ("gain1 in gain2", "gain1 in gain2"),
        ("gain1 = gain2", "="),
        ("gain1 > 1e999999999", "1e999999999"),
        ("gain1 > True", "True"),
    ],
)
def test_anything_else_is_pointed_at(claim, pointed_at):
    with pytest.raises(rs.RoughSetsError) as raised:
        rs.refute(claim, NEVER)
    _, text, marks = str(raised.value).split("\n")
    assert text[marks.index("^") : len(marks)] == pointed_at


@pytest.mark.parametrize(
    "claim", ["", "(" * 190 + ")" * 190, "-" * 399 + "n > 0", "a" * 9999, "\0", None, "\ud800"]
)
def test_nonsense_is_refused(claim):
    with pytest.raises(rs.RoughSetsError):
        rs.refute(claim, NEVER)


def test_an_impossible_premise_does_not_look_like_a_theorem():
    assert rs.check_claim("gamma1 < gamma2", "gain1 > 7", 4, nested=True).verdict == "vacuous"
    assert rs.check_claim("gamma1 > gamma2", "gain1 > gain2", 4, nested=True).verdict == "open"
    with pytest.warns(UserWarning, match="held in no case"):
        assert rs.refute("entropy1 > 3", NEVER, 4) is None


def test_a_search_that_runs_out_of_time_says_so():
    with pytest.warns(UserWarning, match="time limit"):
        assert rs.refute("gain1 >= 0", max_objects=20, nested=True, time_limit=0) is None


def test_a_function_is_refuted_on_a_table_that_cannot_shrink():
    def is_shortest(table):
        return len(rs.find_reduct(table)) == len(rs.shortest_reduct(table))

    table = rs.refute(is_shortest).table
    assert not is_shortest(table)
    for left_out in range(len(table)):
        assert is_shortest(table.take([i for i in range(len(table)) if i != left_out]))
    assert len(rs.refute(lambda table: len(table) < 40).table) == 40
    with pytest.raises(rs.RoughSetsError, match="True, False"):
        rs.refute(len)


@pytest.mark.long
def test_a_function_also_meets_gaps_measurements_and_ordered_classes():
    gaps, near, order = rs.Incomplete("any"), rs.Neighborhood(0.3), rs.Dominance()
    found = rs.refute(lambda t: gaps.dependency(t, t.conditions[:-1]) <= gaps.dependency(t)).table
    assert (len(found), None in found._columns()[0].decoded().tolist()) == (3, True)
    found = rs.refute(lambda t: near.dependency(t) == rs.Neighborhood(0.01).dependency(t)).table
    assert near.dependency(found) < rs.Neighborhood(0.01).dependency(found)
    # Dominance refuses symbols without an order, and those tables are skipped.
    assert len(rs.refute(lambda t: order.dependency(t) > 0).table) == 2


def test_a_function_that_is_refused_on_every_table_raises():
    with pytest.raises(rs.RoughSetsError, match="no attribute 'z'"):
        rs.refute(lambda table: bool(table.positive_region(["z"])), max_objects=2)
