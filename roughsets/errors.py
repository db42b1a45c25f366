"""The exceptions that users see, and the messages that many callers share."""

import difflib
import math
import numbers
from collections.abc import Collection, Iterable
from itertools import islice


class RoughSetsError(ValueError):
    """Something is wrong with the input. The message names the cause and what to do.

    Examples
    --------
    >>> import roughsets as rs
    >>> rs.DecisionTable({"fever": ["high"], "flu": ["yes"]}).positive_region(["fevre"])
    Traceback (most recent call last):
    roughsets.errors.RoughSetsError: There is no attribute 'fevre'. Did you mean 'fever'?
    """


class TimeLimitError(RoughSetsError):
    """A search that must be complete to be right was not, when its time ran out."""


class NoDecision(RoughSetsError):
    """The column that was taken for the decision holds no classes."""


class MissingExtra(ModuleNotFoundError):
    """An optional library is not installed. The message says how to install it."""


class Routine(str):
    """A note that is for the record: it would not change what the user does."""


def listed(items: Collection[object], most: int = 6) -> str:
    """Quote the first few items, and say how many more there are."""
    shown = ", ".join(map(repr, islice(items, most)))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(count: int, noun: str, plural: str = "") -> str:
    """Put a count before its noun: '1 row', '2,000 rows'."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{count:,} {noun}"


def unknown(what: str, name: object, known: Iterable[object]) -> RoughSetsError:
    """Return the error for a name that is not among the `known` ones."""
    choices = [str(choice) for choice in known]
    folded = {choice.casefold(): choice for choice in choices}
    wanted = str(name).casefold()
    if close := difflib.get_close_matches(wanted, folded):
        in_order = (each for each in folded if each in close)  # so that the first of equals wins
        best = max(in_order, key=lambda each: difflib.SequenceMatcher(None, each, wanted).ratio())
        hint = f" Did you mean {folded[best]!r}?"
    else:
        hint = f" Choose from {listed(choices, 10)}." if choices else ""
    return RoughSetsError(f"There is no {what} {name!r}.{hint}")


def check_choice(what: str, name: object, known: Collection[str]) -> None:
    """Raise unless `name` is one of `known`."""
    if not isinstance(name, str) or name not in known:
        raise unknown(what, name, known)


def check_count(name: str, value: object, least: int) -> None:
    """Raise unless the argument is a whole number of at least `least`."""
    if not hasattr(value, "__index__") or value.__index__() < least:
        raise RoughSetsError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_penalty(penalty: object) -> None:
    """Raise unless a learned method can scale its prices so. The least already fits every row."""
    if not (isinstance(penalty, numbers.Real) and 0.01 <= float(penalty) < math.inf):
        raise RoughSetsError(f"penalty must be a number from 0.01 up, not {penalty!r}.")


def rows_in(share: float, n_rows: int) -> int:
    """Return the fewest rows that make up a share of them."""
    return math.ceil(share * n_rows - 1e-9)  # 0.07 * 100 is over 7


def check_share(name: str, value: object) -> None:
    """Raise unless the argument lies strictly between 0 and 1."""
    if not (isinstance(value, numbers.Real) and 0 < float(value) < 1):
        raise RoughSetsError(f"{name} must lie between 0 and 1, not {value!r}.")
