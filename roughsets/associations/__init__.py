"""Interest measures of 2×2 tables, Simpson's paradox, and columns that leak."""

from roughsets.associations.interest import MEASURES, Association, association
from roughsets.associations.leaks import FEWEST_ROWS, leaks_among, on_leaks
from roughsets.associations.reversals import Reversal, Reversals, Stratum
from roughsets.associations.simpson import find_reversals, find_simpson, stratified

__all__ = [
    "FEWEST_ROWS",
    "MEASURES",
    "Association",
    "Reversal",
    "Reversals",
    "Stratum",
    "association",
    "find_reversals",
    "find_simpson",
    "leaks_among",
    "on_leaks",
    "stratified",
]
