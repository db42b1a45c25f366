"""The selector on arrays of floats, against praznik's JMI. That needs Rscript with praznik."""

import shutil
import subprocess
import tempfile
from functools import partial

import numpy as np

import roughsets as rs
from benchmarks.harness import ROOT, heading, race, row, seconds
from benchmarks.timing import best, peak_bytes

SHAPES = (120_000, 80), (200, 20_000), (1_000_000, 30), (4_000, 1_200)


def praznik(X, y):
    with tempfile.NamedTemporaryFile() as cells:
        np.column_stack([y, X]).T.tofile(cells.name)
        script = ROOT / "benchmarks" / "peers" / "praznik.R"
        command = ["Rscript", script, cells.name, str(len(X)), str(X.shape[1] + 1)]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def run():
    if not shutil.which("Rscript"):
        print("Skipped: this needs Rscript with praznik, such as conda-forge's r-praznik.")
        return
    heading("shape", "causes", "k=16", "praznik", "ratio", "default", "memory / input")
    for n_rows, n_columns in SHAPES:
        for n_causes in 5, 20:
            rng = np.random.default_rng(0)
            X = rng.normal(size=(n_rows, n_columns))
            y = X[:, :n_causes].sum(axis=1) + rng.normal(size=n_rows) > 0
            fits = [partial(rs.ReductSelector(k).fit, X, y) for k in (16, None)]
            sixteen, default = (best(fit)[0] for fit in fits)
            memory = max(map(peak_bytes, fits)) / X.nbytes
            shape = f"{n_rows:,} × {n_columns:,}"
            row(shape, n_causes, *race(sixteen, praznik(X, y)), seconds(default), f"{memory:.2f}")
