"""An analysis in a few plain sentences: first the answer, and then what holds in this table."""

import math
from collections.abc import Iterator, Sequence

from roughsets._display import joined, shown
from roughsets.associations import on_leaks
from roughsets.errors import counted
from roughsets.evaluation import Predictors
from roughsets.reports.analysis import Analysis

_NAMED = 12


def answer(result: Analysis) -> Iterator[str]:
    """Say which columns predict, how well beside guessing, and how sure that is."""
    decision, found = shown(result.table.decision), result.predictors
    if result.reduct is None:
        yield result.absent["predictors"]
    elif "predictors" in result.absent:
        yield f"The table has too few rows or groups to show what predicts {decision} in new ones."
    elif found is None:
        yield f"There was no time to find what predicts {decision}. Raise the time limit."
    else:
        yield from _verdict(found, decision)
        yield from found.lead.notes
    if result.leaks:
        yield on_leaks(result.leaks, result.table.decision)
        if result.without_leaks:
            pronoun = "it" if len(result.leaks) == 1 else "them"
            first, *rest = _verdict(result.without_leaks, decision)
            yield " ".join([f"Without {pronoun}: {first}", *rest])
    if (paradoxes := result.paradoxes) and any(map(paradoxes.is_sure, paradoxes.reversals)):
        reversal = paradoxes.reversals[0]
        stratum = "interval" if reversal.confounder in (result.cuts or ()) else "value"
        yield shown(
            f"Do not compare {reversal.exposure} = {reversal.leader} with {reversal.trailer} over"
            f" all rows: the two swap places in each {stratum} of {reversal.confounder} (Simpson's"
            " paradox)."
        )


def _verdict(found: Predictors, decision: str) -> Iterator[str]:
    yield _which(found, decision)
    if found.rules or found.beats_guessing:
        yield _how_well(found)
        yield _how_sure(found)
    if found.needs_more:
        yield "The selection alone falls short here, so these rules could choose from all columns."
    if found.beats_guessing and (higher := found.accuracy_of_all):
        yield f"More can be had: a model of all columns is right for {higher:.1%}."


def _which(found: Predictors, decision: str) -> str:
    count, names = len(found.attributes), _named(found.attributes)
    n_columns, verb = len(found.selection.scores), "is" if count == 1 else "are"
    if count and found.beats_guessing:
        if count == n_columns:
            together = "The one column predicts" if count == 1 else "All columns help to predict"
            return f"{together} {decision}: {names}."
        helps = "helps" if count == 1 else "help"
        does = f"{verb} enough" if found.are_enough else helps
        return f"{count:,} of the {n_columns:,} columns {does} to predict {decision}: {names}."
    if count:
        return f"No column is shown to predict {decision}. The best {verb} {names}."
    return f"No column is shown to predict {decision}. {_guessing(found)}"


def _guessing(found: Predictors) -> str:
    sizes = found.rules.class_sizes
    commonest = shown(str(max(sizes, key=sizes.__getitem__)))
    return f"Always guessing “{commonest}” is right for {found.majority:.1%}."


def _how_well(found: Predictors) -> str:
    low, high = found.interval
    low, high = math.floor(1000 * low) / 1000, min(math.ceil(1000 * high) / 1000, 1)  # outwards
    return (
        f"Rules on {'it' if len(found.attributes) == 1 else 'them'} are right for"
        f" {found.accuracy:.1%} of rows that they have not seen (95% interval: {low:.1%} to"
        f" {high:.1%}). {_guessing(found)}"
    )


def _how_sure(found: Predictors) -> str:
    is_right_more_often, has_better_odds = found.lead.by_scorer
    lead = found.accuracy - found.majority
    if is_right_more_often and lead > 0:
        return "That lead over guessing is unlikely to be chance."
    verdict = "That lead over guessing could be chance."
    if lead <= 0:
        verdict = f"So the rules do {'worse' if lead < -0.005 else 'no better'} than guessing."
    if not has_better_odds:
        return verdict
    return (
        f"{verdict} But their probabilities do beat guessing, by more than chance: use the rules"
        " to tell likely cases from unlikely ones."
    )


def exact(result: Analysis) -> Iterator[str]:
    """Say what is certain of these very rows."""
    table = result.table
    yield (
        f"This table has {counted(len(table), 'row')} (objects), and"
        f" {counted(len(table.conditions), 'column')} (attributes) beside the decision,"
        f" {shown(table.decision)}, which has {counted(len(table.classes), 'class', 'classes')}."
    )
    if result.reduct is None:
        return
    how = "The" if result.cuts is None else "With numbers cut into intervals, the"
    settled = round(result.measured.gamma * len(table))
    if settled == len(table):
        yield f"{how} attributes settle every object: those that look alike share a decision."
    else:
        others = f"Each of the other {len(table) - settled:,}" if settled else "Each"
        yield (
            f"{how} attributes settle the decision of {counted(settled, 'object')}. {others}"
            " looks exactly like one with another decision."
        )
    yield _on_reducts(result)


def _on_reducts(result: Analysis) -> str:
    shortest, found = result.reducts[0], result.predictors
    if not shortest:
        if result.cuts is None or result.cuts.total:
            return (
                "Every combination of values has the same mix of classes, so the reduct is empty."
            )
        return (
            "No attribute earns a cut by itself, so the reduct is empty. For attributes that matter"
            " only together, cut by the method discernibility."
        )
    if len(shortest) == len(result.table.conditions):
        said = "Each attribute tells some of these objects apart that the others do not."
    else:
        verb = "does" if len(shortest) == 1 else "do"
        proved = ", and no fewer do" if result.shortest.optimal else ""
        where = " on these objects" if found else ""
        where += "" if result.cuts is None else " with these cuts"
        count = counted(len(shortest), "attribute")
        said = f"{count} {verb} as well as all{where}{proved}: {_named(shortest)}."
    if found and set(shortest) != set(found.attributes):
        said += " That counts chance differences too, so for new rows go by the answer above."
    return said


def _named(attributes: Sequence[str]) -> str:
    """List the first few attributes. The page has them all further down."""
    more = len(attributes) - _NAMED
    return joined(attributes[:_NAMED]) + (f" and {more:,} more" if more > 0 else "")
