"""Random and structured cases, and shrinking one that refutes a claim."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Any

from roughsets.claims.language.cases import Case, Labels, as_bits, renumbered
from roughsets.claims.search.small_tables import Scope

_TRIES_AT_A_LAYOUT = 30
_MOST_VALUES_TO_MERGE = 8


def random_case(scope: Scope, n: int, rng: Random) -> Case:
    """Return a case of `n` objects, whose columns are random, regular, or made from one another."""
    is_regular = rng.random() < (0.25 if n <= 12 else 0.7)
    n_distinct = rng.choice([n, n, rng.randint(1, n)])  # the other rows repeat these
    made: list[Labels] = []

    def column(most_values: int) -> Labels:
        if made and rng.random() < 0.25:
            one, other = rng.choice(made), rng.choice(made)
            modulus = rng.randint(2, max(most_values, 3))
            labels = [
                (a + b * rng.choice([1, 1, 1, 1, 1, 0])) for a, b in zip(one, other, strict=True)
            ]
            made.append(renumbered(label % modulus for label in labels))
        elif is_regular:
            made.append(_regular(n_distinct, rng))
        else:
            values = rng.randint(2, most_values)
            made.append(renumbered(rng.randrange(values) for _ in range(n_distinct)))
        return tuple(made[-1][row] for row in rows)

    rows = sorted([*range(n_distinct), *rng.choices(range(n_distinct), k=n - n_distinct)])
    n_attributes, sets = _random_sets(scope, rng)
    columns = tuple(column(rng.choice([2, 2, 3, n // 2 + 2])) for _ in range(n_attributes))
    if rng.random() < 0.6:  # so that rows which repeat may disagree
        made, rows, n_distinct = list(columns), list(range(n)), n
    decision = column(rng.choice([2, 3, 4])) if scope.has_decision else (0,) * n
    for name in scope.object_sets:
        labels, side = column(2), rng.randrange(2)
        sets[name] = as_bits(i for i, label in enumerate(labels) if min(label, 1) == side)
    return Case(columns, decision, sets)


def varied(case: Case, rng: Random) -> Case:
    """Give a case some of these: gaps, measurements or scales for symbols, and ordered classes."""

    def numbers(labels: Labels, steps: int) -> tuple[int, ...]:
        places = rng.sample(range(max(steps, max(labels)) + 1), max(labels) + 1)
        return tuple(places[label] for label in labels)

    sets: dict[str, Any] = {}
    if rng.random() < 0.5:
        sets["known"] = tuple(tuple(rng.random() < 0.7 for _ in each) for each in case.columns)
    if rng.random() < 0.4:
        sets["value"] = tuple(tuple(v / 10 for v in numbers(each, 10)) for each in case.columns)
    elif not sets or rng.random() < 0.3:
        sets["scale"] = tuple(numbers(each, 0) for each in case.columns)
    if rng.random() < 0.7:
        sets["rank"] = numbers(case.decision, 0)
    return case._replace(sets=sets)


def _random_sets(scope: Scope, rng: Random) -> tuple[int, dict[str, int]]:
    most = len(scope.regions)
    if scope.sees_single_attributes:
        most = rng.choice([4, 5, 6, 6, 12])
    for _ in range(_TRIES_AT_A_LAYOUT):
        count = max(rng.randint(1, most), rng.randint(1, most))
        layout = tuple(sorted(rng.choices(scope.regions, k=count)))
        if (sets := scope.sets(layout)) is not None:
            return count, dict(sets)
    return 1, dict.fromkeys(scope.attribute_sets, 0)


def _regular(n: int, rng: Random) -> Labels:
    """Return one of the extreme partitions at which inequalities tend to fail."""
    k = rng.choice([1, 2, 2, 3, max(n // 2, 1), rng.randint(1, n)])
    patterns: list[Callable[[int], int]] = [
        lambda i: i,
        lambda i: i % (k + 1),
        lambda i: i // k,
        lambda i: i < k,
        lambda i: i >= n - k,
        lambda i: min(i, k),
        lambda i: max(i, k),
    ]
    return renumbered(map(rng.choice(patterns), range(n)))


def shrunk(case: Case, fails: Callable[[Case], bool]) -> Case:
    """Drop objects and attributes, and merge values, for as long as the case still fails."""
    while smaller := next(filter(fails, _smaller(case)), None):
        case = smaller
    return case


def _smaller(case: Case) -> Iterator[Case]:
    n, m = len(case.decision), len(case.columns)
    for j in range(m) if m > 1 else ():
        yield _part(case, range(n), [other for other in range(m) if other != j])
    length = n // 2
    while length:
        for start in range(0, n, length):
            yield _part(case, [*range(start), *range(start + length, n)], range(m))
        length //= 2
    table = [*case.columns, case.decision]
    for j, column in enumerate(table):
        for kept, lost in combinations(sorted(set(column))[:_MOST_VALUES_TO_MERGE], 2):
            merged = renumbered(kept if label == lost else label for label in column)
            *columns, decision = [merged if k == j else each for k, each in enumerate(table)]
            yield Case(tuple(columns), decision, case.sets)


def _part(case: Case, objects: Sequence[int], attributes: Sequence[int]) -> Case:
    def rows(column: Labels) -> Labels:
        return renumbered(column[i] for i in objects)

    sets: dict[str, Any] = {}
    for name, held in case.sets.items():
        if name == "rank":
            sets[name] = tuple(held[i] for i in objects)
        elif isinstance(held, tuple):
            sets[name] = tuple(tuple(held[j][i] for i in objects) for j in attributes)
        else:
            kept = attributes if name in "PQR" else objects
            sets[name] = as_bits(new for new, old in enumerate(kept) if held >> old & 1)
    return Case(tuple(rows(case.columns[j]) for j in attributes), rows(case.decision), sets)
