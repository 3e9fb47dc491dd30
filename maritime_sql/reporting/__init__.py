"""`report`: results as one HTML page."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, Protocol, cast

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.report import ReportOptions
from maritime_sql.reporting.case_file import case_file
from maritime_sql.reporting.files import save_figures, write_file
from maritime_sql.reporting.page import page_html
from maritime_sql.reporting.parts import Finding, Section
from maritime_sql.reporting.sections import build_sections
from maritime_sql.reporting.stored import Stored, opened
from maritime_sql.results.result import Result
from maritime_sql.units import counted

P = ParamSpec("P")


class Report(NamedTuple):
    """What `report` wrote."""

    path: Path
    figures: list[Path]
    summary: list[str]
    findings: dict[str, list[str]]
    """The sentences that the page opens with, by the title and caveats of their section."""


class ReportFunction(Protocol[P]):
    def __call__(
        self, results: Result | list[Result] | None = None, /, *args: P.args, **kwargs: P.kwargs
    ) -> Report: ...


def _taking(options_class: Callable[P, object]) -> Callable[[Callable[..., Report]], ReportFunction[P]]:
    """Give a function the keywords of an options class, for type checkers and `help`."""

    def decorate(function: Callable[..., Report]) -> ReportFunction[P]:
        results = inspect.Parameter("results", inspect.Parameter.POSITIONAL_ONLY, default=None)
        keywords = inspect.signature(options_class).parameters.values()
        vars(function)["__signature__"] = inspect.Signature([results, *keywords], return_annotation=Report)
        return cast(ReportFunction[P], function)

    return decorate


@_taking(ReportOptions)
def report(results: Result | list[Result] | None = None, /, **given: Any) -> Report:
    """Write one self-contained HTML page of a result, a list of results, or the results in a store.

    >>> import tempfile
    >>> import maritime_sql
    >>> from maritime_sql.samples import SYNTHETIC_INSPECTIONS
    >>> result = maritime_sql.psc_profile(SYNTHETIC_INSPECTIONS)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     maritime_sql.report(result, html=f"{folder}/profile.html").path.name
    'profile.html'
    """
    options = ReportOptions.from_given(given)
    given_results = (
        [] if results is None else list(results) if isinstance(results, list | tuple) else [results]
    )
    options.check_source(has_results=bool(given_results))
    path = options.page_path()
    with opened(given_results, options) as stored:
        sections, ships, notes = case_file(stored) if options.vessel else (build_sections(stored), [], [])
        page = page_html(stored, sections, _opening(stored, ships), ships).encode(errors="replace")
        write_file(path, page)
        figures = (
            save_figures(sections, Path(options.figures), options.figure_format) if options.figures else []
        )
    summary = [*stored.stale_sentences, *notes]
    summary.append(f"Wrote {path} ({len(page) / 1e6:.1f} MB): {', '.join(each.title for each in sections)}.")
    if options.figures:
        summary.append(f"Saved {counted(len(figures), 'figure')} in {options.figures}.")
    findings = {
        _title(each): [finding.text for finding in each.findings] for each in sections if each.headline
    }
    return Report(path, figures, summary, findings)


def _title(section: Section) -> str:
    return section.title + (f" ({'; '.join(section.caveats).lower()})" if section.caveats else "")


def _opening(stored: Stored, ships: list[str]) -> Finding | None:
    """What the page shows first: the ship, set or group that the user asked for."""
    asked = [Finding("", "ship", vessel_id) for vessel_id in ships]
    for option, table, part in (
        ("itemset", "cooccur.itemsets", "set"),
        ("group", "clusters.groups", "group"),
    ):
        for wanted in map(int, getattr(stored.options, option)):
            if not (stored.has(table) and stored.select(table, "", f"{option}_id = {wanted}").count()):
                raise OptionError(f"{option_name(option)}: {table} has no {option}_id {wanted}.")
            asked.append(Finding("", part, wanted))
    return asked[0] if asked else None
