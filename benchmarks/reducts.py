"""From arrays to a reduct, and the positive region."""

from functools import partial

import duckdb
import numpy as np
import pyarrow as pa
from sklearn.feature_selection import mutual_info_classif

import roughsets as rs
from benchmarks.harness import (
    corpus_tables,
    graded,
    heading,
    in_new_process,
    peer,
    planted,
    race,
    row,
    seconds,
)
from benchmarks.timing import best, peak_bytes


def reduct(X, y):
    return rs.find_reduct(rs.DecisionTable.from_arrays(X, y))


def bytes_a_cell(n_rows, n_columns, parity):
    reduct(*planted(5000, 20))
    X, y = planted(n_rows, n_columns, parity)
    return peak_bytes(lambda: reduct(X, y)) / X.size


def against_scikit_rough(name, X, y, *more):
    reduct(X, y)
    (ours, found), (theirs, length) = best(lambda: reduct(X, y)), peer("scikit_rough", X=X, y=y)
    row(name, *race(ours, theirs), f"{len(found)}, {length}", *more)


def against_duckdb(name, X, y):
    table, database = rs.DecisionTable.from_arrays(X, y), duckdb.connect()
    columns = np.column_stack([X, y]).T.astype(np.uint8, order="C")
    database.from_arrow(pa.table(list(columns), [*table.conditions, "y"])).create("t")
    keys = ",".join(table.conditions)
    query = f"SELECT sum(n) FROM (SELECT count(*) n FROM t GROUP BY {keys} HAVING min(y) = max(y))"
    ours, size = best(lambda: len(table.positive_region()))
    theirs, their_size = best(lambda: database.sql(query).fetchall()[0][0])
    assert size == their_size
    row(name, *race(ours, theirs))


def run():
    columns = "table", "roughsets", "scikit-rough", "ratio", "lengths"
    heading(*columns, "one pass", "peak bytes a cell")
    for shape in (100_000, 50), (1_000_000, 50), (200, 20_000):
        for parity in False, True:
            X, y = planted(*shape, parity)
            name = f"{shape[0]:,} × {shape[1]:,}" + ", parity" * parity
            memory = in_new_process(bytes_a_cell, *shape, parity)
            against_scikit_rough(name, X, y, seconds(best(X.max)[0]), f"{memory:.1f}")
    heading(*columns)
    for shape in (120_000, 40), (300, 15_000):
        against_scikit_rough(f"{shape[0]:,} × {shape[1]:,}, graded", *graded(*shape))
    for name, path in corpus_tables().items():
        if name in ("zoo", "mushroom", "chess", "splice"):
            table = rs.read_table(path)
            against_scikit_rough(
                name,
                table._codes.T.astype(np.int64, order="C"),
                table._class_blocks.keys.astype(np.int64),
            )

    heading("positive region", "roughsets", "DuckDB", "ratio")
    against_duckdb("1,000,000 × 10", *planted(1_000_000, 10))
    against_duckdb("1,000,000 × 12, graded", *graded(1_000_000, 12, n_values=3))

    heading("rank of single attributes", "roughsets", "mutual_info_classif", "ratio")
    for shape in (100_000, 50), (200, 20_000):
        X, y = planted(*shape)
        ours, ranking = best(lambda X=X, y=y: rs.rank(rs.DecisionTable.from_arrays(X, y)))
        theirs, nats = best(partial(mutual_info_classif, X, y, discrete_features=True))
        assert np.allclose([each.gain for each in ranking], np.sort(nats)[::-1] / np.log(2))
        row(f"{shape[0]:,} × {shape[1]:,}", *race(ours, theirs))
