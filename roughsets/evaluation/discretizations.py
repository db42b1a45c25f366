"""Which discretization should I use?"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Rows, Section, shown
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, counted, listed, unknown
from roughsets.evaluation.contenders import Contender, by_name, contender_of, cuts_on_each
from roughsets.evaluation.estimates import Estimate
from roughsets.evaluation.judges import check_judge, judge
from roughsets.evaluation.scoring import ACCURACY, DEFAULT_SCORING, Answers, Scorer
from roughsets.evaluation.validation import HeldOut, cross_validate, lead_over_guessing
from roughsets.measures import (
    FIVE,
    UNDEFINED,
    Conflict,
    Measure,
    Measured,
    chosen_measures,
    labels_of,
    levels,
    measure_each,
)
from roughsets.reducts import find_reduct
from roughsets.tables import DecisionTable, Folds, decision_table

_MOST_CONFLICTS = 2


@dataclass(frozen=True)
class Verdict:
    """One discretization, judged. Scores are on held-out rows, and the rest on the whole table."""

    method: str
    cuts: int
    #: Attributes left with no cut.
    uncut: int
    gamma: float
    gain: float
    gain_ratio: float
    s_loc: float
    s_det: float
    #: The share of objects whose decision is not the commonest in their block.
    inconsistency: float
    reduct_length: int
    #: The mean over the folds, and their standard deviation.
    accuracy: float
    spread: float
    #: The mean under the `scoring` that was asked for, and that of each fold.
    score: float
    scores: tuple[float, ...] = field(repr=False)
    #: The time of one fit to the whole table.
    seconds: float
    #: Whether no other is at least as good in both cuts and score, and better in one.
    unbeaten: bool
    #: The five, and each other measure that was asked for, under its name.
    measured: Measured = field(repr=False)
    #: Where it cut each attribute, for the report.
    _points: dict[str, tuple[Any, ...]] = field(repr=False, compare=False)


class Evaluation(Rows[Verdict]):
    """A `Verdict` for each discretization, by position or by name."""

    def __init__(
        self,
        verdicts: Iterable[Verdict],
        notes: Iterable[str],
        measures: dict[str, Measure],
        scorer: Scorer,
        estimates: dict[str, Estimate],
        beats_guessing: bool,
    ) -> None:
        super().__init__(verdicts)
        self.notes = tuple(notes)
        self.measures = measures
        self.scoring = scorer.name
        self._words = scorer.words
        self._estimates = estimates
        #: Whether the best one's score is better than guessing, by more than chance.
        self.beats_guessing = beats_guessing

    @cached_property
    def best(self) -> str:
        """The contender with the highest score; of equals, that with the fewest cuts."""
        return _best_of(self)

    @cached_property
    def worse(self) -> tuple[str, ...]:
        """The contenders that are measurably worse than the best.

        The test allows for any of the others having been the best by chance, in either direction.
        """
        best, n_comparisons = self._estimates[self.best], 2 * max(len(self) - 1, 1)
        named = self._estimates.items()
        return tuple(name for name, its in named if best.is_better_than(its, n_comparisons))

    @cached_property
    def recommended(self) -> str:
        """The contender with the fewest cuts that is not `worse`; on noise, that of all."""
        close = [each for each in self if each.method not in self.worse or not self.beats_guessing]
        return min(close, key=lambda each: (each.cuts, -round(each.score, 12))).method

    @property
    def reason(self) -> str:
        """Why that one is recommended, in a sentence."""
        chosen, best = self[self.recommended], self[self.best]
        its_cuts, score = counted(chosen.cuts, "cut"), f"{self._words} ({chosen.score:.3f})"
        if not self.beats_guessing:
            why = "no contender is measurably better than guessing, and it is the simplest"
        elif not chosen.cuts:
            why = (
                f"no cut is shown to help: it leaves the numbers out, and its {score} is not"
                " measurably below that of any contender"
            )
        elif chosen is not best:
            why = (
                f"it makes {its_cuts}, and its {score} is not measurably below the best, that of"
                f" {best.method} ({best.score:.3f}, with {counted(best.cuts, 'cut')})"
            )
        elif any(each.cuts < chosen.cuts for each in self):
            why = f"it has the best {score}, and all with fewer than its {its_cuts} are worse"
        else:
            why = f"it has the best {score}, and none makes fewer than its {its_cuts}"
        return f"Recommended: {chosen.method}, because {why}."

    def _headings(self) -> dict[str, str]:
        return {
            **{name: name for name in ("method", "cuts", "uncut")},
            **labels_of(self.measures),
            "inconsistency": "inconsistency",
            "reduct_length": "reduct",
            **{name: name for name in ("accuracy", "spread", "score", "seconds", "unbeaten")},
        }

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, str):
            return super().__getitem__(index)
        by_name = {verdict.method: verdict for verdict in self}
        if index not in by_name:
            raise unknown("method", index, by_name)
        return by_name[index]

    @cached_property
    def conflicts(self) -> tuple[Conflict, ...]:
        """Up to two pairs of measures that disagree on the recommended one and its chief rival."""
        chosen = self[self.recommended]
        rivals = [each for each in self if each is not chosen]
        if not rivals:
            return ()
        pair = chosen, max(rivals, key=lambda each: each.score)
        favouring: tuple[list[str], list[str]] = [], []
        for name, measure in self.measures.items():
            mine, theirs = levels([each.measured for each in pair], name, measure).tolist()
            if mine != theirs and UNDEFINED not in (mine, theirs):
                favouring[theirs > mine].append(name)
        found = []
        for for_chosen, for_rival in list(zip(*favouring, strict=False))[:_MOST_CONFLICTS]:
            measures, (winner, loser) = (for_chosen, for_rival), pair
            if (for_rival, for_chosen) in combinations(FIVE, 2):  # as the theory orders them
                measures, winner, loser = (for_rival, for_chosen), loser, winner
            methods = winner.method, loser.method
            found.append(Conflict(measures, winner.measured, loser.measured, methods))
        return tuple(found)

    def _record(self, item: Verdict) -> dict[str, Any]:
        values = vars(item) | {name: item.measured.by_name[name] for name in self.measures}
        return {name: values[name] for name in self._headings()}

    def to_dict(self) -> dict[str, Any]:
        """Return the rows, the recommendation, the notes, and the reason for each conflict."""
        conflicts = [
            {"measures": list(each.measures), "reason": each.reason} for each in self.conflicts
        ]
        choice = {"scoring": self.scoring, "recommended": self.recommended, "reason": self.reason}
        return {**super().to_dict(), **choice, "notes": list(self.notes), "conflicts": conflicts}

    def _sections(self) -> Iterator[Section]:
        yield self._grid()
        yield from ("", shown(self.reason), *self.notes)
        if self.conflicts:
            yield from ("", "The measures disagree on this choice:", *map(repr, self.conflicts))


def evaluate_discretizations(
    table: DecisionTable,
    methods: Any = None,
    *,
    scoring: Any = DEFAULT_SCORING,
    folds: Any = 10,
    seed: int = 0,
    classifier: Any = None,
    measures: Iterable[str | Measure] | None = None,
) -> Evaluation:
    """Compare discretizations by cuts, measures and cross-validation, and recommend one.

    Cuts are fitted inside each of the `folds`, which are as in `evaluate_rules`, so noise scores as
    noise. Costs ``folds + 1`` fits of each contender, and one `find_reduct`.

    Parameters
    ----------
    methods
        A list, or a dict by name, of: method names (default: all), `Cuts`, discretized
        tables, and scikit-learn transformers. Cuts and tables that came from a supervised
        `find_cuts` are refitted by the same method; others are used as they are, with a note.
    scoring
        A name or a scorer, as in scikit-learn. The default is the mean of the classes' recalls,
        which a rare class does not fool; for it, naive Bayes takes the classes as equally likely.
    classifier
        A scikit-learn classifier, which gets the codes. By default, naive Bayes.
    measures
        Those to show and to look for conflicts among; by default, the five.

    Examples
    --------
    >>> table = DecisionTable({"x": np.arange(40) / 4, "d": ["a"] * 20 + ["b"] * 20})
    >>> result = evaluate_discretizations(table, ["mdlp", "width"])
    >>> [(row.method, row.cuts, row.unbeaten) for row in result]
    [('mdlp', 1, True), ('width', 4, False)]
    >>> result.recommended
    'mdlp'
    """
    table = decision_table(table, "evaluate_discretizations")
    check_judge(classifier)
    scorer = Scorer.of(scoring)
    if not table.continuous or len(table) < 2:
        raise RoughSetsError(
            "There is nothing to compare: that takes two rows and a continuous attribute. To cut"
            " a numeric one, name it as continuous= (--continuous)."
        )
    dealt = Folds(table, folds, seed, two_classes=scorer.function is not None)
    named = {name: contender_of(table, each) for name, each in by_name(methods).items()}
    if not named:
        raise RoughSetsError("There is nothing to compare: no method is given.")
    chosen = chosen_measures(measures, taken=Verdict.__annotations__)
    verdicts, held_out = [], {}
    with progress("Comparing", "methods", len(named)) as advance:
        for name, contender in named.items():
            held_out[name] = cross_validate(dealt, partial(_attempt, contender, classifier))
            verdicts.append(_verdict(name, contender, held_out[name], scorer, chosen))
            advance(1)
    best = held_out[_best_of(verdicts)]
    (leads,), on_groups, _ = lead_over_guessing(best, [scorer], table.conditions, len(named))
    judged_by = "naive Bayes" if classifier is None else type(classifier).__name__
    notes = [
        f"The score is the {scorer.words} of {judged_by} over {len(dealt)} folds. Always guessing"
        f" the commonest class scores {best.guessing.score(scorer).mean:.4f}, with an accuracy of"
        f" {max(table.classes.values()) / len(table):.4f}.",
        *on_groups,
    ]
    if fixed := [name for name, contender in named.items() if contender.fixed]:
        notes.append(
            f"{listed(fixed)} could not be refitted in the folds: if it was made with a look at"
            " these decisions, its scores are too high."
        )
    marked = (replace(each, unbeaten=not _is_beaten(each, verdicts)) for each in verdicts)
    estimates = {name: each.score(scorer) for name, each in held_out.items()}
    return Evaluation(marked, notes, chosen, scorer, estimates, leads)


def _attempt(
    contender: Contender, classifier: Any, table: DecisionTable, train: Array, test: Array
) -> Answers:
    return judge(contender.fit(table, train), train, test, classifier)


def _best_of(verdicts: Iterable[Verdict]) -> str:
    return max(verdicts, key=lambda each: (round(each.score, 12), -each.cuts)).method


def _is_beaten(own: Verdict, verdicts: Iterable[Verdict]) -> bool:
    """Say whether another has as few cuts and as high a score, and is better in one."""
    cuts, score = own.cuts, round(own.score, 12)
    others = {(each.cuts, round(each.score, 12)) for each in verdicts} - {(cuts, score)}
    return any(its_cuts <= cuts and its_score >= score for its_cuts, its_score in others)


def _verdict(
    name: str, contender: Contender, held_out: HeldOut, scorer: Scorer, measures: dict[str, Measure]
) -> Verdict:
    given = held_out.folds.table
    shares, scores = held_out.score(ACCURACY).by_fold, held_out.score(scorer).by_fold
    started = time.perf_counter()  # after the folds, so that no compiling is counted
    table = contender.fit(given, np.arange(len(given)))
    seconds = time.perf_counter() - started
    cuts = cuts_on_each(table, given)
    if table.continuous:
        raise RoughSetsError(f"{name!r} leaves {listed(table.continuous)} continuous.")
    (measured,) = measure_each(table, [table._positions()], measures)
    return Verdict(
        name,
        sum(cuts),
        cuts.count(0),
        **{measure: getattr(measured, measure) for measure in FIVE},
        inconsistency=_inconsistency(table),
        reduct_length=len(find_reduct(table)),
        accuracy=float(shares.mean()),
        spread=float(shares.std(ddof=1)),
        score=float(scores.mean()),
        scores=tuple(scores.tolist()),
        seconds=seconds,
        unbeaten=True,
        measured=measured,
        _points={each.name: each.domain.cuts or () for each in table._parts.conditions.columns()},
    )


def _inconsistency(table: DecisionTable) -> float:
    commonest = table._blocks(table._positions()).commonest(table._class_blocks)
    return (len(table) - int(commonest.sum())) / len(table)
