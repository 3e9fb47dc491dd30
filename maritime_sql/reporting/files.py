"""Writes the page, and figures as PNG or SVG."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import vl_convert

from maritime_sql.errors import OptionError, StorageError
from maritime_sql.reporting.charts import THEME, VEGA_LITE_VERSION
from maritime_sql.reporting.parts import Figure, Section, to_json

_WIDTH_PX = 960
_HALF_WIDTH_PX = 600


def check_page_path(path: Path) -> None:
    """A slip such as `--html results.duckdb` must not cost the results."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise OptionError(f"--html: {path} is not the name of an .html file.")


def write_whole(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    partial = path.with_name(f".partial-{os.urandom(4).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def save_figures(sections: Sequence[Section], folder: Path, ending: str) -> list[Path]:
    """Save each figure as the page first shows it."""
    paths = []
    for section in sections:
        for figure in (part for part in section.parts if isinstance(part, Figure)):
            svg = _svg(figure, section.is_synthetic)
            paths.append(folder / f"{figure.name}.{ending}")
            write_whole(paths[-1], svg.encode() if ending == "svg" else vl_convert.svg_to_png(svg, scale=2))
    return paths


def _svg(figure: Figure, is_synthetic: bool) -> str:
    view = figure.views[0]
    subtitle = [line for line in (view.label, "Synthetic data" if is_synthetic else "") if line]
    spec = view.spec | {
        "width": _HALF_WIDTH_PX if figure.is_half else _WIDTH_PX,
        "title": {"text": figure.title, "subtitle": subtitle},
        "padding": 12,
        "config": THEME,
    }
    if "vega-lite" in view.spec["$schema"]:
        return vl_convert.vegalite_to_svg(to_json(spec), vl_version=VEGA_LITE_VERSION, allowed_base_urls=[])
    return vl_convert.vega_to_svg(to_json(spec), allowed_base_urls=[])
