"""The search for a counterexample, in stages that share one clock and one count."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from random import Random

import numpy as np

from roughsets._clock import now
from roughsets._progress import progress
from roughsets.claims.language.cases import Case
from roughsets.claims.language.evaluation import FAILS, HOLDS, INAPPLICABLE, SKIPPED, Judge
from roughsets.claims.search.large_tables import random_case, shrunk, varied
from roughsets.claims.search.pairs import PairClaim, space_of
from roughsets.claims.search.signatures import forget
from roughsets.claims.search.small_tables import Scope
from roughsets.errors import TimeLimitError, counted

LARGEST = 1500  # objects in a structured table
_MOST_LISTED_OBJECTS, _MOST_LISTED_ATTRIBUTES = 8, 5


@dataclass
class Search:
    """Each stage returns a case that fails, or None. It raises once the `deadline` has passed."""

    judge: Judge
    scope: Scope
    deadline: float
    max_objects: int = LARGEST
    classes: int | None = None
    #: Scales the number of cases of each stage, for a judge that is slow.
    effort: float = 1
    outcomes: Counter[str] = field(default_factory=Counter)
    #: The numbers of objects and attributes of which every case has been tried.
    listed: set[tuple[int, int]] = field(default_factory=set)
    #: Every pair of contingency tables has been tried up to so many objects.
    paired: int = 0
    largest: int = 0
    is_varied: bool = False
    rng: Random = field(default_factory=lambda: Random(0))

    @property
    def applicable(self) -> int:
        """The number of cases in which the premise held."""
        return self.outcomes[HOLDS] + self.outcomes[FAILS]

    @property
    def cases(self) -> int:
        """The number of cases that were not skipped."""
        return self.applicable + self.outcomes[INAPPLICABLE]

    def tick(self) -> None:
        """Raise if the time is up."""
        if now() >= self.deadline:
            raise TimeLimitError("The time limit has passed.")

    def quickly(self) -> Case | None:
        """Try the tables that refute most false claims."""
        return self._smallest(self._small(1000) or self._random(300, 4, 9))

    def variously(self, count: int, most: int) -> Case | None:
        """Try random tables with gaps, measurements and ordered classes, of rising size."""
        sizes = (1 + place * min(most, self.max_objects) // count for place in range(count))
        cases = (varied(random_case(self.scope, n, self.rng), self.rng) for n in sizes)
        self.is_varied = True
        return self._smallest(self._first("Tables with gaps and numbers", cases))

    def further(self) -> Case | None:
        """Try some larger tables."""
        return self._smallest(self._random(150, 30, 150) or self._random(700, 4, 12))

    def thoroughly(self) -> Case | None:
        """Try more small tables, and then ever larger ones."""
        return self._smallest(
            self._small(10_000)
            or self._random(100, 150, LARGEST)
            or self._random(8000, 4, 14)
            or self._random(1500, 13, 150)
            or self._small(50_000)
        )

    def pairs(self, claim: PairClaim, max_objects: int) -> Case | None:
        """Try every pair of contingency tables, from the size where the last call ended."""
        try:
            for n in range(max(self.paired + 1, self.classes or 1), max_objects + 1):
                self.tick()
                with progress(f"Tables of {n} objects", "cases") as advance:
                    space = space_of(n, self.classes)
                    for sides in space.pairs(claim.nested, self.tick):
                        self.tick()
                        defined, applies, fails = claim.judge(space.rule_sets, sides)
                        counts = [int(np.count_nonzero(each)) for each in (defined, applies, fails)]
                        self.outcomes[SKIPPED] += defined.size - counts[0]
                        self.outcomes[INAPPLICABLE] += counts[0] - counts[1]
                        self.outcomes[HOLDS] += counts[1] - counts[2]
                        self.outcomes[FAILS] += counts[2]
                        advance(defined.size)
                        if counts[2]:
                            pair = (np.broadcast_to(each, fails.shape)[fails][0] for each in sides)
                            return space.case(next(pair), next(pair), claim)
                self.paired = n
                self.largest = max(self.largest, n)
        finally:
            forget()
        return None

    def extent(self) -> str:
        """Say what has been searched."""
        parts = []
        if self.paired:
            parts.append(f"every table of up to {counted(self.paired, 'object')}")
        most = {m: max(n for n, other in self.listed if other == m) for _, m in sorted(self.listed)}
        for m, n in sorted(most.items()):
            if n > max(most.get(m + 1, 0), self.paired):
                parts.append(f"all of up to {counted(n, 'object')} and {counted(m, 'attribute')}")
        if self.largest > max([self.paired, *most.values()]):
            parts.append(f"random and structured ones of up to {self.largest:,} objects")
        if self.is_varied:
            parts.append("random ones with gaps, measurements and ordered classes")
        return "; ".join(parts) or "none"

    def _small(self, most_cases: int, max_objects: int = _MOST_LISTED_OBJECTS) -> Case | None:
        objects = range(
            self.paired + 1, min(max_objects, self.max_objects, _MOST_LISTED_OBJECTS) + 1
        )
        for shape in product(objects, range(1, _MOST_LISTED_ATTRIBUTES + 1)):
            if shape not in self.listed and 0 < self.scope.size(*shape) <= most_cases * self.effort:
                label = f"Tables of {shape[0]} objects"
                if found := self._first(label, self.scope.cases(*shape)):
                    return found
                self.listed.add(shape)
        return None

    def _random(self, count: int, least: int, most: int) -> Case | None:
        most = min(most, self.max_objects)
        if least > most:
            return None
        count = int(count * self.effort)
        sizes = (round(least * (most / least) ** (i / count)) for i in range(1, count + 1))
        return self._first("Random tables", (random_case(self.scope, n, self.rng) for n in sizes))

    def _first(self, label: str, cases: Iterable[Case]) -> Case | None:
        with progress(label, "cases") as advance:
            for case in filter(self._has_the_classes, cases):
                advance(1)
                if self._tried(case) == FAILS:
                    return case
        return None

    def _tried(self, case: Case) -> str:
        self.tick()
        outcome = self.judge(case)
        self.outcomes[outcome] += 1
        self.largest = max(self.largest, len(case.decision))
        return outcome

    def _has_the_classes(self, case: Case) -> bool:
        return self.classes is None or len(set(case.decision)) == self.classes

    def _smallest(self, case: Case | None) -> Case | None:
        """Shrink a case and look for one of fewer objects, while there is time."""

        def fails(other: Case) -> bool:
            has_time = now() < self.deadline
            return has_time and self._has_the_classes(other) and self.judge(other) == FAILS

        if case is None:
            return None
        case = shrunk(case, fails)
        try:
            smaller = self._small(4000, len(case.decision) - 1)
        except TimeLimitError:
            return case
        return shrunk(smaller, fails) if smaller else case
