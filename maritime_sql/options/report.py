"""Options of `report`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import FilePath, option, within
from maritime_sql.options.run import RunOptions

TILE_HOST = re.compile(r"https?://[A-Za-z0-9.-]+(:\d+)?(?=/)")


def _check_tiles(url: str) -> None:
    if not TILE_HOST.match(url) or not all(part in url for part in ("{z}", "{x}", "{y}")):
        raise ValueError(f"{url!r} is not a tile address such as https://example.org/{{z}}/{{x}}/{{y}}.png")


def _check_ids(ids: Sequence[str]) -> None:
    for each in ids:
        if not re.fullmatch(r"[0-9]{1,18}", each):
            raise ValueError(f"{each!r} is not an id, which is a whole number")


@dataclass(kw_only=True, eq=False, repr=False)
class ReportOptions(RunOptions):
    """Write one HTML page in which to explore stored results: findings, maps, charts and tables.

    Any row can be shown on a map and replayed, and any ship can be found by search. The page holds all that
    it needs, and makes no network request unless --tiles is given. The results are only read.
    """

    EXAMPLE = "report --out results --figures results/figures"
    UNUSED = frozenset({"synthetic", "cache"})

    out: FilePath | None = option(None, "Read the results in this folder.", "DIR")
    db: FilePath | None = option(None, "Read the results in this DuckDB file.", "FILE")
    html: FilePath | None = option(
        None,
        "Write the page to this file. By default it is report.html, or case-file.html with --vessel, "
        "in --out or beside --db. With --from, it goes in the current folder.",
        "FILE",
    )
    title: str | None = option(None, "The heading of the page.", "TEXT")
    vessel: Sequence[str] = option(
        (),
        "Write a case file with all that the results say about this ship. Give an id, an IMO number, a name, "
        "or a file that lists them. Can be repeated.",
        "SHIP",
    )
    top: int | None = option(
        None,
        "The most rows in a table. By default, all that fit in a page of 15 MB.",
        "N",
        within(1, 100_000),
    )
    itemset: Sequence[str] = option(
        (),
        "Open the page on this cooccur itemset_id, and save its map with --figures. Can be repeated.",
        "ID",
        _check_ids,
    )
    group: Sequence[str] = option(
        (),
        "Open the page on this group_id, and save its map with --figures. Can be repeated.",
        "ID",
        _check_ids,
    )
    figures: FilePath | None = option(
        None, "Also save each chart and map, and each choice of its menu, as a file in this folder.", "DIR"
    )
    figure_format: Literal["png", "svg"] = option("png", "The format of those files.")
    tiles: str | None = option(
        None, "Lay map tiles from this {z}/{x}/{y} address under the page's maps.", "URL", _check_tiles
    )
    tiles_credit: str | None = option(None, "The credit that the provider of the tiles asks for.", "TEXT")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tiles_credit and not self.tiles:
            raise OptionError(f"{option_name('tiles_credit')} needs {option_name('tiles')}.")

    def check_source(self, *, has_results: bool) -> None:
        has_store = bool(self.out or self.db or self.from_ or self.connection)
        if has_results and has_store:
            raise OptionError(
                "Give report either results or a store, not both. To place the page, use html=FILE."
            )
        if not (has_results or has_store):
            places = f"{option_name('out', 'DIR')} or {option_name('db', 'FILE')}"
            raise OptionError(f"Say where the results are: {places}.")
        if self.connection and not self.html:
            raise OptionError("With a connection, say where the page goes: html=FILE.")

    def page_path(self) -> Path:
        folder = Path(self.out or Path(self.db or "").parent)
        path = Path(self.html or folder / ("case-file.html" if self.vessel else "report.html"))
        # A slip such as `--html results.duckdb` must not cost the results.
        if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
            raise OptionError(f"{option_name('html')}: {path} is not the name of an .html file.")
        return path
