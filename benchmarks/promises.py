"""How often each verdict, bound and interval is wrong, on 200 seeded tables of each kind."""

from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks import simulations as simulated
from benchmarks.harness import heading, row

N_TABLES = 200


def on_each(trial, n_tables=N_TABLES):
    return Parallel(-1)(delayed(trial)(seed) for seed in range(n_tables))


def verdicts_on(kind, signal, names_groups, seed):
    return simulated.verdicts(simulated.table_of(kind, seed, signal, names_groups=names_groups))


def findings():
    for signal, n_tables in (0, N_TABLES), (1, N_TABLES // 10):
        title = "found in noise" if not signal else "found where there is a cause"
        analyses = "report", "selection", "evaluate_rules", "discretizations", "significance"
        heading(title, "groups=", *analyses)
        for kind in simulated.KINDS:
            for names in [False, True] if kind in simulated.KINDS[1:4] else [False]:
                found = pd.DataFrame(on_each(partial(verdicts_on, kind, signal, names), n_tables))
                row(kind.__name__, names, *(f"{rate:.1%}" for rate in found.mean()))


def regions():
    heading("visits of a patient", "a class's certified regions fail", "rows settled")
    for visits in 1, 5:
        results = on_each(partial(simulated.regions_fail, visits=visits))
        row(visits, *(f"{each:.1%}" for each in np.mean(results, axis=0)))


def run():
    findings()
    regions()
    heading("rows", "signal", "concise rules below their bound", "MODLEM's", "the interval covers")
    for kind in simulated.independent, simulated.copied:
        for signal in 0.2, 0.4, 1:
            rates = []
            for method in "concise", "modlem":
                below = partial(simulated.rules_below_their_bound, signal=signal, method=method)
                flags = list(chain(*on_each(partial(below, kind=kind))))
                rates.append(f"{sum(flags)} of {len(flags):,}")
            covers = on_each(partial(simulated.interval_covers, signal=signal, kind=kind))
            row(kind.__name__, signal, *rates, f"{np.mean(covers):.1%}")
    worse = np.mean(on_each(simulated.an_equal_is_called_worse))
    print(f"\nOne of two equal discretizers is called measurably worse in {worse:.1%}.")
