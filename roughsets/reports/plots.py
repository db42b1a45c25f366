"""Plots. Each draws on the matplotlib axes `ax`, or on a new figure, and returns the axes."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from roughsets.errors import RoughSetsError
from roughsets.evaluation import Predictors
from roughsets.measures import FIVE, Measured, Uncertainty, label_of
from roughsets.reports.drawing import (
    BLUE,
    COLOURS,
    GREY,
    ORANGE,
    PALE,
    axes,
    legend,
    name_rows,
    space_ticks,
)
from roughsets.selection import Standing
from roughsets.tables import Approximation

_VERDICTS = (
    (("kept", "filler", "required"), "selected", BLUE, ""),
    (("useful", "needless"), "matters, left out", ORANGE, "////"),
    (("no evidence",), "no evidence", GREY, ""),
    (("forbidden",), "forbidden", GREY, "////"),
)
_LEVELS = 0.8, 0.9, 0.95


def _items(
    given: Any, is_fit: Callable[[Any], bool], wanted: str, most: int | None = None
) -> list[Any]:
    """Return the first items of a plot's input, or raise because they are not what it draws."""
    items = list(islice(given, most)) if isinstance(given, Iterable) else [None]
    if not all(map(is_fit, items)):
        raise RoughSetsError(f"This plot takes {wanted}, not this {type(given).__name__}.")
    return items


def plot_approximations(approximations: Mapping[Any, Approximation], ax: Any = None) -> Any:
    """Draw a bar for each set: its lower approximation, and beside that its boundary.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"fever": list("hhn"), "flu": list("ynn")})
    >>> ax = plot_approximations({c: table.approximate(table.concept(c)) for c in table.classes})
    """
    sets = approximations.values() if isinstance(approximations, Mapping) else approximations
    _items(sets, lambda each: isinstance(each, Approximation), "a dict of approximations")
    ax = axes(ax)
    rows = range(len(approximations))
    lower, boundary = (
        [len(getattr(each, part)) for each in approximations.values()]
        for part in ("lower", "boundary")
    )
    certain = ax.barh(rows, lower, color=BLUE)
    doubtful = ax.barh(
        rows, boundary, left=lower, color=ORANGE, hatch="////", edgecolor="white", linewidth=0
    )
    name_rows(ax, list(approximations))
    legend(ax, [certain, doubtful], ["lower approximation", "boundary"], 2)
    ax.set_xlabel("objects")
    space_ticks(ax, MaxNLocator(5, integer=True))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    return ax


def draw_regions(found: Predictors, ax: Any = None) -> Any:
    """Draw for a few levels the rows that are surely in the rarest class, open, or surely not."""
    ax, sizes = axes(ax), found.rules.class_sizes
    rarest = min(filter(sizes.get, sizes), key=sizes.__getitem__)
    shares = []
    for level in _LEVELS:
        regions = found.regions(level)
        inside, settled = regions.n_lower[list(sizes).index(rarest)], sum(regions.n_lower)
        shares.append(
            np.array([inside, regions.n_rows - settled, settled - inside]) / regions.n_rows
        )
    starts, bars = np.zeros(len(_LEVELS)), []
    for widths, colour in zip(np.transpose(shares), (ORANGE, PALE, BLUE), strict=True):
        bars.append(ax.barh(range(len(_LEVELS)), widths, left=starts, color=colour))
        starts = starts + widths
    for row, (inside, left_open, _) in enumerate(shares):
        if left_open > 0.1:
            ax.text(inside + left_open / 2, row, f"{left_open:.0%}", ha="center", va="center")
    name_rows(ax, [f"{level:.0%} right" for level in _LEVELS])
    (other, *more) = (each for each in sizes if each != rarest)
    legend(ax, bars, [rarest, "left open", "another class" if more else other], 2)
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter("{x:.0%}")
    space_ticks(ax)
    return ax


def plot_measures(ranking: Sequence[Uncertainty], ax: Any = None, *, most: int = 20) -> Any:
    """Draw the first rows of `rank` as bars, a column for each measure, scaled to its highest.

    Examples
    --------
    >>> import roughsets as rs
    >>> ax = plot_measures(rs.rank(rs.DecisionTable({"fever": list("hhn"), "flu": list("ynn")})))
    """
    shown = _items(ranking, lambda each: isinstance(each, Uncertainty), "the result of rank", most)
    ax = axes(ax)
    for column, measure in enumerate(FIVE):
        values = np.nan_to_num([getattr(each, measure) for each in shown])
        highest = values.max(initial=0)
        colours = [ORANGE if value == highest else BLUE for value in values]
        ax.barh(range(len(shown)), 0.88, left=column, color=PALE, height=0.7)
        ax.barh(
            range(len(shown)),
            0.88 * values / (highest or 1),
            left=column,
            color=colours,
            height=0.7,
        )
        ax.text(column, len(shown) - 0.4, f"{highest:.2g}", va="top", color=GREY)
    name_rows(ax, [", ".join(each.attributes) for each in shown])
    ax.set_xticks(range(len(FIVE)), list(map(label_of, FIVE)), ha="left")
    ax.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    ax.spines["bottom"].set_visible(False)
    ax.set_xlim(-0.02, len(FIVE) - 0.1)
    return ax


def plot_selection(selection: Any, ax: Any = None, *, most: int = 25) -> Any:
    """Draw the evidence for the first attributes of a selection's ranking, by their verdicts.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"fever": list("hn" * 20), "cough": list("yynn" * 10),
    ...                           "flu": list("yn" * 20)})
    >>> ax = plot_selection(rs.select_attributes(table))
    """
    ranking = getattr(selection, "ranking", selection)
    rows = _items(ranking, lambda each: isinstance(each, Standing), "a selection", most)
    ax = axes(ax)
    bars, labels = [], []
    for verdicts, name, colour, hatch in _VERDICTS:
        places = [place for place, row in enumerate(rows) if row.verdict in verdicts]
        if places:
            scores = [rows[place].score for place in places]
            style = {"color": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
            bars.append(ax.barh(places, scores, **style))
            labels.append(name)
    name_rows(ax, [row.attribute for row in rows])
    legend(ax, bars, labels, 2)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_xscale("symlog", linthresh=10)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    space_ticks(ax)
    ax.set_xlabel("evidence (bits)")
    return ax


def plot_reducts(reducts: Iterable[Sequence[str]], ax: Any = None, *, most: int = 30) -> Any:
    """Draw a column for each of the first reducts, with a mark at each of its attributes.

    The `most` commonest attributes get a row. Those in every reduct drawn have diamonds.

    Examples
    --------
    >>> ax = plot_reducts([["a", "b"], ["a", "c"]])
    """
    shown = _items(
        reducts,
        lambda each: isinstance(each, Sequence) and not isinstance(each, str),
        "several reducts",
        most,
    )
    ax = axes(ax)
    uses = dict(Counter(name for each in shown for name in each).most_common(most))
    for row, (name, count) in enumerate(uses.items()):
        columns = [place for place, each in enumerate(shown, 1) if name in each]
        style = (
            {"marker": "D", "color": ORANGE}
            if count == len(shown)
            else {"marker": "s", "color": BLUE}
        )
        ax.plot(columns, [row] * count, linestyle="", markersize=6, **style)
    name_rows(ax, list(uses))
    ax.set(xlabel="reduct", xlim=(0.4, max(len(shown), 1) + 0.6), axisbelow=True)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.grid(axis="y", color=PALE)
    return ax


def plot_steps(reduct: Any, ax: Any = None, *, most: int = 30) -> Any:
    """Draw the measures of ``reduct.steps`` as each attribute joins. Gain is a share of H(d).

    Examples
    --------
    >>> import roughsets as rs
    >>> ax = plot_steps(rs.find_reduct(rs.DecisionTable({"fever": list("hn"), "flu": list("yn")})))
    """
    given = getattr(reduct, "steps", reduct)
    steps = _items(given, lambda each: isinstance(each, Measured), "a reduct or its steps", most)
    measures = getattr(given, "measures", FIVE)
    ax = axes(ax)
    lines, labels = [], []
    for measure, colour, marker in zip(measures, cycle(COLOURS), cycle("os^DvP")):
        values = np.array([each.by_name[measure] for each in steps])
        labels.append(label_of(measure))
        if measure == "gain":
            values /= [each.decision_entropy or 1 for each in steps]
            labels[-1] += " / H(d)"
        style = {"color": colour, "marker": marker, "markersize": 5, "clip_on": False}
        lines += ax.plot(values, range(len(steps)), **style)
    name_rows(ax, [f"+ {each.attributes[-1]}" for each in steps])
    legend(ax, lines, labels, 3)
    low, high = ax.dataLim.intervalx
    ax.set(xlim=(min(low, 0) - 0.02, max(high, 1) + 0.02), axisbelow=True)
    ax.grid(axis="y", color=PALE)
    return ax


def plot_discretizations(evaluation: Iterable[Any], ax: Any = None) -> Any:
    """Draw each method's score and its spread, by its cuts. The recommended one is a diamond.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"x": np.arange(40) / 4, "d": ["a"] * 20 + ["b"] * 20})
    >>> ax = plot_discretizations(rs.evaluate_discretizations(table))
    """
    verdicts = _items(evaluation, lambda each: hasattr(each, "unbeaten"), "an evaluation")
    verdicts.sort(key=lambda each: each.cuts)
    ax = axes(ax)
    for row, each in enumerate(verdicts):
        is_recommended = each.method == getattr(evaluation, "recommended", None)
        marker, colour = ("D", ORANGE) if is_recommended else ("o", BLUE)
        ax.errorbar(each.score, row, xerr=np.std(each.scores, ddof=1), marker=marker, color=colour)
    name_rows(ax, [f"{each.method} ({each.cuts:,})" for each in verdicts])
    scoring = getattr(evaluation, "scoring", "score").replace("_", " ")
    ax.set(xlabel=f"held-out {scoring}", ylabel="method (cuts)", axisbelow=True)
    space_ticks(ax)
    ax.set_xlim(right=min(ax.get_xlim()[1], max(1.005, *(each.score for each in verdicts), 0)))
    ax.grid(axis="y", color=PALE)
    return ax
