"""Sections to HTML. All text is escaped here, and all data reaches the script packed."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.util import find_spec
from pathlib import Path
from string import Template
from urllib.parse import quote

import vl_convert

from maritime_sql import __version__
from maritime_sql.options.report import TILE_HOST
from maritime_sql.reporting.charts import VEGA_LITE_VERSION
from maritime_sql.reporting.explorer import explorer_packs
from maritime_sql.reporting.maps.background import COAST_CREDIT
from maritime_sql.reporting.packing import to_json
from maritime_sql.reporting.page_data import Directory, PackedTable, pack_tables, ships_in
from maritime_sql.reporting.parts import ASSETS, Chart, Finding, Listing, Map, Part, Section
from maritime_sql.reporting.settings import changed_settings, input_names, settings, summary_of
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import moment, only_top, sentences
from maritime_sql.results.record import Run
from maritime_sql.units import listed

_LEAFLET = "xstatic.pkg.leaflet"
_SCRIPTS = ("data", "tables", "charts", "maps", "tracks", "explorer", "search", "start")
_ON_RUNS = "Each line shows what differed from the defaults. Open it for the run's summary and every value."


def page_html(
    stored: Stored, sections: Sequence[Section], opening: Finding | None, case_ships: Sequence[str]
) -> str:
    """`opening` cites what is selected at first. With `case_ships`, the page is their case file."""
    shown = [section for section in sections if section.name != "case"]
    parts = [part for section in shown for part in section.parts]
    listings = [part for part in parts if isinstance(part, Listing)]
    directory = Directory(stored, {*ships_in(stored, listings), *case_ships})
    cited = defaultdict(list, {"set": list(stored.options.itemset), "group": list(stored.options.group)})
    for finding in (finding for section in sections for finding in section.findings):
        cited[finding.part].append(str(finding.choice))
    tables = pack_tables(stored, listings, cited, directory)
    packs = explorer_packs(stored, parts, tables, directory, _link(opening) if opening else "", case_ships)
    scripts = {
        "chart_library": _chart_library(),
        "map_library": _library_file(_LEAFLET, "data/leaflet.js").partition("//# sourceMappingURL")[0],
        "script": "".join(_asset(f"{name}.js") for name in _SCRIPTS),
    }
    tile_host = TILE_HOST.match(stored.options.tiles or "")
    files = list(dict.fromkeys(name for run in stored.runs for name in input_names(run)))
    links = [("findings", "Findings"), *((section.name, section.title) for section in shown)]
    default_title = (
        f"Case file: {listed(list(map(stored.ship, case_ships)), most=3)}"
        if case_ships
        else "Maritime analysis report"
    )
    return Template(_asset("page.html")).substitute(
        scripts,
        script_hashes=" ".join(map(_script_hash, scripts.values())),
        title=escape(stored.options.title or default_title),
        page_kind="case-file" if case_ships else "",
        inputs=escape(f"From {listed(files, most=4)}. " if files else ""),
        finished=moment(max(run.finished_ts for run in stored.runs)),
        version=__version__,
        coast_credit=COAST_CREDIT,
        tile_host=tile_host[0] if tile_host else "",
        links="".join(f'<a href="#{name}">{escape(title)}</a>' for name, title in links),
        warnings=_notes(stored.stale_sentences, "note warning"),
        findings="\n".join(_headline(section) for section in sections if section.headline),
        sections="\n".join(_section(section, tables, stored.runs) for section in shown),
        style=_library_file(_LEAFLET, "data/leaflet.css") + _asset("page.css"),
        packs="\n".join(
            f'<script type="text/plain" data-pack="{name}">{text}</script>' for name, text in packs.items()
        ),
        table_library=to_json(_library_file("itables", "html/dt_bundle.js")),
    )


@cache
def _chart_library() -> str:
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;", vl_version=VEGA_LITE_VERSION)


def _library_file(package: str, path: str) -> str:
    """A file that a package ships. The package is not imported, since itables would import pandas."""
    spec = find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return (Path(spec.origin).parent / path).read_text(encoding="utf-8")


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _script_hash(script: str) -> str:
    """The content security policy lets only these scripts run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _link(finding: Finding) -> str:
    return f"#{finding.part}" + ("" if finding.choice is None else f"={quote(str(finding.choice), safe='')}")


def _findings(section: Section) -> str:
    return "".join(
        f"<p>{escape(finding.text)}"
        + (f' <a class="cite" href="{_link(finding)}">Show&nbsp;&rsaquo;</a>' if finding.part else "")
        + "</p>"
        for finding in section.findings
    )


def _badges(caveats: Sequence[str]) -> str:
    return "".join(f' <span class="badge">{escape(caveat)}</span>' for caveat in caveats)


def _notes(notes: Sequence[str], style: str) -> str:
    return f'<p class="{style}">{escape(" ".join(notes))}</p>' if notes else ""


def _headline(section: Section) -> str:
    number, noun = section.headline or (0, "")
    return (
        f'<div class="finding"><div><strong>{number:,}</strong>{escape(noun)}</div>'
        f"<div><h3>{escape(section.title)}{_badges(list(section.caveats))}</h3>{_findings(section)}</div></div>"
    )


def _section(section: Section, tables: dict[str, PackedTable], runs: Sequence[Run]) -> str:
    cards = [
        _table(tables[part.name]) if isinstance(part, Listing) else _figure(part) for part in section.parts
    ]
    if section.name == "runs":
        heading = f'<h3>Parameters</h3><p class="caption">{_ON_RUNS}</p>'
        cards.append(f'<div class="card">{heading}{"".join(map(_run, runs))}</div>')
    return (
        f'<section id="{section.name}"><h2>{escape(section.title)}{_badges(list(section.caveats))}</h2>'
        f'<div class="lead">{_findings(section)}</div>'
        f"{_notes(list(section.caveats.values()), 'note warning')}{_notes(section.notes, 'note')}"
        f'<div class="parts">{"".join(cards)}</div></section>'
    )


def _heading(tag: str, part: Part, caption: str) -> str:
    return (
        f'<{tag} class="heading"><h3>{escape(part.title)}{_badges(part.caveats)}</h3>'
        f'<span class="tools"></span><p class="caption">{escape(caption)}</p></{tag}>'
        '<div class="controls"></div>'
    )


def _figure(figure: Part) -> str:
    is_half = isinstance(figure, Chart) and figure.is_half
    drawing = (
        '<div class="map"></div><div class="legend"></div>'
        if isinstance(figure, Map)
        else '<div class="drawing"></div>'
    )
    return (
        f'<figure class="card{" half" * is_half}" id="{figure.name}">'
        f"{_heading('figcaption', figure, figure.caption)}"
        f'{drawing}<p class="caption view-note"></p></figure>'
    )


def _table(table: PackedTable) -> str:
    listing = table.listing
    caption = sentences(listing.caption, only_top(table.n_rows, table.total, "rows", listing.source))
    terms = " ".join(
        f"<b>{escape(each.heading)}:</b> {escape(each.meaning)}" for each in table.columns if each.meaning
    )
    return (
        f'<div class="card table{" selectable" * bool(listing.shows)}" id="{listing.name}">'
        f"{_heading('div', listing, caption)}"
        f'<div class="grid"></div><p class="caption terms">{terms}</p></div>'
    )


def _run(run: Run) -> str:
    unusual = changed_settings(run)
    changed = " ".join(f"{flag} {value}".strip() for flag, value in unusual.items())
    files = [name for name in input_names(run) if name not in unusual.values()]
    values = "".join(
        f"<div><dt>{escape(flag)}</dt><dd>{escape(value)}</dd></div>" for flag, value in settings(run).items()
    )
    return (
        f"<details><summary><b>{escape(run.command)}</b> "
        f"<code>{escape(listed(files))} {escape(changed)}</code></summary>"
        f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in summary_of(run))}</ul><dl>{values}</dl>"
        f'<p class="caption">Finished {moment(run.finished_ts)}, maritime-sql {escape(run.version)}.</p>'
        "</details>"
    )
