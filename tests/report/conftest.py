import shutil
from contextlib import ExitStack

import pytest

import maritime_sql
from maritime_sql.samples import NEW_YORK_AIS, SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS
from tests.report.scenes import HOSTILE, fiji_ais


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A folder with every analysis of the shipped samples, and its report."""
    out = tmp_path_factory.mktemp("sample")
    maritime_sql.load_ais(NEW_YORK_AIS, out=out)
    for analysis in (maritime_sql.trips, maritime_sql.cooccur, maritime_sql.encounters):
        analysis(NEW_YORK_AIS, out=out)
    maritime_sql.clusters(NEW_YORK_AIS, sweep_size="3,5,8", sweep_duration="15min,30min", out=out)
    maritime_sql.psc_profile(SYNTHETIC_INSPECTIONS, out=out)
    maritime_sql.psc_rules(SYNTHETIC_INSPECTIONS, out=out)
    maritime_sql.psc_suggest(SYNTHETIC_INSPECTIONS, found=["07"], evaluate=True, out=out)
    maritime_sql.accidents(SYNTHETIC_ACCIDENTS, out=out)
    maritime_sql.report(out=out)
    return out


@pytest.fixture(scope="session")
def fiji(tmp_path_factory):
    """The same results in a folder and in its `fiji.duckdb`: across 180 degrees, with markup for names."""
    out = tmp_path_factory.mktemp("fiji")
    places = {"out": out, "db": out / "fiji.duckdb"}
    maritime_sql.load_ais(fiji_ais(), **places)
    maritime_sql.cooccur(cell="1nmi", **places)
    maritime_sql.clusters(**places)
    maritime_sql.encounters(**places)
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
    """Open a page once all of it is drawn. The test fails on any script error, warning or dialog."""
    faults = []
    with ExitStack() as stack:

        def open_page(path, width=1240):
            context = browser.new_context(viewport={"width": width, "height": 900}, timezone_id="Asia/Tokyo")
            page = stack.enter_context(context).new_page()
            page.requested = []
            page.on("request", lambda request: page.requested.append(request.url))
            page.on("console", lambda message: faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.goto(path.as_uri())
            page.wait_for_selector("body[data-drawn]", timeout=120_000)
            return page

        yield open_page
    assert faults == []
