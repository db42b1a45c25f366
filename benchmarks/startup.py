"""Whole commands on a small table, where starting up is all the work."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from sklearn.datasets import load_breast_cancer

from benchmarks.harness import heading, row, seconds

YARDSTICK = """
import sys, pandas, sklearn.ensemble
frame = pandas.read_csv(sys.argv[1])
sklearn.ensemble.RandomForestClassifier().fit(frame.iloc[:, :-1], frame.iloc[:, -1])
"""
ROUNDS = 3


def timed(command, cache):
    started = time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "ROUGHSETS_COMPILE": ""}
    subprocess.run(command, capture_output=True, check=True, env=environment)
    return time.perf_counter() - started


def first_and_later(command, yardstick):
    with tempfile.TemporaryDirectory() as cache:  # in turns, as the machine's load varies
        return [timed(each, cache) for each in (yardstick, command, command)]


def run():
    program = Path(sys.executable).with_name("roughsets")
    heading("569 × 30", "the yardstick", "first use", "ratio", "second use", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        load_breast_cancer(as_frame=True).frame.to_csv(path := Path(folder, "t.csv"), index=False)
        yardstick = [sys.executable, "-c", YARDSTICK, path]
        for name, *more in ["select"], ["rules"], ["reduct"], ["report", "-o", f"{path}.html"]:
            runs = [first_and_later([program, name, path, *more], yardstick) for _ in range(ROUNDS)]
            theirs, first, later = map(median, zip(*runs, strict=True))
            ratios = f"{first / theirs:.1f}", f"{later / theirs:.1f}"
            row(f"`{name}`", seconds(theirs), seconds(first), ratios[0], seconds(later), ratios[1])
