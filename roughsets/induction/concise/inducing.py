"""From a table to concise rules in its own words."""

import numbers
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from roughsets._compiled import Array, one_blas_thread
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, listed, unknown
from roughsets.induction.collecting import check_deadline, rule_set_of
from roughsets.induction.concise.boosting import LEAST_WEIGHT
from roughsets.induction.concise.candidates import Premise, meeting
from roughsets.induction.concise.search import RuleSearch
from roughsets.induction.concise.unknown import unknowns_of
from roughsets.induction.concise.weighting import CodeRule, WeightedRules
from roughsets.induction.covering import Limits
from roughsets.learning import Sample
from roughsets.rules import Baseline, Rule, RuleSet, condition_on
from roughsets.schema import Matrix
from roughsets.tables import DecisionTable, notes_on_evidence, observations_to_learn_from

#: By chance, a condition that was searched for gains about so many times its price.
_LUCK = 1.4


def concise_rules(
    table: DecisionTable,
    positions: Sequence[int],
    limits: Limits,
    deadline: float,
    penalty: float,
    weights: Array,
    class_weight: Any,
) -> RuleSet:
    """Search on a sample, fit the weights to the classes' true shares, and count on all rows."""
    conditions = table.parts.conditions
    if len(positions) < len(table.conditions):
        conditions = Matrix.of([conditions.column(j) for j in positions], len(table))
    labels = table.class_blocks.keys
    uses_all = len(positions) == len(table.conditions)
    groups, on_groups = observations_to_learn_from(table, labels, uses_all_columns=uses_all)
    middles = conditions.middle_codes()
    sample = Sample.of(conditions.codes.T, labels, weights, middles=middles, groups=groups)
    class_shares = _class_shares(class_weight, table, sample)
    least_shares = (limits.objects - 0.5) / table.class_blocks.sizes()[sample.labels]
    with progress("Inducing rules", "steps") as advance, one_blas_thread():

        def tick() -> None:
            advance(1)
            check_deadline(deadline)

        options = least_shares, limits, penalty, tick
        found = RuleSearch(conditions.codes, conditions.domains, sample, *options).run()

    def rows_of(rule: CodeRule) -> tuple[Array, Array]:
        return meeting(conditions.codes, rule.premise), labels == sample.labels[rule.label]

    counts = {rule: _counts(*rows_of(rule), weights) for rule in found.weights}
    kept = [rule for rule in counts if counts[rule]["objects"] >= limits.objects]
    fitted, shrinkage = found.reweighted(class_shares, kept), _shrinkage(found)
    decisions = table.decision_column.domain.values[sample.labels].tolist()
    unknowns, rules = unknowns_of(fitted), []
    for rule, weight in fitted.weights.items():
        rules.append(
            Rule(
                **counts[rule],
                conditions=dict(_in_words(rule.premise, conditions)),
                decision=decisions[rule.label],
                outcome=table.decision,
                weight=max(round(shrinkage * weight, 2), LEAST_WEIGHT),
                shares={conditions.names[j]: round(s, 3) for j, s in unknowns.shares[rule].items()},
            )
        )
    place_of = {decision: place for place, decision in enumerate(table.classes)}
    rules.sort(key=lambda r: (place_of[r.decision], -r.objects, r.length, r.premise))
    baseline = Baseline(
        _base_scores(fitted, shrinkage, sample, len(table.classes)),
        noise=max(fitted.noise, _least_noise(found, class_shares)),
        known_gaps=tuple(conditions.names[j] for j in unknowns.known_gaps),
        doubt=round(float(unknowns.doubt), 3),
    )
    notes = [*on_groups, *notes_on_evidence(sample)]
    never_first = {rule.label for rule in kept} - set(fitted.leaders().tolist())
    if losers := [decisions[label] for label in sorted(never_first)]:
        notes.append(
            f"Rules make {listed(losers)} likelier, but never the likeliest class here. Go by the"
            " probabilities, or weigh the classes with class_weight='balanced' (--balanced)."
        )
    return rule_set_of(rules, table, "concise", notes, limits, baseline)


def _least_noise(found: WeightedRules, class_shares: Array) -> float:
    """Return the share that one observation has. No sample shows a class to be rarer than that."""
    return float((class_shares / (found.sizes + 1)).min())


def _shrinkage(rules: WeightedRules) -> float:
    """Return the share of the rules' fit that is not owed to chance [1]_.

    The prior has held the weights back already, by twice its own nats.

    References
    ----------
    .. [1] J. C. van Houwelingen and S. le Cessie, Predictive Value of Statistical Models, 1990.
    """
    owed_to_chance = _LUCK * rules.price() - 2 * rules.prior()
    return max(1 - owed_to_chance / rules.gain(), 0) if owed_to_chance > 0 else 1


def _base_scores(
    rules: WeightedRules, shrinkage: float, sample: Sample, n_classes: int
) -> tuple[float, ...]:
    """Return them for all of the table's classes, shrunk toward those of no rules."""
    present = shrinkage * rules.bases + (1 - shrinkage) * np.log(rules.sizes)
    # A class with no object is as unlikely as one with a single object would be.
    bases = np.full(n_classes, present.min() - np.log(len(sample) + 1))
    bases[sample.labels] = present
    return tuple((bases - bases.min()).round(2).tolist())


def _counts(is_covered: Array, is_own: Array, weights: Array) -> dict[str, Any]:
    """Count a rule's 2×2 table by weight, scaled to the effective number of covered rows."""
    right, covered, size = (
        int(np.count_nonzero(f)) for f in (is_covered & is_own, is_covered, is_own)
    )
    counts = [len(is_own) - covered - size + right, size - right, covered - right, right]
    if np.ptp(weights):
        relative = weights / weights[is_covered].max()
        inside = relative[is_covered]
        sums = np.bincount(2 * is_covered + is_own, relative, 4)
        counts = (sums * inside.sum() / (inside @ inside)).round(6).tolist()
    return dict(zip(["f00", "f01", "f10", "f11"], counts, strict=True), objects=right)


def _in_words(premise: Premise, conditions: Matrix) -> Iterator[tuple[str, Any]]:
    """Yield one condition for each attribute, in column order."""
    names, _, domains = conditions
    for attribute in sorted({each.attribute for each in premise}):
        domain = domains[attribute]
        asked = [each.codes for each in premise if each.attribute == attribute]
        ranges = [codes for codes in asked if isinstance(codes, range)]
        if ranges:
            low, high = max(each.start for each in ranges), min(each.stop for each in ranges) - 1
            yield names[attribute], condition_on(domain, low, high)
        else:
            codes = frozenset.intersection(*map(frozenset, asked))
            values = [condition_on(domain, code, code) for code in codes]
            yield names[attribute], values[0] if len(values) == 1 else frozenset(values)


def _class_shares(class_weight: Any, table: DecisionTable, sample: Sample) -> Array:
    """Return the share of the weight that each of the sample's classes is to have."""
    if class_weight is None:
        return sample.shares
    if isinstance(class_weight, str) and class_weight == "balanced":
        return np.full(len(sample.labels), 1 / len(sample.labels))
    if not isinstance(class_weight, Mapping):
        raise RoughSetsError(
            f"class_weight is 'balanced', or a dict by class, not {class_weight!r:.60}."
        )
    factors = np.ones(len(table.classes))
    codes = list(map(table.decision_column.domain.code_of, class_weight))
    # As in scikit-learn, a fold may lack a class, if all that it has are named.
    if None in codes and not set(sample.labels) <= set(codes):
        raise unknown("decision class", list(class_weight)[codes.index(None)], table.classes)
    for code, weight in zip(codes, class_weight.values(), strict=True):
        if not (isinstance(weight, numbers.Real) and 0 < float(weight) < np.inf):
            raise RoughSetsError(f"A class's weight must be a number over 0, not {weight!r}.")
        if code is not None:
            factors[code] = weight
    totals: Array = sample.shares * factors[sample.labels]
    totals /= totals.sum()
    return totals
