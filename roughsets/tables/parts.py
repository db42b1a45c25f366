"""What a table is made of."""

from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.schema import Column, Matrix, Roles
from roughsets.tables.objects import Universe
from roughsets.tables.recipe import Recipe


class Parts(NamedTuple):
    """The objects, their encoded columns by role, and what is known of their making."""

    universe: Universe
    conditions: Matrix
    decision: Column | None
    set_aside: tuple[Column, ...] = ()
    notes: tuple[str, ...] = ()
    #: None for a table that no step has derived.
    recipe: Recipe | None = None
    #: The columns that look like identifiers of groups, as they were before any step.
    repeating: tuple[Column, ...] = ()

    @classmethod
    def of(cls, roles: Roles) -> "Parts":
        """Make the parts of a new table."""
        universe = Universe(roles.conditions.codes.shape[1], roles.rows, roles.labels, roles.places)
        columns = roles.conditions, roles.decision, roles.set_aside
        parts = cls(universe, *columns, roles.notes, repeating=roles.repeating)
        if roles.counts is None:
            return parts
        spelled_out = parts.take(np.repeat(np.arange(universe.size), roles.counts))
        return spelled_out._replace(notes=roles.notes)

    def take(self, positions: Array) -> "Parts":
        """Keep the objects at the rising `positions`. Codes keep their meaning, used or not."""
        names, codes, domains = self.conditions
        domains = tuple(
            each if each.marks is None else each.of_rows(codes[j], positions)
            for j, each in enumerate(domains)
        )
        return Parts(
            universe=self.universe.take(positions),
            conditions=Matrix(names, codes.take(positions, axis=1), domains),
            decision=None if self.decision is None else self.decision._sample(positions),
            set_aside=tuple(each._sample(positions) for each in self.set_aside),
            recipe=None if self.recipe is None else self.recipe.take(positions),
            repeating=tuple(each._sample(positions) for each in self.repeating),
        )
