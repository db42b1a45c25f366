"""Which spellings are one symbol."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from string import ascii_lowercase
from typing import Any

from roughsets.schema.numerals import parse_number

# Single letters, and genotypes such as AA, Aa and aa.
_CASE_MATTERS = re.compile(".|(?:" + "|".join(2 * each for each in ascii_lowercase) + ")+", re.I)


def case_matters(text: str) -> bool:
    """Say whether a text is never the same as its other cases."""
    return bool(_CASE_MATTERS.fullmatch(text))


def merged_by_case(
    texts: list[str], counts: Iterable[float], marks: Collection[Any]
) -> tuple[list[str], list[str]]:
    """Write words that differ in case alone in their commonest spelling; list those merged."""
    keys = [text if case_matters(text) or text in marks else text.casefold() for text in texts]
    if len(set(keys)) == len(set(texts)):
        return texts, []
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, text, count in zip(keys, texts, counts, strict=True):
        rows[key][text] += int(count)
    usual = {key: max(sorted(forms), key=forms.__getitem__) for key, forms in rows.items()}
    merged = sorted(" = ".join(sorted(forms)) for forms in rows.values() if len(forms) > 1)
    return [usual[key] for key in keys], merged


def folded(value: Any, keeps_case: bool = False) -> Any:
    """Return what all spellings of a value share: "1.0", "TRUE" and 1; " Red" and "red"."""
    text = unicodedata.normalize("NFC", str(value)).strip().removesuffix(" 00:00:00")
    if (number := parse_number(text)) is not None:
        return number
    if text.lower() in ("false", "true"):
        return int(text.lower() == "true")
    return text if keeps_case or case_matters(text) else text.lower()
