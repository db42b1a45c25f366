"""Plots stay readable, whatever the numbers."""

from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import roughsets as rs

EVEN = np.linspace(0, 1, 300)


def drawn(plot, *arguments):
    """Draw as narrow as the page does."""
    figure = Figure((4.2, 2), layout="constrained")
    ax = plot(*arguments, figure.add_subplot())
    FigureCanvasAgg(figure).draw()
    return ax


def table_of(values):
    return rs.DecisionTable({"x": values, "d": np.repeat(list("abc"), 100)}, continuous="x")


def assert_labels_are_apart(ax):
    boxes = [each.get_window_extent() for each in ax.get_xticklabels()]
    assert boxes
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


@pytest.mark.parametrize(
    "values",
    [
        100_000 + EVEN * 700_000,
        -1e12 + EVEN,
        EVEN * 1e-300,
        1e308 + EVEN * 7e307,
        np.exp(EVEN * 30),
        [date(9999, 12, 31) - timedelta(n) for n in range(300)],
        [date(2020, 1, 1) + timedelta(n) for n in range(300)],
        [timedelta(999 * n) for n in range(300)],
    ],
    ids=lambda values: str(values[-1]),
)
def test_labels_do_not_print_over_each_other(values):
    table = table_of(values)
    assert_labels_are_apart(drawn(rs.plot_cuts, table, rs.find_cuts(table, "frequency"), "x"))


def test_nor_do_large_counts_beside_long_names():
    table = rs.DecisionTable({"a": np.zeros(900_000, int), "d": np.zeros(900_000, int)})
    whole = table.approximate(table.concept(0))
    assert_labels_are_apart(drawn(rs.plot_approximations, {"W" * 20: whole}))


def test_on_a_skewed_column_each_interval_has_a_bar():
    ax = drawn(rs.plot_cuts, table_of([*range(299), 10**6]), {"x": [49.5, 199.5]}, "x")
    assert [each.get_data().values.tolist() for each in ax.patches] == [
        [50, 50, 0],
        [50, 150, 0],
        [50, 150, 100],
    ]
    assert [each.get_text() for each in ax.get_xticklabels()] == ["49.5", "199.5"]


def test_on_an_even_column_the_cuts_stand_at_their_values():
    ax = drawn(rs.plot_cuts, table_of(EVEN), {"x": [0.25]}, "x")
    assert [line[0, 0] for line in ax.collections[0].get_segments()] == [0.25]
    assert ax.patches[-1].get_data().values.sum() == 300
