"""A selection, as users get it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Rows, Section, notebook_html, printable, shown
from roughsets.discretization import Cuts
from roughsets.reducts import Attributes
from roughsets.selection.trial import Trial

_BITS_A_NAT = 1 / math.log(2)
_PRINTED_LEFT_OUT = 10


class Standing(NamedTuple):
    """An attribute's `rank` from 1, the evidence for it in bits, and what became of it.

    Evidence is the logarithm of a Bayes factor: 10 bits are odds of a thousand to one that the
    attribute tells something, and under 0 the odds are for chance. `score` is that of the attribute
    alone, or `added` if that is higher; `added` is that beside the ones chosen before it.

    `verdict` is "kept", "filler" (kept to make up k, with no evidence), "required", "forbidden",
    "useful" (but beyond k), "needless" (it matters, but is not shown to add to the kept ones), or
    "no evidence". A needless attribute is most `like` the kept one that is named.
    """

    attribute: str
    rank: int
    score: float
    added: float
    verdict: str
    like: str | None


class Ranking(Rows[Standing]):
    """A `Standing` for each attribute: the chosen ones as they joined, then the rest by score."""

    _HEADINGS: ClassVar = {name: name for name in Standing._fields}

    def _record(self, item: Standing) -> dict[str, Any]:
        return item._asdict()

    def _grid(self, most: int | None = None) -> Grid:
        """Return the first `most` rows, with the evidence in whole bits."""

        def cells(row: Standing) -> tuple[object, ...]:
            added = None if math.isnan(row.added) else round(row.added)
            verdict = f"{row.verdict}, like {row.like}" if row.like else row.verdict
            return row.rank, row.attribute, round(row.score), added, verdict

        headings = ["rank", "attribute", "evidence (bits)", "added", "verdict"]
        return Grid(headings, map(cells, self[:most]), len(self))


@dataclass(frozen=True, repr=False)
class Selection(Attributes):
    """The selected attributes, as a sequence of names, and the `reason` for no more."""

    reason: str
    #: Where the search cut the selected attributes that are continuous.
    cuts: Cuts = field(compare=False)
    #: The names of all attributes that were offered.
    _offered: tuple[str, ...] = field(compare=False)
    _trial: Trial = field(compare=False)

    def __getstate__(self) -> dict[str, Any]:
        kept = {"scores": self.scores, "ranking": self.ranking}
        return super().__getstate__() | kept | {"_trial": None}

    @cached_property
    def scores(self) -> dict[str, float]:
        """Each attribute's evidence in bits, in the order of `ranking`. See `Standing`."""
        scores = (self._trial.scores * _BITS_A_NAT).tolist()
        return {self._offered[j]: scores[j] for j in self._trial.order}

    @cached_property
    def ranking(self) -> Ranking:
        """Every attribute's rank, evidence and verdict. On first use it costs about a selection."""
        trial = self._trial
        verdicts = dict.fromkeys(trial.order, "no evidence")
        like = {}
        left_out = np.setdiff1d(np.flatnonzero(trial.is_relevant), trial.kept).astype(np.int64)
        if len(left_out):
            would_add = trial.would_add(left_out)
            verdicts |= dict.fromkeys(left_out[would_add].tolist(), "useful")
            verdicts |= dict.fromkeys(left_out[~would_add].tolist(), "needless")
            like = self._likest(left_out[~would_add])
        verdicts |= {j: "kept" if trial.is_relevant[j] else "filler" for j in trial.kept}
        verdicts |= dict.fromkeys(trial.required, "required")
        verdicts |= dict.fromkeys(trial.forbidden, "forbidden")
        scores = self.scores
        rows = []
        for rank, j in enumerate(trial.order, 1):
            name = self._offered[j]
            added = trial.added.get(j, math.nan) * _BITS_A_NAT
            rows.append(Standing(name, rank, scores[name], added, verdicts[j], like.get(j)))
        return Ranking(rows)

    def _likest(self, attributes: Array) -> dict[int, str]:
        if not (self._trial.kept and len(attributes)):
            return {}
        likest = self._trial.likest_kept(attributes).tolist()
        return {j: self._offered[kept] for j, kept in zip(attributes.tolist(), likest, strict=True)}

    def to_dict(self) -> dict[str, Any]:
        """Return the names, the reason, the ranking and the steps, in JSON's own types."""
        return {
            "selected": list(self),
            "reason": self.reason,
            "ranking": self.ranking.to_dict()["rows"],
            "steps": self.steps.to_dict()["rows"],
        }

    def to_pandas(self) -> Any:
        """Return the ranking as a data frame."""
        return self.ranking.to_pandas()

    def _sections(self, most_left_out: int) -> Iterator[Section]:
        yield f"Selected: {shown(self.attributes)}"
        yield self.reason
        yield ""
        yield self.ranking._grid(len(self) + most_left_out)

    def to_text(self, most_left_out: int = _PRINTED_LEFT_OUT) -> str:
        """Return the names, the reason, and the ranking down to so many that were left out."""
        return printable("\n".join(map(str, self._sections(most_left_out))))

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return notebook_html(self._sections(_PRINTED_LEFT_OUT))
