"""Groups of symbols, which stand where a numeric attribute has cuts."""

import warnings
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._display import braced
from roughsets.errors import RoughSetsError, listed
from roughsets.schema import (
    Binned,
    Column,
    Domain,
    Meaning,
    Schema,
    Source,
    encode,
    folded,
    object_array,
)

_NAMED = 6


class Groups(tuple[tuple[Any, ...], ...]):
    """Groups of a symbolic attribute's values.

    A value that none lists is unknown. But where the groups were given by hand, the last takes it.
    """

    #: The `Cuts` from which they were taken.
    origin: Any = None
    last_takes_others = True

    @classmethod
    def checked(cls, name: object, given: Iterable[Iterable[Any]]) -> "Groups":
        """Return the groups, or raise unless each has values of its own."""
        groups = cls(map(tuple, given))
        if not all(groups) or None in groups.members:
            raise RoughSetsError(f"A group of {name!r} is empty, or lists a missing value.")
        if twice := [value for value, count in Counter(groups.members).items() if count > 1]:
            raise RoughSetsError(f"The groups of {name!r} list {listed(twice)} more than once.")
        groups.last_takes_others = getattr(given, "last_takes_others", True)
        return groups

    @classmethod
    def found(cls, groups: Iterable[Iterable[Any]]) -> "Groups":
        """Return groups that list every value of the rows on which they were found."""
        closed = cls(map(tuple, groups))
        closed.last_takes_others = False
        return closed

    def completed(self, known: Iterable[Any]) -> "Groups":
        """Return the groups with the other `known` values in the last, which takes no more."""
        spellings = set(map(folded, self.members))
        others = [value for value in known if folded(value) not in spellings]
        return self.found([*self[:-1], [*self[-1], *others]]) if self.last_takes_others else self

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

    def places(self, column: Column, schema: Schema) -> Array:
        """Return each row's group. The next two numbers are for a gap and an unknown value."""
        (cells,) = schema._cells_of(Source([column]), [column.name])
        matched, unseen = schema[column.name].match(cells)
        if unseen:
            so = ", so the last one takes it" if self.last_takes_others else ""
            warnings.warn(f"No group of {column.name!r} lists {listed(unseen)}{so}.", stacklevel=2)
        of_members = np.repeat(np.arange(len(self)), list(map(len, self)))
        other = len(self) - 1 if self.last_takes_others else len(self) + 1
        places: Array = np.append(of_members, [len(self), other])[matched.codes]
        return places

    def group(self, column: Column, schema: Schema) -> Column:
        """Return a column with groups in place of its values, and gaps for the unknown ones."""
        codes = np.minimum(self.places(column, schema), len(self))
        binned = Binned(schema[column.name], tuple(self.labels), tuple(self))
        domain = Domain(object_array(self.labels), len(self) in codes, binned=binned)
        return column._recoded(np.arange(len(self) + 1), domain, codes)
