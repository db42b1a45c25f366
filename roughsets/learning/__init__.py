"""What all that learns stands on: a sample, its bins, a loss, and one additive model.

It takes arrays, and knows nothing of names, files or printing.
"""

from roughsets.learning.bins import (
    CELLS_AT_A_TIME,
    Bins,
    DenseBins,
    bin_columns,
    even_boundaries,
    flag_codes,
    looked_up,
    sums_by_bin,
)
from roughsets.learning.copies import originals_in
from roughsets.learning.groups import numbered, one_of_each, shuffled_rows
from roughsets.learning.model import INTERCEPT, AdditiveModel, first_of_best
from roughsets.learning.newton import CLOSE_ENOUGH, minimize
from roughsets.learning.sample import (
    FIRST_ROWS,
    MOST_SCORES,
    ROWS_A_CLASS,
    Sample,
    stages,
    weights_of_all,
)
from roughsets.learning.search import (
    NARROW,
    Cost,
    ScaledTerm,
    TermSearch,
    bar_for_best,
    enough_of,
    log_odds,
    standardized,
)
from roughsets.learning.series import Neighbours, neighbours_in
from roughsets.learning.targets import Classes, Measurement, Ordered, Residuals, Target

__all__ = [
    "CELLS_AT_A_TIME",
    "CLOSE_ENOUGH",
    "FIRST_ROWS",
    "INTERCEPT",
    "MOST_SCORES",
    "NARROW",
    "ROWS_A_CLASS",
    "AdditiveModel",
    "Bins",
    "Classes",
    "Cost",
    "DenseBins",
    "Measurement",
    "Neighbours",
    "Ordered",
    "Residuals",
    "Sample",
    "ScaledTerm",
    "Target",
    "TermSearch",
    "bar_for_best",
    "bin_columns",
    "enough_of",
    "even_boundaries",
    "first_of_best",
    "flag_codes",
    "log_odds",
    "looked_up",
    "minimize",
    "neighbours_in",
    "numbered",
    "one_of_each",
    "originals_in",
    "shuffled_rows",
    "stages",
    "standardized",
    "sums_by_bin",
    "weights_of_all",
]
