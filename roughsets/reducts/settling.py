"""The criterion of classical reducts: split blocks until each lies within one class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.measures import Sums, entropy_terms
from roughsets.partitions import Blocks
from roughsets.search import NEVER, Boundary, Criterion, Guided, current_sums, score

_ROUNDING = 2.0**-50  # by how much two equal ratios of integers can differ as floats


def settles_all(boundary: Boundary) -> bool:
    """Say whether no row is left unsettled: the goal of an exact reduct."""
    return not len(boundary)


@dataclass(frozen=True)
class Settling(Criterion[Boundary]):
    """Its state is the rows that are not yet settled. One of the five scores the candidates."""

    #: Under no attributes. Its classes are those that a kind of reduct must tell apart.
    unsettled: Boundary
    enough: Callable[[Boundary], bool] = settles_all
    by: str = "gain"
    #: The classes that the measure reads, where they are not those of `unsettled`.
    decision: Blocks | None = None
    #: Rows whose decision is mixed, and which can still raise Gain after they are settled.
    mixed_rows: Array | None = None
    keep_pure: bool = False

    def start(self) -> Boundary:
        return self.unsettled

    def extend(self, state: Boundary, positions: Sequence[int]) -> Boundary:
        return state.split(positions, keep_pure=self.keep_pure)

    def suffices(self, state: Boundary) -> bool:
        return self.enough(state)

    def scores(self, state: Boundary, candidates: Array) -> Array:
        terms = entropy_terms(len(state.table))
        state = self.as_measured(state)
        blocks, cells, pure, positive = score(
            state, candidates, terms.f, with_pure=self.by != "gain"
        )
        splits = blocks < terms.f[state.blocks.sizes()].sum()  # else it will split none later
        if self.by == "gain":  # the same choice, in a fifth of the calls
            return np.where(splits, cells - blocks, NEVER)
        now = current_sums(state, terms)
        after = now._replace(
            blocks=blocks[splits],
            cells=cells[splits],
            pure=pure[splits],
            positive=positive[splits] * terms.unit,
        )
        scores = np.full(len(candidates), NEVER)
        scores[splits] = _gain_of_the_best(after, now, self.by)
        return scores

    def as_measured(self, state: Boundary) -> Boundary:
        """Return the rows with the table's own decisions."""
        if self.decision is None:
            return state
        return replace(state, classes=self.decision.take(state.rows))

    def guided_by(self, by: str) -> Criterion[Any]:
        """Return the criterion that chooses as if one of the five measured the whole table."""
        if not len(self.unsettled):
            return self
        scoring = replace(self, by=by)
        if by not in ("gamma", "gain"):  # only these two stay the same when a pure block splits
            return Guided(self, replace(scoring, keep_pure=True))
        if self.decision is None or self.mixed_rows is None:
            return scoring
        table, rows = self.unsettled.table, self.mixed_rows
        blocks = Blocks.whole(len(rows)).refine(
            table._codes, table._arities, table._positions(), rows
        )
        labels = self.decision.keys.copy()
        labels[rows] = self.decision.bound + blocks.keys  # so they stay until nothing splits them
        scored = Boundary.of(table, Blocks(labels, self.decision.bound + blocks.bound))
        return Guided(self, replace(scoring, unsettled=scored))


def _gain_of_the_best(after: Sums, now: Sums, by: str) -> Array:
    """Return the Gain of the candidates that tie for the highest measure, and -1 for the others.

    Only candidates that raise Gain compete, while there are any. Else S^loc, which is 1 for no
    attributes and never rises, would pick whatever splits least.
    """
    ratios = after.ratios()
    top, bottom = ratios[by]
    gain = ratios["gain"][0]
    merit = top / bottom if by == "gain_ratio" else top  # the others share their denominator
    helps = gain > now.ratios()["gain"][0]
    if helps.any():
        merit = np.where(helps, merit, -1)
    least = merit.max() * (1 - _ROUNDING) if by == "gain_ratio" else merit.max()
    return np.where(merit >= least, gain, -1)
