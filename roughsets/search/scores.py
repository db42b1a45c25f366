"""Scoring every candidate attribute against the current blocks."""

from collections.abc import Callable

import numpy as np

from roughsets._compiled import Array, in_parallel
from roughsets.measures import Sums, Terms
from roughsets.search import _kernels
from roughsets.search.boundary import Boundary

# Past this many counters a row, walking them all costs more than going block by block.
_COUNTERS_A_ROW = 2


def score(boundary: Boundary, candidates: Array, f: Array, *, with_pure: bool = True) -> Array:
    """Return the sums over blocks, cells, pure blocks and positive rows, for each candidate.

    `f` holds a term for each size, in integers or floats, and 0 for the size 0.
    Without `with_pure` the last two may be wrong.
    Costs one pass over the boundary for each, on all cores.
    """
    if not len(boundary):
        return np.zeros((4, len(candidates)), f.dtype)
    codes, arities = boundary.table._codes, boundary.table._arities
    rows, blocks, classes = boundary.rows, boundary.blocks, boundary.classes
    n_cells = blocks.bound * classes.bound
    dense = n_cells * arities[candidates] <= min(_COUNTERS_A_ROW * len(rows), 2**31)
    sums = np.empty((len(candidates), 4), f.dtype)

    def run(scorer: Callable[..., None], chosen: Array | slice, *layout: Array | int) -> None:
        these, theirs = candidates[chosen], sums[chosen]
        in_parallel(
            lambda part: scorer(codes, arities, these[part], *layout, f, theirs[part]),
            len(these),
            len(rows),
        )
        sums[chosen] = theirs

    n_dense = np.count_nonzero(dense)
    if n_dense:
        cells = blocks.keys * np.uint32(classes.bound) + classes.keys
        chosen = dense if n_dense < len(dense) else slice(None)
        run(_kernels.score_dense, chosen, rows, cells, blocks.bound, classes.bound)
    if n_dense < len(dense):
        order = blocks.grouped(classes.grouped())
        starts = _kernels.find_starts(blocks.keys, classes.keys, order)
        run(_kernels.score_grouped, ~dense, rows[order], *starts, with_pure)
    return sums.T


def current_sums(boundary: Boundary, terms: Terms) -> Sums:
    """Return the sums of the boundary's rows as they stand, without those of pure blocks."""
    f = terms.f
    n = len(boundary)
    classes, blocks = (f[each.sizes()].sum() for each in (boundary.classes, boundary.blocks))
    cells = f[boundary.blocks.meet(boundary.classes).sizes()].sum()
    return Sums(n * terms.unit, 0, f[n], classes, blocks, cells, 0)
