"""Groups of symbols, which stand where a numeric attribute has cuts."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from roughsets._display import braced
from roughsets.errors import RoughSetsError, listed
from roughsets.schema import Column, Domain, Meaning, Schema, Source, encode, object_array

_NAMED = 6


class Groups(tuple[tuple[Any, ...], ...]):
    """Groups of a symbolic attribute's values. The last also takes any value that none lists."""

    #: The `Cuts` from which they were taken.
    origin: Any = None

    @classmethod
    def checked(cls, name: object, given: Iterable[Iterable[Any]]) -> "Groups":
        """Return the groups, or raise unless each has values of its own."""
        groups = cls(map(tuple, given))
        if not all(groups) or None in groups.members:
            raise RoughSetsError(f"A group of {name!r} is empty, or lists a missing value.")
        if twice := [value for value, count in Counter(groups.members).items() if count > 1]:
            raise RoughSetsError(f"The groups of {name!r} list {listed(twice)} more than once.")
        return groups

    @property
    def members(self) -> tuple[Any, ...]:
        """The values, group after group."""
        return tuple(value for group in self for value in group)

    @property
    def labels(self) -> list[str]:
        """Each group's first values, in braces."""
        return [braced(group[:_NAMED], len(group)) for group in self]

    def meaning(self, fitted: Meaning | None) -> Meaning:
        """Return the meaning by which new cells are matched with the members."""
        fitted = fitted or Meaning("symbolic", encode("", self.members).domain.quantity)
        return fitted._replace(kind="symbolic", values=self.members)

    def group(self, column: Column, schema: Schema) -> Column:
        """Return a column with groups in place of its values."""
        ((cells, decimal),) = schema.cells_of(Source([column]), [column.name])
        matched, _ = schema[column.name].match(cells, decimal)
        of_members = np.repeat(np.arange(len(self)), list(map(len, self)))
        missing, unseen = len(self), len(self) - 1
        has_missing = bool((matched.codes == len(of_members)).any())
        domain = Domain(object_array(self.labels), has_missing)
        return matched.recoded(np.append(of_members, [missing, unseen]), domain)
