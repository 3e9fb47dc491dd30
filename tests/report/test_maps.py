"""Maps against known geography, and simplified tracks against the fixes."""

from datetime import timedelta

import numpy as np
import pyarrow
import pytest

import maritime_sql
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.run import RunOptions
from maritime_sql.reporting import explorer
from maritime_sql.reporting.maps import tracks
from maritime_sql.reporting.maps.background import land
from maritime_sql.reporting.maps.frame import Frame, northing
from tests.report.scenes import START, packs_of, stored_rows, wrapped

LAND = {"Taveuni, west": (179.95, -16.92), "Taveuni, east": (-179.92, -16.8), "Chukotka": (-175, 66.5)}
LAND |= {
    "Wrangel Island": (179.9, 71.2),
    "Paris": (2.3, 48.9),
    "Antarctica": (-100, -80),
    "Kansas": (-98, 38),
}
WATER = {
    "Koro Sea": (180, -17.4),
    "Bering Sea": (-179, 58),
    "Caspian Sea": (50.5, 42),
    "Drake Passage": (-65, -59),
}


def is_inside(ring, corners, x, y):
    """By the number of edges that a ray crosses."""
    a, b = corners[:-1], corners[1:]
    is_crossed = (ring[:-1] == ring[1:]) & ((a[:, 1] > y) != (b[:, 1] > y))
    a, b = a[is_crossed], b[is_crossed]
    return (a[:, 0] + (y - a[:, 1]) * (b[:, 0] - a[:, 0]) / (b[:, 1] - a[:, 1]) > x).sum() % 2 == 1


@pytest.mark.slow
@pytest.mark.parametrize("half_deg", [0.05, 3])
def test_land_is_where_an_atlas_has_it(half_deg):
    for place, (lon, lat) in (LAND | WATER).items():
        frame = Frame.around([lon - half_deg, lon + half_deg / 2], [lat - half_deg, lat + half_deg / 2])
        assert is_inside(
            *land(DuckRunner(RunOptions()), frame, frame.reach, 30_000), *frame.project([lon], [lat])[0]
        ) == (place in LAND), place


@pytest.mark.slow
def test_a_map_of_the_world_keeps_to_its_budget():
    frame = Frame.around(np.arange(-180, 180, 20), np.linspace(-70, 75, 18))
    coast = land(DuckRunner(RunOptions()), frame, frame.reach, 6000)
    assert 2000 < len(coast.ring) <= 6000
    for place in ("Paris", "Kansas", "Chukotka", "Bering Sea", "Drake Passage"):
        lon, lat = (LAND | WATER)[place]
        assert is_inside(*coast, *frame.project([lon], [lat])[0]) == (place in LAND), place


def is_drawn_as_land(packs, lon, lat):
    def is_in(area):
        frame, ring = area["frame"], np.repeat(np.arange(len(area["starts"]) - 1), np.diff(area["starts"]))
        place = np.array([lon - frame["lon"], frame["northing"] - northing(lat)]) * frame["units_per_deg"]
        return is_inside(ring, np.column_stack([area["x"], area["y"]]), *place)

    return is_in(packs["land"]) and not is_in(packs["water"])


@pytest.mark.slow
def test_ships_in_new_york_are_on_water_and_its_boroughs_on_land(sample):
    packs = packs_of(sample / "report.html")
    fixes = stored_rows(sample, "trips.positions", "FROM t ORDER BY hash(vessel_id, ts) LIMIT 400")
    assert sum(is_drawn_as_land(packs, fix["lon"], fix["lat"]) for fix in fixes) < 0.03 * len(fixes)
    for place in [(-73.985, 40.758), (-73.97, 40.66), (-74.15, 40.58), (-74.07, 40.73)]:
        assert is_drawn_as_land(packs, *place)


def random_voyages(n_ships=12, n_fixes=900):
    """Ships that wander across 180 degrees, lie still at times, and fall silent once."""
    rng = np.random.default_rng(7)
    voyages = {}
    for ship in range(n_ships):
        seconds = np.cumsum(rng.integers(30, 120, n_fixes) + 9000 * (np.arange(n_fixes) == 400))
        course = np.cumsum(rng.normal(0, 0.3, n_fixes))
        step_deg = 0.003 * (np.sin(np.arange(n_fixes) / 40 + ship) > -0.5)
        voyages[str(520000001 + ship)] = (
            seconds,
            179.98 + np.cumsum(step_deg * np.sin(course)),
            -30 + np.cumsum(step_deg * np.cos(course)),
        )
    return voyages


def page_tracks(folder, voyages, extra_rows=()):
    rows = [
        {"mmsi": ship, "ts": START + timedelta(seconds=int(second)), "lon": wrapped(lon), "lat": lat}
        for ship, voyage in voyages.items()
        for second, lon, lat in zip(*voyage, strict=True)
    ]
    with maritime_sql.load_ais(pyarrow.Table.from_pylist([*rows, *extra_rows])) as loaded:
        return packs_of(maritime_sql.report(loaded, html=folder / "page.html").path)


@pytest.mark.parametrize("most_bytes", [10_000_000, 9_000])
def test_a_simplified_track_is_as_near_to_every_fix_at_its_time_as_the_page_says(
    tmp_path, monkeypatch, most_bytes
):
    monkeypatch.setattr(explorer, "_DATA_BYTES", 0)
    monkeypatch.setattr(explorer, "_LEAST_TRACK_BYTES", most_bytes)
    voyages = random_voyages()
    outlier = {
        "mmsi": "520000001",
        "ts": START + timedelta(seconds=int(voyages["520000001"][0][50]) + 5),
        "lon": 170.0,
        "lat": -20.0,
    }
    packs = page_tracks(tmp_path, voyages, [outlier])
    drawn, errors_m = packs["tracks"], []
    for number, ship in enumerate(packs["ships"]["id"]):
        own = slice(*drawn["starts"][number : number + 2])
        seconds, lon, lat = voyages[ship]
        times = (
            drawn["time"][own] * drawn["unit_s"]
            + drawn["first_s"]
            - (START - START.replace(1970, 1, 1)).total_seconds()
        )
        east, north = (
            np.interp(seconds, times, drawn[axis][own] * drawn["unit_deg"]) for axis in ("lon", "lat")
        )
        errors_m.append(111_195 * np.hypot(wrapped(east - lon) * np.cos(np.radians(lat)), north - lat).max())
        assert times[drawn["follows_silence"][own] == 1] == pytest.approx([seconds[400]], abs=drawn["unit_s"])
        assert np.ptp(drawn["lon"][own]) * drawn["unit_deg"] < 3
    stated_m = float(packs["notes"]["onTracks"].split("within ")[1].split()[0].replace(",", ""))
    assert stated_m / 4 < max(errors_m) <= stated_m
    assert len(drawn["time"]) < min(0.85 * 12 * 900, most_bytes / 3)


def test_more_fixes_than_fit_in_memory_are_thinned_and_the_page_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(tracks, "_MOST_FIXES_IN_MEMORY", 2000)
    packs = page_tracks(tmp_path, random_voyages())
    assert 1000 < len(packs["tracks"]["time"]) <= 2100
    assert min(np.diff(packs["tracks"]["starts"])) > 50
    assert "Only one fix in every" in packs["notes"]["onTracks"]


READ_PIXELS = """async () => {
  const image = new Image();
  image.src = document.querySelector("#density img").src;
  await image.decode();
  const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const bytes = pen.getImageData(0, 0, image.width, image.height).data, found = [];
  for (let at = 0; at < bytes.length / 4; at++)
    if (bytes[4 * at + 3])
      found.push([at % image.width / image.width, at / image.width / image.height, bytes[4 * at]]);
  return found;
}"""


@pytest.mark.slow
def test_density_has_each_place_in_its_corner_and_ignores_a_stray(tmp_path, visit):
    places = [(179.0, -17.0)] * 5000 + [(-179.0, -19.0)] * 20 + [(10.0, 50.0)]
    lon, lat = zip(*places, strict=True)
    ships = range(520000001, 520000001 + len(places))
    fixes = pyarrow.table({"mmsi": ships, "ts": [START] * len(places), "lon": lon, "lat": lat})
    maritime_sql.load_ais(fixes, out=tmp_path)
    (tmp_path / "ports.csv").write_text("port,lon,lat\nOur <b>quay,-179.5,-18\n")
    maritime_sql.load_ports(tmp_path / "ports.csv", out=tmp_path)
    page = visit(maritime_sql.report(out=tmp_path).path, "#density")
    page.wait_for_selector("#density img")
    busy, quiet = page.evaluate(READ_PIXELS)
    assert busy[:2] == pytest.approx([0.05, 0.05], abs=0.03)
    assert quiet[:2] == pytest.approx([0.95, 0.95], abs=0.03)
    assert busy[2] > quiet[2]
    assert "leaves out 1 outlying position." in page.inner_text("#density")
    assert page.locator("#density .port").all_text_contents() == ["Our <b>quay"]
