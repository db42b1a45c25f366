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
        if isinstance(folds, str) or not hasattr(folds, "split"):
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
        classes = self.table.class_blocks.take(self.firsts)
        sizes = classes.sizes()
        places = np.argsort(classes.grouped()) - (sizes.cumsum() - sizes)[classes.keys]
        runs = places * count * _RUNS_A_FOLD // sizes[classes.keys]
        other = copy.copy(self)
        other.groups, other._tables = runs[self.groups], {}
        other.splits = list(_splits(other.groups // _RUNS_A_FOLD))
        return other

    def _dealt(self, count: int, seed: int, repeats: int, two_classes: bool) -> Iterator[Split]:
        """Deal out each class's groups from the largest down, so that the folds are even."""
        classes, sizes = self.table.class_blocks.take(self.firsts), np.bincount(self.groups)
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
        """Where the splitter parts a group, its first row decides: so time never runs back."""
        n_rows, classes = len(self.table), self.table.class_blocks.keys
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The groups parameter is ignored")
                given = list(splitter.split(np.zeros((n_rows, 1)), classes, self.groups))
        except ValueError as error:
            raise RoughSetsError(f"{type(splitter).__name__} fails here: {error}") from error
        splits = []
        for train, test in given:
            is_tested = np.isin(self.firsts, test)[self.groups]
            train, test = np.sort(train), np.sort(test)
            splits.append((train[~is_tested[train]], test[is_tested[test]]))
        splits = [(train, test) for train, test in splits if len(train) and len(test)]
        if len(splits) < 2:
            raise RoughSetsError(
                f"{type(splitter).__name__} leaves fewer than two folds that part no group."
                f" {' '.join(self.notes)} To keep an identifier as an attribute, name it as"
                " symbolic."
                if self.notes
                else f"Cross-validation takes two folds, and {type(splitter).__name__} gives fewer."
            )
        return splits


def _splits(fold_of: Array) -> Iterator[Split]:
    for fold in np.flatnonzero(np.bincount(fold_of)):
        yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
