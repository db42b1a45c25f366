"""Finding a kind of reduct by its name."""

from roughsets.errors import RoughSetsError, check_choice
from roughsets.measures import MEASURES, SAME_REDUCTS, Measure, as_measure, every_measure
from roughsets.reducts.by_measure import MeasureKind
from roughsets.reducts.kind import Kind
from roughsets.reducts.maximum_distribution import MAXIMUM_DISTRIBUTION
from roughsets.reducts.relabelling import (
    DISTRIBUTION,
    GENERALIZED_DECISION,
    INDISCERNIBILITY,
    PAIRS,
    POSITIVE_REGION,
)
from roughsets.reducts.settling import Settling
from roughsets.tables import DecisionTable, InformationSystem

AnyKind = str | Kind | Measure | None

_NAMED = (
    POSITIVE_REGION,
    GENERALIZED_DECISION,
    DISTRIBUTION,
    MAXIMUM_DISTRIBUTION,
    PAIRS,
    INDISCERNIBILITY,
)
KINDS = {kind.name: kind for kind in _NAMED}


def as_kind(table: InformationSystem, kind: AnyKind) -> Kind:
    """Return the kind that was asked for, or the default for this table in memory."""
    if not isinstance(table, InformationSystem):
        raise RoughSetsError(
            f"This needs a table in memory, not this {type(table).__name__}."
            " Make one with DecisionTable(frame, decision=...) or read_table(path)."
        )
    if kind is None:
        return POSITIVE_REGION if isinstance(table, DecisionTable) else INDISCERNIBILITY
    if isinstance(kind, Kind):
        return kind
    if isinstance(kind, type):
        raise RoughSetsError(f"Give an instance, {kind.__name__}(...), not the class.")
    if isinstance(kind, str) and kind in KINDS:
        return KINDS[kind]
    if not callable(kind):
        check_choice("kind of reduct", kind, [*KINDS, *every_measure()])
    measure = as_measure(kind)
    if measure.name in SAME_REDUCTS and measure == MEASURES[measure.name]:
        return MeasureKind(measure, KINDS[SAME_REDUCTS[measure.name]])
    return MeasureKind(measure)


def kind_after_cutting(table: DecisionTable) -> str:
    """Keep the conditional entropy where honest cuts leave under half of the objects certain."""
    is_mostly_certain = 2 * table._count_positive(table._positions()) >= len(table)
    return POSITIVE_REGION.name if is_mostly_certain else DISTRIBUTION.name


def classical(table: InformationSystem, kind: AnyKind, needed_by: str) -> tuple[Kind, Settling]:
    """Return a kind and its criterion, or raise because it has no discernibility matrix."""
    found = as_kind(table, kind)
    criterion = found._criterion(table, 0)
    if not isinstance(criterion, Settling):
        raise RoughSetsError(
            f"{needed_by} needs a classical kind of reduct, such as 'positive', not {found._title}."
        )
    return found, criterion
