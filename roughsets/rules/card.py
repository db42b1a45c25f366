"""A scorecard: weighted rules of one condition each, shown in points."""

import math
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Section, shown
from roughsets.errors import RoughSetsError
from roughsets.rules.conditions import labelled
from roughsets.rules.explanation import Explanation, Reason
from roughsets.rules.predictor import Predictor
from roughsets.rules.rule import Rule, failures
from roughsets.rules.rule_set import RuleSet
from roughsets.rules.scores import POINTS, Baseline, PointScale, score_rows
from roughsets.rules.sql import SqlPredictor
from roughsets.schema import SqlWriter, sql_case

_PRINTED_LINES = 200


class Scorecard(RuleSet):
    """The `RuleSet` that ``induce_rules(table, "scorecard")`` gives. It prints as a card.

    Points rise with the odds of the good class, which by default is the commonest. An interval at
    its attribute's average has 0 points, and so has a cell that lies in no interval.

    Examples
    --------
    >>> import roughsets as rs
    >>> loans = {"age": [20, 30, 50, 60] * 25, "repaid": list("nnyy" * 15 + "yyyy" * 10)}
    >>> card = rs.induce_rules(rs.DecisionTable(loans), "scorecard")
    >>> card.scaled(points=500, odds=1, doubling=10)
    attribute  interval    rows  rate n  points
    age        (-inf, 40]    50  0.6000     -34
    age        (40, inf)     50  0.0000      34
    Base points: 529. A row adds those of its intervals.
    At 500 points the odds of y are 1 to 1, and every 10 more double them.
    """

    _shows_unknowns = False

    @property
    def _weighted(self) -> Baseline:
        assert self._baseline
        return self._baseline

    @property
    def _scale(self) -> PointScale:
        return self._weighted.scale or PointScale(good=int(self._predictor.by_size[0]))

    def scaled(
        self, points: float = 600, odds: float = 50, doubling: float = 20, *, good: Any = None
    ) -> Self:
        """Return the card on another scale [1]_. Its decisions and probabilities stay.

        A row has `points` where the odds of the class `good` are `odds` to one, and every further
        `doubling` points double them.

        References
        ----------
        .. [1] N. Siddiqi, Credit Risk Scorecards, 2006.
        """
        given = points, odds, doubling
        if (
            not all(isinstance(each, numbers.Real) and abs(each) < 1e6 for each in given)
            or min(odds, doubling) <= 0
        ):
            raise RoughSetsError(
                f"A scale takes three numbers, and the last two over 0, not {given!r}."
            )
        place = self._scale.good if good is None else self._place_of(good)
        card = self._with(self)
        card._baseline = replace(self._weighted, scale=PointScale(place, *map(float, given)))
        return card

    def _lines(self) -> dict[tuple[str, Any], list[Rule]]:
        """Return the rules of each attribute's intervals."""
        lines: dict[tuple[str, Any], list[Rule]] = {}
        for rule in self:
            (line,) = rule.conditions.items()
            lines.setdefault(line, []).append(rule)
        return lines

    def _points_of(self, scores: Array, offset: float = 0) -> Array:
        """Return by class the good class's lead over it, in whole points."""
        leads = scores[self._scale.good] - scores
        points: Array = np.round(offset + self._scale.factor * leads).astype(np.int64)
        return points

    def _line_points(self, rules: Sequence[Rule]) -> Array:
        weights = {rule.decision: rule.weight for rule in rules}
        return self._points_of(np.array([weights.get(each, 0) for each in self.classes]))

    @property
    def _base_points(self) -> Array:
        return self._points_of(np.array(self._weighted.scores), self._scale.offset)

    def _in_points(self) -> Predictor:
        """Return rules whose second score is the card's points."""
        if len(self.classes) != 2:
            raise RoughSetsError(
                f"One number of points takes two classes, and the card has {len(self.classes):,}."
            )
        bad = 1 - self._scale.good
        rules = [
            replace(
                first,
                decision=self.classes[1],
                weight=self._line_points([first, *more])[bad] / POINTS,
            )
            for first, *more in self._lines().values()
        ]
        baseline = replace(self._weighted, scores=(0, self._base_points[bad] / POINTS))
        return self._predictor._replace(rules=rules, baseline=baseline)

    def points(self, data: Any) -> Array:
        """Return each row's points: the base, plus those of its intervals. It takes two classes."""
        rules, classes, _, baseline, *_ = self._in_points()
        assert baseline
        return score_rows(
            rules, classes, baseline, self._new_rows(data), lambda sums, _: sums[:, 1]
        )

    def points_to_sql(self, table: str | None = None, *, dialect: str | None = None) -> str:
        """Return one expression that gives what `points` gives. The options are as in `to_sql`."""
        writer, predictor = SqlWriter(self.schema, table, dialect), self._in_points()
        assert predictor.baseline
        points = SqlPredictor(predictor, writer).lead(predictor.baseline)
        return writer.finished(sql_case(writer.guard(), f"CAST({points} AS INTEGER)"))

    def explain(self, data: Any) -> list[Explanation]:
        """Add the `reasons`: what each attribute costs the row, beside its best interval.

        Of several classes, the points are those against the row's likeliest but the good one.
        """
        rows, lines = self._new_rows(data), self._lines()
        chances = self.predict_proba(rows)
        chances[:, self._scale.good] = -1
        rivals = chances.argmax(axis=1)
        totals, reasons = self._base_points[rivals], list[list[Reason]]()
        for name in self.attributes:
            own, best = np.zeros((2, len(rivals)), np.int64)
            labels = np.full(len(rivals), "unknown", object)
            for (attribute, condition), rules in lines.items():
                if attribute == name:
                    points, met = self._line_points(rules)[rivals], ~failures(rules[0], rows)[0]
                    own[met], labels[met] = points[met], labelled(condition)
                    best = np.maximum(best, points)
            totals = totals + own
            reasons.append(list(map(Reason, [name] * len(own), labels, (best - own).tolist())))
        by_row = ([each[row] for each in reasons if each[row].lost] for row in range(len(rivals)))
        plain, explained = super().explain(rows), []
        for each, total, rival, costly in zip(plain, totals, rivals, by_row, strict=True):
            pair = self.classes[self._scale.good], self.classes[rival]
            rivalry = pair if len(self.classes) > 2 else ()
            costliest = tuple(sorted(costly, key=lambda reason: -reason.lost))
            explained.append(replace(each, points=int(total), reasons=costliest, rivalry=rivalry))
        return explained

    def _figures(self, rule: Rule) -> dict[str, Any]:
        figures = super()._figures(rule)
        if len(self.classes) == 2:
            figures["points"] = self._line_points([rule]).item(1 - self._scale.good)
        return figures

    def _grid(self, most: int | None = None) -> Grid:
        """Return the first `most` intervals (default: all), to be shown."""
        others = [place for place in range(len(self.classes)) if place != self._scale.good]
        names = [self.classes[place] for place in others]
        points = ["points"] if len(others) == 1 else [f"points against {each}" for each in names]
        lines, body = self._lines(), []
        for (attribute, condition), rules in list(lines.items())[:most]:
            rates = {rule.decision: rule.confidence for rule in rules}
            rest = max(1 - sum(rates.values()), 0)  # the one class that needs no rule there
            first = attribute, labelled(condition), round(rules[0].f11 + rules[0].f10)
            by_class = self._line_points(rules)[others].tolist()
            body.append([*first, *(rates.get(each, rest) for each in names), *by_class])
        header = ["attribute", "interval", "rows", *(f"rate {each}" for each in names), *points]
        return Grid(header, body, len(lines))

    def _sections(self) -> Iterator[Section]:
        yield from (*self._listing(_PRINTED_LINES), *self.notes)

    def _legend(self) -> Iterator[Section]:
        good, points, odds, doubling = self._scale
        base = ", ".join(map(str, np.delete(self._base_points, good).tolist()))
        yield f"Base points: {base or math.nan}. A row adds those of its intervals."
        yield (
            f"At {points:g} points the odds of {shown(str(self.classes[good]))} are {odds:g} to 1,"
            f" and every {doubling:g} more double them."
        )
