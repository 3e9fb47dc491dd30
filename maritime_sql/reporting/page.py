"""Sections to HTML. All text is escaped here, and all data reaches the script as JSON."""

from collections.abc import Sequence
from functools import cache
from html import escape
from string import Template

import vl_convert

from maritime_sql import __version__
from maritime_sql.options.report import TILE_HOST, ReportOptions
from maritime_sql.reporting.charts import THEME, VEGA_LITE_VERSION
from maritime_sql.reporting.parts import ASSETS, Figure, Section, Table, to_json
from maritime_sql.reporting.settings import changed_settings, settings
from maritime_sql.reporting.stored import Run
from maritime_sql.reporting.wording import listed, moment

_EXPORTS = "window.vegaEmbed = vegaEmbed;"
_ON_RUNS = (
    '<p class="caption">What differs from the defaults. Open a run for its summary and every value.</p>'
)
_SYNTHETIC = '<span class="badge">Synthetic data</span>'


def page_html(sections: Sequence[Section], runs: Sequence[Run], options: ReportOptions) -> str:
    parts = [part for section in sections for part in section.parts]
    tile_host = TILE_HOST.match(options.tiles or "")
    data = {
        "theme": THEME,
        "tiles": {"url": options.tiles, "credit": options.tiles_credit or tile_host[0]}
        if tile_host
        else None,
        "figures": {part.name: part.views for part in parts if isinstance(part, Figure)},
        "tables": {part.name: _table_data(part) for part in parts if isinstance(part, Table)},
    }
    files = list(dict.fromkeys(name for run in runs for name in run.files))
    links = [("findings", "Findings"), *((section.name, section.title) for section in sections)]
    return Template(_asset("page.html")).substitute(
        title=escape(options.title),
        inputs=escape(f"From {listed(files, 5)}. " if files else ""),
        finished=moment(max(run.finished for run in runs)),
        version=__version__,
        tile_host=tile_host[0] if tile_host else "",
        links="".join(f'<a href="#{name}">{escape(title)}</a>' for name, title in links),
        findings="\n".join(_finding(section) for section in sections if section.figure),
        sections="\n".join(_section(section, runs) for section in sections),
        style=_asset("page.css"),
        data=to_json(data),
        library=_chart_library() if data["figures"] else "",
        script=_asset("tables.js") + _asset("figures.js"),
    )


@cache
def _chart_library() -> str:
    return vl_convert.javascript_bundle(_EXPORTS, vl_version=VEGA_LITE_VERSION)


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _table_data(table: Table) -> dict[str, object]:
    columns = [each for each in table.columns if any(row[each.key] is not None for row in table.rows)]
    rows = [[row[column.key] for column in columns] for row in table.rows]
    return {"columns": [{"heading": each.heading, "kind": each.kind} for each in columns], "rows": rows}


def _finding(section: Section) -> str:
    number, noun = section.figure or (0, "")
    return (
        f'<a class="finding" href="#{section.name}"><div><strong>{number:,}</strong>{escape(noun)}</div>'
        f"<div><h3>{escape(section.title)}{_SYNTHETIC * section.is_synthetic}</h3>"
        f"<p>{escape(section.finding)}</p></div></a>"
    )


def _section(section: Section, runs: Sequence[Run]) -> str:
    notes = "".join(f'<p class="note">{escape(note)}</p>' for note in section.notes)
    parts = [_figure(part) if isinstance(part, Figure) else _table(part) for part in section.parts]
    if section.name == "runs":
        parts.insert(0, f'<div class="card"><h3>Parameters</h3>{_ON_RUNS}{"".join(map(_run, runs))}</div>')
    return (
        f'<section id="{section.name}"><h2>{escape(section.title)}{_SYNTHETIC * section.is_synthetic}</h2>'
        f'<p class="lead">{escape(section.finding)}</p>{notes}'
        f'<div class="parts">{"".join(parts)}</div></section>'
    )


def _figure(figure: Figure) -> str:
    return (
        f'<figure class="card{" half" * figure.is_half}" id="{figure.name}"><figcaption>'
        f'<h3>{escape(figure.title)}</h3><p class="caption">{escape(figure.caption)}</p></figcaption>'
        '<div class="controls"></div><div class="drawing"></div><p class="caption view-note"></p></figure>'
    )


def _table(table: Table) -> str:
    return (
        f'<div class="card table" id="{table.name}"><h3>{escape(table.title)}</h3>'
        f'<p class="caption">{escape(table.caption)}</p></div>'
    )


def _run(run: Run) -> str:
    unusual = changed_settings(run)
    changed = " ".join(f"{flag} {value}".strip() for flag, value in unusual.items())
    files = [name for name in run.files if name not in unusual.values()]
    values = "".join(
        f"<div><dt>{escape(flag)}</dt><dd>{escape(value)}</dd></div>" for flag, value in settings(run).items()
    )
    return (
        f"<details><summary><b>{escape(run.command)}</b> "
        f"<code>{escape(listed(files))} {escape(changed)}</code></summary>"
        f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in run.summary)}</ul><dl>{values}</dl>"
        f'<p class="caption">Finished {moment(run.finished)}, maritime-sql {escape(run.version)}.</p>'
        "</details>"
    )
