"""Selecting, searching, replaying and moving a map, by mouse, keyboard and touch."""

import math
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import vl_convert
from playwright.sync_api import expect

import maritime_sql
from tests.report.scenes import FLEET_EAST, FLEET_LAT, FLEET_WEST, HOSTILE, stored_rows

pytestmark = pytest.mark.slow

END_KEY, ENTER_KEY = "\ue010", "\ue007"  # As WebDriver names them.
FLEET_NMI = (FLEET_EAST - FLEET_WEST) * 60.04 * math.cos(math.radians(FLEET_LAT))


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def ship_place(page):
    """Where the first ship is on the screen, once the map has stopped moving."""
    page.wait_for_timeout(100)
    expect(page.locator(".leaflet-zoom-anim, .leaflet-pan-anim")).to_have_count(0)
    return centre(page.locator("#explorer path.ship").first)


def nmi_per_px(page):
    line = page.locator("#explorer .leaflet-control-scale-line", has_text="nmi")
    return float(line.inner_text().split()[0]) / line.bounding_box()["width"]


def legend_ships(page):
    return [
        link.rpartition("=")[2]
        for link in page.eval_on_selector_all("#explorer .legend a", "all => all.map(each => each.hash)")
    ]


def touch(page, *fingers):
    """Move each finger from its first point to its second."""
    session = page.context.new_cdp_session(page)
    for step in range(11):
        points = [
            {"x": a[0] + (b[0] - a[0]) * step / 10, "y": a[1] + (b[1] - a[1]) * step / 10} for a, b in fingers
        ]
        session.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
        )
    page.wait_for_timeout(300)  # A finger that rests before it lifts gives the map no momentum.
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_ninth_row_opens_on_the_map_with_its_time_and_has_a_link_of_its_own(sample, visit):
    page = visit(sample / "report.html", "#encounter")
    page.click("#encounter tbody tr:nth-child(9) td.time")
    link = "#" + page.url.partition("#")[2]
    (row,) = stored_rows(
        sample, "encounters.encounters", f"FROM t WHERE encounter_id = {link.partition('=')[2]}"
    )
    for shown in (page, visit(sample / "report.html", link)):
        assert shown.inner_text("#explorer .clock") == f"{row['start_ts']:%Y-%m-%d %H:%M} UTC"
        assert legend_ships(shown) == [row["vessel_a"], row["vessel_b"]]
        assert (
            math.dist(ship_place(shown), centre(shown.locator("#explorer path.dot"))) * nmi_per_px(shown)
            < 0.3
        )
        expect(shown.locator("#encounter tbody tr:nth-child(9)")).to_have_class("chosen")
    page.go_back()
    expect(page.locator("#explorer")).to_be_hidden()


def test_the_last_row_of_every_kind_can_be_shown_with_its_tracks(sample, visit):
    page = visit(sample / "report.html")
    kinds = {
        "set": "cooccur.itemsets",
        "group": "clusters.groups",
        "trip": "trips.trips",
        "call": "trips.port_calls",
        "gap": "events.gaps",
    }
    for name, table in kinds.items():
        page.evaluate(f"location.hash = '#{name}={len(stored_rows(sample, table))}'")
        expect(page.locator(f"#{name} tr.chosen")).to_be_in_viewport()
        assert page.locator("#explorer path.track").count() >= len(legend_ships(page)) > 0


def test_the_meetings_on_a_map_add_up_to_the_count_of_its_set(sample, visit):
    page = visit(sample / "report.html")
    for row in stored_rows(
        sample, "cooccur.itemsets", "FROM t WHERE count < 30 ORDER BY size DESC, rank LIMIT 3"
    ):
        page.evaluate(f"location.hash = '#set={row['itemset_id']}'")
        expect(page.locator("#explorer .title")).to_have_text(f"Set {row['itemset_id']}")
        meetings = 0
        for dot in page.locator("#explorer path.dot").all():
            dot.dispatch_event("mouseover")
            meetings += int(page.inner_text("#explorer .leaflet-tooltip").split()[0])
            dot.dispatch_event("mouseout")
        assert (meetings, legend_ships(page)) == (row["count"], row["items"])


def test_the_slider_replays_a_group_across_180_degrees_at_its_true_length(fiji, visit):
    page = visit(fiji / "report.html", "#group=1")
    (group,) = stored_rows(fiji, "clusters.groups", "FROM t WHERE group_id = 1")
    assert group["duration_s"] == 5 * 3600
    start = ship_place(page)
    page.locator("#explorer .slider").press("End")
    end = ship_place(page)
    assert (end[0] - start[0]) * nmi_per_px(page) == pytest.approx(FLEET_NMI, rel=0.03)
    page.locator("#explorer .slider").fill("500")
    assert page.inner_text("#explorer .clock") == "2024-03-01 02:30 UTC"
    assert ship_place(page) == pytest.approx([(start[0] + end[0]) / 2, start[1]], abs=2)
    page.select_option("#explorer .speed", "86400")
    page.click("#explorer .play")
    expect(page.locator("#explorer .clock")).to_have_text("2024-03-01 05:15 UTC")
    expect(page.locator("#explorer .play")).to_have_text("Play")


def test_a_visit_starts_at_the_edge_of_its_zone_and_a_ship_is_hollow_in_a_gap(fiji, visit):
    page = visit(fiji / "report.html", "#visit=1")
    boxes = [path.bounding_box() for path in page.locator("#explorer path.track[stroke='#17283a']").all()]
    assert boxes[0]["width"] * nmi_per_px(page) == pytest.approx(FLEET_NMI / 4, rel=0.1)
    assert ship_place(page)[0] == pytest.approx(boxes[0]["x"], abs=10)
    page = visit(fiji / "report.html", "#gap=1")
    for position, opacity in (("0", "1"), ("500", "0"), ("1000", "1")):
        page.locator("#explorer .slider").fill(position)
        expect(page.locator("#explorer path.ship")).to_have_attribute("fill-opacity", opacity)


def test_a_timeline_a_table_and_a_map_show_one_selection(fiji, visit):
    page = visit(fiji / "report.html", "#encounters-timeline", until="drawn")
    bars = page.locator("#encounters-timeline .role-mark line")
    page.mouse.click(*centre(bars.first))
    expect(bars.first).to_have_attribute("stroke-width", "13")
    assert page.inner_text("#explorer .title").endswith(page.inner_text("#encounter .chosen .id"))
    page.locator("#encounters-map").scroll_into_view_if_needed()
    expect(page.locator("#encounters-map path.ring")).to_have_count(1)
    page.click("#explorer .lanes a[href^='#trip='] >> nth=-1")
    expect(page.locator("#explorer .title")).to_contain_text("Trip")
    expect(page.locator("#encounter .chosen, #encounters-map path.ring")).to_have_count(0)


def test_a_search_finds_a_ship_in_every_result(sample, visit):
    page = visit(sample / "report.html")
    page.locator("#search input").press_sequentially("owls he")
    page.keyboard.press("Enter")
    assert page.inner_text("#explorer .title") == "OWLS HEAD (367790830)"
    shown = dict(
        zip(*(page.locator(f"#explorer {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True)
    )
    for title, table, test in [
        ("Recurring sets", "cooccur.itemsets", "'367790830' IN items"),
        ("Trips", "trips.trips", "vessel_id = '367790830'"),
        ("Encounters", "encounters.encounters", "'367790830' IN (vessel_a, vessel_b)"),
    ]:
        assert shown[title] == f"{len(stored_rows(sample, table, f'FROM t WHERE {test}')):,}"
    times = page.locator("#explorer time").all_inner_texts()
    assert times == sorted(times) != []
    page.click("#explorer dt:text-is('Trips') + dd button")
    expect(page.locator("#trip .dt-info")).to_contain_text(f"of {shown['Trips']} rows")

    (inspection,) = stored_rows(sample, "psc.inspections", "FROM t LIMIT 1")
    page.fill("#search input", inspection["imo"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert f"Inspection {inspection['inspection_id']}" in page.inner_text("#explorer")
    assert "Synthetic data" in page.inner_text("#explorer .title")


def test_a_search_of_a_page_with_rows_left_out_gives_the_command_that_has_them(sample, tmp_path, visit, cli):
    page = visit(maritime_sql.report(out=sample, html=tmp_path / "short.html", top=7).path)
    page.fill("#search input", "OWLS HEAD")
    assert "rows of “Recurring sets”" in page.inner_text("#search .omissions")
    (tmp_path / sample.name).symlink_to(sample)
    cli(*page.inner_text("#search code").split()[1:])
    case = visit(tmp_path / "case-file.html")
    assert case.inner_text("h1") == "Case file: OWLS HEAD (367790830)"
    assert case.locator("#explorer path.track").count() > 0
    sets = stored_rows(sample, "cooccur.itemsets", "FROM t WHERE '367790830' IN items")
    assert f"{len(sets):,} sets" in case.inner_text("#findings")
    assert case.locator(".omissions").count() == 0
    expect(case.locator("h1")).to_be_in_viewport()
    case.locator("#set").scroll_into_view_if_needed()
    case.click("#set td.ships a:not([href$='367790830']) >> nth=0")
    expect(case.locator("#explorer .title")).to_be_in_viewport()
    assert "only the results that this ship shares" in case.inner_text("#explorer")


def test_a_link_to_a_row_that_is_not_there_says_so(fiji, visit):
    assert "This page has no encounter 999" in visit(fiji / "report.html", "#encounter=999").inner_text(
        "#not-found"
    )


def test_the_keyboard_selects_zooms_and_pans(fiji, visit):
    page = visit(fiji / "report.html", "#group")
    page.locator("#group td.id a").first.focus()
    page.keyboard.press("Enter")
    page.locator("#explorer .slider").fill("500")
    before, scale = ship_place(page), nmi_per_px(page)
    page.focus("#explorer .map")
    page.keyboard.press("Equal")
    assert ship_place(page) == pytest.approx(before, abs=5)
    assert nmi_per_px(page) == pytest.approx(scale / 2, rel=0.03)
    before = ship_place(page)
    page.keyboard.press("ArrowLeft")
    assert ship_place(page) == pytest.approx([before[0] + 80, before[1]], abs=2)
    page.keyboard.press("Escape")
    expect(page.locator("#group td.id a").first).to_be_focused()


def test_the_wheel_zooms_on_the_pointer_with_ctrl_and_else_scrolls_the_page(fiji, visit):
    page = visit(fiji / "report.html", "#group=1")
    before, scale = ship_place(page), nmi_per_px(page)
    page.mouse.move(*before)
    page.mouse.wheel(0, -240)
    assert (ship_place(page), nmi_per_px(page)) == (before, scale)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -240)
    assert ship_place(page) == pytest.approx(before, abs=4)
    assert nmi_per_px(page) < scale / 1.3


def test_a_finger_drags_and_two_pinch(fiji, visit):
    page = visit(fiji / "report.html", "#group=1", is_phone=True)
    before, scale = ship_place(page), nmi_per_px(page)
    touch(page, [(150, 200), (270, 340)])
    assert ship_place(page) == pytest.approx([before[0] + 120, before[1] + 140], abs=4)
    touch(page, [(160, 200), (120, 200)], [(240, 200), (280, 200)])
    ship_place(page)
    assert nmi_per_px(page) == pytest.approx(scale / 2, rel=0.1)


def test_a_tap_on_a_dot_gives_its_time_and_ships_and_no_tooltip_sticks(fiji, visit):
    page = visit(fiji / "report.html", "#encounter=1", is_phone=True, until="drawn")
    page.tap("#explorer button:has-text('Show in')")
    page.locator("#encounters-map").scroll_into_view_if_needed()
    page.touchscreen.tap(*centre(page.locator("#encounters-map path.ring")))
    expect(page.locator("#explorer .clock")).to_contain_text("2024-03-0")
    assert HOSTILE in page.inner_text("#explorer .legend")
    page.tap("#explorer .close")

    bar = page.locator("#activity .role-mark path").nth(2)
    bar.scroll_into_view_if_needed()
    page.wait_for_timeout(300)
    page.touchscreen.tap(*centre(bar))
    expect(page.locator("#tip")).to_have_text("Ships: 7")
    page.evaluate("scrollBy(0, 200)")
    expect(page.locator("#tip")).to_be_hidden()


@pytest.fixture
def tile_server():
    square = vl_convert.svg_to_png('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>')

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(tuple(map(int, self.path.removesuffix(".png").split("/")[1:])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(square)

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_tiles_are_asked_for_by_the_page_alone_and_on_both_sides_of_180(fiji, tmp_path, visit, tile_server):
    url = f"http://127.0.0.1:{tile_server.server_port}/{{z}}/{{x}}/{{y}}.png"
    options = {"tiles": url, "tiles_credit": "Our <b>tiles", "figures": tmp_path, "figure_format": "svg"}
    written = maritime_sql.report(out=fiji, html=tmp_path / "tiled.html", **options)
    assert tile_server.asked == []
    page = visit(written.path, "#group=1")
    page.wait_for_load_state("networkidle")
    zoom = int(page.get_attribute("#explorer img.leaflet-tile >> nth=0", "src").split("/")[3])
    row = int((1 - math.asinh(math.tan(math.radians(FLEET_LAT))) / math.pi) / 2 * 2**zoom)
    assert {(zoom, 0, row), (zoom, 2**zoom - 1, row)} <= set(tile_server.asked)
    assert "Our <b>tiles" in page.text_content("#explorer .leaflet-control-attribution")


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox, so Mozilla's driver is used for the system's."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on the PATH")
    marionette = pytest.importorskip("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = marionette.Marionette(
        port=port, bin=program, headless=True, gecko_log=str(tmp_path / "firefox.log")
    )
    driver.start_session()
    driver.timeout.implicit = 60
    yield driver
    driver.quit(in_app=False, clean=True)
    driver.cleanup()


def test_firefox_selects_searches_and_draws(fiji, firefox):
    def find(selector):
        return firefox.find_element("css selector", selector)

    firefox.set_window_rect(width=1280, height=900)
    firefox.navigate((fiji / "report.html").as_uri() + "#group")
    find("body[data-drawn]")
    find("#group tbody td.time").click()
    assert len(firefox.find_elements("css selector", "#explorer path.ship")) == 5
    before = find("#explorer path.ship").rect["x"]
    find("#explorer .slider").send_keys(END_KEY)
    assert find("#explorer path.ship").rect["x"] > before + 300
    find("#search input").send_keys("海鸥", ENTER_KEY)
    assert find("#explorer .title").text == "海鸥 7 (520000004)"
    assert find("#groups-timeline svg .role-mark line")
    assert find("#explorer canvas.leaflet-tile")
