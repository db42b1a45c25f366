"""Many reducts from samples of the rows, and the attributes that they agree on."""

import numbers
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Rows, printable, shown
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, check_count
from roughsets.partitions import Blocks
from roughsets.reducts.finding import find_reduct
from roughsets.reducts.importance import gains_beyond_chance
from roughsets.tables import DecisionTable, ObjectSet, decision_table


@dataclass(frozen=True, repr=False)
class Bireduct:
    """Attributes that settle the decision among `objects`. None can go, and no object can join."""

    attributes: tuple[str, ...]
    objects: ObjectSet

    def __iter__(self) -> Iterator[str]:
        return iter(self.attributes)

    def __len__(self) -> int:
        return len(self.attributes)

    def __repr__(self) -> str:
        return printable(f"Bireduct({shown(self.attributes)}; {len(self.objects):,} objects)")


Member = TypeVar("Member", tuple[str, ...], Bireduct)


class Ensemble(Rows[tuple[str, float]], Generic[Member]):
    """Some `members`, and each attribute with its importance, the most important first."""

    _HEADINGS: ClassVar = {name: name for name in ("attribute", "importance", "frequency")}

    def __init__(self, members: Sequence[Member], table: DecisionTable, seed: int) -> None:
        self.members: tuple[Member, ...] = tuple(members)
        uses = Counter(name for member in members for name in member)
        #: For each attribute, the share of the members that hold it.
        self.frequency = {name: uses[name] / len(members) for name in table.conditions}
        gains = gains_beyond_chance(table, [table._positions(each) for each in members], seed)
        highest = gains.max(initial=0)
        shares = gains.clip(0) / highest if highest else np.zeros(len(gains))
        order = np.argsort(-gains, kind="stable")
        super().__init__(zip(table._names(order), shares[order].tolist(), strict=True))

    @property
    def importance(self) -> dict[str, float]:
        """What each attribute gains beyond chance beside the members' first ones; the best has 1.

        How often the members hold an attribute is a poor guide, since a reduct of noisy data needs
        noise to tell its rows apart. That share is in `frequency`.
        """
        return dict(self)

    def _record(self, item: tuple[str, float]) -> dict[str, Any]:
        name, importance = item
        return {"attribute": name, "importance": importance, "frequency": self.frequency[name]}

    def to_dict(self) -> dict[str, Any]:
        """Return the importances and each member's attributes."""
        return {**super().to_dict(), "members": [list(member) for member in self.members]}


def reduct_ensemble(
    table: DecisionTable, size: int = 100, sample: float = 0.5, *, seed: int = 0, **search: Any
) -> Ensemble[tuple[str, ...]]:
    """Find a reduct on each of `size` random samples, each of the share `sample` of the objects.

    `search` goes to `find_reduct`, and the cost is about two calls of it for each sample.

    The idea is that of dynamic reducts [1]_, but we judge attributes and not whole reducts.

    References
    ----------
    .. [1] J. Bazan, A. Skowron and P. Synak, Dynamic Reducts as a Tool for Extracting Laws from
       Decision Tables, 1994.

    Examples
    --------
    >>> table = DecisionTable({"noise": list("abababab"), "cause": list("aaaabbbb"),
    ...                        "effect": list("nnnnyyyy")})
    >>> reduct_ensemble(table, size=10, sample=0.75).importance
    {'cause': 1.0, 'noise': 0.0}
    """
    table = decision_table(table, "reduct_ensemble")

    def member(rows: Array) -> tuple[str, ...]:
        return find_reduct(table._from_parts(table._parts.take(np.sort(rows))), **search).attributes

    return Ensemble(_on_samples(member, table, size, sample, seed), table, seed)


def bireduct_ensemble(
    table: DecisionTable, size: int = 100, sample: float = 0.5, *, seed: int = 0
) -> Ensemble[Bireduct]:
    """Find `size` decision bireducts, each grown from the share `sample` of the objects.

    A bireduct pairs attributes with objects among which they settle the decision, so that no
    attribute can go and no object can join. The objects left out are its exceptions. Smaller
    samples give fewer attributes and more exceptions. Costs one `find_reduct` for each.

    The notion is that of [1]_, whose algorithm orders objects and attributes together at random.
    Ours takes a greedy reduct of a random sample, and then adds every object that fits.

    References
    ----------
    .. [1] D. Ślęzak and A. Janusz, Ensembles of Bireducts: Towards Robust Classification and
       Simple Representation, 2011.

    Examples
    --------
    >>> table = DecisionTable({"cause": list("aaabbb"), "effect": list("nnnyyn")})
    >>> bireduct_ensemble(table, size=1, sample=1).members[0].attributes
    ('cause',)
    """
    table = decision_table(table, "bireduct_ensemble")
    classes = table._class_blocks.keys
    finest = table._blocks(table._positions())

    def agreeing(blocks: Blocks, rows: Array) -> Array:
        """Return the rows that have the decision of the first of `rows` in their block."""
        first = blocks.take(rows).representatives()[blocks.keys[rows]]
        kept: Array = rows[classes[rows] == classes[rows[first]]]
        return kept

    def member(rows: Array) -> Bireduct:
        rows = np.sort(agreeing(finest, rows))
        attributes = find_reduct(table._from_parts(table._parts.take(rows))).attributes
        blocks = table._blocks(table._positions(attributes))
        cells = blocks.meet(table._class_blocks)
        # A block that the sample missed takes its commonest decision.
        commonest_first = np.argsort(-cells.sizes()[cells.keys], kind="stable")
        mask = np.zeros(len(table), np.bool_)
        mask[agreeing(blocks, np.concatenate([rows, commonest_first]))] = True
        return Bireduct(attributes, ObjectSet._where(table._universe, mask))

    return Ensemble(_on_samples(member, table, size, sample, seed), table, seed)


def _on_samples(
    member: Callable[[Array], Member], table: DecisionTable, size: int, sample: float, seed: int
) -> list[Member]:
    check_count("size", size, 1)
    check_count("seed", seed, 0)
    if not (isinstance(sample, numbers.Real) and 0 < sample <= 1):
        raise RoughSetsError(
            f"sample is a share of the objects, over 0 and at most 1, not {sample!r}."
        )
    rng = np.random.default_rng(seed)
    n_rows = max(1, round(sample * len(table)))
    members = []
    with progress("Searching samples", "samples", size) as advance:
        for _ in range(size):
            members.append(member(rng.permutation(len(table))[:n_rows]))
            advance(1)
    return members
