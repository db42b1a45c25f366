"""The rule set Q → d, whose uncertainty the measures judge."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from roughsets._display import Rows, jsonable
from roughsets.partitions import Blocks
from roughsets.schema import Column


class BlockRule(NamedTuple):
    """Of the `block_size` objects that meet `conditions`, `objects` have `decision`."""

    conditions: dict[str, Any]
    decision: Any
    objects: int
    block_size: int

    @property
    def deterministic(self) -> bool:
        """Whether the whole block has this decision."""
        return self.objects == self.block_size


class BlockRules(Rows[BlockRule]):
    """A rule for each block and decision class that meet, sorted by their values."""

    _HEADINGS: ClassVar = {
        "premise": "if",
        "decision": "then",
        "objects": "objects",
        "block_size": "of",
        "deterministic": "deterministic",
    }

    @property
    def deterministic(self) -> "BlockRules":
        """The rules of the pure blocks. They cover the positive region."""
        return BlockRules(rule for rule in self if rule.deterministic)

    def _record(self, item: BlockRule) -> dict[str, Any]:
        values = jsonable(item.conditions).items()
        terms = [f"{name} = {'?' if value is None else value}" for name, value in values]
        return {
            "premise": " and ".join(terms) or "always",
            **item._asdict(),
            "deterministic": item.deterministic,
        }


def block_rules(
    conditions: Sequence[Column], decision: Column, blocks: Blocks, classes: Blocks
) -> BlockRules:
    """Make the rules of `blocks`, which `conditions` induce."""
    columns = [*conditions, decision]
    cells = blocks.meet(classes).numbered()
    rows = cells.representatives()
    rows = rows[np.lexsort([column.codes[rows] for column in reversed(columns)])]
    values = zip(*(c.domain.decode(c.codes[rows]).tolist() for c in columns), strict=True)
    cell_sizes, block_sizes = (each.sizes()[each.keys[rows]].tolist() for each in (cells, blocks))
    names = [column.name for column in conditions]
    found = zip(values, cell_sizes, block_sizes, strict=True)
    return BlockRules(
        BlockRule(dict(zip(names, premise, strict=True)), outcome, objects, block_size)
        for (*premise, outcome), objects, block_size in found
    )
