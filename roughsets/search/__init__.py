"""The greedy search, the pruning and the scoring that all kinds of reduct share."""

from roughsets.search.boundary import Boundary
from roughsets.search.criterion import NEVER, Criterion, Guided, OnPositions, Valued
from roughsets.search.enumeration import SufficientSetSearch
from roughsets.search.greedy import grow, grow_and_prune, grow_while_gaining
from roughsets.search.pruning import indispensable, pruned
from roughsets.search.scores import current_sums, score

__all__ = [
    "NEVER",
    "Boundary",
    "Criterion",
    "Guided",
    "OnPositions",
    "SufficientSetSearch",
    "Valued",
    "current_sums",
    "grow",
    "grow_and_prune",
    "grow_while_gaining",
    "indispensable",
    "pruned",
    "score",
]
