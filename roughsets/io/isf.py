"""ISF, the format of ROSE and jMAF, which also says whether more is better."""

import re

from roughsets.errors import RoughSetsError, unknown
from roughsets.io.declared import commas_or_spaces
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.io.rows import read_rows
from roughsets.io.text import Line, Text
from roughsets.schema import Declared

_ATTRIBUTE = r"([+-]?)\s*([^:]+):\s*(?:\(([\w ]+)\)|\[(.*)\])(.*)"


def recognizes(text: Text) -> bool:
    """Say whether the text starts with a section of ISF."""
    return text.first("#").upper().startswith(("**ATTRIBUTES", "**FILEINFO"))


def read(text: Text, hints: Hints) -> RawTable:
    """Read the attributes, their preferences and the examples."""
    declarations: list[Declaration] = []
    preferences, decision, section = {}, None, ""
    for line in text.lines("#"):
        if line.content.startswith("**"):
            if (section := line.content[2:].strip().upper()) == "EXAMPLES":
                break
        elif section == "PREFERENCES":
            found = line.match(
                r"([^:]+):\s*(gain|cost|none)\b.*", "a name, a colon and gain or cost"
            )
            preferences[found[1].strip()] = found[2].lower()
        elif section == "ATTRIBUTES":
            if named := re.fullmatch(r"decision\s*:\s*([^(\[\s].*)", line.content, re.IGNORECASE):
                decision = named[1]
            else:
                declaration, decides = _declaration(line)
                declarations.append(declaration)
                decision = declaration.name if decides else decision
    else:
        raise RoughSetsError("It has no section **EXAMPLES.")
    names = [each.name for each in declarations]
    if strangers := sorted(preferences.keys() - names):
        raise unknown("attribute, for the preference of", strangers[0], names)
    declarations = [
        each._replace(preference=stated)
        if (stated := preferences.get(each.name, "none")) != "none"
        else each
        for each in declarations
    ]
    body = line.after.replaced(line.after.rest().partition(b"**END")[0].partition(b"**end")[0])
    cells = read_rows(body, commas_or_spaces(body), len(declarations))
    return RawTable(declarations, cells, decision)


def _declaration(line: Line) -> tuple[Declaration, bool]:
    found = line.match(_ATTRIBUTE, "+ name: and then (continuous) or [values]")
    words = set(re.findall(r"\w+", found[5].lower()))
    values = tuple(value.strip() for value in found[4].split(",")) if found[4] else ()
    kind: Declared = (
        "numeric" if (found[3] or "").lower() in ("continuous", "integer") else "symbolic"
    )
    declaration = Declaration(
        found[2].strip(),
        "identifier" if "description" in words else kind,
        values,
        ordered=bool(values),
        preference=next((word for word in ("gain", "cost") if word in words), None),
        skipped=found[1] == "-",
    )
    return declaration, "decision" in words
