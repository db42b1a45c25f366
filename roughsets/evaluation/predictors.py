"""Which attributes predict the decision, how well, and how sure that is: one analysis for all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from roughsets._clock import deadline_after, now
from roughsets._compiled import Array
from roughsets.errors import TimeLimitError
from roughsets.evaluation.rules import held_out_answers
from roughsets.evaluation.scoring import Answers, is_measurable
from roughsets.induction import induce_rules
from roughsets.rules import RuleSet
from roughsets.selection import Selection, select_attributes
from roughsets.tables import DecisionTable, Folds

_MANY_CLASSES = 10  # with more, each fit is slow, so there are three folds and not five
_Z_95 = 1.96
_WORTH_MORE_ATTRIBUTES = 0.1  # the share of the selection's loss that all attributes must save


class HeldOut(NamedTuple):
    """For each row: its class, whether the answer was right, and the answer's loss in nats."""

    truth: Array
    is_right: Array
    losses: Array

    @classmethod
    def of(cls, answers: Sequence[Answers]) -> Self:
        """Join the folds. No probability counts as less than that of one row among all."""
        truth, predicted, chances = (
            np.concatenate([getattr(each, name) for each in answers])
            for name in ("truth", "predicted", "chances")
        )
        given = np.maximum(chances[np.arange(len(truth)), truth], 1 / len(truth))
        return cls(truth, (predicted == truth).astype(np.float64), -np.log(given))


@dataclass(frozen=True)
class Predictors:
    """The `attributes` that predict, concise `rules` on them, and how those do on held-out rows."""

    attributes: tuple[str, ...]
    rules: RuleSet
    selection: Selection
    #: Whether rules on all attributes did so much better that they were taken instead.
    needs_more: bool
    #: Whether there was time for every test.
    is_complete: bool
    folds: int
    ours: HeldOut
    guessing: HeldOut

    @property
    def accuracy(self) -> float:
        """The share of right answers."""
        return float(self.ours.is_right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the accuracy."""
        accuracy, prior = self.accuracy, _Z_95**2 / len(self.ours.truth)
        spread = math.sqrt(prior * (accuracy * (1 - accuracy) + prior / 4))
        middle = accuracy + prior / 2
        return (middle - spread) / (1 + prior), (middle + spread) / (1 + prior)

    @property
    def recalls(self) -> Array:
        """The share of each class that is found, or nan for a class with no row."""
        sizes = np.bincount(self.ours.truth, minlength=len(self.rules.classes))
        found = np.bincount(self.ours.truth, self.ours.is_right, len(sizes))
        return np.where(sizes > 0, found / np.maximum(sizes, 1), np.nan)

    @property
    def is_right_more_often(self) -> bool:
        """Whether, row by row, the answers are measurably better than guessing."""
        return is_measurable(self.ours.is_right - self.guessing.is_right)

    @property
    def has_better_odds(self) -> bool:
        """Whether, row by row, the probabilities are measurably better than the classes' shares."""
        return is_measurable(self.guessing.losses - self.ours.losses)


def find_predictors(table: DecisionTable, time_limit: float | None = None) -> Predictors:
    """Select attributes, induce concise rules on them, and cross-validate the two steps together.

    The selection misses attributes that matter only in large combinations. So rules on all
    attributes are tried on the same folds, and are taken if they are clearly better. Costs up to
    six selections and twelve inductions. After `time_limit` seconds the tests end, or if not one
    fold is done, `TimeLimitError` is raised.
    """
    deadline = deadline_after(time_limit)

    def induce(seen: DecisionTable, _: object = None) -> RuleSet:
        return induce_rules(seen, "concise", time_limit=max(deadline - now(), 0))

    selection = select_attributes(table)
    selected = table.select(selection)  # which remembers to select again in each fold
    rules, folds = induce(selected), Folds(table, 3 if len(table.classes) > _MANY_CLASSES else 5, 0)
    answers: list[Answers] = []
    try:
        answers.extend(held_out_answers(Folds(selected, folds.count, 0), induce, with_chances=True))
        ours = HeldOut.of(answers)
        of_all = HeldOut.of(list(held_out_answers(folds, induce, with_chances=True)))
        saved = ours.losses - of_all.losses
        if is_measurable(saved) and saved.sum() > _WORTH_MORE_ATTRIBUTES * ours.losses.sum():
            rules, ours = induce(table), of_all
        is_complete = True
    except TimeLimitError:
        if not answers:
            raise
        ours, is_complete = HeldOut.of(answers), False
    guessing = HeldOut.of(folds.each(Answers.by_guessing)[: len(answers)])
    is_commonest = guessing.truth == table.class_blocks.sizes().argmax()  # a fold's may be another
    guessing = guessing._replace(is_right=is_commonest.astype(np.float64))
    in_order = dict.fromkeys([*selection, *rules.attributes])
    attributes = tuple(name for name in in_order if name in rules.attributes or not rules)
    needs_more = not set(attributes) <= set(selection)
    return Predictors(
        attributes, rules, selection, needs_more, is_complete, folds.count, ours, guessing
    )
