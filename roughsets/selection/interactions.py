"""Attributes that show nothing by themselves: within the chosen ones' blocks, or as a pair."""

import heapq
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array, map_in_parallel
from roughsets.learning import (
    CELLS_AT_A_TIME,
    FIRST_ROWS,
    AdditiveModel,
    Residuals,
    looked_up,
    sums_by_bin,
)
from roughsets.partitions import Blocks
from roughsets.selection.offers import FINALISTS
from roughsets.selection.relevance import bar_for
from roughsets.selection.terms import CURVE_SPREADS, DEGREES, MOST_CELLS, AttributeTerms, of_bins

#: The search passes over this many pairs, times the outputs. Of more, it takes the most promising.
_MOST_PAIRS = 5_000_000


class Interaction(NamedTuple):
    """Attributes whose cells together explain something."""

    evidence: float
    attributes: tuple[int, ...]


def within(terms: AttributeTerms, blocks: Blocks, attributes: Array, residuals: Residuals) -> Array:
    """Return the evidence that each attribute splits `blocks` into cells that differ."""

    def of_cells(keys: Array, bound: int) -> Array:
        sums = sums_by_bin(keys, np.arange(len(keys)), bound, *residuals)
        return terms.target.share * of_bins(sums)

    found = np.empty(len(attributes))
    step = 1 + 8 * CELLS_AT_A_TIME // residuals.gradient.size
    for start in range(0, len(attributes), step):
        codes = terms.coarse_codes(attributes[start : start + step])
        arity = int(codes.max()) + 1
        found[start : start + step] = of_cells(blocks.keys * arity + codes, blocks.bound * arity)
    evidence: Array = found - max(of_cells(blocks.keys[None], blocks.bound)[0], 0)
    return evidence


def best_interaction(
    terms: AttributeTerms,
    model: AdditiveModel,
    chosen: Sequence[int],
    most_promising: Callable[[int], Array],
    may_pair: bool,
    least: float,
) -> tuple[Interaction | None, int]:
    """Return one that stands out with over `least` evidence; else how many attributes were paired.

    Nominees are found on the first rows, and then judged on all.
    """
    residuals, candidates = model.standardized, most_promising(_most_paired(terms))
    few, on_few = terms.first(FIRST_ROWS), residuals.take(slice(FIRST_ROWS))
    if chosen and (blocks := terms.cells(chosen)).bound <= MOST_CELLS:
        first = Blocks(blocks.keys[:FIRST_ROWS], blocks.bound)
        best = candidates[[within(few, first, candidates, on_few).argmax()]]
        (evidence,) = within(terms, blocks, best, residuals).tolist()
        if evidence > max(bar_for(len(candidates)), least):
            return Interaction(evidence, (*chosen, best.item())), 0
    attributes = np.union1d(candidates, chosen).astype(np.int64)
    if not may_pair or len(attributes) < 2:
        return None, 0
    if nominees := _nominate(few, attributes, np.isin(attributes, candidates), on_few):
        pair = max(nominees, key=lambda pair: _of_pair(few, pair, on_few))
        evidence = _of_pair(terms, pair, residuals)
        if evidence > max(bar_for(math.comb(len(attributes), 2)), least):
            return Interaction(evidence, pair), 0
    return None, len(attributes)


def _most_paired(terms: AttributeTerms) -> int:
    return math.isqrt(2 * _MOST_PAIRS // terms.target.n_outputs)


def _of_pair(terms: AttributeTerms, pair: tuple[int, int], residuals: Residuals) -> float:
    """Return the evidence for the cells of a pair, beyond that for either attribute."""
    return min(
        float(within(terms, terms.cells([one]), np.array([other]), residuals)[0])
        for one, other in (pair, pair[::-1])
    )


def _nominate(
    terms: AttributeTerms, attributes: Array, is_new: Array, residuals: Residuals
) -> list[tuple[int, int]]:
    """Return the pairs whose curves, multiplied, go most with the residuals. One must be new.

    That is one product of matrices for all pairs, which is far quicker than counting their cells.
    """
    m = len(attributes)
    n_curves = min(max(_most_paired(terms) // (m * DEGREES), 1), DEGREES)
    tables = terms.curves[attributes, :n_curves]
    tables /= CURVE_SPREADS[:n_curves, None]  # here none is expected to matter less
    codes = terms.bins.codes_of(np.repeat(attributes, n_curves))
    curves = looked_up(tables.reshape(m * n_curves, -1), codes)

    def best_partners(start: int) -> list[tuple[float, int, int]]:
        """Pair each of a few attributes with its best one among the later attributes."""
        end = min(start + step, m)
        some, later = curves[start * n_curves : end * n_curves], curves[start * n_curves :]
        squares = sum(np.square((some * each) @ later.T) for each in residuals.gradient)
        strengths = np.reshape(squares, (end - start, n_curves, -1, n_curves)).sum(axis=(1, 3))
        strengths = np.triu(strengths, 1)
        strengths[~is_new[start:end, None] & ~is_new[start:]] = 0
        losses, partners = -strengths.max(axis=1), start + strengths.argmax(axis=1)
        return list(zip(losses.tolist(), range(start, end), partners.tolist(), strict=True))

    step = min(m // 8 + 16, 128)
    starts = range(0, m, step)
    starts_by_turns = [*starts[::2], *starts[1::2]]  # early ones take longest, so share them out
    by_start = map_in_parallel(best_partners, starts_by_turns, step * curves.size / 32)
    strongest = heapq.nsmallest(FINALISTS, (each for pairs in by_start for each in pairs))
    return [(attributes.item(i), attributes.item(j)) for loss, i, j in strongest if loss < 0]
