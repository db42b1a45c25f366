"""What a search for attributes needs to know."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from roughsets._compiled import Array

State = TypeVar("State")

#: The score of a candidate that can help neither now nor later, and is not scored again.
NEVER = np.iinfo(np.int64).min


class Criterion(ABC, Generic[State]):
    """Says whether some attributes suffice, and how good each further one would be.

    A *state* is whatever it keeps of the attributes so far, which it knows by their positions.
    """

    @property
    def monotone(self) -> bool:
        """Whether every superset of a sufficient set suffices."""
        return True

    @property
    def goal(self) -> "Criterion[Any]":
        """The part of the criterion that `suffices` needs."""
        return self

    @abstractmethod
    def start(self) -> State:
        """Return the state of no attributes."""

    @abstractmethod
    def extend(self, state: State, positions: Sequence[int]) -> State:
        """Return the state once more attributes have joined. The old one stays as it is."""

    def scores(self, state: State, candidates: Array) -> Array:
        """Return a whole number for each candidate. The highest joins, and the first of equals."""
        return np.zeros(len(candidates), np.int64)  # no preference

    @abstractmethod
    def suffices(self, state: State) -> bool:
        """Say whether the attributes so far are enough."""

    def is_met_by(self, positions: Sequence[int]) -> bool:
        """Say whether these attributes are enough."""
        return self.goal.suffices(self.goal.extend(self.goal.start(), positions))


class Valued(Criterion[State]):
    """A criterion that gives each set of attributes a number, of which more is better."""

    @abstractmethod
    def value(self, state: State) -> float:
        """Return that of the attributes so far."""

    def values(self, state: State, candidates: Array) -> Array:
        """Return what it would be with each candidate."""
        return np.array([self.value(self.extend(state, [each])) for each in candidates.tolist()])


class OnPositions(Criterion[tuple[int, ...]]):
    """A criterion whose state is just the attributes so far."""

    def start(self) -> tuple[int, ...]:
        return ()

    def extend(self, state: tuple[int, ...], positions: Sequence[int]) -> tuple[int, ...]:
        return (*state, *positions)


@dataclass(frozen=True)
class Guided(Criterion[tuple[Any, Any]]):
    """One criterion says what suffices, and another one chooses the attributes."""

    judge: Criterion[Any]
    guide: Criterion[Any]

    @property
    def monotone(self) -> bool:
        return self.judge.monotone

    @property
    def goal(self) -> Criterion[Any]:
        return self.judge

    def start(self) -> tuple[Any, Any]:
        return self.judge.start(), self.guide.start()

    def extend(self, state: tuple[Any, Any], positions: Sequence[int]) -> tuple[Any, Any]:
        return self.judge.extend(state[0], positions), self.guide.extend(state[1], positions)

    def scores(self, state: tuple[Any, Any], candidates: Array) -> Array:
        return self.guide.scores(state[1], candidates)

    def suffices(self, state: tuple[Any, Any]) -> bool:
        return self.judge.suffices(state[0])
