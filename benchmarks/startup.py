"""Whole commands on a small table, where starting up is all the work; and large reports."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from sklearn.datasets import load_breast_cancer

import roughsets as rs
from benchmarks.concise import three_rules
from benchmarks.harness import gaussian, heading, row, seconds
from benchmarks.timing import best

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


def large_reports():
    X, y = gaussian(200_000)
    rs.report(rs.DecisionTable.from_arrays(X[:30_000], y[:30_000]))  # compile first
    heading("200,000 × 20", "report")
    for name, arrays in {"a sum of five": (X, y), "three rules": three_rules(200_000)}.items():
        elapsed, _ = best(
            lambda arrays=arrays: rs.report(rs.DecisionTable.from_arrays(*arrays)).html
        )
        row(name, seconds(elapsed))


def run():
    large_reports()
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
