"""Newton's method, which all our fits use."""

from collections.abc import Callable
from itertools import count
from typing import TypeVar

import numpy as np

from roughsets._compiled import Array

T = TypeVar("T")

CLOSE_ENOUGH = 0.02  # nats, which decide nothing beside a term's price
#: In log-odds. A longer step can land where the loss is flat, and Newton's method then crawls.
_LONGEST_STEP = 5


def minimize(
    loss_at: Callable[[Array], tuple[float, T]],
    descent_at: Callable[[Array, T], Array],
    inverse_hessian_at: Callable[[T], Array],
    start: Array,
    tolerance: float = CLOSE_ENOUGH,
) -> tuple[Array, float, T]:
    """Take Newton's steps, each halved while it overshoots, until one promises next to nothing.

    `loss_at` also returns what the other two need. A Hessian is dear, so an old one serves while
    the steps shrink quickly. Where even fresh ones do not help, they are taken ever more seldom.
    """
    point, (loss, state) = start, loss_at(start)
    inverse, promised = inverse_hessian_at(state), np.inf
    for n_steps in count():
        descent = descent_at(point, state)
        step = np.einsum("...ij,...j->...i", inverse, descent)
        is_due = n_steps < 4 or n_steps.bit_count() == 1
        if is_due and np.vdot(step, descent) > max(promised / 16, tolerance):
            inverse = inverse_hessian_at(state)
            step = np.einsum("...ij,...j->...i", inverse, descent)
        promised = np.vdot(step, descent)
        step /= max(np.abs(step).max(initial=0) / _LONGEST_STEP, 1)
        while np.vdot(step, descent) > tolerance:
            if (there := loss_at(point + step))[0] < loss:
                break
            step = step / 2
        else:
            break
        point, (loss, state) = point + step, there
    return point, float(loss), state
