"""What a page is made of. Every string here is plain text; only `page` knows HTML."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from maritime_sql.engine.tables import Table

Row = dict[str, Any]
Spec = dict[str, Any]
"""A Vega or Vega-Lite chart with its data inside."""

ASSETS = Path(__file__).parent / "assets"


class View(NamedTuple):
    """One of the drawings that a figure's menu offers."""

    spec: Spec
    label: str = ""
    note: str = ""
    name: str = ""
    """Stands for it in links and file names, where its label would be too long."""


@dataclass
class Part:
    name: str
    """Its id in the page, and the name of its file."""
    title: str
    caption: str
    _: KW_ONLY
    caveats: list[str] = field(default_factory=list)
    """Short warnings, such as "Synthetic data", that go wherever the part goes."""


@dataclass
class Chart(Part):
    views: list[View]
    is_half: bool = False
    """Shares a row with its neighbour on a wide screen."""


@dataclass
class Map(Part):
    """The page draws it from a table's rows or from an image. Its views are only for saving as files."""

    colours: Mapping[str, str]
    draw_views: Callable[[], list[View]]
    listing: "Listing | None" = None
    raster: Row | None = None


Kind = Literal[
    "text",
    "list",
    "ships",
    "id",
    "flag",
    "count",
    "number",
    "percent",
    "probability",
    "time",
    "date",
    "duration",
]


class Column(NamedTuple):
    key: str
    heading: str
    kind: Kind = "text"
    meaning: str = ""
    """A definition, for a heading that a newcomer would not know."""
    unit: float = 1
    """How many of the stored unit make one of the unit shown."""
    spell: Callable[[Any], str | None] | None = None
    """Puts a stored code into words."""
    brief: str = ""
    """How a ship's timeline tells the value, which takes the place of `{}`. By default it is not told."""


@dataclass
class Listing(Part):
    """A table of the page. A column that its rows lack, or in which all are NULL, is left out.

    The rows are in order, and have an `id`. For the explorer they may have `ships`, `start_ts`, `end_ts`,
    `lon`, `lat`, `path_lon`, `path_lat`, and a `series` that names the row's kind.
    """

    columns: Sequence[Column]
    rows: Table
    source: str
    """The stored table that has all of the rows."""
    _: KW_ONLY
    noun: str = ""
    shows: Literal["event", "set", "record", "ship"] | None = None
    """What the explorer makes of a row: a span of time, the meetings of its ships, or its values alone."""
    margin_s: int = 0
    """How long before and after a row its ships' tracks are shown."""
    place_name: str = ""
    colours: Mapping[str, str] | None = None
    """The colour of each series, if its rows are marked on maps."""
    outlines: Mapping[str, list[list[list[float]]]] | None = None
    """The rings of latitudes and longitudes around each `zone` that its rows name."""


class Finding(NamedTuple):
    text: str
    part: str = ""
    """The table or figure that it cites."""
    choice: object = None
    """The id of the row, or the name of the view."""


@dataclass
class Section:
    findings: list[Finding]
    parts: list[Part] = field(default_factory=list)
    headline: tuple[int, str] | None = None
    """One number for the overview, and what it counts."""
    notes: list[str] = field(default_factory=list)
    name: str = ""
    title: str = ""
    caveats: dict[str, str] = field(default_factory=dict)
    """Each short warning, with its sentence."""


def slug(label: str) -> str:
    """
    >>> slug("By ship type"), slug("Support 0.2, 海")
    ('by-ship-type', 'support-0-2-海')
    """
    return "-".join(re.findall(r"[^\W_]+", label.lower()))[:60].strip("-")


def named_views(views: Sequence[View]) -> dict[str, View]:
    """Each view under a name of its own."""
    named: dict[str, View] = {}
    for view in views:
        name = view.name or slug(view.label) or "view"
        while name in named:
            name += f"-{len(named) + 1}"
        named[name] = view
    return named
