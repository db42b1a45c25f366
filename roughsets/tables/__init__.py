"""Tables, their objects, indiscernibility and approximations. Nothing here guesses."""

from roughsets.tables.block_rules import BlockRule, BlockRules
from roughsets.tables.contradictions import ContradictingObjects, Contradiction, Contradictions
from roughsets.tables.folds import Folds
from roughsets.tables.naming import NamedColumns
from roughsets.tables.objects import ObjectSet, Universe
from roughsets.tables.observations import (
    are_observations_stated,
    group_numbers,
    grouping_column,
    n_observations,
    neighbours_of,
    objects_an_observation,
    observations_of,
    observations_to_learn_from,
    unlearned,
    without_copies,
    without_unlearned,
)
from roughsets.tables.partition import Approximation, Partition
from roughsets.tables.parts import Parts
from roughsets.tables.protocol import EngineTable, Table, any_table
from roughsets.tables.recipe import Recipe, RowWeights, Step, share_decisions
from roughsets.tables.summaries import (
    attribute_grid,
    describe_attribute,
)
from roughsets.tables.system import InformationSystem
from roughsets.tables.table import DecisionTable, decision_table
from roughsets.tables.weighted import (
    notes_on_evidence,
    sample_of,
    with_copies,
    with_weights,
    without_unused_values,
)

__all__ = [
    "Approximation",
    "BlockRule",
    "BlockRules",
    "ContradictingObjects",
    "Contradiction",
    "Contradictions",
    "DecisionTable",
    "EngineTable",
    "Folds",
    "InformationSystem",
    "NamedColumns",
    "ObjectSet",
    "Partition",
    "Parts",
    "Recipe",
    "RowWeights",
    "Step",
    "Table",
    "Universe",
    "any_table",
    "are_observations_stated",
    "attribute_grid",
    "decision_table",
    "describe_attribute",
    "group_numbers",
    "grouping_column",
    "n_observations",
    "neighbours_of",
    "notes_on_evidence",
    "objects_an_observation",
    "observations_of",
    "observations_to_learn_from",
    "sample_of",
    "share_decisions",
    "unlearned",
    "with_copies",
    "with_weights",
    "without_copies",
    "without_unlearned",
    "without_unused_values",
]
