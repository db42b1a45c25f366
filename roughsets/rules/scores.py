"""How weighted rules score a row. Scores are whole points, so that SQL can reach the very same.

A cell is *unknown* if it holds a symbol that the rules have not seen, or a gap where they have
learned nothing from gaps. It is no evidence either way: its condition counts for the share of the
objects that met it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.rules.conditions import codes_meeting, flag_codes
from roughsets.rules.new_rows import NewRows
from roughsets.rules.rule import Rule

POINTS = 100  # for a weight of 1
#: Added before rounding, so that no engine's way with a half matters.
NUDGE = 1e-6
_SCORES_AT_A_TIME = 2**20


class Baseline(NamedTuple):
    """For weighted rules: each class's score where no rule holds, and the share of noise."""

    scores: tuple[float, ...]
    noise: float
    #: The attributes whose gaps were learned from. There a gap meets only "is missing".
    known_gaps: tuple[str, ...]
    #: Where unknown cells give the rules the variance v, the scores shrink by √(1 + doubt · v).
    doubt: float

    @property
    def points(self) -> Array:
        """The scores in whole points."""
        points: Array = np.round(np.array(self.scores) * POINTS).astype(np.int64)
        return points


def points_of(rule: Rule) -> int:
    """Return a rule's weight in whole points."""
    return round(POINTS * (rule.weight or 0))


def unknown_cells(rows: NewRows, baseline: Baseline) -> dict[str, Array]:
    """Flag the unknown cells of each attribute that has any."""
    flags = {}
    for name, column in rows.columns.items():
        gap = len(column.domain.values)  # the code of an unseen symbol is the next
        is_unknown = column.codes >= gap + (name in baseline.known_gaps)
        if is_unknown.any():
            flags[name] = is_unknown
    return flags


def degrees_of(rule: Rule, rows: NewRows, unknown: dict[str, Array], part: slice) -> Array:
    """Return how far a `part` of the rows meets a rule: as flags, unless a cell is unknown."""
    degrees: Array = np.ones(len(range(rows.universe.size)[part]), np.bool_)
    for name, condition in rule.conditions.items():
        column = rows.columns[name]
        met = flag_codes(column.codes[part], codes_meeting(condition, column.domain))
        if name in unknown and name in rule.shares:
            met = np.where(unknown[name][part], rule.shares[name], met)
        degrees = degrees * met
    return degrees


def points_at(rule: Rule, degrees: Array) -> Array:
    """Return what a rule adds for rows that meet it so far."""
    points: Array = points_of(rule) * degrees
    return points if degrees.dtype == np.bool_ else (points + NUDGE).round().astype(np.int64)


def score_rows(
    rules: Sequence[Rule],
    classes: Sequence[Any],
    baseline: Baseline,
    rows: NewRows,
    use: Callable[[Array, Array], Array],
) -> Array:
    """Return what `use` makes of the points by row and class, and of each row's factor for them.

    The factor is under 1 where unknown cells leave the scores in doubt [1]_.

    References
    ----------
    .. [1] D. J. C. MacKay, The Evidence Framework Applied to Classification Networks, 1992.
    """
    unknown = unknown_cells(rows, baseline)
    place_of = {decision: place for place, decision in enumerate(classes)}
    step = 1 + _SCORES_AT_A_TIME // len(classes)

    def results() -> Iterator[Array]:
        for start in range(0, max(rows.universe.size, 1), step):
            size = min(step, rows.universe.size - start)
            points, variances = np.repeat(baseline.points[:, None], size, axis=1), np.zeros(size)
            for rule in rules:
                degrees = degrees_of(rule, rows, unknown, slice(start, start + size))
                points[place_of[rule.decision]] += points_at(rule, degrees)
                if degrees.dtype != np.bool_:
                    variances += (rule.weight or 0) ** 2 * degrees * (1 - degrees)
            yield use(points.T, 1 / np.sqrt(1 + baseline.doubt * variances))

    return np.concatenate(list(results()))
