"""Which rules voted for a row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets._display import jsonable, printable, shown
from roughsets.errors import counted
from roughsets.rules.new_rows import NewRows
from roughsets.rules.rule import Rule, failures
from roughsets.rules.scores import (
    POINTS,
    Baseline,
    OrderedBaseline,
    degrees_of,
    listed_scores,
    points_at,
    unknown_cells,
)
from roughsets.rules.voting import PARTIAL
from roughsets.schema import object_array

_SHOWN_SCORES = 3


def _leading(scores: dict[Any, float]) -> list[tuple[Any, float]]:
    return sorted(scores.items(), key=lambda item: -item[1])[:_SHOWN_SCORES]


class Reason(NamedTuple):
    """The points that a row has `lost` on an attribute, by lying in this interval."""

    attribute: str
    interval: str
    lost: int


@dataclass(frozen=True, repr=False)
class Explanation:
    """A row's `decision`, and the `rules` that voted, with the attributes on which each `failed`.

    `match` is "full", or "partial" where the rules that hold leave the class open, or "none" where
    no rule comes near. Then the commonest class is taken, under dominance the median one, and
    under weighted rules that with the highest base.
    A weighted rule has no failures: it is listed with the attributes that are `unknown`, and the
    part of its weight that it `added`.
    """

    decision: Any
    match: str
    rules: tuple[Rule, ...]
    failed: tuple[tuple[str, ...], ...]
    #: Under weighted rules, each class's base plus the weights of its rules that hold.
    scores: dict[Any, float] | None = None
    added: tuple[float, ...] = ()
    unknown: tuple[tuple[str, ...], ...] = ()
    #: Under monotone rules, the one score: what "at least" rules add, less what "at most" ones do.
    score: float | None = None
    #: On a scorecard, the row's points, and what costs it most.
    points: int | None = None
    reasons: tuple[Reason, ...] = ()
    #: Of several classes, the good one and the one against which those points count.
    rivalry: tuple[Any, ...] = ()
    #: Under costs or certified regions, what the decision goes by. It is None for a deferred row.
    probabilities: dict[Any, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the decision, the kind of match and the rules in words."""
        rules = [
            {"rule": rule.text, "objects": rule.objects, "failed": list(failed)}
            for rule, failed in zip(self.rules, self.failed, strict=True)
        ]
        for written, added, unknown in zip(rules, self.added, self.unknown, strict=False):
            written |= {"weight": added, "unknown": list(unknown)}
        facts = {
            "scores": self.scores,
            "score": self.score,
            "points": self.points,
            "probabilities": self.probabilities,
        }
        more: dict[str, Any] = {name: each for name, each in facts.items() if each is not None}
        if self.points is not None:
            more["rivalry"] = self.rivalry
            more["reasons"] = [reason._asdict() for reason in self.reasons]
        data: dict[str, Any] = jsonable(
            {"decision": self.decision, "match": self.match, "rules": rules, **more}
        )
        return data

    def __repr__(self) -> str:
        grounds, lines = self._grounds()
        said = "deferred" if self.decision is None else shown(str(self.decision))
        if self.probabilities:
            said += f", at the probabilities {listed_scores(_leading(self.probabilities))}"
        return printable("\n  ".join([f"{said}, {grounds}", *lines]))

    def _grounds(self) -> tuple[str, list[str]]:
        if self.points is not None:
            losses = [shown(f"{name} {interval}: {lost}") for name, interval, lost in self.reasons]
            whose = shown(" for {} against {}".format(*self.rivalry)) if self.rivalry else ""
            lead_in = "; it loses most by" if losses else ""
            return f"with {self.points} points{whose}{lead_in}", losses
        if self.scores is None and self.score is None:
            lines = [
                f"{rule} ({counted(rule.objects, 'object')})"
                + (f", but for {shown(failed)}" if failed else "")
                for rule, failed in zip(self.rules, self.failed, strict=True)
            ]
            by = {"full": "by", "partial": "by partial matches:", "none": "as no rule comes near"}
            return by[self.match], lines
        lines = []
        for rule, added, unknown in zip(self.rules, self.added, self.unknown, strict=True):
            why = f" of {rule.weight:.2f}, not knowing {shown(unknown)}" if unknown else ""
            lines.append(f"{rule} ({added:+.2f}{why})")
        source = "the base and" if self.rules else "the base alone"
        if self.scores is None:
            return f"with the score {self.score:.2f}, from {source}", lines
        return f"with the scores {listed_scores(_leading(self.scores))}, from {source}", lines


def explain_votes(
    voters: Iterable[Rule], rows: NewRows, decisions: Sequence[Any], unmatched: Array
) -> Iterator[Explanation]:
    """Explain each row's decision. Rules that fail on fewer conditions come first."""
    by_row: list[list[tuple[Rule, tuple[str, ...]]]] = [[] for _ in unmatched]
    for rule in voters:
        fails = failures(rule, rows)
        names = object_array(rule.conditions)
        may_fail = min(len(PARTIAL), max(rule.length - 1, 0))
        most = np.where(unmatched, may_fail, 0)
        for row in np.flatnonzero(fails.sum(axis=0) <= most).tolist():
            by_row[row].append((rule, tuple(names[fails[:, row]])))
    for decision, is_unmatched, cast in zip(decisions, unmatched, by_row, strict=True):
        if not cast:
            yield Explanation(decision, "none", (), ())
            continue
        cast.sort(key=lambda voter: len(voter[1]))
        rules, failed = zip(*cast, strict=True)
        yield Explanation(decision, "partial" if is_unmatched else "full", rules, failed)


def explain_scores(
    rules: Sequence[Rule],
    classes: Sequence[Any],
    baseline: Baseline,
    rows: NewRows,
    decisions: Sequence[Any],
) -> Iterator[Explanation]:
    """Explain each row's decision by the weighted rules that it meets, or may meet."""
    unknown, is_ordered = unknown_cells(rows, baseline), isinstance(baseline, OrderedBaseline)
    by_row: list[list[tuple[Rule, float, tuple[str, ...]]]] = [[] for _ in decisions]
    points = np.tile(baseline.points, (len(decisions), 1))
    for rule, side in zip(rules, baseline.sides(rules, classes), strict=True):
        degrees = degrees_of(rule, rows, unknown, slice(None))
        points[:, side] += (own := points_at(rule, degrees))
        added = (-own if is_ordered and not side else own) / POINTS
        doubtful = [name for name in rule.shares if name in unknown]
        for row in np.flatnonzero(degrees).tolist():
            names = tuple(name for name in doubtful if unknown[name][row])
            by_row[row].append((rule, added.item(row), names))
    for decision, sums, cast in zip(decisions, points.tolist(), by_row, strict=True):
        voters, weights, unknowns = zip(*cast, strict=True) if cast else ((), (), ())
        match = "none" if not cast else "partial" if all(unknowns) else "full"
        facts = decision, match, voters, ((),) * len(cast)
        if is_ordered:
            yield Explanation(*facts, None, weights, unknowns, (sums[1] - sums[0]) / POINTS)
        else:
            scores = {each: total / POINTS for each, total in zip(classes, sums, strict=True)}
            yield Explanation(*facts, scores, weights, unknowns)
