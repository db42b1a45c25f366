"""From a file to an encoded table, beside pyarrow's reading alone."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import roughsets as rs
from benchmarks.harness import ROOT, heading, in_new_process, planted, row, seconds
from benchmarks.timing import best, peak_bytes


def as_dictionaries(path, names):
    types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
    blocks = pyarrow.csv.ReadOptions(block_size=max(2**20, 500 * len(names)))
    return pyarrow.csv.read_csv(
        path, blocks, convert_options=pyarrow.csv.ConvertOptions(column_types=types)
    )


def peak(path):
    rs.read_table(ROOT / "examples/golf.csv")
    return peak_bytes(partial(rs.read_table, path))


def run():
    heading("file", "size", "read_table", "pyarrow", "times as long", "peak memory / size")
    rng = np.random.default_rng(1)
    floats = rng.normal(size=(100, 100_000)).round(4), rng.integers(0, 2, 100)
    tall, wide = planted(1_000_000, 50), planted(200, 20_000)
    rs.read_table(ROOT / "examples/golf.csv")
    with tempfile.TemporaryDirectory() as folder:
        for (X, y), suffixes in (
            (tall, ("csv", "arff", "tab")),
            (wide, ("csv",)),
            (floats, ("csv",)),
        ):
            table = rs.DecisionTable.from_arrays(X, y)
            for suffix in suffixes:
                path = Path(folder, f"table.{suffix}")
                rs.write_table(table, path)
                ours, found = best(partial(rs.read_table, path))
                assert np.array_equal(found._codes, table._codes)
                theirs, _ = best(
                    partial(as_dictionaries, path.with_suffix(".csv"), [*table.conditions, "y"])
                )
                size, kind = path.stat().st_size, " floats" * (X.dtype.kind == "f")
                name = f"{len(X):,} × {X.shape[1]:,}{kind}, .{suffix}"
                memory = in_new_process(peak, path) / size
                row(
                    name,
                    f"{size / 1e6:.0f} MB",
                    seconds(ours),
                    seconds(theirs),
                    f"{ours / theirs:.2f}",
                    f"{memory:.1f}",
                )
