"""One result's map or chart, for a notebook."""

from pathlib import Path
from typing import NamedTuple

from maritime_sql.errors import InputError, OptionError
from maritime_sql.options.base import FilePath
from maritime_sql.options.report import ReportOptions
from maritime_sql.reporting.files import image_bytes, svg_of, views_of, write_file
from maritime_sql.reporting.parts import Chart, Map, named_views
from maritime_sql.reporting.sections import build_sections
from maritime_sql.reporting.stored import opened
from maritime_sql.results.result import Result


class Drawing(NamedTuple):
    """A figure that a notebook displays."""

    name: str
    svg: str

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Drawing {self.name}>"

    def save(self, path: FilePath) -> None:
        """Write a .png or .svg file."""
        ending = Path(path).suffix.lower().lstrip(".")
        if ending not in ("png", "svg"):
            raise OptionError(f"{path} is not the name of a .png or .svg file.")
        write_file(Path(path), image_bytes(self.svg, ending))


def draw(result: Result, figure: str | None = None) -> Drawing:
    """The result's main map or chart, or another of its figures, by the name that `--figures` gives it."""
    with opened([result], ReportOptions()) as stored:
        parts = [part for section in build_sections(stored) for part in section.parts]
        figures = {part.name: part for part in parts if isinstance(part, Chart | Map)}
        if not figures:
            raise InputError(f"This result of {result.run.command} has nothing to draw.")
        wanted = figure or next(iter(figures))
        known = list(figures)
        for name, part in figures.items():
            if wanted.startswith(name):
                views = {f"{name}-{choice}": view for choice, view in named_views(views_of(part)).items()}
                if view := next(iter(views.values()), None) if wanted == name else views.get(wanted):
                    return Drawing(wanted, svg_of(part, view))
                known += views
        raise OptionError(f"This result has no figure {wanted!r}. It has {', '.join(known)}.")
