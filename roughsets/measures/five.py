"""The five measures that Li and Wang compared, and the entropies under them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from roughsets.measures.measure import Measure
from roughsets.measures.sums import Sizes
from roughsets.partitions import Contingency
from roughsets.tables import InformationSystem, Table, any_table


@dataclass(frozen=True, repr=False, kw_only=True)
class RatioMeasure(Measure):
    """One of `Sums.ratios`. Its order is decided exactly, and it needs only a tally of sizes."""

    symbol: str
    meaning: str

    def _at(self, table: InformationSystem | Table, positions: Sequence[int]) -> float:
        """Measure the attributes at `positions`, however many blocks they make on an engine."""
        (tally,) = any_table(table, self.name)._tallies([positions])
        return Sizes(*tally).values()[self.name]


def _value(name: str, counts: Contingency) -> float:
    return Sizes.of(counts).values()[name]


def _ratio(name: str, symbol: str, meaning: str, **traits: Any) -> dict[str, RatioMeasure]:
    measure = RatioMeasure(
        partial(_value, name),
        name,
        symbol=symbol,
        meaning=meaning,
        sparse=True,
        needs_decision=True,
        **traits,
    )
    return {name: measure}


#: Higher is less uncertain.
FIVE = (
    _ratio("gamma", "γ", "share of objects whose decision is certain", monotone=True)
    | _ratio("gain", "Gain", "bits that the attributes tell about the decision", monotone=True)
    | _ratio("gain_ratio", "GR", "Gain for each bit of H(Q)")
    | _ratio("s_loc", "S^loc", "1 − H^loc, scaled between H(d) and log n")
    | _ratio("s_det", "S^det", "1 − H^det, scaled between H(d) and log n")
)
ENTROPIES = (
    _ratio("entropy", "H(Q)", "bits to name an object's block")
    | _ratio("decision_entropy", "H(d)", "bits to name its decision")
    | _ratio("conditional_entropy", "H(d|Q)", "bits to name its decision, given its block")
    | _ratio("h_loc", "H^loc", "bits to name its rule")
    | _ratio("h_det", "H^det", "the same, where only deterministic rules count")
)
