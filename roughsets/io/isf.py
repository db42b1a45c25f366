"""ISF, the format of ROSE and jMAF, which also says whether more is better."""

import re

from roughsets.errors import RoughSetsError, unknown
from roughsets.io.declared import commas_or_spaces, with_last_decision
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
    preferences = {}
    decisions = []
    section = ""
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
                decisions.append(named[1])
            else:
                declaration, decides = _declaration(line)
                declarations.append(declaration)
                if decides:
                    decisions.append(declaration.name)
    else:
        raise RoughSetsError("It has no section **EXAMPLES.")
    names = [each.name for each in declarations]
    if strangers := sorted(preferences.keys() - names):
        raise unknown("attribute, for the preference of", strangers[0], names)
    for position, name in enumerate(names):
        if (stated := preferences.get(name, "none")) != "none":
            declarations[position] = declarations[position]._replace(preference=stated)
    declarations, decision = with_last_decision(declarations, decisions)
    body = line.after.replaced(re.split(rb"\*\*[ \t]*(?i:END)", line.after.rest(), maxsplit=1)[0])
    separator = commas_or_spaces(body)
    if re.match(r"[^\s,:]+:\s", body.first()):  # each example starts with its name and a colon
        declarations.insert(0, Declaration("", "identifier"))
        body = body.replaced(re.sub(rb"(?m)^([^:\n]*):", rb"\1" + separator.encode(), body.rest()))
    return RawTable(declarations, read_rows(body, separator, len(declarations)), decision)


def _declaration(line: Line) -> tuple[Declaration, bool]:
    found = line.match(_ATTRIBUTE, "+ name: and then (continuous) or [values]")
    sign, name, type_name, listed, rest = found.groups("")
    words = set(re.findall(r"\w+", rest.lower()))
    values = tuple(value.strip() for value in listed.split(",")) if listed else ()
    kind: Declared = "numeric" if type_name.lower() in ("continuous", "integer") else "symbolic"
    declaration = Declaration(
        name.strip(),
        "identifier" if "description" in words else kind,
        values,
        ordered=bool(values),
        preference=next((word for word in ("gain", "cost") if word in words), None),
        skipped=sign == "-" or type_name.lower() == "omit",
    )
    return declaration, "decision" in words
