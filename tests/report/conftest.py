import shutil
from contextlib import ExitStack

import pytest

import maritime_sql
from tests.report.scenes import HOSTILE, fiji_ais


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The demo's folder, with every analysis of the shipped samples, and its report."""
    return maritime_sql.demo(out=tmp_path_factory.mktemp("sample")).path.parent


@pytest.fixture(scope="session")
def fiji(tmp_path_factory):
    """The same results in a folder and in its `fiji.duckdb`: across 180 degrees, with markup for names."""
    out = tmp_path_factory.mktemp("fiji")
    places = {"out": out, "db": out / "fiji.duckdb"}
    maritime_sql.load_ais(fiji_ais(), **places)
    maritime_sql.trips(**places)
    maritime_sql.cooccur(cell="1nmi", **places)
    maritime_sql.clusters(**places)
    maritime_sql.encounters(**places)
    zones = tmp_path_factory.mktemp("zones") / "reserve.wkt"
    zones.write_text("POLYGON ((179.9 -17.5, -179.9 -17.5, -179.9 -17.3, 179.9 -17.3, 179.9 -17.5))")
    maritime_sql.events(zones=zones, **places)
    baskets = out / "<i>baskets.csv"
    baskets.write_text(f"{HOSTILE},rope\n" * 6 + "net,\n" * 4)
    maritime_sql.rules(baskets, baskets=True, **places)
    maritime_sql.report(out=out, title=HOSTILE)
    return out


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Open a page, on a desktop or a phone. The test fails on any script error, warning or dialog."""
    faults = []
    with ExitStack() as stack:

        def open_page(path, link="", *, is_phone=False, until="ready"):
            size = {"width": 390 if is_phone else 1280, "height": 860}
            context = browser.new_context(
                viewport=size, has_touch=is_phone, is_mobile=is_phone, timezone_id="Asia/Tokyo"
            )
            page = stack.enter_context(context).new_page()
            page.requested = []
            page.on("request", lambda request: page.requested.append(request.url))
            page.on("console", lambda message: faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.goto(path.as_uri() + link)
            page.wait_for_selector(f"body[data-{until}]", timeout=120_000)
            return page

        yield open_page
    assert faults == []
