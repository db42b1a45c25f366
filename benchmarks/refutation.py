"""Proving claims, measuring by a formula, and exhausting all small tables beside a plain loop."""

import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from statistics import median

import numpy as np

import roughsets as rs
from benchmarks.harness import ROOT, heading, in_new_process, race, row, seconds
from benchmarks.timing import best
from proofs.catalogue import classical
from proofs.models import CHAPTERS, chapter
from proofs.statements import Statement
from tests import plain

_NOISE = 1e-9
#: True claims, so that no search stops early: as text, and as the plain loop tests them.
CLAIMS = {
    ("gain1 > gain2 and s_loc1 < s_loc2", "entropy1 > entropy2"): lambda a, b: (
        a["gain"] > b["gain"] + _NOISE
        and a["s_loc"] < b["s_loc"] - _NOISE
        and a["entropy"] <= b["entropy"]
    ),
    ("gamma1 > gamma2 and s_loc1 < s_loc2", "entropy1 - entropy2 > gain1 - gain2"): lambda a, b: (
        a["gamma"] > b["gamma"]
        and a["s_loc"] < b["s_loc"] - _NOISE
        and a["entropy"] - b["entropy"] <= a["gain"] - b["gain"]
    ),
}


def plain_search(refutes):
    """Measure each contingency table once, in floats, and try every pair. Return their number."""
    pairs = 0
    for totals in (each for n in range(1, 9) for each in plain.integer_partitions(n)):
        measured = [plain.measures(table, totals) for table in plain.contingency_tables(totals)]
        assert not any(refutes(first, second) for first in measured for second in measured)
        pairs += len(measured) ** 2
    return pairs


def cold(claim, max_objects, nested=False):
    """Time one search with nothing remembered from another."""
    check_claim = rs.check_claim
    started = time.perf_counter()
    checked = check_claim(*claim, max_objects, nested=nested, time_limit=None)
    assert checked.counterexample is None
    return time.perf_counter() - started, checked.cases + checked.skipped


def verdicts():
    """Time `prove` on the catalogue, once the kernels and libraries are loaded."""
    rs.prove('core("pairs") == core()')
    rs.prove("gain(P) >= 0 and lower(X, P) <= X")
    times = defaultdict(list)
    large = Statement("", None, "entropy(P) <= 6")
    for each in [*classical(), large, *(each for model in CHAPTERS for each in chapter(model))]:
        started = time.perf_counter()
        verdict = rs.prove(each.claim, each.given, define=each.definitions).verdict
        times[verdict + ", other models" * bool(each.definitions)].append(
            time.perf_counter() - started
        )
    heading("verdict of prove", "claims", "median", "longest")
    for verdict, each in times.items():
        row(verdict, str(len(each)), seconds(median(each)), seconds(max(each)))


def formulas():
    """Time a measure that is a formula, beside Gain."""
    liang = rs.Measure("(cells(P, x**2) - blocks(P, x**2)) / n**2", name="liang")
    jobs = {
        "measuring": lambda table, by: by(table, table.conditions[:4]),
        "rank": lambda table, by: rs.rank(table, by=by),
        "find_reduct": lambda table, by: rs.find_reduct(table, by=by),
    }
    heading("job", "formula", "Gain", "ratio")
    for shape in (1_000_000, 30), (200, 10_000):
        X = np.random.default_rng(0).integers(0, 4, shape, np.uint8)
        table = rs.DecisionTable.from_arrays(X, X[:, :5].sum(axis=1) // 3)
        for name, job in jobs.items():
            ours, gain = (best(partial(job, table, by))[0] for by in (liang, rs.MEASURES["gain"]))
            title = f"{name}, {shape[0]:,} × {shape[1]:,}"
            row(title, seconds(ours), seconds(gain), f"{ours / gain:.2f}")


def run():
    verdicts()
    formulas()
    heading(
        "conclusion, up to 8 objects",
        "refute",
        "plain loop",
        "ratio",
        "pairs a second: refute",
        "plain",
    )
    for claim, refutes in CLAIMS.items():
        ours = min(in_new_process(cold, claim, 8)[0] for _ in range(5))
        theirs, pairs = best(partial(plain_search, refutes))
        row(f"`{claim[1]}`", *race(ours, theirs), f"{pairs / ours:.1e}", f"{pairs / theirs:.1e}")
    print(f"\nThere are {pairs:,} pairs of contingency tables.")
    heading("search", "distinct cases", "time")
    for max_objects, nested in (8, False), (11, False), (11, True), (13, False):
        elapsed, cases = in_new_process(cold, claim, max_objects, nested)
        row(f"up to {max_objects} objects" + ", nested" * nested, f"{cases:,}", seconds(elapsed))
    command = [sys.executable, "-m", "proofs"]
    row(
        "`python -m proofs`",
        "",
        seconds(best(partial(subprocess.check_output, command, cwd=ROOT))[0]),
    )
