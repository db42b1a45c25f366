"""A study's forms for a paper: the table in LaTeX, and the critical-difference diagram."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from roughsets._display import optional, shown
from roughsets.evaluation.ranks import alike_stretches

_IN_LATEX = str.maketrans({
    **{char: f"\\{char}" for char in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
})  # fmt: skip


def latex_table(scores: Any, deviations: Any, sizes: Any, ranks: Any, digits: int) -> str:
    """Return a table for booktabs, with each cell as mean ± deviation (size)."""

    def line(name: str, cells: Iterable[str]) -> str:
        return " & ".join([shown(name).translate(_IN_LATEX), *cells]) + r" \\"

    def cells_of(table: str) -> Iterator[str]:
        means = _marked(scores.loc[table], scores.loc[table].max(), digits)
        for mean, deviation, size in zip(
            means, deviations.loc[table], sizes.loc[table], strict=True
        ):
            spread = "" if math.isnan(deviation) else rf" $\pm$ {deviation:.{digits}f}"
            yield mean + spread + ("" if math.isnan(size) else f" ({size:.1f})")

    lines = [
        rf"\begin{{tabular}}{{l{'r' * len(ranks)}}}",
        r"\toprule",
        line("table", (shown(name).translate(_IN_LATEX) for name in scores)),
        r"\midrule",
        *(line(table, cells_of(table)) for table in scores.index),
        r"\midrule",
        line("mean rank", _marked(ranks, ranks.min(), 2)),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def _marked(values: Iterable[float], best: float, places: int) -> Iterator[str]:
    for value in values:
        text = "--" if math.isnan(value) else f"{value:.{places}f}".replace("-", "$-$")
        yield rf"\textbf{{{text}}}" if round(value, places) == round(best, places) else text


def draw_ranks(ranks: Any, differ: Any, ax: Any) -> Any:
    """Set the mean ranks on a line, with bars under stretches in which no two `differ`."""
    ranks = ranks.dropna().sort_values(kind="stable")
    count, places = len(ranks), ranks.to_numpy()
    if ax is None:
        pyplot = optional("matplotlib.pyplot", "study")
        ax = pyplot.figure(figsize=(7, 1.2 + 0.25 * count), layout="constrained").add_subplot()
    bars = alike_stretches(differ.loc[ranks.index, ranks.index].to_numpy())
    for level, (first, last) in enumerate(bars, 1):
        ax.plot(places[[first, last]], [-level / 2] * 2, "k-|", linewidth=3, label="alike")
    for place, (name, rank) in enumerate(ranks.items()):
        is_left = 2 * place < count
        depth = len(bars) / 2 + 1 + (place if is_left else count - 1 - place)
        edge = 0.9 if is_left else count + 0.1
        ax.plot([rank, rank, edge], [0, -depth, -depth], color="grey", linewidth=1, zorder=1)
        label = f"{name} ({rank:.2f}) " if is_left else f" ({rank:.2f}) {name}"
        side = "right" if is_left else "left"
        ax.text(edge, -depth, label, ha=side, va="center", parse_math=False)
    ax.set(xlim=(0.9, count + 0.1), xticks=np.arange(1, count + 1), yticks=[])
    ax.set_ylim(-(len(bars) + count + 2) / 2, 0)
    ax.xaxis.tick_top()
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    return ax
