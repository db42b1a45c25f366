"""Many contenders on many tables, on the same folds."""

import math
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np

from roughsets._clock import now
from roughsets._compiled import Array, thread_count
from roughsets._display import optional, shown
from roughsets._interruptions import is_interruption
from roughsets._progress import progress
from roughsets.discretization import METHODS
from roughsets.errors import RoughSetsError, check_choice, check_count
from roughsets.evaluation.contenders import (
    by_name,
    contender_of,
    cuts_on_each,
    is_search,
    is_selector,
)
from roughsets.evaluation.features import for_contender, step_at
from roughsets.evaluation.judges import answers_of, check_judge, judge
from roughsets.evaluation.rules import answers_by_rules
from roughsets.evaluation.scoring import DEFAULT_SCORING, Answers, Scorer
from roughsets.evaluation.standings import Outcome, Outcomes, Study
from roughsets.evaluation.validation import Attempt, cross_validate
from roughsets.generalized import MEASURES
from roughsets.io import read_table
from roughsets.rules import RuleSet
from roughsets.schema import as_list
from roughsets.tables import DecisionTable, Folds, decision_table, without_unlearned

_WORTH_PROCESSES = 5  # seconds of work; each process must first import numba and scikit-learn
_BASELINE = "all"


def study(
    tables: Any,
    contenders: Any = None,
    *,
    scoring: Any = DEFAULT_SCORING,
    classifier: Any = None,
    folds: Any = 10,
    repeats: int = 1,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Study:
    """Cross-validate each contender on each table, and compare them by their ranks.

    All contenders get the same folds of a table, and learn only within them. One that fails on a
    table has no score there, which is evidence of nothing. All are tested by Friedman's test [1]_,
    and pairs by Wilcoxon's [2]_. Costs a fit for each fold, table and contender.

    Parameters
    ----------
    tables
        A dict by name, or a list, of `DecisionTable` or of paths.
    contenders
        A dict by name, or a list, of the names of ways to cut (default: all), and of discretizers,
        selectors and classifiers with scikit-learn's interface. "all" is the baseline that keeps
        every attribute as it is. A `Measure`, its name or a model stands for `quickreduct` by it,
        and a function selects the attributes that it returns for a table.
    scoring, classifier, folds
        As in `evaluate_discretizations`. The classifier judges discretizers and selectors. There
        may be several, in a list or a dict by name, where None is naive Bayes.
    repeats
        How many times the rows are dealt into folds.
    n_jobs
        The processes that share a long study. By default, one for each core.

    References
    ----------
    .. [1] J. Demšar, Statistical Comparisons of Classifiers over Multiple Data Sets, 2006.
    .. [2] A. Benavoli, G. Corani and F. Mangili, Should We Really Use Post-Hoc Tests Based on
       Mean-Ranks?, 2016.

    Examples
    --------
    >>> x = np.arange(60) / 4
    >>> tables = {f"at {t}": DecisionTable({"x": x, "d": x > t}) for t in (4, 7, 10)}
    >>> study(tables, ["optimal", "width"]).ranks.to_dict()
    {'optimal': 1.0, 'width': 2.0}
    """
    for module in ("pandas", "scipy.stats", "joblib"):  # before the long part
        optional(module, "study")
    scorer = Scorer.of(scoring)
    judges = _judges_by_name(classifier)
    if n_jobs not in (None, -1):
        check_count("n_jobs", n_jobs, 1)
    named, given = by_name(contenders), _tables_by_name(tables)
    if not (named and given):
        raise RoughSetsError("A study takes at least one table and one contender.")
    for name, each in named.items():
        if isinstance(each, str) and each in MEASURES:
            named[name] = each = MEASURES[each]
        _check_contender(name, each)
    needs_two = scorer.function is not None
    dealt = {
        name: Folds(without_unlearned(table), folds, seed, repeats=repeats, two_classes=needs_two)
        for name, table in given.items()
    }
    cells = list(product(given, named))
    jobs = [(dealt[table], named[name], scorer, list(judges.values())) for table, name in cells]
    found = []
    with progress("Studying", "cells", len(jobs)) as advance:
        for outcomes in _run(jobs, thread_count() if n_jobs in (None, -1) else n_jobs):
            found.append(outcomes)
            advance(1)
    notes = [shown(f"{name}: {note}") for name, its in dealt.items() for note in its.notes]
    by_judge = {
        name: dict(zip(cells, outcomes, strict=True))
        for name, outcomes in zip(judges, zip(*found, strict=True), strict=True)
    }
    if len(judges) == 1:
        return Study(by_judge.popitem()[1], scorer, notes)
    together: Outcomes = {
        (table, name if hasattr(named[name], "predict") else f"{name}, {by}"): outcome
        for by, outcomes in by_judge.items()
        for (table, name), outcome in outcomes.items()
    }
    return Study(
        together, scorer, notes, {by: Study(each, scorer) for by, each in by_judge.items()}
    )


def _judges_by_name(classifier: Any) -> dict[str, Any]:
    judges = classifier
    if not isinstance(classifier, Mapping):
        listed = classifier if isinstance(classifier, list | tuple) else [classifier]
        judges = {"naive Bayes" if j is None else name: j for name, j in by_name(listed).items()}
    if not judges:
        raise RoughSetsError("classifier= names no classifier.")
    for each in judges.values():
        check_judge(each)
    return {str(name): each for name, each in judges.items()}


def _tables_by_name(tables: Any) -> dict[str, DecisionTable]:
    def is_path(each: Any) -> bool:
        return isinstance(each, str | os.PathLike)

    if not isinstance(tables, Mapping):
        given = (
            [tables] if is_path(tables) or isinstance(tables, DecisionTable) else as_list(tables)
        )
        names = [Path(t).stem if is_path(t) else f"table {n}" for n, t in enumerate(given, 1)]
        if len(set(names)) < len(names):
            names = [str(t) if is_path(t) else name for name, t in zip(names, given, strict=True)]
        tables = dict(zip(names, given, strict=True))
    return {
        str(name): read_table(each) if is_path(each) else decision_table(each, "study")
        for name, each in tables.items()
    }


def _check_contender(name: str, given: Any) -> None:
    """Refuse at once what would fail on every table."""
    if isinstance(given, str):
        check_choice("method", given, [*METHODS, "auto", _BASELINE])
    elif isinstance(given, type) or not (hasattr(given, "fit") or is_search(given)):
        raise RoughSetsError(
            f"The contender {name!r} must be the name of a way to cut, an instance of an"
            f" estimator, a measure, a model or a function, not {given!r:.60}."
        )


def _run(jobs: Sequence[tuple[Any, ...]], n_jobs: int) -> Iterator[list[Outcome]]:
    """Start in this process, and hand the rest to others once it proves to be long."""
    from joblib import Parallel, delayed

    started = now()
    for done, job in enumerate(jobs):
        spent = now() - started
        if n_jobs > 1 and spent > 1 and spent / done * (len(jobs) - done) > _WORTH_PROCESSES:
            calls = (delayed(_outcomes)(*each) for each in jobs[done:])
            yield from Parallel(n_jobs, return_as="generator")(calls)
            return
        yield _outcomes(*job)


def _outcomes(folds: Folds, given: Any, scorer: Scorer, judges: Sequence[Any]) -> list[Outcome]:
    """Return a contender's outcome under each judge. It is fitted only once in a fold."""
    if hasattr(given, "predict"):
        return [_outcome(folds, partial(_classify, given), scorer)] * len(judges)
    is_baseline = isinstance(given, str) and given == _BASELINE

    fits: list[tuple[DecisionTable, float]] = []

    def attempt(
        classifier: Any, counter: Iterator[int], table: DecisionTable, train: Array, test: Array
    ) -> Answers:
        if (fold := next(counter)) == len(fits):
            started = time.perf_counter()
            derived = table if is_baseline else contender_of(table, given).fit(table, train)
            fits.append((derived, time.perf_counter() - started))
        derived, seconds = fits[fold]
        keeps = is_baseline or is_selector(given)
        size = len(derived.conditions) if keeps else sum(cuts_on_each(derived, table))
        return judge(derived, train, test, classifier)._replace(size=size, seconds=seconds)

    return [_outcome(folds, partial(attempt, each, count()), scorer) for each in judges]


def _outcome(folds: Folds, attempt: Attempt, scorer: Scorer) -> Outcome:
    try:
        held_out = cross_validate(folds, attempt)
        scores = held_out.score(scorer).by_fold.tolist()
    except Exception as error:  # anyone's estimator may raise anything
        if is_interruption(error):
            raise KeyboardInterrupt from None
        return Outcome(failure=f"{type(error).__name__}: {error}")
    sizes, seconds = np.transpose([(each.size, each.seconds) for each in held_out.answers])
    return Outcome(scores, float(sizes.mean()), float(np.median(seconds)))


def _classify(classifier: Any, table: DecisionTable, train: Array, test: Array) -> Answers:
    """Let a classifier answer. Its size is that of its rules, if it has any."""
    from sklearn.base import clone

    started, classifier = time.perf_counter(), clone(classifier)
    if hasattr(classifier, "rules_for"):  # whose options name the table's attributes
        rules = classifier.rules_for(table._at(train))
        answers = answers_by_rules(lambda *_: rules, True, table, train, test)
        return answers._replace(size=rules.size, seconds=time.perf_counter() - started)
    rows = for_contender(table, classifier, train, one_hot=True)
    answers = answers_of(classifier, rows, table, train, test)
    rules = getattr(step_at(classifier, -1), "rules_", None)
    size = rules.size if isinstance(rules, RuleSet) else math.nan
    return answers._replace(size=size, seconds=time.perf_counter() - started)
