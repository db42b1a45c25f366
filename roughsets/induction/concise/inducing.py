"""From a table to concise rules in its own words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from roughsets._compiled import Array, one_blas_thread
from roughsets.errors import listed
from roughsets.induction.collecting import rule_set_of
from roughsets.induction.concise.boosting import LEAST_WEIGHT
from roughsets.induction.concise.candidates import Premise, meeting
from roughsets.induction.concise.search import RuleSearch
from roughsets.induction.concise.unknown import unknowns_of
from roughsets.induction.concise.weighting import CodeRule, WeightedRules
from roughsets.induction.task import Task, least_noise
from roughsets.learning import Sample
from roughsets.rules import Baseline, Rule, RuleSet, condition_on
from roughsets.schema import Matrix
from roughsets.tables import sample_of

#: By chance, a condition that was searched for gains about so many times its price.
_LUCK = 1.4


def concise_rules(task: Task) -> RuleSet:
    """Search on a sample, fit the weights to the classes' true shares, and count on all rows."""
    table, conditions, limits = task.table, task.conditions, task.limits
    labels = table._class_blocks.keys
    sample, notes = sample_of(table, task.positions, task.weights)
    task.class_shares(sample)  # refuses bad weights before the search
    least_shares = (limits.objects - 0.5) / table._class_blocks.sizes()[sample.labels]
    with task.running() as tick:
        options = least_shares, limits, task.penalty, tick
        found = RuleSearch(conditions.codes, conditions.domains, sample, *options).run()

    def rows_of(rule: CodeRule) -> tuple[Array, Array]:
        return meeting(conditions.codes, rule.premise), labels == sample.labels[rule.label]

    counts = {rule: task.counts(*rows_of(rule)) for rule in found.weights}
    kept = [rule for rule in counts if counts[rule]["objects"] >= limits.objects]
    rules = _rule_set(task, sample, found, {rule: counts[rule] for rule in kept}, notes)

    @one_blas_thread()
    def refit(count: int) -> RuleSet:
        best = found.best_few(kept, count)
        limited = replace(task, limits=limits._replace(rules=count))
        return _rule_set(
            limited, sample, best, {rule: counts[rule] for rule in best.weights}, notes
        )

    rules._refit = refit
    return rules


def _rule_set(
    task: Task,
    sample: Sample,
    found: WeightedRules,
    counts: dict[CodeRule, Any],
    notes: Sequence[str],
) -> RuleSet:
    table, conditions, class_shares = task.table, task.conditions, task.class_shares(sample)
    fitted, shrinkage = found.reweighted(class_shares, counts), _shrinkage(found)
    decisions = table._decision_column.domain.values[sample.labels].tolist()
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
    bases = shrinkage * fitted.bases + (1 - shrinkage) * np.log(fitted.sizes)
    baseline = Baseline(
        task.base_scores(bases, sample),
        noise=max(fitted.noise, least_noise(sample, class_shares)),
        known_gaps=tuple(conditions.names[j] for j in unknowns.known_gaps),
        doubt=round(float(unknowns.doubt), 3),
        tilts=task.tilts(sample),
    )
    never_first = {rule.label for rule in counts} - set(fitted.leaders().tolist())
    if losers := [decisions[label] for label in sorted(never_first)]:
        said = (
            f"Rules make {listed(losers)} likelier, but never the likeliest class here. Go by the"
            " probabilities, or weigh the classes with class_weight='balanced' (--balanced)."
        )
        notes = [*notes, said]
    return rule_set_of(rules, table, "concise", list(notes), task.limits, baseline)


def _shrinkage(rules: WeightedRules) -> float:
    """Return the share of the rules' fit that is not owed to chance [1]_.

    The prior has held the weights back already, by twice its own nats.

    References
    ----------
    .. [1] J. C. van Houwelingen and S. le Cessie, Predictive Value of Statistical Models, 1990.
    """
    owed_to_chance = _LUCK * rules.price() - 2 * rules.prior()
    return max(1 - owed_to_chance / rules.gain(), 0) if owed_to_chance > 0 else 1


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
