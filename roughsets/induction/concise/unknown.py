"""What the conditions of concise rules count for where their cells are unknown."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.induction.concise.weighting import CodeRule, WeightedRules
from roughsets.learning import Classes


class Unknowns(NamedTuple):
    """All that `Rule.shares` and `Baseline` need for unknown cells. Attributes are by place."""

    shares: dict[CodeRule, dict[int, float]]
    known_gaps: list[int]
    doubt: float


def unknowns_of(rules: WeightedRules) -> Unknowns:
    """Hide each attribute in turn, and see what becomes of the scores."""
    shares: dict[CodeRule, dict[int, float]] = defaultdict(dict)
    known_gaps, variance, if_independent = [], 0.0, 0.0
    for attribute in sorted({each.attribute for rule in rules.weights for each in rule.premise}):
        changes: dict[int, Array] = defaultdict(lambda: np.zeros(len(rules.classes)))
        for rule, share, change in _when_hidden(rules, attribute):
            shares[rule][attribute] = share
            changes[rules.output_of(rule.label)] += rules.sign_of(rule.label) * change
            if_independent += rules.row_weights @ np.square(change)
        variance += sum(rules.row_weights @ np.square(each) for each in changes.values())
        if _has_learned_from_gaps(rules, attribute, changes):
            known_gaps.append(attribute)
    # A logistic curve is near a normal one of the variance 8 / π. The ratio allows for rules on one
    # attribute, which vary together.
    return Unknowns(shares, known_gaps, np.pi / 8 * variance / (if_independent or 1))


def _when_hidden(rules: WeightedRules, attribute: int) -> Iterator[tuple[CodeRule, float, Array]]:
    """Yield each rule on an attribute, its share, and how each row's score would change.

    The share is of the rows that meet the rule on the other attributes.
    """
    meeting = rules.candidates.meeting
    for rule, weight in rules.weights.items():
        others = frozenset(each for each in rule.premise if each.attribute != attribute)
        if others != rule.premise:
            may_meet, meets = meeting(others), meeting(rule.premise)
            share = float(rules.row_weights @ meets / (rules.row_weights @ may_meet))
            yield rule, share, weight * (share * may_meet - meets)


def _has_learned_from_gaps(rules: WeightedRules, attribute: int, changes: dict[int, Array]) -> bool:
    """Say whether a rule names the gaps, or they tell something by failing the rules' conditions.

    That must explain their rows better than taking them as unknown, by the price of a condition.
    """
    gap = rules.candidates.gaps.item(attribute)
    conditions = (each for rule in rules.weights for each in rule.premise)
    if any(each.attribute == attribute and gap in each.codes for each in conditions):
        return True
    rows = np.flatnonzero(rules.candidates.codes[attribute] == gap)
    as_failing, as_unknown = rules.scores_of(rows), rules.scores_of(rows)
    for output, change in changes.items():
        as_unknown[output] += change[rows]
    observed = rules.classes[rows] == np.arange(len(rules.sizes))[:, None]
    target = Classes(observed, rules.row_weights[rows], len(rules.sizes), rules.noise)
    gain = target.loss(as_unknown)[0] - target.loss(as_failing)[0]
    return bool(gain > rules.candidates.prices[attribute])
