import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import roughsets as rs

CELLS = {
    "word": ["None", "NA", None, "?", "", "None"],
    "code": [1, 2, None, 2, 1, 1],
    "flag": [True, False, True, None, True, False],
    "size": [0.5, float("nan"), 2.5, -0.0, 0.0, None],
    "day": [datetime.date(2020, 1, 1 + day % 2) for day in range(6)],
    "d": list("ababab"),
}


@pytest.mark.parametrize(
    "make", [dict, pd.DataFrame, pl.DataFrame, pa.table, lambda c: pd.DataFrame(c).convert_dtypes()]
)
def test_every_library_gives_the_same_table(make):
    table = rs.DecisionTable(make(CELLS))
    assert [table.column(name).texts("-").tolist() for name in table.conditions[:4]] == [
        ["None", "NA", "-", "-", "-", "None"],
        ["1", "2", "-", "2", "1", "1"],
        ["True", "False", "True", "-", "True", "False"],
        ["0.5", "-", "2.5", "0.0", "0.0", "-"],
    ]
    assert (table.continuous, table.to_dict()["missing"]) == (("size",), 7)
    assert "7 missing cells" in table.notes[0]
    assert table == rs.DecisionTable(table.to_pandas()) == pickle.loads(pickle.dumps(table))


@pytest.mark.parametrize(
    ("values", "continuous"),
    [
        ([0.5, 1.5] * 7, False),
        ([0.5, 1.5, 2.5] * 4, True),
        ([*range(13), 0], False),
        ([*range(14), 0], True),
        ([0, 100, 200, 300, 400] * 2, False),
        ([0, 100, 200, 300, 400, 500] * 2, True),
        ([1.0, 2.0, 3.0, None] * 2, False),
        (["1.5", "2.5", "3.5", "1.5"], True),
        (["20", "31", "42", "53", "64", "75", "?", "20"], True),
        ([str(n) for n in range(50)] * 2, False),
    ],
)
def test_the_rule_for_continuous_columns(values, continuous):
    assert bool(rs.InformationSystem({"x": values}).continuous) == continuous


def test_symbols_only_functions_name_both_ways_out():
    cells = {"x": [0.5, 1.5, 2.5], "d": list("aab")}
    for function in (
        rs.uncertainty,
        rs.rank,
        rs.core,
        rs.find_reduct,
        rs.all_reducts,
    ):
        with pytest.raises(rs.RoughSetsError, match=r"'x' is continuous.*discretize.*symbolic="):
            function(rs.DecisionTable(cells))
    assert rs.uncertainty(rs.DecisionTable(cells, symbolic=["x"])).gamma == 1


@pytest.mark.parametrize(
    ("column", "first", "set_aside"),
    [
        ({"name": list("abcdefghii")}, False, True),
        ({"name": list("abcdefghhh")}, False, False),
        ({"customer_id": [9, 3, 5, 1, 7, 2, 8, 4, 6, 0]}, False, True),
        ({"PassengerId": [9, 3, 5, 1, 7, 2, 8, 4, 6, 0]}, False, True),
        ({"acid": [9, 3, 5, 1, 7, 2, 8, 4, 6, 20]}, True, False),
        ({"n": [9, 3, 5, 1, 7, 2, 8, 4, 6, 0]}, True, True),
        ({"n": [*range(1, 11)]}, True, True),
        ({"n": [*range(1, 11)]}, False, False),
        ({"Order Number": [*range(10, 110, 10)]}, False, True),
        ({"price_index": [*range(10, 110, 10)]}, False, False),
        ({"copy_number": [*range(10, 110, 10)]}, False, False),
        ({"n": [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]}, True, False),
        ({"n": [1, None, 3, 4, 5, 6, 7, 8, 9, 10]}, True, True),
        ({"n": [1, 2, 3, 4, 5, 6, 7, 8, 9, 1]}, True, False),
    ],
)
def test_identifiers(column, first, set_aside):
    other = {"a": list("xy") * 5}
    cells = (column | other if first else other | column) | {"d": list("pq") * 5}
    table, (name,) = rs.DecisionTable(cells), column
    assert (name in table.set_aside, name in table.conditions) == (set_aside, not set_aside)
    if set_aside:
        assert table.concept("p").labels == tuple(column[name][::2])
        assert name in table.notes[0]
        assert name in rs.DecisionTable(cells, symbolic=[name]).conditions
        assert rs.DecisionTable(column | {"d": cells["d"]}).conditions == (name,)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "i4", "i8", "u8", ">i4", "f4", "O"])
@pytest.mark.parametrize("order", "CF")
def test_arrays_keep_their_values(dtype, order):
    rng = np.random.default_rng(0)
    X = rng.choice([0, 1, 5, 127], (200, 70)).astype(dtype, order=order)
    if np.dtype(dtype).kind in "iu":
        limits = np.iinfo(dtype)
        X[:2, 3] = (limits.min, limits.max)
        X[:, 4] = limits.max
        X[:2, 5] = (limits.max, limits.max - 1)
    table = rs.DecisionTable.from_arrays(X, rng.integers(0, 2, 200))
    assert [table.column(name).decoded().tolist() for name in table.conditions] == X.T.tolist()
    assert (table.continuous, table._codes.dtype.itemsize) == ((), 1)


def test_options():
    cells = {
        "size": ["L", "S", "M", "n/a"],
        "age": [1, 2, 3, -9],
        "junk": [[1]] * 4,
        "d": list("aabb"),
    }
    table = rs.DecisionTable(
        cells,
        ignore="junk",
        missing=["n/a", -9],
        order={"size": ["S", "M", "L", "XL"]},
        continuous=["age"],
    )
    assert table.column("size").domain.values.tolist() == ["S", "M", "L"]
    assert table.column("size").texts("?").tolist() == ["L", "S", "M", "?"]
    assert (table.conditions, table.continuous, table.to_dict()["missing"]) == (
        ("size", "age"),
        ("age",),
        2,
    )


def test_ordered_categories_keep_their_order():
    size = pd.Categorical(["L", "S", "S"], ["S", "M", "L"], ordered=True)
    frames = (
        pd.DataFrame({"size": size}),
        pl.DataFrame({"size": list(size)}, {"size": pl.Enum(list("SML"))}),
    )
    for frame in frames:
        assert rs.InformationSystem(frame).column("size").domain.values.tolist() == ["S", "L"]


def test_whole_numbers_that_repeat_are_classes():
    assert len(rs.DecisionTable({"a": [0, 1] * 200, "d": [*range(0, 400, 10)] * 10}).classes) == 40


def test_numbers_that_floats_would_merge_stay_apart():
    for values in ([2**60, 2**60 + 1, None], [2**70, 2**70 + 1, 0.5]):
        assert len(rs.InformationSystem({"a": values}, symbolic="all").indiscernibility()) == 3


def test_the_table_does_not_follow_changes_to_its_input():
    X = np.array([[0], [1]], np.uint8, order="F")
    table = rs.DecisionTable.from_arrays(X, [0, 1])
    X[:] = 0
    assert len(table.positive_region()) == 2


AB = {"a": ["x", "y"], "d": ["p", "q"]}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rs.DecisionTable({}), "no columns"),
        (lambda: rs.DecisionTable({"a": [], "d": []}), "no rows"),
        (lambda: rs.DecisionTable(pd.DataFrame({"a": [], "d": []}, dtype=int)), "no rows"),
        (lambda: rs.DecisionTable({"a": [1], "d": [1, 2]}), "differ in length"),
        (lambda: rs.DecisionTable({"a": "xy", "d": [1, 2]}), "'a' must be a list"),
        (lambda: rs.DecisionTable({"a": [[1], [2]], "d": [1, 2]}), "'a' holds lists"),
        (lambda: rs.DecisionTable(pl.DataFrame({"a": [[1], [2]], "d": [1, 2]})), "'a' holds lists"),
        (lambda: rs.DecisionTable(pd.DataFrame([[1, 2, 3]], columns=list("aad"))), "named 'a'"),
        (lambda: rs.DecisionTable(pa.table([[1], [2]], list("aa"))), "same name"),
        (lambda: rs.DecisionTable(np.zeros((2, 2))), "from_arrays"),
        (lambda: rs.DecisionTable(AB, "z"), "no column 'z'"),
        (lambda: rs.DecisionTable(AB, symbolc=["a"]), "Did you mean 'symbolic'"),
        (lambda: rs.DecisionTable(AB, continuous=["a"]), "holds 'x', 'y'"),
        (lambda: rs.DecisionTable(AB, order={"a": ["x"]}), "lacks 'y'"),
        (lambda: rs.DecisionTable(AB, objects=["one"]), "1 labels for 2"),
        (lambda: rs.DecisionTable({"a": [1], "d": [None]}), "missing in every row"),
        (
            lambda: rs.DecisionTable({"x": [1, 2, 3, 4], "d": [70.9, 79.2, 81.3, 62.5]}),
            "continuous.*Bin",
        ),
        (lambda: rs.DecisionTable({"x": [1] * 5, "name": list("abcde")}), "differs in every row"),
        (lambda: rs.DecisionTable.from_arrays([1, 2], [1, 2]), "rows by columns"),
        (lambda: rs.DecisionTable.from_arrays([[1], [2]], [1]), "2 rows and y has 1"),
        (lambda: rs.DecisionTable.from_arrays(np.zeros((0, 2), int), []), "no rows"),
        (lambda: rs.DecisionTable(AB).concept("r"), "no decision class 'r'"),
        (lambda: rs.DecisionTable(AB).approximate("p"), "concept"),
        (lambda: rs.uncertainty(rs.DecisionTable(AB), ["d"]), "is the decision"),
        (lambda: rs.uncertainty(rs.InformationSystem(AB)), "needs a DecisionTable"),
    ],
)
def test_errors_name_the_cause(make, message):
    with pytest.raises(rs.RoughSetsError, match=message):
        make()


def test_marks_and_words_among_measurements_in_a_frame():
    cells = {"t": ["36.5", "37.2", "38.1", "-", "NA", "39.4"], "d": list("aabbab")}
    table = rs.DecisionTable(cells)
    assert (table.continuous, table.to_dict()["missing"]) == (("t",), 2)
    cells["t"][4] = "high"
    with pytest.raises(rs.RoughSetsError, match="'t' holds numbers, but also 'high'"):
        rs.DecisionTable(cells)
    assert len(rs.DecisionTable(cells, symbolic=["t"]).indiscernibility()) == 6


@pytest.mark.parametrize(
    "column",
    [
        pl.Series([1000, 1001, None, 1000], dtype=pl.Object),
        pl.Series([1000, 1001, None, 1000], dtype=pl.Int128),
        pa.array([1000, 1001, None, 1000]),
        np.ma.masked_equal([1000, 1001, -9, 1000], -9),
    ],
    ids=["objects", "wide integers", "one Arrow array", "masked"],
)
def test_rarer_kinds_of_column(column):
    assert rs.InformationSystem({"a": column}).column("a").decoded().tolist() == [
        1000,
        1001,
        None,
        1000,
    ]


def test_masked_arrays_and_ordered_arrow_numbers():
    table = rs.DecisionTable.from_arrays(np.ma.masked_equal([[1], [-9], [2]], -9), [0, 1, 0])
    assert table.to_dict()["missing"] == 1
    frame = pd.DataFrame({"x": pd.Categorical([0.5, 1.0, 2.0], [2.0, 1.0, 0.5], ordered=True)})
    assert rs.InformationSystem(pa.table(frame)).column("x").domain.values.tolist() == [2, 1, 0.5]
