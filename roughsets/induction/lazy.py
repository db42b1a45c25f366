"""Weighted rules for a table that stays on an engine."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from roughsets._compiled import Array
from roughsets.rules import RuleSet
from roughsets.tables import DecisionTable, EngineTable


def lazy_rules(table: EngineTable, induce: Callable[[DecisionTable, Array], RuleSet]) -> RuleSet:
    """Learn from a sample whose weights restore the classes' shares, and count in one scan."""
    sample, sizes = table._labelled_sample(), table.classes
    factors = [sizes[each] / max(drawn, 1) for each, drawn in sample.classes.items()]
    found = induce(sample, np.array(factors)[sample._class_blocks.keys])
    rules = []
    for rule, met in zip(found, table._count_meeting([r.conditions for r in found]), strict=True):
        is_own = np.array([each in rule.classes for each in sizes])
        missed = np.array(list(sizes.values())) - met
        cells = [int(each[flags].sum()) for each in (met, missed) for flags in (is_own, ~is_own)]
        counts = dict(zip(["f11", "f10", "f01", "f00"], cells, strict=True))
        rules.append(replace(rule, **counts, objects=cells[0], _rows=None))  # type: ignore[arg-type]
    notes = list(found.notes)
    if len(sample) < len(table):
        notes.append(
            f"The rules were learned from {len(sample):,} rows, and counted on all {len(table):,}."
        )
    class_sizes = {each: sizes[each] for each in found.classes}
    terms = found.schema, found.decision, class_sizes, found.method, notes
    counted = type(found)(rules, *terms, baseline=found._baseline)
    counted._learned_from = sample
    return counted
