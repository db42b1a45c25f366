"""What is claimed. The conditions come from the package, so what is proved is what runs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy
from sympy import And

from roughsets.measures.catalogue import label_of
from roughsets.measures.conditions import CONDITIONS, SYMBOLS, Condition

ASSUMED = "assumed"


class Statement(NamedTuple):
    """A `claim` for `prove`, and the `verdict` that it must get."""

    name: str
    given: str | None
    claim: str
    verdict: str = "proved"
    definitions: tuple[str, ...] = ()


class Outcome(NamedTuple):
    """Whether something was established, and how."""

    holds: bool
    how: str


def spelled(expression: Any) -> str:
    """Spell a sympy condition as a claim for `prove`."""
    return str(sympy.pycode(expression))


def readable(expression: Any) -> str:
    """Spell a condition for people."""
    if isinstance(expression, sympy.And | sympy.Or):
        joint = " and " if isinstance(expression, sympy.And) else " or "
        return joint.join(map(readable, expression.args))
    return str(expression)


def rises(measure: str) -> Any:
    """Return the condition that the measure strictly prefers Q1."""
    first, second = SYMBOLS[measure]
    return first > second


def falls(measure: str) -> Any:
    """Return the condition that the measure strictly prefers Q2."""
    first, second = SYMBOLS[measure]
    return first < second


def conflict(condition: Condition) -> Any:
    """Return the definition of the conflict, with Q1 as the first measure's choice."""
    return And(rises(condition.first), falls(condition.second))


def title(condition: Condition) -> str:
    """Name the pair of measures."""
    return f"{label_of(condition.first)}, {label_of(condition.second)}"


_GROWS = "Q <= P"
_TEXTBOOK = (
    Statement("Gain = H(d) − H(d|Q)", None, "gain1 == decision_entropy1 - conditional_entropy1"),
    Statement("GR H(Q) = Gain", None, "gain_ratio1 * entropy1 == gain1"),
    Statement("H^loc = H(Q) + H(d|Q)", None, "h_loc1 == entropy1 + conditional_entropy1"),
    Statement("H^det(d|Q) = H^det − H(Q)", None, "conditional_h_det1 == h_det1 - entropy1"),
    Statement("0 ≤ Gain ≤ H(Q)", None, "0 <= gain1 <= entropy1"),
    Statement("0 ≤ S^det ≤ S^loc ≤ 1", None, "0 <= s_det1 <= s_loc1 <= 1"),
    Statement("S^loc(∅) = 1", "entropy1 == 0", "s_loc1 == 1"),
    Statement("When Q grows, γ never falls", _GROWS, "gamma1 >= gamma2"),
    Statement("When Q grows, Gain never falls", _GROWS, "gain1 >= gain2"),
    Statement("When Q grows, S^loc never rises", _GROWS, "s_loc1 <= s_loc2"),
    Statement(
        "When Q grows and γ rises, Gain rises", f"{_GROWS} and gamma1 > gamma2", "gain1 > gain2"
    ),
)


def statements() -> Iterator[Statement]:
    """Yield what is known of the five measures, and the conditions for their ten conflicts."""
    yield from _TEXTBOOK
    either_way = conflict(CONDITIONS[0]) | And(falls("gamma"), rises("gain"))
    yield Statement("γ, Gain never conflict on nested sets", _GROWS, spelled(~either_way))
    for condition in CONDITIONS:
        name, exactly, given = title(condition), condition.exactly, spelled(conflict(condition))
        yield Statement(f"{name} conflict only if {readable(exactly)}", given, spelled(exactly))
        enough = spelled(And(rises(condition.first), exactly))
        yield Statement(f"{name} conflict if so", enough, spelled(falls(condition.second)))
        for necessary in condition.necessary:
            yield Statement(
                f"{name} conflict needs {readable(necessary)}", given, spelled(necessary)
            )
