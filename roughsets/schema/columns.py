"""One column: a code for each row, and the domain that the codes index."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.schema.domain import Domain, code_type, object_array

#: What a source or the user says a column is. "numeric" is continuous where it has over two values
#: and else a scale, and "attribute" says only that it is no identifier.
Declared = (
    Literal[
        "symbolic", "scale", "continuous", "numeric", "attribute", "identifier", "groups", "counts"
    ]
    | None
)
#: What is declared of the columns that are neither conditions nor the decision.
ASIDE = "identifier", "groups", "counts"

_FEW_ROWS = 1000


class Column(NamedTuple):
    """An encoded column, before it has a role in a table."""

    name: str
    codes: Array
    domain: Domain
    declared: Declared = None

    def decoded(self) -> Array:
        """Return each row's value."""
        return self.domain.decode(self.codes)

    def texts(self, missing: str, spell: Callable[[Any], str] = str) -> Array:
        """Return each row's value as text. Each distinct value is spelled once."""
        spelled: Array = object_array([*map(spell, self.domain.items()), missing])[self.codes]
        return spelled

    def _sample(self, rows: Array) -> "Column":
        """Keep the given rising rows, with their marks. Codes keep their meaning, used or not."""
        return self._replace(codes=self.codes[rows], domain=self.domain.of_rows(self.codes, rows))

    def take(self, rows: Array) -> "Column":
        """Keep the given rising rows, and only the values that they hold."""
        _, codes, domain, _ = self._sample(rows)
        used = np.bincount(codes, minlength=domain.arity) > 0
        known = len(domain.values)
        values = narrowed(domain.values[used[:known]])
        domain = replace(domain, values=values, has_missing=bool(used[known:].any()))
        return self._recoded(np.maximum(used.cumsum() - 1, 0), domain, codes)

    def _recoded(self, new_codes: Array, domain: Domain, codes: Array | None = None) -> "Column":
        """Return the column in `domain`, where old code i becomes ``new_codes[i]``."""
        lookup = new_codes.astype(code_type(domain.arity), copy=False)
        if codes is None:
            codes = self.codes
        if len(codes) > _FEW_ROWS and codes.dtype == lookup.dtype == np.uint8:
            # Bytes are translated as they are, where numpy would widen every code.
            translation = lookup.tobytes()[:256].ljust(256)
            codes = np.frombuffer(codes.tobytes().translate(translation), np.uint8)
        else:
            codes = lookup.take(codes)
        return Column(self.name, codes, domain, self.declared)

    def without(self, is_gap: Array) -> "Column":
        """Return the column with the flagged values missing."""
        if not is_gap.any():
            return self
        domain = replace(self.domain, values=self.domain.values[~is_gap], has_missing=True)
        new_codes = np.where(is_gap, len(domain.values), (~is_gap).cumsum() - 1)
        domain = replace(domain, values=narrowed(domain.values), marks=None)
        return self._recoded(np.append(new_codes, len(domain.values)), domain)

    def missing_marks(self) -> Array:
        """Return how each missing cell was written, in row order; "" where that is unknown."""
        domain = self.domain
        count = np.count_nonzero(self.codes == len(domain.values)) if domain.has_missing else 0
        return np.resize(np.array([""], object) if domain.marks is None else domain.marks, count)

    def _stars(self) -> Array:
        """Flag the cells that say ``*``, as a value or as the mark of a gap."""
        domain = self.domain
        is_star = np.zeros(len(self.codes), np.bool_)
        if not domain.quantity:
            values = domain.pool.texts(domain.values) if domain.pool else domain.values.tolist()
            if "*" in values:
                is_star = self.codes == values.index("*")
        if domain.marks is not None:
            is_star[self.codes == len(domain.values)] = self.missing_marks() == "*"
        return is_star

    @property
    def _holds_ratings(self) -> bool:
        """Whether a star is a value like any other here. If not, it is LERS's "any value"."""
        return not self.domain.quantity and are_ratings(self.domain.values.tolist())

    def _wild_stars(self) -> Array:
        """Flag the cells that stand for any value."""
        flags = self._stars()
        return flags & (not self._holds_ratings) if flags.any() else flags

    def _ordered_as(self, order: Sequence[Any]) -> "Column":
        """Return the column with its values in the given order."""
        values = self.domain.values
        codes = dict.fromkeys(map(self.domain.code_of, order))
        old_codes = [code for code in codes if code is not None and code < len(values)]
        if left_out := np.delete(values, old_codes).tolist():
            raise RoughSetsError(f"The order for {self.name!r} lacks {listed(left_out)}.")
        new_codes = np.append(np.argsort(old_codes), len(values))
        # A numeric array promises rising order.
        ordered = values if old_codes == sorted(old_codes) else values[old_codes].astype(object)
        return self._recoded(new_codes, replace(self.domain, values=ordered, ordered=True))


def are_ratings(values: Iterable[Any]) -> bool:
    """Say whether some value is spelled with a star and more, as ``**`` is."""
    return any(isinstance(value, str) and "*" in value and value != "*" for value in values)


def narrowed(values: Array) -> Array:
    """Return whole floats as integers and midnights as plain dates, if all of them are."""
    if values.dtype.kind == "f":
        # Adding zero turns -0.0 into 0.0.
        return values.astype(np.int64) if is_whole(values).all() else values + 0.0
    if values.dtype.kind == "M" and np.array_equal(days := values.astype("M8[D]"), values):
        return days
    return values


def is_whole(floats: Array) -> Array:
    """Flag the floats that are exactly whole numbers."""
    flags: Array = (np.abs(floats) <= 2**53) & (floats == np.floor(floats))
    return flags
