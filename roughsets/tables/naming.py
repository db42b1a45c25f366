"""Finding a table's attributes by name."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property

from roughsets.errors import RoughSetsError, listed, unknown
from roughsets.schema import Names, as_list


class NamedColumns(ABC):
    """Columns with roles, wherever their rows are."""

    @property
    @abstractmethod
    def conditions(self) -> tuple[str, ...]:
        """The attributes' names in column order, without the decision and identifiers."""

    @property
    @abstractmethod
    def decision(self) -> str | None:
        """The decision's name, if there is one."""

    @property
    @abstractmethod
    def continuous(self) -> tuple[str, ...]:
        """The conditions that hold measurements, which functions on symbols refuse."""

    @property
    @abstractmethod
    def set_aside(self) -> tuple[str, ...]:
        """The identifier columns, and those of the groups and the counts."""

    @cached_property
    def _position_of(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.conditions)}

    def _position(self, name: str) -> int:
        """Return the place of a condition in `conditions`."""
        position = self._position_of.get(str(name))
        if position is not None:
            return position
        if name == self.decision:
            raise RoughSetsError(f"{name!r} is the decision, so it cannot be a condition too.")
        if name in self.set_aside:
            raise RoughSetsError(
                f"{name!r} was set aside as an identifier, or gives the groups or counts. To use an"
                f" identifier, make the table with symbolic=[{name!r}] (--symbolic on the command"
                " line)."
            )
        raise unknown("attribute", name, self.conditions)

    def _positions(
        self, attributes: Names | None = None, *, any_type: bool = False
    ) -> Sequence[int]:
        """Return the places of conditions (default: all), each once. Refuses continuous ones."""
        positions: Sequence[int] = range(len(self.conditions))
        if attributes is not None:
            positions = list(dict.fromkeys(map(self._position, as_list(attributes))))
            if isinstance(attributes, set | frozenset):
                positions.sort()  # a set's order depends on the hash seed
        measured = () if any_type else set(self.continuous)
        if measured and (names := [name for name in self._names(positions) if name in measured]):
            raise RoughSetsError(
                f"{listed(names)} {'is' if len(names) == 1 else 'are'} continuous. As symbols,"
                " measurements tell nearly all rows apart, and γ = 1 means nothing. Cut them into"
                " intervals with discretize(table); or, if they are codes, make the table with"
                " symbolic=[...] (--symbolic on the command line)."
            )
        return positions

    def _names(self, positions: Iterable[int]) -> tuple[str, ...]:
        """Return the conditions at `positions`."""
        return tuple(map(self.conditions.__getitem__, positions))
