"""Attribute selection."""

from roughsets.reducts.discernibility import (
    DiscernibilityFunction,
    DiscernibilityMatrix,
    discernibility_function,
    discernibility_matrix,
)
from roughsets.reducts.ensembles import Bireduct, Ensemble, bireduct_ensemble, reduct_ensemble
from roughsets.reducts.exhaustive import all_reducts, count_reducts, rank_reducts, shortest_reduct
from roughsets.reducts.finding import core, find_reduct
from roughsets.reducts.importance import padding_of
from roughsets.reducts.johnson import johnson_reduct
from roughsets.reducts.kind import Kind, allowed_loss
from roughsets.reducts.kinds import KINDS, AnyKind, kind_after_cutting
from roughsets.reducts.quick import quickreduct
from roughsets.reducts.reduct import Attributes, Reduct, ScannedReduct, Scans, ShortestReduct, Steps
from roughsets.reducts.relabelling import POSITIVE_REGION, Relabelling
from roughsets.reducts.request import Request, constrained, names_of

__all__ = [
    "KINDS",
    "POSITIVE_REGION",
    "AnyKind",
    "Attributes",
    "Bireduct",
    "DiscernibilityFunction",
    "DiscernibilityMatrix",
    "Ensemble",
    "Kind",
    "Reduct",
    "Relabelling",
    "Request",
    "ScannedReduct",
    "Scans",
    "ShortestReduct",
    "Steps",
    "all_reducts",
    "allowed_loss",
    "bireduct_ensemble",
    "constrained",
    "core",
    "count_reducts",
    "discernibility_function",
    "discernibility_matrix",
    "find_reduct",
    "johnson_reduct",
    "kind_after_cutting",
    "names_of",
    "padding_of",
    "quickreduct",
    "rank_reducts",
    "reduct_ensemble",
    "shortest_reduct",
]
