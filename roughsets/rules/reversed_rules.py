"""Simpson's check of rules: whether an attribute that a rule omits turns its effect round."""

from collections.abc import Iterable

import numpy as np

from roughsets._compiled import Array
from roughsets.associations import Reversals, find_reversals, stratified
from roughsets.rules.rule import Rule, flag_right, record_of
from roughsets.schema import Column, Domain, object_array
from roughsets.tables import DecisionTable


def reversals_of(rules: Iterable[Rule], table: DecisionTable) -> Reversals:
    """Try each rule that is sometimes right and sometimes wrong."""
    weights = np.ones(len(table))
    strata = [stratified(column, weights) for column in table._parts.conditions.columns()]

    def either(name: str, flags: Array, no: str, yes: str) -> Column:
        return Column(name, flags.view(np.uint8), Domain(object_array([no, yes])))

    found = []
    for rule in rules:
        if rule.f10 and rule.f11:
            exposure = either(rule.premise, rule.covered.mask, "unmet", "met")
            decision = record_of(rule)["decision"]
            outcome = either(table.decision, flag_right(rule, table), "", decision)
            others = (column for column in strata if column.name not in rule.conditions)
            found += list(find_reversals(exposure, outcome, [1], others, weights))
    return Reversals(found)
