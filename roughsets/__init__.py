"""Rough-set analysis of decision tables.

Each name is imported on first use, so a caller pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0.dev0"

# Type checkers see these imports; at run time, the table below stands in for them.
if TYPE_CHECKING:
    from roughsets.associations import Association as Association
    from roughsets.associations import Reversal as Reversal
    from roughsets.associations import Reversals as Reversals
    from roughsets.associations import Stratum as Stratum
    from roughsets.associations import association as association
    from roughsets.associations import find_simpson as find_simpson
    from roughsets.claims import ClaimCheck as ClaimCheck
    from roughsets.claims import Counterexample as Counterexample
    from roughsets.claims import Proof as Proof
    from roughsets.claims import check_claim as check_claim
    from roughsets.claims import prove as prove
    from roughsets.claims import refute as refute
    from roughsets.discretization import Cuts as Cuts
    from roughsets.discretization import CutSummary as CutSummary
    from roughsets.discretization import IntervalSummary as IntervalSummary
    from roughsets.discretization import discretize as discretize
    from roughsets.discretization import find_cuts as find_cuts
    from roughsets.engines import LazyColumn as LazyColumn
    from roughsets.engines import LazyTable as LazyTable
    from roughsets.errors import RoughSetsError as RoughSetsError
    from roughsets.errors import TimeLimitError as TimeLimitError
    from roughsets.estimators import Discretizer as Discretizer
    from roughsets.estimators import FuzzyRoughClassifier as FuzzyRoughClassifier
    from roughsets.estimators import ReductSelector as ReductSelector
    from roughsets.estimators import RuleClassifier as RuleClassifier
    from roughsets.evaluation import Contribution as Contribution
    from roughsets.evaluation import Evaluation as Evaluation
    from roughsets.evaluation import RuleAccuracy as RuleAccuracy
    from roughsets.evaluation import Significance as Significance
    from roughsets.evaluation import Study as Study
    from roughsets.evaluation import Verdict as Verdict
    from roughsets.evaluation import evaluate_discretizations as evaluate_discretizations
    from roughsets.evaluation import evaluate_rules as evaluate_rules
    from roughsets.evaluation import significance as significance
    from roughsets.evaluation import study as study
    from roughsets.generalized import MEASURES as MEASURES
    from roughsets.generalized import Dominance as Dominance
    from roughsets.generalized import Fuzzy as Fuzzy
    from roughsets.generalized import FuzzyApproximation as FuzzyApproximation
    from roughsets.generalized import Incomplete as Incomplete
    from roughsets.generalized import Model as Model
    from roughsets.generalized import ModelReduct as ModelReduct
    from roughsets.generalized import Multigranulation as Multigranulation
    from roughsets.generalized import Neighborhood as Neighborhood
    from roughsets.generalized import Relation as Relation
    from roughsets.generalized import ThreeWay as ThreeWay
    from roughsets.generalized import VariablePrecision as VariablePrecision
    from roughsets.generalized import select_objects as select_objects
    from roughsets.generalized import three_way_decisions as three_way_decisions
    from roughsets.induction import induce_rules as induce_rules
    from roughsets.io import read_table as read_table
    from roughsets.io import write_table as write_table
    from roughsets.measures import Comparison as Comparison
    from roughsets.measures import Conflict as Conflict
    from roughsets.measures import ConflictCount as ConflictCount
    from roughsets.measures import ConflictScan as ConflictScan
    from roughsets.measures import Formula as Formula
    from roughsets.measures import Measure as Measure
    from roughsets.measures import Measured as Measured
    from roughsets.measures import Uncertainties as Uncertainties
    from roughsets.measures import Uncertainty as Uncertainty
    from roughsets.measures import compare as compare
    from roughsets.measures import rank as rank
    from roughsets.measures import scan_conflicts as scan_conflicts
    from roughsets.measures import uncertainty as uncertainty
    from roughsets.partitions import Contingency as Contingency
    from roughsets.reducts import Bireduct as Bireduct
    from roughsets.reducts import DiscernibilityFunction as DiscernibilityFunction
    from roughsets.reducts import DiscernibilityMatrix as DiscernibilityMatrix
    from roughsets.reducts import Ensemble as Ensemble
    from roughsets.reducts import Reduct as Reduct
    from roughsets.reducts import Relabelling as Relabelling
    from roughsets.reducts import ScannedReduct as ScannedReduct
    from roughsets.reducts import Scans as Scans
    from roughsets.reducts import ShortestReduct as ShortestReduct
    from roughsets.reducts import Steps as Steps
    from roughsets.reducts import all_reducts as all_reducts
    from roughsets.reducts import bireduct_ensemble as bireduct_ensemble
    from roughsets.reducts import core as core
    from roughsets.reducts import count_reducts as count_reducts
    from roughsets.reducts import discernibility_function as discernibility_function
    from roughsets.reducts import discernibility_matrix as discernibility_matrix
    from roughsets.reducts import find_reduct as find_reduct
    from roughsets.reducts import johnson_reduct as johnson_reduct
    from roughsets.reducts import quickreduct as quickreduct
    from roughsets.reducts import rank_reducts as rank_reducts
    from roughsets.reducts import reduct_ensemble as reduct_ensemble
    from roughsets.reducts import shortest_reduct as shortest_reduct
    from roughsets.reports import Report as Report
    from roughsets.reports import plot_approximations as plot_approximations
    from roughsets.reports import plot_cuts as plot_cuts
    from roughsets.reports import plot_discretizations as plot_discretizations
    from roughsets.reports import plot_measures as plot_measures
    from roughsets.reports import plot_reducts as plot_reducts
    from roughsets.reports import plot_selection as plot_selection
    from roughsets.reports import plot_steps as plot_steps
    from roughsets.reports import report as report
    from roughsets.rules import Bound as Bound
    from roughsets.rules import Explanation as Explanation
    from roughsets.rules import Interval as Interval
    from roughsets.rules import Rule as Rule
    from roughsets.rules import RuleSet as RuleSet
    from roughsets.rules import Scorecard as Scorecard
    from roughsets.schema import Column as Column
    from roughsets.schema import Schema as Schema
    from roughsets.selection import Ranking as Ranking
    from roughsets.selection import Selection as Selection
    from roughsets.selection import Standing as Standing
    from roughsets.selection import select_attributes as select_attributes
    from roughsets.tables import Approximation as Approximation
    from roughsets.tables import BlockRule as BlockRule
    from roughsets.tables import BlockRules as BlockRules
    from roughsets.tables import ContradictingObjects as ContradictingObjects
    from roughsets.tables import Contradiction as Contradiction
    from roughsets.tables import Contradictions as Contradictions
    from roughsets.tables import DecisionTable as DecisionTable
    from roughsets.tables import InformationSystem as InformationSystem
    from roughsets.tables import ObjectSet as ObjectSet
    from roughsets.tables import Partition as Partition

_NAMES = {
    "errors": "RoughSetsError TimeLimitError",
    "partitions": "Contingency",
    "schema": "Column Schema",
    "tables": (
        "Approximation BlockRule BlockRules ContradictingObjects Contradiction Contradictions"
        " DecisionTable"
        " InformationSystem ObjectSet Partition"
    ),
    "io": "read_table write_table",
    "measures": (
        "Comparison Conflict ConflictCount ConflictScan Formula Measure Measured"
        " Uncertainties Uncertainty compare rank scan_conflicts uncertainty"
    ),
    "reducts": (
        "Bireduct DiscernibilityFunction DiscernibilityMatrix Ensemble Reduct Relabelling"
        " ScannedReduct Scans ShortestReduct Steps all_reducts bireduct_ensemble core count_reducts"
        " discernibility_function discernibility_matrix find_reduct johnson_reduct quickreduct"
        " rank_reducts reduct_ensemble shortest_reduct"
    ),
    "claims": "ClaimCheck Counterexample Proof check_claim prove refute",
    "discretization": "CutSummary Cuts IntervalSummary discretize find_cuts",
    "selection": "Ranking Selection Standing select_attributes",
    "associations": "Association Reversal Reversals Stratum association find_simpson",
    "rules": "Bound Explanation Interval Rule RuleSet Scorecard",
    "induction": "induce_rules",
    "generalized": (
        "Model Dominance Fuzzy FuzzyApproximation Incomplete MEASURES ModelReduct Multigranulation"
        " Neighborhood Relation ThreeWay VariablePrecision select_objects three_way_decisions"
    ),
    "engines": "LazyColumn LazyTable",
    "estimators": "Discretizer FuzzyRoughClassifier ReductSelector RuleClassifier",
    "evaluation": (
        "Contribution Evaluation RuleAccuracy Significance Study Verdict evaluate_discretizations"
        " evaluate_rules significance study"
    ),
    "reports": (
        "Report plot_approximations plot_cuts plot_discretizations plot_measures plot_reducts"
        " plot_selection plot_steps report"
    ),
}
_PACKAGE_OF = {name: package for package, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_PACKAGE_OF)


def __getattr__(name: str) -> Any:
    if name not in _PACKAGE_OF:
        raise AttributeError(f"module 'roughsets' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"roughsets.{_PACKAGE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_PACKAGE_OF)
