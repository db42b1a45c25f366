"""How a table was derived, so that whatever looked at its decisions can be done again.

Cross-validation and permutation tests are honest only if they take each such look again, on the
rows of a fold or on shuffled decisions.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from roughsets._compiled import Array
from roughsets.schema import checked_weights


class Learned(Protocol):
    """Cuts, or selected attributes."""

    def apply(self, table: Any) -> Any:
        """Return the table in these intervals, or with only these attributes."""


class RowWeights:
    """Weights by row of the input, so that a fold finds its own. A pickle drops them."""

    def __init__(self, rows: Array, weights: Array) -> None:
        self._rows, self._weights = rows, weights

    @classmethod
    def of(cls, table: Any, sample_weight: Any) -> "RowWeights | None":
        """Keep the weights of a table's objects, if there are any."""
        if sample_weight is None:
            return None
        return cls(_input_rows(table), checked_weights(sample_weight, len(table)).copy())

    def within(self, table: Any) -> Array:
        """Return those of another table's objects."""
        return self._weights.take(self._rows.searchsorted(_input_rows(table)), mode="clip")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


def _input_rows(table: Any) -> Array:
    rows: Array = table._universe.rows_at(np.arange(len(table)))
    return rows


class Step(NamedTuple):
    """A call that can be made again on another table."""

    learn: Callable[..., Any]
    options: Mapping[str, Any]
    #: What it makes, if it looks at the decisions for that: "the cuts" or "the selection".
    looks: str | None = None
    weights: RowWeights | None = None

    def __call__(self, table: Any) -> Any:
        if self.weights:
            return self.learn(table, sample_weight=self.weights.within(table), **self.options)
        return self.learn(table, **self.options)

    @classmethod
    def selecting(cls, find: Callable[..., Any], **options: Any) -> "Step":
        """Return the step of a search for attributes."""
        return cls(find, options, "the selection")

    @classmethod
    def fixed(cls, given: Learned) -> "Step":
        """Return a step that learns nothing."""
        return cls(_as_given, {"given": given})


def _as_given(table: Any, given: Learned) -> Learned:
    return given


class Kept(tuple[str, ...]):
    """Attributes that are kept by name."""

    def apply(self, table: Any) -> Any:
        """Keep them; or as many others, where an earlier selection was redone and lacks some."""
        has_all = set(self) <= set(table.conditions)
        return table.select(tuple(self) if has_all else table.conditions[: len(self)])


class Recipe(NamedTuple):
    """A table that was made from a frame or a file, and the `steps` that led from it to this."""

    origin: Any
    steps: tuple[Step, ...] = ()
    #: The places in `origin` of the objects that are left, unless all are.
    positions: Array | None = None

    @property
    def source(self) -> Any:
        """The objects that are left, as they were before any step."""
        if self.positions is None:
            return self.origin
        return self.origin._from_parts(self.origin._parts.take(self.positions))

    @property
    def looks(self) -> tuple[str, ...]:
        """What was made with a look at the decisions."""
        return tuple(dict.fromkeys(step.looks for step in self.steps if step.looks))

    def then(self, step: Step) -> "Recipe":
        """Add a step."""
        return self._replace(steps=(*self.steps, step))

    def take(self, positions: Array) -> "Recipe":
        """Keep some of the objects."""
        if self.positions is not None:
            positions = self.positions[positions]
        return self._replace(positions=positions)

    def learn(self, source: Any) -> tuple[Any, list[Learned]]:
        """Take the steps on a table like the source. Return the result, and what each learned."""
        table = source
        learned = []
        for step in self.steps:
            learned.append(step(source if step.learn is _selected_after else table))
            table = learned[-1].apply(table)
        return table, learned

    def redo(self, positions: Array) -> Any:
        """Learn from some objects alone, and return all objects as that derives them."""
        table = self.source
        _, learned = self.learn(self.take(positions).source)
        for each in learned:
            table = each.apply(table)
        return table

    def after_selecting(self, selected: Any, table: Any) -> "Recipe | None":
        """Add a selection that was made from another table, if it saw `table`'s decisions.

        A pickled one no longer has that table, and so is taken to have seen them.
        """
        step, (their_conditions, their_steps) = selected._step, selected._derivation
        theirs = Recipe(None, their_steps)
        if theirs.steps and theirs.steps[-1].options.get("select") is step:
            theirs = theirs._replace(steps=theirs.steps[:-1])  # the selection's own cuts follow it
        if not set(their_conditions) <= set(self.origin.conditions):
            return None
        if selected.table is not None and not share_decisions(selected.table, table):
            return None
        has_same_steps = list(map(id, theirs.steps)) == list(map(id, self.steps))
        if has_same_steps and their_conditions == self.origin.conditions:
            return self.then(step)
        names = Step.fixed(Kept(their_conditions))
        recipe = Recipe(None, (names, *theirs.steps))
        return self.then(Step(_selected_after, {"recipe": recipe, "step": step}, step.looks))


def _selected_after(source: Any, recipe: Recipe, step: Step) -> Learned:
    """Select as it was done on another table, such as the discretized form of this one."""
    return Kept(step(recipe.learn(source)[0]))


def share_decisions(one: Any, other: Any) -> bool:
    """Say whether two tables have objects in common, with the same decisions."""
    if one.decision is None or one.decision != other.decision:
        return False
    my_rows, their_rows = _input_rows(one), _input_rows(other)
    _, mine, theirs = np.intersect1d(my_rows, their_rows, return_indices=True)
    decisions = one._parts.decision.texts("")[mine], other._parts.decision.texts("")[theirs]
    return len(mine) > 0 and np.array_equal(*decisions)
