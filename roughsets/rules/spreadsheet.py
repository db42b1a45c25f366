"""Rules as a CSV file."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from roughsets._display import jsonable
from roughsets.io import guarded


def as_csv(figures: Iterable[dict[str, Any]]) -> str:
    """Return a row for each rule, with every measure. No cell can run as a formula."""
    text = io.StringIO()
    records = list(figures)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(records[0] if records else ["premise", "decision"])
    for record in records:
        cells = jsonable(list(record.values()))
        writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue()
