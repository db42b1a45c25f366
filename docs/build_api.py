"""Write api.md from the docstrings. Run it after changing one: a test compares the two."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path

import roughsets as rs

PAGE = Path(__file__).with_name("api.md")


def signature(name: str, function: object) -> str:
    """Spell a call without its annotations."""
    parameters = inspect.signature(function).parameters.values()
    bare = [
        each.replace(annotation=each.empty)
        for each in parameters
        if each.name not in ("self", "cls")
    ]
    return f"`{name}{inspect.Signature(bare)}`"


def prose(documented: object) -> str:
    """Turn a docstring, but for its examples, into Markdown."""
    text = re.split(r"\n+Examples\n-+\n", inspect.getdoc(documented) or "")[0]
    text = re.sub(
        r"(?m)^(\S.*)\n((?:    .*\n?)+)",
        lambda m: f"- `{m[1]}`: {' '.join(m[2].split())}\n",
        text.replace(".. [1] ", "[1] ").replace("\n       ", " "),
    )
    return (
        re.sub(r"(?m)^(\w+)\n-{3,}\n", r"*\1*\n\n", text)
        .replace("``", "`")
        .replace("]_", "]")
        .strip()
    )


def documented(cls: type, name: str) -> str:
    """Return a member's docstring, or that of the member which it overrides."""
    return next(
        filter(None, (prose(getattr(base, name)) for base in cls.__mro__ if hasattr(base, name)))
    )


def members(cls: type) -> Iterator[str]:
    """Yield a line for each of the class's own and inherited public members."""
    public_bases = [base for base in cls.__mro__[1:] if base.__name__ in rs.__all__]
    bases = [base for base in cls.__mro__[::-1] if base not in public_bases]
    annotated = (name for base in bases for name in vars(base).get("__annotations__", ()))
    if fields := [f"`.{name}`" for name in dict.fromkeys(annotated) if name[0] != "_"]:
        yield f"- Fields: {', '.join(fields)}."
    for name, member in inspect.getmembers_static(cls):
        function = (
            getattr(member, "fget", None)
            or getattr(member, "func", None)
            or getattr(member, "__func__", member)
        )
        is_ours = str(getattr(function, "__module__", "")).startswith(
            "roughsets"
        ) and inspect.isfunction(function)
        is_inherited = any(hasattr(base, name) for base in public_bases)
        is_listed = is_inherited or name.startswith("_") or name == "recipe"  # see tables.md
        if is_ours and not is_listed:
            is_value = isinstance(member, property | cached_property)
            summary = " ".join(documented(cls, name).split("\n\n")[0].split())
            yield f"- {f'`.{name}`' if is_value else signature(f'.{name}', function)}: {summary}"


def page() -> str:
    """Return the whole reference."""
    parts = [
        "# API reference",
        "Built from the docstrings by `python docs/build_api.py`. `help` shows their examples.",
    ]
    for package, names in rs._NAMES.items():
        parts += [f"## {package}", prose(import_module(f"roughsets.{package}")).split("\n\n")[0]]
        for name in names.split():
            public = getattr(rs, name)
            parts.append(f"### {name}")
            if public is rs.MEASURES:
                parts.append("The [named measures](measures.md#named-measures), by name.")
                continue
            is_made_by_users = inspect.isfunction(public) or f"{name}(" in (public.__doc__ or "")
            parts += [signature(name, public)] if is_made_by_users and package != "errors" else []
            parts += [prose(public), "\n".join(members(public)) if inspect.isclass(public) else ""]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
