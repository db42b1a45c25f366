"""Reducts of a table whose rows stay on an engine: search a sample, then verify and repair.

Each score would cost a scan of the whole table, so the greedy search runs only on rows in memory.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from roughsets._compiled import Array
from roughsets._progress import progress
from roughsets.errors import RoughSetsError
from roughsets.measures import Measure
from roughsets.reducts.by_measure import guided
from roughsets.reducts.kind import allowed_loss
from roughsets.reducts.reduct import Scan, ScannedReduct, Scans
from roughsets.reducts.relabelling import POSITIVE_REGION
from roughsets.reducts.request import Request, check_allowed, constrained
from roughsets.reducts.settling import Settling
from roughsets.search import Boundary, OnPositions, grow_and_prune, indispensable
from roughsets.tables import DecisionTable, EngineTable

_AT_A_TIME = 5  # attributes


def lazy_reduct(table: EngineTable, request: Request) -> ScannedReduct:
    """Extend a reduct of the sample until the whole table agrees, and prune it there."""
    if request.kind != POSITIVE_REGION:
        raise RoughSetsError(
            f"A lazy table has reducts of the kind 'positive' only, not {request.kind._title!r}."
        )
    sample = table._sample()
    criterion = request.criterion(sample)
    kept, barred, free = constrained(sample, request.required, request.forbidden)
    allowed = [*kept, *free.tolist()]
    whole = _WholeTable(table, request.tolerance)
    check_allowed(
        sample, barred, lambda: whole.reaches_goal(allowed, "measure the allowed attributes")
    )
    chosen = list(kept)
    if not barred or criterion.is_met_by(allowed):
        chosen += grow_and_prune(criterion, free, kept).chosen
    more = whole.extended(chosen, free, request.by)[len(kept) :]
    names = table._names([*kept, *whole.pruned(kept, more)])
    scans = Scans(enumerate(whole.scans, 1))
    return ScannedReduct(
        names, sample, request.step, request.kind._title, table, scans, _measuring=request.measuring
    )


def lazy_core(table: EngineTable, request: Request) -> tuple[str, ...]:
    """Return those of a reduct's attributes that all the others cannot replace."""
    reduct = sorted(table._positions(lazy_reduct(table, request)))
    whole = _WholeTable(table, 0)
    whole.keeping_all = reduct
    others = np.setdiff1d(table._positions(), reduct).tolist()
    return table._names(indispensable(whole, reduct, beside=others))


class _WholeTable(OnPositions):
    """The criterion of the positive region, asked of the engine. It logs each scan."""

    def __init__(self, table: EngineTable, tolerance: float) -> None:
        self._table = table
        self._tolerance = tolerance
        self._positive: int | None = None
        self.scans: list[Scan] = []
        #: Attributes with the positive region of all. The fewer, the quicker it is to count.
        self.keeping_all = table._positions()

    def _least(self) -> int:
        """Return the smallest positive region that suffices."""
        if self._positive is None:
            self._positive = self._table._count_positive(self.keeping_all)
            self.scans.append(Scan("count the positive region", f"{self._positive:,} objects"))
        return self._positive - allowed_loss(self._tolerance, self._positive)

    def reaches_goal(self, positions: Sequence[int], purpose: str) -> bool:
        """Say whether these attributes settle enough objects."""
        short = self._least() - self._table._count_positive(positions)
        outcome = f"{short:,} too few are settled" if short > 0 else "enough"
        self.scans.append(Scan(purpose, outcome))
        return short <= 0

    def suffices(self, state: tuple[int, ...]) -> bool:
        return self.reaches_goal(state, f"measure {len(state):,} attributes")

    def extended(self, chosen: list[int], free: Array, by: Measure | None) -> list[int]:
        """Add what settles the rows that break the candidate. A new search might never end."""
        with progress("Checking on the whole table", "scans") as advance:
            while not (self._tolerance and self.is_met_by(chosen)):
                purpose = f"check {len(chosen):,} attributes"
                rows, are_all = self._table._breaking_rows(chosen)
                advance(1)
                if rows is None:
                    self.scans.append(Scan(purpose, "no row breaks them"))
                    self.keeping_all = chosen
                    break
                more = _extension(rows, chosen, np.setdiff1d(free, chosen).astype(np.int64), by)
                chosen = [*chosen, *more]
                joined = ", ".join(rows._names(more))
                self.scans.append(Scan(purpose, f"{len(rows):,} rows break them; {joined} joined"))
                if are_all and rows._count_positive(chosen) == rows._count_positive(
                    rows._positions()
                ):
                    self.keeping_all = chosen
                    break
        return chosen

    def pruned(self, kept: Sequence[int], chosen: Sequence[int]) -> list[int]:
        """Drop each attribute, the last first, that the others can do without.

        One scan fetches the rows that are unsettled without several of them. Those rows then decide
        about each. Where they are too many, it asks about fewer, and at last about one at a time.
        """
        sample = self._table._sample()
        on_sample = Settling(Boundary.of(sample, sample._class_blocks))
        left, waiting = [*kept, *chosen], list(reversed(chosen))
        at_a_time = _AT_A_TIME
        with progress("Pruning on the whole table", "attributes", len(chosen)) as advance:
            while waiting:
                group = waiting[:at_a_time]
                if self._positive == len(self._table) and not self._tolerance:
                    # In a consistent table, two rows of the sample can prove that one is needed.
                    group = [j for j in group if on_sample.is_met_by(_without(left, [j]))]
                if not (suffices := self._judge_without(left, group)):
                    at_a_time //= 2
                    continue
                for position in group:
                    if suffices(_without(left, [position])):
                        left.remove(position)
                advance(len(waiting[:at_a_time]))
                del waiting[:at_a_time]
        return left[len(kept) :]

    def _judge_without(
        self, positions: list[int], group: list[int]
    ) -> Callable[[Sequence[int]], bool] | None:
        """Return a test of the sets that lack only some of the `group`, if there is a quick one."""
        purpose = f"try without {', '.join(self._table._names(group))}"
        if len(group) < 2:
            return partial(self.reaches_goal, purpose=purpose)
        rows = self._table._unsettled_rows(_without(positions, group))
        self.scans.append(Scan(purpose, f"{len(rows):,} rows to judge" if rows else "no verdict"))
        if rows is None:
            return None
        settled = len(self._table) - len(rows)
        if not self._tolerance:  # all `positions` settle just as many, which saves a scan
            self._positive = settled + rows._count_positive(positions)
        return lambda others: settled + rows._count_positive(others) >= self._least()


def _without(positions: list[int], dropped: list[int]) -> list[int]:
    return [each for each in positions if each not in dropped]


def _extension(
    rows: DecisionTable, chosen: list[int], free: Array, by: Measure | None
) -> list[int]:
    """Return at least one of the `free` attributes, to settle rows that the `chosen` do not."""
    exact = POSITIVE_REGION._criterion(rows)
    beyond_help = len(exact.unsettled.split([*chosen, *free.tolist()]))  # if some are forbidden
    criterion = replace(exact, enough=lambda left: len(left) <= beyond_help)
    if more := grow_and_prune(guided(criterion, rows, by), free, chosen).chosen:
        return more
    # A large block was cut short, so its rows show only what splits it.
    n_blocks = rows._blocks(chosen).numbered().bound
    for position in free.tolist():
        if rows._blocks([*chosen, position]).numbered().bound > n_blocks:
            return [position]
    return list(free.tolist())
