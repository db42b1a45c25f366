"""Johnson's greedy cover of the discernibility matrix."""

import numpy as np

from roughsets._compiled import Array
from roughsets.reducts.kinds import AnyKind, classical
from roughsets.reducts.reduct import Reduct
from roughsets.reducts.relabelling import PAIRS
from roughsets.reducts.settling import Settling
from roughsets.search import Boundary, grow, score
from roughsets.tables import InformationSystem, Step


class _ByPairsDiscerned(Settling):
    def scores(self, state: Boundary, candidates: Array) -> Array:
        # The ordered pairs of a block that lie in two classes: its square, less those of its cells.
        squares = np.arange(len(state) + 1) ** 2
        blocks, cells, _, _ = score(self.as_measured(state), candidates, squares, with_pure=False)
        minus_pairs_left: Array = cells - blocks
        return minus_pairs_left


def johnson_reduct(table: InformationSystem, kind: AnyKind = None) -> Reduct:
    """Add the attribute that is in most entries of the discernibility matrix not yet hit [1]_.

    The matrix is that of `discernibility_matrix` for this `kind`, with an entry for each pair of
    objects, equal ones too. Ties go to the earlier column. As published, nothing is dropped
    afterwards, so the result may hold needless attributes. The pairs are counted and never listed:
    each step costs one pass over the unsettled objects for each candidate.

    References
    ----------
    .. [1] D. S. Johnson, Approximation Algorithms for Combinatorial Problems, 1974.

    Examples
    --------
    >>> johnson_reduct(InformationSystem({"a": list("0001"), "b": list("0011"), "c": list("0101")}))
    Reduct(b, c)
    """
    found, exact = classical(table, kind, "johnson_reduct")
    # The labels of "pairs" also part objects of one class, for which the matrix has no entry.
    criterion = _ByPairsDiscerned(
        exact.unsettled, decision=exact.decision if found == PAIRS else None
    )
    chosen = grow(criterion, table._positions()).chosen
    return Reduct(
        table._names(chosen), table, Step.selecting(johnson_reduct, kind=found), found._title
    )
