"""Dates and durations that are written as text."""

import re
import warnings
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.schema.cells import Cells
from roughsets.schema.domain import LAST_YEAR, Notation
from roughsets.schema.pool import Pool
from roughsets.schema.times import as_number, parse_duration, quantity_of

ISO = "iso"
#: As a `date_format`, it says that 48:39 is minutes and seconds.
MINUTES = "%M:%S"
_DAYS = (
    "%d/%m/%Y|%m/%d/%Y|%Y/%m/%d|%d.%m.%Y|%Y.%m.%d|%d-%m-%Y|%m-%d-%Y|%d/%m/%y|%m/%d/%y|%d %b %Y"
    "|%d-%b-%Y|%d-%b-%y|%b %d, %Y|%b %d %Y|%Y-%m-%d|%Y-%m|%b %Y|%b-%Y|%d%b%Y|%d%b%y|%d %b %y"
    "|%d.%m.%y|%Y %b|%b-%y|%m/%Y|%a, %b %d, %Y"
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", ":%H:%M:%S", " %H:%M:%S UTC")
_DATE_FORMATS = (ISO, *(day + clock for day in _DAYS.split("|") for clock in _CLOCKS))
_STARTS_LIKE_A_DATE = re.compile(
    r"(\d{1,4}|[a-z]{3,9},?)[-/. ](\d{1,4}|[a-z]{3,9})\b|\d\d?[a-z]{3}\d\d", re.I
)
#: Unpadded, 2000-1 is more likely a term or a quarter, and 1.2.10 a version.
_FULL_WIDTHS = {"%Y-%m": 7, "%m/%Y": 7, "%d.%m.%y": 8}
_OTHER_ORDER = {"%d": "%m", "%m": "%d"}
TRIED_TEXTS = 32  # more than a column has marks


class Times(NamedTuple):
    """A date or a duration for each cell, or NaT."""

    values: Array
    date_format: str | None = None
    in_utc: bool = False


def readings_as_times(cells: Cells, date_format: str | None = None) -> list[Times]:
    """Return the different readings that make times of the most cells. `date_format` leads."""
    pool, members = cells.pooled
    tried = members[:TRIED_TEXTS]
    texts = pool.texts(tried)
    readings = []
    if any(parse_duration(text) is not None for text in texts):
        readings.append(_durations(pool.texts(members), date_format))
    date_format = None if date_format == MINUTES else date_format
    if date_format or any(map(_STARTS_LIKE_A_DATE.match, texts)):
        for each in dict.fromkeys(filter(None, (date_format, *_DATE_FORMATS))):
            if not np.isnat(_dates(pool, tried, each).values).all():
                readings.append(_dates(pool, members, each))
    if cells.typed_places:
        if not readings:
            readings = [Times(np.full(len(members), None, kind)) for kind in ("M8[us]", "m8[us]")]
        _add_typed_times(cells, readings)
    sizes = [np.count_nonzero(~np.isnat(each.values)) for each in readings]
    fullest: dict[bytes, Times] = {}
    for times, size in zip(readings, sizes, strict=True):
        if 0 < size == max(sizes):
            fullest.setdefault(times.values.tobytes(), times)
    return list(fullest.values())


def _durations(texts: list[str], date_format: str | None, *, may_guess: bool = True) -> Times:
    """Read 48:39 as hours and minutes, unless it is from a stopwatch that shows 1:03:26 too.

    That is so if the short texts lie nearer to the long ones as minutes than as hours.
    """
    values = np.array(list(map(parse_duration, texts)), "m8[us]")
    is_short = np.array([bool(re.fullmatch(r"[0-5]?\d:\d\d", text)) for text in texts], np.bool_)
    hours = values / np.timedelta64(1, "h")
    short, long = (hours[flags & (hours > 0)] for flags in (is_short, ~is_short))
    if may_guess and len(short) and len(long):
        as_hours, as_minutes = short.min() / long.max(), long.min() / (short.max() / 60)
        date_format = MINUTES if as_hours > max(as_minutes, 1) else date_format
    if date_format != MINUTES:
        return Times(values)
    return Times(np.where(is_short, values / 60, values), MINUTES)


def look_like_timestamps(cells: Cells) -> bool:
    """Say whether the first texts each hold a year and a time of day, and little else."""
    pool, members = cells.pooled
    pattern = r"(?=.*\b(19|20)\d\d\b)(?=.*\d:\d\d).{,45}"
    texts = list(filter(None, pool.texts(members[:TRIED_TEXTS])))
    return bool(texts) and all(re.fullmatch(pattern, text) for text in texts)


def _dates(pool: Pool, members: Array, date_format: str, last_year: int = LAST_YEAR) -> Times:
    if date_format == ISO:
        dates, in_utc = pool.iso_dates(members)
        return Times(dates, ISO, in_utc)
    dates = pool.dates(members, date_format)
    if width := _FULL_WIDTHS.get(date_format):
        dates[[len(text) != width for text in pool.texts(members)]] = np.datetime64("NaT")
    if "%y" in date_format:
        dates = up_to_year(dates, last_year)
    return Times(dates, date_format)


def _add_typed_times(cells: Cells, readings: list[Times]) -> None:
    values = cells.values()
    for times in readings:
        quantity = "date" if times.values.dtype.kind == "M" else "duration"
        for place in cells.typed_places:
            if quantity_of(values[place]) == quantity:
                times.values.view(np.int64)[place] = as_number(values[place])


def times_as_fitted(cells: Cells, quantity: str, notation: Notation) -> Array:
    """Return each new cell's date or duration, or NaT, whatever the other cells hold.

    The day and the month are in the fitted order, unless a cell fits only the other.
    """
    pool, members = cells.pooled
    if quantity == "duration":
        times = _durations(pool.texts(members), notation.date_format, may_guess=False).values
    else:
        date_format = cells.source.options.get("date_format") or notation.date_format or ISO
        order = date_format[:2]
        formats = sorted(_DATE_FORMATS, key=lambda each: each[:2] != order)
        times, used = _first_that_fits(pool, members, [date_format, *formats], notation.last_year)
        if order not in _OTHER_ORDER or _OTHER_ORDER[order] in used.values():
            _check_order(cells, used, order)
    _add_typed_times(cells, [Times(times)])
    return times


def _first_that_fits(
    pool: Pool, members: Array, formats: list[str], last_year: int
) -> tuple[Array, dict[str, str]]:
    """Return the dates, and the formats that were used with their first fields."""
    dates, used = np.full(len(members), None, "M8[us]"), {}
    left = np.arange(len(members))
    for date_format in dict.fromkeys(formats):
        dates[left] = found = _dates(pool, members[left], date_format, last_year).values
        if not np.isnat(found).all():
            used[date_format] = date_format[:2]
        left = left[np.isnat(found)]
        if (
            not any(map(_STARTS_LIKE_A_DATE.match, pool.texts(members[left[:TRIED_TEXTS]])))
            and len(left) <= TRIED_TEXTS
        ):
            break
    return dates, used


def _check_order(cells: Cells, used: dict[str, str], order: str) -> None:
    """Raise if nothing says whether a day or a month comes first, and warn if cells disagree."""
    for date_format in used:
        swapped = date_format.translate(str.maketrans("dm", "md"))
        if date_format[:2] in _OTHER_ORDER and swapped in _DATE_FORMATS:
            readings = [_dates(*cells.pooled, each) for each in (date_format, swapped)]
            one, other = (each.values for each in readings)
            if ((one < other) | (one > other)).any():
                doubt = f"In column {cells.name!r}, {either_date(cells, readings)}"
                if order not in _OTHER_ORDER:
                    raise RoughSetsError(doubt)
                warnings.warn(
                    f"{doubt} It is read as before, though others fit only the other way.",
                    stacklevel=2,
                )
                return


def last_year_of(times: Times) -> int | None:
    """Return the latest year that two digits stand for here, or None if the dates do not show it.

    Years from 40 to 68 may be past or to come. The century then turns in the middle of the longest
    run of unused years, so that the dates lie close together, if no other run is half as long.
    """
    if "%y" not in (times.date_format or "") or not (times.values >= np.datetime64("2040")).any():
        return LAST_YEAR
    years = np.unique(times.values[~np.isnat(times.values)].astype("M8[Y]").astype(int) + 1970)
    steps = np.diff(years, append=years[0] + 100)
    if np.count_nonzero(2 * steps > steps.max()) > 1:
        return None
    latest = int(years[steps.argmax()])
    return (latest - 100 if latest >= 2040 else latest) + int(steps.max()) // 2


def up_to_year(dates: Array, last_year: int) -> Array:
    """Move the dates after a year back by a century."""
    months = dates.astype("M8[M]")
    earlier = months - np.timedelta64(1200, "M") + (dates - months)
    return np.where(dates >= np.datetime64(str(last_year + 1)), earlier, dates)


def either_date(cells: Cells, readings: list[Times]) -> str:
    """Say which cell is another date under each of two formats, and how to choose."""
    one, other = readings[:2]
    differs = (one.values < other.values) | (one.values > other.values)
    differs = differs if differs.any() else np.isnat(one.values) != np.isnat(other.values)
    return (
        f"{cells.first(differs)} could start with the day or with the month. Say which with"
        f" date_format={one.date_format!r} or {other.date_format!r} (--date-format)."
    )
