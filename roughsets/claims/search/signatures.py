"""Every contingency table of a few objects, up to what the measures can tell apart.

A block is a tuple of class counts. Its *signature* packs into one integer its share of V and
the exponents of the primes in 2^A, 2^B and 2^P, a byte each. Signatures add up over blocks, and
tables with one signature agree on every quantity. So the search goes over sets of integers,
built up block by block, and a table is rebuilt only for a witness.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from roughsets.claims.search.rule_sets import RuleSets
from roughsets.measures import LogPolynomial, Sums, prime_factors

#: Class counts: of one block, or of all objects.
Counts = tuple[int, ...]

MOST_OBJECTS = 20
_PRIMES = [number for number in range(MOST_OBJECTS + 1) if prime_factors(number) == (number,)]
_BYTES = 3 * len(_PRIMES) + 1
_BITS = 8 * _BYTES


def class_totals(n_objects: int, n_classes: int, largest: int = MOST_OBJECTS) -> Iterator[Counts]:
    """Yield each way to share the objects among so many classes, in falling order of size."""
    if n_classes == 0 == n_objects:
        yield ()
    for first in range(1, min(n_objects, largest) + 1) if n_classes else ():
        for others in class_totals(n_objects - first, n_classes - 1, first):
            yield first, *others


def _term(size: int) -> int:
    return sum(size << 8 * _PRIMES.index(prime) for prime in prime_factors(size))


@cache
def _signature(block: Counts) -> int:
    size, field = sum(block), 8 * len(_PRIMES)
    pure = (_term(size) + (size << field)) * (max(block) == size)
    return _term(size) + (sum(map(_term, block)) << field) + (pure << 2 * field)


def _shape(counts: Sequence[int]) -> Counts:
    return tuple(sorted(filter(None, counts), reverse=True))


def _first_blocks(totals: Counts) -> Iterator[tuple[Counts, Counts]]:
    """Yield each block that could hold the first object, and what it leaves; large ones first."""
    first = next(position for position, total in enumerate(totals) if total)
    choices = (
        range(total, int(position == first) - 1, -1) for position, total in enumerate(totals)
    )
    for block in product(*choices):
        yield block, tuple(total - count for total, count in zip(totals, block, strict=True))


@cache
def _first_shapes(totals: Counts) -> set[tuple[Counts, Counts]]:
    return {(_shape(block), _shape(rest)) for block, rest in _first_blocks(totals)}


@cache
def signatures(totals: Counts) -> frozenset[int]:
    """Return the signature of each table with these class totals."""
    if not totals:
        return frozenset([0])
    steps = ((_signature(block), rest) for block, rest in _first_shapes(totals))
    return frozenset(head + tail for head, rest in steps for tail in signatures(rest))


_NESTED: dict[Counts, set[int]] = {}


def _nested(totals: Counts, tick: Callable[[], None] = lambda: None) -> set[int]:
    """Return the signatures of each table and a coarser one, side by side in one integer."""
    if not totals:
        return {0}
    if totals not in _NESTED:
        found: set[int] = set()
        for block, rest in _first_shapes(totals):
            tails = _nested(rest, tick)
            for head in _splits(block):
                found.update([head + tail for tail in tails])
            tick()
        _NESTED[totals] = found
    return _NESTED[totals]


def _splits(block: Counts) -> list[int]:
    return [fine + (_signature(block) << _BITS) for fine in signatures(block)]


def nested_signatures(totals: Counts, tick: Callable[[], None]) -> Iterator[tuple[int, int]]:
    """Yield the signatures of each table with these totals, and of a coarser one."""
    return ((pair & (2**_BITS - 1), pair >> _BITS) for pair in sorted(_nested(totals, tick)))


def forget() -> None:
    """Free the largest sets, which a deep search leaves behind."""
    _NESTED.clear()


def rebuild(totals: Counts, signature: int) -> list[Counts]:
    """Return the blocks of a table that has this signature."""
    for block, rest in _first_blocks(totals) if any(totals) else ():
        if (tail := signature - _signature(_shape(block))) in signatures(_shape(rest)):
            return [block, *rebuild(rest, tail)]
    return []


def rebuild_nested(totals: Counts, fine: int, coarse: int) -> list[list[Counts]]:
    """Return the blocks of the fine table, grouped by the coarse block that they lie in."""
    for block, rest in _first_blocks(totals) if any(totals) else ():
        coarse_tail = coarse - _signature(_shape(block))
        for head in sorted(signatures(_shape(block))):
            if head <= fine and fine - head + (coarse_tail << _BITS) in _nested(_shape(rest)):
                return [rebuild(block, head), *rebuild_nested(rest, fine - head, coarse_tail)]
    return []


def rule_sets(tables: Sequence[tuple[Counts, int]]) -> RuleSets:
    """Unpack class totals and signatures, all of one number of objects, into exact sums."""

    def unpacked(numbers: Iterator[int]) -> list[LogPolynomial]:
        packed = b"".join(number.to_bytes(_BYTES, "little") for number in numbers)
        fields = np.frombuffer(packed, np.uint8).reshape(len(tables), _BYTES).T.astype(np.int64)
        monomials = [() if prime == 2 else (prime,) for prime in _PRIMES if prime <= max(n, 2)]
        starts = range(0, _BYTES, len(_PRIMES))
        return [LogPolynomial(zip(monomials, fields[start:], strict=False)) for start in starts]

    n = sum(tables[0][0])
    blocks, cells, pure, positive = unpacked(signature for _, signature in tables)
    whole, classes, _, _ = unpacked(_signature(totals) for totals, _ in tables)
    objects = LogPolynomial([((), np.full(len(tables), n))])
    return RuleSets(Sums(objects, positive, whole, classes, blocks, cells, pure), len(tables))
