"""Columns that give the decision away. The report and the commands go by the same test."""

from collections.abc import Iterable, Sequence

from roughsets._display import joined, shown
from roughsets.discretization import find_cuts
from roughsets.tables import DecisionTable, unlearned

#: A smaller table is only described: nothing is said of new rows.
FEWEST_ROWS = 31
_LEAKING = 0.02  # of the mistakes of guessing, at most so many are left


def leaks_among(table: DecisionTable, suspects: Iterable[str]) -> tuple[str, ...]:
    """Return those whose values tell the class. A value that occurs once tells nothing new."""
    if len(table) < FEWEST_ROWS or len(table.classes) < 2:
        return ()
    identifiers = unlearned(table)
    table = table.select([name for name in suspects if name not in identifiers])
    if table.continuous:
        table = find_cuts(table, "optimal").apply(table)
    most_wrong = _LEAKING * (len(table) - max(table.classes.values()))

    def n_wrong(name: str) -> int:
        commonest = table._blocks([table._position(name)]).commonest(table._class_blocks)
        return len(table) - int(commonest[commonest > 1].sum())

    return tuple(name for name in table.conditions if n_wrong(name) <= most_wrong)


def on_leaks(leaks: Sequence[str], decision: str) -> str:
    """Warn of them."""
    verb = "gives" if len(leaks) == 1 else "each give"
    return (
        f"{joined(leaks)} {verb} {shown(decision)} away. That may be a leak: a copy of the"
        " decision, or something that is known only after it."
    )
