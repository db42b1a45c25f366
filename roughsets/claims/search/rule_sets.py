"""The quantities that claims speak of, for many rule sets at once."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.claims.language.arithmetic import Ball, Ratio, pick
from roughsets.measures import LogPolynomial, Sizes, Sums, ratios

#: Works out a formula in one kind of number, given the class of its constants and its variables.
Formula = Callable[[Any, Callable[[str, int], Any]], Any]


class RuleSets:
    """The exact sums of `count` rule sets: polynomials with an array for each coefficient."""

    def __init__(self, sums: Sums, count: int) -> None:
        self.count = count
        one = LogPolynomial([((), np.ones(count, np.int64))])
        self._ratios = ratios(
            sums, one, lambda n: LogPolynomial([((), np.maximum(n.terms[()], 1))])
        )
        self._balls: dict[str, Ball] = {}
        self._levels: dict[str, Array | None] = {}

    @classmethod
    def of(cls, each: Sequence[Sizes]) -> Self:
        """Gather rule sets from their sizes."""

        def gathered(polynomials: Sequence[LogPolynomial]) -> LogPolynomial:
            monomials = {()}.union(*(polynomial.terms for polynomial in polynomials))
            return LogPolynomial(
                (
                    monomial,
                    np.array([polynomial.terms.get(monomial, 0) for polynomial in polynomials]),
                )
                for monomial in monomials
            )

        all_sums = [sizes.sums(LogPolynomial.log) for sizes in each]
        return cls(Sums(*map(gathered, zip(*all_sums, strict=True))), len(each))

    def defined(self, name: str) -> Array:
        """Flag the rule sets on which the quantity is defined."""
        flags: Array = np.any(
            [count != 0 for count in self._ratios[name][1].terms.values()], axis=0
        )
        return flags

    def signs(self, formula: Formula, sides: tuple[Array, Array], care: Array) -> Array:
        """Return the exact sign of a formula on pairs of rule sets, wherever `care` is true.

        `sides` index the first and the second of each pair, and broadcast to the shape of `care`.
        """
        with np.errstate(all="ignore"):  # what is undefined or overflows is left unsettled
            ball = formula(Ball, lambda name, side: self._ball(name)[sides[side]])
            signs = np.empty(care.shape, np.int8)
            np.subtract(ball.middle > ball.radius, ball.middle < -ball.radius, signs, dtype=np.int8)
        unsettled = np.nonzero(care & (signs == 0))
        if len(unsettled[0]):
            indices = [np.broadcast_to(side, care.shape)[unsettled] for side in sides]
            exact = formula(Ratio, lambda name, side: self._ratio(name, indices[side]))
            signs[unsettled] = exact.signs(len(indices[0]))
        return signs

    def levels(self, name: str) -> Array | None:
        """Return small integers in the exact order of a quantity, unless floats misorder it."""
        if name not in self._levels:
            order = np.flatnonzero(self.defined(name))
            order = order[np.argsort(self._ball(name).middle[order])]
            steps = self.signs(
                lambda _, value: value(name, 0) - value(name, 1),
                (order[1:], order[:-1]),
                np.ones(len(order[1:]), np.bool_),
            )
            levels = np.zeros(self.count, np.min_scalar_type(self.count))
            levels[order[1:]] = steps.cumsum()
            self._levels[name] = levels if np.all(steps >= 0) else None
        return self._levels[name]

    def _ball(self, name: str) -> Ball:
        if name not in self._balls:
            with np.errstate(all="ignore"):
                top, bottom = map(Ball.enclosing, self._ratios[name])
                self._balls[name] = top / bottom
        return self._balls[name]

    def _ratio(self, name: str, index: Array) -> Ratio:
        return Ratio(*(pick(part, index) for part in self._ratios[name]))
