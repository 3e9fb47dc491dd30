"""Maps against known geography."""

import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pyarrow
import pytest
import vl_convert

import maritime_sql
from maritime_sql.reporting.maps.background import land
from maritime_sql.reporting.maps.frame import Frame
from tests.report.scenes import FLEET_EAST, FLEET_LAT, FLEET_WEST, START, drawn_rows, page_data

FLEET_NMI = (FLEET_EAST - FLEET_WEST) * 60.04 * math.cos(math.radians(FLEET_LAT))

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


def is_inside(rings, x, y):
    """By the number of edges that a ray crosses."""
    edges = ((a, b) for ring in rings for a, b in zip(ring, ring[1:] + ring[:1], strict=True))
    crossed = (
        a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]) for a, b in edges if (a[1] > y) != (b[1] > y)
    )
    return sum(at > x for at in crossed) % 2 == 1


@pytest.mark.parametrize("half_deg", [0.05, 3])
@pytest.mark.parametrize("place", LAND | WATER)
def test_land_is_where_an_atlas_has_it(place, half_deg):
    lon, lat = (LAND | WATER)[place]
    frame = Frame.around([lon - half_deg, lon + half_deg / 2], [lat - half_deg, lat + half_deg / 2])
    assert is_inside(land(frame, 30_000), *frame.project([lon], [lat])[0]) == (place in LAND)


def test_a_map_of_the_world_keeps_to_its_budget():
    frame = Frame.around(np.arange(-180, 180, 20), np.linspace(-70, 75, 18))
    rings = land(frame, 6000)
    assert sum(map(len, rings)) - len(rings) <= 6000
    for place in ("Paris", "Kansas", "Chukotka", "Bering Sea", "Drake Passage"):
        lon, lat = (LAND | WATER)[place]
        assert is_inside(rings, *frame.project([lon], [lat])[0]) == (place in LAND)


def track_box(page):
    return page.eval_on_selector(
        "#cooccur-map .tracks path", "path => (({x, width}) => ({x, width}))(path.getBBox())"
    )


def track_length_nmi(page):
    bar_px = page.eval_on_selector("#cooccur-map .scale_bar path", "path => path.getBBox().width")
    return track_box(page)["width"] / bar_px * float(page.text_content("#cooccur-map .scale_text").split()[0])


def test_a_track_across_180_degrees_has_its_true_length_on_the_scale(fiji, visit):
    page = visit(fiji / "report.html")
    assert track_length_nmi(page) == pytest.approx(FLEET_NMI, rel=0.005)
    labels = [text for text in page.locator("#cooccur-map .longitudes text").all_text_contents() if text]
    at = labels.index("180°")
    assert labels[at - 1 : at + 2] == ["179.9°E", "180°", "179.9°W"]

    before = track_box(page)
    page.click("#cooccur-map button[title='Zoom in']")
    assert track_box(page)["width"] == pytest.approx(2 * before["width"], rel=0.01)
    assert track_length_nmi(page) == pytest.approx(FLEET_NMI, rel=0.005)

    zoomed = track_box(page)
    page.locator("#cooccur-map svg").scroll_into_view_if_needed()
    box = page.locator("#cooccur-map svg").bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 380, box["y"] + 100, steps=4)
    page.mouse.up()
    assert track_box(page)["x"] == pytest.approx(zoomed["x"] + 80, abs=1)


def test_every_map_across_180_degrees_is_local(fiji):
    specs = [view[0] for views in page_data(fiji / "report.html")["figures"].values() for view in views]
    frames = [spec["signals"][0]["value"] for spec in specs if "usermeta" in spec]
    assert len(frames) > 10
    assert all(abs(frame["lon"]) > 179.9 and frame["width"] / frame["units_per_deg"] < 1 for frame in frames)


def test_the_meetings_on_a_map_add_up_to_the_count_of_its_set(sample):
    data = page_data(sample / "report.html")
    for (spec, label, _), row in zip(
        data["figures"]["cooccur-map"], data["tables"]["cooccur-itemsets"]["rows"][:10], strict=True
    ):
        itemset_id, ships, _, count = row[:4]
        assert label.startswith(f"Set {itemset_id}:")
        assert sum(int(dot["tip"].split()[0]) for dot in drawn_rows(spec, "dots")) == count
        assert [line["tip"] for line in drawn_rows(spec, "lines")] == ships


READ_PIXELS = """async () => {
  const image = new Image();
  image.src = document.querySelector("#density image").href.baseVal;
  await image.decode();
  const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const bytes = pen.getImageData(0, 0, image.width, image.height).data, found = [];
  for (let at = 0; at < bytes.length / 4; at++)
    if (bytes[4 * at + 3])
      found.push([at % image.width / image.width, at / image.width / image.height, bytes[4 * at]]);
  return found;
}"""


def test_density_has_each_place_in_its_corner_and_ignores_a_stray(tmp_path, visit):
    places = [(179.0, -17.0)] * 5000 + [(-179.0, -19.0)] * 20 + [(10.0, 50.0)]
    lon, lat = zip(*places, strict=True)
    ships = range(520000001, 520000001 + len(places))
    fixes = pyarrow.table({"mmsi": ships, "ts": [START] * len(places), "lon": lon, "lat": lat})
    maritime_sql.load_ais(fixes, out=tmp_path)
    (tmp_path / "ports.csv").write_text("port,lon,lat\nOur <b>quay,-179.5,-18\n")
    maritime_sql.load_ports(tmp_path / "ports.csv", out=tmp_path)
    page = visit(maritime_sql.report(out=tmp_path).path)
    busy, quiet = page.evaluate(READ_PIXELS)
    assert busy[:2] == pytest.approx([0.05, 0.05], abs=0.03)
    assert quiet[:2] == pytest.approx([0.95, 0.95], abs=0.03)
    assert busy[2] > quiet[2]
    assert "leaves out 1 outlying position." in page.inner_text("#density")
    assert page.locator("#density .port_names text").all_text_contents() == ["Our <b>quay"]


@pytest.fixture
def tile_server():
    square = vl_convert.svg_to_png('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>')

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(tuple(map(int, self.path.removesuffix(".png").split("/")[1:])))
            self.send_response(200)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            self.wfile.write(square)

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_tiles_are_asked_for_by_the_page_alone_and_on_both_sides_of_180(fiji, tmp_path, visit, tile_server):
    url = f"http://127.0.0.1:{tile_server.server_port}/{{z}}/{{x}}/{{y}}.png"
    options = {"tiles": url, "tiles_credit": "Our tiles", "figures": tmp_path, "figure_format": "svg"}
    written = maritime_sql.report(out=fiji, html=tmp_path / "tiled.html", **options)
    assert tile_server.asked == []
    page = visit(written.path)
    page.wait_for_load_state("networkidle")
    zoom = int(
        page.eval_on_selector("#cooccur-map .basemap image", "image => image.href.baseVal").split("/")[3]
    )
    row = int((1 - math.asinh(math.tan(math.radians(FLEET_LAT))) / math.pi) / 2 * 2**zoom)
    assert {(zoom, 0, row), (zoom, 2**zoom - 1, row)} <= set(tile_server.asked)
    assert page.text_content("#cooccur-map .credit") == "Our tiles"
