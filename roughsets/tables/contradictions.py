"""The objects that agree on their attributes and differ in the decision."""

from itertools import pairwise, starmap, takewhile
from typing import Any, ClassVar, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Rows, braced, joined
from roughsets.partitions import Blocks
from roughsets.schema import Column
from roughsets.tables.objects import ObjectSet, Universe

_PRINTED_DECISIONS = 5


class Contradiction(NamedTuple):
    """Objects that are indiscernible, and how many of them have each decision."""

    objects: ObjectSet
    decisions: dict[Any, int]


class Contradictions(Rows[Contradiction]):
    """The largest of the `total` blocks that hold several decisions."""

    _HEADINGS: ClassVar = {"labels": "objects", "split": "decisions"}

    def __init__(self, largest: list[Contradiction], total: int) -> None:
        super().__init__(largest)
        self.total = total

    def _record(self, item: Contradiction) -> dict[str, Any]:
        split = [f"{decision}: {count:,}" for decision, count in item.decisions.items()]
        return {
            "labels": item.objects.text,
            "split": braced(split[:_PRINTED_DECISIONS], len(split))[1:-1],
            "objects": len(item.objects),
            "decisions": item.decisions,
        }


def contradictions(
    universe: Universe, blocks: Blocks, decision: Column, most: int
) -> Contradictions:
    """Find the `most` largest impure blocks. Ties go to the earlier rows."""
    blocks = blocks.numbered()
    keys = _impure_by_size(blocks, decision)
    found = []
    for key in keys[:most]:
        mask = blocks.keys == key
        codes, counts = np.unique(decision.codes[mask], return_counts=True)
        split = dict(zip(decision.domain.values[codes].tolist(), counts.tolist(), strict=True))
        found.append(Contradiction(ObjectSet._where(universe, mask), split))
    return Contradictions(found, len(keys))


def _impure_by_size(blocks: Blocks, decision: Column) -> Array:
    impure = np.flatnonzero(~blocks.pure_rows(Blocks(decision.codes, decision.domain.arity)))
    sizes = blocks.take(impure).sizes()
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]


class ContradictingObjects(Rows[dict[str, Any]]):
    """A record for each decision in each of the `groups` of objects that contradict each other.

    It has the `group`, from 1 for the largest, the `decision`, the objects' `labels`, and for a
    table from a file their `places`: lines of text, or rows of a sheet, counted from 1.
    """

    _HEADINGS: ClassVar = {name: name for name in ("group", "decision", "labels", "places")}

    def __init__(self, universe: Universe, blocks: Blocks, decision: Column) -> None:
        blocks = blocks.numbered()
        keys = _impure_by_size(blocks, decision)
        group_of = np.zeros(blocks.bound, np.int64)
        group_of[keys] = np.arange(len(keys)) + 1
        cells = group_of[blocks.keys] * decision.domain.arity + decision.codes
        members = np.flatnonzero(group_of[blocks.keys])
        members = members[np.argsort(cells[members], kind="stable")]
        distinct, starts = np.unique(cells[members], return_index=True)
        groups, codes = np.divmod(distinct, decision.domain.arity)
        labels, places = list(universe.labels_at(members)), []
        if universe.places:
            places = universe.places.of(universe.rows_at(members)).tolist()
        parts = starmap(slice, pairwise([*starts.tolist(), len(members)]))
        found = zip(groups.tolist(), decision.domain.values[codes].tolist(), parts, strict=True)
        super().__init__(
            {"group": group, "decision": value, "labels": labels[part], "places": places[part]}
            for group, value, part in found
        )
        self.groups = len(keys)
        self._decision = decision.name
        self._naming = {}
        if universe.labels is not None or not universe.places:
            self._naming["labels"] = "rows, from 0" if universe.labels is None else "identifiers"
        if universe.places:
            self._naming["places"] = f"{universe.places.unit}s of the file"

    def _record(self, item: dict[str, Any]) -> dict[str, Any]:
        return item

    def _grid(self, most: int | None = None) -> Grid:
        """Return the first `most` groups (default: all), with as many objects of each decision."""
        rows = []
        for each in takewhile(lambda each: most is None or each["group"] <= most, self):
            count = len(each["labels"])
            more = " …" if most is not None and count > most else ""
            named = (joined(each[name][:most]) + more for name in self._naming)
            rows.append((each["group"], str(each["decision"]), count, *named))
        return Grid(["group", self._decision, "objects", *self._naming.values()], rows)
