"""Which columns of a matrix add up to a unit vector, with weights that are not negative."""

from collections.abc import Callable

import numpy as np

from roughsets._compiled import Array

_NOISE = 1e-9


def support(matrix: Array, tick: Callable[[], None]) -> list[int]:
    """Return independent columns of which a mix is 1 in the last row and 0 in the others, or none.

    This is the first phase of the simplex method, in floats: the caller confirms its answer
    exactly. Nearly all totals are 0, so pivots go by totals that are slightly disturbed, or they
    would cycle.
    """
    n_rows, n_columns = matrix.shape
    totals = np.zeros(n_rows)
    totals[-1] = 1
    disturbed = totals + np.random.default_rng(0).uniform(1e-8, 1e-7, n_rows)
    scaled = matrix / np.maximum(np.abs(matrix).max(axis=0), _NOISE)
    tableau = np.column_stack([scaled, totals, disturbed])
    tableau = np.vstack([tableau, tableau.sum(axis=0)])
    basis = np.full(n_rows, -1)
    for _ in range(20 * n_rows):
        tick()
        entering = tableau[-1, :n_columns].argmax()
        column = tableau[:, entering].copy()
        rising = np.flatnonzero(column[:-1] > _NOISE)
        if column[-1] <= _NOISE or tableau[-1, -2] <= _NOISE or not len(rising):
            break
        leaving = rising[(tableau[rising, -1] / column[rising]).argmin()]
        pivot = tableau[leaving] / column[leaving]
        touched = np.flatnonzero(column)
        tableau[touched] -= np.outer(column[touched], pivot)
        tableau[leaving] = pivot
        basis[leaving] = entering
    if tableau[-1, -2] > 1e-7:
        return []
    return sorted(basis[(basis >= 0) & (tableau[:-1, -2] > 1e-12)].tolist())
