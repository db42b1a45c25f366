"""Scoring what a classifier said of held-out rows."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets._display import optional
from roughsets.errors import RoughSetsError, check_choice
from roughsets.evaluation.features import as_floats
from roughsets.tables import DecisionTable

DEFAULT_SCORING = "balanced_accuracy"
_OUR_OWN = DEFAULT_SCORING, "accuracy"  # these need no scikit-learn


class Answers(NamedTuple):
    """The codes of some rows' classes, and those that were predicted."""

    truth: Array
    predicted: Array
    #: The probability of each class, or else a classifier's decision function.
    chances: Array | None = None
    margins: Array | None = None
    #: What would be predicted if the classes were equally large.
    evenly: Array | None = None
    #: How large the model was that answered, the seconds that it took to fit, and what it used.
    size: float = math.nan
    seconds: float = math.nan
    attributes: tuple[str, ...] = ()

    @classmethod
    def by_guessing(cls, table: DecisionTable, train: Array, test: Array) -> Self:
        """Answer with the classes' shares in the whole table, whatever the row.

        Those of the training rows would lean away from the test rows, and be too easy to beat.
        """
        shares = table._class_blocks.sizes() / len(table)
        commonest = np.full(len(test), shares.argmax())
        return cls(table._class_blocks.keys[test], commonest, np.tile(shares, (len(test), 1)))


class Scorer(NamedTuple):
    """A way to score. Higher is better."""

    name: str
    #: One of scikit-learn's scorers, unless we have our own.
    function: Callable[..., float] | None = None
    takes_labels: bool = False

    @classmethod
    def of(cls, scoring: Any) -> Self:
        """Take what scikit-learn's `scoring=` takes. None is the default."""
        if scoring is None or (isinstance(scoring, str) and scoring in _OUR_OWN):
            return cls(scoring or DEFAULT_SCORING)
        if callable(scoring):
            named = getattr(scoring, "_score_func", scoring)
            return cls(getattr(named, "__name__", "score"), scoring, takes_labels=True)
        metrics = optional("sklearn.metrics", "sklearn")
        check_choice("scoring", scoring, metrics.get_scorer_names())
        return cls(scoring, metrics.get_scorer(scoring))

    @property
    def words(self) -> str:
        """The name, for a sentence."""
        return "balanced accuracy" if self.name == DEFAULT_SCORING else self.name

    def scores(
        self, answers: Sequence[Answers], table: DecisionTable, tests: Sequence[Array]
    ) -> tuple[Array, Array | None]:
        """Return each fold's score; and for a sum over rows, how far each row moves their mean."""
        if self.function is not None:
            return self._replayed(self.function, zip(answers, tests, strict=True), table), None
        truth = np.concatenate([each.truth for each in answers])
        folds = np.repeat(np.arange(len(answers)), [len(each.truth) for each in answers])
        if self.name == DEFAULT_SCORING:
            evenly = [each.predicted if each.evenly is None else each.evenly for each in answers]
            return _means_over_strata(np.concatenate(evenly) == truth, folds, truth)
        if self.name == "accuracy":
            values = np.concatenate([each.predicted for each in answers]) == truth
        else:  # no probability counts as less than that of one row among all
            chances = np.concatenate([np.asarray(each.chances) for each in answers])
            values = np.log(chances[np.arange(len(truth)), truth].clip(1 / len(truth)))
        return _means_over_strata(values, folds, np.zeros_like(truth))

    def _replayed(
        self,
        function: Callable[..., float],
        folds: Iterable[tuple[Answers, Array]],
        table: DecisionTable,
    ) -> Array:
        from roughsets.evaluation.replay import replayed_score

        classes = np.flatnonzero(table._class_blocks.sizes())
        labels = np.arange(len(classes))
        if self.takes_labels:
            labels = np.array(table._decision_column.domain.values[classes].tolist())
        rows = as_floats(table)
        try:
            scores = np.array(
                [
                    replayed_score(function, answers, rows[test], classes, labels)
                    for answers, test in folds
                ]
            )
        except (ValueError, AttributeError) as error:
            raise RoughSetsError(f"The scoring {self.name!r} fails here: {error}") from error
        if not np.isfinite(scores).all():
            raise RoughSetsError(
                f"The scoring {self.name!r} is undefined on a fold, which may lack a class. Take"
                " fewer folds, or another scoring."
            )
        return scores


ACCURACY, LOG_LIKELIHOOD = Scorer("accuracy"), Scorer("log-likelihood")


def _means_over_strata(values: Array, folds: Array, strata: Array) -> tuple[Array, Array]:
    """Let each stratum weigh the same. One that a fold lacks counts as it does elsewhere."""
    _, strata, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    overall = np.bincount(strata, values) / sizes
    cells, shape = folds * len(sizes) + strata, (folds[-1] + 1, len(sizes))
    counts, sums = (np.bincount(cells, each, math.prod(shape)) for each in (None, values))
    means = np.where(counts.reshape(shape) > 0, (sums / counts.clip(1)).reshape(shape), overall)
    return means.mean(axis=1), (values - overall[strata]) / (sizes[strata] * len(sizes))
