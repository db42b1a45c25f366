"""Decision rules: judging them, predicting with them, and saving them."""

from roughsets.rules.conditions import (
    Bound,
    Interval,
    condition_on,
    described,
    flag_codes,
    has_order,
)
from roughsets.rules.explanation import Explanation
from roughsets.rules.new_rows import NewRows, new_rows_of, share_right
from roughsets.rules.rule import Rule, allowance_for, strongest
from roughsets.rules.rule_set import PAGE, RuleSet, winners
from roughsets.rules.scores import Baseline

__all__ = [
    "PAGE",
    "Baseline",
    "Bound",
    "Explanation",
    "Interval",
    "NewRows",
    "Rule",
    "RuleSet",
    "allowance_for",
    "condition_on",
    "described",
    "flag_codes",
    "has_order",
    "new_rows_of",
    "share_right",
    "strongest",
    "winners",
]
