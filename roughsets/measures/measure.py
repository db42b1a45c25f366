"""A measure of an attribute set: a name and a definition."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from inspect import signature
from typing import Any, Protocol, runtime_checkable

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.measures.formula import Formula
from roughsets.partitions import Contingency, Tally, tally
from roughsets.schema import Names
from roughsets.tables import DecisionTable, InformationSystem, Table, any_table, decision_table


@runtime_checkable
class Granulation(Protocol):
    """What a measure needs of a model, which gives each object a granule."""

    def counts(self, table: InformationSystem, attributes: Names | None = None) -> Array:
        """Return how much of each class lies in each object's granule."""

    def _counts_beside(
        self, table: InformationSystem, chosen: Sequence[int], candidates: Array
    ) -> Iterator[Array]:
        """Yield the same for each candidate in turn, beside the `chosen` attributes."""


@dataclass(frozen=True, repr=False)
class Measure:
    """A number for each attribute set, which `function` works out from its table of counts.

    The counts have a row for each block, in no particular order, and a column for each class; an
    `InformationSystem` gives one column. Return nan where the measure is undefined. Calling the
    measure on a table costs a few passes over the objects, and one call of `function`.

    In place of a function, give a formula in the attributes P, in the language of claims. It runs
    on the kernels of the five, takes any number of blocks on a lazy table, and can be named in
    the claims of `prove`.

    With a `model`, `function` gets ``model.counts`` instead, which has a row for each object, and
    then the column of each object's own class. A call costs what those counts do.

    Such a measure lacks two guarantees of the five. Its ties are those of floats: values tie when
    they agree to 12 digits, or within 1e-14. And no condition for its conflicts is proved.

    Parameters
    ----------
    name
        What results call it; by default, the function's name.
    model
        One such as ``Neighborhood(0.15)``. The measure then takes the attributes that it takes.
    greater_is_better
        False for a measure of which less is better, such as a conditional entropy.
    monotone
        True promises that no attribute can make the value worse. That is not checked.
        `all_reducts` and `shortest_reduct` need it, and it makes `core` quicker.
    sparse
        True hands `function` a `Contingency`, which holds only the cells that are not empty. The
        full array is limited to 2^27 cells.
    needs_decision
        True refuses an `InformationSystem`.

    Examples
    --------
    >>> import roughsets as rs
    >>> right = Measure(lambda counts: counts.max(axis=1).sum() / counts.sum(), name="right")
    >>> table = rs.DecisionTable({"cough": list("yyyn"), "fever": list("yynn"),
    ...                           "flu": list("yynn")})
    >>> right(table, ["cough"]), rs.find_reduct(table, kind=right)
    (0.75, Reduct(fever))
    >>> Measure("(cells(P, x**2) - blocks(P, x**2)) / n**2", name="liang")(table, ["cough"])
    -0.25
    >>> pure = Measure(lambda counts, classes: np.mean(counts.max(axis=1) == counts.sum(axis=1)),
    ...                model=rs.Neighborhood(0.15))
    >>> pure(rs.DecisionTable({"x": [0.0, 0.1, 0.5, 0.6, 1.0], "d": list("aaabb")}))
    0.6
    """

    function: Callable[..., float] | str
    name: str = ""
    _: KW_ONLY
    model: Granulation | None = None
    greater_is_better: bool = True
    monotone: bool = False
    sparse: bool = False
    needs_decision: bool = False

    def __post_init__(self) -> None:
        if self.model is not None:
            self._check_model()
        if isinstance(self.function, str):
            object.__setattr__(self, "function", Formula(self.function))
        if self.formula:
            object.__setattr__(self, "sparse", True)
            if self.formula.needs_decision:
                object.__setattr__(self, "needs_decision", True)
        if not callable(self.function):
            raise RoughSetsError(
                "A measure is made from a formula, or from a function of the blocks × classes"
                f" counts, not from {self.function!r:.60}."
            )
        self._check_arguments(self.function)
        if not isinstance(self.name, str):
            raise RoughSetsError(f"A measure's name is text, not {self.name!r:.60}.")
        if not self.name:
            own_name = getattr(self.function, "__name__", "")
            object.__setattr__(self, "name", own_name if own_name.isidentifier() else "measure")

    def _check_model(self) -> None:
        if isinstance(self.model, type) or not isinstance(self.model, Granulation):
            raise RoughSetsError(
                f"model= takes one such as Neighborhood(0.15), not {self.model!r:.60}."
            )
        if self.sparse or isinstance(self.function, str):
            raise RoughSetsError(
                "On a model's granules, a measure is a function of (counts, classes). A formula,"
                " and sparse=True, are for blocks. For a named one, see MEASURES[name].on(model)."
            )

    def _check_arguments(self, function: Callable[..., float]) -> None:
        arguments = ["counts"] if self.model is None else ["counts", "classes"]
        try:
            signature(function).bind(*arguments)
        except TypeError:
            raise RoughSetsError(
                "A measure's function takes (counts), or with model= (counts, classes). This one"
                f" takes {signature(function)}."
            ) from None
        except ValueError:  # a built-in function may not tell
            return

    def on(self, model: Granulation) -> "Measure":
        """Return the same function of another model's granules, such as those of another radius."""
        if self.model is None:
            raise RoughSetsError(f"The measure {self.name!r} is one of blocks, and takes no model.")
        return replace(self, model=model)

    @property
    def formula(self) -> Formula | None:
        """The formula that it was made from, if any."""
        return self.function if isinstance(self.function, Formula) else None

    def __call__(self, table: InformationSystem | Table, attributes: Names | None = None) -> float:
        """Measure `attributes` (default: all)."""
        table = measurable(table, [self], self.name)
        return self._at(table, positions_for([self], table, attributes))

    def _at(self, table: InformationSystem | Table, positions: Sequence[int]) -> float:
        """Measure the attributes at `positions`."""
        if self.model is not None:
            assert isinstance(table, InformationSystem)
            return self._of_granules(self.model.counts(table, table._names(positions)), table)
        if self.formula:
            return self.formula.of_tallies(tallies_of(table, [positions]), len(table))[0]
        return self._of(table._contingency(positions))

    def _of(self, counts: Contingency) -> float:
        """Measure a table of counts."""
        if self.model is not None:
            raise RoughSetsError(
                f"The measure {self.name!r} is one of a model's granules. This needs one of blocks."
            )
        return self._value(counts if self.sparse else counts.dense())

    def _of_granules(self, counts: Array, table: InformationSystem) -> float:
        """Measure the counts that its model gives for a table."""
        return self._value(counts, table._class_blocks.keys.astype(np.int64))

    def _value(self, *arguments: Any) -> float:
        assert callable(self.function)
        value = self.function(*arguments)
        if getattr(value, "shape", None) == ():
            value = value.item()  # type: ignore[attr-defined]
        if not isinstance(value, numbers.Real):
            raise RoughSetsError(
                f"The measure {self.name!r} must return one number, not {value!r:.60}."
            )
        return float(value)

    def __repr__(self) -> str:
        return f"Measure({self.name!r})"


def tallies_of(table: InformationSystem | Table, subsets: Sequence[Sequence[int]]) -> list[Tally]:
    """Tally each set of attributes. A table with no decision has one class."""
    if isinstance(table, DecisionTable) or not isinstance(table, InformationSystem):
        return table._tallies(subsets)
    partitions = map(table._blocks, subsets)
    return [Tally(tally(blocks, blocks), ((len(table), 1),)) for blocks in partitions]


def are_on_granules(measures: Iterable[Measure]) -> bool:
    """Say whether there are measures, and each has a model."""
    return {each.model is not None for each in measures} == {True}


def positions_for(
    measures: Iterable[Measure], table: InformationSystem | Table, attributes: Names | None = None
) -> Sequence[int]:
    """Find the attributes. Measures of blocks refuse continuous ones; a model speaks for itself."""
    return table._positions(attributes, any_type=are_on_granules(measures))


def measurable(
    table: object, measures: Sequence[Measure], needed_by: str
) -> InformationSystem | Table:
    """Return `table`, or raise because it is none, or lacks a decision that the measures need."""
    if isinstance(table, InformationSystem) and not any(each.needs_decision for each in measures):
        return table
    if any(each.model is not None for each in measures):
        return decision_table(table, needed_by)  # granules are counted in memory
    return any_table(table, needed_by)
