"""What each interval holds: its classes, and for two classes its weight of evidence."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from roughsets._compiled import Array
from roughsets._display import PRINTED_ROWS, Grid, Rows, Section, jsonable
from roughsets.errors import RoughSetsError, unknown
from roughsets.schema import Domain
from roughsets.tables import DecisionTable, InformationSystem

if TYPE_CHECKING:
    from roughsets.discretization.cuts import Cuts

_MISSING = "missing"
_PRINTED_CLASSES = 8


@dataclass(frozen=True)
class IntervalSummary:
    """One interval, group or special code of an attribute, or its missing values."""

    attribute: str
    interval: str
    #: The objects of each class, or their weights, scaled to 1 on average.
    counts: dict[Any, float]
    #: The weight of evidence, and its part of the information value. Both take two classes.
    woe: float | None
    iv: float | None
    #: The objects of all classes, or of none.
    objects: float = 0

    @property
    def rates(self) -> dict[Any, float]:
        """The share of its objects that each class has."""
        size = self.objects or math.nan
        return {decision: count / size for decision, count in self.counts.items()}


class CutSummary(Rows[IntervalSummary]):
    """An `IntervalSummary` for each interval. `Cuts.summary` makes it, and has the definitions."""

    def __init__(
        self,
        rows: Iterable[IntervalSummary],
        cuts: "Cuts",
        classes: Sequence[Any],
        event: Any,
        psi: dict[str, float],
    ) -> None:
        super().__init__(rows)
        self.cuts = cuts
        self.classes = tuple(classes)
        #: The class that a positive weight favours; None unless there are two.
        self.event = event
        #: The population stability index of each attribute whose cuts were found on some rows.
        self.psi = psi

    @property
    def information_value(self) -> dict[str, float]:
        """Each attribute's information value. It is empty unless there are two classes."""
        totals: dict[str, float] = {}
        for row in self:
            if row.iv is not None:
                totals[row.attribute] = totals.get(row.attribute, 0.0) + row.iv
        return totals

    def weights(self) -> dict[str, list[float]]:
        """Return each attribute's weights of evidence by interval, and last that of a gap."""
        if self.event is None:
            raise RoughSetsError(
                f"Weights of evidence take two classes, and the table has {len(self.classes):,}."
            )
        weights = {name: [0.0] * (len(self.cuts.labels(name)) + 1) for name in self.cuts}
        places = dict.fromkeys(self.cuts, 0)
        for row in self:
            weights[row.attribute][places[row.attribute]] = row.woe or 0.0
            places[row.attribute] += 1
        return weights

    def to_sql(self, table: str | None = None, *, dialect: str | None = None) -> str:
        """Return a list for SELECT that puts its weight of evidence in place of each value."""
        return self.cuts.to_sql(table, outcomes=self.weights(), unknown=0.0, dialect=dialect)

    def _record(self, item: IntervalSummary) -> dict[str, Any]:
        return {
            "attribute": item.attribute,
            "interval": item.interval,
            "objects": item.objects,
            **{f"count {decision}": count for decision, count in item.counts.items()},
            **{f"rate {decision}": rate for decision, rate in item.rates.items()},
            **({} if self.event is None else {"woe": item.woe, "iv": item.iv}),
        }

    def _headings(self) -> dict[str, str]:
        first = ["attribute", "interval", "objects"]
        if self.event is None:
            rates = [f"rate {decision}" for decision in self.classes[:_PRINTED_CLASSES]]
            return {name: name for name in (*first, *rates)}
        names = *first, f"count {self.event}", f"rate {self.event}"
        return {**{name: name for name in names}, "woe": "WoE", "iv": "IV"}

    def to_dict(self) -> dict[str, Any]:
        """Return the rows, the event, and each attribute's information value and stability."""
        facts = {"event": self.event, "information_value": self.information_value, "psi": self.psi}
        return {**super().to_dict(), **jsonable(facts)}

    def to_text(self, most: int | None = None) -> str:
        """Return the first `most` intervals (default: all), and the information values."""
        return "\n".join(map(str, self._listing(most)))

    def _listing(self, most: int | None) -> Iterator[Section]:
        yield self._grid(most)
        has_moved = any(self.psi.values()) or not self.classes
        for heading, values in (
            ("IV", self.information_value),
            ("PSI", self.psi if has_moved else {}),
        ):
            if falling := sorted(values.items(), key=lambda item: -item[1]):
                yield from ("", Grid(["attribute", heading], falling[:most], len(falling)))

    def _sections(self) -> Iterator[Section]:
        return self._listing(PRINTED_ROWS)


def sizes_in(cuts: "Cuts", table: InformationSystem, name: str, weights: Array | None) -> Array:
    """Return the rows in each of an attribute's intervals, and last those with a gap."""
    column, n_labels = table.column(name), len(cuts.labels(name))
    if n_labels == 1 and not column.domain.has_missing:  # as most of a wide table's attributes are
        return np.array([len(table), 0])
    return np.bincount(cuts._cut(column).codes, _scaled(weights), n_labels + 1)


def _scaled(weights: Array | None) -> Array | None:
    if weights is None or not np.ptp(weights):
        return None
    relative: Array = weights / weights.max()
    return relative / float(relative.mean())


def summarize(cuts: "Cuts", table: InformationSystem, weights: Array, event: Any) -> CutSummary:
    """Count the table by the intervals of each attribute, and by its classes if it has any."""
    keys, present, classes = np.zeros(len(table), np.int64), np.zeros(1, np.int64), []
    if isinstance(table, DecisionTable):
        keys, present = table._class_blocks.keys, np.flatnonzero(table._class_blocks.sizes())
        classes = table._decision_column.domain.values[present].tolist()
    if len(classes) != 2:
        if event is not None:
            raise RoughSetsError(f"event= takes two classes, and the table has {len(classes):,}.")
    elif event is None:
        event = classes[1]
    else:
        event = classes[_place_of(event, table.column(str(table.decision)).domain, present)]
    rows, psi, scaled, width = [], {}, _scaled(weights), present[-1] + 1
    for name in cuts:
        labels = [*cuts.labels(name), _MISSING]
        cells = cuts._cut(table.column(name)).codes.astype(np.int64) * width + keys
        counts = np.bincount(cells, scaled, len(labels) * width).reshape(len(labels), -1)
        if name in cuts.sizes:
            terms = _weigh(counts.sum(axis=1), np.array(cuts.sizes[name]))
            psi[name] = round(sum(part for _, part in terms), 12)
        counts = counts[:, present] if counts[-1].any() else counts[:-1, present]
        evidence: Any = [(None, None)] * len(counts)
        if event is not None:
            place = classes.index(event)
            evidence = _weigh(counts[:, place], counts[:, 1 - place])
        for label, row, (woe, iv) in zip(labels, counts.tolist(), evidence, strict=False):
            by_class: dict[Any, float] = dict(zip(classes, row, strict=False))
            rows.append(IntervalSummary(name, label, by_class, woe, iv, sum(row)))
    return CutSummary(rows, cuts, classes, event, psi)


def _place_of(event: Any, domain: Domain, present: Array) -> int:
    if (code := domain.code_of(event)) is None or code not in present:
        raise unknown("decision class", event, domain.values[present].tolist())
    return int(present.searchsorted(code))


def _weigh(events: Array, others: Array) -> list[tuple[float, float]]:
    """Return each interval's weight of evidence and information value."""
    ours, theirs = events / events.sum(), others / others.sum()
    # Objects are added, split as the classes are, until the absent class has half of one. That
    # keeps the weight finite, and its sign right.
    added = np.where(events == 0, 0.5 / events.sum(), (others == 0) * 0.5 / others.sum())
    weights = np.log((ours + added) / (theirs + added))
    return list(zip(weights.tolist(), ((ours - theirs) * weights + 0.0).tolist(), strict=True))
