"""Selected attributes, as users get them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, overload

from roughsets._display import Rows, notebook_html, printable, shown
from roughsets.measures import (
    Measure,
    Measured,
    Uncertainties,
    labels_of,
    measure_prefixes,
    positions_for,
    with_the_five,
)
from roughsets.tables import InformationSystem, Step, Table


class Steps(Uncertainties):
    """The measures of a growing attribute set: a row for each attribute as it joins."""

    def _headings(self) -> dict[str, str]:
        return {"attribute": "attribute", **labels_of(self.measures)}

    def _record(self, item: Measured) -> dict[str, Any]:
        return {"attribute": item.attributes[-1], **item.by_name}


def steps_of(
    table: InformationSystem | Table, attributes: Sequence[str], measures: Sequence[Measure] = ()
) -> Steps:
    """Work out the five, where there is a decision, and other `measures`, as each one joins."""
    named = with_the_five(table, measures)
    if not named:
        return Steps([], named)
    positions = positions_for(named.values(), table, attributes)
    return Steps(measure_prefixes(table, positions, named), named)


@dataclass(frozen=True, repr=False)
class Attributes(Sequence[str]):
    """Attributes that were selected from `table`, as a sequence of their names.

    A pickle keeps `steps`, but no rows: `table` is then None.
    """

    attributes: tuple[str, ...]
    table: InformationSystem = field(compare=False)
    #: Selects from another table in the same way, as a permutation test must.
    _step: Step = field(compare=False)
    #: Works out `steps` from the table and the attributes.
    _measuring: Callable[[Any, Sequence[str]], Steps] = field(
        default=steps_of, compare=False, kw_only=True
    )

    @cached_property
    def _derivation(self) -> tuple[tuple[str, ...], tuple[Step, ...]]:
        """The attributes of the table's origin, and the steps that led from there to the table."""
        return self.table.recipe.origin.conditions, self.table.recipe.steps

    def __getstate__(self) -> dict[str, Any]:
        kept = {"steps": self.steps, "_derivation": self._derivation}
        return vars(self) | kept | {"table": None, "_measuring": steps_of}

    def apply(self, table: InformationSystem) -> InformationSystem:
        """Return the table with only these attributes."""
        return table.select(self)

    def __len__(self) -> int:
        return len(self.attributes)

    def __iter__(self) -> Iterator[str]:
        return iter(self.attributes)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[str, ...]: ...
    def __getitem__(self, index: int | slice) -> str | tuple[str, ...]:
        return self.attributes[index]

    @cached_property
    def steps(self) -> Steps:
        """The five measures as each attribute joins, and any other that the search used.

        Under a model it has the dependency instead. It is worked out on first use, at one pass or
        one query for each attribute.
        """
        return self._measuring(self.table, self.attributes)

    def _repr_html_(self) -> str:
        return notebook_html([repr(self), self.steps] if self.steps else [repr(self)])


@dataclass(frozen=True, repr=False)
class Reduct(Attributes):
    """A sufficient set of attributes from which none can go. It is a sequence of their names."""

    kind: str

    def to_dict(self) -> dict[str, Any]:
        """Return the names, the kind and the steps, in JSON's own types."""
        return {"reduct": list(self), "kind": self.kind, "steps": self.steps.to_dict()["rows"]}

    def __repr__(self) -> str:
        return printable(f"Reduct({shown(self.attributes) if self.attributes else ''})")


class Scan(NamedTuple):
    """One query of a whole lazy table: what it was for, and what came of it."""

    purpose: str
    outcome: str


class Scans(Rows[tuple[int, Scan]]):
    """A numbered row for each scan."""

    _HEADINGS: ClassVar = {name: name for name in ("scan", *Scan._fields)}

    def _record(self, item: tuple[int, Scan]) -> dict[str, Any]:
        return {"scan": item[0], **item[1]._asdict()}


@dataclass(frozen=True, repr=False)
class ScannedReduct(Reduct):
    """A reduct of the lazy `whole_table`, with the `scans` that found it. `table` is the sample."""

    whole_table: Table = field(compare=False)
    scans: Scans = field(compare=False)

    @cached_property
    def steps(self) -> Steps:
        """The measures of the whole table as each attribute joins, at one query for each."""
        return self._measuring(self.whole_table, self.attributes)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"whole_table": None}

    def to_dict(self) -> dict[str, Any]:
        """Return the names, the kind, the steps and the scans."""
        return {**super().to_dict(), "scans": self.scans.to_dict()["rows"]}

    def _repr_html_(self) -> str:
        return notebook_html([repr(self), self.scans])


@dataclass(frozen=True, repr=False)
class ShortestReduct(Reduct):
    """A reduct with its `cost` (by default its length). None costs less than `lower_bound`."""

    cost: float
    lower_bound: float

    @property
    def optimal(self) -> bool:
        """Whether the search proved that no reduct is cheaper."""
        return self.lower_bound >= self.cost

    def to_dict(self) -> dict[str, Any]:
        """Return the names, the steps, the cost and what is proved of it."""
        proved = {"cost": self.cost, "lower_bound": self.lower_bound, "optimal": self.optimal}
        return {**super().to_dict(), **proved}

    def __repr__(self) -> str:
        proved = "optimal" if self.optimal else f"stopped early, none under {self.lower_bound:g}"
        return f"{super().__repr__()[:-1]}; cost {self.cost:g}, {proved})"
