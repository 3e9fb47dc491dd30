"""The page in headless Chromium."""

import duckdb
import pytest

import maritime_sql
from tests.report.scenes import HOSTILE, NAMES

FIGURES = """density activity trip-classes port-calls cooccur-map cooccur-support cooccur-levels groups-map
groups-timeline groups-classes sweep-size sweep-duration psc-deficiencies psc-detentions psc-shares
psc-network psc-support psc-levels psc-evaluation accidents-ranking accidents-fitness
accidents-progress"""

DRAW_EVERY_VIEW = """async () => {
  const marks = [];
  for (const menu of document.querySelectorAll("select")) {
    for (let at = 0; at < menu.length; at++) {
      menu.selectedIndex = at;
      await menu.onchange();
      marks.push(menu.closest("figure").querySelectorAll("svg .role-mark path").length);
    }
  }
  return marks;
}"""


def column(page, table, number):
    return page.locator(f"#{table} tbody td:nth-child({number})").all_inner_texts()


@pytest.mark.parametrize("width", [1240, 360])
def test_every_figure_is_drawn_within_the_window_and_without_the_network(sample, visit, width):
    page = visit(sample / "report.html", width)
    boxes = page.eval_on_selector_all(
        "figure",
        "all => all.map(each => [each.id, each.querySelector('svg').width.baseVal.value, each.clientWidth])",
    )
    assert [name for name, _, _ in boxes] == FIGURES.split()
    assert all(card_px - 45 <= drawn_px <= card_px for _, drawn_px, card_px in boxes), boxes
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert [url for url in page.requested if not url.startswith("data:")] == [page.url]


def test_every_choice_of_every_menu_draws(sample, visit):
    marks = visit(sample / "report.html").evaluate(DRAW_EVERY_VIEW)
    assert len(marks) > 40
    assert min(marks) > 0


def test_it_opens_with_findings_parameters_and_rejects(sample, visit):
    page = visit(sample / "report.html")
    assert page.locator("h2").all_inner_texts()[:2] == ["Findings", "Parameters and rejects"]
    assert "140 ships sent 172,679 positions from 1 to 7 December 2020" in page.inner_text("#findings")
    assert "--min-count10" in page.text_content("#runs")
    (rejected,) = duckdb.sql(f"SELECT count(*) FROM '{sample}/trips/rejects.parquet'").fetchall()[0]
    assert column(page, "rejects", 3) == [str(rejected)]
    flagged = page.eval_on_selector_all("section:has(h2 .badge)", "all => all.map(each => each.id)")
    assert flagged == ["psc", "accidents"]


def test_rules_sort_by_value_and_filter_by_name(sample, visit):
    page = visit(sample / "report.html")
    rules = duckdb.read_parquet(str(sample / "psc/rules.parquet"))
    counts = sorted(count for (count,) in rules.select("count").fetchall())
    for expected in (counts[::-1], counts):
        page.click("#psc-rules th:has-text('Count')")
        assert column(page, "psc-rules", 4) == [f"{count:,}" for count in expected[:10]]
    page.click("#psc-rules .more")
    assert len(column(page, "psc-rules", 1)) == 50

    page.fill("#psc-rules input", "RADIO lifesaving")
    wanted = rules.filter("list_has_all(antecedent || consequent, ['05', '11'])").select("rule_id").fetchall()
    assert wanted
    assert sorted(map(int, column(page, "psc-rules", 1))) == sorted(rule_id for (rule_id,) in wanted)
    assert "05 radio communications" in page.inner_text("#psc-rules tbody")


def test_markup_in_names_is_shown_as_text(fiji, visit):
    page = visit(fiji / "report.html")
    assert page.title() == page.inner_text("h1") == HOSTILE
    assert "<i>baskets.csv" in page.inner_text("header")
    for number, name in enumerate(NAMES[:4], 520000001):
        assert f"{name} ({number})" in page.inner_text("#cooccur-itemsets")
        assert f"{name} ({number})"[:20] in page.text_content("#cooccur-map svg")
    for part in ("#findings", "#groups-table", "#encounters-table", "#encounters-map select", "#rules-rules"):
        assert HOSTILE in page.text_content(part)
    page.locator("#encounters-map .places path").last.hover()
    assert HOSTILE in page.inner_text("#vg-tooltip-element")
    assert min(page.evaluate(DRAW_EVERY_VIEW)) > 0
    assert page.locator("b:not(summary > b), i, img").count() == 0


def test_times_are_utc_in_a_browser_elsewhere(fiji, visit):
    page = visit(fiji / "report.html")
    assert "2024-03-01 00:00" in column(page, "encounters-table", 3)
    bar = page.locator("#activity .role-mark path").first.bounding_box()
    day = page.locator("#activity .role-axis-label text", has_text="2 Mar").bounding_box()
    assert day["x"] + day["width"] / 2 - bar["x"] == pytest.approx(24 * bar["width"], rel=0.02)


@pytest.mark.parametrize(("button", "start"), [("PNG", b"\x89PNG"), ("SVG", b"<svg")])
def test_a_reader_can_save_a_figure(fiji, visit, button, start):
    page = visit(fiji / "report.html")
    with page.expect_download() as download:
        page.click(f"#density button:text('{button}')")
    assert download.value.suggested_filename == f"density.{button.lower()}"
    content = download.value.path().read_bytes()
    assert content.startswith(start)
    assert button == "PNG" or b"Traffic density" in content


def test_empty_results_say_what_would_give_some(tmp_path, visit):
    (tmp_path / "ais.csv").write_text("mmsi,ts,lon,lat\n219000001,2024-03-01 00:00:00,11,56\n")
    for analysis in ("load_ais", "trips", "cooccur", "clusters", "encounters"):
        getattr(maritime_sql, analysis)(tmp_path / "ais.csv", out=tmp_path)
    page = visit(maritime_sql.report(out=tmp_path).path)
    assert page.locator(".finding strong").all_inner_texts() == ["1", "0", "0", "0"]
    assert "--min-speed" in page.inner_text("#cooccur")
    assert "--port-distance" in page.inner_text("#encounters")
