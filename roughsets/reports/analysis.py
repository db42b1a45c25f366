"""Running everything that the report shows. Each part that does not apply gives its reason."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import roughsets as rs
from roughsets._progress import progress
from roughsets.associations import FEWEST_ROWS, leaks_among
from roughsets.errors import counted
from roughsets.evaluation import Predictors, find_predictors
from roughsets.induction import rules_to_show
from roughsets.reducts import kind_after_cutting
from roughsets.reports.budget import (
    ENOUGH_OF_A_CLASS,
    Budget,
    affordable_rows,
    rows_for_rare_classes,
)
from roughsets.reports.listings import MOST_CLASSES
from roughsets.reports.paradoxes import Paradoxes, find_paradoxes
from roughsets.tables import DecisionTable, n_observations

_MOST_COMPARED = 30  # attributes
_FEW_CLASSES = 10
_FEWEST_FOR_A_REVERSAL = 80  # rows
_MOST_REDUCTS, _DRAWN_REDUCTS = 1000, 30
_MOST_EVALUATED = 50  # continuous attributes
_FEWEST_GROUPS = 2


@dataclass
class Analysis:
    """The results, of which any may be None where `absent` says why."""

    table: DecisionTable
    #: The table with its continuous attributes in intervals.
    symbolic: DecisionTable
    cuts: Any
    budget: Budget
    absent: dict[str, str]
    measured: Any = None
    approximations: Any = None
    contradictions: Any = None
    predictors: Predictors | None = None
    #: The columns that each give the decision away, and what predicts it without them.
    leaks: tuple[str, ...] = ()
    without_leaks: Predictors | None = None
    rules: Any = None
    ranking: Any = None
    conflicts: Any = None
    kind: str = "positive"
    core: Any = None
    reduct: Any = None
    shortest: Any = None
    reducts: Any = None
    has_all_reducts: bool = False
    evaluation: Any = None
    paradoxes: Paradoxes | None = None


def analyse(table: DecisionTable, time_limit: float | None) -> Analysis:
    """Run the quick parts in full, and then the open-ended ones within the time limit."""
    budget = Budget(time_limit)
    cuts = rs.find_cuts(table, "optimal") if table.continuous else None
    symbolic = table if cuts is None else cuts.apply(table)
    result = Analysis(table, symbolic, cuts, budget, absent={})
    stages = [_approximate]
    if len(table.classes) < 2 or not table.conditions:
        why = "All objects have one decision" if table.conditions else "The table has no conditions"
        sections = "predictors", "rules", "paradoxes", "cuts", "attributes", "reducts"
        result.absent = dict.fromkeys(sections, f"{why}, so there is nothing to tell apart.")
    else:
        stages += [_predict, _rank, _look_for_leaks, _reduce]
        stages += [_find_reversals, _compare_cuts, _enumerate]
    with progress("Analysing", "parts", len(stages)) as advance:
        for stage in stages:
            stage(result)
            advance(1)
    return result


def _approximate(result: Analysis) -> None:
    table = result.symbolic
    largest = dict(Counter(table.classes).most_common(MOST_CLASSES))
    blocks = table.indiscernibility()
    result.measured = rs.uncertainty(table)
    result.contradictions = result.table.contradicting_objects()
    result.approximations = {
        decision: blocks.approximate(table.concept(decision))
        for decision in table.classes
        if decision in largest
    }


def _predict(result: Analysis) -> None:
    budget = result.budget
    if len(result.table) < FEWEST_ROWS or n_observations(result.table) < _FEWEST_GROUPS:
        result.absent["predictors"] = "The table has too few rows to test what predicts new ones."
        result.rules = rules_to_show(result.table, rs.induce_rules(result.table, "concise"))
        return
    most = min(affordable_rows(result.table), len(result.table))
    sizes = {most, max(most // 5, FEWEST_ROWS)}
    if len(result.table.classes) <= _FEW_CLASSES:  # then the searches sample evenly by themselves
        sizes.add(max(most, rows_for_rare_classes(result.table)))
    for size in sorted(sizes, reverse=True):
        budget.cut_short.pop("predictors", None)
        in_halves = 2 * size < len(result.table) and size >= most
        if in_halves:
            size *= 2
        table = budget.sample(result.table, "predictors", "The answer and rules come from", size)
        with suppress(rs.TimeLimitError):
            result.predictors = find_predictors(table, budget.share(0.7), in_halves=in_halves)
            result.rules = rules_to_show(result.table, result.predictors.rules)
            if not result.predictors.rivals:
                n_tested = len(result.predictors.held_out.truth)
                said = (
                    f"The rules were tested on {n_tested:,} rows, with no time to try all columns."
                )
                budget.note("predictors", said)
            return
    for section in "predictors", "rules":
        budget.cut_short[section] = ["Finding the columns and rules that predict ran out of time."]


def _rank(result: Analysis) -> None:
    result.ranking = rs.rank(result.symbolic)
    result.conflicts = rs.scan_conflicts(result.symbolic.select(_most_telling(result)), 1)


def _look_for_leaks(result: Analysis) -> None:
    if not (result.predictors and result.predictors.beats_guessing):
        return
    result.leaks = leaks_among(result.symbolic, _most_telling(result))
    others = [name for name in result.table.conditions if name not in result.leaks]
    if result.leaks and others:
        folds = result.predictors.held_out.folds
        table = folds.table.recipe.source.select(others)  # the same sample, uncut
        try:
            result.without_leaks = find_predictors(
                table, result.budget.share(0.5), in_halves=len(folds) == 1
            )
        except rs.TimeLimitError:
            result.budget.note("predictors", "There was no time for an answer without the leak.")


def _most_telling(result: Analysis) -> list[str]:
    return [each.attributes[0] for each in result.ranking[:_MOST_COMPARED]]


def _reduce(result: Analysis) -> None:
    result.kind = kind_after_cutting(result.symbolic)
    result.core = rs.core(result.symbolic, result.kind)
    result.reduct = rs.find_reduct(result.symbolic, result.kind)


def _compare_cuts(result: Analysis) -> None:
    budget, table = result.budget, result.table
    if not table.continuous:
        result.absent["cuts"] = "No attribute is continuous, so nothing had to be cut."
        return
    if not budget.share(1):
        budget.note("cuts", "There was no time for the joint cuts, or to compare the methods.")
        return
    if n_observations(table) < _FEWEST_GROUPS:
        budget.note("cuts", "All rows are one group, so the methods cannot be compared.")
        return
    if len(table.conditions) > _MOST_EVALUATED:  # chosen without a look at the decisions
        table = table.select([*table.continuous, *table.conditions][:_MOST_EVALUATED])
        first = f"the first {_MOST_EVALUATED} attributes"
        budget.note("cuts", f"The joint cuts and the comparison come from {first}.")
    size, folds = affordable_rows(table), 10
    if len(table) > 2 * size:  # then a sample can give only a hint, so it need not cost as much
        size, folds = size // 2, 3
    of_each = min(ENOUGH_OF_A_CLASS, size // len(table.classes))  # the score weighs classes equally
    table = budget.sample(
        table, "cuts", "The joint cuts and the comparison come from", size, of_each
    )
    result.evaluation = rs.evaluate_discretizations(table, folds=folds)


def _find_reversals(result: Analysis) -> None:
    if len(result.table.classes) > MOST_CLASSES:
        result.absent["paradoxes"] = f"The search takes at most {MOST_CLASSES} classes."
    elif len(result.table) < _FEWEST_FOR_A_REVERSAL:
        result.absent["paradoxes"] = "The table has too few rows to tell a reversal from chance."
    else:
        result.paradoxes = find_paradoxes(result.symbolic, _most_telling(result), result.budget)


def _enumerate(result: Analysis) -> None:
    budget, table = result.budget, result.symbolic
    shortest = rs.shortest_reduct(table, time_limit=budget.share(0.15), kind=result.kind)
    result.shortest = shortest
    if not shortest.optimal:
        bound = f"none has under {shortest.lower_bound:g} attributes"
        budget.note("reducts", f"The search for the shortest reduct stopped early: {bound}.")
    found: list[Any] = []
    try:
        every = rs.all_reducts(table, result.kind, time_limit=budget.share(0.1))
        found.extend(islice(every, _MOST_REDUCTS))
        result.has_all_reducts = len(found) < _MOST_REDUCTS
        if shortest.optimal and not result.has_all_reducts:
            short = rs.all_reducts(
                table, result.kind, max_length=len(shortest), time_limit=budget.share(0.1)
            )
            found.extend(islice(short, _DRAWN_REDUCTS))
    except rs.TimeLimitError:
        pass
    distinct = {frozenset(each): each for each in [shortest, *found, result.reduct]}
    if not result.has_all_reducts:
        so_far = counted(len(distinct), "reduct")
        budget.note("reducts", f"The list of all reducts stopped after {so_far}.")
    result.reducts = sorted(distinct.values(), key=len)
