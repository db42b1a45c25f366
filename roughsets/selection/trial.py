"""All that one selection finds out about the attributes, which it knows by their positions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import counted
from roughsets.learning import FIRST_ROWS, AdditiveModel, Classes, Residuals, stages
from roughsets.selection.forward import ForwardSearch
from roughsets.selection.interactions import within
from roughsets.selection.offers import FINALISTS, offers_of
from roughsets.selection.relevance import Relevance, bar_for
from roughsets.selection.terms import AttributeTerms, ModelTerm, of_bins


@dataclass
class Trial:
    """Attributes on trial. Those past `n_offered` cannot join, but their luck raises the bar."""

    terms: AttributeTerms
    required: Sequence[int]
    forbidden: Sequence[int]
    n_offered: int
    rounds: int
    seed: int

    def __post_init__(self) -> None:
        self.bins, self.target = self.terms.bins, self.terms.target
        self._tried = np.delete(np.arange(len(self.bins)), self.forbidden)
        self._may_join = np.zeros(len(self.bins), np.bool_)
        self._may_join[self._tried[self._tried < self.n_offered]] = True
        self.kept = list(self.required)
        #: The evidence with which each attribute joined the ones before it.
        self.added: dict[int, float] = {}
        self.reason = ""
        self._joined: list[ModelTerm] = []

    def run(self, k: int | str | None) -> None:
        """Answer one of the three questions, in `kept` and `reason`."""
        if not self.target.nats:
            self.reason = "Stopped because every object has the same decision, or one of its own."
        else:
            sizes = stages(self.bins.n_rows, self.target.n_outputs)
            search = ForwardSearch(
                self.terms, sizes, self.required, self._may_join, len(self._tried)
            )
            if isinstance(k, int):
                search.choose(k)
            else:
                search.choose_enough(self._relevance)
            self.kept, self.added = search.chosen, search.added
            self._joined = list(search.model.terms)
            self.reason = self._why_stopped(search)
        if isinstance(k, int):
            self._fill(k)
        elif k == "relevant":
            self.kept = [j for j in self.order if j in self.required or self.is_relevant[j]]
            self.reason = (
                "Stopped because no other attribute is shown to matter. Of those that matter by"
                f" themselves, at most about 1 in {(self.rounds + 1) // 2} is false."
            )

    def withdraw(self, k: int | str | None) -> None:
        """Hold no attribute for relevant, since the order of the rows could explain them all."""
        self.is_relevant = np.zeros(len(self.bins), np.bool_)
        if not isinstance(k, int):
            self.kept, self.added, self._joined = list(self.required), {}, []
            self.reason = "Stopped because no attribute is shown to matter."
        self.reason += (
            " Successive rows resemble each other, and that could explain all of the evidence."
            " If the order of the rows means nothing, shuffle them."
        )

    def _fill(self, k: int) -> None:
        """Make up the number with attributes that hold one value, if there are no others."""
        spare = np.flatnonzero(self._may_join)
        spare = spare[~np.isin(spare, self.kept)]
        self.kept = [*self.kept, *spare[: k - len(self.kept)].tolist()]
        self.reason = (
            f"Stopped because {counted(k, 'attribute')} {'was' if k == 1 else 'were'} asked for."
        )
        if len(self.kept) < k:
            self.reason = "Stopped because no attribute is left."

    def _why_stopped(self, search: ForwardSearch) -> str:
        if not np.delete(self._may_join, search.chosen).any():
            return "Stopped because no attribute is left."
        if search.chosen:
            reason = "Stopped because no further attribute was shown to add enough"
        else:
            reason = (
                f"Stopped because no attribute beat the best one in each of {self.rounds} shuffles"
            )
        if not search.n_paired:
            return f"{reason}."
        if search.n_paired < np.count_nonzero(self._may_join & self.bins.varies):
            return f"{reason}, and no pair of the {search.n_paired:,} most promising did either."
        return f"{reason}, and no pair did either."

    @cached_property
    def _unexplained(self) -> Residuals:
        return AdditiveModel(self.target, {}).standardized

    @cached_property
    def _relevance(self) -> Relevance:
        return Relevance(self.terms, self._unexplained, self._tried, self.rounds, self.seed)

    @cached_property
    def _is_relevant_alone(self) -> Array:
        return self._relevance.of(np.arange(len(self.bins)))

    @cached_property
    def scores(self) -> Array:
        """Each attribute's evidence by itself, or where that is higher, as it joined."""
        scores = self._relevance.evidence.copy()
        for attribute, evidence in self.added.items():
            scores[attribute] = max(scores[attribute], evidence)
        scores[~self.bins.varies] = scores.min(initial=0)
        return scores

    @cached_property
    def order(self) -> list[int]:
        """The offered attributes: those that were chosen as they joined, and then by score."""
        rest = np.lexsort([-self.scores, ~self.bins.varies])
        rest = rest[(rest < self.n_offered) & ~np.isin(rest, self.kept)]
        return [*self.kept, *rest.tolist()]

    @cached_property
    def is_relevant(self) -> Array:
        """Flags for the attributes that beat chance: alone, as they joined, or beside a partner."""
        flags = self._is_relevant_alone.copy()
        bar = bar_for(len(self._tried))
        flags[[j for j, evidence in self.added.items() if evidence > bar]] = True
        for term in self._joined:
            if len(term.attributes) > 1:
                flags[self._standing_in(term, ~flags, bar)] = True
        flags &= self._may_join
        return flags

    def _standing_in(self, term: ModelTerm, is_open: Array, bar: float) -> list[int]:
        """Return the attributes that could take the place of one that shows nothing alone."""
        candidates = np.flatnonzero(is_open & self._may_join)
        found = []
        for attribute in term.attributes:
            if not self._is_relevant_alone[attribute]:
                blocks = self.terms.cells([j for j in term.attributes if j != attribute])
                evidence = within(self.terms, blocks, candidates, self._unexplained)
                found += candidates[evidence > bar].tolist()
        return found

    def would_add(self, attributes: Array) -> Array:
        """Flag the relevant attributes that the kept ones do not make needless."""
        in_model = {j for term in self._joined for j in term.attributes}
        joined = [*self._joined, *(self.terms.usual(j) for j in self.kept if j not in in_model)]
        model = AdditiveModel(self.target, {term: self.terms.design(term) for term in joined})
        offered = self.terms.best_forms(attributes, model.standardized)
        batches = (
            offered[start : start + FINALISTS] for start in range(0, len(offered), FINALISTS)
        )
        offers = (offers_of(self.terms, model, each) for each in batches)
        return np.concatenate([o.is_worthy | (o.evidence > 0) & ~o.is_near_copy for o in offers])

    def likest_kept(self, attributes: Array) -> Array:
        """Return, for each attribute, the kept one of whose bins it tells the largest share."""
        terms = self.terms.first(FIRST_ROWS)
        likeness = np.zeros((len(self.kept), len(attributes)))
        for shares, j in zip(likeness, self.kept, strict=True):
            cells = terms.cells([j])
            if cells.bound > 1:
                as_decision = Classes.of(cells.keys, np.ones(len(cells.keys)))
                sums = terms.bins.sums(attributes, *AdditiveModel(as_decision, {}).residuals)
                evidence = as_decision.share * of_bins(sums)
                shares[:] = evidence / as_decision.nats
        likest: Array = np.array(self.kept)[likeness.argmax(axis=0)]
        return likest
