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
    return _with_few_symbols(
        bins, Measurement(labels, weights * weights.sum() / (weights @ weights))
    )


def as_classes(bins: Bins, sample: Sample) -> AttributeTerms:
    """Predict the classes. One that was seen once shows nothing that would hold for the next.

    Each class costs a pass. Where they are too many, the largest stand for all.
    """
    kept = np.flatnonzero(np.bincount(sample.classes) > 1)[
        : int((MOST_SCORES / ROWS_A_CLASS) ** 0.5)
    ]
    if len(kept) < 2:
        return _with_few_symbols(bins, Measurement(np.zeros(len(sample)), sample.weights))
    rows = np.flatnonzero(np.isin(sample.classes, kept))
    target = Classes.of(kept.searchsorted(sample.classes[rows]), sample.weights[rows])
    return _with_few_symbols(bins.take(rows) if len(rows) < len(sample) else bins, target)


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


def _with_few_symbols(bins: Bins, target: Target) -> AttributeTerms:
    """Put in place of many symbols what the earlier rows say of each.

    A row's own decision has no part in its bin, so an attribute with many values gains nothing by
    chance [1]_.

    References
    ----------
    .. [1] L. Prokhorenkova and others, CatBoost: Unbiased Boosting with Categorical Features, 2018.
    """
    if not isinstance(bins, DenseBins) or bins.width <= 2 * bins.gap:
        return AttributeTerms(bins, target)
    gradient, curvature = AdditiveModel(target, {}).residuals
    residuals = gradient / np.sqrt(curvature.mean(axis=1, keepdims=True))
    residuals = np.vstack([-residuals, residuals]) if target.n_outputs == 1 else residuals
    codes = bins.codes.copy()
    for j in np.flatnonzero(codes.max(axis=1) >= 2 * bins.gap):
        codes[j] = _guess_from_earlier_rows(codes[j], residuals, bins.gap // 2)
    width = max(int(codes.max()), bins.gap) + 1
    return AttributeTerms(
        DenseBins(codes.astype(np.uint8), bins.edges, bins.is_ordered, width), target
    )


def _guess_from_earlier_rows(symbols: Array, residuals: Array, n_bins: int) -> Array:
    """Bin each row by the output that its symbol has favoured so far, and by how much."""
    shuffled = random_stream().permutation(len(symbols))  # in a sample, small classes come early
    order = shuffled[np.argsort(symbols[shuffled], kind="stable")]
    starts = symbols[order].searchsorted(symbols[order])
    before = residuals[:, order].cumsum(axis=1) - residuals[:, order]
    excess = (before - before[:, starts]) / (np.arange(len(order)) - starts + 2)
    leads, n_grades = excess.max(axis=0).round(9), max(n_bins // len(residuals), 1)
    edges = np.quantile(leads[leads > 0], np.arange(1, n_grades) / n_grades) if leads.any() else []
    codes = 1 + excess.argmax(axis=0) * n_grades + np.searchsorted(edges, leads)
    guesses: Array = np.where(leads > 0, codes, 0)[np.argsort(order)]
    return guesses
