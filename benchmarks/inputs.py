"""From each kind of input to a table, beside the same library's own encoding or reading."""

import tempfile
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet

import roughsets as rs
from benchmarks.functions import ROWS
from benchmarks.harness import heading, row, seconds
from benchmarks.reading import as_dictionaries
from benchmarks.shapes import SYMBOLIC, arrays, frames
from benchmarks.timing import best, peak_bytes

_SECONDS = 0.5


def _factorized(frame):
    return [pd.factorize(column) for _, column in frame.items()]


def ways_in(X, y, folder):
    """Return, for each kind of input, our call and a baseline with its name."""
    made, csv, parquet = frames(X, y), f"{folder}/table.csv", f"{folder}/table.parquet"
    text, polars = made["pandas text"], made["Polars text"]
    polars.write_csv(csv)
    polars.write_parquet(parquet)
    ours = {name: partial(rs.DecisionTable, frame, symbolic="all") for name, frame in made.items()}
    read = partial(rs.read_table, symbolic="all")
    return {
        "integer arrays": (partial(rs.DecisionTable.from_arrays, X, y), X.max, "one pass"),
        "pandas text": (ours["pandas text"], partial(_factorized, text), "factorize"),
        "pandas categories": (
            ours["pandas categories"],
            partial(_factorized, made["pandas categories"]),
            "factorize",
        ),
        "Polars text": (ours["Polars text"], partial(polars.cast, pl.Categorical), "to categories"),
        "CSV": (partial(read, csv), partial(as_dictionaries, csv, polars.columns), "pyarrow"),
        "Parquet": (
            partial(read, parquet),
            partial(pyarrow.parquet.read_table, parquet),
            "pyarrow",
        ),
    }


def run():
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for shape, make in SYMBOLIC.items():
            n_rows = ROWS // 5 if shape == "wide" else ROWS
            tenth = ways_in(*arrays(make, n_rows // 10), folder)
            small = {name: best(call, _SECONDS)[0] for name, (call, _, _) in tenth.items()}
            X, y = arrays(make, n_rows)
            expected = np.unique(X[:, :3], axis=0)
            for name, (call, baseline, its_name) in ways_in(X, y, folder).items():
                peak, (elapsed, table) = peak_bytes(call), best(call, _SECONDS)
                assert (table._codes.shape, len(table.indiscernibility(table.conditions[:3]))) == (
                    X.T.shape,
                    len(expected),
                )
                ratio = elapsed / best(baseline, _SECONDS)[0]
                results.setdefault((name, its_name), {})[shape] = (
                    elapsed,
                    ratio,
                    elapsed / small[name],
                    peak,
                )
    heading(
        "input",
        "baseline",
        "median",
        "times the baseline",
        "wide",
        "times the baseline",
        "most growth",
        "most memory",
    )
    for names, by_shape in results.items():
        _, _, growth, peak = np.max(list(by_shape.values()), axis=0)
        wide, tall = by_shape.pop("wide"), np.median(list(by_shape.values()), axis=0)
        times = [cell for each in (tall, wide) for cell in (seconds(each[0]), f"{each[1]:.1f}")]
        row(*names, *times, f"{growth:.0f}×", f"{peak / 1e6:,.0f} MB")
