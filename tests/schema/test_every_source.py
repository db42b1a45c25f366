"""The same cells give the same table and the same predictions, wherever they come from."""

import datetime
import json

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import roughsets as rs

START = datetime.datetime(2020, 1, 1)
#: For each kind of column, how to make a cell of a whole number.
KINDS = {
    "word": lambda k: ["red", "blue", "None", "a, b"][k % 4],
    "flag": lambda k: k % 2 == 0,
    "score": lambda k: k % 9,
    "dose": lambda k: 10 * 2 ** (k % 4),
    "count": lambda k: 7 * k,
    "float": lambda k: k / 8 - 3,
    "code": lambda k: f"{k % 5:03}",
    "amount": lambda k: f"${k * 99.5:,.2f}",
    "percent": lambda k: f"{k / 2}%",
    "marked": lambda k: str(k / 4) if k % 7 else "n/a",
    "comma": lambda k: f"{k},5",
    "date": lambda k: START.date() + datetime.timedelta(3 * k),
    "month": lambda k: datetime.date(2020, 1 + k % 3, 1),
    "time": lambda k: START + datetime.timedelta(hours=7 * k),
    "written date": lambda k: f"{START + datetime.timedelta(13 + 31 * (k % 9)):%d/%m/%Y}",
    "duration": lambda k: datetime.timedelta(minutes=95 * k),
}


def random_cells(rng, kinds, n):
    numbers = {kind: rng.integers(0, 60, n) for kind in kinds}
    cells = {
        kind: [None if rng.random() < 0.1 else KINDS[kind](k) for k in numbers[kind].tolist()]
        for kind in kinds
    }
    decisions = [f"c{each}" for each in sum(k // 30 for k in numbers.values()) % 3]
    return pa.table({"row": range(1, n + 1), **cells, "d": decisions})


def as_xlsx(table, path):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        sheet, elapsed = book.add_worksheet(), book.add_format({"num_format": "[h]:mm:ss"})
        for position, (name, cells) in enumerate(table.to_pydict().items()):
            sheet.write(0, position, name)
            sheet.write_column(1, position, cells, elapsed if name == "duration" else None)


def sources(table, folder):
    """Return the cells as files and as frames, each by its own library."""
    table.to_pandas().to_csv(folder / "pandas.csv", index=False)
    duckdb.from_arrow(table).to_csv(str(folder / "duckdb.csv"))
    pq.write_table(table, folder / "table.parquet")
    as_xlsx(table, folder / "table.xlsx")
    files = [folder / name for name in ("pandas.csv", "duckdb.csv", "table.parquet", "table.xlsx")]
    relation = duckdb.from_arrow(table)
    frames = [table, table.to_pandas(), pl.from_arrow(table), table.to_pydict(), relation.df()]
    return files, [*frames, table.to_pandas(types_mapper=pd.ArrowDtype)]


def by_row(table):
    cells = table.to_pandas().map(lambda cell: "" if pd.isna(cell) else str(cell).lower())
    return cells.sort_index().to_dict("list"), table.continuous, table.set_aside


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.long
def test_every_source_in_any_order_of_rows(seed, tmp_path, run):
    rng = np.random.default_rng(seed)
    kinds = [*KINDS][seed % 4 :: 4] + rng.choice([*KINDS], 2).tolist()
    cells, new = random_cells(rng, kinds, 60), random_cells(rng, kinds, 25)
    reference = rs.DecisionTable(cells)
    rules = rs.induce_rules(reference, "modlem", kind="majority")
    expected, cuts = rules.predict(new).tolist(), rs.find_cuts(reference, "caim")

    files, frames = sources(cells.take(rng.permutation(60)), tmp_path)
    for table in [*map(rs.read_table, files), *map(rs.DecisionTable, frames)]:
        assert by_row(table) == by_row(reference)
        assert rs.induce_rules(table, "modlem", kind="majority").predict(new).tolist() == expected
    for lazy in map(rs.LazyTable, (duckdb.from_arrow(frames[0]), frames[2].lazy())):
        assert lazy.to_dict() | {"notes": []} == {
            key: reference.to_dict()[key] for key in lazy.to_dict()
        } | {"notes": []}
        assert rs.find_cuts(lazy, "caim") == cuts
        assert rs.rank(cuts.apply(lazy)).to_dict() == rs.rank(cuts.apply(reference)).to_dict()
    measured = json.loads(
        run("measure", files[0], "--engine", "duckdb", "--each", "--discretize", "caim", "--json")[
            1
        ]
    )
    assert measured == rs.rank(cuts.apply(reference)).to_dict()

    order = rng.permutation(25)
    files, frames = sources(new.take(order), tmp_path)
    rules.save(tmp_path / "rules.json")
    for rows in [*files, *frames]:
        assert rs.RuleSet.load(tmp_path / "rules.json").predict(rows).tolist() == [
            expected[i] for i in order
        ]
        for name in cuts:
            assert list(cuts.apply(rows).column(name).texts("?")) == list(
                cuts.apply(new).column(name).texts("?")[order]
            )
    assert [rules.predict(new.slice(i, 1))[0] for i in range(25)] == expected


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "arff", "tab"])
def test_what_is_written_keeps_its_meaning(suffix, tmp_path):
    cells = random_cells(np.random.default_rng(0), KINDS, 60)
    zoned = cells["time"].cast(pa.timestamp("us", "UTC"))
    table = rs.DecisionTable(cells.add_column(1, "zoned", zoned))
    rs.write_table(table, tmp_path / f"t.{suffix}")
    back = rs.read_table(tmp_path / f"t.{suffix}")
    assert back == table
    assert [back.schema[name][:2] for name in back.conditions] == [
        table.schema[name][:2] for name in table.conditions
    ]
