"""What the selector tries in place of a continuous attribute. No cut looks at the decisions."""

from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.discretization import Cuts, find_cuts
from roughsets.schema import Domain, Matrix, as_number, code_type
from roughsets.tables import DecisionTable

_FEW_ROWS = 250
_THRESHOLDS = 7
_EITHER_SIDE = Domain(np.arange(2))


class Candidates(NamedTuple):
    """A symbolic `table` that starts with one column for each attribute, cut by `cuts`.

    Its further columns say on which side of one threshold an attribute lies.
    """

    table: DecisionTable
    cuts: Cuts
    #: For each column, its attribute's position.
    attributes: Array
    #: For each further column, its threshold.
    thresholds: list[float]

    def cuts_of(self, columns: list[int]) -> dict[str, tuple[float, ...]]:
        """Return `cuts`, but for the attributes of these columns just the cuts that they make."""
        first, made = len(self.attributes) - len(self.thresholds), dict[str, tuple[float, ...]]()
        for column, name in zip(columns, self.table.names(columns), strict=True):
            if name in self.cuts:
                more = self.cuts[name] if column < first else (self.thresholds[column - first],)
                made[name] = made.get(name, ()) + more
        return {**self.cuts, **made}


def candidates_of(table: DecisionTable) -> Candidates:
    """Cut into equally filled intervals; fewer with few rows, and then add single thresholds."""
    bins = int(np.clip(round(len(table) ** (1 / 3) / 2), 2, 5))
    cuts = find_cuts(table, "frequency", bins=bins)
    cut = cuts.apply(table) if cuts else table
    fine = find_cuts(table, "frequency", bins=_THRESHOLDS + 1) if len(table) < _FEW_ROWS else {}
    attributes, thresholds, codes = list(range(len(table.conditions))), [], [cut.codes]
    for name, points in fine.items():
        column, others = table.column(name), [each for each in points if (each,) != cuts[name]]
        first_above = np.searchsorted(column.domain.numbers, list(map(as_number, others)), "right")
        codes.append(column.codes >= first_above[:, None])
        attributes += [table.position(name)] * len(others)
        thresholds += others
    if thresholds:
        domains = cut.parts.conditions.domains + (_EITHER_SIDE,) * len(thresholds)
        stacked = np.concatenate(codes, dtype=code_type(max(2, cut.arities.max())))
        matrix = Matrix(table.names(attributes), stacked, domains)
        cut = cut.from_parts(cut.parts._replace(conditions=matrix))
    return Candidates(cut, cuts, np.array(attributes, np.int64), thresholds)
