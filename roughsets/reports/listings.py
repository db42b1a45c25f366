"""The page's tables that no result prints in this form."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from roughsets._display import Grid, shown
from roughsets.discretization import Cuts
from roughsets.evaluation import Evaluation, Predictors
from roughsets.rules import Rule, RuleSet, described, strongest
from roughsets.schema import spelled

MOST_RULES = 300
MOST_CLASSES = 30


class RuleRow(NamedTuple):
    """The whole names by which the page's filter finds a rule."""

    decision: str
    columns: list[str]
    conditions: list[str]
    values: list[str]


def listed_rules(rules: RuleSet) -> RuleSet:
    """Return each class's strongest rules, with the weights that they have among all."""
    return rules.filter(set(strongest(rules, MOST_RULES)).__contains__)


def rule_grid(rules: RuleSet) -> Grid:
    """Return the rules, with their conditions first."""
    figures = ["objects", "confidence", "least_confidence"]
    if rules.base:
        figures.insert(0, "weight")
    then = "then add to the score of" if rules.base else "then"
    headings = ["if", f"{then} {rules.decision}", *figures[:-1], "at least"]
    rows = ((r.premise, str(r.decision), *(getattr(r, name) for name in figures)) for r in rules)
    return Grid(headings, rows, digits=3)


def rule_names(rules: RuleSet) -> list[dict[str, Any]]:
    """Return the names of each row of `rule_grid`."""
    return [_names(rule)._asdict() for rule in rules]


def _names(rule: Rule) -> RuleRow:
    conditions = [shown(described(*each)) for each in _asked(rule)]
    values = [each.partition(" = ")[2] for each in conditions if " = " in each]
    conditions.append(shown(described(rule.outcome, rule.decision)))
    return RuleRow(shown(str(rule.decision)), list(map(shown, rule.conditions)), conditions, values)


def _asked(rule: Rule) -> Iterator[tuple[str, Any]]:
    """Yield each condition, and each value of a set as a condition of its own."""
    for name, condition in rule.conditions.items():
        yield name, condition
        if isinstance(condition, frozenset):
            yield from ((name, value) for value in sorted(condition, key=str))


def cut_grid(cuts: Cuts) -> Grid:
    """Return every digit of every cut."""
    rows = ((name, len(at), ", ".join(map(spelled, at))) for name, at in cuts.items() if at)
    return Grid(["attribute", "cuts", "at"], rows)


def method_grid(evaluation: Evaluation) -> Grid:
    """Return what bears on the choice among the ways to cut."""
    by_cuts = sorted(evaluation, key=lambda each: each.cuts)
    rows = ((each.method, each.cuts, each.uncut, each.score) for each in by_cuts)
    return Grid(["method", "cuts", "attributes uncut", "score"], rows, digits=3)


def recall_grid(found: Predictors) -> Grid:
    """Return the largest classes, with the share of each that the rules find."""
    sizes = found.rules.class_sizes
    rows = list(zip(map(str, sizes), sizes.values(), found.recalls.tolist(), strict=True))
    largest = sorted(rows, key=lambda row: -row[1])[:MOST_CLASSES]
    return Grid([found.rules.decision, "rows", "share found"], largest, len(rows), digits=2)
