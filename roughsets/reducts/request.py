"""What the user asks of a reduct, and the search for one in memory."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.measures import Measure
from roughsets.reducts.by_measure import MeasureKind, guided
from roughsets.reducts.kind import Kind, check_tolerance
from roughsets.reducts.reduct import Reduct, Steps
from roughsets.schema import Names, as_list
from roughsets.search import Criterion, grow_and_prune
from roughsets.tables import InformationSystem, Step

_WAY_OUT = "Allow a loss with tolerance=, or leave them out of the table with ignore=."


class Request(NamedTuple):
    """The options of `find_reduct`. They serve for any table with these attributes."""

    kind: Kind
    tolerance: float
    by: Measure | None
    required: tuple[str, ...]
    forbidden: tuple[str, ...]
    max_length: float = math.inf

    @property
    def step(self) -> Step:
        """The same search, to be made again on a fold or on shuffled decisions."""
        return Step.selecting(self.find)

    @property
    def measuring(self) -> Callable[[Any, Sequence[str]], Steps]:
        """How a reduct's steps are worked out."""
        return partial(self.kind.steps, measures=[self.by] if self.by else [])

    def criterion(self, table: InformationSystem) -> Criterion[Any]:
        """Return the kind's criterion, guided by `by`, or else by the measure that is kept."""
        check_tolerance(self.tolerance)
        by = self.by
        if by is None and isinstance(self.kind, MeasureKind):
            by = self.kind.measure
        return guided(self.kind._criterion(table, self.tolerance), table, by)

    def find(self, table: InformationSystem) -> Reduct:
        """Search a table in memory."""
        criterion = self.criterion(table)
        kept, barred, free = constrained(table, self.required, self.forbidden)
        if criterion.monotone:
            check_allowed(table, barred, lambda: criterion.is_met_by([*kept, *free.tolist()]))
        more, suffice = grow_and_prune(criterion, free, kept, self.max_length - len(kept))
        if barred and len(more) == len(free) and not suffice:
            raise RoughSetsError(
                f"The search found no reduct without the forbidden {listed(self.forbidden)}."
                f" {_WAY_OUT}"
            )
        names = table._names([*kept, *more])
        reduct = Reduct(names, table, self.step, self.kind._title, _measuring=self.measuring)
        return self.kind._completed(reduct, criterion.goal)


def names_of(table: InformationSystem, attributes: Names) -> tuple[str, ...]:
    """Check the required or the forbidden attributes, and name each once."""
    return table._names(table._positions(as_list(attributes), any_type=True))


def constrained(
    table: InformationSystem, required: Names, forbidden: Names
) -> tuple[Sequence[int], Sequence[int], Array]:
    """Return the positions of the required attributes, the forbidden ones and all others."""
    kept, barred = (
        table._positions(as_list(each), any_type=True) for each in (required, forbidden)
    )
    if both := table._names(sorted({*kept} & {*barred})):
        raise RoughSetsError(f"{listed(both)} cannot be both required and forbidden.")
    return kept, barred, np.delete(np.arange(len(table.conditions)), [*kept, *barred])


def check_allowed(
    table: InformationSystem, barred: Sequence[int], others_suffice: Callable[[], bool]
) -> None:
    """Raise if no reduct does without the forbidden attributes."""
    if barred and not others_suffice():
        raise RoughSetsError(
            f"Every reduct holds some of the forbidden {listed(table._names(barred))}. {_WAY_OUT}"
        )
