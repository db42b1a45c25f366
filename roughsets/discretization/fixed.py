"""Cuts that the user fixes by hand, while the others are found."""

from collections.abc import Sequence
from typing import Any

from roughsets.discretization.cuts import Cuts
from roughsets.discretization.groups import Groups
from roughsets.discretization.special import special_codes
from roughsets.tables import InformationSystem, Table


def fixed_cuts(
    table: InformationSystem | Table, cuts: Any, special: Any, others: Sequence[str]
) -> tuple[Cuts, dict[str, tuple[float, ...]]]:
    """Return them in the table's terms, and the special codes of those and of the `others`."""
    given = Cuts({} if cuts is None else cuts)
    for name in given:
        table._position(name)  # refuses a name that the table lacks
    numeric = dict.fromkeys([*others, *(name for name in given if name not in given.grouped)])
    codes = given.special | special_codes(table, special, list(numeric))
    own = {name: codes[name] for name in given if name in codes}
    parts = dict(given)
    for name in given.grouped:
        known = table._sample().column(name).domain.values.tolist()
        parts[name] = Groups.checked(name, given[name]).completed(known)
    return Cuts(parts, schema=table._schema_of_types, special=own) if given else given, codes
