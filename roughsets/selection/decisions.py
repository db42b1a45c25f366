"""What selection predicts: classes, or a measurement, or whole numbers that may be either."""

import numpy as np

from roughsets._compiled import Array
from roughsets._random import random_stream
from roughsets.learning import (
    MOST_SCORES,
    ROWS_A_CLASS,
    AdditiveModel,
    Bins,
    Classes,
    DenseBins,
    Measurement,
    Sample,
    Target,
)
from roughsets.selection.relevance import bar_for
from roughsets.selection.terms import AttributeTerms

_FEWEST_GRADES = 5
_MOST_LOST = 0.05  # of the classes' evidence


def as_measurement(bins: Bins, sample: Sample, labels: Array) -> AttributeTerms:
    """Predict the ranks of the rows' `labels`."""
    weights = sample.weights * sample.class_factors[sample.classes]
    # Restoring the classes' shares makes the weights more uneven, which costs evidence.
    loss = (sample.weights @ sample.weights) / (weights @ weights)
    return _with_few_symbols(bins, Measurement(labels, weights * loss), sample.groups)


def as_classes(bins: Bins, sample: Sample) -> AttributeTerms:
    """Predict the classes. One that was seen once shows nothing that would hold for the next.

    Each class costs a pass. Where they are too many, the largest stand for all.
    """
    kept = np.flatnonzero(np.bincount(sample.classes) > 1)[
        : int((MOST_SCORES / ROWS_A_CLASS) ** 0.5)
    ]
    if len(kept) < 2:
        return _with_few_symbols(bins, Measurement(np.zeros(len(sample)), sample.weights), None)
    rows = np.flatnonzero(np.isin(sample.classes, kept))
    target = Classes.of(kept.searchsorted(sample.classes[rows]), sample.weights[rows])
    if len(rows) < len(sample):
        bins, sample = bins.take(rows), sample.take(rows)
    return _with_few_symbols(bins, target, sample.groups)


def as_count(
    bins: Bins, sample: Sample, labels: Array, classes: AttributeTerms
) -> AttributeTerms | None:
    """Return numbered classes as a measurement, if the attributes follow the numbers' order.

    As classes, each value of a count would need evidence of its own, and weak causes would be lost.
    An arbitrary order of K classes keeps 1 / (K − 1) of their evidence on average. The numbers'
    order is taken if three things hold:

    1. Some attribute follows it beyond chance.
    2. It keeps more evidence than 99 in 100 arbitrary orders would, or more than the classes have.
    3. The attributes that follow it less than an arbitrary order hold little of the classes'
       evidence. A measurement would lose those attributes.
    """
    if len(sample.labels) < _FEWEST_GRADES:
        return None
    count = as_measurement(bins, sample, labels)
    by_order = _evidence_alone(count)
    if by_order.max(initial=0) < bar_for(len(bins)):
        return None
    by_class = _evidence_alone(classes)
    by_chance = by_class / (len(sample.labels) - 1)
    once_in_a_hundred = 6.63 * by_chance.sum()  # by χ² with one degree of freedom
    is_better = by_order.sum() > min(once_in_a_hundred, by_class.sum())
    lost = by_class[by_order < by_chance].sum()
    return count if is_better and lost <= _MOST_LOST * by_class.sum() else None


def _evidence_alone(terms: AttributeTerms) -> Array:
    residuals = AdditiveModel(terms.target, {}).residuals
    return terms.screen(np.arange(len(terms.bins)), residuals).evidence.clip(min=0)


def _with_few_symbols(bins: Bins, target: Target, groups: Array | None) -> AttributeTerms:
    """Put in place of many symbols what the earlier rows say of each.

    The decisions of a row and its group have no part in its bin, so an attribute with many values
    gains nothing by chance [1]_.

    References
    ----------
    .. [1] L. Prokhorenkova and others, CatBoost: Unbiased Boosting with Categorical Features, 2018.
    """
    if not isinstance(bins, DenseBins) or bins.width <= 2 * bins.gap:
        return AttributeTerms(bins, target, groups)
    gradient, curvature = AdditiveModel(target, {}).residuals
    residuals = gradient / np.sqrt(curvature.mean(axis=1, keepdims=True))
    residuals = np.vstack([-residuals, residuals]) if target.n_outputs == 1 else residuals
    codes = bins.codes.copy()
    for j in np.flatnonzero(codes.max(axis=1) >= 2 * bins.gap):
        codes[j] = _guess_from_earlier_rows(codes[j], residuals, groups, bins.gap // 2)
    width = max(int(codes.max()), bins.gap) + 1
    return AttributeTerms(
        DenseBins(codes.astype(np.uint8), bins.edges, bins.is_ordered, width), target, groups
    )


def _guess_from_earlier_rows(
    symbols: Array, residuals: Array, groups: Array | None, n_bins: int
) -> Array:
    """Bin each row by the output that its symbol has favoured so far, and by how much."""
    lots = np.argsort(random_stream().permutation(len(symbols)))  # small classes come early else
    keys = symbols.astype(np.int64) * len(symbols) + (lots if groups is None else lots[groups])
    order = np.argsort(keys, kind="stable")
    symbol_starts, group_starts = (k[order].searchsorted(k[order]) for k in (symbols, keys))
    before = residuals[:, order].cumsum(axis=1) - residuals[:, order]
    excess = before[:, group_starts] - before[:, symbol_starts]
    excess /= group_starts - symbol_starts + 2
    leads, n_grades = excess.max(axis=0).round(9), max(n_bins // len(residuals), 1)
    edges = np.quantile(leads[leads > 0], np.arange(1, n_grades) / n_grades) if leads.any() else []
    codes = 1 + excess.argmax(axis=0) * n_grades + np.searchsorted(edges, leads)
    guesses: Array = np.where(leads > 0, codes, 0)[np.argsort(order)]
    return guesses
