"""Options of `report`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from maritime_sql.errors import OptionError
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
    """Write one HTML page of the results in --out or --db: findings, maps, charts and tables.

    The page holds everything that it needs, and makes no network request unless --tiles is given. The
    results are only read.
    """

    EXAMPLE = "report --out results --figures results/figures"

    out: FilePath | None = option(None, "Read the results in this folder.", "DIR")
    db: FilePath | None = option(None, "Read the results in this DuckDB file.", "FILE")
    html: FilePath | None = option(
        None, "Write the page here; by default report.html in --out, or beside --db.", "FILE"
    )
    title: str = option("Maritime analysis report", "The page's heading.", "TEXT")
    top: int = option(1000, "The most rows in a table.", "N", within(1, 100_000))
    itemset: Sequence[str] = option(
        (), "Map the ships of this cooccur itemset_id, not the top sets. Can be repeated.", "ID", _check_ids
    )
    group: Sequence[str] = option(
        (), "Map the ships of this group_id, not the top groups. Can be repeated.", "ID", _check_ids
    )
    figures: FilePath | None = option(None, "Also save each chart and map as a file in this folder.", "DIR")
    figure_format: Literal["png", "svg"] = option("png", "The format of those files.")
    tiles: str | None = option(
        None, "Lay map tiles from this {z}/{x}/{y} address under the page's maps.", "URL", _check_tiles
    )
    tiles_credit: str | None = option(None, "The credit that the tiles' provider asks for.", "TEXT")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.out or self.db or self.connection):
            raise OptionError("Say where the results are: --out DIR or --db FILE.")
        if self.connection and not self.html:
            raise OptionError("With a connection, say where the page goes: html=FILE.")
        if self.tiles_credit and not self.tiles:
            raise OptionError("--tiles-credit needs --tiles.")
