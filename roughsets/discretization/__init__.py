"""Cutting continuous attributes into intervals. Each method has a module."""

from roughsets.discretization.cuts import Cuts
from roughsets.discretization.fixed import fixed_cuts
from roughsets.discretization.frequency import equal_frequency_cuts
from roughsets.discretization.joint import Binning, JointOptions, has_thresholds, joint_model
from roughsets.discretization.methods import (
    LEARNED,
    METHODS,
    discretize,
    find_cuts,
    is_supervised,
    method_for,
)
from roughsets.discretization.points import are_groups
from roughsets.discretization.summary import CutSummary, IntervalSummary

__all__ = [
    "LEARNED",
    "METHODS",
    "Binning",
    "CutSummary",
    "Cuts",
    "IntervalSummary",
    "JointOptions",
    "are_groups",
    "discretize",
    "equal_frequency_cuts",
    "find_cuts",
    "fixed_cuts",
    "has_thresholds",
    "is_supervised",
    "joint_model",
    "method_for",
]
