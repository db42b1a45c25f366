"""How weighted rules score a row. Scores are whole points, so that SQL can reach the very same.

A cell is *unknown* if it holds a symbol that the rules have not seen, or a gap where they have
learned nothing from gaps. It is no evidence either way: its condition counts for the share of the
objects that met it.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets._display import shown
from roughsets.learning import flag_codes
from roughsets.rules.conditions import codes_meeting
from roughsets.rules.new_rows import NewRows
from roughsets.rules.probabilities import chances
from roughsets.rules.rule import Rule

POINTS = 100  # for a weight of 1
#: Added before rounding, so that no engine's way with a half matters.
NUDGE = 1e-6
_SCORES_AT_A_TIME = 2**20


class PointScale(NamedTuple):
    """A scorecard gives `points` where its `good` class, by place, has these `odds`."""

    good: int
    points: float = 600
    odds: float = 50
    #: The points that double the odds.
    doubling: float = 20

    @property
    def factor(self) -> float:
        """The points for a unit of log-odds."""
        return self.doubling / math.log(2)

    @property
    def offset(self) -> float:
        """The points at even odds."""
        return self.points - self.factor * math.log(self.odds)


@dataclass(frozen=True)
class Baseline:
    """For weighted rules: each class's score where no rule holds, and the share of noise."""

    scores: tuple[float, ...]
    noise: float
    #: The attributes whose gaps were learned from. There a gap meets only "is missing".
    known_gaps: tuple[str, ...] = ()
    #: Where unknown cells give the rules the variance v, the scores shrink by √(1 + doubt · v).
    doubt: float = 0
    scale: PointScale | None = None
    #: What a `class_weight` has added to each of the scores, or of the thresholds.
    tilts: tuple[float, ...] = field(default=(), kw_only=True)

    @property
    def points(self) -> Array:
        """The scores in whole points."""
        return _in_points(self.scores)

    def sides(self, rules: Sequence[Rule], classes: Sequence[Any]) -> list[int]:
        """Return the place of the score to which each rule adds."""
        place_of = {decision: place for place, decision in enumerate(classes)}
        return [place_of[rule.decision] for rule in rules]

    def leaders(self, points: Array, highest: Callable[[Array], Array]) -> Array:
        """Return the place of each row's class."""
        return highest(points)

    def chances(self, points: Array, factors: Array, highest: Callable[[Array], Array]) -> Array:
        """Return the probabilities by row and class."""
        return chances(points * (factors[:, None] / POINTS), highest(points), self.noise)

    def legend(self, classes: Sequence[Any]) -> Iterator[str]:
        """Say how the scores give the class."""
        yield f"Base scores: {listed_scores(zip(classes, self.scores, strict=True))}."
        yield "Each rule that holds adds its weight to its class, and the highest score wins."

    def untilted(self) -> Self:
        """Return the baseline for the classes' true shares."""
        scores = np.subtract(self.scores, self.tilts)
        return replace(self, scores=tuple((scores - scores.min()).round(2).tolist()), tilts=())

    def without(self, rules: Sequence[Rule], classes: Sequence[Any]) -> Self:
        """Take in what some rules add on average, so that they can be left out."""
        scores = np.array(self.scores)
        for rule, side in zip(rules, self.sides(rules, classes), strict=True):
            covered = rule.f11 + rule.f10
            scores[side] += (rule.weight or 0) * covered / (covered + rule.f01 + rule.f00)
        return replace(self, scores=tuple(scores.round(2).tolist())) if rules else self


@dataclass(frozen=True)
class OrderedBaseline(Baseline):
    """For monotone rules, whose two scores are those of "at most" and of "at least".

    The second less the first, less a class's threshold, is the log-odds of that class or a higher
    one. A row gets the median class, so a higher score never gives a lower one.
    """

    #: One for each class but the lowest.
    thresholds: tuple[float, ...] = ()

    @property
    def threshold_points(self) -> Array:
        """The thresholds in whole points."""
        return _in_points(self.thresholds)

    def sides(self, rules: Sequence[Rule], classes: Sequence[Any]) -> list[int]:
        return [int(rule.decision.upward) for rule in rules]

    def leaders(self, points: Array, highest: Callable[[Array], Array]) -> Array:
        places: Array = self.threshold_points.searchsorted(points[:, 1] - points[:, 0])
        return places

    def chances(self, points: Array, factors: Array, highest: Callable[[Array], Array]) -> Array:
        shortfalls = self.threshold_points - (points[:, 1:] - points[:, :1])
        under = np.exp(-np.logaddexp(0, -shortfalls * factors[:, None] / POINTS))
        shares: Array = np.diff(under, prepend=0, append=1)
        return (1 - self.noise) * shares + self.noise / (len(self.thresholds) + 1)

    def untilted(self) -> Self:
        thresholds = np.sort(np.subtract(self.thresholds, self.tilts)).round(2)
        return replace(self, thresholds=tuple(thresholds.tolist()), tilts=())

    def legend(self, classes: Sequence[Any]) -> Iterator[str]:
        down, up = self.scores
        lowest, *others = (shown(str(each)) for each in classes)
        pairs = zip(others, self.thresholds, strict=True)
        steps = "".join(f"; {name} if it is over {end:.2f}" for name, end in pairs)
        yield (
            f"The score starts at {up - down:.2f}. Each rule that holds adds its weight if it"
            " concludes >=, and takes it off if it concludes <=."
        )
        yield f"The class is {lowest} at the lowest scores{steps}."


def listed_scores(scores: Iterable[tuple[Any, float]]) -> str:
    """Spell some classes with their scores."""
    return ", ".join(f"{shown(str(decision))} {score:.2f}" for decision, score in scores)


def _in_points(scores: Sequence[float]) -> Array:
    points: Array = np.round(np.array(scores) * POINTS).astype(np.int64)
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
    sides = baseline.sides(rules, classes)
    step = 1 + _SCORES_AT_A_TIME // len(classes)

    def results() -> Iterator[Array]:
        for start in range(0, max(rows.universe.size, 1), step):
            size = min(step, rows.universe.size - start)
            points, variances = np.repeat(baseline.points[:, None], size, axis=1), np.zeros(size)
            for rule, side in zip(rules, sides, strict=True):
                degrees = degrees_of(rule, rows, unknown, slice(start, start + size))
                points[side] += points_at(rule, degrees)
                if degrees.dtype != np.bool_:
                    variances += (rule.weight or 0) ** 2 * degrees * (1 - degrees)
            yield use(points.T, 1 / np.sqrt(1 + baseline.doubt * variances))

    return np.concatenate(list(results()))
