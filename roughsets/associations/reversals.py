"""Comparisons that turn round within the strata of another column, as users get them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any, ClassVar, NamedTuple

from roughsets._display import PRINTED_ROWS, Grid, Rows, Section, Shown, jsonable, shown
from roughsets.associations.interest import Association
from roughsets.errors import counted

_MOST_VARIANCE = 1e3  # more would overflow the interval
_PRINTED_IN_FULL = 3


class Stratum(NamedTuple):
    """The objects with one `value` of the confounder. In `counts`, A is the pooled leader."""

    value: Any
    counts: Association

    @property
    def sizes(self) -> tuple[int, int]:
        """The objects of the leader and of the trailer."""
        return self.counts.f11 + self.counts.f10, self.counts.f01 + self.counts.f00

    @property
    def rates(self) -> tuple[float, float]:
        """The event's share under the leader and under the trailer; nan with no objects."""
        counts = self.counts
        return counts.confidence, Association(counts.f01, counts.f00, 0, 0).confidence

    @property
    def reversed(self) -> bool:
        """Whether the trailer is strictly ahead here."""
        return bool(self.counts.below_base_rate)

    def to_dict(self) -> dict[str, Any]:
        """Return the value, the sizes, the rates and the direction."""
        return {
            name: jsonable(getattr(self, name)) for name in ("value", "sizes", "rates", "reversed")
        }


@dataclass(frozen=True, repr=False)
class Reversal(Shown):
    """The `event` is commoner under `leader` than under `trailer`, but not within the `strata`."""

    confounder: str
    exposure: str
    leader: Any
    trailer: Any
    outcome: str
    event: Any
    strata: tuple[Stratum, ...]

    @cached_property
    def pooled(self) -> Stratum:
        """All strata together."""
        cells = zip(*(_cells(each.counts) for each in self.strata), strict=True)
        return Stratum("pooled", Association(*map(sum, cells)))

    @property
    def compared(self) -> int:
        """The number of strata that hold both the leader and the trailer."""
        return sum(all(each.sizes) for each in self.strata)

    @property
    def reversed(self) -> int:
        """The number of strata in which the trailer is strictly ahead."""
        return sum(each.reversed for each in self.strata)

    @property
    def full(self) -> bool:
        """Whether every stratum that holds both is reversed. Else the reversal is partial."""
        return self.reversed == self.compared

    @property
    def odds_ratio(self) -> float:
        """The Mantel–Haenszel odds ratio of the event, leader over trailer."""
        return self._mantel_haenszel[0]

    @property
    def interval(self) -> tuple[float, float]:
        """Its 95% interval, by Robins, Breslow and Greenland's variance; nan where it is 0."""
        return self.interval_among(1)

    def interval_among(self, tried: int) -> tuple[float, float]:
        """Return the same, widened by Bonferroni's correction for so many comparisons."""
        estimate, variance = self._mantel_haenszel
        z = -NormalDist().inv_cdf(0.025 / tried)
        factor = math.exp(z * math.sqrt(min(variance, _MOST_VARIANCE)))
        return estimate / factor, estimate * factor

    @cached_property
    def _mantel_haenszel(self) -> tuple[float, float]:
        """Return the common odds ratio [1]_ and the variance of its logarithm [2]_.

        No correction is added to empty cells. Where the ratio is 0, its variance is nan.

        References
        ----------
        .. [1] N. Mantel and W. Haenszel, Statistical Aspects of the Analysis of Data from
           Retrospective Studies of Disease, 1959.
        .. [2] J. Robins, N. Breslow and S. Greenland, Estimators of the Mantel-Haenszel Variance
           Consistent in Both Sparse Data and Large-Strata Limiting Models, 1986.
        """
        concordant = discordant = both_concordant = mixed = both_discordant = 0.0
        for a, b, c, d in (_cells(each.counts) for each in self.strata):
            n = a + b + c + d
            r, s = a * d / n, b * c / n
            p, q = (a + d) / n, (b + c) / n
            concordant += r
            discordant += s
            both_concordant += p * r
            mixed += p * s + q * r
            both_discordant += q * s
        if not concordant:
            return 0.0, math.nan
        variance = (
            both_concordant / concordant**2
            + mixed / (concordant * discordant)
            + both_discordant / discordant**2
        )
        return concordant / discordant, variance / 2

    @property
    def summary(self) -> str:
        """The finding in plain sentences."""
        ahead, behind = self.pooled.rates
        extent = "all" if self.full else f"{self.reversed:,} of"
        low, high = self.interval
        interval = "" if math.isnan(low) else f" (95%: {low:.2f} to {high:.2f})"
        return shown(
            f"{'Full' if self.full else 'Partial'} reversal by {self.confounder}. For"
            f" {self.outcome} = {self.event}, {self.exposure}: {self.leader} leads {self.trailer},"
            f" {ahead:.1%} to {behind:.1%}, yet trails in {extent}"
            f" {counted(self.compared, 'stratum', 'strata')}. The odds ratio is"
            f" {self.pooled.counts.odds_ratio:.2f} pooled, and {self.odds_ratio:.2f} by"
            f" Mantel–Haenszel{interval}."
        )

    def _record(self) -> dict[str, Any]:
        """Return all but the strata."""
        names = "confounder exposure leader trailer outcome event full reversed compared"
        return {
            **{name: getattr(self, name) for name in names.split()},
            "pooled_odds_ratio": self.pooled.counts.odds_ratio,
            "odds_ratio": self.odds_ratio,
            "interval": self.interval,
        }

    def to_dict(self) -> dict[str, Any]:
        """Return the finding, with the pooled rates and those of each stratum."""
        strata = [each.to_dict() for each in self.strata]
        return {**jsonable(self._record()), "pooled": self.pooled.to_dict(), "strata": strata}

    def _sections(self) -> Iterator[Section]:
        rows = []
        for each in (self.pooled, *self.strata[:PRINTED_ROWS]):
            value = "?" if each.value is None else str(each.value)
            leader, trailer = zip(each.rates, each.sizes, strict=True)
            rows.append((value, *leader, *trailer, "" if each is self.pooled else each.reversed))
        header = [self.confounder, str(self.leader), "of", str(self.trailer), "of", "reversed"]
        yield self.summary
        yield Grid(header, rows, len(self.strata) + 1)


def _cells(counts: Association) -> tuple[int, int, int, int]:
    return counts.f11, counts.f10, counts.f01, counts.f00


class Reversals(Rows[Reversal]):
    """Reversals, the full ones first, and then by the upper end of their intervals."""

    _HEADINGS: ClassVar = {
        "confounder": "confounder",
        "exposure": "exposure",
        "leader": "leader",
        "trailer": "trailer",
        "event": "event",
        "reversed": "reversed",
        "compared": "of",
        "pooled_odds_ratio": "pooled OR",
        "odds_ratio": "adjusted OR",
    }

    def __init__(self, reversals: Iterable[Reversal], notes: Iterable[str] = ()) -> None:
        def doubt(reversal: Reversal) -> tuple[bool, float]:
            high = reversal.interval[1]
            return not reversal.full, math.inf if math.isnan(high) else high

        super().__init__(sorted(reversals, key=doubt))
        self.notes = tuple(notes)

    def _record(self, item: Reversal) -> dict[str, Any]:
        return item._record()

    def to_dict(self) -> dict[str, Any]:
        """Return the reversals with their strata, and the notes."""
        return {"reversals": [each.to_dict() for each in self], "notes": list(self.notes)}

    def _sections(self) -> Iterator[Section]:
        for place, reversal in enumerate(self[:_PRINTED_IN_FULL]):
            if place:
                yield ""
            yield reversal
        if len(self) > _PRINTED_IN_FULL:
            yield ""
            yield self._grid(PRINTED_ROWS)
        if not self:
            yield "No reversal."
        yield from self.notes
