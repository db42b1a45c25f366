"""Decision rules: judging them, predicting with them, and saving them."""

from roughsets.rules.card import Scorecard
from roughsets.rules.conditions import (
    Bound,
    Interval,
    condition_on,
    described,
    has_order,
)
from roughsets.rules.costs import cheapest
from roughsets.rules.explanation import Explanation
from roughsets.rules.new_rows import NewRows, new_rows_of, share_right
from roughsets.rules.regions import DEFER, Certificate
from roughsets.rules.rule import Rule, allowance_for, strongest
from roughsets.rules.rule_set import PAGE, RuleSet, winners
from roughsets.rules.scores import Baseline, OrderedBaseline

__all__ = [
    "DEFER",
    "PAGE",
    "Baseline",
    "Bound",
    "Certificate",
    "Explanation",
    "Interval",
    "NewRows",
    "OrderedBaseline",
    "Rule",
    "RuleSet",
    "Scorecard",
    "allowance_for",
    "cheapest",
    "condition_on",
    "described",
    "has_order",
    "new_rows_of",
    "share_right",
    "strongest",
    "winners",
]
