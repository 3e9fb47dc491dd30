"""The data that the page's script reads, fitted to the size of a mail attachment."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow

from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.reporting.maps.tracks import Tracks, read_tracks
from maritime_sql.reporting.packing import pack
from maritime_sql.reporting.parts import Column, Listing, Row
from maritime_sql.reporting.stored import Stored

_MOST_ROWS = 200_000
_TABLES_BYTES = 5_000_000
_BYTES_PER_FIX = 5.2
_MOST_VISITS = 450_000

_FOR_EXPLORER = [
    Column("id", "", "id"),
    Column("ships", "", "ships"),
    Column("series", ""),
    Column("start_ts", "", "time"),
    Column("end_ts", "", "time"),
    Column("lon", "", "number"),
    Column("lat", "", "number"),
    Column("path_lon", "", "list"),
    Column("path_lat", "", "list"),
]

Values = dict[str, list[Any]]


class PackedTable(NamedTuple):
    listing: Listing
    columns: list[Column]
    n_rows: int
    total: int
    text: str


class Directory:
    """The ships of a page, which names each by its place in this list."""

    def __init__(self, stored: Stored, vessel_ids: Collection[str]) -> None:
        self._stored = stored
        self.ids = sorted(vessel_ids)
        self.numbers = {vessel_id: number for number, vessel_id in enumerate(self.ids)}

    def table(self) -> Table:
        numbers = pyarrow.array(range(len(self.ids)), pyarrow.int32())
        rows = pyarrow.table({"ship_no": numbers, "vessel_id": pyarrow.array(self.ids, pyarrow.string())})
        return self._stored.runner.from_arrow("page_ships", rows)

    def packed(self) -> str:
        known = [self._stored.identities.get(vessel_id, {}) for vessel_id in self.ids]
        details = {key: [each.get(key) for each in known] for key in ("name", "imo", "ship_type")}
        return pack({"id": self.ids, **details})


def ships_in(stored: Stored, listings: Sequence[Listing]) -> set[str]:
    sql = "SELECT DISTINCT unnest(ships) FROM {listed}"
    with_ships = [listing.rows for listing in listings if "ships" in listing.rows.columns()]
    return {vessel_id for rows in with_ships for (vessel_id,) in stored.query(sql, listed=rows).rows()}


def pack_tables(
    stored: Stored, listings: Sequence[Listing], cited: Mapping[str, list[str]], directory: Directory
) -> dict[str, PackedTable]:
    """Each table's first rows, and those cited. Without `--top`, the largest are halved until all fit."""

    def packed(listing: Listing, most: int) -> PackedTable:
        values = _values(stored, listing, most, cited.get(listing.name, []), directory)
        columns = [column for column in listing.columns if column.key in values]
        return PackedTable(listing, columns, len(values["id"]), listing.rows.count(), pack(values))

    tables = {listing.name: packed(listing, stored.options.top or _MOST_ROWS) for listing in listings}
    while not stored.options.top and sum(len(table.text) for table in tables.values()) > _TABLES_BYTES:
        largest = max(tables.values(), key=lambda table: len(table.text))
        if largest.n_rows < 1000:
            break
        tables[largest.listing.name] = packed(largest.listing, largest.n_rows // 2)
    return tables


def _values(stored: Stored, listing: Listing, most: int, cited: list[str], directory: Directory) -> Values:
    present = listing.rows.columns()
    columns = {each.key: each for each in (*_FOR_EXPLORER, *listing.columns) if each.key in present}
    selected = ", ".join(f"{_as_json(column)} AS {identifier(key)}" for key, column in columns.items())
    sql = (
        f"SELECT {selected} FROM {{listed}} "
        "QUALIFY row_number() OVER () <= $most OR list_contains($cited, CAST(id AS VARCHAR))"
    )
    rows = stored.query(sql, listed=listing.rows, most=most, cited=cited).arrow()
    values = {key: rows[key].to_pylist() for key in columns}
    for key, column in columns.items():
        spell = directory.numbers.__getitem__ if column.kind == "ships" else column.spell
        if spell:
            is_list = column.kind in ("ships", "list")
            values[key] = [
                None if each is None else list(map(spell, each)) if is_list else spell(each)
                for each in values[key]
            ]
    return {key: column for key, column in values.items() if any(each is not None for each in column)}


def _as_json(column: Column) -> str:
    """SQL for a value that JSON can hold, without digits that would only take up room."""
    value = identifier(column.key)
    amount = f"CAST({value} AS DOUBLE) / {column.unit}"
    if column.kind in ("time", "date"):
        return f"CAST(epoch({value}) AS BIGINT)"
    if column.kind in ("count", "duration"):
        return f"TRY_CAST({amount} AS BIGINT)"
    if column.kind == "number":
        return f"CASE WHEN isfinite({amount}) THEN round({amount}, 4) END"
    if column.kind in ("percent", "probability"):
        return f"CASE WHEN isfinite({amount}) THEN CAST(printf('%.4g', {amount}) AS DOUBLE) END"
    return value


def table_settings(table: PackedTable) -> Row:
    listing = table.listing
    return {
        "title": listing.title,
        "source": listing.source,
        "total": table.total,
        "caveats": listing.caveats,
        "noun": listing.noun,
        "shows": listing.shows,
        "marginS": listing.margin_s,
        "placeName": listing.place_name or listing.noun,
        "colours": listing.colours and dict(listing.colours),
        "outlines": listing.outlines,
        "columns": [
            {
                "key": column.key,
                "heading": column.heading,
                "kind": column.kind,
                "meaning": column.meaning,
                "brief": column.brief,
            }
            for column in table.columns
        ],
    }


def pack_tracks(stored: Stored, directory: Directory, most_bytes: int) -> tuple[Tracks, str]:
    """Every ship's track, as exact as that size allows."""
    whole = read_tracks(stored, directory.table())
    most_fixes = int(most_bytes / _BYTES_PER_FIX)
    while True:
        tracks = whole.simplified(most_fixes)
        text = _packed_tracks(tracks, len(directory.ids))
        if len(text) <= most_bytes or len(tracks.epoch_s) > most_fixes:
            return tracks, text
        most_fixes = int(len(tracks.epoch_s) * 0.97 * most_bytes / len(text))


def _packed_tracks(tracks: Tracks, n_ships: int) -> str:
    first_s, last_s = (
        (int(tracks.epoch_s.min()), int(tracks.epoch_s.max())) if len(tracks.epoch_s) else (0, 0)
    )
    # Rounding adds little to the error that simplifying has made: a ship at 10 kn sails 5 m in a second.
    unit_s = max(1, round(tracks.error_m / 20), (last_s - first_s) >> 30)
    unit_deg = max(1e-5, tracks.error_m / 2e5)
    return pack(
        {
            "first_s": first_s,
            "unit_s": unit_s,
            "unit_deg": unit_deg,
            "starts": np.searchsorted(tracks.ship_no, np.arange(n_ships + 1)),
            "time": np.rint((tracks.epoch_s - first_s) / unit_s),
            "lon": np.rint(tracks.lon / unit_deg),
            "lat": np.rint(tracks.lat / unit_deg),
            "follows_silence": tracks.follows_silence,
        }
    )


def pack_meetings(stored: Stored, listings: Sequence[Listing], directory: Directory) -> str:
    """Each ship's instances. The page finds where any set met by intersecting those of its ships."""
    sets = [
        stored.query("SELECT id, ships FROM {listed}", listed=each.rows)
        for each in listings
        if each.shows == "set"
    ]
    if not sets or not stored.has_rows("cooccur.instances"):
        return pack({"starts": np.zeros(len(directory.ids) + 1), "instance": np.zeros(0)})
    tables = {
        "instances": stored["cooccur.instances"],
        "sets": stored.runner.union(sets),
        "ships": directory.table(),
    }
    found = stored.runner.run("report/meetings", "places", "visits", most=_MOST_VISITS, **tables)
    places, visits = found.places.arrow(), found.visits.arrow()
    slot_s, starts_s = stored.slot_s, places["slot_s"].to_numpy()
    first_s = int(starts_s[0]) if len(starts_s) else 0
    centres = np.rint(np.column_stack([places["lon"].to_numpy(), places["lat"].to_numpy()]) * 1e5)
    cells, cell_numbers = np.unique(centres, axis=0, return_inverse=True)
    return pack(
        {
            "first_s": first_s,
            "slot_s": slot_s,
            "slot": (starts_s - first_s) // slot_s,
            "cell": cell_numbers.ravel(),
            "lon": cells[:, 0],
            "lat": cells[:, 1],
            "starts": np.searchsorted(visits["ship_no"].to_numpy(), np.arange(len(directory.ids) + 1)),
            "instance": visits["place_no"].to_numpy(),
        }
    )
