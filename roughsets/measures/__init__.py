"""Block sums, the measures of rule uncertainty, and their exact order."""

from roughsets.measures.catalogue import (
    MEASURES,
    SAME_REDUCTS,
    as_measure,
    by_name,
    chosen_measures,
    every_measure,
    label_of,
    labels_of,
)
from roughsets.measures.comparison import Comparison, Conflict, compare
from roughsets.measures.exact import LogPolynomial, Undecided
from roughsets.measures.five import ENTROPIES, FIVE, RatioMeasure
from roughsets.measures.formula import Formula, adding_over, summands
from roughsets.measures.language import Parser, as_parsed, parse
from roughsets.measures.measure import Measure, measurable, positions_for
from roughsets.measures.measured import Measured, Uncertainties, Uncertainty
from roughsets.measures.measuring import (
    measure_each,
    measure_prefixes,
    rank,
    uncertainty,
    with_the_five,
)
from roughsets.measures.order import UNDEFINED, are_tied, float_levels, levels
from roughsets.measures.quantities import QUANTITIES
from roughsets.measures.scan import ConflictCount, ConflictScan, scan_conflicts
from roughsets.measures.sums import Sizes, Sums, fixed_log, prime_factors, ratios
from roughsets.measures.syntax import (
    ATTRIBUTES,
    BINDERS,
    COMPARISONS,
    NUMBER,
    OBJECTS,
    STATEMENT,
    SUMS,
    Term,
    constant,
    statement,
)
from roughsets.measures.terms import Terms, entropy_terms
from roughsets.measures.vocabulary import (
    DEFINITIONS,
    FUNCTIONS,
    LOG2_E,
    X_LOG_X,
    Signature,
    Vocabulary,
    named,
)

__all__ = [
    "ATTRIBUTES",
    "BINDERS",
    "COMPARISONS",
    "DEFINITIONS",
    "ENTROPIES",
    "FIVE",
    "FUNCTIONS",
    "LOG2_E",
    "MEASURES",
    "NUMBER",
    "OBJECTS",
    "QUANTITIES",
    "SAME_REDUCTS",
    "STATEMENT",
    "SUMS",
    "UNDEFINED",
    "X_LOG_X",
    "Comparison",
    "Conflict",
    "ConflictCount",
    "ConflictScan",
    "Formula",
    "LogPolynomial",
    "Measure",
    "Measured",
    "Parser",
    "RatioMeasure",
    "Signature",
    "Sizes",
    "Sums",
    "Term",
    "Terms",
    "Uncertainties",
    "Uncertainty",
    "Undecided",
    "Vocabulary",
    "adding_over",
    "are_tied",
    "as_measure",
    "as_parsed",
    "by_name",
    "chosen_measures",
    "compare",
    "constant",
    "entropy_terms",
    "every_measure",
    "fixed_log",
    "float_levels",
    "label_of",
    "labels_of",
    "levels",
    "measurable",
    "measure_each",
    "measure_prefixes",
    "named",
    "parse",
    "positions_for",
    "prime_factors",
    "rank",
    "ratios",
    "scan_conflicts",
    "statement",
    "summands",
    "uncertainty",
    "with_the_five",
]
