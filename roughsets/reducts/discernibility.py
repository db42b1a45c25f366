"""Skowron's discernibility matrix and function, for tables small enough to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roughsets._display import Grid, Section, Shown, optional, printable
from roughsets.errors import RoughSetsError
from roughsets.reducts.kinds import AnyKind, classical
from roughsets.reducts.relabelling import PAIRS
from roughsets.tables import InformationSystem

_MOST_COMPARISONS = 20_000_000  # pairs of objects × attributes
_PRINTED_OBJECTS = 15


@dataclass(frozen=True, repr=False)
class DiscernibilityFunction:
    """A conjunction of `clauses`, each of which asks for one of its attributes.

    No clause contains another. Its prime implicants are the reducts.
    """

    clauses: tuple[tuple[str, ...], ...]

    def to_sympy(self) -> Any:
        """Return the function as a sympy expression, with a symbol for each attribute."""
        import sympy

        return sympy.And(*(sympy.Or(*map(sympy.Symbol, clause)) for clause in self.clauses))

    def to_dict(self) -> dict[str, Any]:
        """Return the clauses as lists of names."""
        return {"clauses": [list(clause) for clause in self.clauses]}

    def __repr__(self) -> str:
        parts = (f"({' ∨ '.join(each)})" if len(each) > 1 else each[0] for each in self.clauses)
        return printable(" ∧ ".join(parts) or "true")


@dataclass(frozen=True, repr=False)
class DiscernibilityMatrix(Shown):
    """``matrix[i, j]`` names the attributes that tell the rows apart, if that must be done."""

    table: InformationSystem
    #: The entries that are not empty, by row numbers i > j.
    entries: dict[tuple[int, int], tuple[str, ...]]

    def __getitem__(self, pair: tuple[int, int]) -> tuple[str, ...]:
        return self.entries.get((max(pair), min(pair)), ())

    @cached_property
    def _labels(self) -> dict[int, str]:
        universe = self.table._universe
        everyone = np.arange(len(self.table))
        labels = map(str, universe.labels_at(everyone))
        return dict(zip(universe.rows_at(everyone).tolist(), labels, strict=True))

    def to_dict(self) -> dict[str, Any]:
        """Return the entries that are not empty."""
        entries = self.entries.items()
        return {
            "entries": [{"rows": list(pair), "attributes": list(names)} for pair, names in entries]
        }

    def to_pandas(self) -> Any:
        """Return the whole square, with a tuple of names in each cell."""
        cells = [[self[i, j] for j in self._labels] for i in self._labels]
        labels = list(self._labels.values())
        return optional("pandas", "pandas").DataFrame(cells, index=labels, columns=labels)

    def _sections(self) -> Iterator[Section]:
        rows = list(self._labels)[:_PRINTED_OBJECTS]
        lines = (
            [self._labels[i], *(",".join(self[i, j]) if j < i else "" for j in rows[:-1])]
            for i in rows[1:]
        )
        yield Grid(["", *map(self._labels.__getitem__, rows[:-1])], lines, len(self.table) - 1)


def discernibility_matrix(table: InformationSystem, kind: AnyKind = None) -> DiscernibilityMatrix:
    """Return, for each pair of objects that a reduct must tell apart, the attributes that do.

    `kind` is a classical one of `find_reduct`; [1]_ has that of "pairs". Time and memory grow with
    the square of the objects, so over 20 million comparisons of a pair on an attribute are
    refused. No search here needs it.

    References
    ----------
    .. [1] A. Skowron and C. Rauszer, The Discernibility Matrices and Functions in Information
       Systems, 1992.

    Examples
    --------
    >>> discernibility_matrix(InformationSystem({"a": list("001"), "b": list("011")}))
       0    1
    1  b
    2  a,b  a
    """
    found, criterion = classical(table, kind, "discernibility_matrix")
    positions = table._positions()
    if len(table) ** 2 // 2 * max(len(positions), 10) > _MOST_COMPARISONS:
        raise RoughSetsError(
            f"The discernibility matrix of {len(table):,} objects and {len(positions):,} attributes"
            " is past the limit for a table to read. core, all_reducts and shortest_reduct do"
            " without it."
        )
    labels, decisions = criterion.unsettled.classes.keys, table._class_blocks.keys
    are_apart = np.tril(labels[:, None] != labels)
    if found == PAIRS and are_apart.any():  # whose labels also part objects of one class
        are_apart &= decisions[:, None] != decisions
    later, earlier = np.nonzero(are_apart)
    differs = (table._codes[:, later] != table._codes[:, earlier]).T
    patterns = [row.tobytes() for row in differs]
    names = {
        each: table._names(np.flatnonzero(np.frombuffer(each, np.bool_))) for each in set(patterns)
    }
    pairs = zip(*(table._universe.rows_at(each).tolist() for each in (later, earlier)), strict=True)
    return DiscernibilityMatrix(
        table, dict(zip(pairs, map(names.__getitem__, patterns), strict=True))
    )


def discernibility_function(
    table: InformationSystem, kind: AnyKind = None
) -> DiscernibilityFunction:
    """Return the conjunction of the matrix's entries, without those that contain another.

    Has the limit of `discernibility_matrix`, and compares each distinct entry with each clause.

    Examples
    --------
    >>> discernibility_function(InformationSystem({"a": list("001"), "b": list("011"),
    ...                                            "c": list("100")}))
    a ∧ (b ∨ c)
    """
    entries = set(discernibility_matrix(table, kind).entries.values())
    left = sorted(entries, key=lambda names: (len(names), table._positions(names)))
    holds = np.zeros((len(table.conditions), len(left)), np.bool_)
    for entry, names in enumerate(left):
        holds[table._positions(names), entry] = True
    absorbed = np.zeros(len(left), np.bool_)
    clauses = []
    for entry, names in enumerate(left):
        if not absorbed[entry]:
            clauses.append(names)
            absorbed |= holds[holds[:, entry]].all(axis=0)
    return DiscernibilityFunction(tuple(clauses))
