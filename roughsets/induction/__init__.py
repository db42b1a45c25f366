"""Inducing decision rules. Each algorithm has a module; the concise rules have a folder."""

from roughsets.induction.certifying import rules_that_decide
from roughsets.induction.methods import (
    LEARNED,
    UNCUT,
    default_method,
    induce_rules,
    rules_to_show,
    to_predict,
)

__all__ = [
    "LEARNED",
    "UNCUT",
    "default_method",
    "induce_rules",
    "rules_that_decide",
    "rules_to_show",
    "to_predict",
]
