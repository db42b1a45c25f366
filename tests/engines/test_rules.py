"""Rules are learned from, and applied to, tables that stay on an engine."""

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pytest

import roughsets as rs
from roughsets.engines import conditions
from tests.engines.test_sql import cases

pytestmark = pytest.mark.long


def renamed(cells):
    return cells.rename_columns(["x", "word", *cells.column_names[2:]])


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("concise", {}),
        ("scorecard", {"special": [-999.9]}),
        (
            "concise",
            {
                "model": rs.Dominance(nominal=["word", "flag"]),
                "attributes": ["x", "word", "select"],
            },
        ),
    ],
)
def test_rules_from_a_sample_have_the_counts_of_all_rows(lazy, method, options):
    cells = renamed(cases(3, 3, 6004, is_new=True))[4:]  # with gaps, but one spelling of each word
    numbers = np.unique(cells["class"], return_inverse=True)[1]
    cells = cells.set_column(5, "class", [np.array([2, 0, 0])[numbers] + 10])  # one class is rarer
    rules = rs.induce_rules(rs.LazyTable(lazy(cells), "class", sample_size=1500), method, **options)
    whole = rs.DecisionTable(cells, "class")
    assert len(rules) > 3
    assert rules.class_sizes == whole.classes
    assert list(rules) == list(rules.measured_on(whole))
    assert rules.predict_proba(cells)[:, 1].mean() == pytest.approx(1 / 3, abs=0.03)
    assert "counted on all 6,000" in rules.notes[-1]


def test_counting_takes_one_query(monkeypatch):
    table, queries = rs.LazyTable(pl.from_arrow(cases(0, 2)).lazy(), "class"), []
    fetch = conditions.fetch
    monkeypatch.setattr(conditions, "fetch", lambda frame: queries.append(frame) or fetch(frame))
    assert len(rs.induce_rules(table, "concise")) > len(queries) == 1


def test_the_rows_that_were_learned_from_cannot_certify():
    cells = renamed(cases(0, 2))
    rules = rs.induce_rules(rs.LazyTable(pl.from_arrow(cells).lazy(), "class"), "concise")
    with pytest.raises(rs.RoughSetsError, match="were learned from these rows"):
        rules.certified(cells)


def test_exact_rules_are_refused():
    with pytest.raises(rs.RoughSetsError, match="On an engine the methods are"):
        rs.induce_rules(rs.LazyTable(pl.from_arrow(cases(0, 2)).lazy(), "class"))


@pytest.fixture(scope="module")
def wary():
    rules = rs.induce_rules(rs.DecisionTable(renamed(cases(0, 3))), "concise")
    return rules.with_costs({"lo": 3, "mid's": 1, "hi": 2}, defer=0.4)


def test_apply_leaves_the_frame_on_its_engine(lazy, wary):
    new = renamed(cases(1, 3, 400, is_new=True))
    frame = lazy(new.append_column("id", [np.arange(400)]))
    scored = wary.apply(frame)
    assert type(scored) is type(frame)
    rows = nw.from_native(scored).lazy().collect(backend="pyarrow").sort("id")
    assert rows.columns[:8] == [*new.column_names, "id", "predicted"]
    assert rows["predicted"].to_list() == wary.decide(new).tolist()
    assert rows["predicted"].null_count() > 0


@pytest.mark.parametrize(
    "kind",
    [
        pl.from_arrow,
        lambda cells: cells,
        lambda c: c.to_pandas()[::-1][::-1].set_axis(range(800, 0, -2)),
    ],
)
def test_apply_in_memory(wary, kind):
    new = renamed(cases(1, 3, 400, is_new=True))
    frame = kind(new)
    scored = wary.apply(frame)
    assert type(scored) is type(frame)
    decisions = nw.from_native(scored)["predicted"].to_list()
    assert [None if pd.isna(each) else each for each in decisions] == wary.decide(new).tolist()
