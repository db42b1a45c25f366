"""Nguyen and Skowron's cuts, from the list of all pairs of objects in conflict."""

from itertools import combinations, pairwise

from tests.twins.reducts import grow_and_prune


def discernibility(X, y):
    """Return each column's cuts in a consistent table. Ties go to the earlier column and cut."""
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
