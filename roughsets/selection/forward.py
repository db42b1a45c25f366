"""The forward search: add the attribute that best explains what the chosen ones leave.

References
----------
.. [1] Y. C. Pati, R. Rezaiifar and P. S. Krishnaprasad, Orthogonal Matching Pursuit, 1993, has the
   idea for least squares. We refit a likelihood, weigh groups of effects by their Bayes factor,
   and take from each candidate what the model already has.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from roughsets._compiled import Array
from roughsets._progress import progress
from roughsets.learning import AdditiveModel, first_of_best, standardized
from roughsets.selection.interactions import best_interaction
from roughsets.selection.offers import FINALISTS, NEGLIGIBLE, Offers, offers_of, strictness
from roughsets.selection.relevance import Relevance, bar_for
from roughsets.selection.terms import AttributeTerms, ModelTerm

_FINALISTS_CELLS = 100_000  # on many rows, fewer attributes are weighed in full
_UNLIKE = 0.3  # the correlation under which one term leaves over nine tenths of another's variance


class ForwardSearch:
    """Chooses among the attributes that `may_join`, beside the `required` ones.

    A tall table is searched in `stages` of ever more rows. A stage is left once nothing in it is
    beyond doubt, so strong attributes are found quickly and weak ones are still found.
    """

    def __init__(
        self,
        terms: AttributeTerms,
        stages: Iterable[int],
        required: Sequence[int],
        may_join: Array,
        n_tried: int,
    ) -> None:
        self._whole, self._stages = terms, list(stages)
        self._required, self._may_join = list(required), may_join & terms.bins.varies
        self._n_tried, self._bar = n_tried, bar_for(n_tried)
        #: Each attribute's evidence when it was last screened, and whether that was for its curves.
        self._promise, self._is_smooth = np.zeros(len(may_join)), terms.bins.is_ordered.copy()
        self._head_starts = np.zeros(len(may_join))
        self.chosen = list(required)
        #: The evidence with which each attribute joined.
        self.added: dict[int, float] = {}
        #: Among how many attributes the search last looked for pairs in vain.
        self.n_paired = 0
        self._has_screened_all = False
        self.model: AdditiveModel
        self._next_stage(map(terms.usual, required), {})

    def choose(self, k: int) -> None:
        """Add attributes until there are `k`, whether or not they beat chance."""
        may_interact = True
        with progress("Selecting", "attributes", k) as advance:
            while len(self.chosen) < k and self._candidates.size:
                offers = self._offers()
                is_idle_copy = offers.is_near_copy & ~offers.is_worthy
                merits = np.where(is_idle_copy, offers.gain - self._bar, offers.evidence)
                if merits.max() < self._bar:
                    if self._stages:
                        self._enlarge(offers)
                        continue
                    if may_interact and self._add_interaction(k - len(self.chosen), least=0):
                        continue
                    may_interact = False
                    if self._whole.bins.n_rows * NEGLIGIBLE > self._bar:
                        self._fill(k)  # with so many rows, the rest are as good as noise
                        return
                # A fit costs the cube of the attributes, so a large model takes several at a time.
                room = min(1 + len(self.chosen) // FINALISTS, k - len(self.chosen))
                advance(self._join(offers, merits, room))

    def choose_enough(self, relevance: Relevance) -> None:
        """Add attributes while they beat chance, and drop those that are no longer needed."""
        self._head_starts = relevance.evidence.clip(0, self._bar)
        pruned: list[int] = []
        with progress("Selecting", "attributes") as advance:
            while self._candidates.size:
                offers = self._offers()
                deserve = self._deserve_a_place(self.model, offers, relevance)
                if deserve.any():
                    self._join(offers, np.where(deserve, offers.evidence, -np.inf))
                    advance(1)
                elif not self._has_screened_all:
                    self._n_steps = 0
                elif self._stages:
                    self._prune(relevance)  # here that costs far less than on all rows
                    pruned = list(self.chosen)
                    self._enlarge(offers)
                elif not self._add_interaction(2, least=NEGLIGIBLE * self.model.nats):
                    break
        if self.chosen != pruned:
            self._prune(relevance)

    def _deserve_a_place(self, model: AdditiveModel, offers: Offers, relevance: Relevance) -> Array:
        """Flag the offers that are worth having, and that beat chance.

        One does so if it stands out among all that were tried. One that is relevant by itself may
        count that evidence too, and the first of all must be relevant.
        """
        attributes = np.array([term.attributes[0] for term in offers.terms])
        stands_out = offers.evidence > self._bar
        deserve = offers.is_worthy & stands_out & bool(model.terms)
        together = relevance.evidence[attributes] + offers.evidence.clip(min=0)
        may_count_alone = together > strictness(model) * math.log(self._n_tried)
        if self._stages:
            may_count_alone = stands_out
        elif not model.terms:
            may_count_alone[:] = True
        doubtful = np.flatnonzero(offers.is_worthy & may_count_alone & ~deserve)
        deserve[doubtful] = relevance.of(attributes[doubtful])
        return deserve

    def _next_stage(self, terms: Iterable[ModelTerm], effects: dict[ModelTerm, Array]) -> None:
        self._terms, self._n_steps = self._whole.first(self._stages.pop(0)), 0
        designs = {term: self._terms.design(term) for term in terms}
        self.model = AdditiveModel(self._terms.target, designs, effects)

    def _enlarge(self, offers: Offers) -> None:
        if offers.evidence.max() < 0:  # with no sign of anything, only all rows could show more
            del self._stages[:-1]
        self._next_stage(self.model.terms, self.model.effects)

    @property
    def _candidates(self) -> Array:
        may_join = self._may_join.copy()
        may_join[self.chosen] = False
        return np.flatnonzero(may_join)

    def _most_promising(self, count: int) -> Array:
        """Return so many candidates, in column order. Of equals, the earlier columns."""
        candidates = self._candidates
        if len(candidates) <= count:
            return candidates
        promise = (self._promise + self._head_starts)[candidates]
        least = np.partition(promise, -count)[-count]
        higher = candidates[promise > least]
        return np.sort(np.append(higher, candidates[promise == least][: count - len(higher)]))

    def _offers(self) -> Offers:
        """Weigh the most promising candidates.

        All are screened at the 1st, 2nd, 4th, ... step, and in between only the more promising.
        First a chosen attribute gets its bins if it needs them, or a copy would supply them.
        """
        terms, chosen = self._terms, np.array(self.chosen, np.int64)
        affordable = _FINALISTS_CELLS // terms.bins.n_rows + 2
        self._n_steps += 1
        is_due = self._n_steps.bit_count() == 1
        screened = (
            self._candidates if is_due else self._most_promising(4 * max(affordable, FINALISTS))
        )
        self._has_screened_all = len(screened) == len(self._candidates)
        both = np.append(screened, chosen)
        self._promise[both], self._is_smooth[both] = terms.screen(both, self.model.standardized)
        finalists = self._most_promising(min(affordable, FINALISTS)).tolist()
        forms = [ModelTerm("curves" if self._is_smooth[j] else "bins", (j,)) for j in finalists]
        offers = offers_of(terms, self.model, forms)
        finer = [ModelTerm("bins", (j,)) for j in self.chosen if self._promise[j] > self._bar / 2]
        if finer := [term for term in finer if term not in self.model.terms]:
            gains = offers_of(terms, self.model, finer).gain
            if gains.max() > max(0, offers.gain.max() / 2):
                self._add({finer[gains.argmax()]: 0})
                return self._offers()
        return offers

    def _add(self, evidence_of: dict[ModelTerm, float]) -> None:
        for term, evidence in evidence_of.items():
            for attribute in term.attributes:
                if attribute not in self.chosen:
                    self.chosen.append(attribute)
                    self.added[attribute] = evidence
        self.model = self.model.changed(
            add={term: self._terms.design(term) for term in evidence_of}
        )

    def _join(self, offers: Offers, merits: Array, room: int = 1) -> int:
        """Add the best offer, and as there is room the next best that are unlike it. Count them."""
        places = [first_of_best(merits)]  # of exact copies, the earlier column
        if room > 1:
            designs = [standardized(self._terms.design(term)) for term in offers.terms]
            for place in np.argsort(-merits, kind="stable").tolist():
                likeness = max(np.abs(designs[place] @ designs[p].T).max() for p in places)
                if len(places) < room and likeness < _UNLIKE:
                    places.append(place)
        self._add({offers.terms[place]: offers.evidence.item(place) for place in places})
        return len(places)

    def _fill(self, k: int) -> None:
        spare = self._most_promising(k - len(self.chosen)).tolist()
        for attribute in sorted(spare, key=lambda j: -self._promise[j]):
            self.chosen.append(attribute)
            self.added[attribute] = self._promise.item(attribute)

    def _add_interaction(self, room: int, least: float) -> bool:
        """Add what tells something only within the chosen blocks, or as a pair. Say if any did."""
        found, self.n_paired = best_interaction(
            self._terms, self.model, self.chosen, self._most_promising, room > 1, least
        )
        if found:
            self._add({ModelTerm("cells", found.attributes): found.evidence})
        return found is not None

    def _prune(self, relevance: Relevance) -> None:
        """Drop the least supported attribute, for as long as it would not join the others now."""
        in_cells = {j for term in self.model.terms if term.form == "cells" for j in term.attributes}
        own = {j: [term for term in self.model.terms if j in term.attributes] for j in self.chosen}
        free = [j for j in self.chosen if j not in in_cells and j not in self._required]
        while free and len(self.chosen) > 1:
            weakest = min(free, key=lambda j: self.model.support(own[j]))
            without = self.model.changed(drop=own[weakest])
            offers = offers_of(self._terms, without, own[weakest])
            if self._deserve_a_place(without, offers, relevance).any():
                return
            self.model = without
            self.chosen.remove(weakest)
            free.remove(weakest)
            del self.added[weakest]
