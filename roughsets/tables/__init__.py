"""Tables, their objects, indiscernibility and approximations. Nothing here guesses."""

from roughsets.tables.naming import NamedColumns
from roughsets.tables.objects import ObjectSet, Universe
from roughsets.tables.partition import Approximation, Partition
from roughsets.tables.parts import Derivation, Parts
from roughsets.tables.protocol import Table, any_table
from roughsets.tables.summaries import attribute_grid, describe_attribute
from roughsets.tables.system import InformationSystem
from roughsets.tables.table import DecisionTable, as_matrix, decision_table

__all__ = [
    "Approximation",
    "DecisionTable",
    "Derivation",
    "InformationSystem",
    "NamedColumns",
    "ObjectSet",
    "Partition",
    "Parts",
    "Table",
    "Universe",
    "any_table",
    "as_matrix",
    "attribute_grid",
    "decision_table",
    "describe_attribute",
]
