"""Which rows are learned from, what each weighs, and how much evidence they hold."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from roughsets._compiled import Array
from roughsets._random import random_stream
from roughsets.learning.copies import originals, originals_in
from roughsets.learning.groups import likeness, numbered
from roughsets.learning.hashing import RowHashes, hash_rows

#: The work is bounded by the rows, and by the rows times the classes, of which each keeps some.
_MOST_ROWS, MOST_SCORES, ROWS_A_CLASS = 100_000, 1_000_000, 30
FIRST_ROWS = 5_000


@dataclass(frozen=True)
class Sample:
    """Independent observations in a random order, in which the classes take turns.

    So the first rows are a sample too, and hold all of a small class. Neither their order nor the
    numbers of the classes depend on the names of the classes; nor, unless rows had to be left out,
    on the order of the input.
    """

    #: The place of each row in the input.
    rows: Array
    #: Each row's class, numbered from the largest. A measurement has one class.
    classes: Array
    #: Each row's worth as evidence. See `evidence_weights`.
    weights: Array
    #: For each class, its label in the input, and its share of all the weight there.
    labels: Array
    shares: Array
    #: For each class, the rows that were drawn, copies included.
    n_drawn: Array
    #: Whether no row was left out to bound the work.
    is_complete: bool
    #: Each row's group, unless each is one by itself.
    groups: Array | None

    @classmethod
    def of(
        cls,
        values: Any,
        labels: Array,
        weights: Array,
        *,
        are_classes: bool = True,
        middles: Array | None = None,
        groups: Array | None = None,
    ) -> Self:
        """Take rows of `values` whose weight is over 0. `middles` is as in `hash_rows`.

        Where no `groups` say which rows belong together, copies are merged with their originals.
        """
        weights = weights / weights.max()
        strata = labels if are_classes else np.zeros(len(labels), np.uint8)
        totals = np.bincount(strata, weights)
        n_classes = int(np.count_nonzero(totals))
        most = max(min(_MOST_ROWS, MOST_SCORES // n_classes), ROWS_A_CLASS * n_classes)
        rows = np.flatnonzero(weights)
        is_complete = len(rows) <= most
        if not is_complete:
            rows = np.sort(rows[by_turns(strata[rows])[:most]])
        n_drawn, hashes = np.bincount(strata[rows]), hash_rows(values, rows, middles)
        weights = weights[rows]
        if groups is None:
            weights = _merged(
                weights, originals(hashes.parts, labels[rows], strata[rows]), labels[rows]
            )
        kept = np.flatnonzero(weights)
        rows, weights, keys = rows[kept], weights[kept], _keys(hashes)[kept]
        by_size = _by_size(strata[rows], totals, keys)
        classes = np.argsort(by_size)[strata[rows]]
        order = np.lexsort([weights, classes if are_classes else labels[rows], keys])
        order = order[by_turns(classes[order])]
        rows, classes = rows[order], classes[order]
        groups = None if groups is None else numbered(groups[rows])
        alike = 0 if groups is None else likeness(groups, labels[rows], are_classes=are_classes)
        weights = evidence_weights(weights[order], classes, groups, alike)
        present = by_size[:n_classes]
        shares = totals[present] / totals.sum()
        return cls(rows, classes, weights, present, shares, n_drawn[present], is_complete, groups)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def class_factors(self) -> Array:
        """For each class, what would restore its share of the weight."""
        factors: Array = self.shares * self.weights.sum() / np.bincount(self.classes, self.weights)
        return factors

    def take(self, places: Array | slice) -> Self:
        """Keep some rows."""
        kept = {name: getattr(self, name)[places] for name in ("rows", "classes", "weights")}
        groups = None if self.groups is None else numbered(self.groups[places])
        return replace(self, **kept, groups=groups)


def stages(n_rows: int, n_outputs: int) -> list[int]:
    """Return rising numbers of a sample's first rows, for a search that starts on few."""
    size, sizes = max(FIRST_ROWS, ROWS_A_CLASS * n_outputs), []
    while 2 * size <= n_rows:
        sizes.append(size)
        size *= 4
    return [*sizes, n_rows]


def weights_of_all(
    values: Any, classes: Array, weights: Array, groups: Array | None = None
) -> Array:
    """Return each row's worth as evidence, as a `Sample` of all rows would have it."""
    weights = weights / weights.max()
    if groups is None:
        return evidence_weights(_merged(weights, originals_in(values, classes), classes), classes)
    groups = numbered(groups)
    alike = 0 if groups is None else likeness(groups, classes)
    return evidence_weights(weights, classes, groups, alike)


def _merged(weights: Array, originals: Array, labels: Array) -> Array:
    """Move each copy's weight to the first copy that has its label."""
    if np.array_equal(originals, np.arange(len(weights))):
        return weights
    keys = originals * (int(labels.max()) + 1) + labels
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return np.bincount(firsts[places], weights, len(weights))


def evidence_weights(
    weights: Array, classes: Array, groups: Array | None = None, alike: float = 0
) -> Array:
    """Scale each class's weights so that they add up to its effective number of rows [1]_.

    So a weight says how much a row matters, and never how sure we are. What a whole class weighs
    is lost, which for a logistic model changes only the intercept [2]_. A group whose decisions
    are all `alike` counts once, and more the less alike they are: that is Kish's design effect.

    References
    ----------
    .. [1] L. Kish, Survey Sampling, 1965.
    .. [2] R. L. Prentice and R. Pyke, Logistic Disease Incidence Models and Case-Control Studies,
       1979.
    """
    totals = np.bincount(classes, weights).clip(np.finfo(float).tiny)[classes]
    companions = 0 if groups is None else np.bincount(groups, weights)[groups] - weights
    shares = weights / totals
    squares = np.bincount(classes, shares * (shares + alike * companions / totals))
    squares = squares.clip(np.finfo(float).tiny, 1)  # a class holds at least one observation
    # Rounding makes equal weights exactly 1, whatever their scale.
    scaled: Array = (shares / squares[classes]).astype(np.float32).astype(np.float64)
    return scaled


def by_turns(classes: Array) -> Array:
    """Return the rows in a random order: one of each class, then another of each, and so on."""
    shuffled = random_stream().permutation(len(classes))
    narrow = classes.astype(np.min_scalar_type(classes.max()))  # which sorts in one pass
    by_class = shuffled[np.argsort(narrow[shuffled], kind="stable")]
    del shuffled
    turns = np.concatenate([np.arange(size, dtype=np.uint32) for size in np.bincount(classes)])
    order: Array = by_class[np.argsort(turns, kind="stable")]
    return order


def _keys(hashes: RowHashes) -> Array:
    """Return numbers that order the rows, by their signs only where nothing else differs."""
    keys: Array = hashes.unsigned >> 32 << 32 | hashes.parts.sum(axis=0) >> 32
    return keys


def _by_size(labels: Array, totals: Array, keys: Array) -> Array:
    """Return the labels from the heaviest class down. Of equals, their rows' cells decide."""
    sums = np.zeros(len(totals), np.uint64)
    np.add.at(sums, labels, keys)
    return np.lexsort((sums, -totals.astype(np.float32), totals == 0))
