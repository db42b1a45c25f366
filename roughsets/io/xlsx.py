"""Excel workbooks. A sheet is laid out as freely as a CSV file, so it is read as one."""

import csv
import io
import math
import re
import zipfile
import zlib
from typing import IO, Any

from roughsets.errors import RoughSetsError, listed, unknown
from roughsets.io import delimited
from roughsets.io.limits import check_limit
from roughsets.io.raw import Hints, RawTable
from roughsets.io.text import Text
from roughsets.schema import Column

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 2**20, 2**14, 2**15 - 1


def read(data: bytes, hints: Hints) -> RawTable:
    """Read the sheet that is asked for, or else the first visible one that holds a table."""
    import python_calamine

    try:
        _check_size(data)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        rows, name = _choose_sheet(book, hints.sheet)
    except RoughSetsError:
        raise
    except (
        python_calamine.CalamineError, zipfile.BadZipFile, zlib.error,
        EOFError, OSError, RuntimeError, ValueError,
    ) as error:  # fmt: skip
        raise RoughSetsError(f"It is no xlsx workbook, or a damaged one: {error}.") from None
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(map(_text, row) for row in rows)
    raw = delimited.read(Text(lines.getvalue().encode()), hints._replace(separator=","))
    others = [each for each in book.sheet_names if each != name]
    raw.manner[0] = f"sheet {name!r}" + (f" (not {listed(others)})" if others else "")
    return raw


def _choose_sheet(book: Any, wanted: str | int | None) -> tuple[list[list[Any]], str]:
    names: list[str] = book.sheet_names
    if wanted is not None:
        by_position = {str(position): name for position, name in enumerate(names)}
        if (name := str(wanted) if wanted in names else by_position.get(str(wanted))) is None:
            raise unknown("sheet", wanted, names)
        names = [name]
    else:
        names = [each.name for each in book.sheets_metadata if "Hidden" not in str(each.visible)]
    sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
    filled = []
    for sheet in sheets:
        filled += [sheet] if sheet.height else []
        if sheet.height > 1 and sheet.width > 1:
            filled = [sheet]
            break
    if not filled:
        raise RoughSetsError("It is empty.")
    rows = filled[0].to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in filled[0].merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else ():
            row[left] = rows[top][left]  # a cell that spans rows holds for each
    return rows, filled[0].name


def _text(value: Any) -> Any:
    if isinstance(value, str):
        return delimited.guarded(value)
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else value


def _check_size(data: bytes) -> None:
    """Refuse before calamine makes room for every cell up to the farthest one."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_limit("bytes once unpacked", sum(entry.file_size for entry in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise RoughSetsError("It is a zip archive but no xlsx workbook. Unpack or convert it.")
        for name in archive.namelist():
            if "worksheets/" not in name:
                continue
            height, width, tail = 0, 0, b""
            with archive.open(name) as sheet:
                while piece := sheet.read(2**22):
                    cells = re.findall(rb"\sr=[\"']([A-Za-z]{1,9})([0-9]{1,18})", tail + piece)
                    tail = piece[-40:]
                    height = max(height, *map(int, {row for _, row in cells}), 0)
                    width = max(width, *map(_column_number, {column for column, _ in cells}), 0)
                    check_limit("cells in a sheet", height * width)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def write(columns: list[Column], stream: IO[bytes]) -> None:
    """Write one sheet. Text is stored as text, so a cell that starts with = is no formula."""
    import xlsxwriter

    if len(columns[0].codes) >= _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise RoughSetsError(
            f"A sheet holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns."
            " Write CSV or Parquet."
        )
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for position, column in enumerate(columns):
            for row, value in enumerate(
                [delimited.heading(column.name), *column.decoded().tolist()]
            ):
                if _fits_a_number_cell(value):
                    sheet.write_number(row, position, value)
                elif value is not None and value == value:
                    if len(text := str(value)) > _MOST_CHARACTERS:
                        raise RoughSetsError(
                            f"{column.name[:40]!r} has a text too long for a cell."
                        )
                    sheet.write_string(row, position, text)


def _fits_a_number_cell(value: object) -> bool:
    """Say whether the 16 digits that a cell stores give the number back."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return (
        abs(value) < 10**15
        if isinstance(value, int)
        else math.isfinite(value) and float(f"{value:.16g}") == value
    )
