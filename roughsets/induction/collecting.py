"""Running the searches for rules within their limits, and putting the rules in words."""

import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from roughsets._clock import now
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, TimeLimitError, check_count, counted, listed, rows_in
from roughsets.induction.covering import CoveringTarget, Found, Limits
from roughsets.induction.index import Index
from roughsets.rules import (
    Baseline,
    Bound,
    Interval,
    Rule,
    RuleSet,
    Scorecard,
    allowance_for,
    strongest,
)
from roughsets.schema import Meaning, Schema
from roughsets.tables import DecisionTable, objects_an_observation

_MOST_RULES = 1_000_000
_ADVICE = "Keep to strong or short ones with min_support= or max_length="


class Covering(NamedTuple):
    """The `steps` that cover a `target`, and how to spell a range of an attribute's codes."""

    decision: Any
    target: CoveringTarget
    steps: Iterator[Found | int]
    condition: Callable[[int, int, int], Any]


def checked_limits(
    max_length: int | None, min_support: float, n_objects: int, max_rules: int | None = None
) -> Limits:
    """Return the user's limits as whole numbers."""
    if max_rules is not None:
        check_count("max_rules", max_rules, 1)
    if max_length is not None:
        check_count("max_length", max_length, 0)
    if isinstance(min_support, numbers.Integral) and int(min_support) >= 0:
        objects = int(min_support)
    elif isinstance(min_support, float | np.floating) and 0 <= min_support <= 1:
        objects = rows_in(float(min_support), n_objects)
    else:
        raise RoughSetsError(
            f"min_support is a number of objects, or a share from 0 to 1, not {min_support!r}."
        )
    return Limits(
        math.inf if max_length is None else max_length, max(objects, 1), max_rules or math.inf
    )


def collect(
    index: Index,
    searches: Iterable[Covering],
    method: str,
    limits: Limits,
    deadline: float,
    induce_again: Callable[[DecisionTable], RuleSet],
) -> RuleSet:
    """Run the search for each decision. Its strongest rules come first."""
    table = index.table
    is_missed = np.zeros(len(table), np.bool_)
    rules: list[Rule] = []
    with progress("Inducing rules", "objects covered") as advance:
        for search in searches:
            found = []
            missed = search.target.goal.copy()
            for step in search.steps:
                if isinstance(step, Found):
                    found.append(step)
                    missed[index.rows(step.premise)] = False
                else:
                    advance(step)
                    _check_budget(len(rules) + len(found), deadline)
            is_missed |= missed
            rules += _in_words(index, search, found)
    notes = []
    if is_missed.any():
        notes.append(f"The limits leave {counted(int(is_missed.sum()), 'object')} uncovered.")
    if len(rules) > limits.rules:
        notes.append(f"These are the {limits.rules:,} strongest of {len(rules):,} rules.")
        rules = strongest(rules, int(limits.rules))
    return rule_set_of(rules, table, method, notes, limits, None, induce_again, index.wild_marks)


def rule_set_of(
    rules: list[Rule],
    table: DecisionTable,
    method: str,
    notes: list[str],
    limits: Limits,
    baseline: Baseline | None = None,
    induce_again: Callable[[DecisionTable], RuleSet] | None = None,
    wild: Mapping[str, tuple[str, ...]] = {},
) -> RuleSet:
    """Give the rules their schema and their objects, and note the classes that have none."""
    named = {decision for rule in rules for decision in rule.classes}
    if method == "monotone":  # whose classes come from thresholds
        named = set(table.classes)
    elif baseline and limits == Limits():  # the class of the rows that meet no rule needs none
        named.add(list(table.classes)[int(np.argmax(baseline.scores))])
    if unnamed := [each for each, size in table.classes.items() if size and each not in named]:
        why = "is better than chance" if baseline else "is left"
        within = "" if limits == Limits() else " within the limits"
        if baseline and len(rules) >= limits.rules:
            why, within = "is among the best", f" {counted(len(rules), 'rule')}"
        notes = [*notes, f"No rule for {listed(unnamed, 20)} {why}{within}."]
    schema = _schema_for(rules, table, wild)
    n_attributes = len(table.recipe.origin.conditions if table.recipe.looks else table.conditions)
    crowding = objects_an_observation(table) if rules else 1
    rules = [r._with(allowance=crowding * allowance_for(r, schema, n_attributes)) for r in rules]
    terms = schema, table.decision, table.classes
    kind = Scorecard if baseline and method == "scorecard" else RuleSet
    return kind(rules, *terms, method, notes, table, baseline, induce_again)


def _schema_for(
    rules: list[Rule], table: DecisionTable, wild: Mapping[str, tuple[str, ...]]
) -> Schema:
    """Describe the decision, and the attributes that the rules use."""
    asked = [item for rule in rules for item in rule.conditions.items()]
    used = sorted({name for name, _ in asked}, key=table._position)
    meanings = {name: Meaning.of(table.column(name).domain) for name in (*used, table.decision)}
    for name, condition in asked:
        if _parts_a_step(condition, meanings[name]):
            meanings[name] = meanings[name]._replace(kind="continuous", values=())
        elif isinstance(condition, Bound) and table.column(name).domain.uncut:
            meanings[name] = Meaning("symbolic", values=condition.order)
    for name in wild.keys() & used:
        meanings[name] = meanings[name]._replace(wild=wild[name])
    return Schema(meanings, table.conditions)


def _parts_a_step(condition: Any, meaning: Meaning) -> bool:
    """Say whether a number must not count as the nearest step: 2.9 is not at least 3."""
    if isinstance(condition, Interval) and meaning.kind != "continuous":
        steps = meaning.steps() if meaning.kind == "scale" and not condition.without else []
        return not (steps and {condition.low, condition.high} <= {None, *steps})
    return isinstance(condition, Bound) and not condition.order


def _in_words(index: Index, search: Covering, found: list[Found]) -> Iterator[Rule]:
    table = index.table
    size = int(np.count_nonzero(search.target.right))
    found.sort(key=lambda each: (-each.right, len(each.premise), each.premise.tolist()))
    for premise, covered, right in found:
        conditions = {index.names[each[0]]: search.condition(*each) for each in premise.tolist()}
        wrong, missed = covered - right, size - right
        neither = len(table) - covered - missed
        yield Rule(right, wrong, missed, neither, conditions, search.decision, table.decision)


def _check_budget(n_rules: int, deadline: float) -> None:
    if n_rules > _MOST_RULES:
        raise RoughSetsError(
            f"There are over {_MOST_RULES:,} rules, which is the limit. {_ADVICE}."
        )
    check_deadline(deadline)


def check_deadline(deadline: float) -> None:
    """Raise if the time for finding rules is up."""
    if now() > deadline:
        raise TimeLimitError(f"The time limit passed before the last rule. {_ADVICE}, or raise it.")
