"""The lemmas under every proof: derived with sympy where they can be, and otherwise assumed."""

from collections.abc import Callable, Iterator
from typing import Any

import sympy
from sympy import log

from proofs.statements import ASSUMED, Outcome
from roughsets.claims.provers.lemmas import LEMMAS

x, y, X, Y = sympy.symbols("x y X Y", positive=True)


def is_convex(f: Any) -> bool:
    """Say whether the second derivative is positive."""
    return bool(sympy.diff(f, x, 2).is_positive)


def is_superadditive(f: Any) -> bool:
    """Say whether f(x + y) − f(x) − f(y) is positive, as x and y times the rises of f(x) / x."""
    h = sympy.Function("h")
    rise = (x + y) * h(x + y) - x * h(x) - y * h(y)
    in_parts = x * (h(x + y) - h(x)) + y * (h(x + y) - h(y))
    return sympy.expand(rise - in_parts) == 0 and bool(sympy.diff(f / x, x).is_positive)


def _gini_falls() -> bool:
    loss = x**2 / X + y**2 / Y - (x + y) ** 2 / (X + Y)
    return bool(sympy.cancel(loss - (x * Y - y * X) ** 2 / (X * Y * (X + Y))) == 0)


#: The lemmas that come down to one inequality, with its derivation.
_DERIVED: dict[str, Callable[[], bool]] = {
    "logarithms": lambda: bool(sympy.diff(log(x), x).is_positive),
    "strict merging": lambda: is_superadditive(x * log(x)),
    "Gini": _gini_falls,
}


def lemmas() -> Iterator[tuple[str, Outcome]]:
    """Yield what sympy derives of x log x, and then each lemma."""
    yield "x log x is strictly convex", Outcome(is_convex(x * log(x)), "derived by sympy")
    yield "x log x is superadditive", Outcome(is_superadditive(x * log(x)), "derived by sympy")
    for lemma in LEMMAS:
        name = f"{lemma.name}, {lemma.statement}"
        if lemma.name in _DERIVED:
            yield name, Outcome(_DERIVED[lemma.name](), f"derived by sympy. {lemma.reason}")
        else:
            yield name, Outcome(True, f"{ASSUMED}. {lemma.reason}")
