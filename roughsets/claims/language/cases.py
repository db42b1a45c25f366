"""A case of a claim: a table in plain tuples, and a choice of the sets that the claim names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

Labels = tuple[int, ...]
#: The sizes of each block's cells.
Profile = tuple[tuple[int, ...], ...]


class Case(NamedTuple):
    """A label for each object in each column, and in `sets` the value of each letter.

    A set has a bit for each of its members, a family is a frozenset of those, and a mapping is a
    tuple. "value" and "known" have a tuple for each attribute.
    """

    columns: tuple[Labels, ...]
    decision: Labels
    sets: Mapping[str, Any]

    def chosen(self, attributes: int) -> tuple[Labels, ...]:
        """Return the columns of a set of attributes."""
        return _chosen(self.columns, attributes)

    def blocks(self, attributes: int) -> tuple[int, ...]:
        """Return the blocks of a set of attributes."""
        return _blocks(self.chosen(attributes), len(self.decision))

    def granules(self, attributes: int) -> tuple[int, ...]:
        """Return each object's block."""
        blocks = {x: block for block in self.blocks(attributes) for x in members(block)}
        return tuple(blocks[x] for x in range(len(blocks)))

    def profile(self, attributes: int) -> Profile:
        """Return all that any measure of the attributes depends on, but for the classes' sizes."""
        return _profile(self.chosen(attributes), self.decision)

    def lower(self, objects: int, attributes: int) -> int:
        """Return the union of the blocks within a set of objects."""
        return sum(block for block in self.blocks(attributes) if block & objects == block)

    def positive(self, attributes: int) -> int:
        """Return the positive region."""
        return _positive(self.chosen(attributes), self.decision)

    def keeps(self, attributes: int, kind: str) -> bool:
        """Say whether the attributes tell apart all that this kind of reduct must."""
        labels = _kind_labels(self.columns, self.decision, kind)
        return _positive(self.chosen(attributes), labels).bit_count() == len(labels)

    def core(self, kind: str) -> int:
        """Return the attributes without which the others do not keep the kind."""
        everything = 2 ** len(self.columns) - 1
        needed = (j for j in members(everything) if not self.keeps(everything ^ 1 << j, kind))
        return as_bits(needed)


def members(bits: int) -> list[int]:
    """Return the positions in a set."""
    return [position for position in range(bits.bit_length()) if bits >> position & 1]


def as_bits(positions: Iterable[int]) -> int:
    """Return the set of these distinct positions."""
    return sum(1 << position for position in positions)


def renumbered(values: Iterable[Hashable]) -> Labels:
    """Number the values in the order in which they first occur."""
    numbers: dict[Hashable, int] = {}
    return tuple(numbers.setdefault(value, len(numbers)) for value in values)


@lru_cache(maxsize=2**6)
def _chosen(columns: tuple[Labels, ...], attributes: int) -> tuple[Labels, ...]:
    return tuple(columns[position] for position in members(attributes))


def _rows(columns: Sequence[Labels], n: int) -> Iterable[Labels]:
    return zip(*columns, strict=True) if columns else [()] * n


@lru_cache(maxsize=2**10)
def _blocks(columns: tuple[Labels, ...], n: int) -> tuple[int, ...]:
    blocks: dict[Labels, int] = defaultdict(int)
    for position, row in enumerate(_rows(columns, n)):
        blocks[row] |= 1 << position
    return tuple(blocks.values())


def _class_counts(columns: tuple[Labels, ...], decision: Labels) -> dict[Labels, dict[int, int]]:
    counts: dict[Labels, dict[int, int]] = defaultdict(dict)
    for row, label in zip(_rows(columns, len(decision)), decision, strict=True):
        block = counts[row]
        block[label] = block.get(label, 0) + 1
    return counts


@lru_cache(maxsize=2**10)
def _profile(columns: tuple[Labels, ...], decision: Labels) -> Profile:
    blocks = _class_counts(columns, decision).values()
    return tuple(sorted(tuple(sorted(block.values())) for block in blocks))


@lru_cache(maxsize=2**10)
def _positive(columns: tuple[Labels, ...], decision: Labels) -> int:
    classes = dict(zip(Counter(decision), _blocks((decision,), len(decision)), strict=True))
    blocks = _blocks(columns, len(decision))
    return sum(each for each in blocks if not each & ~classes[decision[each.bit_length() - 1]])


def _shares(row: Labels, counts: dict[int, int]) -> Hashable:
    size = sum(counts.values())
    return frozenset((label, Fraction(count, size)) for label, count in counts.items())


def _likeliest(row: Labels, counts: dict[int, int]) -> Hashable:
    most = max(counts.values())
    return frozenset(label for label, count in counts.items() if count == most)


#: What each kind keeps of a block, from its row and its class counts.
_KEPT: dict[str, Callable[[Labels, dict[int, int]], Hashable]] = {
    "positive": lambda row, counts: min(counts) if len(counts) == 1 else None,
    "generalized": lambda row, counts: frozenset(counts),
    "entropy": _shares,
    "maximum_distribution": _likeliest,
    "pairs": lambda row, counts: min(counts) if len(counts) == 1 else row,
    "indiscernibility": lambda row, counts: row,
}


@lru_cache(maxsize=2**6)
def _kind_labels(columns: tuple[Labels, ...], decision: Labels, kind: str) -> Labels:
    kept = {row: _KEPT[kind](row, each) for row, each in _class_counts(columns, decision).items()}
    return renumbered(kept[row] for row in _rows(columns, len(decision)))
