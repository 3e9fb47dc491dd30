"""Writes figures as PNG or SVG."""

from collections.abc import Sequence
from pathlib import Path

import vl_convert

from maritime_sql.reporting.charts import THEME, VEGA_LITE_VERSION
from maritime_sql.reporting.maps.drawing import MAP_WIDTH_PX
from maritime_sql.reporting.packing import to_json
from maritime_sql.reporting.parts import Chart, Map, Section, View, named_views
from maritime_sql.results.files import written_whole

_HALF_WIDTH_PX = 600


def write_file(path: Path, content: bytes) -> None:
    with written_whole(path) as draft:
        draft.write_bytes(content)


def views_of(figure: Chart | Map) -> list[View]:
    return figure.views if isinstance(figure, Chart) else figure.draw_views()


def save_figures(sections: Sequence[Section], folder: Path, ending: str) -> list[Path]:
    """Save each figure under its name, and each choice of its menu as `<name>-<choice>`."""
    paths = []
    for figure in (part for section in sections for part in section.parts if isinstance(part, Chart | Map)):
        for position, (choice, view) in enumerate(named_views(views := views_of(figure)).items()):
            content = image_bytes(svg_of(figure, view), ending)
            is_choice = len(views) > 1 or view.label or view.name
            for name in [figure.name] * (position == 0) + [f"{figure.name}-{choice}"] * bool(
                is_choice and choice != "all"
            ):
                paths.append(folder / f"{name}.{ending}")
                write_file(paths[-1], content)
    return paths


def image_bytes(svg: str, ending: str) -> bytes:
    return svg.encode() if ending == "svg" else vl_convert.svg_to_png(svg, scale=2)


def svg_of(figure: Chart | Map, view: View) -> str:
    """The figure leaves the page, so it takes its title and caveats along."""
    spec = view.spec | {
        "width": _HALF_WIDTH_PX if isinstance(figure, Chart) and figure.is_half else MAP_WIDTH_PX,
        "title": {"text": figure.title, "subtitle": [line for line in (view.label, *figure.caveats) if line]},
        "padding": 12,
        "config": THEME,
    }
    if "vega-lite" in view.spec["$schema"]:
        return vl_convert.vegalite_to_svg(to_json(spec), vl_version=VEGA_LITE_VERSION, allowed_base_urls=[])
    return vl_convert.vega_to_svg(to_json(spec), allowed_base_urls=[])
