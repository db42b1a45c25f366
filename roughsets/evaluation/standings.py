"""The result of a study: its tables of figures, and what the tests over them show."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from roughsets._display import Grid, Section, Shown, jsonable, optional, shown
from roughsets.errors import check_choice, counted, listed
from roughsets.evaluation.estimates import LEVEL
from roughsets.evaluation.publishing import draw_ranks, latex_table
from roughsets.evaluation.ranks import (
    SignedRanks,
    friedman,
    nemenyi,
    ranks_by_table,
    wilcoxon_with_holm,
)
from roughsets.evaluation.scoring import Scorer


class Outcome(NamedTuple):
    """One contender on one table, under one classifier."""

    scores: Sequence[float] = ()
    size: float = math.nan
    seconds: float = math.nan
    failure: str | None = None


#: Outcomes by the names of the table and the contender.
Outcomes = dict[tuple[str, str], Outcome]


class Study(Shown):
    """What `study` found. Its frames have a row for each table and a column for each contender.

    Attributes
    ----------
    scores, deviations
        The mean over the folds, and their standard deviation; nan where the contender failed.
    fold_scores
        Each fold's score, with a row for each table and fold.
    sizes
        The mean number of cuts, of selected attributes, or of conditions in rules.
    seconds
        The median time of a fold.
    failures
        The error, by the names of the table and the contender.
    by_classifier
        Where several classifiers judged, a study for each. This one then has a column for each
        contender and classifier.
    """

    def __init__(
        self,
        outcomes: Outcomes,
        scorer: Scorer,
        notes: Sequence[str] = (),
        by_classifier: dict[str, "Study"] | None = None,
    ) -> None:
        pandas = optional("pandas", "study")
        tables, contenders = (list(dict.fromkeys(names)) for names in zip(*outcomes, strict=True))

        def frame(field: str) -> Any:
            rows = [[getattr(outcomes[t, c], field) for c in contenders] for t in tables]
            return pandas.DataFrame(rows, tables, contenders)

        def folds_of(table: str) -> Any:
            return pandas.DataFrame(
                {c: pandas.Series(outcomes[table, c].scores, dtype=float) for c in contenders}
            )

        by_table = {table: folds_of(table) for table in tables}
        self.fold_scores = pandas.concat(by_table, names=["table", "fold"])
        self.scores = pandas.DataFrame([each.mean() for each in by_table.values()], tables)
        self.deviations = pandas.DataFrame([each.std() for each in by_table.values()], tables)
        self.sizes, self.seconds = frame("size"), frame("seconds")
        self.failures = {cell: each.failure for cell, each in outcomes.items() if each.failure}
        self.scoring, self._words = scorer.name, scorer.words
        self.notes, self.by_classifier = tuple(notes), by_classifier or {}
        self._ranks = ranks_by_table(self.scores)

    @property
    def ranks(self) -> Any:
        """Each contender's mean rank, on the tables where none failed. The best is 1."""
        return self._ranks.mean().reindex(self.scores.columns)

    @cached_property
    def p_value(self) -> float:
        """Friedman's test that all contenders are alike. For two, it is Wilcoxon's."""
        if self._ranks.shape[1] == 2 and len(self._ranks) > 1:
            return self._signed_ranks(*self._ranks).p_value
        return friedman(self._ranks)[0]

    @property
    def iman_davenport(self) -> float:
        """The p-value of Iman and Davenport's F, a less cautious form of Friedman's test."""
        return friedman(self._ranks)[1]

    @cached_property
    def pairwise(self) -> Any:
        """For any two contenders, the p-value of Wilcoxon's test, with Holm's correction."""
        return wilcoxon_with_holm(self.scores[self._ranks.columns], list(self.scores))

    @cached_property
    def nemenyi(self) -> Any:
        """For any two contenders, the p-value of Nemenyi's test of their mean ranks."""
        return nemenyi(self._ranks, list(self.scores))

    def _signed_ranks(self, first: str, second: str) -> SignedRanks:
        return SignedRanks.of(self.scores[first], self.scores[second])

    def plot(self, ax: Any = None, *, test: str = "wilcoxon") -> Any:
        """Draw the critical-difference diagram, and return the matplotlib axes.

        The mean ranks stand on a line. No two contenders over one bar are told apart at 5%, by
        `pairwise` or, with ``test="nemenyi"``, by `nemenyi`.
        """
        check_choice("test", test, ("wilcoxon", "nemenyi"))
        p_values = self.pairwise if test == "wilcoxon" else self.nemenyi
        return draw_ranks(self.ranks, p_values <= LEVEL, ax)

    def to_latex(self, digits: int = 3) -> str:
        """Return a table for booktabs, of mean ± deviation (size) and the mean ranks."""
        if self.by_classifier:
            parts = self.by_classifier.items()
            return "\n\n".join(f"% {shown(name)}\n{each.to_latex(digits)}" for name, each in parts)
        return latex_table(self.scores, self.deviations, self.sizes, self.ranks, digits)

    def to_dict(self) -> dict[str, Any]:
        """Return every figure, in JSON's own types."""
        frames = "scores", "deviations", "sizes", "seconds", "pairwise", "nemenyi"
        by_table = self.fold_scores.groupby("table", sort=False)
        failures = [
            {"table": table, "contender": contender, "error": error}
            for (table, contender), error in self.failures.items()
        ]
        return {
            "scoring": self.scoring,
            **{name: jsonable(getattr(self, name).to_dict("index")) for name in frames},
            "fold_scores": {table: jsonable(each.to_dict("list")) for table, each in by_table},
            "ranks": jsonable(self.ranks.to_dict()),
            "p_value": jsonable(self.p_value),
            "iman_davenport": jsonable(self.iman_davenport),
            "verdict": self.verdict,
            "failures": failures,
            "notes": list(self.notes),
            "by_classifier": {name: each.to_dict() for name, each in self.by_classifier.items()},
        }

    @property
    def verdict(self) -> str:
        """What the tests show, in plain sentences."""
        if self.by_classifier:
            return " ".join(f"By {name}: {s.verdict}" for name, s in self.by_classifier.items())
        n_tables, n_contenders = self._ranks.shape
        if min(n_tables, n_contenders) < 2:
            return "A test takes at least two tables on which two contenders ran."
        test = f"Wilcoxon's p = {self.p_value:.2g}"
        if n_contenders > 2:
            test = (
                f"Friedman's p = {self.p_value:.2g}, and Iman and Davenport's"
                f" {self.iman_davenport:.2g}"
            )
        tables = counted(n_tables, "table")
        if self.p_value > LEVEL:
            said = f"On {tables}, no difference is shown ({test})."
        else:
            said = f"On {tables}, the contenders differ ({test}). {self._on_the_leader()}"
        # The least p-value of Wilcoxon's test is 2 / 2^tables, and Holm multiplies it by the pairs.
        fewest = math.ceil(math.log2(2 * math.comb(n_contenders, 2) / LEVEL))
        if len(self.scores) < fewest:
            said += f" With {n_contenders} contenders, a pair can differ only from {fewest} tables."
        return said

    def _on_the_leader(self) -> str:
        leader = self.ranks.idxmin()
        apart = [name for name, p_value in self.pairwise[leader].items() if p_value <= LEVEL]
        beaten = [name for name in apart if self._signed_ranks(leader, name).lead > 0]
        shows = f"it ahead of {listed(beaten, len(beaten))}" if beaten else "it ahead of none"
        if winners := [name for name in apart if name not in beaten]:
            shows += f", and behind {listed(winners, len(winners))}"
        return (
            f"{leader!r} ranks first. Wilcoxon's test, at 5% with Holm's correction, shows {shows}."
        )

    def _sections(self) -> Iterator[Section]:
        for name, part in self.by_classifier.items():
            yield from (shown(f"Judged by {name}"), *part._sections(), "")
        if not self.by_classifier:
            yield f"Scores by {self._words}"
            yield Grid(["table", *self.scores], self.scores.itertuples())
            figures = (
                self.ranks,
                self.scores.mean(),
                self.sizes.mean().round(1),
                self.seconds.mean(),
            )
            rows = zip(self.scores, *(each.tolist() for each in figures), strict=True)
            by_rank = sorted(rows, key=lambda row: math.inf if math.isnan(row[1]) else row[1])
            headings = ["contender", "mean rank", "score", "size", "seconds"]
            yield from ("", Grid(headings, by_rank), "", self.verdict)
            for (table, contender), error in self.failures.items():
                yield shown(f"{contender} failed on {table}, which counts for no one. {error}")
        yield from self.notes
