"""An attribute's cuts, drawn over its values by class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, MaxNLocator

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.reports.drawing import COLOURS, axes, label, legend, space_ticks
from roughsets.schema import as_number, spelled
from roughsets.tables import DecisionTable, decision_table

#: What to add to the name on an axis, the microseconds in one step of it, and how many steps from
#: 0 it can show. Dates need a margin within the years 1 to 9999.
_AXES = {"number": ("", 1, 1e15), "date": ("", 864e8, 6e5), "duration": (" (hours)", 36e8, 1e15)}
_BARS = 40
_CROWDED = 0.25  # the share of the objects, in one bar of several values
_LONG_LINES = 15
_STYLES: list[dict[str, Any]] = [
    {"facecolor": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
    for colour, hatch in zip(COLOURS, cycle(["", "////", "\\\\\\\\"]))
]


def plot_cuts(
    table: DecisionTable, cuts: Mapping[str, Sequence[float]], attribute: str, ax: Any = None
) -> Any:
    """Draw an attribute's cuts over its histogram, stacked by the six largest classes and the rest.

    Where far values would crowd the others into a bar or two, each interval gets one bar.

    Examples
    --------
    >>> table = DecisionTable({"x": [0.5, 1, 2, 7, 9.5], "d": list("aaabb")})
    >>> ax = plot_cuts(table, {"x": [4.5]}, "x")
    """
    ax = draw_cuts(decision_table(table, "plot_cuts"), cuts, attribute, ax)
    _name_classes(table, ax)
    return ax


def draw_cuts(
    table: DecisionTable, cuts: Mapping[str, Sequence[float]], attribute: str, ax: Any = None
) -> Any:
    """Do as `plot_cuts`, with no legend."""
    column = table.column(attribute)
    if attribute not in cuts or not column.domain.quantity:
        raise RoughSetsError(
            f"plot_cuts needs numbers and cuts for {attribute!r}, as before discretizing."
        )
    ax, at = axes(ax), sorted(cuts[attribute])
    unit, scale, reach = _AXES[column.domain.quantity]
    values, points = column.domain.numbers / scale, np.array(list(map(as_number, at))) / scale
    counts = [
        np.bincount(column.codes[mask], minlength=len(values))[: len(values)]
        for _, mask in _largest_classes(table)
    ]
    is_in_reach = len(values) and np.abs([*values[[0, -1]], *points]).max() < reach
    edges = _bar_edges(values, np.sum(counts, axis=0)) if is_in_reach else None
    if edges is None:
        unit, edges = ", a bar for each interval", np.arange(len(at) + 2)
        values, points = points.searchsorted(values) + 0.5, edges[1:-1]
        ax.xaxis.set_major_locator(FixedLocator(points.tolist()))
        ax.xaxis.set_major_formatter(lambda place, _: spelled(at[round(place) - 1]))
    elif column.domain.quantity == "date":
        ax.xaxis.set_major_locator(locator := AutoDateLocator(maxticks=6))
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    else:
        ax.xaxis.set_major_formatter("{x:.15g}")
    space_ticks(ax)
    below = np.zeros(len(edges) - 1)
    for weights, style in zip(counts, _STYLES, strict=False):
        heights = below + np.histogram(values, edges, weights=weights)[0]
        ax.stairs(heights, edges, baseline=below, fill=True, **style)
        below = heights
    bottom = 0.94 if len(points) > _LONG_LINES else 0  # many would hide the bars
    ax.vlines(points, bottom, 1, transform=ax.get_xaxis_transform(), color="black", linewidth=0.8)
    ax.set_xlabel(label(attribute) + unit, parse_math=False)
    ax.set(ylabel="objects", ylim=(0, 1.1 * max(below.max(), 1)))
    ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    return ax


def _bar_edges(values: Array, counts: Array) -> Array | None:
    """Return edges with equally many steps of the values in each bar, or some would stick out.

    None says that one bar would be crowded.
    """
    span = values[-1] - values[0]
    step = max(np.diff(values).min() if len(values) > 1 else 1, span * 1e-9)
    bar = max(step * np.ceil(span / _BARS / step), abs(values[0]) * 1e-9)
    edges: Array = values[0] - step / 2 + bar * np.arange(int((span + step / 2) / bar) + 2)
    n_values, n_objects = (np.histogram(values, edges, weights=w)[0] for w in (None, counts))
    is_crowded = (n_values > 1) & (n_objects > _CROWDED * counts.sum())
    return None if is_crowded.any() else edges


def _largest_classes(table: DecisionTable) -> list[tuple[Any, Array]]:
    """Return as many classes as there are colours, with their objects. The last takes the rest."""
    classes = [decision for decision, _ in Counter(table.classes).most_common()]
    n_named = len(classes) if len(classes) <= len(COLOURS) else len(COLOURS) - 1
    named = [(decision, table.concept(decision).mask) for decision in classes[:n_named]]
    if n_others := len(classes) - n_named:
        named.append((f"{n_others:,} others", ~np.any([mask for _, mask in named], axis=0)))
    return named


def _name_classes(table: DecisionTable, ax: Any) -> None:
    names = [name for name, _ in _largest_classes(table)]
    patches = [Patch(**style) for style in _STYLES[: len(names)]]
    legend(ax, patches, names, 4 if max(len(label(each)) for each in names) < 8 else 2)


def draw_key(table: DecisionTable, ax: Any) -> None:
    """Draw only the legend, which all the page's histograms share."""
    ax.set_axis_off()
    _name_classes(table, ax)
    ax.get_legend().set(loc="center left", bbox_to_anchor=None, in_layout=False)
