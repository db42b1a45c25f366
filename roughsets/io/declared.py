"""Steps that several formats with a header share."""

import re
from collections.abc import Collection
from itertools import takewhile

from roughsets.io.raw import Declaration
from roughsets.io.rows import SPACES, quoted, unquoted
from roughsets.io.text import Text
from roughsets.schema import Column


def skip_all_but(declarations: list[Declaration], names: Collection[str]) -> list[Declaration]:
    """Mark every other column as no part of the table."""
    return [each._replace(skipped=each.name not in names) for each in declarations]


def commas_or_spaces(body: Text) -> str:
    """Return the separator of a format that allows either."""
    return "," if "," in body.first() else SPACES


def identifier_comments(columns: list[Column]) -> list[str]:
    """Return comments that name the identifiers, for a format that has no such role."""
    return [f"% identifier: {quoted(c.name)}" for c in columns if c.declared == "identifier"]


def with_identifiers(declarations: list[Declaration], text: Text) -> list[Declaration]:
    """Apply the comments of `identifier_comments`."""
    matches = (re.fullmatch("% identifier: (.+)", line.content) for line in text.lines())
    names = {unquoted(found[1]) for found in takewhile(bool, matches) if found}
    return [
        each._replace(kind="identifier") if each.name in names else each for each in declarations
    ]
