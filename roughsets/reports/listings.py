"""The page's tables that no result prints in this form."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from roughsets._display import Grid, shown
from roughsets.discretization import Cuts
from roughsets.evaluation import Evaluation, Predictors
from roughsets.rules import Rule, RuleSet, described, strongest
from roughsets.schema import spelled
from roughsets.tables import DecisionTable, describe_attribute

MOST_RULES = 300
MOST_CLASSES = 30
_MOST_ATTRIBUTES = 60
#: How often the answers in a certified region must be right.
LEVEL = 0.9


def attribute_grid(table: DecisionTable) -> Grid:
    """Return how the first attributes were read."""
    rows = map(describe_attribute, map(table.column, table.conditions[:_MOST_ATTRIBUTES]))
    return Grid(["attribute", "type", "values", "missing", "seen"], rows, len(table.conditions))


def listed_rules(rules: RuleSet) -> RuleSet:
    """Return each class's strongest rules, with the weights that they have among all."""
    return rules.filter(set(strongest(rules, MOST_RULES)).__contains__)


def rule_grid(rules: RuleSet) -> Grid:
    """Return the rules, with their conditions first."""
    then = "then add to the score of" if rules.base else "then"
    columns: dict[str, list[Any]] = {
        "if": [rule.premise for rule in rules],
        f"{then} {rules.decision}": [str(rule.decision) for rule in rules],
        **({"weight": [rule.weight for rule in rules]} if rules.base else {}),
        "objects": [rule.objects for rule in rules],
        "covered": [rule.f11 + rule.f10 for rule in rules],
        "confidence": [rule.confidence for rule in rules],
        "at least": [rule.least_confidence for rule in rules],
    }
    return Grid(list(columns), zip(*columns.values(), strict=True), digits=3)


def rule_names(rule: Rule) -> dict[str, Any]:
    """Return the whole names by which the page's filter finds a rule."""
    conditions = [shown(described(*each)) for each in _asked(rule)]
    return {
        "decision": shown(str(rule.decision)),
        "columns": list(map(shown, rule.conditions)),
        "conditions": [*conditions, shown(described(rule.outcome, rule.decision))],
        "values": [each.partition(" = ")[2] for each in conditions if " = " in each],
    }


def _asked(rule: Rule) -> Iterator[tuple[str, Any]]:
    """Yield each condition, and each value of a set as a condition of its own."""
    for name, condition in rule.conditions.items():
        yield name, condition
        if isinstance(condition, frozenset):
            yield from ((name, value) for value in sorted(condition, key=str))


def cut_grid(cuts: Cuts, evaluation: Evaluation | None, rules: RuleSet | None) -> Grid:
    """Return every digit of the page's cuts, of the joint ones, and of the recommended ones."""
    methods: dict[str, Any] = {cuts.method: cuts}
    if evaluation:
        for name in "joint", evaluation.recommended:
            methods.setdefault(name, evaluation[name]._points)
    uses = Counter(name for rule in rules or () for name in rule.conditions)
    rows = []
    for name in cuts:
        cells = [", ".join(map(spelled, each.get(name, ()))) or None for each in methods.values()]
        if any(cells) or uses[name]:
            rows.append((name, *cells, uses[name]))
    return Grid(["attribute", *methods, "rules that cut it"], rows)


def method_grid(evaluation: Evaluation) -> Grid:
    """Return what bears on the choice among the ways to cut."""
    by_cuts = sorted(evaluation, key=lambda each: each.cuts)
    rows = ((each.method, each.cuts, each.uncut, each.score) for each in by_cuts)
    return Grid(["method", "cuts", "attributes uncut", "score"], rows, digits=3)


def class_grid(found: Predictors) -> Grid:
    """Return the largest classes, with the share that the rules find, and their regions."""
    sizes = found.rules.class_sizes
    columns = {"rows": list(sizes.values()), "share found": found.recalls.tolist()}
    if found.beats_guessing:
        regions = found.regions(LEVEL)
        for name, counts in ("lower", regions.n_lower), ("upper", regions.n_upper):
            columns[name] = [count / regions.n_rows for count in counts]
    rows = sorted(zip(map(str, sizes), *columns.values(), strict=True), key=lambda row: -row[1])
    return Grid([found.rules.decision, *columns], rows[:MOST_CLASSES], len(rows), digits=2)
