"""The generalized models: their speed, and what their tolerances cost in accuracy."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale

import roughsets as rs
from benchmarks.harness import (
    gaussian,
    heading,
    in_new_process,
    keel_table,
    peer,
    race,
    row,
    seconds,
)
from benchmarks.timing import best, peak_bytes

MODELS = (
    rs.VariablePrecision(0.8),
    rs.Incomplete("any"),
    rs.Incomplete("lost"),
    rs.Neighborhood(0.15),
    rs.Fuzzy(),
    rs.Dominance(),
)
TABLES = "australian heart ionosphere pima saheart segment sonar vehicle vowel wdbc wine wisconsin"
TOLERANCES = 0, 0.05, 0.1, 0.3


def title(model):
    return type(model).__name__ + (f'("{model.missing}")' if hasattr(model, "missing") else "")


def table_for(model, n_rows):
    X, y = gaussian(n_rows, 30)
    if not model._takes_measurements:
        gaps = np.random.default_rng(0).random(X.shape) < 0.05
        X = np.where(gaps, np.nan, np.digitize(X, [-0.67, 0, 0.67]))
    return rs.DecisionTable.from_arrays(X, y)


def timed(model, n_rows):
    model.find_reduct(table_for(model, 300))
    table, results = table_for(model, n_rows), []
    peak = peak_bytes(lambda: results.extend(best(partial(model.find_reduct, table))))
    return results[0], len(results[1]), peak


def against_frfs():
    """Its weights ignore the nearest fifth of the objects, so they are also tried reversed."""
    X, y = gaussian(1000, 20)
    share = np.clip((np.linspace(0, 1, len(X) + 1) - 0.2) / 0.8, 0, 1)
    weights = np.diff(np.where(share < 0.5, 2 * share**2, 1 - 2 * (1 - share) ** 2))
    heading(
        "1,000 × 20, up to 10 attributes", "roughsets", "FRFS", "ratio", "attributes to reach 1"
    )
    for name, order in ("its own weights", 1), ("those weights reversed", -1):
        model = rs.Fuzzy("lukasiewicz", weights[::order], "std")
        table = rs.DecisionTable.from_arrays(X, y)
        model.find_reduct(table)
        ours, found = best(
            lambda m=model: m.find_reduct(rs.DecisionTable.from_arrays(X, y), 0, max_length=10)
        )
        theirs, (selected, of_first_two) = peer("fuzzy_rough_learn", X=X, y=y, order=order)
        assert set(table._positions(found, any_type=True)) <= set(selected)
        assert abs(model.dependency(table, ["x0", "x1"]) - of_first_two) < 1e-9
        row(name, *race(ours, theirs), len(found))


def own_share(counts, classes):
    return np.mean(counts[np.arange(len(classes)), classes] / counts.sum(axis=1))


def by_cdist(X, y, granules, threshold):
    """The forward search as a paper's own code has it, with a matrix of all pairs."""
    X, members = minmax_scale(X), np.eye(y.max() + 1, dtype=np.float32)[y]
    chosen, reached = [], own_share(np.tile(members.sum(axis=0), (len(y), 1)), y)
    while left := [j for j in range(X.shape[1]) if j not in chosen]:
        values = [own_share(granules(X[:, [*chosen, j]]) @ members, y) for j in left]
        if max(values) <= reached + threshold:
            break
        chosen.append(left[np.argmax(values)])
        reached = max(values)
    return [f"x{j}" for j in chosen]


def against_cdist():
    X, y = gaussian(5000, 30)
    heading("own criterion, 5,000 × 30", "quickreduct", "a loop over cdist", "ratio", "kept")
    for model, granules in [
        (rs.Neighborhood(0.15), lambda Z: cdist(Z, Z) <= 0.15),
        (rs.Fuzzy(), lambda Z: 1 - cdist(Z, Z, "chebyshev")),
    ]:
        search = partial(rs.quickreduct, by=rs.Measure(own_share, model=model), threshold=0.002)
        search(rs.DecisionTable.from_arrays(X[:300], y[:300]))
        ours, found = best(lambda s=search: s(rs.DecisionTable.from_arrays(X, y)))
        theirs, expected = best(partial(by_cdist, X, y, granules, 0.002))
        assert list(found) == expected
        row(title(model), *race(ours, theirs), len(found))


def qualities(model):
    """Yield, for each fold of each table, the share kept and the accuracy at each tolerance."""
    for name in TABLES.split():
        _, X, y = keel_table(name)
        X = minmax_scale(X)
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
            table = rs.DecisionTable.from_arrays(X[train], y[train])
            table = table if model._takes_measurements else rs.discretize(table, "auto")
            reducts = [model.find_reduct(table, each) for each in TOLERANCES]
            results = []
            for kept in (table._positions(each, any_type=True) for each in [*reducts, None]):
                seen = np.column_stack([X[:, kept], np.zeros(len(X))])
                score = KNeighborsClassifier().fit(seen[train], y[train]).score(seen[test], y[test])
                results.append((len(kept) / X.shape[1], score))
            yield results


def run():
    against_cdist()
    against_frfs()
    heading(
        "model, 30 attributes", "2,000 rows", "20,000 rows", "200,000 rows", "kept", "peak memory"
    )
    for model in MODELS:
        runs = [in_new_process(timed, model, n) for n in (2000, 20_000, 200_000)]
        _, length, peak = runs[-1]
        row(title(model), *(seconds(each[0]) for each in runs), length, f"{peak / 1e6:.0f} MB")
    heading("share kept, accuracy", *(f"tolerance {each}" for each in TOLERANCES), "all attributes")
    for model in MODELS:
        means = np.mean(list(qualities(model)), axis=0)
        row(title(model), *(f"{kept:.0%}, {accuracy:.3f}" for kept, accuracy in means))
