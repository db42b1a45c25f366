"""Searching for a counterexample to a claim, or to any statement about a table."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roughsets._clock import deadline_after
from roughsets._display import Section, Shown
from roughsets.claims.language.cases import Case
from roughsets.claims.language.claim import Claim, is_classical
from roughsets.claims.language.evaluation import FAILS, HOLDS, SKIPPED, judge_of
from roughsets.claims.language.terms import SETS
from roughsets.claims.search.counterexample import Counterexample, confirmed, table_of
from roughsets.claims.search.pairs import PairClaim
from roughsets.claims.search.searching import LARGEST, Search
from roughsets.claims.search.signatures import MOST_OBJECTS
from roughsets.claims.search.small_tables import Scope
from roughsets.claims.search.structures import StructureSearch
from roughsets.errors import RoughSetsError, TimeLimitError, check_count, counted
from roughsets.measures import Measure, statement
from roughsets.tables import DecisionTable

Property = Callable[[DecisionTable], bool | None]

PAIRED_OBJECTS = 8
_EFFORT_FOR_FUNCTIONS = 0.15  # each call needs a real table


@dataclass(frozen=True, repr=False)
class ClaimCheck(Shown):
    """A `counterexample` if one was found, and how much was searched for it.

    `verdict` is "refuted", "vacuous" where the premise provably never holds, or "open". `cases`
    counts those that were judged, on up to `max_objects`. In `applicable` of them the premise held;
    `skipped` more had an undefined term. `searched` says which tables were tried, and `timed_out`
    whether the time limit ended the search.
    """

    counterexample: Counterexample | None
    max_objects: int
    cases: int
    applicable: int
    skipped: int
    verdict: str
    searched: str
    timed_out: bool

    @staticmethod
    def _of(search: Search, found: Counterexample | None, timed_out: bool) -> "ClaimCheck":
        """Sum up a search."""
        counts = search.cases, search.applicable, search.outcomes[SKIPPED]
        verdict = "refuted" if found else "open"
        return ClaimCheck(found, search.largest, *counts, verdict, search.extent(), timed_out)

    def to_dict(self) -> dict[str, Any]:
        """Return the counterexample, or null, and the counts."""
        found = self.counterexample
        return vars(self) | {"counterexample": found and found.to_dict()}

    def _sections(self) -> Iterator[Section]:
        if self.counterexample:
            yield self.counterexample
            return
        if self.verdict == "vacuous":
            yield "Vacuous: the premise holds in no table on which the claim is defined."
            return
        yield f"No counterexample up to {counted(self.max_objects, 'object')}. This is no proof."
        yield (
            f"Checked {counted(self.cases, 'case')}; the premise held in {self.applicable:,}."
            f" Skipped {self.skipped:,} more as undefined."
        )
        yield f"Tables tried: {self.searched}."
        if self.timed_out:
            yield "The time limit ended the search."


def refute(
    premise: str | Property,
    conclusion: str | None = None,
    max_objects: int | None = None,
    classes: int | None = None,
    nested: bool = False,
    *,
    measures: Iterable[Measure] = (),
    define: Iterable[str] = (),
    time_limit: float | None = 60,
) -> Counterexample | None:
    """Return a small decision table where `premise` holds and `conclusion` fails, or None.

    Both are in the language of `prove`, with its `measures` and `define`. `classes` fixes the
    number of decision classes, and `nested` keeps to Q ⊆ P. Given alone, the first argument is the
    claim itself. It may then be a function of a table, which returns whether the statement holds,
    or None to skip the table. A function also gets tables with gaps, measurements and ordered
    classes, and a table on which it raises `RoughSetsError` is skipped.

    Small tables are tried in order of size, and then larger random and structured ones, which are
    shrunk. Verdicts are exact. None is no proof, and comes with a warning if the premise never
    held or the time ran out. A claim like ``gain1 > gain2`` is checked on every table of up to
    `max_objects` (default: 8), and each further object makes that about five times as long.

    Examples
    --------
    >>> found = refute("gain1 > gain2", "s_loc1 >= s_loc2")
    >>> len(found.table), found.first, found.second
    (3, ('a',), ('b',))
    >>> refute("gamma1 > gamma2", "gain1 > gain2", nested=True) is None
    True
    >>> len(refute(lambda table: len(table.positive_region()) > 0).table)
    2
    """
    checked = check_claim(
        premise,
        conclusion,
        max_objects,
        classes,
        nested,
        measures=measures,
        define=define,
        time_limit=time_limit,
    )
    if checked.verdict == "vacuous":
        warnings.warn(str(checked), stacklevel=2)
    elif checked.timed_out:
        warnings.warn(f"The time limit ended the search. Tried: {checked.searched}.", stacklevel=2)
    elif not checked.applicable:
        warnings.warn("The premise held in no case, so nothing was checked.", stacklevel=2)
    return checked.counterexample


def check_claim(
    premise: str | Property,
    conclusion: str | None = None,
    max_objects: int | None = None,
    classes: int | None = None,
    nested: bool = False,
    *,
    measures: Iterable[Measure] = (),
    define: Iterable[str] = (),
    time_limit: float | None = 60,
) -> ClaimCheck:
    """Search as `refute` does, at the same cost, and also say what was checked.

    Examples
    --------
    >>> checked = check_claim("gamma1 > 1", "gain1 > gain2", max_objects=4)
    >>> checked.verdict, checked.applicable
    ('vacuous', 0)
    """
    deadline = deadline_after(time_limit)
    if callable(premise):
        if conclusion is not None or nested:
            raise RoughSetsError("A function is the whole statement: give no conclusion or nested.")
        return _check_function(premise, max_objects, classes, deadline)

    if conclusion is None:
        claim = Claim.read(premise, None, measures, define)
    else:
        if premise is None:
            raise RoughSetsError("The premise is None. For a claim with no premise, give it alone.")
        claim = Claim.read(conclusion, premise, measures, define)
    if nested:
        claim = claim.given(statement("<=", SETS["Q"], SETS["P"]))
    if classes and not is_classical(claim.whole):
        check_count("classes", classes, 1)
        claim = claim.given(Claim.read(f"len(U / D) == {classes:d}", None).conclusion)
    search = search_for(claim, deadline)
    if classes:
        search.scope = replace(search.scope, has_decision=True)
    pair = PairClaim.of(claim)
    if pair and claim.is_numbered:
        _bound(
            search, PAIRED_OBJECTS if max_objects is None else max_objects, classes, MOST_OBJECTS
        )
        case, timed_out = first_found(lambda: search.pairs(pair, search.max_objects))
    else:
        _bound(search, max_objects, classes, LARGEST)
        case, timed_out = first_found(
            lambda: first_stage(search, pair), search.further, search.thoroughly
        )
    checked = ClaimCheck._of(search, case and confirmed(claim, case), timed_out)
    if not checked.applicable:
        from roughsets.claims.provers.arguments import Provers

        with suppress(TimeLimitError):
            if Provers(claim, search).absurdity():
                return replace(checked, verdict="vacuous")
    return checked


def search_for(claim: Claim, deadline: float) -> Search:
    """Return the search among the cases that a claim speaks of."""
    if is_classical(claim.whole):
        return Search(judge_of(claim), Scope.of(claim), deadline)
    return StructureSearch(judge_of(claim), Scope.of(claim), deadline, claim=claim)


def first_stage(search: Search, pair: PairClaim | None) -> Case | None:
    """Try the small tables, in the quickest way that the claim allows."""
    if pair:
        return search.pairs(pair, min(PAIRED_OBJECTS, search.max_objects))
    return search.quickly()


def first_found(*stages: Callable[[], Case | None]) -> tuple[Case | None, bool]:
    """Return the first stage's case that fails, if any, and whether the time ran out."""
    try:
        return next(filter(None, (stage() for stage in stages)), None), False
    except TimeLimitError:
        return None, True


def _bound(search: Search, max_objects: int | None, classes: int | None, most: int) -> None:
    if max_objects is not None:
        check_count("max_objects", max_objects, 1)
        if max_objects > most:
            raise RoughSetsError(f"max_objects is at most {most:,}: the cases grow exponentially.")
        search.max_objects = max_objects
    if classes is not None:
        check_count("classes", classes, 1)
        if classes > search.max_objects:
            raise RoughSetsError(
                f"{classes} classes need at least as many objects; raise max_objects."
            )
        search.classes = classes


def _check_function(
    function: Property, max_objects: int | None, classes: int | None, deadline: float
) -> ClaimCheck:
    """A table that the package refuses, as a reduct refuses measurements, is skipped."""
    refusals: list[RoughSetsError] = []

    def judge(case: Case) -> str:
        table = table_of(case)
        try:
            holds = function(table)
        except Exception as error:
            error.add_note(f"The statement raised this on the table of {table}")
            if not isinstance(error, RoughSetsError):
                raise
            refusals[1:] = [error]
            return SKIPPED
        if holds is None:
            return SKIPPED
        if not isinstance(holds, bool | np.bool_):
            raise RoughSetsError(
                f"The statement must return True, False, or None to skip, not {holds!r:.60}."
            )
        return HOLDS if holds else FAILS

    search = Search(judge, Scope(), deadline, effort=_EFFORT_FOR_FUNCTIONS)
    _bound(search, max_objects, classes, LARGEST)
    case, timed_out = first_found(search.quickly, lambda: search.variously(500, 6))
    if refusals and not search.cases:
        raise refusals[0]
    if not (case or timed_out):
        stages = search.further, lambda: search.variously(1000, 20), search.thoroughly
        case, timed_out = first_found(*stages)
    return ClaimCheck._of(search, case and Counterexample(table_of(case), {}, {}), timed_out)
