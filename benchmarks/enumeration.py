"""All reducts, and the shortest."""

from functools import partial

import numpy as np

import roughsets as rs
from benchmarks.harness import corpus_tables, heading, peer, race, row, seconds
from benchmarks.timing import best


def listed(X, y, kind):
    return list(rs.all_reducts(rs.DecisionTable.from_arrays(X, y), kind))


def run():
    real = {name: rs.read_table(path) for name, path in corpus_tables().items()}
    rng = np.random.default_rng(0)
    arrays = {f"random {n:,} × 20": rng.integers(0, 4, (n, 20)) for n in (2000, 100_000)}
    arrays["random 3,000 × 20, five values"] = rng.integers(0, 5, (3000, 20))
    for name in ("lymphography", "soybean", "chess", "mushroom") if real else ():
        arrays[name] = np.unique(real[name]._codes.T, axis=0).astype(
            np.int64
        )  # keys need distinct rows
    listed(np.eye(3, dtype=int), [0, 1, 2], None)

    heading("table, no decision", "reducts", "roughsets", "HPIValid", "ratio")
    for name, X in arrays.items():
        ours, found = best(partial(listed, X, np.zeros(len(X), int), "indiscernibility"))
        theirs, keys = peer("hpivalid", X=X)
        assert sorted([int(name[1:]) for name in each] for each in found) == sorted(keys)
        row(name, f"{len(found):,}", *race(ours, theirs))

    heading("table, with a decision", "reducts", "all of them", "shortest", "proved in")
    random = rs.DecisionTable.from_arrays(rng.integers(0, 4, (2000, 20)), rng.integers(0, 3, 2000))
    for name, table in {"random 2,000 × 20": random, **real}.items():
        elapsed, shortest = best(partial(rs.shortest_reduct, table))
        proved = (len(shortest), seconds(elapsed))
        if not shortest.optimal:
            proved = (f"{shortest.lower_bound} to {len(shortest)}", "not in 60 s")
        try:
            listing, found = best(lambda table=table: list(rs.all_reducts(table, time_limit=2)))
            row(name, f"{len(found):,}", seconds(listing), *proved)
        except rs.TimeLimitError:
            row(name, "", "not in 2 s", *proved)
