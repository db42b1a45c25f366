"""The terms that attributes offer to the model, and a quick look at the evidence for each.

Evidence is the natural logarithm of a Bayes factor: the model with one more term against the model
without it. A term has normal effects of a known spread, so the factor has a closed form once the
likelihood is taken as quadratic. With a gradient g and a curvature h, one effect of variance v
gives (v g² / (1 + v h) − log(1 + v h)) / 2. Each effect pays that logarithm, which is why an
attribute with many values has no advantage.

References
----------
.. [1] J. Wakefield, Bayes Factors for Genome-Wide Association Studies: Comparison with P-Values,
   2009, has this form for one effect.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from roughsets._compiled import Array, map_in_parallel
from roughsets.learning import CELLS_AT_A_TIME, Bins, Residuals, Target, looked_up
from roughsets.partitions import Blocks

#: The spread of an effect, in logarithms of odds or in residual deviations.
_SPREAD = 0.5
#: The same for a trend over the bins, its bend and its twist, which are expected to be smaller.
CURVE_SPREADS = _SPREAD * np.arange(1, 4) ** -1.5
DEGREES = len(CURVE_SPREADS)
_HIGHEST_CURVE = 3  # or a value in a few rows would get an enormous effect
#: An ordered attribute is taken to be ten times likelier to act smoothly than bin by bin.
ROUGHNESS = math.log(10)
_QUARTERS = 4
MOST_CELLS = 128


class ModelTerm(NamedTuple):
    """The curves of one attribute, its bins, or the cells of several."""

    form: Literal["curves", "bins", "cells"]
    attributes: tuple[int, ...]


class Screened(NamedTuple):
    """Each attribute's evidence in the form that suits it best, and whether that is its curves."""

    evidence: Array
    is_smooth: Array


class AttributeTerms:
    """The attributes' `bins` on some rows, the `target` there, and any `groups` of them."""

    def __init__(self, bins: Bins, target: Target, groups: Array | None = None) -> None:
        self.bins, self.target, self.groups = bins, target, groups

    def first(self, count: int) -> "AttributeTerms":
        """Keep the first rows. Only all rows are ever shuffled, so these need no groups."""
        if count >= self.bins.n_rows:
            return self
        return AttributeTerms(self.bins.take(np.arange(count)), self.target.first(count))

    @cached_property
    def curves(self) -> Array:
        """By attribute, curve and bin: orthonormal polynomials in the bins' ranks, and the gaps."""
        bins = self.bins
        is_gap = bins.is_ordered[:, None] & (np.arange(bins.width) == bins.gap)
        sizes = np.where(is_gap, 0, bins.sizes)
        shares = sizes / sizes.sum(axis=1, keepdims=True).clip(min=1)
        ranks = 2 * shares.cumsum(axis=1) - shares - 1

        def inner(one: Array, other: Array) -> Array:
            products: Array = np.einsum("ab,ab,ab->a", shares, one, other)[:, None]
            return products

        curves = [1.0 * (sizes > 0)]
        for degree in range(1, DEGREES + 1):
            curve = ranks * curves[-1]
            for earlier in curves[-2:]:  # it is orthogonal to the others already
                curve -= inner(curve, earlier) * earlier
            is_possible = curves[0].sum(axis=1, keepdims=True) > degree
            curves.append(is_possible * curve / np.sqrt(inner(curve, curve) + 1e-300))
        scaled: Array = np.stack([*curves[1:], 2 * (is_gap & (bins.sizes > 0))], axis=1)
        scaled /= (np.abs(scaled).max(axis=2, keepdims=True) / _HIGHEST_CURVE).clip(min=1)
        spreads = np.append(CURVE_SPREADS, _SPREAD)
        scaled *= spreads[:, None]
        return scaled.astype(np.float32)

    def usual(self, attribute: int) -> ModelTerm:
        """Return the term of an attribute that has not been screened."""
        return ModelTerm("curves" if self.bins.is_ordered[attribute] else "bins", (attribute,))

    def design(self, term: ModelTerm) -> Array:
        """Return a term as `AdditiveModel` takes it."""
        (codes,) = self.bins.codes_of(np.array(term.attributes[:1]))
        if term.form == "curves":
            curves = self.curves[term.attributes[0]]
            is_used = np.append(True, curves[1:].any(axis=1))
            design: Array = curves[is_used].take(codes, axis=1)
            return design
        if term.form == "cells":
            codes = self.cells(term.attributes).keys
        sizes = np.bincount(codes)
        largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MOST_CELLS)]
        indicators: Array = np.float32(_SPREAD) * (np.sort(largest)[:, None] == codes)
        return indicators

    def coarse_codes(self, attributes: Array) -> Array:
        """Return codes from 0, in which many ordered bins have merged into quarters."""
        bins, sizes = self.bins, self.bins.sizes[attributes]
        codes = (sizes > 0).cumsum(axis=1) - 1
        merges = bins.is_ordered[attributes] & (codes[:, -1] > _QUARTERS)
        known = np.where(np.arange(bins.width) < bins.gap, sizes[merges], 0)
        middles = (known.cumsum(axis=1) - known / 2) / known.sum(axis=1, keepdims=True)
        codes[merges] = np.where(known > 0, middles * _QUARTERS, _QUARTERS)
        return looked_up(codes.astype(np.uint32), bins.codes_of(attributes))

    def cells(self, attributes: Sequence[int]) -> Blocks:
        """Group the rows by the coarse bins of some attributes."""
        codes = self.coarse_codes(np.array(attributes, np.int64))
        arities = codes.max(axis=1, initial=0).astype(np.int64) + 1
        return Blocks.whole(self.bins.n_rows).refine(codes, arities, range(len(codes))).numbered()

    def screen(self, attributes: Array, residuals: Residuals) -> Screened:
        """Weigh attributes as if none had anything in common with the model, in a pass for each."""
        curves = self.curves

        def of_some(start: int) -> Array:
            some = attributes[start : start + step]
            sums = self.bins.sums(some, *residuals)
            gradient, curvature = np.moveaxis(sums, 3, 0).astype(np.float32, "C")
            along = curves[some].swapaxes(1, 2)
            precision = 1 + curvature @ np.square(along)
            smooth = (np.square(gradient @ along) / precision - np.log(precision)) / 2
            as_trend = smooth[..., 0].sum(axis=1)
            return np.array([np.maximum(as_trend, smooth.sum(axis=(1, 2))), of_bins(sums)])

        step = 1 + CELLS_AT_A_TIME // (self.target.n_outputs * self.bins.width)
        parts = map_in_parallel(
            of_some, range(0, max(len(attributes), 1), step), 20 * CELLS_AT_A_TIME
        )
        smooth, by_bin = self.target.share * np.concatenate(parts, axis=1, dtype=np.float64)
        is_ordered = self.bins.is_ordered[attributes]
        by_bin -= ROUGHNESS * is_ordered
        is_smooth = is_ordered & (smooth >= by_bin)
        return Screened(np.where(is_smooth, smooth, by_bin), is_smooth)

    def best_forms(self, attributes: Array, residuals: Residuals) -> list[ModelTerm]:
        """Return the term of each attribute that screening prefers."""
        pairs = zip(attributes.tolist(), self.screen(attributes, residuals).is_smooth, strict=True)
        return [ModelTerm("curves" if is_smooth else "bins", (j,)) for j, is_smooth in pairs]


def of_bins(sums: Array) -> Array:
    """Weigh an effect in each bin, less their common level, which the model has already.

    The `sums` of the residuals are as `Bins.sums` gives them.
    """
    gradient, curvature = np.moveaxis(sums, 3, 0).astype(np.float32, "C")
    precision = 1 + _SPREAD**2 * curvature
    shrunk = gradient / precision
    fit = _SPREAD**2 * np.einsum("akb,akb->ak", shrunk, gradient)
    level, total = (
        np.einsum("akb->ak", each) + 1e-20 for each in (curvature / precision, curvature)
    )
    fit += np.square(np.einsum("akb->ak", shrunk)) / level
    cost = np.einsum("akb->ak", np.log(precision)) + np.log(level / total)
    evidence: Array = (fit - cost).sum(axis=1) / 2
    return evidence
