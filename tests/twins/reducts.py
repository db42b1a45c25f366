"""The greedy search for a reduct, one attribute at a time. Ties go to the earlier column."""

import math
from functools import partial

import numpy as np

from tests import plain


def grow_and_prune(candidates, best, suffices, required=(), max_length=math.inf):
    """Add the `best` attribute until the set suffices; then drop what can go, the last first."""
    chosen = list(required)
    while not suffices(chosen):
        if len(chosen) >= max_length:
            return chosen
        chosen.append(best(chosen, [j for j in candidates if j not in chosen]))
    for j in reversed(chosen[len(required) :]):
        others = [each for each in chosen if each != j]
        if suffices(others):
            chosen = others
    return chosen


def best_by(X, y, by, chosen, candidates):
    """Return the best by a measure and then by Gain, of those that raise Gain if any does."""

    def measured(attributes):
        values = plain.measures_of(X, y, attributes)
        return round(values[by], 9), round(values["gain"], 9)

    blocks = plain.blocks(X, chosen)
    if by in ("gamma", "gain"):  # these two cannot tell whether a pure block is split
        blocks = [block for block in blocks if len(set(y[block])) > 1]
    splitting = [j for j in candidates if any(len(set(X[block, j])) > 1 for block in blocks)]
    merits, (_, gain) = {j: measured([*chosen, j]) for j in splitting}, measured(chosen)
    helping = [j for j in splitting if merits[j][1] > gain]
    return max(helping or splitting, key=merits.get)


def keeps_enough(X, y, kind, tolerance, chosen):
    """Say whether at most the share `tolerance` is lost, on a table of any consistency.

    Where the share is of the objects, a block that loses anything is lost as a whole.
    """
    everything = range(X.shape[1])
    if kind in ("positive", "entropy"):
        measure = "gamma" if kind == "positive" else "gain"
        ours, whole = (plain.measures_of(X, y, each)[measure] for each in (chosen, everything))
        return ours >= (1 - tolerance) * whole - 1e-12
    lost = sum(
        len(b)
        for b in plain.blocks(X, chosen)
        if plain.kept(X[b], y[b], chosen, kind) != plain.kept(X[b], y[b], everything, kind)
    )
    return lost <= tolerance * len(y) + 1e-9


def greedy_reduct(X, y, kind="positive", tolerance=0, by="gain", required=(), forbidden=()):
    """Return the columns of a reduct of a consistent table, in the order in which they join."""
    candidates = [j for j in range(X.shape[1]) if j not in forbidden]
    suffices = partial(keeps_enough, X, y, kind, tolerance)
    return grow_and_prune(candidates, partial(best_by, X, y, by), suffices, required)


def consistent_rows(seed, n=30):
    """Return X and y of a consistent table that has many reducts, of several attributes each."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, rng.choice([2, 2, 3, 4, 6], 7), (n, 7))
    X[-3:] = X[:3]
    y = np.where(rng.random(n) < 0.4, rng.integers(0, 3, n), X[:, rng.integers(7)] % 2)
    for block in plain.blocks(X, range(7)):
        y[block] = y[block[0]]
    return X, y
