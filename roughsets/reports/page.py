"""The report: one page that needs no network."""

import html
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import jinja2
from markupsafe import Markup

import roughsets as rs
from roughsets._display import Grid, joined, printable, shown
from roughsets._files import replacing
from roughsets.errors import counted
from roughsets.measures import label_of
from roughsets.reports import histograms, listings, plots
from roughsets.reports.analysis import Analysis, analyse
from roughsets.reports.drawing import svg
from roughsets.reports.findings import answer, exact
from roughsets.tables import DecisionTable, decision_table


@dataclass(frozen=True, repr=False)
class Report:
    """A table's `analysis`, with its `findings` in sentences and the page as `html`."""

    title: str
    analysis: Analysis
    #: Spells a command on the file that the page was made from. With none, it suggests Python.
    _command: Callable[..., str] | None = None

    @cached_property
    def answer(self) -> tuple[str, ...]:
        """Which columns predict the decision, how well beside guessing, and how sure that is."""
        return tuple(answer(self.analysis))

    @cached_property
    def findings(self) -> tuple[str, ...]:
        """The answer, and then what holds exactly in this table."""
        return (*self.answer, *exact(self.analysis))

    @property
    def beats_guessing(self) -> bool:
        """Whether the rules' answers or their probabilities are shown to beat guessing."""
        found = self.analysis.predictors
        return found is not None and found.beats_guessing

    @property
    def cut_short(self) -> tuple[str, ...]:
        """What was sampled, stopped early or left out for lack of time."""
        return tuple(dict.fromkeys(chain(*self.analysis.budget.cut_short.values())))

    @cached_property
    def html(self) -> str:
        """The whole page."""
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("roughsets.reports"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
        environment.filters |= {"shown": shown, "counted": counted, "joined": joined}
        return environment.get_template("report.html").render(
            vars(self.analysis),
            report=self,
            command=self._command,
            plots=plots,
            histograms=histograms,
            listings=listings,
            draw=lambda *arguments, **size: Markup(svg(*arguments, **size)),
            Grid=Grid,
            label_of=label_of,
            version=rs.__version__,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page. If that fails, an older file stays whole."""
        page = self.html.encode(errors="backslashreplace")
        with replacing(path) as stream:
            stream.write(page)

    def to_dict(self) -> dict[str, Any]:
        """Return the answer, all findings, what was cut short, and the verdict."""
        sentences = {n: list(getattr(self, n)) for n in ("answer", "findings", "cut_short")}
        return {**sentences, "beats_guessing": self.beats_guessing}

    def __repr__(self) -> str:
        return printable("\n".join([*self.findings, *self.cut_short]))

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 80vh; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


def report(
    table: DecisionTable,
    path: str | os.PathLike[str] | None = None,
    *,
    title: str | None = None,
    time_limit: float | None = 20,
) -> Report:
    """Analyse a table in full, and lay that out as one HTML page, which is written to `path`.

    The page first says which columns predict the decision and how well, and gives rules on them.
    Then come the exact results: cuts, approximations, the measures and their conflicts, reducts.
    The open-ended searches share about `time_limit` seconds, and work that is repeated many times
    takes a sample of a large table; the page says where. The rest costs a few `find_reduct`.

    Examples
    --------
    >>> table = DecisionTable({"fever": list("hhnn"), "cough": list("ynyn"), "flu": list("yynn")})
    >>> report(table).findings[3]
    '1 attribute does as well as all, and no fewer do: fever.'
    """
    table = decision_table(table, "report")
    result = Report(title or f"What decides {table.decision}?", analyse(table, time_limit))
    if path is not None:
        result.save(path)
    return result
