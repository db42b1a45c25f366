"""A counterexample as users get it: a real table, on which the package's own functions agree."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np

from roughsets._display import PRINTED_ROWS, Grid, Section, Shown, braced, jsonable, shown
from roughsets.claims.language.cases import Case, Labels, Profile, as_bits, members
from roughsets.claims.language.claim import Claim, is_classical
from roughsets.claims.language.evaluation import FAILS, Bound, judge_of, listed, value_of
from roughsets.claims.language.scalars import as_float
from roughsets.claims.language.terms import ATTRIBUTE, FAMILY, IMAGE, SETS, STRUCTURES
from roughsets.errors import counted
from roughsets.measures import (
    ATTRIBUTES,
    COMPARISONS,
    ENTROPIES,
    MEASURES,
    NUMBER,
    OBJECTS,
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

    `sets` maps P, Q and R to names of attributes, and X, Y and Z to an `ObjectSet` each. A covering
    is a list of those, and a threshold a `Fraction`. A relation, a fuzzy set and a fuzzy relation
    are dicts by object, and "value" and "known" dicts by attribute. `values` has the value of both
    sides of each comparison. `write_table` saves the table.
    """

    table: DecisionTable
    sets: Mapping[str, Any] = field(hash=False)
    values: Mapping[str, Any] = field(hash=False)
    #: Whether the claim calls P and Q by the numbers 1 and 2.
    is_numbered: bool = False
    #: Whether the claim speaks of attributes or classes. If not, the table only lists the objects.
    has_table: bool = True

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
        return {
            "table": {
                column.name: jsonable(column.decoded().tolist()) for column in self.table._columns()
            },
            "sets": _plain(dict(self.sets)),
            "values": _plain(dict(self.values)),
            "first": list(self.first),
            "second": list(self.second),
            "measures": [] if "value" in self.sets else self.measured.to_dict()["rows"],
        }

    def _sections(self) -> Iterator[Section]:
        called = {"P": "Q1", "Q": "Q2"} if self.is_numbered else {}
        short = {
            name: each for name, each in self.sets.items() if not isinstance(each, dict | list)
        }
        sets = (f"{called.get(name, name)} = {_text(each)}" for name, each in short.items())
        heading = f"Counterexample on {counted(len(self.table), 'object')}"
        yield ", ".join(filter(None, [heading, " and ".join(sets)])) + ":"
        if self.has_table:
            yield self._grid()
        for name, each in self.sets.items():
            if name in ("S", "T"):
                yield ", ".join(f"{name}({x}) = {_text(image)}" for x, image in each.items())
            elif name in ("F", "G"):
                rows = ([x, *map(str, row.values())] for x, row in each.items())
                yield Grid([name, *map(str, each)], rows)
            elif name in ("K", "L", "A", "B"):
                yield f"{name} = {_text(each)}"
        if self.is_numbered:
            yield from ("", self.measured)
        if self.values:
            yield ""
            yield Grid([], ([term, _text(value)] for term, value in self.values.items()))

    def _grid(self) -> Grid:
        """Show the table with exact cells. A gap shows the value it hides, unless that is 0."""
        columns = {each.name: list(each.texts("?")) for each in self.table._columns()}
        for name, cells in self.sets.get("value", {}).items():
            known = self.sets.get("known", {}).get(name, [True] * len(cells))
            texts = zip(cells, known, strict=True)
            columns[name] = [
                str(v) if is_known else f"? ({v})" if v else "?" for v, is_known in texts
            ]
        rows = list(zip(range(PRINTED_ROWS), *columns.values(), strict=False))
        return Grid(["", *columns], rows, len(self.table))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | ObjectSet) else jsonable(value)


def _text(value: Any) -> Any:
    if isinstance(value, ObjectSet):
        return value.text
    if isinstance(value, dict):
        value = [f"{x}: {shown(_text(each))}" for x, each in value.items()]
    return braced(list(map(_text, value)), len(value)) if isinstance(value, tuple | list) else value


def table_of(case: Case) -> DecisionTable:
    """Return the case's table, with the conditions a, b, c, e, ... and the decision d."""
    sets = case.sets
    columns: Sequence[Sequence[Any]] = sets.get("scale") or list(map(_spelled, case.columns))
    if "value" in sets:
        columns = [list(map(float, each)) for each in sets["value"]]
    if "known" in sets:
        cells = map(zip, columns, sets["known"])
        columns = [[cell if is_known else None for cell, is_known in each] for each in cells]
    named = dict(zip(_NAMES, map(list, columns), strict=False))
    decision = list(sets.get("rank") or _spelled(case.decision))
    if "value" in sets:
        return DecisionTable(named | {"d": decision}, "d", continuous=list(named), symbolic=["d"])
    return DecisionTable(named | {"d": decision}, "d", symbolic="all")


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
    is_exact = not is_classical(claim.whole)
    values = {
        label: real.shown(term.sort, value_of(term, real, bound), is_exact)
        for label, term, bound in _sides(claim.whole, real, {}, "")
    }
    sorts = {name: term.sort for name, term in (SETS | STRUCTURES).items()}
    sets = {
        name: real.shown(sorts[name], case.sets[name], True) for name in sorts if name in case.sets
    }
    for name in case.sets.keys() & {"known", "value"}:
        sets[name] = dict(zip(_NAMES, case.sets[name], strict=False))
    if claim.is_numbered:
        values = {text.replace("(P)", "1").replace("(Q)", "2"): v for text, v in values.items()}
    has_table = not is_exact or any(
        t.sort == ATTRIBUTES or t.op in ("D", "classes") for t in claim.whole.walk()
    )
    return Counterexample(table_of(case), sets, values, claim.is_numbered, has_table)


def _sides(term: Term, case: Case, bound: Bound, place: str) -> Iterator[tuple[str, Term, Bound]]:
    """Yield what is compared. Of a claim about all members, look at the first at which it fails."""
    if term.op == "all" and not value_of(term, case, bound):
        own, domain, body = term.parts
        members = listed(value_of(domain, case, bound))
        first = next(m for m in members if not value_of(body, case, {**bound, own.value: m}))
        name = _NAMES[first] if own.sort == ATTRIBUTE else first
        name = braced(listed(first), 0) if own.sort == OBJECTS else name
        place += f"{' and' if place else ', where'} {own} = {name}"
        yield from _sides(body, case, {**bound, own.value: first}, place)
    elif term.op in ("and", "or", "not", *COMPARISONS):
        for part in term.parts:
            yield from _sides(part, case, bound, place)
    elif term.op not in ("number", "variable", *"PQRXYZ", *STRUCTURES):
        yield f"{term}{place if term.free else ''}", term, bound


class _RealCase(Case):
    """A case that asks a `DecisionTable`."""

    @cached_property
    def table(self) -> DecisionTable:
        return table_of(Case(self.columns, self.decision, {}))

    def names(self, attributes: int) -> tuple[str, ...]:
        return self.table._names(members(attributes))

    def objects(self, bits: int) -> ObjectSet:
        return self.table._universe.subset(members(bits))

    def blocks(self, attributes: int) -> tuple[int, ...]:
        return tuple(map(as_bits, self.table.indiscernibility(self.names(attributes))))

    def profile(self, attributes: int) -> Profile:
        counts = self.table._contingency(members(attributes))
        cells = (counts.counts[counts.blocks == block] for block in range(counts.n_blocks))
        return tuple(sorted(tuple(np.sort(each).tolist()) for each in cells))

    def lower(self, objects: int, attributes: int) -> int:
        return as_bits(self.table.approximate(self.objects(objects), self.names(attributes)).lower)

    def positive(self, attributes: int) -> int:
        return as_bits(self.table.positive_region(self.names(attributes)))

    def keeps(self, attributes: int, kind: str) -> bool:
        return KINDS[kind]._criterion(self.table).is_met_by(members(attributes))

    def core(self, kind: str) -> int:
        return as_bits(map(self.table._position, core(self.table, kind)))

    def agrees_on(self, term: Term) -> bool:
        """Say whether a named measure has the value that the package gives it."""
        measure = {**MEASURES, **ENTROPIES}.get(term.value) if term.op == "measure" else None
        if measure is None or not is_classical(term):
            return True
        value = measure(self.table, self.names(value_of(term.parts[0], self)))
        return math.isclose(value, as_float(value_of(term, self)), rel_tol=1e-9, abs_tol=1e-9)

    def shown(self, sort: str, value: Any, is_exact: bool) -> Any:
        """Return a value as users get it."""
        if sort in IMAGE:
            return {x: self.shown(IMAGE[sort], each, is_exact) for x, each in enumerate(value)}
        if sort == FAMILY:
            return [self.objects(each) for each in sorted(value, key=members)]
        if sort == NUMBER and not (is_exact and isinstance(value, Fraction)):
            number = as_float(value)
            return int(number) if value == number and number.is_integer() else number
        if sort in (OBJECTS, ATTRIBUTES):
            return self.objects(value) if sort == OBJECTS else self.names(value)
        return value
