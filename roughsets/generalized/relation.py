"""The model of any relation between objects that the user writes down."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.generalized.base import Model
from roughsets.generalized.dependency import Dependency
from roughsets.generalized.granules import approximation, counts_by_flags
from roughsets.schema import Column, Names
from roughsets.tables import Approximation, DecisionTable, InformationSystem

Values = dict[str, Array]

_PAIRS_AT_A_TIME = 2**18


@dataclass(frozen=True, repr=False)
class Relation(Model):
    """The granule of an object x holds each object y for which ``related(x, y)`` is true.

    `related` gets many objects at once. Each of x and y maps the name of each attribute to its
    values, in arrays that broadcast to a flag for each pair. A missing number is nan, and any
    other missing value None. An object is positive when its whole granule shares its decision,
    and the approximations are the singleton ones of [1]_. Memory is linear in the objects, and
    time quadratic.

    Parameters
    ----------
    monotone
        True promises that no attribute can add an object to a granule. That is not checked.
        `core`, `all_reducts` and `shortest_reduct` need it.

    References
    ----------
    .. [1] Y. Y. Yao, Relational Interpretations of Neighborhood Operators and Rough Set
       Approximation Operators, 1998.

    Examples
    --------
    >>> def nearly_equal(x, y):
    ...     return sum(x[name] != y[name] for name in x) <= 1
    >>> table = DecisionTable({"a": list("001"), "b": list("011"), "d": list("nny")})
    >>> Relation(nearly_equal).approximate(table, table.concept("n")).lower
    {0}
    """

    related: Callable[[Values, Values], Any]
    _: KW_ONLY
    monotone: bool = False

    def __post_init__(self) -> None:
        if not callable(self.related):
            raise RoughSetsError(f"Relation takes a function of x and y, not {self.related!r:.60}.")

    @property
    def is_monotone(self) -> bool:
        """Whether no attribute can lower the dependency."""
        return self.monotone

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Approximation:
        """Return the objects whose granule lies in the set, and those whose granule meets it."""
        values = _values(table, self._positions(table, attributes))
        inside = table._universe.subset(objects).mask
        lower, upper = np.empty((2, len(table)), np.bool_)
        for rows, granules in self._granules(values, np.arange(len(table)), len(table)):
            lower[rows] = ~(granules & ~inside).any(axis=1)
            upper[rows] = (granules & inside).any(axis=1)
        return approximation(table._universe, lower, upper)

    def _counts(self, table: InformationSystem, positions: Sequence[int]) -> Array:
        values, everyone = _values(table, positions), np.arange(len(table))
        return counts_by_flags(self._granules(values, everyone, len(table)), table._class_blocks)

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        return _RelationDependency(table, self, _values(table, positions))

    def _granules(self, values: Values, rows: Array, n: int) -> Iterator[tuple[Array, Array]]:
        """Yield some of `rows` at a time, with a row of flags for the granule of each."""
        step = max(1, _PAIRS_AT_A_TIME // n)
        everyone = {name: column[None, :] for name, column in values.items()}
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            subjects = {name: column[some, None] for name, column in values.items()}
            flags = np.asarray(self.related(subjects, everyone))
            if flags.dtype != np.bool_ or (values and flags.shape != (len(some), n)):
                raise RoughSetsError(
                    f"{self} must return a truth value for each pair, in the shape"
                    f" {(len(some), n)}, not {flags.dtype} values in the shape {flags.shape}."
                )
            yield some, np.broadcast_to(flags, (len(some), n))

    def __repr__(self) -> str:
        return f"Relation({getattr(self.related, '__name__', self.related)})"


def _values(table: InformationSystem, positions: Sequence[int]) -> Values:
    def of(column: Column) -> Array:
        if not column.domain.is_numeric:
            return column.decoded()
        numbers: Array = np.append(column.domain.numbers, np.nan)[column.codes]
        return numbers

    return {name: of(table.column(name)) for name in table._names(positions)}


class _RelationDependency(Dependency):
    def __init__(self, table: DecisionTable, relation: Relation, values: Values) -> None:
        super().__init__(table, monotone=relation.monotone)
        self._relation = relation
        self._values = list(values.items())

    def _counts(self, chosen: Sequence[int], rows: Array) -> tuple[Array, Array]:
        """Count the objects of another class in each row's granule, and those of its own."""
        classes = self.table._class_blocks.keys
        values = dict(self._values[place] for place in sorted(chosen))
        against, along = np.zeros((2, len(classes)), np.int64)
        for some, granules in self._relation._granules(values, rows, len(classes)):
            along[some] = np.count_nonzero(granules & (classes[some, None] == classes), axis=1)
            against[some] = np.count_nonzero(granules, axis=1) - along[some]
        return against[rows], along[rows]

    def memberships(self, chosen: Sequence[int]) -> Array:
        against, _ = self._counts(chosen, np.arange(len(self.table)))
        is_positive: Array = against == 0
        return is_positive

    def merits(self, chosen: Sequence[int], memberships: Array, candidates: Array) -> Array:
        """Return minus the entropy of the decision within the granules, as for the other models."""
        rows = self.guiding_rows(~memberships)
        counts = (self._counts([*chosen, each], rows) for each in candidates.tolist())
        return np.array([-np.log1p(against / along.clip(1)).sum() for against, along in counts])
