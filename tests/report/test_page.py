"""The page as a whole, its findings and its tables, in headless Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

import maritime_sql
from tests.report.scenes import HOSTILE, NAMES, packs_of, stored_rows

pytestmark = pytest.mark.slow

DRAW_EVERY_VIEW = """async () => {
  const marks = [];
  for (const menu of document.querySelectorAll("figure select")) {
    for (let at = 0; at < menu.length; at++) {
      menu.selectedIndex = at;
      await menu.onchange();
      marks.push(menu.closest("figure").querySelectorAll("svg .role-mark path").length);
    }
  }
  return marks;
}"""


def column(page, table, heading):
    number = page.locator(f"#{table} th").all_text_contents().index(heading) + 1
    return page.locator(f"#{table} tbody td:nth-child({number})").all_text_contents()


def draw_everything(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")


def saved_csv(page, table):
    with page.expect_download() as download:
        page.click(f"#{table} button:text('CSV')")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("is_phone", [False, True])
def test_every_part_is_drawn_within_the_window_and_without_the_network(sample, visit, is_phone):
    page = visit(sample / "report.html", is_phone=is_phone, until="drawn")
    draw_everything(page)
    widths = page.eval_on_selector_all(
        "figure",
        "all => all.map(each => [each.id, each.querySelector('.map:has(canvas), svg').clientWidth, "
        "each.clientWidth])",
    )
    assert len(widths) > 25
    assert all(card_px - 45 <= drawn_px <= card_px for _, drawn_px, card_px in widths), widths
    assert page.locator(".table:has(tbody td)").count() == page.locator(".table").count() > 10
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert [url for url in page.requested if not url.startswith(("data:", "blob:"))] == [page.url]


def test_every_choice_of_every_menu_draws(sample, visit):
    marks = visit(sample / "report.html").evaluate(DRAW_EVERY_VIEW)
    assert len(marks) > 40
    assert min(marks) > 0


def test_findings_come_first_in_plain_words_and_parameters_last(sample, visit):
    page = visit(sample / "report.html")
    headings = page.locator("section > h2").all_inner_texts()
    assert (headings[0], headings[-1]) == ("Findings", "Parameters")
    findings = page.inner_text("#findings")
    assert re.search(r"140 ships sent 172,6\d\d usable positions from 1 to 7 December 2020", findings)
    assert not re.search(r"=|\bC[1-4]\b|\b(cell|slot|lift|support|clique)\b", findings)
    assert "--min-count10" in page.text_content("#runs")
    assert "bulk carrier" in page.inner_text("#psc-suggestions .heading")
    for table in ("psc-rules", "accidents-rules", "cooccur-rules"):
        assert {"Support:", "Lift:", "Adjusted p-value:"} <= set(
            page.locator(f"#{table} .terms b").all_inner_texts()
        )


def test_each_finding_leads_to_the_row_or_chart_that_it_cites(sample, visit):
    page = visit(sample / "report.html", until="drawn")
    links = page.eval_on_selector_all("#findings .cite", "all => all.map(each => each.hash)")
    assert len(links) == page.locator("#findings p").count() > 10
    for link in links:
        page.click(f"#findings a[href='{link}'] >> nth=0")
        name, _, choice = link[1:].partition("=")
        expect(page.locator(f"#{name}")).to_be_in_viewport()
        if choice and page.locator(f"#{name}.table").count():
            expect(page.locator(f"#{name} tr.chosen")).to_be_in_viewport()
        elif choice:
            assert page.input_value(f"#{name} select") == choice
        page.keyboard.press("Escape")
    rule = next(each for each in links if each.startswith("#psc-rules="))
    page.click(f"#findings a[href='{rule}']")
    sentence = page.inner_text(f"#findings p:has(a[href='{rule}'])")
    assert all(
        item.rstrip("; ") in sentence for item in page.locator("#psc-rules .chosen .item").all_text_contents()
    )


def test_caveats_are_on_every_table_and_figure_that_they_affect(sample, visit):
    page = visit(sample / "report.html")
    marked = page.eval_on_selector_all(
        ".parts > [id]",
        "all => all.map(each => [each.closest('section').id, each.querySelector('h3').textContent])",
    )
    assert all(("Synthetic data" in title) == (section in ("psc", "accidents")) for section, title in marked)
    assert {row["Caveat"] for row in saved_csv(page, "psc-rules")} == {"Synthetic data"}


def test_rules_sort_by_value_and_filter_by_name(sample, visit):
    page = visit(sample / "report.html", "#psc-rules")
    rules = stored_rows(sample, "psc.rules")
    counts = sorted(rule["count"] for rule in rules)
    for expected in (counts[::-1], counts):
        page.click("#psc-rules th:has-text('Count')")
        expect(page.locator("#psc-rules th[aria-sort]")).to_have_attribute(
            "aria-sort", "ascending" if expected is counts else "descending"
        )
        assert column(page, "psc-rules", "Count") == [f"{count:,}" for count in expected[:10]]
    page.select_option("#psc-rules select", "250")
    page.fill("#psc-rules input", "CHARTS nautical")
    wanted = [
        rule["rule_id"] for rule in rules if {"10111", "10116"} <= {*rule["antecedent"], *rule["consequent"]}
    ]
    assert wanted
    assert sorted(map(int, column(page, "psc-rules", "Id"))) == sorted(wanted)


def test_a_filter_searches_every_row_and_takes_ships_as_a_finding_lists_them(sample, visit):
    page = visit(sample / "report.html", "#set")
    sets = stored_rows(sample, "cooccur.itemsets", "FROM t ORDER BY rank")
    assert len(sets) > 1000
    page.select_option("#set select", "250")
    page.fill("#set input", " and ".join(sets[-1]["items"]))
    wanted = [row["itemset_id"] for row in sets if set(sets[-1]["items"]) <= set(row["items"])]
    assert list(map(int, column(page, "set", "Id"))) == wanted

    ships = re.search(r"that of (.*?), for", page.inner_text("#encounters .lead"))[1]
    page.fill("#encounter input", ships)
    cited = page.get_attribute("#encounters .lead a[href^='#encounter=']", "href")
    assert cited.partition("=")[2] == column(page, "encounter", "Id")[0]


def test_a_csv_file_has_every_row_with_its_items_apart(sample, visit):
    page = visit(sample / "report.html")
    page.fill("#set input", "nothing matches this")
    saved = {
        int(row["Id"]): (row["Ships"].split("; "), int(row["Meetings"])) for row in saved_csv(page, "set")
    }
    assert saved == {
        row["itemset_id"]: (row["items"], row["count"]) for row in stored_rows(sample, "cooccur.itemsets")
    }


def test_text_stays_text_in_a_csv_file_and_in_a_copy(fiji, visit):
    page = visit(fiji / "report.html", "#set")
    names = {row["Ship"]: row["Ship: names"] for row in saved_csv(page, "ship")}
    assert [names[str(520000001 + number)] for number in range(5)] == [*NAMES[:4], "'=1+2"]
    page.locator("#set").scroll_into_view_if_needed()
    page.locator("#set td.ships").first.select_text()
    assert re.search(r"\(5200000\d\d\);\s", page.evaluate("getSelection().toString()"))


def test_markup_in_names_is_shown_as_text(fiji, visit):
    page = visit(fiji / "report.html", until="drawn")
    draw_everything(page)
    assert page.title() == page.inner_text("h1") == HOSTILE
    assert "<i>baskets.csv" in page.inner_text("header")
    for number, name in enumerate(NAMES, 520000001):
        assert f"{name} ({number})" in page.text_content("#set")
        page.fill("#search input", name)
        page.click(f"#search a:has-text('({number})')")
        assert page.text_content("#explorer .title") == f"{name} ({number})"
        page.locator("#explorer path.ship").hover()
        assert name in page.text_content("#explorer .leaflet-tooltip")
    page.fill("#trip input", NAMES[1])
    assert set(column(page, "trip", "Ship")) == {f"{NAMES[1]} (520000002)"}
    for part in ("#findings", "#group", "#encounter", "#rules-rules"):
        assert HOSTILE in page.text_content(part)
    page.keyboard.press("Escape")
    page.locator("#encounters-timeline").scroll_into_view_if_needed()
    page.wait_for_timeout(300)  # Scrolling hides a tooltip.
    bar = page.locator("#encounters-timeline .role-mark line").first.bounding_box()
    page.mouse.move(bar["x"] + bar["width"] / 2, bar["y"] + bar["height"] / 2)
    assert HOSTILE in page.inner_text("#tip")
    assert page.locator("b:not(summary > b, .terms > b), i:not(.legend i), img:not(.density)").count() == 0


def test_times_are_utc_in_a_browser_elsewhere(fiji, visit):
    page = visit(fiji / "report.html", "#encounter", until="drawn")
    assert "2024-03-01 00:00" in column(page, "encounter", "Start")
    bar = page.locator("#activity .role-mark path").first.bounding_box()
    day = page.locator("#activity .role-axis-label text", has_text="2 Mar").bounding_box()
    assert day["x"] + day["width"] / 2 - bar["x"] == pytest.approx(24 * bar["width"], rel=0.02)


@pytest.mark.parametrize("part", ["density", "activity", "explorer"])
@pytest.mark.parametrize(("button", "start"), [("PNG", b"\x89PNG"), ("SVG", b"<svg")])
def test_a_reader_can_save_a_figure(fiji, visit, part, button, start):
    page = visit(fiji / "report.html", "#group=1" * (part == "explorer"), until="drawn")
    with page.expect_download() as download:
        page.click(f"#{part} button:text('{button}')")
    assert download.value.suggested_filename == f"{part.replace('explorer', 'group-1')}.{button.lower()}"
    content = download.value.path().read_bytes()
    assert content.startswith(start)
    assert button == "PNG" or page.inner_text(f"#{part} :is(h2, h3)").encode() in content


def test_empty_results_say_what_would_give_some(tmp_path, visit):
    (tmp_path / "ais.csv").write_text("mmsi,ts,lon,lat\n219000001,2024-03-01 00:00:00,11,56\n")
    for analysis in ("load_ais", "trips", "cooccur", "clusters", "encounters"):
        getattr(maritime_sql, analysis)(tmp_path / "ais.csv", out=tmp_path / "out")
    page = visit(maritime_sql.report(out=tmp_path / "out").path, "#ship=219000001")
    assert page.locator(".finding strong").all_inner_texts() == ["1", "0", "0", "0"]
    runs = {row["command"]: row for row in stored_rows(tmp_path / "out", "runs")}
    for section, command in (("cooccur", "cooccur"), ("groups", "clusters"), ("encounters", "encounters")):
        assert runs[command]["summary"].splitlines()[-1] in page.inner_text(f"#{section}")
    assert "No result on this page involves this ship." in page.inner_text("#explorer")
    assert list(packs_of(tmp_path / "out/report.html")["page"]["tables"]) == ["ship"]
