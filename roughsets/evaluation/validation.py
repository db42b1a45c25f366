"""Cross-validation: the one loop over the folds, and whether its answers beat guessing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array, repeated
from roughsets._progress import progress
from roughsets.errors import TimeLimitError
from roughsets.evaluation.estimates import Estimate
from roughsets.evaluation.scoring import ACCURACY, Answers, Scorer
from roughsets.learning import Neighbours
from roughsets.tables import DecisionTable, Folds, neighbours_of

#: Learns from the first rows of a table, and answers for the second.
Attempt = Callable[[DecisionTable, Array, Array], Answers]

_FOLDS_OF_RUNS = 5


@dataclass(frozen=True)
class HeldOut:
    """What an `attempt` answered in each of the `folds`, or in as many as there was time for."""

    folds: Folds
    attempt: Attempt
    answers: Sequence[Answers]

    @cached_property
    def truth(self) -> Array:
        """The class of each row that was tested."""
        return np.concatenate([each.truth for each in self.answers])

    @cached_property
    def is_right(self) -> Array:
        """Whether each of those answers was right."""
        return np.concatenate([each.predicted == each.truth for each in self.answers])

    @cached_property
    def guessing(self) -> "HeldOut":
        """The answers, for the same rows, of one who knows only the classes' shares."""
        splits = self.folds.splits[: len(self.answers)]
        answers = [Answers.by_guessing(self.folds.table, *split) for split in splits]
        return HeldOut(self.folds, Answers.by_guessing, answers)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the share of right answers."""
        return self.score(ACCURACY).interval_of_share(float(self.is_right.mean()), len(self.truth))

    def score(self, scorer: Scorer) -> Estimate:
        """Score the answers."""
        trains, tests = zip(*self.folds.splits[: len(self.answers)], strict=True)
        by_fold, by_row = scorer.scores(self.answers, self.folds.table, tests)
        by_group = None
        if by_row is not None:
            groups = self.folds.groups[np.concatenate(tests)]
            by_group = np.bincount(groups, by_row)[np.bincount(groups) > 0]
        return Estimate(by_fold, by_group, sum(map(len, tests)) / sum(map(len, trains)))

    def beats_guessing(self, scorer: Scorer, n_comparisons: int) -> bool:
        """Say whether its score is better than that of guessing, by more than chance."""
        return self.score(scorer).is_better_than(self.guessing.score(scorer), n_comparisons)


def cross_validate(folds: Folds, attempt: Attempt, *, may_stop: bool = False) -> HeldOut:
    """Make the attempt in each fold. With `may_stop`, a time limit keeps the finished ones."""
    answers: list[Answers] = []
    with progress("Cross-validating", "folds", len(folds)) as advance, repeated(len(folds)):
        try:
            for fold in folds:
                answers.append(attempt(*fold))
                advance(1)
        except TimeLimitError:
            if not (may_stop and answers):
                raise
    return HeldOut(folds, attempt, answers)


class Lead(NamedTuple):
    """Whether answers beat guessing by each of some scorers, and what that verdict rests on."""

    by_scorer: tuple[bool, ...]
    notes: tuple[str, ...]
    #: The answers for whole runs of rows, where successive rows resemble each other.
    on_runs: HeldOut | None = None


def lead_over_guessing(
    held_out: HeldOut, scorers: Sequence[Scorer], attributes: Sequence[str], n_comparisons: int
) -> Lead:
    """Test the answers, which rest on some `attributes`, against guessing.

    Where successive rows resemble each other, a held-out row may have been recognized from its
    neighbours. The lead must then hold on runs of rows too.
    """
    folds = held_out.folds
    leads = tuple(held_out.beats_guessing(each, n_comparisons) for each in scorers)
    neighbours = neighbours_of(folds.table, attributes) if any(leads) else Neighbours()
    if not neighbours.resemble:
        return Lead(leads, folds.notes)
    on_runs = cross_validate(folds.in_runs(_FOLDS_OF_RUNS), held_out.attempt)
    hold = tuple(
        lead and not neighbours.may_mislead and on_runs.beats_guessing(scorer, n_comparisons=1)
        for lead, scorer in zip(leads, scorers, strict=True)
    )
    said = (
        "Successive rows resemble each other. With whole runs of them held out,"
        f" {on_runs.is_right.mean():.1%} of the answers are right"
    )
    said += "." if any(hold) else ", and the likeness could explain all of the lead over guessing."
    return Lead(hold, (*folds.notes, said), on_runs)
