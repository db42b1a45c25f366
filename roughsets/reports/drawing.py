"""What the plots share: colours, labels that stay text, and SVG."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import Locator

from roughsets._display import shown, width

#: Okabe and Ito's colours, which readers with any colour blindness can tell apart.
COLOURS = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#f0e442"
BLUE, ORANGE = COLOURS[:2]
GREY, PALE = "#767676", "#e4e7eb"
_LONGEST_LABEL = 20
_LETTER = 0.64  # the width of a digit, beside the size of its font
_INCHES = 4.2  # on a phone, a point is then over a pixel
#: The colours that a page may replace, as its dark theme does.
_VARIABLES = {"#000000": "ink", "#ffffff": "paper", PALE: "rule", GREY: "faint", BLUE: "accent"}
_STYLE: Any = {
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "svg.hashsalt": "roughsets",  # the same ids in every run, and equal ones for equal shapes
    "font.size": 9.5,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
}


def label(value: object) -> str:
    """Return a name that fits beside a plot. Its end stays, since long names often differ there."""
    text = shown(str(value))
    if width(text) <= _LONGEST_LABEL:
        return text
    half = _LONGEST_LABEL // 2 * len(text) // width(text)
    return f"{text[: half - 1]}…{text[-half:]}"


def labels(names: Iterable[object]) -> list[str]:
    """Shorten names, so that different ones still differ."""
    texts = [shown(str(name)) for name in names]
    alike = defaultdict(list)
    for text in dict.fromkeys(texts):
        alike[label(text)].append(text)
    shortened: dict[str, str] = {}
    for common, group in alike.items():
        shortened |= _by_difference(group) if len(group) > 1 else {group[0]: common}
    if len(set(shortened.values())) < len(shortened):
        shortened = {text: f"{each} ({n})" for n, (text, each) in enumerate(shortened.items(), 1)}
    return [shortened[text] for text in texts]


def _by_difference(texts: list[str]) -> dict[str, str]:
    """Keep the start of long names, and the stretch in which they first differ."""
    third = _LONGEST_LABEL // 3
    n_shared = sum(
        1 for _ in takewhile(lambda chars: len(set(chars)) == 1, zip(*texts, strict=False))
    )
    start = max(n_shared - third // 2, third)
    return {text: f"{text[:third]}…{text[start : start + 2 * third]}…" for text in texts}


def axes(ax: Any) -> Any:
    """Return the given axes, or those of a new figure, without their box."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def name_rows(ax: Any, names: Sequence[object]) -> None:
    """Label the rows from the top down. A $ in a name is no mathematics."""
    ax.set_yticks(range(len(names)), labels(names), parse_math=False)
    ax.set_ylim(max(len(names), 1) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)


class _SpacedTicks(Locator):
    """Every first, second, third... of another locator's ticks: as many as have room."""

    def __init__(self, locator: Locator) -> None:
        self._locator = locator

    def __call__(self) -> Any:
        axis: Any = self.axis
        low, high = axis.get_view_interval()
        ticks = np.array([each for each in self._locator() if low <= each <= high])
        texts = axis.get_major_formatter().format_ticks(ticks)
        pixels = axis.axes.get_xaxis_transform().transform(np.c_[ticks, 0 * ticks])[:, 0]
        letter = _LETTER * axis.majorTicks[0].label1.get_size() * axis.figure.dpi / 72
        room = letter * (max(map(width, texts), default=0) + 1)
        steps = (n for n in range(1, len(ticks)) if np.diff(pixels[::n]).min() >= room)
        return ticks[:: next(steps, len(ticks) or 1)]


def space_ticks(ax: Any, locator: Locator | None = None) -> None:
    """Keep the labels of the horizontal axis from printing over each other."""
    locator = locator or ax.xaxis.get_major_locator()
    locator.set_axis(ax.xaxis)
    ax.xaxis.set_major_locator(_SpacedTicks(locator))


def legend(ax: Any, handles: Iterable[Any], names: Iterable[object], columns: int) -> None:
    """Put a legend above the plot."""
    texts = labels(names)
    placing = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0.2}
    box = ax.legend(
        handles,
        [""] * len(texts),
        ncols=columns,
        frameon=False,
        columnspacing=1,
        handlelength=1.6,
        **placing,
    )
    for text, name in zip(box.get_texts(), texts, strict=True):
        text.set(text=name, parse_math=False)


def svg(plot: Callable[..., Any], *arguments: Any, inches: float, wide: float = _INCHES) -> str:
    """Draw a plot of this height, and return it as an element of a page."""
    drawn = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((wide, inches), layout="constrained")
        plot(*arguments, ax=figure.add_subplot())
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        canvas: Any = FigureCanvasSVG(figure)
        canvas.print_svg(drawn, metadata=no_metadata)  # savefig would draw twice
    text = drawn.getvalue()
    text = re.sub(r'<g id="[^"]*"', "<g", text[text.index("<svg") :])
    return re.sub(r"<[^>]*#[^>]*>", _with_variables, text)


def _with_variables(tag: re.Match[str]) -> str:
    text = tag[0]
    for colour, name in _VARIABLES.items():
        text = text.replace(f": {colour}", f": var(--{name}, {colour})")
    return text
