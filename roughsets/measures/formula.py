"""A measure's formula, worked out in floats from the sizes of blocks and cells."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.measures.language import parse
from roughsets.measures.syntax import NUMBER, SUMS, Term
from roughsets.measures.vocabulary import FORMULAS, LOG2_E
from roughsets.partitions import Contingency, Tally

#: Adds up a formula in x over a family of `SUMS`; with no formula, the sizes themselves.
Adding = Callable[[str, Term | None], Any]

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda top, bottom: np.where(bottom == 0, np.nan, top / bottom),
    "**": lambda base, power: np.where(
        np.isnan(base + power) | ((base == 0) & (power < 0)), np.nan, base**power
    ),
    "log2": lambda number: np.where(number > 0, np.log2(number), np.nan),
    "abs": np.abs,
    "min": lambda *numbers: reduce(np.minimum, numbers),
    "max": lambda *numbers: reduce(np.maximum, numbers),
}


class Formula:
    """A formula in the attributes P. It depends only on the sizes of blocks, cells and classes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.term = parse(text, NUMBER, FORMULAS)
        for term in self.term.walk():
            is_other_set = term.sort != NUMBER and term.op not in ("P", "pos")
            if is_other_set or (term.op == "len" and term.parts[0].op == "P"):
                raise RoughSetsError(
                    f"A measure's formula speaks only of the blocks of P, and not of {term}."
                )

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Formula, (self.text,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.term == other.term

    def __hash__(self) -> int:
        return hash(self.term)

    @property
    def needs_decision(self) -> bool:
        """Whether it speaks of the classes."""
        return not self.term.ops.isdisjoint(["cells", "pure", "classes", "pos"])

    @property
    def ignores_pure_blocks(self) -> bool:
        """Whether its form shows that splitting a pure block leaves the value as it is."""
        drift = _drift(self.term)
        return drift is not None and not any(drift.values())

    def __call__(self, table: Contingency) -> float:
        """Measure a table of counts."""
        return float(self.value(table.total, adding_over(table, table.total)))

    def of_tallies(self, tallies: Sequence[Tally], n: int) -> list[float]:
        """Measure many attribute sets of one table of `n` objects at once."""
        if not tallies:
            return []
        flat = chain.from_iterable(chain.from_iterable(each.tally for each in tallies))
        rows = np.fromiter(flat, np.float64).reshape(-1, 4)
        owners = np.repeat(np.arange(len(tallies)), [len(each.tally) for each in tallies])

        def add(family: str, summand: Term | None) -> Any:
            if family == "classes":
                sizes, counts = np.array(tallies[0].classes, np.float64).T
                return (summands(summand, sizes, n) * counts).sum()
            counts = rows[:, 1 + SUMS.index(family)]
            occur = counts > 0  # the formula may be undefined at other sizes
            terms = summands(summand, rows[occur, 0], n) * counts[occur]
            return np.bincount(owners[occur], terms, len(tallies))

        values: list[float] = np.broadcast_to(self.value(n, add), len(tallies)).tolist()
        return values

    def value(self, n: int, add: Adding) -> Any:
        """Work out the formula from its sums, which may be arrays. It is nan where undefined."""

        def leaf(term: Term) -> Any:
            if term.op == "len":
                return add("pure", None)
            return np.float64(n) if term.op == "n" else add(term.op, term.parts[-1])

        with np.errstate(all="ignore"):
            return _floats(self.term, leaf)


def adding_over(table: Contingency, n: int) -> Adding:
    """Return the way to add up over the counts of some or all of `n` objects."""
    cells = table.counts.astype(float)
    families = {
        "blocks": table.block_sizes,
        "cells": cells,
        "pure": cells[cells == table.block_sizes[table.blocks]],
        "classes": table.class_sizes[table.class_sizes > 0],
    }
    return lambda family, summand: summands(summand, families[family], n).sum()


def summands(summand: Term | None, sizes: Array, n: int) -> Array:
    """Return a formula's value at each size, or else the sizes themselves."""
    if summand is None:
        return sizes
    with np.errstate(all="ignore"):
        values = _floats(summand, lambda name: sizes if name.op == "x" else np.float64(n))
    return np.broadcast_to(values, sizes.shape)


def _floats(term: Term, leaf: Callable[[Term], Any]) -> Any:
    if term.op == "number":
        return np.float64(term.value)
    if term == LOG2_E:
        return 1 / np.log(2)
    if term.op == "measure":
        return _floats(term.parts[1], leaf)
    if term.op in _OPERATIONS:
        return _OPERATIONS[term.op](*(_floats(part, leaf) for part in term.parts))
    return leaf(term)


def _drift(term: Term) -> Counter[tuple[Any, ...]] | None:
    """Say how a term moves when a pure block splits, which moves all three sums of a formula alike.

    Returns how often it gains the move of each formula, under each list of constant factors; or
    None where it does not move in proportion.
    """
    if term.op in ("blocks", "cells", "pure"):
        return Counter({(term.parts[1],): 1})
    if term.op == "measure":
        return _drift(term.parts[1])
    drifts = [_drift(part) for part in term.parts]
    known = [each for each in drifts if each is not None]
    if len(known) < len(drifts):
        return None
    if term.op in ("+", "-"):
        total, other = known
        (total.update if term.op == "+" else total.subtract)(other)
        return total
    if not any(any(each.values()) for each in known):
        return Counter()
    for moving, fixed in {"*": [(0, 1), (1, 0)], "/": [(0, 1)]}.get(term.op, []):
        if "P" not in term.parts[fixed].ops:
            factor = term.op, term.parts[fixed]
            return Counter({(*key, factor): count for key, count in known[moving].items()})
    return None
