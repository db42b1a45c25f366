"""Rough-set analysis of decision tables.

Each name is imported on first use, so a caller pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Type checkers see these imports; at run time, the table below stands in for them.
if TYPE_CHECKING:
    from roughsets.associations import *  # noqa: F403
    from roughsets.discretization import *  # noqa: F403
    from roughsets.engines import *  # noqa: F403
    from roughsets.errors import RoughSetsError as RoughSetsError
    from roughsets.errors import TimeLimitError as TimeLimitError
    from roughsets.estimators import *  # noqa: F403
    from roughsets.evaluation import *  # noqa: F403
    from roughsets.generalized import *  # noqa: F403
    from roughsets.inconsistency import *  # noqa: F403
    from roughsets.io import *  # noqa: F403
    from roughsets.measures import *  # noqa: F403
    from roughsets.reducts import *  # noqa: F403
    from roughsets.reports import *  # noqa: F403
    from roughsets.rules import *  # noqa: F403
    from roughsets.schema import Schema as Schema
    from roughsets.selection import *  # noqa: F403
    from roughsets.tables import Approximation as Approximation
    from roughsets.tables import DecisionTable as DecisionTable
    from roughsets.tables import InformationSystem as InformationSystem
    from roughsets.tables import ObjectSet as ObjectSet
    from roughsets.tables import Partition as Partition

_NAMES = {
    "errors": "RoughSetsError TimeLimitError",
    "schema": "Schema",
    "tables": "Approximation DecisionTable InformationSystem ObjectSet Partition",
    "io": "read_table write_table",
    "measures": "Uncertainty rank uncertainty",
    "inconsistency": "check_claim compare refute scan_conflicts",
    "reducts": (
        "Reduct all_reducts bireduct_ensemble core count_reducts"
        " discernibility_function discernibility_matrix find_reduct rank_reducts reduct_ensemble"
        " shortest_reduct"
    ),
    "discretization": "Cuts discretize find_cuts",
    "selection": "select_attributes",
    "associations": "association find_simpson",
    "rules": "Bound Interval Rule RuleSet induce_rules",
    "generalized": (
        "Dominance Fuzzy Incomplete Neighborhood VariablePrecision select_objects"
        " three_way_decisions"
    ),
    "engines": "LazyTable",
    "estimators": "Discretizer FuzzyRoughClassifier ReductSelector RuleClassifier",
    "evaluation": "evaluate_discretizations evaluate_rules significance",
    "reports": (
        "plot_approximations plot_cuts plot_discretizations plot_measures plot_reducts plot_steps"
        " report"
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
