"""How well rules predict objects that they have not seen."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from roughsets._clock import deadline_after, now
from roughsets._compiled import Array
from roughsets._display import jsonable
from roughsets.evaluation.scoring import ACCURACY, DEFAULT_SCORING, LOG_LIKELIHOOD, Answers, Scorer
from roughsets.evaluation.validation import cross_validate, lead_over_guessing
from roughsets.induction import LEARNED, induce_rules, to_predict
from roughsets.rules import RuleSet, new_rows_of, winners
from roughsets.schema import checked_weights
from roughsets.tables import DecisionTable, Folds, decision_table, without_unlearned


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
    #: Whether the score is better than guessing by more than chance, or else the probabilities are.
    beats_guessing: bool
    #: The verdict, where it is not plain from the figures, and what was taken for a group.
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return the figures."""
        return {name: jsonable(value) for name, value in asdict(self).items()}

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
        return " ".join([said, *self.notes])


def evaluate_rules(
    table: DecisionTable,
    method: str | None = None,
    *,
    kind: str | None = None,
    scoring: Any = DEFAULT_SCORING,
    folds: Any = 10,
    seed: int = 0,
    time_limit: float | None = None,
    **limits: Any,
) -> RuleAccuracy:
    """Cross-validate `induce_rules`, to which `method`, `kind` and the `limits` go.

    Those are any of its options, such as `model`.

    The defaults are those of `RuleClassifier`.
    `scoring` is a name or a scorer, as in scikit-learn. The default is the mean of the classes'
    recalls, which a rare class does not fool. `folds` is a number of stratified ones, or a
    scikit-learn splitter. They keep groups and copies together, and supervised cuts or a selection
    that made the table are found again within each. Costs one induction for each fold, and five
    more where successive rows resemble each other. After `time_limit` seconds `TimeLimitError` is
    raised.

    Examples
    --------
    >>> table = DecisionTable({"fever": list("yyyyyynn"), "flu": list("yyyyyynn")})
    >>> result = evaluate_rules(table)
    >>> result.accuracy, result.majority
    (1.0, 0.75)
    """
    table = decision_table(table, "evaluate_rules")
    method, kind = to_predict(method, kind, limits.get("model"))
    deadline = deadline_after(time_limit)
    if (attributes := limits.pop("attributes", None)) is not None:
        table = table.select(attributes)  # which remembers a reduct
    table = without_unlearned(table)
    weights = limits.pop("sample_weight", None)
    if weights is not None:
        weights = checked_weights(weights, len(table))
    scorer = Scorer.of(scoring)
    dealt = Folds(table, folds, seed, two_classes=scorer.function is not None)

    def induce(seen: DecisionTable, train: Array) -> RuleSet:
        left = None if time_limit is None else max(deadline - now(), 0)
        own = None if weights is None else weights[train]
        return induce_rules(seen, method, kind=kind, time_limit=left, sample_weight=own, **limits)

    # With a rare class, only the probabilities may be better. Exact rules have them at a price.
    scorers = [scorer, LOG_LIKELIHOOD] if method in LEARNED else [scorer]
    with_chances = method in LEARNED or scorer.function is not None
    held_out = cross_validate(dealt, partial(answers_by_rules, induce, with_chances))
    uses = Counter(name for each in held_out.answers for name in each.attributes)
    used = [name for name, _ in uses.most_common()]
    leads, notes, _ = lead_over_guessing(held_out, scorers, used, n_comparisons=2)
    if not any(leads):
        notes = ("They are not measurably better than that.", *notes)
    elif not leads[0]:
        notes = ("Only their probabilities are shown to beat guessing.", *notes)
    score = held_out.score(scorer)
    return RuleAccuracy(
        accuracy=float(held_out.is_right.mean()),
        spread=float(held_out.score(ACCURACY).by_fold.std(ddof=1)),
        majority=max(table.classes.values()) / len(table),
        folds=len(dealt),
        scoring=scorer.name,
        score=score.mean,
        error=score.error,
        guessing=held_out.guessing.score(scorer).mean,
        beats_guessing=any(leads),
        notes=notes,
    )


def answers_by_rules(
    induce: Callable[[DecisionTable, Array], RuleSet],
    with_chances: bool,
    table: DecisionTable,
    train: Array,
    test: Array,
) -> Answers:
    """Induce rules from the training rows, and let them answer for the others."""
    rules, unseen = induce(table._at(train), train), table._at(test)
    rows = new_rows_of(unseen, rules.schema, rules.attributes)
    chances = rules.predict_proba(rows) if with_chances else None
    predicted = winners(rules, rows)
    return Answers(unseen._class_blocks.keys, predicted, chances, attributes=rules.attributes)
