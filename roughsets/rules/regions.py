"""Lower and upper approximations for new rows, by exact binomial tests on held-out ones."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Section

DEFER = -1  # in place of a class
NEVER = 2.0  # as a threshold on a probability
#: The chances that a class's lower and its upper approximation break their promises: 5% together.
LOWER_RISK, UPPER_RISK = 0.045, 0.005
#: The thresholds of a lower approximation are fixed beforehand. They lie between the probabilities
#: that whole points give, so that no database's rounding can matter.
_THRESHOLDS = 1 / (1 + np.exp(-np.arange(12.005, -6, -0.02)))


class Certificate(NamedTuple):
    """By class, the probabilities from which a row is in its lower and its upper approximation.

    A row can only be in the lower approximation of the class that is predicted for it.
    """

    level: float
    lower: tuple[float, ...]
    upper: tuple[float, ...]
    #: The number of held-out observations, and by class how many are in each approximation.
    n_rows: int
    n_lower: tuple[int, ...]
    n_upper: tuple[int, ...]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, chances: Array, leaders: Array, truth: Array, level: float) -> Self:
        """Find the widest lower and the narrowest upper approximations that pass their tests."""
        lower, upper = [], []
        for place, own in enumerate(chances.T):
            is_member, is_candidate = truth == place, leaders == place
            lower.append(_lower_threshold(own[is_candidate], is_member[is_candidate], level))
            upper.append(_upper_threshold(own[is_member], level))
        regions = cls(level, tuple(lower), tuple(upper), len(truth), (), ())
        flags = [regions.approximation(chances, leaders, place) for place in range(len(lower))]
        n_lower, n_upper = np.sum(flags, axis=2).T.tolist()
        return regions._replace(n_lower=tuple(n_lower), n_upper=tuple(n_upper))

    def decisions(self, chances: Array, leaders: Array) -> Array:
        """Return the class in whose lower approximation each row is, or `DEFER`."""
        is_sure = chances[np.arange(len(leaders)), leaders] >= np.array(self.lower)[leaders]
        places: Array = np.where(is_sure, leaders, DEFER)
        return places

    def approximation(self, chances: Array, leaders: Array, place: int) -> tuple[Array, Array]:
        """Flag the rows of a class's lower approximation, and those of its upper one."""
        lower = (leaders == place) & (chances[:, place] >= self.lower[place])
        return lower, lower | (chances[:, place] >= self.upper[place])

    def on_empty_regions(
        self, classes: Sequence[Any], leaders: Array, truth: Array
    ) -> Iterator[str]:
        """Say of each empty lower approximation what it would take."""
        for place, decision in enumerate(classes):
            if self.lower[place] < NEVER:
                continue
            n_given, least = int(np.count_nonzero(leaders == place)), fewest_rows(self.level)
            said = f"The lower approximation of {decision!r} is empty."
            if n_given < least:
                in_all = f", or about {least * len(truth) // n_given:,} in all" if n_given else ""
                yield (
                    f"{said} It takes at least {least:,} independent held-out rows that the rules"
                    f" give this class{in_all}, and there are {n_given:,}."
                )
            else:
                share = np.mean(truth[leaders == place] == place)
                yield (
                    f"{said} Of the {n_given:,} held-out rows that the rules give this class,"
                    f" {share:.1%} have it, and no part of them is shown to reach the level."
                    f" Even with no error, that takes {least:,} rows."
                )

    def legend(self, classes: Sequence[Any]) -> Iterator[Section]:
        """Say what is promised, and how large the regions are."""
        level = f"{100 * self.level:.4g}%"
        yield (
            f"With 95% confidence, at least {level} of a class's lower approximation is in the"
            f" class, and its upper approximation holds at least {level} of the class."
        )
        yield f"They hold these shares of the {self.n_rows:,} held-out observations:"
        shares = np.array([self.n_lower, self.n_upper]) / max(self.n_rows, 1)
        starts = ["" if each == NEVER else each for each in self.lower]
        header = ["class", "lower", "from probability", "upper", "also from"]
        yield Grid(
            header,
            zip(classes, shares[0].tolist(), starts, shares[1].tolist(), self.upper, strict=True),
        )


def fewest_rows(level: float) -> int:
    """Return how many rows it takes to show the level, if none of them is wrong."""
    return math.ceil(math.log(LOWER_RISK) / math.log(level))


def _tail(n_rows: int, most_wrong: int, level: float) -> Array:
    """Return the chances of at most 0, 1, ... wrong rows, if just the share `level` is right."""
    wrong = np.arange(1, most_wrong + 1)
    steps = np.log((n_rows + 1 - wrong) / wrong * (1 - level) / level)
    chances: Array = np.exp(n_rows * math.log(level) + np.append(0, steps.cumsum()))
    return chances.cumsum()


def _lower_threshold(chances: Array, is_right: Array, level: float) -> float:
    """Test ever larger regions until one fails [1]_, from each of two starting sizes.

    The starts share the risk, and a sequence that reaches the next start passes its part on [2]_.

    References
    ----------
    .. [1] A. N. Angelopoulos and others, Learn then Test, 2021.
    .. [2] B. L. Wiens, A Fixed Sequence Bonferroni Procedure for Testing Multiple Endpoints, 2003.
    """
    sizes, n_wrong = (
        np.sort(-each).searchsorted(-_THRESHOLDS, "right") for each in (chances, chances[~is_right])
    )
    # The rules' own probabilities say where a test has most power. In case they are too sure,
    # there is an earlier start, which can still take a few wrong rows.
    leads = (np.sort(chances)[::-1] - level).cumsum() / np.sqrt(np.arange(1, len(chances) + 1))
    best = int(leads.argmax()) + 1 if len(chances) else 0
    least = min(5 * fewest_rows(level) // 2, sizes[-1])
    wanted = np.clip([best // 3, best], least, sizes[-1])
    starts = sizes.searchsorted(wanted).tolist()
    threshold, risk = NEVER, 0.0
    for place in np.flatnonzero(np.diff(sizes, prepend=0)).tolist():
        risk += LOWER_RISK * starts.count(place) / len(starts)
        if risk and _tail(sizes.item(place), n_wrong.item(place), level)[-1] <= risk:
            threshold = _THRESHOLDS.item(place)
        else:
            risk = 0
    return threshold


def _upper_threshold(chances: Array, level: float) -> float:
    """Return a probability that the share `level` of a class reaches: Wilks's tolerance limit."""
    may_miss = int(_tail(len(chances), len(chances), level).searchsorted(UPPER_RISK, "right")) - 1
    return float(np.sort(chances)[may_miss] * (1 - 1e-9)) if may_miss >= 0 else 0.0
