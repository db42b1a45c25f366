"""What all that learns stands on: a sample, its bins, a loss, and one additive model.

It takes arrays, and knows nothing of names, files or printing.
"""

from roughsets.learning.bins import (
    CELLS_AT_A_TIME,
    Bins,
    DenseBins,
    bin_columns,
    even_boundaries,
    looked_up,
    sums_by_bin,
)
from roughsets.learning.copies import originals_in
from roughsets.learning.groups import numbered, shuffled_rows
from roughsets.learning.model import CLOSE_ENOUGH, INTERCEPT, AdditiveModel, first_of_best, minimize
from roughsets.learning.sample import (
    FIRST_ROWS,
    MOST_SCORES,
    ROWS_A_CLASS,
    Sample,
    stages,
    weights_of_all,
)
from roughsets.learning.series import Neighbours, neighbours_in
from roughsets.learning.targets import Classes, Measurement, Residuals, Target

__all__ = [
    "CELLS_AT_A_TIME",
    "CLOSE_ENOUGH",
    "FIRST_ROWS",
    "INTERCEPT",
    "MOST_SCORES",
    "ROWS_A_CLASS",
    "AdditiveModel",
    "Bins",
    "Classes",
    "DenseBins",
    "Measurement",
    "Neighbours",
    "Residuals",
    "Sample",
    "Target",
    "bin_columns",
    "even_boundaries",
    "first_of_best",
    "looked_up",
    "minimize",
    "neighbours_in",
    "numbered",
    "originals_in",
    "shuffled_rows",
    "stages",
    "sums_by_bin",
    "weights_of_all",
]
