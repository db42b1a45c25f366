"""The model behind the joint cuts, as rules of one condition each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from roughsets.discretization import (
    Binning,
    JointOptions,
    are_groups,
    fixed_cuts,
    has_thresholds,
    joint_model,
)
from roughsets.errors import RoughSetsError, check_share, listed
from roughsets.induction.collecting import rule_set_of
from roughsets.induction.covering import Limits
from roughsets.induction.task import Task, least_noise
from roughsets.rules import Baseline, Interval, Rule, RuleSet, condition_on
from roughsets.schema import Column


def scorecard(task: Task, model: Any, **options: Any) -> RuleSet:
    """Give each interval a rule for every class but the one that it favours least."""
    rules, notes, baseline = _fitted(task, _options(task, model, **options))
    return rule_set_of(rules, task.table, "scorecard", notes, task.limits, baseline)


def _options(
    task: Task, model: Any, cuts: Any, special: Any, monotone: Any, min_size: float | None
) -> JointOptions:
    table, names = task.table, task.table._names(task.positions)
    if task.limits != Limits():
        raise RoughSetsError(
            "A scorecard is limited by penalty= and min_size=, not by max_rules, max_length or"
            " min_support."
        )
    if min_size is not None:
        check_share("min_size", min_size)
    if model is not None:
        monotone = dict(zip(names, model.directions(table, names), strict=True))
        monotone = {name: direction for name, direction in monotone.items() if direction}
    measured = [name for name in names if has_thresholds(table.column(name).domain)]
    fixed, codes = fixed_cuts(table, cuts, special, measured)
    return JointOptions(fixed, codes, monotone or False, min_size or 0, task.penalty)


def _fitted(task: Task, options: JointOptions) -> tuple[list[Rule], list[str], Baseline]:
    table, rules, known_gaps = task.table, [], []
    with task.running() as tick:
        model = joint_model(table, task.positions, task.weights, options, tick)
    sample, classes = model.sample, list(table.classes)
    for name, binning in model.binnings.items():
        column = table.column(name)
        conditions = list(_conditions(column, binning, options.special.get(name, ())))
        if column.domain.has_missing:
            conditions.append(None)
            known_gaps.append(name)
        bins = binning.bins.take(column.codes)
        for place, (condition, scores) in enumerate(zip(conditions, binning.scores, strict=False)):
            least, *others = sample.labels[np.argsort(scores[sample.labels], kind="stable")]
            for label in sorted(others):
                counts = task.counts(bins == place, table._class_blocks.keys == label)
                weight = round(float(scores[label] - scores[least]), 2)
                words = {"conditions": {name: condition}, "decision": classes[label]}
                rules.append(Rule(**counts, **words, outcome=table.decision, weight=weight))
    shares = task.class_shares(sample)
    # What a class weighs as a whole changes only the intercept.
    bases = model.intercepts[sample.labels] + np.log(
        shares / np.bincount(sample.classes, sample.weights)
    )
    baseline = Baseline(
        task.base_scores(bases, sample),
        least_noise(sample, shares),
        tuple(known_gaps),
        tilts=task.tilts(sample),
    )
    notes = list(model.notes)
    for stand_in in dict.fromkeys(model.stand_ins.values()):
        needless = [name for name, other in model.stand_ins.items() if other == stand_in]
        notes.append(f"{stand_in!r} makes {listed(needless)} needless.")
    return rules, notes, baseline


def _conditions(column: Column, binning: Binning, special: Sequence[float]) -> Iterator[Any]:
    """Yield what a value must be to lie in each bin but that of the gaps."""
    parts = binning.parts
    if not are_groups(parts):
        for low, high in pairwise([None, *parts, None]):
            yield Interval(
                low, high, tuple(code for code in special if code in Interval(low, high))
            )
        yield from special
        return
    for group in range(len(parts)):
        codes = np.flatnonzero(binning.bins == group).tolist()
        if column.domain.cuts is not None and codes:  # neighbours among earlier intervals
            yield condition_on(column.domain, codes[0], codes[-1])
        else:
            values = column.domain.values[codes].tolist()
            yield values[0] if len(values) == 1 else frozenset(values)
