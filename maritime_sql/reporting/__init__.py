"""`report`: stored results as one HTML page."""

import inspect
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, cast

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.interrupt import interruptible
from maritime_sql.errors import InputError
from maritime_sql.options.report import ReportOptions
from maritime_sql.reporting.files import check_page_path, save_figures, write_whole
from maritime_sql.reporting.page import page_html
from maritime_sql.reporting.sections import build_sections
from maritime_sql.reporting.stored import Stored
from maritime_sql.units import counted

P = ParamSpec("P")


class Report(NamedTuple):
    """What `report` wrote."""

    path: Path
    figures: list[Path]
    summary: list[str]


def _taking(options_class: Callable[P, object]) -> Callable[[Callable[..., Report]], Callable[P, Report]]:
    """Give a function the keywords of an options class, for type checkers and `help`."""

    def decorate(function: Callable[..., Report]) -> Callable[P, Report]:
        vars(function)["__signature__"] = inspect.signature(options_class).replace(return_annotation=Report)
        return cast(Callable[P, Report], function)

    return decorate


@_taking(ReportOptions)
def report(**given: Any) -> Report:
    """Write one self-contained HTML page of the results in `out`, `db` or `connection`.

    >>> import tempfile
    >>> import maritime_sql
    >>> from maritime_sql.samples import SYNTHETIC_INSPECTIONS
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     maritime_sql.psc_profile(SYNTHETIC_INSPECTIONS, out=folder).close()
    ...     maritime_sql.report(out=folder).path.name
    'report.html'
    """
    options = ReportOptions.from_given(given)
    path = Path(options.html or Path(options.out or Path(options.db or "").parent) / "report.html")
    check_page_path(path)
    runner = DuckRunner(options)
    with closing(runner.connection), interruptible(runner.connection.interrupt):
        try:
            stored = Stored(runner, options)
            if not stored.runs:
                raise InputError(
                    "There is no record of any run there. Run an analysis with --out or --db first."
                )
            sections = build_sections(stored)
        finally:
            runner.progress.stop()
    page = page_html(sections, stored.runs, options).encode(errors="replace")
    write_whole(path, page)
    summary = [f"Wrote {path} ({len(page) / 1e6:.1f} MB): {', '.join(each.title for each in sections)}."]
    figures = save_figures(sections, Path(options.figures), options.figure_format) if options.figures else []
    if options.figures:
        summary.append(f"Saved {counted(len(figures), 'figure')} in {options.figures}.")
    return Report(path, figures, summary)
