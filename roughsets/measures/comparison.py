"""What some measures say of two attribute sets, and why they disagree."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any, cast

from roughsets._display import Grid, Section, Shown, jsonable, optional, printable, shown
from roughsets.measures.catalogue import chosen_measures, label_of
from roughsets.measures.exact import precise_log
from roughsets.measures.five import FIVE
from roughsets.measures.measure import Measure, measurable, positions_for
from roughsets.measures.measured import Measured, Uncertainty
from roughsets.measures.measuring import measure_each
from roughsets.measures.order import UNDEFINED, levels
from roughsets.measures.sums import ratios
from roughsets.schema import Names
from roughsets.tables import InformationSystem, Table


@dataclass(frozen=True, repr=False)
class Conflict:
    """The first of two `measures` strictly prefers `winner`, and the second `rival`."""

    measures: tuple[str, str]
    winner: Measured
    rival: Measured
    #: What sentences call the two sets.
    names: tuple[str, str] = field(compare=False)

    @property
    def labels(self) -> tuple[str, ...]:
        """What sentences call the two measures."""
        return tuple(map(label_of, self.measures))

    @cached_property
    def _condition(self) -> Any:
        if not set(self.measures) <= FIVE.keys():
            return None
        from roughsets.measures.conditions import CONDITIONS  # sympy is slow to import

        return next(each for each in CONDITIONS if (each.first, each.second) == self.measures)

    @property
    def condition(self) -> Any:
        """The sympy condition that holds exactly in such a conflict, with `winner` as Q1.

        It is None unless both measures are among the five.
        """
        return None if self._condition is None else self._condition.exactly

    @cached_property
    def values(self) -> dict[Any, Any]:
        """The value of each symbol of the conditions, as a rational that is good to 70 digits."""
        import sympy

        from roughsets.measures.conditions import SYMBOLS

        values: dict[Any, Any] = {}
        if self._condition is None:
            return values
        one = precise_log(2)
        for side, measured in enumerate(cast(list[Uncertainty], [self.winner, self.rival])):
            quantities = ratios(measured.sizes.sums(precise_log), one, lambda count: count or one)
            for name, (top, bottom) in quantities.items():
                if bottom:
                    values[SYMBOLS[name][side]] = sympy.Rational(Fraction(top, bottom))
        return values

    @cached_property
    def reason(self) -> str:
        """A sentence that explains the conflict in this table's numbers."""
        winner, rival = self.names
        if self._condition is None:
            first, second = (
                [each.by_name[name] for each in (self.winner, self.rival)] for name in self.measures
            )
            return (
                f"{self.labels[0]} prefers {winner} ({first[0]:.4g} against {first[1]:.4g}), but"
                f" {self.labels[1]} prefers {rival} ({second[1]:.4g} against {second[0]:.4g})."
            )
        figures = (_figure(float(each.xreplace(self.values))) for each in self._condition.figures)
        cause = self._condition.reason.format(*figures, Q1=winner, Q2=rival)
        return f"{cause}, so {self.labels[1]} prefers {rival}."

    def to_dict(self) -> dict[str, Any]:
        """Return the measures, what each prefers, the condition and the reason."""
        preferred = (list(each.attributes) for each in (self.winner, self.rival))
        return {
            "measures": list(self.measures),
            "prefers": dict(zip(self.measures, preferred, strict=True)),
            "condition": None if self.condition is None else str(self.condition),
            "reason": self.reason,
        }

    def __repr__(self) -> str:
        return printable(f"{' against '.join(self.labels)}: {self.reason}")


def called(first: Measured, second: Measured) -> tuple[str, str]:
    """Name two sets by their attributes."""
    one, other = (shown(",".join(each.attributes)) or "the empty set" for each in (first, second))
    return one, other


def _figure(value: float) -> str:
    return f"{value:,.2f}" if abs(value) >= 0.1 else f"{value:.2g}"


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    """The measures of the `first` and the `second` attribute set, and their verdicts."""

    first: Measured
    second: Measured
    #: What to call the two in sentences.
    names: tuple[str, str]
    measures: Mapping[str, Measure] = field(hash=False)

    @cached_property
    def prefers(self) -> dict[str, int | None]:
        """For each measure 1 or 2, 0 for a tie, or None where it is undefined on either."""
        return {name: self._verdict(name) for name in self.measures}

    def _verdict(self, name: str) -> int | None:
        one, other = levels([self.first, self.second], name, self.measures[name])
        if UNDEFINED in (one, other):
            return None
        if one == other:
            return 0
        return 1 if one > other else 2

    @cached_property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The pairs of measures of which each strictly prefers another set."""
        found = []
        for pair in combinations(self.measures, 2):
            verdicts = [self.prefers[name] for name in pair]
            if verdicts == [1, 2]:
                found.append(Conflict(pair, self.first, self.second, self.names))
            elif verdicts == [2, 1]:
                found.append(Conflict(pair, self.second, self.first, self.names[::-1]))
        return tuple(found)

    def _rows(self) -> list[tuple[str, float, float, int | None]]:
        return [
            (name, self.first.by_name[name], self.second.by_name[name], verdict)
            for name, verdict in self.prefers.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return both sets' measures, the verdicts and the conflicts."""
        return {
            "first": self.first.to_dict(),
            "second": self.second.to_dict(),
            "prefers": jsonable(self.prefers),
            "conflicts": [conflict.to_dict() for conflict in self.conflicts],
        }

    def to_pandas(self) -> Any:
        """Return a row for each measure."""
        columns = ["measure", "first", "second", "prefers"]
        return optional("pandas", "pandas").DataFrame(self._rows(), columns=columns)

    def _sections(self) -> Iterator[Section]:
        verdicts = {None: None, 0: "tie", 1: self.names[0], 2: self.names[1]}
        rows = [
            (label_of(name), one, other, verdicts[verdict])
            for name, one, other, verdict in self._rows()
        ]
        yield from (Grid(["measure", *self.names, "prefers"], rows), "")
        yield from map(repr, self.conflicts)
        if not self.conflicts:
            yield "No two measures conflict."


def compare(
    table: InformationSystem | Table,
    first: Names,
    second: Names,
    *,
    measures: Iterable[str | Measure] | None = None,
) -> Comparison:
    """Say which of two attribute sets each measure prefers, and explain conflicts.

    `measures` are by default the five. Two conflict when each strictly prefers another set. For
    the five, verdicts are exact: floats decide where their error bound allows, and else the
    exponents of primes do. Costs `uncertainty` for each set. sympy is imported only when a
    conflict's reason is read.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"a": list("xxy"), "b": list("xxx"), "d": list("ynn")})
    >>> result = compare(table, ["a"], ["b"])
    >>> result.prefers
    {'gamma': 1, 'gain': 1, 'gain_ratio': None, 's_loc': 2, 's_det': 0}
    >>> result.conflicts[1].reason
    'a gains 0.25 bits more, but its partition costs 0.92 bits more, so S^loc prefers b.'
    """
    named = chosen_measures(measures)
    table = measurable(table, list(named.values()), "compare")
    sets = [positions_for(named.values(), table, each) for each in (first, second)]
    one, other = measure_each(table, sets, named)
    return Comparison(one, other, called(one, other), named)
