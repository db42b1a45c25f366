"""The generalized models' searches, on a matrix of all pairs of objects.

Each model here is a function of X, y and some columns. It returns their dependency, and the merit
that the search gives to a candidate beside them. A missing cell is nan.
"""

import math
from functools import reduce

import numpy as np

from tests.twins.reducts import grow_and_prune

T_NORMS = {
    "min": np.minimum,
    "product": np.multiply,
    "lukasiewicz": lambda a, b: np.maximum(a + b - 1, 0),
}


def distances(X, columns):
    """Return the scaled distances between all pairs, for each of the columns."""
    return [abs(X[:, j, None] - X[:, j]) / np.ptp(X[:, j]) for j in columns]


def by_granules(relations, chosen):
    """Judge by `relations`: for some columns, pairs of "is in the granule of" and "contradicts".

    The merit is minus the entropy within the granules of the objects that are not yet positive.
    """
    contradicted = [(granules & foes).any(axis=1) for granules, foes in relations(chosen)]
    is_positive = ~np.any(contradicted, axis=0)

    def merit(candidate):
        return sum(
            math.log((granules[i] & ~foes[i]).sum() / granules[i].sum())
            for granules, foes in relations([*chosen, candidate])
            for i in np.flatnonzero(~is_positive)
        )

    return is_positive.mean(), merit


def neighborhood(X, y, chosen, radius):
    def relations(columns):
        squares = sum((each**2 for each in distances(X, columns)), np.zeros((len(y), len(y))))
        return [(squares <= radius**2, y[:, None] != y)]

    return by_granules(relations, chosen)


def incomplete(X, y, chosen, missing):
    def relations(columns):
        own, other = X[:, None, columns], X[None, :, columns]
        matches = (own == other) | np.isnan(own) | (np.isnan(other) & (missing == "any"))
        return [(matches.all(axis=2), y[:, None] != y)]

    return by_granules(relations, chosen)


def dominance(X, y, chosen):
    def relations(columns):
        is_dominated = (X[:, None, columns] <= X[None, :, columns]).all(axis=2)
        return [(is_dominated, y < y[:, None]), (is_dominated.T, y > y[:, None])]

    return by_granules(relations, chosen)


def fuzzy(X, y, chosen, t_norm, weights=(1,)):
    """The merit is the dependency itself."""

    def dependency(columns):
        similarities = (1 - each for each in distances(X, columns))
        similar = reduce(T_NORMS[t_norm], similarities, np.ones((len(y), len(y))))
        to_other_classes = np.where(y[:, None] != y, similar, 0)
        greatest = -np.sort(-to_other_classes)[:, : len(weights)]
        return np.mean(1 - np.average(greatest, axis=1, weights=weights))

    return dependency(chosen), lambda candidate: dependency([*chosen, candidate])


def greedy_reduct(model, X, y, tolerance, required=(), forbidden=(), max_length=math.inf):
    """Return the columns of a reduct under a model, in the order in which they join."""
    everything = list(range(X.shape[1]))
    goal = (1 - tolerance) * model(X, y, everything)[0] - 1e-12

    def suffices(chosen):
        return model(X, y, chosen)[0] >= goal

    def best(chosen, candidates):
        _, merit = model(X, y, chosen)
        return max(candidates, key=lambda j: round(merit(j), 9))

    candidates = [j for j in everything if j not in forbidden]
    return grow_and_prune(candidates, best, suffices, required, max_length)


def select_objects(X, y, neighbors):
    """Return the objects that the others place in their own class, and each class's best."""
    apart = np.mean(distances(X, range(X.shape[1])), axis=0)

    def softened(i, among):
        nearest = sorted(apart[i, k] for k in np.flatnonzero(among) if k != i)[:neighbors]
        return np.average(nearest, weights=range(len(nearest), 0, -1))

    def margin(i):
        scores = {c: softened(i, y != c) + 1 - softened(i, y == c) for c in set(y.tolist())}
        return scores[y[i]] - max(scores.values())

    margins = np.array([margin(i) for i in range(len(y))])
    return [i for i in range(len(y)) if margins[i] == margins[y == y[i]].max()]
