"""The time that a report's open-ended parts share, and the rows that they can afford."""

import numpy as np

from roughsets._clock import deadline_after, now
from roughsets._random import random_stream
from roughsets.learning import ROWS_A_CLASS
from roughsets.schema import Matrix
from roughsets.tables import DecisionTable

_MOST_ROWS = 10_000
_FEWEST_ROWS = 500
_MOST_CELLS = 500_000
ENOUGH_OF_A_CLASS = 200
_MOST_CELLS_FOR_A_RARE_CLASS = 30_000_000
_MOST_SCORES = 60_000  # rows times classes


class Budget:
    """Seconds that run down, and a sentence for each thing that was cut short."""

    def __init__(self, time_limit: float | None) -> None:
        self._deadline = deadline_after(time_limit)
        self.cut_short: dict[str, list[str]] = {}

    def share(self, share: float) -> float:
        """Return a share of the seconds that are left."""
        return max(self._deadline - now(), 0) * share

    def note(self, section: str, sentence: str) -> None:
        """Record that something in a section was cut short."""
        if sentence not in (said := self.cut_short.setdefault(section, [])):
            said.append(sentence)

    def sample(
        self, table: DecisionTable, section: str, what: str, size: int, of_each_class: int = 0
    ) -> DecisionTable:
        """Return a seeded sample of a table of over `size` rows, and say so."""
        if len(table) <= size:
            return table
        lots = random_stream().permutation(len(table))
        is_drawn = lots < size
        for decision in table.classes if of_each_class else ():
            members = table.concept(decision).mask
            is_drawn |= members & (lots <= np.sort(lots[members])[:of_each_class].max(initial=0))
        self.note(section, f"{what} a sample of {is_drawn.sum():,} of the {len(table):,} objects.")
        return _with_own_values(table.take(is_drawn))


def _with_own_values(sample: DecisionTable) -> DecisionTable:
    """Forget the measurements of the other rows, over which each fit would pass."""
    if sample.recipe.steps:
        return sample
    rows = np.arange(len(sample))
    columns = [
        c.take(rows) if c.domain.continuous else c for c in sample._parts.conditions.columns()
    ]
    return sample._from_parts(
        sample._parts._replace(conditions=Matrix.of(columns, len(sample)), recipe=None)
    )


def affordable_rows(table: DecisionTable) -> int:
    """Return the rows for work that is done many times over."""
    most = min(_MOST_CELLS // (len(table.conditions) or 1), _MOST_SCORES // len(table.classes))
    return max(int(np.clip(most, _FEWEST_ROWS, _MOST_ROWS)), ROWS_A_CLASS * len(table.classes))


def rows_for_rare_classes(table: DecisionTable) -> int:
    """Return the size of a sample that has enough of each class that can be learned at all."""
    rarest = min((size for size in table.classes.values() if size >= 20), default=len(table))
    wanted = min(len(table) * ENOUGH_OF_A_CLASS // rarest, len(table))
    return min(wanted, _MOST_CELLS_FOR_A_RARE_CLASS // len(table.conditions))
