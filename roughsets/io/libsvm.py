"""Recognizing the text of LIBSVM and SVMlight, which would otherwise pass for delimited text."""

import re
from itertools import islice

from roughsets.errors import RoughSetsError
from roughsets.io.text import Text

_NUMBER = r"[-+]?(?!0\d)[\d.]++(?:[eE][-+]?\d+)?"  # 10:05 is a time of day
_ROW = re.compile(
    rf"{_NUMBER}(?:,{_NUMBER})*+(?:\s+qid:\d+)?(?P<cells>(?:\s+\d+:{_NUMBER})*+)\s*(?:#.*)?"
)


def refuse(text: Text) -> None:
    """Raise if the first lines are a label and then pairs of an index and a value."""
    has_cells = False
    for line in islice(text.lines("#"), 10):
        if not (row := _ROW.fullmatch(line.content)):
            return
        has_cells = has_cells or bool(row["cells"])
    if has_cells:
        raise RoughSetsError(
            "It is in the libsvm (SVMlight) format, which read_table does not read. Load it with"
            " sklearn.datasets.load_svmlight_file, and pass X.toarray() and y to"
            " DecisionTable.from_arrays. If it is plain rows, give separator= (--separator)."
        )
