"""What a table is made of."""

from collections.abc import Callable
from typing import Any, NamedTuple

from roughsets._compiled import Array
from roughsets.schema import Column, Matrix, Roles
from roughsets.tables.objects import Universe


class Derivation(NamedTuple):
    """How a table was made from `source` with a look at its decisions.

    Cross-validation and permutation tests must take that look again each time, by `redo`.
    """

    source: Any
    #: Takes a table like the source, and returns something whose ``apply`` derives tables.
    redo: Callable[[Any], Any]


class Parts(NamedTuple):
    """The objects, their encoded columns by role, and what is known of their making."""

    universe: Universe
    conditions: Matrix
    decision: Column | None
    set_aside: tuple[Column, ...] = ()
    notes: tuple[str, ...] = ()
    derivation: Derivation | None = None
    #: The user's own marks for a missing value, which hold for new rows too.
    marks: tuple[Any, ...] = ()

    @classmethod
    def of(cls, roles: Roles) -> "Parts":
        """Make the parts of a new table."""
        universe = Universe(roles.conditions.codes.shape[1], roles.rows, roles.labels)
        columns = roles.conditions, roles.decision, roles.identifiers
        return cls(universe, *columns, roles.notes, marks=roles.marks)

    def sample(self, positions: Array) -> "Parts":
        """Keep the objects at the rising `positions`. Codes keep their meaning, used or not."""
        names, codes, domains = self.conditions
        domains = tuple(
            each if each.marks is None else each.of_rows(codes[j], positions)
            for j, each in enumerate(domains)
        )
        conditions = Matrix(names, codes.take(positions, axis=1), domains)
        decision = self.decision and self.decision.sample(positions)
        set_aside = tuple(each.sample(positions) for each in self.set_aside)
        return Parts(
            self.universe.take(positions), conditions, decision, set_aside, marks=self.marks
        )
