"""Whether a typed column is a measurement, an identifier or a decision. No row's place counts.

Engines count these few facts for themselves, and then ask the same questions.
"""

import re
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import NoDecision, counted
from roughsets.schema.columns import Column, Declared
from roughsets.schema.domain import Domain, Level
from roughsets.schema.times import Quantity

# Whole numbers this close together, or this few, are codes, months or scales.
_WIDEST_SCALE = 12
_MOST_CODES = 5
_FEWEST_ROWS_TO_JUDGE = 5
_MANY_CLASSES, _RARE, _WIDEST_SPACING = 20, 5, 5

_THINGS = (
    "account|accession|acct|application|booking|card|case|claim|client|code|contract|cust|customer"
    "|doc|emp|employee|id|invoice|item|line|loan|member|obs|order|pat|patient|phone|policy|receipt"
    "|rec|record|ref|reference|row|sample|seq|serial|student|study|subject|ticket|transaction"
)
_NAMED_AS_IDENTIFIER = re.compile(
    r"(?i)^(\W*|_*|number|index|key|serial|row|rownames|ref|reference|seqn|ssn|ean|isbn|sku|upc)$"
    r"|^(account|client|customer|employee|invoice|member|policy|record|student|subject|ticket)$"
    rf"|(^|[\W_])({_THINGS})[\W_]*(number|num|nbr|no|nr|index|key|code|ref|id)$|^id[\W_]|^unnamed"
    r"|(^|[\W_])(id|no|nr|mrn)\W*$|[\W_](code|key)$|#$|nummer$|[编編序]号$"
)
_PEOPLE = (
    "animal|child|client|customer|employee|family|household|individual|member|participant|patient"
    "|person|respondent|speaker|student|subj|subject|user"
)
_NAMED_AS_PERSON = re.compile(
    rf"(?i)^(({_PEOPLE})[\W_]*(code|id|key|name|uuid)"
    r"|patient|participant|respondent|subj|id|[ehp]+id|ptid|mrn|u?subjid|uuid)$"
)
_NAMED_AS_GROUP = re.compile(
    rf"(?i:^({_PEOPLE})$|^({_PEOPLE}|{_THINGS})[\W_]*(number|num|no|nr|key|id)$"
    r"|(^|[\W_])(id|nr)\W*$|^id[\W_]|[\W_]no\W*$)|[a-z](Id|ID|No|Nr)$|[编編]号$"
)
_NAMED_AS_TIME = re.compile(r"(?i)^t$|time|date|day|week|month|quarter|year|period|step")
_FEW_GROUPS, _FEW_ROWS = 6, 30


class Extent(NamedTuple):
    """How many values a column has, of what kind, and if they are whole the least and greatest."""

    n_values: int
    quantity: Quantity | None
    ends: tuple[Any, Any] | None = None

    @classmethod
    def of(cls, domain: Domain) -> Self:
        """Measure a domain."""
        values = domain.values
        ends = (values.item(0), values.item(-1)) if domain.is_whole and len(values) else None
        return cls(len(values), domain.quantity, ends)

    @property
    def looks_measured(self) -> bool:
        """Whether the values, left to the default, are continuous."""
        if self.quantity == "number" and not self.ends:
            return self.n_values > 2
        is_narrow = self.ends and self.ends[1] - self.ends[0] <= _WIDEST_SCALE
        return bool(self.quantity) and self.n_values > _MOST_CODES and not is_narrow

    @property
    def numbers_things(self) -> bool:
        """Whether the values could be some of 0, 1, 2, ...: close together, and close to zero."""
        if not self.ends:
            return False
        low, high = self.ends
        spacing = (high - low + 1) / self.n_values
        return bool(spacing <= _WIDEST_SPACING and 0 <= low <= _WIDEST_SPACING * spacing)

    def level(self, declared: Declared) -> Level:
        """Return how much of the values' order counts, given what is declared of them."""
        if declared == "symbolic" or not self.quantity:
            return "symbolic"
        if declared in ("scale", "continuous"):
            return declared
        is_measured = self.looks_measured or (declared == "numeric" and self.n_values > 2)
        return "continuous" if is_measured else "scale"

    def _differs_in_most(self, n_rows: int) -> bool:
        return 10 * self.n_values >= 9 * n_rows

    def identifies(self, name: str, n_rows: int) -> bool:
        """Say whether the values label the rows: as text, or else by their name."""
        if n_rows < _FEWEST_ROWS_TO_JUDGE or not self._differs_in_most(n_rows):
            return False
        if self.ends or self.quantity == "date":
            return is_named_as_identifier(name)
        return not self.quantity

    def identifies_groups(self, name: str, n_rows: int) -> bool:
        """Say whether, by their name, the values label people, or many things with a few rows."""
        if (self.quantity and not self.ends) or self._differs_in_most(n_rows):
            return False
        if is_named_as_person(name):
            return self.n_values > _FEW_GROUPS
        have_few_rows = n_rows <= self.n_values * min(self.n_values, _FEW_ROWS)
        return self.n_values > _WIDEST_SCALE and have_few_rows and is_named_as_group(name)

    def numbers_rows(self, n_known: int, n_rows: int, n_left_out: int) -> bool:
        """Say whether the `n_known` cells are the rows' own numbers, from 0 or 1, in any order."""
        if not (self.ends and self.n_values == n_known and self.identifies("row", n_rows)):
            return False
        low, high = self.ends
        first = 1 if low > 0 else 0
        return bool(low >= 0 and high < first + n_rows + n_left_out)


def is_named_as_identifier(name: str) -> bool:
    """Say whether a name is such as LoanNr, order_number or MRN."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    return bool(_NAMED_AS_IDENTIFIER.search(words)) or is_named_as_person(name)


def is_named_as_person(name: str) -> bool:
    """Say whether a name is such as patient or customer_id."""
    return bool(_NAMED_AS_PERSON.search(name))


def is_named_as_group(name: str) -> bool:
    """Say whether it is that, or such as family, store_id or OrderNo."""
    return is_named_as_person(name) or bool(_NAMED_AS_GROUP.search(name))


def tells_the_time(name: str, domain: Domain) -> bool:
    """Say whether a column holds dates, or is named as if it did."""
    return domain.quantity == "date" or bool(_NAMED_AS_TIME.search(name))


def looks_measured(domain: Domain) -> bool:
    """Say whether a domain's values, left to the default, are continuous."""
    return Extent.of(domain).looks_measured


def check_decision(decision: Column, class_sizes: Array, *, is_named: bool) -> None:
    """Raise unless the values of a column are classes."""
    name, _, domain, declared = decision
    if declared == "symbolic":
        return
    extent = Extent.of(domain)
    n_rows = int(class_sizes.sum())
    all_differ = extent.n_values == n_rows
    has_fractions = extent.looks_measured and domain.is_numeric and not domain.is_whole
    if all_differ and not (is_named or has_fractions) and n_rows >= _FEWEST_ROWS_TO_JUDGE:
        raise NoDecision(
            f"The last column, {name!r}, differs in every row, so it is hardly the decision."
            " Name the decision with decision= (-d on the command line); if it is continuous,"
            " bin it first."
        )
    are_rare = extent.n_values > _MANY_CLASSES and np.median(class_sizes) < _RARE
    is_spread = all_differ and declared != "attribute"
    is_spread |= are_rare and not extent.numbers_things
    if extent.ends and (are_rare or extent.n_values > 5 * _MANY_CLASSES):
        is_spread |= _thin_out(domain.values)
    if declared == "continuous" or has_fractions or (extent.looks_measured and is_spread):
        raise NoDecision(
            f"The decision {name!r} is continuous ({counted(extent.n_values, 'different value')}),"
            f" and rough sets need classes. Bin it first, as with pandas.qcut(frame[{name!r}], 3),"
            " or name another column with decision= (-d on the command line). If each value is"
            f" a class, say symbolic=[{name!r}] (--symbolic), or give an estimator"
            " text or categories. To select attributes, it may stay as it is:"
            f" select_attributes(InformationSystem(frame), decision={name!r})."
        )


def _thin_out(numbers: Array) -> bool:
    """Say whether rising whole numbers lie close but unevenly, as incomes do and codes do not."""
    low, middle, high = numbers[[0, len(numbers) // 2, -1]].astype(np.float64)
    are_close = high - low <= _WIDEST_SPACING * len(numbers)
    by_chance = 1.5 / np.sqrt(len(numbers))  # three standard errors of the middle's place
    return bool(are_close and abs((middle - low) / (high - low) - 0.5) > max(by_chance, 0.15))


def measurement_or_classes(decision: Column) -> Column:
    """Return a column that is to be predicted: continuous, unless its values could be classes."""
    sizes = np.bincount(decision.codes)[: len(decision.domain.values)]
    level: Level = "symbolic"
    try:
        check_decision(decision, sizes, is_named=True)
    except NoDecision:
        level = "continuous"
    return decision._replace(domain=decision.domain.at_level(level))
