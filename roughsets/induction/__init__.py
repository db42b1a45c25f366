"""Inducing decision rules. Each algorithm has a module; the concise rules have a folder."""

from roughsets.induction.certifying import rules_that_decide
from roughsets.induction.domlem import Union, domlem_rules
from roughsets.induction.methods import LEARNED, induce_rules, rules_to_show, to_predict

__all__ = [
    "LEARNED",
    "Union",
    "domlem_rules",
    "induce_rules",
    "rules_that_decide",
    "rules_to_show",
    "to_predict",
]
