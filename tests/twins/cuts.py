"""Cuts, found by trying each of them."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, pairwise

from tests.twins.reducts import grow_and_prune


def discernibility(X, y):
    """Return each column's cuts in a consistent table, from the list of all pairs in conflict.

    The cut that tells most pairs apart joins. Ties go to the earlier column and the lower cut.
    """
    rows, columns = X.tolist(), range(X.shape[1])
    conflicts = [(rows[a], rows[b]) for a, b in combinations(range(len(y)), 2) if y[a] != y[b]]
    told_apart = {}
    for j in columns:
        for low, high in pairwise(sorted({row[j] for row in rows})):
            told_apart[j, (low + high) / 2] = {
                k for k, (one, other) in enumerate(conflicts) if (one[j] > low) != (other[j] > low)
            }

    def left_by(cuts):
        return set(range(len(conflicts))).difference(*(told_apart[cut] for cut in cuts))

    def best(cuts, candidates):
        left = left_by(cuts)
        return max(candidates, key=lambda cut: len(told_apart[cut] & left))

    chosen = grow_and_prune(list(told_apart), best, lambda cuts: not left_by(cuts))
    return [tuple(sorted(cut for column, cut in chosen if column == j)) for j in columns]


def frequency(x, bins):
    """Return the cut nearest to each quantile, by the objects under it; the lower one on ties."""
    under = {(a + b) / 2: sum(value <= a for value in x) for a, b in pairwise(sorted(set(x)))}
    quantiles = [Fraction(len(x) * k, bins) for k in range(1, bins)]
    nearest = {min(under, key=lambda cut: abs(under[cut] - each)) for each in quantiles}
    return tuple(sorted(nearest))


def caim(x, d, bins):
    """Add the cut that gives the highest CAIM, up to `bins` intervals; the lower one on ties."""

    def criterion(cuts):
        parts = defaultdict(Counter)
        for value, decision in zip(x, d, strict=True):
            parts[sum(value > cut for cut in cuts)][decision] += 1
        terms = [Fraction(max(part.values()) ** 2, part.total()) for part in parts.values()]
        return sum(terms) / len(terms)

    chosen, free = [], [(a + b) / 2 for a, b in pairwise(sorted(set(x)))]
    while free and len(chosen) + 1 < bins:
        best = max(free, key=lambda cut: criterion([*chosen, cut]))
        if criterion([*chosen, best]) <= criterion(chosen) and len(chosen) + 1 >= len(set(d)):
            break
        chosen.append(best)
        free.remove(best)
    return tuple(sorted(chosen))
