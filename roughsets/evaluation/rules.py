"""How well rules predict objects that they have not seen."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from roughsets._clock import deadline_after, now
from roughsets._compiled import Array
from roughsets._progress import progress
from roughsets.evaluation.scoring import (
    DEFAULT_SCORING,
    Answers,
    Scorer,
    accuracies,
    is_measurable,
    standard_error,
)
from roughsets.induction import induce_rules, to_predict
from roughsets.rules import RuleSet, new_rows_of, winners
from roughsets.schema import checked_weights
from roughsets.tables import DecisionTable, Folds, decision_table


@dataclass(frozen=True, repr=False)
class RuleAccuracy:
    """How rules do on held-out objects, beside always guessing the commonest class."""

    #: The share that they get right, its standard deviation over the folds, and that of guessing.
    accuracy: float
    spread: float
    majority: float
    folds: int
    #: The name of the scoring, the mean score, its standard error, and the score of guessing.
    scoring: str
    score: float
    error: float
    guessing: float
    #: Whether, fold by fold, the score is over that of guessing by more than two standard errors.
    beats_guessing: bool

    def to_dict(self) -> dict[str, Any]:
        """Return the figures."""
        return asdict(self)

    def __repr__(self) -> str:
        said = (
            f"Rules classify {self.accuracy:.1%} of held-out objects rightly ({self.folds} folds,"
            f" spread {self.spread:.1%}); always guessing the commonest class gives"
            f" {self.majority:.1%}."
        )
        if self.scoring != "accuracy":
            said += (
                f" Their {Scorer(self.scoring).words} is {self.score:.3f}, against"
                f" {self.guessing:.3f} for guessing."
            )
        return said if self.beats_guessing else f"{said} They are not measurably better than that."


def evaluate_rules(
    table: DecisionTable,
    method: str | None = None,
    *,
    kind: str | None = None,
    scoring: Any = DEFAULT_SCORING,
    folds: int = 10,
    seed: int = 0,
    time_limit: float | None = None,
    **limits: Any,
) -> RuleAccuracy:
    """Cross-validate `induce_rules`, to which `method`, `kind` and the `limits` go.

    The defaults are those of `RuleClassifier`.
    `scoring` is a name or a scorer, as in scikit-learn. The default is the mean of the classes'
    recalls, which a rare class does not fool. The folds are stratified, and supervised cuts or a
    selection that made the table are found again within each. Costs one induction for each fold;
    after `time_limit` seconds `TimeLimitError` is raised.

    Examples
    --------
    >>> table = DecisionTable({"fever": list("yyyyyynn"), "flu": list("yyyyyynn")})
    >>> result = evaluate_rules(table)
    >>> result.accuracy, result.majority
    (1.0, 0.75)
    """
    table = decision_table(table, "evaluate_rules")
    method, kind = to_predict(method, kind)
    deadline = deadline_after(time_limit)
    if (attributes := limits.pop("attributes", None)) is not None:
        table = table.select(attributes)  # which remembers a reduct
    weights = limits.pop("sample_weight", None)
    if weights is not None:
        weights = checked_weights(weights, len(table))
    scorer = Scorer.of(scoring)
    dealt = Folds(table, folds, seed, two_classes=scorer.function is not None)

    def induce(seen: DecisionTable, train: Array) -> RuleSet:
        left = None if time_limit is None else max(deadline - now(), 0)
        own = None if weights is None else weights[train]
        return induce_rules(seen, method, kind=kind, time_limit=left, sample_weight=own, **limits)

    answers = list(held_out_answers(dealt, induce, with_chances=scorer.function is not None))
    shares, scores = accuracies(answers), scorer.by_fold(answers, table)
    guessing = scorer.by_fold(dealt.each(Answers.by_guessing), table)
    return RuleAccuracy(
        accuracy=float(np.average(shares, weights=[len(each.truth) for each in answers])),
        spread=float(shares.std(ddof=1)),
        majority=max(table.classes.values()) / len(table),
        folds=dealt.count,
        scoring=scorer.name,
        score=float(scores.mean()),
        error=standard_error(scores),
        guessing=float(guessing.mean()),
        beats_guessing=is_measurable(scores - guessing),
    )


def held_out_answers(
    folds: Folds, induce: Callable[[DecisionTable, Array], RuleSet], *, with_chances: bool
) -> Iterator[Answers]:
    """Induce rules from each fold's training rows, and let them answer for the other rows."""
    with progress("Cross-validating", "folds", folds.count) as advance:
        for whole, train, test in folds:
            rules, unseen = induce(whole.at(train), train), whole.at(test)
            rows = new_rows_of(unseen, rules.schema, rules.attributes)
            chances = rules.predict_proba(rows) if with_chances else None
            advance(1)
            yield Answers(unseen.class_blocks.keys, winners(rules, rows), chances)
