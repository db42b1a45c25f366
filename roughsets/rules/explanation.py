"""Which rules voted for a row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._display import jsonable, printable, shown
from roughsets.errors import counted
from roughsets.rules.new_rows import NewRows
from roughsets.rules.rule import Rule, failures
from roughsets.rules.scores import POINTS, Baseline, degrees_of, points_at, unknown_cells
from roughsets.rules.voting import PARTIAL
from roughsets.schema import object_array

_SHOWN_SCORES = 3


def listed_scores(scores: Iterable[tuple[Any, float]]) -> str:
    """Spell some classes with their scores."""
    return ", ".join(f"{shown(str(decision))} {score:.2f}" for decision, score in scores)


@dataclass(frozen=True, repr=False)
class Explanation:
    """A row's `decision`, and the `rules` that voted, with the attributes on which each `failed`.

    `match` is "full", or "partial" where no rule holds entirely, or "none" where no rule comes
    near. Then the commonest class is taken, or under weighted rules that with the highest base.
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

    def to_dict(self) -> dict[str, Any]:
        """Return the decision, the kind of match and the rules in words."""
        rules = [
            {"rule": rule.text, "objects": rule.objects, "failed": list(failed)}
            for rule, failed in zip(self.rules, self.failed, strict=True)
        ]
        for written, added, unknown in zip(rules, self.added, self.unknown, strict=False):
            written |= {"weight": added, "unknown": list(unknown)}
        scores = {} if self.scores is None else {"scores": jsonable(self.scores)}
        return {"decision": jsonable(self.decision), "match": self.match, "rules": rules, **scores}

    def __repr__(self) -> str:
        reasons = {"full": "by", "partial": "by partial matches:", "none": "the commonest class"}
        reason = reasons[self.match]
        if self.scores:
            leading = sorted(self.scores.items(), key=lambda item: -item[1])[:_SHOWN_SCORES]
            source = "the base and" if self.rules else "the base alone"
            reason = f"with the scores {listed_scores(leading)}, from {source}"
        lines = [f"{shown(str(self.decision))}, {reason}"]
        if self.scores:
            for rule, added, unknown in zip(self.rules, self.added, self.unknown, strict=True):
                why = f" of {rule.weight:.2f}, not knowing {shown(unknown)}" if unknown else ""
                lines.append(f"  {rule} (+{added:.2f}{why})")
        else:
            for rule, failed in zip(self.rules, self.failed, strict=True):
                exception = f", but for {shown(failed)}" if failed else ""
                lines.append(f"  {rule} ({counted(rule.objects, 'object')}){exception}")
        return printable("\n".join(lines))


def explain_votes(
    voters: Iterable[Rule], rows: NewRows, decisions: Array, unmatched: Array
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
    for decision, is_unmatched, cast in zip(decisions.tolist(), unmatched, by_row, strict=True):
        if not cast:
            yield Explanation(decision, "none", (), ())
            continue
        cast.sort(key=lambda voter: len(voter[1]))
        rules, failed = zip(*cast, strict=True)
        yield Explanation(decision, "partial" if is_unmatched else "full", rules, failed)


def explain_scores(
    rules: Iterable[Rule],
    classes: Sequence[Any],
    baseline: Baseline,
    rows: NewRows,
    decisions: Array,
) -> Iterator[Explanation]:
    """Explain each row's decision by the weighted rules that it meets, or may meet."""
    unknown = unknown_cells(rows, baseline)
    by_row: list[list[tuple[Rule, float, tuple[str, ...]]]] = [[] for _ in decisions]
    for rule in rules:
        degrees = degrees_of(rule, rows, unknown, slice(None))
        added = points_at(rule, degrees) / POINTS
        doubtful = [name for name in rule.shares if name in unknown]
        for row in np.flatnonzero(degrees).tolist():
            names = tuple(name for name in doubtful if unknown[name][row])
            by_row[row].append((rule, added.item(row), names))
    for decision, cast in zip(decisions.tolist(), by_row, strict=True):
        scores = dict(zip(classes, baseline.scores, strict=True))
        for rule, weight, _ in cast:
            scores[rule.decision] = round(scores[rule.decision] + weight, 2)
        if not cast:
            yield Explanation(decision, "none", (), (), scores)
            continue
        voters, weights, unknowns = zip(*cast, strict=True)
        match = "partial" if all(unknowns) else "full"
        yield Explanation(decision, match, voters, ((),) * len(cast), scores, weights, unknowns)
