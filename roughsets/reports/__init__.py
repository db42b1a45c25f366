"""The report and its plots. They lay out results of the public API, and hold no mathematics."""

from roughsets._display import optional

optional("jinja2", "report")
optional("matplotlib", "report")

from roughsets.reports.histograms import plot_cuts  # noqa: E402
from roughsets.reports.page import Report, report  # noqa: E402
from roughsets.reports.plots import (  # noqa: E402
    plot_approximations,
    plot_discretizations,
    plot_measures,
    plot_reducts,
    plot_selection,
    plot_steps,
)

__all__ = [
    "Report",
    "plot_approximations",
    "plot_cuts",
    "plot_discretizations",
    "plot_measures",
    "plot_reducts",
    "plot_selection",
    "plot_steps",
    "report",
]
