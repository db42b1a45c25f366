"""The folds of cross-validation. They never part a group of rows."""

import copy
import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, check_count
from roughsets.tables.observations import observations_of
from roughsets.tables.table import DecisionTable

#: The rising places of the rows to learn from, and of those that are held out.
Split = tuple[Array, Array]

_RUNS_A_FOLD = 4  # which leaves enough of them to tell how much they differ


class Folds:
    """A table's rows, dealt into so many `folds` that every class is spread evenly.

    `folds` may also be a scikit-learn splitter. With `two_classes`, there are only as many folds
    as can each hold two classes. The `repeats` deal the rows afresh.
    """

    def __init__(
        self,
        table: DecisionTable,
        folds: Any,
        seed: int,
        *,
        repeats: int = 1,
        two_classes: bool = False,
    ) -> None:
        check_count("seed", seed, 0)
        check_count("repeats", repeats, 1)
        self.table = table
        groups, self.notes = observations_of(table)
        #: Each row's group, numbered from 0, and the first row of each group.
        self.groups = np.arange(len(table)) if groups is None else groups
        self.firsts = self.groups if groups is None else np.unique(groups, return_index=True)[1]
        if len(self.firsts) < 2:
            raise RoughSetsError("Cross-validation takes at least two objects, or two groups.")
        self._tables: dict[int, DecisionTable] = {}
        if isinstance(folds, str | type) or not hasattr(folds, "split"):
            check_count("folds", folds, 2)
            self.splits = list(self._dealt(folds, seed, repeats, two_classes))
        elif repeats > 1:
            raise RoughSetsError("repeats= takes a number of folds. Give a splitter that repeats.")
        else:
            self.splits = self._split_by(folds)

    def __len__(self) -> int:
        return len(self.splits)

    def __iter__(self) -> Iterator[tuple[DecisionTable, Array, Array]]:
        """Yield the table, the rows to learn from, and those that are held out.

        What made the table with a look at its decisions is learned again from the first rows.
        """
        recipe = self.table.recipe
        for fold, (train, test) in enumerate(self.splits):
            if fold not in self._tables:
                self._tables[fold] = recipe.redo(train) if recipe.looks else self.table
            yield self._tables[fold], train, test

    def in_runs(self, count: int) -> Self:
        """Return so many other folds, each with a stretch of successive rows of every class."""
        classes = self.table._class_blocks.take(self.firsts)
        sizes = classes.sizes()
        places = np.argsort(classes.grouped()) - (sizes.cumsum() - sizes)[classes.keys]
        runs = places * count * _RUNS_A_FOLD // sizes[classes.keys]
        other = copy.copy(self)
        other.groups, other._tables = runs[self.groups], {}
        other.splits = list(_splits(other.groups // _RUNS_A_FOLD))
        return other

    def _dealt(self, count: int, seed: int, repeats: int, two_classes: bool) -> Iterator[Split]:
        """Deal out each class's groups from the largest down, so that the folds are even."""
        classes, sizes = self.table._class_blocks.take(self.firsts), np.bincount(self.groups)
        if two_classes:
            *_, second_largest, _ = sorted([0, *classes.sizes().tolist()])
            count = min(count, max(second_largest, 2))
        magnitudes = -np.log2(sizes).astype(np.int8)
        rng = np.random.default_rng(seed)
        for _ in range(repeats):
            order = rng.permutation(len(sizes)).astype(np.uint32)
            order = classes.grouped(order[np.argsort(magnitudes[order], kind="stable")])
            fold_of = np.empty(len(sizes), np.int64)
            fold_of[order] = np.arange(len(sizes)) % count
            yield from _splits(fold_of[self.groups])

    def _split_by(self, splitter: Any) -> list[Split]:
        n_rows, classes = len(self.table), self.table._class_blocks.keys
        name = type(splitter).__name__
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The groups parameter is ignored")
                given = list(splitter.split(np.zeros((n_rows, 1)), classes, self.groups))
        except ValueError as error:
            raise RoughSetsError(f"{name} fails here: {error}") from error
        splits = [self._whole_groups(np.sort(train), np.sort(test)) for train, test in given]
        splits = [(train, test) for train, test in splits if len(train) and len(test)]
        if len(splits) < 2:
            raise RoughSetsError(f"Cross-validation takes two folds, and {name} leaves fewer.")
        if any(np.isin(self.groups[test], self.groups[train]).any() for train, test in splits):
            self.notes += ("The folds follow the time, so they test later rows of known groups.",)
        return splits

    def _whole_groups(self, train: Array, test: Array) -> Split:
        """Let each group follow its first row, unless that would let the time run back."""
        if not (len(train) and len(test)) or train[-1] > test[0]:
            is_learned, is_tested = (np.isin(self.firsts, rows) for rows in (train, test))
            return np.flatnonzero(is_learned[self.groups]), np.flatnonzero(is_tested[self.groups])
        is_new = ~np.isin(self.groups[test], self.groups[train])
        is_panel = 2 * np.count_nonzero(is_new) < len(test)  # the same groups, time after time
        return train, test if is_panel else test[is_new]


def _splits(fold_of: Array) -> Iterator[Split]:
    for fold in np.flatnonzero(np.bincount(fold_of)):
        yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
