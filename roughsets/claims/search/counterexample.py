"""A counterexample as users get it: a real table, on which the package's own functions agree."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np

from roughsets._display import PRINTED_ROWS, Grid, Section, Shown, braced, jsonable
from roughsets.claims.language.cases import Case, Labels, Profile, as_bits, members
from roughsets.claims.language.claim import Claim
from roughsets.claims.language.evaluation import FAILS, judge_of, value_of
from roughsets.claims.language.scalars import as_float
from roughsets.errors import counted
from roughsets.measures import (
    COMPARISONS,
    ENTROPIES,
    MEASURES,
    NUMBER,
    OBJECTS,
    STATEMENT,
    Term,
    Uncertainties,
    uncertainty,
)
from roughsets.reducts import KINDS, core
from roughsets.tables import DecisionTable, ObjectSet

_NAMES = ascii_lowercase.replace("d", "")


@dataclass(frozen=True, repr=False)
class Counterexample(Shown):
    """A `table` on which the premise holds and the claim fails.

    `sets` maps P, Q and R to names of attributes, and X, Y and Z to an `ObjectSet` each. `values`
    has the value of both sides of each comparison. `write_table` saves the table.
    """

    table: DecisionTable
    sets: Mapping[str, Any] = field(hash=False)
    values: Mapping[str, Any] = field(hash=False)
    #: Whether the claim calls P and Q by the numbers 1 and 2.
    is_numbered: bool = False

    @property
    def first(self) -> tuple[str, ...]:
        """The attributes of P, which is Q1."""
        return tuple(self.sets.get("P", ()))

    @property
    def second(self) -> tuple[str, ...]:
        """The attributes of Q, which is Q2."""
        return tuple(self.sets.get("Q", ()))

    @property
    def measured(self) -> Uncertainties:
        """The measures of `first` and of `second`."""
        return Uncertainties(uncertainty(self.table, each) for each in (self.first, self.second))

    def to_dict(self) -> dict[str, Any]:
        """Return the table's columns, the sets, the values and the measures."""

        def plain(named: Mapping[str, Any]) -> dict[str, Any]:
            return {
                name: list(each) if isinstance(each, ObjectSet) else jsonable(each)
                for name, each in named.items()
            }

        return {
            "table": {column.name: column.decoded().tolist() for column in self.table.columns()},
            "sets": plain(self.sets),
            "values": plain(self.values),
            "first": list(self.first),
            "second": list(self.second),
            "measures": self.measured.to_dict()["rows"],
        }

    def _sections(self) -> Iterator[Section]:
        called = {"P": "Q1", "Q": "Q2"} if self.is_numbered else {}
        sets = (f"{called.get(name, name)} = {_text(each)}" for name, each in self.sets.items())
        heading = f"Counterexample on {counted(len(self.table), 'object')}"
        yield ", ".join(filter(None, [heading, " and ".join(sets)])) + ":"
        columns = self.table.columns()
        rows = list(zip(range(PRINTED_ROWS), *(each.texts("?") for each in columns), strict=False))
        yield Grid(["", *(each.name for each in columns)], rows, len(self.table))
        if self.is_numbered:
            yield from ("", self.measured)
        if self.values:
            yield ""
            yield Grid([], ([term, _text(value)] for term, value in self.values.items()))


def _text(value: Any) -> Any:
    if isinstance(value, ObjectSet):
        return value.text
    return braced(value, len(value)) if isinstance(value, tuple) else value


def table_of(case: Case) -> DecisionTable:
    """Return the case's table, with the conditions a, b, c, e, ... and the decision d."""
    columns = dict(zip(_NAMES, map(_spelled, case.columns), strict=False))
    return DecisionTable(columns | {"d": _spelled(case.decision)}, "d", symbolic="all")


def _spelled(labels: Labels) -> list[str] | list[int]:
    """Letters read back as symbols, unless nearly all differ and pass for identifiers."""
    if len(labels) >= 5 and 10 * len(set(labels)) >= 9 * len(labels):
        return [101 + label for label in labels]
    return [ascii_uppercase[label % 26] + str(label // 26 or "") for label in labels]


def confirmed(claim: Claim, case: Case) -> Counterexample:
    """Judge the case again by the functions that users call, and return it in their terms."""
    real = _RealCase(*case)
    if judge_of(claim)(real) != FAILS or not all(map(real.agrees_on, claim.whole.walk())):
        raise RuntimeError(f"The search and the package disagree, which is a fault, on {case}.")
    values = {str(term): real.shown(term) for term in _sides(claim.whole)}
    sets = {
        name: real.names(bits) if name in "PQR" else real.objects(bits)
        for name, bits in sorted(case.sets.items())
    }
    if claim.is_numbered:
        values = {text.replace("(P)", "1").replace("(Q)", "2"): v for text, v in values.items()}
    return Counterexample(real.table, sets, values, claim.is_numbered)


def _sides(term: Term) -> Iterator[Term]:
    if term.op in ("and", "or", "not", *COMPARISONS):
        for part in term.parts:
            yield from _sides(part)
    elif term.op not in ("number", *"PQRXYZ"):
        yield term


class _RealCase(Case):
    """A case that asks a `DecisionTable`."""

    @cached_property
    def table(self) -> DecisionTable:
        return table_of(self)

    def names(self, attributes: int) -> tuple[str, ...]:
        return self.table.names(members(attributes))

    def objects(self, bits: int) -> ObjectSet:
        return self.table.universe.subset(members(bits))

    def blocks(self, attributes: int) -> tuple[int, ...]:
        return tuple(map(as_bits, self.table.indiscernibility(self.names(attributes))))

    def profile(self, attributes: int) -> Profile:
        counts = self.table.contingency(members(attributes))
        cells = (counts.counts[counts.blocks == block] for block in range(counts.n_blocks))
        return tuple(sorted(tuple(np.sort(each).tolist()) for each in cells))

    def lower(self, objects: int, attributes: int) -> int:
        return as_bits(self.table.approximate(self.objects(objects), self.names(attributes)).lower)

    def positive(self, attributes: int) -> int:
        return as_bits(self.table.positive_region(self.names(attributes)))

    def keeps(self, attributes: int, kind: str) -> bool:
        return KINDS[kind].criterion(self.table).is_met_by(members(attributes))

    def core(self, kind: str) -> int:
        return as_bits(map(self.table.position, core(self.table, kind)))

    def agrees_on(self, term: Term) -> bool:
        """Say whether a named measure has the value that the package gives it."""
        measure = {**MEASURES, **ENTROPIES}.get(term.value) if term.op == "measure" else None
        if measure is None:
            return True
        value = measure(self.table, self.names(value_of(term.parts[0], self)))
        return math.isclose(value, as_float(value_of(term, self)), rel_tol=1e-9, abs_tol=1e-9)

    def shown(self, term: Term) -> Any:
        value = value_of(term, self)
        if term.sort == STATEMENT:
            return value
        if term.sort == NUMBER:
            number = as_float(value)
            return int(number) if value == number and number.is_integer() else number
        return self.objects(value) if term.sort == OBJECTS else self.names(value)
