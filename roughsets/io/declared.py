"""Steps that several formats with a header share."""

import re
from collections.abc import Collection
from itertools import takewhile
from typing import Any

from roughsets.io.raw import Declaration
from roughsets.io.rows import SPACES, quoted, unquoted
from roughsets.io.text import Text
from roughsets.schema import ASIDE, Column


def skip_all_but(declarations: list[Declaration], names: Collection[str]) -> list[Declaration]:
    """Mark every other column as no part of the table."""
    return [each._replace(skipped=each.name not in names) for each in declarations]


def with_last_decision(
    declarations: list[Declaration], decisions: list[str]
) -> tuple[list[Declaration], str | None]:
    """Name the last of the decisions, and leave out the others: they are no conditions."""
    if not decisions:
        return declarations, None
    others = set(decisions) - {decisions[-1]}
    kept = [each._replace(skipped=True) if each.name in others else each for each in declarations]
    return kept, decisions[-1]


def commas_or_spaces(body: Text) -> str:
    """Return the separator of a format that allows either."""
    return "," if "," in body.first() else SPACES


def is_numeric(column: Column) -> bool:
    """Say whether a header is to declare the column numeric. Times are written as symbols."""
    return column.domain.continuous and column.domain.is_numeric


def role_comments(columns: list[Column]) -> list[str]:
    """Return comments that name the roles, scales and times, which the format cannot."""
    comments = []
    for name, _, domain, declared in columns:
        if declared in ASIDE:
            comments.append(f"% {declared}: {quoted(name)}")
        elif domain.is_scale or (domain.continuous and not domain.is_numeric):
            comments.append(f"% {domain.level}: {quoted(name)}")
    return comments


def with_commented_roles(declarations: list[Declaration], text: Text) -> list[Declaration]:
    """Apply the comments of `role_comments`."""
    pattern = "% (identifier|groups|counts|scale|continuous): (.+)"
    matches = takewhile(bool, (re.fullmatch(pattern, line.content) for line in text.lines()))
    kinds: dict[str, Any] = {unquoted(found[2]): found[1] for found in matches if found}
    return [
        each._replace(kind=kinds[each.name], values=()) if each.name in kinds else each
        for each in declarations
    ]
