"""Typing a file's columns of text on an engine, by the rules of `read_table`."""

from collections.abc import Collection
from typing import Any

import narwhals as nw

from roughsets.engines.columns import as_numbers, fetch, renamed, with_names, without
from roughsets.errors import RoughSetsError, listed
from roughsets.schema import CASE_MATTERS, USUAL_MARKS

_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf)$"
_CODE = r"^[+-]?(0\d+|\d{16,})$"  # digits that a float would spoil


def typed(
    native: Any, marks: Collection[str], symbolic: Collection[str] | None, merge_case: bool
) -> tuple[Any, list[str]]:
    """Strip padding, find the numbers and merge case, in one scan. `symbolic` is None for all."""
    frame, names = renamed(native)
    texts = [key for key, dtype in frame.collect_schema().items() if dtype == nw.String]
    if not texts:
        return native, []
    frame = frame.with_columns(
        **{key: without(nw.col(key).str.strip_chars(), list(marks)) for key in texts}
    )
    asked = {
        f"{key}_{name}": each for key in texts for name, each in _questions(nw.col(key)).items()
    }
    (found,) = fetch(frame.select(**asked)).to_pylist()
    changed, merged = {}, []
    for key in texts:
        name = names[int(key[1:])]
        facts = {each: found[f"{key}_{each}"] for each in _questions(nw.col(key))}
        is_free = symbolic is not None and name not in symbolic
        is_numeric = is_free and facts["numbers"] and (facts["fractions"] or not facts["codes"])
        if (
            is_numeric
            and not facts["words"]
            and facts["numbers"] >= facts["marks"] * (not facts["fractions"])
        ):
            changed[key] = as_numbers(nw.col(key))
        elif is_numeric and facts["fractions"] and 9 * facts["words"] <= facts["numbers"]:
            raise RoughSetsError(
                f"Column {name!r} holds numbers, but also {facts['word']!r}. Name the word as"
                " --missing, or the column as --symbolic or --ignore."
            )
        elif merge_case and facts["folded"] < facts["spellings"]:
            changed[key] = _folded(nw.col(key))
            merged.append(name)
    notes = (
        [f"In {listed(merged)}, took spellings that differ in case in lower case."]
        if merged
        else []
    )
    return with_names(frame.with_columns(**changed) if changed else frame, names).to_native(), notes


def _questions(text: nw.Expr) -> dict[str, nw.Expr]:
    filled = text.fill_null("")
    is_number = filled.str.contains(_NUMBER)
    is_mark = filled.str.to_lowercase().is_in(list(USUAL_MARKS))
    is_word = ~(is_number | is_mark | text.is_null())
    flags = {
        "numbers": is_number,
        "fractions": is_number & filled.str.contains(r"\.\d*[1-9]"),
        "codes": filled.str.contains(_CODE),
        "marks": is_mark,
        "words": is_word,
    }
    words = (
        nw.when(is_word).then(filled).otherwise(nw.lit(""))
    )  # numbers are many, and have no case
    counts = {name: flag.cast(nw.Int64).sum() for name, flag in flags.items()}
    return counts | {
        "word": words.max(),
        "spellings": words.n_unique(),
        "folded": _folded(words).n_unique(),
    }


def _folded(text: nw.Expr) -> nw.Expr:
    case_matters = text.fill_null("").str.contains(f"(?i)^(?:{CASE_MATTERS})$")
    return nw.when(case_matters).then(text).otherwise(text.str.to_lowercase())
