"""Rough sets for noisy, incomplete, numeric and ordered tables. Each model has a module."""

from roughsets.generalized.base import Model, ModelReduct
from roughsets.generalized.dominance import Dominance, Union
from roughsets.generalized.fuzzy import Fuzzy, FuzzyApproximation
from roughsets.generalized.incomplete import Incomplete, check_probability
from roughsets.generalized.measures import MEASURES
from roughsets.generalized.multigranulation import Multigranulation
from roughsets.generalized.nearest import class_scores, select_objects
from roughsets.generalized.neighborhood import Neighborhood
from roughsets.generalized.relation import Relation
from roughsets.generalized.scales import Scale, coordinates
from roughsets.generalized.three_way import ThreeWay, three_way_decisions
from roughsets.generalized.variable_precision import VariablePrecision

__all__ = [
    "MEASURES",
    "Dominance",
    "Fuzzy",
    "FuzzyApproximation",
    "Incomplete",
    "Model",
    "ModelReduct",
    "Multigranulation",
    "Neighborhood",
    "Relation",
    "Scale",
    "ThreeWay",
    "Union",
    "VariablePrecision",
    "check_probability",
    "class_scores",
    "coordinates",
    "select_objects",
    "three_way_decisions",
]
