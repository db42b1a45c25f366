"""Fuzzy-rough nearest neighbours: classifying new objects, and choosing the ones to keep.

References
----------
.. [1] O. U. Lenz, D. Peralta and C. Cornelis, Scalable Approximate FRNN-OWA Classification, 2020.
   Our neighbours are exact. Choosing objects by the others' scores is our own use of it.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import check_count
from roughsets.generalized._kernels import SUM
from roughsets.generalized.scales import coordinates
from roughsets.generalized.space import Space, points
from roughsets.schema import Names
from roughsets.tables import DecisionTable, ObjectSet, decision_table

_AT_A_TIME = 2**21  # distances


def class_scores(
    known: Array, classes: Array, neighbors: int, new: Array | None = None
) -> Iterator[Array]:
    """Yield the mean of the lower and upper membership by object and class, a slice at a time.

    Coordinates have a row for each attribute. Similarity is the mean over them, softened over
    the nearest `neighbors`. With no `new` objects, each known one is judged by the others.
    """
    subjects = known if new is None else new
    space = Space(points(subjects), points(known), range(len(known)))
    cap = max(len(known), 1)  # the greatest distance: 1 on each attribute
    sizes = np.bincount(classes)
    neighbors = min(neighbors, len(classes))
    step = max(1, _AT_A_TIME // (len(sizes) * neighbors))

    def scores_of(rows: Array) -> Array:
        by_class = np.full((len(rows), len(sizes), neighbors + 1), float(cap))
        for label in range(len(sizes)):
            space.least(
                rows, classes == label, SUM, neighbors + 1, cap, partial(_keep, by_class[:, label])
            )
        members = np.tile(sizes, (len(rows), 1))
        if new is None:  # drop each object's distance to itself
            own = np.arange(len(rows)), classes[rows]
            by_class[own] = np.roll(by_class[own], -1, axis=1)
            members[own] -= 1
        by_class = by_class[:, :, :neighbors] / cap
        return _scores(by_class, members)

    pieces = np.split(np.arange(subjects.shape[1]), range(step, subjects.shape[1], step))
    return map(scores_of, pieces)


def _keep(target: Array, part: slice, least: Array) -> None:
    target[part, : least.shape[2]] = least[:, 0]


def _scores(by_class: Array, members: Array) -> Array:
    """Take the least distances by row and class. Those to all other classes follow from them."""
    n_rows, n_classes, k = by_class.shape
    places = np.arange(k)
    by_class = np.where(places < members[:, :, None], by_class, 1)
    flat = np.pad(by_class.reshape(n_rows, -1), [(0, 0), (0, k)], constant_values=1)
    order = np.argsort(flat, axis=1)[:, : 2 * k]  # without any one class, k of these are left
    nearest = np.take_along_axis(flat, order, 1)
    labels = order // k

    def softened(least: Array, count: Array) -> Array:
        weights = np.maximum(np.clip(count, 1, k)[:, None] - places, 0)
        mean: Array = (least * weights).sum(axis=1) / weights.sum(axis=1)
        return mean

    scores = np.empty((n_rows, n_classes))
    everyone = members.sum(axis=1)
    for label in range(n_classes):
        outside = np.sort(np.where(labels == label, 1, nearest), axis=1)[:, :k]
        lower = softened(outside, everyone - members[:, label])
        scores[:, label] = (lower + 1 - softened(by_class[:, label], members[:, label])) / 2
    return scores


def select_objects(
    table: DecisionTable, attributes: Names | None = None, *, neighbors: int = 20
) -> ObjectSet:
    """Return the objects that the others place in their own class, by fuzzy-rough neighbours.

    The rest are likely mislabelled. Each class keeps at least its most typical object. The
    scores are those of `FuzzyRoughClassifier`. Time is quadratic in the objects, and memory linear.

    Examples
    --------
    >>> table = DecisionTable({"x": [0.1, 0.2, 0.3, 0.4, 0.8, 0.9, 1.0], "d": list("abaabbb")})
    >>> ~select_objects(table, neighbors=2)
    {1}
    """
    table = decision_table(table, "select_objects")
    check_count("neighbors", neighbors, 1)
    positions: Sequence[int] = table._positions(attributes, any_type=True)
    classes = table._class_blocks.keys
    scores = np.vstack([*class_scores(coordinates(table, positions, 1), classes, neighbors)])
    margins = scores[np.arange(len(table)), classes] - scores.max(axis=1)
    best = np.full(table._class_blocks.bound, -np.inf)
    np.maximum.at(best, classes, margins)
    return ObjectSet._where(table._universe, margins >= best[classes] - 1e-12)
