"""A kind of reduct: what its attributes must keep."""

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from roughsets.errors import RoughSetsError
from roughsets.measures import Measure
from roughsets.reducts.reduct import Reduct, Steps, steps_of
from roughsets.search import Criterion
from roughsets.tables import InformationSystem

SLACK = 1e-9  # so that 0.29 of 100 objects is 29, although 0.29 * 100 < 29


class Kind(ABC):
    """What a reduct keeps. Each `Relabelling` and each model is one, and `kind=` takes any."""

    @property
    def _title(self) -> str:
        """What ``Reduct.kind`` says."""
        return repr(self)

    @abstractmethod
    def _criterion(self, table: InformationSystem, tolerance: float) -> Criterion[Any]:
        """Return the criterion that all but the share `tolerance` is kept on this table."""

    def steps(
        self, table: InformationSystem, attributes: Sequence[str], measures: Sequence[Measure] = ()
    ) -> Steps:
        """Measure what this kind is about, and any other `measures`, as each attribute joins."""
        return steps_of(table, attributes, measures)

    def _completed(self, reduct: Reduct, criterion: Any) -> Reduct:
        """Return the reduct with whatever else this kind's criterion has learned of it."""
        return reduct


def check_tolerance(tolerance: float) -> None:
    """Raise unless it is a share that leaves something."""
    if not isinstance(tolerance, numbers.Real) or not 0 <= tolerance < 1:
        raise RoughSetsError(f"tolerance is a share, at least 0 and under 1, not {tolerance!r}.")


def allowed_loss(tolerance: float, objects: int) -> int:
    """Return how many of so many objects may be lost."""
    return math.floor(tolerance * objects + SLACK)
