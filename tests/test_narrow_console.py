"""Results print on a console that lacks their symbols, and what is saved does not depend on it."""

import io
from contextlib import contextmanager, redirect_stdout

import pandas as pd
import pytest

import roughsets as rs
from roughsets.cli import main
from tests.plain import EXAMPLES

FRAME = pd.read_csv(EXAMPLES / "weather.csv", dtype=str)
FRAME.columns = ["天气", "température", "humidity", "windy", "玩"]
FRAME["玩"] = FRAME["玩"].map({"yes": "是", "no": "否"})
FRAME.index = [f"日{day}" for day in range(len(FRAME))]
TABLE = rs.DecisionTable(FRAME)

RESULTS = {
    "table": lambda: TABLE,
    "lazy table": lambda: rs.LazyTable(pytest.importorskip("polars").from_pandas(FRAME).lazy()),
    "objects": lambda: TABLE.positive_region(),
    "partition": lambda: TABLE.indiscernibility("天气"),
    "approximation": lambda: TABLE.approximate(TABLE.concept("是"), ["天气"]),
    "contradictions": lambda: TABLE.select(["天气"]).contradictions(),
    "uncertainty": lambda: rs.uncertainty(TABLE),
    "ranking": lambda: rs.rank(TABLE),
    "comparison": lambda: rs.compare(TABLE, ["天气"], ["humidity"]),
    "conflict": lambda: rs.compare(TABLE, ["天气"], ["humidity"]).conflicts[0],
    "conflicts": lambda: rs.scan_conflicts(TABLE),
    "counterexample": lambda: rs.refute("gamma1 > gamma2", "gain1 >= gain2"),
    "reduct": lambda: rs.find_reduct(TABLE),
    "shortest reduct": lambda: rs.shortest_reduct(TABLE),
    "model's reduct": lambda: rs.Fuzzy().find_reduct(TABLE),
    "bireduct": lambda: rs.bireduct_ensemble(TABLE, 1, 1).members[0],
    "function": lambda: rs.discernibility_function(TABLE),
    "matrix": lambda: rs.discernibility_matrix(TABLE),
    "selection": lambda: rs.select_attributes(TABLE, required=["天气"]),
    "significance": lambda: rs.significance(TABLE, rounds=19),
    "cuts": lambda: rs.Cuts({"温度": list(range(50))}),
    "rules": lambda: rs.induce_rules(TABLE),
    "explanation": lambda: rs.induce_rules(TABLE).explain(TABLE)[0],
    "report": lambda: rs.report(TABLE, time_limit=None),
}


@contextmanager
def console(encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with redirect_stdout(stream):
        yield stream


def printed(result, encoding="cp1252"):
    with console(encoding) as stream:
        print(result)
        assert stream.errors == "strict"
    return stream.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_prints_and_keeps_its_data(name):
    result = RESULTS[name]()
    with pytest.raises(UnicodeEncodeError):
        printed(result, "utf-8").encode("cp1252")
    assert printed(result).strip() in printed([result])
    for form in ("to_dict", "to_pandas"):
        if hasattr(result, form):
            with console("cp1252"):
                data = getattr(RESULTS[name](), form)()
            assert str(data) == str(getattr(result, form)())


def test_only_what_the_console_lacks_is_spelled_out():
    function = rs.discernibility_function(TABLE)
    assert printed(function).strip() == r"\u5929\u6c14 and windy and (température or humidity)"
    assert printed(function, "gbk").strip() == "天气 ∧ windy ∧ (température ∨ humidity)"


def test_columns_stay_aligned():
    lines = printed(rs.rank(TABLE)).splitlines()
    assert lines[0].split()[:2] == ["attributes", "gamma"]
    assert len(set(map(len, lines))) == 1


def test_the_report_is_the_same_on_any_console():
    with console("ascii"):
        page = rs.report(TABLE, time_limit=None).html
    assert "天气" in page
    assert "\\u5929" not in page


def test_the_command_line_spells_out_its_own_sentences_too():
    with console("cp1252") as stream:
        assert main(["discretize", str(EXAMPLES / "golf.csv"), "--method", "width"]) == 0
    assert b"gamma is now" in stream.buffer.getvalue()
