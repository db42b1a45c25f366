"""Which attributes predict the decision, how well, and how sure that is: one analysis for all."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from roughsets._clock import deadline_after, now
from roughsets._compiled import Array
from roughsets.errors import TimeLimitError
from roughsets.evaluation.judges import judge
from roughsets.evaluation.rules import answers_by_rules
from roughsets.evaluation.scoring import ACCURACY, LOG_LIKELIHOOD
from roughsets.evaluation.validation import HeldOut, Lead, cross_validate, lead_over_guessing
from roughsets.induction import induce_rules
from roughsets.learning import one_of_each
from roughsets.rules import Certificate, RuleSet
from roughsets.selection import Selection, select_attributes
from roughsets.tables import DecisionTable, Folds

_MANY_CLASSES = 10  # with more, each fit is slow, so there are three folds and not five
_WORTH_MORE_ATTRIBUTES = 0.1  # the share of the selection's loss that all attributes must save
#: Attributes are enough if all together are shown to be right for at most this share more.
MARGIN = 0.02


@dataclass(frozen=True)
class Predictors:
    """The `attributes` that predict, concise `rules` on them, and how those do on held-out rows."""

    #: Those that were selected, or with `needs_more` those that the rules use.
    attributes: tuple[str, ...]
    rules: RuleSet
    selection: Selection
    held_out: HeldOut
    #: The lead over guessing of the answers, and of the probabilities.
    lead: Lead
    #: What concise rules and naive Bayes answer from all attributes, if there was time for that.
    rivals: tuple[HeldOut, ...]
    #: Whether rules on all attributes did so much better that they were taken instead.
    needs_more: bool

    @property
    def beats_guessing(self) -> bool:
        """Whether the answers or the probabilities are shown to."""
        return any(self.lead.by_scorer)

    @property
    def accuracy(self) -> float:
        """The share of right answers."""
        return float(self.held_out.is_right.mean())

    def regions(self, level: float) -> Certificate:
        """Return the regions that the held-out answers certify, with one row of each group."""
        held_out, answers = self.held_out, self.held_out.answers
        tested = np.concatenate([test for _, test in held_out.folds.splits[: len(answers)]])
        rows = one_of_each(held_out.folds.groups[tested])
        chances = np.concatenate([each.chances for each in answers])
        leaders = np.concatenate([each.predicted for each in answers])
        return Certificate.of(chances[rows], leaders[rows], held_out.truth[rows], level)

    @property
    def majority(self) -> float:
        """The share of the tested rows that are in the table's commonest class."""
        return float(self.held_out.guessing.is_right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The accuracy's 95% interval. It takes in that of any test on whole runs of rows."""
        tests = filter(None, (self.held_out, self.lead.on_runs))
        lows, highs = zip(*(each.interval for each in tests), strict=True)
        return min(lows), max(highs)

    @property
    def recalls(self) -> Array:
        """The share of each class that is found, or nan for a class with no row."""
        sizes = np.bincount(self.held_out.truth, minlength=len(self.rules.classes))
        found = np.bincount(self.held_out.truth, self.held_out.is_right, len(sizes))
        return np.where(sizes > 0, found / np.maximum(sizes, 1), np.nan)

    @property
    def are_enough(self) -> bool:
        """Whether they are shown to be within `MARGIN` of all attributes, with no worse odds."""
        ours, our_odds = map(self.held_out.score, (ACCURACY, LOG_LIKELIHOOD))
        negligible = MARGIN * -self.held_out.guessing.score(LOG_LIKELIHOOD).mean
        return bool(self.rivals) and all(
            (ours - rival.score(ACCURACY)).least() >= -MARGIN
            and (rival.score(LOG_LIKELIHOOD) - our_odds).least(len(self.rivals)) <= negligible
            for rival in self.rivals
        )

    @property
    def accuracy_of_all(self) -> float | None:
        """The accuracy that all attributes together reach, if that is measurably higher."""
        ours = self.held_out.score(ACCURACY)
        ahead = [r for r in self.rivals if r.score(ACCURACY).is_better_than(ours, len(self.rivals))]
        return max((float(each.is_right.mean()) for each in ahead), default=None)


def find_predictors(
    table: DecisionTable, time_limit: float | None = None, *, in_halves: bool = False
) -> Predictors:
    """Select attributes, induce concise rules on them, and cross-validate the two steps together.

    The selection misses attributes that matter only in large combinations. So rules on all
    attributes are tried on the same folds, and are taken if they are clearly better. Costs up to
    eleven selections and seventeen inductions. After `time_limit` seconds the tests end, or if no
    verdict is reached by then, `TimeLimitError` is raised. Where rows are plentiful, `in_halves`
    learns from one half and tests those very rules on the other, which takes two inductions.
    """
    induce = partial(_concise_rules, deadline_after(time_limit))  # no closure, so that it pickles

    def lead_of(held_out: HeldOut, rules: RuleSet) -> Lead:
        scorers, used = (ACCURACY, LOG_LIKELIHOOD), rules.attributes or selection
        return lead_over_guessing(held_out, scorers, used or table.conditions, len(scorers))

    def tested(source: DecisionTable, rules: RuleSet | None, *, may_stop: bool = False) -> HeldOut:
        folds = _folds(source, in_halves)
        if rules is None or not in_halves:
            return cross_validate(folds, attempt, may_stop=may_stop)
        answers = answers_by_rules(lambda *_: rules, True, table, *folds.splits[0])
        return HeldOut(folds, attempt, [answers])

    attempt = partial(answers_by_rules, induce, True)
    seen = table._at(_folds(table, in_halves).splits[0][0]) if in_halves else table
    selection = select_attributes(seen)
    selected = table.select(selection)  # which remembers to select again in each fold
    rules = induce(seen, attributes=list(selection))  # just as the command "rules" does
    ours = tested(selected, rules, may_stop=True)
    attributes, lead = tuple(selection), lead_of(ours, rules)
    rivals: tuple[HeldOut, ...] = ()
    needs_more = False
    with suppress(TimeLimitError):
        wider = induce(seen) if in_halves else None
        of_all = tested(table, wider)
        if _is_clearly_better(of_all, ours):
            wider = induce(seen) if wider is None else wider
            lead = lead_of(of_all, wider)  # may run out of time, so it comes first
            attributes, rules, ours, needs_more = wider.attributes, wider, of_all, True
        rivals = of_all, cross_validate(of_all.folds, judge)
    return Predictors(attributes, rules, selection, ours, lead, rivals, needs_more)


def _folds(table: DecisionTable, in_halves: bool) -> Folds:
    if not in_halves:
        return Folds(table, 3 if len(table.classes) > _MANY_CLASSES else 5, 0)
    halves = Folds(table, 2, 0)
    del halves.splits[1:]
    return halves


def _concise_rules(deadline: float, seen: DecisionTable, *_: object, **options: Any) -> RuleSet:
    return induce_rules(seen, "concise", time_limit=max(deadline - now(), 0), **options)


def _is_clearly_better(one: HeldOut, other: HeldOut) -> bool:
    its, theirs = one.score(LOG_LIKELIHOOD), other.score(LOG_LIKELIHOOD)
    saves_enough = (its - theirs).mean > _WORTH_MORE_ATTRIBUTES * -theirs.mean
    return saves_enough and its.is_better_than(theirs, n_comparisons=1)
